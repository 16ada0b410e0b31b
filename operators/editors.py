"""Shows a behavior's nodes, and leaves the user's editors as they are."""

import bpy

from ..scene.nodes.graph import TREE, Tree
from ..scene.nodes.syncing import editors

DRAWN_SECONDS = 0.3  # Blender knows the sizes of nodes only once it has drawn them


def show_tree(context: bpy.types.Context, tree: Tree) -> None:
    """In an editor that is set to behaviors, or else in a new window."""
    if bpy.app.background:
        return
    if not editors():
        bpy.ops.wm.window_new()
        area = context.window_manager.windows[-1].screen.areas[0]
        area.ui_type = TREE
        area.spaces.active.show_region_ui = True
    areas = editors()
    (context.area if context.area in areas else areas[0]).spaces.active.node_tree = tree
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
