"""Split walls where a corner faces them, so that a body passes an edge exactly when the edge is as wide as it is."""

import numpy as np

from ..jit import helper, kernel
from ..progress import Progress, Work
from .cells import NONE
from .mesh import HALF_EDGE, VERTEX, Mesh, after, along, before, link, make_delaunay, packed, settle, turn

GAIN = 0.0002  # m; a wall is split only where that is nearer to the corner than its ends are by this


def bottleneck_steps(mesh: Mesh) -> Work[Mesh]:
    """The constrained Delaunay triangulation with its bottlenecks, and without the triangles that are gone."""
    mesh = packed(mesh)
    while True:
        yield Progress(0.5, "Finding bottlenecks")
        edges, vertices, room = len(mesh.edges), len(mesh.vertices), len(mesh.edges) // 3
        mesh = mesh._replace(
            edges=np.concatenate([mesh.edges, np.full(3 * room, NONE, HALF_EDGE)]),
            vertices=np.concatenate([mesh.vertices, np.zeros(room, VERTEX)]),
        )
        splits = _sweep(mesh, edges, vertices)
        mesh = mesh._replace(edges=mesh.edges[: edges + 3 * splits], vertices=mesh.vertices[: vertices + splits])
        if not splits:
            return mesh


@kernel
def _sweep(mesh: Mesh, edges: int, vertices: int) -> int:
    """Try each triangle at each reflex corner, and count the splits. `edges` and `vertices` count those in use."""
    make_delaunay(mesh)
    splits = 0
    for edge in range(edges):
        corner = mesh.edges[edge].origin
        if mesh.vertices[corner].angle > np.pi and vertices + splits < len(mesh.vertices):
            wall = _wall_faced(mesh, edge)
            if wall != NONE and _split(mesh, wall, corner, vertices + splits, edges + 3 * splits):
                splits += 1
                settle(mesh)
    return splits


@helper
def _wall_faced(mesh: Mesh, edge: int) -> int:
    """The wall that is nearer to an edge's origin than both sides of the triangle there are long, or NONE."""
    edges, vertices = mesh.edges, mesh.vertices
    corner, crossed = vertices[edges[edge].origin], after(edge)
    a, b = vertices[edges[crossed].origin], vertices[edges[after(crossed)].origin]
    limit = min(along(corner, a, a), along(corner, b, b))
    while True:
        area, length = turn(a, b, corner), along(a, b, b)
        if not (0 < along(a, b, corner) < length and area > 0 and area * area < limit * length):
            return NONE
        twin = edges[crossed].twin
        if twin == NONE:
            return NONE if vertices[edges[crossed].origin].is_seam else crossed
        apex = vertices[edges[before(twin)].origin]
        if along(apex, a, a) > along(apex, b, b):
            crossed, b = after(twin), apex
        else:
            crossed, a = before(twin), apex


@helper
def _split(mesh: Mesh, wall: int, corner: int, vertex: int, spare: int) -> bool:
    """Put a new vertex on a wall at the foot of a corner, and a new triangle at the `spare` edges."""
    edges, vertices, side = mesh.edges, mesh.vertices, after(wall)
    end, apex = edges[side].origin, edges[before(wall)].origin
    a, b, point, foot = vertices[edges[wall].origin], vertices[end], vertices[corner], vertices[vertex]
    share = along(a, b, point) / along(a, b, b)
    foot.x, foot.y = a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)
    if np.sqrt(min(along(point, a, a), along(point, b, b))) - np.sqrt(along(point, foot, foot)) < GAIN:
        return False
    if turn(a, foot, vertices[apex]) <= 0 or turn(foot, b, vertices[apex]) <= 0:
        return False
    foot.angle, foot.seed, foot.following = np.pi, a.seed, a.following
    while along(a, b, vertices[foot.following]) < along(a, b, foot) and foot.following != b.following:
        foot.seed, foot.following = vertices[foot.following].seed, vertices[foot.following].following
    link(mesh, spare, vertex, edges[wall].twin)
    link(mesh, spare + 1, end, edges[side].twin)
    link(mesh, spare + 2, apex, side)
    link(mesh, side, vertex, spare + 2)
    link(mesh, before(wall), apex, edges[before(wall)].twin)
    return True
