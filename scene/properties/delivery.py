"""The settings of the crowd's export."""

import bpy

from ...sim.delivery_settings import PRESETS, DeliverySettings
from .generated import properties_for, property_for


def _apply_preset(settings: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    for name, value in PRESETS[settings.preset].items():
        setattr(settings, name, value)


class FootfallDelivery(bpy.types.PropertyGroup):
    __annotations__ = properties_for(DeliverySettings) | {
        name: property_for(default, about, options=set(), update=_apply_preset)
        for name, default, about in DeliverySettings.described()
        if name == "preset"
    }
