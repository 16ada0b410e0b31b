"""Gives routes to those who are lost, and keeps all routes in one pool. A route leads as far as the next link."""

from collections.abc import Sequence

import numpy as np

from ..jit import Row, Rows, kernel
from ..navigation import Floor
from ..paths import Ends
from ..paths.network import Network
from ..paths.routes import Routes, link_end, walk_end
from ..paths.search import NEVER
from ..progress import Progress, Work, within
from .grounds import Grounds
from .state import NO_LINK, STEP, WALKING, People

ROOM = 6  # free places before a route, for the portals of a detour
BATCH = 4096  # routes between two chances to pause


class Routing:
    def __init__(self, floors: Sequence[Floor], grounds: Grounds, people: People) -> None:
        self.floors, self.grounds, self.people = floors, grounds, people
        self.homes = people.bodies["floor"].copy()  # the index of each one's floor
        self.pool, self.used = np.zeros(4 * ROOM * (len(people.minds) + 1), STEP), ROOM

    def plan_steps(self) -> Work[None]:
        lost = _lost(self.people.bodies, self.people.minds)
        if not len(lost):
            return
        floors, radii = self.homes[lost], self.people.bodies["radius"][lost]
        for number in np.unique(floors):
            planner = self.floors[number].planner
            sizes = planner.sizes(radii)
            for size in np.unique(sizes[floors == number]):
                rows = lost[(floors == number) & (sizes == size)]
                network = yield from within(planner.network_steps(float(self.people.bodies["radius"][rows[0]])), 0, 0)
                for first in range(0, len(rows), BATCH):
                    if first:
                        yield Progress(0, "Planning routes")
                    self._plan(network, self.grounds.parts[number], rows[first : first + BATCH])

    def _plan(self, network: Network, part: Row, rows: np.ndarray) -> None:
        bodies, intents = self.people.bodies[rows], self.people.intents[rows]
        starts, goals = (
            Ends(ends["cell"] - np.int32(part["cell"]), np.column_stack([ends["x"], ends["y"], ends["z"]]))
            for ends in (bodies, intents)
        )
        chosen = self.people.minds["chosen"][rows]
        if len(rerouted := np.flatnonzero(chosen)):
            links, is_backward = network.links[(-2 - chosen[rerouted]) // 2 - part["link"]], chosen[rerouted] % 2 == 1
            goals.cells[rerouted] = np.where(is_backward, links["end_cell"], links["start_cell"])
            goals.points[rerouted] = np.where(is_backward[:, None], links["end"], links["start"])
        routes = network.plan(starts, goals, bodies["radius"])
        needed = len(routes.steps) + ROOM * len(rows)
        if self.used + needed > len(self.pool):
            self._repack(needed)
        self.used = _store(self.people, rows, routes, self.grounds.links, part, self.pool, self.used)

    def _repack(self, needed: int) -> None:
        """Keep only what is left of each route, and leave as much room again, or twice what is needed."""
        minds = self.people.minds
        sizes = minds["route_end"] - minds["cursor"] + ROOM
        ends = np.cumsum(sizes)
        kept = self.pool[np.repeat(minds["route_end"] - ends, sizes) + np.arange(ends[-1])]
        minds["route_room"], minds["cursor"], minds["route_end"] = ends - sizes, ends - sizes + ROOM, ends
        self.pool, self.used = np.concatenate([kept, np.zeros(max(len(kept), 2 * needed), STEP)]), len(kept)


@kernel
def _lost(bodies: Rows, minds: Rows) -> np.ndarray:
    rows, count = np.empty(len(bodies), np.int64), 0
    for row in range(len(bodies)):
        if minds[row].lost and bodies[row].status == WALKING:
            rows[count], count = row, count + 1
    return rows[:count]


@kernel
def _store(people: People, rows: np.ndarray, routes: Routes, links: Rows, part: Row, pool: Rows, used: int) -> int:
    """Gives how much of the pool is then used."""
    for index, route in enumerate(routes.rows):
        mind, intent = people.minds[rows[index]], people.intents[rows[index]]
        mind.lost, mind.astray = False, 0
        if route.cost >= NEVER:  # squeezed through a gap that is too narrow, it has no route but the one back
            continue
        end = walk_end(routes.steps, route.first, route.end)
        mind.route_room, mind.cursor, mind.detour, used = used, used + ROOM, 0, used + ROOM
        for step in range(route.first, end):
            pool[used].portal, pool[used].pin, used = routes.steps[step] + part.edge, routes.pins[step], used + 1
        link = routes.steps[end] - 2 * part.link if end < route.end else mind.chosen
        if link != mind.link:
            mind.link, mind.standoff, mind.sees_end = link, -1, False
        mind.route_end, mind.end_x, mind.end_y = used, intent.x, intent.y
        if link != NO_LINK:
            _, mind.end_x, mind.end_y = link_end(links, link, False)
    return used
