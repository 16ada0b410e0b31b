"""The lifted floor less its barred areas. This comes before walls are straightened, so their borders are walls too."""

import numpy as np

from ..progress import Progress, Work, within
from .cells import NONE
from .chords import centroids, chord_steps, fanned, plan_of
from .islands import without_crumbs
from .lift import Lifted
from .rings import Rings
from .tree import Boxes, boxes_of
from .zoning import Zoning

SHAVE = 0.002  # m; more than patches grow by, so that a patch's own edge serves as its area's border


def barring_steps(floor: Lifted, zoning: Zoning, barred: frozenset[int]) -> Work[Lifted]:
    rings = Rings(floor.corners.reshape(-1, 2), np.full(len(floor.corners), 3), floor.patches)
    plan, planes = boxes_of(floor.corners), zoning.relief.planes[floor.patches]
    boxes = Boxes(np.c_[plan.lows, planes["low"] - zoning.step], np.c_[plan.highs, planes["high"] + zoning.step])
    faces, counts = yield from within(chord_steps(rings, floor.twins, boxes, zoning.borders, SHAVE), 0.0, 0.6)
    yield Progress(0.6, "Cutting out barred areas")
    patches = floor.patches[faces.sides["cell"][np.cumsum(counts) - 1]]
    middles = centroids(Rings(plan_of(faces), counts, patches))
    allowed = ~np.isin(zoning.areas_at(patches, middles), list(barred))
    if allowed.all():
        return floor
    origins, twins, owners = fanned(faces, counts)
    corners = np.r_[np.c_[faces.points["x"], faces.points["y"]], middles][origins].reshape(-1, 3, 2)
    twins[~allowed[owners[twins // 3]]] = NONE
    floor = Lifted(corners, patches[owners], twins).take(allowed[owners])
    return without_crumbs(floor) if len(floor.corners) else floor
