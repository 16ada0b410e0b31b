"""Add a ready-made device."""

import dataclasses

import bpy
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty

from ..scene.devices.building import add_device
from ..scene.jobs import Outcome
from ..scene.objects import select_only
from ..scene.properties.generated import property_for
from ..sim.device_settings import DEVICE_KINDS, DEVICES
from .edit import EditOperator, name_property
from .long import refuse
from .shot import unless_object_mode

_ONCE = {"SKIP_SAVE"}
# They take any value, since its range and its default depend on the kind.
_SETTINGS = {
    name: property_for(default, dataclasses.replace(about, low=-1e6, high=1e6), "soft_", options=_ONCE)
    for record in DEVICES.values()
    for name, default, about in record.described()
}


class FOOTFALL_OT_add_device(EditOperator, bpy.types.Operator):
    """Add an escalator, a moving walkway, a lift or an automatic door at the 3D cursor"""

    bl_idname = "footfall.add_device"
    bl_label = "Add Device"
    __annotations__ = {
        "kind": EnumProperty(name="Kind", items=DEVICE_KINDS, options=_ONCE),
        "location": FloatVectorProperty(
            name="Location", description="If not given, the 3D cursor", subtype="TRANSLATION", options=_ONCE
        ),
        "facing": FloatProperty(
            name="Facing", description="Turn round Z; at 0 its front faces -Y", subtype="ANGLE", options=_ONCE
        ),
        "name": name_property("Name", "Name of its root"),
        **_SETTINGS,
    }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(
            f"{about}. It is added at the 3D cursor" for kind, _, about in DEVICE_KINDS if kind == properties.kind
        )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        reason = unless_object_mode(context)
        return refuse(cls, reason) if reason else super().poll(context)

    def edit(self, context: bpy.types.Context) -> Outcome:
        own, scene = self.properties, context.scene
        given = {name: getattr(own, name) for name in _SETTINGS if own.is_property_set(name)}
        location = own.location if own.is_property_set("location") else scene.cursor.location
        root = add_device(scene, own.kind, location[:], own.facing, own.name, **given)
        select_only(context, root)
        return Outcome(f'Added "{root.name}"')
