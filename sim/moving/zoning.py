"""An inlay's plain cells cut along the borders of the areas that its knot had, so that its seams meet the old ones."""

import numpy as np

from ..floor.arrays import bounds_of, distinct, matches, owners_of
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
from .cuts import Chart, Cut, depth_in, following_of, seams_of
from .knots import Knot


def zoned_cut(assembly: Assembly, knot: Knot, plain: Cut, chart: Chart) -> Cut:
    """Where a seam would not meet, each plain cell is left whole, with the area at its middle."""
    old, seams = assembly.subdivision, seams_of(assembly.subdivision, knot.cells)
    if not len(plain.subdivision.cells):
        return Cut(plain.subdivision, seams, np.full(len(seams), NONE))
    numbers, counts = edges_of(old, knot.cells)
    areas = old.cells["area"][old.edges["beyond"][numbers]] != old.cells["area"][knot.cells.repeat(counts)]
    is_border = areas & (old.edges["twin"][numbers] > numbers) & ~np.isin(numbers, seams)
    borders, sewn = (
        lines_of(old.edges[numbers[is_border]]),
        plain.sides[matches((plain.seams,), (old.edges["plain"][seams],))],
    )
    cut = _cut(assembly, plain.subdivision, chart, borders, seams, sewn)
    return (
        _cut(assembly, plain.subdivision, chart, borders[:0], seams, sewn)
        if (cut.sides[sewn != NONE] == NONE).any()
        else cut
    )


def _cut(
    assembly: Assembly, plain: Subdivision, chart: Chart, borders: np.ndarray, seams: np.ndarray, sewn: np.ndarray
) -> Cut:
    """`sewn` has the plain edge that each seam is a part of, or NONE."""
    rings, twins, sources, heights, places = _rings(
        plain, assembly.subdivision.edges[seams[sewn != NONE]], sewn[sewn != NONE]
    )
    lows, highs = (side.reduceat(rings.points, bounds_of(rings.counts)[:-1]) for side in (np.minimum, np.maximum))
    boxes = Boxes(np.c_[lows, np.full(len(lows), -np.inf)], np.c_[highs, np.full(len(lows), np.inf)])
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
    zoned.cells["level"], edges, following = (
        plain.cells["level"][zoned.cells["plain"]],
        zoned.edges,
        following_of(zoned),
    )
    owners, outer = zoned.cells["plain"][zoned.homes()], faces.sides[faces.sides["edge"] != NONE]
    on_plain = np.flatnonzero(np.r_[zoned.cells["plain"], NONE][edges["beyond"]] != owners)
    parts = outer["edge"][matches((outer["cell"], outer["origin"]), (owners[on_plain], origins[on_plain]))]
    edges["plain"], edges["clearance"] = NONE, np.inf
    edges["plain"][on_plain], edges["clearance"][on_plain] = sources[parts], plain.edges["clearance"][sources[parts]]
    under = chart.sheets[_nodes_under(chart, owners.astype(np.int64), np.c_[edges["ax"], edges["ay"]])]
    found = assembly.ground_of(under.clip(0), np.c_[edges["ax"], edges["ay"]])
    edges["az"] = np.where(under < 0, heights[bounds_of(rings.counts)[owners]], found)
    edges["bz"] = edges["az"][following]
    ends, sides = faces.sides["origin"], np.full(len(seams), NONE)
    starts = ends[matches((faces.sides["edge"], *_bits(plan_of(faces))), (places, *_bits(rings.points[places])))]
    found = matches((origins, edges["twin"]), (starts, np.full(len(starts), NONE)))
    is_whole = (np.c_[edges["bx"], edges["by"]][found] == rings.points[rings.following()[places]]).all(axis=1)
    sides[sewn != NONE] = np.where(is_whole, found, NONE)
    return _in_order(Cut(zoned, seams, sides))


def _bits(points: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(points).view(np.int64).T


def _rings(
    plain: Subdivision, seams: np.ndarray, sewn: np.ndarray
) -> tuple[Rings, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The cells with each seam in its old parts; each side's twin, plain edge and height; and the side of each part."""
    whole = np.setdiff1d(np.arange(len(plain.edges)), sewn)
    edges, sources = np.concatenate([plain.edges[whole], seams], dtype=seams.dtype), np.r_[whole, sewn]
    along = np.hypot(edges["ax"] - plain.edges["ax"][sources], edges["ay"] - plain.edges["ay"][sources])
    order = np.lexsort((along, sources))
    places, counts = np.argsort(order), np.bincount(plain.homes()[sources])
    moved = np.full(len(plain.edges) + 1, NONE)
    moved[whole], edges, sources = places[: len(whole)], edges[order], sources[order]
    rings = Rings(np.c_[edges["ax"], edges["ay"]], counts, np.arange(len(counts)))
    return rings, moved[plain.edges["twin"][sources]], sources, edges["az"], places[len(whole) :]


def _in_order(cut: Cut) -> Cut:
    """Of their plain cells."""
    order = np.argsort(cut.subdivision.cells["plain"], kind="stable")
    taken, counts = edges_of(cut.subdivision, order)
    cells, edges = cut.subdivision.cells[order], cut.subdivision.edges[taken]
    moved = np.r_[np.argsort(taken), NONE]
    cells["first"], cells["end"], edges["twin"] = np.cumsum(counts) - counts, np.cumsum(counts), moved[edges["twin"]]
    edges["beyond"] = np.r_[owners_of(counts), NONE][edges["twin"]]
    return Cut(Subdivision(cells, edges), cut.seams, moved[cut.sides])


@kernel
def _nodes_under(chart: Chart, cells: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The top node at each point of a plain cell."""
    found, depths = np.zeros(len(cells), np.int64), np.full(len(cells), -np.inf)
    for number, node in enumerate(chart.nodes):
        for cell in chart.cells[chart.bounds[node.triangle] : chart.bounds[node.triangle + 1]]:
            for index in range(len(cells)):
                if cells[index] == cell:
                    depth = depth_in(chart.corners, node.triangle, points[index, 0], points[index, 1])
                    if depth > depths[index] or (
                        depth == depths[index] and node.height > chart.nodes[found[index]].height
                    ):
                        found[index], depths[index] = number, depth
    return found
