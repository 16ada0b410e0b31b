"""Add and remove links."""

import bpy

from ..scene import links
from ..scene.jobs import Outcome
from ..scene.objects import select_only
from ..scene.properties.link import kind_property
from .edit import EditOperator, name_property


class FOOTFALL_OT_add_link(EditOperator, bpy.types.Operator):
    """Add a link. With two objects selected it leads to the active one; else two empties are made at the 3D cursor"""

    bl_idname = "footfall.add_link"
    bl_label = "Add Link"
    __annotations__ = {
        "kind": kind_property(options={"SKIP_SAVE"}),
        "start": name_property("Start", "Object where the link starts; if empty, one is made"),
        "end": name_property("End", "Object where the link ends; if empty, one is made"),
        "name": name_property("Name", "Name of the new link"),
    }

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if not (self.start or self.end):
            self.properties.start, self.properties.end = links.selected_ends(context)
        return self.execute(context)

    def edit(self, context: bpy.types.Context) -> Outcome:
        link = links.add_link(context.scene, self.kind, self.start, self.end, self.properties.name)
        if not self.end:
            select_only(context, link.end)
        return Outcome(f'Added a link from "{link.start.name}" to "{link.end.name}"')


class FOOTFALL_OT_remove_link(EditOperator, bpy.types.Operator):
    """Remove the active link, with the empties that were made for it"""

    bl_idname = "footfall.remove_link"
    bl_label = "Remove Link"
    needs = "link"

    def edit(self, context: bpy.types.Context) -> None:
        links.remove_link(context.scene)
