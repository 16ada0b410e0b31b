"""What directing asks of a crowd's floor. Points are (N, 3), in piece space."""

from functools import cached_property

import numpy as np

from ..casting.scatter import pick_spaced
from ..floor.cells import NONE
from ..floor.tolerances import FLAT
from ..links.courses import Solids, Sweeps
from ..moving.outlook import Outlook
from ..navigation import Floor
from ..paths import Ends, select
from ..paths.sight import fit_bodies, new_probe, ray_casts, wall_distances
from .treading import tread


class Footing:
    def __init__(self, floor: Floor, radius: float, starts: Ends) -> None:
        """`starts` are those of the crowd's people."""
        self.floor, self.piece, self.radius = floor, floor.world, radius
        reach = floor.planner.reach(radius)
        self._reach, self.regions, self.is_reached = reach, reach.regions, reach.beyond(starts.cells)
        self.home, self._starts = starts.points.mean(axis=0), starts
        self._probe = new_probe(self.piece.subdivision)

    @cached_property
    def at_first(self) -> "Footing":
        """With all that moves where it is on the first frame, as the shapes of targets are."""
        return Footing(self.floor.at_first, self.radius, self._starts) if isinstance(self.floor, Outlook) else self

    def moves_of(self, cells: np.ndarray) -> np.ndarray:
        """(N, 4, 4) that take places in some cells from `at_first` to now."""
        return self.floor.moves_of(cells) if isinstance(self.floor, Outlook) else np.tile(np.eye(4), (len(cells), 1, 1))

    def leads(self, starts: np.ndarray, goals: np.ndarray) -> np.ndarray:
        """Whether each cell leads to its own goal. Cell NONE leads nowhere."""
        does = (self.regions.take(starts) == self.regions.take(goals)) & (starts != NONE)
        if len(at := (~does & (goals != NONE)).nonzero()[0]):
            does[at] = self._reach.leads(starts[at], goals[at])
        return does

    def under(self, points: np.ndarray, least: float, most: float) -> Ends:
        """Where a body stands on the highest floor from `least` to `most` under each point, if people get there."""
        step = self.piece.settings.step
        cells, heights = self.piece.drop(points - [0, 0, least + step], 0, most - least - step)
        ends = self.standing(np.c_[points[:, :2], np.where(cells == NONE, points[:, 2], heights)])
        return Ends(np.where((cells != NONE) & self.is_reached[ends.cells], ends.cells, np.int32(NONE)), ends.points)

    def standing(self, points: np.ndarray) -> Ends:
        """On the floor within a step of each point, and clear of walls."""
        return self.fitted(points, *self.piece.locate(points))

    def fitted(self, points: np.ndarray, cells: np.ndarray, heights: np.ndarray) -> Ends:
        """Points whose floor has been found, on that and clear of walls. The cell is NONE where a body has no room."""
        ends = Ends(cells, np.array(points, float, order="C"))
        np.copyto(ends.points[:, 2], heights, where=cells != NONE)
        fit_bodies(self.piece.subdivision, self._probe, *ends, np.full(len(cells), self.radius))
        has_moved = (ends.points[:, 0] != points[:, 0]) | (ends.points[:, 1] != points[:, 1])
        if len(at := (has_moved & (cells != NONE)).nonzero()[0]):
            heights = self.piece.locate(ends.points[at])[1]
            ends.points[at, 2] = np.where(np.isnan(heights), points[at, 2], heights)
        return ends

    def free_share(self, starts: Ends, ends: np.ndarray) -> np.ndarray:
        """Of each straight walk, before a wall."""
        return ray_casts(self.piece.subdivision, *_typed(starts), np.ascontiguousarray(ends))[0]

    def toward(self, starts: Ends, offsets: np.ndarray) -> Ends:
        """Where a body stands as far along each offset as walls allow."""
        piece, step, offsets = self.piece, self.piece.settings.step + FLAT, np.ascontiguousarray(offsets, float)
        cells, points, at = tread(piece.subdivision, self._probe, _typed(starts), offsets, self.radius, step)
        if len(at):
            points[at, 2] = piece.locate(points[at])[1]
            at = at[np.isnan(points[at, 2])]
            cells[at], points[at] = select(starts, at)
        return Ends(cells, points)

    def room_at(self, places: Ends, reach: float) -> np.ndarray:
        """m to the nearest wall, at most `reach`."""
        return wall_distances(self.piece.subdivision, self._probe, *_typed(places), float(reach))


def _typed(places: Ends) -> Ends:
    """As the kernels are compiled for."""
    return Ends(np.ascontiguousarray(places.cells, np.int32), np.ascontiguousarray(places.points))


def lengths_of(offsets: np.ndarray) -> np.ndarray:
    """Of (N, K) vectors. It is several times quicker than numpy's norm."""
    return np.sqrt(np.einsum("ij,ij->i", offsets, offsets))


def heading(offsets: np.ndarray) -> np.ndarray:
    return np.arctan2(offsets[..., 1], offsets[..., 0])


def along(facings: np.ndarray) -> np.ndarray:
    """(N, 3) level unit vectors."""
    ways = np.zeros((len(facings), 3))
    ways[:, 0], ways[:, 1] = np.cos(facings), np.sin(facings)
    return ways


def clear_of(
    points: np.ndarray,
    radius: float,
    taken: np.ndarray,
    taken_radius: float | np.ndarray,
    owners: np.ndarray | None = None,
) -> np.ndarray:
    """Whether a disc at each point is clear of those that are taken, and of the earlier ones that are clear.

    With `owners`, which are numbers from 0, only the first that is clear of each owner's counts.
    """
    is_clear = np.zeros(len(points), bool)
    if len(points):
        every = np.ascontiguousarray(np.concatenate([taken, points]))
        radii = np.full(len(every), float(radius))
        radii[: len(taken)] = taken_radius
        wanted = len(points) if owners is None else int(owners.max()) + 1
        is_clear[pick_spaced(every, radii, len(taken), wanted, 0.0, len(points) + 1, owners)[0] - len(taken)] = True
    return is_clear


def is_blocked(solids: Solids, starts: np.ndarray, ends: np.ndarray, width: float, height: float) -> np.ndarray:
    """Whether anything is in each box that runs level from a start, which is on its underside, to over an end."""
    lows = starts[:, 2]
    return solids.blocks(Sweeps(np.arange(len(lows)), starts, ends, width / 2, lows, lows, lows + height), len(lows))
