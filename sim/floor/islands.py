"""Which islands of floor to keep: not crumbs, and not those inside a solid."""

import numpy as np

from ..areas import cross
from ..progress import Progress, Work
from ..settings import FloorSettings
from .arrays import any_of, distinct, least, most, weighted_picks
from .cells import NONE
from .footprints import Solids
from .lift import Lifted
from .rays import INSIDE, UP, cast
from .relief import Relief, patch_heights
from .shells import Shells
from .tolerances import ANCHOR_DROP, FLUSH
from .tree import Boxes, boxes_of, pairs, tree_of

SMALLEST = 0.007  # m2; the smallest body covers more
NARROWEST = 0.025  # m; of twice the area over the perimeter, which is the width of a strip
SAMPLES = 4
EYE = 0.618  # the share of the way from step to head height at which rays start


def without_crumbs(floor: Lifted) -> Lifted:
    islands = floor.islands()
    return floor.take(~are_crumbs(floor, islands)[islands])


def are_crumbs(floor: Lifted, islands: np.ndarray) -> np.ndarray:
    """Of each island, given that of each triangle."""
    walls = np.flatnonzero(floor.twins == NONE)
    runs = floor.corners[walls // 3, (walls + 1) % 3] - floor.corners[walls // 3, walls % 3]
    areas = np.bincount(islands, _areas(floor))
    perimeters = np.bincount(islands[walls // 3], np.hypot(*runs.T), len(areas))
    return (areas < SMALLEST) | (2 * areas < NARROWEST * perimeters)


def burial_steps(
    floor: Lifted, relief: Relief, solids: Solids, shells: Shells, settings: FloorSettings
) -> Work[np.ndarray]:
    """Whether each triangle's island is inside a solid, judged at its extremes and at points spread over it."""
    islands, areas = floor.islands(), _areas(floor)
    count, middles = islands.max(initial=-1) + 1, INSIDE @ floor.corners
    rounds = list(weighted_picks(islands, areas, SAMPLES).reshape(-1, SAMPLES).T)
    for values in (*middles.T, *-middles.T):
        extreme = np.flatnonzero(least(islands, values, count)[islands] == values)
        rounds.append(extreme[distinct(islands[extreme])[1]])
    bodies = np.flatnonzero(np.isfinite(shells.body_boxes.lows[:, UP]) & ~_holds_all(shells))
    tree, inside = tree_of(shells.body_boxes.take(bodies)), np.ones(count, bool)
    for done, picks in enumerate(rounds):
        yield Progress(done / len(rounds), "Clearing the insides of solids")
        samples = picks[inside[islands[picks]]]
        heights = patch_heights(relief, floor.patches[samples], middles[samples])
        eyes = np.c_[middles[samples], heights + settings.step + EYE * (settings.height - settings.step)]
        which, around = pairs(tree, Boxes(eyes, eyes))
        inside[islands[samples]] = any_of(which[_encloses(bodies[around], eyes[which], solids, shells)], len(eyes))
    return inside[islands]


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


def _encloses(bodies: np.ndarray, points: np.ndarray, solids: Solids, shells: Shells) -> np.ndarray:
    """Whether rays from each point, upward and to all four sides, leave its body more often than they enter it.

    A solid needs no bottom, and a deck or a canopy with one side encloses nothing.
    """
    lows, highs = shells.body_boxes.take(bodies).grown(FLUSH)
    inside = np.arange(len(points))
    for axis, sign in ((UP, 1), (0, 1), (0, -1), (1, 1), (1, -1)):
        stops = (highs if sign > 0 else lows)[inside, axis]
        rays, triangles, _ = cast(solids.corners, solids.tree, points[inside], axis, stops)
        modeled = triangles < len(shells.bodies)  # and not a filler
        rays, triangles = rays[modeled], triangles[modeled]
        exits = np.sign(sign * shells.normals[triangles, axis]) * (shells.bodies[triangles] == bodies[inside[rays]])
        inside = inside[np.bincount(rays, exits, len(inside)) > 0]
    return any_of(inside, len(points))


def _holds_all(shells: Shells) -> np.ndarray:
    """Whether each body has all the rest of the scene in it, as a sky dome, a fog box or a lone room has."""
    lows, highs = shells.body_boxes
    real = np.isfinite(lows[:, UP])
    whole = (lows <= lows.min(axis=0, initial=np.inf) + FLUSH) & (highs >= highs.max(axis=0, initial=-np.inf) - FLUSH)
    return whole.all(axis=1) & (real.sum() > 1)
