"""The base of operators that run a job: at once from a script, and from a window with progress and Esc."""

import time
from typing import Any, ClassVar

import bpy

from ..scene import status
from ..scene.jobs import Outcome
from ..sim.errors import FootfallError
from ..sim.progress import Progress, Work, finish

UNDOABLE = {"UNDO"}
LINKED_SCENE = "The scene is linked: open its own file"
TICK_SECONDS = 0.01
SLICE_SECONDS = 0.1  # of work between two looks at the keyboard
LONGEST_SLICE = 1.0  # s, however slow the window is to draw
WORK_TO_DRAWING = 3  # the least ratio of their times
_NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "NDOF_MOTION"}

_seen_labels: set[str] = set()


def refuse(operator: Any, reason: str) -> bool:
    """Fail a poll, and say why."""
    operator.poll_message_set(reason)
    return False


def announce(operator: Any, outcome: Outcome) -> None:
    operator.report({"INFO"}, outcome.summary)
    for warning in outcome.warnings:
        operator.report({"WARNING"}, warning)


def advance(work: Work[object], seconds: float = 0) -> tuple[Progress, bool]:
    """Work for a slice of time, or up to a step that has never run: it may block, so its label is drawn first.

    Gives the progress, and whether it is such a step.
    """
    deadline = time.perf_counter() + min(max(seconds, SLICE_SECONDS), LONGEST_SLICE)
    while True:
        progress = next(work)
        is_new = progress.label not in _seen_labels
        _seen_labels.add(progress.label)
        if is_new or time.perf_counter() > deadline:
            return progress, is_new


class LongOperator:
    # Of the job that a window is running.
    progress: ClassVar[Progress | None] = None
    running: ClassVar[str] = ""  # its operator, as in "footfall.bake"

    bl_idname: str
    report: Any

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        raise NotImplementedError

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        """Why the job cannot start, if it cannot."""
        return ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if LongOperator.progress:
            return refuse(cls, "Footfall is busy: wait, or press Esc")
        if not context.scene.is_editable:
            return refuse(cls, LINKED_SCENE)
        reason = cls.obstacle(context)
        return refuse(cls, reason) if reason else True

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            return self._succeed(context, finish(self.job(context)))
        except FootfallError as error:
            return self._fail(context, error)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return self.start(context)

    def start(self, context: bpy.types.Context) -> set[str]:
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self._work = self.job(context)
        self._timer = context.window_manager.event_timer_add(TICK_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        context.window.cursor_modal_set("WAIT")
        self._show(context, Progress(0, "Reading the scene"))
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, "Cancelled: nothing has changed")
            return {"CANCELLED"}
        if event.type != "TIMER":
            # Any edit, or an undo, would pull the data from under the job.
            return {"PASS_THROUGH"} if event.type in _NAVIGATION else {"RUNNING_MODAL"}
        try:
            self._show(context, advance(self._work, WORK_TO_DRAWING * (time.perf_counter() - self._slice_end))[0])
        except StopIteration as end:
            self.cancel(context)
            return self._succeed(context, end.value)
        except FootfallError as error:
            self.cancel(context)
            return self._fail(context, error)
        except BaseException:
            self.cancel(context)
            raise
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        """Stop the job, which takes back what it has begun. Blender calls this too, before it closes the file."""
        LongOperator.progress, LongOperator.running = None, ""
        context.window_manager.event_timer_remove(self._timer)
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)
        self._work.close()
        status.redraw()

    def _show(self, context: bpy.types.Context, progress: Progress) -> None:
        LongOperator.progress, LongOperator.running = progress, type(self).bl_idname
        context.workspace.status_text_set(f"Footfall: {progress.label} ({progress.share:.0%}). Press Esc to cancel")
        status.redraw(("UI",))
        self._slice_end = time.perf_counter()

    def _succeed(self, context: bpy.types.Context, outcome: Outcome) -> set[str]:
        status.refresh(context.scene)
        announce(self, outcome)
        return {"FINISHED"}

    def _fail(self, context: bpy.types.Context, error: FootfallError) -> set[str]:
        status.refresh(context.scene)
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}
