"""Hand the crowd to an engine."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty

from ..scene import jobs
from ..scene.export.formats import FORMATS, format_of
from ..scene.properties.generated import property_for, shown
from ..sim.delivery_settings import DeliverySettings
from ..sim.progress import Work
from .shot import FileOperator, file_properties, unless_out_of_edit_mode, unless_simulated

ONCE = {"HIDDEN", "SKIP_SAVE"}


class FOOTFALL_OT_export(FileOperator, bpy.types.Operator):
    """Write the simulated people to a file, with their meshes, materials and motion. It needs no bake"""

    bl_idname = "footfall.export"
    bl_label = "Export Crowd"
    __annotations__ = {
        **file_properties(jobs.EXPORT_SUFFIXES),
        "format": EnumProperty(
            name="Format",
            description="Ending that the file browser gives the name, which decides the format",
            items=[(key, form.label, ", ".join(form.suffixes)) for key, form in FORMATS.items()],
        ),
        # For scripts: those that are given go over the scene's.
        **{name: property_for(default, about, options=ONCE) for name, default, about in DeliverySettings.described()},
    }

    _shown = ""  # the format when the file browser last looked

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return unless_simulated(context) or unless_out_of_edit_mode(context)

    @property
    def filename_ext(self: Any) -> str:
        suffix, suffixes = Path(self.filepath).suffix.lower(), FORMATS[self.format].suffixes
        return suffix if suffix in suffixes else suffixes[0]

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._shown = self.format
        self.filepath = self.filepath and str(Path(self.filepath).with_suffix(self.filename_ext))
        return super().invoke(context, event)

    def check(self: Any, context: bpy.types.Context) -> bool:
        """A format that is picked changes the name's ending, and an ending that is typed changes the format."""
        typed, was_picked = format_of(Path(self.filepath)), self.format != self._shown
        follows_name = typed not in ("", self.format) and not was_picked
        self.format = self._shown = typed if follows_name else self.format
        return bool(super().check(context)) or follows_name

    def draw(self: Any, context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(self, "format")
        for name in FORMATS[self.format].options:
            self.layout.prop(settings := context.scene.footfall.delivery, shown(settings, name))

    def job(self: Any, context: bpy.types.Context) -> Work[jobs.Outcome]:
        names = (name for name, *_ in DeliverySettings.described() if self.properties.is_property_set(name))
        given = {name: getattr(self.properties, name) for name in names}
        return jobs.export(context.scene, Path(bpy.path.abspath(self.filepath)), **given)
