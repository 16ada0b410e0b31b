"""Which islands of floor to keep: not crumbs, and not those inside a solid."""

import numpy as np

from ..settings import FloorSettings
from .arrays import any_of, cross, distinct, least, most, weighted_picks
from .cells import NONE
from .footprints import Solids
from .lift import Lifted
from .rays import INSIDE, UP, cast
from .relief import Relief, patch_heights
from .shells import Shells
from .tolerances import ANCHOR_DROP, FLUSH
from .tree import boxes_of, tree_of

SMALLEST = 0.007  # m2; the smallest body covers more
NARROWEST = 0.025  # m; of twice the area over the perimeter, which is the width of a strip
SAMPLES = 4
EYE = 0.618  # the share of the way from step to head height at which rays start


def without_crumbs(floor: Lifted) -> Lifted:
    islands, walls = floor.islands(), np.flatnonzero(floor.twins == NONE)
    runs = floor.corners[walls // 3, (walls + 1) % 3] - floor.corners[walls // 3, walls % 3]
    areas = np.bincount(islands, _areas(floor))
    perimeters = np.bincount(islands[walls // 3], np.hypot(*runs.T), len(areas))
    return floor.take(((areas >= SMALLEST) & (2 * areas >= NARROWEST * perimeters))[islands])


def buried(floor: Lifted, relief: Relief, solids: Solids, shells: Shells, settings: FloorSettings) -> np.ndarray:
    """Whether each triangle's island is inside a solid, judged at its extremes and at points spread over it."""
    islands, areas = floor.islands(), _areas(floor)
    count, middles = islands.max(initial=-1) + 1, INSIDE @ floor.corners
    picks = [weighted_picks(islands, areas, SAMPLES)]
    for values in (*middles.T, *-middles.T):
        extreme = np.flatnonzero(values == least(islands, values, count)[islands])
        picks.append(extreme[distinct(islands[extreme])[1]])
    samples = np.unique(np.concatenate(picks))
    heights = patch_heights(relief, floor.patches[samples], middles[samples])
    eyes = np.c_[middles[samples], heights + settings.step + EYE * (settings.height - settings.step)]
    return ~any_of(islands[samples[~_enclosed(eyes, solids, shells)]], count)[islands]


def anchored(floor: Lifted, relief: Relief, anchors: np.ndarray, step: float) -> np.ndarray:
    """The triangles that anchors stand on."""
    plan = np.dstack([floor.corners, np.zeros(floor.corners.shape[:2])])
    rays, triangles, _ = cast(
        plan, tree_of(boxes_of(plan)), np.c_[anchors[:, :2], np.ones(len(anchors))], UP, -np.ones(1)
    )
    heights = patch_heights(relief, floor.patches[triangles], anchors[rays]) - anchors[rays, UP]
    near = (heights >= -ANCHOR_DROP) & (heights <= step)
    rays, triangles, heights = rays[near], triangles[near], heights[near]
    return triangles[heights == most(rays, heights, len(anchors))[rays]]


def _areas(floor: Lifted) -> np.ndarray:
    return cross(floor.corners[:, 1] - floor.corners[:, 0], floor.corners[:, 2] - floor.corners[:, 0]) / 2


def _enclosed(points: np.ndarray, solids: Solids, shells: Shells) -> np.ndarray:
    """Whether rays upward and to all four sides leave one body more often than they enter it.

    A solid needs no bottom, and a deck or a canopy with one side encloses nothing.
    """
    if not len(shells.bodies):
        return np.zeros(len(points), bool)
    lows, highs = shells.body_boxes.grown(FLUSH)
    rays, bodies, exits = _exits(points, UP, np.full(len(points), highs[:, UP].max()), solids, shells)
    numbers, firsts = distinct(rays, bodies)
    firsts = firsts[(np.bincount(numbers, exits) > 0) & ~_holds_all(shells)[bodies[firsts]]]
    inside, around = rays[firsts], bodies[firsts]
    for axis, stops in ((0, lows), (0, highs), (1, lows), (1, highs)):
        rays, bodies, exits = _exits(points[inside], axis, stops[around, axis], solids, shells)
        leaves = np.bincount(rays, exits * (bodies == around[rays]), len(inside)) > 0
        inside, around = inside[leaves], around[leaves]
    return any_of(inside, len(points))


def _exits(
    points: np.ndarray, axis: int, stops: np.ndarray, solids: Solids, shells: Shells
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each crossing its ray, its body, and 1 where it leaves the body or -1 where it enters."""
    rays, triangles, _ = cast(solids.corners, solids.tree, points, axis, stops)
    modeled = triangles < len(shells.bodies)  # and not a filler
    rays, triangles = rays[modeled], triangles[modeled]
    return rays, shells.bodies[triangles], np.sign(shells.normals[triangles, axis] * (stops - points[:, axis])[rays])


def _holds_all(shells: Shells) -> np.ndarray:
    """Whether each body has all the rest of the scene in it, as a sky dome, a fog box or a lone room has."""
    lows, highs = shells.body_boxes
    real = np.isfinite(lows[:, UP])
    whole = (lows <= lows.min(axis=0) + FLUSH).all(axis=1) & (highs >= highs.max(axis=0) - FLUSH).all(axis=1)
    return whole & (real.sum() > 1)
