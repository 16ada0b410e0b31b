"""Where the parts of a body are, frame by frame."""

from functools import cached_property

import numpy as np

from ..rigs.curves import ramp, sampled
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import AHEAD, UP, about, normalized, rotate
from ..rigs.skeleton import HIP_HEIGHT, PELVIS, Skeleton
from .clip import Clip, Motion
from .signals import lengths

PLAN = 1 - UP
LYING = np.radians(50), np.radians(75)  # of the trunk, between which the legs stop holding it up


class Trace:
    """Of a motion or a clip as it is when the trace is made. All is in character space."""

    def __init__(self, motion: Motion | Clip) -> None:
        self.skeleton, self.rate = motion.skeleton, motion.rate
        self.joints, self.turns = forward_kinematics(motion.skeleton, motion.rotations, motion.shifts)
        self.times = np.arange(len(self.joints)) / self.rate

    def carried(self, bones: np.ndarray | int, points: np.ndarray) -> np.ndarray:
        """(F, ..., 3): points (..., 3) of the neutral stand, as each goes with its bone."""
        return self.joints[:, bones] + rotate(self.turns[:, bones], points - self.skeleton.joints[bones])

    def at(self, values: np.ndarray, *times: float) -> np.ndarray:
        return sampled(values, np.array(times) * self.rate)

    def frames(self, start: float, end: float) -> slice:
        first = int(np.clip(round(start * self.rate), 0, len(self.times) - 1))
        return slice(first, max(round(end * self.rate), first) + 1)

    @cached_property
    def soles(self) -> np.ndarray:
        """(F, L, 3, 3): each leg's heel, ball and tip."""
        bones = np.array([(leg.foot, leg.toe, leg.toe) for leg in self.skeleton.legs])
        return self.carried(bones, soles_of(self.skeleton))

    @cached_property
    def grips(self) -> np.ndarray:
        """(F, 2, 3), of a body with arms."""
        arms = self.skeleton.arms
        return self.carried(np.array([arm.hand for arm in arms]), np.array([arm.grip for arm in arms]))

    @cached_property
    def hips(self) -> np.ndarray:
        """(F, 3): midway between the hip joints."""
        return self.joints[:, [leg.thigh for leg in self.skeleton.legs[:2]]].mean(axis=1)

    @cached_property
    def headings(self) -> np.ndarray:
        """(F,) radians, never wrapped."""
        return np.unwrap(yaws(self.turns[:, PELVIS]))

    @cached_property
    def statures(self) -> np.ndarray:
        """(F,): the hips' height over the lowest sole, as a share of that in the neutral stand."""
        return (self.hips[:, 2] - self.soles[..., 2].min(axis=(1, 2))) / HIP_HEIGHT

    @cached_property
    def leans(self) -> np.ndarray:
        """(F,) radians that the trunk is from upright, or a quadruped's from level."""
        skeleton = self.skeleton
        if skeleton.is_quadruped:
            return np.arccos(np.clip(rotate(self.turns[:, chest_of(skeleton)], UP)[:, 2], -1, 1))
        return np.arccos(normalized(self.joints[:, (*skeleton.neck, skeleton.head)[0]] - self.hips)[:, 2])

    @cached_property
    def lying(self) -> np.ndarray:
        """(F,): from 0 to 1 as the legs stop holding the body up."""
        return ramp(self.leans, *LYING) * ramp(self.statures, 0.6, 0.4)

    @cached_property
    def shapes(self) -> np.ndarray:
        """(F, N): poses, wherever they stand and face. The distance between two is the typical one of their joints."""
        skeleton = self.skeleton
        bones = [skeleton.head, *(bone for limb in (*skeleton.legs, *skeleton.arms) for bone in limb[1:4])]
        points = rotate(about(UP, -self.headings)[:, None], self.joints[:, bones] - self.hips[:, None] * PLAN)
        return points.reshape(len(points), -1) / np.sqrt(len(bones))

    @cached_property
    def steps(self) -> np.ndarray:
        """(F - 1,) m: how much the pose changes from each frame to the next."""
        return lengths(np.diff(self.shapes, axis=0))


def soles_of(skeleton: Skeleton) -> np.ndarray:
    """(L, 3, 3): each leg's heel, ball and tip in the neutral stand."""
    points = skeleton.joints[[(leg.foot, leg.toe, leg.foot) for leg in skeleton.legs], :] * PLAN
    return points + np.multiply.outer([(leg.heel, 0, leg.tip) for leg in skeleton.legs], AHEAD)


def chest_of(skeleton: Skeleton) -> int:
    return (PELVIS, *skeleton.spine)[-1]


def yaws(turns: np.ndarray) -> np.ndarray:
    """The way that whole turns face, taken from their left side, so that it holds however far they pitch."""
    w, x, y, z = np.moveaxis(turns, -1, 0)
    return np.arctan2(w * z - x * y, 0.5 - x * x - z * z)
