"""The people of a shot, dealt and ready to walk."""

from dataclasses import dataclass, field

import numpy as np

from ..floor.cells import NONE
from ..navigation import Floor
from ..paths import Ends
from ..reactions import Table
from ..recording import Problem, cases_of
from ..words import people
from .apart import CLOSENESS
from .hindrance import hindrances

MEMBER = np.dtype(  # places are in metres, in the space of the world's piece
    [
        ("crowd", np.int32),  # the crowd's key; with the ordinal, the agent's identity
        ("ordinal", np.int32),
        ("seed", np.int64),  # for every draw that is the agent's own
        ("character", np.int32),  # its key
        ("party", np.int32),  # as in a Recording
        ("mate", np.int32),  # how many of its party come before it
        ("is_young", np.bool_),  # a child of a family
        ("neighbors", np.int32, len(CLOSENESS)),  # as in a Recording
        ("height", np.float64),
        ("radius", np.float64),
        ("length", np.float64),  # from nose to tail, of a body on four legs; else 0
        ("speed", np.float64),
        ("space", np.float64),  # personal space
        ("table", np.int32),  # index of its reaction table
        ("floor", np.int32),  # index of the floor that it walks on, and that its cells are of
        ("start", np.float64, 3),
        ("start_cell", np.int32),  # NONE for one who cannot be placed
        ("facing", np.float64),  # radians from +X toward +Y, until it walks; NaN for any way
        ("block", np.int32),  # its place in ranks and files, each from 0; else NONE
        ("rank", np.int32),  # from the front
        ("file", np.int32),  # from the left
        ("seat", np.float64, 3),  # where the hips rest on the seat that it is placed at; else NaN
        ("sits", np.bool_),  # it starts on that seat, and not standing at it
        ("is_stranded", np.bool_),  # there is no floor by that seat, and its start's cell is any
        ("is_single", np.bool_),  # it is placed by hand, and nothing about it depends on anyone else
        ("goal", np.float64, 3),
        ("goal_cell", np.int32),  # NONE for one who has no way there
        ("due", np.float64),  # seconds of the run after which it appears, once it has room; below 0 to be there at 0
        ("walks_in", np.bool_),  # it appears at its full speed
        ("stays", np.bool_),  # at its goal
        ("has_four_legs", np.bool_),
        ("flies", np.bool_),  # its start and its goal are in the air
    ]
)


@dataclass(frozen=True)
class Cast:
    members: np.ndarray  # (N,) MEMBER
    floors: tuple[Floor, ...]
    tables: tuple[Table, ...]
    crowds: dict[int, str]  # names by key
    problems: tuple[Problem, ...]  # their cases name people by their ordinals
    doorways: dict[int, Ends] = field(default_factory=dict)  # by key: where else a crowd's people may enter


def new_members(starts: Ends) -> np.ndarray:
    """MEMBER rows of which only the starts are known."""
    members = np.zeros(len(starts.cells), MEMBER)
    (members["start_cell"], members["start"]), members["ordinal"] = starts, np.arange(len(members))
    members["facing"] = members["seat"] = np.nan
    members["block"] = members["rank"] = members["file"] = members["neighbors"] = NONE
    return members


def bar_the_unreachable(floor: Floor, members: np.ndarray, crowd: str, goal: str) -> list[Problem]:
    """Take the goal from those who cannot get there, and say why."""
    starts, goals = members["start_cell"], members["goal_cell"]
    barred, edges = np.zeros(len(members), bool), floor.world.subdivision.edges
    # Bodies that pass the same portals and links share their regions, however many radii they have.
    widths = np.unique(np.r_[edges["clearance"][edges["twin"] != NONE], np.float32(2 * floor.planner.radius)])
    sizes = np.searchsorted(widths, (2 * members["radius"]).astype(np.float32))
    for size in np.unique(sizes):
        rows = np.flatnonzero((sizes == size) & (starts != NONE) & ~members["is_stranded"])
        if len(rows):
            barred[rows] = ~floor.planner.reach(float(members["radius"][rows[0]])).leads(starts[rows], goals[rows])
    stopped = members[barred]
    here, there = (Ends(stopped[f"{end}_cell"], stopped[end]) for end in ("start", "goal"))
    goals[barred] = NONE
    return [
        Problem(
            crowd,
            found.kind,
            found.count,
            f"{people(found.count)} cannot reach {goal}, as {found.cause}",
            cases_of(stopped["ordinal"][found.rows], 0),
        )
        for found in hindrances(floor, here, there, stopped["radius"])
    ]
