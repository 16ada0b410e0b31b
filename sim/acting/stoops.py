"""The trunk and the legs that bring a shoulder within reach of a point: a lean, a twist, and a squat or tiptoe."""

import functools
import math
from enum import Enum

import numpy as np

from ..characters import Character
from ..motion.walks import Body
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.legs import FOOT
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, about, multiply, rotate
from ..rigs.skeleton import PELVIS, Skeleton
from .actor import Points
from .anatomy import SIGNS, anatomy_of, bend
from .layers import Layer, Stack
from .stances import overreach

COMFORT = 0.92  # share of its length to which an arm is stretched before the body helps
MOST_LEAN, DEEPEST, TIPTOE = 1.5, 0.6, 0.07  # radians, then m
MOST_SEATED_LEAN = 0.8  # radians
STIFF_LEAN, GIVE = 0.45, 0.1  # radians from which the knees give as one leans, and by how many m for each more
HIP_SHARE = 0.55  # of a lean; the spine takes the rest
COUNTERPOISE, SQUAT_BACK = 0.13, 0.22  # m that the hips go back in a full lean, and for each m of squat
KNEES_OUT, ARMS_OUT, HANGING = 0.5, 0.6, 0.8  # radians for each m of squat; the share of a lean that free arms undo
TWIST, MOST_TWIST, LEADING = 0.5, 0.7, 0.15  # share of the bearing; radians at most; radians for one hand's shoulder
LEAN_EFFORT, SQUAT_EFFORT, TIPTOE_EFFORT, STRAIN, LENIENCE = 1.0, 4.0, 5.0, 400.0, 0.03
LATE_KNEES = 1.4  # the power by which the knees bend later than the back
CELL, FARTHEST, LOWEST, HIGHEST = 0.05, 2.0, -0.5, 3.5  # m: the table's spacing and extent
GIVING_UP = (0.03, 0.3)  # m out of reach between which a body stops trying, if it may


class Legs(Enum):
    STANDING = 0  # they may squat
    OCCUPIED = 1  # with walking or sitting


def lean_over(skeleton: Skeleton, body: Body, leans: np.ndarray, bearings: np.ndarray | float = 0) -> None:
    """Lean the trunk toward a bearing, about the hip joints."""
    axes, hips = rotate(about(UP, bearings), ACROSS), anatomy_of(skeleton).hips
    share, pelvis = HIP_SHARE if skeleton.spine else 1, body.rotations[:, PELVIS].astype(float)
    turns = forward_kinematics(skeleton, body.rotations[:, : anatomy_of(skeleton).chest + 1], body.shifts)[1]
    bend(skeleton, body.rotations, turns, list(skeleton.spine), axes * ((1 - share) * leans)[:, None])
    body.rotations[:, PELVIS] = multiply(about(axes, share * leans), pelvis)
    body.shifts[:] += rotate(pelvis, hips) - rotate(body.rotations[:, PELVIS], hips)


def _sink(body: Body, leans: np.ndarray, squats: np.ndarray) -> None:
    body.shifts[:, 0] -= COUNTERPOISE * np.sin(leans) + SQUAT_BACK * np.maximum(squats, 0)
    body.shifts[:, 2] -= squats


@functools.lru_cache(maxsize=256)
def _table(skeleton: Skeleton, is_upright: bool) -> np.ndarray:
    """(R, H, 3): the lean, the squat and the miss for a grip so far ahead and so high, with the least effort.

    `is_upright` is for one who sits, and so can only lean.
    """
    depths = [0.0] if is_upright else np.append(np.linspace(-TIPTOE, 0, 4)[:-1], np.linspace(0, DEEPEST, 21))
    angles = np.linspace(0, MOST_SEATED_LEAN if is_upright else MOST_LEAN, 21)
    leans, squats = (grid.ravel() for grid in np.meshgrid(angles, depths))
    count = len(leans)
    rotations = np.tile(IDENTITY, (count, len(skeleton.names), 1))
    body = Body(np.zeros((count, 3)), np.zeros(count), rotations, np.zeros((count, 3)), np.zeros((count, 2), FOOT))
    lean_over(skeleton, body, leans)
    if not is_upright:
        _sink(body, leans, squats)
    x, _, z = forward_kinematics(skeleton, rotations, body.shifts)[0][:, skeleton.arms[0].upper].T
    aheads, heights = np.arange(0, FARTHEST, CELL)[:, None, None], np.arange(LOWEST, HIGHEST, CELL)[:, None]
    misses = np.maximum(np.hypot(aheads - x, heights - z) - COMFORT * anatomy_of(skeleton).reach, 0)
    efforts = LEAN_EFFORT * leans**2 + np.where(squats > 0, SQUAT_EFFORT, TIPTOE_EFFORT) * np.abs(squats)
    costs = efforts + STRAIN * misses * np.minimum(misses, 0.2)
    odds = np.exp((costs.min(axis=2, keepdims=True) - costs) / LENIENCE)
    odds /= odds.sum(axis=2, keepdims=True)
    table = np.stack([odds @ leans, odds @ squats, (odds * misses).sum(axis=2)], axis=-1)
    table[..., 0] = np.maximum(table[..., 0] - math.sqrt(LENIENCE / LEAN_EFFORT) / 2, 0)  # what lenience alone adds
    table[..., 1] += np.maximum(table[..., 0] - STIFF_LEAN, 0) * GIVE * (not is_upright)
    return table


def stoop_for(skeleton: Skeleton, spans: np.ndarray, is_upright: bool) -> np.ndarray:
    """(3, T): the lean, the squat and the miss for grips `spans` (T, 3) from the shoulder of an upright body."""
    table, shoulder = _table(skeleton, is_upright), skeleton.joints[skeleton.arms[0].upper]
    cells = np.array([np.hypot(spans[:, 0], spans[:, 1]) + shoulder[0], spans[:, 2] + shoulder[2] - LOWEST]) / CELL
    cells = np.clip(cells, 0, np.array(table.shape[:2])[:, None] - 1.001)
    (row, column), (out, up) = cells.astype(int), (cells % 1)[..., None]
    near, far = (table[one, column] * (1 - up) + table[one, column + 1] * up for one in (row, row + 1))
    return (near * (1 - out) + far * out).T


def squat(character: Character, body: Body, leans: np.ndarray, squats: np.ndarray) -> None:
    """On planted feet. A squat below 0 is a rise on the toes."""
    legs, feet, before = character.legs, body.feet, overreach(character.legs, body)
    _sink(body, leans, squats)
    levers, heights = np.maximum(legs["ball"], TIPTOE * 1.5), legs["ankle_height"] - legs["ball_height"]
    pitches = np.maximum(-squats, 0)[:, None] / levers
    ahead = legs["ball"] * (1 - np.cos(pitches)) + heights * np.sin(pitches)
    feet["x"] += ahead * np.cos(feet["yaw"])
    feet["y"] += ahead * np.sin(feet["yaw"])
    feet["z"] += legs["ball"] * np.sin(pitches) - heights * (1 - np.cos(pitches))
    feet["pitch"] -= pitches
    feet["flex"] += pitches
    feet["swivel"] -= KNEES_OUT * np.maximum(squats, 0)[:, None] * SIGNS
    body.shifts[:, 2] -= np.maximum(overreach(legs, body) - before, 0)


class Stoop(Layer):
    """It comes on over the first two of `keys`, and goes off over the last two."""

    def __init__(
        self, stack: Stack, keys: tuple[float, ...], aim: Points, sides: tuple[int, ...], legs: Legs, is_bound: bool
    ) -> None:
        """`is_bound`: it does all that it can, however far the point is."""
        super().__init__(stack, keys[0], keys[-1])
        self._keys, self._aim, self._sides, self._is_bound, self._legs = keys, aim, sides, is_bound, legs

    def apply(self, body: Body, times: np.ndarray) -> Body:
        skeleton, sides = self.skeleton, self._sides
        joints, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
        points = self.actor.to_body(body, self._aim(times))
        spans = points - joints[:, [skeleton.arms[side].upper for side in sides]].mean(axis=1)
        leans, squats, misses = stoop_for(skeleton, spans, self._legs != Legs.STANDING)
        bearings = np.arctan2(points[:, 1], points[:, 0] + 0.2)
        weights = window(times, self._keys) * (1 if self._is_bound else in_front(bearings))
        twists = MOST_TWIST * np.tanh(TWIST * bearings / MOST_TWIST) - LEADING * sum(SIGNS[side] for side in sides)
        bend(skeleton, body.rotations, turns, list(skeleton.spine), np.outer(weights * twists, UP))
        weights = weights * (1 if self._is_bound else 1 - ramp(misses, *GIVING_UP))
        leans, squats = weights * leans, weights**LATE_KNEES * squats
        lean_over(skeleton, body, leans, np.tanh(bearings))
        if self._legs == Legs.STANDING:
            squat(self.actor.character, body, leans, squats)
        for side, arm in enumerate(skeleton.arms):
            is_down = 1 - ramp(joints[:, arm.hand, 2] - joints[:, arm.fore, 2], -0.25, 0.25)
            out = about(AHEAD, SIGNS[side] * ARMS_OUT * np.maximum(squats, 0) * is_down)
            hang = multiply(about(ACROSS, -HANGING * leans * is_down), out)
            body.rotations[:, arm.upper] = multiply(hang, body.rotations[:, arm.upper])
        return body


def window(times: np.ndarray, keys: tuple[float, ...]) -> np.ndarray:
    return ramp(times, keys[0], keys[1]) * (1 - ramp(times, keys[2], keys[3]))


def in_front(bearings: np.ndarray) -> np.ndarray:
    """1 for what a hand can get at, falling to 0 for what is behind."""
    return 1 - ramp(np.abs(bearings), 1.3, 2.4)
