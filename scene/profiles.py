"""Adds profiles to a scene's list, and removes them."""

import bpy

from ..sim.errors import FootfallError
from .jobs import Outcome
from .properties.lists import Entry, add_to, remove_active
from .properties.profile import active_profile, copy_body


def add_profile(scene: bpy.types.Scene, name: str = "") -> Entry:
    return add_to(scene, "profile", name or "Body")


def duplicate_profile(scene: bpy.types.Scene, name: str = "") -> Entry:
    """A copy of the active profile, which may go where that one may."""
    index = scene.footfall.profiles.find(active_profile(scene).name)
    copy = add_profile(scene, name or active_profile(scene).name)
    original = scene.footfall.profiles[index]  # only now, as adding to a list moves its entries
    copy_body(original, copy)
    for area in scene.footfall.areas:
        if original.key in area.profile_keys:
            area.profile_keys |= {copy.key}
    return copy


def remove_profile(scene: bpy.types.Scene) -> Outcome:
    """Remove the active profile, unless a crowd has it."""
    settings, profile = scene.footfall, active_profile(scene)
    name, key = profile.name, profile.key
    if crowds := ", ".join(f'"{crowd.name}"' for crowd in settings.crowds if crowd.profile_key == key):
        raise FootfallError(f'"{name}" is the profile of {crowds}: pick another there first')
    if len(settings.profiles) == 1:
        raise FootfallError(f'"{name}" is the only profile: add another first')
    areas = [area for area in settings.areas if key in area.profile_keys]
    for area in areas:
        area.profile_keys -= {key}
    settings.active_profile = settings.profiles.find(name)
    remove_active(scene, "profile")
    notes = tuple(f'The Access of the area "{area.name}" no longer names "{name}"' for area in areas)
    return Outcome(f'Removed "{name}"', notes)
