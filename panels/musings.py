"""The Agent panel's part for a person with goals: the goals, the action, the history and the beliefs."""

import bpy

from ..scene.inspector import Subject
from ..sim.inspection import Musing
from ..sim.inspection.beliefs import Belief
from ..sim.inspection.musings import told
from ..sim.inspection.pursuits import Attempt, Goal, Outcome, Status
from ..sim.thoughts import Heard
from .widgets import aside, lines_of, paragraph, summary

MOST_BELIEFS = 8
_BEFORE, _AFTER = 4, 2  # entries of the history round the current frame
_STATUSES = {
    Status.WAITING: "TIME",
    Status.PURSUED: "PLAY",
    Status.REACHED: "KEYTYPE_JITTER_VEC",
    Status.GIVEN_UP: "KEYTYPE_EXTREME_VEC",
    Status.AVOIDED: "REMOVE",
}
_OUTCOMES = {
    Outcome.UNDER_WAY: "PLAY",
    Outcome.SUCCEEDED: "CHECKMARK",
    Outcome.FAILED: "X",
    Outcome.DROPPED: "LOOP_BACK",
}
_HEARD = {Heard.START: "BOOKMARKS", Heard.SEEN: "HIDE_OFF", Heard.DONE: "VIEW_PAN", Heard.TOLD: "COMMUNITY"}


def draw_musing(layout: bpy.types.UILayout, scene: bpy.types.Scene, subject: Subject) -> None:
    settings, pursuits = scene.footfall.inspector, subject.story.pursuits
    musing = subject.musing(scene.frame_current_final, settings.belief_filter, MOST_BELIEFS)
    if musing is None or pursuits is None:
        return
    header, body = layout.panel("footfall_agent_goals")
    header.label(text="Goals")
    if body:
        for goal in musing.goals:
            _draw_goal(body.column(align=True), subject, goal, musing.attempt)
        if not musing.goals:
            paragraph(body, "Has none of the crowd's goals on this frame", "INFO")
    header, body = layout.panel("footfall_agent_history", default_closed=True)
    header.label(text="History")
    summary(header, f"{musing.past:,} of {len(pursuits.history):,}")
    if body:
        _draw_history(body, subject, pursuits.history, musing)
    header, body = layout.panel("footfall_agent_beliefs", default_closed=True)
    header.label(text="Beliefs")
    if body:
        body.prop(settings, "belief_filter", text="", icon="VIEWZOOM", placeholder="Filter")
        _draw_beliefs(body, subject, musing, settings.belief_filter)


def _draw_goal(column: bpy.types.UILayout, subject: Subject, goal: Goal, attempt: Attempt | None) -> None:
    row = column.row()
    row.label(text=goal.name, icon=_STATUSES[goal.status], translate=False)
    aside(row, f"{goal.status.label}   {goal.importance:.2g}", goal.status is Status.GIVEN_UP)
    _remark(column, f"{goal.aim.name.title()} {goal.facts}")
    if attempt and attempt.goal == goal.number:
        paragraph(column, attempt.text, "FORWARD")
        _remark(column, _chooser(attempt))
    elif goal.why:
        _jump(column, told(goal, subject.frame_at(goal.settled)), "ERROR", subject.frame_at(goal.settled), "", True)
        _remark(column, goal.why.remedy)


def _chooser(attempt: Attempt) -> str:
    return f"{'By GOAP, in a plan of cost' if attempt.is_planned else 'By selection, at rank'} {attempt.value:.3g}"


def _draw_history(layout: bpy.types.UILayout, subject: Subject, history: list[Attempt | Goal], musing: Musing) -> None:
    """What is to come is dim. A click moves the frame, and so the window, which is how one goes through it all."""
    if not history:
        return paragraph(layout, "Never chooses an action", "INFO")
    first = max(min(musing.past - _BEFORE, len(history) - _BEFORE - _AFTER), 0)
    for index, entry in enumerate(history[first : first + _BEFORE + _AFTER], first):
        column, frame = layout.column(align=True), subject.frame_at(entry.step)
        column.active = index < musing.past
        if isinstance(entry, Goal):
            _jump(column, told(entry, frame), _STATUSES[entry.status], frame, "", entry.why is not None)
            continue
        end = subject.frame_at(entry.end)
        icon = _OUTCOMES[Outcome.UNDER_WAY if entry == musing.attempt else entry.outcome]
        note = f"{entry.action}\n{_chooser(entry)}\n{told(entry, end)}"
        _jump(column, f"{frame}  {entry.text}", icon, frame, note, False)
        if entry.why:
            _jump(column, told(entry, end), "BLANK1", end, entry.why.remedy, True)


def _draw_beliefs(layout: bpy.types.UILayout, subject: Subject, musing: Musing, words: str) -> None:
    for belief in musing.beliefs:
        column = layout.column(align=True)
        paragraph(column, belief.text, "QUESTION" if belief.truth is None else _HEARD[belief.heard])
        _remark(column, _source(belief, subject.frame_of(belief.time)))
    if musing.unlisted:
        paragraph(layout, f"{musing.unlisted:,} more: filter to find them", "THREE_DOTS")
    elif not musing.beliefs:
        paragraph(layout, "No belief has these words" if words else "The goals depend on no fact that changes", "INFO")


def _source(belief: Belief, frame: int) -> str:
    if belief.truth is None:
        return "Forgotten" if belief.is_forgotten else "Unknown"
    sureness = f"{belief.sureness:.0%} sure" if belief.is_known else f"Doubts, {belief.sureness:.0%}"
    if belief.is_in_sight:
        return f"{sureness}, in sight"
    if belief.heard is Heard.START:
        return f"{sureness}, from the start"
    return f"{sureness}, {belief.heard.name.lower()} on {frame}"


def _remark(layout: bpy.types.UILayout, text: str) -> None:
    column = layout.column(align=True)
    column.active = False
    paragraph(column, text, "BLANK1")


def _jump(layout: bpy.types.UILayout, text: str, icon: str, frame: int, note: str, is_alert: bool) -> None:
    """A paragraph of which every line is a button to a frame."""
    column = layout.column(align=True)
    column.scale_y, column.alert = 0.8, is_alert
    for line in lines_of(text):
        row = column.row()
        row.alignment = "LEFT"
        button = row.operator("footfall.go_to_frame", text=line, icon=icon, emboss=False, translate=False)
        button.frame, button.note, icon = frame, note, "BLANK1"
