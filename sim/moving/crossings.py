"""Where and when people can step between a keyed deck and other floor, found ahead by playing the floor."""

from typing import NamedTuple

import numpy as np

from ..floor.arrays import bounds_of, components, distinct, least
from ..floor.cells import NONE
from ..floor.tree import Boxes
from ..jit import Rows
from ..movers import Mover
from ..paths import Ends
from ..progress import Progress, Work
from .bridges import STRIDE
from .fleet import PLUNGING, moved
from .kin import own_points, points_now
from .ledges import along_walls
from .live import LiveFloor
from .overlaps import overlaps

BEAT = 0.5  # s between two looks
SPACING = 0.3  # m between two tries along a deck's border
CLEAR = 0.05  # m between a body and that border
DOCKED = 0.25  # m/s between two floors under which people wait to cross, and do not just step over
TIPPING = 0.12  # radians a second over which a deck is not docked
SUDDEN = 1.5  # s
STRETCH = 4.0  # m of a border that make one crossing, at most
SAME = 0.8  # m within which a crossing is where an earlier one was
MOST_CROSSINGS = 192  # in a timetable; those that are open longest are kept
APART = 100.0  # m by which regions are set apart in a search, as each has its own space
OPEN = 1  # the state of a crossing at one look; it is one more if it is docked
NO_NUMBERS = np.zeros(0, np.int64)

SIDE = np.dtype(  # crossing n has the sides 2n and 2n + 1. Points are in their mover's own space
    [
        ("cell", np.int32),  # of the assembly
        ("mover", np.int64),  # or NONE
        ("point", np.float64, 3),  # where one stands to cross
        ("way", np.float64, 3),  # unit, toward the other side
        ("breadth", np.float64),  # m of the crossing to each side of the point
    ]
)


class Crossings(NamedTuple):
    sides: Rows  # (2 K,) SIDE
    bounds: np.ndarray  # (K + 1,) each crossing's span of the windows
    windows: np.ndarray  # (W, 2) s between which one is open, in order; infinite where that is from or to the end
    is_sudden: np.ndarray  # (W,) it ends as a floor vanishes or swings away, which nobody foresees

    @property
    def is_timed(self) -> np.ndarray:
        """(K,) whether it is ever shut."""
        return np.isfinite(self.windows[self.bounds[:-1]]).any(axis=1)


def crossing_steps(
    floor: LiveFloor, regions: np.ndarray, is_parting: np.ndarray, times: np.ndarray, is_worth: np.ndarray
) -> Work[Crossings]:
    """What physics moves is left out. `regions` are those of the assembly's cells, with what never parts joined.

    It looks only at the cells that meet other floor and part from it, and at the times that are worth it.
    """
    fleet, tries, known = floor.fleet, _tries(floor, is_parting), np.zeros((0, 2), SIDE)
    found, numbers, is_keyed = [np.zeros((3, 0), np.int64)], NO_NUMBERS, ~fleet.is_physical
    for look in np.flatnonzero(is_worth).tolist() if len(tries) else ():
        yield Progress(look / len(times), "Looking ahead at what moves")
        placing, version = fleet.at(times[look]), floor.zoned.version
        floor.place(placing._replace(is_shown=placing.is_shown & is_keyed, is_firm=placing.is_firm & is_keyed))
        if floor.zoned.version != version:
            known, numbers = _recognized(known, _stretches(_open(floor, tries), regions), regions)
        found.append(np.array([numbers, np.full(len(numbers), look), _are_docked(floor, known[numbers])]))
    numbers, looks, is_docked = np.concatenate(found, axis=1)
    states = np.zeros((len(known), len(times)), np.int8)
    states[numbers, looks] = OPEN + is_docked
    is_open = _boarding_times(states, distinct(*regions[known["cell"]].T)[0])
    kept = np.sort(np.argsort(-is_open.sum(axis=1), kind="stable")[: min(MOST_CROSSINGS, is_open.any(axis=1).sum())])
    bounds, windows = _windows(is_open[kept], times)
    movers = known["mover"][kept].repeat(np.diff(bounds), axis=0)
    is_sudden = [
        any(_gives_way(fleet.movers[one], end) for one in own if one != NONE)
        for own, end in zip(movers, windows[:, 1], strict=True)
    ]
    return Crossings(known[kept].ravel(), bounds, windows, np.array(is_sudden, bool))


def _gives_way(mover: Mover, time: float) -> bool:
    now, soon = mover.at(np.array([time, time + SUDDEN]))
    x, y, z = soon[:3, :3] @ np.linalg.pinv(now[:3, :3])[:, 2]
    return not mover.shows_at(time + SUDDEN) or z < np.hypot(x, y) or now[2, 3] - soon[2, 3] > PLUNGING[0] * SUDDEN


def _tries(floor: LiveFloor, is_parting: np.ndarray) -> Rows:
    """A SIDE on the very border, at even distances round each keyed deck."""
    yard, first = floor.assembly.yard, floor.assembly.first_deck
    edges, homes = yard.piece.subdivision.edges, yard.piece.subdivision.homes()
    is_keyed = np.r_[~floor.fleet.is_physical[yard.movers], False][yard.decks[homes]]
    walls = np.flatnonzero((edges["twin"] == NONE) & is_keyed & is_parting[first + homes])
    whole, lips, outward = along_walls(edges[walls], np.ceil(edges["width"][walls] / SPACING).astype(np.int64) | 1)
    tries, cells = np.zeros(len(whole), SIDE), homes[walls[whole]]
    decks = yard.decks[cells]
    tries["point"], tries["mover"] = moved(yard.outward[decks], lips), yard.movers[decks]
    tries["way"], tries["cell"] = moved(yard.outward[decks], lips + outward) - tries["point"], cells
    return tries


def _open(floor: LiveFloor, tries: Rows) -> Rows:
    """(N, 2) the SIDEs of each try by which a body crosses now."""
    assembly, radius = floor.assembly, floor.profile.body.radius
    tries = tries[assembly.is_up[tries["cell"]] & ~floor.zoned.is_alive[tries["cell"] + assembly.first_deck]]
    lips = points_now(floor.placing, tries["mover"], tries["point"])
    ways = points_now(floor.placing, tries["mover"], tries["point"] + tries["way"]) - lips
    offsets = np.array([-radius - CLEAR, 0, STRIDE + radius + CLEAR])
    stands = floor.standing_at((lips + offsets[:, None, None] * ways).reshape(-1, 3), radius)
    cells, points = stands.cells.reshape(3, -1), stands.points.reshape(3, -1, 3)
    at = np.flatnonzero((cells != NONE).all(axis=0))
    at = at[floor.sees(Ends(cells[0, at], points[0, at]), Ends(cells[2, at], points[2, at]))]
    pairs, ends = np.zeros((2, len(at)), SIDE), points[::2, at].reshape(-1, 3)
    sheets, facings = assembly.locate(ends)[0], np.r_[ways[at], -ways[at]]
    sides = pairs.ravel()
    sides["cell"], sides["mover"] = sheets, assembly.movers[sheets]
    sides["point"] = own_points(floor.placing, sides["mover"], ends)
    sides["way"] = own_points(floor.placing, sides["mover"], ends + facings) - sides["point"]
    is_own, is_other = pairs["mover"] == tries["mover"][at]
    return pairs.T[is_own & ~is_other & (pairs["cell"][1] != NONE)]


def _are_docked(floor: LiveFloor, pairs: Rows) -> np.ndarray:
    sides, placing = pairs.ravel(), floor.placing
    points = points_now(placing, sides["mover"], sides["point"])
    velocities, over = (placing.velocities(sides["mover"], points + np.array([0, 0, rise])) for rise in (0, 1))
    tipping = np.linalg.norm((over - velocities)[:, :2], axis=1).reshape(-1, 2).max(axis=1)
    return (np.linalg.norm(velocities[::2] - velocities[1::2], axis=1) < DOCKED) & (tipping < TIPPING)


def _stretches(pairs: Rows, regions: np.ndarray) -> Rows:
    """(K, 2) the middle pair of each run of them, and of each part of a long run."""
    points, middles = pairs["point"][:, 0], list[int]()
    runs = components(len(pairs), *_alike(pairs, pairs, regions, 2 * SPACING))
    for run in range(runs.max(initial=-1) + 1):
        own = np.flatnonzero(runs == run)
        for part in np.array_split(own, np.ceil(len(own) * SPACING / STRETCH)):
            middles.append(part[np.linalg.norm(points[part] - points[part].mean(axis=0), axis=1).argmin()])
            pairs["breadth"][middles[-1]] = np.linalg.norm(points[part] - points[middles[-1]], axis=1).max()
    return pairs[middles]


def _recognized(known: Rows, pairs: Rows, regions: np.ndarray) -> tuple[Rows, np.ndarray]:
    """The known crossings with any that are new, and the number of each pair. Each is kept as it is at its widest."""
    known = np.concatenate([known, np.delete(pairs, _alike(pairs, known, regions, SAME)[0], axis=0)])
    numbers = least(*_alike(pairs, known, regions, SAME), len(pairs)).astype(np.int64)
    is_wider = pairs["breadth"][:, 0] > known["breadth"][numbers, 0]
    known[numbers[is_wider]] = pairs[is_wider]
    return known, numbers


def _alike(ones: Rows, others: Rows, regions: np.ndarray, within: float) -> tuple[np.ndarray, np.ndarray]:
    """The indices of each two pairs that join the same regions at nearly the same places."""
    here, there = (
        pairs["point"][:, 0] + np.outer(regions[pairs["cell"][:, 0]], (APART, 0, 0)) for pairs in (ones, others)
    )
    asked, found = overlaps(Boxes(here - within, here + within), Boxes(there, there))
    is_near = np.linalg.norm(ones["point"][asked] - others["point"][found], axis=2) < within
    is_alike = (is_near & (regions[ones["cell"][asked]] == regions[others["cell"][found]])).all(axis=1)
    return asked[is_alike], found[is_alike]


def _boarding_times(states: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """(K, T) of each spell in which a crossing is open, from the first look that finds it docked to the last.

    So a deck may bob at its berth. Crossings with one of the `joints` join the same regions. If those never part,
    the crossings of the first look stand for all.
    """
    looks, is_open = np.arange(states.shape[1]), np.ones(states.shape, bool)
    for way in (slice(None), slice(None, None, -1)):
        shut, docked = (
            np.maximum.accumulate(np.where(flags[:, way], looks, -1), axis=1)
            for flags in (states < OPEN, states > OPEN)
        )
        is_open &= (docked > shut)[:, way]
    is_joined = np.zeros(states.shape, bool)
    np.logical_or.at(is_joined, joints, states >= OPEN)
    return np.where(is_joined.all(axis=1)[joints, None], states[:, :1] >= OPEN, is_open)


def _windows(is_open: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    changes = np.diff(is_open.astype(np.int8), prepend=0, append=0)
    (owners, firsts), (_, ends) = np.nonzero(changes > 0), np.nonzero(changes < 0)
    opens, closes = np.r_[-np.inf, times[1:]][firsts], np.r_[times[:-1], np.inf][ends - 1]
    return bounds_of(np.bincount(owners, minlength=len(is_open))), np.c_[opens, closes]
