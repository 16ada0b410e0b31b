"""A scene's pasture, and what makes a crowd a herd."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ...sim.herd_settings import GrassSettings, HerdSettings, PastureSettings
from .generated import EDITABLE, object_property, properties_for
from .lists import Entry

SITE, WATER, REST = "SITE", "WATER", "REST"
PATCH_KINDS = (
    (WATER, "Water", "Where animals drink. They walk round a mesh", "MATFLUID", 0),
    (SITE, "Feeding Site", "Good grass that animals remember and go back to", "STRANDS", 1),
    (REST, "Resting Place", "Where animals go for a long rest, such as the shade of a tree", "SOLO_OFF", 2),
)
NO_MOTHERS = -1
REMOVED = "(Removed)"  # in the place of a name, so that the field can be cleared
_PATCH_TYPES = ("MESH", "CURVE", "SURFACE", "EMPTY")


def can_be_patch(thing: bpy.types.Object) -> bool:
    return thing.type in _PATCH_TYPES and "footfall_output" not in thing


def can_be_ground(thing: bpy.types.Object) -> bool:
    return can_be_patch(thing) and (thing.type != "EMPTY" or thing.instance_type == "COLLECTION")


def grounds_of(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """In order of their names, as far as they are in the scene. Water that is in the collection is not among them."""
    pasture = scene.footfall.pasture
    held = set(filter(can_be_ground, pasture.grounds.all_objects if pasture.grounds else ()))
    things = (held - {patch.object for patch in pasture.patches}) | ({pasture.ground} - {None})
    return sorted(things.intersection(scene.objects if things else ()), key=lambda thing: thing.name_full)


def active_of(pasture: Entry, held_in: str, active: str) -> Entry | None:
    entries, index = getattr(pasture, held_in), getattr(pasture, active)
    return entries[index] if index < len(entries) else None


def mothers_of(herd: Entry) -> Entry | None:
    return next((crowd for crowd in herd.id_data.footfall.crowds if crowd.key == herd.mothers_key), None)


def has_lost_mothers(herd: Entry) -> bool:
    return herd.mothers_key != NO_MOTHERS and mothers_of(herd) is None


def _crowd_of(herd: Entry) -> Entry:
    return herd.id_data.path_resolve(herd.path_from_id().rpartition(".")[0])


def _other_herds(herd: Entry, context: bpy.types.Context, text: str) -> list[str]:
    return [crowd.name for crowd in herd.id_data.footfall.crowds if crowd.herd.is_on and crowd.herd != herd]


def _pick_mothers(herd: Entry, name: str) -> None:
    crowd = herd.id_data.footfall.crowds.get(name)
    herd.mothers_key = crowd.key if crowd else NO_MOTHERS


def _switch(herd: Entry, context: bpy.types.Context) -> None:
    from ..herds import fit_to_herd  # which imports this module

    fit_to_herd(_crowd_of(herd))
    herd.id_data.update_tag()


def _group_names(entry: Entry, context: bpy.types.Context, text: str) -> list[str]:
    return sorted({group.name for ground in grounds_of(entry.id_data) for group in ground.vertex_groups})


def _weights(description: str) -> object:
    return StringProperty(name="Painted", description=description, search=_group_names, **EDITABLE)


class FootfallGrass(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of this kind of grass"),
        "weights": _weights("Vertex group of the ground that says where it grows; with none, it grows everywhere"),
        **properties_for(GrassSettings),
    }


class FootfallPatch(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name in the list and in messages"),
        "kind": EnumProperty(name="Kind", description="What it is to the animals", items=PATCH_KINDS, **EDITABLE),
        "object": object_property("Object", "Its shape, seen from above. An empty is a disc of its size", can_be_patch),
        "weights": _weights("Vertex group of the ground that says where it is, if it has no object"),
    }


class FootfallPasture(bpy.types.PropertyGroup):
    __annotations__ = {
        "ground": object_property("Ground", "Terrain on which the grass grows", can_be_ground),
        "grounds": PointerProperty(
            type=bpy.types.Collection,
            name="Collection",
            description="Collection whose objects are ground too, for a terrain in several parts",
            update=EDITABLE["update"],
        ),
        **properties_for(PastureSettings),
        "grasses": CollectionProperty(type=FootfallGrass),
        "active_grass": IntProperty(name="Active Kind of Grass", min=0, options=set()),
        "patches": CollectionProperty(type=FootfallPatch),
        "active_patch": IntProperty(name="Active Water or Place", min=0, options=set()),
        "table": PointerProperty(
            type=bpy.types.Text,
            name="Daily Table",
            description="Text with a day, a temperature and a light on each row",
            poll=lambda pasture, text: "footfall_output" not in text,
            update=EDITABLE["update"],
        ),
        "table_file": StringProperty(
            name="Or File",
            description="CSV file with a day, a temperature and a light on each row, if no text is picked",
            subtype="FILE_PATH",
            options={"PATH_SUPPORTS_BLEND_RELATIVE"},
            update=EDITABLE["update"],
        ),
    }


class FootfallHerd(bpy.types.PropertyGroup):
    __annotations__ = {
        "is_on": BoolProperty(
            name="Herd",
            description="The crowd lives on the pasture: it grazes, drinks, ruminates and rests, in place of walking",
            options=set(),
            update=_switch,
        ),
        **properties_for(HerdSettings),
        "mothers_key": IntProperty(name="Mothers", description="Key of their herd", default=NO_MOTHERS, **EDITABLE),
        "mothers": StringProperty(
            name="Mothers",
            description="Another herd, in which each of these has the one animal that it keeps near",
            get=lambda herd: crowd.name if (crowd := mothers_of(herd)) else REMOVED * has_lost_mothers(herd),
            set=_pick_mothers,
            search=_other_herds,
        ),
    }


PASTURE_CLASSES = FootfallGrass, FootfallPatch, FootfallPasture, FootfallHerd
