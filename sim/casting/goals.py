"""Where in its crowd's goal each person is going."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..draws import uniform
from ..floor.arrays import ranks_of
from ..floor.cells import NONE, Subdivision
from ..floor.outline import island_areas
from ..floor.piece import Piece
from ..navigation import Floor
from ..paths import Ends, select
from ..paths.network import Network
from ..paths.reach import Reach
from ..paths.routes import last_turns
from ..paths.sight import new_probe, ray_casts, wall_distances
from ..threads import share_out
from .nearest import nearest
from .places import PILOT, Site, Test, fitted, in_ring
from .scatter import bulk_of, overlaps

DISTANCE, TURN = range(200, 202)  # what a draw is for
PERCH = 4.0  # square metres: a smaller island is the top or the inside of something, not a place to go
TOP_HEIGHT, TOP_WIDTH = 1.5, 2.2  # m: the most for a table or a counter, as against a stage
CHOICES = 768  # places of one region among which the nearest is found
BATCH = 4096  # people who share one search
SCATTER = 1.5  # m from the nearest place over which people spread


def targets_of(goal: Site, reach: Reach, starts: Ends) -> Ends:
    """Places in a goal where a body fits. For a goal on a table or in a pillar, those beside it that can be reached."""
    targets = goal.places(np.arange(1 if goal.is_spot else PILOT), np.inf)
    subdivision, reached = goal.piece.subdivision, reach.beyond(starts.cells)
    if reached[targets.cells].any():
        return select(targets, ~is_on_furniture(goal.piece, reach, targets))
    if (island_areas(subdivision)[subdivision.cells["island"][targets.cells]] >= PERCH).any():
        return targets
    beside = fitted(goal.piece, goal.around(), goal.radius, np.inf)
    rows = np.flatnonzero(reached[beside.cells])
    if len(rows) == 0:
        return targets
    goal.is_spot, goal.middle = True, select(beside, rows[:1])
    return goal.middle


def is_on_furniture(piece: Piece, reach: Reach, places: Ends) -> np.ndarray:
    """Whether each is on a low, narrow top that is cut off from where most of the others are."""
    regions, heights, subdivision = reach.regions[places.cells], places.points[:, 2], piece.subdivision
    if len(regions) == 0:
        return np.zeros(0, bool)
    is_main = regions == np.bincount(regions).argmax()
    rises = heights - np.median(heights[is_main])
    is_top = ~is_main & (piece.settings.step < rises) & (rises < TOP_HEIGHT)
    if is_top.any():
        rooms = wall_distances(subdivision, new_probe(subdivision), *select(places, is_top), TOP_WIDTH)
        is_top &= ~np.isin(regions, regions[is_top][rooms > TOP_WIDTH / 2])
    return is_top


def send_to_nearest(floor: Floor, members: np.ndarray, targets: Ends, radius: float) -> None:
    """Send each to about the part of the goal that is the shortest walk away, if there is any."""
    members["goal_cell"] = NONE
    if len(targets.cells) == 0:
        return
    members["goal_cell"], members["goal"] = select(targets, slice(1))
    reach = floor.planner.reach(radius)
    rows = np.flatnonzero(reach.toward(targets.cells)[members["start_cell"]])
    if len(targets.cells) == 1 or len(rows) == 0:
        return
    network, choices = floor.planner.network(radius), select(targets, ranks_of(reach.regions[targets.cells]) < CHOICES)
    batches = np.split(rows, range(BATCH, len(rows), BATCH))

    def send(worker: int, part: slice) -> None:
        for own in batches[part]:
            starts = Ends(members["start_cell"][own], members["start"][own])
            goals = _nearest_parts(network, worker, starts, choices, members["seed"][own], radius)
            members["goal_cell"][own], members["goal"][own] = goals

    share_out(send, len(batches), 1)


def _nearest_parts(
    network: Network, worker: int, starts: Ends, choices: Ends, seeds: np.ndarray, radius: float
) -> Ends:
    subdivision, routes = network.piece.subdivision, network.sketch_nearest(worker, starts, choices, radius)
    goals = select(choices, routes.rows["seed"])
    # The search finds the part that is nearest a waypoint. People make for the part that is nearest their last turn.
    turns = last_turns(subdivision, network.links, routes, starts, goals)
    goals = _if_seen(subdivision, turns, select(choices, nearest(turns.points, choices.points)), goals)
    wanted = goals.points + in_ring(SCATTER * np.sqrt(uniform(seeds, DISTANCE)), uniform(seeds, TURN))
    return _if_seen(subdivision, goals, select(choices, nearest(wanted, choices.points)), goals)


def _if_seen(subdivision: Subdivision, eyes: Ends, wanted: Ends, others: Ends) -> Ends:
    shares, reached = ray_casts(subdivision, eyes.cells, eyes.points, wanted.points)
    seen = (shares == 1) & (reached == wanted.cells)
    return Ends(np.where(seen, wanted.cells, others.cells), np.where(seen[:, None], wanted.points, others.points))


class Lane(NamedTuple):
    """Crowds that stay at one goal take its spots in turn, so that none depends on how many another has."""

    turn: int
    crowds: int


def give_own_spots(members: np.ndarray, reach: Reach, goal: Site, lane: Lane, earlier: np.ndarray) -> None:
    """Give those who stay a spot each, clear of earlier crowds' spots. If it is full, the rest stop nearby."""
    homes, others = reach.regions[members["goal_cell"]], earlier[earlier["stays"] & (earlier["goal_cell"] != NONE)]
    homes[~reach.leads(members["start_cell"], members["goal_cell"])] = NONE
    for home in np.unique(homes[homes != NONE]):
        rows = np.flatnonzero(homes == home)
        if goal.is_spot:  # its middle is dealt first, and goes to those who will be there first
            way = np.linalg.norm(members["goal"][rows] - members["start"][rows], axis=1)
            rows = rows[np.argsort(members["due"][rows] + way / members["speed"][rows], kind="stable")]
        spots = _spots(goal, partial(_is_in, reach.regions, home), len(rows), lane, others)
        rows, spots = rows[spots.cells != NONE], select(spots, spots.cells != NONE)
        members["goal_cell"][rows], members["goal"][rows] = spots


def _spots(goal: Site, usable: Test, count: int, lane: Lane, others: np.ndarray) -> Ends:
    """One whose own spot is taken or missing gets a spare, of its own lane if it can; or else the cell NONE."""
    own = lane.turn + lane.crowds * np.arange(count)
    wanted, bulks = count * lane.crowds, bulk_of(others["radius"], others["length"])
    while True:
        spots = goal.spread(usable, wanted, np.zeros((0, 3)), np.zeros(0))
        free = np.flatnonzero(~overlaps(spots.points, goal.bulk, others["goal"], bulks))
        lacking, spares = np.flatnonzero(~np.isin(own, free)), np.setdiff1d(free, own)
        is_own = spares % lane.crowds == lane.turn
        if is_own.sum() >= len(lacking) or len(spots.cells) < wanted:
            break
        wanted *= 2
    own[lacking] = np.r_[spares[is_own], spares[~is_own][::-1], np.full(len(lacking), NONE)][: len(lacking)]
    return select(Ends(np.r_[spots.cells, np.int32(NONE)], np.r_[spots.points, np.zeros((1, 3))]), own)


def _is_in(labels: np.ndarray, region: int, places: Ends) -> np.ndarray:
    return labels[places.cells] == region
