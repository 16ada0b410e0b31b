"""The cells of an inlay, and how a point is found among them."""

from typing import NamedTuple

import numpy as np

from ..floor.atlas import inside_by, outside_by
from ..floor.cells import NONE, Subdivision
from ..floor.locate import ON_EDGE, ON_FLOOR
from ..floor.tolerances import SLACK
from ..floor.tree import Boxes
from ..jit import Rows, helper, kernel
from .assembly import edges_of
from .overlaps import boxes_round, overlaps


class Cut(NamedTuple):
    """Cells, numbered from 0 in the order of their plain ones, and how they are sewn to those round them."""

    subdivision: Subdivision
    seams: np.ndarray  # the assembly's portals that lead out of the knot
    sides: np.ndarray  # the edge that takes the place of each, or NONE where it is closed


class Chart(NamedTuple):
    """What finds the cell at a point of a sheet."""

    corners: np.ndarray  # (L, 3, 2) the lifted triangles
    nodes: Rows  # NODE, in order of cell
    sheets: np.ndarray  # the cell of each
    bounds: np.ndarray  # (L + 1,) each triangle's span of `cells`
    cells: np.ndarray  # the plain ones that it overlaps


def seams_of(subdivision: Subdivision, cells: np.ndarray) -> np.ndarray:
    numbers = edges_of(subdivision, cells)[0]
    beyond = subdivision.edges["beyond"][numbers]
    return numbers[(beyond != NONE) & (cells[np.searchsorted(cells, beyond) % len(cells)] != beyond)]


def following_of(subdivision: Subdivision) -> np.ndarray:
    """(E,) the next edge round each one's cell."""
    following = np.arange(1, len(subdivision.edges) + 1)
    following[subdivision.cells["end"] - 1] = subdivision.cells["first"]
    return following


@kernel
def cells_at(
    chart: Chart, plain: Subdivision, zoned: Subdivision, sheets: np.ndarray, points: np.ndarray, step: float
) -> np.ndarray:
    found, homes = np.full(len(points), NONE, np.int32), np.ascontiguousarray(zoned.cells.plain)
    (which, near), pair = nodes_near(chart, points), 0
    for index, (x, y, z) in enumerate(points):
        deepest, triangle, least = -SLACK, NONE, SLACK
        while pair < len(which) and which[pair] == index:
            node, pair = chart.nodes[near[pair]], pair + 1
            if node.cell == sheets[index] >= 0 or (max(node.cell, sheets[index]) < 0 and abs(node.height - z) <= step):
                depth = depth_in(chart.corners, node.triangle, x, y)
                if depth > deepest:
                    deepest, triangle = depth, node.triangle
        for home in chart.cells[chart.bounds[max(triangle, 0)] : chart.bounds[triangle + 1]]:
            is_in = _outside(plain, home, x, y) <= (least if deepest > -ON_FLOOR else ON_EDGE)
            for cell in range(np.searchsorted(homes, home), np.searchsorted(homes, home + 1) * is_in):
                outside = _outside(zoned, cell, x, y)
                found[index], least = cell if outside < least else found[index], min(outside, least)
    return found


@kernel
def nodes_near(chart: Chart, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a point and a node whose triangle's box is within SLACK of it in plan, in order of point."""
    around, triangles = Boxes(np.zeros((len(points), 3)), np.zeros((len(points), 3))), boxes_round(chart.corners)
    boxes = Boxes(np.zeros((len(chart.nodes), 3)), np.zeros((len(chart.nodes), 3)))
    for axis in range(2):
        for index in range(len(points)):
            around.lows[index, axis], around.highs[index, axis] = (
                points[index, axis] - SLACK,
                points[index, axis] + SLACK,
            )
        for index, node in enumerate(chart.nodes):
            boxes.lows[index, axis] = triangles.lows[node.triangle, axis]
            boxes.highs[index, axis] = triangles.highs[node.triangle, axis]
    return overlaps(around, boxes)


@helper
def depth_in(corners: np.ndarray, triangle: int, x: float, y: float) -> float:
    depth = np.inf
    for side in range(3):
        depth = min(depth, inside_by(corners, triangle, side, x, y))
    return depth


@helper
def _outside(subdivision: Subdivision, cell: int, x: float, y: float) -> float:
    outside = 0.0
    for edge in subdivision.edges[subdivision.cells[cell].first : subdivision.cells[cell].end]:
        outside = max(outside, outside_by(edge, x, y))
    return outside
