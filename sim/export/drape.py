"""Add vertices where the mesh is farthest from the ground, until it is near enough everywhere."""

from typing import NamedTuple

import numpy as np

from ..areas import plan_areas
from ..floor import Piece
from ..floor.arrays import distinct
from ..floor.cells import NONE, Subdivision
from ..floor.surface import ground_heights
from ..floor.tolerances import FLAT, FLUSH
from ..floor.tree import Boxes, Tree, boxes_of, pair_batches, tree_of
from ..jit import Rows, helper, kernel
from ..progress import Progress, Work
from .editing import Draft, with_room
from .insertion import CROWDED, FAULT, insert_all
from .shapes import Shapes, covered_cells, span_within, triangle_shapes
from .simplify import SPACING

LEAST_AREA = 1e-4  # m2; a smaller triangle is not divided
CORNER_FIRST = 1e4  # m added to a fault at one of the ground's own corners, which mends more than any other
AROUND_BY = 1.1 * SPACING  # m from a point, at which ledges are looked for
AROUND = AROUND_BY * np.array([[0.8, 0.6, 0], [-0.6, 0.8, 0], [-0.8, -0.6, 0], [0.6, -0.8, 0]])


class Ground(NamedTuple):
    """The floor's exact triangles."""

    corners: np.ndarray  # (G, 3, 3)
    cells: np.ndarray
    allowances: np.ndarray  # m that the mesh may be above or below each


def drape_steps(piece: Piece, draft: Draft, error: float) -> Work[tuple[Draft, np.ndarray]]:
    """The finer mesh, and the height of each of its vertices."""
    yield Progress(0, "Draping the floor")
    ground = _ground(piece, error)
    tree = tree_of(_by_cell(boxes_of(ground.corners), ground.cells))
    heights, waiting = _heights(piece, draft.mesh.vertices), np.flatnonzero(draft.triangles[:, 0] != NONE)
    rounds, ceilings = 0, np.full(len(draft.triangles), np.inf)
    while len(waiting := waiting[plan_areas(draft.points[draft.triangles[waiting]]) > LEAST_AREA]):
        rounds += 1
        yield Progress(rounds / (rounds + 5), "Draping the floor")
        faults = np.zeros(len(waiting), FAULT)
        faults["ceiling"] = ceilings[waiting]
        _find_faults(piece.subdivision, ground, tree, draft, heights, waiting, faults)
        order = np.argsort(-faults["excess"], kind="stable")[: np.count_nonzero(faults["excess"])]
        draft = with_room(draft, len(order))
        earlier = draft.triangles.copy()
        insert_all(piece.subdivision, draft, waiting[order], faults[order], earlier)
        heights = np.r_[heights, _heights(piece, draft.mesh.vertices[len(heights) : draft.used["vertices"][0]])]
        ceilings = np.zeros(len(earlier))
        ceilings[waiting] = faults["excess"]
        ceilings[(draft.triangles != earlier).any(axis=1)] = np.inf
        waiting = np.flatnonzero(ceilings)
    return draft, heights


def _ground(piece: Piece, error: float) -> Ground:
    """A sheet cannot follow a riser, so ground beside a ledge is allowed half of its height as well."""
    outline = piece.outline()
    points = outline.triangles.reshape(-1, 3)
    numbers, firsts = distinct(*np.round(points / FLAT).astype(np.int64).T)
    rises = _rises(piece, points[firsts])
    ledges = np.abs(rises[:2] + rises[2:]).max(axis=0)[numbers].reshape(-1, 3).max(axis=1)
    ledges[ledges <= np.hypot(*_slopes(outline.triangles).T) * AROUND_BY + FLUSH] = 0  # a slope that ends, or a crease
    return Ground(np.ascontiguousarray(outline.triangles), outline.cells.astype(np.int64), error + ledges / 2)


def _rises(piece: Piece, points: np.ndarray) -> np.ndarray:
    """(4, N) the ground round points on it, relative to each. An even slope cancels out in opposite rows."""
    reach = piece.settings.step + SPACING
    rises = np.array([ground_heights(piece.surface, points + offset, reach) for offset in AROUND]) - points[:, 2]
    return np.nan_to_num(rises)


def _heights(piece: Piece, vertices: Rows) -> np.ndarray:
    """The ground's, or halfway up a ledge for a vertex beside one. NaN for a vertex that is gone."""
    used, heights = vertices["edge"] != NONE, np.full(len(vertices), np.nan)
    points, cells = np.c_[vertices["x"], vertices["y"], np.zeros(len(vertices))][used], vertices["seed"][used]
    found = piece.heights_in(cells, points)
    points[:, 2] = np.where(
        np.isnan(found), piece.subdivision.edges["az"][piece.subdivision.cells["first"][cells]], found
    )
    rises = _rises(piece, points)
    heights[used] = points[:, 2] + (rises.max(axis=0, initial=0) + rises.min(axis=0, initial=0)) / 2
    return heights


def _slopes(corners: np.ndarray) -> np.ndarray:
    """(T, 2) the rise of each triangle along x and y."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return -normals[:, :2] / np.maximum(normals[:, 2:], 1e-12)


def _by_cell(boxes: Boxes, cells: np.ndarray) -> Boxes:
    """With the cell in place of the height, so that only those of one cell touch."""
    boxes.lows[:, 2] = boxes.highs[:, 2] = cells
    return boxes


def _find_faults(
    subdivision: Subdivision,
    ground: Ground,
    tree: Tree,
    draft: Draft,
    heights: np.ndarray,
    triangles: np.ndarray,
    faults: Rows,
) -> None:
    """Fill in the worst fault of each of the given triangles that has any."""
    vertices = draft.triangles[triangles]
    corners = np.dstack([draft.points[vertices], heights[vertices]])
    shapes = triangle_shapes(corners[..., :2], draft.mesh.vertices["seed"][vertices[:, 0]])
    which, cells = covered_cells(subdivision, shapes)
    slopes = _slopes(corners)
    for _, pairs, under in pair_batches(tree, _by_cell(boxes_of(corners).take(which), cells)):
        _measure(ground, shapes, corners, slopes, which[pairs], under, faults)


@kernel
def _measure(
    ground: Ground,
    shapes: Shapes,
    corners: np.ndarray,
    slopes: np.ndarray,
    which: np.ndarray,
    under: np.ndarray,
    faults: Rows,
) -> None:
    """Two planes are farthest apart at a corner of their overlap, which is an end of a clipped side of the ground's."""
    for pair in range(len(which)):
        triangle, piece, fault = which[pair], under[pair], faults[which[pair]]
        for side in range(3):
            a, b = ground.corners[piece, side], ground.corners[piece, (side + 1) % 3]
            span = span_within(shapes, triangle, (a[0], a[1]), (b[0], b[1]))
            for share in span:
                x, y = a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])
                rise = slopes[triangle, 0] * (x - corners[triangle, 0, 0]) + slopes[triangle, 1] * (
                    y - corners[triangle, 0, 1]
                )
                excess = abs(corners[triangle, 0, 2] + rise - a[2] - share * (b[2] - a[2])) - ground.allowances[piece]
                if excess > 0 and share == 0:
                    excess += CORNER_FIRST
                if (
                    span[0] < span[1]
                    and fault.excess < excess < fault.ceiling - FLAT
                    and _has_room(corners[triangle], x, y)
                ):
                    fault.excess, fault.x, fault.y, fault.cell = excess, x, y, ground.cells[piece]


@helper
def _has_room(corners: np.ndarray, x: float, y: float) -> bool:
    nearest = np.inf
    for corner in range(3):
        nearest = min(nearest, (corners[corner, 0] - x) ** 2 + (corners[corner, 1] - y) ** 2)
    return nearest >= CROWDED
