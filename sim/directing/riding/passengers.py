"""Who goes straight to their goal, and who to a stop: to wait for a deck, to ride one, or to wait for a way."""

import numpy as np

from ...floor.cells import NONE
from ...jit import Rows
from ...moving.kin import own_points, points_now
from ...moving.outlook import Outlook
from ...moving.timetable import ELBOW, ITINERARY
from ...paths import Ends, select
from ...paths.search import NEVER, TICKS
from ...points import points_of
from ...steering.state import WALKING
from ..footing import clear_of, heading, lengths_of
from ..targets import each_value
from .footholds import Footholds

RETHINK = 0.5  # s between thoughts at an open crossing
RELUCTANCE, COURTESY = 3.0, 5.0  # s that a ride must save, and that one loses to take one's turn at an open crossing
AT_HAND = 10.0  # m from a crossing within which one claims a place beyond it
GETTING_OFF, LAST_CALL = 8.0, 5.0  # s after it opens for which those ashore give way, and before it shuts until which
WELL_IN = 4.0  # m from where they get on, that people go before they stop
ROOMY = 0.25  # m that people keep round them as they wait, if there is room for all to
POINTS_A_SPOT = 40  # of the lattice, that are tried at first
TO_THE_DOOR = 2.0  # the weight of the way from a spot to the door, beside that to the spot
SLOWEST = 0.3  # m/s
UNPLACED = -2  # in place of a side, for one who has no stop of its own
PASSENGER = np.dtype(
    [
        ("trip", ITINERARY),
        ("side", np.int64),  # whose crossing its stop is for; NONE for one who waits for a way
        ("due", np.float64),  # s at which it thinks again
        ("placed", np.float64),  # s at which it got its stop
        ("since", np.float64),  # s since which it has had no way, or NaN
        ("not_before", np.float64),  # s: it found no room in a window that closes by then
        ("facing", np.float64),  # as it waits
        ("is_late", np.bool_),  # it is ashore, and has no time to get over the decks that its route takes
        ("is_halted", np.bool_),
    ]
)


class Passengers:
    def __init__(self, footholds: Footholds, outlook: Outlook, table: Rows) -> None:
        """`table` has a PASSENGER for every agent."""
        self.footholds, self.world, self.floor, self.table = footholds, footholds.world, footholds.floor, table
        self.outlook, self.timetable, self.stops = outlook, outlook.timetable, footholds.stops

    def choose(self, rows: np.ndarray, was_short: np.ndarray) -> np.ndarray:
        """For those whose routes to their goals have just been planned. Gives those who have no way."""
        table, now, costs = self.table, self.world.clock.time, self.world.steering.routing.costs[rows]
        speeds = np.maximum(self.world.people.intents["speed"][rows], SLOWEST)
        direct = np.where(costs < NEVER, now + costs / TICKS / speeds, np.inf)
        table["trip"]["side"][rows], table["side"][rows[~was_short]] = NONE, UNPLACED
        if not self.timetable.is_empty:
            self._plan_trips(rows, direct, speeds)
            direct[table["is_late"][rows]] = np.inf
        rides = table["trip"]["side"][rows] != NONE
        table["since"][rows[rides | np.isfinite(direct)]] = np.nan
        if rides.any():
            self._ride(rows[rides], np.isfinite(direct[rides]))
        return rows[~rides & np.isinf(direct)]

    def stay(self, rows: np.ndarray) -> None:
        """Have some wait where they are."""
        self.stop(rows, self.footholds.places(self.world.people.bodies, rows), self.footholds.table["mover"][rows])

    def _plan_trips(self, rows: np.ndarray, direct: np.ndarray, speeds: np.ndarray) -> None:
        own, (bodies, _, _, intents), table = self.footholds, self.world.people, self.table
        sheets, aims = own.sheets[rows], own.assembly.locate(points_of(intents, rows))[0]
        starts, goals = (
            Ends(cells, own_points(self.floor.placing, own.assembly.movers[cells], points_of(state, rows)))
            for cells, state in ((sheets, bodies), (aims, intents))
        )
        trips = self.timetable.itineraries(starts, goals, self.world.clock.time, speeds, table["not_before"][rows])
        is_open, is_apart = trips["opens"] <= self.world.clock.time, ~self.timetable.reach.leads(sheets, aims)
        is_bound = (is_open & is_apart) | (table["side"][rows] >= 0)
        trips["side"][trips["arrival"] > direct + np.where(is_bound, COURTESY, -RELUCTANCE)] = NONE
        table["trip"][rows] = trips
        needs_decks = is_apart & self.timetable.joins(sheets, aims)
        is_known = not self.floor.fleet.is_physical[own.assembly.yard.movers].any()
        is_ashore = own.table["mover"][rows] == NONE
        table["is_late"][rows] = np.isinf(trips["arrival"]) & needs_decks & is_ashore & is_known

    def _ride(self, rows: np.ndarray, has_route: np.ndarray) -> None:
        """Each makes for its first crossing, or beyond that if it is open and has room."""
        table, now, sides = self.table, self.world.clock.time, self.timetable.sides
        trips = table["trip"][rows]
        doors = points_now(self.floor.placing, sides["mover"][trips["side"]], sides["point"][trips["side"]])
        ways = lengths_of(doors - points_of(self.world.people.bodies, rows))
        table["due"][rows] = np.maximum(trips["opens"], now + RETHINK)
        is_called = (trips["opens"] <= now) & ~self._gives_way(trips)
        goes = is_called & (trips["then"] == NONE) & has_route
        order = np.argsort(ways, kind="stable")
        boarding = order[(is_called & (trips["then"] != NONE) & (ways < AT_HAND))[order]]
        for pair, at in each_value(trips["then"][boarding] * len(sides) + trips["side"][boarding]):
            goes[boarding[at]] = is_seated = self.take_spots(rows[boarding[at]], *divmod(pair, len(sides)))
            table["not_before"][rows[boarding[at]][~is_seated]] = trips["closes"][boarding[at]][~is_seated]
        is_far_back = is_called & (ways >= AT_HAND) & table["is_halted"][rows]
        table["side"][rows[is_far_back]] = UNPLACED  # so that it moves up
        waiting = order[~goes[order]]
        for side, at in each_value(trips["side"][waiting]):
            self.stay((own := rows[waiting[at]])[~self.take_spots(own, side, NONE)])

    def _gives_way(self, trips: Rows) -> np.ndarray:
        """Whether each is ashore at a deck that others are getting off."""
        now, decks, rows = self.world.clock.time, self.timetable.sides["mover"], self.footholds.present
        others = self.table["trip"][rows]
        is_leaving = (others["side"] != NONE) & (others["opens"] <= now) & (others["closes"] > now)
        is_leaving &= self.footholds.table["mover"][rows] == decks[others["side"]]
        is_busy = np.isin(decks[trips["side"] ^ 1], decks[others["side"][is_leaving]]) & (decks[trips["side"]] == NONE)
        return is_busy & (now < trips["opens"] + GETTING_OFF) & (now < trips["closes"] - LAST_CALL)

    def take_spots(self, rows: np.ndarray, side: int, entry: int) -> np.ndarray:
        """Give each a spot for a side's crossing, in turn, unless it has one. Gives whether it then has.

        Those who come onto that side's floor from an `entry` go well in.
        """
        placing, table, sides = self.floor.placing, self.table, self.timetable.sides
        deck, spots, held = sides["mover"][side], self.timetable.spots(side), table["side"][rows]
        has_one = (held == side) | ((held >= 0) & (sides["mover"][held.clip(0)] == deck) & (deck != NONE))
        if entry != NONE and sides["mover"][entry ^ 1] == deck:
            depths = np.minimum(lengths_of(spots - sides["point"][entry ^ 1]), WELL_IN)
            spots = spots[np.argsort(lengths_of(spots - sides["point"][side]) - 2 * depths, kind="stable")]
        self.world.people.minds["is_short"][rows[has_one]] = True
        if len(at := np.flatnonzero(~has_one)):
            free = self.free(points_now(placing, deck, spots), rows[at], max(len(at), self._bound_for(deck)))
            near, far = points_now(placing, deck, sides["point"][side] + np.outer((0, 1), sides["way"][side]))
            at = at[: len(free.cells)]
            chosen = self.dealt(free, rows[at], near) if deck == NONE else select(free, slice(len(at)))
            self.stop(rows[at], chosen, deck)
            table["side"][rows[at]], has_one[at] = side, True
            table["facing"][rows[at]] = heading(far + (far - near) - self.stops.points[rows[at]])
        return has_one

    def _bound_for(self, deck: int) -> int:
        """How many have yet to get a spot on a deck, at a crossing that is open."""
        own, decks = self.table[self.footholds.present], np.r_[self.timetable.sides["mover"], NONE]
        is_called = (own["trip"]["side"] != NONE) & (own["trip"]["opens"] <= self.world.clock.time)
        is_bound = (decks[own["trip"]["then"]] == deck) & (decks[own["side"].clip(NONE)] != deck)
        return int((is_called & is_bound).sum()) * (deck != NONE)

    def free(self, points: np.ndarray, rows: np.ndarray, wanted: int) -> Ends:
        """Those of some spots that nobody has, and that the first of some agents gets to: as far apart as can be."""
        (bodies, _, minds, _), radius = self.world.people, self.floor.planner.radius
        is_waiting, is_standing = minds["is_short"] & (bodies["status"] == WALKING), bodies["status"] > WALKING
        is_waiting[rows] = is_standing[rows] = False
        taken = np.r_[self.stops.points[is_waiting], points_of(bodies, np.flatnonzero(is_standing))]
        is_reached = self.floor.planner.reach(radius).beyond(bodies["cell"][rows[:1]] - self.footholds.shift)
        count = POINTS_A_SPOT * (wanted + 4)
        while True:
            spots = self.floor.standing_at(points[:count], radius)
            spots = select(spots, is_reached[spots.cells])
            ends = spots.points.min(axis=0, initial=np.inf) - 1, spots.points.max(axis=0, initial=-np.inf) + 1
            clearances = self.floor.room_at(spots, radius + ROOMY)
            near = taken[((taken > ends[0]) & (taken < ends[1])).all(axis=1)]
            for room in radius + np.array([ROOMY, ROOMY / 2, ELBOW / 2][: 1 if count < len(points) else 3]):
                is_free = clearances >= room - ELBOW / 2
                is_free[is_free] = clear_of(spots.points[is_free], room, near, room)
                if is_free.sum() >= wanted:
                    return select(spots, is_free)
            if count >= len(points):
                return select(spots, is_free)
            count *= 4

    def dealt(self, spots: Ends, rows: np.ndarray, door: np.ndarray) -> Ends:
        """One of the first spots for each in turn: near a door, and on the side from which it comes."""
        costs = TO_THE_DOOR * lengths_of(spots.points[: len(rows)] - door)
        chosen = np.zeros(len(costs), np.int64)
        for number, point in enumerate(points_of(self.world.people.bodies, rows[: len(costs)])):
            chosen[number] = np.argmin(costs + lengths_of(spots.points[: len(costs)] - point))
            costs[chosen[number]] = np.inf
        return select(spots, chosen)

    def stop(self, rows: np.ndarray, spots: Ends, movers: np.ndarray | int) -> None:
        (self.stops.cells[rows], self.stops.points[rows]), self.footholds.table["stop_mover"][rows] = spots, movers
        bodies, _, minds, _ = self.world.people
        minds["is_short"][rows], self.table["facing"][rows] = True, bodies["heading"][rows]
