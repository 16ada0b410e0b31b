"""Puts a retargeted biped's feet where the source's were, and its hips as high as the source's knees hold them."""

import math
from dataclasses import replace

import numpy as np

from ..rigs.curves import ramp
from ..rigs.quaternions import AHEAD, IDENTITY, UP, about, inverse, mixed, multiply, rotate
from ..rigs.skeleton import Skeleton
from .clip import Clip
from .limbs import place_limbs
from .signals import lengths, smoothed
from .trace import PLAN, Trace, soles_of, yaws

ROLL = 0.05  # the sine of the pitch over which a sole's weight passes from its heel to its ball
BEARING = 0.02, 0.1  # m above the ground, between which a foot stops holding the body up
FREE = 0.06, 0.35  # m, between which it stops following its footprints and only hangs from its leg
SETTLING = 0.04  # s, over which a change of the hips' height is smoothed
LEAST_LEVER = 0.5  # legs that lie flat would need the hips to go far to bend a little
LONG_FOOT = 0.8  # a foot is long for its leg when the source's is less than this share of it
SOFT_KNEE, MOST_UNBENDING = np.radians(
    [12, 30]
)  # a leg may look straight with its joints so bent; the most that is undone
LEAST_UNBENDING = np.radians(1)
STRAIGHT = 0.997  # of a leg's length


def plant(clip: Clip, given: Trace) -> Clip:
    """`clip` has the turns of `given` on another skeleton, and the same shifts."""
    ours, theirs = clip.skeleton, given.skeleton
    bones = np.array([leg[:3] for leg in ours.legs])
    scale = float(np.mean(_spans(ours) / _spans(theirs)))
    clearances = given.soles[..., 2].min(axis=2)
    lying = given.lying
    freedom = np.maximum(ramp(clearances, *FREE), lying[:, None])
    _roll_less(clip, scale * theirs.legs[0].tip / max(ours.legs[0].tip, 0.01), freedom)
    trace = Trace(clip)
    hips = _neutral_hips(ours) + scale * (given.hips - _neutral_hips(theirs))
    ankles = _ankles(clip, trace, given, scale)
    clip = replace(clip, shifts=clip.shifts + hips - trace.hips, speed=clip.speed * scale)
    bearing = (1 - ramp(clearances, *BEARING)) * (1 - lying[:, None])
    posed = trace.joints[:, bones] + (hips - trace.hips)[:, None, None]
    rises = np.outer(_rises(clip, posed, _unbent(posed, ours, theirs), ankles, bearing), UP)
    clip = replace(clip, shifts=clip.shifts + rises)
    loose = posed[:, :, 2] + rises[:, None]
    loose[..., 2] = np.maximum(loose[..., 2], ankles[..., 2] - 0.7 * scale * clearances.clip(0))
    ankles += freedom[..., None] * (loose - ankles)
    place_limbs(Trace(clip), clip.rotations, bones, ankles, trace.turns[:, bones[:, 2]])
    return clip


def _roll_less(clip: Clip, share: float, freedom: np.ndarray) -> None:
    """A foot that is long for its leg rolls less on the ground, or its heel would push the knee up."""
    if share > LONG_FOOT:
        return
    skeleton, turns = clip.skeleton, Trace(clip).turns
    feet, toes = [leg.foot for leg in skeleton.legs], [leg.toe for leg in skeleton.legs]
    shares = 1 - (1 - max(share / LONG_FOOT, 0.4)) * (1 - freedom)
    eased = mixed(about(UP, yaws(turns[:, feet])), turns[:, feet], shares)
    clip.rotations[:, feet] = multiply(inverse(turns[:, [skeleton.parents[foot] for foot in feet]]), eased)
    clip.rotations[:, toes] = mixed(IDENTITY, clip.rotations[:, toes], shares)


def _spans(skeleton: Skeleton) -> np.ndarray:
    """(L,) m from each hip down to its ankle."""
    hips, ankles = (skeleton.joints[[leg[part] for leg in skeleton.legs], 2] for part in (0, 2))
    return hips - ankles


def _neutral_hips(skeleton: Skeleton) -> np.ndarray:
    return skeleton.joints[[leg.thigh for leg in skeleton.legs[:2]]].mean(axis=0)


def _ankles(clip: Clip, trace: Trace, given: Trace, scale: float) -> np.ndarray:
    """(F, L, 3): the source's footprints at our scale and as far apart as our hips, with our feet rolled on them."""
    ours, theirs = clip.skeleton, given.skeleton
    feet, other_feet = ([leg.foot for leg in skeleton.legs] for skeleton in (ours, theirs))
    middle = (_neutral_hips(ours) - scale * _neutral_hips(theirs)) * PLAN
    asides = (ours.joints[feet] - scale * theirs.joints[other_feet]) * PLAN - middle
    if not clip.speed:
        headings = np.stack([_held_headings(clip, given, leg) for leg in range(len(feet))], axis=1)
        asides = rotate(about(UP, headings), asides)
    return scale * (given.joints[:, other_feet] - _rolls(given)) + middle + asides + _rolls(trace)


def _held_headings(clip: Clip, given: Trace, leg: int) -> np.ndarray:
    """The body's heading, which for a foot does not change while it is planted."""
    spans = np.reshape(clip.contacts[leg], (-1, 2))
    if not len(spans) or (clip.is_loop and len(spans) > 1):
        return given.headings
    return np.interp(given.times, spans.ravel(), np.repeat(given.at(given.headings, *spans.mean(axis=1)), 2))


def _rolls(trace: Trace) -> np.ndarray:
    """(F, L, 3): each ankle from the ground beneath it when the sole was flat, as it rolls on its heel, ball or tip."""
    skeleton = trace.skeleton
    feet, toes = ([leg[part] for leg in skeleton.legs] for part in (2, 3))
    ankle, ball, (heel, _, tip) = skeleton.joints[feet], skeleton.joints[toes], soles_of(skeleton).swapaxes(0, 1)
    foot, toe, under = trace.turns[:, feet], trace.turns[:, toes], ankle * PLAN
    from_ball, from_heel, ahead = rotate(foot, np.stack([ankle - ball, ankle - heel, AHEAD + 0 * ball])[:, None])
    from_tip, toe_ahead = rotate(toe, np.stack([ball - tip, AHEAD + 0 * ball])[:, None])
    heels, balls, tips = rotate(about(UP, yaws(foot)), (np.stack([heel, ball, tip]) - under)[:, None])
    on_heel, on_ball, on_tip = heels + from_heel, balls + from_ball, tips + from_tip + from_ball
    front = on_ball + ramp(toe_ahead[..., 2:], ROLL, -ROLL) * (on_tip - on_ball)
    return on_heel + ramp(ahead[..., 2:], ROLL, -ROLL) * (front - on_heel)


def _knee_bend(skeleton: Skeleton) -> float:
    """Radians in the neutral stand; below 0 for a knee that points back."""
    (x, _, z), (other_x, _, other_z) = np.diff(skeleton.joints[list(skeleton.legs[0][:3])], axis=0)
    return math.atan2(x, -z) - math.atan2(other_x, -other_z)


def _unbent(posed: np.ndarray, ours: Skeleton, theirs: Skeleton) -> np.ndarray:
    """(F, L) m from hip to ankle. A knee that is bent at rest must not add that bend to the source's, and so crouch."""
    if (extra := min(_knee_bend(ours) - max(_knee_bend(theirs), 0), MOST_UNBENDING)) < LEAST_UNBENDING:
        return lengths(posed[:, :, 2] - posed[:, :, 0])
    upper, lower = np.moveaxis(np.diff(posed, axis=2), 2, 0)
    long, short = lengths(upper), lengths(lower)
    bends = np.arccos(np.clip((upper * lower).sum(axis=-1) / (long * short), -1, 1))
    bends = np.maximum(bends - extra, np.minimum(bends, min(_knee_bend(ours), SOFT_KNEE)))
    return np.sqrt(long**2 + short**2 + 2 * long * short * np.cos(bends))


def _rises(clip: Clip, posed: np.ndarray, wanted: np.ndarray, ankles: np.ndarray, bearing: np.ndarray) -> np.ndarray:
    """(F,) m by which the hips go up, so that legs `posed` (F, L, 3, 3) are as long as `wanted` at `ankles`."""
    hips, knees, ends = np.moveaxis(posed, 2, 0)
    spans = ankles - hips
    steep = np.clip(-spans[..., 2] / lengths(spans), 0.05, 1)
    weights = (bearing + 0.01) / (bearing + 0.01).sum(axis=1, keepdims=True) * steep
    rises = (weights * (wanted - lengths(spans))).sum(axis=1) / np.maximum((weights * steep).sum(axis=1), LEAST_LEVER)
    rises = smoothed(rises, SETTLING * clip.rate, clip.is_loop)
    reaches = np.maximum(wanted, STRAIGHT * (lengths(knees - hips) + lengths(ends - knees)))
    for _ in range(3):
        short = lengths(spans - rises[:, None, None] * UP) - reaches
        drops = (np.maximum(short, 0) * bearing * ramp(steep, 0.3, 0.7) / steep).max(axis=1)
        rises = rises - 1.2 * smoothed(drops, SETTLING * clip.rate / 2, clip.is_loop)
    return rises
