"""What a collection keeps of a cast, as `Collection.footfall`. Its lists are named as the scene's and a crowd's are."""

import bpy
from bpy.props import CollectionProperty

from ...sim.crowd_settings import CrowdSettings
from .cast import FootfallActor
from .character import FootfallCharacter
from .clip import FootfallClip
from .generated import properties_for

CAST_SETTINGS = ("speed", "speed_spread", "height", "height_spread")  # those of a crowd that go with its cast


class FootfallSavedCast(bpy.types.PropertyGroup):
    __annotations__ = {
        "cast": CollectionProperty(type=FootfallActor),
        "characters": CollectionProperty(type=FootfallCharacter),
        "clips": CollectionProperty(type=FootfallClip),
        **{name: made for name, made in properties_for(CrowdSettings).items() if name in CAST_SETTINGS},
    }
