"""Poses that lie on level ground, laid on the real one. The body tilts with it, and each part is then hinged until it
is as far above the ground as it was."""

import numpy as np

from ..motion.walks import Body
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import ACROSS, UP, about, between, cross, mixed, multiply, rotate, to_matrices, to_vectors
from ..rigs.skeleton import PELVIS
from .actor import Actor, swiveled
from .anatomy import anatomy_of, bend, branch

REACH = 0.8  # m above or below the body's plane within which ground is looked for
SQUASH = 0.008  # m by which flesh gives
RESTING = 0.1  # m above level ground within which a part of one who lies is taken to rest on it
LEVER, MOST_HINGE = 0.06, 0.6  # m from its joint within which flesh is not lifted by a turn; radians in one round
SMOOTHING = np.array([1, 4, 6, 4, 1]) / 16  # over frames


class Drape:
    """Consecutive frames of a fall, with legs that are solved. `downs` (F,) go from 0 on the feet to 1 lying."""

    def __init__(self, actor: Actor, body: Body, downs: np.ndarray) -> None:
        self._actor, self._skeleton, self._body, self._downs = actor, actor.skeleton, body, downs
        self._anatomy = anatomy = anatomy_of(actor.skeleton)
        self._solid = np.flatnonzero(np.ptp(anatomy.flesh, axis=1).min(axis=1) > 0.02).tolist()
        self._slope = np.zeros(3)  # the ground under the one who lies, as a rise for each m along X and Y, and a height

    def lay(self) -> None:
        skeleton, anatomy, body, downs = self._skeleton, self._anatomy, self._body, self._downs
        points = self._flesh(list(range(len(skeleton.names))))[0]
        self._levels = points[..., 2].min(axis=2)
        self._tilt(points[-1, [bone for bone in self._solid if all(bone not in arm for arm in anatomy.arms)]])
        seat = [*anatomy.trunk[:2]]
        body.shifts[:, 2] += _smoothed(self._depths(seat, self._flesh(seat)[0]).max(axis=1), downs)
        parts = [(bone, anatomy.trunk[1:]) for bone in skeleton.spine[:1]]
        parts += [((*skeleton.neck, skeleton.head)[0], [*skeleton.neck, skeleton.head])]
        parts += [(top, branch(skeleton, top)) for leg in skeleton.legs for top in (leg.thigh, leg.shin)]
        parts += [(top, branch(skeleton, top)) for arm in skeleton.arms for top in (arm.upper, arm.fore)]
        for top, bones in parts:
            if bones := [bone for bone in bones if bone in self._solid]:
                self._hinge(top, bones)
                self._hinge(top, bones)
        for leg in () if skeleton.is_quadruped else skeleton.legs:
            knees = to_vectors(body.rotations[:, leg.shin])  # a knee is a hinge, which does not bend backward
            body.rotations[:, leg.shin] = about(ACROSS, np.maximum(knees[:, 1], 0))
            self._hinge(leg.thigh, [bone for bone in branch(skeleton, leg.thigh) if bone in self._solid])

    def _tilt(self, points: np.ndarray) -> None:
        """With the plane that fits the ground under the flesh (N, P, 3) as it ends."""
        points, last = points[:, ::4].reshape(-1, 3), Body(*(part[-1:] for part in self._body))
        plan = np.column_stack([points[:, :2], np.ones(len(points))])
        for share in (0.4, 1):  # the slope near the feet shows where to look for the ground farther off
            heights = self._ground(last, share * points[:, None])[:, 0]
            self._slope = np.linalg.lstsq(plan * (share, share, 1), heights, rcond=1e-3)[0]
        body, downs = self._body, self._downs
        normals = swiveled(np.append(-self._slope[:2], 1), last.facings - body.facings)
        tilts = mixed(np.array([1.0, 0, 0, 0]), between(UP, normals), downs)
        pelvis = self._skeleton.joints[PELVIS]
        body.rotations[:, PELVIS] = multiply(tilts, body.rotations[:, PELVIS])
        body.shifts[:] = rotate(tilts, pelvis + body.shifts) - pelvis + np.outer(downs * self._slope[2], UP)

    def _hinge(self, top: int, bones: list[int]) -> None:
        points, joints, turns = self._flesh(bones)
        spans = (points.reshape(len(points), -1, 3) - joints[:, top, None]) * (1, 1, 0)
        ways = spans.mean(axis=1)
        ways /= np.linalg.norm(ways, axis=1, keepdims=True) + LEVER / 4
        levers = (spans * ways[:, None]).sum(axis=2)
        angles = np.where(levers > LEVER, self._depths(bones, points) / np.maximum(levers, LEVER), -MOST_HINGE)
        angles = np.clip(angles.max(axis=1), -MOST_HINGE, MOST_HINGE) * np.clip(levers.max(axis=1) / LEVER - 1, 0, 1)
        angles = _smoothed(angles, self._downs) * np.minimum(3 * self._downs, 1)
        bend(self._skeleton, self._body.rotations, turns, [top], cross(ways, UP) * angles[:, None])

    def _depths(self, bones: list[int], points: np.ndarray) -> np.ndarray:
        """(F, N P) m by which flesh (F, N, P, 3) must rise for the part to be as high as it should."""
        levels = np.maximum(self._levels[:, bones].min(axis=1), 0)
        wanted = levels * (1 - self._downs**8 * (levels[-1] < RESTING)) - SQUASH
        points = points.reshape(len(points), -1, 3).swapaxes(0, 1)
        return (self._ground(self._body, points) + wanted - points[..., 2]).T

    def _ground(self, body: Body, points: np.ndarray) -> np.ndarray:
        """(P, F): its height under points (P, F, 3), in character space."""
        plan = swiveled(points, body.facings - self._body.facings[-1])[..., :2]
        near = np.concatenate([points[..., :2], (plan @ self._slope[:2] + self._slope[2])[..., None]], axis=-1)
        return (self._actor.ground(self._actor.to_floor(body, near), REACH) - body.places[:, 2]) / self._actor.size

    def _flesh(self, bones: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        joints, turns = forward_kinematics(self._skeleton, self._body.rotations, self._body.shifts)
        flesh = self._anatomy.flesh[bones] @ to_matrices(turns[:, bones]).swapaxes(-1, -2)
        return joints[:, bones, None] + flesh, joints, turns


def _smoothed(lifts: np.ndarray, downs: np.ndarray) -> np.ndarray:
    """A part is let down only as the body comes to lie, and neither jumps as it passes over the edge of a tread."""
    lifts = np.where(lifts > 0, lifts * np.minimum(4 * downs, 1), lifts * downs**4)
    padded = np.pad(lifts, 3, "edge")
    return np.convolve(np.maximum(np.maximum(padded[:-2], padded[2:]), padded[1:-1]), SMOOTHING, "valid")
