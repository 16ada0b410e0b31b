"""The floor that a shot with moving things is cast and directed on: nothing blocks, and all that meets is joined.

So nobody is refused a goal that a ferry or a fallen plank will lead to. Only the steering walks the floor as it is.
"""

import copy
import dataclasses
from collections.abc import Sequence

import numpy as np

from ..floor.arrays import distinct
from ..floor.cells import NONE, lines_of
from ..jit import Rows
from ..movers import Mover
from ..navigation import Floor
from ..paths import Ends
from ..paths.links import LINK, Kind
from ..paths.planner import Planner
from ..paths.reach import Reach
from ..progress import Progress, Work, within
from ..shot import Shot
from .assembly import Assembly, assembly_of, edges_of
from .bridges import SLIPPING
from .crossings import BEAT, crossing_steps
from .fleet import Fleet, Placing, corners_of, inverted
from .kin import carried, kin_links
from .live import LiveFloor
from .prisms import REACHED
from .timetable import Timetable
from .yard import Yard, yard_steps

RELUCTANCE = 20.0  # m that a way which is only there at times counts as longer
LEVEL = 0.1  # m between the heights in a cell, over which the graph is too rough to tell that it always meets another
INSIDE = 0.3  # m from its cell's border at which such a way ends


class Outlook(Floor):
    """Its decks are where they are on the first frame."""

    def __init__(self, still: Floor, first: LiveFloor, meetings: Rows, timetable: Timetable) -> None:
        links = still.links
        super().__init__(
            first.assembly, still.whole, still.layout, still.profile, links._replace(notes=()), still.notes
        )
        self.still, self.first, self.timetable, self.solids = still, first, timetable, still.solids
        self.at_first, self.now = self, first
        rows = np.concatenate([links.rows, meetings], dtype=LINK)
        self.planner = Planner(self.world, self.planner.rates, rows, self.planner.radius, len(meetings))

    def moves_of(self, cells: np.ndarray) -> np.ndarray:
        """(N, 4, 4) how each cell has moved since the first frame."""
        moves = self.now.placing.matrices @ inverted(self.first.placing.matrices)
        return np.r_[moves, [np.eye(4)]][self.first.assembly.movers[cells]]

    def following(self, floor: LiveFloor) -> "Outlook":
        """A copy whose decks move with those of a live floor."""
        made = copy.copy(self)
        made.now, made.world = floor, floor.assembly
        return made

    def standing_then(self, points: np.ndarray, seconds: float) -> Ends:
        """Where those who stand at points of world space at a time would be on the first frame."""
        home, placing = self.first.assembly, self.first.fleet.at(seconds)
        assembly, points = assembly_of(self.still.world, home.yard, ()), self.local(points)
        assembly.place(placing, placing.is_shown)
        cells = assembly.locate(points)[0]
        return Ends(cells, carried(placing, self.first.placing, home.movers[cells], points))

    def drop(self, points: np.ndarray, up: float, down: float) -> Ends:
        """Nor does anything land where a thing stands on the first frame."""
        cells, points = super().drop(points, up, down)
        if self.now is self.first:
            at = np.flatnonzero((cells != NONE) & ~self.first.zoned.is_alive[cells])
            room = self.first.room_at(Ends(self.first.cells_of(cells[at], points[at]), points[at]), self.planner.radius)
            cells[at[~(room >= self.room_at(Ends(cells[at], points[at]), self.planner.radius) - 0.02)]] = NONE
        return Ends(cells, points)


def outlooks_of(floors: dict[str, Floor], shot: Shot) -> Work[dict[str, Floor]]:
    fleet, outlooks = Fleet(shot.movers, next(iter(floors.values())).world.origin), dict[str, Floor]()
    ahead = Fleet([_with_later(mover) for mover in fleet.movers], fleet.origin)
    times = np.arange(-shot.lead_seconds, max(shot.seconds, ahead.horizon) + BEAT, BEAT)
    for name, floor in floors.items():
        outlooks[name] = (
            floor if isinstance(floor, Outlook) else (yield from _outlook_steps(floor, fleet, ahead, times))
        )
    return outlooks


def _with_later(mover: Mover) -> Mover:
    if not (later := mover.later):
        return mover
    times = np.arange(1, round((len(later.matrices) - 1) / later.rate * mover.rate) + 1) / mover.rate + later.start
    matrices, is_shown = np.r_[mover.matrices, later.at(times)], np.r_[mover.is_shown, later.shows_at(times)]
    return dataclasses.replace(mover, matrices=matrices, is_shown=is_shown)


def live_floors(floors: Sequence[Floor]) -> list[LiveFloor]:
    """New ones, as on the first frame; none where nothing moves."""
    return [
        _on_first_frame(one.still, one.first.fleet, one.first.assembly.yard)
        for one in floors
        if isinstance(one, Outlook)
    ]


def _on_first_frame(still: Floor, fleet: Fleet, yard: Yard) -> LiveFloor:
    floor = LiveFloor(still, fleet, yard)
    floor.place(fleet.at(0.0))
    return floor


def _outlook_steps(still: Floor, fleet: Fleet, ahead: Fleet, times: np.ndarray) -> Work[Outlook]:
    yard = yield from within(yard_steps(fleet, still.world.settings, still.layout.scenery.anchors), 0, 0.3)
    first = _on_first_frame(still, fleet, yard)
    kin = kin_links(first.assembly, _reach(first).regions, first.placing)
    parts = _reach(first, kin).regions
    meetings, is_worth = yield from within(_meeting_steps(LiveFloor(still, ahead, yard), first, parts, times), 0.3, 0.5)
    reach, ends = (
        _reach(first, kin, meetings[meetings["two_way"]]),
        np.array([meetings["start_cell"], meetings["end_cell"]]),
    )
    is_parting = np.isin(parts, parts[ends[:, np.not_equal(*reach.regions[ends])]])
    looking_closer = crossing_steps(LiveFloor(still, ahead, yard), reach.regions, is_parting, times, is_worth)
    timetable = Timetable(still, first.assembly, reach, (yield from within(looking_closer, 0.5, 1)))
    return Outlook(still, first, np.concatenate([kin, meetings], dtype=LINK), timetable)


def _reach(floor: LiveFloor, *links: Rows) -> Reach:
    return Reach(
        floor.assembly.subdivision, np.concatenate([floor.still.links.rows, *links], dtype=LINK), floor.planner.radius
    )


def _meeting_steps(
    floor: LiveFloor, home: LiveFloor, regions: np.ndarray, times: np.ndarray
) -> Work[tuple[Rows, np.ndarray]]:
    """A LINK for each region that ever reaches another, and whether a keyed deck may be stepped onto at each time.

    A link is two-way if the two never part. This asks the interaction graph alone, and the floor is not cut.
    """
    is_worth, known, lasting = np.zeros(len(times), bool), dict[tuple[int, int], None](), set[tuple[int, int]]()
    assembly, before, found = floor.assembly, floor.placing, [np.zeros(0, LINK)]
    for number, time in enumerate(times.tolist()):
        yield Progress(number / len(times), "Looking ahead at what moves")
        placing = floor.fleet.at(time)
        is_changed, before = placing.differs(before), placing
        is_worth[number] = is_worth[number - 1]
        if is_changed.any():
            assembly.place(placing, is_changed)
            floor.topology.update(placing, is_changed)
            contacts = floor.topology.contacts[floor.topology.contacts["bearing"] & REACHED != 0]
            tails, heads = regions[contacts["zone"]], regions[contacts["other"]]
            pairs = {(int(tails[at]), int(heads[at])): at for at in distinct(tails, heads)[1]}
            fresh = contacts[[at for pair, at in pairs.items() if pair not in known]]
            found += [_links(assembly, placing, home.placing, fresh["zone"], fresh["other"])] if len(fresh) else []
            known |= dict.fromkeys(pairs)
            prisms = floor.topology.prisms.rows[np.array([contacts["zone"], contacts["other"]])]
            is_level = (prisms["high"][..., 2] - prisms["low"][..., 2] < LEVEL).all(axis=0)
            level = set(zip(tails[is_level].tolist(), heads[is_level].tolist(), strict=True))
            lasting = lasting & level if number else level
            is_worth[number] = _may_be_crossed(floor, placing, contacts)
    links = np.concatenate(found, dtype=LINK)
    links["two_way"] = [{pair, pair[::-1]} <= lasting for pair in known]
    return _of_use(links, home.assembly, regions), is_worth


def _may_be_crossed(floor: LiveFloor, placing: Placing, contacts: Rows) -> bool:
    """Whether any part of a keyed zone is slow enough beside one that it reaches."""
    ones, others = floor.topology.owners[contacts["zone"]], floor.topology.owners[contacts["other"]]
    is_physical = np.r_[floor.fleet.is_physical, False]
    at = np.flatnonzero((ones > others) & ~is_physical[ones] & ~is_physical[others])
    zones, ones, others = floor.topology.prisms.rows[contacts["zone"][at]], ones[at].repeat(8), others[at].repeat(8)
    corners = corners_of(np.stack([zones["low"], zones["high"]], axis=1)).reshape(-1, 3)
    slips = (placing.velocities(ones, corners) - placing.velocities(others, corners)).reshape(-1, 8, 3)
    return bool((np.linalg.norm(np.clip(0, slips.min(axis=1), slips.max(axis=1)), axis=1) < SLIPPING).any())


def _links(assembly: Assembly, now: Placing, home: Placing, tails: np.ndarray, heads: np.ndarray) -> Rows:
    """Between cells that meet now, near where they do, with their ends where `home` has those cells."""
    links: Rows = np.zeros(len(tails), LINK)
    for link, *cells in zip(links, tails.tolist(), heads.tolist(), strict=True):
        rings = [
            lines_of(assembly.subdivision.edges[edges_of(assembly.subdivision, np.array([cell]))[0]]) for cell in cells
        ]
        smaller = int(np.argmin([np.ptp(ring, axis=(0, 1)).max() for ring in rings]))
        far = _nearest_in(rings[1 - smaller], rings[smaller].mean(axis=(0, 1)))
        ends = np.array([_nearest_in(rings[smaller], far), far])[:: 1 - 2 * smaller]
        ends[:, 2] = assembly.ground_of(np.array(cells), ends[:, :2])
        link["start"], link["end"] = carried(now, home, assembly.movers[cells], ends)
    links["start_cell"], links["end_cell"], links["kind"], links["seconds"] = tails, heads, Kind.STEP, 1
    links["cost"] = np.linalg.norm(links["end"] - links["start"], axis=1) + RELUCTANCE
    return links


def _nearest_in(ring: np.ndarray, point: np.ndarray) -> np.ndarray:
    """A point in a convex ring of (N, 2, 3) lines, near another."""
    starts, runs = ring[:, 0], ring[:, 1] - ring[:, 0]
    if (np.cross(runs, point - starts)[:, 2] >= 0).all():
        return point
    shares = ((point - starts) * runs)[:, :2].sum(axis=1) / (runs[:, :2] ** 2).sum(axis=1)
    feet = starts + shares.clip(0, 1)[:, None] * runs
    foot = feet[np.hypot(*(feet - point)[:, :2].T).argmin()]
    inward = starts.mean(axis=0) - foot
    return foot + inward * min(INSIDE / np.linalg.norm(inward), 0.5)


def _of_use(links: Rows, home: Assembly, regions: np.ndarray) -> Rows:
    """Not those onto a deck that leads nowhere else, unless it is there on the first frame to hold a place."""
    ends = regions[np.c_[links["start_cell"], links["end_cell"]]]
    pairs = np.unique(np.sort(ends, axis=1), axis=0)
    is_kept = np.bincount(pairs.ravel(), minlength=len(regions)) > 1
    is_kept[regions[: home.first_deck]] = is_kept[regions[home.first_deck + np.flatnonzero(home.is_up)]] = True
    return links[is_kept[ends].all(axis=1)]
