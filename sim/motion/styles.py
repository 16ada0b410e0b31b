"""Which of a character's stands, walks and runs one person uses, and the paces that are made between them."""

import bisect
import functools
import itertools
import math

import numpy as np

from ..characters import Character
from ..clips.clip import Clip
from ..jit import Row
from ..rigs.measures import walking_speed
from ..rigs.quaternions import normalized
from ..roles import GAIT_ROLES
from ..settings import WALKING_SPEED
from .analysis import analyze
from .conditioning import RUNNING_DUTY, keep_clear, slack_for
from .repertoire import Cycle, Loops, Repertoire, loops_of

ALIKE = 1.3  # the ratio of speeds within which clips of one role are alternatives
# Walks and runs are stretched to the paces that are missing, so that a brisk walk is never half a run.
STROLL, BRISK = 0.6, 1.5  # m/s; times the character's usual speed, or an adult's
WORTH, NEARLY = 1.2, 1.06  # ratios of speed: the least that calls for another pace; one that makes no difference
CHANGEOVER = 1.12  # the ratio of the slowest run's speed to the fastest walk's
EASY_CADENCE = 1.05  # strides a second; beyond this and the clip's own, the body swings less, as nobody flails
STRIDE_POWER = 0.55  # a stride grows by this power of the speed
LONGER = 1.08  # times what the legs span in the clip, that they span at a higher speed
DUTY_POWERS, MOST_RUNNING_DUTY = (-0.09, -0.55), 0.44  # the powers of the speed by which duty goes: walking, running


class Styles:
    """A character's gaits in groups of about one speed, and its stands. A clip is fitted when someone needs it."""

    def __init__(self, character: Character) -> None:
        self._character, self._idles = character, character.offered("IDLE")
        self._walks, self._runs = (by_speed(character.offered(role)) for role in GAIT_ROLES)
        usual = walking_speed(character.skeleton, [clip.speed for clip in character.clips if clip.role == "WALK"])
        self.brisk = BRISK * max(usual, WALKING_SPEED)  # m/s: nobody runs who is no faster
        self._bounds = sorted({share for group in (*self._walks, *self._runs) for share in _shares(group)} | {1})
        self._idle_shares = _shares(self._idles)
        self._cycle, self._ladder = functools.cache(self._analyze), functools.cache(self._make_ladder)
        self._repertoire = functools.cache(self._make_repertoire)

    def dealt(self, style: float, runs: bool, idle: float | None) -> Repertoire:
        """For even draws. The same share is taken of every group, so that one style holds at every speed.

        With no `idle`, it is for someone who never stands for long.
        """
        stand = None if idle is None else bisect.bisect_left(self._idle_shares, idle)
        return self._repertoire(self._bounds[bisect.bisect_left(self._bounds, style)], runs, stand)

    def _analyze(self, clip: Clip) -> Cycle:
        return analyze(self._character.fitted(clip), self._character.legs)

    @functools.cached_property
    def _idle_loops(self) -> Loops:
        return loops_of([self._cycle(clip) for clip in self._idles])

    def _make_repertoire(self, style: float, runs: bool, stand: int | None) -> Repertoire:
        cycles, loops = self._ladder(style, runs)
        cycles = [self._cycle(self._idles[stand or 0]), *cycles]
        gaits, curves = np.stack([cycle.gait for cycle in cycles]), np.stack([cycle.curve for cycle in cycles])
        return Repertoire(gaits, curves, loops, loops if stand is None else self._idle_loops)

    def _make_ladder(self, style: float, runs: bool) -> tuple[list[Cycle], Loops]:
        picked = (
            [self._cycle(group[bisect.bisect_left(_shares(group), style)]) for group in groups]
            for groups in (self._walks, self._runs if runs else [])
        )
        gaits = _paces(next(picked), next(picked), self.brisk, self._character.legs[0])
        return gaits, loops_of([_shuffle(gaits[0], self._cycle(self._idles[0])), *gaits])


def styles_of(character: Character) -> Styles:
    return character.kept(Styles, lambda: Styles(character))


def by_speed(clips: tuple[Clip, ...]) -> list[list[Clip]]:
    groups: list[list[Clip]] = []
    for clip in sorted(clips, key=lambda clip: clip.speed):
        if not groups or clip.speed > ALIKE * groups[-1][0].speed:
            groups.append([])
        groups[-1].append(clip)
    return [sorted(group, key=clips.index) for group in groups]


def _shares(clips: list[Clip] | tuple[Clip, ...]) -> list[float]:
    """Where each clip's share of an even draw ends, but for the last."""
    *totals, whole = itertools.accumulate(clip.weight for clip in clips)
    return [total / (whole or 1) for total in totals]


def _speed(cycle: Cycle) -> float:
    return float(cycle.gait["speed"])


def _paces(walks: list[Cycle], runs: list[Cycle], brisk: float, leg: Row) -> list[Cycle]:
    """The gaits by speed, with paces added where the clips leave a gap. Up to the speed `brisk`, all are walks."""
    walks, runs = sorted(walks, key=_speed), sorted(runs, key=_speed)
    if _speed(walks[0]) > WORTH * STROLL:
        walks.insert(0, _stretched(walks[0], STROLL, leg))
    if brisk > NEARLY * _speed(walks[-1]):
        walks.append(_stretched(walks[-1], brisk, leg))
    jog = CHANGEOVER * _speed(walks[-1])
    faster = [run for run in runs if _speed(run) > WORTH * jog]
    if runs:
        nearest = min(runs, key=lambda run: abs(_speed(run) - jog))
        faster.insert(0, nearest if abs(_speed(nearest) / jog - 1) < NEARLY - 1 else _stretched(nearest, jog, leg))
    return [*walks, *faster]


def _stretched(cycle: Cycle, speed: float, leg: Row) -> Cycle:
    """The same style at another speed: people change their stride and their cadence about equally."""
    gait, curve, ratio = cycle.gait.copy(), cycle.curve.copy(), speed / _speed(cycle)
    longest = LONGER * cycle.longest / gait["stride"]
    scale, is_run = min(ratio**STRIDE_POWER, longest), bool(gait["duty"] < RUNNING_DUTY)
    duty = gait["duty"] * ratio ** DUTY_POWERS[is_run]
    duty = min(duty, max(MOST_RUNNING_DUTY, gait["duty"])) if is_run else max(duty, min(gait["duty"], 0.55))
    for name in ("settle", "lead", "duty"):
        gait[name] *= duty / cycle.gait["duty"]
    gait["speed"], gait["stride"] = speed, scale * gait["stride"]
    gait["cadence"] = speed / gait["stride"]
    curve["pitch"] *= min(scale, math.sqrt(scale))
    curve["lift"] *= min(scale, math.sqrt(scale))
    shifts = min(scale, 1) * cycle.shifts
    keep_clear(curve, leg)
    gait["slack"] = slack_for(gait, curve, leg, shifts[:, 2])
    mean = cycle.rotations[:-1].mean(axis=0)
    scurry = min(max(EASY_CADENCE, float(cycle.gait["cadence"])) / gait["cadence"], 1) ** 2
    rotations = normalized(mean + scurry * min(scale, math.sqrt(scale)) * (cycle.rotations - mean))
    return cycle._replace(gait=gait, curve=curve, rotations=rotations, shifts=shifts)


def _shuffle(walk: Cycle, stand: Cycle) -> Cycle:
    """The body between steps: a walker's with no swing, as tall as one who stands. An idle may have folded arms."""
    rotations, shift = normalized(walk.rotations[:-1].mean(axis=0)), stand.shifts.mean(axis=0)
    return stand._replace(rotations=np.array([rotations] * 2), shifts=np.array([shift] * 2))
