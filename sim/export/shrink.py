"""The cells' triangles less the walls' margins. They are split and dropped in place, so neighbors stay glued."""

from typing import NamedTuple

import numpy as np

from ..floor.arrays import owners_of
from ..floor.cells import NONE, Subdivision
from ..floor.mesh import after
from ..jit import Row, helper, int64, kernel
from ..progress import Progress, Work
from .editing import Draft, add_vertex, draft_of, kept_twins, split_edge, with_room
from .margins import strips, wedges
from .shapes import Shapes, beyond, covered_cells

ON_LINE = 1e-6  # m
BATCH = 20_000  # pairs of a margin and a cell between two chances to pause


class Members(NamedTuple):
    """Each cell's triangles, as a linked list."""

    firsts: np.ndarray  # (C,)
    nexts: np.ndarray  # (T,)


def shrink_steps(subdivision: Subdivision, radius: float) -> Work[Draft | None]:
    """Triangles labeled with their cells, or None where the body fits nowhere."""
    draft = _fanned(subdivision)
    margins = strips(subdivision, radius), wedges(subdivision, draft.mesh, draft.mesh.labels, radius)
    nexts = np.arange(1, len(draft.mesh.labels) + 1)
    nexts[subdivision.cells["end"] - 1] = NONE
    members = Members(subdivision.cells["first"].astype(np.int64), nexts)
    for stage, shapes in enumerate(margins):
        pairs, done = np.column_stack(covered_cells(subdivision, shapes)), 0
        while done < len(pairs):
            yield Progress((stage + done / len(pairs)) / len(margins), "Shrinking the floor")
            if _is_full(draft):
                draft = with_room(draft, len(draft.mesh.labels) // 2 + 1)
                members = members._replace(nexts=np.resize(members.nexts, len(draft.mesh.labels)))
            done += _cut_all(draft, members, shapes, pairs[done : done + BATCH])
    kept = draft.triangles[:, 0] != NONE
    if not kept.any():
        return None
    return draft_of(draft.points[draft.triangles[kept]], kept_twins(draft, kept), draft.mesh.labels[kept])


def _fanned(subdivision: Subdivision) -> Draft:
    """A triangle from each edge to its cell's middle."""
    cells, edges = subdivision
    counts, every = cells["end"] - cells["first"], np.arange(len(edges))
    homes, following = owners_of(counts), every + 1
    following[cells["end"] - 1] = cells["first"]
    starts = np.c_[edges["ax"], edges["ay"]]
    middles = np.add.reduceat(starts, cells["first"]) / counts[:, None]
    twins = np.empty((len(edges), 3), np.int64)
    twins[:, 0] = np.where(edges["twin"] == NONE, NONE, 3 * edges["twin"])
    twins[:, 1], twins[following, 2] = 3 * following + 2, 3 * every + 1
    return draft_of(np.stack([starts, starts[following], middles[homes]], axis=1), twins.ravel(), homes)


def _is_full(draft: Draft) -> bool:
    return bool(draft.used["vertices"][0] == len(draft.mesh.vertices))


@kernel
def _cut_all(draft: Draft, members: Members, shapes: Shapes, pairs: np.ndarray) -> int:
    """Take each pair's shape out of its cell. Counts the pairs that are done before the room runs out."""
    for pair in range(len(pairs)):
        shape, cell = pairs[pair, 0], pairs[pair, 1]
        for side in range(shapes.bounds[shape], shapes.bounds[shape + 1]):
            triangle = members.firsts[cell]
            while triangle != NONE:
                edge = _crossing(draft, triangle, shapes.sides[side])
                if edge == NONE or _placing(draft, triangle, shapes, shape)[1]:
                    triangle = members.nexts[triangle]
                elif draft.used[0].vertices == len(draft.mesh.vertices):
                    return pair
                else:
                    _cut(draft, members, edge, shapes.sides[side])
        _drop_inside(draft, members, shapes, shape, cell)
    return len(pairs)


@helper
def _distance(draft: Draft, edge: int, side: Row) -> float:
    vertex = draft.mesh.vertices[draft.mesh.edges[edge].origin]
    return beyond(side, vertex.x, vertex.y)


@helper
def _crossing(draft: Draft, triangle: int, side: Row) -> int:
    """An edge of a triangle whose ends are clear of a line, one on each side, or NONE."""
    for edge in range(3 * triangle, 3 * triangle + 3):
        a, b = _distance(draft, edge, side), _distance(draft, after(edge), side)
        if min(a, b) < -ON_LINE and max(a, b) > ON_LINE:
            return edge
    return NONE


@helper
def _placing(draft: Draft, triangle: int, shapes: Shapes, shape: int) -> tuple[bool, bool]:
    """Whether a triangle is inside a shape, and whether it is outside one of its sides."""
    inside = True
    for index in range(shapes.bounds[shape], shapes.bounds[shape + 1]):
        low, high = np.inf, -np.inf
        for edge in range(3 * triangle, 3 * triangle + 3):
            distance = _distance(draft, edge, shapes.sides[index])
            low, high = min(low, distance), max(high, distance)
        if high > ON_LINE:
            inside = False
            if low >= -ON_LINE:
                return False, True
    return inside, False


@helper
def _cut(draft: Draft, members: Members, edge: int, side: Row) -> None:
    edges, vertices, added = draft.mesh.edges, draft.mesh.vertices, draft.used[0].triangles
    a, b = vertices[edges[edge].origin], vertices[edges[after(edge)].origin]
    share = beyond(side, a.x, a.y) / (beyond(side, a.x, a.y) - beyond(side, b.x, b.y))
    cell, halved, twin = draft.mesh.labels[edge // 3], edge, edges[edge].twin
    split_edge(draft, edge, add_vertex(draft, a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), cell))
    for triangle in range(added, draft.used[0].triangles):
        members.nexts[triangle], members.nexts[halved // 3] = members.nexts[halved // 3], triangle
        halved = twin


@helper
def _drop_inside(draft: Draft, members: Members, shapes: Shapes, shape: int, cell: int) -> None:
    edges, last, triangle = draft.mesh.edges, int64(NONE), members.firsts[cell]
    while triangle != NONE:
        if _placing(draft, triangle, shapes, shape)[0]:
            for edge in range(3 * triangle, 3 * triangle + 3):
                if edges[edge].twin != NONE:
                    edges[edges[edge].twin].twin = NONE
                edges[edge].origin = edges[edge].twin = NONE
            if last == NONE:
                members.firsts[cell] = members.nexts[triangle]
            else:
                members.nexts[last] = members.nexts[triangle]
        else:
            last = triangle
        triangle = members.nexts[triangle]
