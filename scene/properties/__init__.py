"""All that a .blend keeps for Footfall: `Scene.footfall`, and `footfall_mark` on objects and collections."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty

from ...sim.settings import FloorSettings, SteeringSettings
from .crowd import FootfallCrowd
from .generated import properties_for
from .marks import FootfallLinkedMark, mark_property


class FootfallFloor(bpy.types.PropertyGroup):
    __annotations__ = properties_for(FloorSettings)


class FootfallSteering(bpy.types.PropertyGroup):
    __annotations__ = properties_for(SteeringSettings)


class FootfallScene(bpy.types.PropertyGroup):
    __annotations__ = {
        "floor": PointerProperty(type=FootfallFloor),
        "steering": PointerProperty(type=FootfallSteering),
        "crowds": CollectionProperty(type=FootfallCrowd),
        "active_crowd": IntProperty(name="Active Crowd", min=0, options=set()),
        "linked_marks": CollectionProperty(type=FootfallLinkedMark),
        "show_floor": BoolProperty(
            name="Show Floor", description="Draw the floor and its edges in the viewport", default=True, options=set()
        ),
        "show_preview": BoolProperty(
            name="Show Preview",
            description="Draw the simulation as simple figures, until it is baked",
            default=True,
            options=set(),
        ),
        "next_key": IntProperty(description="Key of the next crowd", options={"HIDDEN"}),
        "simulation": PointerProperty(type=bpy.types.Text, description="Holds the recording", options={"HIDDEN"}),
        "baked_stamp": StringProperty(description="Stamp of the simulation that was baked", options={"HIDDEN"}),
        "saved_digest": StringProperty(description="Digest of the set when the file was saved", options={"HIDDEN"}),
    }


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (FootfallFloor, FootfallSteering, FootfallCrowd, FootfallLinkedMark, FootfallScene)
)


def register() -> None:
    _register_classes()
    bpy.types.Scene.footfall = PointerProperty(type=FootfallScene)
    bpy.types.Object.footfall_mark = mark_property()
    bpy.types.Collection.footfall_mark = mark_property()


def unregister() -> None:
    del bpy.types.Collection.footfall_mark, bpy.types.Object.footfall_mark, bpy.types.Scene.footfall
    _unregister_classes()
