"""Motion as it was recorded, and as it is played. Spaces, lengths and times are those that `Skeleton` describes."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..rigs.curves import sampled
from ..rigs.quaternions import normalized
from ..rigs.skeleton import Skeleton

Spans: TypeAlias = tuple[tuple[float, float], ...]  # s: the start and end of each, in order


@dataclass(frozen=True, eq=False)
class Motion:
    """All of an Action or a file: in place or with root motion, facing any way, uncut."""

    name: str
    skeleton: Skeleton
    rate: float  # frames a second
    rotations: np.ndarray  # (F, B, 4) w, x, y, z
    shifts: np.ndarray  # (F, 3) m: the pelvis from its place in the neutral stand
    is_captured: bool = False  # it came without a body, so nobody has seen to its wrists, soles and toes

    @property
    def seconds(self) -> float:
        return (len(self.shifts) - 1) / self.rate


@dataclass(frozen=True)
class Facts:
    """What makes a Clip of a Motion. Times are seconds from the motion's first frame."""

    role: str  # one of ROLES
    start: float
    end: float  # a frame after the motion's last, in a cycle that does not repeat its first
    is_loop: bool
    speed: float  # m/s, of a walk or run
    contacts: tuple[Spans, ...]  # for each leg
    peak: float
    reason: str = ""  # why it has no role


@dataclass(frozen=True, eq=False)
class Clip:
    """Motion that is ready to play. It starts over the origin, facing +X, with planted feet on the ground.

    A walk or run is one stride in place, from a landing of the first leg to its next. A loop's last frame repeats its
    first, and a contact in one may end after the loop does.
    """

    name: str
    role: str  # one of ROLES
    skeleton: Skeleton
    rate: float  # frames a second
    rotations: np.ndarray  # (F, B, 4), continuous in sign
    shifts: np.ndarray  # (F, 3) m
    contacts: tuple[Spans, ...]  # for each leg, when its foot is planted
    is_loop: bool = False
    speed: float = 0  # m/s at which the ground passes under a walk or run
    weight: float = 1  # how often it is dealt, among the clips of its role
    peak: float = 0  # s: when its hand meets what it takes, shakes or strikes, or when it is struck
    prop: str = ""  # the built-in prop that its right hand holds

    @property
    def seconds(self) -> float:
        return (len(self.shifts) - 1) / self.rate

    def at(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Rotations (T, B, 4) and shifts (T, 3). Beyond its ends a loop repeats, and any other clip holds."""
        frames = self.rate * (times % self.seconds if self.is_loop else np.clip(times, 0, self.seconds))
        return normalized(sampled(self.rotations, frames)), sampled(self.shifts, frames)
