"""How a quadruped lies on its chest, on level ground at z = 0: where its trunk is, and how each leg folds."""

import math
from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..rigs.kinematics import forward_kinematics
from ..rigs.lineage import branch
from ..rigs.paws import FORE, HIND, Limbs, own_bones, tail_of
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, about, between, inverse, multiply, normalized, rotate
from ..rigs.skeleton import PELVIS, Skeleton

HIP_ROLL, CHEST_ROLL = 0.42, 0.1  # radians
CURL = 0.2  # radians by which the spine bends toward the side of the legs
SINK = 0.03  # m by which the belly is pressed flat
MOST_PITCH = 0.1  # radians by which the trunk slants, to rest both its ends
LOWEST_HIPS = 0.2  # m
KNEE_HEIGHT = 0.38  # m: a leg folds at the joint that is nearest to this in the stand
GIRTHS = 0.035, 0.08  # m: the least and the most that such a joint lies above the ground
ROOT_HEIGHT = 0.2  # m to which the joint above it is drawn up
SWINGS = np.radians(np.arange(0, 91, 3))  # that are tried for that
KNEELING = 0.88  # the sine of a forearm's slant, while the hindquarters are still up
STEEPEST = 0.95  # and the most at which one counts as reaching the ground
# Radians toward the side that the legs lie on, for each end's leg on that side and then the other:
KNEE_SPLAYS, PAW_SPLAYS = ((0.25, 0.2), (0.15, -0.15)), ((0.4, 0.45), (0.25, -0.1))  # of the two long bones
FLANK = 0.4  # radians by which the upper thigh is turned out round the belly
ALERT = 0.65  # radians above level to which a neck is raised


class Fold(NamedTuple):
    """A leg as two long bones. A knee is whichever joint is between them: a hock, a carpus or an elbow."""

    swung: int  # the bone that draws the root up; the root itself if there is none
    root: int
    knee: int
    paw: int
    way: float  # 1 for a knee that points ahead, and -1 for one that points back
    girth: float  # m from the ground to the knee and the paw's joint


class Recumbency(NamedTuple):
    folds: tuple[Fold, ...]
    rotations: np.ndarray  # (B, 4) of the trunk and the swung bones; the rest are at rest
    hips: np.ndarray  # (3,) m amid the hip joints
    roots: np.ndarray  # (3,) m amid the forelegs' roots
    kneeling: float  # m: the height of those on the knees
    forearm: float  # m
    bearings: np.ndarray  # (4, 3) the level direction from each root to its knee
    paws: np.ndarray  # (4, 3) m
    alertness: float  # radians by which the neck is raised


def recumbency_of(character: Character, side: int) -> Recumbency:
    """With the hind legs out to the left at a `side` of 1, or to the right at -1."""
    return character.kept((Recumbency, side), lambda: _lay(character.skeleton, character.limbs, side))


def spread(length: float | np.ndarray, heights: float | np.ndarray) -> np.ndarray:
    """How far in plan a bone reaches that goes down by some heights."""
    return length * np.sqrt(1 - np.clip(heights / length, -STEEPEST, STEEPEST) ** 2)


def _lay(skeleton: Skeleton, limbs: Limbs, side: int) -> Recumbency:
    folds = tuple(_fold_of(skeleton, limbs, limb) for limb in range(len(skeleton.legs)))
    rotations, shift = _trunk(skeleton, side)
    for limb, fold in enumerate(folds):
        _draw_up(skeleton, fold, side * FLANK * (limb == (side < 0)), rotations, shift)
    joints = _posed(skeleton, rotations, shift)[0]
    bones = np.array([(fold.root, fold.knee, fold.paw) for fold in folds])
    uppers, lowers = np.linalg.norm(np.diff(skeleton.joints[bones], axis=1), axis=2).T
    ways, girths = np.array([(fold.way, fold.girth) for fold in folds]).T
    reaches = spread(uppers, joints[bones[:, 0], 2] - girths)
    # The knees come down under the standing body, which then settles back from them.
    forearm, roots = float(uppers[FORE].mean()), joints[bones[FORE, 0]].mean(axis=0)
    kneeling = max(girths[FORE].mean() + KNEELING * forearm, roots[2])
    settling = reaches[FORE].mean() - spread(forearm, kneeling - girths[FORE].mean())
    move = (skeleton.joints[bones[FORE, 0]].mean(axis=0) - roots - ways[FORE].mean() * settling * AHEAD) * (1, 1, 0)
    bearings, backs = _bearings(KNEE_SPLAYS, ways, side), _bearings(PAW_SPLAYS, -ways, side)
    paws = joints[bones[:, 0]] + move + reaches[:, None] * bearings + lowers[:, None] * backs
    paws[:, 2] = girths
    hips = joints[[leg.thigh for leg in skeleton.legs[HIND]]].mean(axis=0)
    return Recumbency(
        folds, rotations, hips + move, roots + move, kneeling, forearm, bearings, paws, _alertness(skeleton)
    )


def _alertness(skeleton: Skeleton) -> float:
    if not skeleton.neck:
        return 0.0
    ahead, _, up = skeleton.joints[skeleton.head] - skeleton.joints[skeleton.neck[0]]
    return max(ALERT - math.atan2(up, ahead), 0.0)


def _bearings(splays: tuple[tuple[float, float], ...], ways: np.ndarray, side: int) -> np.ndarray:
    angles = side * np.array(splays)[:, ::side].ravel()
    return np.outer(ways * np.cos(angles), AHEAD) + np.outer(np.sin(angles), ACROSS)


def _fold_of(skeleton: Skeleton, limbs: Limbs, limb: int) -> Fold:
    bones, folds, top, paw = limbs.bones[limb], limbs.folds[limb], limbs.tops[limb], limbs.paws[limb]
    columns = [top, *np.flatnonzero(folds)]
    at = 1 + int(np.abs(skeleton.joints[bones[columns[1:]], 2] - KNEE_HEIGHT).argmin())
    swung, root, knee = (int(bones[columns[max(index, 0)]]) for index in (at - 2, at - 1, at))
    girth = float(np.clip(np.ptp(skeleton.bulk[knee, :, 1]) / 2, *GIRTHS))
    return Fold(swung, root, knee, int(bones[paw]), -math.copysign(1, folds[columns[at]]), girth)


def _posed(skeleton: Skeleton, rotations: np.ndarray, shift: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    joints, turns = forward_kinematics(skeleton, rotations[None], shift[None])
    return joints[0], turns[0]


def _trunk(skeleton: Skeleton, side: int) -> tuple[np.ndarray, np.ndarray]:
    """Rolled onto one hip, and let down until the flesh of each half is on the ground."""
    rotations, spine = np.tile(IDENTITY, (len(skeleton.names), 1)), list(skeleton.spine)
    rotations[PELVIS] = about(AHEAD, side * (HIP_ROLL if spine else CHEST_ROLL))
    if spine:
        rotations[PELVIS] = multiply(about(UP, -side * CURL / 2), rotations[PELVIS])
        untwist = about(AHEAD, side * (CHEST_ROLL - HIP_ROLL) / len(spine))
        rotations[spine] = multiply(about(UP, side * CURL / len(spine)), untwist)
    level, pitches = rotations[PELVIS].copy(), np.linspace(-MOST_PITCH, MOST_PITCH, 21)
    found = []
    for pitch in pitches:
        rotations[PELVIS] = multiply(about(ACROSS, pitch), level)
        found.append(_undersides(skeleton, rotations))
    best = int(np.ptp(found, axis=1).argmin())
    rotations[PELVIS] = multiply(about(ACROSS, pitches[best]), level)
    return rotations, -min(found[best]) * UP


def _undersides(skeleton: Skeleton, rotations: np.ndarray) -> tuple[float, float]:
    """The heights at which the ground would bear its hind half and its fore half. Flesh is an egg in each box."""
    joints, turns = _posed(skeleton, rotations, np.zeros(3))
    others = {bone for limb in range(len(skeleton.legs)) for bone in own_bones(skeleton, limb)}
    others |= {*tail_of(skeleton), *branch(skeleton, (*skeleton.neck, skeleton.head)[0])}
    bones = [bone for bone in range(len(joints)) if bone not in others]
    middles, radii = skeleton.bulk[bones].mean(axis=1), np.ptp(skeleton.bulk[bones], axis=1) / 2
    lows = (joints[bones] + rotate(turns[bones], middles - skeleton.joints[bones]))[:, 2] + SINK
    lows -= np.linalg.norm(radii * rotate(inverse(turns[bones]), UP), axis=1)
    hips, shoulders = (joints[[leg.thigh for leg in skeleton.legs[pair]]].mean(axis=0) for pair in (HIND, FORE))
    is_hind = middles[:, 0] < (hips[0] + shoulders[0]) / 2
    return lows[is_hind].min(initial=hips[2] - LOWEST_HIPS), lows[~is_hind].min(initial=shoulders[2] - LOWEST_HIPS)


def _draw_up(skeleton: Skeleton, fold: Fold, outward: float, rotations: np.ndarray, shift: np.ndarray) -> None:
    """Swing a thigh ahead, or an upper arm back, by as little as lifts its lower end clear of the ground."""
    if fold.swung != fold.root:
        joints, turns = _posed(skeleton, rotations, shift)
        span = joints[fold.root] - joints[fold.swung]
        tried = rotate(about(ACROSS, fold.way * SWINGS), span)
        best = tried[np.minimum(joints[fold.swung, 2] + tried[:, 2], ROOT_HEIGHT).argmax()]
        turn = multiply(about(UP, -fold.way * outward), between(span, normalized(best)))
        above = turns[skeleton.parents[fold.swung]]
        rotations[fold.swung] = multiply(inverse(above), multiply(turn, turns[fold.swung]))
