"""How far an automatic door is open, from where people are in a Recording."""

import math

import numpy as np

from .device_settings import DoorSettings
from .recording import Recording

STOREY = 1.0  # m over or under its sill within which a door notices feet
BODY = 0.4  # m from the leaves within which someone is in the doorway
SPRINT = 10.0  # m/s: at up to this nobody gets through between two samples
EASING = 0.3  # the share of the opening time in which the leaves gather speed, and lose it
BLOCK = 1_000_000  # positions that are looked at in one go


def openness(recording: Recording, matrix: np.ndarray, door: DoorSettings, rate: float) -> np.ndarray:
    """0 to 1 on each of the shot's frames, at `rate`. `matrix` leads from the world to the door, which lies along X."""
    times = np.arange(math.ceil(recording.seconds * rate) + 1) / rate
    gaps, easing = _gaps(recording, matrix, door.width), int(EASING * door.opening * rate / 2)
    slack = 1 / recording.rate + (easing + 2) / rate
    is_near, is_inside = gaps < door.range, gaps < BODY + SPRINT / recording.rate / 2
    is_wanted = _within(np.flatnonzero(is_near) / recording.rate, times, 0, door.stay + 1 / recording.rate)
    is_wanted |= _within(np.flatnonzero(is_inside) / recording.rate, times, door.opening + slack, slack)
    shares, most = is_wanted.astype(float), 1 / ((1 - EASING) * door.opening * rate)
    for frame in range(1, len(shares)):
        shares[frame] = min(max(shares[frame], shares[frame - 1] - most), shares[frame - 1] + most)
    return np.convolve(np.pad(shares, easing, "edge"), np.ones(2 * easing + 1), "valid") / (2 * easing + 1)


def _gaps(recording: Recording, matrix: np.ndarray, width: float) -> np.ndarray:
    """At each sample, the distance in plan from the doorway to the nearest person on its storey."""
    shift, gaps = matrix[:3, :3] @ recording.origin + matrix[:3, 3], []
    count = max(BLOCK // max(len(recording.agents), 1), 1)
    for first in range(0, len(recording.offsets), count):
        x, y, z = np.moveaxis(recording.offsets[first : first + count] @ matrix[:3, :3].T + shift, -1, 0)
        distances = np.hypot(np.maximum(np.abs(x) - width / 2, 0), y)
        gaps.append(distances.min(axis=1, where=np.abs(z) < STOREY, initial=np.inf))
    return np.concatenate(gaps)


def _within(moments: np.ndarray, times: np.ndarray, before: float, after: float) -> np.ndarray:
    """Whether each time is at most so long before one of some moments, or so long after one."""
    return np.searchsorted(moments, times + before, "right") > np.searchsorted(moments, times - after)
