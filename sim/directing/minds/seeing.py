"""What people learn from the things that they see."""

from typing import NamedTuple

import numpy as np

from ...floor.cells import NONE
from ...jit import Rows, kernel
from ..senses.marks import square_to
from ..senses.sight import View, is_in_sight

GLANCE = 0.25  # s between two looks
FRESH = 0.25  # share of the Memory for which a belief is as good as new, so that most looks record nothing
SAME, GLIMPSED, WATCHED, LOST = range(4)  # what a look does to a belief


class Sights(NamedTuple):
    """A crowd's facts by the thing that tells them, and what its people have had in sight."""

    things: np.ndarray  # (K,) of the true world
    bounds: np.ndarray  # (K + 1,) where each one's facts begin
    facts: np.ndarray
    since: np.ndarray  # (N, K) int32: the step from which each has been in sight, or NONE
    within: np.ndarray  # (N,) the thing that each one's place is, which is seen from within; or NONE
    reach: float  # m
    cosine: float  # of half the field of view


class Memories(NamedTuple):
    """As Beliefs has them, with what they are held against."""

    values: np.ndarray
    stamps: np.ndarray
    is_held: np.ndarray
    fades: np.ndarray
    truths: np.ndarray  # (F,) float32
    step: int
    fresh: int  # steps


@kernel
def look(
    view: View, marks: Rows, sights: Sights, memories: Memories, rows: np.ndarray, people: np.ndarray
) -> np.ndarray:
    """(N, F) what each one's look does to each belief. A mark's row is that of whoever carries the thing.

    A belief in what stays in sight is renewed once, and is then held until that is lost from sight.
    """
    changes = np.zeros((len(rows), len(memories.truths)), np.uint8)
    for index, row in enumerate(rows):
        person = people[index]
        for number, thing in enumerate(sights.things):
            mark, since = marks[thing], sights.since[person, number]
            is_near = mark.is_there and square_to(mark, view.bodies[row], view.heights[row]) <= sights.reach**2
            is_seen = is_near and (mark.row == row or is_in_sight(view, row, mark, sights.cosine))
            is_seen |= thing == sights.within[person]
            if not is_seen and since == NONE:
                continue
            sights.since[person, number] = NONE if not is_seen else memories.step if since == NONE else since
            for fact in sights.facts[sights.bounds[number] : sights.bounds[number + 1]]:
                is_held, stamp = memories.is_held[person, fact], memories.stamps[person, fact]
                if not is_seen:
                    changes[index, fact] = LOST if is_held and memories.fades[fact] else SAME
                elif memories.values[person, fact] != memories.truths[fact]:
                    changes[index, fact] = WATCHED if is_held else GLIMPSED
                elif not is_held and memories.step - stamp >= memories.fresh:
                    changes[index, fact] = WATCHED if 0 <= since <= stamp else GLIMPSED
    return changes
