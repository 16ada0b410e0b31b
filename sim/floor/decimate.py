"""Take out every vertex that is not the corner of a wall. What is left is one triangulation over all storeys."""

import numpy as np

from ..jit import helper, kernel
from ..progress import Progress, Work
from .cells import NONE
from .mesh import Mesh, after, along, before, flip, link, settle, turn
from .tolerances import STRAIGHT

TOLERANCES = (STRAIGHT / 100, STRAIGHT / 10, STRAIGHT / 3, STRAIGHT)  # the straightest go first, so true corners stay
BATCH = 100_000  # vertices between two chances to pause
GOLDEN = 0.6180339887498949


def decimate_steps(mesh: Mesh) -> Work[None]:
    # Neighbors removed one after another would pile their edges onto one vertex.
    order = np.argsort(np.arange(len(mesh.vertices)) * GOLDEN % 1, kind="stable")
    fan = np.empty(len(mesh.edges) // 3 + 1, np.int64)
    for stage, tolerance in enumerate(TOLERANCES):
        count = len(order) + 1
        while len(order) < count:
            count = len(order)
            for first in range(0, count, BATCH):
                yield Progress(stage / len(TOLERANCES), "Simplifying")
                _remove_all(mesh, order[first : first + BATCH], tolerance, fan)
            order = order[mesh.vertices["edge"][order] != NONE]


@kernel
def _remove_all(mesh: Mesh, order: np.ndarray, tolerance: float, fan: np.ndarray) -> None:
    for vertex in order:
        count = _gather(mesh, vertex, fan)
        on_wall = mesh.vertices[vertex].following != NONE
        if on_wall and not _is_straight(mesh, fan[0], fan[count - 1], tolerance):
            continue
        while not _collapse_any(mesh, fan, count, on_wall) and _flip_any(mesh, fan, count):
            count = _gather(mesh, vertex, fan)
        settle(mesh)


@helper
def _gather(mesh: Mesh, vertex: int, fan: np.ndarray) -> int:
    """List the edges that leave a vertex, counter-clockwise from its wall, and count them."""
    count, edge = 0, mesh.vertices[vertex].edge
    while True:
        fan[count] = edge
        count += 1
        edge = mesh.edges[before(edge)].twin
        if edge == NONE or edge == fan[0]:
            return count


@helper
def _is_straight(mesh: Mesh, first: int, last: int, tolerance: float) -> bool:
    """Whether all the original wall between a vertex's two neighbors is near the segment that joins them."""
    vertices = mesh.vertices
    start, end = mesh.edges[before(last)].origin, mesh.edges[after(first)].origin
    if mesh.edges[after(vertices[end].edge)].origin == start:
        return False  # the wall is down to a triangle
    a, b, between = vertices[start], vertices[end], vertices[start].following
    length = along(a, b, b)
    while between != end:
        point = vertices[between]
        share = along(a, b, point)
        beyond = share if share < 0 else share - length if share > length else 0.0
        if turn(a, b, point) * turn(a, b, point) + beyond * beyond >= tolerance * tolerance * length:
            return False
        between = point.following
    return True


@helper
def _flip_any(mesh: Mesh, fan: np.ndarray, count: int) -> bool:
    spoke = 0
    while spoke < count and (mesh.edges[fan[spoke]].twin == NONE or not flip(mesh, fan[spoke])):
        spoke += 1
    return spoke < count


@helper
def _collapse_any(mesh: Mesh, fan: np.ndarray, count: int, on_wall: bool) -> bool:
    """Move a vertex onto a neighbor that sees its whole fan. A vertex on a wall moves along the wall."""
    edges, vertices = mesh.edges, mesh.vertices
    for choice in range(2 if on_wall else count):
        target = edges[before(fan[count - 1]) if on_wall and choice else after(fan[choice])].origin
        for spoke in range(count):
            a, b = edges[after(fan[spoke])].origin, edges[before(fan[spoke])].origin
            if target != a and target != b and turn(vertices[target], vertices[a], vertices[b]) <= 0:
                break
        else:
            _collapse(mesh, fan, count, target)
            return True
    return False


@helper
def _collapse(mesh: Mesh, fan: np.ndarray, count: int, target: int) -> None:
    edges = mesh.edges
    mesh.vertices[edges[fan[0]].origin].edge = NONE
    for spoke in range(count):
        link(mesh, fan[spoke], target, edges[fan[spoke]].twin)
        rim = after(fan[spoke])
        link(mesh, rim, edges[rim].origin, edges[rim].twin)
    for spoke in range(count):
        edge = fan[spoke]
        if edges[after(edge)].origin == target:
            inner = edges[before(edge)].twin
        elif edges[before(edge)].origin == target:
            inner = edges[edge].twin
        else:
            continue
        outer = edges[after(edge)].twin  # the triangle closes up, and its two other sides become one edge
        for side in (edge, after(edge), before(edge)):
            edges[side].origin = edges[side].twin = NONE
        if inner != NONE:
            link(mesh, inner, edges[inner].origin, outer)
        if outer != NONE:
            link(mesh, outer, edges[outer].origin, inner)
