"""Open a machine as nodes."""

import bpy

from ..scene import texts
from ..scene.behaviors import add_line, machine_to_open
from ..scene.jobs import Outcome
from ..scene.nodes import editing
from ..scene.nodes.graph import TREE, Tree
from ..scene.nodes.syncing import sync_all
from ..scene.properties.lists import active_in
from ..scene.windows import editor_for
from .edit import EditOperator, name_property
from .texts import OpensMachine

MODES = (
    ("VIEW", "Open Nodes", "Show the machine in the Node Editor. One of the library is only there to be read"),
    ("INHERIT", "Inherit", "Start a machine of your own that has all of this one, and overrides a part"),
    ("COPY", "Edit a Copy", "Copy it from the library, to change it. Every behavior that uses it then runs the copy"),
)
DRAWN_SECONDS = 0.3  # Blender knows the sizes of nodes only once it has drawn them


class FOOTFALL_OT_edit_nodes(OpensMachine, bpy.types.Operator):
    """Show a machine in the Node Editor"""

    bl_idname = "footfall.edit_nodes"
    bl_label = "Open Nodes"
    modes, __annotations__ = MODES, OpensMachine.properties_for(MODES)

    def edit(self, context: bpy.types.Context) -> None:
        entry, name = self.chosen(context)
        sync_all()
        show_tree(context, editing.tree_for(machine_to_open(entry, name, self.mode)))


class FOOTFALL_OT_new_nodes(EditOperator, bpy.types.Operator):
    """Start a behavior of your own from a small example, give it to the active crowd, and open its nodes"""

    bl_idname = "footfall.new_nodes"
    bl_label = "New as Nodes"
    __annotations__ = {"name": name_property("Name", "Name of its machine")}

    def edit(self, context: bpy.types.Context) -> Outcome:
        tree = editing.tree_for(texts.new_behavior(self.name))
        if crowd := active_in(context.scene, "crowd"):
            add_line(crowd, tree.machine)
        show_tree(context, tree)
        return Outcome(f'Made the machine "{tree.machine}", in the text "{tree.text.name}"')


def show_tree(context: bpy.types.Context, tree: Tree) -> None:
    """In an editor that is set to behaviors, or else in a new window."""
    if bpy.app.background:
        return
    editor_for(context, TREE).spaces.active.node_tree = tree
    name = tree.name
    bpy.app.timers.register(lambda: _view_all(name), first_interval=DRAWN_SECONDS)


def _view_all(name: str) -> None:
    for window in bpy.context.window_manager.windows:
        for area in (area for area in window.screen.areas if area.ui_type == TREE):
            if getattr(area.spaces.active.edit_tree, "name", "") == name:
                regions = {region.type: region for region in area.regions}
                is_drawn = not regions["UI"].is_property_readonly("active_panel_category")
                if is_drawn and area.spaces.active.show_region_ui:
                    regions["UI"].active_panel_category = "Footfall"
                    regions["UI"].tag_redraw()
                with bpy.context.temp_override(window=window, area=area, region=regions["WINDOW"]):
                    bpy.ops.node.view_all()
