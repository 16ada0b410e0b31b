"""Where the active crowd's people would stand at each informed object, for the viewport."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ..sim.errors import FootfallError
from ..sim.progress import Progress, Work, within
from . import jobs, status
from .findings import Findings
from .floors import fresh_floor, keep_floor
from .properties.lists import active_in
from .read.cast import profile_of
from .read.informed import informed_in, informed_object
from .read.places import probes_on
from .read.roster import view_layer_of
from .read.shot import place_of

if TYPE_CHECKING:
    from ..sim.directing.objects.outlines import Outline

PROBED_TRIANGLES = 64


@dataclass(frozen=True, eq=False)
class Survey:
    inputs: object  # the status's `slot_inputs` when it was made
    origin: np.ndarray = field(default_factory=lambda: np.zeros(3))
    outlines: "dict[int, Outline]" = field(default_factory=dict)  # by the objects' session_uid
    failure: str = ""


SURVEYS: "Findings[Survey]" = Findings(lambda now: now.slot_inputs)


def shown_object(scene: bpy.types.Scene) -> bpy.types.Object | None:
    """The active informed object, while slots are shown."""
    thing = informed_object(view_layer_of(scene).objects.active) if scene.footfall.show_slots else None
    return thing if thing and thing.footfall_kind != "NONE" else None


def find_slots(scene: bpy.types.Scene) -> Work[jobs.Outcome]:
    crowd = active_in(scene, "crowd")
    if crowd is None:
        raise FootfallError("Slots are found where a crowd can get to: add a crowd first")
    reading = yield from jobs.read(scene)
    source, informed = place_of(crowd, "source", reading), informed_in(scene)
    things = {one.session_uid: reading.things[one.session_uid] for one in informed if one.session_uid in reading.things}
    built = yield from within(fresh_floor(scene, reading, profile_of(crowd)), 0.1, 0.7)
    yield Progress(0.7, "Finding slots")
    from ..sim.directing.objects.outlines import outlines_of  # imports numba

    starts = probes_on(source.triangles, PROBED_TRIANGLES) if len(source.triangles) else source.point[None]
    outlines = outlines_of(list(things.values()), built.floor, starts, crowd.name)
    keep_floor(scene, built)
    inputs = status.slot_inputs(scene)
    SURVEYS.keep(scene, Survey(inputs, built.floor.world.origin, dict(zip(things, outlines, strict=True))))
    count, flaws = sum(one.room for one in outlines), tuple(one.flaw for one in outlines if one.flaw)
    return jobs.Outcome(f'Found {count:,} slot{"s" * (count != 1)} for "{crowd.name}"', flaws)


def follow_edits(scene: bpy.types.Scene) -> Work[None]:
    """As `find_slots`; a mistake is kept to be shown, and nothing is tried again until the next edit."""
    try:
        yield from find_slots(scene)
    except FootfallError as mistake:
        SURVEYS.keep(scene, Survey(status.slot_inputs(scene), failure=str(mistake)))
