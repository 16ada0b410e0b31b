"""A knot's sheets as one surface: less what is forbidden of them, and glued wherever they overlap within a step."""

from typing import NamedTuple

import numpy as np

from ..areas import cross
from ..floor.arrays import any_of, distinct, matches, most, root_of
from ..floor.cells import NONE, Subdivision
from ..floor.islands import EYE, are_crumbs
from ..floor.lift import Lifted
from ..floor.overlay import Overlay, overlay_of
from ..floor.rays import INSIDE
from ..floor.rings import Rings
from ..floor.surface import height_on
from ..floor.tolerances import FLAT, UNIT
from ..floor.tree import Boxes
from ..jit import Rows, helper, kernel
from .assembly import Assembly
from .bridges import Bridges
from .cuts import seams_of
from .overlaps import boxes_round, overlaps
from .rounding import rounded
from .shading import BRIDGE, Blockers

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
    """`blockers` are those that hollows may be inside of."""
    overlay = overlay_of(rounded(*_outlines(assembly.subdivision, cells, bridges.quads, shades)))
    nodes, corners, middles = _nodes(overlay, cells, assembly.movers, bridges.heights)
    at, step = (nodes["cell"] >= 0).nonzero()[0], assembly.settings.step + 2 * FLAT
    nodes["height"][at] = assembly.ground_of(nodes["cell"][at], middles[nodes["triangle"][at]])
    nodes, bounds = _uncovered(nodes, step, assembly.settings.height)
    points = distinct(*corners.reshape(-1, 2).T)[0].reshape(-1, 3)
    tails, heads, homes = points.ravel(), points[:, [1, 2, 0]].ravel(), nodes["triangle"].copy()
    across, tops = matches((tails << 32 | heads,), (heads << 32 | tails,)), _layer(nodes, bounds, step)
    floor = Lifted(corners[homes[tops]] * UNIT, tops, _glue(assembly.subdivision, nodes, bounds, across, len(tops)))
    return _cleared(assembly, cells, Joined(floor, nodes), blockers) if len(tops) else Joined(floor, nodes)


def in_units(points: np.ndarray) -> np.ndarray:
    return np.rint(points / UNIT).astype(np.int64)


def _cleared(assembly: Assembly, cells: np.ndarray, whole: Joined, blockers: Blockers) -> Joined:
    """Less the islands that are crumbs or inside a solid, unless they lead out of the knot."""
    (floor, nodes), islands, settings = whole, whole.floor.islands(), assembly.settings
    if islands.max() == 0:
        return whole
    edges, is_gate = assembly.subdivision.edges, np.zeros(len(cells) + 1, bool)
    is_gate[np.searchsorted(cells, edges["beyond"][edges["twin"][seams_of(assembly.subdivision, cells)]])] = True
    at_gates = nodes["triangle"][is_gate[np.searchsorted(cells, nodes["cell"])] & (nodes["cell"] >= 0)]
    is_gated = any_of(islands[at_gates], islands.max() + 1)
    sizes = cross(floor.corners[:, 1] - floor.corners[:, 0], floor.corners[:, 2] - floor.corners[:, 0])
    samples = np.flatnonzero(sizes == most(islands, sizes, len(is_gated))[islands])
    samples = samples[np.unique(islands[samples], return_index=True)[1]]
    tops = nodes[floor.patches[samples]]
    eye = settings.step + EYE * (settings.height - settings.step)
    eyes = np.column_stack([INSIDE @ floor.corners[samples], tops["height"] + eye])
    is_crumb = are_crumbs(floor, islands) & ~is_gated
    is_kept = ~(is_crumb | _are_inside(eyes, tops["owner"].copy(), blockers))[islands]
    if is_kept.all():
        return whole
    numbers, nodes = np.cumsum(is_kept) - 1, nodes.copy()
    nodes["triangle"] = np.where(is_kept[nodes["triangle"]], numbers[nodes["triangle"]], NONE)
    return Joined(floor.take(is_kept), nodes)


@kernel
def _outlines(
    subdivision: Subdivision, cells: np.ndarray, quads: np.ndarray, shades: Rings
) -> tuple[np.ndarray, np.ndarray]:
    """(N, 2, 2) lines in units, and the patch of each: the cells, the bridges, and then the shade of each of those."""
    count, first = quads.size // 2 + len(shades.points), 0
    for cell in cells:
        count += subdivision.cells[cell].end - subdivision.cells[cell].first
    lines, patches, count = np.empty((count, 2, 2), np.int64), np.empty(count, np.int64), 0
    for sheet, cell in enumerate(cells):
        for edge in subdivision.edges[subdivision.cells[cell].first : subdivision.cells[cell].end]:
            lines[count, 0, 0], lines[count, 0, 1] = np.rint(edge.ax / UNIT), np.rint(edge.ay / UNIT)
            lines[count, 1, 0], lines[count, 1, 1] = np.rint(edge.bx / UNIT), np.rint(edge.by / UNIT)
            patches[count], count = sheet, count + 1
    for bridge, side in np.ndindex(len(quads), 4):
        for end, axis in np.ndindex(2, 2):
            lines[count, end, axis] = np.rint(quads[bridge, (side + end) % 4, axis] / UNIT)
        patches[count], count = len(cells) + bridge, count + 1
    for ring, size in enumerate(shades.counts):
        for side in range(size):
            for end, axis in np.ndindex(2, 2):
                lines[count, end, axis] = shades.points[first + (side + end) % size, axis]
            patches[count], count = len(cells) + len(quads) + shades.patches[ring], count + 1
        first += size
    return lines, patches


@kernel
def _nodes(
    overlay: Overlay, cells: np.ndarray, movers: np.ndarray, heights: np.ndarray
) -> tuple[Rows, np.ndarray, np.ndarray]:
    """Those that no shade is over, with the heights of bridges; and their triangles' corners, and a point in each."""
    size, sheets = len(overlay.patches), len(cells) + len(heights)
    nodes, corners, middles = np.zeros(size, NODE), np.empty((size, 3, 2), np.int64), np.zeros((size, 2))
    shaded, count, made, last = np.full(sheets, NONE), 0, 0, NONE
    for row in range(size):
        triangle, sheet, ahead = overlay.triangles[row], overlay.patches[row], row
        while (
            ahead < size
            and overlay.triangles[ahead] == triangle
            and not (row and overlay.triangles[row - 1] == triangle)
        ):
            if overlay.patches[ahead] >= sheets:
                shaded[overlay.patches[ahead] - sheets] = triangle
            ahead += 1
        if sheet >= sheets or shaded[sheet] == triangle:
            continue
        for corner, axis in np.ndindex(3 * (triangle != last), 2):
            corners[made, corner, axis] = overlay.corners[row, corner, axis]
            middles[made, axis] += INSIDE[corner] * UNIT * overlay.corners[row, corner, axis]
        node, count, made, last = nodes[count], count + 1, made + (triangle != last), triangle
        node.triangle = made - 1
        if sheet < len(cells):
            node.cell, node.owner = cells[sheet], movers[cells[sheet]]
        else:
            node.cell = node.owner = BRIDGE - (sheet - len(cells))
            node.height = heights[sheet - len(cells)]
    return nodes[:count], corners[:made], middles[:made]


@kernel
def _uncovered(nodes: Rows, step: float, height: float) -> tuple[Rows, np.ndarray]:
    """A bridge has no solid to cast a shade, but takes the headroom of what is more than a step under it.

    Gives the nodes that are left, and where each triangle's begin.
    """
    kept, bounds, count, first = np.empty_like(nodes), np.zeros(len(nodes) + 1, np.int64), 0, 0
    for index, node in enumerate(nodes):
        first, is_kept = first if nodes[first].triangle == node.triangle else index, True
        for other in nodes[first:]:
            if other.triangle != node.triangle:
                break
            is_kept &= not (other.cell <= BRIDGE and step < other.height - node.height < height)
        kept[count], count = node, count + is_kept
        bounds[node.triangle + 1] = count
    return kept[:count], bounds[: nodes[-1].triangle + 2 if len(nodes) else 1]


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
    ups, downs, columns = np.zeros(len(points)), np.zeros(len(points)), Boxes(points.copy(), points.copy())
    columns.lows[:, 2], columns.highs[:, 2] = -np.inf, np.inf
    triangles, which = overlaps(boxes_round(blockers.corners), columns)
    for pair, index in enumerate(which):
        triangle, (x, y, z) = triangles[pair], points[index]
        a, b, c = blockers.corners[triangle]
        facing = np.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
        if facing and owners[index] != blockers.movers[triangle]:
            height = height_on(blockers.corners[triangle : triangle + 1, :: int(facing)], 0, x, y, 0.0)
            ups[index] += facing * (height > z)
            downs[index] -= facing * (height < z)
    return (ups > 0) & (downs > 0)
