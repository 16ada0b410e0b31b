"""Knows who was to be at a place on a frame and was not, and by when they could be."""

import dataclasses
import math
from collections.abc import Iterator

import numpy as np

from ...behavior.runs import Call
from ...floor.cells import NONE
from ...jit import Rows
from ...recording import Problem, Recording, cases_of
from ...words import people
from ..driver import Driver, World
from ..legs import Legs
from ..outcomes import DONE
from ..urges import Urges

TOLERANCE = 0.5  # seconds late that are no problem
HASTE = "go_by"  # as a source of urges
TOO_FAR = "set a later Frame, raise Top Speed, or start them sooner or nearer"
HELD_UP = "they had time but were held up, so widen the way, enlarge the place, or raise Top Speed"
AFTER_THE_END = "that is after the shot's end, so set an earlier Frame or end the shot later"
PUT_OFF = "they were busy, gone or not yet due, so raise Importance or lower Delay"
APPOINTMENT = np.dtype(
    [
        ("frame", np.float64),
        ("time", np.float64),  # s from the first frame at which it was there, or could be; NaN for none
        ("is_kept", np.bool_),  # it has been there
        ("is_put_off", np.bool_),  # it is not on its way
        ("had_time", np.bool_),  # it has waited to set off, so a later frame would not help
    ]
)


class Punctuality(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.lines: dict[int, Rows] = {}  # APPOINTMENT by owner
        self.owners = np.full(len(world.members), NONE)

    def book(self, call: Call, frames: np.ndarray) -> None:
        if call.owner not in self.lines:
            self.lines[call.owner] = np.zeros(len(self.owners), APPOINTMENT)
            self.lines[call.owner]["time"] = np.nan
        line = self.lines[call.owner]
        line["frame"][call.rows], line["is_put_off"][call.rows], line["had_time"][call.rows] = frames, True, False

    def ask(self, call: Call, frames: np.ndarray) -> None:
        self.book(call, frames)
        self.lines[call.owner]["is_put_off"][call.rows], self.owners[call.rows] = False, call.owner

    def note_spare(self, rows: np.ndarray) -> None:
        for owner, line in self.lines.items():
            line["had_time"][rows[self.owners[rows] == owner]] = True

    def expect(self, rows: np.ndarray, times: np.ndarray, is_there: np.ndarray) -> None:
        for owner, line in self.lines.items():
            at = (self.owners[rows] == owner) & ~line["is_kept"][rows]
            line["time"][rows[at]] = np.where(is_there, self.world.clock.time, times)[at]
            line["is_kept"][rows[at]] = is_there[at]

    def end_state(self, owner: int, rows: np.ndarray) -> None:
        if owner in self.lines and len(rows := rows[self.owners[rows] == owner]):
            self.expect(rows, np.full(len(rows), np.nan), self.world.part(Legs).outcomes[rows] == DONE)
            self.world.part(Urges).hurry(HASTE, rows, 0)
            self.owners[rows] = NONE

    def finish(self, recording: Recording, columns: np.ndarray) -> Recording:
        problems = [problem for owner in sorted(self.lines) for problem in self._missed(owner, recording, columns)]
        return dataclasses.replace(recording, problems=(*recording.problems, *problems))

    def _missed(self, owner: int, recording: Recording, columns: np.ndarray) -> Iterator[Problem]:
        world, line = self.world, self.lines[owner]
        dues, is_under_way = world.frames.time_of(line["frame"]), (self.owners == owner) & ~line["is_kept"]
        times = np.where(is_under_way, np.maximum(line["time"], world.clock.seconds), line["time"])
        is_past = is_under_way & (dues > world.clock.seconds + TOLERANCE)
        is_late = ~is_past & (times > dues + TOLERANCE)
        is_put_off = line["is_put_off"] & ~line["is_kept"] & (recording.agents["last"][columns] >= 0)
        able = f"{np.count_nonzero(np.isfinite(times) & ~is_late & ~is_past):,} can meet it"
        name = world.controller.runs[owner].program.name
        for is_missed, has_frame, remedy in (
            (is_late & ~line["had_time"], True, TOO_FAR),
            (is_late & line["had_time"], False, HELD_UP),
            (is_past, True, AFTER_THE_END),
            (is_put_off, False, PUT_OFF),
        ):
            if len(rows := np.flatnonzero(is_missed)):
                crowd = recording.crowds[int(world.crowds[rows[0]])]
                what = f'{people(len(rows))} of "{crowd}" missed frame {line["frame"][rows[0]]:.0f} of "{name}"'
                latest = world.frames.at(times[rows].max()) if has_frame else math.nan
                could = "" if math.isnan(latest) else f", and all could by frame {math.ceil(latest)}"
                lives = recording.agents[columns[rows]]
                cases = cases_of(columns[rows], recording.step_at(dues[rows]).clip(lives["first"], lives["last"]))
                yield Problem(crowd, "MISSED_CUE", len(rows), f"{what} ({able}{could}): {remedy}", cases)
