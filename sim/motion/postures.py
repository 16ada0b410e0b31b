"""What a body does on each kind of link, by formula. Lengths are the body's own, and pairs are left, then right."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..paths.links import Kind
from ..rigs.curves import ramp
from ..rigs.quaternions import ACROSS, AHEAD, about, multiply, normalized
from ..rigs.skeleton import Skeleton

RECOVERY = 0.7  # s before and after a link beyond which no posture shows
WIND_UP, GIVE = 0.42, 0.16  # s: from the start of a crouch to the take-off; from a landing to its lowest
CROUCH, SOFTEST, HARDEST = 0.11, 0.13, 0.32  # m that the hips sink: to take off, and after no fall and a long one
LONG_FALL = 2.0  # m
STOOP, SQUAT = 2.2, 0.3  # radians of lean, and m backward, for each metre that they sink
TUCKING = 0.26  # s
RUNG, REACHING = 0.28, 0.85  # m between rungs; the share of the time for one in which a limb moves
LAGS = np.array([0, 1])  # rungs by which each foot's turn is shifted
MOUNTING = 0.5  # s
GRIP_AHEAD, GRIP_UP, ARM = 0.33, 0.02, 0.58  # m: from the shoulder to the lowest grip; from it to the palm
WADING, STROKE = 1.1, 1.5  # s
PRONE, AFLOAT = math.radians(68), -1.27  # a swimmer's lean; m that the hips are below where they would stand


class Passage(NamedTuple):
    """Times on a link and near it."""

    times: np.ndarray  # (T,) s since leaving the floor
    seconds: float  # until back on it
    heights: np.ndarray  # (T,) m
    start: float  # m: the height at each end
    end: float
    fall: float  # m from the highest point to the end

    def within(self, start: float, full: float) -> np.ndarray:
        """A weight that rises between two times after the start, and falls as long before the end."""
        full = min(full, self.seconds / 2)
        return ramp(self.times, start, full) * ramp(self.seconds - self.times, start, full)


class Feet(NamedTuple):
    weight: np.ndarray  # (T,): how far they replace the walk's. The others broadcast to (T, 2)
    ahead: np.ndarray | float  # m: the ankle
    aside: np.ndarray | float  # m outward
    up: np.ndarray  # m over where it would stand
    pitch: np.ndarray | float  # radians, toes up
    splay: float = 0.1  # radians outward


class Arms(NamedTuple):
    weight: np.ndarray  # (T,). The others broadcast to (T, 2), in radians
    raised: np.ndarray  # forward from hanging
    spread: np.ndarray | float  # outward from rest
    bend: np.ndarray | float  # of the elbow


class Posture(NamedTuple):
    shift: np.ndarray  # (T, 3) m, added to the pelvis's
    lean: np.ndarray  # (T,) radians forward
    feet: Feet
    arms: Arms


def arm_turns(skeleton: Skeleton, arms: Arms) -> dict[int, np.ndarray]:
    """(T, 4) for each upper arm and forearm."""
    turns = {}
    raised, spread, bend = np.broadcast_arrays(arms.raised, arms.spread, arms.bend, np.zeros((1, 2)))[:3]
    for side, (_, upper, fore, *_) in enumerate(skeleton.arms):
        along = normalized(skeleton.joints[fore] - skeleton.joints[upper])
        turns[upper] = multiply(about(ACROSS, -raised[:, side]), about(AHEAD, (1 - 2 * side) * spread[:, side]))
        turns[fore] = about(normalized(ACROSS - along * (ACROSS @ along)), -bend[:, side])
    return turns


def _leap(passage: Passage) -> Posture:
    """A crouch with the arms back, a flight with the knees and arms up, and a landing as deep as the fall asks."""
    times, landed, flight = passage.times, passage.times - passage.seconds, passage.within(0, TUCKING)
    depth = SOFTEST + (HARDEST - SOFTEST) * min(passage.fall / LONG_FALL, 1)
    sink = CROUCH * (ramp(times, -WIND_UP, -0.08) - ramp(times, -0.08, 0.22))
    sink += depth * (ramp(landed, -0.14, GIVE) - ramp(landed, GIVE, RECOVERY))
    forward = ramp(times, 0, passage.seconds)[:, None]  # the feet swing from behind the body to before it
    ahead, up = np.array([0.05, -0.2]) + 0.2 * forward, np.array([0.3, 0.24])
    swing = -0.5 + 2.3 * ramp(times, -0.22, 0.3) - 1.2 * ramp(landed, -0.2, 0.3)
    weight = ramp(times, -WIND_UP, -0.15) - ramp(landed, GIVE, RECOVERY)
    arms = Arms(weight, swing[:, None] * (0.85, 1), 0.15 + 0.3 * flight[:, None], 0.7)
    feet = Feet(flight, ahead, 0.1, up, -0.7 + 0.6 * forward)
    return Posture(sink[:, None] * (-SQUAT, 0, -1), STOOP * sink + 0.2 * flight, feet, arms)


def _climb(passage: Passage) -> Posture:
    """Limbs go by height, so they hold still on their rungs at any speed. A hand moves with the opposite foot."""
    rise = max(abs(passage.end - passage.start), RUNG)
    count = round(rise / RUNG)
    rung = rise / count
    climbed = (passage.heights[:, None] - min(passage.start, passage.end)) / rung
    pairs, turn = np.divmod(climbed + LAGS, 2)
    moved = ramp(turn, 1 - REACHING, 1)
    held, clear = 2 * (pairs + moved) - LAGS, 4 * moved * (1 - moved)
    weight, below = passage.within(0, MOUNTING), (count - climbed[:, 0]) * rung
    feet = Feet(weight, 0.06 - 0.1 * clear, 0.11, (np.clip(held, 0, count) - climbed) * rung, -0.25 * clear, 0.3)
    # A hand's place is ahead + up * 1j from its shoulder. Near the top the hands stay low, as the ladder ends.
    hands = (GRIP_AHEAD - 0.06 * clear + 1j * (GRIP_UP + (held - climbed) * rung))[:, ::-1]
    hands -= 0.4j * (1 - ramp(below, 0.5, 1.5))[:, None]
    bend, lean = 2 * np.arccos(np.minimum(abs(hands) / ARM, 0.98)), 0.14
    arms = Arms(passage.within(-0.65, 0.15), np.angle(1j * hands) - bend / 2 + lean, 0.05, bend)
    return Posture(weight[:, None] * (-0.15, 0, -0.11), lean * weight, feet, arms)


def _swim(passage: Passage) -> Posture:
    """A breaststroke, with the head over the recorded course."""
    weight, phase = passage.within(0, WADING), math.tau * passage.times[:, None] / STROKE
    prone, drawn = PRONE * weight, (1 + np.cos(phase + 2.0)) / 2
    shift = weight[:, None] * ((-0.1, 0, AFLOAT) + 0.025 * np.cos(phase - 2.6) * (0, 0, 1))
    # The legs trail from the hips, so they sink and swing back with them.
    legs = -1j * np.exp(-1j * prone[:, None]) * (0.8 - 0.3 * drawn * weight[:, None])
    ahead, up = shift[:, :1] + legs.real, shift[:, 2:] + 0.83 + legs.imag
    aside = 0.13 + 0.07 * (1 + np.cos(phase + 0.9)) * weight[:, None]
    feet = Feet(passage.within(0, WADING / 4), ahead, aside, up, -(1.9 - 0.3 * drawn) * weight[:, None])
    arms = Arms(weight, 1.75 + 0.85 * np.cos(phase), 0.25 + 0.45 * np.sin(phase), 1.0 - 0.85 * np.cos(phase - 0.5))
    return Posture(shift, prone, feet, arms)


POSTURES: dict[Kind, Callable[[Passage], Posture]] = {
    Kind.JUMP: _leap,
    Kind.DROP: _leap,
    Kind.LADDER: _climb,
    Kind.SWIM: _swim,
    Kind.STEP: _leap,
}
