"""A piece of floor: the cells and the ground of objects that move together, or not at all."""

from dataclasses import dataclass

import numpy as np

from ..progress import Work, finish
from ..settings import FloorSettings
from . import locate
from .atlas import Atlas
from .cells import NONE, Subdivision
from .locate import Wish, find_triangles
from .outline import Outline, island_areas, outline_steps
from .relief import Relief
from .surface import Surface
from .tolerances import FLAT


@dataclass(frozen=True, eq=False)
class Piece:
    """Points are (N, 3), in metres in piece space, which is the world less `origin`."""

    origin: np.ndarray  # (3,) float64
    sources: tuple[str, ...]  # the names of the objects that it was made from
    settings: FloorSettings
    subdivision: Subdivision
    plain: Subdivision  # the very same where the floor has no areas
    relief: Relief
    atlas: Atlas
    owners: np.ndarray  # the source of each of the surface's triangles

    @property
    def surface(self) -> Surface:
        return self.relief.surface

    @property
    def area(self) -> float:
        """In plan, in square metres."""
        return float(island_areas(self.subdivision).sum())

    def locate(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The cell and the height of the floor nearest each z within a step, else NONE and NaN."""
        step = self.settings.step + FLAT
        return self.find(points, Wish(-step, 0.0, step, step, step))

    def drop(self, points: np.ndarray, up: float, down: float) -> tuple[np.ndarray, np.ndarray]:
        """As `locate`, for the highest floor from `down` below to a step above, else the lowest at most `up` above."""
        step = self.settings.step + FLAT
        return self.find(points, Wish(-float(down), step, step, max(step, float(up)), step))

    def owner_at(self, points: np.ndarray) -> np.ndarray:
        """The index into `sources` of the object underfoot within a step, else -1."""
        points = _rows(points)
        triangles = np.empty(len(points), np.int64)
        find_triangles(self.surface, points, self.settings.step + FLAT, triangles)
        return np.where(triangles == NONE, NONE, self.owners[triangles]).astype(np.int32)

    def outline(self) -> Outline:
        """The floor, its walls and its portals, draped over the ground."""
        return finish(self.outline_steps())

    def outline_steps(self) -> Work[Outline]:
        return outline_steps(self.subdivision, self.atlas, self.relief, self.heights_in)

    def heights_in(self, cells: np.ndarray, points: np.ndarray) -> np.ndarray:
        """The heights of given cells at points in plan, for arrays of any one shape."""
        wish = Wish(-np.inf, 0.0, np.inf, np.inf, self.settings.step + FLAT)
        return self.find(points, wish, np.broadcast_to(cells, points.shape[:-1]).ravel())[1].reshape(points.shape[:-1])

    def find(self, points: np.ndarray, wish: Wish, only: np.ndarray | int = NONE) -> tuple[np.ndarray, np.ndarray]:
        """The cell and the height of the floor that is wished for at each point; with `only`, in given cells."""
        points = _rows(points)
        cells, heights = np.full(len(points), only, np.int32), np.empty(len(points))
        locate.find(self.atlas, self.relief, self.subdivision, points, wish, cells, heights)
        return cells, heights


def _rows(points: np.ndarray) -> np.ndarray:
    """Points in the one layout that the kernels are compiled for."""
    return np.require(points, np.float64, ["C", "W"]).reshape(-1, 3)
