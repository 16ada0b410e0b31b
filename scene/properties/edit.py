"""One edit of the simulation. What can be dragged is kept by its handle, of which Offset and Angle are views."""

import math

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from mathutils import Matrix, Vector

from ...sim.cast_settings import BUILT_IN
from ...sim.edit_settings import EditSettings
from ...sim.editing.identities import from_pairs, to_text
from .cast import MENU_SHIFT, character_items
from .generated import EDITABLE, object_property, properties_for
from .lists import Entry

KINDS = (
    ("HIDE", "Hide", "Leave the picked people out of the shot", "HIDE_ON", 0),
    ("MOVE", "Move", "Move and turn their whole paths together, with a handle", "EMPTY_ARROWS", 1),
    ("TURN", "Turn", "Turn each one's whole path about where they are now", "DRIVER_ROTATIONAL_DIFFERENCE", 2),
    ("BEND", "Bend", "Pull a stretch of their paths aside, with a handle", "SPHERECURVE", 3),
    ("RETIME", "Retime", "Make them later, earlier, faster or slower", "TIME", 4),
    ("GAZE", "Gaze", "Have them look at a handle or an object for some frames", "CON_TRACKTO", 5),
    ("DRESS", "Dress", "Give them another outfit, character, color or part", "MOD_CLOTH", 6),
    ("DUPLICATE", "Duplicate", "Add a copy of each, placed with a handle", "DUPLICATE", 7),
)


def matrix_of(handle: bpy.types.Object) -> Matrix:
    """In the world. Unlike `matrix_world`, it is true as soon as a script has set a location."""
    return _space_of(handle) @ handle.matrix_basis


def _space_of(handle: bpy.types.Object) -> Matrix:
    return handle.parent.matrix_world @ handle.matrix_parent_inverse if handle.parent else Matrix()


def _offset(edit: Entry) -> Vector:
    return matrix_of(edit.handle).translation - edit.pivot if edit.handle else Vector()


def _set_offset(edit: Entry, offset: tuple[float, ...]) -> None:
    if edit.handle:
        edit.handle.location = _space_of(edit.handle).inverted_safe() @ (edit.pivot + Vector(offset))


def _angle(edit: Entry) -> float:
    matrix = matrix_of(edit.handle) if edit.handle else Matrix()
    return math.atan2(matrix[1][0], matrix[0][0])


def _set_angle(edit: Entry, angle: float) -> None:
    if edit.handle:
        edit.handle.rotation_mode = "XYZ"
        edit.handle.rotation_euler.z = angle - _space_of(edit.handle).to_euler().z


def _after_range(edit: Entry, context: bpy.types.Context) -> None:
    from ..editing.handles import follow_range  # which imports this module

    follow_range(edit)
    edit.id_data.update_tag()


def _after_target(edit: Entry, context: bpy.types.Context) -> None:
    """The next bake replaces a baked person's objects, so the edit names the person in their place."""
    from ..picking import person_of  # which imports this module

    if person := edit.target and person_of(edit.target):
        edit.target, edit.watched = None, to_text(from_pairs([person]))
    elif edit.target:
        edit.watched = ""
    _after_aim(edit, context)


def _after_aim(edit: Entry, context: bpy.types.Context) -> None:
    if edit.handle:
        edit.handle.hide_viewport = bool(edit.watched) or edit.target not in (None, edit.handle)
    edit.id_data.update_tag()


def _can_be_watched(edit: Entry, thing: bpy.types.Object) -> bool:
    """Not a bake's instances or props, which are nobody in particular and do not outlast it."""
    from ..picking import person_of

    return "footfall_output" not in thing or "footfall_kept" in thing or person_of(thing) is not None


def select_handle(settings: Entry, context: bpy.types.Context) -> None:
    """That of the edit which is highlighted in the list, so that it can be dragged at once."""
    edits, things = settings.edits, context.view_layer.objects
    handle = edits[settings.active_edit].handle if settings.active_edit < len(edits) else None
    if handle and context.mode == "OBJECT" and handle.visible_get() and handle.name in things:
        for other in list(things.selected):
            other.select_set(False)
        handle.select_set(True)
        things.active = handle


def _frame(label: str, description: str) -> object:
    return IntProperty(name=label, description=description, options=set(), update=_after_range)


class FootfallEdit(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the edit"),
        "kind": EnumProperty(name="Kind", items=KINDS, **EDITABLE),
        "enabled": BoolProperty(name="Enabled", description="Apply the edit", default=True, **EDITABLE),
        "people": StringProperty(description="Crowds' keys and ordinals, such as 0:3-7 2:5", **EDITABLE),
        "first_copy": IntProperty(description="Number of its first duplicate", min=0, options={"HIDDEN"}),
        "handle": PointerProperty(type=bpy.types.Object, description="What is dragged", **EDITABLE),
        "pivot": FloatVectorProperty(description="Where the handle changes nothing", subtype="XYZ", options={"HIDDEN"}),
        "offset": FloatVectorProperty(
            name="Offset",
            description="How far the handle has been moved. People keep to the floor: Z chooses the storey",
            subtype="TRANSLATION",
            get=_offset,
            set=_set_offset,
            **EDITABLE,
        ),
        "angle": FloatProperty(
            name="Angle",
            description="How far the handle has been turned",
            subtype="ANGLE",
            step=100,
            get=_angle,
            set=_set_angle,
            **EDITABLE,
        ),
        "frame": _frame("On Frame", "Each turns about where it is on this frame"),
        "frame_start": _frame("Start Frame", "Frame on which the edit begins"),
        "frame_end": _frame("End Frame", "Frame on which it ends"),
        "target": PointerProperty(
            type=bpy.types.Object,
            name="Target",
            description="What they look at: an object, which may be keyed, or a baked person; if empty, the handle",
            update=_after_target,
            poll=_can_be_watched,
        ),
        "watched": StringProperty(
            description="A person whom they look at in place of a target, such as 0:3", options=set(), update=_after_aim
        ),
        "key": IntProperty(description="Key of the character", default=BUILT_IN + 1, **EDITABLE),
        "character": EnumProperty(
            name="Character",
            description="One of your characters, or a built-in figure",
            items=lambda edit, context: [
                item for item in character_items(edit, context) if item[-1] != BUILT_IN + MENU_SHIFT
            ],
            get=lambda edit: edit.key + MENU_SHIFT,
            set=lambda edit, number: setattr(edit, "key", number - MENU_SHIFT),
            options=set(),
        ),
        "color": FloatVectorProperty(
            name="Color", description="The color", subtype="COLOR", default=(0.6, 0.02, 0.02), min=0, max=1, **EDITABLE
        ),
        "material": PointerProperty(
            type=bpy.types.Material,
            name="Material",
            description="What gets the color, on one of your own characters",
            update=EDITABLE["update"],
        ),
        "part": object_property(
            "Part", "A mesh of their character", lambda thing: thing.type == "MESH" and "footfall_output" not in thing
        ),
        **properties_for(EditSettings),
    }
