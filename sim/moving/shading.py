"""What the solids of other objects forbid of a knot's cells and bridges: the exact test behind the graph's arcs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.arrays import bounds_of, dot, owners_of, spans
from ..floor.cells import NONE
from ..floor.clipping import PROBE, shadows
from ..floor.culling import culled
from ..floor.parts import united
from ..floor.patches import planes_of
from ..floor.relief import patch_heights
from ..floor.rings import NO_RINGS, Rings, grown
from ..floor.soup import normals_of
from ..floor.tolerances import BLOCKER_GROWTH, FLAT, SLACK
from ..floor.tree import Boxes, Tree, boxes_of, pairs, tree_of
from ..jit import Rows, kernel
from .bridges import SLIPPING, Bridges
from .fleet import Placing, applied, moved
from .knots import Knot
from .overlaps import boxes_round, overlaps
from .topology import MOST_WARNING, Topology, warnings_of

BRIDGE = 2 * NONE  # in place of a sheet's mover
FAR = 1e6  # m: higher than any ground
ANKLE = 0.05  # m: the highest that is stepped onto, of what passes too fast


class Blockers(NamedTuple):
    """Triangles, in the space of the world's piece."""

    corners: np.ndarray  # (T, 3, 3)
    movers: np.ndarray  # (T,) or NONE
    is_obstacle: np.ndarray


def blockers_of(topology: Topology, movers: np.ndarray, placing: Placing) -> Blockers:
    corners, is_obstacle, bounds = topology.fleet.shapes
    triangles, owners, corners = _turned(corners, bounds, movers.astype(np.int64), placing.matrices)
    return Blockers(corners, owners, is_obstacle[triangles])


class Terrain:
    """Finds the ground of those cells of a piece that are not level."""

    def __init__(self, piece: Piece) -> None:
        self.piece = piece

    def under(self, cells: np.ndarray, boxes: Boxes | None) -> tuple[np.ndarray, np.ndarray]:
        """(K, 3, 3) triangles, and which of the cells each is of. Of rough ground, only what is in the boxes."""
        atlas, relief, (order, bounds) = self.piece.atlas, self.piece.relief, self._lists
        counts = bounds[cells + 1] - bounds[cells]
        lifted, homes = order[spans(bounds[cells], counts)], owners_of(counts)
        patches = atlas.patches[lifted]
        is_flat, corners = relief.planes["exact"][patches], atlas.corners[lifted]
        corners[..., 2] = patch_heights(relief, patches[:, None], corners)
        if is_flat.all():
            return corners, homes
        rough = np.flatnonzero(~is_flat)
        around = self._around(corners[rough], patches[rough])
        near = np.unique(pairs(self._tree, boxes or around)[1])
        faces, which = overlaps(boxes_round(relief.surface.corners[near]), around.grown(SLACK))
        is_own = relief.labels[near[faces]] == patches[rough[which]]
        parts, which = _within(relief.surface.corners, corners[rough], near[faces[is_own]], which[is_own])
        return np.concatenate([corners[is_flat], parts]), np.concatenate([homes[is_flat], homes[rough[which]]])

    def _around(self, corners: np.ndarray, patches: np.ndarray) -> Boxes:
        boxes, planes = boxes_of(corners), self.piece.relief.planes[patches]
        boxes.lows[:, 2], boxes.highs[:, 2] = planes["low"], planes["high"]
        return boxes

    @cached_property
    def _lists(self) -> tuple[np.ndarray, np.ndarray]:
        """The lifted triangles, cell after cell, and where each cell's begin."""
        atlas = self.piece.atlas
        counts = np.bincount(atlas.cells, minlength=len(self.piece.subdivision.cells))
        return owners_of(np.diff(atlas.bounds))[np.argsort(atlas.cells, kind="stable")], bounds_of(counts)

    @cached_property
    def _tree(self) -> Tree:
        return tree_of(boxes_of(self.piece.surface.corners))


class Shader:
    """A sheet is one of a knot's cells, or after those one of its bridges."""

    def __init__(self, topology: Topology) -> None:
        self.topology, self.assembly = topology, topology.assembly
        self._still, self._yard = Terrain(self.assembly.still), Terrain(self.assembly.yard.piece)

    def shades(self, knot: Knot, bridges: Bridges, blockers: Blockers, placing: Placing) -> Rings:
        """Outlines in units, each labeled with the sheet that it forbids."""
        probes, settings = self._probes(knot, bridges, placing), self.assembly.settings
        sheets = np.concatenate([self.assembly.movers[knot.cells], np.full(len(bridges.heights), BRIDGE)])
        owners, warnings = sheets[probes["patch"]], np.append(warnings_of(placing), (0, 0))
        over, is_loose = Boxes(probes["low"], probes["high"]).swept(0, FLAT, settings.height), placing.is_loose
        which, triangles = _touching(over, owners, blockers, warnings, is_loose)
        corners, movers, is_obstacle = (column[triangles] for column in blockers)
        if len(asked := ((owners != NONE) & ~np.append(is_loose, (False, False))[owners]).nonzero()[0]):
            solids = self.topology.solids
            more, triangles = pairs(solids.tree, over.take(asked))
            which, corners = np.concatenate([which, asked[more]]), np.concatenate([corners, solids.corners[triangles]])
            movers = np.concatenate([movers, np.full(len(more), NONE)])
            is_obstacle = np.concatenate([is_obstacle, solids.obstacles[triangles]])
        middles, owners = (corners[:, 0] + corners[:, 1] + corners[:, 2]) / 3, owners[which]
        slips = placing.velocities(movers, middles) - placing.velocities(owners, middles)
        is_passing = (np.hypot(slips[:, 0], slips[:, 1]) > SLIPPING) & (owners != BRIDGE)
        bottoms = np.where(is_obstacle, FLAT, np.where(is_passing, ANKLE, settings.step + FLAT))
        tops = settings.height - FLAT + np.maximum(warnings[movers] - warnings[owners], 0) * (owners != BRIDGE)
        found, _ = shadows(probes, corners, (which, np.arange(len(which))), bottoms, tops)
        return united(grown(culled(found), BLOCKER_GROWTH)) if len(found.counts) else NO_RINGS

    def on_decks(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The (K, 3, 3) triangles of the ground of some of the yard's cells, where it is now; and the cell of each."""
        corners, which = self._yard.under(cells, None)
        return moved(self.assembly.decks["outward"][self.assembly.yard.decks[cells[which]], None], corners), which

    def _probes(self, knot: Knot, bridges: Bridges, placing: Placing) -> Rows:
        """A PROBE for each level sheet, and for each triangle of the ground of the rest."""
        levels = np.concatenate([self.assembly.subdivision.cells["level"][knot.cells], bridges.heights])
        probes, boxes = np.zeros(len(levels), PROBE), (self.topology.boxes_of(knot.cells), boxes_round(bridges.quads))
        probes["z"], probes["margin"], probes["patch"] = levels, np.inf, np.arange(len(levels))
        probes["low"], probes["high"] = Boxes(*map(np.concatenate, zip(*boxes, strict=True))).grown(SLACK)
        probes["low"][:, 2] = probes["high"][:, 2] = levels
        if not len(sheets := np.flatnonzero(np.isnan(levels))):
            return probes
        corners, homes = self._ground(knot.cells[sheets], knot.movers, placing)
        with np.errstate(divide="ignore", invalid="ignore"):  # a triangle with no area in plan is left out below
            uneven, planes = np.zeros(len(homes), PROBE), planes_of(corners, np.arange(len(corners)))
        uneven["low"], uneven["high"] = boxes_round(corners).grown(SLACK)
        uneven["triangle"], uneven["margin"], uneven["patch"] = corners[..., :2], SLACK, sheets[homes]
        for name in ("dx", "dy", "z"):
            uneven[name] = planes[name]
        return np.concatenate([probes[np.isfinite(levels)], uneven[np.isfinite(uneven["z"])]])

    def _ground(self, cells: np.ndarray, movers: np.ndarray, placing: Placing) -> tuple[np.ndarray, np.ndarray]:
        assembly, count = self.assembly, np.searchsorted(cells, self.assembly.first_deck)
        corners, which = self.on_decks(cells[count:] - assembly.first_deck)
        if not count:
            return corners, which
        near = boxes_round(moved(placing.matrices[movers, None], self.topology.fleet.corners[movers]))
        below = 2 * assembly.settings.height + MOST_WARNING
        still, homes = self._still.under(cells[:count], near.swept(SLACK, -below, 0))
        return np.concatenate([still, corners]), np.concatenate([homes, count + which])


def _within(
    ground: np.ndarray, lifted: np.ndarray, faces: np.ndarray, which: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The triangles that are left of faces of the ground, each cut to a lifted triangle; and which that is of each.

    The rest of a face may lie under other floor of the same cell, where what is low on that floor would seem tall.
    """
    probes = np.zeros(len(lifted), PROBE)
    probes["low"], probes["high"] = boxes_round(lifted).grown(FLAT)
    probes["triangle"] = lifted[..., :2]
    rings, cast = shadows(probes, ground, (which, faces), -FAR, FAR)
    counts = np.maximum(rings.counts - 2, 0)
    firsts, cast = bounds_of(rings.counts)[:-1], cast.repeat(counts)
    seconds, whole = spans(firsts + 1, counts), ground[faces[cast]]
    plan = rings.points[np.column_stack([firsts.repeat(counts), seconds, seconds + 1])]
    normals = normals_of(whole)
    falls = dot(plan - whole[:, :1, :2], normals[:, None]) / normals[:, 2:]
    return np.dstack([plan, whole[:, :1, 2] - falls]), which[cast]


@kernel
def _turned(
    corners: np.ndarray, bounds: np.ndarray, movers: np.ndarray, matrices: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The number, the mover and the corners in the world of each triangle of some movers."""
    count = 0
    for mover in movers:
        count += bounds[mover + 1] - bounds[mover]
    triangles, owners, found, row = np.empty(count, np.int64), np.empty(count, np.int64), np.empty((count, 3, 3)), 0
    for mover in movers:
        for triangle in range(bounds[mover], bounds[mover + 1]):
            for corner in range(3):
                x, y, z = corners[triangle, corner, 0], corners[triangle, corner, 1], corners[triangle, corner, 2]
                found[row, corner, 0], found[row, corner, 1], found[row, corner, 2] = applied(matrices[mover], x, y, z)
            triangles[row], owners[row], row = triangle, mover, row + 1
    return triangles, owners, found


@kernel
def _touching(
    boxes: Boxes, owners: np.ndarray, blockers: Blockers, warnings: np.ndarray, is_loose: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a box and another owner's triangle that touch, by triangle. What is loose spares the ground."""
    around, count = boxes_round(blockers.corners), 0
    for triangle, mover in enumerate(blockers.movers):
        around.lows[triangle, 2] -= warnings[mover]
    triangles, which = overlaps(around, boxes)
    for pair in range(len(which)):
        mover, owner = blockers.movers[triangles[pair]], owners[which[pair]]
        which[count], triangles[count] = which[pair], triangles[pair]
        count += owner != mover and not (owner == NONE and is_loose[mover])
    return which[:count], triangles[:count]
