"""Where in its crowd's goal each person is going."""

from functools import partial

import numpy as np

from ..draws import uniform
from ..floor.cells import NONE
from ..floor.outline import island_areas
from ..paths import Ends
from .places import PILOT, Site, in_ring, select

DISTANCE, TURN = range(200, 202)  # what a draw is for
PERCH = 4.0  # square metres: a smaller island is the top or the inside of something, not a place to go
CHOICES = 768  # places among which the nearest is found
SCATTER = 1.5  # m from the nearest place over which people spread
CHUNK = 2048  # people at a time


def targets_of(goal: Site, labels: np.ndarray, starts: Ends) -> Ends:
    """Places in a goal where a body fits. For a goal on a table or in a pillar, those beside it that can be reached."""
    targets = goal.places(np.arange(1 if goal.is_spot else PILOT), np.inf)
    subdivision, reached = goal.piece.subdivision, labels[starts.cells]
    if np.isin(labels[targets.cells], reached).any():
        return targets
    if (island_areas(subdivision)[subdivision.cells["island"][targets.cells]] >= PERCH).any():
        return targets
    beside = goal.fitted(goal.around(), np.inf)
    rows = np.flatnonzero(np.isin(labels[beside.cells], reached))
    if len(rows) == 0:
        return targets
    goal.is_spot, goal.middle = True, select(beside, rows[:1])
    return goal.middle


def send_to_nearest(members: np.ndarray, labels: np.ndarray, targets: Ends) -> None:
    """Send each to about the nearest part of the goal that it can reach, as the crow flies, if there is any."""
    members["goal_cell"] = NONE
    if len(targets.cells) == 0:
        return
    homes = labels[members["start_cell"]]
    for home in np.unique(homes):
        reachable = np.flatnonzero(labels[targets.cells] == home)[:CHOICES]
        choices, rows = select(targets, reachable if len(reachable) else np.arange(1)), np.flatnonzero(homes == home)
        seeds = members["seed"][rows]
        nearest = choices.points[_nearest(members["start"][rows], choices.points)]
        wanted = nearest + in_ring(SCATTER * np.sqrt(uniform(seeds, DISTANCE)), uniform(seeds, TURN))
        members["goal_cell"][rows], members["goal"][rows] = select(choices, _nearest(wanted, choices.points))


def _nearest(points: np.ndarray, choices: np.ndarray) -> np.ndarray:
    middle = choices[0]
    choices, squares = choices - middle, ((choices - middle) ** 2).sum(axis=1)
    chunks = np.split(points - middle, range(CHUNK, len(points), CHUNK))
    return np.concatenate([(squares - 2 * np.einsum("pd,cd->pc", chunk, choices)).argmin(axis=1) for chunk in chunks])


def give_own_spots(members: np.ndarray, labels: np.ndarray, goal: Site, earlier: np.ndarray) -> None:
    """Give those who stay a spot each, clear of earlier crowds' spots. If it is full, the rest stop nearby."""
    homes, others = labels[members["start_cell"]], earlier[earlier["stays"] & (earlier["goal_cell"] != NONE)]
    for home in np.unique(homes[homes == labels[members["goal_cell"]]]):
        rows = np.flatnonzero(homes == home)
        if goal.is_spot:  # its middle is dealt first, and goes to those who will be there first
            way = np.linalg.norm(members["goal"][rows] - members["start"][rows], axis=1)
            rows = rows[np.argsort(members["due"][rows] + way / members["speed"][rows], kind="stable")]
        spots = goal.spread(partial(_is_in, labels, home), len(rows), others["goal"], others["radius"])
        members["goal_cell"][rows[: len(spots.cells)]], members["goal"][rows[: len(spots.cells)]] = spots


def _is_in(labels: np.ndarray, region: int, places: Ends) -> np.ndarray:
    return labels[places.cells] == region
