"""Paths for a body of any radius: a search over the portals, pulled straight and laid on the ground."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.cells import NONE, Subdivision
from ..floor.surface import Surface
from ..jit import Rows, helper, int64, kernel
from .drape import PACE, PEN, draw
from .search import Search, find_corridor, new_search, regions
from .sight import Spot, fit_bodies, new_probe
from .straighten import POST, funnel, widen

USUAL_POINTS = 64  # in a path; when paths need more, they are drawn again with room for all


@dataclass(frozen=True)
class Path:
    points: np.ndarray  # (K, 3) m, in world space, on the ground

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())


class Ends(NamedTuple):
    cells: np.ndarray  # (N,) int32, NONE where the body does not fit
    points: np.ndarray  # (N, 3) m, on the floor, in piece space


class Sheet(NamedTuple):
    """Where paths are drawn."""

    bends: Rows  # (K,) POST, scratch
    pen: Rows  # (1,) PEN
    points: np.ndarray  # (P, 3) m, all paths one after another
    reach: float  # m that the ground may rise or fall in a pace


def stand(piece: Piece, points: np.ndarray, radius: float | np.ndarray) -> Ends:
    """Where a body stands for each point: on the floor, and moved clear of a wall that is nearer than its radius."""
    cells, heights = piece.locate(points)
    ends = Ends(cells.copy(), np.c_[points[:, :2], heights])
    fit_bodies(piece.subdivision, new_probe(piece.subdivision), *ends, np.full(len(cells), radius, float))
    return ends


def rise_of(piece: Piece) -> float:
    """How far the floor can rise or fall in a metre, a ledge aside. Stairs may be steeper than any slope."""
    return max(math.tan(piece.settings.slope), 1.5)


def find_paths(piece: Piece, start_points: np.ndarray, goal_points: np.ndarray, radius: float) -> list[Path | None]:
    subdivision = piece.subdivision
    starts, goals = stand(piece, start_points, radius), stand(piece, goal_points, radius)
    labels = regions(subdivision, radius)
    starts.cells[labels[starts.cells] != labels[goals.cells]] = NONE
    search, bends = new_search(subdivision), np.zeros(len(subdivision.edges) + 8, POST)
    paths: list[Path | None] = []
    room = USUAL_POINTS * len(start_points)
    while len(paths) < len(start_points):
        sheet = Sheet(bends, np.zeros(1, PEN), np.empty((room, 3)), piece.settings.step + PACE * rise_of(piece))
        rest = [Ends(ends.cells[len(paths) :], ends.points[len(paths) :]) for ends in (starts, goals)]
        limits = _draw_paths(subdivision, piece.surface, search, rest[0], rest[1], radius, sheet).tolist()
        points = sheet.points[: limits[-1]] + piece.origin
        paths += [Path(points[first:end]) if end > first else None for first, end in pairwise(limits)]
        room *= 2
    return paths


@kernel
def _draw_paths(
    subdivision: Subdivision, surface: Surface, search: Search, starts: Ends, goals: Ends, radius: float, sheet: Sheet
) -> np.ndarray:
    """Draw as many paths as the sheet holds, and return where each begins, and where the last one ends."""
    limits, pen = np.zeros(len(starts.cells) + 1, np.int64), sheet.pen[0]
    for index in range(len(starts.cells)):
        start, goal = spot_of(starts, index), spot_of(goals, index)
        count = NONE if start.cell == NONE else find_corridor(subdivision, search, start, goal, radius)
        if count != NONE:
            portals = search.portals[:count]
            bends = funnel(subdivision.edges, portals, start, goal, sheet.bends)
            bends = widen(subdivision, portals, start.cell, sheet.bends, bends, radius)
            pen.z, pen.reach = (
                starts.points[index, 2],
                0 if _is_level(subdivision, portals, start.cell) else sheet.reach,
            )
            draw(surface, sheet.pen, sheet.points, sheet.bends[:bends], radius)
        if pen.count > len(sheet.points):
            return limits[: index + 1]
        limits[index + 1] = pen.count
    return limits


@helper
def spot_of(ends: Ends, index: int) -> Spot:
    return Spot(int64(ends.cells[index]), ends.points[index, 0], ends.points[index, 1])


@helper
def _is_level(subdivision: Subdivision, portals: np.ndarray, home: int) -> bool:
    level = subdivision.cells[home].level
    for portal in portals:
        if subdivision.cells[subdivision.edges[portal].beyond].level != level:
            return False
    return not math.isnan(level)
