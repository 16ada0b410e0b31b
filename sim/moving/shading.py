"""What the solids of other objects forbid of a knot's cells and bridges: the exact test behind the graph's arcs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.arrays import bounds_of, distinct, owners_of, spans
from ..floor.cells import NONE
from ..floor.clipping import PROBE, shadows
from ..floor.culling import culled
from ..floor.parts import united
from ..floor.patches import planes_of
from ..floor.relief import patch_heights
from ..floor.rings import Rings, grown
from ..floor.tolerances import BLOCKER_GROWTH, FLAT, SLACK
from ..floor.tree import Boxes, Tree, boxes_of, pairs, tree_of
from ..jit import Rows, kernel
from ..layout import Role
from .bridges import SLIPPING, Bridges
from .fleet import Placing, moved
from .knots import Knot
from .topology import Topology, warnings_of

ANKLE = 0.05  # m: the highest that is stepped onto, of what passes too fast


class Blockers(NamedTuple):
    """Triangles, in the space of the world's piece."""

    corners: np.ndarray  # (T, 3, 3)
    movers: np.ndarray  # (T,) or NONE
    is_obstacle: np.ndarray


def blockers_of(topology: Topology, movers: np.ndarray, placing: Placing) -> Blockers:
    shapes = [topology.fleet.movers[index] for index in movers.tolist()]
    turned = [
        (shape.vertices @ matrix[:3, :3].T + matrix[:3, 3])[shape.triangles]
        for shape, matrix in zip(shapes, placing.matrices[movers], strict=True)
    ]
    roles = np.concatenate([shape.roles for shape in shapes])
    return Blockers(np.concatenate(turned), movers.repeat([len(own) for own in turned]), roles == Role.OBSTACLE)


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
        found, owners = [corners[is_flat]], [homes[is_flat]]
        if len(rough := np.flatnonzero(~is_flat)):
            near = np.unique(pairs(self._tree, boxes or self._around(corners[rough], patches[rough]))[1])
            for at in rough[distinct(homes[rough], patches[rough])[1]]:
                found.append(relief.surface.corners[near[relief.labels[near] == patches[at]]])
                owners.append(np.full(len(found[-1]), homes[at]))
        return np.concatenate(found), np.concatenate(owners)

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
        owners = np.r_[self.assembly.movers[knot.cells], np.full(len(bridges.heights), NONE)][probes["patch"]]
        is_bridge, warnings = probes["patch"] >= len(knot.cells), np.r_[warnings_of(placing), 0]
        over = Boxes(probes["low"].copy(), probes["high"].copy()).swept(0, FLAT, settings.height)
        which, triangles = _touching(over, np.where(is_bridge, 2 * NONE, owners), blockers, warnings)
        corners, movers, is_obstacle = (column[triangles] for column in blockers)
        if len(asked := np.flatnonzero(is_bridge | (owners != NONE))):
            solids, asked = self.topology.solids, asked[~np.r_[placing.is_loose, False][owners[asked]]]
            more, triangles = pairs(solids.tree, over.take(asked))
            which, corners = np.r_[which, asked[more]], np.concatenate([corners, solids.corners[triangles]])
            movers, is_obstacle = (
                np.r_[movers, np.full(len(more), NONE)],
                np.r_[is_obstacle, solids.obstacles[triangles]],
            )
        middles = corners.mean(axis=1)
        slips = placing.velocities(movers, middles) - placing.velocities(owners[which], middles)
        is_passing = (np.hypot(slips[:, 0], slips[:, 1]) > SLIPPING) & ~is_bridge[which]
        bottoms = np.where(is_obstacle, FLAT, np.where(is_passing, ANKLE, settings.step + FLAT))
        tops = settings.height - FLAT + np.maximum(warnings[movers] - warnings[owners[which]], 0) * ~is_bridge[which]
        found, _ = shadows(probes, corners, (which, np.arange(len(which))), bottoms, tops)
        return united(grown(culled(found), BLOCKER_GROWTH))

    def on_decks(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The (K, 3, 3) triangles of the ground of some of the yard's cells, where it is now; and the cell of each."""
        corners, which = self._yard.under(cells, None)
        return moved(self.assembly.decks["outward"][self.assembly.yard.decks[cells[which]], None], corners), which

    def _probes(self, knot: Knot, bridges: Bridges, placing: Placing) -> Rows:
        """A PROBE for each level sheet, and for each triangle of the ground of the rest."""
        assembly, prisms = self.assembly, self.topology.prisms.rows[knot.cells]
        levels = np.r_[assembly.subdivision.cells["level"][knot.cells], bridges.heights]
        probes = np.zeros(len(levels), PROBE)
        probes["z"], probes["margin"], probes["patch"] = levels, np.inf, np.arange(len(levels))
        probes["low"] = np.c_[np.r_[prisms["low"][:, :2], bridges.quads.min(axis=1)] - SLACK, levels]
        probes["high"] = np.c_[np.r_[prisms["high"][:, :2], bridges.quads.max(axis=1)] + SLACK, levels]
        if not len(sheets := np.flatnonzero(np.isnan(levels))):
            return probes
        corners, homes = self._ground(knot.cells[sheets], knot.movers, placing)
        uneven, planes = np.zeros(len(homes), PROBE), planes_of(corners, np.arange(len(corners)))
        uneven["low"], uneven["high"] = boxes_of(corners).grown(SLACK)
        uneven["triangle"], uneven["margin"], uneven["patch"] = corners[..., :2], SLACK, sheets[homes]
        for name in ("dx", "dy", "z"):
            uneven[name] = planes[name]
        return np.concatenate([probes[np.isfinite(levels)], uneven[np.isfinite(uneven["z"])]])

    def _ground(self, cells: np.ndarray, movers: np.ndarray, placing: Placing) -> tuple[np.ndarray, np.ndarray]:
        assembly, count = self.assembly, np.searchsorted(cells, self.assembly.first_deck)
        near = boxes_of(moved(placing.matrices[movers, None], self.topology.fleet.corners[movers]))
        still, homes = self._still.under(cells[:count], near.swept(SLACK, -2 * assembly.settings.height, 0))
        corners, which = self.on_decks(cells[count:] - assembly.first_deck)
        return np.concatenate([still, corners]), np.r_[homes, count + which]


@kernel
def _touching(
    boxes: Boxes, owners: np.ndarray, blockers: Blockers, warnings: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a box and a triangle of another owner that touch, in order of triangle."""
    which, found, (lows, highs) = [np.int64(0)][:0], [np.int64(0)][:0], boxes
    for triangle, (a, b, c) in enumerate(blockers.corners):
        west, south, bottom = min(a[0], b[0], c[0]), min(a[1], b[1], c[1]), min(a[2], b[2], c[2])
        east, north, top = max(a[0], b[0], c[0]), max(a[1], b[1], c[1]), max(a[2], b[2], c[2])
        mover = blockers.movers[triangle]
        for box in range(len(owners)):
            is_over = (
                west <= highs[box, 0] and east >= lows[box, 0] and south <= highs[box, 1] and north >= lows[box, 1]
            )
            if is_over and owners[box] != mover and bottom - warnings[mover] <= highs[box, 2] and top >= lows[box, 2]:
                which.append(box)
                found.append(triangle)
    return np.array(which), np.array(found)
