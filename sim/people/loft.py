"""Skinned meshes made from grids of vertices.

A grid's rows run from the top down and its columns counter-clockwise seen from above, so that its faces look outward.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .palettes import PARTS

BODY = "Body"  # the name of the skin that all of a built-in character have
MOST_WEIGHTS = 4
WEIGHT_STEPS = 64  # weights are multiples of one over this, so that Blender takes them in few calls

Weigh: TypeAlias = Callable[[np.ndarray], dict[str, ArrayLike]]  # the weights of points (N, 3), by bone name


class Skin(NamedTuple):
    vertices: np.ndarray  # (V, 3) m, character space, at rest
    faces: list[list[int]]  # counter-clockwise from outside
    parts: np.ndarray  # (F,) indices into its palette of parts
    weights: np.ndarray  # (V, B); each row sums to 1


class Loft:
    """A mesh in the making. What comes in pairs is described on the left, within a loop over `sides`."""

    def __init__(self, bones: tuple[str, ...], palette: tuple[str, ...] = PARTS) -> None:
        self.bones, self.palette, self.sign = bones, palette, 1
        self.vertices, self.weights = np.empty((0, 3)), np.empty((0, len(bones)), np.float32)
        self.faces: list[list[int]] = []
        self.parts: list[int] = []

    def sides(self) -> Iterator[int]:
        """Yields the sign of y. While it is -1, all that is added is mirrored."""
        for self.sign in (-1, 1):
            yield self.sign

    def add(self, points: np.ndarray, weigh: Weigh) -> np.ndarray:
        """Returns the points' indices, in their shape. A limb's name with no suffix is the one on a point's side."""
        flat = points.reshape(-1, 3) * (1, self.sign, 1)
        weights = np.zeros((len(flat), len(self.bones)), np.float32)
        for name, weight in weigh(flat).items():
            if name in self.bones:
                weights[:, self.bones.index(name)] += np.asarray(weight)
            else:
                columns = np.where(flat[:, 1] < 0, self.bones.index(name + ".R"), self.bones.index(name + ".L"))
                weights[np.arange(len(flat)), columns] += weight
        return self.add_weighed(flat, weights).reshape(points.shape[:-1])

    def add_weighed(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Points (N, 3) just where they are, with their weights (N, B)."""
        self.vertices, self.weights = np.vstack([self.vertices, points]), np.vstack([self.weights, weights])
        return np.arange(len(self.vertices) - len(points), len(self.vertices))

    def join(self, grid: ArrayLike, parts: str | Sequence[str], wrap: bool = True, skip: ArrayLike = False) -> None:
        """Faces on a grid of indices, of one part or of one for each row, but for the cells marked in `skip`."""
        cells = quads(np.asarray(grid), wrap)
        rows = [self.palette.index(part) for part in ([parts] if isinstance(parts, str) else parts)]
        kept = ~np.broadcast_to(skip, cells.shape[:2])
        self.faces += cells[kept][:, :: self.sign].tolist()
        self.parts += np.broadcast_to(np.array(rows)[:, None], kept.shape)[kept].tolist()

    def cap(self, ring: np.ndarray, part: str) -> None:
        """One face, which looks up from a ring that runs counter-clockwise."""
        self.faces.append(ring[:: self.sign].tolist())
        self.parts.append(self.palette.index(part))

    def sheet(self, points: np.ndarray, weigh: Weigh, parts: str | Sequence[str], wrap: bool = True) -> np.ndarray:
        grid = self.add(points, weigh)
        self.join(grid, parts, wrap)
        return grid

    def solid(self, rings: np.ndarray, weigh: Weigh, part: str) -> None:
        self.shut(self.add(rings, weigh), part)

    def shut(self, grid: np.ndarray, part: str) -> None:
        """The faces of a tube and of both its ends."""
        self.join(grid, part)
        self.cap(grid[0], part)
        self.cap(grid[-1, ::-1], part)

    def skin(self) -> Skin:
        """Without the vertices that no face uses."""
        used = np.zeros(len(self.vertices), bool)
        used[[corner for face in self.faces for corner in face]] = True
        numbers = (np.cumsum(used) - 1).tolist()
        faces = [[numbers[corner] for corner in face] for face in self.faces]
        return Skin(self.vertices[used], faces, np.array(self.parts), _tidied(self.weights[used].astype(float)))


def quads(grid: np.ndarray, wrap: bool = True) -> np.ndarray:
    """The corners (rows - 1, columns or one less, 4) of a grid's cells."""
    grid = np.hstack([grid, grid[:, :1]]) if wrap else grid
    return np.stack([grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:], grid[:-1, :-1]], axis=-1)


def border(grid: np.ndarray) -> np.ndarray:
    """What is round the edge of a grid: along its top from the first column, down, back and up."""
    return np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])


def _tidied(weights: np.ndarray) -> np.ndarray:
    rows, order = np.arange(len(weights))[:, None], np.argsort(-weights, axis=1)[:, :MOST_WEIGHTS]
    largest = weights[rows, order]
    steps = np.round(WEIGHT_STEPS * largest / largest.sum(axis=1, keepdims=True))
    steps[:, 0] += WEIGHT_STEPS - steps.sum(axis=1)
    tidy = np.zeros_like(weights)
    tidy[rows, order] = steps / WEIGHT_STEPS
    return tidy
