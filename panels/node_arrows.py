"""Draws a machine's arrows behind its nodes, and a halo round the state that the inspected agent is in."""

from typing import TypeAlias

import bpy
import gpu
import numpy as np
from bpy.app.handlers import persistent
from gpu_extras.batch import batch_for_shader

from ..scene.inspector import shown_subject
from ..scene.nodes.faces import height_of
from ..scene.nodes.graph import GRAPH, STATE, TREE, Node, Tree, arrows_of, nodes_of
from ..scene.nodes.syncing import editors
from ..sim.journal import Mode

Box: TypeAlias = tuple[np.ndarray, np.ndarray]  # its center, and half its size

OWN, INHERITED, SELECTED = (0.78, 0.78, 0.78, 1), (0.42, 0.42, 0.42, 1), (1.0, 0.68, 0.25, 1)
LINE_WIDTH, HEAD_LENGTH, HEAD_WIDTH, KEEP_RIGHT = 1.6, 20, 16, 8  # pixels; arrows there and back pass each other
SMALL_HEAD = 0.65  # on the way into a transition
HALO, HALO_WIDTH = (1.0, 0.85, 0.2, 1), 7
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])

_handles: list[object] = []


def box_of(node: Node, scale: float) -> Box:
    size = np.array(node.dimensions) / scale if node.dimensions.x else np.array([node.width, height_of(node)])
    drop = 10 if node.hide else size[1] / 2
    return np.array(node.location_absolute) + np.array([size[0] / 2, -drop]), size / 2


def arrow_between(start: Box, end: Box) -> tuple[np.ndarray, np.ndarray]:
    """From the edge of one box to the edge of another."""
    along = (end[0] - start[0]) / max(float(np.linalg.norm(end[0] - start[0])), 1e-6)
    aside = np.array([along[1], -along[0]]) * KEEP_RIGHT

    def edge(center: np.ndarray, half: np.ndarray, way: np.ndarray) -> np.ndarray:
        return center + aside + way * ((half - aside * np.sign(way)) / np.maximum(np.abs(way), 1e-6)).min()

    return edge(*start, along), edge(*end, -along)


def arrow_shapes(tree: Tree, scale: float) -> dict[tuple, tuple[list, list]]:
    """By color: the ends of the lines, and the corners of the heads."""
    shapes: dict[tuple, tuple[list, list]] = {color: ([], []) for color in (INHERITED, OWN, SELECTED)}
    boxes = {node: box_of(node, scale) for node in nodes_of(tree, *GRAPH)}
    for start, end in arrows_of(tree):
        tail, tip = arrow_between(boxes[start], boxes[end])
        transition, size = (start, 1.0) if end.bl_idname == STATE else (end, SMALL_HEAD)
        along = (tip - tail) / max(float(np.linalg.norm(tip - tail)), 1e-6) * size
        base, wing = tip - along * HEAD_LENGTH, np.array([along[1], -along[0]]) * HEAD_WIDTH / 2
        lines, heads = shapes[SELECTED if start.select or end.select else INHERITED if transition.is_inherited else OWN]
        lines += [tail, base]
        heads += [tip, base + wing, base - wing]
    return shapes


def lit_states(scene: bpy.types.Scene, tree: Tree) -> list[Node]:
    """Those that the inspected agent is in on the current frame. It may run the machine more than once."""
    subject = shown_subject(scene)
    if not subject or scene.frame_current not in subject.frames:
        return []
    story = subject.story
    step = int(story.recording.step_at(subject.time_of(scene.frame_current)))
    phases = {one: story.phase(one, step) for one, outline in story.outlines.items() if outline.machine == tree.machine}
    names = {story.state(one, phase).name for one, phase in phases.items() if phase.mode is not Mode.OFF}
    return [state for state in nodes_of(tree, STATE) if state.title in names]


def _draw() -> None:
    context = bpy.context
    tree, scale = context.space_data.edit_tree, context.preferences.system.ui_scale
    if tree and tree.bl_idname == TREE:
        gpu.state.blend_set("ALPHA")
        for center, half in (box_of(state, scale) for state in lit_states(context.scene, tree)):
            _paint("TRIS", list(center + (half + HALO_WIDTH) * _SQUARE), HALO, scale)
        for color, (lines, heads) in arrow_shapes(tree, scale).items():
            _paint("LINES", lines, color, scale)
            _paint("TRIS", heads, color, scale)
        gpu.state.blend_set("NONE")


def _paint(kind: str, points: list, color: tuple, scale: float) -> None:
    if points:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR" if kind == "LINES" else "UNIFORM_COLOR")
        shader.bind()
        shader.uniform_float("color", color)
        if kind == "LINES":
            shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
            shader.uniform_float("lineWidth", LINE_WIDTH * scale)
        places = np.pad(np.array(points) * scale, ((0, 0), (0, 1))).astype(np.float32)
        batch_for_shader(shader, kind, {"pos": places}).draw(shader)


@persistent
def _follow_frame(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    for area in editors() if depsgraph.mode != "RENDER" else ():
        area.tag_redraw()


def register() -> None:
    bpy.app.handlers.frame_change_post.append(_follow_frame)
    _handles.append(bpy.types.SpaceNodeEditor.draw_handler_add(_draw, (), "WINDOW", "PRE_VIEW"))


def unregister() -> None:
    bpy.app.handlers.frame_change_post.remove(_follow_frame)
    bpy.types.SpaceNodeEditor.draw_handler_remove(_handles.pop(), "WINDOW")
