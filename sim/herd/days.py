"""Herds living through time: the hours before a shot, and then its steps."""

import copy
from collections.abc import Sequence

import numpy as np

from ..grazing import DAY, HOUR
from ..jit import Rows
from ..navigation import Floor
from ..pastures import Pasture
from ..progress import Progress, Work
from .events import FULL, OVER, new_scratch, run_events
from .growth import grow, weather_on
from .land import Land
from .needs import heat_at
from .state import TRAIL_POINTS, Herds

SPELL = 1e6  # seconds times animals between two reports of progress


class Life:
    """It keeps the entries from a day before the first frame."""

    def __init__(self, pasture: Pasture, world: Herds, land: Land, floors: Sequence[Floor]) -> None:
        """`floors` are those of the herds."""
        self.pasture, self.world, self.land, self.floors = pasture, world, land, floors
        self.scratch, self.taken = new_scratch(), list[Rows]()
        world.age["zero"] = self.zero = pasture.settings.days * DAY + pasture.settings.hour * HOUR
        world.age["heat"] = heat_at(weather_on(pasture, 0)[0])
        weather_on(pasture, self.zero)  # so that a table which ends too soon is refused at once

    def copy(self) -> "Life":
        """One that lives on apart from this one."""
        life, changing = copy.copy(self), ("cells", "spots", "herds", "animals", "squares", "entries", "age")
        life.world = self.world._replace(**{name: getattr(self.world, name).copy() for name in changing})
        life.land, life.taken = self.land._replace(cells=life.world.cells), self.taken.copy()
        return life

    @property
    def now(self) -> float:
        return float(self.world.age["now"][0])

    @property
    def entries(self) -> Rows:
        return np.concatenate([*self.taken, self._latest()])

    def live_until(self, end: float) -> Work[None]:
        start, spell = self.now, min(SPELL / len(self.world.animals), HOUR)
        while self.now < end:
            yield Progress((self.now - start) / (end - start), "Grazing")
            self.advance(min(self.now + spell, end))

    def advance(self, end: float) -> None:
        """The grass grows as each hour ends."""
        while (hour := (self.now // HOUR + 1) * HOUR) <= end:
            self._run(hour)
            grow(self.world.cells, self.pasture, hour - HOUR, hour)
            self.world.age["heat"] = heat_at(weather_on(self.pasture, hour)[0])
        self._run(end)

    def make_room(self) -> None:
        """For the few entries of each animal that anything but an event makes."""
        if self.world.age["noted"][0] + 4 * len(self.world.animals) > len(self.world.entries):
            self._take_entries()

    def _run(self, end: float) -> None:
        while (status := run_events(self.world, end, self.scratch)) != OVER:
            if status == FULL:
                self._take_entries()
            elif not self.world.age["is_shot"][0]:
                self._lay_trail(status)

    def _latest(self) -> Rows:
        latest = self.world.entries[: self.world.age["noted"][0]]
        return latest[latest["time"].searchsorted(-DAY) :].copy()

    def _take_entries(self) -> None:
        self.taken.append(self._latest())
        self.world.age["noted"] = 0

    def _lay_trail(self, number: int) -> None:
        """By the floor's own planner, or else straight."""
        herd, floor = self.world.herds[number], self.floors[number]
        leader = self.world.animals[herd["leader"]]
        ends = np.array([(leader["x"], leader["y"]), (leader["to_x"], leader["to_y"])])
        places = self.land.grounded(floor, ends).points + floor.world.origin
        path = floor.find_paths(places[:1], places[1:])[0] if np.isfinite(places).all() else None
        points = path.points[:, :2] - floor.world.origin[:2] if path else ends
        along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))]
        herd["way"], evenly = along[-1], np.linspace(0, along[-1], TRAIL_POINTS)
        herd["trail"] = np.column_stack([np.interp(evenly, along, values) for values in points.T])
        leader["due"] = self.now + along[-1] / leader["speed"]
