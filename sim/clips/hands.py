"""Keeps what a retargeted clip's hands touch, and keeps its arms out of a wider body or a bigger head."""

import numpy as np

from ..rigs.curves import ramp
from ..rigs.quaternions import AHEAD, continuous, inverse, mixed, multiply, normalized, rotate, to_matrices
from ..rigs.skeleton import PELVIS, Skeleton
from .clearing import CLEAR, ELBOW, GRIP, SAMPLES, WRIST, Flesh, Touches, cleared, nearness
from .clip import Clip
from .limbs import place_limbs
from .signals import lengths, smoothed
from .trace import Trace

NEAR_HEAD, NEAR_BODY, NEAR_HAND = (0.09, 0.26), (0.05, 0.14), (0.14, 0.32)  # m, between which a touch fades
BENT = np.radians(30), np.radians(55)  # an arm that is straighter only hangs by the body, or swings past it
DEEPEST = 0.93  # of a part's radius: as far in as an arm may be, where the source's is too
RESTING = 0.25  # how much farther in one may be that rests on the body, as a box is thicker than a thigh at the knee
SWING_ROOM = 0.2  # of a part's radius: kept between it and a hand that swings past, for curled fingers
ELBOW_POINT = 0.01  # m behind its joint, which says how a straight arm will bend
FOREARMS = 0.02, 0.15  # m: the least and the greatest radius
HALF_LIFE = 0.06  # s, of what keeps an arm out of the flesh once it is no longer needed
SNAP, SNAP_SECONDS = (np.radians(12), np.radians(24)), 0.12  # a change that strays so far from its mean over this time
SETTLING = 0.04  # s, over which the corrections are smoothed


def fit_hands(clip: Clip, given: Trace) -> None:
    """Write into the clip's rotations. Its arms have the turns of those of `given`."""
    trace, bones = Trace(clip), np.array([arm[1:4] for arm in clip.skeleton.arms])
    flesh, given_flesh, arms = _flesh(trace), _flesh(given), _arms(trace)
    grips, holds = trace.grips, np.zeros((len(arms), 2))
    if not clip.speed:
        grips, holds = _touches(trace, given, flesh, given_flesh)
    touches = Touches(np.ascontiguousarray(grips), np.ascontiguousarray(holds))
    allowed = nearness(given_flesh, _arms(given)).clip(DEEPEST - RESTING * holds[..., None], 1)
    if clip.speed:
        allowed[..., SAMPLES >= GRIP] += SWING_ROOM
    frames = np.arange(-round(5 * HALF_LIFE * clip.rate) * clip.is_loop, len(arms)) % len(arms)
    moves = cleared(flesh, arms, touches, allowed, frames, 0.5 ** (1 / (HALF_LIFE * clip.rate))) - arms
    moves[-1] = moves[0 if clip.is_loop else -1]
    moves = smoothed(moves, SETTLING * clip.rate, clip.is_loop)
    if np.abs(moves).max() > CLEAR:
        hands, before, arms = bones[:, 2], clip.rotations[:, bones], arms + moves
        place_limbs(trace, clip.rotations, bones, arms[:, :, WRIST], trace.turns[:, hands], arms[:, :, ELBOW])
        if not clip.prop:  # what is held must not spill, but a free hand goes with its forearm
            clip.rotations[:, hands] = mixed(before[:, :, 2], clip.rotations[:, hands], holds)
        changes = continuous(multiply(clip.rotations[:, bones], inverse(before)))
        clip.rotations[:, bones] = multiply(_without_snaps(changes, clip), before)


def _without_snaps(changes: np.ndarray, clip: Clip) -> np.ndarray:
    """Turns (F, 2, 3, 4), slowed wherever an elbow has had to go round to the other side of its arm."""
    frames = SNAP_SECONDS * clip.rate
    slow = normalized(smoothed(changes, frames, clip.is_loop))
    snaps = ramp(2 * lengths(changes - slow).max(axis=2), *SNAP)
    return mixed(changes, slow, np.minimum(4 * smoothed(snaps, frames, clip.is_loop), 1).clip(0)[..., None])


def _arms(trace: Trace) -> np.ndarray:
    """(F, 2, 4, 3): each shoulder, elbow, wrist and grip."""
    joints = trace.joints[:, [arm[1:4] for arm in trace.skeleton.arms]]
    joints[:, :, ELBOW] -= rotate(trace.turns[:, [arm.upper for arm in trace.skeleton.arms]], ELBOW_POINT * AHEAD)
    return np.ascontiguousarray(np.concatenate([joints, trace.grips[:, :, None]], axis=2))


def _flesh(trace: Trace) -> Flesh:
    skeleton = trace.skeleton
    bones = np.array([skeleton.head, PELVIS, *skeleton.spine, *(leg.thigh for leg in skeleton.legs)])
    low, high = skeleton.bulk[bones].swapaxes(0, 1)
    middles, axes = trace.carried(bones, (low + high) / 2), to_matrices(trace.turns[:, bones]).swapaxes(2, 3)
    forearm = float(np.clip(np.ptp(skeleton.bulk[skeleton.arms[0].fore, :, 0]) / 2, *FOREARMS))
    return Flesh(np.ascontiguousarray(middles), np.ascontiguousarray(axes), np.maximum((high - low) / 2, 1e-3), forearm)


def _local(flesh: Flesh, grips: np.ndarray) -> np.ndarray:
    """(F, N, 2, 3): the grips in each box's axes, from its middle."""
    return (grips[:, None] - flesh.middles[:, :, None]) @ flesh.axes.swapaxes(2, 3)


def _touches(trace: Trace, given: Trace, flesh: Flesh, given_flesh: Flesh) -> tuple[np.ndarray, np.ndarray]:
    """Where the grips (F, 2, 3) go, and how firmly (F, 2) they are held there."""
    outside = np.maximum(np.abs(_local(given_flesh, given.grips)) - given_flesh.halves[:, None], 0)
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
    local, halves = _local(given_flesh, given.grips)[:, 1:], given_flesh.halves[1:, None]
    nearest = local.clip(-halves, halves)
    local = nearest / halves * flesh.halves[matches, None] + local - nearest
    return flesh.middles[:, matches, None] + local @ flesh.axes[:, matches]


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
