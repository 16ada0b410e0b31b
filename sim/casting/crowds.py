"""Deals a shot's crowds. Each draw depends on the crowd's seed and key and the person's ordinal alone."""

import numpy as np

from ..draws import GOLDEN, bell, bits, uniform
from ..floor import Piece
from ..jit import Rows
from ..layout import Role
from ..navigation import Floor
from ..paths import Ends, select
from ..paths.reach import Reach
from ..progress import Progress, Work, within
from ..reactions import mirrored
from ..recording import Problem
from ..shot import Crowd, Shot
from .cast import MEMBER, Cast, bar_the_unreachable, people
from .goals import give_own_spots, send_to_nearest, targets_of
from .places import EDGE_NUDGE, PILOT, Site, Test

SOURCE, GOAL, PERSON, HEIGHT, SPEED, ENTRY = range(6)  # what a draw is for
DOORWAY = 20  # places round a spot at which people enter one by one


def deal_crowds(floors: dict[str, Floor], shot: Shot) -> Work[Cast]:
    """Raises when a source or goal is off the floor. Whatever else goes wrong is listed, and the rest go on."""
    ordered = sorted(shot.crowds, key=lambda crowd: crowd.key)
    markers = np.unique(shot.layout.scenery.owners[shot.layout.scenery.roles == Role.MARKER])
    names = list(dict.fromkeys(crowd.profile.name for crowd in ordered))
    members: Rows = np.zeros(0, MEMBER)
    problems: list[Problem] = []
    for index, crowd in enumerate(ordered):
        floor, share = floors[crowd.profile.name], index / len(ordered)
        yield from within(floor.planner.network_steps(floor.planner.radius), share, share + 0.5 / len(ordered))
        yield Progress(share + 0.5 / len(ordered), f"Placing {crowd.name}")
        dealt, troubles = _deal(floor, crowd, members, markers)
        dealt["table"], dealt["floor"] = index, names.index(crowd.profile.name)
        members, problems = np.concatenate([members, dealt]), problems + troubles + _advice(crowd, dealt, shot)
    tables = tuple(mirrored(crowd.reactions) if crowd.settings.side == "LEFT" else crowd.reactions for crowd in ordered)
    crowds = {crowd.key: crowd.name for crowd in ordered}
    return Cast(members, tuple(floors[name] for name in names), tables, crowds, tuple(problems))


def _deal(floor: Floor, crowd: Crowd, earlier: Rows, markers: np.ndarray) -> tuple[np.ndarray, list[Problem]]:
    piece, settings, keys = floor.world, crowd.settings, (crowd.settings.seed, crowd.key)
    radius = floor.planner.radius
    source = Site(floor, crowd.source, "Source", settings.personal_space, (*keys, SOURCE))
    goal = Site(floor, crowd.goal, "Goal", settings.personal_space, (*keys, GOAL))
    reach, pilot = floor.planner.reach(radius), source.places(np.arange(PILOT), EDGE_NUDGE)
    targets = targets_of(goal, reach, pilot)
    _refuse_strays(floor, markers, (source, pilot), (goal, targets))
    usable = fit_to_start(piece, markers, pilot, reach, targets)
    standing = earlier[(earlier["due"] < 0) & (settings.delay == 0)]
    if settings.entry > 0:
        starts = _doorways(source, usable, settings.count)
    else:
        starts = source.spread(usable, settings.count, standing["start"], standing["radius"])

    members = _traits(crowd, len(starts.cells))
    members["start_cell"], members["start"] = starts
    send_to_nearest(floor, members, targets)
    if settings.arrival == "STAY" and source.name == goal.name and settings.entry == 0:
        members["goal_cell"], members["goal"] = starts
    elif settings.arrival == "STAY":
        give_own_spots(members, reach, goal, earlier)
    problems = bar_the_unreachable(floor, members, crowd.name, f'"{goal.name}"')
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
        message = f"{cause} {crowd.profile.body.height:.2f} m: raise the Headroom of {crowd.profile.name}"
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


def fit_to_start(piece: Piece, markers: np.ndarray, pilot: Ends, reach: Reach, targets: Ends) -> Test:
    """A test for places to start. Those that lead nowhere pass only on real ground at the level of the rest.

    So a sealed room keeps its people, who are then reported, and nobody starts on a table, in a pit, or on the part of
    the source itself that is buried in a hill.
    """
    leads = reach.toward(targets.cells)
    heights = pilot.points[leads[pilot.cells], 2]
    if len(heights) == 0:
        heights, markers = np.sort(pilot.points[:, 2])[len(pilot.cells) // 2 :][:1], markers[:0]
    low, high = heights.min(initial=np.inf) - piece.settings.step, heights.max(initial=-np.inf) + piece.settings.step

    def is_fit(places: Ends) -> np.ndarray:
        is_level = (low <= places.points[:, 2]) & (places.points[:, 2] <= high)
        return leads[places.cells] | (is_level & ~np.isin(piece.owner_at(places.points), markers))

    return is_fit


def _doorways(site: Site, usable: Test, count: int) -> Ends:
    """Places for people who enter at different times, and so may share them."""
    places = site.places(np.arange(DOORWAY if site.is_spot else PILOT), site.radius)
    rows = np.flatnonzero(usable(places))
    return select(places, rows[np.arange(count) % len(rows)] if len(rows) else rows)


def _refuse_strays(floor: Floor, markers: np.ndarray, source: tuple[Site, Ends], goal: tuple[Site, Ends]) -> None:
    """A source or goal mesh with nothing under it is its own floor. Refuse one that leads nowhere."""
    starts, targets = source[1].cells, goal[1].cells
    if len(starts) and len(targets) and not floor.planner.reach(0.0).beyond(starts)[targets].any():
        for site, places in (source, goal):
            if np.isin(floor.world.owner_at(places.points), markers).all():
                raise site.off_floor()
