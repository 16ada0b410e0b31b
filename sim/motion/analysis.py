"""From an idle, a walk or a run to what the step planner needs of it: its measures, and a foot's way through a step."""

from typing import NamedTuple

import numpy as np

from ..clips.clip import Clip
from ..errors import FootfallError
from ..jit import Rows
from ..rigs.curves import closed, sampled
from ..rigs.legs import feet_of
from ..rigs.quaternions import IDENTITY, continuous, normalized
from ..rigs.skeleton import LEFT, PELVIS, RIGHT, Skeleton
from .conditioning import RUNNING_DUTY, condition, keep_clear
from .repertoire import CURVE, DONE, GAIT, SECTION, SETTLE, STAGES, SWING, SWUNG, Cycle
from .stance import ROOM

LOOP_POSES = 64
STAND_RATE = 15  # poses a second in the loop of a stand
FLAT = np.radians(1.5)  # a foot within this of its flattest bears the weight
SOONEST_FLAT, LATEST_FLAT = 0.15, 0.65  # shares of a contact between which that moment is taken
LEAST_DUTY, MOST_DUTY = 0.15, 0.75
# A stand has no steps of its own, and takes short, flat-footed ones.
SHUFFLE = {"cadence": 0.8, "duty": 0.68, "settle": 0.12, "lead": 0.3}
SHUFFLE_LIFT, SHUFFLE_PITCH = 0.035, np.radians(-11)


class Stepping(NamedTuple):
    """One foot through a stride. Times are shares of the stride."""

    landing: float
    duty: float
    settle: float
    lead: float
    curve: np.ndarray  # (3, 3 * SECTION + 1): pitch, progress and lift


def analyze(clip: Clip, legs: Rows) -> Cycle:
    """A clip of no speed is a stand."""
    count = LOOP_POSES if clip.speed else max(round(clip.seconds * STAND_RATE), 1)
    gait: Rows = np.zeros((), GAIT)
    phases, curve = np.linspace(0, 1, count + 1), np.zeros(len(STAGES), CURVE)
    feet = feet_of(clip.skeleton, legs, *clip.at(phases * clip.seconds))
    if clip.speed:
        steppings = [_stepping(clip, side, feet[:, side]) for side in (LEFT, RIGHT)]
        _measure_stride(clip, steppings, gait, curve)
        start, middle = steppings[LEFT].landing, (steppings[RIGHT].landing - steppings[LEFT].landing) % 1
        phases = start + np.interp(phases, [0, 0.5, 1], [0, np.clip(middle, 0.35, 0.65), 1])
    else:
        _measure_stand(feet, gait, curve)
        keep_clear(curve, legs[LEFT])
    left, right = feet[:, LEFT], feet[:, RIGHT]
    narrowest = (legs[LEFT]["width"] + ROOM) / 2 if gait["duty"] > RUNNING_DUTY else 0
    gait["width"] = max(np.mean(left["y"] - right["y"]) / 2, narrowest)
    gait["splay"] = np.median(left["yaw"] - right["yaw"]) / 2
    rotations, shifts = clip.at(phases * clip.seconds)
    shifts[:, 1] -= feet["y"].mean()
    shifts[:, 0] -= 0 if clip.speed else feet["x"].mean()
    rotations[:, _solved_bones(clip.skeleton)] = IDENTITY
    longest = condition(gait, curve, legs[LEFT], shifts[:, 2]) if clip.speed else 0
    rotations, shifts = normalized(closed(continuous(rotations))), closed(shifts)
    return Cycle(gait, curve, rotations, shifts, clip.seconds, clip.weight, longest)


def _measure_stand(feet: Rows, gait: Rows, curve: Rows) -> None:
    for name, value in SHUFFLE.items():
        gait[name] = value
    gait["stagger"], gait["turn"] = (
        np.mean(feet["x"][:, LEFT] - feet["x"][:, RIGHT]) / 2,
        np.median(feet["yaw"].mean(1)),
    )
    curve["progress"] = (1 - np.cos(np.pi * SWUNG)) / 2
    curve["lift"] = SHUFFLE_LIFT * np.sin(np.pi * SWUNG) ** 1.5
    curve["pitch"] = SHUFFLE_PITCH * np.sin(np.pi * np.clip((STAGES - 0.5) / 1.5, 0, 1)) ** 2


def _measure_stride(clip: Clip, steppings: list[Stepping], gait: Rows, curve: Rows) -> None:
    """Both feet take the mean of the two, which also halves a capture's noise."""
    gait["speed"], gait["cadence"], gait["stride"] = clip.speed, 1 / clip.seconds, clip.speed * clip.seconds
    for name in ("duty", "settle", "lead"):
        gait[name] = np.mean([getattr(stepping, name) for stepping in steppings])
    curve["pitch"], curve["progress"], curve["lift"] = np.mean([stepping.curve for stepping in steppings], axis=0)


def _stepping(clip: Clip, side: int, foot: Rows) -> Stepping:
    """`foot` is (LOOP_POSES + 1,) FOOT."""
    if not clip.contacts[side]:
        which = ("left", "right")[side]
        raise FootfallError(f'The {which} foot never lands in "{clip.name}": set its contacts, or give it another role')
    landing, leaving = np.array(max(clip.contacts[side], key=lambda span: span[1] - span[0])) / clip.seconds
    duty, stride = np.clip(leaving - landing, LEAST_DUTY, MOST_DUTY), clip.speed * clip.seconds

    def at(name: str, phases: np.ndarray) -> np.ndarray:
        return sampled(foot[name], (landing + phases) % 1 * LOOP_POSES)

    planted = duty * np.linspace(SOONEST_FLAT, LATEST_FLAT, SECTION)
    tilts = np.abs(at("pitch", planted))
    flat = np.median(planted[tilts < tilts.min() + FLAT], keepdims=True)
    phases = np.interp(STAGES, [0, SWING, SETTLE, DONE], [flat[0], duty, 1, 1 + flat[0]])
    pitch, swinging = at("pitch", phases) - at("pitch", flat), np.clip(phases, duty, 1)
    ahead, height = at("x", swinging) + stride * swinging, at("z", swinging)
    progress = (ahead - ahead[0]) / (ahead[-1] - ahead[0])
    lift = height - height[0] - progress * (height[-1] - height[0])
    return Stepping(landing, duty, flat[0], (flat + at("x", flat) / stride)[0], np.array([pitch, progress, lift]))


def _solved_bones(skeleton: Skeleton) -> list[int]:
    """The bones from the pelvis to each toe, which the leg IK sets."""
    bones = []
    for leg in skeleton.legs:
        bone = leg.toe
        while bone != PELVIS:
            bones.append(bone)
            bone = skeleton.parents[bone]
    return bones
