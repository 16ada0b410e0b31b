"""Where a body's clips are played: places and turns at few times, with straight lines between."""

from typing import NamedTuple

import numpy as np

from ..rigs.quaternions import AHEAD, normalized, rotate

PATH_ERROR, TURN_WORTH = 0.01, 1.0  # m that a path may be off; m that a unit of a quaternion counts as


class Path(NamedTuple):
    times: np.ndarray  # (K,) s
    places: np.ndarray  # (K, 3) m, world space: the origin of character space
    turns: np.ndarray  # (K, 4) of character space, continuous in sign
    distances: np.ndarray  # (K,) m gone ahead in plan, less those gone backward

    def at(self, times: np.ndarray) -> "Path":
        places, turns = (_between(times, self.times, part) for part in (self.places, self.turns))
        return Path(times, places, normalized(turns), np.interp(times, self.times, self.distances))

    def cut(self, start: float, end: float) -> "Path":
        """The keys that bear on the times between two."""
        first, last = np.searchsorted(self.times, start, "right"), np.searchsorted(self.times, end)
        return Path(*(part[max(first - 1, 0) : last + 1] for part in self))


def path_through(times: np.ndarray, places: np.ndarray, turns: np.ndarray) -> Path:
    moves = np.diff(places, axis=0, prepend=places[:1]) * (1, 1, 0)
    return Path(times, places, turns, (moves * rotate(turns, np.tile(AHEAD, (len(turns), 1)))).sum(axis=1).cumsum())


def thinned(path: Path, error: float = PATH_ERROR) -> Path:
    """The keys that keep it within an error in metres. Each round adds the worst of each stretch that is not."""
    values = np.column_stack([path.places, TURN_WORTH * path.turns, path.distances])
    is_key = np.zeros(len(values), bool)
    is_key[[0, -1]] = True
    while True:
        errors = np.linalg.norm(_between(path.times, path.times[is_key], values[is_key]) - values, axis=1)
        worst = np.maximum.reduceat(errors, np.flatnonzero(is_key))[is_key.cumsum() - 1]
        if not (is_added := (errors > error) & (errors == worst)).any():
            return Path(*(part[is_key] for part in path))
        is_key |= is_added


def _between(times: np.ndarray, known: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(times, known, column) for column in values.T])
