"""Runs a floor that changes: things move and carry people, routes are mended, and some are held back."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from ...casting.cast import Cast
from ...floor.cells import NONE
from ...jit import Rows
from ...moving.live import LiveFloor
from ...moving.outlook import Outlook
from ...paths import Ends
from ...paths.search import NEVER
from ...points import points_of
from ...progress import Work
from ...recording import Recording
from ...steering.state import WALKING
from ..driver import Driver, World
from ..flows.gates import Gates
from ..heroes.heroes import Heroes
from ..legs import Legs
from .aims import mend_aims, new_aims
from .barriers import wait_for_a_way
from .cargo import Cargo
from .escapes import Escapes, nearest_movers
from .footholds import FOOTHOLD, Footholds
from .halting import halt, mind_the_gaps
from .mishaps import SHUT_OUT, Mishap, problems_of
from .passengers import PASSENGER, UNPLACED, Passengers
from .shortcuts import Shortcuts
from .sweeping import Sweeping

PATIENCE = 5.0  # s of having no way that are no problem at the shot's end


def as_directed(cast: Cast, floors: Sequence[LiveFloor]) -> Cast:
    """With floors whose decks move along with the live ones', and places to enter that are its own to move."""
    outlooks = [
        one.following(floor) for one, floor in zip(cast.floors, floors, strict=True) if isinstance(one, Outlook)
    ]
    doorways = {key: Ends(cells, points.copy()) for key, (cells, points) in cast.doorways.items()}
    return dataclasses.replace(cast, floors=tuple(outlooks), doorways=doorways)


class Riding(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        count, routing, self.legs = len(world.members), world.steering.routing, world.part(Legs)
        routing.stops, sheets = Ends(np.zeros(count, np.int32), np.zeros((count, 3))), np.zeros(count, np.int32)
        self.table: Rows = np.zeros(count, FOOTHOLD)
        self.plans: Rows = np.zeros(count, PASSENGER)
        self.table["mover"] = self.table["aim_mover"] = self.table["stop_mover"] = self.plans["trip"]["side"] = NONE
        self.plans["since"], self.plans["not_before"], self.mishaps = np.nan, -np.inf, list[Mishap]()
        self.footholds = [Footholds(world, number, self.table, sheets) for number in range(len(routing.floors))]
        self.escapes = [Escapes(own, self.mishaps) for own in self.footholds]
        outlooks = [floor for floor in world.cast.floors if isinstance(floor, Outlook)]
        self.passengers = [Passengers(*pair, self.plans) for pair in zip(self.footholds, outlooks, strict=True)]
        self.fleet, self.placing = self.footholds[0].floor.fleet, self.footholds[0].floor.placing
        firsts = np.array([own.floor.zoned.first_cell for own in self.footholds])[routing.homes]
        self.sweeping, self._is_upset = world.part(Sweeping), np.zeros(count, bool)
        self.legs.orders.sheets = firsts, sheets
        self.cargo, self.shortcuts = Cargo(world, self.footholds), [Shortcuts(own) for own in self.footholds]

    def move_things(self, step: int) -> None:
        """Before anything else on a step."""
        world, self.world.clock.step = self.world, step
        was_lost = world.people.minds["lost"].copy()
        for own in self.footholds:
            own.find_ground()
        before, placing = self.placing, self.fleet.at(world.clock.time)
        for own in self.footholds:
            own.floor.place(placing)
        self.placing = self.footholds[0].floor.placing
        if self.placing is not before:
            self.cargo.carry(before, self.placing)
        is_touched = np.zeros(len(world.steering.ground.subdivision.edges), bool)
        for own, escapes, passengers, shortcuts in zip(
            self.footholds, self.escapes, self.passengers, self.shortcuts, strict=True
        ):
            cells, edges = own.sync()
            is_touched[edges] = True
            escapes.land()
            escapes.rehome(cells)
            mend_aims(passengers, cells)
            shortcuts.look(cells)
        if is_touched.any():
            world.people.minds["lost"][world.steering.routing.crossing(is_touched)] = True
            world.part(Gates).reground(is_touched)
        self._is_upset = world.people.minds["lost"] & ~was_lost
        self._tell_heroes()

    def route(self) -> Work[None]:
        """In place of the steering's own planning of routes."""
        (bodies, _, minds, _), routing, plans = self.world.people, self.world.steering.routing, self.plans
        is_pressed = (plans["trip"]["side"] != NONE) & np.isfinite(plans["trip"]["closes"])
        is_asking = (minds["is_short"] | is_pressed) & (plans["due"] <= self.world.clock.time)
        for own, escapes in zip(self.footholds, self.escapes, strict=True):
            escapes.rehome(None)
            is_asking[new := new_aims(own)] = True
            plans["not_before"][new] = -np.inf
        was_short, is_routed = minds["is_short"].copy(), (bodies["status"] == WALKING) & ~minds["is_led"]
        minds["is_short"] &= is_routed & ~is_asking
        is_made_to = ((self._is_upset & minds["lost"]) | is_asking) & is_routed  # which is no dithering of their own
        minds["lost"] &= ~is_made_to
        lost = np.union1d(routing.lost(), np.flatnonzero(is_made_to))
        minds["lost"] |= is_made_to
        lost = lost[~np.isin(lost, np.concatenate([escapes.fleeing for escapes in self.escapes]))]
        yield from routing.plan_steps(lost)
        is_asking[failed := lost[routing.costs[lost] >= NEVER]] = True
        minds["is_short"][again := failed[minds["is_short"][failed]]], was_short[again] = False, False
        yield from routing.plan_steps(again)
        if len(rows := lost[is_asking[lost]]):
            yield from self._choose(rows, was_short)

    def restrain(self) -> None:
        """After the steering's decisions."""
        for passengers in self.passengers:
            halt(passengers)

    def keep_safe(self) -> None:
        """The last word on people's wishes."""
        self.sweeping.clear_ways()
        for own, passengers, escapes in zip(self.footholds, self.passengers, self.escapes, strict=True):
            mind_the_gaps(passengers)
            escapes.hurry()
            own.note_heights()

    def finish(self, recording: Recording, columns: np.ndarray) -> Recording:
        world, mishaps = self.world, [*self.mishaps]
        for own in self.footholds:
            rows = own.present[self.plans["since"][own.present] < world.clock.time - PATIENCE]
            rows = rows[world.people.minds["is_short"][rows]]
            movers = self.table["mover"][rows]
            movers = np.where(
                movers == NONE, nearest_movers(own.floor, points_of(world.people.bodies, rows), movers), movers
            )
            mishaps.append(Mishap(SHUT_OUT, len(recording.offsets) - 1, rows, movers))
        problems = problems_of(world, mishaps, [mover.name for mover in self.fleet.movers], columns)
        return dataclasses.replace(recording, problems=(*recording.problems, *problems))

    def _choose(self, rows: np.ndarray, was_short: np.ndarray) -> Work[None]:
        routing, minds = self.world.steering.routing, self.world.people.minds
        for own, passengers in zip(self.footholds, self.passengers, strict=True):
            if len(some := rows[np.isin(rows, own.rows)]):
                wait_for_a_way(passengers, passengers.choose(some, was_short[some]))
                yield from routing.plan_steps(some := some[minds["is_short"][some]])
                passengers.stay(failed := some[routing.costs[some] >= NEVER])
                self.plans["side"][failed] = UNPLACED
                yield from routing.plan_steps(failed)

    def commit(self) -> None:
        self.cargo.load_slots()

    def _tell_heroes(self) -> None:
        self.sweeping.dodges["rides"] = rides = np.r_[self.placing.rates.any(axis=(1, 2)), False][self.table["mover"]]
        if self.world.shot and self.world.shot.heroes:
            heroes, placing = self.world.part(Heroes), self.placing
            pairs = zip(self.fleet.movers, placing.is_loose, strict=True)
            resting = {mover.name for mover, is_loose in pairs if mover.is_hero and not is_loose}
            heroes.is_parked[:] = [hero.name in resting for hero in self.world.shot.heroes]
            heroes.dodges["rides"] = rides
