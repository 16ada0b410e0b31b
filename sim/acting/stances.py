"""A clip on the whole of a standing body. The feet stay where they stand, and take the clip's steps from there."""

import functools
from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..clips.clip import Clip
from ..jit import Rows
from ..motion.walks import Body
from ..rigs.curves import ramp, sampled
from ..rigs.kinematics import forward_kinematics
from ..rigs.legs import STRAIGHTEST, feet_of
from ..rigs.paws import FORE, HIND, paws_of
from ..rigs.quaternions import ACROSS, about, multiply, rotate
from ..rigs.skeleton import PELVIS
from .layers import Playing, Stack, Timing
from .masks import may_spin

CREEP, ROCKING, USUALLY = 0.06, 0.12, 80  # m; radians; % of frames: a foot within these is held still
# One that is planted throughout may creep twice as far.
SHIFTED, STEP_LIFT = (0.005, 0.03), 0.05  # m: from how far off a foot is lifted to step back, and how high
DRAGGING = (0.02, 0.3)  # m/s between which a foot that is not planted is lifted clear
DIP = 0.5  # radians of pitch up to which its heel and toes are kept clear too
TURN_WORTH = 0.15  # m that a radian of a foot's yaw counts as
STEP_REACH = 0.45  # m up or down from where it stood
PLAN = ("x", "y", "yaw")


class Playback(NamedTuple):
    clip: Clip
    zero: float  # s of the shot at which the clip starts
    second: float  # s of the shot in one of the clip's

    def at(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.clip.at((times - self.zero) / self.second)

    def frames(self, times: np.ndarray) -> np.ndarray:
        clip, own = self.clip, (times - self.zero) / self.second
        return clip.rate * (own % clip.seconds if clip.is_loop else np.clip(own, 0, clip.seconds))


class Footwork(NamedTuple):
    feet: Rows  # (F, L) FOOT
    is_planted: np.ndarray  # (F, L)
    is_still: bool  # no foot moves


def footwork_of(character: Character, clip: Clip) -> Footwork:
    def make() -> Footwork:
        measure = paws_of if clip.skeleton.is_quadruped else feet_of
        feet = measure(clip.skeleton, character.legs, clip.rotations, clip.shifts)
        times, is_planted = np.arange(len(feet)) / clip.rate, np.zeros(feet.shape, bool)
        for leg, spans in enumerate(clip.contacts):
            for start, end in spans:
                is_planted[:, leg] |= ((times >= start) & (times <= end)) | (times + clip.seconds <= end)
        rocking = np.percentile(np.abs(feet["pitch"] - np.median(feet["pitch"], axis=0)), USUALLY, axis=0)
        creeps = np.ptp(ankles(feet), axis=0).max(axis=1) / (1 + is_planted.all(axis=0))
        still = (creeps < CREEP) & (rocking < ROCKING)
        feet[:, still], is_planted[:, still] = feet[0, still], True
        feet["z"][:, still], feet["pitch"][:, still] = character.legs["ankle_height"][still], 0
        feet["bank"][:, still] = feet["flex"][:, still] = 0
        speeds = (
            np.linalg.norm(np.diff(ankles(feet)[..., :2], axis=0, append=ankles(feet)[-1:, :, :2]), axis=2) * clip.rate
        )
        clear = character.legs["ankle_height"] + STEP_LIFT * ramp(speeds, *DRAGGING) / 2  # some clips drag their feet
        if not clip.skeleton.is_quadruped:
            clear += ramp(speeds, *DRAGGING) * _dips(character.legs, feet)
        feet["z"] = np.where(is_planted, feet["z"], np.maximum(feet["z"], clear))
        return Footwork(feet, is_planted, bool(still.all()))

    return character.kept((Footwork, clip), make)


def _dips(legs: Rows, feet: Rows) -> np.ndarray:
    """(F, L) m by which a pitched foot's heel or tip is lower than a flat sole would be."""
    pitch = feet["pitch"].clip(-DIP, DIP)
    tips = -legs["ball"] * np.sin(pitch) - (legs["tip"] - legs["ball"]) * np.sin(pitch + feet["flex"]).clip(None, 0)
    return np.maximum(tips, -legs["heel"] * np.sin(pitch)) - legs["ankle_height"] * (1 - np.cos(pitch))


def ankles(feet: Rows) -> np.ndarray:
    """(..., 3), a view."""
    return feet.view(float).reshape(*feet.shape, -1)[..., :3]


def feet_at(feet: Rows, frames: np.ndarray) -> Rows:
    return sampled(feet.view(float), frames).view(feet.dtype)


def overreach(legs: Rows, body: Body) -> np.ndarray:
    """(T,) m by which the pelvis is too high for a leg to reach its foot."""
    pelvis, hips = (np.column_stack([legs[f"{name}_{axis}"] for axis in "xyz"]) for name in ("pelvis", "hip"))
    spans = pelvis + body.shifts[:, None] + rotate(body.rotations[:, PELVIS, None], hips) - ankles(body.feet)
    reach = STRAIGHTEST * (legs["upper"] + legs["lower"])
    upright = np.sqrt(np.maximum(reach**2 - spans[..., 0] ** 2 - spans[..., 1] ** 2, (reach / 2) ** 2))
    return np.maximum((spans[..., 2] - upright).max(axis=1), 0)


def at_peak(character: Character, playback: Playback, start: float) -> tuple[np.ndarray, np.ndarray]:
    """The forward kinematics of one frame: the peak of a Stance that begins at `start`."""
    clip, entry = playback.clip, round(float(playback.frames(np.array([start]))[0]))
    middle = ankles(footwork_of(character, clip).feet)[entry].mean(axis=0) * (1, 1, 0)
    rotations, shifts = clip.at(np.array([clip.peak]))
    return forward_kinematics(clip.skeleton, rotations, shifts - middle)


class Stance(Playing):
    """`weights` (B,) are 0 for the bones that are left as they are below, such as an arm that carries something."""

    def __init__(self, stack: Stack, timing: Timing, playback: Playback, weights: np.ndarray) -> None:
        super().__init__(stack, timing)
        self.playback, self._kept = playback, np.flatnonzero(weights == 0)
        self._legs, self.spin = self.actor.character.legs, (self.start, self.end) if may_spin(playback.clip) else None

    def played(self, body: Body, times: np.ndarray) -> Body:
        rotations, shifts = self.playback.at(times)
        rotations[:, self._kept] = body.rotations[:, self._kept]
        steps, middle = self._steps
        moves, feet = feet_at(steps, self.playback.frames(times)), body.feet.copy()
        feet.view(float)[:] += moves.view(float)
        shifts = shifts - middle
        shifts[:, :2] += ankles(body.feet)[..., :2].mean(axis=1)
        shifts[:, 2] += moves["ground"].mean(axis=1)
        played = Body(body.places, body.facings, rotations, shifts, feet)
        if self.skeleton.is_quadruped:
            self._follow_slope(played, body.feet)
        else:
            shifts[:, 2] -= overreach(self._legs, played)
        return played

    def resumed(self, body: Body, times: np.ndarray) -> Body:
        """Feet that the clip has left elsewhere step back, one after the other."""
        _, _, leave, end = self.timing
        moves, feet = feet_at(self._steps[0], self.playback.frames(np.array([leave])))[0], body.feet.copy()
        gaps = np.hypot(moves["x"], moves["y"]) + TURN_WORTH * np.abs(moves["yaw"])
        order = [leg for leg in np.argsort(-moves["z"]) if gaps[leg] > 0]
        count = max(sum(gaps > SHIFTED[0]), 1)
        for place, leg in enumerate(sorted(order, key=lambda leg: gaps[leg] <= SHIFTED[0])):
            shares = np.clip((times - leave) / (end - leave) * count - min(place, count - 1), 0, 1)
            left = 1 - ramp(shares, 0.15, 0.85)
            for name in PLAN:
                feet[name][:, leg] += left * moves[name][leg]
            lift = STEP_LIFT * ramp(gaps[leg], *SHIFTED) + abs(moves["ground"][leg]) / 2
            feet["z"][:, leg] += left * moves["ground"][leg] + lift * np.sin(np.pi * shares) ** 2
        resumed = body._replace(feet=feet, shifts=body.shifts.copy())
        if order and not self.skeleton.is_quadruped:
            resumed.shifts[:, :2] += (ankles(feet) - ankles(body.feet))[..., :2].mean(axis=1)
            resumed.shifts[:, 2] -= np.maximum(overreach(self._legs, resumed) - overreach(self._legs, body), 0)
        return resumed

    def _follow_slope(self, body: Body, standing: Rows) -> None:
        """A quadruped's back slopes as the ground does from its hind feet to its fore feet."""
        soles = ankles(standing) - np.outer(self._legs["ankle_height"], (0, 0, 1))
        hind, fore = soles[:, HIND].mean(axis=1), soles[:, FORE].mean(axis=1)
        tilts = about(ACROSS, -np.arctan2(fore[:, 2] - hind[:, 2], fore[:, 0] - hind[:, 0]))
        middle, pelvis = (hind + fore) / 2, self.skeleton.joints[PELVIS]
        body.rotations[:, PELVIS] = multiply(tilts, body.rotations[:, PELVIS])
        body.shifts[:] = middle + rotate(tilts, pelvis + body.shifts - middle * (1, 1, 0)) - pelvis

    @functools.cached_property
    def _steps(self) -> tuple[Rows, np.ndarray]:
        """What each frame of the clip adds to the standing feet, and the middle of the clip's feet as it comes in."""
        footwork = footwork_of(self.actor.character, self.playback.clip)
        entry = float(self.playback.frames(np.array([self.start]))[0])
        steps, first = footwork.feet.copy(), feet_at(footwork.feet, np.array([entry]))[0]
        for name in PLAN:
            steps[name] -= first[name]
        steps["z"] -= self._legs["ankle_height"]
        if not footwork.is_still:
            standing = self.below(np.array([self.start]))
            points = self.actor.to_floor(standing, ankles(standing.feet) + ankles(steps) * (1, 1, 0))
            rises = (self.actor.ground(points, STEP_REACH) - standing.places[0, 2]) / self.actor.size
            for leg, is_planted in enumerate(footwork.is_planted.T):
                if len(frames := np.flatnonzero(is_planted)):
                    ground = np.interp(np.arange(len(steps)), frames, rises[frames, leg])
                    steps["ground"][:, leg] = ground - ground[round(entry)]
            steps["z"] += steps["ground"]
        return steps, np.array([first["x"].mean(), first["y"].mean(), 0])
