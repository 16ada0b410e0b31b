"""Gives routes to those who are lost, and keeps all routes in one pool. A route leads as far as the next link."""

from collections.abc import Sequence

import numpy as np

from ..floor.cells import lines_of
from ..jit import Row, Rows, helper, kernel
from ..navigation import Floor
from ..paths import Ends
from ..paths.network import Network
from ..paths.routes import Routes, link_end, walk_end
from ..paths.search import NEVER
from ..paths.sight import norm
from ..progress import Progress, Work
from ..threads import share_out
from .calling import Caller
from .following import MOST_PORTALS
from .grounds import Grounds
from .state import DITHERING, NO_LINK, STEP, WALKING, People

ROOM = 6  # free places before a route, for the portals of a detour
ON_THE_SPOT = 5.0  # m from its anchor within which an agent has not got on, as it may be going round and round
FIRST_HEEDLESS = 1.5  # m for which it first ignores areas
WELL_AWAY = 20.0  # m from its anchor at which an agent's dithering is forgotten
HELD_UP = 8.0  # seconds of being stuck that count as dithering
GRAIN = 25_000  # agents who are worth a thread to look over
BATCH = 16_384  # routes between two chances to pause
LEG = 3 * MOST_PORTALS  # steps that are kept of a route among costs, where straightening all of it would be slow
REJOINING = 2 * MOST_PORTALS  # steps of such a leg that must be left for one who strays to go back to it


class Routing:
    def __init__(self, floors: Sequence[Floor], grounds: Grounds, people: People) -> None:
        self.floors, self.grounds, self.people = floors, grounds, people
        self.homes = people.bodies["floor"].copy()  # the index of each one's floor
        self.is_zoned = any(floor.world.subdivision is not floor.world.plain for floor in floors)
        self.pool, self.used = np.zeros((4 * ROOM + LEG * self.is_zoned) * (len(people.minds) + 1), STEP), ROOM
        self.stops: Ends | None = None  # where floors change: the stop of each one who `is_short`
        self.costs = np.zeros(len(self.homes), np.int32)  # in ticks, of each one's last route
        self._call = Caller()

    def lost(self) -> np.ndarray:
        """Those who need a route. It is asked once on each step."""
        (bodies, _, minds, _), count = self.people, len(self.homes)
        parts = share_out(
            lambda _, part: self._call(_lost, bodies, minds, part.start, part.stop, self.is_zoned), count, GRAIN
        )
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def plan_steps(self, lost: np.ndarray) -> Work[None]:
        radii, is_heedless = self.people.bodies["radius"], self.people.minds["plans"][lost] >= DITHERING
        kinds = 2 * self.homes[lost] + is_heedless
        for kind in np.unique(kinds).tolist():
            planner = self.floors[kind // 2].planner.heedless if kind % 2 else self.floors[kind // 2].planner
            sizes = planner.sizes(radii[lost])
            for size in np.unique(sizes[kinds == kind]):
                rows = lost[(kinds == kind) & (sizes == size)]
                if len(rows) > BATCH:  # those who are bound for one place share a search
                    rows = rows[np.lexsort([self.people.intents[name][rows] for name in ("x", "y", "cell")])]
                network = yield from planner.network_steps(float(radii[rows[0]]))
                for first in range(0, len(rows), BATCH):
                    if first:
                        yield Progress(0, "Planning routes")
                    self._plan(network, kind // 2, rows[first : first + BATCH])
        if len(lost) > BATCH:  # routes that lie in the order of their rows are fetched sooner
            self._repack(0)

    def _plan(self, network: Network, floor: int, rows: np.ndarray) -> None:
        bodies, intents, part = self.people.bodies.take(rows), self.people.intents.take(rows), self.grounds.parts[floor]
        starts, goals = (
            Ends(ends["cell"] - np.int32(part["cell"]), np.column_stack([ends["x"], ends["y"], ends["z"]]))
            for ends in (bodies, intents)
        )
        short = np.flatnonzero(self.people.minds["is_short"][rows]) if self.stops else rows[:0]
        if self.stops:
            goals.cells[short], goals.points[short] = self.stops.cells[rows[short]], self.stops.points[rows[short]]
        is_plain = network.piece is not self.floors[floor].world
        for ends in (starts, goals) if is_plain else ():
            ends.cells[:] = self.floors[floor].world.subdivision.cells["plain"][ends.cells]
        chosen = self.people.minds["chosen"][rows]
        if len(rerouted := np.flatnonzero(chosen)):
            links, is_backward = network.links[(-2 - chosen[rerouted]) // 2 - part["link"]], chosen[rerouted] % 2 == 1
            goals.cells[rerouted] = np.where(is_backward, links["end_cell"], links["start_cell"])
            goals.points[rerouted] = np.where(is_backward[:, None], links["end"], links["start"])
        minds = self.people.minds
        left = minds["route_end"][rows] - minds["cursor"][rows]
        strays = np.flatnonzero(minds["is_cut"][rows] & (left > REJOINING) & (chosen == 0) & (not is_plain))
        if len(strays):  # the way back to the end of the leg is a far shorter search
            last = self.grounds.ground.subdivision.edges[self.pool["portal"][minds["route_end"][rows[strays]] - 1]]
            goals.cells[strays], goals.points[strays] = last["beyond"] - part["cell"], lines_of(last).mean(axis=1)
        routes = network.plan(starts, goals, bodies["radius"], LEG * network.has_costs)
        self.give(rows, routes, network.has_costs, is_plain)
        minds["is_cut"][rows[strays]] = True
        if self.stops:
            self.costs[rows], short = routes.rows["cost"], rows[short[minds["link"][rows[short]] == NO_LINK]]
            minds["end_x"][short], minds["end_y"][short] = self.stops.points[short, :2].T

    def crossing(self, is_flagged: np.ndarray) -> np.ndarray:
        """The rows of those whose routes go through any of the ground's flagged edges."""
        return _crossing(self.people.minds, self.pool, is_flagged)

    def give(self, rows: np.ndarray, routes: Routes, may_be_cut: bool, is_plain: bool = False) -> None:
        """Have agents of one floor take routes, which were planned on its own cells or on its plain ones."""
        needed, part = len(routes.steps) + ROOM * len(rows), self.grounds.parts[self.homes[rows[0]]]
        if self.used + needed > len(self.pool):
            self._repack(needed)
        shifts = int(part["plain_edge" if is_plain else "edge"]), int(part["link"])
        self.used = _store(self.people, rows, routes, self.grounds.links, shifts, self.pool, self.used)
        is_long = self.people.minds["route_end"][rows] - self.people.minds["cursor"][rows] >= LEG
        self.people.minds["is_cut"][rows] = may_be_cut & is_long & (routes.rows["cost"] < NEVER)

    def _repack(self, needed: int) -> None:
        """Keep only what is left of each route, and leave half as much room again, or twice what is needed."""
        minds = self.people.minds
        kept = int((minds["route_end"] - minds["cursor"] + ROOM).sum())
        old, self.pool, self.used = self.pool, np.zeros(kept + max(kept // 2, 2 * needed), STEP), kept
        _move_routes(minds, old, self.pool)


@kernel
def _crossing(minds: Rows, pool: Rows, is_flagged: np.ndarray) -> np.ndarray:
    does = np.zeros(len(minds), np.bool_)
    for row, mind in enumerate(minds):
        for step in pool[mind.cursor : mind.route_end]:
            does[row] |= is_flagged[step.portal]
    return np.flatnonzero(does)


@kernel
def _move_routes(minds: Rows, old: Rows, new: Rows) -> None:
    used = 0
    for mind in minds:
        first, end, mind.route_room, mind.cursor = mind.cursor, mind.route_end, used, used + ROOM
        used = mind.route_end = mind.cursor + end - first
        for step in range(end - first):
            new[mind.cursor + step] = old[first + step]


@kernel
def _lost(bodies: Rows, minds: Rows, first: int, end: int, is_zoned: bool) -> np.ndarray:
    rows, count = np.empty(end - first, np.int64), 0
    for row in range(first, end):
        if is_zoned and bodies[row].status == WALKING:
            _note_plan(bodies[row], minds[row])
        if minds[row].is_cut and minds[row].route_end - minds[row].cursor <= MOST_PORTALS:
            minds[row].is_cut, minds[row].lost = False, True
        if minds[row].lost and bodies[row].status == WALKING and not minds[row].is_led:
            rows[count], count = row, count + 1
    return rows[:count]


@helper
def _note_plan(body: Row, mind: Row) -> None:
    """One who keeps missing a fiddly way among areas ignores their costs for a while, and each time for longer."""
    is_heedless, away = mind.plans >= DITHERING, norm(body.x - mind.anchor_x, body.y - mind.anchor_y)
    if away > (mind.heedless if is_heedless else ON_THE_SPOT) and (is_heedless or mind.lost):
        mind.heedless *= is_heedless or away < WELL_AWAY
        mind.anchor_x, mind.anchor_y, mind.plans, mind.lost = body.x, body.y, 0, True
    elif not is_heedless and (mind.lost or (mind.stuck > HELD_UP and mind.blocked > 1)):
        mind.plans, mind.lost = mind.plans + 1, True
        if mind.plans == DITHERING:
            mind.anchor_x, mind.anchor_y, mind.heedless = body.x, body.y, max(2 * mind.heedless, FIRST_HEEDLESS)


@kernel
def _store(people: People, rows: np.ndarray, routes: Routes, links: Rows, shifts: tuple, pool: Rows, used: int) -> int:
    """`shifts` are the first numbers of the routes' edges and links. Gives how much of the pool is then used."""
    for index, route in enumerate(routes.rows):
        mind, intent = people.minds[rows[index]], people.intents[rows[index]]
        mind.lost, mind.astray = False, 0
        if route.cost >= NEVER:  # squeezed through a gap that is too narrow, it has no route but the one back
            continue
        end = walk_end(routes.steps, route.first, route.end)
        mind.route_room, mind.cursor, mind.detour, used = used, used + ROOM, 0, used + ROOM
        for step in range(route.first, end):
            pool[used].portal, pool[used].pin, used = routes.steps[step] + shifts[0], routes.pins[step], used + 1
        link = routes.steps[end] - 2 * shifts[1] if end < route.end else mind.chosen
        if link != mind.link:
            mind.link, mind.standoff, mind.sees_end = link, -1, False
        mind.route_end, mind.end_x, mind.end_y = used, intent.x, intent.y
        if link != NO_LINK:
            _, mind.end_x, mind.end_y = link_end(links, link, False)
    return used
