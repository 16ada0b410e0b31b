"""The base of operators that make one quick change to the scene."""

from typing import Any, ClassVar

import bpy
from bpy.props import StringProperty

from ..scene.jobs import Outcome
from ..scene.properties.lists import active_in
from ..sim.errors import FootfallError
from .long import LINKED_SCENE, UNDOABLE, announce, refuse


def name_property(label: str, description: str) -> object:
    return StringProperty(name=label, description=description, options={"SKIP_SAVE"})


class EditOperator:
    needs: ClassVar[str] = ""  # the kind of list in which an entry must be active, as in "link"

    bl_options = UNDOABLE
    report: Any

    def edit(self, context: bpy.types.Context) -> Outcome | None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not context.scene.is_editable:
            return refuse(cls, LINKED_SCENE)
        if cls.needs and active_in(context.scene, cls.needs) is None:
            kind = cls.needs.replace("_", " ")
            return refuse(cls, f"Pick {'an' if kind[0] in 'aeiou' else 'a'} {kind} in the list")
        return True

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            outcome = self.edit(context)
        except FootfallError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if outcome:
            announce(self, outcome)
        return {"FINISHED"}
