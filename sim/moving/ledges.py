"""Links down from the ledges of an inlay, or up them, that a body takes one way only."""

from typing import TYPE_CHECKING

import numpy as np

from ..floor.arrays import owners_of, spans
from ..floor.cells import NONE, lines_of
from ..floor.tolerances import FLAT
from ..jit import Rows
from ..links.courses import Sweeps, solids_of
from ..links.steps import one_way_rises
from ..links.timing import rows_of
from ..paths import Ends, select
from ..paths.links import NO_LINKS, Kind
from .assembly import edges_of
from .bridges import STRIDE
from .inlays import Inlay

if TYPE_CHECKING:
    from .live import LiveFloor

SPACING = 0.75  # m along a ledge
CLEAR = 0.04  # m between a body and a ledge, at both ends
MOST_LEDGES = 1024  # links of all inlays


def rises_of(floor: "LiveFloor") -> list[tuple[Kind, float, float]]:
    """Each kind of link that the body needs, with the range of its rises."""
    body, (lowest, highest) = floor.profile.body, one_way_rises(floor.profile.body)
    steps = [(Kind.STEP, lowest, highest)] * (highest - lowest > FLAT)
    return steps + [(Kind.DROP, -body.deepest_drop, -body.step_down - FLAT)] * (
        floor.layout.settings.drops and body.drop
    )


def along_walls(walls: Rows, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """So many points at even distances on each: the wall of each point, the point, and the unit way out of the cell."""
    whole, lines = owners_of(counts), lines_of(walls)
    runs = (lines[:, 1] - lines[:, 0])[whole]
    lips = lines[whole, 0] + runs * ((spans(0 * counts, counts) + 0.5) / counts[whole])[:, None]
    return whole, lips, np.c_[runs[:, 1], -runs[:, 0], 0 * whole] / walls["width"][whole, None]


def ledges_of(floor: "LiveFloor", inlay: Inlay, cells: np.ndarray) -> Rows:
    """LINKs between the cells of an inlay that is laid, with an end on a deck or a bridge."""
    subdivision, radius, found = floor.world.subdivision, floor.profile.body.radius, [NO_LINKS.rows]
    numbers, counts = edges_of(subdivision, cells)
    is_wall = subdivision.edges["twin"][numbers] == NONE
    walls, homes = subdivision.edges[numbers[is_wall]], cells.repeat(counts)[is_wall]
    whole, lips, outward = along_walls(walls, np.ceil(walls["width"] / SPACING).astype(np.int64))
    starts = floor.standing_at(lips - (radius + CLEAR) * outward, radius)
    for kind, lowest, highest in rises_of(floor):
        waiting = np.flatnonzero(floor.sees(Ends(homes[whole], lips - FLAT * outward), starts))
        for gap in (0, STRIDE):
            points = lips[waiting] + (radius + CLEAR + gap) * outward[waiting]
            points[:, 2] = starts.points[waiting, 2]
            ends = floor.standing_between(points, lowest, highest, radius)
            is_good = np.isin(ends.cells, cells) & _is_new(floor, select(starts, waiting), ends)
            at = np.flatnonzero(is_good)
            at = at[~_is_blocked(floor, inlay, starts.points[waiting[at]], ends.points[at])]
            found.append(rows_of(kind, select(starts, waiting[at]), select(ends, at)))
            waiting = np.delete(waiting, at)
    return np.concatenate(found, dtype=NO_LINKS.rows.dtype)


def _is_new(floor: "LiveFloor", starts: Ends, ends: Ends) -> np.ndarray:
    """The still floor has links of its own, and where one can walk none is needed."""
    here, there = (floor.assembly.movers[floor.assembly.locate(places.points)[0]] for places in (starts, ends))
    return (here != there) & ~floor.sees(starts, ends)


def _is_blocked(floor: "LiveFloor", inlay: Inlay, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    body, feet = floor.profile.body, np.maximum(starts[:, 2], ends[:, 2])
    heads = np.maximum(np.minimum(starts[:, 2], ends[:, 2]), feet - body.step_up) + body.height
    sweeps = Sweeps(np.arange(len(feet)), starts, ends, body.radius, feet, feet + body.step_up, heads)
    return floor.solids.blocks(sweeps, len(feet)) | solids_of(inlay.blockers.corners).blocks(sweeps, len(feet))
