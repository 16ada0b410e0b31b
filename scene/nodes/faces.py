"""What a node shows: a summary to read, or its fields to edit."""

import textwrap
from typing import Any, NamedTuple

import bpy

from . import graph
from .graph import GRAPH, INNER_COMMENT, NOTE, REMARK, Node, ends_of, is_read_only, text_of

LETTER_WIDTH, SIDE_MARGINS = 5.9, 20  # pixels at a scale of 1
HEADER_HEIGHT, SOCKET_HEIGHT, LINE_HEIGHT, PADDING = 20, 22, 14, 16
LEAST_HEIGHT = 42
COMMENT_LINES, CODE_LINES = 2, 4  # of each part, in a summary
COMMENTS = NOTE, REMARK, INNER_COMMENT
PLAIN = (*COMMENTS, "uses", "runs", "choices")  # the parts that hold no code
NEEDED = "value", "code"
_WORDS = {
    "uses": "uses ",
    "condition": "if ",
    "action": "do ",
    "value": "",
    "code": "",
    "arguments": "",
    "choices": "among ",
}
_PROPERTIES = {
    graph.MACHINE: ("title", "parents", "about", "is_pattern"),
    graph.PARAMETER: ("title", "kind", "default", "low", "high", "about", "is_constant"),
    graph.CHILD: ("title", "machine", "is_local"),
    graph.TRANSITION: ("title", "origins", "target"),
    graph.INITIAL: ("target",),
    graph.COMMENT: (),
}


class Line(NamedTuple):
    text: str
    is_dim: bool = False
    is_prose: bool = False


def label_of(node: Node) -> str:
    match node.bl_idname:
        case graph.MACHINE:
            parents = f" : {node.parents}" if node.parents else ""
            return f"{'pattern' if node.is_pattern else 'machine'} {node.title}{parents}"
        case graph.PARAMETER:
            default = f" = {node.default}" if node.default else ""
            return f"{'constant' if node.is_constant else 'parameter'} {node.title}{default}"
        case graph.CHILD:
            return f"{'local ' * node.is_local}child {node.title} : {node.machine}"
        case graph.VARIABLE | graph.RESOURCE:
            return f"{node.bl_label.lower()} {node.title}"
        case graph.INITIAL:
            return f"initial state {node.target}"
    return node.title or node.bl_label


def summary_of(node: Node, is_whole: bool = False) -> list[Line]:
    """Long parts are cut short, so that a machine fits the screen."""
    pieces = [(_alerts(node), None), ([Line(getattr(node, "about", ""), node.is_inherited, True)], COMMENT_LINES)]
    for part, is_dim in _shown_parts(node):
        rows = [line.text for line in part.lines]
        if part.name in COMMENTS:
            pieces.append(([Line(" ".join(rows), True, True)], COMMENT_LINES))
        elif part.name != "uses" or not _brief_uses(node):
            word = _WORDS.get(part.name, f"{part.name}: ")
            is_one = len(rows) == 1 or part.name == "choices"
            rows = [word + ", ".join(rows)] if is_one else [word, *(f"  {row}" for row in rows)]
            pieces.append(([Line(row, is_dim) for row in rows], CODE_LINES))
    return [line for lines, most in pieces for line in _cut(_wrapped(lines, node.width), None if is_whole else most)]


def height_of(node: Node) -> float:
    """In pixels, with its summary. Blender knows a node's size only once it has drawn it."""
    sockets = len(node.inputs) + len(node.outputs)
    return max(HEADER_HEIGHT + SOCKET_HEIGHT * sockets + LINE_HEIGHT * len(summary_of(node)) + PADDING, LEAST_HEIGHT)


def draw_socket(layout: bpy.types.UILayout, node: Node, is_output: bool) -> None:
    if node.bl_idname == graph.TRANSITION:
        origins, target = ends_of(node)
        text, layout.active = f"to {target or '?'}" if is_output else f"from {', '.join(origins) or '?'}", False
    elif is_output:
        text, layout.active = _brief_uses(node), "uses" in node.parts
    else:
        origin = node.ancestor and f"{'inherited from' if node.is_inherited else 'overrides'} {node.ancestor}"
        text, layout.active = ", ".join(filter(None, (node.role, origin))), bool(node.role)
    layout.label(text=text, translate=False)


def draw_node(layout: bpy.types.UILayout, node: Node, area: bpy.types.Area) -> None:
    """The active one has its fields, unless the sidebar has them: they would hide its neighbors."""
    is_active = node.select and node == node.id_data.nodes.active
    tabs = [region.active_panel_category for region in area.regions if region.type == "UI" and region.width > 1]
    if is_active and "Footfall" not in tabs and not is_read_only(node.id_data):
        draw_editor(layout, node)
    else:
        _draw_lines(layout, summary_of(node, is_active))


def draw_editor(layout: bpy.types.UILayout, node: Node) -> None:
    _draw_lines(layout, _wrapped(_alerts(node), node.width))
    can_edit = not is_read_only(node.id_data)
    if node.is_inherited and can_edit:
        _button(layout, "override_node", node, "DUPLICATE", "Override")
    own = layout.column()
    own.enabled = can_edit and not node.is_inherited
    fields = own.column(align=True)
    for name in _PROPERTIES.get(node.bl_idname, ("title",)):
        fields.prop(node, name)
    for index, part in enumerate(node.parts):
        _draw_part(own.column(align=True), node, index, part)
    for part in (part for part in node.inherited if part.name not in node.parts):
        row = layout.row()
        _draw_lines(
            row, _wrapped([Line(row, True) for row in f"{part.name}: {part.text}".split("\n")], node.width - 30)
        )
        if can_edit and node.bl_idname in GRAPH:
            _button(row, "override_node", node, "DUPLICATE", part=part.name)
    if own.enabled and node.bl_idname not in (graph.MACHINE, graph.COMMENT):
        layout.context_pointer_set("node", node)
        layout.menu("FOOTFALL_MT_node_parts", text="Add", icon="ADD")
    if can_edit and node.bl_idname == graph.STATE and node.role != "Initial":
        _button(layout, "make_initial", node, "PLAY", "Make Initial")


def _draw_part(column: bpy.types.UILayout, node: Node, index: int, part: Any) -> None:
    header = column.row(align=True)
    header.label(text=part.name.title())
    if part.name not in PLAIN:
        _button(header, "insert_word", node, "VIEWZOOM", part=index)
    if part.name not in NEEDED:
        _button(header, "remove_node_line", node, "X", part=index, line=-1)
    for number, line in enumerate(part.lines):
        row = column.row(align=True)
        row.prop(line, "text", text="")
        if part.name not in ("uses", "runs", REMARK):
            _button(row, "add_node_line", node, "ADD", part=index, line=number)
        if len(part.lines) > 1:
            _button(row, "remove_node_line", node, "REMOVE", part=index, line=number)


def _button(layout: bpy.types.UILayout, operator: str, node: Node, icon: str, text: str = "", **values: Any) -> None:
    button = layout.operator(f"footfall.{operator}", text=text, icon=icon, emboss=bool(text))
    for name, value in {"tree": node.id_data.name, "node": node.name, **values}.items():
        setattr(button, name, value)


def _shown_parts(node: Node) -> list[tuple[Any, bool]]:
    """Each with whether it is inherited."""
    inherited = [part for part in node.inherited if part.name not in node.parts and node.bl_idname in GRAPH]
    return [*((part, node.is_inherited) for part in node.parts), *((part, True) for part in inherited)]


def _brief_uses(node: Node) -> str:
    """A state's resources, if they fit beside its socket."""
    uses = text_of(node.parts, "uses") or text_of(node.inherited, "uses")
    return f"uses {uses}" if uses and len(_wrapped([Line(f"uses {uses}")], node.width)) == 1 else ""


def _alerts(node: Node) -> list[Line]:
    cause = node.flaw or node.mistake
    return [Line(cause[:1].upper() + cause[1:], is_prose=True)]


def _wrapped(lines: list[Line], width: float) -> list[Line]:
    letters = max(int((width - SIDE_MARGINS) / LETTER_WIDTH), 8)
    return [
        line._replace(text=text)
        for line in lines
        for text in textwrap.wrap(line.text, letters, subsequent_indent=_hanging(line), tabsize=2)
    ]


def _hanging(line: Line) -> str:
    return "" if line.is_prose else " " * min(len(line.text) - len(line.text.lstrip()) + 2, 8)


def _cut(lines: list[Line], most: int | None) -> list[Line]:
    if most is None or len(lines) <= most:
        return lines
    return [*lines[: most - 1], lines[most - 1]._replace(text=f"{lines[most - 1].text} …")]


def _draw_lines(layout: bpy.types.UILayout, lines: list[Line]) -> None:
    column = layout.column(align=True)
    column.scale_y = LINE_HEIGHT / HEADER_HEIGHT
    for line in lines:
        row = column.row(align=True)
        row.active = not line.is_dim
        row.label(text=line.text, translate=False)
