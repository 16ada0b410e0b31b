"""The parts' outlines dealt into tiles that can be overlaid one by one.

Storeys that share no height share no tile, so only a stairwell pays for the outlines of all its storeys crossing.
"""

from typing import NamedTuple

import numpy as np

from ..areas import cross
from ..jit import Rows
from ..progress import Progress, Work
from .arrays import distinct, least, most
from .rings import Rings
from .tolerances import UNIT

MOST_SEGMENTS = 6000
DEEP = 2.5  # layers of floor
MOST_LAYERED = 3000  # segments times layers, in a deep tile
NARROWEST = 1.5 / UNIT
WIDEST = 2**29  # units; cross products within a tile fit in 64 bits


class Segments(NamedTuple):
    """Directed outlines in units. Those of one patch in one tile are closed."""

    starts: np.ndarray  # (N, 2) int64
    ends: np.ndarray
    patches: np.ndarray  # (N,)
    tiles: np.ndarray  # (N,)

    def take(self, which: np.ndarray) -> "Segments":
        which = np.flatnonzero(which) if which.dtype == bool else which
        return Segments(*(array.take(which, axis=0) for array in self))


class Tiling(NamedTuple):
    segments: Segments  # in order of tile
    seams: tuple[np.ndarray, np.ndarray]  # the x and the y of the lines that tiles were cut along


def together(several: list[Segments]) -> Segments:
    return Segments(*(np.concatenate(arrays) for arrays in zip(*several, strict=True)))


def tile_steps(parts: Rings, planes: Rows, rise: float) -> Work[Tiling]:
    """Patches share a tile wherever they overlap in plan less than `rise` apart."""
    patches = parts.point_patches()
    waiting = Segments(parts.points, parts.points[parts.following()], patches, np.zeros_like(patches))
    done, count, seams = [waiting.take(np.zeros(0, int))], 0, [np.zeros((0, 2), np.int64)]
    while len(waiting.tiles):
        waiting = waiting._replace(tiles=_by_height(waiting, planes, rise))
        split, axes, places = _cuts(waiting)
        done.append(waiting._replace(tiles=waiting.tiles + count).take(~split[waiting.tiles]))
        count += len(split)
        seams.append(np.c_[axes[split], places[split]])
        waiting = _halved(waiting.take(split[waiting.tiles]), axes, places)
        yield Progress(0.5, "Tiling the floor")
    segments = together(done)
    segments = segments.take((segments.starts != segments.ends).any(axis=1))
    axes, places = np.concatenate(seams).T
    return Tiling(segments.take(np.argsort(segments.tiles, kind="stable")), (places[axes == 0], places[axes == 1]))


def _by_height(segments: Segments, planes: Rows, rise: float) -> np.ndarray:
    """New tiles, numbered from 0, that part each tile wherever it has no floor over a `rise`."""
    members, firsts = distinct(segments.tiles, segments.patches)
    tiles, planes = segments.tiles[firsts], planes[segments.patches[firsts]]
    order = np.lexsort((planes["low"], tiles))
    lift = tiles[order] * (planes["high"].max() - planes["low"].min() + 2 * rise)
    lows, highs = planes["low"][order] + lift, np.maximum.accumulate(planes["high"][order] + lift)
    groups = np.empty(len(order), np.int64)
    groups[order] = np.r_[0, np.cumsum(lows[1:] > highs[:-1] + rise)]
    return groups[members]


def _cuts(segments: Segments) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each tile, whether to halve it, and across which axis and where."""
    tiles, count = segments.tiles, segments.tiles.max() + 1
    lows = least(tiles, segments.starts, count)
    sizes = most(tiles, segments.starts, count) - lows
    areas = np.bincount(tiles, cross(segments.starts - lows[tiles], segments.ends - lows[tiles])) / 2
    layers, counts, widths = areas / np.maximum(sizes.prod(axis=1), 1), np.bincount(tiles), sizes.max(axis=1)
    costly = (counts > MOST_SEGMENTS) | ((layers > DEEP) & (counts * layers > MOST_LAYERED))
    axes = sizes.argmax(axis=1)
    places = (lows + sizes // 2)[np.arange(count), axes].astype(np.int64)
    return (costly & (widths > NARROWEST)) | (widths > WIDEST), axes, places


def _halved(segments: Segments, axes: np.ndarray, places: np.ndarray) -> Segments:
    """Cut tile t into 2t and 2t + 1, and close each patch's outline along the cut on both sides."""
    rows, axis, place = np.arange(len(segments.tiles)), axes[segments.tiles], places[segments.tiles]
    before, after = segments.starts[rows, axis] - place, segments.ends[rows, axis] - place
    crosses = (before > 0) != (after > 0)
    starts, ends, patches, tiles = segments.take(crosses)
    rising = after[crosses] > 0
    shares = before[crosses] / (before - after)[crosses]
    points = starts + np.round(shares[:, None] * (ends - starts)).astype(np.int64)
    order = np.lexsort((points.sum(axis=1), patches, tiles))
    out, back = order[rising[order]], order[~rising[order]]
    return together(
        [
            segments._replace(tiles=2 * segments.tiles + (before > 0)).take(~crosses),
            Segments(starts, points, patches, 2 * tiles + ~rising),
            Segments(points, ends, patches, 2 * tiles + rising),
            Segments(points[out], points[back], patches[out], 2 * tiles[out]),
            Segments(points[back], points[out], patches[out], 2 * tiles[out] + 1),
        ]
    )
