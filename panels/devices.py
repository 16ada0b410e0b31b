"""The buttons that add ready-made devices, and the settings of the active one."""

import bpy

from ..scene.devices.links import mistake_in
from ..scene.devices.roots import root_of
from ..sim.device_settings import DEVICE_KINDS, DEVICES
from .widgets import SidebarPanel, mistakes, settings_column


class FOOTFALL_PT_devices(SidebarPanel, bpy.types.Panel):
    bl_label = "Ready-Made"
    bl_parent_id = "FOOTFALL_PT_moving"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        buttons = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for kind, label, _ in DEVICE_KINDS:
            buttons.operator("footfall.add_device", text=label, icon="ADD").kind = kind
        if root := root_of(context.object):
            device = root.footfall_device
            layout.label(text=root.name, icon="OBJECT_DATA", translate=False)
            settings_column(layout, device.settings, (name for name, *_ in DEVICES[device.kind].described()))
            mistakes(layout, filter(None, [mistake_in(context.scene, root)]))
