"""The plain cells cut along the borders of areas."""

import numpy as np

from ..progress import Progress, Work, within
from .arrays import distinct, least, matches, most, owners_of
from .atlas import Atlas, finer_atlas, triangles_under
from .cells import NONE, Subdivision
from .chords import centroids, chord_steps, fanned, plan_of
from .halving import halved
from .lift import Lifted
from .merge import merged
from .mesh import HALF_EDGE, PENDING, VERTEX, Mesh, packed
from .relief import patch_heights
from .rings import Rings
from .splitting import Faces
from .tidy import TOLERANCES, tidy_steps
from .tree import Boxes
from .zoning import Zoning

SHAVE = 0.02  # m; a border this near a wall, a portal or another border is moved onto it
STRAY = SHAVE + TOLERANCES[-1]  # m; how far a border between cells may be from the true one


def zone_steps(
    plain: Subdivision, atlas: Atlas, floor: Lifted, zoning: Zoning, barred: frozenset[int]
) -> Work[tuple[Subdivision, Atlas]]:
    """The cells that each have one area, and their atlas."""
    rings, twins = rings_of(plain), plain.edges["twin"].astype(np.int64)
    boxes = _boxes(rings, atlas, zoning)
    faces, counts = yield from within(chord_steps(rings, twins, boxes, zoning.borders, SHAVE), 0.0, 0.3)
    homes = faces.sides["cell"][np.cumsum(counts) - 1]
    outlines = Rings(plan_of(faces), counts, homes)
    middles = centroids(outlines)
    areas = zoning.areas_at(atlas.patches[triangles_under(atlas, homes, middles)], middles)
    areas = _allowed(areas, homes, outlines.areas(), barred)
    if (areas == NONE).all():
        return plain, atlas
    labels, examples = distinct(homes, areas)
    mesh = labeled_mesh(faces, counts, middles, labels)
    added = np.flatnonzero(mesh.vertices["edge"] != NONE)[faces.points["given"].sum() :]
    yield from within(tidy_steps(mesh, added), 0.4, 0.7)
    yield Progress(0.7, "Merging cells")
    mesh = packed(mesh)
    zoned, sides = merged(mesh)
    examples = examples[mesh.labels[sides[zoned.cells["first"]] // 3]]
    zoned.cells["plain"], zoned.cells["area"] = homes[examples], areas[examples]
    zoned.cells["island"] = plain.cells["island"][zoned.cells["plain"]]
    _set_edges(zoned, plain, faces, mesh.edges["origin"][sides], atlas, zoning)
    yield Progress(0.8, "Indexing the cells")
    starts = triangles_under(atlas, zoned.cells["plain"], centroids(rings_of(zoned)))
    atlas = finer_atlas(atlas, floor, zoned, starts, zoning.relief, STRAY)
    inherited = plain.cells["level"][zoned.cells["plain"]]
    zoned.cells["level"] = np.where(np.isnan(inherited), zoned.cells["level"], inherited)
    return zoned, halved(atlas, zoned)


def rings_of(subdivision: Subdivision) -> Rings:
    cells, edges = subdivision
    return Rings(np.c_[edges["ax"], edges["ay"]], (cells["end"] - cells["first"]).astype(np.int64), cells["plain"])


def _boxes(rings: Rings, atlas: Atlas, zoning: Zoning) -> Boxes:
    """Round each cell and all the ground within a step of it."""
    homes, count = owners_of(rings.counts), len(rings.counts)
    planes = zoning.relief.planes[np.repeat(atlas.patches, np.diff(atlas.bounds))]
    lows = np.c_[least(homes, rings.points, count), least(atlas.cells, planes["low"], count)]
    highs = np.c_[most(homes, rings.points, count), most(atlas.cells, planes["high"], count)]
    return Boxes(lows, highs).swept(0.0, -zoning.step, zoning.step)


def _allowed(areas: np.ndarray, homes: np.ndarray, sizes: np.ndarray, barred: frozenset[int]) -> np.ndarray:
    """A straightened wall may leave a sliver of barred ground. It takes the area of its cell's largest other face."""
    slivers = np.isin(areas, list(barred))
    others = np.flatnonzero(~slivers)
    others = others[np.argsort(-sizes[others], kind="stable")]
    areas = areas.copy()
    areas[slivers] = np.r_[areas[others], NONE][matches((homes[others],), (homes[slivers],))]
    return areas


def labeled_mesh(faces: Faces, counts: np.ndarray, middles: np.ndarray, labels: np.ndarray) -> Mesh:
    origins, twins, owners = fanned(faces, counts)
    edges, vertices = np.zeros(len(origins), HALF_EDGE), np.zeros(len(faces.points) + len(counts), VERTEX)
    edges["origin"], edges["twin"] = origins, twins
    vertices["x"], vertices["y"] = np.r_[faces.points["x"], middles[:, 0]], np.r_[faces.points["y"], middles[:, 1]]
    walls = np.flatnonzero(twins == NONE)
    vertices["edge"] = vertices["following"] = NONE
    vertices["edge"][origins] = np.arange(len(origins))
    vertices["edge"][origins[walls]] = walls
    vertices["following"][origins[walls]] = origins[walls + 1 - 3 * (walls % 3 == 2)]
    return Mesh(edges, vertices, np.zeros(PENDING, np.int64), labels[owners])


def _set_edges(
    zoned: Subdivision, plain: Subdivision, faces: Faces, origins: np.ndarray, atlas: Atlas, zoning: Zoning
) -> None:
    """Tie the edges to the plain ones, and give them heights. `origins` has the faces' point that starts each."""
    edges, rings, sides = zoned.edges, rings_of(zoned), faces.sides[faces.sides["edge"] != NONE]
    homes = rings.point_patches()
    on_plain = np.flatnonzero(np.r_[zoned.cells["plain"], NONE][edges["beyond"]] != homes)
    sources = sides["edge"][matches((sides["cell"], sides["origin"]), (homes[on_plain], origins[on_plain]))]
    edges["plain"], edges["clearance"] = NONE, np.inf
    edges["plain"][on_plain], edges["clearance"][on_plain] = sources, plain.edges["clearance"][sources]
    numbers, firsts = distinct(origins)
    under = triangles_under(atlas, homes[firsts], rings.points[firsts])
    heights = patch_heights(zoning.relief, atlas.patches[under], rings.points[firsts])
    given = np.flatnonzero(origins[firsts] < faces.points["given"].sum())
    heights[given] = plain.edges["az"][faces.points["edge"][origins[firsts[given]]]]
    edges["az"] = heights[numbers]
    edges["bz"] = edges["az"][rings.following()]
