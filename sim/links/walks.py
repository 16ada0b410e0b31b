"""Whether a short walk does what a link would."""

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..jit import Row, Rows, helper, kernel
from ..paths.sight import inset, norm

DETOUR = 4.0  # m; a walk that is no more than this longer than a link makes it needless
GAIN = 0.01  # m; a way into a cell must be this much shorter to be followed up
VISIT = np.dtype([("cell", np.int64), ("x", np.float64), ("y", np.float64), ("walked", np.float64)])
MOST_VISITS = 4096  # for one link; past that, the walk is not a simple one


def has_short_walk(plain: Subdivision, starts: np.ndarray, ends: np.ndarray, rows: Rows, radius: float) -> np.ndarray:
    """For links whose ends are in the given plain cells."""
    cells = np.c_[starts, ends].astype(np.int64)
    return _search_all(plain, cells, rows, float(radius), np.zeros(MOST_VISITS, VISIT))


@kernel
def _search_all(plain: Subdivision, cells: np.ndarray, rows: Rows, radius: float, visits: Rows) -> np.ndarray:
    found, least = np.zeros(len(rows), np.bool_), np.full(len(plain.cells), np.inf)
    for index in range(len(rows)):
        link, first = rows[index], visits[0]
        first.cell, first.x, first.y, first.walked = cells[index, 0], link.start[0], link.start[1], 0.0
        found[index], count = _search(plain, link, cells[index, 1], radius, visits, least)
        for visit in range(count):
            least[visits[visit].cell] = np.inf
    return found


@helper
def _search(
    plain: Subdivision, link: Row, goal: int, radius: float, visits: Rows, least: np.ndarray
) -> tuple[bool, int]:
    """Spread from the first visit through the portals that a short walk could use. Also gives the number of visits."""
    end_x, end_y = link.end[0], link.end[1]
    limit, done, count = norm(end_x - link.start[0], end_y - link.start[1]) + DETOUR, 0, 1
    while done < count:
        here = visits[done]
        done += 1
        if here.cell == goal:
            return True, count
        for index in range(plain.cells[here.cell].first, plain.cells[here.cell].end):
            edge = plain.edges[index]
            if edge.twin == NONE or edge.width < 2 * radius or count == len(visits):
                continue
            x, y = _crossing(edge, here, end_x, end_y, radius)
            walked = here.walked + norm(x - here.x, y - here.y)
            if walked + norm(end_x - x, end_y - y) <= limit and walked < least[edge.beyond] - GAIN:
                there = visits[count]
                there.cell, there.x, there.y, there.walked = edge.beyond, x, y, walked
                least[edge.beyond] = walked
                count += 1
    return False, count


@helper
def _crossing(edge: Row, here: Row, end_x: float, end_y: float, radius: float) -> tuple[float, float]:
    """Where a body crosses a portal on the shortest way from a visit to an end that touches it."""
    near, far = abs(inset(edge, here.x, here.y)), abs(inset(edge, end_x, end_y))
    share = near / max(near + far, 1e-12)
    x, y = here.x + share * (end_x - here.x) - edge.ax, here.y + share * (end_y - here.y) - edge.ay
    along_x, along_y = (edge.bx - edge.ax) / edge.width, (edge.by - edge.ay) / edge.width
    along = min(max(x * along_x + y * along_y, radius), edge.width - radius)
    return edge.ax + along * along_x, edge.ay + along * along_y
