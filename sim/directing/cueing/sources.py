"""When cues are given, and how long their wave takes to come to each person. Times are seconds from the first frame."""

import math
from typing import Any

import numpy as np

from ...behavior.cue_menus import BEGIN, NO_CUE, WAVE
from ...behavior.runs import Run
from ...directions import frames_at
from ...errors import FootfallError
from ...points import plan_of
from ..driver import World
from ..senses.events import Events

ALWAYS = -1e9  # when a behavior begins that has no cue
ON = 0.5  # the value from which a property counts as switched on
ABREAST = 0.5  # m behind the start of a straight wave within which it still comes to people
SAMPLE = 256  # people whose starts tell how wide a ring is


class Sheet:
    """The cues of one line of a crowd's list. All is read from the shot on the step that uses it."""

    def __init__(self, world: World, run: Run) -> None:
        self.world, self.run = world, run

    def __getitem__(self, name: str) -> Any:
        program = self.run.program
        return program.behavior.values.get(name, (program.definition.parameters[name].default or (None,))[0])

    def number(self, name: str) -> float:
        track = np.atleast_1d(self[name])
        return float(np.interp(frames_at(track, self.world.clock.share), np.arange(len(track)), track))

    def times(self, menu: str) -> np.ndarray:
        """Those at which a cue is given to everyone, in order."""
        match self[menu]:
            case "frame":
                return np.array([self.world.frames.time_of(self.number(f"{menu}_frame"))])
            case "marker":
                return self._marked(self[f"{menu}_marker"])
            case "switch" | "property":
                return self._edges(menu, 1)
            case "off":
                return self._edges(BEGIN, -1)
            case "none" if menu == BEGIN:
                return np.array([ALWAYS if self[WAVE] == NO_CUE else 0.0])
        return np.zeros(0)

    def heard(self, menu: str) -> np.ndarray:
        """When each of the crowd last heard a cue's event."""
        clock = self.world.clock
        return (self.world.part(Events).last(self[f"{menu}_event"], self.run.company.rows) - clock.lead) / clock.rate

    def lags(self, rows: np.ndarray) -> np.ndarray:
        """Seconds that the wave takes to where agents are. It never comes to those behind it."""
        if (shape := self[WAVE]) == NO_CUE:
            return np.zeros(len(rows))
        thing, bodies = self._thing("wave_from"), self.world.people.bodies
        middle = complex(*(thing.at(np.array([self.world.clock.share]))[0] - self.world.origin)[:2])
        ways = (bodies["x"][rows] + 1j * bodies["y"][rows] - middle) * np.exp(-1j * (thing.facing + math.pi / 2))
        if shape == "round":
            lengths = np.angle(ways) % math.tau * self._mean_distance(middle)
        else:
            lengths = np.abs(ways) if shape == "outward" else np.where(ways.real < -ABREAST, np.inf, ways.real.clip(0))
        return lengths / self.number("wave_speed")

    def _mean_distance(self, middle: complex) -> float:
        """From a place to the starts of all crowds whose waves go round it, so that theirs is one wave."""
        sheets = (Sheet(self.world, run) for run in self.world.controller.runs if run.is_cued and len(run.modes))
        name = self._thing("wave_from").name
        ring = (one for one in sheets if one[WAVE] == "round" and one._thing("wave_from").name == name)
        rows = np.concatenate([one.run.company.rows for one in ring])
        starts = self.world.members["start"][rows[:: len(rows) // SAMPLE + 1]]
        return float(np.abs(plan_of(starts) - middle).mean())

    def _marked(self, marker: str) -> np.ndarray:
        if times := [time for name, time in (self.world.shot.events if self.world.shot else ()) if name == marker]:
            return np.sort(times)
        raise self._mistake(f'waits for the marker "{marker}", which is not on the timeline: add it, or pick another')

    def _edges(self, menu: str, sign: int) -> np.ndarray:
        """When a switch or a property goes on, or with a sign of -1 off. One that is on at first goes on then."""
        if self[menu] == "property":
            thing, name = self._thing(f"{menu}_object"), self[f"{menu}_property"]
            if name not in thing.properties:
                remedy = "add it under Object Properties"
                raise self._mistake(f'waits for "{name}", which is no custom property of "{thing.name}": {remedy}')
            track = thing.properties[name]
        else:
            track = np.atleast_1d(self[f"{menu}_switch"] if self[menu] == "switch" else False)
        frames = np.flatnonzero(np.diff((track >= ON).astype(int), prepend=0) == sign)
        return (frames * self.world.clock.seconds / max(len(track) - 1, 1)).round(9)  # the same with a later End

    def _thing(self, name: str) -> Any:
        if not (self[name] and self[name].things):
            raise self._mistake(f"has no {name.replace('_', ' ').title()}: pick an object")
        return self[name].things[0]

    def _mistake(self, cause: str) -> FootfallError:
        crowd = self.world.cast.crowds[int(self.world.crowds[self.run.company.rows[0]])]
        return FootfallError(f'"{self.run.program.name}" of "{crowd}" {cause}')
