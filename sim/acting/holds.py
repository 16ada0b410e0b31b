"""TAKE and PUT, planned: when a prop is in hand, in which hands, where they grip it, and where to stand for it."""

from typing import NamedTuple

import numpy as np

from ..jit import Row
from ..people.props import laid_down
from ..rigs.skeleton import LEFT, RIGHT
from .actor import FOREVER, SHORTEST, Actor, hand_of, swiveled
from .anatomy import carried
from .gestures import Busy, busy_sides
from .grips import Grip, large_grip, shape_of, small_grip
from .marks import Mark, stepped
from .masks import leading_side, mirrored
from .reaches import Reach, arm_gap
from .rests import Trip, trips_of
from .stances import Playback, at_peak
from .usages import PLAIN, USAGES, Shape
from .uses import FALLING, RISING, Use

HANDLING, DWELL = 1.25, 0.1  # s: the longest that a hand takes out or back; how long it rests before and after contact
SUITING = (-0.12, 0.15)  # the body's m above a PICK_UP clip's own grasp between which that clip is played
ARRIVAL = 0.1  # share of the act after which one is on the mark
KEPT = 30.0  # s between two uses for which a hand keeps a built-in prop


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


class Hold(NamedTuple):
    prop: int | str  # an index into the Recording's props, or the name of a built-in one, which is not taken or put
    take: Handling | None
    put: Handling | None
    grip: Grip
    yaws: tuple[float, float]  # radians by which the prop is turned as it rests before, and after
    uses: list[Use]
    reaches: tuple[Reach, ...] = ()  # in which its hand holds it out

    @property
    def keys(self) -> tuple[float, ...]:
        """When the hands set out, have it, let go of it and are back."""
        if not self.take:
            start, end = self.uses[0].start, self.uses[-1].end
            return start, start + RISING, end - FALLING, end
        return *self.take.keys[:2], *(self.put.keys[2:] if self.put else (FOREVER, 2 * FOREVER))

    @property
    def handlings(self) -> list[Handling]:
        return [one for one in (self.take, self.put) if one]

    @property
    def busy(self) -> Busy:
        return Busy(self.keys[0], self.keys[-1], frozenset(self.grip.sides))

    def gripped(self, handling: Handling, size: float) -> np.ndarray:
        """(3,) in the floor's space: the middle of the grips as the prop rests, for a body of that size."""
        return handling.point + size * swiveled(self.grip.center, handling.heading)


def plan_holds(actor: Actor, uses: list[Use], wanted: list[Busy], seated: list[tuple[float, float]]) -> list[Hold]:
    """Of the scene's props. `wanted` are hands that other acts would like to have."""
    holds: list[Hold] = []
    held: list[Busy] = []
    for trip in trips_of(actor):
        start, end = float(trip.take["start"]), FOREVER if trip.put is None else float(trip.put["end"])
        held = [one for one in held if one.end > start + DWELL]
        taken, side = busy_sides(held, start, end), hand_of(trip.take)
        if side is None:
            side = LEFT if RIGHT in taken or (not taken and RIGHT in busy_sides(wanted, start, end)) else RIGHT
        own = [use for use in uses if start <= use.start < end and use.side in (side, None)]
        uses = [use for use in uses if use not in own] if own else uses
        holds.append(_hold(actor, trip, side, taken, own, seated))
        held.append(holds[-1].busy)
    return holds


def _hold(
    actor: Actor, trip: Trip, side: int, taken: frozenset[int], uses: list[Use], seated: list[tuple[float, float]]
) -> Hold:
    index = int(trip.take["prop"])
    prop, roles = actor.recording.props[index], {use.role for use in uses}
    shape = shape_of(prop, actor.height)
    usage = next((usage for role, usage in USAGES.items() if role in roles), PLAIN.get(shape))
    if usage and actor.skeleton.arms:
        grip, heading = small_grip(prop, actor.size, trip.yaws[0], trip.approach, side, usage)
    else:
        sides = (side,) if shape == Shape.BAG or taken else (LEFT, RIGHT)
        grip, heading = large_grip(prop, actor.size, trip.yaws[0], trip.approach, sides, shape)
        grip = grip if actor.skeleton.arms else grip._replace(sides=())
    take = _handling(actor, trip.take, grip, trip.approach, seated)._replace(heading=heading)
    if trip.put is None:
        return Hold(index, take, None, grip, trip.yaws, uses)
    put = _handling(actor, trip.put, grip, trip.return_approach, seated)
    return Hold(index, take, put._replace(heading=heading + trip.yaws[1] - trip.yaws[0]), grip, trip.yaws, uses)


def built_in_holds(actor: Actor, uses: list[Use], busy: list[Busy]) -> list[Hold]:
    """For the uses of an empty hand. It keeps its prop from one to the next, unless it is `busy` between them."""
    holds: list[Hold] = []
    latest: dict[int, Hold] = {}
    for use in uses:
        side, usage = RIGHT if use.side is None else use.side, USAGES[use.role]
        last = latest.get(side)
        end = last.uses[-1].end if last and last.prop == usage.prop else -FOREVER
        if last and use.start < end + KEPT and side not in busy_sides(busy, end, use.start):
            last.uses.append(use)
            continue
        grip = small_grip(laid_down(usage.prop)[0], 1, 0, 0, side, usage)[0]
        latest[side] = Hold(usage.prop, None, None, grip, (0, 0), [use])
        holds.append(latest[side])
    return holds


def _handling(actor: Actor, act: Row, grip: Grip, heading: float, seated: list[tuple[float, float]]) -> Handling:
    start, point = float(act["start"]), actor.point(act)
    end = max(float(act["end"]), start + SHORTEST)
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
    clip = actor.clip(act, "PICK_UP") if grip.usage else None
    if not clip or not clip.peak:
        return None
    contact = (keys[1] + keys[2]) / 2
    second = float(np.clip((contact - keys[0]) / clip.peak, 0.7 * actor.second, actor.second))
    return Playback(
        clip if leading_side(clip) == grip.sides[0] else mirrored(clip), contact - clip.peak * second, second
    )
