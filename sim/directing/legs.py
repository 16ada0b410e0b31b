"""Drives the legs: keeps each agent's one order, and has a Move carry it out whenever the body is free to."""

from typing import Any

import numpy as np

from ..behavior.runs import Call
from ..floor.cells import NONE
from ..jit import Rows
from ..paths import Ends
from ..steering.orders import Orders
from ..steering.state import ABSENT, CARRIED, LEAVING
from ..steering.stopping import ON_THE_SPOT
from .driver import Driver, World
from .footing import Footing, lengths_of
from .moves.move import NEVER, Move, Stand, coasted
from .outcomes import DONE, FAILED, UNDER_WAY, end_plain_walks
from .reports import NO_FLOOR
from .targets import each_value

GRACE, GRACE_STEPS = 0.3, 3  # seconds, and steps at the least, for which an order outlasts its state
SPRAWL = 0.6  # m by which a body's disc grows for each metre that its middle is from its feet

WISH = np.dtype(  # what was last asked of an agent's legs
    [
        ("move", np.int32),  # an index into Legs.moves
        ("owner", np.int32),  # the machine that asked, until it leaves its state; then NONE
        ("target", np.float64),
        ("speed", np.float64),  # m/s; at 0, the Move's choice
        ("reach", np.float64),  # m: how near to go, a gap or a radius
        ("pause", np.float64),  # s
        ("stops", np.bool_),
    ],
    align=True,
)
NO_WISH = np.array([(0, NONE, 0, 0, 0, 0, False)], WISH)


class Legs(Driver):
    """An order is a wish that has been taken up. The same wish again leaves it as it is, done or not."""

    rank, bit = 20, 1

    def __init__(self, world: World) -> None:
        super().__init__(world)
        count, self.orders = len(world.members), Orders(world.steering)
        self.wishes: Rows = NO_WISH.repeat(count)
        self.current: Rows = self.wishes.copy()
        self.outcomes = np.full(count, DONE, np.int8)
        self.is_new, self.is_fresh = np.zeros((2, count), bool)  # never begun; and to be begun, or begun again
        self.is_lent = np.zeros(count, bool)  # another driver gives its orders
        self.is_plain = np.zeros(count, bool)  # on the way to its own goal, with nothing to see to there
        self.is_milling = np.zeros(count, bool)  # it soon goes elsewhere if it is held up, so that is no problem
        self.is_lying = np.zeros(count, bool)
        self.seats = np.full(count, np.nan, complex)  # in plan, of those who sit: their bodies stay where they stood
        self.is_stranded = world.members["is_stranded"].copy()  # it has no floor, and is pinned for good
        self.pins = np.full(count, -np.inf)  # s
        self.moves: list[Move] = [Stand(self)]
        self._changes, self._alarms = np.full((2, count), NEVER)  # steps: to take up the wish, and to see to the order
        self._next, self._leaving = NEVER, np.zeros(0, np.int64)
        self._grace = max(round(GRACE * world.clock.rate), GRACE_STEPS)
        self._owners, self._arrivals = self.wishes["owner"], world.people.minds["has_arrived"]
        stays, owners = world.people.intents["stays"], self.current["owner"]
        self._plain_walks = self._arrivals, self.is_plain, stays, owners, self.outcomes

    # For other drivers

    def is_still(self, rows: np.ndarray) -> np.ndarray:
        """Whether each stands still on the floor. Pin them before they sprawl."""
        return self.orders.is_still(rows)

    def pin(self, rows: np.ndarray, until: np.ndarray | float) -> None:
        """Stop, and stay put until a time at least, whatever is asked. Then the disc is gathered, and orders go on."""
        self.unpin(rows, np.maximum(self.pins[rows], until))

    def unpin(self, rows: np.ndarray, at: np.ndarray | float) -> None:
        """End a pin at a time, even one that was for good."""
        self.pins[rows] = at
        loose = rows[self.is_still(rows) & ~self.world.steering.is_held[rows]]
        self.orders.place(loose, self.orders.places(loose), self.world.people.bodies["heading"][loose])
        self.restart(rows)

    def place(self, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        """Put agents who are entering on spots. Unless they are pinned, they then take up their orders."""
        self.orders.place(rows, spots, facings)
        self.restart(rows)

    def lend(self, rows: np.ndarray) -> None:
        """Let another driver give `orders`, until it clears `is_lent` and calls `restart`."""
        self.is_lent[rows], self.is_plain[rows] = True, False

    def sprawl(self, footing: Footing, rows: np.ndarray, offsets: np.ndarray) -> None:
        """Have others keep clear of bodies whose middles are at offsets from their feet, as far as that is floor."""
        places = self.orders.places(rows)
        middles = footing.toward(places, offsets)
        growth = SPRAWL * lengths_of(middles.points - places.points)
        self.orders.sprawl(rows, middles, self.world.members["radius"][rows] + growth)

    def restart(self, rows: np.ndarray) -> None:
        """Have agents whom something else has moved or stopped take up their orders again."""
        self.is_fresh[rows], self.is_plain[rows], self.is_milling[rows] = True, False, False
        self.wake(rows, 0)

    # For actions and Moves

    def number_of(self, kind: type[Move]) -> int:
        if kind not in (kinds := [type(move) for move in self.moves]):
            self.moves.append(kind(self))
            return len(kinds)
        return kinds.index(kind)

    def ask(self, call: Call, kind: type[Move], is_idle: Any = False, **fields: Any) -> None:
        """`fields` are those of WISH. What `is_idle` lets the last order's grace run out: it may be asked again."""
        rows, step, wishes = call.rows, self.world.clock.step, np.zeros(len(call), WISH)
        wishes["move"], wishes["owner"] = self.number_of(kind), call.owner
        for name, values in fields.items():
            wishes[name] = values
        self.wishes.put(rows, wishes)
        self._next, changes = step, self._changes[rows]
        self._changes[rows] = np.where(is_idle & (changes != NEVER), changes, step)
        if kind.ends:
            self.begin(call)

    def order(self, rows: np.ndarray, kind: type[Move]) -> None:
        """Give agents who have no behaviors left a Move that needs no target."""
        self.wishes.put(rows, NO_WISH)
        self.wishes["move"][rows] = self.number_of(kind)
        self._changes[rows] = self._next = self.world.clock.step

    def wake(self, rows: np.ndarray, steps: np.ndarray | int) -> None:
        """See to orders again after some steps."""
        self._alarms[rows], self._next = self.world.clock.step + steps, self.world.clock.step

    def end(self, rows: np.ndarray, has_failed: bool = False, cause: str = "", kind: str = "NO_WAY") -> None:
        """Orders are done, or have failed, and are then reported if there is a cause."""
        self.outcomes[rows], owners = FAILED if has_failed else DONE, self.current["owner"][rows]
        rows, owners = rows[owners != NONE], owners[owners != NONE]
        self.complete(owners, rows, has_failed)
        for owner, at in each_value(owners) if cause else ():
            self.world.reports.note(owner, rows[at], kind, cause)

    def dismiss(self, rows: np.ndarray) -> None:
        """Have agents leave the shot, as soon as they are on the floor."""
        self._leaving, self._owners[rows] = np.concatenate([self._leaving, rows]), NONE
        self._changes[rows] = self._alarms[rows] = NEVER

    # As a Driver

    def observe(self) -> None:
        """Most arrivals end a plain walk, which takes one compiled call."""
        self.orders.glide()
        if end_plain_walks(*self._plain_walks, self.world.pending, self.bit):
            rows = self._arrivals.nonzero()[0]
            self._arrivals[rows], rows = False, rows[~(self.is_fresh[rows] | self.is_lent[rows])]
            for number, at in each_value(self.current["move"][rows]):
                self.moves[number].arrive(rows[at])

    def end_state(self, owner: int, rows: np.ndarray) -> None:
        if len(rows := rows[self._owners[rows] == owner]):
            step = self.world.clock.step + self._grace
            self.wishes.put(rows, NO_WISH)
            self.current["owner"][rows] = NONE
            self._changes[rows], self._next = np.minimum(self._changes[rows], step), min(self._next, step)

    def commit(self) -> None:
        if len(self._leaving):
            statuses = self.world.people.bodies["status"][self._leaving]
            self.orders.remove(self._leaving[statuses > ABSENT])
            self._leaving = self._leaving[statuses == CARRIED]
        if (step := self.world.clock.step) >= self._next:
            if len(rows := (self._changes <= step).nonzero()[0]):
                self._take_up(rows)
            if len(rows := (self._alarms <= step).nonzero()[0]):
                self._see_to(rows)
            self._next = int(min(self._changes.min(), self._alarms.min()))
        self.orders.advance()

    def _take_up(self, rows: np.ndarray) -> None:
        wishes, old, outcomes = self.wishes.take(rows), self.current.take(rows), self.outcomes[rows]
        is_new = (wishes["move"] != old["move"]) | (wishes["target"] != old["target"])
        is_new |= (wishes["stops"] != old["stops"]) | ((outcomes > DONE) & (wishes["owner"] != old["owner"]))
        self.current.put(rows, wishes)
        self._changes[rows], new = NEVER, rows[is_new]
        self.outcomes[new], self.is_new[new] = UNDER_WAY, True
        self.restart(new)
        if len(new) < len(rows):
            is_over = ~is_new & (outcomes != UNDER_WAY) & (wishes["owner"] != NONE)
            self.complete(wishes["owner"][is_over], rows[is_over])
            self.end(rows[is_over & (outcomes == FAILED)], has_failed=True)
            retuned = rows[~is_new & ((wishes["speed"] != old["speed"]) | (wishes["reach"] != old["reach"]))]
            for number, at in each_value(self.current["move"][retuned]):
                self.moves[number].retune(retuned[at])

    def _see_to(self, rows: np.ndarray) -> None:
        statuses, self._alarms[rows] = self.world.people.bodies["status"][rows], NEVER
        is_free = (statuses > ABSENT) & (statuses != LEAVING) & ~self.is_lent[rows]
        self._alarms[rows[statuses == CARRIED]] = self.world.clock.step + 1
        if (is_stranded := is_free & self.is_stranded[rows]).any():
            self._refuse(rows[is_stranded])
            rows, is_free = rows[~is_stranded], is_free[~is_stranded]
        if (is_pinned := self.pins[rows] > self.world.time).any():
            self._keep(rows[is_free & is_pinned])
        rows = rows[is_free & ~is_pinned]
        for crowd, at in each_value(self.world.crowds[rows]):
            for number, some in each_value(self.current["move"][own := rows[at]]):
                self.moves[number].see_to(crowd, own[some])

    def _refuse(self, rows: np.ndarray) -> None:
        """Those who are stranded do only what keeps them where they are."""
        ways = self.world.targets.places(self.current["target"][rows], rows) - self.orders.places(rows).points
        is_done = np.array([move.is_in_place for move in self.moves])[self.current["move"][rows]]
        is_done |= lengths_of(ways) < ON_THE_SPOT
        self.end(rows[is_done])
        self.end(rows[~is_done], True, NO_FLOOR)

    def _keep(self, rows: np.ndarray) -> None:
        """Those who are pinned hold."""
        steps = np.ceil(np.minimum((self.pins[rows] - self.world.time) * self.world.clock.rate, NEVER // 2))
        self.wake(rows, steps.astype(np.int64))
        loose = rows[~self.world.steering.is_held[rows]]
        for crowd, at in each_value(self.world.crowds[loose]):
            spots = coasted(self.orders, self.world.footing_of(crowd), loose[at])
            self.orders.stop(loose[at], spots, self.world.people.bodies["heading"][loose[at]])
        for number, at in each_value(self.current["move"][rows]):
            self.moves[number].stay(rows[at])
