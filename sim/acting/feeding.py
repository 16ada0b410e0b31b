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
from .muzzles import lower_muzzle, turn_trunk
from .stances import Playback

EASING, CHEW_EASING = 1.2, 0.5  # s in which the head goes down or up; and in which the jaw starts or stops
CLEARANCES = {"EAT": 0.035, "DRINK": 0.05}  # m from the ground to the mouth, at its lowest
LIFTED = 0.9  # share of the way up that a head comes, to look about
PAUSES = 1.0, 3.0  # s for which it stays there, at the least and the most
SLOT, CHANCE = 11.0, 0.45  # s in which it does so once at most, and how likely that is
WHETHER, WHEN, HOW_LONG, OFFSET = range(430, 434)  # what draws are for


class Meal(NamedTuple):
    """What is measured of a clip."""

    trunk: np.ndarray  # (F, trunk, 4): its turns from those of the character's stand
    heights: np.ndarray  # (F,) m of the mouth over its lowest


def meals_of(actor: Actor) -> dict[Clip, list[tuple[float, float]]]:
    """The spans of each clip. Those that follow closely are one, and one that began before the life is under way."""
    spans: dict[Clip, list[tuple[float, float]]] = {}
    for act in actor.acts(Deed.PLAY):
        if (clip := actor.clip(act, "TALK")) and is_meal(actor, clip):
            start, end = actor.span(act)
            spans.setdefault(clip, []).append((start - 2 * EASING * (start < actor.born < end), end))
    return {clip: merged(own, EASING) for clip, own in spans.items()}


def head_lifts(look: int, times: np.ndarray) -> np.ndarray:
    """(T,) from 0 to 1: now and then an animal looks up."""
    slots, elapsed = np.divmod(times + SLOT * uniform(look, OFFSET), SLOT)
    slots = slots.astype(np.int64)
    lengths = 2 * EASING + np.interp(uniform(look, slots, HOW_LONG), (0, 1), PAUSES)
    elapsed -= uniform(look, slots, WHEN) * (SLOT - lengths)
    return (uniform(look, slots, WHETHER) < CHANCE) * _eased(elapsed, 0, lengths, EASING)


class Feeding(Layer):
    """Grazing or drinking."""

    def __init__(self, stack: Stack, clip: Clip, start: float, end: float) -> None:
        super().__init__(stack, start, end)
        character = self.actor.character
        self._playback, self._clearance = loop_playback(self.actor, clip, 0), CLEARANCES[clip.role]
        self._meal = character.kept((Meal, clip), lambda: _study(character, self._playback.clip))

    def apply(self, body: Body, times: np.ndarray) -> Body:
        anatomy, frames = anatomy_of(self.skeleton), self._playback.frames(times)
        fed = body._replace(rotations=body.rotations.copy(), shifts=body.shifts.copy())
        fed.rotations[:, anatomy.head] = _turns_of(self._playback, anatomy.head, times)
        turn_trunk(self.skeleton, fed, anatomy.trunk, normalized(sampled(self._meal.trunk, frames)))
        lower_muzzle(self.actor, fed, self._clearance + sampled(self._meal.heights, frames))
        shares = _eased(times, self.start, self.end, EASING) * (1 - LIFTED * head_lifts(self.actor.look, times))
        bones = [*anatomy.trunk, *anatomy.head]
        body.rotations[:, bones] = mixed(body.rotations[:, bones], fed.rotations[:, bones], shares[:, None])
        body.shifts[:] += shares[:, None] * (fed.shifts - body.shifts)
        return body


class Chewing(Layer):
    """The clip's movement is added to the neck and head, however those are carried. What is on the head is all its."""

    def __init__(self, stack: Stack, clip: Clip, start: float, end: float) -> None:
        super().__init__(stack, start, end)
        self._playback, self._bones = loop_playback(self.actor, clip, 0), anatomy_of(self.skeleton).head
        self._is_carried = np.isin(self._bones, (*self.skeleton.neck, self.skeleton.head))
        self._usual = _mean_turns(clip)[self._bones][self._is_carried]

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
    heights = carried(
        skeleton, *forward_kinematics(skeleton, clip.rotations, clip.shifts), skeleton.head, skeleton.mouth
    )
    turns = continuous(multiply(clip.rotations[:, trunk].astype(float), inverse(stand[trunk])))
    return Meal(turns, heights[:, 2] - heights[:, 2].min())
