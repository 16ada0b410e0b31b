"""Puts the bodies of locked people where they were recorded, and keeps their seats and props for them."""

import numpy as np

from ...acts import Deed
from ...casting.locked import seats_of
from ...floor.cells import NONE
from ...jit import Rows
from ...locks import Lock
from ...moving.live import LiveFloor
from ...points import points_of
from ...steering.state import ABSENT, SETTLED
from ...steering.stopping import NEVER
from ..driver import NO_ROWS, World
from ..footing import along
from ..handling.props import Props
from ..heroes.heroes import MakingWay
from ..legs import SPRAWL, Legs
from ..seats import ROOM
from ..slots import Slots, new_slots
from .room import GHOST, MOMENTS, make_room_for

STILL = 0.1  # m/s
LYING = 0.4  # share of a person's height from where they stood to the middle of their body, once they have fallen
SHELF_ROOM = 0.1  # m round a prop that is put down
OFF_THE_FLOOR = -1  # for a body's floor: others then look for it from their own cells


class Replay(MakingWay):
    """Locked people are bodies that hold for good, so all senses and the steering see them, and nothing moves them."""

    rank = 5  # it bends wishes after the heroes do, so it gives them back first

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.ghosts: Rows = np.zeros(len(world.members), GHOST)
        self.aloft = NO_ROWS  # the fliers who are there, whom nobody on the floor heeds
        self._rows = [self._rows_of(lock) for lock in self.locks]
        self._agents = [lock.rows for lock in self.locks]
        self._falls = [(acts := lock.acts)[acts["deed"] == Deed.FALL] for lock in self.locks]
        rows, legs, (bodies, _, minds, _) = np.concatenate(self._rows), world.part(Legs), world.people
        self.ghosts["is_locked"][rows] = world.steering.is_held[rows] = legs.is_lent[rows] = True
        legs.pins[rows], minds["wait"][rows], minds["lost"][rows] = np.inf, NEVER, False
        bodies["cell"][rows], bodies["floor"][rows] = 0, OFF_THE_FLOOR
        legs.orders.holds["spot"][rows] = np.nan
        for lock in self.locks:
            self._reserve(lock)

    @property
    def locks(self) -> tuple[Lock, ...]:
        return self.world.shot.locks if self.world.shot else ()

    def _rows_of(self, lock: Lock) -> np.ndarray:
        """In the order of its agents."""
        rows = np.flatnonzero(self.world.crowds == lock.key)
        rows = rows[np.argsort(self.world.members["ordinal"][rows])]
        return rows[np.argsort(np.argsort(lock.recording.agents["ordinal"][lock.rows]))]

    def _reserve(self, lock: Lock) -> None:
        """For the whole shot: its seats, its props, and the places where it puts those down."""
        world, acts, shift = self.world, lock.acts, lock.recording.origin - self.world.origin
        sat, put = (acts["point"][acts["deed"] == deed] for deed in (Deed.SIT, Deed.PUT))
        for points, room in ((np.r_[sat, seats_of(lock)] if lock.mode == "SEATS" else sat, ROOM), (put, SHELF_ROOM)):
            if len(points):
                slots = new_slots(np.unique(points, axis=0) + shift, np.zeros(1), room)
                slots["thing"] = NONE
                world.part(Slots).keep(world.part(Slots).add(slots))
        props = (lock.recording.props[prop] for prop in np.unique(acts["prop"][acts["deed"] == Deed.TAKE]).tolist())
        names = {prop.name for prop in props if not prop.is_copy}
        if numbers := [number for number, thing in enumerate(world.targets.things) if thing.name in names]:
            world.part(Slots).keep(world.part(Props).tokens[numbers])

    def place(self, step: int) -> None:
        """Before anyone is let in on a step."""
        sample, aloft = step - self.world.clock.lead, [NO_ROWS]
        for lock, rows, agents, falls in zip(self.locks, self._rows, self._agents, self._falls, strict=True):
            aloft.append(self._place(lock, rows, agents, falls, sample))
        self.aloft = np.concatenate(aloft)

    def _place(self, lock: Lock, rows: np.ndarray, agents: np.ndarray, falls: Rows, sample: int) -> np.ndarray:
        """Gives the rows of those who fly."""
        world, recording, (bodies, manners, _, _) = self.world, lock.recording, self.world.people
        here, flies = lock.places(agents, sample), recording.agents["flies"][agents]
        is_there = np.isfinite(here[:, 0])
        bodies["status"][rows] = np.where(is_there & ~flies, SETTLED, ABSENT)
        rows, agents, here, flies = rows[is_there], agents[is_there], here[is_there], flies[is_there]
        shift = recording.origin - world.origin
        course = [_plan(lock.places(agents, sample + round(moment * world.clock.rate))) for moment in MOMENTS]
        ahead, behind = (_plan(lock.places(agents, sample + step)) - course[0] for step in (1, -1))
        velocities = np.nan_to_num(np.where(np.isnan(ahead), -behind, ahead)) * world.clock.rate
        carried = self._carried(rows, here + shift)
        velocities, course = (
            velocities - carried,
            [point - carried * moment for point, moment in zip(course, MOMENTS, strict=True)],
        )
        courses = velocities / np.maximum(np.abs(velocities), STILL) * (np.abs(velocities) > STILL)
        self.ghosts["course"][rows] = np.transpose(course) + complex(*shift[:2])
        self.ghosts["is_moving"][rows] = (np.abs(velocities) > STILL) | (np.abs(course[-1] - course[0]) > STILL)
        bodies["vx"][rows], bodies["vy"][rows] = velocities.real, velocities.imag
        manners["course_x"][rows], manners["course_y"][rows] = courses.real, courses.imag
        if len(rows):
            bodies["heading"][rows] = recording.headings[max(sample + lock.skipped, 0), agents]
        fallen = falls[falls["start"] * recording.rate <= sample + lock.skipped]
        if len(fallen := fallen[np.isin(fallen["agent"], agents)]):
            at = np.searchsorted(agents, fallen["agent"])
            here[at] += self._lie_down(rows[at], fallen["facing"])
            self.ghosts["course"][rows[at]] = _plan(here[at] + shift)[:, None]
        self._move(rows, here + shift, flies)
        return rows[flies]

    def _carried(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray | float:
        """The velocity of the floor under each. Those who ride with them see only how they walk."""
        floor = self.world.steering.routing.floors[self.world.members["floor"][rows[0]]] if len(rows) else None
        if not isinstance(floor, LiveFloor):
            return 0.0
        return _plan(floor.placing.velocities(floor.assembly.movers[floor.assembly.locate(points)[0]], points))

    def _lie_down(self, rows: np.ndarray, facings: np.ndarray) -> np.ndarray:
        """Gives the ways from where they stood to their middles."""
        members, steering, lengths = self.world.members, self.world.steering, LYING * self.world.members["height"][rows]
        self.world.people.bodies["radius"][rows] = radii = members["radius"][rows] + SPRAWL * lengths
        self.world.part(Legs).is_lying[rows] = True
        steering.grid = steering.grid._replace(widest=float(radii.max(initial=steering.grid.widest)))
        return lengths[:, None] * along(facings)

    def _move(self, rows: np.ndarray, points: np.ndarray, flies: np.ndarray) -> None:
        """Cells are looked for only under those who have moved."""
        world, bodies, holds = self.world, self.world.people.bodies, self.world.part(Legs).orders.holds
        is_moved = (holds["spot"][rows] != points).any(axis=1)
        rows, points = rows[is_moved], points[is_moved]
        holds["spot"][rows], (bodies["x"][rows], bodies["y"][rows], bodies["z"][rows]) = points, points.T
        if len(rows := rows[~flies[is_moved]]):
            floor = world.members["floor"][rows[0]]
            cells = world.cast.floors[floor].world.locate(points_of(bodies, rows))[0]
            part, on = world.steering.routing.grounds.parts[floor], rows[cells != NONE]
            bodies["floor"][rows] = np.where(cells == NONE, OFF_THE_FLOOR, part["piece"])
            bodies["cell"][on] = holds["cell"][on] = cells[cells != NONE] + part["cell"]

    def _find(self) -> np.ndarray:
        steering = self.world.steering
        return self._call(make_room_for, self._scene(), self.ghosts, steering.present, steering.grid, self._found)


def _plan(points: np.ndarray) -> np.ndarray:
    return points[:, 0] + 1j * points[:, 1]
