"""Lets those in whose time has come, where there is room and, if they are shy of it, the camera does not look."""

import numpy as np

from .casting.scatter import STOREY, pick_spaced
from .directing.director import Director
from .directing.driver import NO_ROWS
from .directing.offstage.camera import Lens
from .draws import bits
from .floor.cells import NONE
from .jit import Rows, kernel
from .paths import Ends, select
from .points import points_of
from .recording import Problem, cases_of
from .steering.grid import Grid, within_gap
from .steering.long.spines import toward_spine
from .steering.state import ABSENT, SETTLED
from .words import people

EARLY = 1e-4  # seconds: settings come in single precision
ENTRY_GAP = 0.1  # m between one who appears and anyone else
FASTEST = 10.0  # m/s: the grid has people where they were a step ago
TRIES = 8  # places of its source that one who may try others tries on a step
MOST_RETRIED = 1024  # of those who have been refused, on one step
GRACE, DELAYED = 1.0, 3.0  # seconds of waiting to enter that are no problem: at the shot's end, and at an emitter
NEARBY = 2.0  # m from a mate's start within which one of a party takes another place
OTHER_PLACE = 110  # what a draw is for


class Entrances:
    """Its cost on a step is that of the people who are due."""

    def __init__(self, world: Director) -> None:
        self.world, members = world, world.members
        rows = np.flatnonzero(members["start_cell"] != NONE)
        self.queue = rows[np.argsort(members["due"][rows], kind="stable")]
        self.dues, self.called = members["due"][self.queue], 0  # how many of the queue have been due
        self.refused = NO_ROWS  # in the order of the queue
        self.was_seen = np.zeros(len(members), bool)  # at each place that it last tried
        self.parties = np.unique(members["crowd"] + 1j * members["party"], return_inverse=True)[1]
        self.meetings = np.full((self.parties.max(initial=0) + 1, 3), np.nan)  # by party: where its latest came in

    def revise(self) -> None:
        """Some who are not yet due are due at other times."""
        self.queue = self.queue[np.lexsort((self.queue, self.world.members["due"][self.queue]))]
        self.dues = self.world.members["due"][self.queue]

    @property
    def is_done(self) -> bool:
        return self.called == len(self.queue) and len(self.refused) == 0

    def let_in(self, step: int) -> np.ndarray:
        """Gives the rows of those who appear."""
        if self.is_done:
            return NO_ROWS
        self.world.clock.step, first = step, self.called
        self.called = int(self.dues.searchsorted(self.world.time + EARLY))
        unasked = max(first, int(self.dues.searchsorted(0)))
        rows, due, refused = self.queue[first:unasked], self.queue[unasked : self.called], self.refused
        if len(due) or len(refused):
            turns = len(refused) // MOST_RETRIED + 1
            admitted = self._admitted(np.r_[refused[step % turns :: turns], due], rows)
            rows, waiting = np.r_[rows, admitted], np.r_[refused, due]
            self.refused = waiting[~np.isin(waiting, admitted)]
        self.world.people.bodies["status"][rows] = SETTLED
        self.meetings[self.parties[rows]] = self.world.members["start"][rows]
        return rows

    def problems(self, columns: np.ndarray) -> tuple[Problem, ...]:
        world, found = self.world, []
        waits = np.where(world.entries < 0, np.nan, world.entries / world.clock.rate - world.members["due"])
        shut_out = self.refused[world.members["due"][self.refused] < world.time - GRACE]
        for crowd in world.shot.crowds if world.shot else ():
            is_own, emits = world.crowds == crowd.key, crowd.entrance.settings.emits
            own, able = shut_out[is_own[shut_out]], np.count_nonzero(is_own & (world.entries >= 0))
            slower = "lower its Rate or lengthen its bursts" if emits else "lengthen Enter Over"
            for rows, kind, what, remedy in (
                (own[~self.was_seen[own]], "NO_ROOM", "never found room to enter", f"enlarge the source, or {slower}"),
                (own[self.was_seen[own]], "IN_VIEW", "never found a place out of view", "move or enlarge the source"),
            ):
                if len(rows):
                    message = f'{people(len(rows))} of "{crowd.name}" {what} ({able:,} can): {remedy}'
                    place = tuple((world.members["start"][rows[0]] + world.origin).tolist())
                    found.append(Problem(crowd.name, kind, len(rows), message, place=place))
            late = np.flatnonzero(is_own & (waits > DELAYED) & (world.entries > world.clock.lead) & ~self.was_seen)
            if emits and len(late):
                what = f'{people(len(late))} of "{crowd.name}" entered up to {waits[late].max():.0f} s late'
                message = f"{what} ({able - len(late):,} can on time): enlarge the source, or {slower}"
                cases = cases_of(columns[late], world.entries[late] - world.clock.lead)
                found.append(Problem(crowd.name, "LATE", len(late), message, cases))
        return tuple(found)

    def _admitted(self, rows: np.ndarray, placed: np.ndarray) -> np.ndarray:
        """`placed` are those who appear on this step unasked."""
        world, steering, bodies = self.world, self.world.steering, self.world.people.bodies
        owners, places = self._places(rows)
        is_seen = self._seen(rows[owners], places.points)
        self.was_seen[rows[owners]] = np.bincount(owners, ~is_seen, len(rows))[owners] == 0
        comers = bodies.take(rows[owners])
        comers["x"], comers["y"], comers["z"] = places.points.T
        comers["radius"] += steering.halves[rows[owners]]  # whichever way they come to face
        found = np.empty(len(bodies) + 1, np.uint32)
        is_free = _are_free(
            steering.grid, bodies, steering.spines, comers, ENTRY_GAP + FASTEST / world.clock.rate, found
        )
        if world.steering.routing.stops:
            is_free &= self._have_floor(rows[owners], places.points)
        has_seat = np.isfinite(world.members["seat"][rows[owners], 0])  # which is always free
        seated = rows[owners[has_seat & ~is_seen]]
        if len(at := np.flatnonzero(is_free & ~is_seen & ~has_seat)) == 0:
            return seated
        standing = bodies.take(others := np.r_[placed, steering.carried])
        points = np.r_[points_of(standing), places.points[at]]
        radii = np.r_[standing["radius"] + steering.halves[others] + ENTRY_GAP, comers["radius"][at]]
        at = at[pick_spaced(points, radii, len(standing), len(rows), 0.0, len(points), owners[at])[0] - len(standing)]
        self._start_at(rows[owners[at]], select(places, at))
        return np.r_[seated, rows[owners[at]]]

    def _have_floor(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Whether the floor is at each point now, with no moving thing on it."""
        routing, have = self.world.steering.routing, np.ones(len(rows), bool)
        for number, floor in enumerate(routing.floors):
            at = np.flatnonzero((routing.homes[rows] == number) & ~self.world.members["flies"][rows])
            have[at] = floor.world.locate(points[at])[0] != NONE
        return have

    def _places(self, rows: np.ndarray) -> tuple[np.ndarray, Ends]:
        """Each one's own start, and then other places of its source, with the index of whose each is."""
        world, own = self.world, self.world.members[["start_cell", "start", "seed", "party", "due"]][rows]
        owners, cells, points = [np.arange(len(rows))], [own["start_cell"]], [own["start"]]
        may_move = (own["party"] == 0) | self.was_seen[rows] | (own["due"] < world.time - GRACE)
        for crowd, doorways in world.cast.doorways.items():
            if len(at := np.flatnonzero(may_move & (world.crowds[rows] == crowd))) and len(doorways.cells):
                tries, regions = np.arange(TRIES)[:, None], world.footing_of(crowd).regions
                picks = (
                    bits(own["seed"][at], OTHER_PLACE, world.clock.sample % 2**31, tries) % len(doorways.cells)
                ).ravel()
                at = np.tile(at, TRIES)
                is_joined = regions[doorways.cells[picks]] == regions[own["start_cell"][at]]
                owners.append(at[is_joined])
                cells.append(doorways.cells[picks[is_joined]])
                points.append(doorways.points[picks[is_joined]])
        whose, places = np.concatenate(owners), Ends(np.concatenate(cells), np.concatenate(points))
        is_kept = self._keeps_party(rows, may_move, whose, places.points)
        return whose[is_kept], select(places, is_kept)

    def _keeps_party(
        self, rows: np.ndarray, may_move: np.ndarray, owners: np.ndarray, points: np.ndarray
    ) -> np.ndarray:
        """A party comes side by side if it can. If not, one of it finds a place, and the rest come near that."""
        parties = self.parties[rows]
        _, firsts, inverse = np.unique(parties, return_index=True, return_inverse=True)
        may_lead = (firsts[inverse] == np.arange(len(rows))) | ~np.isin(parties, parties[may_move])
        ways = np.linalg.norm(points - self.meetings[parties[owners]], axis=1)
        is_bound = (self.world.members["party"][rows] != 0) & np.isin(
            self.world.crowds[rows], [*self.world.cast.doorways]
        )
        return ~is_bound[owners] | np.where(np.isnan(ways), may_lead[owners], ways < NEARBY)

    def _seen(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Nobody is seen to appear on the first frame."""
        world = self.world
        if not (world.shot and world.shot.camera) or world.clock.sample <= 0:
            return np.zeros(len(rows), bool)
        is_seen = world.part(Lens).is_shy(rows)
        is_seen[is_seen] = world.part(Lens).sees(rows[is_seen], points[is_seen])
        return is_seen

    def _start_at(self, rows: np.ndarray, places: Ends) -> None:
        members, (bodies, _, _, intents) = self.world.members, self.world.people
        for state in (bodies, intents):
            state["cell"][rows] += places.cells - members["start_cell"][rows]
            state["x"][rows], state["y"][rows], state["z"][rows] = places.points.T
        members["start_cell"][rows], members["start"][rows] = places


@kernel
def _are_free(grid: Grid, bodies: Rows, spines: Rows | None, comers: Rows, gap: float, found: np.ndarray) -> np.ndarray:
    is_free = np.ones(len(comers), np.bool_)
    for index, comer in enumerate(comers):
        for row in found[: within_gap(grid, comer, gap, found)]:
            body = bodies[row]
            x, y = toward_spine(spines, row, body.x - comer.x, body.y - comer.y)
            reach = body.radius + comer.radius + ENTRY_GAP
            if body.status != ABSENT and x * x + y * y < reach * reach and abs(body.z - comer.z) < STOREY:
                is_free[index] = False
    return is_free
