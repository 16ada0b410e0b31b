"""The people of a shot, dealt and ready to walk."""

from dataclasses import dataclass

import numpy as np

from ..floor import Piece
from ..floor.cells import NONE
from ..paths.search import regions, widest_body
from ..reactions import Table
from ..recording import Problem

MEMBER = np.dtype(  # places are in metres, in the space of the world's piece
    [
        ("crowd", np.int32),  # the crowd's key; with the ordinal, the agent's identity
        ("ordinal", np.int32),
        ("seed", np.int64),  # for every draw that is the agent's own
        ("height", np.float64),
        ("radius", np.float64),
        ("speed", np.float64),
        ("space", np.float64),  # personal space
        ("table", np.int32),  # index of its reaction table
        ("start", np.float64, 3),
        ("start_cell", np.int32),  # NONE for one who cannot be placed
        ("goal", np.float64, 3),
        ("goal_cell", np.int32),  # NONE for one who has no way there
        ("due", np.float64),  # seconds after which it appears, as soon as its start is free; below 0 to be there at 0
        ("walks_in", np.bool_),  # it appears at its full speed
        ("stays", np.bool_),  # at its goal
    ]
)


@dataclass(frozen=True)
class Cast:
    members: np.ndarray  # (N,) MEMBER
    tables: tuple[Table, ...]
    crowds: dict[int, str]  # names by key
    problems: tuple[Problem, ...]


def people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"


def bar_the_unreachable(piece: Piece, members: np.ndarray, crowd: str, goal: str) -> list[Problem]:
    """Take the goal from those who cannot get there, and say why."""
    starts, goals = members["start_cell"], members["goal_cell"]
    barred, edges = np.zeros(len(members), bool), piece.subdivision.edges
    # Bodies that pass the same portals share their regions, however many radii they have.
    sizes = np.searchsorted(np.unique(edges["width"][edges["twin"] != NONE]), 2 * members["radius"])
    for size in np.unique(sizes):
        rows = np.flatnonzero((sizes == size) & (starts != NONE))
        if len(rows):
            labels = regions(piece.subdivision, members["radius"][rows[0]])
            barred[rows] = labels[starts[rows]] != labels[goals[rows]]
    islands = piece.subdivision.cells["island"]
    no_room = barred & (goals == NONE)
    too_wide = barred & ~no_room & (islands[starts] == islands[goals])
    apart = barred & ~no_room & ~too_wide
    problems = []
    if count := int(apart.sum()):
        remedy = "move it, open a way, or check Step and Headroom (the floor overlay colors each separate part)"
        start, end = (piece.sources[piece.owner_at(members[apart][column][:1])[0]] for column in ("start", "goal"))
        where = "it to where they start" if start == end else f'"{end}", which it is on, to "{start}", where they start'
        message = f"{people(count)} cannot reach {goal}, as no floor joins {where}: {remedy}"
        problems.append(Problem(crowd, "NO_WAY", count, message))
    if count := int(too_wide.sum()):
        first = members[too_wide][0]
        width = widest_body(piece.subdivision, first["start_cell"], first["goal_cell"], first["radius"])
        cause = f"the way narrows to {width:.2f} m and they are {2 * first['radius']:.2f} m wide"
        message = f"{people(count)} cannot reach {goal}, as {cause}: widen it, or lower Radius"
        problems.append(Problem(crowd, "TOO_WIDE", count, message))
    if count := int(no_room.sum()):
        message = f"{people(count)} cannot stand at {goal}: move it onto open floor, or lower Radius"
        problems.append(Problem(crowd, "NO_WAY", count, message))
    goals[barred] = NONE
    return problems
