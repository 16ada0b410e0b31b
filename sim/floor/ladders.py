"""Trims that would serve as the rungs of a ladder.

Where two floors more than a step apart face each other across less than a foothold, nothing between them is floor.
"""

import numpy as np

from ..progress import Progress, Work, within
from ..settings import FloorSettings
from .arrays import any_of
from .clipping import shadows
from .culling import culled
from .footprints import Probes, paired
from .gaps import gap_steps
from .patches import Patches
from .rays import UP
from .relief import Relief, patch_heights
from .rings import NO_RINGS, Rings, grown, joined
from .tolerances import BLOCKER_GROWTH, FLAT, FLUSH, FOOTHOLD, UNIT
from .tree import boxes_of, pair_batches, tree_of

SHORTEST = 2 * BLOCKER_GROWTH  # floors that face each other for less only touch at a corner


def rung_steps(parts: Rings, patches: Patches, probes: Probes, relief: Relief, settings: FloorSettings) -> Work[Rings]:
    """The grown footprints that take the rungs away."""
    labels, plan, used = parts.point_patches(), parts.points * UNIT, parts.on_patches_over(FOOTHOLD / UNIT**2)
    points = np.c_[plan, patch_heights(relief, labels, plan)]
    labels, starts, ends = labels[used], points[used], points[parts.following()[used]]
    quads, lower, upper = yield from within(gap_steps(starts, ends, settings.step, settings.height), 0.0, 0.7)
    quads[:, :, UP] = patch_heights(relief, labels[np.c_[lower, lower, upper, upper]], quads)
    spans = quads[:, 2:] - quads[:, 1::-1]
    climbs = spans[:, :, UP] - np.tan(settings.slope) * np.hypot(spans[:, :, 0], spans[:, :, 1])
    lengths = np.hypot(*(quads[:, 1] - quads[:, 0])[:, :2].T)
    steep = (climbs.max(axis=1) > settings.step + FLAT) & (lengths > SHORTEST)
    probes = probes.take(any_of(parts.patches, len(patches.planes))[probes.patches])
    return (yield from within(_cut_steps(quads[steep], labels[np.c_[lower, upper][steep]], patches, probes), 0.7, 1.0))


def _cut_steps(quads: np.ndarray, sides: np.ndarray, patches: Patches, probes: Probes) -> Work[Rings]:
    """The footprints of gaps on the floor between their lower and upper patches, which are the (G, 2) `sides`."""
    rises = (quads[:, 2:, UP] - quads[:, 1::-1, UP]).min(axis=1)
    tree = tree_of(boxes_of(quads))
    quads[:, :2, UP] = quads[:, :1:-1, UP]
    lids = np.ascontiguousarray(quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3))
    found = [NO_RINGS]
    for share, which, gaps in pair_batches(tree, probes.boxes):
        between = np.repeat(np.flatnonzero((probes.patches[which, None] != sides[gaps]).all(axis=1)), 2)
        rows, numbers = paired(patches, probes, which[between])
        halves = 2 * gaps[between] + np.arange(len(between)) % 2
        rings, _ = shadows(rows, lids, (numbers, halves), FLUSH, rises[gaps[between]] - FLUSH)
        found.append(grown(culled(rings), BLOCKER_GROWTH))
        yield Progress(share, "Looking for gaps")
    return joined(found)
