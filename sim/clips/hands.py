"""Keeps what a retargeted clip's hands touch, and keeps its arms out of a wider body or a bigger head."""

from typing import NamedTuple

import numpy as np

from ..rigs.curves import ramp
from ..rigs.quaternions import mixed, normalized, rotate, to_matrices
from ..rigs.skeleton import PELVIS, Skeleton
from .clip import Clip
from .limbs import place_limbs
from .signals import lengths, smoothed
from .trace import Trace

NEAR_HEAD, NEAR_BODY, NEAR_HAND = (0.09, 0.26), (0.05, 0.14), (0.14, 0.32)  # m, between which a touch fades
BENT = np.radians(30), np.radians(55)  # an arm that is straighter only hangs by the body, or swings past it
SQUARENESS = 2.6  # the power of the rounded box that stands for a part's flesh; 2 is an ellipsoid
DEEPEST = 0.93  # of a part's radius: as far in as an arm may be, where the source's is too
ROUNDS = 7
SETTLING = 0.04  # s, over which the corrections are smoothed


class Flesh(NamedTuple):
    """Boxes that move with the head, the bones of the trunk and the thighs, in that order."""

    middles: np.ndarray  # (F, N, 3)
    axes: np.ndarray  # (F, N, 3, 3)
    halves: np.ndarray  # (N, 3)

    def local(self, points: np.ndarray) -> np.ndarray:
        """(F, N, P, 3): points (F, P, 3) in each box's axes, from its middle."""
        return (points[:, None] - self.middles[:, :, None]) @ self.axes


def fit_hands(clip: Clip, given: Trace) -> None:
    """Write into the clip's rotations. Its arms have the turns of those of `given`."""
    trace, bones = Trace(clip), np.array([arm[1:4] for arm in clip.skeleton.arms])
    shoulders, elbows, wrists = np.moveaxis(trace.joints[:, bones], 2, 0)
    palms, flesh, given_flesh = trace.grips - wrists, _flesh(trace), _flesh(given)
    grips, holds = (
        (trace.grips, np.zeros((len(palms), 2))) if clip.speed else _touches(trace, given, flesh, given_flesh)
    )
    other = np.moveaxis(given.joints[:, [arm[1:4] for arm in given.skeleton.arms]], 2, 0)
    given_depths = _radii(given_flesh, _samples(*other, given.grips - other[2]), _girths(given.skeleton))[0].min(axis=1)
    arms = _Arms(shoulders, elbows, wrists, palms)
    arms.reach(grips - palms)
    for _ in range(ROUNDS):
        pushes = _pushes(flesh, arms.samples(), _girths(clip.skeleton), given_depths.clip(DEEPEST, 1))
        if lengths(pushes).max() < 0.002:
            break
        arms.yield_to(pushes, holds)
    moves = smoothed(np.stack([arms.elbows - elbows, arms.wrists - wrists], 1), SETTLING * clip.rate, clip.is_loop)
    if np.abs(moves).max() > 0.001:
        hands = trace.turns[:, bones[:, 2]]
        kept = clip.rotations[:, bones[:, 2]].copy()
        place_limbs(trace, clip.rotations, bones, wrists + moves[:, 1], hands, elbows + moves[:, 0])
        if not clip.prop:  # what is held must not spill; a free hand goes with its forearm
            clip.rotations[:, bones[:, 2]] = mixed(kept, clip.rotations[:, bones[:, 2]], holds)


def _flesh(trace: Trace) -> Flesh:
    skeleton = trace.skeleton
    bones = [skeleton.head, PELVIS, *skeleton.spine, *(leg.thigh for leg in skeleton.legs)]
    low, high = skeleton.bulk[bones].swapaxes(0, 1)
    middles = trace.joints[:, bones] + rotate(trace.turns[:, bones], (low + high) / 2 - skeleton.joints[bones])
    return Flesh(middles, to_matrices(trace.turns[:, bones]), np.maximum((high - low) / 2, 1e-3))


def _touches(trace: Trace, given: Trace, flesh: Flesh, given_flesh: Flesh) -> tuple[np.ndarray, np.ndarray]:
    """Where the grips (F, 2, 3) go, and how firmly (F, 2) they are held there."""
    outside = np.maximum(np.abs(given_flesh.local(given.grips)) - given_flesh.halves[:, None], 0)
    gaps = lengths(outside)
    upper, fore = np.moveaxis(np.diff(given.joints[:, [arm[1:4] for arm in given.skeleton.arms]], axis=2), 2, 0)
    bent = ramp(np.arccos(np.clip((normalized(upper) * normalized(fore)).sum(axis=-1), -1, 1)), *BENT)
    on_body = (1 - ramp(gaps[:, 1:].min(axis=1), *NEAR_BODY)) * bent
    shares = np.exp(-(gaps[:, 1:] - gaps[:, 1:].min(axis=1, keepdims=True)) / 0.03)
    places = _on_parts(trace, given, flesh, given_flesh)
    body = (places * shares[..., None]).sum(axis=1) / shares.sum(axis=1)[..., None]
    on_head = 1 - ramp(gaps[:, 0], *NEAR_HEAD)
    grips = trace.grips + on_body[..., None] * (body - trace.grips)
    grips += on_head[..., None] * (_on_head(trace, given) - grips)
    apart = given.grips - given.grips.mean(axis=1, keepdims=True)
    together = 1 - ramp(2 * lengths(apart), *NEAR_HAND)
    grips += together[..., None] * (grips.mean(axis=1, keepdims=True) + apart - grips)
    return grips, np.maximum.reduce([on_body, on_head, together])


def _on_parts(trace: Trace, given: Trace, flesh: Flesh, given_flesh: Flesh) -> np.ndarray:
    """(F, N - 1, 2, 3): the grips, placed against our body as the source's are against each part of its own."""
    count, other = len(trace.skeleton.spine), len(given.skeleton.spine)
    matches = [1, *(1 + -(-(index + 1) * count // other) for index in range(other)), -2, -1]
    local, halves = given_flesh.local(given.grips)[:, 1:], given_flesh.halves[1:, None]
    nearest = local.clip(-halves, halves)
    local = nearest / halves * flesh.halves[matches, None] + local - nearest
    return flesh.middles[:, matches, None] + local @ flesh.axes[:, matches].swapaxes(2, 3)


def _on_head(trace: Trace, given: Trace) -> np.ndarray:
    """(F, 2, 3): the grips, placed against our head and mouth as the source's are against its own."""
    ours, theirs = trace.skeleton, given.skeleton
    axes, other_axes = to_matrices(trace.turns[:, ours.head]), to_matrices(given.turns[:, theirs.head])
    points = (given.grips - given.joints[:, theirs.head, None]) @ other_axes + theirs.joints[theirs.head]
    knots, other_knots = _head_knots(ours), _head_knots(theirs)
    points = np.stack([np.interp(points[..., axis], other_knots[axis], knots[axis]) for axis in range(3)], axis=-1)
    return trace.joints[:, ours.head, None] + (points - ours.joints[ours.head]) @ axes.swapaxes(1, 2)


def _head_knots(skeleton: Skeleton) -> list[list[float]]:
    """Along each axis: far off, the head's back, sides and top, its lips, and far off. Nothing stretches round them."""
    (back, right, _), (_, left, top) = skeleton.bulk[skeleton.head]
    x, _, z = skeleton.mouth
    return [
        [back - 9, back, max(x, back + 0.01), x + 9],
        [right - 9, right, left + 1e-3, left + 9],
        [z - 9, z, max(top, z + 0.01), top + 9],
    ]


def _samples(shoulders: np.ndarray, elbows: np.ndarray, wrists: np.ndarray, palms: np.ndarray) -> np.ndarray:
    """(F, 2 * 6, 3): down each arm, two points of the upper arm, two of the forearm and two of the hand."""
    points = [
        0.3 * shoulders + 0.7 * elbows,
        elbows,
        (elbows + wrists) / 2,
        wrists,
        wrists + palms,
        wrists + 1.6 * palms,
    ]
    return np.stack(points, axis=2).reshape(len(palms), -1, 3)


def _girths(skeleton: Skeleton) -> np.ndarray:
    """(2 * 6,) m: the flesh round each sample. Some of it gives, as cloth and muscle do."""
    fore = skeleton.arms[0].fore
    radius = np.clip(np.diff(skeleton.bulk[fore], axis=0)[0, 0] / 2, 0.02, 0.15)
    return np.tile(radius * np.array([0, 0.5, 0.7, 0.6, 0.5, 0.25]), 2)


def _radii(flesh: Flesh, points: np.ndarray, girths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(F, N, P): how far each point is from each part's middle, where 1 is touching; and the ways out (F, N, P, 3).

    The head is rounded every way. The other parts join end to end, so an arm leaves them sideways.
    """
    local, halves = flesh.local(points), flesh.halves[:, None] + girths[:, None]
    shares = np.abs(local) / halves
    powers = shares**SQUARENESS
    powers[:, 1:, :, 2] = shares[:, 1:, :, 2] ** 8
    radii = powers.sum(axis=-1) ** (1 / SQUARENESS) + 1e-9
    local[:, 1:, :, 2] = 0
    return radii, local


def _pushes(flesh: Flesh, points: np.ndarray, girths: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """(F, 2, 6, 3): what takes each sample out of the part that it is deepest in."""
    radii, ways = _radii(flesh, points, girths)
    depths = np.maximum(allowed[:, None] - radii, 0) * flesh.halves[:, :2].mean(axis=1)[:, None]
    pushes = (normalized(ways + 1e-9) * depths[..., None]) @ flesh.axes.swapaxes(2, 3)
    weights = depths**2 / ((depths**2).sum(axis=1, keepdims=True) + 1e-12)
    return (pushes * weights[..., None]).sum(axis=1).reshape(len(points), 2, -1, 3)


class _Arms:
    """Both arms as points (F, 2, 3), which keep their bones' lengths."""

    def __init__(self, shoulders: np.ndarray, elbows: np.ndarray, wrists: np.ndarray, palms: np.ndarray) -> None:
        self.shoulders, self.elbows, self.wrists, self.palms = shoulders, elbows, wrists, palms
        self.long, self.short = lengths(elbows - shoulders)[..., None], lengths(wrists - elbows)[..., None]

    def samples(self) -> np.ndarray:
        return _samples(self.shoulders, self.elbows, self.wrists, self.palms)

    def reach(self, wrists: np.ndarray) -> None:
        """The elbow stays on the side of the arm that it was."""
        old, ways = normalized(self.wrists - self.shoulders), normalized(wrists - self.shoulders)
        spans = lengths(wrists - self.shoulders)[..., None].clip(0.2 * self.long, self.long + self.short)
        sides = self.elbows - self.shoulders
        sides = sides - old * (sides * old).sum(axis=-1, keepdims=True)
        sides = sides - (old + ways) * ((sides * ways).sum(-1) / (1 + 1e-6 + (old * ways).sum(-1)))[..., None]
        along = (self.long**2 - self.short**2 + spans**2) / (2 * spans)
        out = np.sqrt(np.maximum(self.long**2 - along**2, 0))
        self.elbows = self.shoulders + along * ways + out * normalized(sides + 1e-12)
        self.wrists = self.shoulders + spans * ways

    def yield_to(self, pushes: np.ndarray, holds: np.ndarray) -> None:
        """A free arm swings away from its shoulder. One that touches something moves its elbow, and then its hand."""
        above, below = _strongest(pushes[:, :, :3]), _strongest(pushes[:, :, 2:])
        free, span = 1 - holds[..., None], lengths(self.wrists - self.shoulders)[..., None]
        wrists = self.wrists + _strongest(np.stack([below, free * above * span / self.long], axis=2))
        wrists = self.shoulders + normalized(wrists - self.shoulders) * _kept_span(self, wrists, span, free)
        self.elbows = self.elbows + 1.5 * holds[..., None] * above
        self.reach(wrists)


def _kept_span(arms: _Arms, wrists: np.ndarray, span: np.ndarray, free: np.ndarray) -> np.ndarray:
    """A free arm that is nearly straight keeps its bend."""
    keeps = free * ramp(span / (arms.long + arms.short), 0.8, 0.95)
    return keeps * span + (1 - keeps) * lengths(wrists - arms.shoulders)[..., None]


def _strongest(pushes: np.ndarray) -> np.ndarray:
    """(F, 2, 3) of (F, 2, K, 3): a mean that leans to the longest, and does not jump from one to another."""
    weights = lengths(pushes)[..., None] ** 4
    return (pushes * weights).sum(axis=2) / (weights.sum(axis=2) + 1e-24)
