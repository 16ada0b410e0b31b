"""A quadruped's legs as its IK takes them: a chain of any number of joints, down to a stiff paw or hoof."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..jit import Rows
from .kinematics import forward_kinematics
from .legs import FOOT, LEG
from .lineage import branch, path_to
from .quaternions import ACROSS, about, multiply, to_matrices
from .skeleton import HIP_HEIGHT, PELVIS, Leg, Skeleton

HIND, FORE = slice(0, 2), slice(2, 4)  # of the legs
GROUNDED, HIGHEST_PAW = 0.03, 0.22  # m: a paw's flesh comes down to the first height, and its joint is below the second
LEAST_HEEL, LEAST_TIP = -0.02, 0.03  # m ahead of a paw's joint: a sole is taken to reach at least so far
RIGID, BENT = math.radians(0.5), math.radians(8)  # at rest: a joint that only twists, and one that shows how it folds
FOLDED = math.radians(20)  # and in a gait
SHORTEST_BLADE = 0.12  # m, from its top down to the shoulder
STIFLE, ELBOW = 0.45 * HIP_HEIGHT, 0.6 * HIP_HEIGHT  # m: the lowest that each is found in a straight leg


class Limbs(NamedTuple):
    """Each row runs from the pelvis to a paw, and is padded with the paw."""

    bones: np.ndarray  # (4, N)
    offsets: np.ndarray  # (4, N, 3) m from the joint before; the pelvis's is from the origin
    folds: np.ndarray  # (4, N): how readily a joint folds, from 0 to 1; below 0 if it swings the lower bone backward
    tops: np.ndarray  # (4,): the column of the first bone that swings the leg
    paws: np.ndarray  # (4,): and that of the paw


def measure_limbs(skeleton: Skeleton, gaits: Sequence[np.ndarray] = ()) -> Limbs:
    """`gaits` are the rotations (F, B, 4) of clips in which the legs fold as they should."""
    paths = [path_to(skeleton, _paw_of(skeleton, leg)) for leg in skeleton.legs]
    longest = max(map(len, paths))
    bones = np.array([np.pad(path, (0, longest - len(path)), "edge") for path in paths], np.int64)
    offsets = np.diff(skeleton.joints[bones], axis=1, prepend=0)
    tops = np.array([path.index(_top_of(skeleton, limb)) for limb, path in enumerate(paths)], np.int64)
    limbs = Limbs(bones, offsets, np.zeros(bones.shape), tops, np.array([len(path) - 1 for path in paths], np.int64))
    for limb in range(len(paths)):
        _guess_folds(skeleton, limbs, limb)
    if gaits:
        _learn_folds(skeleton, limbs, np.concatenate(gaits))
    return limbs


def measure_paws(skeleton: Skeleton) -> Rows:
    """(4,) LEG, as far as footprints and swings read it. The ankle is the paw's joint, and it rolls on its tip."""
    paws = np.zeros(len(skeleton.legs), LEG)
    for row, leg in zip(paws, skeleton.legs, strict=True):
        paw = _paw_of(skeleton, leg)
        back = skeleton.joints[leg.foot, 0] - skeleton.joints[paw, 0]
        row["thigh"], row["shin"], row["foot"], row["toe"] = leg.thigh, leg.shin, paw, paw
        row["heel"], row["tip"] = min(leg.heel + back, LEAST_HEEL), max(leg.tip + back, LEAST_TIP)
        row["ball"], row["width"], row["ankle_height"] = row["tip"], leg.width, skeleton.joints[paw, 2]
        joints = skeleton.joints[[leg.thigh, leg.shin, paw]]
        row["upper"], row["lower"] = np.linalg.norm(np.diff(joints, axis=0), axis=1)
    return paws


def paws_of(skeleton: Skeleton, paws: Rows, rotations: np.ndarray, shifts: np.ndarray) -> Rows:
    """(T, 4) FOOT of consecutive poses, with no bank. Angles do not wrap."""
    joints, turns = forward_kinematics(skeleton, rotations, shifts)
    feet, soles = np.zeros((len(shifts), len(paws)), FOOT), to_matrices(turns[:, paws["foot"]])
    feet["x"], feet["y"], feet["z"] = np.moveaxis(joints[:, paws["foot"]], -1, 0)
    feet["yaw"] = np.unwrap(np.arctan2(-soles[..., 0, 1], soles[..., 1, 1]), axis=0)
    feet["pitch"] = np.unwrap(np.arctan2(soles[..., 2, 0], soles[..., 2, 2]), axis=0)
    return feet


def lower_ends(skeleton: Skeleton, drops: Sequence[np.ndarray], rotations: np.ndarray, shifts: np.ndarray) -> None:
    """Lower the hips and the shoulders of poses, each by (T,) m, which are few."""
    hips, shoulders = (skeleton.joints[skeleton.legs[pair.start].thigh, 0] for pair in (HIND, FORE))
    tilt = (drops[1] - drops[0]) / (shoulders - hips)
    rotations[:, PELVIS] = multiply(about(ACROSS, tilt), rotations[:, PELVIS])
    shifts[:, 2] -= drops[0] + tilt * (skeleton.joints[PELVIS, 0] - hips)


def own_bones(skeleton: Skeleton, limb: int) -> list[int]:
    """The bones that go with one leg alone, from its shoulder blade or its half of the pelvis to its toes."""
    others = {bone for index, leg in enumerate(skeleton.legs) if index != limb for bone in path_to(skeleton, leg.thigh)}
    return branch(skeleton, next(bone for bone in path_to(skeleton, skeleton.legs[limb].thigh) if bone not in others))


def tail_of(skeleton: Skeleton) -> list[int]:
    """The branch off the pelvis that reaches farthest behind it and holds no leg. It may be empty."""
    branches = (branch(skeleton, bone) for bone, parent in enumerate(skeleton.parents) if parent == PELVIS)
    thighs, rump = {leg.thigh for leg in skeleton.legs}, skeleton.joints[skeleton.legs[0].thigh, 0]
    tails = [bones for bones in branches if thighs.isdisjoint(bones) and skeleton.ends[bones[-1], 0] < rump]
    return min(tails, key=lambda bones: skeleton.ends[bones[-1], 0], default=[])


def _bends_of(joints: np.ndarray) -> np.ndarray:
    """Radians (..., J - 2) by which each bone is swung ahead of the one above, in chains of joints (..., J, 3)."""
    spans = np.diff(joints[..., 0] + 1j * joints[..., 2], axis=-1)
    return np.angle(spans[..., 1:] * spans[..., :-1].conj())


def _top_of(skeleton: Skeleton, limb: int) -> int:
    """A shoulder blade swings with its leg. A collarbone, which runs sideways, does not."""
    thigh = skeleton.legs[limb].thigh
    above = skeleton.parents[thigh]
    span = skeleton.joints[above] - skeleton.joints[thigh]
    is_blade = limb >= FORE.start and above in own_bones(skeleton, limb) and span[2] > max(SHORTEST_BLADE, abs(span[1]))
    return above if is_blade else thigh


def _paw_of(skeleton: Skeleton, leg: Leg) -> int:
    """The highest bone that stands on the ground. At least one joint is left above it."""
    path = path_to(skeleton, leg.toe)
    low = (bone for bone in path[path.index(leg.shin) + 1 :] if skeleton.joints[bone, 2] < HIGHEST_PAW)
    return next((bone for bone in low if skeleton.bulk[bone, 0, 2] < GROUNDED), leg.toe)


def _guess_folds(skeleton: Skeleton, limbs: Limbs, limb: int) -> None:
    """A joint folds on as it is bent at rest, or else as the joint at its height does in a mammal."""
    top, paw, leg = limbs.tops[limb], limbs.paws[limb], skeleton.legs[limb]
    bones = limbs.bones[limb, top : paw + 1]
    joints = skeleton.joints[bones]
    bends, lengths = _bends_of(joints), np.linalg.norm(np.diff(joints, axis=0), axis=1)
    usual = np.where(joints[1:-1, 2] > ELBOW, 1, -1) if limb >= FORE.start else np.sign(STIFLE - joints[1:-1, 2])
    is_joint = (np.abs(bends) > RIGID) | np.isin(bones[1:-1], (leg.thigh, leg.shin, leg.foot))
    levers = np.minimum(lengths[1:], lengths[:-1]) * is_joint
    limbs.folds[limb, top + 1 : paw] = np.where(np.abs(bends) > BENT, np.sign(bends), usual) * levers / levers.max()


def _learn_folds(skeleton: Skeleton, limbs: Limbs, rotations: np.ndarray) -> None:
    joints = forward_kinematics(skeleton, rotations, np.zeros((len(rotations), 3)))[0]
    for bones, folds, top, paw in zip(limbs.bones, limbs.folds, limbs.tops, limbs.paws, strict=True):
        bends, folds = _bends_of(joints[:, bones[top : paw + 1]]), folds[top + 1 : paw]
        most = bends[np.abs(bends).argmax(axis=0), np.arange(len(folds))]
        np.copysign(folds, most, out=folds, where=np.abs(most) > FOLDED)
