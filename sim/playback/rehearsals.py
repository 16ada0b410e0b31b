"""Shared clips. A stand-in of the character's own size performs each on level ground, posed as a bake would pose it.

So a clip depends on its character alone, and not on who plays it.
"""

import dataclasses
import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np

from ..acting.actor import Actor
from ..acting.feeding import head_lifts
from ..acting.gestures import AGAIN, is_meal, timed_clip
from ..acting.seats import plan_seat
from ..acts import ACT, NOTHING, SEAT_GAP, Deed
from ..characters import Character, by_weight
from ..clips.clip import Clip
from ..draws import draw
from ..floor import Piece
from ..floor.surface import Surface, surface_of
from ..poses import pose_agent
from ..recording import AGENT, Recording
from ..rigs.curves import closed
from ..rigs.quaternions import IDENTITY, continuous, normalized

RATE = 30  # samples a second of a stand-in's course, and about the frames a second of a clip
WARM_UP, LONG = 4.0, 1e4  # s before a stand-in is watched; s of an act that does not end
GROUND = np.array([(-20.0, -20, 0), (200, 0, 0), (-20, 20, 0)])  # m
FIRST = 1e-6  # the even draw that deals the first clip that has any weight
STEADY = 24.0  # s by which any meal has been filmed
ORDINARY = 0.1  # the most by which a stand-in's draws of tempo and vigor are off the middle


class Stage(NamedTuple):
    """All of a Piece that poses read."""

    surface: Surface
    origin: np.ndarray


class Gesture(NamedTuple):
    cue: str
    clip: Clip  # as it is played: fitted, and looped if it is kept up
    share: float  # an even draw that deals it
    mask: int
    side: int


class Sitting(NamedTuple):
    """The clips of one kind of seat."""

    lowering: Clip  # played backward to get up
    seated: Clip
    hips: np.ndarray  # (3,) m in character space, when seated
    seconds: float  # of the character's own clip, which `seated` plays once


def share_of(clips: Sequence[Clip], clip: Clip) -> float:
    """An even draw that deals a clip, amid those that do."""
    weights, index = [one.weight for one in clips], clips.index(clip)
    return (sum(weights[:index]) + weights[index] / 2) / (sum(weights) or 1)


def stand_in(character: Character, look: int, speed: float, seconds: float, *acts: np.ndarray, cue: str = "") -> Actor:
    """One who goes along +X from the origin at `speed` m/s."""
    count = math.ceil(seconds * RATE) + 1
    offsets, agents = np.zeros((count, 1, 3), np.float32), np.zeros(1, AGENT)
    offsets[:, 0, 0] = speed * np.arange(count) / RATE
    agents[["look", "height", "last"]] = look, character.skeleton.height, count - 1
    recording = Recording(RATE, np.zeros(3), offsets, np.zeros((count, 1), np.float32), agents, {0: character.name})
    recording = dataclasses.replace(recording, acts=np.array(list(acts), ACT), cues=(cue,))
    return Actor(character, recording, cast(Piece, Stage(surface_of(GROUND), np.zeros(3))), 0)


def look_with(*tests: Callable[[int], bool]) -> int:
    """The first look of an ordinary manner that passes the tests."""
    for look in itertools.count():
        is_ordinary = all(abs(draw(look, trait) - 0.5) < ORDINARY for trait in ("vigor", "tempo"))
        if is_ordinary and all(test(look) for test in tests):
            break
    return look


def deals(character: Character, cue: str, share: float, trait: str = "") -> Callable[[int], bool]:
    """Whether a look is dealt the same clip of a cue as an even draw is."""
    clips = character.offered(cue)
    return lambda look: by_weight(clips, draw(look, trait or f"clip {cue}")) is by_weight(clips, share)


def performs(character: Character, gesture: Gesture) -> Callable[[int], bool]:
    """Whether a look is dealt a gesture's clip, and never looks up from a meal while it is watched."""
    is_dealt, times = deals(character, gesture.cue, gesture.share), np.arange(WARM_UP, STEADY)
    return lambda look: is_dealt(look) and not (is_meal(character, gesture.clip) and head_lifts(look, times).any())


def act_of(deed: Deed, start: float, end: float) -> np.ndarray:
    act = np.zeros((), ACT)
    act[["deed", "start", "end", "cue", "partner", "target", "prop"]] = deed, start, end, *[NOTHING] * 4
    return act


def gesture_act(gesture: Gesture, start: float, end: float = LONG) -> np.ndarray:
    act = act_of(Deed.PLAY, start, end)
    act[["cue", "mask", "side"]] = 0, gesture.mask, gesture.side
    return act


def filmed(actor: Actor, name: str, role: str, start: float, seconds: float, is_loop: bool) -> Clip:
    """What a stand-in does from a time on, in place. It does not blink, as few frames may be kept."""
    count, skeleton = max(round(seconds * RATE), RATE), actor.skeleton
    times = start + np.linspace(0, seconds, count + 1)
    poses = pose_agent(actor.character, actor.recording, actor.piece, 0, times)
    poses.rotations[:, list(skeleton.lids)] = IDENTITY
    rotations, shifts = continuous(poses.rotations.astype(float)), poses.shifts
    if is_loop:
        rotations, shifts = normalized(closed(rotations)), closed(shifts)
    return Clip(name, role, skeleton, count / seconds, rotations, shifts, (), is_loop)


def standing_gesture(character: Character, gesture: Gesture) -> Clip:
    def make() -> Clip:
        tests = performs(character, gesture), deals(character, "IDLE", FIRST, "idle")
        return gesturing(character, look_with(*tests), gesture, _name_of(gesture))

    return character.kept((standing_gesture, gesture), make)


def seated_gesture(character: Character, height: float, gesture: Gesture) -> Clip:
    """On a seat of so many of the body's metres. Whichever way one sat, one sits up for it in the same way."""

    def make() -> Clip:
        look = look_with(deals(character, gesture.cue, gesture.share), deals(character, "SIT", FIRST))
        return gesturing(character, look, gesture, f"{_name_of(gesture)}, seated at {height:.2f} m", _sit(height, 0))

    return character.kept((seated_gesture, height, gesture), make)


def sitting(character: Character, height: float, share: float) -> Sitting:
    """On a seat of so many of the body's metres, with the clip that an even draw deals."""

    def make() -> Sitting:
        act, clip = _sit(height, WARM_UP), by_weight(character.offered("SIT"), share)
        actor = stand_in(character, look_with(deals(character, "SIT", share)), 0, 3 * (WARM_UP + clip.seconds), act)
        seat = plan_seat(actor, actor.acts(Deed.SIT)[0])
        assert seat is not None
        (first, down, *_), loop = seat.keys, seat.playback.clip.seconds * seat.playback.second
        start = down + (seat.playback.zero - down) % loop
        lowering = filmed(actor, f"Sit Down at {height:.2f} m", "SIT", first, down - first, False)
        seated = filmed(actor, f"{clip.name} at {height:.2f} m", "SIT", start, loop, True)
        place = pose_agent(character, actor.recording, actor.piece, 0, np.array([start])).places[0]
        return Sitting(lowering, seated, seat.hips - place, seat.playback.clip.seconds)

    return character.kept((sitting, height, share), make)


def _sit(height: float, start: float) -> np.ndarray:
    act = act_of(Deed.SIT, start, LONG)
    act["point"] = -SEAT_GAP, 0, height
    return act


def _name_of(gesture: Gesture) -> str:
    return gesture.clip.name + ("", ", left hand", ", right hand")[gesture.side]


def gesturing(character: Character, look: int, gesture: Gesture, name: str, *beneath: np.ndarray) -> Clip:
    """From the start of the gesture's own clip."""
    clip = gesture.clip
    act = gesture_act(gesture, WARM_UP, LONG if clip.is_loop else WARM_UP + AGAIN * clip.seconds - 1 / RATE)
    actor = stand_in(character, look, 0, 3 * (WARM_UP + clip.seconds), *beneath, act, cue=gesture.cue)
    played = actor.acts(Deed.PLAY)[0]
    playback, _ = timed_clip(actor, played, cast(Clip, actor.clip(played, gesture.cue)), None)
    seconds = max(clip.seconds * playback.second, 1 / RATE)
    start = 2 * WARM_UP + (playback.zero - 2 * WARM_UP) % seconds if clip.is_loop else WARM_UP
    return filmed(actor, name, clip.role, start, seconds, clip.is_loop)
