"""A line of a crowd's cast, and a character's wardrobe."""

import functools

import bpy
from bpy.props import (
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...sim.cast_settings import BUILT_IN, MOST_WEIGHT, ActorSettings, ColorSettings
from ...sim.creatures import CREATURES
from ...sim.people.looks import FIGURES
from .generated import EDITABLE, properties_for
from .lists import Entry

BUILT_IN_NAME = "Built-in Cast"
MENU_SHIFT = 2  # from a key to its number in a menu, where 0 is no item


def castable(scene: bpy.types.Scene) -> dict[int, str]:
    """All that a cast may list, by key."""
    figures = {key: figure.name for key, figure in enumerate(FIGURES)} | {
        key: one.name for key, one in CREATURES.items()
    }
    return {entry.key: entry.name for entry in scene.footfall.characters} | {BUILT_IN: BUILT_IN_NAME} | figures


def is_built_in(key: int) -> bool:
    return key <= max(CREATURES)


def is_figure(key: int) -> bool:
    """Whether it is one of the built-in people, or all of them."""
    return key < min(CREATURES)


def highlighted(entries: bpy.types.bpy_prop_collection, index: int) -> Entry | None:
    return entries[index] if index < len(entries) else None


def character_with(scene: bpy.types.Scene, key: int) -> Entry | None:
    return next((entry for entry in scene.footfall.characters if entry.key == key), None)


def character_items(owner: Entry, context: bpy.types.Context | None) -> list[tuple[str, str, str, int]]:
    scene = owner.id_data if isinstance(owner.id_data, bpy.types.Scene) else bpy.context.scene
    return [_menu_item(*pair) for pair in castable(scene).items()]


@functools.cache
def _menu_item(key: int, name: str) -> tuple[str, str, str, int]:
    """Cached because Blender does not keep a menu's strings alive."""
    return name, name, "", key + MENU_SHIFT


def _weight() -> object:
    description = "How often it is dealt, beside the others in the list"
    return FloatProperty(name="Weight", description=description, default=1, min=0, max=MOST_WEIGHT, **EDITABLE)


def _part(description: str) -> object:
    return PointerProperty(
        type=bpy.types.Object,
        name="Part",
        description=description,
        poll=lambda owner, thing: thing.type == "MESH" and "footfall_output" not in thing,
        update=EDITABLE["update"],
    )


def _material(description: str) -> object:
    return PointerProperty(type=bpy.types.Material, name="Material", description=description, update=EDITABLE["update"])


class FootfallActor(bpy.types.PropertyGroup):
    __annotations__ = {
        "key": IntProperty(description="Key of the character", default=BUILT_IN, **EDITABLE),
        "character": EnumProperty(
            name="Character",
            description="One of your characters, a built-in figure, or all the built-in figures",
            items=character_items,
            get=lambda actor: actor.key + MENU_SHIFT,
            set=lambda actor, number: setattr(actor, "key", number - MENU_SHIFT),
            options=set(),
        ),
        **properties_for(ActorSettings),
    }


class FootfallPart(bpy.types.PropertyGroup):
    __annotations__ = {
        "part": _part("A mesh of the character. What is parented to it goes with it"),
        "weight": _weight(),
    }


class FootfallPartGroup(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the group"),
        "bare": FloatProperty(
            name="Chance of None",
            description="Share of people who have none of the group's parts",
            subtype="FACTOR",
            min=0,
            max=1,
            **EDITABLE,
        ),
        "parts": CollectionProperty(type=FootfallPart),
    }


class FootfallSwatch(bpy.types.PropertyGroup):
    __annotations__ = {
        "color": FloatVectorProperty(
            name="Color", description="A color of the palette", subtype="COLOR", min=0, max=1, **EDITABLE
        ),
        "material": _material("What is worn in its place; if empty, the material itself"),
        "weight": _weight(),
    }


class FootfallColorRule(bpy.types.PropertyGroup):
    __annotations__ = {
        "material": _material("The material of the character that varies"),
        "part": _part("The one mesh on which it varies; if empty, all"),
        "swatches": CollectionProperty(type=FootfallSwatch),
        **properties_for(ColorSettings),
    }


class FootfallWardrobe(bpy.types.PropertyGroup):
    __annotations__ = {
        "groups": CollectionProperty(type=FootfallPartGroup),
        "active_group": IntProperty(name="Active Group", min=0, options=set()),
        "colors": CollectionProperty(type=FootfallColorRule),
        "active_color": IntProperty(name="Active Color", min=0, options=set()),
    }


CAST_CLASSES = (FootfallActor, FootfallPart, FootfallPartGroup, FootfallSwatch, FootfallColorRule, FootfallWardrobe)
