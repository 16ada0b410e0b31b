"""Uncut takes whose facts are known: the built-in clips, laid out as a capture stage would record them."""

from dataclasses import replace

import numpy as np

from footfall.sim.clips.clip import Motion
from footfall.sim.people.library import human_clips
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import AHEAD, IDENTITY, UP, about, from_vectors, mixed, multiply, rotate


def gait(role, speed):
    return min(human_clips(role), key=lambda clip: abs(clip.speed - speed))


def played(clip, seconds, rate=30, start=0.0, travels=True, name="Take 001"):
    times = start + np.arange(round(seconds * rate) + 1) / rate
    rotations, shifts = clip.at(times)
    return Motion(name, clip.skeleton, rate, rotations, shifts + np.outer(times - start, AHEAD) * clip.speed * travels)


def cycle(clip, frames, start=0.0, repeats=True, name="Take 001"):
    motion = played(clip, clip.seconds, frames / clip.seconds, start, False, name)
    return motion if repeats else replace(motion, rotations=motion.rotations[:-1], shifts=motion.shifts[:-1])


def placed(motion, heading, spot=(0, 0, 0)):
    """`heading` is one angle, or one for each frame."""
    turns, rotations = about(UP, np.broadcast_to(heading, len(motion.shifts))), motion.rotations.copy()
    rotations[:, 0] = multiply(turns, rotations[:, 0])
    steps = rotate(turns, np.diff(motion.shifts, axis=0, prepend=np.zeros((1, 3))))
    return replace(motion, rotations=rotations, shifts=steps.cumsum(axis=0) + spot)


def between_stands(motion, seconds=1.5):
    count, stand = round(seconds * motion.rate), human_clips("IDLE")[0].rotations[0]
    shares = np.clip((np.arange(count) / count - 0.7) / 0.3, 0, 1)[:, None]
    before, after = (mixed(stand, motion.rotations[end], shares) for end in (0, -1))
    first, last = (motion.shifts[end] * np.hstack([np.ones((count, 2)), shares]) for end in (0, -1))
    rotations = np.concatenate([before, motion.rotations, after[::-1]])
    return replace(motion, rotations=rotations, shifts=np.concatenate([first, motion.shifts, last[::-1]]))


def after_a_t_pose(motion):
    rotations, shifts = motion.rotations.copy(), motion.shifts.copy()
    rotations[0], shifts[0] = IDENTITY, 0
    for arm, angle in zip(motion.skeleton.arms, (1.4, -1.4), strict=True):
        rotations[0, arm.upper] = about(AHEAD, angle)
    return replace(motion, rotations=rotations, shifts=shifts)


def noisy(motion, radians=0.004, metres=0.001):
    random = np.random.default_rng(3)
    jitter = from_vectors(random.normal(0, radians, (*motion.rotations.shape[:2], 3)))
    shifts = motion.shifts + random.normal(0, metres, motion.shifts.shape)
    return replace(motion, rotations=multiply(motion.rotations, jitter), shifts=shifts)


def carried(clip, bone, point):
    """(F, 3): a point of the neutral stand as it goes with a bone."""
    joints, turns = forward_kinematics(clip.skeleton, clip.rotations, clip.shifts)
    return joints[:, bone] + rotate(turns[:, bone], np.asarray(point) - clip.skeleton.joints[bone])


def soles(clip, side):
    """(F, 3, 3): heel, ball and tip, over ground that lies still."""
    leg = clip.skeleton.legs[side]
    (x, y, _), ball = clip.skeleton.joints[leg.foot], clip.skeleton.joints[leg.toe] * (1, 1, 0)
    points = ((leg.foot, (x + leg.heel, y, 0)), (leg.toe, ball), (leg.toe, (x + leg.tip, y, 0)))
    travel = np.outer(np.arange(len(clip.shifts)) / clip.rate, AHEAD) * clip.speed
    return np.stack([carried(clip, *point) + travel for point in points], axis=1)
