"""An animal that lies, in a schedule: one clip goes down and is played backward to get up, and another lies."""

import functools

from ..acting.actor import Actor
from ..acting.lying import rests_of, side_of
from ..acts import LYING_DOWN, Deed
from ..characters import Character
from ..clips.clip import Clip
from .rehearsals import FIRST, LONG, WARM_UP, Gesture, act_of, deals, filmed, gesturing, look_with, performs, stand_in
from .spells import Spell, Timeline, timed

SIDE_NAMES = {1: "legs left", -1: "legs right"}


def lay_rests(actor: Actor, timeline: Timeline) -> None:
    character, side = actor.character, side_of(actor.look)

    def with_gesture(spell: Spell, gesture: Gesture, timing: Spell) -> Spell:
        chewing = timing._replace(clip=functools.partial(_chewing, character, side, gesture))
        return chewing if gesture.clip.role == "CHEW" else spell

    for start, down, rise, end in rests_of(actor):
        lowering, lying = (functools.partial(make, character, side) for make in (_lowering, _lying))
        timeline.lay(timed(start, down, lowering, start, down - start))
        loop = timed(down, rise, lying, down, _idle_seconds(character) * actor.second)
        timeline.lay(loop._replace(with_gesture=with_gesture))
        timeline.lay(timed(rise, end, lowering, end, rise - end))


def _idle_seconds(character: Character) -> float:
    return max(character.offered("IDLE")[0].seconds, 1.0)


def _stand_in(character: Character, side: int) -> Actor:
    look = look_with(deals(character, "IDLE", FIRST, "idle"), lambda look: side_of(look) == side)
    return stand_in(character, look, 0, 3 * WARM_UP + _idle_seconds(character), act_of(Deed.LIE, WARM_UP, LONG))


def _lowering(character: Character, side: int) -> Clip:
    def make() -> Clip:
        return filmed(_stand_in(character, side), f"Lie Down, {SIDE_NAMES[side]}", "OTHER", WARM_UP, LYING_DOWN, False)

    return character.kept((_lowering, side), make)


def _lying(character: Character, side: int) -> Clip:
    def make() -> Clip:
        name, seconds = f"Lie, {SIDE_NAMES[side]}", _idle_seconds(character)
        return filmed(_stand_in(character, side), name, "OTHER", WARM_UP + LYING_DOWN, seconds, True)

    return character.kept((_lying, side), make)


def _chewing(character: Character, side: int, gesture: Gesture) -> Clip:
    def make() -> Clip:
        look = look_with(performs(character, gesture), lambda look: side_of(look) == side)
        name = f"{gesture.clip.name}, lying, {SIDE_NAMES[side]}"
        return gesturing(character, look, gesture, name, act_of(Deed.LIE, -LYING_DOWN, LONG))

    return character.kept((_chewing, side, gesture), make)
