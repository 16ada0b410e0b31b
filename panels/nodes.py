"""The menus, header and sidebar of the Node Editor while it shows a behavior."""

import bpy
from bpy.props import StringProperty

from ..scene.nodes import graph
from ..scene.nodes.editing import parts_for
from ..scene.nodes.exchange import NODES, TEXT
from ..scene.nodes.faces import draw_editor, label_of
from ..scene.nodes.graph import TREE, Tree, is_read_only, nodes_of
from ..sim.behavior.syntax import MACHINE_FIELDS
from ..sim.behavior.vocabulary import WORDS
from . import node_arrows
from .widgets import CLOSED, SidebarPanel, mistakes, paragraph

_ADDED = (
    (graph.STATE, graph.TRANSITION),
    (graph.PARAMETER, graph.VARIABLE, graph.RESOURCE, graph.CHILD),
    (graph.COMMENT,),
)


def _shown(context: bpy.types.Context) -> Tree | None:
    tree = getattr(context.space_data, "edit_tree", None)
    return tree if tree and tree.bl_idname == TREE else None


def _add_button(layout: bpy.types.UILayout, kind: str, text: str = "") -> bpy.types.OperatorProperties:
    button = layout.operator("node.add_node", text=text or bpy.types.Node.bl_rna_get_subclass_py(kind).bl_label)
    button.type, button.use_transform = kind, True
    return button


def _copy_buttons(layout: bpy.types.UILayout, tree: Tree) -> None:
    row = layout.row(align=True)
    for mode, label, icon in (("COPY", "Edit a Copy", "DUPLICATE"), ("INHERIT", "Inherit", "CON_CHILDOF")):
        if tree.is_built_in or mode == "INHERIT":
            button = row.operator("footfall.edit_nodes", text=label, icon=icon)
            button.machine, button.mode = tree.machine, mode


def add_menu_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    if tree := _shown(context):
        column = menu.layout.column()
        column.enabled = not is_read_only(tree)
        for kinds in _ADDED:
            for kind in kinds:
                _add_button(column, kind)
            column.separator()
        column.menu("FOOTFALL_MT_add_hook")
        column.operator("footfall.connect_states")


def header_entries(header: bpy.types.Header, context: bpy.types.Context) -> None:
    if (tree := _shown(context)) and is_read_only(tree):
        header.layout.label(text="Read Only", icon="LOCKED")
        _copy_buttons(header.layout, tree)
    elif tree and (tree.problem or any(node.flaw or node.mistake for node in nodes_of(tree))):
        row = header.layout.row()
        row.alert = True
        row.popover("FOOTFALL_PT_node_tree", text="Cannot Be Simulated", icon="ERROR")


class WhileShown:
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _shown(context) is not None


class FOOTFALL_MT_add_hook(WhileShown, bpy.types.Menu):
    bl_label = "Priority and Hooks"

    def draw(self, context: bpy.types.Context) -> None:
        for name in MACHINE_FIELDS:
            setting = _add_button(self.layout, graph.HOOK, name.title()).settings.add()
            setting.name, setting.value = "title", repr(name)


class FOOTFALL_MT_node_parts(WhileShown, bpy.types.Menu):
    bl_label = "Add Field"

    def draw(self, context: bpy.types.Context) -> None:
        for name in parts_for(context.node):
            button = self.layout.operator("footfall.add_node_part", text=name.title())
            button.node, button.part = context.node.name, name


class NodePanel(WhileShown, SidebarPanel):
    bl_space_type = "NODE_EDITOR"


class FOOTFALL_PT_node_tree(NodePanel, bpy.types.Panel):
    bl_label = "Machine"

    def draw(self, context: bpy.types.Context) -> None:
        layout, tree = self.layout, context.space_data.edit_tree
        if is_read_only(tree):
            paragraph(layout, "This machine is only for reading. Change a copy or an heir", "LOCKED")
        elif tree.text:
            layout.label(text=tree.text.name, icon="TEXT", translate=False)
        marked = [node for node in nodes_of(tree) if node.flaw or node.mistake]
        causes = [f"{label_of(node)}: {node.flaw or node.mistake}" for node in marked]
        mistakes(layout, [tree.problem] if tree.problem else causes)
        if tree.is_disputed:
            row = layout.row(align=True)
            row.operator("footfall.resolve_nodes", text="Keep Nodes").keep = NODES
            row.operator("footfall.resolve_nodes", text="Discard Nodes").keep = TEXT
        _copy_buttons(layout, tree)
        layout.operator("footfall.arrange_nodes", icon="NODETREE")


class FOOTFALL_PT_node(NodePanel, bpy.types.Panel):
    bl_label = "Node"

    def draw(self, context: bpy.types.Context) -> None:
        tree = context.space_data.edit_tree
        if tree.nodes.active in nodes_of(tree):
            draw_editor(self.layout, tree.nodes.active)
        else:
            paragraph(self.layout, "Click a node to edit it. Drag from one state to another for a transition", "INFO")


class FOOTFALL_PT_words(NodePanel, bpy.types.Panel):
    bl_label = "Senses and Actions"
    bl_options = CLOSED

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.window_manager, "footfall_word_search", text="", icon="VIEWZOOM")
        sought = context.window_manager.footfall_word_search.lower()
        for name, word in sorted(WORDS.items()):
            if sought in f"{name} {word.about}".lower():
                header, body = self.layout.panel(f"footfall_word_{name}", default_closed=True)
                header.label(text=name, icon="PLAY" if word.is_action else "HIDE_OFF", translate=False)
                if body:
                    paragraph(body, word.usage, "SCRIPT")
                    paragraph(body, " ".join(word.about.split()) or "It has no description", "INFO")


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (FOOTFALL_MT_add_hook, FOOTFALL_MT_node_parts, FOOTFALL_PT_node_tree, FOOTFALL_PT_node, FOOTFALL_PT_words)
)


def register() -> None:
    _register_classes()
    bpy.types.WindowManager.footfall_word_search = StringProperty(
        name="Search", description="Part of a word's name or description", options={"TEXTEDIT_UPDATE"}
    )
    bpy.types.NODE_MT_add.append(add_menu_entries)
    bpy.types.NODE_HT_header.append(header_entries)
    node_arrows.register()


def unregister() -> None:
    node_arrows.unregister()
    bpy.types.NODE_HT_header.remove(header_entries)
    bpy.types.NODE_MT_add.remove(add_menu_entries)
    del bpy.types.WindowManager.footfall_word_search
    _unregister_classes()
