"""A triangle mesh that can be edited, with half-edges. Edge 3t + k runs from corner k of triangle t to the next."""

from typing import NamedTuple

import numpy as np

from ..areas import cross
from ..jit import Row, Rows, helper
from .arrays import components, dot
from .cells import NONE
from .lift import Lifted

COCIRCULAR = 1e-10  # the sine of the angle by which an edge must fail Delaunay's test before it is flipped
PENDING = 4096  # edges that can wait for that test; any more are left to the next sweep

HALF_EDGE = np.dtype([("origin", np.int64), ("twin", np.int64)])  # the origin is NONE in a triangle that is gone
VERTEX = np.dtype(
    [
        ("x", np.float64),
        ("y", np.float64),
        ("angle", np.float64),  # of the floor round it, in radians
        ("edge", np.int64),  # one that leaves it, which is its wall if it has one; NONE when the vertex is gone
        ("seed", np.int64),  # the edge of the lifted triangles that it starts, or lies beside
        ("following", np.int64),  # the next vertex along its wall before any was removed; NONE off the walls
        ("is_seam", np.bool_),  # the wall that leaves it is a portal of floor outside the mesh, and must stay whole
    ],
    align=True,
)


class Mesh(NamedTuple):
    edges: Rows  # HALF_EDGE
    vertices: Rows  # VERTEX; a point where floor touches itself is a vertex for each fan round it
    pending: np.ndarray  # a count, and then the edges to test
    labels: np.ndarray  # one for each triangle, or none at all; an edge between two labels is never flipped


def mesh_of(floor: Lifted) -> Mesh:
    every = np.arange(len(floor.twins))
    nexts = every + 1 - 3 * (every % 3 == 2)
    glued, walls = every[floor.twins != NONE], every[floor.twins == NONE]
    edges = np.zeros(len(every), HALF_EDGE)
    origins = components(len(every), glued, nexts[floor.twins[glued]])
    edges["origin"], edges["twin"] = origins, floor.twins
    vertices = np.zeros(origins.max() + 1, VERTEX)
    vertices["edge"][origins] = every
    vertices["edge"][origins[walls]] = walls
    vertices["x"], vertices["y"] = floor.corners.reshape(-1, 2)[vertices["edge"]].T
    ahead, behind = (np.roll(floor.corners, shift, axis=1) - floor.corners for shift in (-1, 1))
    vertices["angle"] = np.bincount(origins, np.arctan2(cross(ahead, behind), dot(ahead, behind)).ravel())
    vertices["seed"], vertices["following"] = vertices["edge"], NONE
    vertices["following"][origins[walls]] = origins[nexts[walls]]
    return Mesh(edges, vertices, np.zeros(PENDING, np.int64), np.zeros(0, np.int64))


def packed(mesh: Mesh) -> Mesh:
    """Without the triangles that are gone."""
    alive = mesh.edges["origin"] != NONE
    moved = np.r_[np.cumsum(alive) - 1, NONE]  # the last entry keeps NONE as it is
    edges = mesh.edges[alive]
    edges["twin"], mesh.vertices["edge"] = moved[edges["twin"]], moved[mesh.vertices["edge"]]
    return mesh._replace(edges=edges, labels=mesh.labels[alive[::3][: len(mesh.labels)]])


@helper
def after(edge: int) -> int:
    return edge - 2 if edge % 3 == 2 else edge + 1


@helper
def before(edge: int) -> int:
    return edge + 2 if edge % 3 == 0 else edge - 1


@helper
def turn(a: Row, b: Row, c: Row) -> float:
    """Twice the area of a triangle, positive when it is counter-clockwise."""
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)


@helper
def along(a: Row, b: Row, c: Row) -> float:
    """The dot product of the vectors from a to b and from a to c."""
    return (b.x - a.x) * (c.x - a.x) + (b.y - a.y) * (c.y - a.y)


@helper
def link(mesh: Mesh, edge: int, origin: int, twin: int) -> None:
    """Set an edge, and put it up for Delaunay's test."""
    mesh.edges[edge].origin, mesh.edges[edge].twin = origin, twin
    if twin == NONE or mesh.vertices[origin].following == NONE:
        mesh.vertices[origin].edge = edge
    if twin != NONE:
        mesh.edges[twin].twin = edge
        if mesh.pending[0] < PENDING - 1:
            mesh.pending[0] += 1
            mesh.pending[mesh.pending[0]] = edge


@helper
def flip(mesh: Mesh, edge: int) -> bool:
    """Swap an edge for the other diagonal of its two triangles, if they form a convex quad."""
    edges, vertices, twin = mesh.edges, mesh.vertices, mesh.edges[edge].twin
    if len(mesh.labels) and mesh.labels[edge // 3] != mesh.labels[twin // 3]:
        return False
    bc, ca, ad, db = after(edge), before(edge), after(twin), before(twin)
    a, b, c, d = edges[edge].origin, edges[bc].origin, edges[ca].origin, edges[db].origin
    if turn(vertices[c], vertices[a], vertices[d]) <= 0 or turn(vertices[d], vertices[b], vertices[c]) <= 0:
        return False
    past_bc, past_ca, past_ad, past_db = edges[bc].twin, edges[ca].twin, edges[ad].twin, edges[db].twin
    edges[edge].origin, edges[twin].origin = d, c
    link(mesh, bc, c, past_ca)
    link(mesh, ca, a, past_ad)
    link(mesh, ad, d, past_db)
    link(mesh, db, b, past_bc)
    return True


@helper
def settle(mesh: Mesh) -> int:
    """Flip the pending edges, and those that they disturb, until they are Delaunay. Counts the flips."""
    edges, vertices, flips = mesh.edges, mesh.vertices, 0
    while mesh.pending[0]:
        edge = mesh.pending[mesh.pending[0]]
        mesh.pending[0] -= 1
        if edges[edge].origin == NONE or edges[edge].twin == NONE:
            continue
        a, b = vertices[edges[edge].origin], vertices[edges[after(edge)].origin]
        c, d = vertices[edges[before(edge)].origin], vertices[edges[before(edges[edge].twin)].origin]
        one, other = turn(c, a, b) * along(d, b, a), along(c, a, b) * turn(d, b, a)
        if one + other < -COCIRCULAR * np.sqrt(along(c, a, a) * along(c, b, b) * along(d, a, a) * along(d, b, b)):
            flips += flip(mesh, edge)
    return flips


@helper
def make_delaunay(mesh: Mesh) -> None:
    flips = 1
    while flips:
        flips = 0
        for edge in range(len(mesh.edges)):
            if mesh.edges[edge].twin > edge:
                mesh.pending[0], mesh.pending[1] = 1, edge
                flips += settle(mesh)
