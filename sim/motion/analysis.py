"""Clip analysis: speed, foot contacts and the best loop, from the motion alone."""

from typing import NamedTuple

import numpy as np

from ..clips.clip import Clip
from ..jit import Rows
from ..rigs.curves import closed, sampled
from ..rigs.kinematics import forward_kinematics
from ..rigs.legs import measure_legs
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, normalized, rotate
from ..rigs.skeleton import LEFT, PELVIS, RIGHT, Leg, Skeleton
from .repertoire import CURVE, DONE, GAIT, SECTION, SETTLE, SWING, Loops, Repertoire

RATE = 240  # frames a second at which contacts are timed
LOOP_POSES = 64
STAND_RATE = 15  # poses a second in the loop of a stand
FLAT = np.radians(1.5)  # a foot within this of its flattest bears the weight
# A stand has no steps of its own, and takes short, flat-footed ones.
SHUFFLE = {"cadence": 0.8, "duty": 0.68, "settle": 0.12, "lead": 0.3}
SHUFFLE_LIFT, SHUFFLE_PITCH = 0.035, np.radians(-11)


class Cycle(NamedTuple):
    gait: Rows  # () GAIT
    curve: Rows  # (3 * SECTION + 1,) CURVE
    rotations: np.ndarray  # (count + 1, B, 4)
    shifts: np.ndarray  # (count + 1, 3)


class Stepping(NamedTuple):
    """One foot through a clip that is held in place."""

    ankle: np.ndarray  # (F, 3) m
    sole: np.ndarray  # (F, 3, 3) m: heel, ball and tip
    pitch: np.ndarray  # (F,) radians
    yaw: np.ndarray  # (F,) radians


def build_repertoire(clips: list[Clip]) -> Repertoire:
    """Of a stand and then one or more walks and runs, all on one skeleton."""
    skeleton, cycles = clips[0].skeleton, [analyze(clip) for clip in sorted(clips, key=lambda clip: clip.speed)]
    gaits: Rows = np.stack([cycle.gait for cycle in cycles])
    gaits["first"] = np.cumsum(gaits["count"] + 1) - gaits["count"] - 1
    tables = [cycle.rotations.reshape(len(cycle.rotations), -1) for cycle in cycles]
    means = np.array([table[:-1].mean(axis=0) for table in tables])
    loops = Loops(np.concatenate(tables), np.concatenate([cycle.shifts for cycle in cycles]), means)
    return Repertoire(skeleton, measure_legs(skeleton), gaits, np.stack([cycle.curve for cycle in cycles]), loops)


def analyze(clip: Clip) -> Cycle:
    skeleton, rate = clip.skeleton, RATE if clip.speed else STAND_RATE
    times = np.linspace(0, clip.seconds, max(round(clip.seconds * rate), 1) + 1)
    rotations, shifts = clip.at(times)
    joints, turns = forward_kinematics(skeleton, rotations, shifts)
    feet = [_stepping(skeleton, leg, joints, turns) for leg in skeleton.legs]
    gait, curve, frames = _stride(clip, feet) if clip.speed else _stand(feet)
    if not clip.speed:
        shifts[:, :2] -= np.mean([foot.ankle[:, :2] for foot in feet], axis=(0, 1))
    gait["width"] = np.mean(feet[LEFT].ankle[:, 1] - feet[RIGHT].ankle[:, 1]) / 2
    gait["splay"] = np.median(feet[LEFT].yaw - feet[RIGHT].yaw) / 2
    gait["seconds"], gait["count"] = clip.seconds, len(frames) - 1
    rotations[:, _solved_bones(skeleton)] = IDENTITY
    return Cycle(gait, curve, normalized(closed(sampled(rotations, frames))), closed(sampled(shifts, frames)))


def _stepping(skeleton: Skeleton, leg: Leg, joints: np.ndarray, turns: np.ndarray) -> Stepping:
    ankle, ball = skeleton.joints[[leg.foot, leg.toe]]
    heel, tip = (ankle * (1 - UP) + AHEAD * ahead for ahead in (leg.heel, leg.tip))
    points = ((leg.foot, heel), (leg.toe, ball * (1 - UP)), (leg.toe, tip))
    sole = [joints[:, bone] + rotate(turns[:, bone], point - skeleton.joints[bone]) for bone, point in points]
    ahead, across, up = (rotate(turns[:, leg.foot], axis) for axis in (AHEAD, ACROSS, UP))
    pitch, yaw = np.unwrap(np.arctan2(ahead[:, 2], up[:, 2])), np.arctan2(-across[:, 0], across[:, 1])
    return Stepping(joints[:, leg.foot], np.stack(sole, axis=1), pitch, yaw)


def _stand(feet: list[Stepping]) -> tuple[Rows, Rows, np.ndarray]:
    gait, curve = np.zeros((), GAIT), np.zeros(3 * SECTION + 1, CURVE)
    for name, value in SHUFFLE.items():
        gait[name] = value
    stages = np.linspace(0, DONE, len(curve))
    swing = np.clip(stages - SWING, 0, 1)
    curve["progress"] = (1 - np.cos(np.pi * swing)) / 2
    curve["lift"] = SHUFFLE_LIFT * np.sin(np.pi * swing) ** 1.5
    curve["pitch"] = SHUFFLE_PITCH * np.sin(np.pi * np.clip((stages - 0.5) / 1.5, 0, 1)) ** 2
    last = len(feet[LEFT].pitch) - 1
    return gait, curve, np.arange(last + 1.0)


def _stride(clip: Clip, feet: list[Stepping]) -> tuple[Rows, Rows, np.ndarray]:
    """A stride's measures, the left foot's curve, and its frames by phase."""
    start, end, speed = 0, len(feet[LEFT].pitch) - 1, clip.speed
    leaving, length = round(clip.contacts[LEFT][0][1] / clip.seconds * end), end
    middle = clip.contacts[RIGHT][0][0] / clip.seconds * end
    foot, gait = feet[LEFT], np.zeros((), GAIT)
    tilt = np.abs(foot.pitch[start:leaving])
    flat = start + int(np.median(np.flatnonzero(tilt < tilt.min() + FLAT)))
    gait["speed"], gait["cadence"], gait["stride"] = speed, 1 / clip.seconds, speed * clip.seconds
    gait["duty"], gait["settle"] = (leaving - start) / length, (flat - start) / length
    gait["lead"] = gait["settle"] + foot.ankle[flat, 0] / gait["stride"]
    frames = np.interp(np.linspace(0, 1, LOOP_POSES + 1), [0, 0.5, 1], [start, middle, end])
    return gait, _curve(foot, speed, (start, flat, leaving, end)), frames


def _curve(foot: Stepping, speed: float, events: tuple[int, int, int, int]) -> Rows:
    """The foot from lying flat, through its swing, to lying flat again."""
    start, flat, leaving, end = events
    curve = np.zeros(3 * SECTION + 1, CURVE)
    stages = np.linspace(0, DONE, len(curve))
    frames = np.interp(stages, [0, SWING, SETTLE, DONE], [flat, leaving, end, end + flat - start])
    curve["pitch"] = sampled(foot.pitch, np.where(frames > end, frames - end + start, frames)) - foot.pitch[flat]
    frames = np.clip(frames, leaving, end)
    ahead, height = sampled(foot.ankle[:, 0], frames) + speed * frames / RATE, sampled(foot.ankle[:, 2], frames)
    curve["progress"] = (ahead - ahead[0]) / (ahead[-1] - ahead[0])
    curve["lift"] = height - height[0] - curve["progress"] * (height[-1] - height[0])
    return curve


def _solved_bones(skeleton: Skeleton) -> list[int]:
    """The bones from the pelvis to each toe, which the leg IK sets."""
    bones = []
    for leg in skeleton.legs:
        bone = leg.toe
        while bone != PELVIS:
            bones.append(bone)
            bone = skeleton.parents[bone]
    return bones
