"""The team colors that a share of a crowd wears."""

import bpy
from bpy.props import FloatVectorProperty

from ...sim.cast_settings import TeamSettings
from .generated import EDITABLE, properties_for


def _color(label: str, description: str, default: tuple[float, float, float]) -> object:
    return FloatVectorProperty(
        name=label, description=description, subtype="COLOR", min=0, max=1, default=default, **EDITABLE
    )


class FootfallTeam(bpy.types.PropertyGroup):
    __annotations__ = {
        "first": _color("First Color", "Color of most tops", (0.55, 0.015, 0.015)),
        "second": _color(
            "Second Color", "Color of the trim, such as scarves and caps, and of some tops", (0.8, 0.8, 0.77)
        ),
        **properties_for(TeamSettings),
    }
