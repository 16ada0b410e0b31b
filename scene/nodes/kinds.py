"""The node tree, and a kind of node for each thing that a machine has.

A transition names its states, and is not linked to them: Blender takes links that form a cycle for mistakes.
"""

from collections.abc import Iterable
from itertools import count
from typing import Any, ClassVar

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)

from ...sim.behavior import syntax
from ...sim.behavior.library import Library
from ...sim.behavior.parameters import SORTS
from ...sim.errors import FootfallError
from ..read.sources import library
from . import faces
from .graph import (
    CHILD,
    COLUMN_WIDTH,
    COMMENT,
    GRAPH_WIDTH,
    HOOK,
    INITIAL,
    MACHINE,
    PARAMETER,
    RESOURCE,
    STATE,
    TRANSITION,
    TREE,
    VARIABLE,
    Node,
    nodes_of,
    set_part,
)
from .inheriting import override
from .renaming import rename_uses

SOCKET = "FootfallFlowSocket"
_HIDDEN = {"options": {"HIDDEN"}}


def _text(name: str, description: str, **more: Any) -> object:
    return StringProperty(name=name, description=description, options=set(), **more)


def _switch(name: str, description: str) -> object:
    return BoolProperty(name=name, description=description, options=set())


def _completed(typed: str, names: Iterable[str]) -> list[str]:
    """Suggestions for the last of some names between commas."""
    before, comma, _ = typed.rpartition(",")
    return [f"{before}{comma}{' ' * bool(comma)}{name}" for name in names]


def _among(names: Iterable[str]) -> object:
    return lambda node, context, typed: list(names)


def _states(node: Node, context: bpy.types.Context, typed: str) -> list[str]:
    return _completed(typed, (state.title for state in nodes_of(node.id_data, STATE)))


def _machines(node: Node, context: bpy.types.Context, typed: str) -> list[str]:
    try:
        return _completed(typed, library().machines)
    except FootfallError:
        return _completed(typed, Library().machines)


def _retitled(node: Node, context: bpy.types.Context) -> None:
    rename_uses(node)


class FootfallCodeLine(bpy.types.PropertyGroup):
    __annotations__ = {"text": _text("Line", "One line. Indent it with spaces under an if")}


class FootfallNodePart(bpy.types.PropertyGroup):
    """A field, a list or a comment. Its name says which."""

    __annotations__ = {"lines": CollectionProperty(type=FootfallCodeLine)}

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @text.setter
    def text(self, text: str) -> None:
        self.lines.clear()
        for line in text.split("\n"):
            self.lines.add().text = line


class FootfallBehaviorTree(bpy.types.NodeTree):
    """A behavior's machine: its states, and the transitions between them"""

    bl_idname = TREE
    bl_label = "Footfall Behavior"
    bl_icon = "COMMUNITY"
    bl_use_group_interface = False
    __annotations__ = {
        "text": PointerProperty(type=bpy.types.Text, name="Text", description="Holds the machine", **_HIDDEN),
        "machine": StringProperty(description="The machine's name in its text", **_HIDDEN),
        "is_built_in": BoolProperty(description="It shows a machine of the library", **_HIDDEN),
        "agreed": StringProperty(description="The machine when nodes and text last agreed", **_HIDDEN),
        "problem": StringProperty(description="Why nodes and text do not agree", **_HIDDEN),
        "is_disputed": BoolProperty(description="The user must choose between nodes and text", **_HIDDEN),
        "stamp": StringProperty(description="Digest of what was last checked", **_HIDDEN),
    }


class FootfallFlowSocket(bpy.types.NodeSocket):
    """Drag from one state to another to add a transition"""

    bl_idname = SOCKET
    bl_label = "Flow"

    def draw(self, context: bpy.types.Context, layout: bpy.types.UILayout, node: Node, text: str) -> None:
        faces.draw_socket(layout, node, self.is_output)

    @classmethod
    def draw_color_simple(cls) -> tuple[float, ...]:
        return 0.8, 0.8, 0.8, 1.0


class MemberNode:
    first_title: ClassVar[str] = ""
    first_parts: ClassVar[dict[str, str]] = {}
    sockets: ClassVar[tuple[str, ...]] = ()
    bl_width_default = COLUMN_WIDTH
    __annotations__ = {
        "title": _text("Name", "Letters, digits and _", update=_retitled),
        "parts": CollectionProperty(type=FootfallNodePart),
        "inherited": CollectionProperty(type=FootfallNodePart),
        "ancestor": StringProperty(description="The machine that it inherits from", **_HIDDEN),
        "is_inherited": BoolProperty(description="This machine does not override it", **_HIDDEN),
        "role": StringProperty(description="Whether the machine begins or ends here", **_HIDDEN),
        "flaw": StringProperty(description="Why it cannot be written as text", **_HIDDEN),
        "mistake": StringProperty(description="Why it does not compile", **_HIDDEN),
        "order": FloatProperty(description="Its place in the text", **_HIDDEN),
        "inherited_order": FloatProperty(description="Its place among what is inherited", **_HIDDEN),
        "known_as": StringProperty(description="The name by which other nodes refer to it", **_HIDDEN),
        "seen_as": StringProperty(description="Blender's name for it, which a duplicate does not share", **_HIDDEN),
        "position": StringProperty(description="The position that the text gives it", **_HIDDEN),
        "placed": FloatVectorProperty(description="Where it was before the user moved it", size=2, **_HIDDEN),
    }

    @classmethod
    def poll(cls, tree: bpy.types.NodeTree) -> bool:
        return tree.bl_idname == TREE

    def init(self: Any, context: bpy.types.Context) -> None:
        self.width = self.bl_width_default
        for side in self.sockets:
            getattr(self, side).new(SOCKET, "To" if side == "outputs" else "From")
        for name, text in self.first_parts.items():
            self.set_part(name, text)
        if self.first_title:
            taken = {node.title for node in nodes_of(self.id_data)}
            self.title = next(name for number in count(1) if (name := f"{self.first_title}_{number}") not in taken)

    def set_part(self: Any, name: str, text: str) -> None:
        """Give it a field, such as "entry", or "uses", "runs" or "note"."""
        override(self)
        set_part(self.parts, name, text)

    def draw_label(self) -> str:
        return faces.label_of(self)

    def draw_buttons(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        faces.draw_node(layout, self, context.area)

    def draw_buttons_ext(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        faces.draw_editor(layout, self)


class FootfallMachineNode(MemberNode, bpy.types.Node):
    """The machine's name, tooltip and parents"""

    bl_idname = MACHINE
    bl_label = "Machine"
    __annotations__ = {
        "parents": _text("Parents", "The machines that it inherits from, between commas", search=_machines),
        "about": _text("Tooltip", "What the machine does, with no final period"),
        "is_pattern": _switch("Pattern", "Only inherited or run as a child, and not offered in a crowd's list"),
    }


class FootfallStateNode(MemberNode, bpy.types.Node):
    """Something that the agent does, and the resources that it takes"""

    bl_idname = STATE
    bl_label = "State"
    bl_width_default = GRAPH_WIDTH
    first_title, sockets = "state", ("inputs", "outputs")


class FootfallTransitionNode(MemberNode, bpy.types.Node):
    """A way from one or more states to another, and when it is taken"""

    bl_idname = TRANSITION
    bl_label = "Transition"
    bl_width_default = GRAPH_WIDTH
    first_title, sockets = "transition", ("inputs", "outputs")
    __annotations__ = {
        "origins": _text("From", "The states that it leaves, between commas", search=_states),
        "target": _text("To", "The state that it leads to", search=_states),
        "inherited_origins": StringProperty(**_HIDDEN),
        "inherited_target": StringProperty(**_HIDDEN),
    }


class FootfallInitialNode(MemberNode, bpy.types.Node):
    """Names the state in which the machine begins. Without it, that is the first state"""

    bl_idname = INITIAL
    bl_label = "Initial State"
    __annotations__ = {"target": _text("State", "The state in which the machine begins", search=_states)}


class FootfallParameterNode(MemberNode, bpy.types.Node):
    """A value that an artist sets in the sidebar"""

    bl_idname = PARAMETER
    bl_label = "Parameter"
    first_title = "parameter"
    __annotations__ = {
        "kind": _text("Kind", "What it holds. Empty is inherited, or a number", search=_among(SORTS)),
        "default": _text("Default", "A number, True, False, None, a resource or text", default="0"),
        "low": _text("From", "The least value. Leave both ends empty for the kind's own range"),
        "high": _text("To", "The greatest value"),
        "about": _text("Tooltip", "What it changes, with no final period"),
        "is_constant": _switch("Constant", "Hide it from the sidebar"),
    }


class FootfallVariableNode(MemberNode, bpy.types.Node):
    """A number, a truth or a target that each agent remembers"""

    bl_idname = VARIABLE
    bl_label = "Variable"
    first_title, first_parts = "variable", {"value": "0"}


class FootfallResourceNode(MemberNode, bpy.types.Node):
    """Something besides legs, eyes, mouth and hands that only one machine can use at a time"""

    bl_idname = RESOURCE
    bl_label = "Resource"
    first_title = "resource"


class FootfallChildNode(MemberNode, bpy.types.Node):
    """Another machine, which a state of this one can run"""

    bl_idname = CHILD
    bl_label = "Child"
    first_title = "child"
    __annotations__ = {
        "machine": _text("Machine", "The machine that it runs", search=_machines),
        "is_local": _switch("Local", "Run it under this machine's own controller"),
    }


class FootfallHookNode(MemberNode, bpy.types.Node):
    """The machine's priority, or code that runs whatever its state"""

    bl_idname = HOOK
    bl_label = "Hook"
    first_parts: ClassVar[dict[str, str]] = {"code": ""}
    __annotations__ = {
        "title": _text("Hook", "Which one it is", default="priority", search=_among(syntax.MACHINE_FIELDS))
    }


class FootfallCommentNode(MemberNode, bpy.types.Node):
    """Words for whoever reads the machine"""

    bl_idname = COMMENT
    bl_label = "Comment"
    first_parts: ClassVar[dict[str, str]] = {"note": ""}


CLASSES = (FootfallCodeLine, FootfallNodePart, FootfallBehaviorTree, FootfallFlowSocket, *MemberNode.__subclasses__())
