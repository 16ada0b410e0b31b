"""TAKE and PUT, planned: when a prop is in hand, in which hands, where they grip it, and where to stand for it."""

import math
from typing import NamedTuple

import numpy as np

from ..acts import Deed
from ..jit import Row
from ..rigs.skeleton import LEFT, RIGHT
from .actor import FOREVER, Actor, heading_of, swiveled
from .anatomy import carried
from .gestures import Busy, busy_sides
from .marks import Mark, stepped
from .masks import leading_side, mirrored
from .reaches import arm_gap
from .stances import Playback, at_peak

ONE_HAND, BAG = 0.16, (0.22, 0.2, 0.5)  # the body's m: the widest for one hand; a bag's most thickness, and its heights
PALM, FINGERS = 0.03, 0.1  # the body's m: from the grip to the palm, and from it to where a box's side ends
LOW_GRIP, BELOW_TOP = 0.035, 0.25  # the body's m: the lowest that a grip is, and the farthest below a prop's top
HANDLING, DWELL = 1.25, 0.1  # s: the longest that a hand takes out or back; how long it rests before and after contact
SUITING = (-0.12, 0.15)  # the body's m above a PICK_UP clip's own grasp between which that clip is played
ARRIVAL = 0.1  # share of the act after which one is on the mark


class Handling(NamedTuple):
    """One TAKE or PUT."""

    keys: tuple[float, ...]  # s: the hands set out, are there, leave and are back
    point: np.ndarray  # (3,) m in the floor's space: amid the prop's underside
    heading: float  # radians in the world: ahead for the hands, as the prop rests
    mark: Mark | None = None
    playback: Playback | None = None  # of a PICK_UP clip that gets to about that height

    @property
    def contact(self) -> float:
        return (self.keys[1] + self.keys[2]) / 2


class Grip(NamedTuple):
    """In the body's own metres, with X ahead for the hands."""

    sides: tuple[int, ...]
    size: np.ndarray  # (3,) of the prop
    center: np.ndarray  # (3,) amid the hands, from the middle of the prop's underside
    spread: float  # from there to each grip, toward its own side
    is_bag: bool  # it hangs by its top, beside the leg


class Hold(NamedTuple):
    prop: int
    take: Handling
    put: Handling | None
    grip: Grip
    yaw: float  # radians by which the prop is turned as it rests before

    @property
    def busy(self) -> Busy:
        return Busy(self.take.keys[0], self.put.keys[-1] if self.put else FOREVER, frozenset(self.grip.sides))

    def gripped(self, handling: Handling, size: float) -> np.ndarray:
        """(3,) in the floor's space: the middle of the grips as the prop rests, for a body of that size."""
        return handling.point + size * swiveled(self.grip.center, handling.heading)

    @property
    def last_yaw(self) -> float:
        return self.yaw + (self.put.heading - self.take.heading if self.put else 0)


def plan_holds(actor: Actor, wanted: list[Busy], seated: list[tuple[float, float]]) -> list[Hold]:
    """`wanted` are hands that other acts would like to have."""
    holds: list[Hold] = []
    puts = actor.acts(Deed.PUT)
    for act in actor.acts(Deed.TAKE):
        prop, start = int(act["prop"]), float(act["start"])
        put = next((one for one in puts if one["prop"] == prop and one["start"] > start), None)
        end = FOREVER if put is None else float(put["end"])
        yaw = next((hold.last_yaw for hold in reversed(holds) if hold.prop == prop), 0.0)
        taken = busy_sides([hold.busy for hold in holds], start, end)
        side = LEFT if RIGHT in taken or (not taken and RIGHT in busy_sides(wanted, start, end)) else RIGHT
        size = np.array(actor.recording.props[prop].size) / actor.size
        grip, heading = _grip(size, yaw, _approach(actor, act), side)
        grip = grip if actor.skeleton.arms else grip._replace(sides=())
        take = _handling(actor, act, grip, seated)._replace(heading=heading)
        holds.append(Hold(prop, take, None if put is None else _handling(actor, put, grip, seated), grip, yaw))
    return holds


def _approach(actor: Actor, act: Row) -> float:
    place, heading = actor.recorded(float(act["start"] + act["end"]) / 2)
    span = actor.point(act) - place
    return heading_of(span) if math.hypot(*span[:2]) > 0.05 else heading


def _grip(size: np.ndarray, yaw: float, approach: float, side: int) -> tuple[Grip, float]:
    """And the heading of the hands. A small thing is taken from any side, and a large one square on."""
    is_small = size[:2].max() < ONE_HAND
    is_bag = bool(not is_small and size[:2].min() < BAG[0] and BAG[1] < size[2] < BAG[2])
    quarters = round((approach - yaw) / (math.pi / 2))
    if is_bag:
        along = int(size[1] > size[0])
        quarters = along + 2 * round(((approach - yaw) / (math.pi / 2) - along) / 2)
    size = size[[1, 0, 2]] if quarters % 2 else size
    heading, height = yaw + quarters * math.pi / 2, max(size[2] / 2, size[2] - BELOW_TOP, LOW_GRIP)
    if is_bag:
        return Grip((side,), size, np.array([0, 0, size[2]]), 0.0, True), heading
    if is_small:
        return Grip((side,), size, np.array([0, 0, height]), max(size[:2].max() / 2 - PALM, 0), False), approach
    center = np.array([min(FINGERS - size[0] / 2, 0), 0, height])
    return Grip((LEFT, RIGHT), size, center, size[1] / 2 - PALM / 2, False), heading


def _handling(actor: Actor, act: Row, grip: Grip, seated: list[tuple[float, float]]) -> Handling:
    start, end, point, heading = float(act["start"]), float(act["end"]), actor.point(act), _approach(actor, act)
    dwell = min(DWELL, (end - start) / 8)
    seconds = min(HANDLING * actor.second, (end - start) / 2 - dwell)
    first = end - 2 * (seconds + dwell)
    keys = (first, first + seconds, end - seconds, end)
    if end <= actor.born or any(one < end and other > start for one, other in seated):
        return Handling(keys, point, heading)
    place = actor.recorded((start + end) / 2)[0]
    rise, arrival = point[2] - place[2] + grip.center[2] * actor.size, first + ARRIVAL * seconds
    gap, aside = arm_gap(actor, rise, grip.size[0] * actor.size), 0.0
    if playback := _picking(actor, act, grip, keys):
        arm = actor.skeleton.arms[grip.sides[0]]
        grasp = carried(actor.skeleton, *at_peak(actor.character, playback, first), arm.hand, arm.grip)[0]
        if SUITING[0] < rise / actor.size - grasp[2] < SUITING[1] and grasp[0] > grip.size[0]:
            gap, aside = actor.size * grasp[:2]
        else:
            playback = None
    step = point - swiveled(np.array([gap, aside, 0]), heading) - place
    return Handling(keys, point, heading, Mark(arrival, end, stepped(actor, place, step), heading), playback)


def _picking(actor: Actor, act: Row, grip: Grip, keys: tuple[float, ...]) -> Playback | None:
    """A one-handed PICK_UP clip with its peak at the contact. It is hurried a little if it must be."""
    clip = actor.clip(act, "PICK_UP") if len(grip.sides) == 1 and not grip.is_bag else None
    if not clip or not clip.peak:
        return None
    contact = (keys[1] + keys[2]) / 2
    second = float(np.clip((contact - keys[0]) / clip.peak, 0.7 * actor.second, actor.second))
    return Playback(
        clip if leading_side(clip) == grip.sides[0] else mirrored(clip), contact - clip.peak * second, second
    )
