"""Step 2 of the sidebar: the list of crowds, and the active one's settings and reaction table."""

from collections.abc import Iterator
from typing import Any

import bpy

from ..scene.properties.crowd import REACTION_ROWS
from ..scene.status import status_of
from ..sim.reactions import COLLISIONS, MODULES
from ..sim.settings import CrowdSettings
from .figures import crowd_color
from .widgets import CLOSED, SidebarPanel, job_row, paragraph, settings_column

_SHOWN_ELSEWHERE = ("count", "side")


def active_crowd(context: bpy.types.Context) -> bpy.types.PropertyGroup | None:
    settings = context.scene.footfall
    return settings.crowds[settings.active_crowd] if settings.active_crowd < len(settings.crowds) else None


def _gaps(crowd: bpy.types.PropertyGroup) -> Iterator[str]:
    for end, thing in (("source", crowd.source), ("goal", crowd.goal)):
        if thing is None:
            yield f"Pick a {end}"
        elif thing.session_uid in status_of(crowd.id_data).lost_places:
            yield f'"{thing.name}" is not in the scene: pick another {end}'


class FOOTFALL_UL_crowds(bpy.types.UIList):
    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        settings: bpy.types.PropertyGroup,
        crowd: bpy.types.PropertyGroup,
        icon: int,
        active_owner: Any,
        active_name: str,
    ) -> None:
        row = layout.row(align=True)
        row.template_node_socket(color=(*crowd_color(crowd.key), 1))
        row.prop(crowd, "name", text="", emboss=False)
        if any(_gaps(crowd)):
            row.label(icon="ERROR")
        row.prop(crowd, "enabled", text="")


class FOOTFALL_PT_crowds(SidebarPanel, bpy.types.Panel):
    bl_label = "2  Crowds"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.footfall
        row = job_row(layout, "footfall.add_crowd", "ADD")
        if not settings.crowds:
            paragraph(
                layout, "Makes a start and a goal. To use your own, select one, then Shift-select the goal", "INFO"
            )
            return
        row.operator("footfall.remove_crowd", text="", icon="REMOVE")
        layout.template_list("FOOTFALL_UL_crowds", "", settings, "crowds", settings, "active_crowd", rows=2)
        if crowd := active_crowd(context):
            settings_column(layout, crowd, ("source", "goal", "count"))
            for gap in _gaps(crowd):
                paragraph(layout, gap, "ERROR", alert=True)


class CrowdSubpanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_crowds"
    bl_options = CLOSED

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_crowd(context) is not None


class FOOTFALL_PT_crowd_settings(CrowdSubpanel, bpy.types.Panel):
    bl_label = "Settings"

    def draw(self, context: bpy.types.Context) -> None:
        names = [name for name, *_ in CrowdSettings.described() if name not in _SHOWN_ELSEWHERE]
        settings_column(self.layout, active_crowd(context), names)


class FOOTFALL_PT_reactions(CrowdSubpanel, bpy.types.Panel):
    bl_label = "Reactions"

    def draw(self, context: bpy.types.Context) -> None:
        layout, crowd = self.layout, active_crowd(context)
        settings_column(layout, crowd, ("preset", "side"))
        table = layout.column(align=True)
        header = table.row(align=True)
        for label in ("", *(label for _, label, _ in COLLISIONS)):
            header.label(text=label or " ")
        for name, (_, label, _) in zip(REACTION_ROWS, MODULES, strict=True):
            row = table.row(align=True)
            row.label(text=label)
            for index, value in enumerate(getattr(crowd, name)):
                cell = row.row(align=True)
                cell.active = value > 0
                cell.prop(crowd, name, index=index, text="")
        paragraph(layout, "Columns are where the other person is. 0 is never, and higher is less liked", "INFO")
