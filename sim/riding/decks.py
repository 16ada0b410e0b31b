"""The movers of a shot as ground: who comes near them, and how high their tops are under given points."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..floor.surface import height_on
from ..floor.tolerances import RIM
from ..jit import helper, kernel
from ..layout import Role
from ..movers import Mover
from ..recording import Recording

STEEPEST = math.cos(math.radians(60))  # the least upward share of the normal of a triangle that bears a foot
STEP = 0.45  # m above or below a person within which a surface may be what they stand on
BUNDLE = 32  # triangles that share a sphere
ORDER_BITS = 10  # for each axis, of the curve along which triangles are bundled
SPELL = 1.0  # s that one box round a mover covers


class Shape(NamedTuple):
    """What may be ground of one mover, in its own space."""

    corners: np.ndarray  # (T, 3, 3) m. A triangle that is floor from either side is there twice
    centers: np.ndarray  # (B, 3) m, of each BUNDLE of them
    radii: np.ndarray  # (B,) m


class Decks:
    def __init__(self, movers: Sequence[Mover]) -> None:
        self.movers = [mover for mover in movers if (mover.roles != Role.OBSTACLE).any() and mover.is_shown.any()]
        self._shapes: dict[int, Shape] = {}
        ends = [mover.start + len(mover.matrices) / mover.rate for mover in self.movers]
        count = max(math.ceil(max(ends, default=0) / SPELL), 0) + 1
        self._boxes = np.array([_boxes_of(mover, count) for mover in self.movers]).reshape(-1, count, 2, 3)
        self._bounds = np.stack([self._boxes[:, :, 0].min(axis=1), self._boxes[:, :, 1].max(axis=1)], axis=1)

    def near(self, recording: Recording, rows: np.ndarray) -> np.ndarray:
        """(A, M) whether each of some agents ever comes within a step of the box round each mover."""
        agents, is_near = recording.agents[rows], np.zeros((len(rows), len(self.movers)), bool)
        lives = np.column_stack([rows, agents["first"], np.where(agents["flies"], -1, agents["last"])]).astype(np.int64)
        origin, spell = np.array(recording.origin, float), SPELL * recording.rate
        _mark_near(recording.offsets, origin, lives, self._bounds, self._boxes, spell, is_near)
        return is_near

    def tops(self, deck: int, points: np.ndarray, times: np.ndarray, down: float, up: float) -> np.ndarray:
        """(N,) the highest of a mover's ground from `down` below to `up` above points (N, 3) of the world, or -inf."""
        mover, heights = self.movers[deck], np.full(len(points), -np.inf)
        boxes = self._boxes[deck, np.clip(times // SPELL, 0, self._boxes.shape[1] - 1).astype(int)]
        is_in = ((points >= boxes[:, 0]) & (points <= boxes[:, 1])).all(axis=1) & mover.shows_at(times)
        if is_in.any():
            heights[is_in] = _tops(self.shape(deck), mover.at(times[is_in]), points[is_in], float(down), float(up))
        return heights

    def shape(self, deck: int) -> Shape:
        if deck not in self._shapes:
            self._shapes[deck] = _shape_of(self.movers[deck])
        return self._shapes[deck]


@functools.lru_cache(maxsize=1)
def decks_of(movers: tuple[Mover, ...]) -> Decks:
    return Decks(movers)


def facing_up(corners: np.ndarray) -> np.ndarray:
    """Those of triangles (T, 3, 3) that bear a foot."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return corners[normals[:, 2] > STEEPEST * np.linalg.norm(normals, axis=1)]


def _boxes_of(mover: Mover, count: int) -> np.ndarray:
    """(count, 2, 3) m in the world: the low and high corner of all that is within a step of it in each SPELL."""
    low, high, linear = mover.vertices.min(axis=0), mover.vertices.max(axis=0), mover.matrices[:, :3, :3]
    centers, halves = linear @ (low + high) / 2 + mover.matrices[:, :3, 3], np.abs(linear) @ (high - low) / 2 + STEP
    frames = np.clip((np.arange(count + 1) * SPELL - mover.start) * mover.rate, 0, len(centers) - 1)
    firsts, lasts = np.floor(frames).astype(int), np.ceil(frames).astype(int)
    boxes = []
    for pick, side in ((np.minimum, centers - halves), (np.maximum, centers + halves)):
        boxes.append(pick(pick.reduceat(side, firsts)[:-1], pick(side[firsts[1:]], side[lasts[1:]])))
    return np.stack(boxes, axis=1)


def _shape_of(mover: Mover) -> Shape:
    corners = mover.vertices[mover.triangles].astype(float)
    corners = np.concatenate([corners[mover.roles != Role.OBSTACLE], corners[mover.roles == Role.FLOOR, ::-1]])
    middles = corners.mean(axis=1)
    cells = ((middles - middles.min(axis=0)) / (np.ptp(middles, axis=0).max() + 1e-9) * (2**ORDER_BITS - 1)).astype(int)
    codes = sum((cells[:, axis] >> bit & 1) << 3 * bit + axis for bit in range(ORDER_BITS) for axis in range(3))
    corners, firsts = np.ascontiguousarray(corners[np.argsort(codes, kind="stable")]), np.arange(0, len(cells), BUNDLE)
    low, high = np.minimum.reduceat(corners.min(axis=1), firsts), np.maximum.reduceat(corners.max(axis=1), firsts)
    return Shape(corners, (low + high) / 2, np.linalg.norm(high - low, axis=1) / 2)


@kernel
def _mark_near(
    offsets: np.ndarray,
    origin: np.ndarray,
    lives: np.ndarray,
    bounds: np.ndarray,
    boxes: np.ndarray,
    spell: float,
    is_near: np.ndarray,
) -> None:
    """`lives` (A, 3) are a row, and its first and last sample. `spell` is in samples."""
    whole, place = np.empty((2, 3)), np.empty((2, 3))
    for agent in range(len(lives)):
        row, first, last = lives[agent]
        whole[0], whole[1] = np.inf, -np.inf
        for sample in range(first, last + 1):
            for axis in range(3):
                value = offsets[sample, row, axis] + origin[axis]
                whole[0, axis], whole[1, axis] = min(whole[0, axis], value), max(whole[1, axis], value)
        for deck in range(len(bounds)):
            for sample in range(first, last + 1 if _overlap(whole, bounds[deck]) else first):
                for axis in range(3):
                    place[0, axis] = place[1, axis] = offsets[sample, row, axis] + origin[axis]
                if _overlap(place, boxes[deck, min(int(sample / spell), boxes.shape[1] - 1)]):
                    is_near[agent, deck] = True
                    break


@helper
def _overlap(one: np.ndarray, other: np.ndarray) -> bool:
    is_met = True
    for axis in range(3):
        is_met &= (one[0, axis] <= other[1, axis]) & (other[0, axis] <= one[1, axis])
    return is_met


@kernel
def _tops(shape: Shape, matrices: np.ndarray, points: np.ndarray, down: float, up: float) -> np.ndarray:
    heights, placed = np.full(len(points), -np.inf), np.empty((1, 3, 3))
    for index in range(len(points)):
        matrix, point, scale = matrices[index], points[index], 0.0
        for axis in range(3):
            scale = max(scale, math.sqrt(matrix[0, axis] ** 2 + matrix[1, axis] ** 2 + matrix[2, axis] ** 2))
        for bundle in range(len(shape.radii)):
            x, y, z = _seen_from(point, matrix, shape.centers[bundle])
            if x * x + y * y + z * z > (scale * shape.radii[bundle] + max(down, up)) ** 2:
                continue
            for triangle in range(bundle * BUNDLE, min((bundle + 1) * BUNDLE, len(shape.corners))):
                for corner in range(3):
                    x, y, z = _seen_from(point, matrix, shape.corners[triangle, corner])
                    placed[0, corner, 0], placed[0, corner, 1], placed[0, corner, 2] = x, y, z
                height = height_on(placed, 0, 0.0, 0.0, RIM)
                if -down <= height <= up and _faces_up(placed[0]):
                    heights[index] = max(heights[index], point[2] + height)
    return heights


@helper
def _seen_from(point: np.ndarray, matrix: np.ndarray, own: np.ndarray) -> tuple[float, float, float]:
    return (
        matrix[0, 0] * own[0] + matrix[0, 1] * own[1] + matrix[0, 2] * own[2] + matrix[0, 3] - point[0],
        matrix[1, 0] * own[0] + matrix[1, 1] * own[1] + matrix[1, 2] * own[2] + matrix[1, 3] - point[1],
        matrix[2, 0] * own[0] + matrix[2, 1] * own[1] + matrix[2, 2] * own[2] + matrix[2, 3] - point[2],
    )


@helper
def _faces_up(corners: np.ndarray) -> bool:
    ax, ay, az = corners[1, 0] - corners[0, 0], corners[1, 1] - corners[0, 1], corners[1, 2] - corners[0, 2]
    bx, by, bz = corners[2, 0] - corners[0, 0], corners[2, 1] - corners[0, 1], corners[2, 2] - corners[0, 2]
    x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    return z > STEEPEST * math.sqrt(x * x + y * y + z * z)
