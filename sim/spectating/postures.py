"""Tables of a character's postures, which the layers make on a stand-in of size 1 at a seat on level ground.

Each depends on its clip and its seat's height alone, and never on who asked for it first.
"""

import dataclasses
import functools
from typing import Any, NamedTuple, cast

import numpy as np

from ..acting.actor import FOREVER, LEDGE, Actor
from ..acting.anatomy import SIGNS, anatomy_of
from ..acting.gaze import touching
from ..acting.gestures import ROAMING, arrange, plainest_idle
from ..acting.layers import Solving, Stack, Timing
from ..acting.masks import free_weights, looped, may_spin, use_of, weights_of
from ..acting.seats import SITTING_UP, Resting, Sitting, seat_for
from ..acting.stances import Playback, Stance, footwork_of, overreach
from ..acts import ACT, Mask
from ..characters import Character
from ..clips.clip import Clip
from ..floor import Piece
from ..floor.surface import Surface, surface_of
from ..motion.walks import Body
from ..recording import AGENT, Recording
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import UP
from ..rigs.skeleton import LEFT, RIGHT
from .columns import FEET, HEED, RESTS, ROTATIONS, SHIFT

HEIGHT_STEP = 0.04  # the body's m between the heights of seats that have tables of their own
RISE_ROWS = 25  # from standing to seated
LOOP_RATE = 15  # rows a second, of a seated or standing loop
SITTING_SECONDS = 20.0  # of the stand-in's act
LAID = 0.7  # share of the way down by which the hands rest

RUN = np.dtype(  # consecutive rows that are played over time
    [
        ("first", np.int64),
        ("count", np.int64),
        ("seconds", float),  # the body's own, from the first to the last
        ("is_loop", np.bool_),
    ],
    align=True,
)

SITTING = np.dtype(
    [
        ("rise", RUN),  # over one second, from standing to the first posture of the seated loop
        ("loop", RUN),  # what the seated loop adds to that
        ("idle", RUN),  # what standing adds to the first posture of the rise
        ("upright", np.int64),  # the row that sitting up for a gesture adds
        ("gap", float),  # the body's m from the seat's edge to the origin of character space
        ("eyes", float, (2, 3)),  # m in character space: where they are, standing and seated
    ],
    align=True,
)

PLAYING = np.dtype(
    [
        ("run", RUN),
        ("seated", np.int64),  # the row that holds each column's weight in one who sits
        ("standing", np.int64),
    ],
    align=True,
)


class Sat(NamedTuple):
    clip: Clip
    level: int  # the seat's height, in steps of HEIGHT_STEP


class Played(NamedTuple):
    clip: Clip
    mask: Mask
    hand: int | None  # that is asked for


class _Level(NamedTuple):
    """All that the layers ask of a floor."""

    origin: np.ndarray
    surface: Surface


class Postures:
    """All tables of one character, in one array that grows."""

    def __init__(self, character: Character) -> None:
        self._character, self._skeleton = character, character.skeleton
        self.rows = np.zeros((0, ROTATIONS + 4 * len(character.skeleton.names)), np.float32)
        agents = np.zeros(1, AGENT)
        agents["height"] = character.skeleton.height
        alone = Recording(1, np.zeros(3), np.zeros((1, 1, 3), np.float32), np.zeros((1, 1), np.float32), agents, {})
        self._actor = Actor(character, alone, cast(Piece, _Level(alone.origin, surface_of(LEDGE))), 0)
        self.sitting, self.playing = functools.cache(self._sitting), functools.cache(self._playing)

    def _sitting(self, sat: Sat) -> tuple[Any, ...]:
        """A SITTING."""
        clip, act = looped(sat.clip), np.zeros(1, ACT)[0]
        act["point"][2], act["start"], act["end"] = sat.level * HEIGHT_STEP, -SITTING_SECONDS, SITTING_SECONDS
        held = Playback(dataclasses.replace(clip, is_loop=False), 0, 1)
        seat = seat_for(self._actor, act, clip)._replace(keys=(-1, 0, FOREVER, FOREVER + 1), playback=held)
        stack, upright = (
            Stack(self._actor, functools.partial(self._standing, seat.mark.place[0])),
            clip.seconds + 2 * SITTING_UP,
        )
        stack.add(Sitting(stack, seat, [(upright - SITTING_UP, FOREVER)]))
        if self._skeleton.arms:
            stack.add(Resting(stack, seat, []))
        stack.add(Solving(stack, -FOREVER, FOREVER))
        times = np.r_[np.linspace(-1, 0, RISE_ROWS), _times_of(clip, LOOP_RATE), upright]
        body = stack.top()(times)
        rows = self._rows_of(body)
        rows[:, RESTS:HEED] = ramp(seat.shares(times), 0, LAID)[:, None]
        rise, changes = rows[:RISE_ROWS], rows[RISE_ROWS:] - rows[RISE_ROWS]
        joints = forward_kinematics(self._skeleton, body.rotations, body.shifts)[0][[0, RISE_ROWS], self._skeleton.head]
        eyes = joints + UP * (anatomy_of(self._skeleton).eye - self._skeleton.joints[self._skeleton.head])
        runs = self._run(rise, 1, False), self._run(changes[:-1], clip.seconds, True), self._idle
        return *runs, self._added(changes[-1:]), seat.mark.place[0], eyes

    def _playing(self, played: Played) -> tuple[Any, ...]:
        """A PLAYING."""
        clip, sides, spared = arrange(*played)
        seated = self._weights(weights_of(clip, played.mask, sides), sides, is_whole=False)
        is_whole = played.mask == Mask.AUTO and use_of(clip).travel < ROAMING and not may_spin(clip)
        standing = self._weights(free_weights(self._skeleton, spared), sides, is_whole) if is_whole else seated
        body = self._stance(clip, clip.rate)
        rows = self._rows_of(body)
        touches = touching(self._skeleton, *forward_kinematics(self._skeleton, body.rotations, body.shifts))
        rows[:, HEED] = 1 - max((touches[side].mean() for side in sides), default=0)
        return self._run(rows, clip.seconds, clip.is_loop), self._added(seated), self._added(standing)

    @functools.cached_property
    def _idle(self) -> tuple[Any, ...]:
        clip = looped(plainest_idle(self._character))
        rows = self._rows_of(self._stance(clip, LOOP_RATE))
        return self._run(rows - rows[0], clip.seconds, True)

    def _stance(self, clip: Clip, rate: float) -> Body:
        stack, times = Stack(self._actor, functools.partial(self._standing, 0)), _times_of(clip, rate)
        timing, weights = Timing(0, 1, FOREVER, FOREVER), np.ones(len(self._skeleton.names))
        return Stance(stack, timing, Playback(clip, 0, 1), weights).played(stack.top()(times), times)

    def _standing(self, ahead: float, times: np.ndarray) -> Body:
        """Still, with the feet side by side."""
        idle, legs, zeros = plainest_idle(self._character), self._character.legs, np.zeros(len(times))
        own = footwork_of(self._character, idle).feet[0]
        feet = np.zeros((len(times), len(own)), own.dtype)
        feet["y"], feet["yaw"] = (np.multiply(SIGNS, np.ptp(own[name]) / 2) for name in ("y", "yaw"))
        feet["z"] = legs["ankle_height"]
        rotations, shifts = idle.at(zeros)
        shifts[:, :2] -= own["x"].mean(), own["y"].mean()
        body = Body(np.outer(zeros + ahead, (1, 0, 0)), zeros, rotations.astype(np.float32), shifts, feet)
        shifts[:, 2] -= overreach(legs, body)
        return body

    def _rows_of(self, body: Body) -> np.ndarray:
        rows = np.zeros((len(body.shifts), self.rows.shape[1]))
        signs = np.where((body.rotations * anatomy_of(self._skeleton).middles).sum(axis=2, keepdims=True) < 0, -1, 1)
        rows[:, SHIFT:FEET], rows[:, FEET:RESTS], rows[:, HEED] = body.shifts, body.feet.view(float), 1
        rows[:, ROTATIONS:] = (signs * body.rotations).reshape(len(rows), -1)
        return rows

    def _weights(self, bones: np.ndarray, sides: frozenset[int], is_whole: bool) -> np.ndarray:
        return np.r_[np.full(RESTS, is_whole), LEFT in sides, RIGHT in sides, 1, np.repeat(bones, 4)][None]

    def _run(self, rows: np.ndarray, seconds: float, is_loop: bool) -> tuple[Any, ...]:
        return self._added(rows), len(rows), max(seconds, 1 / LOOP_RATE), is_loop

    def _added(self, rows: np.ndarray) -> int:
        self.rows = np.concatenate([self.rows, rows], dtype=np.float32)
        return len(self.rows) - len(rows)


def postures_of(character: Character) -> Postures:
    return character.kept(Postures, lambda: Postures(character))


def _times_of(clip: Clip, rate: float) -> np.ndarray:
    return np.linspace(0, clip.seconds, max(round(clip.seconds * rate), 1) + 1)
