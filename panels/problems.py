"""The problem list: a row for each, and the cause and remedy of the one that was last clicked."""

import bpy

from ..operators.problems import case_shown
from ..scene.status import status_of
from ..sim.recording import Problem
from .widgets import SidebarPanel, mistakes

_KINDS = {  # what a row calls a problem, and its icon
    "STUCK": ("Stuck", "SNAP_FACE_CENTER"),
    "OVERLAP": ("Overlapping", "SELECT_INTERSECT"),
    "NO_WAY": ("Unreachable", "UNLINKED"),
    "FELL": ("Fell", "SORT_ASC"),
    "CAUGHT": ("Caught", "MOD_PHYSICS"),
    "NO_ROOM": ("Not placed", "GHOST_DISABLED"),
    "NO_SLOT": ("No place free", "GHOST_DISABLED"),
    "MISSED_CUE": ("Missed a cue", "MARKER_HLT"),
    "IN_VIEW": ("In view", "CAMERA_DATA"),
    "LATE": ("Too late", "TIME"),
}


class FOOTFALL_PT_problems(SidebarPanel, bpy.types.Panel):
    bl_label = ""
    bl_parent_id = "FOOTFALL_PT_simulate"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        simulation = status_of(context.scene).simulation
        return bool(simulation and simulation.warnings)

    def draw_header(self, context: bpy.types.Context) -> None:
        simulation = status_of(context.scene).simulation
        count = len(simulation.warnings) if simulation else 0
        self.layout.label(text=f"{count} Problem{'s' * (count > 1)}", icon="ERROR")

    def draw(self, context: bpy.types.Context) -> None:
        if simulation := status_of(context.scene).simulation:
            problems, column = simulation.recording.problems, self.layout.column(align=True)
            active = min(context.scene.footfall.inspector.problem, len(problems) - 1)
            for index, problem in enumerate(problems):
                title, icon = _KINDS.get(problem.kind, (problem.kind.replace("_", " ").capitalize(), "ERROR"))
                text = f"{title}: {problem.count:,}, {problem.crowd}"
                _button(column, index, 0, text=text, icon=icon, depress=index == active, translate=False)
            if problems:
                mistakes(self.layout, [problems[active].message], alert=False)
                _people(self.layout, context.scene, active, problems[active])
            mistakes(self.layout, simulation.notes, alert=False)


def _people(layout: bpy.types.UILayout, scene: bpy.types.Scene, index: int, problem: Problem) -> None:
    if len(problem.cases) > 1:
        row, shown, count = layout.row(align=True), case_shown(scene, problem), len(problem.cases)
        of = f"the first {count:,}" if count < problem.count else f"{count:,}"
        _button(row, index, -1, text="", icon="TRIA_LEFT")
        _button(row, index, 0, text="Go to the First" if shown is None else f"{shown + 1:,} of {of}")
        _button(row, index, 1, text="", icon="TRIA_RIGHT")


def _button(layout: bpy.types.UILayout, index: int, step: int, **look: object) -> None:
    button = layout.operator("footfall.go_to_problem", **look)
    button.index, button.step = index, step
