"""Keeps people's goals, stops and links in living cells."""

import numpy as np

from ...floor.cells import NONE
from ...paths import Ends, select
from ...points import points_of
from ...steering.state import NO_LINK
from ..footing import lengths_of
from .escapes import nearest_room
from .footholds import Footholds
from .passengers import UNPLACED, Passengers

SHIFTED = 1e-4  # m by which an intent differs from the last if it is a new one
BESIDE = 3.0  # m from a goal that a thing stands on within which one goes instead


def new_aims(own: Footholds) -> np.ndarray:
    """After a step's orders, which are in the assembly's cells. Gives the rows of those whose goals are new."""
    (_, _, minds, intents), table, rows = own.world.people, own.table, own.present
    cells, points = own.places(intents, rows)
    is_new = ~(lengths_of(points - table["end"][rows]) < SHIFTED)
    table["aim_mover"][rows[is_new]], table["aim"][rows[is_new]] = NONE, points[is_new]
    table["end"][rows[is_new]] = points[is_new]
    _find(own, rows[(is_new & ~own.are_still(cells)) | (minds["lost"][rows] & ~own.floor.zoned.is_alive[cells])])
    return rows[is_new]


def mend_aims(passengers: Passengers, is_touched: np.ndarray) -> None:
    """After things have moved, and the flagged cells have come or gone."""
    own, (_, _, minds, intents), stops = passengers.footholds, passengers.world.people, passengers.stops
    rows, table = own.present, own.table
    if is_touched.any():
        cells, is_beside = intents["cell"][rows] - own.shift, (table["aim"][rows] != table["end"][rows]).any(axis=1)
        is_beside[is_beside] = is_touched[own.assembly.locate(table["aim"][rows[is_beside]])[0]]
        due = rows[is_touched[cells] | is_beside | (cells == own.floor.nowhere)]
        _find(own, due[lengths_of(points_of(intents, due) - table["end"][due]) < SHIFTED])
    if len(due := rows[minds["is_short"][rows] & is_touched[stops.cells[rows]]]):
        stops.cells[due], minds["lost"][due] = own.floor.world.locate(stops.points[due])[0], True
        passengers.stay(gone := due[stops.cells[due] == NONE])
        passengers.table["side"][gone], passengers.table["due"][gone] = UNPLACED, -np.inf
    is_linked, is_short = minds["link"][rows] != NO_LINK, minds["is_short"][rows]
    for ends, name, is_own in ((stops.points, "stop_mover", is_short), (table["end"], "aim_mover", ~is_short)):
        aboard = rows[is_own & ~is_linked & (table[name][rows] != NONE)]
        minds["end_x"][aboard], minds["end_y"][aboard] = ends[aboard, :2].T
    if len(rows := rows[is_linked]):
        rows = rows[~np.isin((-2 - minds["link"][rows]) // 2 - own.part["link"], own.floor.open_links)]
        minds["lost"][rows], minds["link"][rows], minds["chosen"][rows] = True, NO_LINK, NO_LINK


def _find(own: Footholds, rows: np.ndarray) -> None:
    """One whose goal a thing stands on goes beside it. A goal with no floor is put in a cell that nothing leads to."""
    if not len(rows):
        return
    (_, _, minds, intents), floor = own.world.people, own.floor
    points = own.table["aim"][rows]
    sheets, cells = own.cells_at(points)
    if len(at := np.flatnonzero((sheets != NONE) & (cells == NONE))):
        cells[at], points[at] = nearest_room(floor, select(Ends(sheets, points), at), floor.planner.radius, BESIDE)
    own.table["aim_mover"][rows[sheets != NONE]] = own.assembly.movers[sheets[sheets != NONE]]
    (intents["x"][rows], intents["y"][rows], intents["z"][rows]), own.table["end"][rows] = points.T, points
    cells = np.where(cells == NONE, floor.nowhere, cells) + own.shift
    minds["lost"][rows] |= (cells != intents["cell"][rows]) | (cells != floor.nowhere + own.shift)
    intents["cell"][rows] = cells
