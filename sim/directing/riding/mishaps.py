"""The lines of the report for those who fell, were caught by a moving thing, or were still waiting for a way."""

from typing import NamedTuple

import numpy as np

from ...recording import Problem, cases_of
from ...words import people
from ..driver import World

FELL, CAUGHT, SHUT_OUT = "FELL", "CAUGHT", "NO_WAY"
_LINES = {  # each follows '3 people of "Crowd"'
    FELL: "fell, as {name} went from under them: change its motion, or keep them off it",
    CAUGHT: "had no room to get out of the way of {name}: change its motion, or keep them away from it",
    SHUT_OUT: "still waited for a way at the end, near {name}: have it open one sooner, or lengthen the shot",
}


class Mishap(NamedTuple):
    kind: str
    samples: np.ndarray | int
    rows: np.ndarray
    movers: np.ndarray  # to blame for each, or NONE


def problems_of(world: World, mishaps: list[Mishap], names: list[str], columns: np.ndarray) -> list[Problem]:
    """A line for each kind, crowd and mover. Each person is told of once for a kind, and not for the pre-roll."""
    problems = []
    for kind, line in _LINES.items():
        if own := [np.broadcast_arrays(*mishap[1:]) for mishap in mishaps if mishap.kind == kind]:
            told = np.concatenate(own, axis=1).astype(np.int64)
            told = told[:, told[0] >= 0]
            samples, rows, movers = told[:, np.unique(told[1], return_index=True)[1]]
            for crowd, mover in sorted(set(zip(world.crowds[rows].tolist(), movers.tolist(), strict=True))):
                at, name = (world.crowds[rows] == crowd) & (movers == mover), world.cast.crowds[crowd]
                what = line.format(name=f'"{names[mover]}"' if mover >= 0 else "something that moves")
                message = f'{people(int(at.sum()))} of "{name}" {what}'
                problems.append(Problem(name, kind, int(at.sum()), message, cases_of(columns[rows[at]], samples[at])))
    return problems
