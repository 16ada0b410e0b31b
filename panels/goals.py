"""The active crowd's goals, and what its people are and know."""

import bpy

from ..scene import facts
from ..scene.goals import active_goal, ready_goals, ready_starts
from ..scene.properties.lists import Entry, active_crowd
from ..scene.read.classes import class_mistake, classes, has_goals
from ..scene.status import status_of
from ..sim.inspection.phrases import opening
from ..sim.mind_settings import MindSettings
from .crowds import WalkersSubpanel, gray_if_locked
from .topics import MENU_ROWS
from .widgets import (
    EntryList,
    aside,
    entry_list,
    job_row,
    list_summary,
    mistakes,
    paragraph,
    settings_column,
)

_ICONS = {"Things": "OBJECT_DATA", "Places": "HOME", "Personalities": "USER"}
_HINT = "Say what people want, and they work out how. First give objects classes, under Classes and Places"


def _flaw(crowd: Entry, entry: Entry, is_goal: bool) -> str:
    names = status_of(crowd.id_data).fact_names
    if not (names and (flaw := facts.flaw_in(names, crowd, entry, is_goal))):
        return ""
    return f"At letter {flaw.column}, {flaw.cause}" if flaw.column else opening(flaw.cause)


def _draw_facts(layout: bpy.types.UILayout, crowd: Entry, entry: Entry, is_goal: bool) -> None:
    row, flaw = layout.row(), _flaw(crowd, entry, is_goal)
    row.alert = bool(flaw)
    row.prop(entry, "facts", text="", placeholder="holds(me, Glass), Glass.full" if is_goal else "me.has_ticket")
    mistakes(layout, filter(None, [flaw]))


class FOOTFALL_MT_add_goal(bpy.types.Menu):
    bl_label = "Add Goal"
    bl_description = "Give the crowd a goal. Those on offer follow from the classes of the scene's objects"
    bl_options = {"SEARCH_ON_KEY_PRESS"}  # noqa: RUF012

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row()
        for topic, readies in ready_goals(context.scene).items():
            for first in range(0, len(readies), MENU_ROWS):
                column = row.column()
                column.label(text=topic, icon=_ICONS[topic])
                column.separator()
                for ready in readies[first : first + MENU_ROWS]:
                    button = column.operator("footfall.add_goal", text=ready.name, translate=False)
                    button.name, button.facts, button.about, button.aim = ready
        column.separator()
        column.operator("footfall.add_goal", text="Type Your Own", icon="ADD")


class FOOTFALL_UL_goals(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, goal: Entry) -> None:
        row.prop(goal, "name", text="", emboss=False)
        if goal.enabled and _flaw(active_crowd(goal.id_data), goal, True):
            row.label(icon="ERROR")
        else:
            aside(row, f"{goal.importance:.2g} ")
        row.prop(goal, "enabled", text="")


class FOOTFALL_PT_goals(WalkersSubpanel, bpy.types.Panel):
    bl_label = "Goals"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        crowd, names = active_crowd(context.scene), status_of(context.scene).fact_names
        if names and has_goals(crowd) and facts.crowd_flaws(names, crowd):
            self.layout.label(text=" ", icon="ERROR")
        elif crowd.goals:
            list_summary(self.layout, crowd.goals)

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        layout, crowd = self.layout, active_crowd(context.scene)
        layout.menu("FOOTFALL_MT_add_goal", icon="ADD")
        if not crowd.goals:
            paragraph(layout, _HINT, "INFO")
            return
        entry_list(layout, crowd, "goal", rows=3).operator("footfall.remove_goal", text="", icon="REMOVE")
        if goal := active_goal(crowd):
            _draw_facts(layout, crowd, goal, True)
            if personality := classes().personalities.get(goal.facts.strip()):
                paragraph(layout, personality.description or "A personality", "USER")
            settings_column(layout, goal, ("importance", "share") if personality else ("aim", "importance", "share"))
        mistakes(layout, map(str, filter(None, [class_mistake()])))


class FOOTFALL_MT_add_start(bpy.types.Menu):
    bl_label = "Add Starting Fact"
    bl_description = "Say what is so of a share of the people when they appear"

    def draw(self, context: bpy.types.Context) -> None:
        for label, words in ready_starts(active_crowd(context.scene)).items():
            self.layout.operator("footfall.add_start", text=label, translate=False).facts = words
        self.layout.separator()
        self.layout.operator("footfall.add_start", text="Type Your Own", icon="ADD")


class FOOTFALL_UL_starts(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, start: Entry) -> None:
        row.label(text=start.facts or "No facts", translate=False)
        if _flaw(active_crowd(start.id_data), start, False):
            row.label(icon="ERROR")
        else:
            aside(row, f"{start.share:.0%}")


class FOOTFALL_PT_people(WalkersSubpanel, bpy.types.Panel):
    bl_label = "People"
    bl_parent_id = "FOOTFALL_PT_goals"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and len(active_crowd(context.scene).goals) > 0

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        layout, crowd = self.layout, active_crowd(context.scene)
        settings_column(layout, crowd.mind, ("kind", *(name for name, *_ in MindSettings.described())))
        mistakes(layout, filter(None, [facts.people_flaw(crowd)]))
        layout.menu("FOOTFALL_MT_add_start", icon="ADD")
        if starts := crowd.mind.starts:
            entry_list(layout, crowd.mind, "start").operator("footfall.remove_start", text="", icon="REMOVE")
            if crowd.mind.active_start < len(starts):
                _draw_facts(layout, crowd, starts[crowd.mind.active_start], False)
                settings_column(layout, starts[crowd.mind.active_start], ("share",))
        job_row(layout, "footfall.compare_costs", "SORTSIZE").scale_y = 1


CLASSES = (
    FOOTFALL_MT_add_goal,
    FOOTFALL_UL_goals,
    FOOTFALL_PT_goals,
    FOOTFALL_MT_add_start,
    FOOTFALL_UL_starts,
    FOOTFALL_PT_people,
)
