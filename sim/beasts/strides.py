"""From a quadruped's clip to its measures and its loops. Each leg's loop runs by its own step, apart from the trunk."""

import math
from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..clips.clip import Clip
from ..errors import FootfallError
from ..jit import Row, Rows
from ..motion.analysis import LOOP_POSES, STAGES, STAND_RATE, SWUNG, keep_clear
from ..motion.repertoire import CURVE, SETTLE, SWING
from ..rigs.curves import closed, ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.paws import FORE, HIND, bones_under, own_bones
from ..rigs.quaternions import AHEAD, IDENTITY, UP, continuous, mixed, normalized, rotate

LIFTS = 0.5  # the phase of a leg's loop at which its foot leaves the ground. It lands at 0
LEAST_DUTY, MOST_DUTY = 0.16, 0.75
WALKING_DUTY = 0.56  # the least in a walk, so that it never hangs in the air
LEAVING, LANDING = np.radians([-55, -10]), np.radians([-12, 6])  # the range of a paw's pitch as it does each
JOINING = 0.25  # share of a swing at each end in which the clip's foot goes over to the planted one
SOONEST, LATEST = 0.08, 0.12  # shares of a swing in which a foot gathers speed, and loses it
LEAST_LIFT = 0.035  # m


class Stride(NamedTuple):
    """One clip. A stand has a speed of 0, and neither steps nor curves."""

    speed: float  # m/s
    seconds: float
    landings: np.ndarray  # (4,) shares of a stride after the first leg's
    duties: np.ndarray  # (4,) shares of a stride for which each foot is on the ground
    places: np.ndarray  # (4, 2) m: each ankle in the middle of its contact, in character space
    curves: Rows  # (2, 3 * SECTION + 1) CURVE: the hind pair's and the fore pair's
    rotations: np.ndarray  # (F, B, 4); the last frame repeats the first
    shifts: np.ndarray  # (F, 3) m


def study_stand(character: Character, clip: Clip) -> Stride:
    rotations, shifts = clip.at(np.linspace(0, clip.seconds, max(round(clip.seconds * STAND_RATE), 1) + 1))
    places = forward_kinematics(clip.skeleton, rotations, shifts)[0][:, character.legs["foot"], :2].mean(axis=0)
    for paw in character.legs["foot"]:
        rotations[:, bones_under(clip.skeleton, paw)[1:]] = IDENTITY
    steps, curves = np.zeros(len(places)), np.zeros((2, len(STAGES)), CURVE)
    return Stride(0, clip.seconds, steps, steps, places, curves, _looped(rotations), closed(shifts))


def study_stride(character: Character, clip: Clip) -> Stride:
    phases, skeleton = np.linspace(0, 1, LOOP_POSES + 1), clip.skeleton
    landings, duties = np.array([_contact(clip, limb) for limb in range(len(skeleton.legs))]).T
    rotations, shifts = clip.at((landings[0] + phases) * clip.seconds)
    places, curves = np.zeros((len(landings), 2)), np.zeros((len(landings), len(STAGES)), CURVE)
    for limb, paw in enumerate(character.legs):
        times = (landings[limb] + np.interp(phases, [0, LIFTS, 1], [0, duties[limb], 1])) * clip.seconds
        own, own_shifts = clip.at(times)
        joints, turns = (part[:, paw["foot"]] for part in forward_kinematics(skeleton, own, own_shifts))
        places[limb] = joints[phases <= LIFTS, :2].mean(axis=0)
        swinging = phases >= LIFTS
        curves[limb] = _curve((joints + np.outer(clip.speed * times, AHEAD))[swinging], turns[swinging])
        toes, bones = bones_under(skeleton, paw["foot"])[1:], own_bones(skeleton, limb)
        own[:, toes] = mixed(IDENTITY, own[:, toes], _airborne((phases - LIFTS) / (1 - LIFTS))[:, None])
        rotations[:, bones] = own[:, bones]
    pairs = np.stack([_shared(curves[pair], character.legs[pair.start]) for pair in (HIND, FORE)])
    loop = _looped(rotations), closed(shifts)
    return Stride(clip.speed, clip.seconds, (landings - landings[0]) % 1, duties, places, pairs, *loop)


def _looped(rotations: np.ndarray) -> np.ndarray:
    return normalized(closed(continuous(rotations)))


def _contact(clip: Clip, limb: int) -> tuple[float, float]:
    """When a leg's longest contact starts and how long it lasts, as shares of the stride."""
    if not clip.contacts[limb]:
        bone = clip.skeleton.names[clip.skeleton.legs[limb].foot]
        raise FootfallError(
            f'"{bone}" never lands in the clip "{clip.name}": set its contacts, or give it another role'
        )
    start, end = np.array(max(clip.contacts[limb], key=lambda span: span[1] - span[0])) / clip.seconds
    duty = float(np.clip(end - start, WALKING_DUTY if clip.role == "WALK" else LEAST_DUTY, MOST_DUTY))
    return (start + end - duty) / 2, duty


def _airborne(swing: np.ndarray) -> np.ndarray:
    return ramp(swing, 0, JOINING) - ramp(swing, 1 - JOINING, 1)


def _curve(ankles: np.ndarray, turns: np.ndarray) -> Rows:
    """A paw from lying flat, through a swing whose ankles are given over the ground, to lying flat again."""
    curve, swing = np.zeros(len(STAGES), CURVE), np.linspace(0, 1, len(ankles))
    pitch = np.unwrap(np.arctan2(rotate(turns, AHEAD)[:, 2], rotate(turns, UP)[:, 2]))
    pitch -= math.tau * round(pitch[-1] / math.tau)
    leaving, landing = np.clip(pitch[0], *LEAVING), np.clip(pitch[-1], *LANDING)
    pitch += (leaving - pitch[0]) * (1 - ramp(swing, 0, 2 * JOINING))
    pitch += (landing - pitch[-1]) * ramp(swing, 1 - 2 * JOINING, 1)
    planted = np.minimum(STAGES / SWING, 1) ** 2 * (1 - ramp(STAGES, SETTLE, STAGES[-1]))
    curve["pitch"] = planted * np.interp(SWUNG, swing, pitch)
    ahead, height = (np.interp(SWUNG, swing, ankles[:, axis] - ankles[0, axis]) for axis in (0, 2))
    moves = np.maximum(np.diff(ahead, prepend=0), 0) * ramp(SWUNG, -SOONEST, SOONEST) * (1 - ramp(SWUNG, 1 - LATEST, 1))
    curve["progress"] = np.cumsum(moves) / moves.sum()
    curve["lift"] = np.maximum(height - curve["progress"] * height[-1], LEAST_LIFT * np.sin(np.pi * SWUNG) ** 2)
    return curve


def _shared(curves: Rows, paw: Row) -> Rows:
    """One curve for a left and a right foot."""
    curve = np.zeros(curves.shape[1], CURVE)
    for name in ("pitch", "progress", "lift"):
        curve[name] = curves[name].mean(axis=0)
    keep_clear(curve, paw)
    return curve
