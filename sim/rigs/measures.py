"""How fast a body goes and how much room it takes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..settings import WALKING_SPEED
from .skeleton import PELVIS, Skeleton

RUNNING_SPEED = 3.0  # m/s, the body's own
FLYING_SPEED, FLIER_RADIUS = 8.5, 0.47  # m/s and m, the body's own, of one that flies
WALKS, RUNS = (0.85, 1.1), (0.75, 1.8)  # the least and the most that a clip's speed counts as, in shares of the usual
ADULT_HEIGHT, STUBBY_POWER = 1.8, 0.42  # a biped that is taller for its legs hurries, by this power of the excess
ARM_ROOM = 0.04  # m, the body's own: from a shoulder joint to the outside of its arm


class Measures(NamedTuple):
    height: float  # m
    speed: float  # m/s
    run_speed: float  # m/s
    radius: float  # m


def measure(skeleton: Skeleton, size: float, walks: Sequence[float], runs: Sequence[float]) -> Measures:
    """`walks` and `runs` are the speeds of its own clips, in its own units, and `size` is metres in one of those."""
    if not skeleton.legs:
        speed = FLYING_SPEED * math.sqrt(size)
        return Measures(size * skeleton.height, speed, speed, size * FLIER_RADIUS)
    run_speed = RUNNING_SPEED * float(np.clip(np.median(runs or [RUNNING_SPEED]) / RUNNING_SPEED, *RUNS))
    speed, run_speed = (math.sqrt(size) * own for own in (walking_speed(skeleton, walks), run_speed))
    return Measures(size * skeleton.height, speed, run_speed, size * radius_of(skeleton))


def walking_speed(skeleton: Skeleton, walks: Sequence[float]) -> float:
    """In the body's own units, as are the speeds of its walks."""
    haste = 1 if skeleton.is_quadruped else max(skeleton.height / ADULT_HEIGHT, 1) ** STUBBY_POWER
    least = WALKS[0] * haste * WALKING_SPEED
    return max(min(float(np.median(walks or [haste * WALKING_SPEED])), WALKS[1] * WALKING_SPEED), least)


def length_of(skeleton: Skeleton) -> float:
    """From nose to rump, of a body on four legs. Any other has none."""
    return float(np.ptp(_nose_and_rump(skeleton)))


def middle_of(skeleton: Skeleton) -> np.ndarray:
    """(3,) in character space: the point that is recorded. A quadruped's is ahead of the middle of its feet."""
    return np.array([np.mean(_nose_and_rump(skeleton)), 0, 0])


def _nose_and_rump(skeleton: Skeleton) -> tuple[float, float]:
    trunk = skeleton.bulk[[PELVIS, *skeleton.spine, *skeleton.neck, skeleton.head], :, 0]
    return (trunk.max(), trunk.min()) if skeleton.is_quadruped else (0.0, 0.0)


def radius_of(skeleton: Skeleton) -> float:
    """A biped's disc holds its trunk, head and shoulders. A quadruped's is half its width, as it has a length too."""
    trunk = [0, *skeleton.spine, *skeleton.neck, skeleton.head, *(leg.thigh for leg in skeleton.legs)]
    boxes = skeleton.bulk[trunk].reshape(-1, 3)
    depth, width, _ = np.ptp(boxes, axis=0)
    if skeleton.is_quadruped:
        return float(width / 2)
    shoulders = [abs(skeleton.joints[arm.upper, 1]) + ARM_ROOM for arm in skeleton.arms]
    return float(max(depth / 2, width / 2, *shoulders))
