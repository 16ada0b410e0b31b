"""Those who would wait long at a gate go by another that is near, if that gets them to their goal sooner."""

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, action
from ...floor.arrays import bounds_of, distinct, most, owners_of, spans
from ...floor.cells import NONE, lines_of
from ...paths import Ends
from ...paths.routes import Routes
from ...paths.search import NEVER
from ...points import points_of
from ...steering.routing import LEG
from ..driver import NO_ROWS, Driver, World
from ..footing import lengths_of
from ..targets import each_value
from .congestion import Congestion
from .delays import count_held_up, have_yet_to_pass
from .rivals import rivals_of

PATIENCE = 2.0  # seconds that another gate must save
BEAT, LOOK = 0.5, 2  # seconds between two rounds of planning, and rounds between two looks for jams
JAM = 3  # people who are held up before one gate
RETHINK, COMMITMENT = 2.0, 6.0  # seconds before one who has kept to a gate, or has changed, thinks again
CHOOSERS, CHOOSERS_SHARE = 48, 1 / 4000  # the most at one look, and the share of the shot's people more
SAME_GOAL = 1.0  # m


class Gates(Driver):
    """An agent's via is a portal that its route is made to pass, until it has."""

    rank = 25  # after the legs' orders

    def __init__(self, world: World) -> None:
        super().__init__(world)
        count = len(world.members)
        self.patiences, self.vias = np.full(count, PATIENCE, np.float32), np.full(count, NONE)
        self._setters = np.full(count, NONE, np.int32)  # the owner that has set each one's patience
        self._goals = np.zeros((count, 3), np.float32)  # for which each via was chosen
        self._free_at = np.full(count, -np.inf, np.float32)  # s
        self._diverted = np.zeros(0, np.int64)  # the rows that have a via
        self._strays = self._diverted  # those of them that wait for a route
        self._kinds, self._widths = _kinds_of(world)
        self._rivals: dict[tuple[int, int], np.ndarray] = {}  # by kind and portal
        self._is_outdated = False

    def set_patience(self, call: Call, seconds: np.ndarray) -> None:
        self.patiences[call.rows], self._setters[call.rows] = seconds, call.owner

    def end_state(self, owner: int, rows: np.ndarray) -> None:
        if len(rows := rows[self._setters[rows] == owner]):
            self.patiences[rows], self._setters[rows] = PATIENCE, NONE

    def reground(self, is_touched: np.ndarray) -> None:
        """The ground has changed at its flagged edges."""
        self._is_outdated = True
        gone = self._diverted[is_touched[self.vias[self._diverted]]]
        self.vias[gone], self._diverted = NONE, np.setdiff1d(self._diverted, gone)
        self._strays = np.setdiff1d(self._strays, gone)
        self.world.people.minds["lost"][gone] = True

    def commit(self) -> None:
        """One who has a via and needs a new route has it on the next beat, so that all are planned together."""
        if self._is_outdated and self.world.clock.is_on_beat(BEAT):
            self.world.part(Congestion).find_gates()
            self._is_outdated, self._rivals = False, {}
        if not len(self.world.part(Congestion).queues.counts):  # the floor has no gate
            return
        is_on_beat, is_lost = self.world.clock.is_on_beat(BEAT), self.world.people.minds["lost"]
        if len(self._diverted) and (is_on_beat or is_lost[self._diverted].any()):
            is_lost[self._strays] = True
            self._forget_spent_vias()
            self._strays = self._diverted[is_lost[self._diverted]]
            is_lost[self._strays] = is_on_beat
        looks = is_on_beat and self.world.clock.step % (LOOK * self.world.clock.steps(BEAT)) == 0
        rows, jams = self._held_up() if looks else (NO_ROWS, NO_ROWS)
        if is_on_beat and len(rows) + len(self._strays):
            strays, self._strays = self._strays[np.argsort(self.world.seeds[self._strays])], NO_ROWS
            self._choose(np.r_[strays, rows], np.r_[np.full(len(strays), NONE), jams])

    def _forget_spent_vias(self) -> None:
        rows, congestion = self._diverted, self.world.part(Congestion)
        is_kept = have_yet_to_pass(self.world.people.minds, congestion.pool, rows, self.vias[rows])
        is_kept &= congestion.are_routed(rows) & (lengths_of(self._aims(rows) - self._goals[rows]) < SAME_GOAL)
        self.vias[rows[~is_kept]], self._diverted = NONE, rows[is_kept]

    def _held_up(self) -> tuple[np.ndarray, np.ndarray]:
        """Who chooses, and the portal of each one's jam. Those who stand to lose most, at the back, come first."""
        congestion, rows = self.world.part(Congestion), self.world.steering.present
        if not (is_jammed := count_held_up(congestion.queues, self.world.people, rows) >= JAM).any():
            return NO_ROWS, NO_ROWS
        rows = rows[self._free_at[rows] <= self.world.time].astype(np.int64)
        rows = rows[congestion.are_routed(rows) & (self.world.people.minds["chosen"][rows] == 0)]
        delays, portals = congestion.delays(rows, is_jammed)
        at = np.flatnonzero((delays > self.patiences[rows]) & ~self.world.people.minds["lost"][rows])
        at = at[np.lexsort((self.world.seeds[rows[at]], -delays[at]))]
        at = at[self._have_rivals(rows[at], portals[at])][: CHOOSERS + int(CHOOSERS_SHARE * len(self.vias))]
        self._free_at[rows[at]] = self.world.time + RETHINK
        return rows[at], portals[at]

    def _have_rivals(self, rows: np.ndarray, portals: np.ndarray) -> np.ndarray:
        found = np.zeros(len(rows), bool)
        for kind, at in each_value(self._kinds[rows]):
            jams, which = np.unique(portals[at], return_inverse=True)
            found[at] = np.array([len(self._rivals_of(kind, portal)) > 0 for portal in jams.tolist()])[which]
        return found

    def _rivals_of(self, kind: int, portal: int) -> np.ndarray:
        if (kind, portal) not in self._rivals:
            subdivision, gates = self.world.steering.ground.subdivision, self.world.part(Congestion).queues.gates
            self._rivals[kind, portal] = rivals_of(subdivision, gates, portal, self._widths[kind])
        return self._rivals[kind, portal]

    def _choose(self, rows: np.ndarray, jams: np.ndarray) -> None:
        """Between the plain route, that by the via, and those round the portal of each one's jam, if it has one."""
        congestion, routing = self.world.part(Congestion), self.world.steering.routing
        for kind, at in each_value(self._kinds[rows]):
            each, vias = self._options(kind, rows[at], jams[at])
            routes, is_own = self._routes(each, vias), vias == self.vias[each]
            best = congestion.soonest(each, routes, is_own, self.patiences[each])
            changed = each[best[~is_own[best]]]
            self._free_at[changed], self._goals[changed] = self.world.time + COMMITMENT, self._aims(changed)
            if len(given := best[~is_own[best] | self.world.people.minds["lost"][each[best]]]):
                routing.give(each[given], routes._replace(rows=routes.rows[given]), may_be_cut=True)
            self.vias[each[best]] = vias[best]
            self._diverted = np.union1d(self._diverted, changed)

    def _options(self, kind: int, rows: np.ndarray, jams: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A row and a via for each, with an agent's together."""
        places, vias = [np.arange(len(rows))] * 2, [np.full(len(rows), NONE), self.vias[rows]]
        for jam, at in each_value(jams):
            rivals = self._rivals_of(kind, jam) if jam != NONE else jams[:0]
            places.append(places[0][at].repeat(len(rivals)))
            vias.append(np.tile(rivals, len(places[0][at])))
        pairs = np.unique((np.concatenate(places) << 32) + np.concatenate(vias) - NONE)
        return rows[pairs >> 32], (pairs & 0xFFFFFFFF) + NONE

    def _routes(self, rows: np.ndarray, vias: np.ndarray) -> Routes:
        """By way of each via, which is NONE for the plain route."""
        congestion, (bodies, _, _, intents) = self.world.part(Congestion), self.world.people
        edges, shift, at = congestion.queues.edges, congestion.shift_of(rows, "cell"), np.flatnonzero(vias != NONE)
        portals, each = edges[vias[at]], np.r_[rows, rows[at]]
        starts = Ends(bodies["cell"][each], points_of(bodies, each))
        ends, first_legs = Ends(intents["cell"][each], self._aims(each)), slice(len(rows), None)
        starts.cells[at], ends.cells[first_legs] = portals["beyond"], edges["beyond"][portals["twin"]]
        starts.points[at] = ends.points[first_legs] = lines_of(portals).mean(axis=1)
        legs = congestion.plan(each, *(Ends(cells - np.int32(shift), points) for cells, points in (starts, ends)))
        return _joined(legs, at, np.array([vias[at], portals["twin"]]) - congestion.shift_of(rows, "edge"))

    def _aims(self, rows: np.ndarray) -> np.ndarray:
        return points_of(self.world.people.intents, rows)


def _kinds_of(world: World) -> tuple[np.ndarray, np.ndarray]:
    """For each agent a number that is the same for those whose routes one hierarchy plans; and each kind's width."""
    routing, radii = world.steering.routing, world.members["radius"].astype(float)
    sizes = np.zeros(len(radii), np.int64)
    for home, at in each_value(routing.homes):
        sizes[at] = 2 * routing.floors[home].planner.sizes(radii[at])
    kinds, firsts = distinct(routing.homes, sizes)
    return kinds, 2 * most(kinds, radii, len(firsts))


def _joined(legs: Routes, at: np.ndarray, portals: np.ndarray) -> Routes:
    """Put the last legs, and then a portal each, before some of the others. (2, N) `portals` has their twins too.

    A route that would turn back at its portal, or take a link or be cut short before it, is none.
    """
    count = len(legs.rows) - len(at)
    routes, before = legs.rows[:count].copy(), legs.rows[count:]
    firsts, sizes = np.zeros((2, count, 3), np.int64)
    firsts[at, 0], sizes[at, 0] = before["first"], before["end"] - before["first"]
    firsts[at, 1], sizes[at, 1] = len(legs.steps) + np.arange(len(at)), 1
    firsts[:, 2], sizes[:, 2] = routes["first"], routes["end"] - routes["first"]
    taken, bounds = spans(firsts.ravel(), sizes.ravel()), bounds_of(sizes.sum(axis=1))
    steps = np.r_[legs.steps, portals[0]].astype(np.int32)[taken]
    pins = np.r_[legs.pins, np.full(len(at), np.nan)].astype(np.float32)[taken]
    routes["first"], routes["end"] = bounds[:-1], bounds[1:]
    routes["cost"][at] = np.where(sizes[at, 0] < LEG, routes["cost"][at] + before["cost"], NEVER)
    (owners, parts), twins = np.divmod(owners_of(sizes.ravel()), 3), np.full(count, np.inf)
    twins[at] = portals[1]
    routes["cost"][owners[(steps == twins[owners]) | ((steps < 0) & (parts == 0))]] = NEVER
    return Routes(routes, steps, pins)


@action(lasts=True)
def bear_queues(call: Call, patience: Number) -> None:
    """Keep to a gate or a door on the way, unless another saves so many seconds. Without this action it is 2."""
    call.world.part(Gates).set_patience(call, patience)
