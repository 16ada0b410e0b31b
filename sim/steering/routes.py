"""Each agent's route: the portals that it has yet to cross, kept up as it moves (Lamarche 2003, section 2.3.3)."""

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..jit import Row, Rows, float64, helper, inlined
from ..paths.refraction import on_portal
from ..paths.sight import SNUG, exit_edge, inset, near_walls, norm, share_before
from .following import WINDOW
from .state import DITHERING, Ground, spot_under

NARROW = 6.0  # radii: two who meet in a portal under this width hinder each other
EXIT = 3.0  # m past such a portal for which an agent is still on its way out
SHORTCUT = 8  # portals ahead among which an agent that went another way round may rejoin its route
MOST_CELLS = 64  # crossed in one move


@inlined
def walls_by(ground: Ground, body: Row, mind: Row, reach: float) -> int:
    """`near_walls` for an agent, which is spared the search while it is deep inside its cell."""
    return 0 if mind.room > reach else _search_walls(ground, body, mind, reach)


@helper
def _search_walls(ground: Ground, body: Row, mind: Row, reach: float) -> int:
    cell, mind.room = ground.subdivision.cells[body.cell], np.inf
    for edge in ground.subdivision.edges[cell.first : cell.end]:
        mind.room = min(mind.room, inset(edge, body.x, body.y) / edge.width)
    return 0 if mind.room > reach else near_walls(ground.subdivision, ground.probe, spot_under(body), reach)


@inlined
def travel(subdivision: Subdivision, pool: Rows, body: Row, mind: Row, x: float, y: float) -> None:
    """Move a body straight toward a point, as far as the walls allow, and note the portals that it crosses."""
    mind.room -= abs(x - body.x) + abs(y - body.y)
    if mind.room > 0:
        body.x, body.y = x, y
    else:
        _cross_cells(subdivision, pool, body, mind, x, y)


@helper
def _cross_cells(subdivision: Subdivision, pool: Rows, body: Row, mind: Row, x: float, y: float) -> None:
    for _ in range(MOST_CELLS):
        here = spot_under(body)
        index = exit_edge(subdivision, here, x, y)
        if index == NONE:
            body.x, body.y = x, y
            return
        edge = subdivision.edges[index]
        if edge.twin == NONE or edge.clearance < body.radius:  # a center may cross a portal that its body cannot pass
            share = share_before(edge, here, x, y)
            body.x, body.y = here.x + share * (x - here.x), here.y + share * (y - here.y)
            return
        body.cell = edge.beyond
        before = mind.cursor
        if mind.plans < DITHERING:
            _note_crossing(subdivision.edges, pool, mind, edge, (x, y))
        elif edge.plain != NONE:
            _note_crossing(subdivision.edges, pool, mind, subdivision.edges[edge.plain], (x, y))
        if edge.clearance < NARROW * body.radius:
            mind.exit_left = EXIT if mind.cursor > before else 0


@helper
def _note_crossing(edges: Rows, pool: Rows, mind: Row, edge: Row, near: tuple[float, float]) -> None:
    for slot in range(mind.cursor, min(mind.cursor + SHORTCUT, mind.route_end)):
        if edges[pool[slot].portal].beyond == edge.beyond:
            mind.detour, mind.cursor = max(mind.detour - (slot + 1 - mind.cursor), 0), slot + 1
            pinned = on_portal(edges[pool[slot].portal], float64(pool[slot].pin))
            mind.lost |= norm(pinned.x - near[0], pinned.y - near[1]) > WINDOW  # never where there is no pin
            return
    # Past the corner of an area there is no wall to go back round, so a new route is better than the old one.
    mind.lost |= mind.cursor == mind.route_room or edge.clearance > edge.width + SNUG
    if mind.cursor > mind.route_room:
        mind.cursor, mind.detour = mind.cursor - 1, mind.detour + 1
        pool[mind.cursor].portal, pool[mind.cursor].pin = edge.twin, np.nan
