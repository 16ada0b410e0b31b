"""What an object or a collection is to the floor, and the area that it or a material has.

Local data carries its own mark and area, so that copies keep them. Linked data cannot be edited, so the scene lists
what it says of that.
"""

import bpy
from bpy.props import EnumProperty, PointerProperty, StringProperty

from .generated import EDITABLE

MARKS = (
    ("AUTO", "Auto", "As its collection says; else floor where it faces up, solid elsewhere, if it renders"),
    ("FLOOR", "Floor", "Floor whichever way its normals point, even if it does not render or is a source or goal"),
    ("OBSTACLE", "Obstacle", "Never walked on and always walked round, however low, even if it does not render"),
    ("IGNORE", "Ignore", "People walk through it"),
    ("VOLUME", "Volume", "People walk through it, and it gives its area to the floor inside it"),
)


def mark_property() -> object:
    return EnumProperty(name="Mark", description="What this is to the floor", items=MARKS, **EDITABLE)


def area_property() -> object:
    return StringProperty(name="Area", description="Name of the area that this gives to the floor", **EDITABLE)


class FootfallLinkedMark(bpy.types.PropertyGroup):
    __annotations__ = {"target": PointerProperty(type=bpy.types.ID), "value": mark_property()}


class FootfallLinkedArea(bpy.types.PropertyGroup):
    __annotations__ = {"target": PointerProperty(type=bpy.types.ID), "value": area_property()}


def mark_of(scene: bpy.types.Scene, target: bpy.types.ID) -> str:
    """The mark on this very object or collection."""
    return _value_of(scene, target, "mark")


def set_mark(scene: bpy.types.Scene, target: bpy.types.ID, mark: str) -> None:
    _set_value(scene, target, "mark", mark)


def area_of(scene: bpy.types.Scene, target: bpy.types.ID) -> str:
    """The name of the area of this very object, collection or material; empty for none."""
    return _value_of(scene, target, "area")


def set_area(scene: bpy.types.Scene, target: bpy.types.ID, name: str) -> None:
    _set_value(scene, target, "area", name)


def holders_of(scene: bpy.types.Scene, area: str) -> list[bpy.types.ID]:
    """All in the file that have been given an area."""
    targets = (*bpy.data.objects, *bpy.data.collections, *bpy.data.materials)
    return [target for target in targets if area_of(scene, target) == area]


def _value_of(scene: bpy.types.Scene, target: bpy.types.ID, what: str) -> str:
    if _is_linked(target):
        for entry in getattr(scene.footfall, f"linked_{what}s"):
            if entry.target == target:
                return entry.value
    return getattr(target, f"footfall_{what}")


def _set_value(scene: bpy.types.Scene, target: bpy.types.ID, what: str, value: str) -> None:
    if _is_linked(target):
        entries = getattr(scene.footfall, f"linked_{what}s")
        for index in reversed([index for index, entry in enumerate(entries) if entry.target in (target, None)]):
            entries.remove(index)
        if value != getattr(target, f"footfall_{what}"):
            entry = entries.add()
            entry.target, entry.value = target, value
    else:
        setattr(target, f"footfall_{what}", value)
    scene.update_tag()


def _is_linked(target: bpy.types.ID) -> bool:
    return bool(target.library or target.override_library)
