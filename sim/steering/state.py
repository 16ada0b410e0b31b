"""The state that the steering stages share. Agents are rows; everything is in metres and seconds, in piece space."""

from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..floor.surface import Surface
from ..jit import Row, Rows, inlined, int64
from ..paths.sight import Probe, Spot

CARRIED, ABSENT, WALKING, SETTLED, LEAVING = range(-1, 4)  # one who is leaving is recorded once more
NO_LINK = 0
DITHERING = 4  # new plans on one spot, after which an agent is routed through the plain cells for a while
SAME_GATE = 2.0  # the agreement of two who make for one gate: above that of any two courses
SEATS = 16  # the most neighbors that an agent heeds

BODY = np.dtype(  # where an agent is
    [
        ("x", np.float64),
        ("y", np.float64),
        ("z", np.float64),  # of the floor underfoot
        ("vx", np.float64),
        ("vy", np.float64),
        ("radius", np.float64),
        ("cell", np.int32),
        ("floor", np.int16),  # the same for those whose cells are of one piece
        ("status", np.int16),  # ABSENT; WALKING, SETTLED or LEAVING on the floor; or CARRIED along a link
        ("heading", np.float64),  # radians from +X, never wrapped
    ],
    align=True,
)

MANNER = np.dtype(  # what others can tell of an agent's last decision
    [
        ("course_x", np.float64),  # unit direction in which its route leads; zero when it has none
        ("course_y", np.float64),
        ("swerve", np.float32),  # the tangent of the angle by which it keeps left of its course, clear of a stream
        ("berth", np.float32),  # m more by which those who are not of its band keep clear of it
        ("claim", np.float64),  # its right of way in a jam, or 0: the higher claim goes first
        ("giving_way", np.float64),  # the claim to which it gives way, or 0
        ("retreat_x", np.float64),  # unit direction in which that claim leads
        ("retreat_y", np.float64),
        ("gate", np.int32),  # the narrowest of its next few portals; else its step over a link, or NONE
        ("band", np.int32),  # the same for those who walk as one; 0 for one who walks alone
    ],
    align=True,
)

INTENT = np.dtype(  # what an agent is told to do
    [
        ("x", np.float64),  # the goal
        ("y", np.float64),
        ("z", np.float64),
        ("speed", np.float64),  # preferred, on level ground
        ("cell", np.int32),  # the goal's
        ("stays", np.bool_),  # it stops at the goal; otherwise it comes at full speed
        ("lead_x", np.float32),  # the velocity of one who is led
        ("lead_y", np.float32),
        ("pull_x", np.float32),  # m/s added to what the route or the lead asks for
        ("pull_y", np.float32),
        ("scale", np.float32),  # of its speed
        ("haste", np.float32),  # 0 to 1
    ],
    align=True,
)

MIND = np.dtype(  # what only the agent itself reads
    [
        # Movement
        ("wish_x", np.float64),  # the velocity that it last decided on
        ("wish_y", np.float64),
        ("drive_x", np.float64),  # the velocity that it has eased into, before bodies and walls hold it back
        ("drive_y", np.float64),
        ("next_x", np.float64),  # what a stage has found, until it has for all: a velocity or a push
        ("next_y", np.float64),
        ("turning", np.float64),  # radians a second
        ("room", np.float64),  # it can go at least this far and stay in its cell
        ("pace", np.float64),  # preferred speed on the ground that it is on
        ("going", np.float64),  # the share of its speed that this ground leaves it
        # Character
        ("space", np.float64),  # personal space
        ("lane", np.float64),  # 0 to 1: where across a passage it likes to walk, from the left
        ("rank", np.float64),  # 0 to 1: breaks ties with others
        ("table", np.int32),  # its reaction table
        ("wait", np.int32),  # steps until it next decides
        ("period", np.float64),  # seconds from its last decision to the next; 0 before the first
        # Route
        ("cursor", np.int64),  # in the pool of routes: its next portal, where its route ends, and its room begins
        ("route_end", np.int64),
        ("route_room", np.int64),
        ("end_x", np.float64),  # where its route ends: at its goal, or at a link
        ("end_y", np.float64),
        ("link", np.int64),  # the step over that link (see `link_of`), or NO_LINK
        ("standoff", np.float64),  # m short of the link at which it stops; negative to go straight on
        ("chosen", np.int64),  # the step over a link that it takes in place of the cheapest, or NO_LINK
        ("anchor_x", np.float64),  # where it has been planning again and again
        ("anchor_y", np.float64),
        ("heedless", np.float64),  # m from there within which it last chose to ignore areas
        ("astray", np.float64),  # seconds for which it has been on a detour
        ("detour", np.int32),  # portals that it was pushed through and has yet to cross back
        ("plans", np.int32),  # made near its anchor; see DITHERING
        ("lost", np.bool_),  # it needs a new route
        ("is_cut", np.bool_),  # the pool has only the beginning of its route
        ("is_short", np.bool_),  # its route ends at a stop on the way, where it waits for the floor to change
        ("is_led", np.bool_),  # it has no route, and is told its velocity
        ("sees_end", np.bool_),
        ("has_arrived", np.bool_),  # set at its goal, for whoever sent it to read and clear
        # Jams
        ("stuck", np.float64),  # seconds without progress, which fade slowly as it gets on
        ("blocked", np.float64),  # the same, but few are counted and they fade fast
        ("follows_above", np.float64),  # the agreement above which it queues behind another
        ("cornered", np.float64),  # seconds for which it has tried to give way and could not
        ("displaced", np.float64),  # seconds for which one who had settled has stood away from its place
        ("returns", np.int64),  # times in a row that it has set out to go back there
        ("keen", np.float64),  # 0 to 1: how much it closes up, as the crowd round it is being funneled
        ("exit_left", np.float64),  # metres for which it still counts as coming out of a narrow place
        # Neighbors
        ("reach", np.float64),  # the gap within which it looks for them
        ("density", np.float64),  # people per square metre round it
        ("close_count", np.int32),
        ("close", np.uint32, SEATS),  # rows of those whom it may touch before its next decision
    ],
    align=True,
)


STEP = np.dtype([("portal", np.int32), ("pin", np.float32)])  # of a route in the pool, as in Routes


class People(NamedTuple):
    bodies: Rows  # (N,) BODY
    manners: Rows  # (N,) MANNER
    minds: Rows  # (N,) MIND
    intents: Rows  # (N,) INTENT


class Agent(NamedTuple):
    """One agent's rows."""

    body: Row
    manner: Row  # while it decides, the one that it is making
    mind: Row
    intent: Row
    around: Row  # VIEW, filled while it decides


class Ground(NamedTuple):
    """Every floor in use, as one."""

    subdivision: Subdivision
    surface: Surface
    probe: Probe
    step: float  # m: the highest ledge
    rise: float  # m that the floor may rise or fall in a metre


class Clock(NamedTuple):
    seconds: float  # of a step
    beats: int  # steps from one of an agent's decisions to its next, when it has something to heed
    horizon: float  # seconds over which collisions are foreseen
    reaction: float  # seconds that the safety module keeps before a collision


@inlined
def spot_under(body: Row) -> Spot:
    return Spot(int64(body.cell), body.x, body.y)


@inlined
def is_present(body: Row) -> bool:
    """Whether it is on the floor, where others heed it."""
    return body.status > ABSENT


@inlined
def is_in_the_way(body: Row) -> bool:
    """Whether it will still be on the floor after this step."""
    return (body.status > ABSENT) & (body.status < LEAVING)


@inlined
def agreement(manner: Row, other: Row) -> float:
    """The cosine between two courses. Those who make for one gate agree, from whichever side they come."""
    if manner.gate != NONE and manner.gate == other.gate:
        return SAME_GATE
    return manner.course_x * other.course_x + manner.course_y * other.course_y
