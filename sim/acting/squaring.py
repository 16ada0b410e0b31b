"""Feet brought side by side, for one who idles with a foot ahead and is to sit down or squat."""

import functools

import numpy as np

from ..motion.walks import Body
from ..rigs.curves import ramp
from .anatomy import SIGNS
from .layers import Layer, Stack
from .stances import STEP_LIFT, ankles, overreach

STEP = 0.4  # s
STAGGERED = 0.1  # m of one foot ahead of the other, or out from under its hip, from which they are squared
WIDTH, SPLAY = 1.25, 0.12  # of the hips' width; radians


class Squaring(Layer):
    """They are square from `first` to `last`, and step there and back one after the other."""

    def __init__(self, stack: Stack, first: float, last: float) -> None:
        super().__init__(stack, first - 2 * STEP, last + 2 * STEP)
        self._legs = self.actor.character.legs
        self._places = np.column_stack([np.zeros(2), WIDTH * (self._legs["pelvis_y"] + self._legs["hip_y"])])

    def apply(self, body: Body, times: np.ndarray) -> Body:
        if not self._is_needed:
            return body
        feet, slack = body.feet, overreach(self._legs, body)
        shares = np.clip(np.minimum(times - self.start, self.end - times)[:, None] / STEP - (0, 1), 0, 1)
        moved = ramp(shares, 0.15, 0.85)
        ankles(feet)[..., :2] += moved[..., None] * (self._places - ankles(feet)[..., :2])
        feet["yaw"] += moved * (SPLAY * np.array(SIGNS) - feet["yaw"])
        feet["z"] += STEP_LIFT * np.sin(np.pi * shares) ** 2
        body.shifts[:, 2] -= np.maximum(overreach(self._legs, body) - slack, 0)
        return body

    @functools.cached_property
    def _is_needed(self) -> bool:
        feet = ankles(self.below(np.array([(self.start + self.end) / 2])).feet)[0]
        return bool(max(np.ptp(feet[:, 0]), np.abs(feet[:, 1] - self._places[:, 1]).max()) > STAGGERED)
