"""The jobs that show how the active crowd reasons: the places that it finds in the scene, and whether costs matter."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import bpy

from ..sim.behavior.syntax import Where
from ..sim.errors import FootfallError
from ..sim.progress import Progress, Work, within
from . import jobs, status, texts
from .findings import Findings
from .floors import floors_to_stand_on, fresh_floor, keep_floor
from .mistakes import noting_mistakes
from .properties.lists import Entry, active_crowd, active_in
from .read.cast import profile_of
from .read.classes import has_goals
from .read.minds import read_lore
from .read.shot import enabled_crowds
from .simulating import shot_of

if TYPE_CHECKING:
    from ..sim.directing.minds.geography import Survey


@dataclass(frozen=True, eq=False)
class Places:
    inputs: object  # the status's `start_inputs` when they were found
    survey: "Survey | None"
    notes: tuple[str, ...]  # what is wrong


PLACES: "Findings[Places]" = Findings(lambda now: now.start_inputs)


def obstacle_to_reasoning(scene: bpy.types.Scene) -> str:
    crowd = active_in(scene, "crowd")
    if crowd is None or not has_goals(crowd):
        return "The active crowd has no goals: add one under Goals"
    return "" if crowd.enabled and not crowd.locked_in else "The active crowd is switched off or locked"


def find_places(scene: bpy.types.Scene) -> Work[jobs.Outcome]:
    crowd = _reasoner(scene)
    reading = yield from jobs.read(scene)
    lore = read_lore(scene, reading.things)
    built = yield from within(fresh_floor(scene, reading, profile_of(crowd)), 0.1, 0.7)
    yield Progress(0.7, "Finding places")
    from ..sim.directing.minds.geography import survey  # imports numba

    found = survey(lore, built.floor)
    keep_floor(scene, built)
    PLACES.keep(scene, Places(status.start_inputs(scene), found, found.warnings))
    return jobs.Outcome(
        f'Found {len(found.spots):,} place{"s" * (len(found.spots) != 1)} for "{crowd.name}"', found.warnings
    )


def follow_edits(scene: bpy.types.Scene) -> Work[None]:
    """As `find_places`; a mistake is kept to be shown, and nothing is tried again until the next edit."""
    try:
        yield from find_places(scene)
    except FootfallError as mistake:
        PLACES.keep(scene, Places(status.start_inputs(scene), None, (str(mistake),)))


def compare_costs(scene: bpy.types.Scene) -> Work[jobs.Outcome]:
    """The report goes into a new text. The stored simulation stays as it is."""
    crowd = _reasoner(scene)
    with noting_mistakes():
        reading = yield from jobs.read(scene)
        shot = shot_of(scene, reading)
        floors = yield from within(
            floors_to_stand_on(scene, reading, map(profile_of, enabled_crowds(scene))), 0.05, 0.3
        )
        from ..sim.auditing import audit  # imports numba

        by_name = {built.floor.profile.name: built.floor for built in floors}
        comparison = yield from within(audit(shot, by_name, crowd.key), 0.3, 1)
    keep_floor(scene, *floors)
    report = texts.add_text("costs", f'The plans of "{crowd.name}" in "{scene.name}"\n\n{comparison.text()}\n', ".txt")
    texts.show(bpy.context, Where(report.name))
    return jobs.Outcome(f'{comparison.finding()} The report is in "{report.name}"')


def _reasoner(scene: bpy.types.Scene) -> Entry:
    if obstacle := obstacle_to_reasoning(scene):
        raise FootfallError(obstacle)
    return active_crowd(scene)
