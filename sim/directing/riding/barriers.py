"""Where people wait who have no way now: before what shuts the way that they would have."""

import numpy as np

from ...floor.arrays import owners_of, spans
from ...floor.cells import NONE
from ...moving.crossings import own_points, points_now
from ...moving.live import LiveFloor
from ...moving.outlook import Outlook
from ...moving.timetable import spot_spacing
from ...paths import Ends
from ...paths.sight import ray_casts
from ..footing import lengths_of

PACE = 0.4  # m between two looks along a way
STANDOFF = 0.9  # m from where the way ends at which the first waits
RANKS = 72  # of spots, at most


def last_clear(
    outlook: Outlook, floor: LiveFloor, starts: Ends, sheets: np.ndarray, goals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(N, 3) the last still floor that each gets to on its way, or NaN; and a point of that way a little before it."""
    radius, assembly = floor.planner.radius, floor.assembly
    here, there = (
        _as_at_first(outlook, floor, sheets, starts.points),
        _as_at_first(outlook, floor, assembly.locate(goals)[0], goals),
    )
    paths, found = outlook.planner.paths(here, there, radius), np.full((2, len(goals), 3), np.nan)
    if not (ways := {row: path.points - assembly.origin for row, path in enumerate(paths) if path}):
        return found[0], found[1]
    rows = np.repeat(list(ways), [len(way) - 1 for way in ways.values()])
    firsts, runs = (
        np.concatenate(parts)
        for parts in zip(*((way[:-1], np.diff(way, axis=0)) for way in ways.values()), strict=True)
    )
    counts = np.ceil(lengths_of(runs) / PACE).astype(np.int64)
    stretches = owners_of(counts)
    points = firsts[stretches] + runs[stretches] * (spans(0 * counts, counts) / counts[stretches])[:, None]
    rows, sheets = rows[stretches], assembly.still.locate(points)[0]
    cells = np.where(sheets == NONE, NONE, floor.cells_of(sheets, points)).astype(np.int32)
    is_clear = floor.planner.reach(radius).leads(starts.cells[rows], cells) & (
        floor.room_at(Ends(cells, points), radius / 2) >= radius / 2
    )
    at = np.flatnonzero(is_clear)[::-1]
    at = at[np.unique(rows[at], return_index=True)[1]]
    found[0, rows[at]], found[1, rows[at]] = (
        points[at],
        points[at] - runs[stretches[at]] / lengths_of(runs[stretches[at]])[:, None],
    )
    return found[0], found[1]


def spots_before(floor: LiveFloor, end: np.ndarray, back: np.ndarray) -> np.ndarray:
    """(N, 3) in sight of where a way ends, on the side that it comes from, and the nearest first."""
    spacing, (x, y, _) = spot_spacing(floor.planner.radius), back - end
    behind, aside = np.mgrid[:RANKS, -RANKS // 2 : RANKS // 2 + 1].reshape(2, -1)
    behind, aside = STANDOFF + behind * spacing * np.sqrt(0.75), (aside + behind % 2 / 2) * spacing
    points = (end + np.c_[behind * x - aside * y, behind * y + aside * x, 0 * aside])[
        np.argsort(np.hypot(behind, aside), kind="stable")
    ]
    cells = floor.assembly.still.locate(end)[0].repeat(len(points))
    return points[ray_casts(floor.assembly.subdivision, cells, np.tile(end, (len(points), 1)), points)[0] == 1]


def _as_at_first(outlook: Outlook, floor: LiveFloor, cells: np.ndarray, points: np.ndarray) -> Ends:
    """Places on decks, where the outlook has those."""
    (decks, own), home = own_points(floor.assembly, cells, points), outlook.first.assembly
    return Ends(cells, points_now(home, np.where(np.r_[home.decks["is_up"], False][decks], decks, NONE), own))
