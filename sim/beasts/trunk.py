"""The trunk over its four feet: each end at its own height, the spine bent, and the neck and tail in balance."""

from typing import NamedTuple

import numpy as np

from ..jit import Rows, kernel
from ..motion.danglers import Dangler, tail_and_nose
from ..rigs.algebra import get_turn, multiply, rotate, set_turn, unit
from ..rigs.paws import FORE, HIND, Limbs, tail_of
from ..rigs.skeleton import PELVIS, Skeleton

LEVEL_NECK, LEVEL_TAIL = 0.8, 0.6  # shares of the trunk's pitch that each takes back
TAIL_BEND = 0.5  # of the spine's, so that the tail trails along the path
STEEPEST = 0.85  # the sine of a pitch

POSTURE = np.dtype(
    [
        ("hind", float),  # m by which each end is raised
        ("fore", float),
        ("bend", float),  # radians that the chest is turned to the left of the pelvis
        ("look", float),  # and the head to the left of the chest
        ("tail", float),  # radians by which each is raised
        ("neck", float),
    ]
)

# A bone's share of the trunk's pitch, and of each angle of a POSTURE.
SHARE = np.dtype([("bone", np.int64), *[(name, float) for name in ("pitch", "bend", "look", "tail", "neck")]])


class Frame(NamedTuple):
    ends: np.ndarray  # (2,) m ahead of the origin: the tops of the hind legs and of the fore legs
    length: float  # m between them
    height: float  # m: their mean
    arm: tuple[float, float, float]  # m from the middle of them to the pelvis
    tips: list[Dangler]  # the tail and the nose
    shares: Rows  # SHARE of each bone that carries the trunk; the pelvis is first


def measure_frame(skeleton: Skeleton, limbs: Limbs) -> Frame:
    tops = skeleton.joints[limbs.bones[np.arange(len(limbs.tops)), limbs.tops]]
    ends, middle = np.array([tops[HIND, 0].mean(), tops[FORE, 0].mean()]), tops.mean(axis=0)
    length, spine, neck = float(ends[1] - ends[0]), skeleton.spine, (*skeleton.neck, skeleton.head)
    # The pelvis turns back by as much as keeps the chest on the body's axis.
    back = sum(np.clip((ends[1] - skeleton.joints[bone, 0]) / length, 0, 1) / len(spine) for bone in spine)
    shares = [
        (PELVIS, 1, -back, 0, 0, 0),
        *((bone, 0, 1 / len(spine), 0, 0, 0) for bone in spine),
        *((bone, -LEVEL_NECK / len(neck), 0, 1 / len(neck), 0, bone == neck[0]) for bone in neck),
        *((bone, -LEVEL_TAIL, -TAIL_BEND, 0, -1, 0) for bone in tail_of(skeleton)[:1]),
    ]
    x, y, z = (skeleton.joints[PELVIS] - middle).tolist()
    return Frame(ends, length, float(middle[2]), (x, y, z), tail_and_nose(skeleton), np.array(shares, SHARE))


def carry_trunk(frame: Frame, postures: Rows, rotations: np.ndarray, shifts: np.ndarray) -> None:
    """Add (T,) POSTURE to poses."""
    _carry(frame.shares, frame.length, frame.arm, postures, rotations, shifts)


@kernel
def _carry(
    shares: Rows,
    length: float,
    arm: tuple[float, float, float],
    postures: Rows,
    rotations: np.ndarray,
    shifts: np.ndarray,
) -> None:
    for frame in range(len(postures)):
        posture = postures[frame]
        sine = max(min((posture.fore - posture.hind) / length, STEEPEST), -STEEPEST)
        pitch = sine / (1 + np.sqrt(1 - sine * sine))  # the tangent of half of it
        for index in range(len(shares)):
            share = shares[index]
            up = share.pitch * pitch + (share.tail * posture.tail + share.neck * posture.neck) / 2
            left = (share.bend * posture.bend + share.look * posture.look) / 2
            turn = unit(1.0, -up * left, -up, left)
            set_turn(rotations, frame, share.bone, multiply(turn, get_turn(rotations, frame, share.bone)))
            if share.bone == PELVIS:
                x, _, z = rotate(unit(1.0, 0.0, -up, 0.0), (arm[0] + shifts[frame, 0], 0.0, arm[2] + shifts[frame, 2]))
                shifts[frame, 0], shifts[frame, 2] = x - arm[0], z - arm[2] + (posture.hind + posture.fore) / 2
