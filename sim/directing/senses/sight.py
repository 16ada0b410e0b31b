"""Whether a body sees a mark.

A ray cast over level floor settles most cases. Where the floor stops it, the cause may be a bench, a pond or a
balcony's edge, which hide nothing, so a ray from the eyes is then cast at the scenery itself.
"""

import math
from typing import NamedTuple

import numpy as np

from ...floor.cells import NONE, Subdivision
from ...floor.tree import FAN, Tree, boxes_of, tree_of
from ...jit import Row, Rows, helper, inlined, int64, kernel
from ...paths.sight import Spot, exit_edge, norm
from .marks import EYES

SKIN = 0.002  # m short of an object's bounds at which a ray has reached it
LIFT = 0.05  # m: an empty on the floor is looked for this far over it
TOP = 0.8  # share of the way from an object's middle to its top, where it is looked for a second time
LEVEL = 0.01  # m


class View(NamedTuple):
    """Those who look, and what may be in their way."""

    bodies: Rows  # (N,) BODY
    heights: np.ndarray  # (N,)
    subdivision: Subdivision  # of the steering's ground
    tree: Tree  # of `corners`
    corners: np.ndarray  # (T, 3, 3) the scenery
    moving_tree: Tree  # the same, of things that move
    moving_corners: np.ndarray


def view_of(bodies: Rows, heights: np.ndarray, subdivision: Subdivision) -> View:
    """With nothing in the way."""
    nothing = np.zeros((0, 3, 3))
    return View(bodies, heights, subdivision, *(tree_of(boxes_of(nothing)), nothing) * 2)


@kernel
def see_marks(view: View, marks: Rows, rows: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """Whether each row sees its mark."""
    is_seen = np.zeros(len(rows), np.bool_)
    for index, row in enumerate(rows):
        is_seen[index] = marks[index].is_there and is_in_sight(view, row, marks[index], cosines[index])
    return is_seen


@helper
def is_in_sight(view: View, row: int, mark: Row, cosine: float) -> bool:
    """`cosine` is that of half the field of view."""
    body = view.bodies[row]
    x, y = mark.x - body.x, mark.y - body.y
    if cosine > -1 and x * math.cos(body.heading) + y * math.sin(body.heading) < cosine * norm(x, y) - 1e-9:
        return False
    eye = body.x, body.y, body.z + EYES * view.heights[row]
    if mark.eyes:
        return _has_level_way(view.subdivision, body, mark) or is_clear(view, eye, (x, y, mark.z + mark.eyes - eye[2]))
    if _reaches(view, eye, mark, mark.z + (0.0 if mark.rise else LIFT)):
        return True
    return mark.rise > LIFT and _reaches(view, eye, mark, mark.z + TOP * mark.rise)


@helper
def _has_level_way(subdivision: Subdivision, body: Row, mark: Row) -> bool:
    """The floor's ray cast, over cells that are all at the height of both. The mark may be on any profile's floor."""
    cell = int64(body.cell)
    if cell == NONE or abs(mark.z - body.z) > LEVEL:
        return False
    for _ in range(len(subdivision.cells)):
        if not abs(subdivision.cells[cell].level - body.z) <= LEVEL:
            return False
        index = exit_edge(subdivision, Spot(cell, body.x, body.y), mark.x, mark.y)
        if index == NONE or subdivision.edges[index].twin == NONE:
            return index == NONE
        cell = int64(subdivision.edges[index].beyond)
    return False


@helper
def _reaches(view: View, eye: tuple, mark: Row, height: float) -> bool:
    """Whether the ray to a height on an object's axis gets to its bounds."""
    x, y, z = mark.x - eye[0], mark.y - eye[1], height - eye[2]
    along, across = abs(x * mark.axis_x + y * mark.axis_y), abs(y * mark.axis_x - x * mark.axis_y)
    over = abs(mark.z - eye[2]) - mark.rise - SKIN
    share = max(1 - (mark.length + SKIN) / along, 1 - (mark.width + SKIN) / across)
    share = max(share, over / abs(z) if over > 0 else 0.0)
    return is_clear(view, eye, (share * x, share * y, share * z))


@helper
def is_clear(view: View, start: tuple, ray: tuple) -> bool:
    is_open = _passes(view.tree, view.corners, start, ray)
    return is_open and (len(view.moving_corners) == 0 or _passes(view.moving_tree, view.moving_corners, start, ray))


@inlined
def _passes(tree: Tree, corners: np.ndarray, start: tuple, ray: tuple) -> bool:
    top = len(tree.levels) - 1
    inverse = 1 / (ray[0] or 1e-30), 1 / (ray[1] or 1e-30), 1 / (ray[2] or 1e-30)
    level, place = top, 0
    while level <= top:
        if _meets_box(tree, tree.levels[level] + place, start, inverse):
            if level:
                level, place = level - 1, place * FAN
                continue
            if _meets_triangle(corners, tree.items[place], start, ray):
                return False
        place += 1
        while place % FAN == 0:
            level, place = level + 1, place // FAN
    return True


@inlined
def _meets_box(tree: Tree, node: int, start: tuple, inverse: tuple) -> bool:
    lows, highs, first, last = tree.boxes.lows, tree.boxes.highs, 0.0, 1.0
    for axis in range(3):
        one = (lows[node, axis] - 1e-9 - start[axis]) * inverse[axis]
        other = (highs[node, axis] + 1e-9 - start[axis]) * inverse[axis]
        first, last = max(first, min(one, other)), min(last, max(one, other))
    return first <= last and lows[node, 0] <= highs[node, 0]


@inlined
def _meets_triangle(corners: np.ndarray, index: int, start: tuple, ray: tuple) -> bool:
    a, b, c = _from(corners, index, 0, start), _from(corners, index, 1, start), _from(corners, index, 2, start)
    one, two, three = _volume(ray, a, b), _volume(ray, b, c), _volume(ray, c, a)
    is_through = min(one, two, three) >= 0 or max(one, two, three) <= 0
    return is_through and 0 < _volume(a, b, c) / (one + two + three) < 1


@inlined
def _from(corners: np.ndarray, index: int, corner: int, start: tuple) -> tuple:
    x, y, z = corners[index, corner, 0], corners[index, corner, 1], corners[index, corner, 2]
    return x - start[0], y - start[1], z - start[2]


@inlined
def _volume(a: tuple, b: tuple, c: tuple) -> float:
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0])
