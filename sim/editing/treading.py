"""Follows the ground along a moved path, one sample after another, so that it keeps to its storey."""

import math
from typing import NamedTuple

import numpy as np

from ..floor.surface import Surface, ground_height
from ..jit import helper, kernel

LANDING = 0.25  # m by which the far end of a link may be higher or lower than it was


class Paths(NamedTuple):
    places: np.ndarray  # (N, S, 3) m in the floor's space. The heights are replaced
    is_moved: np.ndarray  # (N, S)
    is_riding: np.ndarray  # (N, S): a link leads to this sample. It is cleared where the ground does so now
    lives: np.ndarray  # (N, 2) the first and last sample
    starts: np.ndarray  # (N,) m: about how high the ground is at the first


@kernel
def tread(surface: Surface, paths: Paths, step: float, losses: np.ndarray) -> None:
    """Fill in `losses` with the first sample at which a path has no ground. It is left alone where there is none."""
    for path in range(len(losses)):
        places, sample, last = paths.places[path], paths.lives[path, 0], paths.lives[path, 1]
        height, lift = paths.starts[path], 0.0
        while sample <= last:
            end = sample
            while paths.is_riding[path, sample] and end < last and paths.is_riding[path, end + 1]:
                end += 1
            if paths.is_riding[path, sample]:
                if not paths.is_moved[path, sample]:
                    height, lift, sample = places[end, 2], 0.0, end + 1
                    continue
                if _ride(surface, places, sample, end, end == last, lift, step):
                    height, sample = places[end, 2], end + 1
                    continue
                for later in range(sample, end + 1):
                    paths.is_riding[path, later] = False
            is_first, found = sample == paths.lives[path, 0], places[sample, 2]
            run = 0.0 if is_first else _run(places, sample)
            if paths.is_moved[path, sample]:
                is_still = run == 0 and not is_first
                found = height if is_still else _ground(surface, places, sample, height, step + run)
            elif not is_first and paths.is_moved[path, sample - 1] and abs(found - height) > step + run:
                found = np.nan  # it comes back to its path on another storey
            if math.isnan(found) and losses[path] < 0:
                losses[path] = sample
            height = height if math.isnan(found) else found
            lift, places[sample, 2] = height - places[sample, 2], height
            sample += 1


@helper
def _ride(surface: Surface, places: np.ndarray, first: int, end: int, is_cut: bool, lift: float, step: float) -> bool:
    """Lift a trip, if it still lands on the ground and there is still need of it."""
    wanted, height = places[end, 2] + lift, places[first - 1, 2]
    landing = wanted if is_cut else _ground(surface, places, end, wanted, LANDING)
    for sample in range(first, end + 1):
        height = _ground(surface, places, sample, height, step + _run(places, sample))
        if math.isnan(height):
            break
    if math.isnan(landing) or abs(height - landing) <= LANDING:
        return False
    for sample in range(first, end + 1):
        places[sample, 2] += lift + (landing - wanted) * (sample + 1 - first) / (end + 1 - first)
    return True


@helper
def _run(places: np.ndarray, sample: int) -> float:
    return math.hypot(places[sample, 0] - places[sample - 1, 0], places[sample, 1] - places[sample - 1, 1])


@helper
def _ground(surface: Surface, places: np.ndarray, sample: int, near: float, reach: float) -> float:
    return ground_height(surface, places[sample, 0], places[sample, 1], near, reach)
