"""PLAY of Eat, Drink and Chew on four legs. The clip has the head; the legs go on as they were, standing or walking."""

from typing import NamedTuple

import numpy as np

from ..acts import Deed
from ..characters import Character
from ..clips.clip import Clip
from ..draws import uniform
from ..motion.walks import Body
from ..rigs.curves import ramp, sampled
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import continuous, inverse, mixed, multiply, normalized
from .actor import Actor, merged
from .anatomy import anatomy_of, carried
from .gestures import is_meal, loop_playback
from .layers import Layer, Stack
from .muzzles import brace_forelegs, lower_muzzle, turn_trunk
from .stances import Playback

EASING, CHEW_EASING = 1.2, 0.5  # s in which the head goes down or up; and in which the jaw starts or stops
CLEARANCES = {"EAT": 0.04, "DRINK": 0.06}  # m from the ground to the mouth, at its lowest
LIFTED = 0.9  # share of the way up that a head comes, to look about
PAUSES = 1.0, 3.0  # s for which it stays there, at the least and the most
SLOT, CHANCE = 11.0, 0.45  # s in which it does so once at most, and how likely that is
WHETHER, WHEN, HOW_LONG, OFFSET = range(430, 434)  # what draws are for


class Meal(NamedTuple):
    """What is measured of a clip."""

    trunk: np.ndarray  # (F, trunk, 4): its turns from those of the character's stand
    heights: np.ndarray  # (F,) m of the mouth over its lowest
    slant: float  # radians below level: the steepest that the neck is


def meals_of(actor: Actor) -> list[tuple[Playback, float, float, float]]:
    """With the start, end and level of each. Close acts are one, and one from before the life is under way."""
    spans: dict[tuple[Clip, float], list[tuple[float, float]]] = {}
    for act in actor.acts(Deed.PLAY):
        if (clip := actor.clip(act, "TALK")) and is_meal(actor.character, clip):
            spans.setdefault((clip, float(act["level"])), []).append(actor.span(act))
    return [
        (loop_playback(actor, clip, start), start - 2 * EASING * (start < actor.born < end), end, level)
        for (clip, level), own in spans.items()
        for start, end in merged(own, EASING)
    ]


def head_lifts(look: int, times: np.ndarray) -> np.ndarray:
    """(T,) from 0 to 1: now and then an animal looks up."""
    slots, elapsed = np.divmod(times + SLOT * uniform(look, OFFSET), SLOT)
    slots = slots.astype(np.int64)
    lengths = 2 * EASING + np.interp(uniform(look, slots, HOW_LONG), (0, 1), PAUSES)
    elapsed -= uniform(look, slots, WHEN) * (SLOT - lengths)
    return (uniform(look, slots, WHETHER) < CHANCE) * _eased(elapsed, 0, lengths, EASING)


class Feeding(Layer):
    """Grazing or drinking."""

    def __init__(self, stack: Stack, playback: Playback, start: float, end: float, level: float) -> None:
        super().__init__(stack, start, end)
        self._level = level / self.actor.size if level > 0 else -np.inf
        character, clip = self.actor.character, playback.clip
        self._playback, self._clearance = playback, CLEARANCES[clip.role]
        self._meal = character.kept((Meal, clip), lambda: _study(character, clip))

    def apply(self, body: Body, times: np.ndarray) -> Body:
        anatomy, frames = anatomy_of(self.skeleton), self._playback.frames(times)
        fed = body._replace(rotations=body.rotations.copy(), shifts=body.shifts.copy())
        fed.rotations[:, anatomy.head] = _turns_of(self._playback, anatomy.head, times)
        turn_trunk(self.skeleton, fed, anatomy.trunk, normalized(sampled(self._meal.trunk, frames)))
        heights = self._clearance + sampled(self._meal.heights, frames)
        lower_muzzle(self.actor, fed, heights, self._meal.slant, self._level)
        shares = _eased(times, self.start, self.end, EASING) * (1 - LIFTED * head_lifts(self.actor.look, times))
        bones = [*anatomy.trunk, *anatomy.head]
        body.rotations[:, bones] = mixed(body.rotations[:, bones], fed.rotations[:, bones], shares[:, None])
        body.shifts[:] += shares[:, None] * (fed.shifts - body.shifts)
        brace_forelegs(self.actor.character, body, shares)
        return body


class Chewing(Layer):
    """The clip's movement is added to the neck and head, however those are carried. What is on the head is all its."""

    def __init__(self, stack: Stack, playback: Playback, start: float, end: float) -> None:
        super().__init__(stack, start, end)
        self._playback, self._bones = playback, anatomy_of(self.skeleton).head
        self._is_carried = np.isin(self._bones, (*self.skeleton.neck, self.skeleton.head))
        self._usual = _mean_turns(playback.clip)[self._bones][self._is_carried]

    def apply(self, body: Body, times: np.ndarray) -> Body:
        own, played = body.rotations[:, self._bones].astype(float), _turns_of(self._playback, self._bones, times)
        added = multiply(inverse(self._usual), played[:, self._is_carried])
        played[:, self._is_carried] = multiply(own[:, self._is_carried], added)
        body.rotations[:, self._bones] = mixed(own, played, _eased(times, self.start, self.end, CHEW_EASING)[:, None])
        return body


def _eased(times: np.ndarray, start: float, end: np.ndarray | float, seconds: float) -> np.ndarray:
    return ramp(times, start, start + seconds) * (1 - ramp(times, end - seconds, end))


def _turns_of(playback: Playback, bones: list[int], times: np.ndarray) -> np.ndarray:
    return normalized(sampled(playback.clip.rotations[:, bones].astype(float), playback.frames(times)))


def _mean_turns(clip: Clip) -> np.ndarray:
    return normalized(clip.rotations.mean(axis=0, dtype=float))


def _study(character: Character, clip: Clip) -> Meal:
    skeleton, trunk = character.skeleton, anatomy_of(character.skeleton).trunk
    stand = _mean_turns(character.fitted(character.offered("IDLE")[0]))
    joints, turns = forward_kinematics(skeleton, clip.rotations, clip.shifts)
    heights = carried(skeleton, joints, turns, skeleton.head, skeleton.mouth)[:, 2]
    ahead, _, up = (joints[:, skeleton.head] - joints[:, (*skeleton.neck, skeleton.head)[0]]).T
    changes = continuous(multiply(clip.rotations[:, trunk].astype(float), inverse(stand[trunk])))
    return Meal(changes, heights - heights.min(), float(np.arctan2(-up, np.abs(ahead)).max()))
