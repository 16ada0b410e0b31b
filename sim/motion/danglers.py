"""Long arms, tails and whatever else hangs near the ground, swung up as far as keeps them out of it."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..jit import Rows
from ..rigs.curves import blurred, held, ramp, sampled
from ..rigs.kinematics import forward_kinematics
from ..rigs.lineage import branch, path_to
from ..rigs.paws import tail_of
from ..rigs.quaternions import AHEAD, UP, about, cross, multiply, normalized, rotate
from ..rigs.skeleton import PELVIS, Skeleton
from .ground import Ground, heights_under
from .moments import RATE

LOW = 0.45  # m: what hangs no lower in the neutral stand is left alone
FLESH = 0.06  # m round the bones of a tail, and under a mouth
EDGES, UNEVEN = 0.1, (0.01, 0.08)  # m kept clear of uneven ground; m off the level of the feet at which it counts so
REACH = 1.2  # m above or below a point within which ground is looked for
LIFTS, THRIFT = np.linspace(0, 1.3, 14), 0.02  # the radians that are tried; m of depth that are worth one of them
SPARSE, EASING = 4, 10  # moments: between those that are looked at; the radius over which a lift is held and smoothed
CORNERS = np.array(list(product(range(2), repeat=3)))


class Dangler(NamedTuple):
    root: int  # the bone that swings it
    bones: list[int]  # (P,) of each of its points
    points: np.ndarray  # (P, 3) m, in the neutral stand
    out: np.ndarray  # (3,) the level direction in which it swings
    flesh: float = 0  # m under its points


def danglers_of(skeleton: Skeleton) -> list[Dangler]:
    """A biped's arms, and all else that branches from its trunk and is not a leg."""
    ends = (skeleton.head, *(leg.toe for leg in skeleton.legs), *(arm.upper for arm in skeleton.arms))
    carried = {bone for end in ends for bone in path_to(skeleton, end)}
    limbs = {bone for leg in skeleton.legs for bone in branch(skeleton, leg.thigh)}
    limbs |= {bone for arm in skeleton.arms for bone in branch(skeleton, arm.upper)}
    roots = [bone for bone, parent in enumerate(skeleton.parents) if parent in carried and bone not in carried | limbs]
    slots = {bone for arm in skeleton.arms for bone in branch(skeleton, arm.hand)[1:]}  # what they hold may vary
    slots -= {bone for arm in skeleton.arms for digit in (arm.thumb, *arm.fingers) for bone in digit}
    found = []
    for root in (*(arm.upper for arm in skeleton.arms), *roots):
        under = set(branch(skeleton, root)) - slots
        if bones := [bone for bone in sorted(under) if skeleton.bulk[bone, 0, 2] < LOW]:
            points = skeleton.bulk[bones][:, CORNERS, range(3)].reshape(-1, 3)
            out = normalized(points.mean(axis=0) * (root in roots, 1, 0) - 1e-3 * AHEAD)
            found.append(Dangler(root, np.repeat(bones, len(CORNERS)).tolist(), points, out))
    return found


def tail_and_nose(skeleton: Skeleton) -> list[Dangler]:
    """A quadruped's, which reach past its feet."""
    tail, neck = tail_of(skeleton), (*skeleton.neck, skeleton.head)[0]
    nose = Dangler(neck, [skeleton.head], skeleton.mouth[None], AHEAD, FLESH)
    return [Dangler((*tail, PELVIS)[0], tail, skeleton.ends[tail], -AHEAD, FLESH), nose]


def lifts_of(
    skeleton: Skeleton, danglers: Sequence[Dangler], moments: Rows, pose: tuple[np.ndarray, np.ndarray], ground: Ground
) -> np.ndarray:
    """(M, D) radians by which each is raised at consecutive moments. `pose` is that of every SPARSE of them."""
    (joints, turns), lifts = forward_kinematics(skeleton, *pose), np.zeros((len(moments), len(danglers)))
    some = moments[::SPARSE, None]
    for lift, (root, bones, points, out, flesh) in zip(lifts.T, danglers, strict=True):
        tips = joints[:, bones] + rotate(turns[:, bones], points - skeleton.joints[bones])
        if len(low := np.flatnonzero((_depths(some, tips, ground) + flesh > 0).any(axis=1))):
            roots, angles = joints[low, root, None], np.zeros(len(tips))
            tried = roots + rotate(about(cross(out, UP), LIFTS)[:, None, None], tips[low] - roots)
            depths = np.fmax(_depths(some[low], tried, ground) + flesh, 0).max(axis=2)
            angles[low] = LIFTS[(depths + THRIFT * LIFTS[:, None]).argmin(axis=0)]
            lift[:] = blurred(held(angles.repeat(SPARSE)[: len(lift)], EASING), EASING)
    return lifts


def _depths(moments: Rows, points: np.ndarray, ground: Ground) -> np.ndarray:
    """How far points of character space are short of their room."""
    way, heights = np.exp(1j * moments["facing"]), points[..., 2] + moments["support"]
    ahead = moments["x"] + 1j * moments["y"] + way * points[..., 0]
    under = heights_under(ground, ahead + way * 1j * points[..., 1], heights, REACH)
    if (beside := np.isnan(under)).any():  # off the floor, the ground is taken to go on as it is on the body's way
        under[beside] = heights_under(ground, ahead[beside], heights[beside], REACH)
    under -= moments["support"]
    return under + EDGES * ramp(np.abs(under), *UNEVEN) - points[..., 2]


def lift(danglers: Sequence[Dangler], lifts: np.ndarray, times: np.ndarray, rotations: np.ndarray) -> None:
    """Swing them in rotations (T, B, 4), at times that count from the first of the moments of `lifts`."""
    for dangler, angles in zip(danglers, sampled(lifts, times * RATE).T, strict=True):
        rotations[:, dangler.root] = multiply(about(cross(dangler.out, UP), angles), rotations[:, dangler.root])
