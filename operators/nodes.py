"""Edit a machine's nodes."""

from textwrap import shorten
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty

from ..scene.nodes import editing, syncing
from ..scene.nodes.arranging import arrange
from ..scene.nodes.exchange import NODES, TEXT
from ..scene.nodes.graph import STATE, TREE, Node, Tree, is_read_only, nodes_of, trees
from ..scene.nodes.inheriting import override
from ..scene.nodes.settling import connect
from ..sim.behavior.vocabulary import WORDS
from ..sim.errors import FootfallError
from .edit import EditOperator, name_property

POPUP_LETTERS = 42  # that a line of Blender's search box holds
_INDEX = {"options": {"HIDDEN", "SKIP_SAVE"}}
_word_items: list[tuple[str, str, str]] = []  # Blender keeps no reference to an enum's strings


class TreeOperator(EditOperator):
    """Its edit reaches the text in the same undo step."""

    changes_machine = True
    __annotations__ = {"tree": name_property("Tree", "Name of the node tree; if empty, the editor's")}

    def change(self, tree: Tree) -> None:
        raise NotImplementedError

    def edit(self: Any, context: bpy.types.Context) -> None:
        tree = bpy.data.node_groups.get(self.tree) if self.tree else getattr(context.space_data, "edit_tree", None)
        if not tree or tree.bl_idname != TREE:
            raise FootfallError("There is no such behavior: open one with Open Nodes")
        if self.changes_machine and is_read_only(tree):
            raise FootfallError(f'"{tree.machine}" is only for reading: press Edit a Copy, or Inherit')
        self.change(tree)
        if tree in trees():
            syncing.sync(tree)


class FOOTFALL_OT_connect_states(TreeOperator, bpy.types.Operator):
    """Add a transition from the selected states to the active one. With one selected, it leads back to itself"""

    bl_idname = "footfall.connect_states"
    bl_label = "Connect States"

    def change(self, tree: Tree) -> None:
        target, selected = tree.nodes.active, [state for state in nodes_of(tree, STATE) if state.select]
        if target not in selected:
            raise FootfallError("Select the states that it leaves, and then the one that it leads to")
        origins = [state for state in selected if state != target] or [target]
        connect(origins[0], target).origins = ", ".join(state.title for state in origins)


class FOOTFALL_OT_arrange_nodes(TreeOperator, bpy.types.Operator):
    """Lay all the nodes out again, and take their positions out of the text"""

    bl_idname = "footfall.arrange_nodes"
    bl_label = "Arrange"
    changes_machine = False

    def change(self, tree: Tree) -> None:
        syncing.sync(tree)
        arrange(tree, afresh=True)


class FOOTFALL_OT_resolve_nodes(TreeOperator, bpy.types.Operator):
    """Make the nodes and the text agree, by overwriting one of them"""

    bl_idname = "footfall.resolve_nodes"
    bl_label = "Resolve"
    __annotations__ = {"keep": EnumProperty(name="Keep", items=((NODES, "Nodes", ""), (TEXT, "Text", "")))}

    def change(self, tree: Tree) -> None:
        syncing.sync(tree, self.keep)
        if tree.is_disputed and self.keep == TEXT:
            bpy.data.node_groups.remove(tree)
        elif node := next((node for node in nodes_of(tree) if node.flaw), None):
            raise FootfallError(f"Finish the marked node first: {node.flaw}")


class NodeOperator(TreeOperator):
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    __annotations__ = {"node": name_property("Node", "Blender's name for the node; if empty, the active one")}

    def change_node(self, node: Node) -> None:
        raise NotImplementedError

    def change(self: Any, tree: Tree) -> None:
        node = tree.nodes.get(self.node) if self.node else tree.nodes.active
        if node not in nodes_of(tree):
            raise FootfallError("Select a node first")
        try:
            self.change_node(node)
        except LookupError:
            raise FootfallError(f'"{node.title}" has no such part or line') from None


class FOOTFALL_OT_override_node(NodeOperator, bpy.types.Operator):
    """Give this machine its own version of what it inherits"""

    bl_idname = "footfall.override_node"
    bl_label = "Override"
    __annotations__ = {"part": name_property("Part", "The inherited field to copy, if any")}

    def change_node(self, node: Node) -> None:
        override(node, self.part)


class FOOTFALL_OT_make_initial(NodeOperator, bpy.types.Operator):
    """Let the machine begin in this state"""

    bl_idname = "footfall.make_initial"
    bl_label = "Make Initial"

    def change_node(self, node: Node) -> None:
        if node.bl_idname != STATE:
            raise FootfallError("Select a state first")
        editing.make_initial(node)


class FOOTFALL_OT_add_node_part(NodeOperator, bpy.types.Operator):
    """Give the node this field"""

    bl_idname = "footfall.add_node_part"
    bl_label = "Add Field"
    __annotations__ = {"part": name_property("Part", "Such as uses, entry or condition")}

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return editing.PART_TOOLTIPS.get(properties.part, "")

    def change_node(self, node: Node) -> None:
        editing.give_part(node, self.part)


class FOOTFALL_OT_add_node_line(NodeOperator, bpy.types.Operator):
    """Add a line under this one"""

    bl_idname = "footfall.add_node_line"
    bl_label = "Add Line"
    __annotations__ = {"part": IntProperty(min=0, **_INDEX), "line": IntProperty(min=0, **_INDEX)}

    def change_node(self, node: Node) -> None:
        editing.add_line(node.parts[self.part], self.line)


class FOOTFALL_OT_remove_node_line(NodeOperator, bpy.types.Operator):
    """Remove this from the node"""

    bl_idname = "footfall.remove_node_line"
    bl_label = "Remove"
    __annotations__ = {"part": IntProperty(min=0, **_INDEX), "line": IntProperty(min=-1, **_INDEX)}

    def change_node(self, node: Node) -> None:
        if self.line < 0 or len(node.parts[self.part].lines) == 1:
            node.parts.remove(self.part)
        else:
            node.parts[self.part].lines.remove(self.line)


def _words(operator: Any, context: bpy.types.Context) -> list[tuple[str, str, str]]:
    from ..sim.directing import plans  # noqa: F401  (it fills the vocabulary, and imports numba)

    items = [
        (name, shorten(f"{name}: {word.about}", POPUP_LETTERS, placeholder="…"), word.about)
        for name, word in sorted(WORDS.items())
    ]
    if items != _word_items:
        _word_items[:] = items
    return _word_items


class FOOTFALL_OT_insert_word(NodeOperator, bpy.types.Operator):
    """Search the senses and actions, and add one here"""

    bl_idname = "footfall.insert_word"
    bl_label = "Insert Sense or Action"
    bl_property = "word"
    __annotations__ = {"part": IntProperty(min=0, options={"HIDDEN"}), "word": EnumProperty(name="Word", items=_words)}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def change_node(self, node: Node) -> None:
        editing.insert_word(node.parts[self.part], WORDS[self.word])


CLASSES = (
    FOOTFALL_OT_connect_states,
    FOOTFALL_OT_arrange_nodes,
    FOOTFALL_OT_resolve_nodes,
    *NodeOperator.__subclasses__(),
)
