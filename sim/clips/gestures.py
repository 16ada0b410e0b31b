"""What a body is doing when it does not travel, told from its poses."""

from functools import cached_property

import numpy as np

from ..rigs.quaternions import UP, about, inverse, normalized, rotate
from ..rigs.skeleton import RIGHT
from .clip import Spans
from .signals import lengths, longest, smoothed, stretches, within
from .trace import PLAN, Trace

UPRIGHT, LYING = np.radians(25), np.radians(58)  # of the trunk
QUIET = 0.3  # m/s, of the joints of someone who idles
AT_MOUTH, TOGETHER = 0.36, 0.18  # m from a grip
MARGIN = 0.9  # s, in which a hand comes up for a gesture or goes down after it
LONGEST_FLIGHT = 1.5  # s
LEAST_HOLD = 1.5  # s for which a stand or a seat is held in a longer take


class Doing:
    """Each (F,) array says in which frames something holds."""

    def __init__(self, trace: Trace, contacts: tuple[Spans, ...]) -> None:
        self.trace, self.skeleton, self.rate = trace, trace.skeleton, trace.rate
        self.planted = np.stack([within(spans, trace.times) for spans in contacts], axis=1)

    @cached_property
    def paces(self) -> np.ndarray:
        """(F,) m/s, of a typical joint."""
        return lengths(np.gradient(smoothed(self.trace.shapes, 0.1 * self.rate), axis=0)) * self.rate

    @cached_property
    def standing(self) -> np.ndarray:
        return (self.trace.statures > 0.85) & (self.trace.leans < UPRIGHT)

    @cached_property
    def idle(self) -> np.ndarray:
        """At ease: on all feet, which are near each other, with the hands low."""
        trace, skeleton = self.trace, self.skeleton
        holds = self.standing & self.planted.all(axis=1) & (self.paces < QUIET)
        if skeleton.is_quadruped:
            return holds & ~self.grazing
        feet = [leg.foot for leg in skeleton.legs]
        apart = lengths(np.diff(trace.joints[:, feet], axis=1))[:, 0] - lengths(np.diff(skeleton.joints[feet], axis=0))
        return holds & (apart < 0.4) & (self.lifts < -0.45).all(axis=1)

    @cached_property
    def lifts(self) -> np.ndarray:
        """(F, A): each grip over its shoulder, in arm's lengths."""
        arms, joints = self.skeleton.arms, self.skeleton.joints
        if not arms:
            return np.full((len(self.planted), 1), -1.0)
        reaches = np.array([lengths(arm.grip - joints[arm.upper]) for arm in arms])
        return (self.trace.grips - self.trace.joints[:, [arm.upper for arm in arms]])[..., 2] / reaches

    @cached_property
    def seated(self) -> np.ndarray:
        trace, legs = self.trace, self.skeleton.legs
        hips, knees, ankles = (trace.joints[:, [leg[part] for leg in legs]] for part in range(3))
        thighs, shins = normalized(knees - hips)[..., 2], normalized(ankles - knees)[..., 2]
        behind = lengths((ankles.mean(axis=1) - trace.hips) * PLAN) > 0.5 * lengths(knees - hips).mean()
        return (thighs > -0.6).all(axis=1) & (shins.min(axis=1) < -0.6) & behind & (trace.leans < np.radians(45))

    @cached_property
    def lying(self) -> np.ndarray:
        return (self.trace.leans > LYING) & (self.trace.statures < 0.5)

    @cached_property
    def grazing(self) -> np.ndarray:
        skeleton = self.skeleton
        heights = self.trace.carried(skeleton.head, skeleton.mouth)[:, 2] - self.trace.soles[..., 2].min(axis=(1, 2))
        return heights < 0.35 * skeleton.mouth[2]

    @cached_property
    def signs(self) -> dict[str, np.ndarray]:
        """When each gesture that can be told without a name is at its height, the surest first."""
        trace, skeleton = self.trace, self.skeleton
        if not skeleton.arms:
            return {"EAT": self.grazing & (trace.statures > 0.8)} if skeleton.is_quadruped else {}
        grips, floor = trace.grips, trace.soles[..., 2].min(axis=(1, 2))
        speeds = lengths(np.gradient(smoothed(grips - trace.hips[:, None], 0.03 * self.rate), axis=0)) * self.rate
        busy = smoothed(speeds, 0.2 * self.rate) > 0.45
        mouths = trace.carried(skeleton.head, skeleton.mouth)
        offsets = rotate(inverse(trace.turns[:, skeleton.head, None]), grips - mouths[:, None])
        at_mouth = (lengths(offsets) < AT_MOUTH) & (np.abs(offsets[..., 1]) < 0.16) & (offsets[..., 2] > -0.1)
        apart = lengths(grips[:, 0] - grips[:, 1])
        meetings = stretches(apart < min(apart.min() + 0.04, TOGETHER))
        beating = smoothed(np.abs(np.gradient(apart)) * self.rate, 0.2 * self.rate) > 0.25
        together = smoothed(apart, 0.2 * self.rate) < 2 * TOGETHER
        raised = self.lifts > 0.05
        return {
            "WAVE": self.standing & (raised & busy & ~at_mouth).any(axis=1) & ~raised.all(axis=1),
            "CHEER": self.standing & (self.lifts > 0.55).all(axis=1),
            "CLAP": self.standing & together & beating & (len(meetings) > 2),
            "DRINK": self.standing & (at_mouth & ~busy).any(axis=1),
            "PICK_UP": (grips[..., 2].min(axis=1) - floor < 0.35) & self.standing[0] & self.standing[-1] & ~self.lying,
        }

    def gesture(self, role: str) -> tuple[int, int] | None:
        """The frames of the longest such gesture, with the way into it and out of it."""
        first, last = longest(self.signs.get(role, np.zeros(1, bool)), 0.4 * self.rate)
        if last - first < (0.2 if role == "PICK_UP" else 0.7) * self.rate:
            return None
        margin, lows = round(MARGIN * self.rate), self.lifts.max(axis=1) + self.trace.leans
        start, end = max(first - margin, 0), min(last + margin, len(lows) - 1)
        return start + int(lows[start : first + 1].argmin()), last + int(lows[last : end + 1].argmin())

    def held(self, holds: np.ndarray) -> tuple[int, int] | None:
        """All frames, if something holds in nearly all; else the longest stretch of it that is worth a loop."""
        if holds.mean() > 0.97:
            return 0, len(holds) - 1
        first, last = longest(holds)
        return (first, last) if last - first >= LEAST_HOLD * self.rate else None

    def active(self) -> tuple[int, int]:
        """The frames without the waiting before and after."""
        moving, margin = np.flatnonzero(self.paces >= 0.15 * self.paces.max()), round(0.5 * self.rate)
        first, last = moving[0] - margin, moving[-1] + margin
        return int(first) if first > margin else 0, int(
            last if last < len(self.paces) - margin else len(self.paces) - 1
        )

    def flight(self) -> tuple[int, int] | None:
        """The frames of the longest time in the air, between two on the ground."""
        first, last = longest(~self.planted.any(axis=1))
        lowest = self.trace.soles[..., 2].min(axis=(1, 2))
        is_whole = 0 < first < last < len(lowest) - 1 and last - first < LONGEST_FLIGHT * self.rate
        is_whole = is_whole and self.trace.leans[first:last].max() < LYING
        return (first, last) if is_whole and lowest[first:last].max() - lowest[first] > 0.1 else None

    def peak(self, role: str, start: float, end: float) -> float:
        """The time at which a hand arrives, the body is struck, or a jump is highest."""
        trace, frames = self.trace, self.trace.frames(start, end)
        if role == "JUMP":
            scores = trace.hips[frames, 2]
        elif role in ("HIT", "FALL"):
            head = trace.joints[frames, self.skeleton.head]
            moved = lengths(head - head[0])
            scores = moved > min(0.1 * moved.max(), 0.03)
        elif role in ("BLOW", "HANDSHAKE", "PICK_UP") and self.skeleton.arms:
            grips = rotate(about(UP, -trace.headings[frames][0]), trace.grips[frames] - trace.hips[frames][0])
            drops = grips[0, :, 2].min() - grips[..., 2].min(axis=1)
            thrusts = np.diff(grips[..., 0], axis=0, prepend=grips[:1, :, 0])
            side = RIGHT if role == "HANDSHAKE" else thrusts.max(axis=0).argmax()
            ahead = np.maximum.accumulate(grips[:, side, 0] * (np.arange(len(grips)) >= thrusts[:, side].argmax()))
            scores = drops if role == "PICK_UP" and drops.max() > 0.2 else ahead
            scores = scores >= scores.max() - (0.1 if role == "HANDSHAKE" else 0.01) * np.ptp(scores)
        else:
            return start
        return float(trace.times[frames][scores.argmax()])
