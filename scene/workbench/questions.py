"""What a scene's workbench settings ask of its bench."""

import math
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ..units import length_text, metres_per_unit

if TYPE_CHECKING:
    from ...sim.survey.probe import Finding
    from ...sim.survey.reasons import Reason
    from ...sim.survey.views import View
    from .bench import Bench, Point

EVERY_HEIGHT = (-math.inf, math.inf)


def in_metres(scene: bpy.types.Scene, name: str) -> "Point":
    """One of the workbench's points."""
    return tuple(value * metres_per_unit(scene) for value in getattr(scene.footfall.workbench, name))


def storey_number(scene: bpy.types.Scene, bench: "Bench") -> int:
    return min(scene.footfall.workbench.storey, len(bench.storeys))


def sees_through(scene: bpy.types.Scene) -> bool:
    """Whether the floor is drawn over the scenery that hides it."""
    return scene.footfall.workbench.isolate != "ALL"


def heights_shown(scene: bpy.types.Scene, bench: "Bench") -> tuple[float, float]:
    """In metres, in world space."""
    settings = scene.footfall.workbench
    if settings.isolate == "STOREY":
        return bench.storeys[storey_number(scene, bench) - 1][1:]
    if settings.isolate == "RANGE":
        low, high = sorted((settings.low, settings.high))
        return low * metres_per_unit(scene), high * metres_per_unit(scene)
    return EVERY_HEIGHT


def storey_text(scene: bpy.types.Scene, bench: "Bench") -> str:
    number = storey_number(scene, bench)
    level = round(bench.storeys[number - 1].level, 3) + 0.0  # never minus zero
    return f"Storey {number} of {len(bench.storeys)}, at {length_text(scene, level)}"


def view_of(scene: bpy.types.Scene, bench: "Bench") -> "View | None":
    """None for clearance, which differs within a cell."""
    settings, finding = scene.footfall.workbench, finding_of(scene, bench)
    if finding and settings.show_explored and (explored := bench.explored(finding)):
        return explored
    if settings.view == "LEVEL":
        return bench.levels(settings.level)
    if settings.view == "AREA":
        return bench.areas(tuple(area.color[:] for area in scene.footfall.areas))
    return {"ISLAND": bench.islands, "TYPE": bench.types}.get(settings.view)


def finding_of(scene: bpy.types.Scene, bench: "Bench") -> "Finding | None":
    settings = scene.footfall.workbench
    if not settings.show_probe:
        return None
    return bench.probe(in_metres(scene, "start"), in_metres(scene, "goal"), settings.method, settings.graph == "FLAT")


def nearest_to_probe(scene: bpy.types.Scene, bench: "Bench", things: list[bpy.types.Object]) -> bpy.types.Object:
    """The object whose origin is the cheapest walk from the probe's start."""
    from ...sim.survey.probe import nearest_of  # imports numba

    if not things:
        raise FootfallError("Nothing is selected: select the objects to choose among, such as the exits")
    origins = np.array([thing.matrix_world.translation for thing in things]) * metres_per_unit(scene)
    index = nearest_of(bench.floor, np.array(in_metres(scene, "start")), origins)
    if index < 0:
        raise FootfallError(f"{bench.floor.profile.name} gets to no selected object's origin from the probe's start")
    return things[index]


def readings_of(scene: bpy.types.Scene, finding: "Finding") -> dict[str, str]:
    """The measures of a path that was found."""
    minutes, seconds = divmod(round(finding.seconds), 60)
    return {
        "Length": length_text(scene, finding.length),
        "Time": f"{minutes} min {seconds} s" if minutes else f"{finding.seconds:.1f} s",
        "Narrowest": length_text(scene, finding.narrowest) if math.isfinite(finding.narrowest) else "open",
    }


def answer_of(scene: bpy.types.Scene, bench: "Bench") -> "Reason | None":
    settings = scene.footfall.workbench
    return bench.reason(in_metres(scene, "spot"), settings.spot_normal[:]) if settings.show_answer else None
