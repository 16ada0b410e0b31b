"""What each agent stands on and is bound for, on one floor that changes: both are carried along."""

import numpy as np

from ...floor.cells import NONE, Subdivision
from ...floor.tolerances import FLUSH
from ...jit import Rows
from ...moving.assembly import edges_of, renumbered
from ...moving.bridges import STRIDE
from ...moving.fleet import moved
from ...moving.layers import Layer
from ...moving.live import LiveFloor
from ...paths import Ends
from ...paths.sight import new_probe, wall_distances
from ...points import points_of
from ...steering.state import ABSENT
from ...steering.traffic import put_links
from ..driver import NO_ROWS, World

DIP = 0.05  # m

FOOTHOLD = np.dtype(
    [
        ("mover", np.int64),  # that it stands on, or NONE
        ("height", np.float64),  # of its feet, which the steering knows only on still ground
        ("aim", np.float64, 3),  # where it was sent
        ("end", np.float64, 3),  # its intent, as last seen: beside that while a thing stands on it
        ("aim_mover", np.int64),
        ("stop_mover", np.int64),
    ]
)
_PLANS = (("vx", "vy"),), (("course_x", "course_y"),), (("wish_x", "wish_y"), ("drive_x", "drive_y"))  # of People


class Footholds:
    """Its agents are those of one floor. Cells are that floor's own, but in the steering's state."""

    def __init__(self, world: World, number: int, table: Rows, sheets: np.ndarray) -> None:
        """`table` has a FOOTHOLD for every agent, and `sheets` the cell of the assembly that each is over."""
        routing, self.world, self.table, self.sheets = world.steering.routing, world, table, sheets
        floor = routing.floors[number]
        assert isinstance(floor, LiveFloor) and routing.stops
        self.floor, self.assembly, self.part, self.stops = (
            floor,
            floor.assembly,
            routing.grounds.parts[number],
            routing.stops,
        )
        is_own = (routing.homes == number) & ~world.members["flies"] & (world.members["start_cell"] != NONE)
        self.rows = rows = np.flatnonzero(is_own & (world.people.bodies["floor"] == self.part["piece"]))
        self.adrift = NO_ROWS  # those whose decks have gone on without them
        self._probe = new_probe(self.assembly.subdivision)
        self.crowds: list[int] = np.unique(world.crowds[rows]).tolist()
        self.shift, sheets[rows] = np.int32(self.part["cell"]), world.members["start_cell"][rows]
        table["mover"][rows] = table["aim_mover"][rows] = self.assembly.movers[sheets[rows]]
        table["height"][rows], table["end"][rows] = world.members["start"][rows, 2], np.nan

    @property
    def present(self) -> np.ndarray:
        return self.rows[self.world.people.bodies["status"][self.rows] > ABSENT]

    def places(self, state: Rows, rows: np.ndarray) -> Ends:
        """Of bodies or intents."""
        return Ends(state["cell"][rows] - self.shift, points_of(state, rows))

    def are_still(self, cells: np.ndarray) -> np.ndarray:
        """Whether each is a living cell of the still floor."""
        return (cells < self.assembly.first_deck) & self.floor.zoned.is_alive[cells]

    def are_well_on(self, rows: np.ndarray) -> np.ndarray:
        """Whether all of each body is over the floor of one object."""
        bodies = self.world.people.bodies
        radii, subdivision = bodies["radius"][rows], self.assembly.subdivision
        room = wall_distances(subdivision, self._probe, self.sheets[rows], points_of(bodies, rows), radii.max())
        return room >= radii - FLUSH

    def find_ground(self) -> None:
        """After a step's moves, and before things move again. Over a gap one stays with what one came from."""
        bodies, table, rows = self.world.people.bodies, self.table, self.present
        self.adrift = NO_ROWS
        is_still = self.are_still(cells := bodies["cell"][rows] - self.shift)
        table["mover"][rows[is_still]], self.sheets[rows[is_still]] = NONE, cells[is_still]
        if len(rows := rows[~is_still]):
            is_known = np.isfinite(table["height"][rows])
            bodies["z"][rows[is_known]] = table["height"][rows[is_known]]
            sheets, heights = self.assembly.locate(points_of(bodies, rows))
            cells = cells[~is_still]
            is_on_deck = cells < self.floor.zoned.first_cell
            self.adrift = rows[is_on_deck][
                self.assembly.movers[sheets[is_on_deck]] != self.assembly.movers[cells[is_on_deck]]
            ]
            rows, sheets, heights = (column[sheets != NONE] for column in (rows, sheets, heights))
            is_firm = ~self._are_over_gaps(rows, heights)
            rows, sheets, heights = rows[is_firm], sheets[is_firm], heights[is_firm]
            bodies["z"][rows], table["mover"][rows], self.sheets[rows] = heights, self.assembly.movers[sheets], sheets

    def note_heights(self) -> None:
        bodies, rows = self.world.people.bodies, self.present
        self.table["height"][self.rows] = np.nan
        rows = rows[~self.are_still(bodies["cell"][rows] - self.shift) & ~self.world.steering.is_held[rows]]
        self.table["height"][rows] = bodies["z"][rows]

    def carry(self, moves: np.ndarray, is_moved: np.ndarray, is_ridden: np.ndarray, holds: Rows) -> None:
        """`moves` has a (4, 4) matrix for each mover. The flags are for each, and then for NONE."""
        people, table, members, rows = self.world.people, self.table, self.world.members, self.rows
        under = np.where(
            is_ridden[table["mover"][rows]] | (people.bodies["status"][rows] == ABSENT), table["mover"][rows], NONE
        )
        for points, movers in (
            (members["start"], self.assembly.movers[members["start_cell"][rows]]),
            (members["goal"], self.assembly.movers[members["goal_cell"][rows]]),
            *((table[name], table["aim_mover"][rows]) for name in ("aim", "end")),
            (self.stops.points, table["stop_mover"][rows]),
            *((holds[name], under) for name in ("spot", "start")),
        ):
            if len(at := np.flatnonzero(is_moved[movers])):
                points[rows[at]] = moved(moves[movers[at]], points[rows[at]])
        for state, movers in ((people.intents, table["aim_mover"][rows]), (people.bodies, under)):
            own, turns = rows[at := is_moved[movers]], moves[movers[at]]
            state["x"][own], state["y"][own], state["z"][own] = moved(turns, points_of(state, own)).T
        self._turn(own, turns, holds)

    def sync(self) -> tuple[np.ndarray, np.ndarray]:
        """Bring the steering's ground up with the floor. Gives the cells that came or went, and their edges in it."""
        floor, part, ground = self.floor, self.part, self.world.steering.ground.subdivision
        is_touched, edges = np.zeros(len(floor.zoned.is_alive) + 1, bool), [np.zeros(0, np.int64)]
        layers = {floor.plain: (part["plain_cell"], part["plain_edge"]), floor.zoned: (part["cell"], part["edge"])}
        for layer, (cell, edge) in layers.items():
            touched, written = layer.news()
            if layer.subdivision is not ground:
                self._copy(layer, written, (cell, edge, part["plain_edge"] * (layer is floor.zoned)))
            edges.append(edge + edges_of(layer.subdivision, touched)[0])
        is_touched[touched] = True
        if len(touched):
            self._sync_links()
        return is_touched, np.concatenate(edges)

    def cells_at(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The cell of the assembly under each point, and the living one there. Either may be NONE."""
        sheets = self.assembly.locate(points)[0]
        return sheets, self.floor.cells_of(sheets, points)

    def _are_over_gaps(self, rows: np.ndarray, heights: np.ndarray) -> np.ndarray:
        """Whether each strides over the ground that is under it, as from a kerb into a bus."""
        bodies = self.world.people.bodies
        speeds, found = np.hypot(bodies["vx"][rows], bodies["vy"][rows]), np.zeros(len(rows), bool)
        if len(at := np.flatnonzero((heights < bodies["z"][rows] - DIP) & (speeds > 0))):
            ways = np.c_[bodies["vx"][rows[at]], bodies["vy"][rows[at]], 0 * at] / speeds[at, None]
            found[at] = self.assembly.locate(points_of(bodies, rows[at]) + STRIDE * ways)[1] > heights[at] + DIP
        return found

    def _turn(self, rows: np.ndarray, moves: np.ndarray, holds: Rows) -> None:
        people, turns = self.world.people, moves[:, 0, 0] + moves[:, 1, 1] + 1j * (moves[:, 1, 0] - moves[:, 0, 1])
        angles, turns = np.angle(turns), turns / np.abs(turns)
        for state, name in ((people.bodies, "heading"), (holds, "heading"), (holds, "facing")):
            state[name][rows] += angles
        for state, names in zip(people, _PLANS, strict=False):
            for x, y in names:
                turned = (state[x][rows] + 1j * state[y][rows]) * turns
                state[x][rows], state[y][rows] = turned.real, turned.imag

    def _copy(self, layer: Layer, cells: np.ndarray, firsts: tuple[int, int, int]) -> None:
        """`firsts` are the numbers in the ground of its first cell, its first edge and its first plain edge."""
        ground, (cell, edge, plain), edges = (
            self.world.steering.ground.subdivision,
            firsts,
            edges_of(layer.subdivision, cells)[0],
        )
        part = renumbered(
            Subdivision(layer.subdivision.cells[cells], layer.subdivision.edges[edges]), cell, edge, 0, plain
        )
        ground.cells[cell + cells], ground.edges[edge + edges] = part

    def _sync_links(self) -> None:
        steering, numbers = self.world.steering, self.floor.open_links
        if len(numbers):
            rows, is_still = self.floor.links.rows[numbers], numbers < len(self.floor.still.links.rows)
            numbers = numbers + self.part["link"]
            rows["phase"][is_still] = steering.traffic.links["phase"][numbers[is_still]]  # a pre-roll has wound it back
            rows["start_cell"] += self.shift
            rows["end_cell"] += self.shift
            steering.routing.grounds.links[numbers] = rows
            put_links(steering.traffic, numbers, rows)
