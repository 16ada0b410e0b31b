"""Sources and goals as floor: only where no other floor lies under them, or within head height over them."""

import numpy as np

from ..layout import Role, Scenery
from ..progress import Progress, Work
from ..settings import FloorSettings
from .arrays import any_of, distinct
from .cells import NONE
from .classify import is_gentle
from .clipping import shadows
from .footprints import Probes, Solids, paired
from .patches import Patches, with_polygons
from .rays import UP
from .rings import NO_RINGS, Rings, grown, joined
from .soup import WIDEST, areas_of, normals_of
from .tolerances import BLOCKER_GROWTH, COVER_GROWTH, FLAT, FLUSH, RIM
from .tree import boxes_of, pair_batches, tree_of

WHOLE = 1 - 1e-9  # the share of an area that is all of it
DEEP = 2 * WIDEST  # m; below everything


def marker_steps(
    scenery: Scenery, origin: np.ndarray, patches: Patches, solids: Solids, settings: FloorSettings
) -> Work[tuple[Patches, Rings]]:
    """Add a patch for each marker triangle that may be floor. Gives the footprints of other floor on those too."""
    marked = np.flatnonzero(scenery.roles == Role.MARKER)
    corners = scenery.vertices[scenery.triangles[marked]] - origin
    normals = normals_of(corners)
    corners = np.where(normals[:, UP, None, None] < 0, corners[:, ::-1], corners)
    kept = np.flatnonzero(is_gentle(normals, settings.slope))
    if len(kept):
        kept = kept[~(yield from _over_one_patch(patches, corners[kept], solids, settings.height - FLAT))]
    if not len(kept):
        return patches, NO_RINGS
    corners = corners[kept]
    patches = with_polygons(patches, corners, scenery.owners[marked[kept]], areas_of(scenery, marked[kept]))
    probes, found = _probes(patches, len(kept)), [NO_RINGS]
    step, head = settings.step + FLAT, settings.height - FLAT
    markers = Solids(corners, probes.patches, np.zeros(len(kept)), tree_of(probes.boxes))
    # Of two markers the lower is floor. What blocks or covers from above is found as for any patch.
    for others, top in ((solids, FLUSH), (markers, -FLUSH)):
        for _, which, under in pair_batches(others.tree, probes.boxes.swept(RIM, -DEEP, head)):
            floor = others.patches[under] != NONE
            rows, numbers = paired(patches, probes, which[floor])
            found.append(grown(shadows(rows, others.corners, (numbers, under[floor]), -step, top)[0], COVER_GROWTH))
            found.append(grown(shadows(rows, others.corners, (numbers, under[floor]), -DEEP, -step)[0], BLOCKER_GROWTH))
            yield Progress(0.5, "Placing sources and goals")
    return patches, joined(found)


def _probes(patches: Patches, count: int) -> Probes:
    """The last triangles, one to a patch."""
    triangles = np.arange(len(patches.corners) - count, len(patches.corners))
    return Probes(boxes_of(patches.corners[triangles]), patches.labels[triangles], triangles)


def _over_one_patch(patches: Patches, corners: np.ndarray, solids: Solids, head: float) -> Work[np.ndarray]:
    """Whether one patch lies under all of each marker triangle, which is usual and needs no cutting."""
    patches = with_polygons(patches, corners, *np.zeros((2, len(corners)), np.int32))
    probes, found = _probes(patches, len(corners)), []
    for _, which, under in pair_batches(solids.tree, probes.boxes.swept(RIM, -DEEP, head)):
        floor = solids.patches[under] != NONE
        which, under = which[floor], under[floor]
        rows, numbers = paired(patches, probes, which, 0.0)
        rings, cast = shadows(rows, solids.corners, (numbers, under), -DEEP, head)
        found.append((which[cast], solids.patches[under[cast]], rings.areas()))
        yield Progress(0.0, "Placing sources and goals")
    markers, grounds, areas = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    numbers, firsts = distinct(markers, grounds)
    whole = np.bincount(numbers, areas) >= WHOLE * normals_of(corners)[markers[firsts], UP]
    return any_of(markers[firsts[whole]], len(corners))
