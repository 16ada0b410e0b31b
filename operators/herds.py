"""Add a herd, and give one a preset."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty

from ..scene.herds import ANIMALS, add_herd, apply_preset
from ..scene.jobs import Outcome
from ..scene.properties.lists import active_crowd
from ..scene.selection import cast_for_new_crowd
from ..sim.herd_settings import PRESETS
from ..sim.progress import Work
from .crowds import SETTINGS, bring_into_view
from .edit import EditOperator, name_property
from .long import UNDOABLE, LongOperator

USUAL_COUNT = 30
_PRESET = EnumProperty(
    name="Preset",
    items=[(name, name.title(), f"The needs, speeds and distances of {name.lower()}") for name in PRESETS],
    options={"SKIP_SAVE"},
)


class FOOTFALL_OT_add_herd(LongOperator, bpy.types.Operator):
    """Add a herd that grazes, drinks and rests. If there is no pasture, the ground under it becomes one"""

    bl_idname = "footfall.add_herd"
    bl_label = "Add Herd"
    bl_options = UNDOABLE
    __annotations__ = {
        "preset": _PRESET,
        "source": name_property("Source", "Object where the animals start; if empty, a start area is made"),
        "count": IntProperty(**SETTINGS["count"].keywords | {"default": USUAL_COUNT}),
        "character": name_property("Character", "An armature or a built-in animal; if empty, the preset's own"),
        "seed": SETTINGS["seed"],
        "use_selection": BoolProperty(
            name="Use Selection",
            description="Take the selected rig, if no character is named and the preset has none built in",
            options={"SKIP_SAVE"},
        ),
    }

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.use_selection = True
        return super().invoke(context, event)

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        if self.use_selection and not self.character and self.preset not in ANIMALS:
            self.properties.character = next((rig.name for rig in cast_for_new_crowd(context)), "")
        outcome = yield from add_herd(context.scene, self.preset, self.source, self.count, self.character, self.seed)
        if self.options.is_invoke and not self.source:
            bring_into_view(bpy.context.space_data, bpy.context.scene.footfall.crowds[-1])
        return outcome


class FOOTFALL_OT_apply_herd_preset(EditOperator, bpy.types.Operator):
    """Give the active herd the needs, times, speeds and distances of a kind of animal. Its cast stays"""

    bl_idname = "footfall.apply_herd_preset"
    bl_label = "Apply Preset"
    needs = "crowd"
    __annotations__ = {"preset": _PRESET}

    def edit(self, context: bpy.types.Context) -> Outcome:
        apply_preset(crowd := active_crowd(context.scene), self.preset)
        return Outcome(f'"{crowd.name}" has the settings of {self.preset.lower()}')


CLASSES = FOOTFALL_OT_add_herd, FOOTFALL_OT_apply_herd_preset
