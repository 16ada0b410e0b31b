"""What the scene's lists have in common."""

from collections.abc import Container
from itertools import count
from typing import TypeAlias

import bpy

from ...sim.errors import FootfallError
from ..animation import remove_entry

Entry: TypeAlias = bpy.types.PropertyGroup


def active_in(scene: bpy.types.Scene, kind: str) -> Entry | None:
    """The highlighted "crowd", "area", "link", "pin" or "check_result"."""
    entries, index = getattr(scene.footfall, f"{kind}s"), getattr(scene.footfall, f"active_{kind}")
    return entries[index] if index < len(entries) else None


def active_crowd(scene: bpy.types.Scene) -> Entry:
    """Where a poll has made sure of one."""
    return scene.footfall.crowds[scene.footfall.active_crowd]


def add_to(scene: bpy.types.Scene, kind: str, name: str) -> Entry:
    entries = getattr(scene.footfall, f"{kind}s")
    name = free_name(name, entries)
    entries.add().name = name
    setattr(scene.footfall, f"active_{kind}", len(entries) - 1)
    scene.update_tag()
    return entries[-1]


def remove_active(scene: bpy.types.Scene, kind: str) -> None:
    remove_from(scene.footfall, f"{kind}s", f"active_{kind}")


def remove_from(owner: Entry, held_in: str, active: str) -> None:
    """Remove the highlighted entry of a group's list."""
    entries = getattr(owner, held_in)
    index = min(getattr(owner, active), len(entries) - 1)
    remove_entry(entries, index)
    setattr(owner, active, min(index, len(entries) - 1))
    owner.id_data.update_tag()


def named_in(scene: bpy.types.Scene, kind: str, name: str) -> Entry:
    entries = getattr(scene.footfall, f"{kind}s")
    if name not in entries:
        remedy = f"use one of {', '.join(entries.keys())}" if entries else "add it first"
        raise FootfallError(f'There is no {kind} named "{name}": {remedy}')
    return entries[name]


def free_name(wish: str, taken: Container[str]) -> str:
    """The name itself, or if that is taken, the name with the next free number."""
    stem, _, number = wish.rpartition(" ")
    stem = stem if stem and number.isdecimal() else wish
    return wish if wish not in taken else next(name for number in count(2) if (name := f"{stem} {number}") not in taken)
