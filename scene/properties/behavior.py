"""A behavior: a machine with values for its parameters. It is a line of a crowd's list, or what an object offers."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from ...sim.directions import Who
from ...sim.errors import FootfallError
from ..read.sources import crowd_machines
from .fields import is_keyable, key_of, title_of
from .generated import EDITABLE
from .lists import Entry
from .values import parameter_named, scene_of, set_value, update_fields, value_of


def _machine_changed(entry: Entry, context: bpy.types.Context) -> None:
    update_fields(entry)
    entry.id_data.update_tag()


def _machines(entry: Entry, context: bpy.types.Context, typed: str) -> list[tuple[str, str]]:
    return [(machine.name, machine.about) for machine in crowd_machines()]


class FootfallParameters(bpy.types.PropertyGroup):
    """Holds the custom properties of `fields.py`."""

    __annotations__ = {}


class FootfallNeededText(bpy.types.PropertyGroup):
    """Blender appends or links a text along with a scene or an object only if that points at it."""

    __annotations__ = {"text": PointerProperty(type=bpy.types.Text)}


class FootfallBehavior(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the behavior in the list and in messages"),
        "key": IntProperty(name="Key", description="Lasting identity of the behavior in its list", options={"HIDDEN"}),
        "enabled": BoolProperty(name="Enabled", description="People have this behavior", default=True, **EDITABLE),
        "machine": StringProperty(
            name="Machine",
            description="The machine that it runs. Values carry over to the parameters of the same names",
            search=_machines,
            search_options={"SORT"},
            update=_machine_changed,
        ),
        "share": FloatProperty(
            name="Share",
            description="Share of the crowd's people who have this behavior",
            default=1,
            min=0,
            max=1,
            subtype="FACTOR",
            **EDITABLE,
        ),
        "parameters": PointerProperty(type=FootfallParameters),
        "texts": CollectionProperty(type=FootfallNeededText, options={"HIDDEN"}),
        "defaults": StringProperty(description="The defaults that untouched parameters hold", options={"HIDDEN"}),
    }

    def set(self, /, **values: Any) -> None:
        for name, value in values.items():
            set_value(self, name, value)

    def value(self, name: str) -> Any:
        value = value_of(self, parameter_named(self, name))
        if isinstance(value, Who):
            return next((crowd for crowd in scene_of(self).footfall.crowds if crowd.key == value.key), None)
        return value

    def keyframe(self, frame: float, /, **values: Any) -> None:
        for name, value in values.items():
            if not is_keyable(parameter := parameter_named(self, name)):
                raise FootfallError(f'{title_of(name)} of "{self.name}" takes no keys: only numbers and switches do')
            set_value(self, name, value)
            self.parameters.keyframe_insert(f'["{key_of(parameter)}"]', frame=frame)
