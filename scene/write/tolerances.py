"""How far each channel may be off, so that no vertex is off by more than a stated distance."""

import math

import bpy
import numpy as np

from ...sim.cast_settings import MOST_BUILD
from ...sim.casting.girth import BELLY
from ...sim.rigs.kinematics import forward_kinematics
from ...sim.rigs.skeleton import PELVIS, Skeleton
from ..read.skin import coordinates
from .builds import weights_of
from .rig import TO_ARMATURE

FOOTING = 1e-3  # m: the most that feet are off, so that they stay planted whatever the error
LEAST_REACH = 0.05  # m that a bone is taken to carry, so that eyes keep their glances
STOUTEST = 1 + BELLY * MOST_BUILD  # the most that a build multiplies the flesh round a bone
MOST_SHIFT = 3.0  # m from the object to the pelvis, as when it is on a seat or a ladder
ROOT_STAGES = 3  # the object's place, its yaw and the pelvis's shift


def flesh_reaches(skeleton: Skeleton, thing: bpy.types.Object, place: np.ndarray, bone: int | None) -> np.ndarray:
    """(B,) m from each joint to the farthest point of a Part that the bone moves itself."""
    reaches = np.zeros(len(skeleton.names))
    if thing.type == "MESH":
        vertices, bones, _ = weights_of(thing, skeleton, bone)
        points = coordinates(thing.data.vertices)[vertices]
    elif bone is not None:
        points = np.array(thing.bound_box)
        bones = np.full(len(points), bone)
    else:
        return reaches
    joints = forward_kinematics(skeleton, skeleton.rest[None], skeleton.rest_shift[None])[0][0]
    points = (points @ place[:3, :3].T + place[:3, 3]) @ TO_ARMATURE
    np.maximum.at(reaches, bones, np.linalg.norm(points - joints[bones], axis=1))
    return reaches


def tolerances_of(skeleton: Skeleton, flesh: np.ndarray, error: float) -> np.ndarray:
    """For the channels of a body of size 1, in their order. `flesh` is from `flesh_reaches`, and `error` in metres.

    A bone that is off by an angle moves all that it carries by at most that angle times its reach, and these add up
    down a chain. Four components that are each off by t turn a quaternion of length 1 or more by at most 4t.
    """
    root, shares = _shares(skeleton, error)
    reaches = _reaches(skeleton, flesh)
    along, yaw = [root / math.sqrt(3)] * 3, root / (reaches[PELVIS] + MOST_SHIFT)
    return np.r_[along, yaw, along, np.repeat(shares / (4 * reaches), 4)]


def _reaches(skeleton: Skeleton, flesh: np.ndarray) -> np.ndarray:
    """(B,) m from each joint to anything that it carries, in any pose."""
    bulk = np.linalg.norm(np.abs(skeleton.bulk - skeleton.joints[:, None]).max(axis=1), axis=1)
    reaches = np.maximum(STOUTEST * np.maximum(flesh, bulk), LEAST_REACH)
    for bone in range(len(reaches) - 1, PELVIS, -1):
        parent = skeleton.parents[bone]
        reaches[parent] = max(reaches[parent], reaches[bone] + math.dist(*skeleton.joints[[bone, parent]]))
    return reaches


def _shares(skeleton: Skeleton, error: float) -> tuple[float, np.ndarray]:
    """The metres that each stage of the root, and each bone, may add. Each takes an even share of what is left."""
    count = len(skeleton.names)
    below, to_toe = np.ones(count), np.zeros(count)  # bones in the longest chain from each; and in that to a toe, or 0
    to_toe[[leg.toe for leg in skeleton.legs]] = 1
    for bone in range(count - 1, PELVIS, -1):
        parent = skeleton.parents[bone]
        below[parent] = max(below[parent], below[bone] + 1)
        to_toe[parent] = max(to_toe[parent], to_toe[bone] and to_toe[bone] + 1)
    under_foot = FOOTING / (ROOT_STAGES + to_toe[PELVIS]) if skeleton.legs else math.inf
    root, shares, left = min(error / (ROOT_STAGES + below[PELVIS]), under_foot), np.zeros(count), np.zeros(count)
    for bone, parent in enumerate(skeleton.parents):
        given = error - ROOT_STAGES * root if bone == PELVIS else left[parent]
        shares[bone] = min(given / below[bone], under_foot if to_toe[bone] else math.inf)
        left[bone] = given - shares[bone]
    return root, shares
