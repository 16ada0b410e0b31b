"""The contact sheet of a sweep: a labelled picture for each run."""

import math
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from ..sim.measure.canvas import INK, Canvas, Words
from ..sim.measure.plotting import FAINT, LINE
from ..sim.survey.palette import crowd_color
from .findings import TILE, Plan

GAP, TITLE = 16, 52  # pixels
MARGIN = 2.0  # m round all trails
LETTERS = 56  # in a line of a tile
FADE = 0.6  # of a trail's color, toward white
PAPER, RED = (0.96, 0.96, 0.95), (0.75, 0.1, 0.1)


class Tile(NamedTuple):
    labels: Sequence[str]
    picture: Plan | np.ndarray | str  # or why there is none


def sheet_of(title: str, tiles: Sequence[Tile], row_length: int) -> Canvas:
    """Rows hold a whole number of `row_length` tiles, unless that would make the sheet a strip."""
    square = math.ceil(math.sqrt(len(tiles)))
    columns = row_length * max(square // row_length, 1) if row_length <= 2 * square else square
    bounds = _bounds([tile.picture for tile in tiles if isinstance(tile.picture, Plan)])
    photographs = [len(tile.picture) for tile in tiles if isinstance(tile.picture, np.ndarray)]
    width, (across, up) = TILE[0], np.ptp(bounds, axis=0)
    height = max(photographs, default=int(np.clip(width * up / across, TILE[1] / 2, TILE[1])))
    pitch = width + GAP, height + LINE * max(len(tile.labels) for tile in tiles) + GAP
    canvas = Canvas(GAP + columns * pitch[0], TITLE + math.ceil(len(tiles) / columns) * pitch[1])
    canvas.words.append(Words(title, GAP, TITLE - 18, 20, room=columns * pitch[0] - GAP))
    for index, (labels, picture) in enumerate(tiles):
        left, top = GAP + index % columns * pitch[0], TITLE + index // columns * pitch[1]
        canvas.box(left, top, left + width, top + height, PAPER)
        if isinstance(picture, Plan):
            _draw_plan(canvas, picture, bounds, np.array([left, top]), np.array([width, height]))
        elif isinstance(picture, str):
            lines = textwrap.wrap(picture, LETTERS)[: height // LINE - 1]
            canvas.words += [Words(line, left + 8, top + LINE * row, 13, 0, RED) for row, line in enumerate(lines, 1)]
        else:
            canvas.paste(left, top, picture / 255)
        for row, label in enumerate(labels, 1):
            color = INK if row < len(labels) else FAINT
            canvas.words.append(Words(label, left, top + height + LINE * row - 4, 14, 0, color, width))
    return canvas


def _bounds(plans: list[Plan]) -> np.ndarray:
    """(2, 2) the same for all runs, so that they can be compared."""
    points = np.concatenate(
        [np.zeros((0, 2)), *(each.reshape(-1, 2) for plan in plans for each in (plan.trails, plan.dots))]
    )
    points = points[np.isfinite(points).all(axis=1)]
    return np.array([points.min(axis=0) - MARGIN, points.max(axis=0) + MARGIN]) if len(points) else np.eye(2)


def _draw_plan(canvas: Canvas, plan: Plan, bounds: np.ndarray, corner: np.ndarray, size: np.ndarray) -> None:
    scale, middle = (size / np.ptp(bounds, axis=0)).min(), bounds.mean(axis=0)

    def pixels(points: np.ndarray) -> np.ndarray:
        return (points - middle) * scale * (1, -1) + corner + size / 2

    steps = np.stack([plan.trails[:-1], plan.trails[1:]], axis=2).reshape(-1, 2, 2)
    faded = np.tile(FADE + (1 - FADE) * _colors(plan.trail_crowds), (len(plan.trails) - 1, 1))
    walls = shapely.clip_by_rect(shapely.linestrings(pixels(plan.walls)), *corner, *(corner + size))
    canvas.lines(pixels(steps), faded, 1)
    canvas.lines(shapely.get_coordinates(walls).reshape(-1, 2, 2), INK, 1)
    canvas.lines(pixels(plan.dots)[:, None].repeat(2, axis=1), _colors(plan.dot_crowds), np.clip(scale / 2, 2, 7))


def _colors(crowds: np.ndarray) -> np.ndarray:
    return np.array([crowd_color(key) for key in crowds.tolist()]).reshape(-1, 3)
