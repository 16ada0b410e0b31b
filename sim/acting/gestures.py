"""PLAY: a clip on a mask of the body, and on all of it for as long as the agent stands."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from ..acts import Deed, Mask
from ..characters import Character
from ..clips.clip import Clip
from ..draws import draw
from ..jit import Row
from ..motion.walks import Body
from ..rigs.inertia import SPAN
from ..rigs.quaternions import mixed
from ..rigs.skeleton import LEFT, RIGHT
from ..roles import FEEDING_ROLES
from .actor import Actor, hand_of, merged
from .layers import Playing, Stack, Timing
from .masks import free_weights, looped, mirrored, sides_of, use_of, weights_of
from .stances import Playback, Stance

EASY, BRISK = 0.3, 0.1  # s: the half-lives of a change to a loop, and to a clip that has a start of its own
PROMPT = 0.17  # s: and of one to a short gesture, from whatever the arm was doing
QUICKEST_EXIT = 0.35  # s
TEMPO = (0.92, 1.08)  # the range of people's own seconds in a loop
SUSTAINED = (
    "IDLE", "TALK", "PHONE", "WAVE", "CLAP", "CHEER", "DRINK", "SMOKE", "READ", "EAT", "PHOTO", "POINT", "SCOLD", "SIT",
    "GUARD", "DISMAY", "CHEW",
)  # fmt: skip
TOUCHING_ROLES = ("HANDSHAKE", "BLOW", "HIT")
AGAIN = 1.25  # lengths of a clip of those roles from which an act plays it over and over
ROAMING = 0.7  # m: a clip that strays farther is not played on the legs
LEAST_STAND = 1.5  # s for which the legs join in
FOLDED = 0.15  # arm's lengths by which an idle's hands are farther from hanging than the plainest one's
ABUTTING = 0.3  # s between two acts within which one changes straight to the other


class Busy(NamedTuple):
    """Hands that are not free."""

    start: float
    end: float
    sides: frozenset[int]


class Gesturing(NamedTuple):
    """What the arms do for a while."""

    timing: Timing
    sides: frozenset[int]
    prop: str  # the built-in one that is held, if any
    hand: int  # that holds it


class Gesture(Playing):
    """Rotations are relative to the parent's, so the arms and the head ride on whatever the chest does."""

    def __init__(self, stack: Stack, timing: Timing, playback: Playback, weights: np.ndarray) -> None:
        super().__init__(stack, timing)
        self._playback, self._bones, self._weights = playback, np.flatnonzero(weights), weights[weights > 0]

    def played(self, body: Body, times: np.ndarray) -> Body:
        rotations, bones = body.rotations.copy(), self._bones
        rotations[:, bones] = mixed(rotations[:, bones], self._playback.at(times)[0][:, bones], self._weights)
        return body._replace(rotations=rotations)


def busy_sides(busy: list[Busy], start: float, end: float) -> frozenset[int]:
    return frozenset(side for span in busy if span.start < end and span.end > start for side in span.sides)


def loop_playback(actor: Actor, clip: Clip, start: float) -> Playback:
    """At a phase and a tempo of the agent's own."""
    second = actor.second * own_tempo(actor.look)
    return Playback(looped(clip), start - own_phase(actor.look, clip, start) * second, second)


def own_tempo(look: int) -> float:
    return draw(look, "gesture tempo", *TEMPO)


def own_phase(look: int, clip: Clip, start: float) -> float:
    """Seconds into a loop at which someone starts it."""
    return draw(look, f"phase {clip.name} {start:.1f}") * clip.seconds


def add_gestures(stack: Stack, stands: list[tuple[float, float]], busy: list[Busy]) -> list[Gesturing]:
    """`stands` are the spans in which the whole body may play."""
    actor, gestures = stack.actor, []
    acts = [(act, clip) for act in actor.acts(Deed.PLAY, Deed.PAIR) if (clip := played_clip(actor, act))]
    acts = [(act, clip) for act, clip in acts if not is_meal(actor.character, clip)]
    for (act, clip), following in itertools.zip_longest(acts, (float(act["start"]) for act, _ in acts[1:])):
        playback, timing = timed_clip(actor, act, clip, following)
        spared = _spared_sides(clip, Mask(act["mask"]), hand_of(act))
        near = [span for span in busy if span.start < timing.leave and span.end > timing.start and span.sides - spared]
        for part in _parts(timing, near):
            gestures += _add_part(stack, part, playback, act, busy_sides(near, part.start, part.leave), stands)
    return gestures


def add_flourish(stack: Stack, act: Row, side: int) -> None:
    """A USE whose cue has no place for a prop: its clip plays on that arm, and what the hand holds goes along."""
    if not (clip := stack.actor.clip(act, "DRINK")):
        return
    playback, timing = timed_clip(stack.actor, act, clip, None)
    clip = mirrored(clip) if _own_hand(clip) == 1 - side else clip
    stack.add(Gesture(stack, timing, playback._replace(clip=clip), weights_of(clip, Mask.AUTO, frozenset([side]))))


def wanted_sides(act: Row, clip: Clip) -> frozenset[int]:
    """The hands that a PLAY takes if it can."""
    return _asked_sides(clip, Mask(act["mask"]), hand_of(act))


def _asked_sides(clip: Clip, mask: Mask, asked: int | None) -> frozenset[int]:
    sides = sides_of(clip, mask)
    return frozenset([asked]) if asked is not None and len(sides) == 1 else sides


def _spared_sides(clip: Clip, mask: Mask, asked: int | None) -> frozenset[int]:
    """The hands that a PLAY leaves for other acts."""
    return frozenset() if asked is None else frozenset([LEFT, RIGHT]) - _asked_sides(clip, mask, asked)


def arrange(
    clip: Clip, mask: Mask, asked: int | None, busy: frozenset[int] = frozenset()
) -> tuple[Clip, frozenset[int], frozenset[int]]:
    """The clip, mirrored if need be; the hands that it wants; and those that it cannot have."""
    sides, used, taken = _asked_sides(clip, mask, asked), use_of(clip).sides, busy | _spared_sides(clip, mask, asked)
    is_displaced = len(used) == 1 and (not used & sides or used == taken)
    if sides and (is_displaced if asked is None else _own_hand(clip) == 1 - asked):
        return mirrored(clip), frozenset(1 - side for side in used) if mask == Mask.AUTO else sides, taken
    return clip, sides, taken


def plainest_idle(character: Character) -> Clip:
    """The one whose arms hang most."""
    return min(map(character.fitted, character.offered("IDLE")), key=lambda clip: use_of(clip).raised)


def _own_hand(clip: Clip) -> int | None:
    """The one that holds a clip's prop, or the only one that it moves."""
    used = use_of(clip).sides
    return RIGHT if clip.prop else next(iter(used)) if len(used) == 1 else None


def unfold_arms(stack: Stack, loitering: list[tuple[float, float]], engaged: list[tuple[float, float]]) -> None:
    """An idle may fold its arms. For one who is engaged, they hang as in the plainest idle."""
    actor, character = stack.actor, stack.actor.character
    one_armed = [act for act in actor.acts(Deed.PLAY) if int(act["mask"]) in (Mask.LEFT_ARM, Mask.RIGHT_ARM)]
    spans = merged(engaged + [actor.span(act) for act in one_armed], 2 * SPAN * EASY)
    if not spans or not actor.skeleton.arms:
        return
    idles, plain = map(character.fitted, character.offered("IDLE")), plainest_idle(character)
    if all(use_of(clip).raised < use_of(plain).raised + FOLDED for clip in idles):
        return
    weights = 1 - free_weights(actor.skeleton, frozenset([LEFT, RIGHT]))
    for (start, end), (first, last) in itertools.product(spans, loitering):
        start, end = max(start - SPAN * EASY / 2, first), min(end + SPAN * EASY, last)
        if end - start > LEAST_STAND:
            timing = Timing(start, EASY, end - min(SPAN * EASY, (end - start) / 2), end)
            stack.add(Gesture(stack, timing, loop_playback(actor, plain, 0), weights))


def played_clip(actor: Actor, act: Row) -> Clip | None:
    """What a PLAY plays, or a PAIR in which the two do not touch."""
    clip = actor.clip(act, "HANDSHAKE" if act["deed"] == Deed.PAIR else "TALK")
    return None if clip and act["deed"] == Deed.PAIR and clip.role in TOUCHING_ROLES else clip


def is_meal(character: Character, clip: Clip) -> bool:
    """Those of a quadruped have layers of their own."""
    return character.skeleton.is_quadruped and clip.role in FEEDING_ROLES


def timed_clip(actor: Actor, act: Row, clip: Clip, following: float | None) -> tuple[Playback, Timing]:
    start, end = actor.span(act)
    end += SPAN * EASY * (abs(end - actor.fallen) < ABUTTING)  # nobody sees a fall coming
    facts = clip.seconds * actor.second, np.bool_(clip.is_loop), np.bool_(clip.role in SUSTAINED)
    repeats, *timing = timings(start, end, *facts, actor.gone, np.inf if following is None else following)
    playback = Playback(looped(clip) if repeats else clip, start, actor.second)
    return loop_playback(actor, clip, start) if clip.is_loop else playback, Timing(start, *map(float, timing))


def timings(
    starts: Any, ends: Any, lengths: Any, is_loop: Any, is_sustained: Any, gone: Any, followings: Any
) -> tuple[np.ndarray, ...]:
    """For one act or many: whether its clip repeats, and the half-life, leave and end of its Timing.

    Easing takes its time however short the act, so one that is cut off gets only part of the way.
    """
    easing = SPAN * EASY
    repeats = is_loop | (is_sustained & (np.minimum(ends, gone) - starts > AGAIN * lengths))
    plays_out, stops = ~repeats & (ends >= starts + 0.9 * lengths), np.minimum(ends, starts + lengths + easing)
    finishes = np.maximum(np.minimum(starts + lengths, stops - QUICKEST_EXIT), starts)
    leaves = np.where(plays_out, finishes, np.maximum(ends - easing, (starts + ends) / 2))
    ends = np.where(plays_out, stops, leaves + easing)
    abuts = (leaves < followings) & (followings < ends + ABUTTING)
    half_lives = np.where(~repeats & (lengths < 2 * easing), PROMPT, EASY)
    return repeats, half_lives, np.where(abuts, followings, leaves), np.where(abuts, followings + easing, ends)


def _parts(timing: Timing, busy: list[Busy]) -> list[Timing]:
    """An act, cut where a hand is needed for something else or comes free."""
    start, half_life, leave, end = timing
    cuts = sorted({time for span in busy for time in span[:2] if start < time < leave})
    parts = itertools.pairwise([start, *cuts, leave])
    return [Timing(one, half_life, other, end - (leave - other)) for one, other in parts]


def _add_part(
    stack: Stack,
    timing: Timing,
    playback: Playback,
    act: Row,
    busy: frozenset[int],
    stands: list[tuple[float, float]],
) -> list[Gesturing]:
    mask = Mask(act["mask"])
    clip, sides, taken = arrange(playback.clip, mask, hand_of(act), busy)
    hand, playback = RIGHT if clip is playback.clip else LEFT, playback._replace(clip=clip)
    if taken and sides and (use_of(clip).is_joint or sides <= taken):
        return []
    sides -= taken
    is_whole = mask == Mask.AUTO and use_of(clip).travel < ROAMING
    wholes = _wholes(timing, stands) if is_whole else []
    if wholes != [timing]:
        stack.add(Gesture(stack, timing, playback, weights_of(clip, mask, sides)))
    for whole in wholes:
        stack.add(Stance(stack, whole, playback, free_weights(clip.skeleton, taken)))
    return [Gesturing(timing, sides, clip.prop if hand in sides else "", hand)]


def _wholes(timing: Timing, stands: list[tuple[float, float]]) -> list[Timing]:
    """The legs are back with locomotion by the time that the agent moves."""
    wholes = []
    for first, last in stands:
        if first <= timing.start and last >= timing.end:
            return [timing]
        start, end = max(first, timing.start), min(last, timing.end)
        if end - start > min(LEAST_STAND, 0.6 * (timing.end - timing.start)):
            leave = min(timing.leave, end - min(timing.end - timing.leave, (end - start) / 2))
            wholes.append(Timing(start, timing.half_life, max(leave, start), end))
    return wholes
