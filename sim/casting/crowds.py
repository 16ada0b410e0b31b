"""Deals a shot's crowds. Each draw depends on the crowd's seed and key and the person's ordinal alone."""

from collections.abc import Sequence

import numpy as np

from ..floor import Piece
from ..jit import Rows
from ..layout import Role
from ..navigation import Floor
from ..paths import Ends, select
from ..paths.reach import Reach
from ..progress import Progress, Work, within
from ..reactions import mirrored
from ..recording import Problem
from ..shot import Actor, Crowd, Shot
from ..words import people
from .actors import HEADROOM_SLACK, actors_of
from .cast import MEMBER, Cast, bar_the_unreachable
from .goals import give_own_spots, is_on_furniture, send_to_nearest, targets_of
from .places import EDGE_NUDGE, PILOT, Site, Test
from .traits import deal_traits, space_for

SOURCE, GOAL = range(2)  # what a draw is for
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
        actors = actors_of(crowd.name, crowd.cast, crowd.settings, crowd.profile.body)
        yield from within(floor.planner.network_steps(_widest(actors)), share, share + 0.5 / len(ordered))
        yield Progress(share + 0.5 / len(ordered), f"Placing {crowd.name}")
        dealt, troubles = _deal(floor, crowd, actors, members, markers)
        dealt["table"], dealt["floor"] = index, names.index(crowd.profile.name)
        members = np.concatenate([members, dealt])
        problems += troubles + _late(crowd, dealt, shot) + _misfits(floor, crowd, actors, dealt)
    tables = tuple(mirrored(crowd.reactions) if crowd.settings.side == "LEFT" else crowd.reactions for crowd in ordered)
    crowds = {crowd.key: crowd.name for crowd in ordered}
    return Cast(members, tuple(floors[name] for name in names), tables, crowds, tuple(problems))


def _widest(actors: Sequence[Actor]) -> float:
    return float(max(actor.radius for actor in actors))


def _deal(
    floor: Floor, crowd: Crowd, actors: Sequence[Actor], earlier: Rows, markers: np.ndarray
) -> tuple[np.ndarray, list[Problem]]:
    """Places are dealt before characters are, so each has room for the largest."""
    piece, settings, keys = floor.world, crowd.settings, (crowd.settings.seed, crowd.key)
    radius, space = _widest(actors), max(space_for(actor, settings) for actor in actors)
    source = Site(floor, crowd.source, "Source", space, (*keys, SOURCE), radius)
    goal = Site(floor, crowd.goal, "Goal", space, (*keys, GOAL), radius)
    reach, pilot = floor.planner.reach(radius), source.places(np.arange(PILOT), EDGE_NUDGE)
    targets = targets_of(goal, reach, pilot)
    _refuse_strays(floor, markers, (source, pilot), (goal, targets))
    usable = fit_to_start(piece, markers, pilot, reach, targets)
    standing = earlier[(earlier["due"] < 0) & (settings.delay == 0)]
    if settings.entry > 0:
        starts = _doorways(source, usable, settings.count)
    else:
        starts = source.spread(usable, settings.count, standing["start"], standing["radius"])

    members = deal_traits(crowd, actors, starts, earlier)
    send_to_nearest(floor, members, targets, radius)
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


def _late(crowd: Crowd, members: Rows, shot: Shot) -> list[Problem]:
    late = int((members["due"] > shot.seconds).sum())
    remedy = "lower Delay or Enter Over, or end the shot later"
    message = f'{people(late)} of "{crowd.name}" would appear after the shot\'s {shot.seconds:.1f} s: {remedy}'
    return [Problem(crowd.name, "LATE", late, message)] if late else []


def _misfits(floor: Floor, crowd: Crowd, actors: Sequence[Actor], members: Rows) -> list[Problem]:
    """Characters that the profile does not suit. That stops nobody, but is unlikely to be meant."""
    body, profile = crowd.profile.body, crowd.profile.name

    def problem(kind: str, misfits: list[Actor], message: str) -> list[Problem]:
        count = int(np.isin(members["character"], [actor.key for actor in misfits]).sum())
        return [Problem(crowd.name, kind, count, f'{people(count)} of "{crowd.name}" {message}')] if count else []

    tall = [actor for actor in actors if actor.height > HEADROOM_SLACK * body.height]
    wide = [actor for actor in actors if actor.radius > body.radius and len(floor.links.rows)]
    height = max(actor.height for actor in actors)
    low = f"would pass under anything over {body.height:.2f} m, at up to {height:.2f} m tall"
    narrow = f"can take no link, with a radius of up to {_widest(actors):.2f} m"
    return [
        *problem("TOO_TALL", tall, f"{low}: raise the Headroom of {profile}, or pick another profile"),
        *problem("TOO_WIDE", wide, f"{narrow}: raise the Radius of {profile}, or pick another profile"),
    ]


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
    tops = reach.regions[pilot.cells[is_on_furniture(piece, reach, pilot)]]

    def is_fit(places: Ends) -> np.ndarray:
        is_level = (low <= places.points[:, 2]) & (places.points[:, 2] <= high)
        is_level &= ~np.isin(reach.regions[places.cells], tops)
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
