"""The Agent panel: one person's machines on the current frame."""

import bpy

from ..scene.inspector import Subject, place_now, shown_subject
from ..scene.status import status_of
from ..sim.inspection import Cause, Moment
from ..sim.inspection.moments import Standing
from ..sim.inspection.reasons import Verdict
from ..sim.inspection.story import RESERVE, spoken
from ..sim.journal import Mode
from .musings import draw_musing
from .timeline.inks import swatch_of
from .widgets import CLOSED, SidebarPanel, aside, paragraph, stale_badge

_ICONS = {
    Cause.FIRED: "CHECKMARK",
    Cause.CONDITION: "TIME",
    Cause.WEIGHT: "SORT_ASC",
    Cause.GIVES_WAY: "LOOP_BACK",
    Cause.HELD: "LOCKED",
    Cause.DEADLOCK: "LINKED",
    Cause.PREFERRED: "TRACKING_FORWARDS_SINGLE",
}
_BLOCKED = (Cause.HELD, Cause.DEADLOCK)
_STOPPED = {Mode.OFF: "Off", Mode.SUSPENDED: "Suspended", Mode.FINISHED: "Finished"}
_NAME_WIDTH = 0.4  # of the panel, for a resource's name


class FOOTFALL_PT_agent(SidebarPanel, bpy.types.Panel):
    bl_label = "Agent"
    bl_options = CLOSED

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        stale_badge(self.layout, status_of(context.scene).simulation_is_stale and bool(shown_subject(context.scene)))

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, status = self.layout, context.scene, status_of(context.scene)
        if status.simulation is None:
            return paragraph(layout, "Simulate, to see what each person does and why", "INFO")
        subject = shown_subject(scene)
        _draw_picker(layout, scene, subject)
        if subject is None:
            return paragraph(layout, "Pick a person with the eyedropper, or select a baked one", "INFO")
        if status.simulation_is_stale:
            paragraph(layout, "The scene has changed since this was simulated", "FILE_REFRESH", alert=True)
        elif status.baked and not status.is_simulation_baked:
            paragraph(layout, "This is the preview's person: the bake is from an earlier simulation", "FILE_REFRESH")
        moment = subject.moment(scene.frame_current_final)
        if not moment.is_present:
            return paragraph(layout, _absence(subject.frames), "GHOST_DISABLED")
        draw_musing(layout, scene, subject)
        heading = layout.row()
        heading.active, heading.scale_y = False, 0.7
        heading.label(text="Behavior")
        aside(heading, "State   Priority")
        for standing in moment.behaviors:
            _draw_machine(layout, subject, standing)
        header, body = layout.panel("footfall_agent")
        header.label(text="Resources")
        if body:
            _draw_holdings(body, subject, moment)


def _draw_picker(layout: bpy.types.UILayout, scene: bpy.types.Scene, subject: Subject | None) -> None:
    row = layout.row(align=True)
    row.operator("footfall.pick_agent", text="" if subject else "Pick Agent", icon="EYEDROPPER")
    row.operator("footfall.next_agent", text="", icon="TRIA_LEFT").back = True
    if subject:
        row.prop(scene.footfall.inspector, "agent", text="")
    row.operator("footfall.next_agent", text="", icon="TRIA_RIGHT")
    if subject:
        row.operator("footfall.clear_agent", text="", icon="X")
        row = layout.row()
        row.label(text=subject.story.crowd, icon="COMMUNITY", translate=False)
        row.operator("footfall.frame_agent", text="Frame", icon="VIEWZOOM")
        row = layout.row(align=True)
        row.operator("footfall.next_change", text="", icon="PREV_KEYFRAME").back = True
        row.operator("footfall.toggle_timeline", icon="NLA", depress=scene.footfall.inspector.show_timeline)
        row.operator("footfall.next_change", text="", icon="NEXT_KEYFRAME")


def _absence(frames: range) -> str:
    if not frames:
        return "Never appears in the shot: see the problem list"
    return f"Not in the shot on this frame, but from {frames[0]} to {frames[-1]}"


def _draw_holdings(layout: bpy.types.UILayout, subject: Subject, moment: Moment) -> None:
    story, column = subject.story, layout.column(align=True)
    for resource, controller, holder, reserver in moment.holdings:
        split = column.split(factor=_NAME_WIDTH)
        name, users = split.row(), split.column(align=True)
        name.alignment = "RIGHT"
        name.label(text=story.resource_title(controller, resource), translate=False)
        if holder is not None:
            users.label(text=story.title(holder), icon=swatch_of(story, holder), translate=False)
        if reserver is not None and reserver != holder:
            users.label(text=f"{story.title(reserver)} reserves", icon="BOOKMARKS", translate=False)
        if holder is None and reserver is None:
            users.active = False
            users.label(text="Free", icon="BLANK1")


def _draw_machine(layout: bpy.types.UILayout, subject: Subject, standing: Standing) -> None:
    """Its header alone says how it stands, so that all of a person's machines can be seen at once."""
    story, is_blocked = subject.story, _is_blocked(standing)
    header, body = layout.panel(f"footfall_agent {story.title(standing.number)}", default_closed=True)
    name = header.row()
    name.alignment = "LEFT"
    name.label(text=standing.name, icon=swatch_of(story, standing.number), translate=False)
    aside(header, _how(standing, story.outlines[standing.number].is_cued), is_blocked)
    if body:
        _draw_state(body.column(align=True), subject, standing)
        for transition, target, where, reason in sorted(standing.verdicts, key=_is_routine):
            column = body.column(align=True)
            place = place_now(standing.machine, "transitions", transition, where)
            _link(column, f"{transition} → {target}", place, _ICONS[reason.cause])
            paragraph(column, reason.text, "BLANK1", alert=reason.cause in _BLOCKED)
        for child in standing.children:
            _draw_machine(body, subject, child)


def _how(standing: Standing, is_cued: bool) -> str:
    if standing.waits_for_cue:
        return "Waits for Cue"
    if standing.where is None:
        return "No Cue, or Not in Share" if is_cued else "Not in Share"
    priority = "" if standing.priority is None else f"   {standing.priority:.3g}"
    return _STOPPED.get(standing.mode, standing.state + priority)


def _is_routine(verdict: Verdict) -> bool:
    """The others come first, as they are what one looks for."""
    return verdict.reason.cause not in (Cause.FIRED, *_BLOCKED)


def _is_blocked(standing: Standing) -> bool:
    causes = {verdict.reason.cause for verdict in standing.verdicts}
    return (Cause.FIRED not in causes and not causes.isdisjoint(_BLOCKED)) or any(map(_is_blocked, standing.children))


def _draw_state(column: bpy.types.UILayout, subject: Subject, standing: Standing) -> None:
    if standing.where is None:
        why = "its cue has not come to this person" if standing.waits_for_cue else "this person is not in its share"
        is_unsure = subject.story.outlines[standing.number].is_cued and not standing.waits_for_cue
        return paragraph(column, f"Not started: {why}{', or never gets its cue' * is_unsure}", "INFO")
    column = column.box().column(align=True)
    place = place_now(standing.machine, "states", standing.state, standing.where)
    aside(_link(column, standing.state, place, "RADIOBUT_ON"), f"for {standing.seconds:.1f} s")
    if fired := standing.fired:
        place = place_now(standing.machine, "transitions", fired.transition, fired.where)
        aside(_link(column, fired.transition, place, "CHECKMARK"), f"on frame {subject.frame_of(fired.time)}")
    held = [spoken(name) for name in standing.held if not name.startswith(RESERVE)]
    reserved = [spoken(name.removeprefix(RESERVE)) for name in standing.held if name.startswith(RESERVE)]
    for verb, names, icon in (("Holds", held, "VIEW_PAN"), ("Reserves", reserved, "BOOKMARKS")):
        if names:
            paragraph(column, f"{verb} {', '.join(names)}", icon)


def _link(layout: bpy.types.UILayout, text: str, where: tuple[str, int, int], icon: str) -> bpy.types.UILayout:
    """A row that begins with a button to a line of a behavior's text."""
    row = layout.row()
    left = row.row()
    left.alignment = "LEFT"
    button = left.operator("footfall.go_to_line", text=text, icon=icon, translate=False)
    button.text, button.line, button.column = where
    return row
