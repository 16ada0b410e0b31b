"""Take out of a labeled mesh every vertex that its cuts added, but for the corners of the borders between labels."""

import numpy as np

from ..jit import helper, kernel
from ..progress import Progress, Work
from .cells import NONE
from .decimate import batches, collapse_onto, flip_any, gather, scattered
from .mesh import Mesh, after, along, before, make_delaunay, settle, turn

TOLERANCES = (1e-6, 0.003, 0.015)  # m that a border may stray; the straightest go first, so true corners stay
LEAST_TURN = 1e-9  # m2; a smaller triangle is three points on one line


def tidy_steps(mesh: Mesh, added: np.ndarray) -> Work[None]:
    """Also leaves the mesh Delaunay within each label."""
    order = added[scattered(len(added))]
    fan, strayed = np.empty(len(mesh.edges), np.int64), np.zeros(len(mesh.vertices))
    for stage, tolerance in enumerate(TOLERANCES):
        for batch in batches(mesh, order):
            yield Progress(stage / len(TOLERANCES), "Simplifying areas")
            _remove_all(mesh, batch, tolerance, strayed, fan)
    _finish(mesh)


@kernel
def _finish(mesh: Mesh) -> None:
    make_delaunay(mesh)


@kernel
def _remove_all(mesh: Mesh, order: np.ndarray, tolerance: float, strayed: np.ndarray, fan: np.ndarray) -> None:
    """`strayed` has, for each vertex, a bound on how far the borders that end at it have moved."""
    for vertex in order:
        count = gather(mesh, vertex, fan)
        borders, one, other = _borders_at(mesh, fan, count)
        if borders == 2:
            stray = strayed[vertex] + _stray(mesh, one, vertex, other)
            if stray < tolerance and _remove(mesh, vertex, fan, count, one, other):
                strayed[one], strayed[other] = max(strayed[one], stray), max(strayed[other], stray)
        elif borders == 0:
            _remove(mesh, vertex, fan, count, one, other)
        settle(mesh)


@helper
def _borders_at(mesh: Mesh, fan: np.ndarray, count: int) -> tuple[int, int, int]:
    """How many walls and borders meet at a vertex, and the far ends of two of them."""
    borders, one, other = 0, NONE, NONE
    for spoke in range(count):
        twin = mesh.edges[fan[spoke]].twin
        if twin == NONE or mesh.labels[twin // 3] != mesh.labels[fan[spoke] // 3]:
            borders, one, other = borders + 1, mesh.edges[after(fan[spoke])].origin, one
    if mesh.edges[fan[0]].twin == NONE:
        borders, one, other = borders + 1, mesh.edges[before(fan[count - 1])].origin, one
    return borders, one, other


@helper
def _stray(mesh: Mesh, start: int, vertex: int, end: int) -> float:
    """How far a vertex is from the line between two others. Past their ends, that is the width of its spike."""
    a, tip, b = mesh.vertices[start], mesh.vertices[vertex], mesh.vertices[end]
    return abs(turn(a, tip, b)) / np.sqrt(max(along(a, b, b), along(a, tip, tip), along(b, tip, tip)))


@helper
def _remove(mesh: Mesh, vertex: int, fan: np.ndarray, count: int, one: int, other: int) -> bool:
    """Move a vertex onto either of two neighbors, or onto any when they are NONE."""
    while True:
        for choice in range(count if one == NONE else 2):
            target = mesh.edges[after(fan[choice])].origin if one == NONE else other if choice else one
            if collapse_onto(mesh, fan, count, target, LEAST_TURN):
                return True
        if not flip_any(mesh, fan, count):
            return False
        count = gather(mesh, vertex, fan)
