"""Triangles merged into convex cells, keeping the portals that are locally narrowest."""

from typing import NamedTuple

import numpy as np

from ..jit import Row, helper, kernel
from .arrays import bounds_of, components, cycles, owners_of, root_of
from .cells import CELL, EDGE, NONE, Subdivision
from .mesh import Mesh, along, turn

STRAIGHT_ON = 1e-9  # the sine of an inward turn that is only rounding
EQUAL = 1e-9  # m


class Links(NamedTuple):
    """The rings of the cells, over the mesh's edges."""

    nexts: np.ndarray  # NONE for an edge that is gone
    previous: np.ndarray


def merged(mesh: Mesh) -> tuple[Subdivision, np.ndarray]:
    """The cells, without heights, and the mesh's edge for each of theirs. Cells keep to the mesh's labels."""
    every, twins = np.arange(len(mesh.edges)), mesh.edges["twin"]
    links = Links(every + 1 - 3 * (every % 3 == 2), every - 1 + 3 * (every % 3 == 0))
    starts = mesh.vertices[mesh.edges["origin"]]
    ends = starts[links.nexts]
    widths = np.hypot(ends["x"] - starts["x"], ends["y"] - starts["y"])
    portals = np.flatnonzero(twins > every)
    if len(mesh.labels):
        portals = portals[mesh.labels[portals // 3] == mesh.labels[twins[portals] // 3]]
    portals = portals[np.argsort(-widths[portals], kind="stable")]
    _dissolve(mesh, links, portals, widths, np.arange(len(every) // 3), np.zeros(len(every) // 3))
    order, counts = cycles(links.nexts)
    moved = np.full(len(every) + 1, NONE)  # the last entry keeps NONE as it is
    moved[order] = np.arange(len(order))
    edges, homes = np.zeros(len(order), EDGE), owners_of(counts)
    for axis in "xy":
        edges[f"a{axis}"], edges[f"b{axis}"] = starts[axis][order], ends[axis][order]
    edges["width"], edges["twin"] = widths[order], moved[twins[order]]
    edges["beyond"] = np.r_[homes, NONE][edges["twin"]]
    cells, bounds, open_edges = np.zeros(len(counts), CELL), bounds_of(counts), edges["twin"] != NONE
    cells["first"], cells["end"] = bounds[:-1], bounds[1:]
    cells["island"] = components(len(cells), homes[open_edges], edges["beyond"][open_edges])
    cells["area"], cells["plain"] = NONE, np.arange(len(cells))
    edges["clearance"], edges["plain"] = edges["width"], np.arange(len(edges))
    return Subdivision(cells, edges), order


@kernel
def _dissolve(
    mesh: Mesh, links: Links, portals: np.ndarray, widths: np.ndarray, parents: np.ndarray, widest: np.ndarray
) -> None:
    """Widest first, remove each portal whose two cells form a convex one that has no wider portal.

    Within a label no portal is a bottleneck, so any convex cell will do.
    """
    edges, vertices, nexts, previous = mesh.edges, mesh.vertices, links.nexts, links.previous
    for edge in portals:
        twin = edges[edge].twin
        here, there = root_of(parents, edge // 3), root_of(parents, twin // 3)
        mergeable = here != there and (len(mesh.labels) > 0 or max(widest[here], widest[there]) <= widths[edge] + EQUAL)
        for one, other in ((edge, twin), (twin, edge)):
            behind, ahead = edges[previous[one]].origin, edges[nexts[nexts[other]]].origin
            mergeable = mergeable and _is_convex(vertices[behind], vertices[edges[one].origin], vertices[ahead])
        if mergeable:
            for one, other in ((edge, twin), (twin, edge)):
                nexts[previous[one]], previous[nexts[other]] = nexts[other], previous[one]
            nexts[edge] = nexts[twin] = NONE
            parents[there], widest[here] = here, max(widest[here], widest[there])
        else:
            widest[here], widest[there] = max(widest[here], widths[edge]), max(widest[there], widths[edge])


@helper
def _is_convex(a: Row, b: Row, c: Row) -> bool:
    area, opening = turn(b, c, a), along(b, c, a)
    return area > 0 or (opening < 0 and area > STRAIGHT_ON * opening)
