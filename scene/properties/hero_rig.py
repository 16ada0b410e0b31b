"""One promoted person in a scene's list of hero rigs."""

import bpy
from bpy.props import IntProperty, PointerProperty


class FootfallHeroRig(bpy.types.PropertyGroup):
    __annotations__ = {
        "rig": PointerProperty(type=bpy.types.Object, description="The armature", options={"HIDDEN"}),
        "crowd_key": IntProperty(description="Key of the person's crowd", options={"HIDDEN"}),
        "ordinal": IntProperty(description="The person's number in that crowd", options={"HIDDEN"}),
    }
