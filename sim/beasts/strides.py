"""From a quadruped's clip to its measures and its loops. Each leg's loop runs by its own step, apart from the trunk."""

import math
from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..clips.clip import Clip
from ..clips.signals import smoothed
from ..errors import FootfallError
from ..jit import Rows
from ..motion.analysis import LOOP_POSES, STAND_RATE
from ..motion.repertoire import CURVE, SETTLE, STAGES, SWING, SWUNG
from ..rigs.curves import blurred, closed, ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.lineage import branch
from ..rigs.paws import own_bones
from ..rigs.quaternions import AHEAD, IDENTITY, UP, continuous, mixed, normalized, rotate

LIFTS = 0.5  # the phase of a leg's loop at which its foot leaves the ground. It lands at 0
LEAST_DUTY, MOST_DUTY = 0.1, 0.75
WALKING_DUTY = 0.58  # the most to which a short contact in a walk is drawn out
OVERLAP = 0.08  # share of a stride for which one foot of a walk stays down after the next has landed
LEAVING, LANDING = np.radians([-55, -10]), np.radians([-12, 6])  # the range of a paw's pitch as it does each
JOINING = 0.25  # share of a swing at each end in which the clip's foot goes over to the planted one
BRAKING, OVERSHOOT = 0.07, 0.3  # s in which a foot gathers speed and loses it, unless the body goes so many m sooner
ROUNDING = 4  # poses: the radius over which a swing and its leg are smoothed
LEAST_LIFT = 0.035  # m


class Stride(NamedTuple):
    """One clip. A stand has a speed of 0, and neither steps nor curves."""

    speed: float  # m/s
    seconds: float
    landings: np.ndarray  # (4,) shares of a stride after the first leg's
    duties: np.ndarray  # (4,) shares of a stride for which each foot is on the ground
    places: np.ndarray  # (4, 2) m: each ankle in the middle of its contact, in character space
    curves: Rows  # (4, 3 * SECTION + 1) CURVE
    rotations: np.ndarray  # (F, B, 4); the last frame repeats the first
    shifts: np.ndarray  # (F, 3) m


def study_stand(character: Character, clip: Clip) -> Stride:
    rotations, shifts = clip.at(np.linspace(0, clip.seconds, max(round(clip.seconds * STAND_RATE), 1) + 1))
    places = forward_kinematics(clip.skeleton, rotations, shifts)[0][:, character.legs["foot"], :2].mean(axis=0)
    for paw in character.legs["foot"]:
        rotations[:, branch(clip.skeleton, paw)[1:]] = IDENTITY
    steps, curves = np.zeros(len(places)), np.zeros((len(places), len(STAGES)), CURVE)
    return Stride(0, clip.seconds, steps, steps, places, curves, _looped(rotations), closed(shifts))


def study_stride(character: Character, clip: Clip) -> Stride:
    phases, skeleton, length = np.linspace(0, 1, LOOP_POSES + 1), clip.skeleton, clip.speed * clip.seconds
    landings, duties = _contacts(character, clip)
    rotations, shifts = clip.at((landings[0] + phases) * clip.seconds)
    places, curves = np.zeros((len(landings), 2)), np.zeros((len(landings), len(STAGES)), CURVE)
    for limb, (paw, duty) in enumerate(zip(character.legs, duties, strict=True)):
        own, own_shifts = clip.at((landings[limb] + np.interp(phases, [0, LIFTS, 1], [0, duty, 1])) * clip.seconds)
        joints, turns = (part[:, paw["foot"]] for part in forward_kinematics(skeleton, own, own_shifts))
        places[limb], swinging = joints[phases <= LIFTS, :2].mean(axis=0), phases >= LIFTS
        curves[limb]["pitch"] = _pitch(turns[swinging])
        _trace_swing(curves[limb], joints[swinging] - places[limb, 0] * AHEAD, length, duty, (1 - duty) * clip.seconds)
        toes, bones = branch(skeleton, paw["foot"])[1:], own_bones(skeleton, limb)
        own[:, toes] = mixed(IDENTITY, own[:, toes], _airborne((phases - LIFTS) / (1 - LIFTS))[:, None])
        rotations[:, bones] = smoothed(continuous(own[:, bones]), ROUNDING / 2, True)
    loop = _looped(rotations), closed(shifts)
    return Stride(clip.speed, clip.seconds, (landings - landings[0]) % 1, duties, places, curves, *loop)


def _looped(rotations: np.ndarray) -> np.ndarray:
    return normalized(closed(continuous(rotations)))


def _contacts(character: Character, clip: Clip) -> tuple[np.ndarray, np.ndarray]:
    """When each leg lands and for how long, as shares of the stride.

    A walker's foot that hovers on its way back is taken to be planted, and a walk never hangs in the air.
    """
    for spans, paw in zip(clip.contacts, character.legs["foot"], strict=True):
        if not spans:
            bone = clip.skeleton.names[paw]
            raise FootfallError(
                f'"{bone}" never lands in the clip "{clip.name}": give it a contact, or set another Role'
            )
    starts, ends = np.transpose([max(spans, key=np.ptp) for spans in clip.contacts]) / clip.seconds
    middles, duties = (starts + ends) / 2, np.maximum(ends - starts, LEAST_DUTY)
    if clip.role == "WALK":
        ankles = forward_kinematics(clip.skeleton, clip.rotations, clip.shifts)[0][:, character.legs["foot"], 0]
        duties = np.maximum(duties, np.minimum(np.ptp(ankles, axis=0) / (clip.speed * clip.seconds), WALKING_DUTY))
        away = np.abs((np.linspace(0, 1, LOOP_POSES)[:, None] - middles + 0.5) % 1 - 0.5)
        duties += max((2 * away - duties).min(axis=1).max() + OVERLAP, 0)
    duties = np.minimum(duties, MOST_DUTY)
    return middles - duties / 2, duties


def _airborne(swing: np.ndarray) -> np.ndarray:
    return ramp(swing, 0, JOINING) - ramp(swing, 1 - JOINING, 1)


def _through_swing(values: np.ndarray) -> np.ndarray:
    """At each stage of a step, with the corners of hand-set keys rounded off."""
    line = np.linspace(values[0], values[-1], len(values))
    rest = values - line
    rounded = blurred(np.concatenate([-rest[:0:-1], rest, -rest[-2::-1]]), ROUNDING)[len(rest) - 1 : 2 * len(rest) - 1]
    return np.interp(SWUNG, np.linspace(0, 1, len(values)), line + rounded)


def _pitch(turns: np.ndarray) -> np.ndarray:
    """Of a paw from lying flat, through a swing in which it has these turns, to lying flat again."""
    pitch = _through_swing(np.unwrap(np.arctan2(rotate(turns, AHEAD)[:, 2], rotate(turns, UP)[:, 2])))
    pitch -= math.tau * round(pitch[-1] / math.tau)
    pitch += (np.clip(pitch[0], *LEAVING) - pitch[0]) * (1 - ramp(SWUNG, 0, 2 * JOINING))
    pitch += (np.clip(pitch[-1], *LANDING) - pitch[-1]) * ramp(SWUNG, 1 - 2 * JOINING, 1)
    return pitch * np.minimum(STAGES / SWING, 1) ** 2 * (1 - ramp(STAGES, SETTLE, STAGES[-1]))


def _trace_swing(curve: Rows, ankles: np.ndarray, length: float, duty: float, seconds: float) -> None:
    """The clip's way past the body, joined to footprints that are a stride's `length` apart."""
    ahead, height = _through_swing(ankles[:, 0]), _through_swing(ankles[:, 2] - ankles[0, 2])
    ahead += length * (1 - duty) * SWUNG - ahead[0]
    ahead += (length - ahead[-1]) * ramp(SWUNG, 0, 1)
    braking = min(BRAKING / seconds, OVERSHOOT / length, JOINING)
    moves = np.diff(ahead, prepend=0)
    moves = np.maximum(moves, 0) * ramp(SWUNG, -braking, braking) * (1 - ramp(SWUNG, 1 - braking, 1 + braking / 2))
    curve["progress"] = np.cumsum(moves) / moves.sum()
    curve["lift"] = np.maximum(height - curve["progress"] * height[-1], LEAST_LIFT * np.sin(np.pi * SWUNG) ** 2)
