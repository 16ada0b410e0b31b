"""A clip of one skeleton, on another."""

import dataclasses

import numpy as np

from ..errors import FootfallError
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import continuous, inverse, multiply
from ..rigs.skeleton import PELVIS, Skeleton
from .clip import Clip


def retarget(clip: Clip, skeleton: Skeleton) -> Clip:
    source = clip.skeleton
    if source is skeleton:
        return clip
    if len(source.legs) != len(skeleton.legs):
        raise FootfallError(f'The clip "{clip.name}" is for {len(source.legs)} legs, not {len(skeleton.legs)}')
    pairs, given = _pairs(skeleton, source), forward_kinematics(source, clip.rotations, clip.shifts)[1]
    turns = np.empty((len(given), len(skeleton.names), 4))
    for bone, parent in enumerate(skeleton.parents):
        turns[:, bone] = given[:, pairs[bone]] if bone in pairs else turns[:, parent]
    rotations = multiply(inverse(turns[:, skeleton.parents]), turns)
    rotations[:, PELVIS] = turns[:, PELVIS]
    return dataclasses.replace(clip, skeleton=skeleton, rotations=continuous(rotations))


def _pairs(ours: Skeleton, theirs: Skeleton) -> dict[int, int]:
    pairs = {PELVIS: PELVIS, ours.head: theirs.head}
    for chain, other in ((ours.spine, theirs.spine), (ours.neck, theirs.neck)):
        if other:
            pairs |= {bone: other[(index + 1) * len(other) // (len(chain) + 1)] for index, bone in enumerate(chain)}
    for limb, other_limb in (*zip(ours.legs, theirs.legs, strict=True), *zip(ours.arms, theirs.arms, strict=False)):
        pairs |= {bone: match for bone, match in zip(limb[:4], other_limb[:4], strict=True) if min(bone, match) >= 0}
    return pairs
