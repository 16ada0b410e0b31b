"""One body profile in a scene's list. Crowds and areas know it by its key, which renaming leaves alone."""

import functools
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ...sim.profiles import PROFILES
from ...sim.settings import BodySettings
from .generated import EDITABLE, properties_for
from .lists import Entry, active_in, free_name

FIRST_KEY = 1  # that of the first built-in profile; 0 is no key


def fill_profiles(entries: bpy.types.bpy_prop_collection) -> None:
    """Blender has no default for a list, so the built-in profiles are put in when it is first needed."""
    for key, profile in enumerate(PROFILES, FIRST_KEY):
        entry = entries.add()
        entry.key, entry.name = key, profile.name
        copy_body(profile.body, entry)


def copy_body(body: BodySettings | Entry, entry: Entry) -> None:
    for name, _, _ in BodySettings.described():
        setattr(entry, name, getattr(body, name))


def active_profile(scene: bpy.types.Scene) -> Entry:
    entries = scene.footfall.profiles
    return entries[min(scene.footfall.active_profile, len(entries) - 1)]


def profile_with(scene: bpy.types.Scene, key: int) -> Entry | None:
    return next((entry for entry in scene.footfall.profiles if entry.key == key), None)


def profile_menu(label: str, description: str, **access: Any) -> object:
    """A choice among the scene's profiles, whose `get` and `set` deal in keys."""
    return EnumProperty(name=label, description=description, items=_menu_items, options=set(), **access)


def _menu_items(owner: Entry, context: bpy.types.Context | None) -> list[tuple[str, str, str, int]]:
    listed = [(entry.key, entry.name) for entry in owner.id_data.footfall.profile_list]
    return [_menu_item(*pair) for pair in listed or enumerate((profile.name for profile in PROFILES), FIRST_KEY)]


@functools.cache
def _menu_item(key: int, name: str) -> tuple[str, str, str, int]:
    """Cached because Blender does not keep a menu's strings alive."""
    return name, name, "", key


def _named(entry: Entry, context: bpy.types.Context) -> None:
    settings = entry.id_data.footfall
    if not entry.key:
        entry.key = settings.next_profile_key
        settings.next_profile_key += 1
    name = free_name(entry.name.strip() or "Body", {other.name for other in settings.profile_list if other != entry})
    if name != entry.name:
        entry.name = name


def _is_listed(entry: Entry) -> bool:
    area = active_in(entry.id_data, "area")
    return area is not None and entry.key in area.profile_keys


def _set_listed(entry: Entry, is_listed: bool) -> None:
    if area := active_in(entry.id_data, "area"):
        area.profile_keys = area.profile_keys | {entry.key} if is_listed else area.profile_keys - {entry.key}


class FootfallProfile(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the profile", update=_named),
        "key": IntProperty(name="Key", description="Lasting identity of the profile in its scene", options={"HIDDEN"}),
        "made_as": StringProperty(description="What it was when it was made for a cast", options={"HIDDEN"}),
        "is_checked": BoolProperty(name="Check", description="The check tries this profile", default=True, **EDITABLE),
        "is_listed": BoolProperty(
            name="Listed",
            description="The active area's Access names this profile",
            get=_is_listed,
            set=_set_listed,
            options=set(),
        ),
        **properties_for(BodySettings),
    }
