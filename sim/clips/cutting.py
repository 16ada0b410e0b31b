"""Cuts a Clip from a Motion, by its Facts."""

from dataclasses import replace

import numpy as np

from ..errors import FootfallError
from ..rigs.angles import shortest
from ..rigs.quaternions import UP, about, continuous, multiply, normalized, rotate
from ..rigs.skeleton import PELVIS
from ..roles import GAIT_ROLES
from .cleaning import cleaned, looking_ahead
from .clip import Clip, Facts, Motion, Spans
from .limbs import place_limbs
from .loops import extended, resampled, sealed, thrice
from .signals import clipped, lengths, smoothed, within
from .trace import PLAN, Trace, chest_of, yaws

FASTEST_RATE = 60  # frames a second that a clip keeps
FEWEST_POSES = 48  # in a stride
SLOWEST = 0.02  # m/s, of a walk
KEYED_AHEAD = np.radians(50)  # a clip made in place may stand this far askew, and still be meant to face ahead
SQUARE_ROLES = ("IDLE", "SIT", "TALK", "PHONE", "READ")  # they face the way that they do on the whole
MOST_WANDER = 0.08  # m that a planted foot may stray in a loop and be held still


def cut(motion: Motion, facts: Facts) -> Clip:
    motion = cleaned(motion)
    if facts.end > motion.seconds + 0.5 / motion.rate and facts.is_loop:
        motion = extended(motion)
    facts = replace(facts, start=max(facts.start, 0), end=min(facts.end, motion.seconds))
    if facts.end - facts.start < 1e-6:
        raise FootfallError(f'The range of the clip "{motion.name}" holds none of its frames: set its Start and End')
    if motion.rate > 1.5 * FASTEST_RATE:
        motion = replace(motion, rotations=smoothed(motion.rotations, 0.4 * motion.rate / FASTEST_RATE))
    if motion.is_captured and facts.role in (*GAIT_ROLES, "IDLE") and not motion.skeleton.is_quadruped:
        motion = looking_ahead(motion)
    return _gait(motion, facts) if facts.role in GAIT_ROLES else _act(motion, facts)


def _gait(motion: Motion, facts: Facts) -> Clip:
    start, end, contacts = _one_stride(motion.name, facts)
    seconds, landing = end - start, contacts[0][0]
    part = resampled(motion, start, end, min(motion.rate, FASTEST_RATE))
    travel, facing = (part.shifts[-1] - part.shifts[0]) * PLAN, Trace(part).headings[:-1].mean()
    heading = float(np.arctan2(travel[1], travel[0])) if lengths(travel) > 0.3 * facts.speed * seconds else 0.0
    loop = sealed(_turned(part, heading if abs(shortest(heading - facing)) < np.radians(20) else facing))
    phase = (landing - start) % seconds
    loop = resampled(thrice(loop), phase, phase + seconds, max(FASTEST_RATE, FEWEST_POSES / seconds))
    loop = replace(loop, shifts=loop.shifts - loop.shifts[:-1].mean(axis=0) * PLAN)
    spans = tuple((((low - landing) % seconds, (low - landing) % seconds + high - low),) for low, high in contacts)
    return _grounded(loop, replace(facts, is_loop=True, contacts=spans, peak=0))


def _one_stride(name: str, facts: Facts) -> tuple[float, float, list[tuple[float, float]]]:
    """The first stride of the range, and each leg's contact in it."""
    start, end = facts.start, facts.end
    landings = [low for low, _ in facts.contacts[0] if start - 1e-6 <= low <= end + 1e-6]
    if len(landings) > 1:
        start, end = landings[:2]
    contacts = [[span for span in spans if span[1] > start and span[0] < end] or spans for spans in facts.contacts]
    if not all(contacts) or facts.speed < SLOWEST:
        raise FootfallError(
            f'The clip "{name}" has no stride, which a walk or run needs: give it a Speed and a contact for each foot, '
            "or another Role"
        )
    chosen = [next((span for span in spans if span[0] >= start - 1e-6), spans[-1]) for spans in contacts]
    return start, end, [(low, min(high, low + 0.9 * (end - start))) for low, high in chosen]


def _act(motion: Motion, facts: Facts) -> Clip:
    part = resampled(motion, facts.start, facts.end, min(motion.rate, FASTEST_RATE))
    part = _turned(part, _facing(part, facts.role))
    part = sealed(part) if facts.is_loop else part
    feet = [leg.foot for leg in part.skeleton.legs]
    middle = (Trace(part).joints[0, feet] - part.skeleton.joints[feet]).mean(axis=0)
    part = replace(part, shifts=part.shifts - middle * PLAN)
    contacts = tuple(
        tuple((low - facts.start, high - facts.start) for low, high in clipped(spans, facts.start, facts.end))
        for spans in facts.contacts
    )
    peak = float(np.clip(facts.peak - facts.start, 0, part.seconds))
    clip = _grounded(part, replace(facts, speed=0, contacts=contacts, peak=peak))
    return _held_still(clip) if clip.is_loop else clip


def _facing(motion: Motion, role: str) -> float:
    skeleton, trace = motion.skeleton, Trace(motion)
    bones = [PELVIS, chest_of(skeleton), *(leg.foot for leg in skeleton.legs[:2])]
    frames = slice(None) if role in SQUARE_ROLES else slice(1)
    facing = float(np.angle(np.exp(1j * yaws(trace.turns[frames, bones])).mean()))
    is_keyed_in_place = not motion.is_captured and lengths(motion.shifts[0] * PLAN) < 0.5
    return 0.0 if is_keyed_in_place and abs(facing) < KEYED_AHEAD else facing


def _turned(motion: Motion, heading: float) -> Motion:
    """So that `heading` becomes +X."""
    turn, rotations, pelvis = about(UP, -heading), motion.rotations.copy(), motion.skeleton.joints[PELVIS]
    rotations[:, PELVIS] = multiply(turn, rotations[:, PELVIS])
    return replace(motion, rotations=rotations, shifts=rotate(turn, motion.shifts + pelvis) - pelvis)


def _grounded(motion: Motion, facts: Facts) -> Clip:
    """The clip, at the height that puts its planted feet on the ground. Its facts are in its own times."""
    trace = Trace(motion)
    period = motion.seconds if facts.role in GAIT_ROLES else np.inf
    planted = np.stack([within(spans, trace.times, period) for spans in facts.contacts], axis=1)
    upright = planted & (trace.statures > 0.75)[:, None]
    bottoms = trace.soles[..., 2].min(axis=2)[upright if upright.any() else planted]
    floor = np.median(bottoms) if len(bottoms) else 0.0
    if not upright.any() and facts.role != "SIT" and not motion.is_captured and abs(floor) < 0.3:
        floor = 0.0  # who lies, kneels or swims was not placed by the soles
    rotations, shifts = continuous(motion.rotations), motion.shifts - floor * UP
    kept = facts.contacts, facts.is_loop, facts.speed
    return Clip(motion.name, facts.role, motion.skeleton, motion.rate, rotations, shifts, *kept, peak=facts.peak)


def _held_still(clip: Clip) -> Clip:
    """With each foot that is planted all through the loop kept in one place, on the ground."""
    trace, legs = Trace(clip), clip.skeleton.legs
    still = [
        index
        for index, leg in enumerate(legs)
        if _covers(clip.contacts[index], clip.seconds)
        and lengths(np.ptp(trace.joints[:, leg.foot], axis=0)) < MOST_WANDER
    ]
    if not still or (trace.statures.min() < 0.6 and clip.role != "SIT"):
        return clip
    bones, toes = np.array([legs[index][:3] for index in still]), [legs[index].toe for index in still]
    ankles = trace.joints[:, bones[:, 2]].mean(axis=0) - np.outer(
        trace.soles[..., 2].mean(axis=0).min(axis=1)[still], UP
    )
    turns = normalized(continuous(trace.turns[:, bones[:, 2]]).mean(axis=0))
    hips, knees, ends = np.moveaxis(trace.joints[:, bones], 2, 0)
    reaches = np.maximum(0.997 * (lengths(knees - hips) + lengths(ends - knees)), lengths(ends - hips))
    sag = max((lengths(ankles - hips) - reaches).max(), 0)
    clip = replace(clip, rotations=clip.rotations.copy(), shifts=clip.shifts - 1.1 * sag * UP)
    count = len(clip.shifts)
    place_limbs(Trace(clip), clip.rotations, bones, np.tile(ankles, (count, 1, 1)), np.tile(turns, (count, 1, 1)))
    clip.rotations[:, toes] = normalized(clip.rotations[:, toes].mean(axis=0))
    return replace(clip, rotations=continuous(clip.rotations))


def _covers(spans: Spans, seconds: float) -> bool:
    return sum(high - low for low, high in spans) > 0.98 * seconds
