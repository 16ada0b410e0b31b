"""Lays out the lines in which people wait: back from their heads, round obstacles and each other, out of doorways."""

from typing import NamedTuple

import numpy as np

from ...draws import uniform
from ...floor.arrays import any_of
from ...floor.cells import NONE
from ...jit import Rows
from ...paths import Ends, select
from ..footing import Footing, along, clear_of, heading
from ..room import is_in_doorway, passage_widths

PITCH = 0.8  # m from one who waits to the next
FIRST_GAP = 1.15  # m behind the head of a line, through which people leave it
LANE = 1.25  # m between a line and another, or an earlier stretch of itself
LEAST_LANE = 0.72  # m, where there is no room for that
RECENT = 2  # places before a new one, which are nearer than that
SHORT = 2  # places of a line that may be in a doorway, if they can be nowhere else
ELBOW = 0.12  # m kept from walls, besides the radius
SIGHT = 3.2  # m ahead within which a line begins to bend from a wall
TURNS = np.radians([0, -15, 15, -30, 30, -50, 50, -70, 70, -90, 90, -115, 115])
TURN_COST = 0.4  # for a radian, in shares of the SIGHT
DOORWAY = 1.7  # m: a wider gap has room for a line, and for those who pass it
AROUND = np.array([(0, 0), (0, 1), (0, -1), (1.5, 0)])  # m ahead and to the left of a place
SWAY, TWIST = 0.1, 0.25  # m to a side and radians, at most
UP = np.array([0, 0, 1])
DOOR_TURN = np.radians(58)  # to the right of the way in, so that those who come out pass by


class Rule(NamedTuple):
    """What a new place must keep clear of."""

    probes: np.ndarray  # (K, 2) offsets from it that are not to be in a doorway
    gaps: list[tuple[float, np.ndarray]]  # m, and the places from which that is kept


def lay_lines(heads: Rows, at_doors: np.ndarray, length: int, footing: Footing, taken: np.ndarray) -> list[Rows]:
    """SLOT rows for each head, from itself back, `length` at most. They keep clear of (K, 3) `taken` places."""
    places = np.repeat(heads[None], length, axis=0)
    lengths, growing = np.ones(len(heads), int), np.arange(len(heads))
    courses = heads["facing"] + np.pi + DOOR_TURN * at_doors
    for rank in range(1, length):
        ends = Ends(places["cell"][rank - 1, growing], places["spot"][rank - 1, growing])
        is_laid = np.arange(rank)[:, None] < lengths
        is_old = is_laid & ((np.arange(rank)[:, None] < rank - RECENT) | (lengths < rank))
        laid, old = (np.r_[taken, places["spot"][:rank][which]] for which in (is_laid, is_old))
        tight = [(LEAST_LANE, laid)]
        roomy = tight + [(LANE, old)] * (rank > RECENT)
        rules = [Rule(AROUND, roomy), Rule(AROUND[:3], roomy), Rule(AROUND[:3], tight), Rule(AROUND[:0], tight)]
        found = _next_places(ends, courses[growing], rank, rules[: 3 + (rank <= SHORT)], footing)
        is_found = found.cells != NONE
        growing, found = growing[is_found], select(found, is_found)
        if len(growing) == 0:
            break
        courses[growing], lengths[growing] = heading(found.points - ends.points[is_found]), rank + 1
        places["cell"][rank, growing], places["spot"][rank, growing] = found
        places["facing"][rank, growing], places["ahead"][rank] = courses[growing] + np.pi, rank
    return [_loosened(places[:count, line].copy(), footing) for line, count in enumerate(lengths)]


def _next_places(ends: Ends, courses: np.ndarray, rank: int, rules: list[Rule], footing: Footing) -> Ends:
    """The best next place of each line, by the first of the rules that allows any; or NONE."""
    count, ways = len(courses), along((courses[:, None] + TURNS).ravel())
    starts = select(ends, np.repeat(np.arange(count), len(TURNS)))
    pitch = max(FIRST_GAP if rank == 1 else PITCH, 2 * footing.radius + 0.2)
    tried = footing.toward(starts, pitch * ways)
    is_good = np.hypot(*(tried.points - starts.points)[:, :2].T) > 0.95 * pitch
    is_good &= footing.room_at(tried, footing.radius + ELBOW) >= (footing.radius + ELBOW - 1e-3) * (rank > SHORT)
    sights = tried.points + min(SIGHT, rank * PITCH) * ways  # a line sets out straight
    costs = TURN_COST * np.abs(TURNS) - np.nan_to_num(footing.free_share(tried, sights)).reshape(count, -1)
    order = np.argsort(costs, axis=1, kind="stable") + len(TURNS) * np.arange(count)[:, None]
    chosen = np.full(count, NONE)
    for probes, gaps in rules:
        for choice in order.T:
            lines = np.flatnonzero((chosen == NONE) & is_good[choice])
            if len(lines) == 0:
                continue
            lines = lines[~_is_by_a_doorway(select(tried, choice[lines]), ways[choice[lines]], probes, footing)]
            for gap, others in gaps:
                others = np.r_[others, tried.points[chosen[chosen != NONE]]]
                lines = lines[clear_of(tried.points[choice[lines]], gap / 2, others, gap / 2)]
            chosen[lines] = choice[lines]
    return Ends(np.where(chosen == NONE, NONE, tried.cells[chosen]), tried.points[chosen])


def _is_by_a_doorway(places: Ends, ways: np.ndarray, probes: np.ndarray, footing: Footing) -> np.ndarray:
    offsets = probes[:, :1] * ways[:, None] + probes[:, 1:] * np.cross(UP, ways)[:, None]
    each = np.repeat(np.arange(len(ways)), len(probes))
    ends = footing.toward(select(places, each), offsets.reshape(-1, 3))
    at = np.flatnonzero(is_in_doorway(footing, ends, ways[each]))
    return any_of(each[at[passage_widths(footing, select(ends, at)) < DOORWAY] if len(at) else at], len(ways))


def _loosened(line: Rows, footing: Footing) -> Rows:
    """People do not stand on a ruler's edge."""
    waiting = line[1:]
    draws = 2 * uniform(np.arange(len(waiting))[:, None], int(100 * line["spot"][0].sum()), np.arange(2)) - 1
    offsets = SWAY * draws[:, :1] * along(waiting["facing"] + np.pi / 2)
    waiting["cell"], waiting["spot"] = footing.toward(Ends(waiting["cell"], waiting["spot"]), offsets)
    waiting["facing"] += TWIST * draws[:, 1]
    return line
