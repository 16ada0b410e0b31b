"""Where people wait who have no way now: before what shuts the way that they would have."""

import numpy as np

from ...floor.arrays import distinct, owners_of, spans
from ...floor.cells import NONE
from ...moving.kin import carried
from ...moving.live import LiveFloor
from ...moving.outlook import Outlook
from ...moving.timetable import spot_spacing
from ...paths import Ends, select
from ...paths.sight import ray_casts
from ...points import points_of
from ..footing import along, heading, lengths_of
from ..targets import each_value
from .passengers import AT_HAND, Passengers

RETRY, SURVEY = 0.5, 5.0  # s between thoughts: on whether there is a way, and on where to wait for one
TOGETHER = 2.5  # m within which the ends of two ways are one
NEIGHBORS = 6.0, 6.0, 1.0, 6.0, 6.0, 1.0  # m: people whose places and goals are in the same boxes share a way
PACE = 0.4  # m between two looks along a way
STANDOFF = 0.9  # m from where the way ends at which the first waits
RANKS = 72  # of spots, at most


def wait_for_a_way(passengers: Passengers, rows: np.ndarray) -> None:
    """As far along the way that would be theirs as they can get. Those who are aboard step off if they can."""
    own, table, world, floor = passengers.footholds, passengers.table, passengers.world, passengers.floor
    (bodies, _, minds, intents), now = world.people, world.clock.time
    table["due"][rows], table["since"][rows] = now + RETRY, np.fmin(table["since"][rows], now)
    is_placed = (table["side"][rows] == NONE) & (now < table["placed"][rows] + SURVEY)
    minds["is_short"][rows[is_placed]] = True
    if not len(rows := rows[~is_placed]):
        return
    here = own.places(bodies, rows)
    goals, regions = points_of(intents, rows), floor.planner.reach(floor.planner.radius).regions[here.cells]
    fellows, firsts = distinct(regions, *np.floor(np.c_[here.points, goals] / NEIGHBORS).T)
    found = _last_clear(passengers, rows[firsts])
    ends, backs = found[0][fellows], found[1][fellows]
    ends[table["is_late"][rows] & (own.table["aim_mover"][rows] != NONE)] = np.nan  # their goal has left without them
    if len(at := np.flatnonzero(np.isnan(ends[:, 0]) & (own.table["mover"][rows] != NONE))):
        ends[at], backs[at] = _ways_off(passengers, select(here, at))
    ways = lengths_of(ends - here.points)
    keeps = (table["side"][rows] == NONE) & (lengths_of(ends - passengers.stops.points[rows]) < AT_HAND)
    keeps &= own.table["mover"][rows] == NONE
    minds["is_short"][rows[keeps]] = True
    passengers.stay(rows[np.isnan(ways)])
    order = np.argsort(ways, kind="stable")
    order = order[(~keeps & np.isfinite(ways))[order]]
    for _, at in each_value(np.unique(np.round(ends[order] / TOGETHER), axis=0, return_inverse=True)[1].ravel()):
        some, first = rows[order[at]], order[at][0]
        free = passengers.free(_spots_before(floor, ends[first], backs[first]), some, len(some))
        passengers.stay(some[len(free.cells) :])
        passengers.stop(some[: len(free.cells)], passengers.dealt(free, some, ends[first]), NONE)
        table["facing"][some] = heading(2 * ends[first] - backs[first] - passengers.stops.points[some])
    table["side"][rows], table["placed"][rows] = NONE, now - SURVEY * np.isnan(ways)


def _ways_off(passengers: Passengers, here: Ends) -> tuple[np.ndarray, np.ndarray]:
    """As `_last_clear`, of the nearest still floor that each gets to, where a deck ever meets that."""
    floor, links, found = passengers.floor, passengers.outlook.planner.links, np.full((2, *here.points.shape), np.nan)
    links = links[(links["start_cell"] >= floor.assembly.first_deck) & (links["end_cell"] < floor.assembly.first_deck)]
    if len(links):
        cells, quays = floor.cells_of(links["end_cell"].copy(), links["end"].copy()), links["end"]
        is_led = floor.planner.reach(floor.planner.radius).leads(
            here.cells.repeat(len(quays)), np.tile(cells, len(here.cells))
        )
        ways = np.where(is_led.reshape(-1, len(quays)), np.linalg.norm(here.points[:, None] - quays, axis=2), np.inf)
        at = np.flatnonzero(np.isfinite(ways.min(axis=1)))
        quays = quays[ways[at].argmin(axis=1)]
        found[0, at], found[1, at] = quays, quays + along(heading(quays - here.points[at]))
    return found[0], found[1]


def _last_clear(passengers: Passengers, who: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(N, 3) the last still floor that each gets to on its way, or NaN; and a point of that way a little before it."""
    outlook, floor, (bodies, _, _, intents) = passengers.outlook, passengers.floor, passengers.world.people
    starts, origins = passengers.footholds.places(bodies, who), passengers.footholds.sheets[who]
    radius, assembly, goals = floor.planner.radius, floor.assembly, points_of(intents, who)
    here = _as_at_first(outlook, floor, origins, starts.points)
    there = _as_at_first(outlook, floor, assembly.locate(goals)[0], goals)
    paths, found = outlook.planner.paths(here, there, radius), np.full((2, len(goals), 3), np.nan)
    if not (ways := {row: path.points - assembly.origin for row, path in enumerate(paths) if path}):
        return found[0], found[1]
    rows = np.repeat(list(ways), [len(way) - 1 for way in ways.values()])
    firsts = np.concatenate([way[:-1] for way in ways.values()])
    runs = np.concatenate([np.diff(way, axis=0) for way in ways.values()])
    # A deck that is not there on the first frame has no place in the outlook, so a way over it is skipped.
    is_real = (outlook.first.assembly.locate(np.r_[firsts, firsts + runs])[0] != NONE).reshape(2, -1)
    counts = np.minimum(np.ceil(lengths_of(runs) / PACE), np.where(is_real[1], np.inf, 1)).astype(np.int64) * is_real[0]
    stretches = owners_of(counts)
    points = firsts[stretches] + runs[stretches] * (spans(0 * counts, counts) / counts[stretches])[:, None]
    rows, sheets = rows[stretches], assembly.still.locate(points)[0]
    cells = np.where(sheets == NONE, NONE, floor.cells_of(sheets, points)).astype(np.int32)
    is_clear = floor.planner.reach(radius).leads(starts.cells[rows], cells)
    is_clear &= floor.room_at(Ends(cells, points), radius / 2) >= radius / 2
    is_clear &= ~passengers.table["is_late"][who[rows]] | outlook.timetable.reach.leads(origins[rows], sheets)
    at = np.flatnonzero(is_clear)[::-1]
    at = at[np.unique(rows[at], return_index=True)[1]]
    found[0, rows[at]], found[1, rows[at]] = points[at], points[at] - along(heading(runs[stretches[at]]))
    return found[0], found[1]


def _spots_before(floor: LiveFloor, end: np.ndarray, back: np.ndarray) -> np.ndarray:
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
    return Ends(cells, carried(floor.placing, outlook.first.placing, floor.assembly.movers[cells], points))
