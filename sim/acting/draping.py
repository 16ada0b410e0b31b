"""Poses that lie on level ground, laid on the real one. The body tilts with it, and each part is then hinged up out
of the ground, or down onto it."""

import numpy as np

from ..motion.walks import Body
from ..rigs.curves import blurred, ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.lineage import branch
from ..rigs.quaternions import (
    ACROSS,
    UP,
    about,
    between,
    inverse,
    mixed,
    multiply,
    normalized,
    rotate,
    to_matrices,
    to_vectors,
)
from ..rigs.skeleton import PELVIS
from .actor import Actor, swiveled
from .anatomy import anatomy_of, bend
from .hands import move_hand

REACH = 0.8  # m above or below the body's plane within which ground is looked for
SQUASH = 0.008  # m by which flesh gives
RESTING = (0.07, 0.16)  # m above level ground at which a part of one who lies rests on it, and at which it does not
AIRBORNE = 0.04  # m above where it ends, from which a part is still on its way there
LEVER, MOST_HINGE = 0.06, 0.6  # m from its joint within which flesh is not lifted by a turn; radians in one round
SEAT, NEAR_JOINT = 0.28, 0.22  # m from the pelvis, and share of a part's length: flesh that a hinge does not lift
ROUNDS, CLOSE = 2, 0.02  # of hinging a part, unless it moved by less than so many m
SPARSE = 11  # one point in so many shows whether the ground is a plane
NOSING = 0.025  # m uphill at which uneven ground is probed, lest an edge come between two points of flesh
UPRIGHT = (0.55, 0.85)  # sines of a thigh's slope between which it comes to bear the body
SWINGING = 5  # frames
FEW = 5  # bones, from which fewer points are taken on each
SMOOTHING = np.array([1, 4, 6, 4, 1]) / 16  # over frames


def _blurred(values: np.ndarray) -> np.ndarray:
    """The way that a part points turns about all at once as it swings over its joint."""
    return blurred(values, SWINGING)


class Drape:
    """Consecutive frames of a fall, with legs that are solved. `downs` (F,) go from 0 on the feet to 1 lying."""

    def __init__(self, actor: Actor, body: Body, downs: np.ndarray) -> None:
        self._actor, self._skeleton, self._body, self._downs = actor, actor.skeleton, body, downs
        self._anatomy = anatomy = anatomy_of(actor.skeleton)
        self._solid = np.flatnonzero(np.ptp(anatomy.flesh, axis=1).max(axis=1) > CLOSE).tolist()
        joints, turns = forward_kinematics(actor.skeleton, body.rotations, body.shifts)
        heights = np.einsum("fba,bpa->fbp", rotate(inverse(turns), UP), anatomy.flesh, optimize=True)
        self._levels = joints[..., 2] + heights.min(axis=2)  # (F, B) m: how high each bone's flesh is on the level
        self._is_plane = False
        self._slope = np.zeros(3)  # the ground under the one who lies, as a rise for each m along X and Y, and a height

    def lay(self) -> None:
        skeleton, anatomy, body = self._skeleton, self._anatomy, self._body
        self._tilt([bone for bone in self._solid if bone not in anatomy.upper or bone == skeleton.head])
        self._seat()
        if skeleton.spine:
            self._hinge(skeleton.spine[0], list(skeleton.spine))
        self._hinge((*skeleton.neck, skeleton.head)[0], [*skeleton.neck, skeleton.head])
        for leg in skeleton.legs:
            self._hinge(leg.thigh, branch(skeleton, leg.thigh))
            self._hinge(leg.shin, branch(skeleton, leg.shin))
            if not skeleton.is_quadruped:  # a knee is a hinge, which does not bend backward
                body.rotations[:, leg.shin] = about(ACROSS, to_vectors(body.rotations[:, leg.shin])[:, 1].clip(0))
                self._hinge(leg.thigh, branch(skeleton, leg.thigh))
        for side, arm in enumerate(skeleton.arms):
            self._lift_hand(side)
            for top in (arm.upper, arm.fore, arm.hand):
                self._hinge(top, branch(skeleton, top))

    def _seat(self) -> None:
        """The pelvis is moved, for flesh that is too near it to be hinged, and for a thigh that kneels upright."""
        legs, trunk = self._skeleton.legs[:2], self._anatomy.trunk[:2]
        points, joints, _ = self._flesh([*trunk, *(leg.thigh for leg in legs)])
        depths = self._depths(points)
        is_near = np.linalg.norm(points[0] - joints[0, PELVIS], axis=1) < SEAT
        is_near[: self._anatomy.flesh.shape[1]] = True
        thighs = normalized(joints[:, [leg.thigh for leg in legs]] - joints[:, [leg.shin for leg in legs]])
        kneeling = ramp(thighs[..., 2].max(axis=1), *UPRIGHT) * depths.max(axis=1)
        lifts = depths[:, is_near].max(axis=1)
        self._body.shifts[:, 2] += self._smoothed(np.where(kneeling > 0, np.maximum(lifts, kneeling), lifts), trunk)

    def _lift_hand(self, side: int) -> None:
        """An arm that breaks the fall is upright, so it is bent and not hinged."""
        hand = self._skeleton.arms[side].hand
        bones = branch(self._skeleton, hand)
        points, joints, turns = self._flesh(bones)
        lifts = self._smoothed(self._depths(points).max(axis=1).clip(0), bones)
        wrists = joints[:, hand] + np.outer(lifts, UP)
        move_hand(self._skeleton, side, self._body, wrists, turns[:, hand], ramp(lifts, 0, LEVER / 2))

    def _tilt(self, bones: list[int]) -> None:
        """With the plane that fits the ground under these bones as they end."""
        points, last = self._flesh(bones)[0][-1], Body(*(part[-1:] for part in self._body))
        plan = np.column_stack([points[:, :2], np.ones(len(points))])
        for share in (0.4, 1):  # the slope near the feet shows where to look for the ground farther off
            heights = self._ground(last, share * points[:, None])[:, 0]
            self._slope = np.linalg.lstsq(plan * (share, share, 1), heights, rcond=1e-3)[0]
        swept = self._flesh(bones)[0][:, ::SPARSE].swapaxes(0, 1)
        self._is_plane = np.abs(
            self._ground(self._body, swept) - self._plane(self._body, swept)
        ).max() < SQUASH + NOSING * np.linalg.norm(self._slope[:2])
        body, downs = self._body, self._downs
        normals = swiveled(np.append(-self._slope[:2], 1), last.facings - body.facings)
        tilts = mixed(np.array([1.0, 0, 0, 0]), between(UP, normals), downs)
        pelvis = self._skeleton.joints[PELVIS]
        body.rotations[:, PELVIS] = multiply(tilts, body.rotations[:, PELVIS])
        body.shifts[:] = rotate(tilts, pelvis + body.shifts) - pelvis + np.outer(downs * self._slope[2], UP)

    def _hinge(self, top: int, bones: list[int]) -> None:
        """Flesh near the joint is left to the part before, as it would take too great a turn."""
        for _ in range(ROUNDS if (bones := [bone for bone in bones if bone in self._solid]) else 0):
            points, joints, turns = self._flesh(bones)
            spans = points[..., :2] - joints[:, top, None, :2]
            ways = np.full(spans.shape[1], 1 / spans.shape[1]) @ spans
            ways /= np.linalg.norm(ways, axis=1, keepdims=True) + LEVER / 4
            levers = (spans @ ways[..., None])[..., 0]
            longest = levers.max(axis=1)
            least = np.maximum(NEAR_JOINT * longest, LEVER)[:, None]
            angles = np.where(levers > least, self._depths(points) / np.maximum(levers, least), -MOST_HINGE)
            angles = angles.max(axis=1).clip(-MOST_HINGE, MOST_HINGE) * (longest / LEVER - 1).clip(0, 1)
            angles = self._smoothed(angles, bones)
            axes = np.column_stack([_blurred(ways[:, 1]), -_blurred(ways[:, 0]), np.zeros(len(ways))])
            bend(self._skeleton, self._body.rotations, turns, [top], axes * angles[:, None])
            if np.abs(angles * longest).max() < CLOSE:
                break

    def _depths(self, points: np.ndarray) -> np.ndarray:
        """(F, P) m by which flesh (F, P, 3) is in the ground."""
        points = points.swapaxes(0, 1)
        return (self._ground(self._body, points) - SQUASH - points[..., 2]).T

    def _smoothed(self, lifts: np.ndarray, bones: list[int]) -> np.ndarray:
        """A part is let down only when it lies on level ground, and does not jump at the edge of a tread."""
        levels = self._levels[:, bones].min(axis=1)
        resting = self._downs**4 * (1 - ramp(levels, *RESTING))
        lifts = np.where(lifts > 0, lifts, lifts * (1 - ramp(levels - levels[-1], 0, AIRBORNE)))
        lifts = lifts * np.where(lifts > 0, np.minimum(4 * self._downs, 1), resting)
        near = lifts.take(np.arange(-3, len(lifts) + 3), mode="clip")
        return np.convolve(np.maximum(np.maximum(near[:-2], near[2:]), near[1:-1]), SMOOTHING, "valid")

    def _ground(self, body: Body, points: np.ndarray) -> np.ndarray:
        """(P, F): its height under points (P, F, 3), in character space."""
        if self._is_plane:
            return self._plane(body, points)
        uphill = swiveled(self._slope * (1, 1, 0), self._body.facings[-1] - body.facings)
        uphill *= NOSING / (np.linalg.norm(self._slope[:2]) + NOSING)
        near = np.dstack([points[..., :2], self._plane(body, points)]) + uphill
        return (self._actor.ground(self._actor.to_floor(body, near), REACH) - body.places[:, 2]) / self._actor.size

    def _plane(self, body: Body, points: np.ndarray) -> np.ndarray:
        slopes = swiveled(self._slope, self._body.facings[-1] - body.facings)
        return points[..., 0] * slopes[:, 0] + points[..., 1] * slopes[:, 1] + slopes[:, 2]

    def _flesh(self, bones: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Points (F, P, 3) on some bones, fewer on each if they are many, and the forward kinematics."""
        joints, turns = forward_kinematics(self._skeleton, self._body.rotations, self._body.shifts)
        flesh = self._anatomy.flesh[bones, :: 1 + 2 * (len(bones) // FEW)]
        points = joints[:, bones, None] + flesh @ to_matrices(turns[:, bones]).swapaxes(-1, -2)
        return points.reshape(len(points), -1, 3), joints, turns
