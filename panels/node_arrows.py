"""Draws a machine's arrows behind its nodes, and a halo round the state that the inspected agent is in."""

import functools
import itertools

import bpy
import gpu
import numpy as np
from bpy.app.handlers import persistent
from gpu_extras.batch import batch_for_shader

from ..scene.inspector import shown_subject
from ..scene.nodes.faces import height_of
from ..scene.nodes.graph import GRAPH, STATE, TREE, Node, Tree, arrows_of, nodes_of
from ..scene.nodes.routes import routes_for
from ..scene.windows import editors_of
from ..sim.journal import Mode

OWN, INHERITED, SELECTED = (0.78, 0.78, 0.78, 1), (0.52, 0.52, 0.52, 1), (1.0, 0.68, 0.25, 1)
LINE_WIDTH, HEAD_LENGTH, HEAD_WIDTH = 1.6, 20, 16  # pixels
SMALL_HEAD = 0.65  # on the way into a transition
HALO, HALO_WIDTH = (1.0, 0.85, 0.2, 1), 7
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])

_handles: list[object] = []


def box_of(node: Node, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """Its center, and half its size."""
    size = np.array(node.dimensions) / scale if node.dimensions.x else np.array([node.width, height_of(node)])
    drop = 10 if node.hide else size[1] / 2
    return np.array(node.location_absolute) + np.array([size[0] / 2, -drop]), size / 2


def arrow_shapes(tree: Tree, scale: float) -> dict[tuple, tuple[list, list]]:
    """By color: the ends of the lines, and the corners of the heads."""
    shapes: dict[tuple, tuple[list, list]] = {color: ([], []) for color in (INHERITED, OWN, SELECTED)}
    numbers, arrows = {node: number for number, node in enumerate(nodes_of(tree, *GRAPH))}, arrows_of(tree)
    boxes = np.array([box_of(node, scale) for node in numbers], float).tobytes()
    routes = _routes(boxes, tuple((numbers[start], numbers[end]) for start, end in arrows))
    for (start, end), (*points, tip) in zip(arrows, routes, strict=True):
        transition, size = (start, 1.0) if end.bl_idname == STATE else (end, SMALL_HEAD)
        along = (tip - points[-1]) / max(float(np.hypot(*(tip - points[-1]))), 1e-6) * size
        base, wing = tip - along * HEAD_LENGTH, np.array([along[1], -along[0]]) * HEAD_WIDTH / 2
        lines, heads = shapes[SELECTED if start.select or end.select else INHERITED if transition.is_inherited else OWN]
        lines += [point for pair in itertools.pairwise([*points, base]) for point in pair]
        heads += [tip, base + wing, base - wing]
    return shapes


@functools.lru_cache(maxsize=4)
def _routes(boxes: bytes, arrows: tuple[tuple[int, int], ...]) -> list[np.ndarray]:
    centers, halves = np.frombuffer(boxes).reshape(-1, 2, 2).swapaxes(0, 1)
    return routes_for(centers, halves, np.array(arrows, int))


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
    for area in editors_of(TREE) if depsgraph.mode != "RENDER" else ():
        area.tag_redraw()


def register() -> None:
    bpy.app.handlers.frame_change_post.append(_follow_frame)
    _handles.append(bpy.types.SpaceNodeEditor.draw_handler_add(_draw, (), "WINDOW", "PRE_VIEW"))


def unregister() -> None:
    bpy.app.handlers.frame_change_post.remove(_follow_frame)
    bpy.types.SpaceNodeEditor.draw_handler_remove(_handles.pop(), "WINDOW")
