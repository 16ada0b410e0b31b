"""Skinned meshes made by joining rings of vertices."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..rigs.skeleton import Skeleton
from .looks import PARTS

Weigh: TypeAlias = Callable[[np.ndarray], dict[str, float]]  # a point's weights by bone name


class Skin(NamedTuple):
    vertices: np.ndarray  # (V, 3) m, character space, at rest
    faces: list[list[int]]  # counter-clockwise from outside
    parts: np.ndarray  # (F,) indices into PARTS
    weights: np.ndarray  # (V, B); each row sums to 1


class Section(NamedTuple):
    """A level slice through a body, in metres."""

    z: float
    x: float  # of its center
    y: float
    front: float  # from the center
    back: float
    half_width: float


def outline(section: Section, angles: np.ndarray, boxy: float = 0) -> np.ndarray:
    """Points round a section, at angles from the front toward the left. It is an oval, and squarer if `boxy`."""
    cosines, sines = np.cos(angles), np.sin(angles)
    bulge = 1 + boxy * (2 * cosines * sines) ** 2
    x = section.x + bulge * cosines * np.where(cosines > 0, section.front, section.back)
    return np.column_stack(np.broadcast_arrays(x, section.y + bulge * sines * section.half_width, section.z))


def around(count: int) -> np.ndarray:
    return np.arange(count) * 2 * np.pi / count


def chain(axis: int, first: str, *joints: tuple[float, float, str]) -> Weigh:
    """Weights that pass from bone to bone along an axis. Each joint is its start, its end and the next bone."""

    def weigh(point: np.ndarray) -> dict[str, float]:
        weights = {first: 1.0}
        for start, end, bone in joints:
            share = min(max((point[axis] - start) / (end - start), 0), 1)
            share = share * share * (3 - 2 * share)
            weights = {name: weight * (1 - share) for name, weight in weights.items()} | {bone: share}
        return weights

    return weigh


class Loft:
    """A mesh in the making. Limbs are described on the left; while `sign` is -1 they are made on the right."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.sign = skeleton, 1
        self.vertices: list[np.ndarray] = []
        self.weights: list[np.ndarray] = []
        self.faces: list[list[int]] = []
        self.parts: list[int] = []

    def ring(self, points: np.ndarray, weigh: Weigh) -> list[int]:
        names = self.skeleton.names
        for point in points:
            row, sign = np.zeros(len(names)), self.sign * (-1 if point[1] < 0 else 1)
            for name, weight in weigh(point).items():
                row[names.index(name if name in names else name + (".L" if sign > 0 else ".R"))] = weight
            self.vertices.append(point * (1, self.sign, 1))
            self.weights.append(row)
        return list(range(len(self.vertices) - len(points), len(self.vertices)))

    def face(self, corners: Sequence[int], part: str) -> None:
        self.faces.append(list(corners)[:: self.sign])
        self.parts.append(PARTS.index(part))

    def join(self, rings: Sequence[list[int]], part: str, skip: Sequence[int] = ()) -> None:
        """Faces between rings that run counter-clockwise, from the top one down, but for the columns in `skip`."""
        for upper, lower in pairwise(rings):
            for index in range(len(upper)):
                after = (index + 1) % len(upper)
                if index not in skip:
                    self.face((lower[index], lower[after], upper[after], upper[index]), part)

    def closed(self, rings: Sequence[np.ndarray], weigh: Weigh, part: str) -> None:
        """A tube with both ends shut."""
        indices = [self.ring(points, weigh) for points in rings]
        self.join(indices, part)
        self.face(indices[0], part)
        self.face(indices[-1][::-1], part)

    def blob(self, center: ArrayLike, radii: ArrayLike, bone: str, part: str, sides: int = 6) -> None:
        """An ellipsoid."""
        circle = np.column_stack([np.cos(around(sides)), np.sin(around(sides)), np.ones(sides)])
        polar = np.linspace(0.4, np.pi - 0.4, sides // 2 + 1)
        rings = [circle * (np.sin(angle), np.sin(angle), np.cos(angle)) * radii + center for angle in polar]
        self.closed(rings, lambda _: {bone: 1}, part)

    def skin(self) -> Skin:
        used = np.unique(np.concatenate(self.faces))
        faces = [np.searchsorted(used, face).tolist() for face in self.faces]
        return Skin(np.array(self.vertices)[used], faces, np.array(self.parts), np.array(self.weights)[used])
