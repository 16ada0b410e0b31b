"""The skeleton that the pose pipeline takes.

It is in character space: facing +X with Z up, with the ground at z = 0 and the origin amid the ankles. Lengths are the
body's own: it is scaled until its hip joints are HIP_HEIGHT above the ground, as those of an adult are in metres. Times
are its own too: a body that is `size` times as large takes the root of `size` times as long.

Whatever its rig's rest pose, a skeleton is in the neutral stand. A biped is upright and looks ahead. Its legs are
nearly straight under its hips, on flat soles that point ahead. Its arms are straight and ARM_SPREAD out from its
sides, with the palms toward the thighs, the fingers straight and the thumbs ahead. A quadruped stands square on flat
feet, with its joints bent as in its rig.

A bone's rotation is its turn from the neutral stand, relative to its parent but about the axes of character space. So
the bones' own axes play no part, and the same rotations mean the same pose on any skeleton.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

PELVIS, NO_BONE = 0, -1
LEFT, RIGHT = 0, 1
HIP_HEIGHT = 0.915
ARM_SPREAD = math.radians(11.7)
BLINK = math.radians(60)  # the turn of an eyelid about +Y that shuts it


class Leg(NamedTuple):
    """Four bones, each a descendant of the one before. A foot with no toes has a toe bone at the tip of its sole.

    In a biped, any bones between them and between the pelvis and the thigh stay at rest. In a quadruped, `thigh` is the
    first bone that swings the leg, `foot` the last but one of those that do, and bones between them may bend.
    """

    thigh: int
    shin: int
    foot: int
    toe: int
    heel: float  # m ahead of the ankle, so below 0: where the sole ends
    tip: float  # m ahead of the ankle
    width: float  # m, of the sole


class Arm(NamedTuple):
    """Bones that are each a descendant of the one before. Any between the upper arm and the hand only twist."""

    shoulder: int  # or NO_BONE
    upper: int
    fore: int
    hand: int
    thumb: tuple[int, ...]  # from the palm out; it may be empty
    fingers: tuple[tuple[int, ...], ...]  # from the index on, each from its knuckle out; there may be none
    grip: np.ndarray  # (3,) m: the middle of what the hand holds


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The first bone is the pelvis, from which all others descend. Pairs are left, then right."""

    names: tuple[str, ...]  # as in the rig
    parents: tuple[int, ...]  # each below its child's index; NO_BONE for the pelvis
    joints: np.ndarray  # (B, 3) m: where each bone starts
    ends: np.ndarray  # (B, 3) m
    axes: np.ndarray  # (B, 3, 3): each bone's own X, Y and Z as columns
    legs: tuple[Leg, ...]  # two; in a quadruped, the hind pair and then the fore pair
    arms: tuple[Arm, ...]  # two, or none
    spine: tuple[int, ...]  # from above the pelvis to the chest; it may be empty, as may the neck, eyes and lids
    neck: tuple[int, ...]
    head: int
    eyes: tuple[int, ...]
    lids: tuple[int, ...]
    mouth: np.ndarray  # (3,) m: the front of the lips, which go with the head
    height: float  # m, to the top of the body
    bulk: np.ndarray  # (B, 2, 3) m: the lowest and highest corner of a box round each bone's flesh
    rest: np.ndarray  # (B, 4): the rotations that give the rig's own rest pose, to which its skin is bound
    rest_shift: np.ndarray  # (3,) m: and the pelvis's shift in that pose
    to_character: np.ndarray  # (4, 4): from the space of the rig's armature

    @property
    def is_quadruped(self) -> bool:
        return len(self.legs) == 4
