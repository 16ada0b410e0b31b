"""New vertices for a constrained Delaunay mesh, placed so that they leave no sliver along a wall or a border."""

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..floor.mesh import after, along, before, settle, turn
from ..jit import Row, Rows, helper, int64, kernel
from ..paths.sight import Spot, cast
from .editing import Draft, add_vertex, is_fixed, split_edge, split_triangle

SNAP = 0.04  # m; a new vertex this near a wall or a border goes on it, and none goes this near another
ON_EDGE = 1e-6  # m
CROWDED = (SNAP - ON_EDGE) ** 2
MOST_STEPS = 16  # from triangle to triangle, in search of a wall

FAULT = np.dtype(  # the place where a triangle is farthest from the ground
    [
        ("excess", np.float64),  # m more than is allowed
        ("ceiling", np.float64),  # the excess of a worse place that could take no vertex
        ("x", np.float64),
        ("y", np.float64),
        ("cell", np.int64),
    ]
)


@kernel
def insert_all(
    subdivision: Subdivision, draft: Draft, triangles: np.ndarray, faults: Rows, earlier: np.ndarray
) -> None:
    """Put a vertex at each triangle's fault, unless its vertices are no longer the `earlier` ones."""
    for index in range(len(triangles)):
        same = True
        for corner in range(3):
            same &= draft.mesh.edges[3 * triangles[index] + corner].origin == earlier[triangles[index], corner]
        if same:
            _insert(subdivision, draft, 3 * triangles[index], faults[index])
            settle(draft.mesh)


@helper
def _insert(subdivision: Subdivision, draft: Draft, first: int, fault: Row) -> None:
    chosen, least = int64(NONE), SNAP
    for side in range(first, first + 3):
        edge, is_crowded = _look_past(draft, side, fault)
        if is_crowded:
            return
        if edge != NONE and _distance(draft, edge, fault) < least:
            chosen, least = edge, _distance(draft, edge, fault)
    for side in range(first, first + 3):
        if chosen == NONE and _distance(draft, side, fault) < ON_EDGE:
            chosen = side
    if chosen != NONE:
        _insert_on(subdivision, draft, chosen, fault)
    elif _is_inside(draft, first, fault):
        split_triangle(draft, first, add_vertex(draft, fault.x, fault.y, fault.cell))


@helper
def _insert_on(subdivision: Subdivision, draft: Draft, edge: int, fault: Row) -> None:
    a, b = _start(draft, edge), _start(draft, after(edge))
    length = np.sqrt(along(a, b, b))
    share = along(a, b, fault) / length**2
    if SNAP < share * length < length - SNAP:
        x, y = a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)
        spot = cast(subdivision, Spot(int64(fault.cell), fault.x, fault.y), x, y)[0]
        split_edge(draft, edge, add_vertex(draft, x, y, spot.cell))


@helper
def _look_past(draft: Draft, edge: int, point: Row) -> tuple[int, bool]:
    """The wall or border that is near a point at an edge or beyond it, or NONE, and whether a vertex there is near."""
    for _ in range(MOST_STEPS):
        if _distance(draft, edge, point) >= SNAP:
            break
        if is_fixed(draft, edge):
            return edge, False
        twin = draft.mesh.edges[edge].twin
        if along(_start(draft, before(twin)), point, point) < CROWDED:
            return NONE, True
        nearer = _distance(draft, after(twin), point) < _distance(draft, before(twin), point)
        edge = after(twin) if nearer else before(twin)
    return NONE, False


@helper
def _distance(draft: Draft, edge: int, point: Row) -> float:
    """To a point from an edge that faces it squarely, else infinite."""
    a, b = _start(draft, edge), _start(draft, after(edge))
    distance = turn(a, b, point) / np.sqrt(along(a, b, b))
    return distance if distance > -ON_EDGE and 0 < along(a, b, point) < along(a, b, b) else np.inf


@helper
def _is_inside(draft: Draft, first: int, point: Row) -> bool:
    a, b, c = _start(draft, first), _start(draft, first + 1), _start(draft, first + 2)
    return min(turn(a, b, point), turn(b, c, point), turn(c, a, point)) > 0


@helper
def _start(draft: Draft, edge: int) -> Row:
    return draft.mesh.vertices[draft.mesh.edges[edge].origin]
