"""Quads between borders that face each other across a narrow gap, and the fillers that bridge cracks."""

from typing import NamedTuple

import numpy as np

from ..areas import cross
from ..progress import Progress, Work, within
from .arrays import dot
from .patches import Patches, with_polygons
from .rays import UP
from .tolerances import CRACK, FLAT, FLOOR_GROWTH, FOOTHOLD
from .tree import boxes_around, pair_batches, tree_of

FACING = -0.45  # the cosine between two borders that face each other; three stones meet at -0.5
SHORTEST = 0.0001  # m
SEALED = 1.2 * FLOOR_GROWTH  # growth alone closes a crack this narrow


class Gaps(NamedTuple):
    quads: np.ndarray  # (G, 4, 3) counter-clockwise: two corners on the lower border, then two on the upper
    lower: np.ndarray  # (G,) the borders
    upper: np.ndarray


def gap_steps(starts: np.ndarray, ends: np.ndarray, least_rise: float, most_rise: float) -> Work[Gaps]:
    """Where one of these borders faces another, no more than a crack away and between two heights above it."""
    usable = np.flatnonzero(np.hypot(*(ends - starts)[:, :2].T) > SHORTEST)
    boxes = boxes_around(starts[usable], ends[usable])
    reach = boxes.swept(CRACK + FLAT, least_rise - FLAT, most_rise)
    ahead = (ends - starts)[usable, :2]
    ahead /= np.hypot(*ahead.T)[:, None]
    found = []
    for share, lower, upper in pair_batches(tree_of(boxes), reach):
        facing = dot(ahead.take(lower, axis=0), ahead.take(upper, axis=0)) < FACING
        found.append(_between(starts, ends, usable[lower[facing]], usable[upper[facing]], least_rise, most_rise))
        yield Progress(share, "Looking for gaps")
    return Gaps(*(np.concatenate(arrays) for arrays in zip(*found, strict=True)))


def filler_steps(patches: Patches, step: float) -> Work[Patches]:
    """Add a patch over each crack, at the height of its lower side. Walls cut a filler like any floor."""
    points, loose = patches.borders.points, patches.loose & patches.borders.on_patches_over(FOOTHOLD)
    starts, ends = points[loose], points[patches.borders.following()[loose]]
    faces = patches.border_faces[loose]
    for shares in ((0.0, 0.8), (0.8, 1.0)):  # the cracks, and then the holes where the ends of their fillers meet
        quads, lower, _ = yield from within(gap_steps(starts, ends, 0, step + FLAT), *shares)
        quads[:, 2:, UP] = quads[:, 1::-1, UP]
        sides = quads[:, 2:] - quads[:, 1::-1]
        wide = (dot(sides, sides) > SEALED**2).any(axis=1)
        quads, faces = quads[wide], faces[lower[wide]]
        patches = with_polygons(patches, quads, patches.owners[faces], patches.areas[faces])
        starts, ends, faces = quads[:, [1, 3]].reshape(-1, 3), quads[:, [2, 0]].reshape(-1, 3), np.repeat(faces, 2)
    return patches


def _between(
    starts: np.ndarray, ends: np.ndarray, lower: np.ndarray, upper: np.ndarray, least_rise: float, most_rise: float
) -> Gaps:
    base, run = starts[lower], ends[lower] - starts[lower]
    length = np.hypot(run[:, 0], run[:, 1])
    far = np.stack([starts[upper], ends[upper]]) - base
    along, across = dot(far, run) / length**2, cross(far, run) / length
    rise = far[:, :, UP] - along * run[:, UP]
    least = least_rise + np.where(lower < upper, -FLAT, FLAT)  # so that two borders at one height count once
    first, last = _where_positive(along, 1 - along, across, CRACK + FLAT - across, rise - least, most_rise - rise)
    kept = np.flatnonzero((last - first) * (along[0] - along[1]) * length > SHORTEST)
    shares = np.c_[first[kept], last[kept]]
    near = (along[0, kept, None] + shares * (along[1] - along[0])[kept, None])[:, :, None] * run[kept, None]
    opposite = far[0, kept, None] + shares[:, ::-1, None] * (far[1] - far[0])[kept, None]
    return Gaps(np.concatenate([near, opposite], axis=1) + base[kept, None], lower[kept], upper[kept])


def _where_positive(*lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The part of 0 to 1 where linear functions, given as (2, N) values at both ends, are all at least 0."""
    first, last = np.zeros(lines[0].shape[1]), np.ones(lines[0].shape[1])
    for start, end in lines:
        zero = start / np.where(start == end, 1, start - end)
        first = np.maximum(first, np.where(start < 0, np.where(end < 0, 1, zero), 0))
        last = np.minimum(last, np.where(end < 0, np.where(start < 0, 0, zero), 1))
    return first, np.maximum(first, last)
