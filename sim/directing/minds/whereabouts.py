"""Keeps each of a crowd's people in one place, as the body goes from one to the next."""

import numpy as np

from ...floor.cells import NONE
from ..footing import lengths_of
from .locating import Locator

MARGIN = 0.5  # m that one must go from the last spot in one's place to be in another
DWELL = 1.0  # s in another after which one is in it anyway, as it may be small
SLACK = 1.5  # m, in place of both, from where an action has said that one is in a place


class Whereabouts:
    def __init__(self, locator: Locator, count: int) -> None:
        self.locator = locator
        self.places = np.full(count, NONE)
        self._anchors = np.zeros((count, 3))  # where each was last in its place, or was said to be
        self._untils = np.zeros(count)  # s at which each was last in no other; infinite after an action

    def begin(self, people: np.ndarray, feet: np.ndarray, time: float) -> np.ndarray:
        """Gives their places."""
        self._anchors[people], self._untils[people] = feet, time
        return self.locator.places_near(feet)

    def assume(self, people: np.ndarray, feet: np.ndarray) -> None:
        """An action has moved them, though it may have ended short of the place, or in a smaller one inside it."""
        self._anchors[people], self._untils[people] = feet, np.inf

    def follow(self, people: np.ndarray, feet: np.ndarray, time: float) -> tuple[np.ndarray, np.ndarray]:
        """Those who have come to another place, and those places. Between places, one keeps the last."""
        found, is_assumed = self.locator.places_under(feet), np.isinf(self._untils[people])
        is_far = lengths_of(feet - self._anchors[people]) > np.where(is_assumed, SLACK, MARGIN)
        is_home = found == self.places[people]
        has_moved = ~is_home & (found != NONE) & (is_far | (time - self._untils[people] >= DWELL))
        self._anchors[people[is_home | has_moved]] = feet[is_home | has_moved]
        self._untils[people[is_home | has_moved | ((found == NONE) & ~is_assumed)]] = time
        return people[has_moved], found[has_moved]
