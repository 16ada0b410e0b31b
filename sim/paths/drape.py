"""Lays a straightened line on the ground, as a list of points."""

import math

import numpy as np

from ..floor.surface import Surface, ground_height
from ..jit import Rows, helper, inlined
from .sight import norm
from .straighten import ARC, beside, tangent, turn_at

PACE = 0.2  # m between the heights that are looked up
SAG = 0.12  # m: the line strays no further than this from the ground, so a flight of stairs is one stretch

PEN = np.dtype(
    [
        ("count", np.int64),  # points drawn; it goes on counting when there is no room left for them
        ("x", np.float64),  # the last of them
        ("y", np.float64),
        ("z", np.float64),
        ("reach", np.float64),  # m that the ground may rise or fall in a pace; 0 where it is known to be level
    ]
)


@helper
def draw(surface: Surface, pen: Rows, points: np.ndarray, bends: Rows, radius: float) -> None:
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
            _stroke(surface, pen, points, x, y)
            ahead_x, ahead_y = cosine * ahead_x - sine * ahead_y, sine * ahead_x + cosine * ahead_y
    _stroke(surface, pen, points, bends[len(bends) - 1].x, bends[len(bends) - 1].y)


@inlined
def _stroke(surface: Surface, pen: Rows, points: np.ndarray, x: float, y: float) -> None:
    """Go straight to a point, with a point on the way wherever one slope no longer stays near the ground."""
    from_x, from_y, z, reach = pen[0].x, pen[0].y, pen[0].z, pen[0].reach
    paces = math.ceil(norm(x - from_x, y - from_y) / PACE) if reach else 0
    last, least, most = 0, -math.inf, math.inf
    for pace in range(1, paces + 1):
        height = ground_height(
            surface, from_x + (x - from_x) * pace / paces, from_y + (y - from_y) * pace / paces, z, reach
        )
        if math.isnan(height):
            continue
        if not least <= (height - pen[0].z) / (pace - last) <= most:
            last, least, most = pace - 1, -math.inf, math.inf
            mark(pen, points, from_x + (x - from_x) * last / paces, from_y + (y - from_y) * last / paces, z)
        z = height
        least = max(least, (z - SAG - pen[0].z) / (pace - last))
        most = min(most, (z + SAG - pen[0].z) / (pace - last))
    mark(pen, points, x, y, z)


@inlined
def mark(pen: Rows, points: np.ndarray, x: float, y: float, z: float) -> None:
    tip = pen[0]
    if tip.count < len(points):
        points[tip.count, 0], points[tip.count, 1], points[tip.count, 2] = x, y, z
    tip.count, tip.x, tip.y, tip.z = tip.count + 1, x, y, z
