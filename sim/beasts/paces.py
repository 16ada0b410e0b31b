"""The gaits of one animal, by speed. It keeps to one over a range of speeds, and changes to the next at its end."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..characters import Character, by_weight
from ..clips.clip import Clip
from ..jit import Rows
from ..motion.conditioning import keep_clear
from ..motion.repertoire import GAIT, Cycle, Loops, Repertoire, loops_of
from ..motion.styles import by_speed
from ..rigs.paws import own_bones
from ..roles import GAIT_ROLES
from .strides import MOST_DUTY, Stride, study_stand, study_stride

AMBLE = 0.45  # of a walk's speed: below it, the walk fades into the stand
WORTH = 1.25  # the least ratio of a gait's speed to that of the one before
CHANGEOVER = 1.05  # the ratio of speeds, each way, over which two gaits are blended
TOP_SPEED = 2.0  # times that of the fastest clip, up to which it is stretched
STRIDE_POWERS = (0.45, 0.3)  # a stride goes by these powers of the speed: below the clip's, and above
WALKING = 0.45  # the least mean duty of a gait that keeps its own when it is hurried
SHUFFLE = 0.55  # of a walk's lift and curl, in a step on the spot

BEAT = np.dtype(  # one leg in one gait
    [
        ("landing", float),  # share of a stride after the first leg's, within half a stride of the gait before
        ("duty", float),  # share for which it is on the ground
        ("x", float),  # m: its ankle in the middle of that, in character space
        ("y", float),
    ]
)


class Paces(NamedTuple):
    """Rows by speed, into which a mix is a fractional index. The first is the stand."""

    gaits: Rows  # (G,) GAIT: the speed and the cadence
    beats: Rows  # (4, G) BEAT
    curves: Rows  # (4 * G, 3 * SECTION + 1) CURVE: one leg's after another's
    trunk: Repertoire  # of all bones
    legs: tuple[tuple[list[int], Repertoire], ...]  # each leg's own bones, and theirs


def paces_of(character: Character, style: float, idle: float) -> Paces:
    """For two even draws."""
    groups = character.kept(by_speed, lambda: [one for role in GAIT_ROLES for one in by_speed(character.offered(role))])
    clips = (by_weight(character.offered("IDLE"), idle), *(by_weight(group, style) for group in groups))
    return character.kept((Paces, clips), lambda: _make_paces(character, clips[0], clips[1:]))


def _make_paces(character: Character, idle: Clip, clips: Sequence[Clip]) -> Paces:
    stand, strides = study_stand(character, character.fitted(idle)), list[Stride]()
    for clip in map(character.fitted, clips):
        if not strides or clip.speed > WORTH * strides[-1].speed:
            strides.append(study_stride(character, clip))
    changes = [math.sqrt(slower.speed * faster.speed) for slower, faster in itertools.pairwise(strides)]
    slowest = [AMBLE * strides[0].speed, *(change * CHANGEOVER for change in changes)]
    fastest = [*(change / CHANGEOVER for change in changes), TOP_SPEED * strides[-1].speed]
    rows = [
        _at_speed(character, stride, speed)
        for stride, low, high in zip(strides, slowest, fastest, strict=True)
        for speed in sorted({low, stride.speed, high})
    ]
    rows.insert(0, _shuffle(character, stand, rows[0]))
    gaits = np.zeros(len(rows), GAIT)
    gaits["speed"], gaits["cadence"] = [row.speed for row in rows], [1 / row.seconds for row in rows]
    beats = np.zeros((len(character.legs), len(rows)), BEAT)
    beats["landing"] = np.unwrap([row.landings for row in rows], period=1, axis=0).T
    beats["duty"] = np.transpose([row.duties for row in rows])
    beats["x"], beats["y"] = np.transpose([row.places for row in rows])
    curves = np.stack([row.curves for row in rows], axis=1).reshape(beats.size, -1)
    idles = [study_stand(character, character.fitted(clip)) for clip in character.offered("IDLE")]
    weights = [clip.weight for clip in character.offered("IDLE")]

    def repertoire(bones: list[int]) -> Repertoire:
        return Repertoire(gaits, curves, _loops(rows, [1] * len(rows), bones), _loops(idles, weights, bones))

    legs = tuple((bones, repertoire(bones)) for bones in (own_bones(character.skeleton, limb) for limb in range(4)))
    return Paces(gaits, beats, curves, repertoire(list(range(len(character.skeleton.names)))), legs)


def _at_speed(character: Character, stride: Stride, speed: float) -> Stride:
    """A foot goes as far past the body in a shorter stride, and in a run's longer one, so the body keeps its height."""
    ratio = speed / stride.speed
    scale = ratio ** STRIDE_POWERS[int(ratio > 1)]
    is_walk = stride.duties.mean() > WALKING
    return stride._replace(
        speed=speed,
        seconds=stride.seconds * scale / ratio,
        duties=np.minimum(stride.duties / (min(scale, 1) if is_walk else scale), MOST_DUTY),
        curves=_lowered(character, stride.curves, math.sqrt(min(scale, 1))),
    )


def _shuffle(character: Character, stand: Stride, walk: Stride) -> Stride:
    """The stand's body, with low steps in the order of the walk."""
    rotations, shifts = (np.stack([part.mean(axis=0)] * 2) for part in (stand.rotations, stand.shifts))
    curves = _lowered(character, walk.curves, SHUFFLE)
    return walk._replace(speed=0, places=stand.places, curves=curves, rotations=rotations, shifts=shifts)


def _lowered(character: Character, curves: Rows, share: float) -> Rows:
    curves = curves.copy()
    curves["pitch"] *= share
    curves["lift"] *= share
    for curve, paw in zip(curves, character.legs, strict=True):
        keep_clear(curve, paw)
    return curves


def _loops(strides: Sequence[Stride], weights: Sequence[float], bones: list[int]) -> Loops:
    pairs = zip(strides, weights, strict=True)
    return loops_of([Cycle(None, None, one.rotations[:, bones], one.shifts, one.seconds, part) for one, part in pairs])
