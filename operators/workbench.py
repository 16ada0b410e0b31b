"""Open the workbench, step through storeys, pin an island, and select what is to blame."""

import bpy
import numpy as np
from bpy.props import BoolProperty, FloatVectorProperty, IntProperty

from ..scene.jobs import Outcome
from ..scene.objects import select_only
from ..scene.units import metres_per_unit
from ..scene.workbench import benches, clicks, questions
from ..sim.errors import FootfallError
from ..sim.progress import Work
from . import following
from .edit import EditOperator
from .long import UNDOABLE, LongOperator, refuse


class FOOTFALL_OT_open_workbench(LongOperator, bpy.types.Operator):
    """Build the profile's floor, and show where that body can go and why not"""

    bl_idname = "footfall.open_workbench"
    bl_label = "Open Workbench"
    bl_options = UNDOABLE

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        return _open(context.scene)


def _open(scene: bpy.types.Scene) -> Work[Outcome]:
    outcome = yield from benches.update_steps(scene)
    scene.footfall.workbench.is_open = scene.footfall.show_floor = True
    return outcome


class BenchOperator(EditOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and (benches.bench_of(context.scene) is not None or refuse(cls, benches.NO_BENCH))


class FOOTFALL_OT_step_storey(BenchOperator, bpy.types.Operator):
    """Show the next storey up or down, alone"""

    bl_idname = "footfall.step_storey"
    bl_label = "Step Storey"
    __annotations__ = {"by": IntProperty(name="Storeys", default=1, options={"SKIP_SAVE"})}

    def edit(self, context: bpy.types.Context) -> None:
        settings, bench = context.scene.footfall.workbench, benches.required_bench(context.scene)
        settings.storey = min(questions.storey_number(context.scene, bench) + self.by, len(bench.storeys))
        settings.isolate = "STOREY"


class FOOTFALL_OT_pin_island(BenchOperator, bpy.types.Operator):
    """Keep or drop the island of floor at a point, in place of any pin that it has"""

    bl_idname = "footfall.pin_island"
    bl_label = "Pin Island"
    __annotations__ = {
        "location": FloatVectorProperty(name="Location", subtype="TRANSLATION", options={"SKIP_SAVE"}),
        "keeps": BoolProperty(name="Keep", default=True, options={"SKIP_SAVE"}),
    }

    def edit(self, context: bpy.types.Context) -> None:
        point = np.array(self.location) * metres_per_unit(context.scene)
        clicks.pin_island(context.scene, benches.required_bench(context.scene), point, self.keeps)
        following.update_now(context.scene)


class FOOTFALL_OT_probe_nearest(BenchOperator, bpy.types.Operator):
    """Move the probe's goal to the selected object that is the cheapest walk from its start"""

    bl_idname = "footfall.probe_nearest"
    bl_label = "Nearest of Selected"

    def edit(self, context: bpy.types.Context) -> Outcome:
        scene = context.scene
        nearest = questions.nearest_to_probe(scene, benches.required_bench(scene), context.selected_objects)
        scene.footfall.workbench.goal = nearest.matrix_world.translation
        scene.footfall.workbench.show_probe = True
        return Outcome(f'"{nearest.name}" is the nearest')


class FOOTFALL_OT_select_blamed(BenchOperator, bpy.types.Operator):
    """Select the object that the answer blames"""

    bl_idname = "footfall.select_blamed"
    bl_label = "Select Blamed Object"

    def edit(self, context: bpy.types.Context) -> None:
        answer = questions.answer_of(context.scene, benches.required_bench(context.scene))
        if not (answer and answer.blamed):
            raise FootfallError("No object is to blame: ask Why Not Here about a spot that is not floor")
        thing = context.view_layer.objects.get(answer.blamed)
        if thing is None or thing.hide_select or not thing.visible_get():
            raise FootfallError(f'"{answer.blamed}" cannot be selected: show it and make it selectable in the Outliner')
        select_only(context, thing)
