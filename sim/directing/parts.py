"""One act of one crowd: who is to do it, when, and for how long."""

import numpy as np

from ..directions import Direction
from ..draws import uniform
from ..jit import Rows
from ..people.library import human_clips
from ..recording import Problem
from ..shot import Crowd
from ..words import people

ACTS = 300  # what a draw is for, before the act's key
SHARE, START, DURATION, LEAD, CHOICE = range(5)
LEAD_SECONDS = 3.0, 9.0  # for which an act that is under way has been so, at the least and the most
FOR_GOOD = 10.0  # seconds after the shot at which an act ends that lasts to the end


class Part:
    """`members` are in any order, and agents are rows of it. Draws depend on an agent's seed and the act's key."""

    def __init__(self, crowd: Crowd, direction: Direction, members: Rows, seconds: float) -> None:
        self.crowd, self.direction, self.settings = crowd, direction, direction.settings
        self.members, self.seconds = members, seconds
        rows = np.flatnonzero(members["crowd"] == crowd.key)
        self.rows = rows[self.draws(rows, SHARE) < self.settings.share]

    def draws(self, rows: np.ndarray, purpose: int) -> np.ndarray:
        return uniform(self.members["seed"][rows], ACTS, self.direction.key, purpose)

    def starts(self, rows: np.ndarray, entries: np.ndarray, arrivals: np.ndarray) -> np.ndarray:
        """When it is due, given when each appeared and arrived."""
        if self.settings.is_under_way:
            return entries - np.interp(self.draws(rows, LEAD), (0, 1), LEAD_SECONDS)
        since = {"ENTRY": entries, "SHOT": np.zeros(len(rows)), "ARRIVAL": arrivals}[self.settings.clock]
        return np.maximum(since + self.settings.start + self.settings.spread * self.draws(rows, START), entries)

    def durations(self, rows: np.ndarray) -> np.ndarray:
        settings = self.settings
        if not settings.is_timed:
            clips = (clip.seconds for clip in human_clips(self.direction.cue))
            return np.full(len(rows), self.direction.seconds or max(clips, default=settings.duration))
        if settings.endless:
            return np.full(len(rows), self.seconds + FOR_GOOD)
        return settings.duration * (1 + settings.variation * (2 * self.draws(rows, DURATION) - 1))

    def problem(self, kind: str, count: int, cause: str) -> list[Problem]:
        """`cause` follows "3 people of "Crowd" did not do "Sit", as", and ends in the remedy."""
        message = f'{people(count)} of "{self.crowd.name}" did not do "{self.direction.name}", as {cause}'
        return [Problem(self.crowd.name, kind, count, message)] if count else []

    def late(self, count: int) -> list[Problem]:
        cause = "they left or the shot ended before they got to it"
        return self.problem(
            "LATE", count, f"{cause}: lower its Start or Spread, shorten earlier acts, or end the shot later"
        )

    def too_far(self, count: int) -> list[Problem]:
        target = f'within {self.settings.within:.3g} m of "{self.direction.things[0].name}"'
        return self.problem("NO_WAY", count, f"they never came {target} with it in view: raise Within, or lower Start")
