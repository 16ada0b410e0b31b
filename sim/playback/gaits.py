"""Walks and runs as shared strides of many lengths, and the steps that a posed body takes."""

import dataclasses
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..acting.actor import swiveled
from ..characters import Character, by_weight
from ..clips.clip import Clip, Spans
from ..draws import draw
from ..motion.styles import BRISK, CHANGEOVER, by_speed, styles_of
from ..poses import Poses, pose_agent
from ..rigs.kinematics import forward_kinematics
from ..rigs.lineage import branch
from ..rigs.quaternions import mixed
from ..rigs.skeleton import PELVIS
from ..roles import GAIT_ROLES
from ..settings import WALKING_SPEED
from .rehearsals import WARM_UP, Gesture, filmed, gesture_act, look_with, performs, stand_in

FASTER, RUNS = 1.29, 5  # the ratio between speeds, at which a stride grows by about 15%; how many are above a walk's
SLOWEST = 0.32  # the body's m/s, below which it would idle as it steps
SHUFFLES = (0.2, 0.42, 0.68)  # shares of the slowest stride that the shortest ones take
WATCHED, FINE = 6.0, 120  # s for which a stand-in's steps are watched, and samples a second
SWINGING, LEAST_SWING = 0.06, 0.015  # the body's m/s and m by which a foot in its swing outruns the body
PLANTED = 0.4  # share of the body's speed below which a foot is on the ground
GESTURE_STRIDES = 2  # in a clip of one who gestures on the way


class Swing(NamedTuple):
    middle: float  # s
    start: float
    end: float
    leg: int


class Pace(NamedTuple):
    """One stride, from the middle of a swing of the first leg."""

    style: float  # the even draw that deals its walks and runs
    source: Clip  # the character's own that it is most like
    speed: float  # the body's m/s at which it is rehearsed
    share: float  # of that speed and its stride, below 1 in a shuffle
    stride: float  # the body's m


def swings_of(poses: Poses, ankles: np.ndarray, times: np.ndarray) -> list[Swing]:
    """In order of time. `ankles` (T, L, 3) are in character space, and the times are even."""
    feet = poses.places[:, None] / poses.size + swiveled(ankles, poses.facings[:, None])
    body, step = np.linalg.norm(np.diff(poses.places, axis=0), axis=1) / poses.size, times[1] - times[0]
    gains, swings = np.linalg.norm(np.diff(feet, axis=0), axis=2).T - body - SWINGING * step, []
    for leg, gain in enumerate(gains):
        for first, last in runs_of(gain > 0):
            if (whole := gain[first:last].sum()) > LEAST_SWING:
                middle = gain[first:last] @ times[first:last] / whole + step / 2
                swings.append(Swing(float(middle), float(times[first]), float(times[last]), leg))
    return sorted(swings)


def runs_of(holds: np.ndarray) -> list[list[int]]:
    """The first index of each run of true values, and the one after its last."""
    return np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2).tolist()


def style_of(character: Character, look: int, most: int) -> float:
    """The even draw that stands for a look's walks and runs, of `most` at the most."""
    kept = character.kept((style_of, most), lambda: _styles(character, most))
    share = draw(look, "style")
    return kept.get(_gaits_of(character, share)) or list(kept.values())[int(share * len(kept))]


def paces_of(character: Character, style: float) -> list[Pace]:
    """By speed."""

    def make() -> list[Pace]:
        paces = [
            Pace(style, _source(character, style, speed), speed, 1, speed * _plain(character, style, speed).seconds)
            for speed in _speeds(character)
        ]
        return [paces[0]._replace(share=share, stride=share * paces[0].stride) for share in SHUFFLES] + paces

    return character.kept((paces_of, style), make)


def gait_clip(character: Character, pace: Pace, gesture: Gesture | None = None) -> Clip:
    """One stride, or GESTURE_STRIDES with a gesture."""

    def make() -> Clip:
        (style, source, speed, share, stride), strides = pace, GESTURE_STRIDES if gesture else 1
        clip = _rehearsed(character, style, speed, gesture) if gesture else _plain(character, style, speed)
        clip = _shortened(character, clip, share) if share < 1 else clip
        name = f"{source.name} at {share * speed:.2f} m per s" + (f", {gesture.clip.name}" if gesture else "")
        return dataclasses.replace(clip, name=name, role=source.role, speed=strides * stride / clip.seconds)

    return character.kept((gait_clip, pace, gesture), make)


def _brisk(character: Character) -> float:
    return BRISK * WALKING_SPEED if character.skeleton.is_quadruped else styles_of(character).brisk


def _speeds(character: Character) -> list[float]:
    """Down from the briskest walk and up from the slowest run, so that none is half of each."""
    walks = _brisk(character) / FASTER ** np.arange(math.log(_brisk(character) / SLOWEST, FASTER))[::-1]
    return [*walks.tolist(), *(CHANGEOVER * walks[-1] * FASTER ** np.arange(RUNS)).tolist()]


def _source(character: Character, style: float, speed: float) -> Clip:
    clips, role = _gaits_of(character, style), GAIT_ROLES[speed > _brisk(character)]
    if not character.skeleton.is_quadruped:
        clips = tuple(clip for clip in clips if clip.role == role) or clips
    return min(clips, key=lambda clip: abs(math.log(character.fitted(clip).speed / speed)))


def _gaits_of(character: Character, share: float) -> tuple[Clip, ...]:
    groups = character.kept(
        _gaits_of, lambda: [one for role in GAIT_ROLES for one in by_speed(character.offered(role))]
    )
    return tuple(by_weight(group, share) for group in groups)


def _styles(character: Character, most: int) -> dict[tuple[Clip, ...], float]:
    """The commonest, each with an even draw that deals it."""
    found: dict[tuple[Clip, ...], list[float]] = {}
    for share in np.arange(0.005, 1, 0.01).tolist():
        found.setdefault(_gaits_of(character, share), []).append(share)
    commonest = sorted(found.items(), key=lambda style: -len(style[1]))[:most]
    return {gaits: shares[len(shares) // 2] for gaits, shares in commonest}


def _walks_as(character: Character, style: float) -> Callable[[int], bool]:
    return lambda look: _gaits_of(character, draw(look, "style")) == _gaits_of(character, style)


def _plain(character: Character, style: float, speed: float) -> Clip:
    return character.kept((_plain, style, speed), lambda: _rehearsed(character, style, speed, None))


def _rehearsed(character: Character, style: float, speed: float, gesture: Gesture | None) -> Clip:
    if gesture:
        look = look_with(_walks_as(character, style), performs(character, gesture))
        start = WARM_UP if gesture.clip.is_loop else WARM_UP + WATCHED / 2
        actor = stand_in(character, look, speed, 3 * WARM_UP + WATCHED, gesture_act(gesture, start), cue=gesture.cue)
    else:
        look = character.kept((look_with, style), lambda: look_with(_walks_as(character, style)))
        actor = stand_in(character, look, speed, 3 * WARM_UP + WATCHED)
    skeleton, times = character.skeleton, WARM_UP + np.arange(WATCHED * FINE) / FINE
    poses = pose_agent(character, actor.recording, actor.piece, 0, times)
    ankles = forward_kinematics(skeleton, poses.rotations, poses.shifts)[0][:, [skeleton.legs[0].foot]]
    whole = [
        swing.middle for swing in swings_of(poses, ankles, times) if times[0] < swing.start < swing.end < times[-1]
    ]
    middles = np.array(whole if len(whole) > 1 else [WARM_UP, WARM_UP + 1])
    seconds = float(np.median(np.diff(middles))) * (GESTURE_STRIDES if gesture else 1)
    first = middles[np.abs(middles - WARM_UP - WATCHED / 2).argmin()]
    clip = filmed(actor, "", "", float(first), seconds, True)
    return dataclasses.replace(clip, speed=speed, contacts=_contacts(clip, speed))


def _contacts(clip: Clip, speed: float) -> tuple[Spans, ...]:
    """A foot is planted while its ankle or its toes keep up with the ground."""
    joints, contacts = forward_kinematics(clip.skeleton, clip.rotations, clip.shifts)[0], []
    for leg in clip.skeleton.legs:
        slips = np.abs(np.diff(joints[:, [leg.foot, leg.toe], 0], axis=0) * clip.rate + speed).min(axis=1)
        start = int(slips.argmax())
        runs = np.array(runs_of(np.roll(slips, -start) < PLANTED * speed)).reshape(-1, 2) + start
        runs -= len(slips) * (runs[:, :1] >= len(slips))
        contacts.append(tuple(sorted((first / clip.rate, last / clip.rate) for first, last in runs.tolist())))
    return tuple(contacts)


def _shortened(character: Character, clip: Clip, share: float) -> Clip:
    """With its hips and legs only a share of the way from a stand."""
    skeleton, stand = character.skeleton, character.fitted(character.offered("IDLE")[0])
    bones = [PELVIS, *(bone for leg in skeleton.legs for bone in branch(skeleton, leg.thigh))]
    rotations = clip.rotations.copy()
    rotations[:, bones] = mixed(stand.rotations[:1, bones].repeat(len(rotations), axis=0), rotations[:, bones], share)
    shifts = stand.shifts[0] + share * (clip.shifts - stand.shifts[0])
    return dataclasses.replace(clip, rotations=rotations, shifts=shifts)
