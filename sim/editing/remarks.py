"""What an artist should know about each edit."""

import math
from typing import NamedTuple

import numpy as np

from ..frames import Frames
from ..words import people
from .changes import Bend, Duplicate, Move
from .edited import Edited, Report
from .excerpts import NEVER

_NOBODY = np.zeros(0, np.int64)


class Remarks(NamedTuple):
    fault: str = ""  # it stops a bake
    notes: tuple[str, ...] = ()
    lost: np.ndarray = _NOBODY  # the rows of those who have no floor


def remarks_on(edited: Edited, frames: Frames) -> list[Remarks]:
    """A want of floor is told of the last edit that moves a person, as that may have mended an earlier one's."""
    roles, movers = edited.roles, np.full(len(edited.appears), -1)
    samples = np.full((2, len(movers)), NEVER)
    samples[:, roles["row"]] = roles["no_floor"], roles["in_wall"]
    for number, report in enumerate(edited.reports):
        if isinstance(report.edit.change, Move | Duplicate | Bend):
            movers[report.rows] = number
    return [
        _remarks(report, report.rows[movers[report.rows] == number], samples, frames, edited.simulated.rate)
        for number, report in enumerate(edited.reports)
    ]


def _remarks(report: Report, rows: np.ndarray, samples: np.ndarray, frames: Frames, rate: int) -> Remarks:
    def case(rows: np.ndarray, samples: np.ndarray) -> str:
        row = rows[samples[rows].argmin()]
        frame = math.ceil(frames.at(samples[row] / rate) - 1e-3)
        return f"agent {row} on frame {frame}" if len(rows) == 1 else f"{people(len(rows))}, first on frame {frame}"

    no_floor, in_wall = samples
    lost, walled = rows[no_floor[rows] != NEVER], rows[(no_floor[rows] == NEVER) & (in_wall[rows] != NEVER)]
    fault, notes = "", list(report.notes)
    if len(lost):
        fault = f"There is no floor under {case(lost, no_floor)}: drag its handle, or mute it, or hide them"
    if len(walled):
        notes.append(f"Something is in the way of {case(walled, in_wall)}")
    if report.gone:
        notes.append(f"It is kept for {people(report.gone)} no longer in the simulation")
    return Remarks(fault, tuple(notes), lost)
