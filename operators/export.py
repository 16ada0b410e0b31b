"""Hand the floor to an engine: as a file, or as a mesh object."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty

from ..scene.export import floor_jobs
from ..scene.export.floor_file import FORMATS
from ..scene.jobs import Outcome
from ..sim.progress import Work
from .long import UNDOABLE, LongOperator
from .shot import FileOperator, file_properties, unless_object_mode


class FOOTFALL_OT_export_floor(FileOperator, bpy.types.Operator):
    """Write the profile's floor, shrunk by its radius, as a navigation mesh for a game engine"""

    bl_idname = "footfall.export_floor"
    bl_label = "Export Floor"
    __annotations__ = {
        **file_properties(FORMATS),
        "format": EnumProperty(
            name="Format",
            description="Ending that the file browser gives the name, which decides the format",
            items=[(suffix, f"{form.label} ({suffix})", form.description) for suffix, form in FORMATS.items()],
        ),
    }

    _shown = ""  # the format when the file browser last looked

    @property
    def filename_ext(self: Any) -> str:
        return self.format

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._shown = self.format
        return super().invoke(context, event)

    def check(self: Any, context: bpy.types.Context) -> bool:
        """A format that is picked changes the name's ending, and an ending that is typed changes the format."""
        suffix, was_picked = Path(self.filepath).suffix.lower(), self.format != self._shown
        follows_name = suffix in FORMATS and suffix != self.format and not was_picked
        self.format = self._shown = suffix if follows_name else self.format
        return bool(super().check(context)) or follows_name

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        return floor_jobs.export_floor(context.scene, Path(bpy.path.abspath(self.filepath)))


class FOOTFALL_OT_make_floor_mesh(LongOperator, bpy.types.Operator):
    """Make an object of the profile's floor, shrunk by its radius. It replaces the last one, unless that was edited"""

    bl_idname = "footfall.make_floor_mesh"
    bl_label = "Make Floor Mesh"
    bl_options = UNDOABLE

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return unless_object_mode(context)

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        return floor_jobs.make_floor_mesh(context.scene)
