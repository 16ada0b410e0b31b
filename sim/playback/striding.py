"""Strides in a schedule. The phase goes by distance, and each step takes the stride that keeps it with the bake's."""

import functools
import itertools
import math

import numpy as np

from ..characters import Character
from ..motion.moments import FIDGET
from .gaits import GESTURE_STRIDES, Pace, Swing, gait_clip
from .paths import Path
from .rehearsals import Gesture
from .spells import SHORTEST, Spell

PAUSE = (
    0.75  # of the body's seconds between two swings, from which it stands. A beast's one leg is given four times that
)
STEP_FADE, STOP_FADE = 0.2, 0.25  # s
IN_STEP = 0.045  # strides by which the phase may be off the bake's before the stride changes
MOST_LAG = 0.12  # share of a step that is made up in one
PACE_WORTH = 0.15  # how much a wrong speed counts beside a wrong stride, each as a logarithm
ON_THE_SPOT = 0.6  # share of the shortest stride below which steps go by time


def strides(character: Character, paces: list[Pace], size: float, swings: list[Swing], path: Path) -> list[Spell]:
    """From the swings of a biped's legs, or of a beast's first."""
    pause = PAUSE * math.sqrt(size) * (4 if character.skeleton.is_quadruped else 1)
    bouts: list[list[Swing]] = []
    for swing in swings:
        if not bouts or swing.start - bouts[-1][-1].end > pause:
            bouts.append([])
        bouts[-1].append(swing)
    return [spell for bout in bouts for spell in _bout(character, paces, size, _marks(bout, path, pause), path)]


def stride_spell(character: Character, pace: Pace, start: float, end: float, *clock: float) -> Spell:
    """`clock` is the phase, and its rates by time and by distance."""

    def with_gesture(spell: Spell, gesture: Gesture, _: Spell) -> Spell:
        phase, per_second, per_metre = (part / GESTURE_STRIDES for part in clock)
        clip = functools.partial(gait_clip, character, pace, gesture)
        return spell._replace(
            clip=clip, phase=phase, per_second=per_second, per_metre=per_metre, strides=GESTURE_STRIDES
        )

    phase, per_second, per_metre = clock
    clip = functools.partial(gait_clip, character, pace)
    return Spell(start, end, clip, phase, per_second, per_metre, STEP_FADE, STOP_FADE, with_gesture, 1)


def _marks(bout: list[Swing], path: Path, pause: float) -> np.ndarray:
    """(M, 2) times, and the bake's phases then. One starts and stops with the feet side by side, as in mid-swing."""
    (first, last), marks, phase = path.times[[0, -1]], [], bout[0].leg / 2 - 1
    paces = np.linalg.norm(path.places[[1, -1]] - path.places[[0, -2]], axis=1) / (path.times[1] - first)
    goes_on = (paces > FIDGET) & (np.array([bout[0].start - first, last - bout[-1].end]) < pause)
    whole = [swing for swing in bout if first < swing.start and swing.end < last]
    for swing in (bout := whole if len(whole) > 1 else bout):
        phase += 1 - (phase - swing.leg / 2) % 1
        marks.append(np.array([swing.middle, phase]))
    if len(bout) == 1:
        return np.array([[bout[0].start, phase], [bout[0].end + STOP_FADE, phase + 0.5]])
    opening, closing = np.array([bout[0].start, marks[0][1]]), np.array([bout[-1].end, marks[-1][1]])
    before = [_carried_on(marks[0], marks[1], first), marks[0]] if goes_on[0] else [opening]
    after = [marks[-1], _carried_on(marks[-2], marks[-1], last)] if goes_on[1] else [closing]
    return np.array([*before, *marks[1:-1], *after])


def _carried_on(early: np.ndarray, late: np.ndarray, time: float) -> np.ndarray:
    """The mark at an end of a life, in a walk that was under way or that goes on."""
    return np.array([time, early[1] + (late[1] - early[1]) * (time - early[0]) / max(late[0] - early[0], SHORTEST)])


def _bout(character: Character, paces: list[Pace], size: float, marks: np.ndarray, path: Path) -> list[Spell]:
    lengths, speeds = size * np.array([pace.stride for pace in paces]), np.log([one.share * one.speed for one in paces])
    runs = np.array([pace.source.role == "RUN" for pace in paces])
    distances = np.interp(marks[:, 0], path.times, path.distances)
    spells: list[Spell] = []
    phase, level = float(marks[0, 1]), None
    for (start, early, near), (end, late, far) in itertools.pairwise(np.column_stack([marks, distances]).tolist()):
        gone, step, lag = far - near, late - early, (early - phase + 0.5) % 1 - 0.5
        if end <= start:
            continue
        if abs(gone) < ON_THE_SPOT * lengths[0] * step:
            rate, level = (step + lag) / (end - start), None
            spells.append(stride_spell(character, paces[0], start, end, phase - rate * start, rate, 0))
            phase += step + lag
            continue
        wanted = step + min(max(lag, -MOST_LAG * step), MOST_LAG * step)
        misses = np.abs(speeds - math.log(abs(gone) / (end - start) / math.sqrt(size)))
        is_other = runs != runs[misses.argmin()]  # nobody breaks into a run to keep in step
        best = int((np.abs(np.log(lengths * wanted / abs(gone))) + PACE_WORTH * misses + is_other).argmin())
        is_near = level is not None and abs(level - best) < 2 and not is_other[level]
        if level is not None and is_near and abs(gone / lengths[level] - step - lag) < IN_STEP:
            spells[-1] = spells[-1]._replace(end=end)
        else:
            level, rate = best, 1 / float(lengths[best])
            phase = late - gone * rate if start == path.times[0] else phase
            spells.append(stride_spell(character, paces[best], start, end, phase - rate * near, 0, rate))
        phase += gone / float(lengths[level])
    return spells
