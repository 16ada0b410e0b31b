"""An inlay's plain cells cut along the borders of the areas that its knot had, so that its seams meet the old ones."""

import numpy as np

from ..floor.arrays import any_of, distinct, matches, owners_of
from ..floor.cells import NONE, Subdivision, lines_of
from ..floor.chords import centroids, chord_steps, plan_of
from ..floor.merge import merged
from ..floor.mesh import packed
from ..floor.rings import Rings
from ..floor.tidy import tidy_steps
from ..floor.tree import Boxes
from ..floor.zones import SHAVE, labeled_mesh
from ..jit import kernel
from ..progress import finish
from .assembly import Assembly, edges_of
from .cuts import Chart, Cut, depth_in, following_of, nodes_near, seams_of
from .knots import Knot


def zoned_cut(assembly: Assembly, knot: Knot, plain: Cut, chart: Chart) -> Cut:
    """Where a seam would not meet, each plain cell is left whole, with the area at its middle."""
    old, seams = assembly.subdivision, seams_of(assembly.subdivision, knot.cells)
    if not len(plain.subdivision.cells):
        return Cut(plain.subdivision, seams, np.full(len(seams), NONE))
    numbers, counts = edges_of(old, knot.cells)
    areas = old.cells["area"][old.edges["beyond"][numbers]] != old.cells["area"][knot.cells.repeat(counts)]
    is_border = areas & (old.edges["twin"][numbers] > numbers)
    is_border[np.searchsorted(numbers, seams)] = False
    borders = lines_of(old.edges[numbers[is_border]])
    sewn = plain.sides[matches((plain.seams,), (old.edges["plain"][seams],))]
    cut = _cut(assembly, plain.subdivision, chart, borders, seams, sewn)
    if (cut.sides[sewn != NONE] == NONE).any():
        return _cut(assembly, plain.subdivision, chart, borders[:0], seams, sewn)
    return cut


def _cut(
    assembly: Assembly, plain: Subdivision, chart: Chart, borders: np.ndarray, seams: np.ndarray, sewn: np.ndarray
) -> Cut:
    """`sewn` has the plain edge that each seam is a part of, or NONE."""
    is_sewn = sewn != NONE
    rings, twins, sources, heights, places = _rings(plain, assembly.subdivision.edges[seams[is_sewn]], sewn[is_sewn])
    firsts = np.cumsum(rings.counts) - rings.counts
    boxes = Boxes(np.full((len(firsts), 3), -np.inf), np.full((len(firsts), 3), np.inf))
    boxes.lows[:, :2], boxes.highs[:, :2] = (side.reduceat(rings.points, firsts) for side in (np.minimum, np.maximum))
    faces, counts = finish(chord_steps(rings, twins, boxes, borders, SHAVE))
    homes = faces.sides["cell"][np.cumsum(counts) - 1]
    middles = centroids(Rings(plan_of(faces), counts, homes))
    under = chart.sheets[_nodes_under(chart, homes, middles)]
    areas = np.where(under < 0, NONE, assembly.subdivision.cells["area"][under.clip(0)])
    labels, examples = distinct(homes, areas)
    mesh, given = labeled_mesh(faces, counts, middles, labels), faces.points["given"].sum()
    finish(tidy_steps(mesh, np.flatnonzero(mesh.vertices["edge"] != NONE)[given:]))
    mesh = packed(mesh)
    zoned, sides = merged(mesh)
    examples, origins = examples[mesh.labels[sides[zoned.cells["first"]] // 3]], mesh.edges["origin"][sides]
    zoned.cells["plain"], zoned.cells["area"] = homes[examples], areas[examples]
    zoned.cells["level"], edges = plain.cells["level"][zoned.cells["plain"]], zoned.edges
    owners, outer = zoned.cells["plain"][zoned.homes()], faces.sides[faces.sides["edge"] != NONE]
    on_plain = np.flatnonzero(np.append(zoned.cells["plain"], NONE)[edges["beyond"]] != owners)
    parts = outer["edge"][matches((outer["cell"], outer["origin"]), (owners[on_plain], origins[on_plain]))]
    edges["plain"], edges["clearance"] = NONE, np.inf
    edges["plain"][on_plain], edges["clearance"][on_plain] = sources[parts], plain.edges["clearance"][sources[parts]]
    corners, following = np.column_stack([edges["ax"], edges["ay"]]), following_of(zoned)
    under = chart.sheets[_nodes_under(chart, owners.astype(np.int64), corners)]
    edges["az"] = np.where(under < 0, heights[firsts[owners]], assembly.ground_of(np.maximum(under, 0), corners))
    edges["bz"] = edges["az"][following]
    ends, sides = faces.sides["origin"], np.full(len(seams), NONE)
    starts = ends[matches((faces.sides["edge"], *_bits(plan_of(faces))), (places, *_bits(rings.points[places])))]
    found = matches((origins, edges["twin"]), (starts, np.full(len(starts), NONE)))
    is_whole = (corners[following[found]] == rings.points[rings.following()[places]]).all(axis=1)
    sides[is_sewn] = np.where(is_whole, found, NONE)
    return _in_order(Cut(zoned, seams, sides))


def _bits(points: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(points).view(np.int64).T


def _rings(
    plain: Subdivision, seams: np.ndarray, sewn: np.ndarray
) -> tuple[Rings, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The cells with each seam in its old parts; each side's twin, plain edge and height; and the side of each part."""
    whole = np.flatnonzero(~any_of(sewn, len(plain.edges)))
    edges, sources = np.concatenate([plain.edges[whole], seams], dtype=seams.dtype), np.append(whole, sewn)
    along = np.hypot(edges["ax"] - plain.edges["ax"][sources], edges["ay"] - plain.edges["ay"][sources])
    order = np.lexsort((along, sources))
    places, counts = np.argsort(order), np.bincount(plain.homes()[sources])
    moved = np.full(len(plain.edges) + 1, NONE)
    moved[whole], edges, sources = places[: len(whole)], edges[order], sources[order]
    rings = Rings(np.column_stack([edges["ax"], edges["ay"]]), counts, np.arange(len(counts)))
    return rings, moved[plain.edges["twin"][sources]], sources, edges["az"], places[len(whole) :]


def _in_order(cut: Cut) -> Cut:
    """Of their plain cells."""
    order = np.argsort(cut.subdivision.cells["plain"], kind="stable")
    taken, counts = edges_of(cut.subdivision, order)
    cells, edges = cut.subdivision.cells[order], cut.subdivision.edges[taken]
    moved = np.append(np.argsort(taken), NONE)
    cells["first"], cells["end"], edges["twin"] = np.cumsum(counts) - counts, np.cumsum(counts), moved[edges["twin"]]
    edges["beyond"] = np.append(owners_of(counts), NONE)[edges["twin"]]
    return Cut(Subdivision(cells, edges), cut.seams, moved[cut.sides])


@kernel
def _nodes_under(chart: Chart, cells: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The top node at each point of a plain cell."""
    found, depths = np.zeros(len(cells), np.int64), np.full(len(cells), -np.inf)
    which, near = nodes_near(chart, points)
    for pair, index in enumerate(which):
        node = chart.nodes[near[pair]]
        for cell in chart.cells[chart.bounds[node.triangle] : chart.bounds[node.triangle + 1]]:
            if cell == cells[index]:
                depth = depth_in(chart.corners, node.triangle, points[index, 0], points[index, 1])
                if depth > depths[index] or (depth == depths[index] and node.height > chart.nodes[found[index]].height):
                    found[index], depths[index] = near[pair], depth
    some = np.zeros(chart.cells.max() + 1, np.int64)  # a sliver may lie wholly in a straightened wall
    for number, node in enumerate(chart.nodes):
        for cell in chart.cells[chart.bounds[node.triangle] : chart.bounds[node.triangle + 1]]:
            some[cell] = number
    return np.where(depths > -np.inf, found, some[cells])
