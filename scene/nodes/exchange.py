"""Carries an edit from the nodes to the text, or from the text to the nodes.

A tree keeps the machine as it was when the two last agreed, which tells the side that has changed. If both have,
neither is overwritten until the user chooses.
"""

from dataclasses import replace
from typing import Any

import bpy

from ...sim.behavior.library import Library
from ...sim.behavior.parsing import parse
from ...sim.behavior.splicing import with_machine
from ...sim.behavior.syntax import BehaviorError, Machine, Name
from ...sim.behavior.writing import number, written
from ...sim.directions import Source
from ..read.sources import SUFFIX, is_source, machines_in, mistake_in
from ..texts import add_text, free_machine_name
from . import graph
from .filling import fill_node, fill_tree
from .graph import GRAPH, Node, Tree, has_moved, is_read_only, new_node, nodes_of, place, put
from .reading import Reading, position_of, read_tree
from .renaming import follow_machine, rewrite
from .settling import settle

NODES, TEXT = "NODES", "TEXT"

_last_written: dict[int, Machine] = {}  # by the tree's session_uid, until its text is changed in another way


def exchange(tree: Tree, winner: str = "") -> None:
    """Leaves in the tree's `problem`, and in its nodes' `flaw`, why it could not."""
    if not nodes_of(tree, graph.MACHINE):
        head = _agreed(tree) or Machine(free_machine_name("my_behavior"), (Name("behavior"),))
        fill_node(new_node(tree, graph.MACHINE), head)
    settle(tree)
    reading, is_disputed = _read(tree), False
    try:
        problem = _dispute(tree, reading, winner)
        is_disputed = bool(problem)
    except BehaviorError as mistake:
        problem = f"The text has a mistake, so the nodes stay as they were. {mistake}"
    flaws = _read(tree).flaws if reading.flaws else {}
    for node in nodes_of(tree):
        put(node, flaw=flaws.get(node.name, ""))
    put(tree, problem=problem, is_disputed=is_disputed)


def has_edits(tree: Tree) -> bool:
    """That the text lacks. Moving a node is none."""
    machine, agreed = _read(tree).machine, _agreed(tree)
    return not machine or not agreed or written(_unplaced(machine)) != written(_unplaced(agreed))


def after_undoing(tree: Tree) -> None:
    """A text is written after the edit's undo step, so undo may restore the nodes and leave the text as it is."""
    last = _last_written.get(tree.session_uid)
    if last and tree.text and last in machines_in(_source(tree.text)):
        put(tree, agreed=written(last), machine=last.name)


def _read(tree: Tree) -> Reading:
    machine, flaws = read_tree(tree)
    if machine and machine.name != tree.machine and _text_with(machine.name):
        return Reading(None, {nodes_of(tree)[0].name: f'there is a machine "{machine.name}" already: rename this one'})
    return Reading(machine, flaws)


def _dispute(tree: Tree, reading: Reading, winner: str) -> str:
    """Copy the side that has changed to the other, or say why the user must choose."""
    if tree.text and is_source(tree.text) and (mistake := mistake_in(_source(tree.text))):
        raise mistake
    theirs, ours = _in_text(tree), reading.machine and written(reading.machine)
    if theirs is None and tree.agreed and winner != NODES:
        return f'"{tree.machine}" is in no text whose name ends in {SUFFIX}, so it is not simulated'
    is_text_changed = theirs is not None and written(theirs) not in (tree.agreed, ours)
    if theirs and (winner == TEXT or not tree.agreed or (is_read_only(tree) and has_edits(tree))):
        _load(tree, theirs)
    elif theirs and is_text_changed and winner != NODES:
        if has_edits(tree):
            return f'"{tree.machine}" has been changed both in its nodes and in the text "{tree.text.name}"'
        _load(tree, theirs)
    elif reading.machine and not is_read_only(tree) and (not theirs or {ours} != {tree.agreed, written(theirs)}):
        _store(tree, reading.machine)
    return ""


def _in_text(tree: Tree) -> Machine | None:
    """It is followed to another text, and through a change of its name alone."""
    if tree.is_built_in:
        return Library().machines.get(tree.machine)
    own = machines_in(_source(tree.text)) if tree.text and is_source(tree.text) else ()
    if all(machine.name != tree.machine for machine in own) and (text := _text_with(tree.machine)):
        tree.text, own = text, machines_in(_source(text))
    shown = {other.machine for other in graph.trees() if not other.is_built_in}
    renamed = (one for one in own if one.name not in shown and replace(one, name=tree.machine) == _agreed(tree))
    return next((machine for machine in own if machine.name == tree.machine), None) or next(renamed, None)


def _load(tree: Tree, machine: Machine) -> None:
    """Nodes that were moved in the meantime stay where they were put."""
    fill_tree(tree, machine)
    _agree(tree, machine)
    tree.stamp = ""
    _last_written.pop(tree.session_uid, None)
    if not is_read_only(tree) and any(map(_has_own_move, nodes_of(tree, *GRAPH))):
        _store(tree, read_tree(tree).machine or machine)


def _store(tree: Tree, machine: Machine) -> None:
    old = _in_text(tree)
    text = tree.text if tree.text and is_source(tree.text) else add_text(machine.name, "")
    wording = with_machine(text.as_string(), old.name if old else "", machine)
    parse(wording, text.name)  # it may have grown past a limit
    rewrite(text, wording)
    for node in filter(_has_own_move, nodes_of(tree, *GRAPH)):
        node.position = ", ".join(map(number, position_of(node) or ()))
        place(node, node.location_absolute)
    if old:
        follow_machine(old, machine)
    tree.text, tree.use_fake_user, _last_written[tree.session_uid] = text, True, machine
    _agree(tree, machine)


def _has_own_move(node: Node) -> bool:
    return has_moved(node) and not node.is_inherited


def _agree(tree: Tree, machine: Machine) -> None:
    if machine.name != tree.machine:
        tree.name = machine.name
    put(tree, agreed=written(machine), machine=machine.name)


def _agreed(tree: Tree) -> Any:
    return parse(tree.agreed, "")[0] if tree.agreed else None


def _source(text: bpy.types.Text) -> Source:
    return Source(text.name, text.as_string())


def _text_with(name: str) -> bpy.types.Text | None:
    texts = (text for text in bpy.data.texts if is_source(text))
    return next((text for text in texts if any(one.name == name for one in machines_in(_source(text)))), None)


def _unplaced(machine: Machine) -> Machine:
    members: Any = machine.members
    return replace(machine, members=tuple(replace(m, position=None) if hasattr(m, "position") else m for m in members))
