"""Tries every source against every goal for each profile."""

import math
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import bpy

from ...sim.errors import FootfallError
from ...sim.layout import Layout, Link, Place
from ...sim.movers import Mover
from ...sim.progress import Progress, Work, within
from ..floors import BuiltFloor, floor_notes, fresh_floors, keep_floor
from ..jobs import Outcome, read
from ..properties.lists import Entry
from ..read.layout import read_layout, read_link
from ..read.roster import enabled_links, places_of
from ..read.scenery import Reading, read_scenery
from ..read.shot import enabled_crowds, ends_needed, place_of
from .ends import PREFIXES, Ends, find_ends
from .inputs import check_digest, checked_profiles
from .report import BrokenLink, Report, measures_of

if TYPE_CHECKING:
    from ...sim.survey.check import Verdict


def check(scene: bpy.types.Scene) -> Work[Outcome]:
    """The sidebar's check. Its results become the scene's list, the failures first."""
    sources, goals = ends_to_try(scene, (), ())
    reading = usual = yield from read(scene)
    if not places_of(scene).issuperset(sources.things + goals.things):
        reading = yield from read_with(scene, sources, goals)
    report, floors = yield from within(report_steps(scene, reading, sources, goals), 0.1, 1)
    if reading is usual and sum(not link.belt for link in floors[0].floor.layout.links) == len(enabled_links(scene)):
        keep_floor(scene, *floors)
    _list_results(scene, report)
    scene.footfall.check_summary, scene.footfall.check_digest = report.summary, check_digest(scene, usual.digests)
    return Outcome(report.summary, (*(link.message for link in report.broken_links), *report.warnings))


def ends_to_try(scene: bpy.types.Scene, sources: Sequence[str], goals: Sequence[str]) -> tuple[Ends, Ends]:
    found = find_ends(scene, "source", sources), find_ends(scene, "goal", goals)
    for (end, prefixes), ends in zip(PREFIXES.items(), found, strict=True):
        if not (ends.things or ends.spots):
            names = " or ".join(prefix.title() for prefix in prefixes)
            raise FootfallError(
                f"There is no {end} to check: add a crowd, begin an object's name with {names}, "
                f"or on the command line give --{end}"
            )
    return found


def read_with(scene: bpy.types.Scene, sources: Ends, goals: Ends) -> Work[Reading]:
    yield Progress(0, "Reading the scene")
    return read_scenery(scene, {*sources.things, *goals.things}, sources.spots + goals.spots)


def report_steps(
    scene: bpy.types.Scene, reading: Reading, sources: Ends, goals: Ends
) -> Work[tuple[Report, list[BuiltFloor]]]:
    for crowd in enabled_crowds(scene):
        for end in ends_needed(crowd):
            place_of(crowd, end, reading)  # refuses one that is missing
    starts, ends = ([*(reading.places[it.session_uid] for it in side.things), *side.spots] for side in (sources, goals))
    links, broken = _readable_links(scene, reading)
    layout, profiles = read_layout(scene, reading, links), checked_profiles(scene)
    if not profiles:
        raise FootfallError("No profile is ticked for the check: tick one under Floor > Navigation > Check")
    floors, reasons = yield from within(_floors(scene, reading, layout, profiles), 0, 0.7)
    verdicts = yield from within(_verdicts(floors, reasons, reading.movers, starts, ends), 0.7, 1)
    placed = [built.floor.links for built in floors]
    link_notes = {note: name for each in placed for note, name in zip(each.notes, each.broken, strict=True)}
    broken += [BrokenLink(name, note, _profiles_with(note, floors)) for note, name in link_notes.items()]
    warnings = tuple(note for note in floor_notes(floors, reading) if note not in link_notes)
    warnings += tuple(verdict.note for verdict in verdicts if verdict.note)
    return Report(tuple(verdicts), tuple(broken), warnings), floors


def _floors(
    scene: bpy.types.Scene, reading: Reading, layout: Layout, profiles: list[Entry]
) -> Work[tuple[list[BuiltFloor], dict[str, str]]]:
    """The floors, and by a profile's name why it has none. A set in which nobody has one is a mistake."""
    floors, reasons = [], {}
    for index, profile in enumerate(profiles):
        try:
            work = fresh_floors(scene, reading, [profile], layout)
            floors += yield from within(work, index / len(profiles), (index + 1) / len(profiles))
        except FootfallError as error:
            reasons[profile.name] = str(error)
    if not floors:
        raise FootfallError(reasons[profiles[0].name])
    return floors, reasons


def _verdicts(
    floors: list[BuiltFloor], reasons: dict[str, str], movers: Sequence[Mover], sources: list[Place], goals: list[Place]
) -> Work[list["Verdict"]]:
    from ...sim.survey.check import Verdict, moving_check_steps  # imports numba
    from ..compiling import noting_compilation

    verdicts = []
    for index, built in enumerate(floors):
        work = noting_compilation(moving_check_steps(built.floor, movers, sources, goals))
        verdicts += yield from within(work, index / len(floors), (index + 1) / len(floors))
    return verdicts + [
        Verdict(source.name, goal.name, profile, False, math.nan, math.nan, math.nan, reason)
        for (profile, reason), source, goal in product(reasons.items(), sources, goals)
    ]


def _readable_links(scene: bpy.types.Scene, reading: Reading) -> tuple[list[Link], list[BrokenLink]]:
    """A link that cannot be read fails the check, which goes on without it."""
    links, broken = [], []
    for link in enabled_links(scene):
        try:
            links.append(read_link(link, reading))
        except FootfallError as error:
            broken.append(BrokenLink(link.name, str(error), tuple(profile.name for profile in checked_profiles(scene))))
    return links, broken


def _profiles_with(note: str, floors: list[BuiltFloor]) -> tuple[str, ...]:
    return tuple(built.floor.profile.name for built in floors if note in built.floor.links.notes)


def _list_results(scene: bpy.types.Scene, report: Report) -> None:
    rows = [(False, "Broken link", link.message) for link in report.broken_links]
    for verdict in report.verdicts:
        title = f"{verdict.profile}: {verdict.source} → {verdict.goal}"
        rows.append((verdict.passed, title, measures_of(verdict) if verdict.passed else verdict.reason))
    results = scene.footfall.check_results
    results.clear()
    for row in sorted(rows, key=lambda row: row[0]):
        result = results.add()
        result.passed, result.name, result.detail = row
    scene.footfall.active_check_result = 0
