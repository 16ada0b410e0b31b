"""The state that the steering stages share. Agents are rows; everything is in metres and seconds, in piece space."""

from typing import NamedTuple

import numpy as np

from ..floor.cells import Subdivision
from ..floor.surface import Surface
from ..jit import Row, Rows, helper
from ..paths.sight import Probe, Spot

ABSENT, WALKING, SETTLED, LEAVING = range(4)  # one who is leaving is recorded once more
MOST_NEIGHBORS = 20

BODY = np.dtype(  # what others perceive of an agent
    [
        ("x", np.float64),
        ("y", np.float64),
        ("vx", np.float64),
        ("vy", np.float64),
        ("z", np.float64),  # of the floor underfoot
        ("radius", np.float64),
        ("cell", np.int32),
        ("status", np.int32),  # ABSENT, WALKING, SETTLED or LEAVING
        ("course_x", np.float64),  # unit direction in which its route leads; zero when it has none
        ("course_y", np.float64),
        ("claim", np.float64),  # its right of way in a jam: the higher claim goes first
        ("giving_way", np.float64),  # the claim to which it gives way, or 0
    ],
    align=True,
)

INTENT = np.dtype(  # what an agent is told to do
    [
        ("x", np.float64),  # the goal
        ("y", np.float64),
        ("speed", np.float64),  # preferred, on level ground
        ("cell", np.int32),  # the goal's; NONE to stand still
        ("gathering", np.int32),  # those who stay at one spot share a number; NONE for a goal of its own
        ("stays", np.bool_),  # at the goal; otherwise it leaves there
    ],
    align=True,
)

MIND = np.dtype(  # what only the agent itself reads
    [
        ("space", np.float64),  # personal space
        ("lane", np.float64),  # 0 to 1: where across a passage it likes to walk, from the left
        ("rank", np.float64),  # 0 to 1: breaks ties with others
        ("table", np.int32),  # its reaction table
        ("beat", np.int32),  # the step of the decision cycle at which it decides
        ("cursor", np.int64),  # in the pool of routes: its next portal, where its route ends, and its room begins
        ("route_end", np.int64),
        ("route_room", np.int64),
        ("detour", np.int32),  # portals that it was pushed through and has yet to cross back
        ("lost", np.bool_),  # it needs a new route
        ("sees_goal", np.bool_),
        ("astray", np.float64),  # seconds for which it has been on a detour
        ("stuck", np.float64),  # seconds without progress, which fade as it gets on
        ("reach", np.float64),  # how far it looks for neighbors
        ("density", np.float64),  # people per square metre round it
        ("pace", np.float64),  # preferred speed on the ground that it is on
        ("wish_x", np.float64),  # the velocity that avoidance chose
        ("wish_y", np.float64),
        ("next_x", np.float64),  # what a stage has decided, until all have: a velocity or a push
        ("next_y", np.float64),
        ("next_claim", np.float64),
        ("heading", np.float64),  # radians from +X, never wrapped
        ("turning", np.float64),  # radians a second
        ("pressed", np.bool_),  # another body is near enough to touch
        ("count", np.int32),  # of its neighbors
        ("direct", np.int32),  # the first this many are its neighbors in the Delaunay graph
        ("neighbors", np.int32, MOST_NEIGHBORS),  # rows of those it sees nearby
    ],
    align=True,
)


class People(NamedTuple):
    bodies: Rows  # (N,) BODY
    minds: Rows  # (N,) MIND
    intents: Rows  # (N,) INTENT


class Ground(NamedTuple):
    subdivision: Subdivision
    surface: Surface
    probe: Probe
    step: float  # m: the highest ledge
    rise: float  # m that the floor may rise or fall in a metre


class Clock(NamedTuple):
    seconds: float  # of a step
    beats: int  # steps from one of an agent's decisions to its next
    horizon: float  # seconds over which collisions are foreseen
    reaction: float  # seconds that the safety module keeps before a collision


@helper
def spot_under(body: Row) -> Spot:
    return Spot(np.int64(body.cell), body.x, body.y)


@helper
def is_present(body: Row) -> bool:
    return body.status != ABSENT
