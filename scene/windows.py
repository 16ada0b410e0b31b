"""Finds the editors of one kind, or opens one, and leaves the user's other editors as they are."""

import bpy


def editors_of(ui_type: str) -> list[bpy.types.Area]:
    areas = [area for window in bpy.context.window_manager.windows for area in window.screen.areas]
    return [area for area in areas if area.ui_type == ui_type]


def editor_for(context: bpy.types.Context, ui_type: str) -> bpy.types.Area:
    """The one that the user is in, or another that is open, or else one in a new window."""
    if not editors_of(ui_type) and not bpy.ops.wm.window_new.poll():  # an area fills the screen
        bpy.ops.screen.back_to_previous()
    if areas := editors_of(ui_type):
        return context.area if context.area in areas else areas[0]
    bpy.ops.wm.window_new()
    area = context.window_manager.windows[-1].screen.areas[0]
    area.ui_type = ui_type
    area.spaces.active.show_region_ui = True
    return area
