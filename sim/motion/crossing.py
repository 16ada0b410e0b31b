"""What the ways of crossing a link share. Lengths are the body's own, and times are those of the shot."""

import dataclasses
import math
from typing import NamedTuple, Protocol

import numpy as np

from ..characters import Character
from ..clips.clip import Clip
from ..jit import Rows
from ..rigs.curves import closed, ramp, sampled
from ..rigs.inertia import Change
from ..rigs.legs import feet_of
from ..rigs.quaternions import continuous, normalized
from .walks import Body

LINGER = 0.2  # m: the farthest that a foot stays behind on the floor, or goes ahead to it
MOST_POINT = 1.5 * math.pi  # the farthest that a foot pitches down, as a swimmer's does


class Passage(NamedTuple):
    """One person's time off the floor."""

    start: float  # s
    end: float
    path: np.ndarray  # (S, 3) m: places at even times from the start to the end
    facing: float  # radians, halfway
    size: float  # metres of the world in one of the body's own
    share: float  # the even draw that deals this person's clips

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def second(self) -> float:
        """Seconds of the shot in one of the body's own."""
        return math.sqrt(self.size)

    def at(self, times: np.ndarray) -> np.ndarray:
        """(T, 3) places on the path, or at its nearer end."""
        return sampled(self.path, ((times - self.start) / self.seconds).clip(0, 1) * (len(self.path) - 1))

    def within(self, times: np.ndarray, empty: float, full: float) -> np.ndarray:
        """A weight that rises between two times after the start, and falls as long before the end."""
        full = min(full, self.seconds / 2)
        return ramp(times - self.start, empty, full) * ramp(self.end - times, empty, full)


class Crossing(Protocol):
    passage: Passage
    changes: list[Change]  # to each motion that plays, in order. Heights are added to the walk's
    over: float  # s: when the walk takes over again

    def finish(self, body: Body, times: np.ndarray, floor: np.ndarray) -> None:
        """Place the feet and hands. The feet are still the walk's, and `floor` (T, 3) is where the walk is."""


def dealt(character: Character, role: str, passage: Passage) -> Clip:
    clip = character.dealt(role, passage.share)
    assert clip is not None, "a biped borrows the built-in clips"
    return clip


def looped(clip: Clip) -> Clip:
    """In place, and closed."""
    rotations = continuous(normalized(closed(clip.rotations)))
    return dataclasses.replace(clip, rotations=rotations, shifts=closed(clip.shifts), is_loop=True)


def move_feet(feet: Rows, moves: np.ndarray) -> None:
    """By (T, 3), or by (T, 2, 3) for each its own way."""
    for axis, name in enumerate("xyz"):
        feet[name] += moves[..., axis].reshape(len(feet), -1)


def leave_feet(feet: Rows, floor: np.ndarray) -> None:
    """Feet stay where they stood for the first few centimetres that the body is carried."""
    move_feet(feet, floor / (1 + (np.linalg.norm(floor, axis=1, keepdims=True) / LINGER) ** 4) ** 0.25)


def take_feet(character: Character, body: Body, weights: np.ndarray) -> None:
    """Move the walk's feet, by (T,) weights, to where the legs that play have them."""
    played = feet_of(character.skeleton, character.legs, body.rotations, body.shifts)
    for name, least in (("pitch", -MOST_POINT), ("yaw", -math.pi), ("swivel", -math.pi)):
        played[name] = (played[name] - least) % math.tau + least
    for name in ("x", "y", "z", "yaw", "pitch", "bank", "flex", "swivel"):
        body.feet[name] += weights[:, None] * (played[name] - body.feet[name])
