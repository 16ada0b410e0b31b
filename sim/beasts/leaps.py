"""What a quadruped does on a link, by formula. Lengths are the body's own, and pairs are hind, then fore."""

import math

import numpy as np

from ..characters import Character
from ..motion.passages import Mover, leave_feet
from ..motion.postures import RECOVERY, Passage
from ..motion.walks import Body
from ..paths.links import Kind
from ..rigs.curves import ramp
from .roaming import Roam, frame_of
from .trunk import POSTURE, carry_trunk

REAR, CROUCH, GIVE = 0.3, 0.13, 0.13  # m that the fore end rises to take off, the hind end sinks, and each on landing
TUCK = np.array([0.28, 0.38])  # m that feet are drawn up in the air
TRAIL, REACH = -0.3, 0.22  # m that the hind feet are left behind at the take-off, and the fore feet reach to land
CURL = -1.2  # radians, of a paw in the air
WADING, STROKE = 0.9, 0.9  # s
AFLOAT, PADDLE = np.array([-0.95, -0.7]), 0.16  # m that each end is below where it would stand; a stroke's radius
BEATS = np.array([0, 0.5, 0.5, 0])  # shares of a stroke by which each leg is late


def _cross(character: Character, body: Body, rows: np.ndarray, kind: Kind, passage: Passage, floor: np.ndarray) -> None:
    if kind == Kind.LIFT or not len(rows):
        return
    leave_feet(body, rows, floor)
    heights, weights, moves = (_swim if kind == Kind.SWIM else _leap)(passage)
    rotations, shifts = body.rotations[rows], body.shifts[rows]
    postures = np.zeros(len(rows), POSTURE)
    postures["hind"], postures["fore"] = heights.T
    carry_trunk(frame_of(character), postures, rotations, shifts)
    body.rotations[rows], body.shifts[rows] = rotations, shifts
    x, y, z = character.skeleton.joints[character.legs["foot"]].T
    wanted = {"x": x + moves.real, "y": y, "z": z + moves.imag + heights.repeat(2, axis=1), "yaw": 0, "bank": 0}
    for name, values in (wanted | {"pitch": CURL * moves.imag / TUCK.max()}).items():
        body.feet[name][rows] += weights.repeat(2, axis=1) * (values - body.feet[name][rows])


def _leap(passage: Passage) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """It rears off its hind legs and lands on its fore legs.

    Returns how far each end is raised (T, 2), how far its feet have left the walk's (T, 2), and each foot's move from
    its place under that end (T, 4), as ahead + up * 1j.
    """
    times, landed = passage.times, passage.times - passage.seconds
    flown = ramp(times, 0, passage.seconds)
    rearing, diving = ramp(times, -RECOVERY, -0.05) * (1 - flown), flown * (1 - ramp(landed, 0, 0.5))
    hind = REAR * diving - CROUCH * (ramp(times, -RECOVERY, -0.2) - ramp(times, -0.2, 0.1))
    fore = REAR * rearing - GIVE * (ramp(landed, -0.05, 0.2) - ramp(landed, 0.2, RECOVERY))
    weights = [ramp(times, -0.05, 0.25) - ramp(landed, 0.15, 0.55), ramp(times, -0.65, -0.3) - ramp(landed, -0.2, 0.05)]
    moves = [TRAIL * (1 - flown) + 1j * TUCK[0] * flown, REACH * flown + 1j * TUCK[1] * (1 - flown)]
    return np.column_stack([hind, fore]), np.column_stack(weights), np.column_stack(moves).repeat(2, axis=1)


def _swim(passage: Passage) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A paddle, with the back about level with the recorded course."""
    strokes = PADDLE * (2j + np.exp(-1j * math.tau * (passage.times[:, None] / STROKE - BEATS)))
    weights = np.column_stack([passage.within(-0.1, 0.2)] * 2)
    return np.outer(passage.within(0, WADING), AFLOAT), weights, strokes


QUADRUPED = Mover(Roam, _cross)
