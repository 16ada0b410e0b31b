"""A knot's sheets as one surface: less what is forbidden of them, and glued wherever they overlap within a step."""

from typing import NamedTuple

import numpy as np

from ..areas import cross
from ..floor.arrays import any_of, bounds_of, distinct, matches, most, root_of
from ..floor.cells import NONE, Subdivision
from ..floor.islands import EYE, are_crumbs
from ..floor.lift import Lifted
from ..floor.overlay import overlay_of
from ..floor.rays import INSIDE
from ..floor.rings import Rings, joined
from ..floor.snapping import snapped
from ..floor.surface import height_on
from ..floor.tiles import Segments
from ..floor.tolerances import FLAT, UNIT
from ..jit import Rows, helper, kernel
from .assembly import Assembly, edges_of
from .bridges import Bridges
from .shading import Blockers

NODE = np.dtype(  # one sheet over one triangle
    [
        ("cell", np.int64),  # of the assembly; a bridge has a number of its own below NONE
        ("owner", np.int64),  # the same for the sheets of one object, which are never in one layer by themselves
        ("height", np.float64),
        ("triangle", np.int64),  # the lifted one
    ]
)


class Joined(NamedTuple):
    floor: Lifted  # its patches are the top nodes
    nodes: Rows  # NODE


def joined_floor(assembly: Assembly, cells: np.ndarray, bridges: Bridges, shades: Rings, blockers: Blockers) -> Joined:
    count = len(cells) + len(bridges.heights)
    overlay = overlay_of(snapped(_segments(assembly, cells, bridges, shades._replace(patches=shades.patches + count))))
    is_shade = overlay.patches >= count
    keys = overlay.triangles * count + overlay.patches % count
    rows = np.flatnonzero(~is_shade & (matches((keys[is_shade],), (keys,)) == NONE))
    sheets, (homes, firsts) = overlay.patches[rows], distinct(overlay.triangles[rows])
    corners, nodes = overlay.corners[rows[firsts]], np.zeros(len(rows), NODE)
    nodes["cell"] = np.r_[cells, 2 * NONE - np.arange(len(bridges.heights))][sheets]
    is_cell = sheets < len(cells)
    nodes["owner"] = np.where(is_cell, assembly.movers[np.maximum(nodes["cell"], NONE)], nodes["cell"])
    nodes["height"][is_cell] = assembly.ground_of(nodes["cell"][is_cell], (INSIDE @ corners * UNIT)[homes[is_cell]])
    nodes["height"][~is_cell] = bridges.heights[sheets[~is_cell] - len(cells)]
    is_kept = _uncovered(nodes, bounds_of(np.bincount(homes)), assembly.settings.step, assembly.settings.height)
    nodes, homes = nodes[is_kept], homes[is_kept]
    points = distinct(*corners.reshape(-1, 2).T)[0].reshape(-1, 3)
    tails, heads = points.ravel(), points[:, [1, 2, 0]].ravel()
    across, bounds = matches((tails << 32 | heads,), (heads << 32 | tails,)), bounds_of(np.bincount(homes))
    tops = _layer(nodes, bounds, assembly.settings.step + 2 * FLAT)
    floor = Lifted(corners[homes[tops]] * UNIT, tops, _glue(assembly.subdivision, nodes, bounds, across, len(tops)))
    return _cleared(assembly, cells, Joined(floor, nodes), blockers) if len(tops) else Joined(floor, nodes)


def in_units(points: np.ndarray) -> np.ndarray:
    return np.rint(points / UNIT).astype(np.int64)


def _segments(assembly: Assembly, cells: np.ndarray, bridges: Bridges, shades: Rings) -> Segments:
    numbers, counts = edges_of(assembly.subdivision, cells)
    edges, sheets = assembly.subdivision.edges[numbers], np.arange(len(cells) + len(bridges.heights))
    points = in_units(np.r_[np.c_[edges["ax"], edges["ay"]], bridges.quads.reshape(-1, 2)])
    rings = joined([Rings(points, np.r_[counts, np.full(len(bridges.heights), 4)], sheets), shades])
    ends = rings.points[rings.following()]
    segments = Segments(rings.points, ends, rings.point_patches(), np.zeros(len(ends), np.int64))
    return segments.take((rings.points != ends).any(axis=1))


def _cleared(assembly: Assembly, cells: np.ndarray, whole: Joined, blockers: Blockers) -> Joined:
    """Less the islands that are crumbs or inside a solid, unless they lead out of the knot."""
    (floor, nodes), islands, settings = whole, whole.floor.islands(), assembly.settings
    if islands.max() == 0:
        return whole
    numbers, counts = edges_of(assembly.subdivision, cells)
    beyond = assembly.subdivision.edges["beyond"][numbers]
    gates = cells.repeat(counts)[(beyond != NONE) & ~np.isin(beyond, cells)]
    is_gated = any_of(islands[nodes["triangle"][np.isin(nodes["cell"], gates)]], islands.max() + 1)
    sizes = cross(floor.corners[:, 1] - floor.corners[:, 0], floor.corners[:, 2] - floor.corners[:, 0])
    samples = np.flatnonzero(sizes == most(islands, sizes, len(is_gated))[islands])
    samples = samples[np.unique(islands[samples], return_index=True)[1]]
    tops = nodes[floor.patches[samples]]
    eyes = np.c_[
        INSIDE @ floor.corners[samples], tops["height"] + settings.step + EYE * (settings.height - settings.step)
    ]
    is_crumb = are_crumbs(floor, islands) & ~is_gated
    is_kept = ~(is_crumb | _are_inside(eyes, np.ascontiguousarray(tops["owner"]), blockers))[islands]
    numbers, nodes = np.cumsum(is_kept) - 1, nodes.copy()
    nodes["triangle"] = np.where(is_kept[nodes["triangle"]], numbers[nodes["triangle"]], NONE)
    return Joined(floor.take(is_kept), nodes)


@kernel
def _uncovered(nodes: Rows, bounds: np.ndarray, step: float, height: float) -> np.ndarray:
    """A bridge has no solid to cast a shade, but takes the headroom of what is more than a step under it."""
    is_kept = np.ones(len(nodes), np.bool_)
    for triangle in range(len(bounds) - 1):
        for bridge in nodes[bounds[triangle] : bounds[triangle + 1]]:
            for node in range(bounds[triangle], bounds[triangle + 1] * (bridge.cell < NONE)):
                is_kept[node] &= not step + 2 * FLAT < bridge.height - nodes[node].height < height
    return is_kept


@kernel
def _layer(nodes: Rows, bounds: np.ndarray, step: float) -> np.ndarray:
    """Give each node its lifted triangle. Gives the top node of each of those."""
    parents, tops, count = np.arange(len(nodes)), np.empty(len(nodes), np.int64), 0
    for triangle in range(len(bounds) - 1):
        first, end = bounds[triangle], bounds[triangle + 1]
        for one in range(first, end):
            for other in range(first, one):
                if nodes[one].owner != nodes[other].owner and abs(nodes[one].height - nodes[other].height) <= step:
                    a, b = root_of(parents, one), root_of(parents, other)
                    parents[max(a, b)] = min(a, b)
        for one in range(first, end):
            if parents[one] == one:
                nodes[one].triangle, tops[count], count = count, one, count + 1
            layer = nodes[one].triangle = nodes[root_of(parents, one)].triangle
            tops[layer] = one if nodes[one].height > nodes[tops[layer]].height else tops[layer]
    return tops[:count]


@kernel
def _glue(subdivision: Subdivision, nodes: Rows, bounds: np.ndarray, across: np.ndarray, count: int) -> np.ndarray:
    """The twins of the lifted triangles. Where a layer forks, it is glued to one branch."""
    twins = np.full(3 * count, NONE, np.int64)
    for edge, twin in enumerate(across):
        for one in nodes[bounds[edge // 3] : bounds[edge // 3 + 1] * (twin > edge)]:
            for other in nodes[bounds[twin // 3] : bounds[twin // 3 + 1]]:
                here, there = 3 * one.triangle + edge % 3, 3 * other.triangle + twin % 3
                if twins[here] == twins[there] == NONE and _leads(subdivision, one.cell, other.cell):
                    twins[here], twins[there] = there, here
    return twins


@helper
def _leads(subdivision: Subdivision, cell: int, other: int) -> bool:
    does = cell == other
    if min(cell, other) >= 0 and not does:
        for edge in subdivision.edges[subdivision.cells[cell].first : subdivision.cells[cell].end]:
            does |= edge.beyond == other
    return does


@kernel
def _are_inside(points: np.ndarray, owners: np.ndarray, blockers: Blockers) -> np.ndarray:
    """Whether rays up and down from each point both leave the solids of other owners more often than they enter."""
    ups, downs, corners = np.zeros(len(points)), np.zeros(len(points)), blockers.corners
    for triangle, (a, b, c) in enumerate(corners):
        west, east = min(a[0], b[0], c[0]), max(a[0], b[0], c[0])
        facing = np.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
        for index, (x, y, z) in enumerate(points):
            if facing and west <= x <= east and owners[index] != blockers.movers[triangle]:
                face = corners[triangle : triangle + 1, :: int(facing)]
                height = height_on(face, 0, x, y, 0.0)
                ups[index] += facing * (height > z)
                downs[index] -= facing * (height < z)
    return (ups > 0) & (downs > 0)
