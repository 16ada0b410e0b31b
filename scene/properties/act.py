"""One act in a crowd's list, and the objects that it names."""

import functools

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ...sim.act_settings import ActSettings
from ...sim.roles import GAIT_ROLES, ROLES
from .generated import EDITABLE, object_property, properties_for
from .lists import Entry

OWN_CROWD = -1
PLAYED_ROLES = tuple(role for role in ROLES if role[0] not in (*GAIT_ROLES, "OTHER"))
# For each kind that needs an object: what it calls one, and whether a collection of them will do.
OBJECTS = {"LOOK": ("target", False), "REACH": ("target", False), "CARRY": ("prop", True), "SIT": ("seat", True)}

Item = tuple[str, str, str, int]


def enabled_acts(crowd: Entry) -> list[Entry]:
    return [act for act in crowd.acts if act.enabled]


def crowd_of(act: Entry) -> Entry:
    return act.id_data.path_resolve(act.path_from_id().rpartition(".")[0])


def can_be_named(thing: bpy.types.Object) -> bool:
    return "footfall_output" not in thing


def objects_of(act: Entry) -> list[bpy.types.Object]:
    """Its target, props or seats. What is parented to one of them is a part of that."""
    if act.kind not in OBJECTS:
        return []
    listed = act.collection.all_objects if act.collection and OBJECTS[act.kind][1] else ()
    things = {thing for thing in listed if thing.type not in ("CAMERA", "LIGHT")} | ({act.target} - {None})
    return sorted((thing for thing in things if thing.parent not in things), key=lambda thing: thing.name_full)


def destination_of(act: Entry) -> bpy.types.Object | None:
    return act.destination if act.kind == "CARRY" else None


def _cue_items(act: Entry, context: bpy.types.Context | None) -> list[Item]:
    """The roles, the library's clips, and the act's own cue if that is gone."""
    about = {key: (label, description) for key, label, description in PLAYED_ROLES}
    about |= {clip.name: (clip.name, "A clip of the library") for clip in act.id_data.footfall.clips if clip.is_used}
    about.setdefault(act.cue or PLAYED_ROLES[0][0], (act.cue, "This clip is no longer in the library"))
    return [_item(key, *words, number) for number, (key, words) in enumerate(about.items())]


def _partner_items(act: Entry, context: bpy.types.Context | None) -> list[Item]:
    own = crowd_of(act).key
    others = [crowd for crowd in act.id_data.footfall.crowds if crowd.key != own]
    items = [_item(crowd.name, crowd.name, "People meet those of this crowd", crowd.key + 1) for crowd in others]
    return [_item("OWN", "Each Other", "People meet those of their own crowd", OWN_CROWD + 1), *items]


@functools.cache
def _item(identifier: str, label: str, description: str, number: int) -> Item:
    """Cached because Blender does not keep a menu's strings alive."""
    return identifier, label, description, number


class FootfallAct(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the act in the list and in messages"),
        "key": IntProperty(name="Key", description="Lasting identity of the act in its crowd", options={"HIDDEN"}),
        "enabled": BoolProperty(name="Enabled", description="People do this act", default=True, **EDITABLE),
        "cue": StringProperty(description="A role, or the name of a clip", default="PHONE", **EDITABLE),
        "clip": EnumProperty(
            name="Clip",
            description="A role, for which each character plays a clip that it has, or one clip of the library",
            items=_cue_items,
            get=lambda act: next((item[3] for item in _cue_items(act, None) if item[0] == act.cue), 0),
            set=lambda act, number: setattr(act, "cue", _cue_items(act, None)[number][0]),
            options=set(),
        ),
        "target": object_property(
            "Object", "What people look at, reach for, carry or sit on, with all that is parented to it", can_be_named
        ),
        "collection": PointerProperty(
            type=bpy.types.Collection,
            name="Collection",
            description="More props or seats: every object in it",
            update=EDITABLE["update"],
        ),
        "destination": object_property(
            "Put On", "What the props are put down on, or an empty; with none, people keep them", can_be_named
        ),
        "partner_key": IntProperty(description="Key of the crowd that is met", default=OWN_CROWD, **EDITABLE),
        "partners": EnumProperty(
            name="With",
            description="Whom people meet",
            items=_partner_items,
            get=lambda act: act.partner_key + 1,
            set=lambda act, number: setattr(act, "partner_key", number - 1),
            options=set(),
        ),
        **properties_for(ActSettings),
    }
