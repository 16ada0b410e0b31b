"""Long arms, tails and whatever else hangs near the ground, swung up as far as keeps them out of it."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..jit import Rows
from ..rigs.curves import blurred, held, sampled
from ..rigs.kinematics import forward_kinematics
from ..rigs.paws import bones_under
from ..rigs.quaternions import AHEAD, UP, about, cross, multiply, normalized, rotate
from ..rigs.skeleton import NO_BONE, PELVIS, Skeleton
from .ground import Ground, heights_under
from .track import RATE

LOW = 0.45  # m: what hangs no lower in the neutral stand is left alone
ROOM = 0.05  # m kept under it, for the edges of treads
SHORTEST_LEVER = 0.25  # m
MOST_LIFT = 1.1  # radians
SPARSE, EASE = 2, 10  # moments: between those that are looked at, and the radius over which a lift is held and eased
CORNERS = np.array(list(product(range(2), repeat=3)))


class Dangler(NamedTuple):
    root: int  # the bone that swings it
    bones: list[int]  # (P,) of each of its points
    points: np.ndarray  # (P, 3) m, in the neutral stand
    out: np.ndarray  # (3,) the level direction in which it swings


def danglers_of(skeleton: Skeleton) -> list[Dangler]:
    """A biped's arms, and all else that branches from its trunk and is not a leg."""
    carried = {PELVIS}
    for bone in (skeleton.head, *(leg.toe for leg in skeleton.legs), *(arm.upper for arm in skeleton.arms)):
        while bone != NO_BONE:
            carried.add(bone)
            bone = skeleton.parents[bone]
    limbs = {bone for leg in skeleton.legs for bone in bones_under(skeleton, leg.thigh)}
    limbs |= {bone for arm in skeleton.arms for bone in bones_under(skeleton, arm.upper)}
    roots = [bone for bone, parent in enumerate(skeleton.parents) if parent in carried and bone not in carried | limbs]
    found = []
    for root in (*(arm.upper for arm in skeleton.arms), *roots):
        if bones := [bone for bone in bones_under(skeleton, root) if skeleton.bulk[bone, 0, 2] < LOW]:
            points = skeleton.bulk[bones][:, CORNERS, range(3)].reshape(-1, 3)
            out = normalized(points.mean(axis=0) * (root in roots, 1, 0) - 1e-3 * AHEAD)
            found.append(Dangler(root, np.repeat(bones, len(CORNERS)).tolist(), points, out))
    return found


def lifts_of(
    skeleton: Skeleton, danglers: Sequence[Dangler], moments: Rows, pose: tuple[np.ndarray, np.ndarray], ground: Ground
) -> np.ndarray:
    """(M, D) radians by which each is raised at consecutive moments, whose poses are given."""
    some, support = moments[::SPARSE], moments["support"][::SPARSE, None]
    joints, turns = forward_kinematics(skeleton, pose[0][::SPARSE], pose[1][::SPARSE])
    lifts = np.zeros((len(moments), len(danglers)))
    for lift, (root, bones, points, out) in zip(lifts.T, danglers, strict=True):
        tips = joints[:, bones] + rotate(turns[:, bones], points - skeleton.joints[bones])
        places = np.exp(1j * some["facing"])[:, None] * (tips[..., 0] + 1j * tips[..., 1])
        places += (some["x"] + 1j * some["y"])[:, None]
        heights = tips[..., 2] + support
        depths = np.fmax(heights_under(ground, places, np.maximum(heights, support)) + ROOM - heights, 0)
        arms = tips - joints[:, [root]]
        lever = np.maximum(np.hypot(arms @ out, arms[..., 2]), SHORTEST_LEVER)
        wanted = np.arccos(np.maximum(-(arms[..., 2] + depths) / lever, -1))  # from straight down
        angles = np.where(depths > 0, wanted - np.arctan2(arms @ out, -arms[..., 2]), 0).max(axis=1)
        lift[:] = blurred(held(angles.clip(0, MOST_LIFT).repeat(SPARSE)[: len(lift)], EASE), EASE)
    return lifts


def lift(danglers: Sequence[Dangler], lifts: np.ndarray, times: np.ndarray, rotations: np.ndarray) -> None:
    """Swing them in rotations (T, B, 4), at times that count from the first of the moments of `lifts`."""
    for dangler, angles in zip(danglers, sampled(lifts, times * RATE).T, strict=True):
        rotations[:, dangler.root] = multiply(about(cross(dangler.out, UP), angles), rotations[:, dangler.root])
