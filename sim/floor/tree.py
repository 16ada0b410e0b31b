"""A bounding volume hierarchy that finds the pairs of boxes that touch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..jit import kernel
from .cells import NONE

FAN = 4  # children of a node
BATCH = 50_000  # pairs, or queries, between two chances to pause
BITS = 21  # of a Morton code, for each axis
SPREAD = (
    (32, 0x1F00000000FFFF),
    (16, 0x1F0000FF0000FF),
    (8, 0x100F00F00F00F00F),
    (4, 0x10C30C30C30C30C3),
    (2, 0x1249249249249249),
)


class Boxes(NamedTuple):
    lows: np.ndarray  # (N, 3) float64
    highs: np.ndarray

    def take(self, which: np.ndarray) -> "Boxes":
        return Boxes(self.lows[which], self.highs[which])

    def grown(self, margin: float) -> "Boxes":
        return Boxes(self.lows - margin, self.highs + margin)

    def swept(self, margin: float, bottom: float, top: float) -> "Boxes":
        """Grown by a margin in plan, and moved through every height from `bottom` to `top`."""
        return Boxes(self.lows + np.array([-margin, -margin, bottom]), self.highs + np.array([margin, margin, top]))


class Tree(NamedTuple):
    boxes: Boxes  # of the nodes, level by level from the leaves up
    labels: np.ndarray  # the label that all of a node's leaves share, else NONE
    levels: np.ndarray  # where each level starts
    items: np.ndarray  # the box that each leaf stands for


class Batch(NamedTuple):
    share: float  # of the boxes that are answered
    boxes: np.ndarray
    items: np.ndarray


def boxes_around(*points: np.ndarray) -> Boxes:
    """The box round each row of several (N, 3) arrays."""
    lows, highs = np.array(points[0], float, order="C"), np.array(points[0], float, order="C")
    for more in points[1:]:
        np.minimum(lows, more, out=lows)
        np.maximum(highs, more, out=highs)
    return Boxes(lows, highs)


def boxes_of(corners: np.ndarray) -> Boxes:
    """The boxes of (N, K, 3) polygons."""
    return boxes_around(*corners.transpose(1, 0, 2))


def tree_of(boxes: Boxes, labels: np.ndarray | None = None) -> Tree:
    items = _morton_order(boxes.lows + boxes.highs)
    lows, highs = boxes.lows.take(items, axis=0), boxes.highs.take(items, axis=0)
    shared = np.full(len(items), NONE, np.int64) if labels is None else labels[items].astype(np.int64)
    levels = []
    while True:
        spare = -len(lows) % FAN if len(lows) else FAN
        empty = np.full((spare, 3), np.inf)
        lows, highs = np.concatenate([lows, empty]), np.concatenate([highs, -empty])
        shared = np.r_[shared, np.full(spare, shared[-1] if len(shared) else NONE)]
        levels.append((lows, highs, shared))
        if len(lows) == FAN:
            break
        lows = np.minimum.reduce([lows[child::FAN] for child in range(FAN)])
        highs = np.maximum.reduce([highs[child::FAN] for child in range(FAN)])
        alike = np.logical_and.reduce([shared[child::FAN] == shared[::FAN] for child in range(1, FAN)])
        shared = np.where(alike, shared[::FAN], NONE)
    lows, highs, shared = (np.concatenate(arrays) for arrays in zip(*levels, strict=True))
    return Tree(Boxes(lows, highs), shared, np.cumsum([0] + [len(level[0]) for level in levels[:-1]]), items)


def pair_batches(tree: Tree, boxes: Boxes, skip: np.ndarray | None = None) -> Iterator[Batch]:
    """Pairs of a box and a tree item that touch, in order of box. A box passes over items with its `skip` label."""
    boxes = Boxes(*(np.ascontiguousarray(side, float) for side in boxes))
    skip = np.full(len(boxes.lows), NONE, np.int64) if skip is None else skip.astype(np.int64)
    found, done = np.empty((2, BATCH + len(tree.items)), np.int64), 0
    while True:
        done, count = _search(tree, boxes, skip, done, found)
        for first in range(0, max(count, 1), 2 * BATCH):
            yield Batch(done / max(len(skip), 1), *found[:, first : min(first + 2 * BATCH, count)].copy())
        if done == len(skip):
            return


def pairs(tree: Tree, boxes: Boxes) -> tuple[np.ndarray, np.ndarray]:
    _, queries, items = zip(*pair_batches(tree, boxes), strict=True)
    return np.concatenate(queries), np.concatenate(items)


def _morton_order(points: np.ndarray) -> np.ndarray:
    if len(points) <= FAN:
        return np.arange(len(points))
    axes = [axis - axis.min() for axis in points.T]
    scale = (2**BITS - 1) / max(1.0, *(axis.max() for axis in axes))
    codes = np.zeros(len(points), np.int64)
    for place, axis in enumerate(axes):
        bits = (axis * scale).astype(np.int64)
        for shift, mask in SPREAD:
            bits |= bits << shift
            bits &= mask
        codes |= bits << place
    return np.argsort(codes, kind="stable")


@kernel
def _search(tree: Tree, boxes: Boxes, skip: np.ndarray, first: int, found: np.ndarray) -> tuple[int, int]:
    """Answer queries from `first` on until a batch is full. Gives the next query and the number of pairs."""
    lows, highs, top = tree.boxes.lows, tree.boxes.highs, len(tree.levels) - 1
    query, count, batch = first, 0, found.shape[1] - len(tree.items)
    while query < len(skip) and count < batch and query - first < batch:
        west, south, bottom = boxes.lows[query, 0], boxes.lows[query, 1], boxes.lows[query, 2]
        east, north, roof = boxes.highs[query, 0], boxes.highs[query, 1], boxes.highs[query, 2]
        level, place = top, 0
        while level <= top:
            node = tree.levels[level] + place
            touches = (lows[node, 0] <= east) & (lows[node, 1] <= north) & (lows[node, 2] <= roof)
            touches &= (highs[node, 0] >= west) & (highs[node, 1] >= south) & (highs[node, 2] >= bottom)
            if touches & ((skip[query] == NONE) | (skip[query] != tree.labels[node])):
                if level:
                    level, place = level - 1, place * FAN
                    continue
                found[0, count], found[1, count] = query, tree.items[place]
                count += 1
            place += 1
            while place % FAN == 0:
                level, place = level + 1, place // FAN
        query += 1
    return query, count
