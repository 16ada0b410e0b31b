"""What a quadruped does on a link, by formula. Lengths are the body's own, and pairs are hind, then fore."""

import functools
import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..characters import Character
from ..motion.crossing import Passage, leave_feet
from ..motion.passages import LEAPT, NEAR, Mover
from ..motion.walks import Body
from ..paths.links import Kind
from ..rigs.curves import ramp
from ..rigs.inertia import Change
from .roaming import Roam, frame_of
from .trunk import POSTURE, carry_trunk

REAR, CROUCH, GIVE = 0.3, 0.13, 0.13  # m that the fore end rises to take off, the hind end sinks, and each on landing
HIGH, LEAST_REAR = 0.6, 0.3  # m of rise for which it rears in full; the share of that in a plain drop
TUCK = np.array([0.28, 0.38])  # m that feet are drawn up in the air
TRAIL, REACH = -0.3, 0.22  # m that the hind feet are left behind at the take-off, and the fore feet reach to land
CURL = -1.2  # radians, of a paw in the air
WADING, STROKE = 0.9, 0.9  # s
AFLOAT, PADDLE = np.array([-0.95, -0.7]), 0.16  # m that each end is below where it would stand; a stroke's radius
BEATS = np.array([0, 0.5, 0.5, 0])  # shares of a stroke by which each leg is late

Shape: TypeAlias = Callable[[Passage, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]


class Bound:
    """A crossing that plays no clip."""

    def __init__(self, shape: Shape, character: Character, passage: Passage) -> None:
        self._shape, self._character, self.passage = shape, character, passage
        self.changes: list[Change] = []
        self.over = passage.end

    def finish(self, body: Body, times: np.ndarray, floor: np.ndarray) -> None:
        character = self._character
        leave_feet(body.feet, floor)
        heights, weights, moves = self._shape(self.passage, times)
        postures = np.zeros(len(times), POSTURE)
        postures["hind"], postures["fore"] = heights.T
        carry_trunk(frame_of(character), postures, body.rotations, body.shifts)
        x, y, z = character.skeleton.joints[character.legs["foot"]].T
        wanted = {"x": x + moves.real, "y": y, "z": z + moves.imag + heights.repeat(2, axis=1), "yaw": 0, "bank": 0}
        for name, values in (wanted | {"pitch": CURL * moves.imag / TUCK.max()}).items():
            body.feet[name] += weights.repeat(2, axis=1) * (values - body.feet[name])


def _leap(passage: Passage, times: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """It rears off its hind legs and lands on its fore legs.

    Returns how far each end is raised (T, 2), how far its feet have left the walk's (T, 2), and each foot's move from
    its place under that end (T, 4), as ahead + up * 1j.
    """
    times, landed = times - passage.start, times - passage.end
    flown = ramp(times, 0, passage.seconds)
    rise = np.clip((passage.path[:, 2].max() - passage.path[0, 2]) / HIGH, LEAST_REAR, 1)
    rearing, diving = rise * ramp(times, -NEAR, -0.05) * (1 - flown), flown * (1 - ramp(landed, 0, 0.5))
    hind = REAR * diving - CROUCH * (ramp(times, -NEAR, -0.2) - ramp(times, -0.2, 0.1))
    fore = REAR * rearing - GIVE * (ramp(landed, -0.05, 0.2) - ramp(landed, 0.2, NEAR))
    weights = [ramp(times, -0.05, 0.25) - ramp(landed, 0.15, 0.55), ramp(times, -0.65, -0.3) - ramp(landed, -0.2, 0.05)]
    moves = [TRAIL * (1 - flown) + 1j * TUCK[0] * flown, REACH * flown + 1j * TUCK[1] * (1 - flown)]
    return np.column_stack([hind, fore]), np.column_stack(weights), np.column_stack(moves).repeat(2, axis=1)


def _plunge(passage: Passage, times: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The floor has gone: it drops level with its legs spread, and gives at both ends as it lands."""
    landed = times - passage.end
    give = -GIVE * (ramp(landed, -0.05, 0.2) - ramp(landed, 0.2, NEAR))
    weights = ramp(times - passage.start, -0.05, 0.1) * (1 - ramp(landed, -0.1, 0.05))
    moves = np.outer(passage.within(times, 0, 0.3), (np.array([TRAIL, REACH]) + 1j * TUCK) / 2)
    return np.column_stack([give, give]), np.column_stack([weights, weights]), moves.repeat(2, axis=1)


def _swim(passage: Passage, times: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A paddle, with the back about level with the recorded course."""
    strokes = PADDLE * (2j + np.exp(-1j * math.tau * ((times - passage.start)[:, None] / STROKE - BEATS)))
    weights = np.column_stack([passage.within(times, -0.1, 0.2)] * 2)
    return np.outer(passage.within(times, 0, WADING), AFLOAT), weights, strokes


SHAPES: dict[Kind, Shape] = {**dict.fromkeys((*LEAPT, Kind.LADDER), _leap), Kind.SWIM: _swim, Kind.FALL: _plunge}
QUADRUPED = Mover(Roam, {kind: functools.partial(Bound, shape) for kind, shape in SHAPES.items()})
