"""Those whom a moving thing reaches get out of its way, and those whose floor goes fall."""

import numpy as np

from ...floor.cells import NONE
from ...floor.tolerances import FLAT
from ...jit import Rows, int64, kernel
from ...links.timing import GRAVITY
from ...moving.bridges import STRIDE
from ...moving.live import LiveFloor
from ...paths import Ends, select
from ...paths.links import LINK, Kind
from ...paths.sight import fit_bodies, new_probe, ray_casts
from ...points import points_of
from ...steering.riding import set_off
from ...steering.state import CARRIED, People
from ...steering.traffic import Traffic, with_links
from ..driver import NO_ROWS
from ..legs import Legs
from ..moves.falling import Fall
from ..moves.venues import ROUND
from .footholds import Footholds
from .mishaps import CAUGHT, FELL, Mishap

SHOVE, DASH = 3.0, 2.2  # m/s at which one is pushed aside at most, and at which one runs out from under a thing
STUMBLE = 0.8  # m/s at which one whom nothing presses steps back from a new edge
FARTHEST = 6.0  # m within which one looks for room
DEEPEST, BOTTOMLESS = 300.0, 3.0  # m within which a fall finds floor; and s of one that finds none
HARD = 2.2  # m of a fall after which one stays down
_RINGS = np.r_[0.03, 0.06, np.arange(0.1, 1, 0.1), np.arange(1, FARTHEST + 0.1, 0.25)]
_AROUND = _RINGS[:, None, None] * ROUND


def nearest_room(floor: LiveFloor, places: Ends, radius: float, reach: float = FARTHEST) -> Ends:
    """Where a body fits, nearest to each place of the assembly's, with no still wall between. Else in cell NONE."""
    found = Ends(np.full(len(places.cells), NONE, np.int32), places.points.copy())
    for rings in np.array_split(_AROUND[reach >= _RINGS], 4):
        if len(rings) and len(at := np.flatnonzero(found.cells == NONE)):
            each = at.repeat(rings.size // 3)
            tried = floor.standing_at((places.points[at, None] + rings.reshape(-1, 3)).reshape(-1, 3), radius)
            shares = ray_casts(floor.assembly.subdivision, places.cells[each], places.points[each], tried.points)[0]
            good = np.flatnonzero(
                (tried.cells != NONE) & ~((shares < 1) & (places.cells[each] < floor.assembly.first_deck))
            )
            good = good[np.unique(each[good], return_index=True)[1]]
            found.cells[each[good]], found.points[each[good]] = select(tried, good)
    return found


class Escapes:
    def __init__(self, footholds: Footholds, mishaps: list[Mishap]) -> None:
        self.footholds, self.world, self.floor, self.mishaps = footholds, footholds.world, footholds.floor, mishaps
        self.legs, self.seconds = self.world.part(Legs), self.world.steering.clock.seconds
        self.fleeing, self.refuges = NO_ROWS, np.zeros((0, 3))
        self._pressed = NO_ROWS  # those who have yet to get clear of a wall
        self._lost = NO_ROWS  # those who have fallen out of the set
        self._falling: list[tuple[np.ndarray, np.ndarray]] = []  # rows, and whether each is to stay down

    def rehome(self, is_touched: np.ndarray | None) -> None:
        """Put those in living cells whose own have gone. With `is_touched`, things have just moved."""
        own, bodies, minds = self.footholds, self.world.people.bodies, self.world.people.minds
        cells = bodies["cell"][rows := own.present] - own.shift
        is_due = ~self.floor.zoned.is_alive[cells]
        if is_touched is not None:
            is_due |= is_touched[cells] | np.isin(rows, np.r_[self._pressed, own.adrift])
            self.fleeing, self.refuges, self._pressed = NO_ROWS, self.refuges[:0], NO_ROWS
        elif len(self.fleeing):
            is_due &= ~np.isin(rows, self.fleeing)
        if len(rows := rows[is_due & ~self.legs.is_stranded[rows] & ~np.isin(rows, self._lost)]):
            sheets, cells = own.cells_at(points_of(bodies, rows))
            own.sheets[rows[sheets != NONE]] = sheets[sheets != NONE]
            bodies["cell"][rows] = own.shift + np.where(cells == NONE, own.sheets[rows], cells)
            minds["lost"][rows], minds["room"][rows], holds = True, 0, self.legs.orders.holds
            is_laid = holds["cell"][rows] - own.shift >= self.floor.zoned.first_cell
            holds["cell"][rows[is_laid]] = own.sheets[rows[is_laid]] + own.shift
            is_free = self.legs.pins[rows] <= self.world.time
            self._lose_floor(rows[(sheets == NONE) & (cells == NONE)])
            self._flee(
                np.r_[rows[is_free & (sheets != NONE) & (cells == NONE)], self._ease(rows[is_free & (cells != NONE)])]
            )

    def land(self) -> None:
        """Those who have fallen take up their orders again, or lie where they are."""
        for rows, is_hard in list(self._falling):
            is_down = self.world.people.bodies["status"][rows] != CARRIED
            self.legs.restart(rows[is_down])
            if len(lying := rows[is_down & is_hard]):
                self.world.controller.dismiss(lying)
                self.legs.order(lying, Fall)
            self._falling.pop(0)
            self._falling += [(rows[~is_down], is_hard[~is_down])] * (not is_down.all())

    def hurry(self) -> None:
        """After the steering's decisions."""
        (bodies, manners, minds, _), rows = self.world.people, self.fleeing
        ways = self.refuges[:, :2] - np.c_[bodies["x"][rows], bodies["y"][rows]]
        lengths = np.maximum(np.hypot(*ways.T), FLAT)[:, None]
        for axis, unit, way in zip(
            "xy", (ways / lengths).T, (ways * np.minimum(DASH / lengths, 0.5 / self.seconds)).T, strict=True
        ):
            minds[f"wish_{axis}"][rows] = minds[f"drive_{axis}"][rows] = way
            manners[f"course_{axis}"][rows], minds["wait"][rows] = unit, 0

    def _ease(self, rows: np.ndarray) -> np.ndarray:
        """Push bodies out of walls that have come to them. Gives those who do not fit where they are."""
        own, bodies, subdivision = self.footholds, self.world.people.bodies, self.floor.world.subdivision
        here, clear = own.places(bodies, rows), own.places(bodies, rows)
        fit_bodies(subdivision, new_probe(subdivision), *clear, bodies["radius"][rows])
        depths = np.linalg.norm(clear.points - here.points, axis=1)
        if len(at := np.flatnonzero((clear.cells != NONE) & (depths > FLAT))):
            placing, points, under = self.floor.placing, here.points[at], own.table["mover"][rows[at]]
            slips = placing.velocities(nearest_movers(self.floor, points, under), points) - placing.velocities(
                under, points
            )
            shares = np.minimum(np.minimum(STUMBLE + np.hypot(*slips.T[:2]), SHOVE) * self.seconds / depths[at], 1)
            ends = here.points[at] + shares[:, None] * (clear.points - here.points)[at]
            reached, cells = ray_casts(subdivision, here.cells[at], here.points[at], ends)
            self._move(rows[at], Ends(cells, here.points[at] + reached[:, None] * (ends - here.points[at])))
            self._pressed = np.r_[self._pressed, rows[at[shares < 1]]]
        return rows[clear.cells == NONE]

    def _flee(self, rows: np.ndarray) -> None:
        if not len(rows):
            return
        own, bodies = self.footholds, self.world.people.bodies
        here = Ends(own.sheets[rows], own.places(bodies, rows).points)
        refuges = nearest_room(self.floor, here, float(bodies["radius"][rows].max()))
        is_near = np.linalg.norm(refuges.points - here.points, axis=1) <= SHOVE * self.seconds
        self._move(rows[at := (refuges.cells != NONE) & is_near], select(refuges, at))
        self._let_go(rows[at := (refuges.cells != NONE) & ~is_near])
        bodies["cell"][rows[at]] = own.sheets[rows[at]] + own.shift  # which has no moving thing's walls
        self.fleeing, self.refuges = np.r_[self.fleeing, rows[at]], np.r_[self.refuges, refuges.points[at]]
        if len(caught := np.flatnonzero(refuges.cells == NONE)):
            blamed = nearest_movers(self.floor, here.points[caught], own.table["mover"][rows[caught]])
            self.mishaps.append(Mishap(CAUGHT, self.world.clock.sample, rows[caught], blamed))

    def _lose_floor(self, rows: np.ndarray) -> None:
        """One who is over a gap, or on the brink, still gets a foot to the floor beside it."""
        if len(rows):
            here = Ends(
                np.full(len(rows), NONE, np.int32), self.footholds.places(self.world.people.bodies, rows).points
            )
            brinks = nearest_room(self.floor, here, FLAT, STRIDE)
            self._move(rows[at := brinks.cells != NONE], select(brinks, at))
            self._pressed = np.r_[self._pressed, rows[at]]
            if not at.all():
                self._fall(rows[~at], here.points[~at])

    def _fall(self, rows: np.ndarray, starts: np.ndarray) -> None:
        world, own, steering, landings = self.world, self.footholds, self.world.steering, self._landings(starts)
        links, is_lost = np.zeros(len(rows), LINK), landings.cells == NONE
        links["start"], links["end"], links["kind"] = starts, landings.points, Kind.FALL
        links["start_cell"] = links["end_cell"] = own.shift + np.where(is_lost, own.sheets[rows], landings.cells)
        drops = starts[:, 2] - landings.points[:, 2]
        links["seconds"] = np.sqrt(2 * drops / GRAVITY)
        self.legs.unpin(rows, world.time)
        self._let_go(rows)
        world.people.minds["link"][rows] = -2 - 2 * (len(steering.traffic.links) + np.arange(len(rows)))
        steering.traffic = with_links(steering.traffic, links)
        _set_off_all(steering.traffic, world.people, rows, steering.step)
        steering.carried = np.r_[steering.carried, rows].astype(steering.carried.dtype)
        steering.rides.append(steering.traffic.rides[rows])
        self.mishaps.append(Mishap(FELL, world.clock.sample, rows, own.table["mover"][rows]))
        own.table["mover"][rows] = NONE
        self._falling.append((rows[~is_lost], drops[~is_lost] > HARD))
        if is_lost.any():
            self._lost = np.r_[self._lost, rows[is_lost]]
            self.legs.dismiss(rows[is_lost])
            world.controller.dismiss(rows[is_lost])

    def _landings(self, starts: np.ndarray) -> Ends:
        """Under each start, or as near to that as a body fits."""
        offsets, step = (
            np.r_[np.zeros((1, 3)), _AROUND[(_RINGS > 0.15) & (_RINGS < 1.3)].reshape(-1, 3)],
            self.floor.world.settings.step,
        )
        tried = self.floor.standing_between(
            (starts[:, None] + offsets).reshape(-1, 3), -DEEPEST, -step, self.floor.planner.radius
        )
        landings = select(
            tried, (tried.cells.reshape(len(starts), -1) != NONE).argmax(axis=1) + len(offsets) * np.arange(len(starts))
        )
        landings.points[landings.cells == NONE, 2] -= GRAVITY * BOTTOMLESS**2 / 2
        return landings

    def _move(self, rows: np.ndarray, places: Ends) -> None:
        bodies = self.world.people.bodies
        self._let_go(rows)
        (bodies["x"][rows], bodies["y"][rows], bodies["z"][rows]), bodies["cell"][rows] = (
            places.points.T,
            places.cells + self.footholds.shift,
        )

    def _let_go(self, rows: np.ndarray) -> None:
        if len(rows := rows[self.world.steering.is_held[rows]]):
            self.legs.orders.settle(rows, self.legs.orders.places(rows))


def nearest_movers(floor: LiveFloor, points: np.ndarray, but: np.ndarray) -> np.ndarray:
    """For each point, the mover with the nearest solid in plan, if it can be another than a given one."""
    solids: Rows = floor.topology.prisms.rows[floor.topology.shown[floor.topology.shown >= floor.topology.first_solid]]
    if not len(solids):
        return np.full(len(points), NONE)
    gaps = np.linalg.norm((points[:, None] - points[:, None].clip(solids["low"], solids["high"]))[..., :2], axis=2)
    return solids["mover"][(gaps + FARTHEST * (solids["mover"] == but[:, None])).argmin(axis=1)]


@kernel
def _set_off_all(traffic: Traffic, people: People, rows: np.ndarray, step: int) -> None:
    for row in rows:
        set_off(traffic, people.bodies[row], people.minds[row], int64(row), step)
