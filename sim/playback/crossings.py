"""Links in a schedule. Their clips keep the hips in one place, and the path carries those along the bake's course."""

import dataclasses
import functools

import numpy as np

from ..acting.actor import Actor
from ..characters import Character
from ..clips.clip import Clip
from ..draws import draw
from ..motion.crossing import looped
from ..motion.leaps import RECOVERY, WIND_UP, jump_of
from ..motion.passages import span_of, trips_of
from ..paths.links import Kind
from ..rigs.kinematics import forward_kinematics
from ..rigs.skeleton import PELVIS
from .gaits import Pace
from .spells import Spell, timed
from .striding import stride_spell

MOUNTING, LEAP_FADE = 0.4, 0.15  # s before a ladder or a swim at which its clip comes in; s of a change in a jump
BOUNDING = 2.0  # the body's m/s of the gait in which a beast leaps or swims


def crossings(actor: Actor, paces: list[Pace], times: np.ndarray, joints: np.ndarray) -> list[Spell]:
    """`joints` (T, B, 3) are the bake's, in character space."""
    character, course, spells = actor.character, actor.course, []
    for trip in trips_of(actor.recording, actor.row, actor.size):
        if trip["first"] + 1 >= course.first + len(course.places):
            continue
        kind, *ends = span_of(trip, course, actor.piece)
        start, end = ((course.first + sample) / course.rate for sample in ends)
        if kind == Kind.LIFT or end <= start:
            continue
        if character.skeleton.is_quadruped:
            pace = min(paces, key=lambda pace: abs(pace.speed - BOUNDING))
            spells.append(stride_spell(character, pace, start, end, 0, 0, 1 / (pace.stride * actor.size)))
            continue
        role = {Kind.LADDER: "CLIMB", Kind.SWIM: "SWIM"}.get(kind, "JUMP")
        clip = character.dealt(role, draw(actor.look, "link"))
        assert clip is not None
        spells += (
            _leap(actor, clip, start, end, kind)
            if role == "JUMP"
            else [_strokes(actor, clip, start, end, times, joints)]
        )
    return [spell._replace(is_pinned=True, with_gesture=None, strides=0) for spell in spells]


def _pinned(character: Character, clip: Clip, is_loop: bool) -> Clip:
    def make() -> Clip:
        played = dataclasses.replace(looped(clip), contacts=((), ())) if is_loop else clip
        return dataclasses.replace(played, shifts=np.zeros_like(clip.shifts), speed=0)

    return character.kept((_pinned, clip), make)


def _leap(actor: Actor, dealt: Clip, start: float, end: float, kind: Kind) -> list[Spell]:
    """The flight is stretched to the recorded one. A fall has no wind-up."""
    jump = actor.character.kept((jump_of, dealt), lambda: jump_of(actor.character, dealt))
    clip, second = functools.partial(_pinned, actor.character, jump.clip, False), actor.second
    slowed, length = (end - start) / (jump.landing - jump.take_off), jump.clip.seconds
    first = start - min(jump.take_off, WIND_UP) * second
    wind_up = timed(first, start, clip, start - jump.take_off * second, length * second, LEAP_FADE)
    return [
        *([] if kind == Kind.FALL else [wind_up]),
        timed(start, end, clip, start - jump.take_off * slowed, length * slowed, LEAP_FADE * (kind == Kind.FALL)),
        timed(end, end + RECOVERY * second, clip, end - jump.landing * second, length * second)._replace(fade=0),
    ]


def _strokes(actor: Actor, dealt: Clip, start: float, end: float, times: np.ndarray, joints: np.ndarray) -> Spell:
    """At the even rate that comes nearest to the bake's limbs, which go backward down a ladder."""
    clip, rows = _pinned(actor.character, dealt, True), (times >= start) & (times <= end)
    spell = timed(start - MOUNTING, end, lambda: clip, start, clip.seconds * actor.second, MOUNTING)
    if dealt.role == "SWIM" or rows.sum() < 2:
        return spell
    own = forward_kinematics(clip.skeleton, clip.rotations, clip.shifts)[0][:-1]
    own, real = ((part - part[:, [PELVIS]]).reshape(len(part), -1) for part in (own, joints[rows]))
    own, real = own - own.mean(axis=0), real - real.mean(axis=0)
    rate, phase = np.polyfit(times[rows], np.unwrap((real @ own.T).argmax(axis=1) / len(own), period=1), 1)
    return spell._replace(phase=float(phase), per_second=float(rate))
