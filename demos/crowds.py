"""Crowds and behaviors for the demos, added by the operators that an artist uses."""

from collections.abc import Sequence
from typing import Any

import bpy

from ..scene.properties.lists import Entry
from ..scene.properties.values import set_value


def add_crowd(scene: bpy.types.Scene, name: str, figures: Sequence[str] = ("",), **settings: Any) -> Entry:
    """The entry is good until the next crowd is added."""
    bpy.ops.footfall.add_crowd(character=figures[0], **settings)
    for figure in figures[1:]:
        bpy.ops.footfall.add_to_cast(character=figure)
    scene.footfall.crowds[-1].name = name
    return scene.footfall.crowds[-1]


def add_behavior(crowd: Entry, machine: str, target: str = "", share: float = 1, **values: Any) -> None:
    bpy.ops.footfall.add_behavior(machine=machine, crowd=crowd.name, target=target)
    crowd.behaviors[-1].share = share
    for name, value in values.items():
        set_value(crowd.behaviors[-1], name, value)
