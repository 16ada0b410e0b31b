"""DyP: the floor as it is at one time, brought up to date only where the interaction graph has changed."""

import dataclasses
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import FootfallError
from ..floor import Piece
from ..floor.cells import NONE
from ..floor.locate import Wish
from ..floor.surface import Surface, surface_of
from ..floor.tolerances import FLAT, SLACK
from ..floor.tree import Boxes
from ..jit import Rows
from ..movers import Mover
from ..navigation import Floor
from ..paths import Ends, Path
from ..paths.drape import PACE
from ..paths.drawing import rise_of
from ..paths.links import LINK
from ..paths.network import Network
from ..paths.planner import KEPT, Planner
from ..paths.reach import Reach
from ..progress import Work, finish
from .assembly import assembly_of
from .branches import Grafter
from .bridges import STRIDE
from .draping import draped
from .fleet import Fleet, Placing
from .inlays import Inlay, inlay_of
from .knots import Knot, Knotter
from .layers import Layer
from .ledges import MOST_LEDGES, ledges_of, rises_of
from .overlaps import boxes_round, overlaps
from .prisms import Gait
from .shading import Shader
from .topology import Topology
from .yard import Yard, yard_steps

LEAST_MARGIN = 1.2  # m round a thing within which the floor is cut again, so that its gaps to walls are exact
SPARE, SPARE_A_DECK_CELL, SPARE_A_MOVER = 8192, 4, 64  # cells that inlays may have at one time
APART = 100.0  # m between links that are not in use


class Laid(NamedTuple):
    inlay: Inlay
    cell: int  # the first of its zoned cells
    plain_cell: int
    ledges: np.ndarray  # the numbers of its links


@dataclasses.dataclass(frozen=True, eq=False)
class LivePiece(Piece):
    """Its cells are a layer's. Its atlas and its surface are the still piece's."""

    floor: "LiveFloor"

    def find(self, points: np.ndarray, wish: Wish, only: np.ndarray | int = NONE) -> tuple[np.ndarray, np.ndarray]:
        points = np.ascontiguousarray(points, float).reshape(-1, 3)
        sheets, heights = self.floor.assembly.find(points, wish, only)
        cells = self.floor.cells_of(sheets, points)
        return cells, np.where(cells == NONE, np.nan, np.where(sheets == NONE, points[:, 2], heights))

    def owner_at(self, points: np.ndarray) -> np.ndarray:
        return self.floor.assembly.owner_at(points)


class LivePlanner(Planner):
    def __init__(self, floor: "LiveFloor", still: Planner, layer: Layer, piece: Piece) -> None:
        super().__init__(piece, still.rates, layer.links, still.radius)
        self.floor, self.still, self.layer, self._grafters = floor, still, layer, dict[int, Grafter]()
        self.reach = lru_cache(KEPT)(self._reach)

    @cached_property
    def heedless(self) -> Planner:
        piece = dataclasses.replace(self.piece, subdivision=self.piece.plain)
        return LivePlanner(self.floor, self.still.heedless, self.floor.plain, piece)

    def network_steps(self, radius: float) -> Work[Network]:
        still = yield from self.still.network_steps(radius)
        if id(still) not in self._grafters:
            costs = np.array([*(area.settings.cost for area in self.floor.areas), 1.0])
            self._grafters[id(still)] = Grafter(still, self.layer, self.piece, costs, radius <= self.radius)
        return self._grafters[id(still)].network(self.floor.ledges)

    def paths(self, starts: Ends, goals: Ends, radius: float) -> list[Path | None]:
        return self._draped(super().paths(starts, goals, radius))

    def nearest(self, starts: Ends, goals: Ends, radius: float) -> tuple[list[Path | None], np.ndarray]:
        paths, chosen = super().nearest(starts, goals, radius)
        return self._draped(paths), chosen

    def _draped(self, paths: list[Path | None]) -> list[Path | None]:
        if not any(paths) or not self.floor.assembly.decks["is_up"].any():
            return paths
        grounds, reach = (self.piece.surface, self.floor.decking), self.piece.settings.step + PACE * rise_of(self.piece)
        return [path and draped(path, self.piece.origin, grounds, reach) for path in paths]

    def _reach(self, radius: float) -> Reach:
        layer, links = self.layer, self.layer.links[self.floor.open_links] if radius <= self.radius else self.links[:0]
        return Reach(layer.subdivision, links, radius, layer.is_alive[layer.homes])


class LiveFloor(Floor):
    """It answers as any Floor does, for where things were last placed. At first none of them is there."""

    def __init__(self, still: Floor, fleet: Fleet, yard: Yard) -> None:
        self.still, self.fleet, self.whole, self.solids = still, fleet, still.whole, still.solids
        self.layout, self.areas, self.profile, self.notes = still.layout, still.areas, still.profile, still.notes
        self.assembly = assembly = assembly_of(still.world, yard, tuple(mover.name for mover in fleet.movers))
        self.topology = Topology(assembly, fleet, still.solids, gait_of(still))
        self._knotter, self._shader = Knotter(self.topology), Shader(self.topology)
        spare = SPARE + SPARE_A_DECK_CELL * len(yard.decks) + SPARE_A_MOVER * len(fleet)
        self.links = still.links._replace(rows=_with_spares(still.links.rows, MOST_LEDGES * bool(rises_of(self))))
        self.zoned = self.plain = Layer(assembly.subdivision, assembly.first_deck, spare, self.links.rows)
        if assembly.plain is not assembly.subdivision:
            self.plain = Layer(assembly.plain, len(still.world.plain.cells), spare, self.links.rows.copy())
            self._mirror_links(np.arange(len(self.links.rows)))
        own = {field.name: getattr(assembly, field.name) for field in dataclasses.fields(Piece)}
        own.update(subdivision=self.zoned.subdivision, plain=self.plain.subdivision)
        self.world = LivePiece(**own, floor=self)
        self.planner = LivePlanner(self, still.planner, self.zoned, self.world)
        self.placing = fleet.placed(np.zeros((len(fleet), 4, 4)), np.zeros(len(fleet), bool))
        self.laid: dict[tuple[bytes, bytes], Laid] = {}
        self.ledges, self._next_ledge = np.zeros(0, np.int64), 0
        self._homes = np.full(len(assembly.subdivision.cells) + 1, NONE)  # the first cell of the knot that each is in
        self._keys: dict[int, tuple[bytes, bytes]] = {}  # of the knots, by those first cells

    @property
    def nowhere(self) -> int:
        """A cell that is never alive."""
        return self.assembly.first_deck + int(np.argmax(self.assembly.yard.decks == NONE))

    @property
    def open_links(self) -> np.ndarray:
        """The numbers of those that are there, and whose ends nothing stands on."""
        links = self.links.rows[: len(self.still.links.rows)]
        return np.r_[np.flatnonzero((links["start_cell"] != NONE) & (links["end_cell"] != NONE)), self.ledges]

    @cached_property
    def decking(self) -> Surface:
        """The ground of all the decks that are up, and of their bridges."""
        decks = self._shader.on_decks(np.flatnonzero(self.assembly.is_up))[0]
        bridges = [laid.inlay.bridges for laid in self.laid.values()]
        return surface_of(np.concatenate([decks, *bridges]), self.world.settings.height)

    def place(self, placing: Placing) -> list[Inlay]:
        """Gives the inlays that are new."""
        if not (is_changed := placing.differs(self.placing)).any():
            return []
        self.placing = placing = placing if is_changed.all() else _merged(is_changed, placing, self.placing)
        decks = self.assembly.place(placing, is_changed)
        self.topology.update(placing, is_changed)
        knots = {knot.key: knot for knot in self._knotter.knots(placing.is_moving)}
        changed = set(is_changed.nonzero()[0].tolist())
        stale = [key for key in self.laid if key not in knots or not changed.isdisjoint(knots[key].movers.tolist())]
        for key in stale:
            self._lift(self.laid.pop(key))
        for layer in dict.fromkeys((self.plain, self.zoned)):
            layer.shift(layer.still + decks)
            layer.set_alive(layer.still + decks, self.assembly.is_up[decks])
        fresh = [inlay_of(self._shader, knot, placing) for key, knot in knots.items() if key not in self.laid]
        if fresh or stale:
            self._lay_all(fresh)
            self._move_links()
        self.planner.reach.cache_clear()
        vars(self).pop("decking", None)
        return fresh

    def cells_of(self, sheets: np.ndarray, points: np.ndarray) -> np.ndarray:
        """The living cell at each point of a cell of the assembly, or for NONE of a bridge; else NONE."""
        cells, homes = sheets.copy(), self._homes[sheets]
        if not self.laid:
            return cells
        rows = (homes != NONE).nonzero()[0]
        for home, at in _by_home(homes[rows], rows):
            cells[at] = self._cells_in(home, sheets[at], points[at])
        if len(rows := (sheets == NONE).nonzero()[0]) and len((bridged := self._bridged)[0]):
            asked, found = overlaps(Boxes(points[rows], points[rows]), bridged[1])
            for home, at in _by_home(bridged[0][found], rows[asked]):
                cells[at] = np.maximum(cells[at], self._cells_in(home, sheets[at], points[at]))
        return cells

    def living(self, places: Ends) -> Ends:
        """Each cell of the assembly's becomes the living one there, or `nowhere`."""
        cells, at = places.cells.copy(), np.flatnonzero(places.cells < self.zoned.first_cell)
        cells[at] = self.cells_of(cells[at], places.points[at])
        return Ends(np.where(cells == NONE, np.int32(self.nowhere), cells), places.points)

    def standing_at(self, points: np.ndarray, radius: float) -> Ends:
        """Where a body fits as it is. Points are in piece space."""
        step = self.world.settings.step + FLAT
        return self.standing_between(points, -step, step, radius)

    def standing_between(self, points: np.ndarray, lowest: float, highest: float, radius: float) -> Ends:
        wish = Wish(
            float(lowest),
            min(max(0.0, lowest), highest),
            float(highest),
            float(highest),
            self.world.settings.step + FLAT,
        )
        cells, heights = self.world.find(points, wish)
        ends = Ends(cells, np.c_[points[:, :2], np.where(cells == NONE, points[:, 2], heights)])
        cells[~(self.room_at(ends, radius) >= radius)] = NONE
        return ends

    @cached_property
    def _bridged(self) -> tuple[np.ndarray, Boxes]:
        """For each triangle of a bridge, the first cell of its knot, and the box of the points that are on it."""
        inlays, step = [laid.inlay for laid in self.laid.values() if laid.inlay.has_bridges], self.world.settings.step
        homes = np.repeat([inlay.knot.cells[0] for inlay in inlays], [len(inlay.bridges) for inlay in inlays] or 0)
        corners = np.concatenate([np.zeros((0, 3, 3)), *(inlay.bridges for inlay in inlays)])
        return homes, boxes_round(corners).swept(SLACK, -step, step)

    def _cells_in(self, home: int, sheets: np.ndarray, points: np.ndarray) -> np.ndarray:
        inlay, first, *_ = self.laid[self._keys[home]]
        found = inlay.cells_at(sheets, points, self.world.settings.step)
        return np.where(found == NONE, NONE, found + first)

    def _lay_all(self, inlays: list[Inlay]) -> None:
        if not self._has_room(inlays):
            for laid in self.laid.values():
                self._lift(laid)
            inlays, self.laid = [*(laid.inlay for laid in self.laid.values()), *inlays], {}
            self.plain.rewind()
            self.zoned.rewind()
        if not self._has_room(inlays):
            worst = max(inlays, key=lambda inlay: len(inlay.zoned.subdivision.cells)).knot.movers
            name = max((self.fleet.movers[index] for index in worst), key=lambda mover: len(mover.triangles)).name
            raise FootfallError(
                f'The floor round "{name}" has too many corners to follow as it moves: mark it as Ignore, '
                "and parent a simple stand-in to it that is marked as Obstacle or Floor"
            )
        for inlay in inlays:
            cell, _ = plain = self.plain.lay(inlay.plain, self._plains_of(inlay.knot), None)
            if self.zoned is not self.plain:
                cell, _ = self.zoned.lay(inlay.zoned, inlay.knot.cells, plain)
            self._homes[inlay.knot.cells], self._keys[inlay.knot.cells[0]] = inlay.knot.cells[0], inlay.knot.key
            self.laid[inlay.knot.key] = Laid(inlay, cell, plain[0], self.ledges[:0])
        vars(self).pop("_bridged", None)
        for inlay in inlays if len(self.links.rows) > len(self.still.links.rows) else ():
            self._add_ledges(self.laid[inlay.knot.key])
        self.ledges = np.sort(np.concatenate([self.ledges[:0], *(laid.ledges for laid in self.laid.values())]))

    def _has_room(self, inlays: list[Inlay]) -> bool:
        return self.plain.has_room([one.plain for one in inlays]) and self.zoned.has_room([one.zoned for one in inlays])

    def _lift(self, laid: Laid) -> None:
        knot = laid.inlay.knot
        self.plain.lift(laid.inlay.plain, self._plains_of(knot), laid.plain_cell)
        if self.zoned is not self.plain:
            self.zoned.lift(laid.inlay.zoned, knot.cells, laid.cell)
        self._homes[knot.cells] = NONE
        del self._keys[knot.cells[0]]

    def _plains_of(self, knot: Knot) -> np.ndarray:
        return np.unique(self._knotter.plains[knot.cells])

    def _add_ledges(self, laid: Laid) -> None:
        """Their numbers go round, so that one who is on a link that has gone has time to land."""
        rows = ledges_of(self, laid.inlay, laid.cell + np.arange(len(laid.inlay.zoned.subdivision.cells)))
        turn = len(self.still.links.rows) + (self._next_ledge + np.arange(MOST_LEDGES)) % MOST_LEDGES
        numbers = turn[~np.isin(turn, np.concatenate([other.ledges for other in self.laid.values()]))][: len(rows)]
        self.links.rows[numbers], self._next_ledge = rows[: len(numbers)], self._next_ledge + len(numbers)
        self._mirror_links(numbers)
        self.laid[laid.inlay.knot.key] = laid._replace(ledges=numbers)

    def _move_links(self) -> None:
        """The ends of the still floor's links are in other cells, or in none where something stands."""
        old = self.still.links.rows
        for end in ("start", "end") if len(old) else ():
            self.links.rows[f"{end}_cell"][: len(old)] = self.cells_of(old[f"{end}_cell"], old[end])
        self._mirror_links(np.arange(len(old)))

    def _mirror_links(self, numbers: np.ndarray) -> None:
        if self.plain is not self.zoned and len(numbers):
            rows, plains = self.links.rows[numbers], self.zoned.subdivision.cells["plain"]
            for name in ("start_cell", "end_cell"):
                rows[name] = np.where(rows[name] == NONE, NONE, plains[rows[name]])
            self.plain.links[numbers] = rows


def live_floor(still: Floor, movers: Sequence[Mover]) -> LiveFloor:
    """For scripts: `floor.place(floor.fleet.at(seconds))` then puts everything where it is at a time."""
    fleet = Fleet(movers, still.world.origin)
    return LiveFloor(still, fleet, finish(yard_steps(fleet, still.world.settings, still.layout.scenery.anchors)))


def gait_of(floor: Floor) -> Gait:
    body, drops = floor.profile.body, floor.layout.settings.drops and floor.profile.body.drop
    down, margin = max(body.step_down, body.deepest_drop * drops), max(LEAST_MARGIN, 2 * body.radius + 2 * STRIDE)
    return Gait(STRIDE, float(body.step_up), float(down), float(body.height), float(margin))


def _merged(is_new: np.ndarray, new: Placing, old: Placing) -> Placing:
    """What creeps by less than counts as a move on each step must still add up."""
    return Placing(*(np.where(is_new, one.T, other.T).T.copy() for one, other in zip(new, old, strict=True)))


def _by_home(homes: np.ndarray, rows: np.ndarray) -> list[tuple[int, np.ndarray]]:
    order = np.argsort(homes, kind="stable")
    homes, rows = homes[order], rows[order]
    bounds = [0, *((homes[1:] != homes[:-1]).nonzero()[0] + 1).tolist(), len(rows)]
    return [(int(homes[first]), rows[first:end]) for first, end in pairwise(bounds) if end > first]


def _with_spares(links: Rows, count: int) -> Rows:
    spares: Rows = np.zeros(count, LINK)
    spares["start"][:, 2], spares["seconds"] = -APART * np.arange(1, count + 1), 1
    spares["end"] = spares["start"] + (1, 0, 0)
    return np.concatenate([links, spares], dtype=LINK)
