"""Tasks are the acts for which people stand still. These are the ones that they do wherever they are."""

import math

import numpy as np

from ..acts import Deed, Mask
from ..paths import Ends, select
from ..recording import Problem
from ..rigs.angles import shortest
from ..steering.state import SETTLED
from .footing import Footing, along, clear_of, heading
from .parts import CHOICE, FOR_GOOD, Part
from .room import is_in_doorway, off_walls
from .troupe import DONE, Troupe

COASTING = 0.4  # seconds of their velocity that people go on as they stop
WALKING_ON = 4.0  # m that one walks on out of a doorway, at most
SPREAD, LEGS = 0.7, 0.45  # m that one who lies reaches to each side, and back past where they stood
SPRAWL = 0.6  # m by which a body's disc grows for each metre that its middle is from its feet
LYING = 1.1  # the room that a fall needs, in heights
TURNS = math.tau / 16 * np.array([0, 8, 1, -1, 7, -7, 2, -2, 6, -6, 3, -3, 5, -5, 4, -4])  # of a fall, the best first
OUTLINE = ((1, 0), (1, 0.5), (1, -0.5), (0.85, 0.9), (0.85, -0.9), (0.4, 0.9), (0.4, -0.9))  # shares of those two
LYING_RADIUS = 0.6  # m, that is kept clear of those who stand or lie
STRAY = 0.3  # radians by which a fall may be off straight


class Task:
    patience = 0.0  # seconds for which one who is denied asks again, though their next task is due
    elbow_room = 0.0  # m from walls that one keeps, if one can

    def __init__(self, part: Part, footing: Footing, troupe: Troupe) -> None:
        self.part, self.footing, self.troupe, self.log = part, footing, troupe, troupe.log
        self.number = troupe.enlist(part.rows)
        self._asked = np.full((len(troupe.members), 3), np.nan)  # where each first wanted to stop

    @property
    def time(self) -> float:
        return self.troupe.orders.time

    def dues(self, rows: np.ndarray) -> np.ndarray:
        return self.part.starts(rows, self.troupe.entries[rows], self.troupe.arrivals[rows])

    def appear(self, rows: np.ndarray) -> None:
        """Start an act that is under way, for those who are about to be seen."""

    def set_out(self, rows: np.ndarray) -> None:
        """Send or stop those who are free and due. Any that are left free ask again later."""
        self.stop_here(rows, self.troupe.orders.people.bodies["heading"][rows])

    def perform(self, rows: np.ndarray) -> None:
        """Have those act who now stand still for it."""
        raise NotImplementedError

    def denied(self, count: int) -> list[Problem]:
        """What to say of those who asked in vain."""
        return self.part.late(count)

    def flaws(self) -> list[Problem]:
        """What to say of its objects."""
        return []

    def stop_here(self, rows: np.ndarray, facings: np.ndarray) -> None:
        """Those who would stop in a doorway walk on a little way."""
        footing, bodies = self.footing, self.troupe.orders.people.bodies[rows]
        velocities = np.c_[bodies["vx"], bodies["vy"], np.zeros(len(rows))]
        spots = footing.toward(self.troupe.orders.places(rows), COASTING * velocities)
        self._asked[rows] = asked = np.where(np.isnan(self._asked[rows]), spots.points, self._asked[rows])
        may_wait = (bodies["status"] != SETTLED) & (np.linalg.norm(spots.points - asked, axis=1) < WALKING_ON)
        stopping = np.flatnonzero(~(may_wait & is_in_doorway(footing, spots, along(bodies["heading"]))))
        spots = select(spots, stopping)
        spots = off_walls(footing, spots, self.elbow_room) if self.elbow_room else spots
        self.troupe.stop(self.number, rows[stopping], spots, facings[stopping])

    def act(self, deed: Deed, rows: np.ndarray, seconds: np.ndarray | float, **fields: object) -> None:
        self.log.note(deed, rows, self.time, self.time + seconds, **fields)
        self.troupe.act(self.number, rows, self.time + seconds)


class Play(Task):
    def perform(self, rows: np.ndarray) -> None:
        cue, mask = self.log.cue(self.part.direction.cue), Mask[self.part.settings.mask]
        self.act(Deed.PLAY, rows, self.part.durations(rows), cue=cue, mask=mask)


class Look(Task):
    def set_out(self, rows: np.ndarray) -> None:
        target = self.part.direction.things[0].at(np.array([self.time / self.part.seconds])) - self.log.origin
        offsets = target - self.troupe.orders.places(rows).points
        is_near = distances_to_body(offsets, self.troupe.members["height"][rows]) <= self.part.settings.within
        self.stop_here(rows[is_near], heading(offsets[is_near]))

    def perform(self, rows: np.ndarray) -> None:
        self.act(Deed.LOOK, rows, self.part.durations(rows), **self.log.aim(self.part.direction.things[0]))

    def denied(self, count: int) -> list[Problem]:
        return self.part.too_far(count)


class Fall(Task):
    elbow_room = SPREAD

    def perform(self, rows: np.ndarray) -> None:
        headings = self.troupe.orders.people.bodies["heading"][rows]
        fall(self, rows, headings + STRAY * (2 * self.part.draws(rows, CHOICE) - 1), self.time, self.footing)


def distances_to_body(offsets: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """To the nearest part of upright bodies, of points that are given from their feet."""
    return np.hypot(np.hypot(offsets[..., 0], offsets[..., 1]), offsets[..., 2] - np.clip(offsets[..., 2], 0, heights))


def fall(task: Task, rows: np.ndarray, wished: np.ndarray, start: np.ndarray | float, footing: Footing) -> None:
    """Lay those who hold down for good, as near a wished direction, or its opposite, as there is room."""
    troupe = task.troupe
    facings = _toward_room(troupe, footing, rows, wished)
    troupe.log.note(Deed.FALL, rows, start, task.part.seconds + FOR_GOOD, facing=facings)
    troupe.act(task.number, rows, np.inf)
    troupe.outcomes[:, rows] = np.where(troupe.is_pending[:, rows], DONE, troupe.outcomes[:, rows])
    troupe.is_pending[:, rows] = False
    sprawl(troupe, footing, rows, along(facings) * troupe.members["height"][rows, None] / 2)


def sprawl(troupe: Troupe, footing: Footing, rows: np.ndarray, offsets: np.ndarray) -> None:
    """Have others keep clear of bodies whose middles are at offsets from their feet, as far as that is floor."""
    places = troupe.orders.places(rows)
    middles = footing.toward(places, offsets)
    growth = SPRAWL * np.linalg.norm(middles.points - places.points, axis=1)
    troupe.orders.sprawl(rows, middles, troupe.members["radius"][rows] + growth)


def _toward_room(troupe: Troupe, footing: Footing, rows: np.ndarray, wished: np.ndarray) -> np.ndarray:
    """The first direction that is free of walls, slots and people who do not move; else that with most room."""
    places, lengths = troupe.orders.places(rows), LYING * troupe.members["height"][rows, None]
    turns = wished + TURNS[:, None]
    shares = np.array([_free_share(footing, places, turn, lengths) for turn in turns])
    facings, is_open = turns[shares.argmax(axis=0), np.arange(len(rows))], np.ones(len(rows), bool)
    bodies = troupe.orders.people.bodies
    still = bodies[np.setdiff1d(np.flatnonzero(bodies["status"] == SETTLED), rows)]
    taken = np.r_[np.c_[still["x"], still["y"], still["z"]], troupe.slots.rows["spot"]]
    radii = np.r_[still["radius"], np.full(len(troupe.slots.rows), footing.radius)]
    for turn, share in zip(turns, shares, strict=True):
        tried = np.flatnonzero(is_open & (share == 1))
        middles = select(places, tried).points + along(turn[tried]) * lengths[tried] / 2
        is_clear = clear_of(middles, LYING_RADIUS, taken, radii)
        facings[tried[is_clear]], is_open[tried[is_clear]] = turn[tried[is_clear]], False
        taken, radii = np.r_[taken, middles[is_clear]], np.r_[radii, np.full(is_clear.sum(), LYING_RADIUS)]
    return shortest(facings)


def _free_share(footing: Footing, places: Ends, turns: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Of the ways to a body's head, to its hands and shoulders, and to its feet."""
    ahead, aside = along(turns) * lengths, along(turns + math.pi / 2) * SPREAD
    offsets = [along_it * ahead + across * aside for along_it, across in OUTLINE] + [-LEGS * along(turns)]
    ends = (places.points + offset for offset in offsets)
    return np.nan_to_num(np.min([footing.free_share(places, end) for end in ends], axis=0))
