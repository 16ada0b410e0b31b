"""A triangle mesh that takes new vertices. The halves of a triangle keep its label."""

from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE
from ..floor.lift import Lifted
from ..floor.mesh import HALF_EDGE, VERTEX, Mesh, after, before, link, mesh_of
from ..jit import Rows, helper

USED = np.dtype([("triangles", np.int64), ("vertices", np.int64)])


class Draft(NamedTuple):
    """A mesh with room to grow. A vertex's `seed` is a cell that it lies in."""

    mesh: Mesh
    used: Rows  # (1,) USED

    @property
    def triangles(self) -> np.ndarray:
        """(T, 3) vertices, or NONE for a triangle that is gone or not yet used."""
        return self.mesh.edges["origin"].reshape(-1, 3)

    @property
    def points(self) -> np.ndarray:
        return np.c_[self.mesh.vertices["x"], self.mesh.vertices["y"]]


def draft_of(corners: np.ndarray, twins: np.ndarray, cells: np.ndarray) -> Draft:
    """Of (T, 3, 2) glued triangles, labeled with their cells."""
    mesh = mesh_of(Lifted(corners, cells, twins))
    mesh.vertices["seed"] = cells[mesh.vertices["edge"] // 3]
    return Draft(mesh._replace(labels=cells), np.array([(len(cells), len(mesh.vertices))], USED))


def with_room(draft: Draft, splits: int) -> Draft:
    """A copy that can take this many more vertices."""
    mesh, (triangles, vertices) = draft.mesh, draft.used[0]
    mesh = mesh._replace(
        edges=np.concatenate([mesh.edges[: 3 * triangles], np.full(6 * splits, NONE, HALF_EDGE)]),
        vertices=np.concatenate([mesh.vertices[:vertices], np.full(splits, NONE, VERTEX)]),
        labels=np.r_[mesh.labels[:triangles], np.full(2 * splits, NONE)],
    )
    return Draft(mesh, draft.used.copy())


def kept_twins(draft: Draft, kept: np.ndarray) -> np.ndarray:
    """The twins of the flagged triangles' edges, numbered as if there were no others."""
    kept = np.repeat(kept, 3)
    return np.r_[np.where(kept, np.cumsum(kept) - 1, NONE), NONE][draft.mesh.edges["twin"][kept]]


@helper
def is_fixed(draft: Draft, edge: int) -> bool:
    twin = draft.mesh.edges[edge].twin
    return twin == NONE or draft.mesh.labels[edge // 3] != draft.mesh.labels[twin // 3]


@helper
def add_vertex(draft: Draft, x: float, y: float, cell: int) -> int:
    vertex = draft.mesh.vertices[draft.used[0].vertices]
    vertex.x, vertex.y, vertex.seed = x, y, cell
    draft.used[0].vertices += 1
    return draft.used[0].vertices - 1


@helper
def split_edge(draft: Draft, edge: int, vertex: int) -> None:
    """Put a new vertex on an edge. Each of its triangles keeps one half, and the other is added."""
    mesh, twin = draft.mesh, draft.mesh.edges[edge].twin
    if twin == NONE:
        mesh.vertices[vertex].following = mesh.edges[after(edge)].origin
    rest = _halve(draft, edge, vertex)
    if twin != NONE:
        link(mesh, _halve(draft, twin, vertex), vertex, edge)
        link(mesh, rest, vertex, twin)


@helper
def split_triangle(draft: Draft, edge: int, vertex: int) -> None:
    """Put a new vertex inside an edge's triangle."""
    mesh, start, end = draft.mesh, draft.mesh.edges[edge].origin, draft.mesh.edges[after(edge)].origin
    twin, rest = mesh.edges[edge].twin, _halve(draft, edge, vertex)
    third = _add_triangle(draft, edge)
    link(mesh, third, start, twin)
    link(mesh, third + 1, end, rest)
    link(mesh, third + 2, vertex, edge)
    mesh.vertices[vertex].edge = rest


@helper
def _halve(draft: Draft, edge: int, vertex: int) -> int:
    """End an edge at a vertex, and return the rest of it, which is in a new triangle and has no twin yet."""
    mesh, side, rest = draft.mesh, after(edge), _add_triangle(draft, edge)
    link(mesh, rest + 1, mesh.edges[side].origin, mesh.edges[side].twin)
    link(mesh, rest + 2, mesh.edges[before(edge)].origin, side)
    link(mesh, side, vertex, rest + 2)
    link(mesh, before(edge), mesh.edges[before(edge)].origin, mesh.edges[before(edge)].twin)  # to be tested again
    mesh.edges[rest].origin, mesh.vertices[vertex].edge = vertex, rest
    return rest


@helper
def _add_triangle(draft: Draft, like: int) -> int:
    """The first edge of a new triangle with the label of a given edge's."""
    draft.mesh.labels[draft.used[0].triangles] = draft.mesh.labels[like // 3]
    draft.used[0].triangles += 1
    return 3 * draft.used[0].triangles - 3
