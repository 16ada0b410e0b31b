"""What directing asks of a crowd's floor. Points are (N, 3), in piece space."""

import numpy as np

from ..casting.scatter import pick_spaced
from ..floor.cells import NONE
from ..layout import Scenery
from ..links.courses import Solids, Sweeps
from ..navigation import Floor
from ..paths import Ends, stand
from ..paths.sight import new_probe, ray_casts, wall_distances


class Footing:
    def __init__(self, floor: Floor, radius: float, starts: Ends) -> None:
        """`starts` are those of the crowd's people."""
        self.floor, self.piece, self.radius = floor, floor.world, radius
        reach = floor.planner.reach(radius)
        self.regions, self.leads, self.is_reached = reach.regions, reach.leads, reach.beyond(starts.cells)
        self.home = starts.points.mean(axis=0)

    def under(self, points: np.ndarray, least: float, most: float) -> Ends:
        """Where a body stands on the highest floor from `least` to `most` under each point, if people get there."""
        step = self.piece.settings.step
        cells, heights = self.piece.drop(points - [0, 0, least + step], 0, most - least - step)
        ends = self.standing(np.c_[points[:, :2], np.where(cells == NONE, points[:, 2], heights)])
        return Ends(np.where((cells != NONE) & self.is_reached[ends.cells], ends.cells, np.int32(NONE)), ends.points)

    def standing(self, points: np.ndarray) -> Ends:
        """On the floor within a step of each point, and clear of walls."""
        cells, places = stand(self.piece, np.ascontiguousarray(points), self.radius)
        heights = self.piece.locate(np.nan_to_num(places))[1]
        return Ends(cells, np.c_[places[:, :2], np.where(np.isnan(heights), points[:, 2], heights)])

    def free_share(self, starts: Ends, ends: np.ndarray) -> np.ndarray:
        """Of each straight walk, before a wall."""
        cells, points = np.ascontiguousarray(starts.cells, np.int32), np.ascontiguousarray(starts.points)
        return ray_casts(self.piece.subdivision, cells, points, np.ascontiguousarray(ends))[0]

    def toward(self, starts: Ends, offsets: np.ndarray) -> Ends:
        """Where a body stands as far along each offset as walls allow."""
        shares = np.nan_to_num(self.free_share(starts, starts.points + offsets))
        ends = self.standing(starts.points + 0.999 * shares[:, None] * offsets)
        is_good = (ends.cells != NONE) & (self.free_share(starts, ends.points) == 1)
        return Ends(np.where(is_good, ends.cells, starts.cells), np.where(is_good[:, None], ends.points, starts.points))

    def room_at(self, places: Ends, reach: float) -> np.ndarray:
        """m to the nearest wall, at most `reach`."""
        subdivision, points = self.piece.subdivision, np.ascontiguousarray(places.points)
        return wall_distances(subdivision, new_probe(subdivision), places.cells.astype(np.int32), points, float(reach))


def heading(offsets: np.ndarray) -> np.ndarray:
    return np.arctan2(offsets[..., 1], offsets[..., 0])


def along(facings: np.ndarray) -> np.ndarray:
    """(N, 3) level unit vectors."""
    return np.c_[np.cos(facings), np.sin(facings), np.zeros(len(facings))]


def clear_of(points: np.ndarray, radius: float, taken: np.ndarray, taken_radius: float | np.ndarray) -> np.ndarray:
    """Whether a disc at each point is clear of those that are taken, and of the earlier ones that are clear."""
    is_clear = np.zeros(len(points), bool)
    if len(points):
        radii = np.r_[np.broadcast_to(taken_radius, len(taken)), np.full(len(points), radius)]
        every = np.ascontiguousarray(np.r_[taken, points])
        is_clear[pick_spaced(every, radii, len(taken), len(points), 0.0, len(points) + 1)[0] - len(taken)] = True
    return is_clear


def solids_of(corners: np.ndarray) -> Solids:
    """Some (T, 3, 3) triangles, to be asked about as scenery is."""
    triangles, zeros = np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3), np.zeros(len(corners), np.uint8)
    return Solids(Scenery(corners.reshape(-1, 3), triangles, zeros, zeros, ("",)), np.zeros(3))


def is_blocked(solids: Solids, starts: np.ndarray, ends: np.ndarray, width: float, height: float) -> np.ndarray:
    """Whether anything is in each box that runs level from a start, which is on its underside, to over an end."""
    lows = starts[:, 2]
    return solids.blocks(Sweeps(np.arange(len(lows)), starts, ends, width / 2, lows, lows, lows + height), len(lows))
