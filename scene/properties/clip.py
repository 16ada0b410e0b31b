"""One clip in a scene's library: an Action, the armature that it is for, and what was found in it or set by hand."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...sim.roles import ROLES
from ..units import metres_per_unit
from .generated import EDITABLE
from .lists import Entry, active_in, free_name

FACTS = ("ROLE", "RANGE", "LOOP", "SPEED", "PEAK", "CONTACTS")  # each is found, unless it was set by hand
LEGS = (
    ("LEFT", "Left", "The left foot, or a quadruped's left hind foot"),
    ("RIGHT", "Right", "The right foot, or a quadruped's right hind foot"),
    ("FORE_LEFT", "Fore Left", "A quadruped's left forefoot"),
    ("FORE_RIGHT", "Fore Right", "A quadruped's right forefoot"),
)


def note_edit(clip: Entry, fact: str = "") -> None:
    """Keep a fact as the user has set it, and find anew those that follow from it."""
    if not clip.digest:  # the facts are being written
        return
    clip.edited = clip.edited | ({fact} if fact else set())
    clip.id_data.update_tag()
    if fact in ("", "ROLE", "RANGE"):
        from ..read.library import Reader  # it imports numba

        with Reader() as reader:
            reader.try_to_settle(clip)


def highlight_own_clip(settings: Entry, context: bpy.types.Context | None = None) -> None:
    """One of the active character's, a walk if it has one, so that the panel shows no other character's."""
    character = active_in(settings.id_data, "character")
    own = [index for index, clip in enumerate(settings.clips) if character and clip.armature == character.armature]
    if own:
        settings.active_clip = max(own, key=lambda index: settings.clips[index].role == "WALK")


def _edits(fact: str = "") -> dict[str, Any]:
    return {"options": set(), "update": lambda clip, context: note_edit(clip, fact)}


def _frame(label: str, description: str, **more: Any) -> object:
    return FloatProperty(name=label, description=description, precision=2, step=100, **more)


def _contact_edited(contact: Entry, context: bpy.types.Context) -> None:
    note_edit(contact.id_data.path_resolve(contact.path_from_id().rpartition(".")[0]), "CONTACTS")


def _named(clip: Entry, context: bpy.types.Context) -> None:
    taken = {other.name for other in clip.id_data.footfall.clips if other != clip}
    if (name := free_name(clip.name.strip() or "Clip", taken)) != clip.name:
        clip.name = name


def _speed(unit: Callable[[Entry], float], description: str) -> object:
    """The pace in other terms, so that it follows the frame rate and the rig's size."""
    return FloatProperty(
        name="Speed",
        description=description,
        unit="VELOCITY",
        min=0,
        options=set(),
        get=lambda clip: clip.pace * clip.size * clip.frame_rate / unit(clip),
        set=lambda clip, speed: setattr(clip, "pace", speed * unit(clip) / clip.size / clip.frame_rate),
    )


def _is_given(clip: Entry) -> bool:
    character = active_in(clip.id_data, "character")
    return character is not None and character.key in clip.character_keys


def _set_given(clip: Entry, is_given: bool) -> None:
    if character := active_in(clip.id_data, "character"):
        keys = clip.character_keys
        clip.character_keys = keys | {character.key} if is_given else keys - {character.key}


class FootfallContact(bpy.types.PropertyGroup):
    __annotations__ = {
        "leg": EnumProperty(
            name="Foot", description="Foot that is planted", items=LEGS, options=set(), update=_contact_edited
        ),
        "start": _frame("Lands", "Frame on which the foot lands", options=set(), update=_contact_edited),
        "end": _frame("Leaves", "Frame on which the foot leaves the ground", options=set(), update=_contact_edited),
    }


_SPEED = "Speed at which the ground passes under the walk or run, at the size of its own rig"


class FootfallClip(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name by which a behavior asks for the clip", update=_named),
        "action": PointerProperty(name="Action", description="Keys of the clip", type=bpy.types.Action, **_edits()),
        "slot": StringProperty(name="Slot", description="Slot of the Action; if empty, the best fit", **_edits()),
        "armature": PointerProperty(
            name="Armature",
            description="Rig that the Action was made for",
            type=bpy.types.Object,
            poll=lambda clip, thing: thing.type == "ARMATURE",
            **_edits(),
        ),
        "is_used": BoolProperty(name="Use", description="The clip may be played", default=True, **EDITABLE),
        "is_shared": BoolProperty(
            name="Shared",
            description="The built-in cast plays it, as does each character that has no clip of its role",
            **EDITABLE,
        ),
        "is_given": BoolProperty(
            name="Given",
            description="The active character plays it, in place of its own clips of that role",
            get=_is_given,
            set=_set_given,
            options=set(),
        ),
        "given_to": StringProperty(description="Keys of the characters that it is given to", **EDITABLE),
        "role": EnumProperty(name="Role", description="What it is for", items=ROLES, default="OTHER", **_edits("ROLE")),
        "start": _frame("Start", "Frame of the Action on which the clip starts", **_edits("RANGE")),
        "end": _frame("End", "Frame of the Action on which the clip ends", **_edits("RANGE")),
        "is_loop": BoolProperty(name="Loop", description="Its end is joined to its start", **_edits("LOOP")),
        "pace": FloatProperty(description="Body's own metres that the ground passes in a frame", **_edits("SPEED")),
        "size": FloatProperty(description="Metres in one of the body's own", default=1, options={"HIDDEN"}),
        "speed": _speed(lambda clip: 1, _SPEED),
        "speed_in_scene_units": _speed(lambda clip: metres_per_unit(clip.id_data), _SPEED),
        "weight": FloatProperty(
            name="Weight",
            description="How often it is dealt, among the clips of its role",
            default=1,
            min=0,
            **EDITABLE,
        ),
        "frame_rate": FloatProperty(
            name="Frame Rate",
            description="Frames of the Action in a second, whatever the scene's rate is",
            default=24,
            min=1,
            max=2000,
            precision=3,
            step=100,
            **_edits(),
        ),
        "peak": _frame("Peak", "Frame on which the hand arrives, or the body is struck", **_edits("PEAK")),
        "contacts": CollectionProperty(type=FootfallContact),
        "active_contact": IntProperty(name="Active Contact", min=0, options=set()),
        "edited": EnumProperty(
            description="What was set by hand", items=[(fact, fact, "") for fact in FACTS], options={"ENUM_FLAG"}
        ),
        "digest": StringProperty(description="Digest of all that the facts were found from", options={"HIDDEN"}),
        "note": StringProperty(description="Why it has no role, and which bones the rig lacks", options={"HIDDEN"}),
        "mistake": StringProperty(description="Why it cannot be read", options={"HIDDEN"}),
    }

    @property
    def character_keys(self) -> frozenset[int]:
        return frozenset(map(int, self.given_to.split()))

    @character_keys.setter
    def character_keys(self, keys: frozenset[int]) -> None:
        self.given_to = " ".join(map(str, sorted(keys)))
