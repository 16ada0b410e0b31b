"""Trims that would serve as the rungs of a ladder.

Where two floors more than a step apart face each other across less than a foothold, nothing between them is floor.
"""

import numpy as np

from ..progress import Work
from ..settings import FloorSettings
from .clipping import shadows
from .footprints import Probes, paired
from .gaps import gap_steps
from .patches import Patches
from .rays import UP
from .relief import Relief, patch_heights
from .rings import NO_RINGS, Rings, grown, joined
from .tolerances import BLOCKER_GROWTH, FLAT, FLUSH, UNIT
from .tree import boxes_of, pair_batches, tree_of


def rung_steps(parts: Rings, patches: Patches, probes: Probes, relief: Relief, settings: FloorSettings) -> Work[Rings]:
    """The grown footprints that take the rungs away."""
    labels, plan = parts.point_patches(), parts.points * UNIT
    points = np.c_[plan, patch_heights(relief, labels, plan)]
    quads, lower, upper = yield from gap_steps(points, points[parts.following()], settings.step, settings.height)
    quads[:, :, UP] = patch_heights(relief, labels[np.c_[lower, lower, upper, upper]], quads)
    spans = quads[:, 2:] - quads[:, 1::-1]
    climbs = spans[:, :, UP] - np.tan(settings.slope) * np.hypot(spans[:, :, 0], spans[:, :, 1])
    steep = climbs.max(axis=1) > settings.step + FLAT
    quads, rises = quads[steep], spans[steep, :, UP].min(axis=1)
    if not len(quads):
        return NO_RINGS
    tree = tree_of(boxes_of(quads))
    quads[:, :2, UP] = quads[:, :1:-1, UP]
    lids = np.ascontiguousarray(quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3))
    found = [NO_RINGS]
    for which, gaps in pair_batches(tree, probes.boxes):
        between = (probes.patches[which] != labels[lower[steep][gaps]]) & (
            probes.patches[which] != labels[upper[steep][gaps]]
        )
        rows, numbers = paired(patches, probes, which[between])
        for half in range(2):
            rings, _ = shadows(rows, lids, (numbers, 2 * gaps[between] + half), FLUSH, rises[gaps[between]] - FLUSH)
            found.append(grown(rings, BLOCKER_GROWTH))
    return joined(found)
