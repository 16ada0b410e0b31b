"""Finds the seats in meshes: level surfaces at a sitting height, with room for hips and knees, facing from any back."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from ..acts import NEAR, SEAT_GAP
from ..areas import plan_areas
from ..directions import Thing
from ..floor.arrays import any_of, most, owners_of
from ..floor.cells import NONE
from ..floor.rays import UP, cast
from ..floor.tree import Boxes, pairs, tree_of
from ..jit import Rows
from ..links.courses import Solids, solids_of
from ..paths import Ends
from ..seating import HIPS, SEAT_HEIGHTS, USUAL_HEIGHT
from .footing import Footing, along, clear_of, heading, is_blocked
from .slots import SLOT

LEVEL = 0.85  # the cosine of the steepest face that is sat on
TIER = 0.06  # m of height that part one surface from the next
SLATS = 0.04  # m: half of the widest gap that is sat across
LEAST_DEPTH = 0.14  # m
SINGLE = 0.9  # m: a surface that is no longer than this is for one
PITCH = 0.6  # m along an edge for each person
OUTLINE = 0.05  # m within which an edge counts as straight
CORNER = 0.8  # the cosine of a bend that ends an edge
TUCKED = 0.15  # m: the farthest that a seat may be under a table
WIDTH = 0.26  # m that must be free for hips and knees
ROOM = 0.2  # m round the middle of a front edge
ASIDE = np.array(
    [
        (0, 0),
        *((back, side * left) for back, side in ((0, 0.25), (0.15, 0.5), (0.45, 0.5), (0.6, 0.5)) for left in (1, -1)),
    ]
)

EDGE = np.dtype([("point", float, 3), ("facing", float), ("length", float), ("surface", int), ("shape", int)])


def find_seats(things: Sequence[Thing], footing: Footing) -> Rows:
    """SLOT rows, by object."""
    shapes = [shape - footing.piece.origin for thing in things for shape in thing.shapes]
    empties = [thing for thing in things if not thing.shapes]
    edges = np.concatenate([_mesh_edges(shapes, footing), _empty_edges(empties, len(shapes), footing)])
    spots, misses = _spots(edges, footing)
    toward_home = (along(edges["facing"]) * (footing.home - edges["point"])).sum(axis=1)
    order = np.lexsort((-toward_home, -np.round(edges["length"] / PITCH), np.round(misses / OUTLINE)))
    order = order[spots.cells[order] != NONE]
    order = order[~_is_over_a_seat(edges[order])]
    hips = (edges["point"] - HIPS * along(edges["facing"]))[order]
    order = np.sort(order[clear_of(hips, ROOM, hips[:0], 0)])
    slots: Rows = np.zeros(len(order), SLOT)
    slots["cell"], slots["spot"], slots["room"] = spots.cells[order], spots.points[order], ROOM
    slots["point"] = slots["claim"] = edges["point"][order]
    counts = np.array([len(thing.shapes) for thing in things], int)
    owners = np.r_[owners_of(counts), np.flatnonzero(counts == 0)]
    slots["facing"], slots["unit"] = edges["facing"][order], owners[edges["shape"][order]]
    return slots[np.argsort(slots["unit"], kind="stable")]


def _is_over_a_seat(edges: Rows) -> np.ndarray:
    """Whether each is of a surface that has a lower seat of its own mesh beside it, as a sofa's back or a table has."""
    if len(edges) == 0:
        return np.zeros(0, bool)
    boxes = Boxes(edges["point"], edges["point"])
    upper, lower = pairs(tree_of(boxes), boxes.swept(SINGLE, -SEAT_HEIGHTS[1], -SEAT_HEIGHTS[0]))
    return np.isin(edges["surface"], edges["surface"][upper[edges["shape"][upper] == edges["shape"][lower]]])


def _empty_edges(empties: list[Thing], first_shape: int, footing: Footing) -> Rows:
    """An empty is where the hips rest, or on the floor under that."""
    edges: Rows = np.zeros(len(empties), EDGE)
    edges["facing"], edges["shape"] = [thing.facing for thing in empties], first_shape + np.arange(len(empties))
    edges["surface"] = NONE
    points = np.array([thing.track[0] for thing in empties]).reshape(-1, 3) - footing.piece.origin
    edges["point"], edges["length"] = points + HIPS * along(edges["facing"]), PITCH
    floors = footing.under(edges["point"] + SEAT_GAP * along(edges["facing"]), -SEAT_HEIGHTS[0], SEAT_HEIGHTS[0])
    edges["point"][:, 2] = np.where(floors.cells == NONE, points[:, 2], floors.points[:, 2] + USUAL_HEIGHT)
    return edges


def seats_of_model(corners: np.ndarray, facing: float) -> np.ndarray:
    """(S, 3, 3) for each seat of a mesh by itself: where the hips rest, its front edge, and the base under the hips.

    One with no back faces as near to `facing` as its sides allow.
    """
    edges = _own_edges([corners]) if len(corners) else np.zeros(0, EDGE)
    if len(edges := edges[~_is_over_a_seat(edges)]) == 0:
        return np.zeros((0, 3, 3))
    best = edges[np.lexsort((-np.cos(edges["facing"] - facing), -np.round(edges["length"] / PITCH)))[0]]
    edges = edges[np.cos(edges["facing"] - best["facing"]) > CORNER / 2]
    hips = edges["point"] - HIPS * along(edges["facing"])
    heights = hips[:, 2] - corners[..., 2].min()
    heights[heights < SEAT_HEIGHTS[0]] = USUAL_HEIGHT  # a board, whose legs are another mesh
    return np.stack([hips, edges["point"], hips - np.outer(heights, (0, 0, 1))], axis=1)[heights < SEAT_HEIGHTS[1]]


def _mesh_edges(shapes: list[np.ndarray], footing: Footing) -> Rows:
    if len(edges := _own_edges(shapes)) == 0:
        return edges
    edges = edges[~_meets(footing.floor.solids, edges, (-HIPS, -TUCKED), (0.12, 0.7))]
    return edges[~_meets(footing.floor.solids, edges, (0.07, 0.3), (-0.05, 0.1))]


def _own_edges(shapes: list[np.ndarray]) -> Rows:
    surfaces = [(index, *surface) for index, shape in enumerate(shapes) for surface in _surfaces(shape)]
    rows = [
        ((*point, height), facing, length, surface, shape)
        for surface, (shape, outline, height) in enumerate(surfaces)
        for point, facing, length in _places_along(_squared(outline, height, shapes[shape]))
    ]
    edges: Rows = np.array(rows, EDGE)
    if len(edges) == 0:
        return edges
    own = solids_of(np.concatenate(shapes))
    edges["point"][:, 2] = _height_behind(edges, own)
    edges = edges[np.isfinite(edges["point"][:, 2])]
    edges = edges[~_meets(own, edges, (-HIPS, 0.03), (0.12, 0.7))]
    has_back = _meets(own, edges, (-0.75, -HIPS), (0.15, 0.5), WIDTH / 3)
    return edges[has_back | ~any_of(edges["surface"][has_back], len(surfaces))[edges["surface"]]]


def _meets(solids: Solids, edges: Rows, ahead: tuple, above: tuple, width: float = WIDTH) -> np.ndarray:
    """Whether anything is between two distances ahead of each edge, and two heights above it."""
    near, far = (edges["point"] + distance * along(edges["facing"]) + [0, 0, above[0]] for distance in ahead)
    return is_blocked(solids, near, far, width, above[1] - above[0])


def _height_behind(edges: Rows, own: Solids) -> np.ndarray:
    """Of the surface just behind each edge. Several rays find it between slats."""
    depths = np.linspace(0.06, HIPS, 5)
    points = (edges["point"][:, None] - depths[:, None] * along(edges["facing"])[:, None]).reshape(-1, 3)
    rays, _, heights = cast(own.corners, own.tree, points + np.array([0, 0, 2 * TIER]), UP, points[:, 2] - 2 * TIER)
    return most(rays // len(depths), heights, len(edges))


def _surfaces(corners: np.ndarray) -> Iterator[tuple[shapely.Polygon, float]]:
    """The outline and height of each level part that is deep enough, whichever way its normals point."""
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    level = corners[np.abs(plan_areas(corners)) > LEVEL * areas + 1e-12]
    level = level[np.argsort(level[..., 2].mean(axis=1))]
    heights = level[..., 2].mean(axis=1)
    for tier in np.split(level, np.flatnonzero(np.diff(heights) > TIER) + 1) if len(level) else ():
        faces = shapely.polygons(tier[..., :2])
        whole = shapely.union_all(faces, grid_size=1e-4).buffer(SLATS, join_style="mitre")
        deep = whole.buffer(-SLATS - LEAST_DEPTH / 2, join_style="mitre").buffer(LEAST_DEPTH / 2, join_style="mitre")
        for outline in shapely.get_parts(deep) if not deep.is_empty else ():
            inside = tier[shapely.intersects(outline, faces)]
            tops, weights = inside[..., 2].mean(axis=1), np.abs(plan_areas(inside))
            if len(inside):  # a board's top is the upper of its two sides
                yield outline, float(tops[np.searchsorted(np.cumsum(weights), 0.75 * weights.sum())])


def _squared(outline: shapely.Polygon, height: float, corners: np.ndarray) -> shapely.Polygon:
    """A seat for one as a rectangle. One that has no sides of its own is turned to its back."""
    box = outline.oriented_envelope
    if np.linalg.norm(np.diff(box.exterior.coords, axis=0), axis=1).max() > SINGLE:
        return outline.simplify(OUTLINE)
    middle, points = np.array(box.centroid.coords[0]), corners.reshape(-1, 3)
    rising = points[(points[:, 2] > height + 0.25) & (np.linalg.norm(points[:, :2] - middle, axis=1) < SINGLE / 2)]
    if outline.area > 0.95 * box.area or len(rising) == 0:
        return box
    turn, about = float(heading(rising[:, :2].mean(axis=0) - middle)), tuple(middle)
    upright = shapely.affinity.rotate(outline, -turn, about, use_radians=True).envelope
    return shapely.affinity.rotate(upright, turn, about, use_radians=True)


def _places_along(outline: shapely.Polygon) -> Iterator[tuple[np.ndarray, float, float]]:
    """Places on each edge: the point in plan, the way out, and the edge's length."""
    outline = shapely.geometry.polygon.orient(outline)
    for ring in (np.array(ring.coords) for ring in (outline.exterior, *outline.interiors)):
        sides = np.diff(ring, axis=0)
        lengths, turns = np.linalg.norm(sides, axis=1), heading(sides)
        marks = np.r_[0, np.cumsum(lengths)]
        corners = marks[:-1][np.cos(turns - np.roll(turns, 1)) < CORNER]
        corners = corners if len(corners) else marks[:1]
        for start, length in zip(corners, np.diff(np.r_[corners, corners[0] + marks[-1]]), strict=True):
            count = max(int(length / PITCH + 0.1), int(length > WIDTH))
            for mark in (start + length * (np.arange(count) + 0.5) / max(count, 1)) % marks[-1]:
                side = np.searchsorted(marks, mark, "right") - 1
                yield ring[side] + sides[side] * (mark - marks[side]) / lengths[side], turns[side] - np.pi / 2, length


def _spots(edges: Rows, footing: Footing) -> tuple[Ends, np.ndarray]:
    """Where to stand for each seat, and how far that is from just ahead of it. At a table it is beside the seat."""
    ahead, left = along(edges["facing"]), along(edges["facing"] + np.pi / 2)
    wanted, hips = edges["point"] + SEAT_GAP * ahead, edges["point"] - HIPS * ahead
    spots, least = Ends(np.full(len(edges), NONE, np.int32), wanted.copy()), np.full(len(edges), np.inf)
    for back, side in ASIDE:
        found = footing.under(wanted - back * ahead + side * left, *SEAT_HEIGHTS)
        misses = np.linalg.norm((found.points - wanted)[:, :2], axis=1)
        is_near = np.minimum(misses, np.linalg.norm((found.points - hips)[:, :2], axis=1)) < NEAR
        better = (found.cells != NONE) & is_near & (misses < least)
        spots.cells[better], spots.points[better], least[better] = (
            found.cells[better],
            found.points[better],
            misses[better],
        )
    return spots, least
