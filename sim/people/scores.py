"""The notation of the built-in clips: a Score has keys by time for each part of the body, and `perform` plays it.

Times are in seconds, lengths in metres and angles in degrees. A turn is (to the left, forward, left side up).
"""

import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..clips.clip import Clip, Spans
from ..clips.signals import wave
from ..jit import Rows
from ..rigs.curves import ramp
from ..rigs.legs import FOOT, MOST_FLEX, solve_legs
from ..rigs.quaternions import IDENTITY, continuous, inverse, mixed, multiply
from ..rigs.skeleton import PELVIS
from .footing import LEGS, angles, headroom, rolled
from .hands import HANG, Hand, Triple, pose_arm
from .human import SIDES, human_skeleton
from .keys import eased, shares

STAND = (0.025, 0, 0.01)  # the hips: over the arches, and as high as the legs allow
STRAIGHT = (0, 0, 0)
LEAST_KNEE, SOFTNESS = 7, 0.0015  # degrees; m over which one leg takes the hips over from the other
BREATH = 3.9  # s
SPINE_SHARES, NECK_SHARE = (0.3, 0.33, 0.37), 0.42  # of the chest's turn, and of the head's
ARM_LAGS = (-0.02, 0, 0.03, 0.075)  # s by which the collarbone, upper arm, forearm and hand follow their keys
SETTLING, OVERSHOOT = 0.14, 0.13  # s; share of the travel in that time by which a part swings past its key
EYE_LEAD, EYE_SHARE = 0.2, 0.7  # s by which the eyes are ahead of the head
WOBBLES = (0.17, 0.31, 0.53)  # a second: the slow waves that keep a body from freezing
WOBBLE_HEAD, WOBBLE_CHEST, WOBBLE_HIPS = 0.55, 0.25, 0.0018  # of each wave
PLANTED = 1e-4  # m: the farthest that a planted foot is from the ground, or from where it was


class Foot(NamedTuple):
    """Where the ankle would be over if the foot lay flat. A pitched foot rolls on its heel or its toes."""

    ahead: float = 0
    out: float = 0.1
    up: float = 0
    pitch: float = 0  # toes up
    splay: float = 9  # toes out
    point: float = 0  # toes down, about the ankle


class Score(NamedTuple):
    name: str
    seconds: float
    hips: Mapping[float, Triple] = {0: STAND}  # from the neutral stand; they go no higher than the legs reach
    stance: Mapping[float, float] = {0: 0}  # the weight is on the left leg at 1, and on the right at -1
    pelvis: Mapping[float, Triple] = {0: STRAIGHT}
    chest: Mapping[float, Triple] = {0: STRAIGHT}  # from the pelvis
    head: Mapping[float, Triple] = {0: STRAIGHT}
    left: Mapping[float, Hand] = {0: HANG}
    right: Mapping[float, Hand] = {0: HANG}
    left_foot: Mapping[float, Foot] = {0: Foot()}
    right_foot: Mapping[float, Foot] = {0: Foot()}
    level: float = 0.8  # share of the chest's turn that the head takes back
    slack: float = 1  # scales lag and overshoot
    life: Mapping[float, float] = {0: 1}  # scales breath and wobble
    rate: int = 30  # frames a second
    is_loop: bool = True
    weight: float = 1  # these three are the Clip's
    peak: float = 0
    prop: str = ""

    @property
    def period(self) -> float | None:
        return self.seconds if self.is_loop else None


def perform(score: Score, role: str) -> Clip:
    skeleton, times = human_skeleton(), np.linspace(0, score.seconds, round(score.seconds * score.rate) + 1)
    rotations, rate = np.tile(IDENTITY, (len(times), len(skeleton.names), 1)), (len(times) - 1) / score.seconds
    shifts = _pose_trunk(score, times, rotations)
    prints = np.stack([eased(keys, times, score.period) for keys in (score.left_foot, score.right_foot)], axis=1)
    feet = _feet(Foot(*np.moveaxis(prints, -1, 0)))
    room = np.pad(headroom(rotations, shifts, feet, LEAST_KNEE), ((0, 0), (0, 1)))
    shifts[:, 2] -= SOFTNESS * np.logaddexp.reduce(-room / SOFTNESS, axis=1)
    solve_legs(LEGS, feet, rotations, shifts)
    for side, keys in enumerate((score.left, score.right)):
        lagged = _echoes(times - score.slack * np.array(ARM_LAGS)[:, None])
        mixes = _followed(score, shares(keys, lagged, score.period)).reshape(len(ARM_LAGS), len(times), -1)
        pose_arm(side, list(dict.fromkeys(keys.values())), mixes, rotations, shifts)
    contacts = tuple(_contacts(prints[:, side], times) for side in range(2))
    facts = {"is_loop": score.is_loop, "weight": score.weight, "peak": score.peak, "prop": score.prop}
    return Clip(score.name, role, skeleton, rate, continuous(rotations), shifts, contacts, **facts)  # type: ignore[arg-type]


def _echoes(times: np.ndarray) -> np.ndarray:
    """The times, then those a little earlier, then those earlier again, in one row."""
    return np.concatenate([times.ravel() - echo * SETTLING for echo in range(3)])


def _followed(score: Score, echoes: np.ndarray) -> np.ndarray:
    """Follow-through: what has just been moving goes on a little, and settles back."""
    now, earlier, earliest = np.split(echoes, 3)
    return now + score.slack * OVERSHOOT * (earlier - earliest)


def _pose_trunk(score: Score, times: np.ndarray, rotations: np.ndarray) -> np.ndarray:
    """Write the pelvis, spine, neck, head and eyes. Returns the hips' shifts."""
    skeleton, period = human_skeleton(), score.period
    life, stance = eased(score.life, times, period), eased(score.stance, times, period)
    breath = life * wave(times * max(round(score.seconds / BREATH), 1) / score.seconds)[:, None]
    wobbles = life * _wobbles(score, times)
    chest, head = (_followed(score, eased(keys, _echoes(times), period)) for keys in (score.chest, score.head))
    glance = EYE_SHARE * (eased(score.head, times + EYE_LEAD, period) - eased(score.head, times, period))

    # The hip rises over the leg that bears the weight, and the shoulders tip the other way.
    whole = rotations[:, PELVIS] = angles(*(eased(score.pelvis, times, period) + stance * (3, 0, 3.5)).T)
    chest = chest + stance * (-2, 0, -5.5) + breath * (0, 0.7, 0) + WOBBLE_CHEST * wobbles[0]
    for bone, share in zip(skeleton.spine, SPINE_SHARES, strict=True):
        rotations[:, bone] = angles(*(share * chest).T)
        whole = multiply(whole, rotations[:, bone])
    looking = multiply(mixed(IDENTITY, inverse(whole), score.level), angles(*(head + WOBBLE_HEAD * wobbles[1]).T))
    neck = rotations[:, skeleton.neck[0]] = mixed(IDENTITY, looking, NECK_SHARE)
    rotations[:, skeleton.head] = multiply(inverse(neck), looking)
    rotations[:, list(skeleton.eyes)] = angles(*(glance * (1, 1, 0)).T)[:, None]
    return eased(score.hips, times, period) + stance * (0, 0.04, 0) + WOBBLE_HIPS * wobbles[2] * (1, 1, 0)


def _wobbles(score: Score, times: np.ndarray) -> np.ndarray:
    """(3, T, 3) sums of waves that fit the clip's length, and differ from clip to clip."""
    phases = np.random.default_rng(zlib.crc32(score.name.encode())).random((len(WOBBLES), 3, 1, 3))
    laps = np.ceil(np.array(WOBBLES) * score.seconds)[:, None, None, None]
    return wave(phases + laps * times[:, None] / score.seconds).sum(axis=0)


def _feet(prints: Foot) -> Rows:
    """(T, 2) FOOT, from a Foot of such arrays."""
    signs, pitch = np.array([sign for _, sign in SIDES]), np.radians(prints.pitch)
    feet, ankles = np.zeros(pitch.shape, FOOT), rolled(LEGS[0], pitch)
    feet["pitch"], feet["yaw"] = pitch - np.radians(prints.point), signs * np.radians(prints.splay)
    feet["x"] = prints.ahead + ankles.real * np.cos(feet["yaw"])
    feet["y"] = signs * prints.out + ankles.real * np.sin(feet["yaw"])
    feet["z"] = prints.up + ankles.imag
    feet["flex"] = np.clip(-pitch, 0, MOST_FLEX) * (1 - ramp(np.abs(prints.up), 0, 0.1))
    return feet


def _contacts(prints: np.ndarray, times: np.ndarray) -> Spans:
    ahead, out, up, *_ = prints.T
    is_planted = np.hypot(np.diff(ahead), np.diff(out)) + np.abs(up[:-1]) + np.abs(up[1:]) < PLANTED
    edges = times[np.flatnonzero(np.diff(is_planted, prepend=False, append=False))]
    return tuple((start, end) for start, end in edges.reshape(-1, 2).tolist())
