"""A floor among moving things, as an ordinary Floor that has only the cells of one instant."""

import dataclasses
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..floor import Piece
from ..floor.arrays import components
from ..floor.cells import NONE, Subdivision
from ..floor.locate import Wish
from ..layout import Layout, Scenery
from ..movers import Mover
from ..moving.assembly import edges_of
from ..moving.fleet import Fleet, Placing, moved
from ..moving.layers import Layer
from ..moving.live import LiveFloor
from ..navigation import Floor
from ..paths import Ends, Path
from ..paths.planner import Planner

PACE = 0.1  # m between the points at which a path's height is found on a deck
KINK = 0.005  # m by which its rise must change for a point to be kept


class Living:
    """The living cells of a layer and their edges, numbered from 0 in the layer's order."""

    def __init__(self, layer: Layer) -> None:
        self.layer, self.cells = layer, np.flatnonzero(layer.is_alive)  # the layer's number of each
        self.edges, self.counts = edges_of(layer.subdivision, self.cells)
        self.cell_numbers = _numbers(self.cells, len(layer.is_alive))  # of each of the layer's, and of NONE
        self.edge_numbers = _numbers(self.edges, len(layer.homes))

    def subdivision(self, plain: "Living") -> Subdivision:
        cells, edges = self.layer.subdivision.cells.take(self.cells), self.layer.subdivision.edges.take(self.edges)
        cells["end"] = np.cumsum(self.counts)
        cells["first"], cells["plain"] = cells["end"] - self.counts, plain.cell_numbers[cells["plain"]]
        edges["twin"], edges["beyond"] = self.edge_numbers[edges["twin"]], self.cell_numbers[edges["beyond"]]
        edges["plain"], portals = plain.edge_numbers[edges["plain"]], np.flatnonzero(edges["twin"] != NONE)
        cells["island"] = components(len(cells), edges["beyond"][edges["twin"][portals]], edges["beyond"][portals])
        return Subdivision(cells, edges)


@dataclasses.dataclass(frozen=True, eq=False)
class InstantPiece(Piece):
    """Its atlas and its surface are the still piece's."""

    live: LiveFloor
    living: Living

    def find(self, points: np.ndarray, wish: Wish, only: np.ndarray | int = NONE) -> tuple[np.ndarray, np.ndarray]:
        """Given cells are taken for a hint at the height, as a cut one may lie on several objects."""
        points = np.array(points, float).reshape(-1, 3)
        if np.any(only != NONE):
            points[:, 2] = self.subdivision.edges["az"][self.subdivision.cells["first"][only]]
        cells, heights = self.live.world.find(points, wish)
        return self.living.cell_numbers[cells], heights

    def owner_at(self, points: np.ndarray) -> np.ndarray:
        return self.live.world.owner_at(points)


class Instant(Floor):
    """It is good until the live floor is placed again. Nothing is cut to make it."""

    def __init__(self, live: LiveFloor) -> None:
        self.live, self.living, still = live, Living(live.zoned), live.still
        self.areas, self.profile, self.notes, self.solids = still.areas, still.profile, still.notes, still.solids
        plain = self.living if live.plain is live.zoned else Living(live.plain)
        zoned = self.living.subdivision(plain)
        own = {field.name: getattr(live.world, field.name) for field in dataclasses.fields(Piece)}
        own |= {"subdivision": zoned, "plain": zoned if plain is self.living else plain.subdivision(plain)}
        self.world = InstantPiece(**own, live=live, living=self.living)
        self.whole = self.world if still.whole is still.world else still.whole
        rows, names = live.links.rows[live.open_links], still.links.names
        for end in ("start_cell", "end_cell"):
            rows[end] = self.living.cell_numbers[rows[end]]
        self.links = still.links._replace(rows=rows, names=tuple(names[n] for n in live.open_links if n < len(names)))
        rates = np.array([*(area.settings.cost for area in self.areas), 1.0])[zoned.cells["area"]]
        self.planner = Planner(self.world, rates, rows, still.planner.radius)

    @cached_property
    def layout(self) -> Layout:  # type: ignore[override]
        """Its scenery has the movers too, where they are."""
        live, placing = self.live, self.live.placing
        matrices = placing.matrices.copy()
        matrices[:, :3, 3] += live.fleet.origin
        scenery = with_movers(live.layout.scenery, live.fleet.movers, matrices, placing.is_shown)
        return dataclasses.replace(live.layout, scenery=scenery)

    def in_live(self, places: Ends) -> Ends:
        return Ends(self.living.cells[places.cells].astype(places.cells.dtype), places.points)

    def over_decks(self, path: Path) -> Path:
        """A planner's path knows the still ground alone. This one climbs the decks that it crosses."""
        decks, old = self.live.assembly.decks, path.points - self.world.origin
        low, high = (decks[side][decks["is_up"], None, :2] for side in ("low", "high"))
        lows, highs = np.minimum(old[:-1, :2], old[1:, :2]), np.maximum(old[:-1, :2], old[1:, :2])
        is_near, parts = ((lows <= high) & (highs >= low)).all(axis=2).any(axis=0), [old[:1]]
        for index, link in enumerate(path.links[1:]):
            is_off = is_near[index] or abs(parts[-1][-1, 2] - old[index, 2]) > KINK
            parts.append(self._walked(parts[-1][-1], old[index + 1]) if is_off and link == NONE else old[[index + 1]])
        return Path(np.concatenate(parts) + self.world.origin, path.links.repeat([len(part) for part in parts]))

    def _walked(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """The points after the start of a straight walk. Each search for heights goes as far as a step up or down."""
        points = np.linspace(start, end, 2 + int(np.hypot(*(end - start)[:2]) / PACE))
        done = 1
        while done < len(points):
            points[done:, 2] = points[done - 1, 2]
            heights = self.world.locate(points[done:])[1]
            count = int(np.isnan(np.r_[heights, np.nan]).argmax())
            points[done : done + count, 2], done = heights[:count], done + max(count, 1)
        return points[1:][np.r_[np.abs(np.diff(points[:, 2], 2)) > KINK, True]]


def at_rest(fleet: Fleet, time: float) -> Placing:
    """As if all stood still where it is at a time, so that what passes by is cut out of the floor too."""
    matrices = np.array([mover.at(time) for mover in fleet.movers]).reshape(-1, 4, 4)
    return fleet.placed(matrices, np.array([mover.shows_at(time) for mover in fleet.movers], bool))


def with_movers(scenery: Scenery, movers: Sequence[Mover], matrices: np.ndarray, is_shown: np.ndarray) -> Scenery:
    """The areas are left out."""
    parts, count = [(scenery.vertices, scenery.triangles, scenery.roles, scenery.owners)], len(scenery.vertices)
    for index in np.flatnonzero(is_shown).tolist():
        mover = movers[index]
        owners = np.full(len(mover.triangles), len(scenery.names) + index, np.int32)
        parts.append((moved(matrices[index], mover.vertices), mover.triangles + count, mover.roles, owners))
        count += len(mover.vertices)
    vertices, triangles, roles, owners = map(np.concatenate, zip(*parts, strict=True))
    names = (*scenery.names, *(mover.name for mover in movers))
    return Scenery(vertices, triangles, roles, owners, names, scenery.anchors, None, scenery.volumes)


def _numbers(chosen: np.ndarray, count: int) -> np.ndarray:
    numbers = np.full(count + 1, NONE, np.int32)
    numbers[chosen] = np.arange(len(chosen))
    return numbers
