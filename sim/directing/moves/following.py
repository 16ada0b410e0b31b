"""Following: each follower has a station on an arc behind its leader, and paces itself to keep it."""

from typing import Any

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, action
from ...floor.arrays import ranks_of
from ...floor.cells import NONE
from ...paths import Ends, select
from ...rigs.angles import shortest
from ...steering.state import WALKING
from ..footing import Footing, along, heading
from ..legs import Legs
from ..outcomes import FAILED
from ..targets import Sort, parts_of
from .move import Move
from .venues import dropped, nearest_floor

BEAT = 0.3  # seconds between two looks at the leader
ARC = 2.4  # radians over which followers spread, so that the leader has a way out
ELBOW_ROOM = 0.35  # m between two followers
LEAD = 1.5  # seconds of the leader's velocity by which one aims ahead of one's station
CATCHING_UP = 1.5  # seconds over which a lag is made good
HASTE = 1.3  # times one's own speed or the leader's, at the most
MOVING, AMBLE = 0.3, 0.6  # m/s: over which a leader moves, and at which one closes up to one who does not
SLACK = 0.8  # m that the leader may draw away before one who stands sets off
SHIFT, SHIFT_SHARE = 0.6, 0.15  # m, and a share of the way, that an aim moves before a new route is planned
LANE, ONCOMING = 0.9, 3.0  # m to the side and ahead that are cleared for a leader who turns back
STOREY = 1.5  # m of height


class Follow(Move):
    def __init__(self, legs: Any) -> None:
        super().__init__(legs)
        count = len(self.bodies)
        self.leaders, self.radii = np.zeros((2, count))  # targets; and m from the leader to each one's arc
        self.seen, self.seen_at = np.zeros((count, 3)), np.zeros(count)  # the leader's place, and the time of that
        self.aims = np.zeros((count, 3))  # of the routes

    def prepare(self, crowd: int, rows: np.ndarray) -> None:
        self.leaders[rows] = 0

    def begin(self, crowd: int, rows: np.ndarray) -> None:
        self.aims[rows] = np.nan
        self.steer(crowd, rows)

    def steer(self, crowd: int, rows: np.ndarray) -> None:
        rows = self._with_leaders(crowd, rows)
        if len(rows) == 0:
            return
        self.later(rows, BEAT)
        footing, here = self.world.footing_of(crowd), self.orders.places(rows)
        places = self.world.targets.places(self.leaders[rows], rows)
        velocities = self._velocities(rows, places)
        leaders = self._floor_at(footing, rows, places, here)
        self.halt(crowd, rows[~(is_led := leaders.cells != NONE)])
        if is_led.any():
            self._keep_up(crowd, rows[is_led], select(here, is_led), select(leaders, is_led), velocities[is_led])

    def _velocities(self, rows: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Of the leaders. A person shows that they mean to stop before they have."""
        velocities = (places - self.seen[rows]) / np.maximum(self.world.time - self.seen_at[rows], BEAT / 2)[:, None]
        self.seen[rows], self.seen_at[rows], velocities[:, 2] = places, self.world.time, 0
        sorts, people = parts_of(self.leaders[rows])
        at, people = sorts == Sort.AGENT, people[sorts == Sort.AGENT]
        wishes = np.hypot(self.minds["wish_x"][people], self.minds["wish_y"][people])
        velocities[at] *= np.minimum(wishes / np.maximum(np.linalg.norm(velocities[at], axis=1), 1e-9), 1)[:, None]
        return velocities

    def _with_leaders(self, crowd: int, rows: np.ndarray) -> np.ndarray:
        """One keeps a leader until that leaves, and then takes the nearest other. With none, the order fails."""
        targets, rows = self.world.targets, rows[self.legs.outcomes[rows] != FAILED]
        if len(lost := rows[targets.single(self.leaders[rows], rows) == 0]):
            self.leaders[lost] = targets.single(self.legs.current["target"][lost], lost)
            self.seen[lost], self.radii[lost] = targets.places(self.leaders[lost], lost), 0
            self.legs.end(alone := lost[self.leaders[lost] == 0], has_failed=True)
            self.halt(crowd, alone)
        return rows[self.leaders[rows] != 0]

    def _keep_up(self, crowd: int, rows: np.ndarray, here: Ends, leaders: Ends, velocities: np.ndarray) -> None:
        footing, offsets = self.world.footing_of(crowd), here.points - leaders.points
        gaps, paces = np.linalg.norm(offsets, axis=1), np.linalg.norm(velocities, axis=1)
        is_moving, is_walking = paces > MOVING, self.bodies["status"][rows] == WALKING
        sees = (footing.free_share(leaders, here.points) == 1) & (np.abs(offsets[:, 2]) < STOREY)
        stations = self._stations(rows, offsets, gaps)
        aims = footing.toward(leaders, (stations + LEAD * velocities * is_moving[:, None]) * sees[:, None])
        lags, own = gaps - self.radii[rows], self.world.members["speed"][rows]
        speeds = np.where(is_moving, paces + lags / CATCHING_UP, AMBLE + np.maximum(lags, 0) / CATCHING_UP)
        speeds = np.where(sees, speeds, np.maximum(speeds, np.maximum(paces, own)))
        tops = self.legs.current["speed"][rows]
        speeds = np.minimum(speeds, np.where(tops > 0, self.speeds(rows), HASTE * np.maximum(own, paces)))
        is_oncoming = sees & is_moving & ((velocities * offsets).sum(axis=1) > paces * gaps / 2) & (lags < ONCOMING)
        rests = np.where(is_walking, is_moving & (speeds < MOVING), lags < np.where(is_moving, 0, SLACK))
        rests = (sees & rests) | is_oncoming
        if len(at := np.flatnonzero(is_oncoming)):
            is_in_way, spots = _out_of_lane(footing, select(here, at), offsets[at], velocities[at])
            at = at[is_in_way]
            (aims.cells[at], aims.points[at]), speeds[at], rests[at] = select(spots, is_in_way), own[at], False
        self.halt(crowd, rows[rests & is_moving])
        self.watch(crowd, rows[rests & ~is_moving], -offsets[rests & ~is_moving])
        self._make_for(rows[~rests], select(here, ~rests), select(aims, ~rests), speeds[~rests], is_moving[~rests])

    def _floor_at(self, footing: Footing, rows: np.ndarray, places: np.ndarray, here: Ends) -> Ends:
        """Where the leaders are. It is found once for each, and again for any follower who has no way there."""
        _, firsts, groups = np.unique(self.leaders[rows], return_index=True, return_inverse=True)
        spots = select(dropped(footing, places[firsts]), groups)
        if len(at := np.flatnonzero(~footing.leads(here.cells, spots.cells))):
            spots.cells[at], spots.points[at] = nearest_floor(footing, places[at], select(here, at))
        return spots

    def _make_for(self, rows: np.ndarray, here: Ends, aims: Ends, speeds: np.ndarray, is_moving: np.ndarray) -> None:
        shifts, ways = (np.linalg.norm(aims.points - points, axis=1) for points in (self.aims[rows], here.points))
        is_new = ~(shifts < np.maximum(np.where(is_moving, SHIFT, SHIFT / 2), SHIFT_SHARE * ways))
        is_new |= (self.bodies["status"][rows] != WALKING) & (ways > SHIFT) & (self.minds["stuck"][rows] == 0)
        self.orders.steer(rows[is_new], select(aims, is_new), speeds[is_new])
        self.aims[rows[is_new]], self.intents["speed"][rows] = aims.points[is_new], speeds

    def _stations(self, rows: np.ndarray, offsets: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """(N, 3) from the leaders. The nearest fill the first arc, and on each arc nobody crosses another."""
        groups, pitch = np.unique(self.leaders[rows], return_inverse=True)[1], self._pitch(rows)
        least, ordinals = np.maximum(self.legs.current["reach"][rows], pitch), self.world.members["ordinal"][rows]
        ranks = _ranks(groups, gaps + 2 * self.radii[rows], ordinals)  # so that one keeps one's arc in a close call
        firsts = np.maximum(np.floor(ARC * least / pitch), 1)  # places on the first arc; each further one has two more
        arcs = np.floor((np.sqrt((firsts - 1) ** 2 + 4 * ranks) - (firsts - 1)) / 2).astype(np.int64)
        self.radii[rows] = radii = least + pitch * arcs
        units = offsets / np.maximum(gaps, 1e-9)[:, None]
        axes = np.arctan2(np.bincount(groups, units[:, 1]), np.bincount(groups, units[:, 0]))[groups]
        rings = np.unique(groups * len(rows) + arcs, return_inverse=True)[1]
        places = _ranks(rings, shortest(heading(offsets) - axes), ordinals) - (np.bincount(rings)[rings] - 1) / 2
        return along(axes + places * pitch / radii) * radii[:, None]

    def _pitch(self, rows: np.ndarray) -> float:
        return 2 * float(self.world.members["radius"][rows].max()) + ELBOW_ROOM


def _ranks(groups: np.ndarray, keys: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """Each one's place in its group, from 0."""
    order, ranks = np.lexsort((ties, keys, groups)), np.empty(len(groups), np.int64)
    ranks[order] = ranks_of(groups[order])
    return ranks


def _out_of_lane(footing: Footing, here: Ends, offsets: np.ndarray, velocities: np.ndarray) -> tuple[np.ndarray, Ends]:
    """Whether each is in the way of a leader who comes toward them, and a spot aside of it."""
    lefts = along(heading(velocities) + np.pi / 2)
    asides = (offsets * lefts).sum(axis=1)
    moves = np.copysign(LANE + SHIFT, asides) - asides
    return np.abs(asides) < LANE, footing.toward(here, moves[:, None] * lefts)


@action(needs=("legs",))
def follow(call: Call, target: Target, gap: Number = 1.5, speed: Number = 0) -> None:
    """Keep so many metres behind a person or an object, at its pace, and stand when it does. Many spread out.

    A speed above 0 is the most that one goes. Of several, the nearest is kept to. It fails when none is left.
    """
    call.world.part(Legs).ask(call, Follow, target=target, reach=gap, speed=speed)
