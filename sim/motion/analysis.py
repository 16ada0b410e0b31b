"""Clip analysis: speed, foot contacts and the best loop, from the motion alone."""

from typing import NamedTuple

import numpy as np

from ..errors import FootfallError
from ..jit import Rows
from .legs import measure_legs
from .quaternions import ACROSS, AHEAD, IDENTITY, UP, continuous, normalized, rotate
from .repertoire import CURVE, DONE, GAIT, SECTION, SETTLE, SWING, Loops, Repertoire
from .skeleton import LEFT, PELVIS, RIGHT, Clip, Leg, Skeleton, forward_kinematics

RATE = 240  # frames a second at which contacts are timed
LOOP_POSES = 64
STAND_RATE = 15  # poses a second in the loop of a stand
STANDING = 0.1  # m/s: a clip that is slower is a stand
LOW = 0.012  # m above its lowest: a point of the sole may be on the ground
SLIP = 0.25  # of the clip's speed: such a point is planted if it moves less
FLICKER = 0.05  # s: a contact, or a gap in one, that is shorter is noise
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


def build_repertoire(skeleton: Skeleton, clips: list[Clip]) -> Repertoire:
    cycles = sorted((analyze(skeleton, clip) for clip in clips), key=lambda cycle: float(cycle.gait["speed"]))
    gaits: Rows = np.stack([cycle.gait for cycle in cycles]) if cycles else np.zeros(0, GAIT)
    if len(gaits) < 2 or np.count_nonzero(gaits["speed"] == 0) != 1:
        raise FootfallError("A character needs one clip in which it stands and at least one in which it walks")
    gaits["first"] = np.cumsum(gaits["count"] + 1) - gaits["count"] - 1
    tables = [cycle.rotations.reshape(len(cycle.rotations), -1) for cycle in cycles]
    means = np.array([table[:-1].mean(axis=0) for table in tables])
    loops = Loops(np.concatenate(tables), np.concatenate([cycle.shifts for cycle in cycles]), means)
    return Repertoire(skeleton, measure_legs(skeleton), gaits, np.stack([cycle.curve for cycle in cycles]), loops)


def analyze(skeleton: Skeleton, clip: Clip) -> Cycle:
    rotations, shifts = _in_place(clip)
    joints, turns = forward_kinematics(skeleton, rotations, shifts)
    feet = [_stepping(skeleton, leg, joints, turns) for leg in skeleton.legs]
    speed = _ground_speed(feet)
    gait, curve, frames = _stand(feet) if speed < STANDING else _stride(clip.name, feet, speed, rotations)
    if speed < STANDING:
        shifts[:, :2] -= np.mean([foot.ankle[:, :2] for foot in feet], axis=(0, 1))
    gait["width"] = np.mean(feet[LEFT].ankle[:, 1] - feet[RIGHT].ankle[:, 1]) / 2
    gait["splay"] = np.median(feet[LEFT].yaw - feet[RIGHT].yaw) / 2
    gait["seconds"], gait["count"] = (frames[-1] - frames[0]) / RATE, len(frames) - 1
    rotations[:, _solved_bones(skeleton)] = IDENTITY
    return Cycle(gait, curve, normalized(_closed(_at(rotations, frames))), _closed(_at(shifts, frames)))


def _in_place(clip: Clip) -> tuple[np.ndarray, np.ndarray]:
    """The clip at RATE, less the steady part of its root motion."""
    frames = np.arange(0, len(clip.shifts) - 1 + 1e-6, clip.rate / RATE)
    shifts = _at(clip.shifts, frames)
    shifts[:, 0] -= np.polyval(np.polyfit(frames, shifts[:, 0], 1), frames)
    shifts[:, 1] -= shifts[:, 1].mean()
    return normalized(_at(continuous(clip.rotations), frames)), shifts


def _stepping(skeleton: Skeleton, leg: Leg, joints: np.ndarray, turns: np.ndarray) -> Stepping:
    ankle, ball = skeleton.joints[[leg.foot, leg.toe]]
    heel, tip = (ankle * (1 - UP) + AHEAD * ahead for ahead in (leg.heel, leg.tip))
    points = ((leg.foot, heel), (leg.toe, ball * (1 - UP)), (leg.toe, tip))
    sole = [joints[:, bone] + rotate(turns[:, bone], point - skeleton.joints[bone]) for bone, point in points]
    ahead, across, up = (rotate(turns[:, leg.foot], axis) for axis in (AHEAD, ACROSS, UP))
    pitch, yaw = np.unwrap(np.arctan2(ahead[:, 2], up[:, 2])), np.arctan2(-across[:, 0], across[:, 1])
    return Stepping(joints[:, leg.foot], np.stack(sole, axis=1), pitch, yaw)


def _low(foot: Stepping) -> np.ndarray:
    return foot.sole[..., 2] < np.percentile(foot.sole[..., 2], 5, axis=0) + LOW


def _ground_speed(feet: list[Stepping]) -> float:
    """How fast the ground passes under the body."""
    return (
        -float(np.median(np.concatenate([np.gradient(foot.sole[..., 0], axis=0)[_low(foot)] for foot in feet]))) * RATE
    )


def _contacts(foot: Stepping, speed: float) -> tuple[np.ndarray, np.ndarray]:
    """The frames at which the foot lands, and those at which it leaves."""
    slip = np.linalg.norm(np.gradient(foot.sole, axis=0) * RATE + speed * AHEAD, axis=2)
    planted = (_low(foot) & (slip < SLIP * speed)).any(axis=1)
    reach = round(FLICKER * RATE)
    planted = np.convolve(np.pad(planted, reach, "edge"), np.ones(2 * reach + 1), "valid") > reach
    changes = np.diff(planted.astype(int))
    return np.flatnonzero(changes > 0) + 1, np.flatnonzero(changes < 0)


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
    return gait, curve, np.linspace(0, last, max(2, round(last / RATE * STAND_RATE) + 1))


def _stride(name: str, feet: list[Stepping], speed: float, rotations: np.ndarray) -> tuple[Rows, Rows, np.ndarray]:
    """The stride between two landings of the left foot whose ends are most alike, and its frames by phase."""
    (landings, leavings), (others, _) = (_contacts(foot, speed) for foot in feet)
    if len(landings) < 2:
        raise FootfallError(f'The clip "{name}" holds no whole stride: use one in which each foot lands twice')
    best = np.abs(np.diff(rotations[landings], axis=0)).sum(axis=(1, 2)).argmin()
    start, end = landings[best : best + 2]
    leaving, length = leavings[leavings >= start][0], end - start
    between = others[(others > start) & (others < end)]
    middle = between[0] if len(between) else (start + end) / 2
    foot, gait = feet[LEFT], np.zeros((), GAIT)
    tilt = np.abs(foot.pitch[start:leaving])
    flat = start + int(np.median(np.flatnonzero(tilt < tilt.min() + FLAT)))
    gait["speed"], gait["cadence"], gait["stride"] = speed, RATE / length, speed * length / RATE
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
    curve["pitch"] = _at(foot.pitch, np.where(frames > end, frames - end + start, frames)) - foot.pitch[flat]
    frames = np.clip(frames, leaving, end)
    ahead, height = _at(foot.ankle[:, 0], frames) + speed * frames / RATE, _at(foot.ankle[:, 2], frames)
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


def _at(values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    whole = np.clip(frames.astype(int), 0, max(len(values) - 2, 0))
    share = (frames - whole).reshape(-1, *[1] * (values.ndim - 1))
    return values[whole] * (1 - share) + values[np.minimum(whole + 1, len(values) - 1)] * share


def _closed(loop: np.ndarray) -> np.ndarray:
    """Spread the gap between a loop's ends over its length."""
    return loop - np.multiply.outer(np.linspace(-0.5, 0.5, len(loop)), loop[-1] - loop[0])
