"""One crowd in a scene's list."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...sim.crowd_settings import CrowdSettings
from ...sim.reactions import COLLISIONS, DEFAULT_TABLE, MODULES, MOST_RELUCTANCE, PRESETS, Table
from .behavior import FootfallBehavior
from .cast import FootfallActor
from .entrance import FootfallEntrance
from .generated import EDITABLE, object_property, properties_for
from .goal import FootfallGoal, FootfallMind
from .parties import FootfallParties
from .pasture import FootfallHerd
from .placement import FootfallPlacement
from .profile import FIRST_KEY, profile_menu
from .team import FootfallTeam

PLACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "POINTCLOUD", "EMPTY"}
# The property that holds each module's row of the reaction table.
REACTION_ROWS = tuple(f"react_{identifier.lower()}" for identifier, _, _ in MODULES)

_TABLES = [table for _, _, table in PRESETS.values()]
_PRESET_ITEMS = [
    *((identifier, label, description) for identifier, (label, description, _) in PRESETS.items()),
    ("CUSTOM", "Custom", "The table has been edited"),
]


def reaction_table(crowd: bpy.types.PropertyGroup) -> Table:
    return tuple(tuple(getattr(crowd, row)) for row in REACTION_ROWS)


def can_be_place(thing: bpy.types.Object) -> bool:
    """Whether an object can be a source or a goal."""
    return thing.type in PLACE_TYPES and "footfall_output" not in thing


def _preset_of(crowd: bpy.types.PropertyGroup) -> int:
    table = reaction_table(crowd)
    return _TABLES.index(table) if table in _TABLES else len(_TABLES)


def _apply_preset(crowd: bpy.types.PropertyGroup, index: int) -> None:
    if index < len(_TABLES):
        for row, values in zip(REACTION_ROWS, _TABLES[index], strict=True):
            setattr(crowd, row, values)


def _pick_profile(crowd: bpy.types.PropertyGroup, key: int) -> None:
    crowd.profile_key, crowd.is_profile_picked = key, True


def _place(label: str, description: str) -> object:
    return object_property(label, f"{description}: a mesh is an area, an empty is a spot", can_be_place)


def _reaction_row(label: str, description: str, default: tuple[float, ...]) -> object:
    return FloatVectorProperty(
        name=label,
        description=f"{description}. 0 never does so; the higher the number, the less it is liked",
        size=len(COLLISIONS),
        default=default,
        min=0,
        max=MOST_RELUCTANCE,
        step=50,
        precision=1,
        **EDITABLE,
    )


class FootfallCrowd(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the crowd in the list and in messages"),
        "key": IntProperty(name="Key", description="Lasting identity of the crowd in its scene", options={"HIDDEN"}),
        "enabled": BoolProperty(name="Enabled", description="Simulate this crowd", default=True, **EDITABLE),
        "locked_in": PointerProperty(
            type=bpy.types.Text, description="If it is locked, the simulation that it keeps to", options={"HIDDEN"}
        ),
        "locked_looks": StringProperty(description="Its builds and colors when it was locked", options={"HIDDEN"}),
        "source": _place("Source", "Where people start"),
        "goal": _place("Goal", "Where people go"),
        "placement": PointerProperty(type=FootfallPlacement),
        "entrance": PointerProperty(type=FootfallEntrance),
        "profile_key": IntProperty(description="Key of the crowd's profile", default=FIRST_KEY, **EDITABLE),
        "profile": profile_menu(
            "Profile",
            "Body that says how wide the people are and where they can go. It follows the cast until you pick one",
            get=lambda crowd: crowd.profile_key,
            set=_pick_profile,
        ),
        "is_profile_picked": BoolProperty(description="The profile does not follow the cast", options={"HIDDEN"}),
        "fitted_for": StringProperty(description="Size of the cast that the profile was found for", options={"HIDDEN"}),
        "is_fitted_to_fly": BoolProperty(description="Its cast flew when it was last looked at", options={"HIDDEN"}),
        "cast": CollectionProperty(type=FootfallActor),
        "active_actor": IntProperty(name="Active Line of the Cast", min=0, options=set()),
        "team": PointerProperty(type=FootfallTeam),
        "preset": EnumProperty(
            name="Manners",
            description="Fill the reaction table with a set of manners",
            items=_PRESET_ITEMS,
            get=_preset_of,
            set=_apply_preset,
            options=set(),
        ),
        **{
            row: _reaction_row(label, description, default)
            for row, (_, label, description), default in zip(REACTION_ROWS, MODULES, DEFAULT_TABLE, strict=True)
        },
        "parties": PointerProperty(type=FootfallParties),  # before the behaviors, as copying it may add one
        "herd": PointerProperty(type=FootfallHerd),  # the same
        "behaviors": CollectionProperty(type=FootfallBehavior),
        "active_behavior": IntProperty(name="Active Behavior", min=0, options=set()),
        "next_behavior_key": IntProperty(description="Key of the next behavior", options={"HIDDEN"}),
        "goals": CollectionProperty(type=FootfallGoal),
        "active_goal": IntProperty(name="Active Goal", min=0, options=set()),
        "next_goal_key": IntProperty(description="Key of the next goal", options={"HIDDEN"}),
        "mind": PointerProperty(type=FootfallMind),
        **properties_for(CrowdSettings),
    }
