"""Spreads the twist of a limb over its twist bones, so that the skin is not wrung at a shoulder or a wrist.

Twist counts from the rig's rest pose, to which the skin is bound. Hands and feet stay as they are.
"""

import math
from typing import NamedTuple

import numpy as np

from .quaternions import about, inverse, multiply
from .rig import length, square_to, unit
from .skeleton import Skeleton

ON_AXIS = 0.06  # of a segment's length: a twist bone starts this near its axis
LET_GO = math.radians(140)  # beyond this twist the spreading fades, for at half a turn the short way round flips


class Segment(NamedTuple):
    """An upper arm, forearm, thigh or shin that has twist bones."""

    chain: tuple[int, ...]  # its own bone, and any on the way to the next joint
    beside: tuple[int, ...]  # the twist bones that hang on those
    end: int  # the hand or foot whose twist it takes up, or else the last of the chain
    shares: tuple[float, ...]  # of the whole twist, for the chain and then the bones beside it
    axes: np.ndarray  # (N, 3) unit, for the same bones


def find_segments(skeleton: Skeleton) -> tuple[Segment, ...]:
    """The outer one of a limb comes first, as a change to the inner one would hide how far it is twisted."""
    limbs = [
        *(arm[1:4] for arm in skeleton.arms),
        *(() if skeleton.is_quadruped else (leg[:3] for leg in skeleton.legs)),
    ]
    found = (
        _segment(skeleton, *joints, is_outer)
        for first, middle, last in limbs
        for joints, is_outer in (((middle, last), True), ((first, middle), False))
    )
    return tuple(segment for segment in found if len(segment.shares) > 1)


def spread_twist(skeleton: Skeleton, segments: tuple[Segment, ...], rotations: np.ndarray) -> None:
    """Write into rotations (T, B, 4). Whatever twist a clip gave the twist bones is replaced."""
    for chain, beside, end, shares, axes in segments:
        had = {skeleton.parents[chain[0]]: np.zeros(len(rotations))}
        for bone in dict.fromkeys((*chain, *beside, end)):
            had[bone] = had[skeleton.parents[bone]] + _twist(rotations[:, bone], skeleton.rest[bone], axes[0])
        strength = np.interp(np.abs(had[end]), (LET_GO, math.pi), (1, 0))
        for bone, share, axis in zip((*chain, *beside), shares, axes, strict=True):
            roll = about(axis, strength * (share * had[end] - had[bone]))
            rotations[:, bone] = multiply(rotations[:, bone], roll)
            children = [child for child, parent in enumerate(skeleton.parents) if parent == bone]
            rotations[:, children] = multiply(inverse(roll)[:, None], rotations[:, children])


def _twist(rotations: np.ndarray, rest: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """Radians about a bone's axis."""
    turns = multiply(inverse(rest), rotations)
    return 2 * np.arctan2(turns[:, 1:] @ axis * np.where(turns[:, 0] < 0, -1, 1), np.abs(turns[:, 0]))


def _segment(skeleton: Skeleton, start: int, end: int, is_outer: bool) -> Segment:
    """Each bone's share is how far along its flesh lies. The one at an elbow or a knee does not twist against it."""
    joints, chain = skeleton.joints, [skeleton.parents[end]]
    while chain[0] != start:
        chain.insert(0, skeleton.parents[chain[0]])
    way = joints[end] - joints[start]
    offsets = (joints - joints[start]) / length(way)
    is_along = (np.linalg.norm(square_to(offsets, unit(way)), axis=1) < ON_AXIS) & (offsets @ unit(way) < 1.02)
    beside: list[int] = []
    for bone, parent in enumerate(skeleton.parents):
        if parent in (*chain, *beside) and bone not in (*chain, end) and is_along[bone]:
            beside.append(bone)
    places = (skeleton.bulk[chain + beside].mean(axis=1) - joints[start]) @ way / (way @ way)
    is_kept = np.ones(len(places), bool)
    is_kept[len(chain) :] = places[len(chain) :] < 1
    places, beside = places[is_kept], [bone for bone, kept in zip(beside, is_kept[len(chain) :], strict=True) if kept]
    shares = np.clip(places, 0, 1)
    shares[places.argmin() if is_outer else places.argmax()] = 0 if is_outer else 1
    axes = [*map(unit, np.diff(joints[[*chain, end]], axis=0)), *[unit(way)] * len(beside)]
    return Segment(tuple(chain), tuple(beside), end if is_outer else chain[-1], tuple(shares), np.array(axes))
