"""Tries every source against every goal."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..casting.places import EDGE_NUDGE, PILOT, OffFloorError, Site
from ..casting.suiting import fit_to_start
from ..crowd_settings import CrowdSettings
from ..errors import FootfallError
from ..layout import Place
from ..movers import Mover
from ..moving.live import live_floor
from ..moving.outlook import outlooks_of
from ..navigation import Floor
from ..paths import Ends, select
from ..progress import Progress, Work, within
from ..shot import Shot
from .instants import Instant, at_rest
from .probe import Finding, finding_of, why_off

SLIGHT = 0.3  # m that a spot may be beside the floor, as in a door's leaf


@dataclass(frozen=True)
class Verdict:
    """The numbers are of the way from the middle of the source, and NaN when it fails."""

    source: str
    goal: str
    profile: str
    passed: bool
    length: float = math.nan  # m
    seconds: float = math.nan
    narrowest: float = math.nan  # m; infinite where the way passes between no two walls
    reason: str = ""  # why it fails
    note: str = ""  # why it passes only thanks to things that move; its numbers are then NaN


def check_steps(floor: Floor, sources: Sequence[Place], goals: Sequence[Place]) -> Work[list[Verdict]]:
    """A pair passes when the body gets to the goal from everywhere in the source that a crowd would start."""
    yield from within(floor.planner.network_steps(floor.planner.radius), 0, 0.2)
    verdicts: list[Verdict] = []
    ends = []
    for goal in goals:
        yield Progress(0.2, f"Checking {floor.profile.name}")
        ends.append(_laid_out(floor, goal, "Goal", np.inf))
    for source in sources:
        start = _laid_out(floor, source, "Source", EDGE_NUDGE)
        for goal, end in zip(goals, ends, strict=True):
            yield Progress(0.2 + 0.8 * len(verdicts) / (len(sources) * len(goals)), f"Checking {floor.profile.name}")
            found = _try(floor, start, end)
            figures = found.length, found.seconds, found.narrowest, found.reason
            verdicts.append(Verdict(source.name, goal.name, floor.profile.name, found.path is not None, *figures))
    return verdicts


def moving_check_steps(
    floor: Floor, movers: Sequence[Mover], sources: Sequence[Place], goals: Sequence[Place]
) -> Work[list[Verdict]]:
    """As on the first frame. A pair that fails then passes with a note, if things may make a way as they move."""
    if all(mover.is_tread for mover in movers):
        return (yield from check_steps(floor, sources, goals))
    live = live_floor(floor, movers)
    live.place(at_rest(live.fleet, 0.0))
    verdicts = yield from within(check_steps(Instant(live), sources, goals), 0, 0.5)
    if all(verdict.passed for verdict in verdicts):
        return verdicts
    outlooks = yield from within(outlooks_of({"": floor}, Shot(floor.layout, (), 0, movers=tuple(movers))), 0.5, 1)
    starts = [_laid_out(outlooks[""], source, "Source", EDGE_NUDGE) for source in sources]
    ends = [_laid_out(outlooks[""], goal, "Goal", np.inf) for goal in goals]
    return [
        _with_note(verdict) if not verdict.passed and _ever_leads(outlooks[""], *pair) else verdict
        for verdict, pair in zip(verdicts, product(starts, ends), strict=True)
    ]


def _ever_leads(outlook: Floor, origin: tuple[Site, Ends] | str, end: tuple[Site, Ends] | str) -> bool:
    if isinstance(origin, str) or isinstance(end, str):
        return False
    reach = outlook.planner.reach(outlook.planner.radius)
    return bool(reach.toward(end[1].cells)[_starts_of(outlook, origin, end).cells].all())


def _with_note(verdict: Verdict) -> Verdict:
    note = (
        f'The way of {verdict.profile} from "{verdict.source}" to "{verdict.goal}" depends on things that move: '
        f"simulate to see who gets there. On the first frame: {verdict.reason}"
    )
    return dataclasses.replace(verdict, passed=True, reason="", note=note)


def explained(mistake: OffFloorError) -> str:
    return f"{mistake}{why_off(mistake.floor, mistake.point)}"


def _laid_out(floor: Floor, place: Place, role: str, nudge: float) -> tuple[Site, Ends] | str:
    """A source or a goal with the places in it where the body stands, or why there are none."""
    try:
        site = Site(floor, place, role, CrowdSettings.personal_space, (int(role == "Goal"),))
        places = _places(site, nudge)
    except OffFloorError as mistake:
        return explained(mistake)
    except FootfallError as mistake:
        return str(mistake)
    if not len(places.cells):
        return f"{site} has no room for {floor.profile.name}: move it onto open floor"
    return site, places


def _try(floor: Floor, origin: tuple[Site, Ends] | str, end: tuple[Site, Ends] | str) -> Finding:
    if isinstance(origin, str):
        return Finding(reason=origin)
    if isinstance(end, str):
        return Finding(reason=end)
    (source, _), (goal, targets), radius = origin, end, floor.planner.radius
    starts = _starts_of(floor, origin, end)
    stranded = ~floor.planner.reach(radius).toward(targets.cells)[starts.cells]
    if not stranded.any():
        start = _nearest(starts, source.point)
        nearest = floor.planner.network(radius).plan_nearest(start, targets, radius).rows["seed"]
        return finding_of(floor, start, select(targets, nearest))
    start = _nearest(select(starts, stranded), source.point)
    joined = floor.planner.reach(0.0).beyond(start.cells)[targets.cells]
    found = finding_of(floor, start, _nearest(select(targets, joined) if joined.any() else targets, goal.point))
    return found if stranded.all() else Finding(reason=f"From {stranded.mean():.1%} of the source, {found.reason}")


def _starts_of(floor: Floor, origin: tuple[Site, Ends], end: tuple[Site, Ends]) -> Ends:
    """Those of a source's places in which a crowd would start."""
    (source, starts), (goal, targets), reach = origin, end, floor.planner.reach(floor.planner.radius)
    markers = np.flatnonzero(np.isin(floor.world.sources, [source.name, goal.name]))
    return select(starts, fit_to_start(floor.world, markers, starts, reach, targets)(starts))


def _places(site: Site, nudge: float) -> Ends:
    """A crowd makes do with floor that is near a spot. A check takes the spot at its word."""
    if not site.is_spot:
        return site.places(np.arange(PILOT), nudge)
    if np.hypot(*(site.middle.points[0] - site.point)[:2]) > SLIGHT:
        raise site.off_floor()
    return site.places(np.arange(1), np.inf)


def _nearest(places: Ends, point: np.ndarray) -> Ends:
    return select(places, np.linalg.norm(places.points - point, axis=1).argmin(keepdims=True))
