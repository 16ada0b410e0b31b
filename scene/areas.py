"""Adds areas to a scene's list and removes them, and makes volumes."""

import colorsys

import bpy

from .jobs import Outcome
from .objects import add_wire_box, cursor_of
from .properties.lists import Entry, add_to, remove_active
from .properties.marks import holders_of, mark_of, set_area

VOLUME_SIZE = (4.0, 4.0, 2.0)  # m
_GOLDEN_TURN = 0.381966  # of the circle of hues: each area's is far from all before it


def add_area(scene: bpy.types.Scene, name: str = "") -> Entry:
    area = add_to(scene, "area", name or "Area")
    area.color = colorsys.hsv_to_rgb((0.12 + scene.footfall.active_area * _GOLDEN_TURN) % 1, 0.75, 0.95)
    return area


def remove_area(scene: bpy.types.Scene) -> Outcome:
    """Remove the active area. Its objects and materials lose it, unless another scene has it too."""
    name = scene.footfall.areas[scene.footfall.active_area].name
    remove_active(scene, "area")
    holders = [] if any(name in other.footfall.areas for other in bpy.data.scenes) else holders_of(scene, name)
    for target in holders:
        set_area(scene, target, "")
    volumes = [target for target in holders if target.id_type != "MATERIAL" and mark_of(scene, target) == "VOLUME"]
    notes = tuple(f'The volume "{target.name}" has no area now: assign it one, or delete it' for target in volumes)
    return Outcome(
        f'Removed "{name}"' + (f", and cleared it from {len(holders):,} that had it" if holders else ""), notes
    )


def add_volume(scene: bpy.types.Scene, area: str) -> bpy.types.Object:
    """A wire box round the 3D cursor."""
    volume = add_wire_box(scene, f"{area} Volume", cursor_of(scene), VOLUME_SIZE)
    volume.footfall_mark, volume.footfall_area = "VOLUME", area
    return volume
