"""Following: keeping to a leader, and taking another when that one leaves."""

from typing import Any

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, action
from ...floor.arrays import distinct
from ...jit import Rows
from ...paths import Ends, select
from ..footing import Footing
from ..legs import Legs
from ..outcomes import FAILED
from ..targets import Sort, parts_of
from .move import MOST_SPEED, Move
from .pacing import BEAT, ELBOW_ROOM, FOLLOWER, HALT, WATCH, Train, deal_stations, pace, renew
from .venues import dropped, nearest_floor

DEALING = 4  # beats between two deals of stations
TIE = 1e-12  # m or radians, for each ordinal


class Follow(Move):
    def __init__(self, legs: Any) -> None:
        super().__init__(legs)
        self.followers: Rows = np.zeros(len(self.bodies), FOLLOWER)
        self.followers["speed"], self.followers["tie"] = (
            self.world.members["speed"],
            TIE * self.world.members["ordinal"],
        )
        self._radii = np.maximum(self.world.members["radius"], self.world.members["length"] / 2)
        self._dealing = DEALING * self.world.clock.steps(BEAT)

    def prepare(self, crowd: int, rows: np.ndarray) -> None:
        self.followers["leader"][rows] = 0

    def begin(self, crowd: int, rows: np.ndarray) -> None:
        self.followers["aim"][rows] = np.nan
        self.retune(rows)
        self.steer(crowd, rows)

    def retune(self, rows: np.ndarray) -> None:
        followers, orders = self.followers, self.legs.current
        followers["gap"][rows], followers["top"][rows] = (
            orders["reach"][rows],
            np.minimum(orders["speed"][rows], MOST_SPEED),
        )

    def steer(self, crowd: int, rows: np.ndarray) -> None:
        if len(rows := self._with_leaders(crowd, rows)) == 0:
            return
        self.later(rows, BEAT)
        train = self._train(footing := self.world.footing_of(crowd), rows)
        pitch = 2 * float(self._radii.take(rows).max()) + ELBOW_ROOM
        deal_stations(self.followers, train, pitch, self.world.clock.step % self._dealing == 0)
        deeds, speeds, offsets = pace(self.followers, train, self.bodies, footing.piece.subdivision, self.world.time)
        self.halt(crowd, rows.compress(deeds == HALT))
        if len(at := (deeds == WATCH).nonzero()[0]):
            self.watch(crowd, rows[at], (train.there.points - train.here.points).take(at, axis=0))
        aims = footing.toward(train.there, offsets)
        if len(at := renew(self.followers, train, self.world.people, deeds, speeds, aims)):
            self.orders.steer(rows[at], select(aims, at), speeds[at])

    def _with_leaders(self, crowd: int, rows: np.ndarray) -> np.ndarray:
        """One keeps a leader until that leaves, and then takes the nearest other. With none, the order fails."""
        targets, leaders, rows = self.world.targets, self.followers["leader"], rows[self.legs.outcomes[rows] != FAILED]
        if len(lost := rows[targets.single(leaders[rows], rows) == 0]):
            leaders[lost], self.followers["radius"][lost] = targets.single(self.legs.current["target"][lost], lost), 0
            self.followers["seen"][lost] = targets.places(leaders[lost], lost)[:, :2]
            self.legs.end(alone := lost[leaders[lost] == 0], has_failed=True)
            self.halt(crowd, alone)
            return rows[leaders[rows] != 0]
        return rows

    def _train(self, footing: Footing, rows: np.ndarray) -> Train:
        """The floor is found once for each leader, and again for any follower who has no way there."""
        here, (groups, firsts) = self.orders.places(rows), distinct(self.followers["leader"][rows])
        sorts, people = parts_of(leaders := self.followers["leader"][rows[firsts]])
        places, people = self.world.targets.places(leaders, rows[firsts]), people * (sorts == Sort.AGENT)
        wishes = np.hypot(self.minds["wish_x"][people], self.minds["wish_y"][people])
        there = Ends(*(column.take(groups, axis=0) for column in dropped(footing, places)))
        if len(at := np.flatnonzero(~footing.leads(here.cells, there.cells))):
            there.cells[at], there.points[at] = nearest_floor(footing, places[groups[at]], select(here, at))
        return Train(rows, here, there, groups, places, np.where(sorts == Sort.AGENT, wishes, np.inf))


@action(needs=("legs",))
def follow(call: Call, target: Target, gap: Number = 1.5, speed: Number = 0) -> None:
    """Keep so many metres behind a person or an object, at its pace, and stand when it does. Many spread out.

    A speed above 0 is the most that one goes. Of several, the nearest is kept to. It fails when none is left.
    """
    call.world.part(Legs).ask(call, Follow, target=target, reach=gap, speed=speed)
