"""A clip of one skeleton, on another: the same turns, then the feet where they were, then the hands."""

import functools
from dataclasses import replace

import numpy as np

from ..errors import FootfallError
from ..rigs.arms import close_hand
from ..rigs.paws import tail_of
from ..rigs.quaternions import IDENTITY, continuous, inverse, mixed, multiply, normalized
from ..rigs.skeleton import NO_BONE, PELVIS, Arm, Skeleton
from .borrowing import borrow_paws
from .cleaning import RELAXED
from .clip import Clip
from .hands import fit_hands
from .planting import plant
from .signals import lengths
from .trace import Trace, chest_of

LONG_ARMS = 1.15  # times the length of the source's arms, up to which they swing as far

Blend = tuple[int, int, float]  # two of the source's bones, and how far a turn is from the first one's to the second's


def retarget(clip: Clip, skeleton: Skeleton) -> Clip:
    source = clip.skeleton
    if source is skeleton:
        return clip
    if len(source.legs) != len(skeleton.legs):
        raise FootfallError(f'The clip "{clip.name}" is for {len(source.legs)} legs, not {len(skeleton.legs)}')
    given = Trace(clip)
    turned = replace(clip, skeleton=skeleton, rotations=_rotations(given, skeleton))
    if clip.speed and skeleton.arms and source.arms:
        _temper_swing(turned, source)
    fitted = borrow_paws(turned, given, clip) if skeleton.is_quadruped else plant(turned, given)
    if skeleton.arms and source.arms:
        fit_hands(fitted, given)
    return replace(fitted, rotations=continuous(fitted.rotations))


def _temper_swing(clip: Clip, source: Skeleton) -> None:
    """Arms that are long for their legs swing through less, or the hands would outrun the feet."""
    ours, theirs = (lengths(one.arms[0].grip - one.joints[one.arms[0].upper]) for one in (clip.skeleton, source))
    if (share := LONG_ARMS * theirs / ours) < 1:
        bones = [bone for arm in clip.skeleton.arms for bone in arm[1:4]]
        swings = continuous(clip.rotations[:, bones])
        clip.rotations[:, bones] = mixed(normalized(swings.mean(axis=0)), swings, share)


def _rotations(given: Trace, skeleton: Skeleton) -> np.ndarray:
    """Each bone takes the whole turn of its match. One with no match goes with its parent."""
    blends, leaders = _blends(skeleton, given.skeleton), list(range(len(skeleton.parents)))
    for bone, parent in enumerate(skeleton.parents):
        leaders[bone] = bone if bone in blends else leaders[parent]
    bones, above = list(blends), [leaders[skeleton.parents[bone]] for bone in blends]
    firsts, seconds, shares = map(np.array, zip(*blends.values(), strict=True))
    turns, between = np.empty((len(given.times), len(leaders), 4)), shares > 0
    turns[:, bones] = given.turns[:, firsts]
    starts, ends = given.turns[:, firsts[between]], given.turns[:, seconds[between]]
    turns[:, np.array(bones)[between]] = mixed(starts, ends, shares[between])
    rotations = np.tile(IDENTITY, (*turns.shape[:2], 1))
    rotations[:, bones] = multiply(inverse(turns[:, above]), turns[:, bones])
    rotations[:, PELVIS] = turns[:, PELVIS]
    if skeleton.is_quadruped:  # tails are rigged at any angle, so one only wags about its own rest
        tail = tail_of(skeleton)
        rotations[:, tail] = multiply(
            inverse(normalized(continuous(rotations[:, tail]).mean(axis=0))), rotations[:, tail]
        )
    for side in range(len(skeleton.arms)):
        if not given.skeleton.arms or not given.skeleton.arms[side].fingers:
            close_hand(skeleton, side, rotations, RELAXED)
    return rotations


@functools.lru_cache(maxsize=64)
def _blends(ours: Skeleton, theirs: Skeleton) -> dict[int, Blend]:
    pairs = {PELVIS: PELVIS, ours.head: theirs.head}
    for limb, other in (*zip(ours.legs, theirs.legs, strict=True), *zip(ours.arms, theirs.arms, strict=False)):
        pairs |= {bone: match for bone, match in zip(limb[:4], other[:4], strict=True) if NO_BONE not in (bone, match)}
    for bones, matches in ((ours.eyes, theirs.eyes), (ours.lids, theirs.lids)):
        pairs |= {bone: matches[min(index, len(matches) - 1)] for index, bone in enumerate(bones) if matches}
    blends = {bone: (match, match, 0.0) for bone, match in pairs.items()}
    blends |= _along(ours, ours.spine, theirs, (PELVIS, *theirs.spine), ends_alike=True)
    blends |= _along(ours, ours.neck, theirs, theirs.neck or (chest_of(theirs), theirs.head))
    for arm, other_arm in zip(ours.arms, theirs.arms, strict=False):
        blends |= _hand(ours, arm, theirs, other_arm)
    if ours.is_quadruped:
        blends |= _along(ours, tuple(tail_of(ours)), theirs, tuple(tail_of(theirs)))
    return blends


def _hand(ours: Skeleton, arm: Arm, theirs: Skeleton, other: Arm) -> dict[int, Blend]:
    blends = _along(ours, arm.thumb, theirs, other.thumb)
    for index, finger in enumerate(arm.fingers if other.fingers else ()):
        match = (2 * index + 1) * len(other.fingers) // (2 * len(arm.fingers))
        blends |= _along(ours, finger, theirs, other.fingers[match])
    return blends


def _along(
    ours: Skeleton, chain: tuple[int, ...], theirs: Skeleton, other: tuple[int, ...], ends_alike: bool = False
) -> dict[int, Blend]:
    """Each bone of a chain turns as the other chain does at the same share of its length.

    With `ends_alike`, the other chain begins a bone sooner, and in a biped the last bones match.
    """
    if not chain or not other:
        return {}
    if len(chain) + ends_alike == len(other):
        places = np.arange(ends_alike, len(other), dtype=float)
    else:
        middles = _middles(ours, (*(PELVIS,) * ends_alike, *chain))[ends_alike:]
        places = np.interp(middles, _middles(theirs, other), np.arange(len(other)))
        places[-1] = len(other) - 1 if ends_alike and not ours.is_quadruped else places[-1]
    return {
        bone: (other[int(place)], other[int(np.ceil(place))], place % 1)
        for bone, place in zip(chain, places.tolist(), strict=True)
    }


def _middles(skeleton: Skeleton, chain: tuple[int, ...]) -> np.ndarray:
    spans = lengths(np.diff([*skeleton.joints[list(chain)], skeleton.ends[chain[-1]]], axis=0)) + 1e-6
    return (np.cumsum(spans) - spans / 2) / spans.sum()
