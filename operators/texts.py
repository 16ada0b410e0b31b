"""Write, open and check behaviors, classes and facts as text."""

from typing import ClassVar

import bpy
from bpy.props import EnumProperty, IntProperty

from ..scene import class_texts, mistakes, texts
from ..scene.behaviors import active_behavior, add_line, machine_to_open
from ..scene.jobs import Outcome
from ..scene.properties.lists import Entry, active_in
from ..scene.read.sources import CLASS_SUFFIX, SUFFIX, SUFFIXES, WORLD_SUFFIX, machines_in, needs_of, read_sources
from ..scene.status import redraw
from ..sim.behavior.syntax import BehaviorError, Where
from ..sim.errors import FootfallError
from .edit import EditOperator, name_property
from .long import refuse

MODES = (
    ("VIEW", "Open Text", "Show the machine in the Text Editor. One of the library is only there to be read"),
    ("INHERIT", "Inherit in a Text", "Start a machine of your own that has all of this one, and overrides a part"),
    ("COPY", "Edit a Copy", "Copy it from the library into a text. Every behavior that uses it then runs the copy"),
)


class OpensMachine(EditOperator):
    """Shows a machine, an heir of it or a copy."""

    modes: ClassVar[tuple[tuple[str, str, str], ...]]
    machine: str

    @staticmethod
    def properties_for(modes: tuple[tuple[str, str, str], ...]) -> dict[str, object]:
        return {
            "machine": name_property("Machine", "Name of the machine; if empty, that of the active behavior"),
            "mode": EnumProperty(name="Mode", items=modes, options={"SKIP_SAVE"}),
        }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(about for mode, _, about in cls.modes if mode == properties.mode)

    def chosen(self, context: bpy.types.Context) -> tuple[Entry | None, str]:
        """The active behavior, and the machine's name."""
        entry = active_behavior(active_in(context.scene, "crowd"))
        if not (name := self.machine or (entry.machine if entry else "")):
            raise FootfallError("Pick a behavior in the list, or name a machine")
        return entry, name


class FOOTFALL_OT_new_behavior(EditOperator, bpy.types.Operator):
    """Start a behavior of your own from a small example, give it to the active crowd, and open its text"""

    bl_idname = "footfall.new_behavior"
    bl_label = "New Behavior"
    bl_options = {"UNDO"}  # noqa: RUF012
    __annotations__ = {"name": name_property("Name", "Name of its machine")}

    def edit(self, context: bpy.types.Context) -> Outcome:
        machine = texts.machine_named(texts.new_behavior(self.name))
        if crowd := active_in(context.scene, "crowd"):
            add_line(crowd, machine.name)
        texts.show(context, machine.where)
        return Outcome(f'Made the text "{machine.where.source}"')


class FOOTFALL_OT_new_classes(EditOperator, bpy.types.Operator):
    """Start a text of your own classes and personalities from a small example, and open it"""

    bl_idname = "footfall.new_classes"
    bl_label = "New Classes"
    bl_options = {"UNDO"}  # noqa: RUF012

    def edit(self, context: bpy.types.Context) -> Outcome:
        return _opened(context, class_texts.new_classes())


class FOOTFALL_OT_new_facts(EditOperator, bpy.types.Operator):
    """Start a text of what is so on the first frame, for all that the objects cannot say, and open it"""

    bl_idname = "footfall.new_facts"
    bl_label = "New Facts"
    bl_options = {"UNDO"}  # noqa: RUF012

    def edit(self, context: bpy.types.Context) -> Outcome:
        return _opened(context, class_texts.new_facts())


def _opened(context: bpy.types.Context, text: bpy.types.Text) -> Outcome:
    texts.show(context, Where(text.name))
    return Outcome(f'Made the text "{text.name}"')


class FOOTFALL_OT_open_text(OpensMachine, bpy.types.Operator):
    """Show a machine in the Text Editor"""

    bl_idname = "footfall.open_text"
    bl_label = "Open Text"
    bl_options = {"UNDO"}  # noqa: RUF012
    modes, __annotations__ = MODES, OpensMachine.properties_for(MODES)

    def edit(self, context: bpy.types.Context) -> None:
        entry, name = self.chosen(context)
        try:
            needs_of([name])
        except BehaviorError as mistake:
            if self.mode != "VIEW":
                raise
            texts.show(context, mistake.where)
            return
        texts.show(context, texts.machine_named(machine_to_open(entry, name, self.mode)).where)


class FOOTFALL_OT_check_behaviors(bpy.types.Operator):
    """Look for mistakes in all texts of behaviors, classes and facts. In the Text Editor, go to the first"""

    bl_idname = "footfall.check_behaviors"
    bl_label = "Check"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(read_sources(SUFFIXES)) or refuse(cls, f"No text's name ends in {SUFFIX}: press New Behavior")

    def execute(self, context: bpy.types.Context) -> set[str]:
        found = mistakes.check(context.scene)
        redraw()
        if text := getattr(context, "edit_text", None):
            places = [place for message in found if (place := mistakes.place_in(message))]
            for place in sorted(places, key=lambda place: place.source != text.name)[:1]:
                texts.show(context, place)
        if not found:
            count = sum(len(machines_in(source)) for source in read_sources())
            others = len(read_sources((CLASS_SUFFIX, WORLD_SUFFIX)))
            more = f" and {others} text{'s' * (others != 1)} of classes or facts" * bool(others)
            self.report({"INFO"}, f"Found no mistake in {count} machine{'s' * (count != 1)}{more}")
            return {"FINISHED"}
        # A window lists them in its sidebar, where no popup hides the text.
        self.report({"WARNING" if self.options.is_invoke else "ERROR"}, "\n".join(found))
        return {"CANCELLED"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return self.execute(context)


class FOOTFALL_OT_go_to_line(EditOperator, bpy.types.Operator):
    """Show this place in the Text Editor, and select its word"""

    bl_idname = "footfall.go_to_line"
    bl_label = "Go to Line"
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012
    __annotations__ = {
        "text": name_property("Text", "Name of the text"),
        "line": IntProperty(name="Line", default=1, min=1),
        "column": IntProperty(name="Column", default=1, min=1),
    }

    def edit(self, context: bpy.types.Context) -> None:
        texts.show(context, Where(self.text, self.line, self.column))
