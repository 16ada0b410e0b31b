"""Deals a shot's crowds. Each draw depends on the crowd's seed and key and the person's ordinal alone."""

from collections.abc import Callable

import numpy as np

from ..draws import GOLDEN, bell, bits, uniform
from ..floor import Piece
from ..floor.cells import NONE
from ..jit import Rows
from ..paths import Ends
from ..paths.search import regions
from ..progress import Progress, Work
from ..reactions import mirrored
from ..recording import Problem
from ..shot import Crowd, Role, Shot
from .cast import MEMBER, Cast, bar_the_unreachable, people
from .places import PILOT, Site
from .scatter import pick_spaced

SOURCE, GOAL, PERSON, HEIGHT, SPEED, ENTRY, TARGET = range(7)  # what a draw is for
COMFORT = 0.45  # m between people at the start, while there is room for it
PATIENCE = 1500  # places refused in a row before an area counts as full
MOST_PLACES = 200  # tried for each person
EDGE_NUDGE = 0.05  # m; with more, people would line the walls
DOORWAY = 48  # places round a spot at which people enter one by one


def deal_crowds(piece: Piece, shot: Shot) -> Work[Cast]:
    """Raises when a source or goal is off the floor. Whatever else goes wrong is listed, and the rest go on."""
    ordered = sorted(shot.crowds, key=lambda crowd: crowd.key)
    goals = [crowd.goal.name for crowd in ordered]
    markers = np.unique(shot.scenery.owners[shot.scenery.roles == Role.MARKER])
    members: Rows = np.zeros(0, MEMBER)
    problems: list[Problem] = []
    for index, crowd in enumerate(ordered):
        yield Progress(index / len(ordered), f"Placing {crowd.name}")
        dealt, troubles = _deal(piece, crowd, members[members["due"] < 0], goals.index(crowd.goal.name), markers)
        dealt["table"] = index
        members, problems = np.concatenate([members, dealt]), problems + troubles
    tables = tuple(mirrored(crowd.reactions) if crowd.settings.side == "LEFT" else crowd.reactions for crowd in ordered)
    return Cast(members, tables, {crowd.key: crowd.name for crowd in ordered}, tuple(problems))


def _deal(
    piece: Piece, crowd: Crowd, standing: np.ndarray, gathering: int, markers: np.ndarray
) -> tuple[np.ndarray, list[Problem]]:
    settings, keys = crowd.settings, (crowd.settings.seed, crowd.key)
    source = Site(piece, crowd.source, "Source", settings.radius, (*keys, SOURCE))
    goal = Site(piece, crowd.goal, "Goal", settings.radius, (*keys, GOAL))
    labels = regions(piece.subdivision, settings.radius)
    targets = goal.places(np.arange(1 if goal.is_spot else PILOT), np.inf)
    usable = _level_with(piece, source.places(np.arange(PILOT), EDGE_NUDGE), labels, targets)
    if settings.entry > 0:
        starts = _doorways(source, usable, settings.count)
    else:
        starts = _spread(source, usable, settings.count, standing if settings.delay == 0 else standing[:0])
    _refuse_strays(piece, markers, (source, starts), (goal, targets))

    members = _traits(crowd, len(starts.cells))
    members["start_cell"], members["start"] = starts
    _assign_goals(members, labels, targets)
    if settings.arrival == "STAY" and goal.is_spot:
        members["gathering"] = gathering
    elif settings.arrival == "STAY":
        _give_own_spots(members, labels, goal)
    problems = bar_the_unreachable(piece, members, crowd.name, f'"{goal.name}"')
    if missing := settings.count - len(members):
        cause = f"{source} has room for {people(len(members))} of the {settings.count:,} asked for"
        remedy = "enlarge it, lower Radius, or set Enter Over so that they come one by one"
        problems.insert(0, Problem(crowd.name, "NO_ROOM", missing, f"{cause}: {remedy}"))
    return members, problems


def _traits(crowd: Crowd, count: int) -> np.ndarray:
    settings = crowd.settings
    members: Rows = np.zeros(count, MEMBER)
    members["crowd"], members["ordinal"], members["gathering"] = crowd.key, np.arange(count), NONE
    members["seed"] = seeds = bits(settings.seed, crowd.key, PERSON, members["ordinal"]).view(np.int64)
    members["height"] = settings.height * (1 + settings.height_spread * bell(seeds, HEIGHT))
    members["speed"] = settings.speed * np.maximum(1 + settings.speed_spread * bell(seeds, SPEED), 0.3)
    members["radius"], members["space"] = settings.radius, settings.personal_space
    members["stays"], members["walks_in"] = settings.arrival == "STAY", settings.entry > 0
    # Steps of the golden ratio spread evenly over the time, however many are taken.
    turns = (uniform(settings.seed, crowd.key, ENTRY) + GOLDEN * members["ordinal"]) % 1
    members["due"] = settings.delay + settings.entry * turns if settings.delay or settings.entry else -1
    return members


def _level_with(piece: Piece, pilot: Ends, labels: np.ndarray, targets: Ends) -> Callable[[Ends], np.ndarray]:
    """A test for places to start. It bars table tops and pits, which are off the source's level and lead nowhere."""

    def reaches(places: Ends) -> np.ndarray:
        return np.isin(labels[places.cells], labels[targets.cells])

    heights = pilot.points[reaches(pilot), 2]
    if len(heights) == 0:
        heights = np.sort(pilot.points[:, 2])[len(pilot.cells) // 2 :][:1]
    low, high = heights.min(initial=np.inf) - piece.settings.step, heights.max(initial=-np.inf) + piece.settings.step
    return lambda places: reaches(places) | ((low <= places.points[:, 2]) & (places.points[:, 2] <= high))


def _select(places: Ends, which: np.ndarray) -> Ends:
    return Ends(places.cells[which], places.points[which])


def _spread(site: Site, usable: Callable[[Ends], np.ndarray], count: int, standing: np.ndarray) -> Ends:
    """Up to `count` places that overlap neither each other nor those who already stand."""
    places, tried = Ends(np.zeros(0, np.int32), np.zeros((0, 3))), 0
    while True:
        more = site.places(np.arange(tried, tried := max(2 * tried, PILOT)), EDGE_NUDGE)
        more = _select(more, usable(more))
        if len(more.cells) == 0 and len(places.cells) == 0:
            return places
        places = Ends(np.r_[places.cells, more.cells], np.r_[places.points, more.points])
        points = np.ascontiguousarray(np.r_[standing["start"], places.points])
        radii = np.r_[standing["radius"], np.full(len(places.cells), site.radius)]
        picked, full = pick_spaced(points, radii, len(standing), count, COMFORT, PATIENCE)
        if full or len(picked) == count or len(more.cells) == 0 or tried > MOST_PLACES * max(len(picked), PILOT):
            return _select(places, picked - len(standing))


def _doorways(site: Site, usable: Callable[[Ends], np.ndarray], count: int) -> Ends:
    """Places for people who enter at different times, and so may share them."""
    places = site.places(np.arange(DOORWAY if site.is_spot else PILOT), site.radius)
    rows = np.flatnonzero(usable(places))
    return _select(places, rows[np.arange(count) % len(rows)] if len(rows) else rows)


def _refuse_strays(piece: Piece, markers: np.ndarray, source: tuple[Site, Ends], goal: tuple[Site, Ends]) -> None:
    """A source or goal mesh with nothing under it is its own floor. Refuse one that leads nowhere."""
    starts, targets = (piece.subdivision.cells["island"][places.cells] for _, places in (source, goal))
    if len(starts) and len(targets) and not np.isin(starts, targets).any():
        for site, places in (source, goal):
            if np.isin(piece.owner_at(places.points), markers).all():
                raise site.off_floor()


def _assign_goals(members: np.ndarray, labels: np.ndarray, targets: Ends) -> None:
    """Give each a place in the goal: one that it can reach, if there is any."""
    members["goal_cell"] = NONE
    if len(targets.cells) == 0:
        return
    order = np.argsort(labels[targets.cells], kind="stable")
    first, end = (
        np.searchsorted(labels[targets.cells][order], labels[members["start_cell"]], side) for side in ("left", "right")
    )
    first, end = np.where(end > first, first, 0), np.where(end > first, end, len(order))
    chosen = order[first + (uniform(members["seed"], TARGET) * (end - first)).astype(int)]
    members["goal_cell"], members["goal"] = _select(targets, chosen)


def _give_own_spots(members: np.ndarray, labels: np.ndarray, goal: Site) -> None:
    """Spread those who stay over the goal's area. Those for whom there is no room stop as near as they get."""
    if len(members) == 0:
        return
    home = labels[members["start_cell"]]
    spots = _spread(goal, lambda places: np.isin(labels[places.cells], home), len(members), members[:0])
    rows = np.flatnonzero(labels[spots.cells] == home[: len(spots.cells)])
    members["goal_cell"][rows], members["goal"][rows] = _select(spots, rows)
