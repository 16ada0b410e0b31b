"""One link, and one pin, in a scene's lists."""

from typing import Any

import bpy
from bpy.props import BoolProperty, FloatVectorProperty, StringProperty

from ...sim.settings import LinkSettings
from .generated import EDITABLE, object_property, properties_for, property_for
from .lists import Entry

MADE = "footfall_link_end"  # the custom property of an end that was made for a link


def can_be_end(thing: bpy.types.Object) -> bool:
    return "footfall_output" not in thing


def _kind_picked(link: Entry, context: bpy.types.Context) -> None:
    link.two_way = link.two_way and link.kind != "DROP"


def kind_property(**more: Any) -> object:
    default, about = next((default, about) for name, default, about in LinkSettings.described() if name == "kind")
    return property_for(default, about, **more)


class FootfallLink(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the link in the list and in messages"),
        "enabled": BoolProperty(name="Enabled", description="People may take this link", default=True, **EDITABLE),
        "start": object_property("Start", "Object at whose origin the link starts", can_be_end),
        "end": object_property("End", "Object at whose origin the link ends", can_be_end),
        **properties_for(LinkSettings, unclamped=("cost",)),
        "kind": kind_property(options=set(), update=_kind_picked),
    }


class FootfallPin(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the pin in the list and in messages"),
        "location": FloatVectorProperty(
            name="Location", description="A point on the island, in world space", subtype="TRANSLATION", **EDITABLE
        ),
        "keeps": BoolProperty(
            name="Keep", description="Keep the island under the pin; when off, drop it", default=True, **EDITABLE
        ),
    }
