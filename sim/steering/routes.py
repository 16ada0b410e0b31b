"""Each agent's route: the portals that it has yet to cross, kept up as it moves (Lamarche 2003, section 2.3.3)."""

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..jit import Row, Rows, helper, inlined, int64, kernel
from ..paths.search import Search, find_corridor
from ..paths.sight import Spot, exit_edge, inset, near_walls, share_before
from .state import WALKING, Ground, People, spot_under

NARROW = 6.0  # radii: two who meet in a portal under this width hinder each other
EXIT = 3.0  # m past such a portal for which an agent is still on its way out
ROOM = 6  # free places before a route, for the portals of a detour
SHORTCUT = 8  # portals ahead among which an agent that went another way round may rejoin its route
MOST_CELLS = 64  # crossed in one move


@kernel
def plan_routes(
    subdivision: Subdivision, search: Search, people: People, pool: np.ndarray, used: int
) -> tuple[int, int]:
    """Give a route to those who are lost. Return how much of the pool is used, and how many it had no room for."""
    waiting = 0
    for row in range(len(people.minds)):
        body, mind, intent = people.bodies[row], people.minds[row], people.intents[row]
        if not mind.lost or body.status != WALKING:
            continue
        goal = Spot(int64(intent.cell), intent.x, intent.y)
        count = NONE if waiting else find_corridor(subdivision, search, spot_under(body), goal, body.radius)
        if waiting or used + ROOM + count > len(pool):
            waiting += 1
            continue
        if count != NONE:  # squeezed through a gap that is too narrow, it has no route but the one back
            mind.route_room, mind.cursor, mind.route_end = used, used + ROOM, used + ROOM + count
            for index in range(count):
                pool[mind.cursor + index] = search.portals[index]
            used, mind.detour = mind.route_end, 0
        mind.lost, mind.astray = False, 0
    return used, waiting


def repack(minds: Rows, pool: np.ndarray) -> tuple[np.ndarray, int]:
    """A pool with only what is left of each route, and as much free room as the old one had in all."""
    sizes = minds["route_end"] - minds["cursor"] + ROOM
    ends = np.cumsum(sizes)
    kept = pool[np.repeat(minds["route_end"] - ends, sizes) + np.arange(ends[-1])]
    minds["route_room"], minds["cursor"], minds["route_end"] = ends - sizes, ends - sizes + ROOM, ends
    return np.concatenate([kept, np.zeros(max(len(kept), len(pool)), np.int32)]), len(kept)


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
def travel(subdivision: Subdivision, pool: np.ndarray, body: Row, mind: Row, x: float, y: float) -> None:
    """Move a body straight toward a point, as far as the walls allow, and note the portals that it crosses."""
    mind.room -= abs(x - body.x) + abs(y - body.y)
    if mind.room > 0:
        body.x, body.y = x, y
    else:
        _cross_cells(subdivision, pool, body, mind, x, y)


@helper
def _cross_cells(subdivision: Subdivision, pool: np.ndarray, body: Row, mind: Row, x: float, y: float) -> None:
    for _ in range(MOST_CELLS):
        here = spot_under(body)
        index = exit_edge(subdivision, here, x, y)
        if index == NONE:
            body.x, body.y = x, y
            return
        edge = subdivision.edges[index]
        if edge.twin == NONE or edge.width < body.radius:  # a center may cross a portal that its body cannot pass
            share = share_before(edge, here, x, y)
            body.x, body.y = here.x + share * (x - here.x), here.y + share * (y - here.y)
            return
        body.cell = edge.beyond
        before = mind.cursor
        _note_crossing(subdivision.edges, pool, mind, edge)
        if edge.width < NARROW * body.radius:
            mind.exit_left = EXIT if mind.cursor > before else 0


@helper
def _note_crossing(edges: Rows, pool: np.ndarray, mind: Row, edge: Row) -> None:
    for slot in range(mind.cursor, min(mind.cursor + SHORTCUT, mind.route_end)):
        if edges[pool[slot]].beyond == edge.beyond:
            mind.detour, mind.cursor = max(mind.detour - (slot + 1 - mind.cursor), 0), slot + 1
            return
    if mind.cursor == mind.route_room:
        mind.lost = True
    else:
        mind.cursor, mind.detour = mind.cursor - 1, mind.detour + 1
        pool[mind.cursor] = edge.twin
