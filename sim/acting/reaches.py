"""REACH: the nearer free hand goes to a target and closes on it, or points at one that is out of reach."""

from typing import NamedTuple

import numpy as np

from ..acts import ARM_GAP, NEAR
from ..jit import Row
from ..motion.walks import Body
from ..rigs.angles import shortest
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.skeleton import LEFT, RIGHT
from .actor import Actor, Points, hand_of, heading_of, way_of
from .anatomy import SIGNS, anatomy_of
from .gestures import Busy, busy_sides
from .hands import Grasp, approach, easy_pitches, hand_turns, place_hand, point_finger
from .layers import Layer, Stack
from .marks import Mark, stepped
from .stoops import COMFORT, Legs, in_front, window

REACHING, HURRIED = 0.8, 0.65  # s that a hand takes out, and back, and the least: in less it gets only part of the way
OVERLAP = 0.15  # s by which a reach may overlap what its hand did before, or does next
SQUARE = 1.0  # radians aside beyond which one who stands turns to the target
RIGHT_HANDED = 0.15  # radians to the left up to which the right hand is taken
POINTING, STRAIGHT = (0.95, 1.15), 0.96  # lengths of the arm: between which it comes to point, and as it points
BODY_ROOM = 0.12  # m between the trunk and what is handled, at the least
OPEN, CLOSED, POINTED = 0.08, 0.62, 0.95  # of a fist
PRONATION = 0.9  # radians


class Reach(NamedTuple):
    keys: tuple[float, ...]  # s: the hand sets out, is there, leaves and is back
    aim: Points
    side: int
    legs: Legs
    mark: Mark | None


def plan_reach(actor: Actor, act: Row, busy: list[Busy], legs: Legs) -> Reach | None:
    start, end = actor.span(act)
    seconds, aim = max(min(REACHING * actor.second, 0.45 * (end - start)), HURRIED), actor.aim(act)
    place, heading = actor.recorded(start + seconds)
    span = aim(np.array([start + seconds]))[0] - place
    bearing, mark = float(shortest(heading_of(span) - heading)), None
    gap, distance = arm_gap(actor, float(span[2]), 0), float(np.hypot(*span[:2]))
    if legs == Legs.STANDING and (abs(bearing) > SQUARE or ARM_GAP < distance < ARM_GAP + NEAR):
        step = np.clip(distance - gap, 0, NEAR) * (distance < ARM_GAP + NEAR)
        mark, bearing = (
            Mark(start + seconds / 2, end, stepped(actor, place, step * way_of(heading_of(span))), heading_of(span)),
            0,
        )
    nearer = LEFT if bearing > RIGHT_HANDED else RIGHT
    sides = (nearer, 1 - nearer) if (asked := hand_of(act)) is None else (asked,)
    free = [side for side in sides if side not in busy_sides(busy, start + OVERLAP, end - OVERLAP)]
    return Reach((start, start + seconds, end - seconds, end), aim, free[0], legs, mark) if free else None


def arm_gap(actor: Actor, height: float, depth: float) -> float:
    """Metres from where to stand to the middle of something so far above the floor, and so deep."""
    anatomy, head = anatomy_of(actor.skeleton), actor.skeleton.bulk[actor.skeleton.head]
    shoulder = actor.skeleton.joints[actor.skeleton.arms[0].upper, 2] if anatomy.arms else 0
    above = max(height / actor.size - shoulder, 0)
    easy = np.sqrt(max((COMFORT * anatomy.reach) ** 2 - above**2, 0))
    front = max(anatomy.front + BODY_ROOM, head[1, 0] * (height / actor.size > 0.7 * shoulder))
    return float(max(min(ARM_GAP, easy) * actor.size, front * actor.size + depth / 2))


class Reaching(Layer):
    def __init__(self, stack: Stack, reach: Reach) -> None:
        super().__init__(stack, reach.keys[0], reach.keys[-1])
        self._reach = reach

    def apply(self, body: Body, times: np.ndarray) -> Body:
        (keys, aim, side, *_), skeleton = self._reach, self.skeleton
        shoulders = forward_kinematics(skeleton, body.rotations, body.shifts)[0][:, skeleton.arms[side].upper]
        points, length = self.actor.to_body(body, aim(times)), anatomy_of(skeleton).reach
        weights, arcs = approach(keys, times, points - shoulders, length)
        weights *= in_front(np.arctan2(points[:, 1], points[:, 0] + 0.2))
        stretch = np.linalg.norm(points - shoulders, axis=1) / length
        pointing = ramp(stretch, *POINTING)
        spans = (points - shoulders) * (1 + pointing * (STRAIGHT / stretch - 1))[:, None]
        spans += arcs
        closure = OPEN + (CLOSED - OPEN) * window(times, (keys[1] - 0.1, keys[1] + 0.2, keys[2] - 0.2, keys[2] + 0.1))
        slopes = np.arctan2(spans[:, 2], np.hypot(spans[:, 0], spans[:, 1]))
        pitches = slopes + (1 - pointing) * (easy_pitches(skeleton, spans) - slopes)
        yaws = np.arctan2(spans[:, 1], np.abs(spans[:, 0]) + 0.1 * (1 - pointing) + 0.01)
        turns = hand_turns(side, yaws - SIGNS[side] * 0.1 * (1 - pointing), pitches, PRONATION)
        closure += pointing * (POINTED - closure)
        place_hand(skeleton, body, shoulders, Grasp(side, shoulders + spans, turns, closure, weights))
        point_finger(skeleton, side, body, weights * pointing)
        return body
