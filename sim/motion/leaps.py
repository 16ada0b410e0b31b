"""A jump or a drop: a clip's take-off, flight and landing, fitted to the recorded course."""

import dataclasses
import itertools
from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..clips.clip import Clip
from ..people.footing import rolled
from ..people.keys import hermite
from ..people.library import human_clips
from ..rigs.curves import ramp, sampled
from ..rigs.inertia import Change, Pose
from ..rigs.legs import MOST_FLEX, feet_of
from ..rigs.quaternions import ACROSS, UP, about, multiply, rotate
from ..rigs.skeleton import PELVIS
from .crossing import Passage, dealt, leave_feet, move_feet, take_feet
from .walks import Body

LEAST_GROUND, LEAST_FLIGHT = 0.1, 0.15  # s: what a clip needs before and after its flight, and of it
WIND_UP, RECOVERY = 0.55, 0.6  # s: the most that is played before a take-off and after a landing
HALF_LIFE, STARTLE = 0.08, 0.12  # s: of the change to a jump, and to a fall
SOFT_KNEES = 0.055  # m that the hips are lowered, at least, when the feet land
GIVE = 0.18  # s from a landing to its lowest
SOFTEST, HARDEST, LONG_FALL = 0.15, 0.42, 3.0  # m that the hips sink after no fall, and after one so long
STOOP, SQUAT = 1.6, 0.25  # radians of lean, and m backward, for each metre that they sink more than in the clip
MOMENTUM, FASTEST = 0.18, 3.5  # s over which the hips gather and lose the flight's speed, up to so many m/s
PUSH = 0.13  # s before a take-off in which the heels rise as in the clip
TUCKING = 0.2  # s in which the feet go over from the floor to the clip
FLEXING, SUPPLE = 0.08, 16  # s in which knees come unlocked; the lower the power, the sooner a leg stops stretching


class Jump(NamedTuple):
    clip: Clip  # with no travel and no rise, as the course has those
    take_off: float  # s
    landing: float
    depth: float  # m that its hips sink after the landing
    pitch: float  # radians, of its feet at the take-off


def flight_of(clip: Clip) -> tuple[float, float] | None:
    """The longest time with no foot planted, if the clip stands before it and after it."""
    spans = sorted(itertools.chain(*clip.contacts))
    left = itertools.accumulate((end for _, end in spans), max)
    gaps = [(leaving, landing) for leaving, (landing, _) in zip(left, spans[1:], strict=False)]
    whole = [
        gap for gap in gaps if LEAST_GROUND <= gap[0] <= gap[1] - LEAST_FLIGHT and gap[1] <= clip.seconds - LEAST_GROUND
    ]
    return max(whole, key=lambda gap: gap[1] - gap[0], default=None)


def jump_of(character: Character, clip: Clip) -> Jump:
    if (flight := flight_of(clip)) is None:
        return jump_of(character, character.fitted(human_clips("JUMP")[0]))
    times, shifts = np.arange(len(clip.shifts)) / clip.rate, clip.shifts.copy()
    feet = feet_of(character.skeleton, character.legs, clip.rotations, shifts)
    before, after = times <= flight[0], times >= flight[1]
    for afoot in (before, after):
        shifts[afoot, :2] -= np.column_stack([feet[axis][afoot].mean(axis=1) for axis in "xy"])
        shifts[afoot, 2] -= (feet["z"][afoot] - character.legs["ankle_height"]).min()
    shifts[after, 2] = np.minimum(shifts[after, 2], -SOFT_KNEES * ramp(times[after] - flight[1], RECOVERY, 0))
    shifts = np.column_stack([np.interp(times, times[before | after], axis[before | after]) for axis in shifts.T])
    depth = -shifts[after & (times < flight[1] + RECOVERY), 2].min()
    pitch = np.clip(sampled(feet["pitch"], np.array([flight[0] * clip.rate])).mean(), -MOST_FLEX, 0)
    return Jump(dataclasses.replace(clip, shifts=shifts, is_loop=False), *flight, float(depth), float(pitch))


class Leap:
    def __init__(self, character: Character, passage: Passage) -> None:
        clip = dealt(character, "JUMP", passage)
        self._character, self.passage = character, passage
        jump = self._jump = character.kept((Jump, clip), lambda: jump_of(character, clip))
        fall = passage.path[:, 2].max() - passage.path[-1, 2]
        self._deeper = np.interp(fall, (0, LONG_FALL), (SOFTEST, HARDEST)) - jump.depth
        self.changes = [Change(passage.start - min(jump.take_off, WIND_UP) * passage.second, self._play, HALF_LIFE)]
        self.over = passage.end + RECOVERY * passage.second

    def finish(self, body: Body, times: np.ndarray, floor: np.ndarray) -> None:
        self._leave(body, times, floor)
        take_feet(self._character, body, self.passage.within(times, 0, TUCKING))
        self._unlock_knees(body, self.passage.within(times, -FLEXING / 2, FLEXING))

    def _leave(self, body: Body, times: np.ndarray, floor: np.ndarray) -> None:
        """The feet push off the floor."""
        passage, legs = self.passage, self._character.legs
        since = (times - passage.start)[:, None]
        falling = ramp(since, 0.4 * passage.seconds, 0.6 * passage.seconds)
        leave_feet(body.feet, floor * (1 - falling * UP))  # feet that reached down for the floor would lock the knees
        pushing = ramp(since, -PUSH, 0) * (1 - falling)
        pitch = pushing * np.minimum(self._jump.pitch - body.feet["pitch"], 0)
        risen = rolled(legs[0], body.feet["pitch"] + pitch) - rolled(legs[0], body.feet["pitch"])
        move_feet(body.feet, np.stack([risen.real, np.zeros_like(pitch), risen.imag], axis=-1))
        body.feet["pitch"] += pitch
        body.feet["flex"] -= pitch

    def _play(self, times: np.ndarray) -> Pose:
        passage, skeleton = self.passage, self._character.skeleton
        rotations, shifts = self._jump.clip.at(self._warped(times))
        landed = (times - passage.end) / passage.second
        sink = self._deeper * (ramp(landed, -GIVE / 3, GIVE) - ramp(landed, GIVE, RECOVERY + GIVE))
        for bone in skeleton.spine[:1]:
            rotations[:, bone] = multiply(about(ACROSS, STOOP * sink), rotations[:, bone])
        return rotations, shifts + sink[:, None] * (-SQUAT, 0, -1) + self._momentum(times)

    def _warped(self, times: np.ndarray) -> np.ndarray:
        """Times in the clip. It keeps its own pace on the ground, and a long flight lingers in its middle."""
        passage, flight = self.passage, np.array([self._jump.take_off, self._jump.landing])
        pace = min(1 / passage.second, 2 * (flight[1] - flight[0]) / passage.seconds)
        aloft = hermite(np.array([passage.start, passage.end]), flight[:, None], np.full((2, 1), pace), times)[:, 0]
        return aloft + (times - times.clip(passage.start, passage.end)) / passage.second

    def _momentum(self, times: np.ndarray) -> np.ndarray:
        """(T, 3): the course starts and stops at once, so the hips go ahead of it, and then lag behind it."""
        passage, shifts = self.passage, np.zeros((len(times), 3))
        velocities = np.diff(passage.path, axis=0) * (1, 1, 0) * (len(passage.path) - 1) / passage.seconds
        for time, change in ((passage.start, velocities[0]), (passage.end, -velocities[-1])):
            change = rotate(about(UP, -passage.facing), change / max(float(np.linalg.norm(change)) / FASTEST, 1))
            shifts += change * MOMENTUM / 4 * np.maximum(1 - np.abs(times - time) / MOMENTUM, 0)[:, None] ** 2
        return shifts

    def _unlock_knees(self, body: Body, weights: np.ndarray) -> None:
        """Draw each foot in before its leg is straight, or the knee would snap."""
        skeleton, legs = self._character.skeleton, self._character.legs
        pelvis = skeleton.joints[PELVIS]
        hips = (
            pelvis + body.shifts[:, None] + rotate(body.rotations[:, [PELVIS]], skeleton.joints[legs["thigh"]] - pelvis)
        )
        spans = np.stack([body.feet[axis] for axis in "xyz"], axis=-1) - hips
        stretch = np.linalg.norm(spans, axis=-1) / (legs["upper"] + legs["lower"])
        move_feet(body.feet, spans * (weights[:, None] * ((1 + stretch**SUPPLE) ** (-1 / SUPPLE) - 1))[..., None])


class Plunge(Leap):
    """The floor has gone: the flight and the landing of a jump, with no wind-up and no take-off."""

    def __init__(self, character: Character, passage: Passage) -> None:
        super().__init__(character, passage)
        self.changes = [Change(passage.start, self._play, STARTLE)]

    def _leave(self, body: Body, times: np.ndarray, floor: np.ndarray) -> None:
        leave_feet(body.feet, floor * (1 - UP))
