"""From a stand to lying: onto the knees one by one, and then the hindquarters. Getting up is the same, backward.

Poses are in the space of the ground, which is level at z = 0. Progress runs from 0, standing, to 1, lying.
"""

from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..jit import Row
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.lineage import branch, path_to
from ..rigs.paws import FORE, HIND, own_bones, tail_of
from ..rigs.quaternions import ACROSS, AHEAD, UP, about, between, cross, inverse, mixed, multiply, normalized, rotate
from ..rigs.skeleton import PELVIS, Skeleton
from .recumbency import Fold, Recumbency, recumbency_of, spread

# Spans of progress:
TAKING_OVER, KNEELING, SINKING, SETTLING = (0, 0.1), (0.02, 0.45), (0.48, 0.94), (0.6, 1)
STEPS = ((0.44, 0.58), (0.34, 0.48)), ((0.14, 0.4), (0.03, 0.29))  # each end's paw on the side of the legs; the other
FOLDING = (0.7, 0.98), (0.3, 0.5)  # in which each end's knees come to rest on the ground
CROUCH = 0.2  # share of their way down that the hips go as the animal kneels
STEP_HEIGHT = 0.06  # m
STRAIGHTEST = 0.999  # of a leg's length
LEVEL_HEAD = 0.9  # share of the chest's turn that the neck takes back
NODDING = 0.7  # and of the neck's lift that the head does
MUZZLE_ROOM, TAIL_ROOM = 0.15, 0.05  # m kept under each
SOFT = 0.02  # m over which what comes down on the ground is slowed
TRAILING, TAIL_NEAR = 0.6, 0.4  # a bone's lengths by which a tail is drawn back and aside; from so many m up


class Pose(NamedTuple):
    """Frames with their forward kinematics."""

    rotations: np.ndarray  # (T, B, 4)
    shifts: np.ndarray  # (T, 3)
    joints: np.ndarray  # (T, B, 3)
    turns: np.ndarray  # (T, B, 4)


def kneel(
    character: Character, side: int, rotations: np.ndarray, shifts: np.ndarray, progress: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rotations and shifts, from those of a stand whose legs are solved."""
    skeleton, lying = character.skeleton, recumbency_of(character, side)
    stand = _pose(skeleton, rotations.astype(float), shifts)
    pose = _lower_trunk(skeleton, lying, stand, progress)
    for limb, (fold, paw) in enumerate(zip(lying.folds, character.legs, strict=True)):
        end = limb // 2
        stepped, folded = ramp(progress, *STEPS[end][(limb % 2) ^ (side < 0)]), ramp(progress, *FOLDING[end])
        rolled = stepped if fold.way > 0 else folded
        sole = _sole(fold, paw, stand, rolled)
        target = _step(paw, stand.joints[:, fold.paw], lying.paws[limb], stepped, rolled, sole)
        _fold(skeleton, fold, stand, pose, target, lying.bearings[limb], folded, sole)
        bones, share = own_bones(skeleton, limb), ramp(progress, *TAKING_OVER)[:, None]
        pose.rotations[:, bones] = mixed(stand.rotations[:, bones], pose.rotations[:, bones], share)
    _carry_head(skeleton, stand, pose, ramp(progress, *KNEELING), lying.alertness * ramp(progress, *SETTLING))
    _lay_tail(skeleton, pose, side, ramp(progress, *SINKING))
    return pose.rotations, pose.shifts


def _pose(skeleton: Skeleton, rotations: np.ndarray, shifts: np.ndarray) -> Pose:
    return Pose(rotations, shifts, *forward_kinematics(skeleton, rotations, shifts))


def _ends(skeleton: Skeleton, lying: Recumbency, pose: Pose) -> tuple[np.ndarray, np.ndarray]:
    """(T, 3) amid the hip joints, and amid the forelegs' roots."""
    hips, roots = [leg.thigh for leg in skeleton.legs[HIND]], [fold.root for fold in lying.folds[FORE]]
    return pose.joints[:, hips].mean(axis=1), pose.joints[:, roots].mean(axis=1)


def _lower_trunk(skeleton: Skeleton, lying: Recumbency, stand: Pose, progress: np.ndarray) -> Pose:
    """The fore end goes round the knees once they are down, and the hips follow it at their own height."""
    knelt, sunk, settled = (ramp(progress, *span) for span in (KNEELING, SINKING, SETTLING))
    sunk = CROUCH * knelt + (1 - CROUCH) * sunk
    rotations, fore = stand.rotations.copy(), lying.folds[FORE.start]
    bones = sorted({*skeleton.spine, *(bone for fold in lying.folds for bone in path_to(skeleton, fold.root)[:-1])})
    rotations[:, bones] = mixed(rotations[:, bones], lying.rotations[bones], sunk[:, None])
    heights = lying.kneeling + settled * (lying.roots[2] - lying.kneeling)
    behind = spread(lying.forearm, lying.roots[2] - fore.girth) - spread(lying.forearm, heights - fore.girth)
    lowered = lying.roots + np.outer(fore.way * behind, AHEAD) + np.outer(heights - lying.roots[2], UP)
    hips, roots = _ends(skeleton, lying, stand)
    hips, roots = hips + sunk[:, None] * (lying.hips - hips), roots + knelt[:, None] * (lowered - roots)
    pose = _pose(skeleton, rotations, stand.shifts)
    own_hips, own_roots = _ends(skeleton, lying, pose)
    rises, lengths = (roots - hips)[:, 2], np.linalg.norm(own_roots - own_hips, axis=1)
    axes = normalized((roots - hips) * (1, 1, 0)) * spread(lengths, rises)[:, None] + np.outer(rises, UP)
    aims, pelvis = between(own_roots - own_hips, axes), pose.joints[:, PELVIS]
    rotations[:, PELVIS] = multiply(aims, rotations[:, PELVIS])
    return _pose(skeleton, rotations, roots + rotate(aims, pelvis - own_roots) - skeleton.joints[PELVIS])


def _sole(fold: Fold, paw: Row, stand: Pose, rolled: np.ndarray) -> np.ndarray:
    """(T, 4): a paw's whole turn. It ends with its tip pointing along the ground, away from the knee."""
    slant = np.arctan2(paw["ankle_height"], paw["tip"])
    return multiply(about(ACROSS, rolled * (np.pi - slant if fold.way > 0 else -slant)), stand.turns[:, fold.paw])


def _step(
    paw: Row, starts: np.ndarray, end: np.ndarray, stepped: np.ndarray, rolled: np.ndarray, sole: np.ndarray
) -> np.ndarray:
    """(T, 3) of a paw's joint, high enough for its heel and its tip."""
    places = starts + stepped[:, None] * (end - starts)
    edges = np.array([(paw[edge], 0, -paw["ankle_height"]) for edge in ("heel", "tip")])
    needed = -rotate(sole[:, None], edges)[..., 2].min(axis=1)
    heights = starts[:, 2] + rolled * (end[2] - starts[:, 2])
    heights += stepped * np.maximum(needed - heights, 0)
    places[:, 2] = heights + STEP_HEIGHT * np.sin(np.pi * stepped) ** 2
    return places


def _fold(
    skeleton: Skeleton,
    fold: Fold,
    stand: Pose,
    pose: Pose,
    target: np.ndarray,
    bearing: np.ndarray,
    folded: np.ndarray,
    sole: np.ndarray,
) -> None:
    """Two-bone IK, but for a knee that stays out of the ground and ends on it."""
    chain = [fold.root, fold.knee, fold.paw]
    upper, lower = np.moveaxis(np.diff(stand.joints[:, chain], axis=1), 1, 0)
    roots, lengths = pose.joints[:, fold.root], [np.linalg.norm(span, axis=1) for span in (upper, lower)]
    knees = _knees(target - roots, lengths[0], lengths[1], fold.way)
    heights = fold.girth - roots[:, 2]
    resting = spread(lengths[0], heights)[:, None] * bearing + np.outer(heights, UP)
    knees = normalized(knees + folded[:, None] * (resting - knees)) * lengths[0][:, None]
    knees = _raised(knees, heights - SOFT, fold.way * AHEAD)
    for bone, own, wanted in ((fold.root, upper, knees), (fold.knee, lower, target - roots - knees)):
        _set_turn(skeleton, pose, bone, multiply(between(own, wanted), stand.turns[:, bone]))
    _set_turn(skeleton, pose, fold.paw, sole)


def _knees(ways: np.ndarray, upper: np.ndarray, lower: np.ndarray, way: float) -> np.ndarray:
    """(T, 3) from the root, of a leg that reaches along `ways`."""
    spans = np.clip(np.linalg.norm(ways, axis=1), np.abs(upper - lower) + 1e-6, STRAIGHTEST * (upper + lower))
    along, axes = (spans**2 + upper**2 - lower**2) / (2 * spans), normalized(ways)
    out = way * np.sqrt(np.maximum(upper**2 - along**2, 0))
    return along[:, None] * axes + out[:, None] * normalized(cross(axes, ACROSS))


def _raised(spans: np.ndarray, floors: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Spans (T, 3) swung up to rise by `floors` at least. One that hangs straight down goes toward `bias`."""
    lengths = np.linalg.norm(spans, axis=1)
    short = np.clip(floors - spans[:, 2] + SOFT, 0, None)
    lifts = np.where(short < 2 * SOFT, short**2 / (4 * SOFT), short - SOFT)
    rises = np.minimum(spans[:, 2] + lifts, STRAIGHTEST * lengths)
    ways = normalized(spans * (1, 1, 0) + (lifts[:, None] + 1e-9) * bias)
    return ways * np.sqrt(np.maximum(lengths**2 - rises**2, 0))[:, None] + np.outer(rises, UP)


def _set_turn(skeleton: Skeleton, pose: Pose, bone: int, turns: np.ndarray) -> None:
    """Give a bone a whole turn, and carry those below it along. The pose's joints are left stale."""
    above = skeleton.parents[bone]
    pose.rotations[:, bone], pose.turns[:, bone] = multiply(inverse(pose.turns[:, above]), turns), turns
    for later in branch(skeleton, bone)[1:]:
        pose.turns[:, later] = multiply(pose.turns[:, skeleton.parents[later]], pose.rotations[:, later])


def _carry_head(skeleton: Skeleton, stand: Pose, pose: Pose, shares: np.ndarray, lifts: np.ndarray) -> None:
    """About as in the stand, but for a neck raised by some radians, and with the muzzle clear of the ground."""
    root, head = (*skeleton.neck, skeleton.head)[0], skeleton.head
    turns = mixed(pose.turns[:, root], stand.turns[:, root], np.full(len(shares), LEVEL_HEAD))
    mouths = stand.joints[:, head] + rotate(stand.turns[:, head], skeleton.mouth - skeleton.joints[head])
    spans = rotate(multiply(turns, inverse(stand.turns[:, root])), mouths - stand.joints[:, root])
    raised = _raised(spans, MUZZLE_ROOM - pose.joints[:, root, 2], AHEAD)
    turns = multiply(between(spans, spans + shares[:, None] * (raised - spans)), turns)
    _set_turn(skeleton, pose, root, multiply(about(ACROSS, -lifts), turns))
    _set_turn(skeleton, pose, head, multiply(about(ACROSS, NODDING * lifts), pose.turns[:, head]))


def _lay_tail(skeleton: Skeleton, pose: Pose, side: int, shares: np.ndarray) -> None:
    """Bone by bone onto the ground."""
    tail, trail = tail_of(skeleton), TRAILING * (side * ACROSS - AHEAD)
    for index, bone in enumerate(tail):
        above, span = skeleton.parents[bone], skeleton.ends[bone] - skeleton.joints[bone]
        joints = pose.joints[:, above] + rotate(pose.turns[:, above], skeleton.joints[bone] - skeleton.joints[above])
        pose.joints[:, bone], spans = joints, rotate(pose.turns[:, bone], span)
        if span.any():
            floors = shares * max(TAIL_ROOM, *np.ptp(skeleton.bulk[tail[index : index + 2], :, 1], axis=1) / 2)
            floors, length = floors - joints[:, 2], np.linalg.norm(span)
            leans = shares * ramp(floors - spans[:, 2], -TAIL_NEAR, 0) * length
            raised = _raised(length * normalized(spans + np.outer(leans, trail)), floors, trail)
            _set_turn(skeleton, pose, bone, multiply(between(spans, raised), pose.turns[:, bone]))
