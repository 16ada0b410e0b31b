"""Deals a shot's crowds. Each draw depends on the crowd's seed and key and the person's ordinal alone."""

import numpy as np

from ..draws import GOLDEN, bell, bits, uniform
from ..floor import Piece
from ..jit import Rows
from ..paths import Ends
from ..paths.search import regions
from ..progress import Progress, Work
from ..reactions import mirrored
from ..recording import Problem
from ..shot import Crowd, Role, Shot
from .cast import MEMBER, Cast, bar_the_unreachable, people
from .goals import give_own_spots, send_to_nearest, targets_of
from .places import EDGE_NUDGE, PILOT, Site, Test, select

SOURCE, GOAL, PERSON, HEIGHT, SPEED, ENTRY = range(6)  # what a draw is for
DOORWAY = 20  # places round a spot at which people enter one by one


def deal_crowds(piece: Piece, shot: Shot) -> Work[Cast]:
    """Raises when a source or goal is off the floor. Whatever else goes wrong is listed, and the rest go on."""
    ordered = sorted(shot.crowds, key=lambda crowd: crowd.key)
    markers = np.unique(shot.layout.scenery.owners[shot.layout.scenery.roles == Role.MARKER])
    members: Rows = np.zeros(0, MEMBER)
    problems: list[Problem] = []
    for index, crowd in enumerate(ordered):
        yield Progress(index / len(ordered), f"Placing {crowd.name}")
        dealt, troubles = _deal(piece, crowd, members, markers)
        dealt["table"] = index
        members, problems = np.concatenate([members, dealt]), problems + troubles + _advice(crowd, dealt, shot)
    tables = tuple(mirrored(crowd.reactions) if crowd.settings.side == "LEFT" else crowd.reactions for crowd in ordered)
    return Cast(members, tables, {crowd.key: crowd.name for crowd in ordered}, tuple(problems))


def _deal(piece: Piece, crowd: Crowd, earlier: Rows, markers: np.ndarray) -> tuple[np.ndarray, list[Problem]]:
    settings, keys = crowd.settings, (crowd.settings.seed, crowd.key)
    source = Site(piece, crowd.source, "Source", crowd, (*keys, SOURCE))
    goal = Site(piece, crowd.goal, "Goal", crowd, (*keys, GOAL))
    labels, pilot = regions(piece.subdivision, crowd.profile.body.radius), source.places(np.arange(PILOT), EDGE_NUDGE)
    targets = targets_of(goal, labels, pilot)
    _refuse_strays(piece, markers, (source, pilot), (goal, targets))
    usable = _fit_to_start(piece, markers, pilot, labels, targets)
    standing = earlier[(earlier["due"] < 0) & (settings.delay == 0)]
    if settings.entry > 0:
        starts = _doorways(source, usable, settings.count)
    else:
        starts = source.spread(usable, settings.count, standing["start"], standing["radius"])

    members = _traits(crowd, len(starts.cells))
    members["start_cell"], members["start"] = starts
    send_to_nearest(members, labels, targets)
    if settings.arrival == "STAY" and source.name == goal.name and settings.entry == 0:
        members["goal_cell"], members["goal"] = starts
    elif settings.arrival == "STAY":
        give_own_spots(members, labels, goal, earlier)
    problems = bar_the_unreachable(piece, members, crowd.name, f'"{goal.name}"')
    if len(members) < settings.count:
        alone = source.spread(usable, settings.count, np.zeros((0, 3)), np.zeros(0)) if len(standing) else starts
        is_shared = len(alone.cells) > len(members)
        cause = f"{source} has room for {people(len(members))} of the {settings.count:,} asked for"
        remedy = "enlarge it, lower Radius, or set Enter Over so that they come one by one"
        message = f"{cause}{', beside the other crowds that stand there' * is_shared}: {remedy}"
        problems.insert(0, Problem(crowd.name, "NO_ROOM", settings.count - len(members), message))
    return members, problems


def _advice(crowd: Crowd, members: Rows, shot: Shot) -> list[Problem]:
    """What stops nobody, but is unlikely to be meant."""
    problems, who = [], f'of "{crowd.name}"'
    if late := int((members["due"] > shot.seconds).sum()):
        remedy = "lower Delay or Enter Over, or end the shot later"
        message = f"{people(late)} {who} would appear after the shot's {shot.seconds:.1f} s: {remedy}"
        problems.append(Problem(crowd.name, "LATE", late, message))
    if crowd.settings.height > crowd.profile.body.height:
        cause = f"The people {who} are {crowd.settings.height:.2f} m tall, and pass under anything over"
        message = f"{cause} {crowd.profile.body.height:.2f} m: raise the floor's Headroom"
        problems.append(Problem(crowd.name, "TOO_TALL", len(members), message))
    return problems


def _traits(crowd: Crowd, count: int) -> np.ndarray:
    settings = crowd.settings
    members: Rows = np.zeros(count, MEMBER)
    members["crowd"], members["ordinal"] = crowd.key, np.arange(count)
    members["seed"] = seeds = bits(settings.seed, crowd.key, PERSON, members["ordinal"]).view(np.int64)
    members["height"] = settings.height * (1 + settings.height_spread * bell(seeds, HEIGHT))
    members["speed"] = settings.speed * np.maximum(1 + settings.speed_spread * bell(seeds, SPEED), 0.3)
    members["radius"], members["space"] = crowd.profile.body.radius, settings.personal_space
    members["stays"], members["walks_in"] = settings.arrival == "STAY", settings.entry > 0
    # Steps of the golden ratio spread evenly over the time, however many are taken.
    turns = (uniform(settings.seed, crowd.key, ENTRY) + GOLDEN * members["ordinal"]) % 1
    members["due"] = settings.delay + settings.entry * turns if settings.delay or settings.entry else -1
    return members


def _fit_to_start(piece: Piece, markers: np.ndarray, pilot: Ends, labels: np.ndarray, targets: Ends) -> Test:
    """A test for places to start. Those that lead nowhere pass only on real ground at the level of the rest.

    So a sealed room keeps its people, who are then reported, and nobody starts on a table, in a pit, or on the part of
    the source itself that is buried in a hill.
    """

    def reaches(places: Ends) -> np.ndarray:
        return np.isin(labels[places.cells], labels[targets.cells])

    heights = pilot.points[reaches(pilot), 2]
    if len(heights) == 0:
        heights, markers = np.sort(pilot.points[:, 2])[len(pilot.cells) // 2 :][:1], markers[:0]
    low, high = heights.min(initial=np.inf) - piece.settings.step, heights.max(initial=-np.inf) + piece.settings.step

    def is_fit(places: Ends) -> np.ndarray:
        is_level = (low <= places.points[:, 2]) & (places.points[:, 2] <= high)
        return reaches(places) | (is_level & ~np.isin(piece.owner_at(places.points), markers))

    return is_fit


def _doorways(site: Site, usable: Test, count: int) -> Ends:
    """Places for people who enter at different times, and so may share them."""
    places = site.places(np.arange(DOORWAY if site.is_spot else PILOT), site.radius)
    rows = np.flatnonzero(usable(places))
    return select(places, rows[np.arange(count) % len(rows)] if len(rows) else rows)


def _refuse_strays(piece: Piece, markers: np.ndarray, source: tuple[Site, Ends], goal: tuple[Site, Ends]) -> None:
    """A source or goal mesh with nothing under it is its own floor. Refuse one that leads nowhere."""
    starts, targets = (piece.subdivision.cells["island"][places.cells] for _, places in (source, goal))
    if len(starts) and len(targets) and not np.isin(starts, targets).any():
        for site, places in (source, goal):
            if np.isin(piece.owner_at(places.points), markers).all():
                raise site.off_floor()
