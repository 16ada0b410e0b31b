"""Ledges and flights of stairs that a body walks one way only, as its Step Up and Step Down differ."""

import numpy as np

from ..floor import Piece
from ..floor.build import HIGHEST_STEP
from ..floor.cells import NONE
from ..floor.classify import STEEPEST_STRIP
from ..floor.tolerances import FLAT, FLUSH
from ..paths import Ends, select
from ..paths.links import Kind
from ..paths.sight import ray_casts
from ..settings import BodySettings
from .courses import Sweeps
from .leaps import Found, Setting
from .ledges import Sites, fitted, stepped_back
from .timing import rows_of

STRIDE = 0.06  # m between two looks at the ground
LONGEST_RISER = 0.2  # m in plan that may have no floor, as over a slanted riser
LONGEST_FLIGHT = 30.0  # m in plan
DEEPEST_TREAD = 3.0  # in radii and a riser more; a body that has not fitted by then is on a narrow path, not a stair


def one_way_rises(body: BodySettings) -> tuple[float, float]:
    """The range of the rises that it walks only one way. Those of a way down are negative."""
    lesser, greater = (min(step, HIGHEST_STEP * body.height) + FLAT for step in sorted((body.step_up, body.step_down)))
    return (lesser, greater) if body.step_up > body.step_down else (-greater, -lesser)


def steps_from(setting: Setting, whole: Piece, sites: Sites) -> Found:
    """Walk straight out from each site, over one ledge or many, to the first place where the body fits again.

    The walk is on the whole floor, as treads are small islands that may have been dropped.
    """
    starts = stepped_back(setting.piece, sites.lips, sites.outward, setting.body.radius)
    cells = np.where(starts.cells == NONE, NONE, whole.locate(starts.points)[0]).astype(np.int32)
    walk = Walk(setting._replace(piece=whole), Ends(cells, starts.points), sites.outward)
    for _ in range(round(LONGEST_FLIGHT / STRIDE)):
        if len(walk.going):
            walk.stride()
            walk.arrive()
    ends = Ends(setting.piece.locate(walk.ends.points)[0], walk.ends.points)
    arrived = np.flatnonzero((walk.ends.cells != NONE) & (ends.cells != NONE) & ~walk.blocked())
    return Found(arrived, rows_of(Kind.STEP, select(starts, arrived), select(ends, arrived)))


class Walk:
    """Bodies that feel their way ahead, all at once."""

    def __init__(self, setting: Setting, starts: Ends, ahead: np.ndarray) -> None:
        self.piece, self.solids, self.body = setting
        self.ahead, self.going = ahead, np.flatnonzero(starts.cells != NONE)
        self.last = Ends(starts.cells.copy(), starts.points.copy())  # on the floor
        self.ends = Ends(np.full_like(starts.cells, NONE), starts.points.copy())
        self.aloft = np.zeros(len(ahead))  # m gone since the last floor
        self.tread = np.zeros(len(ahead))  # m gone since the last ledge
        self.crossed = np.zeros(len(ahead), bool)
        self.trail = [(self.going[:0], ahead[:0], ahead[:0])]  # bodies, and from where to where they went
        self.lowest, self.highest = one_way_rises(self.body)
        self.greater = max(self.highest, -self.lowest)

    def stride(self) -> None:
        going, step = self.going, self.piece.settings.step + FLAT
        last = select(self.last, going)
        self.aloft[going] += STRIDE
        self.tread[going] += STRIDE
        spots = last.points + self.aloft[going, None] * self.ahead[going]
        reach = self.greater + self.aloft[going].max() * np.tan(self.body.slope)
        cells, heights = self.piece.drop(spots + np.array([0, 0, reach - step]), 0.0, 2 * reach - step)
        rises, landed = heights - last.points[:, 2], cells != NONE
        ledge = ray_casts(self.piece.subdivision, *last, spots)[0] < 1
        one_way = ledge & (self.lowest <= rises) & (rises <= self.highest)
        fine = ~ledge | one_way | (np.abs(rises) <= step)
        fine[~landed] = self._may_pass(spots[~landed], self.aloft[going[~landed]])
        spots[:, 2], moved = heights, fine & landed
        self.trail.append((going[moved], last.points[moved], spots[moved]))
        self.last.cells[going[moved]], self.last.points[going[moved]] = cells[moved], spots[moved]
        self.aloft[going[moved]], self.tread[going[one_way]], self.crossed[going[one_way]] = 0, 0, True
        self.going = going[fine & (self.tread[going] <= DEEPEST_TREAD * self.body.radius + LONGEST_RISER)]

    def _may_pass(self, spots: np.ndarray, aloft: np.ndarray) -> np.ndarray:
        """Whether each spot that is not floor is over a crack or a slanted riser, and not a gap or barred ground."""
        levels, has_ground = spots[:, 2], self.solids.has_ground
        riser = (aloft <= LONGEST_RISER) & has_ground(
            spots, levels - self.greater, levels + self.greater, STEEPEST_STRIP
        )
        return (riser | (aloft <= STRIDE)) & ~has_ground(spots, levels - FLUSH, levels + FLUSH, self.body.slope)

    def arrive(self) -> None:
        going, radius = self.going, self.body.radius
        ready = going[self.crossed[going] & (self.tread[going] >= radius - STRIDE) & (self.aloft[going] == 0)]
        ends = fitted(self.piece, select(self.last, ready), radius)
        fits = (ends.cells != NONE) & (np.hypot(*(ends.points - self.last.points[ready])[:, :2].T) <= radius / 2)
        self.ends.cells[ready[fits]], self.ends.points[ready[fits]] = ends.cells[fits], ends.points[fits]
        self.going = going[self.ends.cells[going] == NONE]

    def blocked(self) -> np.ndarray:
        """Whether anything was in the way of each body that has arrived."""
        bodies, starts, ends = (np.concatenate(column) for column in zip(*self.trail, strict=True))
        arrived = self.ends.cells[bodies] != NONE
        bodies, starts, ends = bodies[arrived], starts[arrived], ends[arrived]
        feet, heads = np.maximum(starts, ends)[:, 2], np.minimum(starts, ends)[:, 2] + self.body.height
        sweeps = Sweeps(bodies, starts, ends, self.body.radius, feet, feet + self.greater, heads)
        return self.solids.blocks(sweeps, len(self.ahead))
