"""The settings that the root of a ready-made device holds: `Object.footfall_device`."""

import bpy
from bpy.props import EnumProperty, PointerProperty

from ...sim.device_settings import DEVICE_KINDS, DoorSettings, EscalatorSettings, LiftSettings, WalkwaySettings
from ...sim.settings import Settings
from .generated import properties_for, property_for


def _rebuild(group: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    from ..devices.building import settle_devices  # which reads these properties

    for scene in group.id_data.users_scene:
        settle_devices(scene)
    group.id_data.update_tag()


def _rebuilding(record: type[Settings]) -> dict[str, object]:
    return properties_for(record) | {
        name: property_for(default, about, options=set(), update=_rebuild)
        for name, default, about in record.described()
    }


class FootfallEscalator(bpy.types.PropertyGroup):
    __annotations__ = _rebuilding(EscalatorSettings)


class FootfallWalkway(bpy.types.PropertyGroup):
    __annotations__ = _rebuilding(WalkwaySettings)


class FootfallLift(bpy.types.PropertyGroup):
    __annotations__ = _rebuilding(LiftSettings)


class FootfallDoor(bpy.types.PropertyGroup):
    __annotations__ = _rebuilding(DoorSettings)


class FootfallDevice(bpy.types.PropertyGroup):
    __annotations__ = {
        "kind": EnumProperty(name="Kind", items=DEVICE_KINDS, options={"HIDDEN"}),
        "escalator": PointerProperty(type=FootfallEscalator),
        "walkway": PointerProperty(type=FootfallWalkway),
        "lift": PointerProperty(type=FootfallLift),
        "door": PointerProperty(type=FootfallDoor),
    }

    @property
    def settings(self) -> bpy.types.PropertyGroup:
        """Those of its kind."""
        return getattr(self, self.kind.lower())


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (FootfallEscalator, FootfallWalkway, FootfallLift, FootfallDoor, FootfallDevice)
)


def register() -> None:
    _register_classes()
    bpy.types.Object.footfall_device = PointerProperty(type=FootfallDevice)


def unregister() -> None:
    del bpy.types.Object.footfall_device
    _unregister_classes()
