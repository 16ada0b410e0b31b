"""What an object is to people with goals: its class, its properties, and its relations with other objects."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty

from ...sim.minds import DOOR
from ..read.classes import classed_in, classes, is_ours
from ..read.mentions import follow_renames
from .generated import EDITABLE, object_property

# The informed kind that a class and its heirs stand for. Of several, the first holds.
IMPLIED = {"Carriable": "PROP", DOOR: "DOOR", "Seat": "SEAT", "Counter": "COUNTER"}


def imply_kind(thing: bpy.types.Object) -> None:
    """A kind that the artist has picked stays. So does one whose class cannot be read just now."""
    kind = classes().kinds.get(thing.footfall_class)
    if kind is None and thing.footfall_class:
        return
    implied = next((mark for name, mark in IMPLIED.items() if kind and name in kind.ancestors), "")
    if implied != thing.footfall_implied:
        thing.footfall_implied = implied
        if thing.footfall_kind == "NONE" or thing.footfall_is_implied:
            thing.footfall_kind = implied or "NONE"
            thing.footfall_is_implied = bool(implied)


def settle_classes(scene: bpy.types.Scene) -> None:
    """Follow what Blender does not report: a new wording of a class text, and a new name of an object."""
    for thing in classed_in(scene):
        if thing.is_editable:
            imply_kind(thing)
    if scene.is_editable:
        follow_renames(scene)


def _class_changed(thing: bpy.types.Object, context: bpy.types.Context) -> None:
    imply_kind(thing)
    thing.update_tag()


class FootfallValue(bpy.types.PropertyGroup):
    """Of a property that the artist has set. The others follow the class."""

    __annotations__ = {"name": StringProperty(name="Property"), "value": BoolProperty(name="Value", **EDITABLE)}


class FootfallArgument(bpy.types.PropertyGroup):
    __annotations__ = {
        "object": object_property("Object", "The other object of the relation", lambda thing: not is_ours(thing))
    }


class FootfallRelation(bpy.types.PropertyGroup):
    """Its first argument is the object that has it, so that a copy of a key fits the same door."""

    __annotations__ = {"name": StringProperty(name="Relation"), "others": CollectionProperty(type=FootfallArgument)}


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (FootfallValue, FootfallArgument, FootfallRelation)
)
_PROPERTIES = {
    "footfall_class": StringProperty(
        name="Class", description="What it is to people with goals", update=_class_changed
    ),
    "footfall_values": CollectionProperty(type=FootfallValue),
    "footfall_relations": CollectionProperty(type=FootfallRelation),
    "footfall_implied": StringProperty(description="The kind that its class last stood for", options={"HIDDEN"}),
}


def register() -> None:
    _register_classes()
    for name, made in _PROPERTIES.items():
        setattr(bpy.types.Object, name, made)


def unregister() -> None:
    for name in _PROPERTIES:
        delattr(bpy.types.Object, name)
    _unregister_classes()
