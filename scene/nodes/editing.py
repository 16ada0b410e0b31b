"""Opens a machine as nodes, and changes the parts of a node."""

import bpy

from ...sim.behavior import syntax
from ...sim.behavior.library import BUILT_IN
from ...sim.behavior.vocabulary import REQUIRED, Word
from ...sim.errors import FootfallError
from ..read.sources import library, needs_of
from ..texts import machine_named
from . import graph
from .graph import INNER_COMMENT, NOTE, TREE, Node, Tree, add_part, new_node, nodes_of, trees
from .syncing import sync, sync_all

PART_TOOLTIPS = {
    "uses": "The resources that the state takes, between commas, such as legs, eyes, mouth or reserve right_hand",
    "runs": "The children that run for as long as the state lasts",
    "entry": "Actions on entering the state",
    "during": "Actions on each step in the state",
    "exit": "Actions on leaving the state",
    "kill": "Actions when the machine is killed in this state",
    "suspend": "Actions when the machine is suspended in this state",
    "resume": "Actions when the machine is resumed in this state",
    "condition": "What must hold for the transition to be taken",
    "preference": "How much the machine wants it. Below 0, it is taken only to give way",
    "action": "Actions on taking the transition",
    "choices": "The only texts that the parameter may hold, one to a line",
    "arguments": "Values for the child's parameters, as in place = seat, speed = 2",
    INNER_COMMENT: "Words for whoever reads the machine",
    NOTE: "Words for whoever reads the machine",
}
_PARTS = {
    graph.STATE: ("uses", "runs", *syntax.STATE_FIELDS, INNER_COMMENT),
    graph.TRANSITION: (*syntax.TRANSITION_FIELDS, INNER_COMMENT),
    graph.PARAMETER: ("choices", NOTE),
    graph.CHILD: ("arguments", NOTE),
}
_JOINTS = "and", "or", "not"
_FIRST_TEXTS = {"condition": "done", "preference": "1", "uses": "legs"}


def tree_for(name: str) -> Tree:
    """The user's machine of that name, or else the library's. A text with a mistake shows its last nodes."""
    sync_all()
    known = [tree for tree in trees() if tree.machine == name]
    if own := [tree for tree in known if not tree.is_built_in and (tree.text or name not in library().machines)]:
        return own[0]
    needs_of([name])
    source = machine_named(name).where.source
    for tree in (tree for tree in known if tree.is_built_in):
        if source.startswith(BUILT_IN):
            return tree
        bpy.data.node_groups.remove(tree)  # the user's copy hides it
    tree = bpy.data.node_groups.new(name, TREE)
    tree.machine, tree.is_built_in = name, source.startswith(BUILT_IN)
    if not tree.is_built_in:
        tree.text, tree.use_fake_user = bpy.data.texts[source], True
    sync(tree)
    return tree


def parts_for(node: Node) -> list[str]:
    """That it could still be given."""
    return [name for name in _PARTS.get(node.bl_idname, (NOTE,)) if name not in node.parts]


def give_part(node: Node, name: str) -> None:
    """In the order in which the language lists them, with a comment first."""
    if name not in parts_for(node):
        raise FootfallError(f'This node cannot be given "{name}": pick one of {", ".join(parts_for(node))}')
    order = [NOTE, INNER_COMMENT, *_PARTS.get(node.bl_idname, ())]
    later = [index for index, part in enumerate(node.parts) if part.name in order[order.index(name) + 1 :]]
    add_part(node.parts, name, node.inherited[name].text if name in node.inherited else _FIRST_TEXTS.get(name, ""))
    node.parts.move(len(node.parts) - 1, min(later, default=len(node.parts) - 1))


def add_line(part: bpy.types.PropertyGroup, after: int, text: str = "") -> None:
    """Indented as the line before it, or further after a colon."""
    before = part.lines[after].text
    indent = before[: len(before) - len(before.lstrip())] + "    " * before.rstrip().endswith(":")
    part.lines.add().text = indent + text
    part.lines.move(len(part.lines) - 1, after + 1)


def insert_word(part: bpy.types.PropertyGroup, word: Word) -> None:
    """An action gets a line of its own, and a sense goes at the end of the last."""
    needed = [argument.name for argument in word.arguments if argument.default is REQUIRED]
    call, last = f"{word.name}({', '.join(needed)})" if needed or word.is_action else word.name, part.lines[-1]
    if not last.text.strip():
        last.text += call
    elif word.is_action:
        add_line(part, len(part.lines) - 1, call)
    else:
        is_whole = last.text[-1] in ")\"'" or (last.text[-1].isalnum() and last.text.split()[-1] not in _JOINTS)
        last.text = f"{last.text.rstrip()}{' and' * (is_whole and part.name == 'condition')} {call}"


def make_initial(state: Node) -> None:
    own = [node for node in nodes_of(state.id_data, graph.INITIAL) if not node.is_inherited]
    node = own[0] if own else new_node(state.id_data, graph.INITIAL)
    node.target = state.title
