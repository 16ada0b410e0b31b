"""Which bones a gesture moves, and the forms of a clip that the layers play: mirrored, and made into a loop."""

import dataclasses
import functools
from typing import NamedTuple

import numpy as np

from ..acts import Mask
from ..clips.clip import Clip
from ..rigs.inertia import INSTANT, MOMENT, SPAN, offset_of, settled
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import continuous, inverse, multiply, rotate, to_vectors
from ..rigs.skeleton import LEFT, PELVIS, RIGHT, Skeleton
from .anatomy import anatomy_of, carried

USUAL = 90  # the percentile of a clip's frames by which it is judged
RAISED, RIVAL = 0.3, 0.5  # a hand is in use this many arm lengths from where it hangs, and this share of the other's
NODDING = 0.08  # radians by which a head that is in use moves
AT_FACE, TOGETHER = 0.3, 0.22  # m from a grip to the mouth, and between the grips of hands that work together
FEATHER = {Mask.AUTO: 0.5, Mask.UPPER: 1.0, Mask.HEAD: 0.0}  # the clip's weight at the chest; it is 0 at the pelvis
ARM_FEATHER = 0.25
SPINNING = 0.4  # the cosine of half a pelvis's turn, below which it is near half a turn
SEAM = 0.15  # s: the half-life of the change from a clip's end to its start


class Use(NamedTuple):
    """What a clip does above the hips."""

    sides: frozenset[int]  # the arms that it moves
    has_head: bool
    is_joint: bool  # its hands work together, as in a clap
    raised: float  # arm's lengths by which a hand usually is from where it hangs, at the most
    travel: float  # m that its pelvis gets from where it starts


@functools.lru_cache(maxsize=1024)
def use_of(clip: Clip) -> Use:
    skeleton, chest = clip.skeleton, anatomy_of(clip.skeleton).chest
    joints, turns = forward_kinematics(skeleton, clip.rotations, clip.shifts)
    travel = float(np.linalg.norm(clip.shifts[:, :2] - clip.shifts[0, :2], axis=1).max())
    if not skeleton.arms:
        return Use(frozenset(), True, False, 0.0, travel)
    grips = np.array([carried(skeleton, joints, turns, arm.hand, arm.grip) for arm in skeleton.arms])
    hanging = np.array([arm.grip - skeleton.joints[chest] for arm in skeleton.arms])[:, None]
    away = np.linalg.norm(rotate(inverse(turns[:, chest]), grips - joints[:, chest]) - hanging, axis=2)
    raised = np.percentile(away, USUAL, axis=1) / anatomy_of(skeleton).reach
    sides = frozenset(np.flatnonzero(raised >= max(RAISED, RIVAL * raised.max())).tolist())
    nods = to_vectors(multiply(inverse(turns[:, chest]), turns[:, skeleton.head]))
    to_mouth = np.linalg.norm(grips - carried(skeleton, joints, turns, skeleton.head, skeleton.mouth), axis=2)
    has_head = np.percentile(np.linalg.norm(nods, axis=1), USUAL) > NODDING or to_mouth.min() < AT_FACE or not sides
    is_joint = len(sides) == 2 and np.percentile(np.linalg.norm(grips[0] - grips[1], axis=1), 100 - USUAL) < TOGETHER
    return Use(sides | ({RIGHT} if clip.prop else set()), bool(has_head), bool(is_joint), float(raised.max()), travel)


def sides_of(clip: Clip, mask: Mask) -> frozenset[int]:
    named = {Mask.AUTO: use_of(clip).sides, Mask.LEFT_ARM: {LEFT}, Mask.RIGHT_ARM: {RIGHT}, Mask.HEAD: set()}
    return frozenset(named.get(mask, {LEFT, RIGHT}) if clip.skeleton.arms else ())


def weights_of(clip: Clip, mask: Mask, sides: frozenset[int]) -> np.ndarray:
    """(B,): how much of each bone's rotation is the clip's."""
    skeleton, anatomy = clip.skeleton, anatomy_of(clip.skeleton)
    weights, top = np.zeros(len(skeleton.names)), 0 if skeleton.is_quadruped else FEATHER.get(mask, ARM_FEATHER)
    weights[anatomy.trunk] = np.linspace(0, top, len(anatomy.trunk))
    weights[anatomy.head] = mask in (Mask.UPPER, Mask.HEAD) or (mask == Mask.AUTO and use_of(clip).has_head)
    for side in sides:
        weights[anatomy.arms[side]] = 1
    return weights


def free_weights(skeleton: Skeleton, taken: frozenset[int]) -> np.ndarray:
    """(B,): all of a body but the arms that are taken."""
    weights = np.ones(len(skeleton.names))
    for side in taken if skeleton.arms else ():
        weights[anatomy_of(skeleton).arms[side]] = 0
    return weights


@functools.lru_cache(maxsize=1024)
def leading_side(clip: Clip) -> int:
    """The hand that is farthest out at a clip's peak: ahead, or down in one that picks something up."""
    joints = forward_kinematics(clip.skeleton, *clip.at(np.array([clip.peak])))[0][0]
    return int(np.argmax(joints[[arm.hand for arm in clip.skeleton.arms]] @ (1, 0, -(clip.role == "PICK_UP"))))


def may_spin(clip: Clip) -> bool:
    return bool(np.abs(clip.rotations[:, PELVIS, 0]).min() < SPINNING)


@functools.lru_cache(maxsize=1024)
def mirrored(clip: Clip) -> Clip:
    rotations = clip.rotations[:, _twins(clip.skeleton)] * (1, -1, 1, -1)
    contacts = tuple(clip.contacts[leg ^ 1] for leg in range(len(clip.contacts)))
    return dataclasses.replace(clip, rotations=rotations, shifts=clip.shifts * (1, -1, 1), contacts=contacts)


@functools.lru_cache(maxsize=1024)
def looped(clip: Clip) -> Clip:
    """A clip that is no loop starts with an inertialized change from its own end."""
    if clip.is_loop or clip.seconds == 0:
        return clip
    offset = offset_of(clip.at(clip.seconds - INSTANT + MOMENT), clip.at(MOMENT))
    times, half_life = np.arange(len(clip.shifts)) / clip.rate, min(SEAM, clip.seconds / SPAN)
    rotations, shifts = settled((clip.rotations, clip.shifts), offset, times, half_life)
    rotations[0], shifts[0] = rotations[-1], shifts[-1]
    settling = SPAN * half_life  # in which a foot may be moved to where it started, so it does not count as planted
    contacts = tuple(
        tuple((max(start, settling), end) for start, end in spans if end > settling) for spans in clip.contacts
    )
    return dataclasses.replace(clip, rotations=continuous(rotations), shifts=shifts, contacts=contacts, is_loop=True)


def _twins(skeleton: Skeleton) -> list[int]:
    """For each bone, its match on the other side, or itself."""
    twins, legs = list(range(len(skeleton.names))), skeleton.legs
    chains: list[tuple[tuple[int, ...], ...]] = [
        (left[:4], right[:4]) for left, right in zip(legs[::2], legs[1::2], strict=True)
    ]
    if skeleton.arms:
        left, right = skeleton.arms
        chains += [(left[:4], right[:4]), (left.thumb, right.thumb), *zip(left.fingers, right.fingers, strict=False)]
    for ours, theirs in (*chains, (skeleton.eyes[:1], skeleton.eyes[1:])):
        for one, other in zip(ours, theirs, strict=False):
            if min(one, other) >= 0:
                twins[one], twins[other] = other, one
    return twins
