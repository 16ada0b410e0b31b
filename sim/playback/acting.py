"""Standing, sitting, gestures and falls in a schedule, at the times and phases at which a bake has them."""

import dataclasses
import functools
import itertools
import math
from typing import NamedTuple

import numpy as np

from ..acting.actor import Actor, swiveled
from ..acting.falls import played_fall
from ..acting.gestures import plainest_idle, played_clip, timed_clip
from ..acting.layers import Timing
from ..acting.masks import looped
from ..acting.pairs import plan_meeting
from ..acting.rises import SINKING, SPRINGING
from ..acting.seats import Seat
from ..acting.stances import Playback
from ..acts import Deed
from ..characters import Character, by_weight
from ..clips.clip import Clip
from ..draws import GOLDEN, draw
from ..jit import Row
from ..motion.blend import CHANGE, LONG_AGO, SPELL
from ..motion.moments import LEAD_IN, RATE
from ..motion.walks import TEMPO
from .rehearsals import Gesture, Sitting, seated_gesture, share_of, sitting, standing_gesture
from .spells import FOREVER, Spell, Timeline, timed

USUAL_SEAT, SEAT_STEP = 0.46, 0.14  # the body's m: a height of seat that has clips of its own, and the way to the next
MOST_SUNK = 0.05  # the body's m by which feet may be in the floor. They may dangle by the rest of a step
SETTLING, LEAST_IDLE = 0.5, 2.5  # s for which one who has stopped stands plainly; and of a stand with an idle in it
LONGEST_FADE, FALL_FADE, SEAT_FADE = 0.6, 0.3, 0.3  # s


class Seated(NamedTuple):
    seat: Seat
    height: float  # from `seat_level`
    clips: Sitting

    def place(self, size: float) -> np.ndarray:
        """(3,) m in the floor's space, at which the clips have the hips on the seat."""
        return self.seat.hips - size * swiveled(self.clips.hips, self.seat.mark.heading)


def standing(actor: Actor) -> Spell:
    second, zero = _clock(actor)
    return standing_spell(actor.character, zero - second * draw(actor.look, "idling") * LONG_AGO, second)


def standing_spell(character: Character, zero: float, second: float) -> Spell:
    """For all time, in the idle whose arms hang most. `second` is seconds of the shot in one of the clip's."""

    def with_gesture(spell: Spell, gesture: Gesture, timing: Spell) -> Spell:
        return timing._replace(clip=functools.partial(standing_gesture, character, gesture))

    clip = _looping(character, character.kept(plainest_idle, lambda: plainest_idle(character)))
    plain = timed(-FOREVER, FOREVER, lambda: clip, zero, max(clip.seconds, 1 / RATE) * second, SETTLING)
    return plain._replace(with_gesture=with_gesture, is_standing=True)


def lay_idles(actor: Actor, timeline: Timeline) -> None:
    """Where one has nothing to do for a while. A biped goes from one idle to another."""
    clips, (second, zero) = actor.character.offered("IDLE"), _clock(actor)
    first, idling = draw(actor.look, "idle"), draw(actor.look, "idling")
    spell, turn = second * (SPELL[0] + idling * (SPELL[1] - SPELL[0])), 0 if actor.skeleton.is_quadruped else GOLDEN
    zero -= spell * (idling * LONG_AGO % 1) + CHANGE * second
    for stand in timeline.within(actor.born - LEAST_IDLE, actor.gone + LEAST_IDLE):
        start, end = stand.start + SETTLING, stand.end - SETTLING
        if stand.is_standing and stand.end - stand.start > LEAST_IDLE:
            for number in range(math.floor((start - zero) / spell), math.ceil((end - zero) / spell)):
                span = max(start, zero + number * spell), min(end, zero + (number + 1) * spell)
                idle = _idle(actor, by_weight(clips, (first + turn * number) % 1), *span)
                timeline.lay(idle._replace(fade=SETTLING if span[0] == start else CHANGE, fade_out=SETTLING))


def seated_on(actor: Actor, seat: Seat) -> Seated:
    character = actor.character
    hips = character.skeleton.joints[character.skeleton.legs[0].thigh, 2] - seat.drop
    height = seat_level(hips - (seat.hips[2] - seat.edge[2]) / actor.size)
    return Seated(seat, height, sitting(character, height, dealt_share(character, actor.look, "SIT")))


def seat_level(height: float) -> float:
    return USUAL_SEAT + SEAT_STEP * math.floor((height + MOST_SUNK - USUAL_SEAT) / SEAT_STEP)


def dealt_share(character: Character, look: int, cue: str) -> float:
    """The even draw that stands for all which deal the clip that a look has."""
    clips = character.offered(cue)
    return share_of(clips, by_weight(clips, draw(look, f"clip {cue}")))


def lay_seat(actor: Actor, timeline: Timeline, seated: Seated) -> None:
    (seat, height, clips), character = seated, actor.character
    (first, down, up, last), (clip, zero, second) = seat.keys, seat.playback
    lowering = functools.partial(_lowering, character, height)
    timeline.lay(timed(first, down, lowering, first, down - first, SEAT_FADE))
    timeline.lay(seated_spell(character, height, timed(down, up, lambda: clips.seated, zero, clip.seconds * second)))
    timeline.lay(timed(up, last, lowering, last, up - last, SEAT_FADE))
    lay_rises(timeline, standing(actor), seat.rises.clip(down, up).tolist())


def seated_spell(character: Character, height: float, loop: Spell) -> Spell:
    def with_gesture(spell: Spell, gesture: Gesture, timing: Spell) -> Spell:
        return timing._replace(clip=functools.partial(seated_gesture, character, height, gesture))

    return loop._replace(with_gesture=with_gesture)


def lay_rises(timeline: Timeline, stand: Spell, rises: list[list[float]]) -> None:
    """One who springs up goes straight from the seated clip to the standing one, so the arms can go up meanwhile."""
    for start, end in rises:
        sinks = max(end - SINKING, (start + end) / 2)
        timeline.lay(stand._replace(start=start, end=sinks, fade=SPRINGING, fade_out=end - sinks, is_standing=False))


def lay_gestures(actor: Actor, timeline: Timeline) -> None:
    acts = actor.acts(Deed.PLAY, Deed.PAIR, Deed.USE)
    for act, following in itertools.zip_longest(acts, (float(act["start"]) for act in acts[1:])):
        if played := _played(actor, act, following):
            cue, playback, timing = played
            share = dealt_share(actor.character, actor.look, cue)
            lay_gesture(
                timeline, Gesture(cue, playback.clip, share, int(act["mask"]), int(act["side"])), playback, timing
            )


def lay_gesture(timeline: Timeline, gesture: Gesture, playback: Playback, timing: Timing) -> None:
    """It takes the place of the stand, the seat or the strides beneath it."""
    seconds, fade = max(playback.clip.seconds, 1 / RATE) * playback.second, min(2 * timing.half_life, LONGEST_FADE)
    for spell in timeline.within(timing.start, timing.leave):
        if spell.with_gesture:
            own = timed(spell.start, spell.end, spell.clip, playback.zero, seconds, spell.fade)
            over = spell.with_gesture(spell, gesture, own)._replace(with_gesture=spell.with_gesture)
            over = over._replace(fade=fade) if spell.start == timing.start else over
            timeline.lay(over._replace(fade_out=min(timing.end - timing.leave, LONGEST_FADE)))


def lay_fall(actor: Actor, timeline: Timeline, facing: float) -> None:
    """`facing` is the body's as it starts to fall."""
    for act in actor.acts(Deed.FALL)[:1]:
        if clips := actor.character.offered(actor.cue(act, "FALL")):
            whole, _, first, last = played_fall(actor, clips, facing)
            clip = functools.partial(_part, actor.character, whole, first, last)
            spell = timed(actor.fallen, FOREVER, clip, actor.fallen, (last - first) * actor.second, FALL_FADE)
            timeline.lay(spell._replace(is_pinned=True))


def _clock(actor: Actor) -> tuple[float, float]:
    """Seconds of the shot in one of a walker's own, and the time at which those begin."""
    second = actor.second * draw(actor.look, "tempo", *TEMPO)
    return second, actor.born - second * LEAD_IN / RATE


def _idle(actor: Actor, clip: Clip, start: float, end: float) -> Spell:
    (second, zero), character = _clock(actor), actor.character
    zero -= second * draw(actor.look, "idling") * LONG_AGO
    return timed(
        start, end, lambda: _looping(character, character.fitted(clip)), zero, max(clip.seconds, 1 / RATE) * second
    )


def _looping(character: Character, clip: Clip) -> Clip:
    return character.kept((_looping, clip), lambda: dataclasses.replace(looped(clip), contacts=()))


def _lowering(character: Character, height: float) -> Clip:
    return sitting(character, height, share_of(clips := character.offered("SIT"), by_weight(clips, 0.5))).lowering


def _part(character: Character, clip: Clip, first: float, last: float) -> Clip:
    def make() -> Clip:
        rotations, shifts = clip.at(np.linspace(first, last, count := math.ceil((last - first) * RATE) + 1))
        return Clip(clip.name, clip.role, clip.skeleton, (count - 1) / (last - first), rotations, shifts, ())

    return character.kept((_part, clip), make)


def _played(actor: Actor, act: Row, following: float | None) -> tuple[str, Playback, Timing] | None:
    cue = actor.cue(act, {Deed.PAIR: "HANDSHAKE", Deed.USE: "DRINK"}.get(act["deed"], "TALK"))
    if not (clip := actor.clip(act, cue)):
        return None
    if act["deed"] != Deed.PAIR or played_clip(actor, act):
        return cue, *timed_clip(actor, act, clip, following)
    _, playback, timing, _ = plan_meeting(actor, act, frozenset())
    return (cue, playback._replace(clip=clip), timing) if playback and timing else None
