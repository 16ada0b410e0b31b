"""Lays a straightened line on the ground, as a list of points."""

import math
from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..floor.surface import Surface, ground_height
from ..jit import Rows, float64, helper, inlined, int64
from .sight import Spot, exit_edge, norm, share_before
from .straighten import ARC, beside, tangent, turn_at

PACE = 0.25  # m between the heights that are looked up
SAG = 0.12  # m: the line strays no further than this from the ground, so a flight of stairs is one stretch

PEN = np.dtype(
    [
        ("count", np.int64),  # points drawn; it goes on counting when there is no room left for them
        ("x", np.float64),  # the last of them
        ("y", np.float64),
        ("z", np.float64),
        ("cell", np.int64),  # that it is in; NONE once a line has grazed a wall
        ("reach", np.float64),  # m that the ground may rise or fall in a pace; 0 where it is known to be level
    ]
)


class Easel(NamedTuple):
    subdivision: Subdivision
    surface: Surface
    pen: Rows  # (1,) PEN
    points: np.ndarray  # (P, 3) m, all paths one after another


@helper
def draw(easel: Easel, bends: Rows, radius: float) -> None:
    """Add a line's points, from where the pen is: straight between the posts, and in an arc round each."""
    for index in range(1, len(bends) - 1):
        post = bends[index]
        ahead_x, ahead_y = tangent(bends[index - 1], post, radius)
        turn = max(turn_at(bends, index, radius), 0.0)
        chords = math.ceil(turn / ARC) if radius else 0
        angle = post.side * turn / max(chords, 1)
        cosine, sine = math.cos(angle), math.sin(angle)
        for _ in range(chords + 1):
            x, y = beside(post, ahead_x, ahead_y, radius)
            mark(easel, x, y, _stroke(easel, x, y) if easel.pen[0].reach else easel.pen[0].z)
            ahead_x, ahead_y = cosine * ahead_x - sine * ahead_y, sine * ahead_x + cosine * ahead_y
    x, y = bends[len(bends) - 1].x, bends[len(bends) - 1].y
    mark(easel, x, y, _stroke(easel, x, y) if easel.pen[0].reach else easel.pen[0].z)


@helper
def _stroke(easel: Easel, x: float, y: float) -> float:
    """Go straight to a point and give its height, with a point wherever one slope no longer stays near the ground."""
    pen = easel.pen[0]
    from_x, from_y, z = pen.x, pen.y, pen.z
    paces, pace, last, least, most = math.ceil(norm(x - from_x, y - from_y) / PACE), 0, 0, -math.inf, math.inf
    level, until, beyond = math.nan, -1.0, pen.cell
    while pace < paces:
        # In a level cell, only its first and last paces tell anything.
        before, pace = pace, pace + 1 if math.isnan(level) else max(pace + 1, int(until * paces))
        for _ in range(len(easel.subdivision.cells)):
            if pace <= until * paces:
                break
            pen.cell = beyond
            level, until, beyond = _cross(easel.subdivision, Spot(pen.cell, from_x, from_y), x, y)
        height = level
        if math.isnan(level):
            at_x, at_y = from_x + (x - from_x) * pace / paces, from_y + (y - from_y) * pace / paces
            height = ground_height(easel.surface, at_x, at_y, z, pen.reach)
        if math.isnan(height):
            continue
        if not least <= (height - pen.z) / (pace - last) <= most:
            last, least, most = before, -math.inf, math.inf
            mark(easel, from_x + (x - from_x) * last / paces, from_y + (y - from_y) * last / paces, z)
        z = height
        least, most = max(least, (z - SAG - pen.z) / (pace - last)), min(most, (z + SAG - pen.z) / (pace - last))
    return z


@helper
def _cross(subdivision: Subdivision, start: Spot, x: float, y: float) -> tuple[float, float, int]:
    """A cell's level, the share of a walk to a point at which it is left, and the cell that comes next."""
    if start.cell == NONE:
        return math.nan, 1.0, int64(NONE)
    level, index = float64(subdivision.cells[start.cell].level), exit_edge(subdivision, start, x, y)
    if index == NONE:
        return level, 1.0, start.cell
    return level, share_before(subdivision.edges[index], start, x, y), int64(subdivision.edges[index].beyond)


@inlined
def mark(easel: Easel, x: float, y: float, z: float) -> None:
    tip, points = easel.pen[0], easel.points
    if tip.count < len(points):
        points[tip.count, 0], points[tip.count, 1], points[tip.count, 2] = x, y, z
    tip.count, tip.x, tip.y, tip.z = tip.count + 1, x, y, z
