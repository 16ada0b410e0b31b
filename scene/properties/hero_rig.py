"""One promoted person in a scene's list of hero rigs."""

import bpy
from bpy.props import BoolProperty, IntProperty, PointerProperty


def _avoid(entry: bpy.types.PropertyGroup, is_avoided: bool) -> None:
    if entry.rig:
        entry.rig.footfall_hero.avoid = "ALWAYS" if is_avoided else "AUTO"


class FootfallHeroRig(bpy.types.PropertyGroup):
    __annotations__ = {
        "rig": PointerProperty(type=bpy.types.Object, description="The armature", options={"HIDDEN"}),
        "crowd_key": IntProperty(description="Key of the person's crowd", options={"HIDDEN"}),
        "ordinal": IntProperty(description="The person's number in that crowd", options={"HIDDEN"}),
        "is_avoided": BoolProperty(
            name="People Avoid It",
            description="In the next simulation people steer round the rig, wherever your keys take it",
            get=lambda entry: bool(entry.rig) and entry.rig.footfall_hero.avoid == "ALWAYS",
            set=_avoid,
            options=set(),
        ),
    }
