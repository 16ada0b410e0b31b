"""Keeps each tree in step with its text: while it is shown, before the texts are read, and before saving."""

import hashlib
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
from bpy.app.handlers import persistent

from ...sim.behavior.library import Library
from ...sim.behavior.syntax import BehaviorError, Name
from ...sim.behavior.vocabulary import WORDS
from ...sim.directions import Source
from ...sim.errors import FootfallError
from ..hooks import Hooks
from ..read.sources import library, needs_of, read_sources
from ..windows import editors_of
from .arranging import arrange
from .exchange import after_undoing, exchange, has_edits
from .faces import label_of
from .graph import TREE, Tree, nodes_of, trees
from .inheriting import show_inherited
from .kinds import CLASSES
from .marking import color, mark, node_at

WATCH_SECONDS = 0.2  # Blender tells nobody when a text is typed in, or a node is moved
REST_TO_WORK = 10  # so that watching a large machine does not slow the window

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(CLASSES)


def sync(tree: Tree, winner: str = "") -> None:
    """Bring the nodes and the text together, and mark any mistake."""
    exchange(tree, winner)
    if winner or tree.stamp != _stamp(tree):
        mark(tree, None if tree.is_disputed or any(node.flaw for node in nodes_of(tree)) else _check(tree))
        color(tree)
        arrange(tree)
        tree.stamp = _stamp(tree)


def sync_all() -> None:
    """Every text is written before any machine is checked, as one may inherit from another."""
    _write_texts()
    for tree in trees():
        sync(tree)


def unwritten(sources: Iterable[Source]) -> list[str]:
    """Why some edits of nodes are missing from these texts. Call `sync_all` first."""
    names, messages = {source.name for source in sources}, []
    for tree in (tree for tree in trees() if tree.text and tree.text.name in names and has_edits(tree)):
        opening, flawed = f'In the nodes of "{tree.machine}"', [node for node in nodes_of(tree) if node.flaw]
        messages += [f'{opening}, "{label_of(node)}" is unfinished: {node.flaw}' for node in flawed]
        if tree.problem:
            messages.append(tree.problem + ": open its nodes, and keep or discard them" * tree.is_disputed)
    return messages


@contextmanager
def syncing_nodes() -> Iterator[None]:
    """Round a simulation. Some mistakes show only with a crowd's values, and not in a machine's own check."""
    for tree in trees():
        tree.stamp = ""
    sync_all()
    try:
        yield
    except FootfallError as error:
        mistake = error if isinstance(error, BehaviorError) else error.__cause__
        if isinstance(mistake, BehaviorError):
            mark_nodes(mistake)
        raise


def mark_nodes(mistake: BehaviorError) -> None:
    """In each tree that shows its place, until that is checked again."""
    for tree in (tree for tree in trees() if node_at(tree, mistake)):
        mark(tree, mistake)
        color(tree)


def _check(tree: Tree) -> BehaviorError | None:
    """Show what the machine inherits, and compile it. A pattern may lack what its heirs add, so they are compiled."""
    from ...sim.directing.plans import check_machine  # imports numba

    try:
        machines = Library() if tree.is_built_in else needs_of([tree.machine]).library
        show_inherited(tree, machines.lineage(Name(tree.machine))[:-1])
        is_pattern = machines.definition(Name(tree.machine)).machine.is_pattern
    except BehaviorError as mistake:
        return mistake
    heirs = [one.name for one in library().own.values() if is_pattern and Name(tree.machine) in one.parents]
    for name in () if tree.is_built_in else heirs or [tree.machine]:
        try:
            check_machine(needs_of([name]).library, name)
        except BehaviorError as mistake:
            if not heirs or node_at(tree, mistake):
                return mistake
    return None


def _stamp(tree: Tree) -> str:
    nodes = [(node.name, node.title, node.is_inherited, node.flaw, node.order) for node in nodes_of(tree)]
    return hashlib.sha256(repr((read_sources(), nodes, sorted(WORDS), tree.agreed, tree.problem)).encode()).hexdigest()


def _watch() -> float:
    windows, start = bpy.context.window_manager.windows, time.perf_counter()
    running = [operator for window in windows for operator in window.modal_operators]
    is_busy = any(
        one.bl_idname.startswith(("TRANSFORM_", "NODE_")) or getattr(one, "progress", None) for one in running
    )
    for tree in () if is_busy else {area.spaces.active.edit_tree for area in editors_of(TREE)} & set(trees()):
        before = tree.stamp
        sync(tree)
        if tree.stamp != before and bpy.context.scene.is_editable:
            bpy.context.scene.update_tag()  # so that the sidebar looks at the texts again
            for area in (area for window in windows for area in window.screen.areas):
                area.tag_redraw()
            start = time.perf_counter()
    return max(WATCH_SECONDS, REST_TO_WORK * (time.perf_counter() - start))


@persistent
def _write_texts(*_: object) -> None:
    for tree in trees():
        exchange(tree)


@persistent
def _after_undoing(*_: object) -> None:
    for tree in trees():
        after_undoing(tree)
    _write_texts()


_HOOKS = Hooks(
    (
        (bpy.app.handlers.save_pre, _write_texts),
        (bpy.app.handlers.undo_post, _after_undoing),
        (bpy.app.handlers.redo_post, _after_undoing),
    ),
    _watch,
)


def register() -> None:
    _register_classes()
    _HOOKS.add()


def unregister() -> None:
    _HOOKS.remove()
    _unregister_classes()
