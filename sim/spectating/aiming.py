"""Where one who keeps a seat means to look, at the knots over which the layers smooth a gaze."""

import math
from typing import NamedTuple

import numpy as np

from ..acting.gaze import BEHIND, EYE_PITCH, FAR_SHIFT, KNOT, MOST_DOWN, MOST_UP, NECK_YAW, SPINE_YAW, TURNING
from ..acts import NOTHING
from ..jit import Row, Rows, helper, inlined
from ..rigs.algebra import Vector, ease, swivel
from ..scalars import clamp

NEARLY_BEHIND, WELL_BEHIND = BEHIND

INTENT = np.dtype(  # in character space
    [
        ("heed", float),  # the head's, from 0 to 1
        ("yaw", float),  # radians, times that heed, as is the pitch
        ("pitch", float),
        ("eyed", float),  # the eyes' heed
        ("way", float, 3),  # to what they see, as long as that heed
    ]
)


class Tracks(NamedTuple):
    """Of a Recording."""

    targets: np.ndarray
    offsets: np.ndarray
    rate: int


@helper
def intend(sitter: Row, looks: Rows, tracks: Tracks, time: float, share: float, has_eyes: bool, intent: Row) -> None:
    """For one who is `share` of the way down on the seat. Of looks that overlap, the later wins."""
    intent.heed = intent.yaw = intent.pitch = intent.eyed = intent.way[0] = intent.way[1] = intent.way[2] = 0.0
    eyed = headed = NOTHING
    for index in range(sitter.looks[0], sitter.looks[1]):
        look = looks[index]
        if look.start > time:
            break
        is_followed = index + 1 < sitter.looks[1] and looks[index + 1].start < look.end + KNOT
        last = look.end + (TURNING / 2 + KNOT if is_followed else -TURNING / 2)
        last = max(last, look.start + TURNING / 2 + KNOT)
        eyed = index if time <= last else eyed
        headed = index if look.start + TURNING / 2 <= time <= last else headed
    if eyed == NOTHING:
        return
    x, y, z = _way(sitter, looks[eyed], tracks, time, share)
    yaw = math.atan2(y, x)
    intent.eyed = heed = 1 - ease(abs(yaw), NEARLY_BEHIND, WELL_BEHIND)
    intent.way[0], intent.way[1], intent.way[2] = heed * x, heed * y, heed * z
    if headed != NOTHING:
        if headed != eyed:
            x, y, z = _way(sitter, looks[headed], tracks, time, share)
            yaw = math.atan2(y, x)
        pitch, intent.heed = math.asin(z), 1 - ease(abs(yaw), NEARLY_BEHIND, WELL_BEHIND)
        pitch -= has_eyes * EYE_PITCH / 2 * softened(pitch / EYE_PITCH / 2)
        intent.yaw = intent.heed * clamp(yaw, -NECK_YAW - SPINE_YAW, NECK_YAW + SPINE_YAW)
        intent.pitch = intent.heed * clamp(pitch, -MOST_DOWN, MOST_UP)


@helper
def far_shifts(sitter: Row, looks: Rows, tracks: Tracks, shifts: np.ndarray) -> int:
    """Write the times at which a look starts with its target far aside, which come with a blink; give their number."""
    count = 0
    for index in range(sitter.looks[0], sitter.looks[1]):
        x, y, _ = _way(sitter, looks[index], tracks, looks[index].start, 1.0)
        if abs(math.atan2(y, x)) > FAR_SHIFT:
            shifts[count], count = looks[index].start, count + 1
    return count


@inlined
def softened(value: float) -> float:
    """Near to its hyperbolic tangent, at a tenth of the cost."""
    value = clamp(value, -3.0, 3.0)
    return value * (27 + value * value) / (27 + 9 * value * value)


@helper
def _way(sitter: Row, look: Row, tracks: Tracks, time: float, share: float) -> Vector:
    """A unit vector in character space."""
    sample = clamp((time - look.lag) * tracks.rate, float(look.first), float(look.last))
    x, y, z = _axis(look, tracks, sample, 0), _axis(look, tracks, sample, 1), _axis(look, tracks, sample, 2)
    x, y = swivel(x - sitter.place[0], y - sitter.place[1], -sitter.facing)
    eyes, scale = sitter.tables.eyes, 1 / sitter.size
    x = scale * x - eyes[0, 0] - share * (eyes[1, 0] - eyes[0, 0])
    y = scale * y - eyes[0, 1] - share * (eyes[1, 1] - eyes[0, 1])
    z = scale * (z - sitter.place[2]) - eyes[0, 2] - share * (eyes[1, 2] - eyes[0, 2])
    scale = 1 / (math.sqrt(x * x + y * y + z * z) + 1e-9)
    return scale * x, scale * y, scale * z


@inlined
def _axis(look: Row, tracks: Tracks, sample: float, axis: int) -> float:
    before, after = int(sample), min(int(sample) + 1, look.last)
    early = late = 0.0
    if look.target != NOTHING:
        early, late = tracks.targets[look.target, before, axis], tracks.targets[look.target, after, axis]
    elif look.partner != NOTHING:
        early, late = tracks.offsets[before, look.partner, axis], tracks.offsets[after, look.partner, axis]
    return look.point[axis] + early + (sample - before) * (late - early)
