"""Marks that say what an object or a collection is to the floor.

Local data carries its own mark, so that copies keep it. Linked data cannot be edited, so the scene lists its marks.
"""

import bpy
from bpy.props import EnumProperty, PointerProperty

from .generated import EDITABLE

MARKS = (
    ("AUTO", "Auto", "As its collection says; else floor where it faces up, solid elsewhere, if it renders"),
    ("FLOOR", "Floor", "Floor whichever way its normals point, even if it does not render or is a source or goal"),
    ("OBSTACLE", "Obstacle", "Never walked on and always walked round, however low, even if it does not render"),
    ("IGNORE", "Ignore", "People walk through it"),
)


def mark_property() -> object:
    return EnumProperty(name="Mark", description="What this is to the floor", items=MARKS, **EDITABLE)


class FootfallLinkedMark(bpy.types.PropertyGroup):
    __annotations__ = {"target": PointerProperty(type=bpy.types.ID), "mark": mark_property()}


def mark_of(scene: bpy.types.Scene, target: bpy.types.ID) -> str:
    """The mark on this very object or collection."""
    if _is_linked(target):
        for entry in scene.footfall.linked_marks:
            if entry.target == target:
                return entry.mark
    return target.footfall_mark


def set_mark(scene: bpy.types.Scene, target: bpy.types.ID, mark: str) -> None:
    if _is_linked(target):
        entries = scene.footfall.linked_marks
        for index in reversed([index for index, entry in enumerate(entries) if entry.target in (target, None)]):
            entries.remove(index)
        if mark != target.footfall_mark:
            entry = entries.add()
            entry.target, entry.mark = target, mark
    else:
        target.footfall_mark = mark
    scene.update_tag()


def _is_linked(target: bpy.types.ID) -> bool:
    return bool(target.library or target.override_library)
