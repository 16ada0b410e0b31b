"""The Skeleton of a species, with the measures of its flesh."""

import functools

import numpy as np

from ..fitting.flesh import measure_bulk, measure_mouth, measure_sole
from ..rigs.quaternions import ACROSS, IDENTITY, normalized
from ..rigs.rig import orthonormalized
from ..rigs.skeleton import Leg, Skeleton
from .bones import CHAINS, SIDES, bones_of, in_character_space
from .hide import skin_of
from .species import Species


@functools.cache
def skeleton_of(species: Species) -> Skeleton:
    bones, skin = bones_of(species), skin_of(species)
    joints, ends = in_character_space(species, bones.joints), in_character_space(species, bones.ends)
    owners, along = skin.weights.argmax(axis=1), normalized(ends - joints)
    _, *spine = map(bones.names.index, CHAINS["back"][1])
    *neck, head = map(bones.names.index, CHAINS["neck"][1])
    height = float(skin.vertices[:, 2].max())

    def leg(chain: str, side: str) -> Leg:
        thigh, shin, foot, toe = (bones.names.index(name + side) for name in CHAINS[chain][1][-4:])
        _, heel, tip, width = measure_sole(skin.vertices[owners == toe])
        return Leg(thigh, shin, foot, toe, float(heel - joints[foot, 0]), float(tip - joints[foot, 0]), float(width))

    return Skeleton(
        names=bones.names,
        parents=bones.parents,
        joints=joints,
        ends=ends,
        axes=orthonormalized(np.stack(np.broadcast_arrays(ACROSS, along, along), axis=-1)),
        legs=tuple(leg(chain, side) for chain in ("hind", "fore") for side in SIDES),
        arms=(),
        spine=tuple(spine),
        neck=tuple(neck),
        head=head,
        eyes=(),
        lids=(),
        mouth=measure_mouth(skin.vertices[owners == head], joints[head], height, True),
        height=height,
        bulk=measure_bulk(skin.vertices, owners, joints, ends),
        rest=np.tile(IDENTITY, (len(joints), 1)),
        rest_shift=np.zeros(3),
        to_character=np.eye(4),
    )
