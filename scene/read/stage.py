"""Objects evaluated as they render on a scene's first frame.

Python is given only the viewport's dependency graph. So the objects are evaluated in a scene of their own, which
leaves the artist's playhead, view layer and unkeyed changes alone, while their viewport settings are those of a render.
"""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import bpy

from ..properties.marks import mark_of
from .roster import UNSEEN_MARKS, view_layer_of

STAGE_NAME = ".Footfall Stage"

Change = tuple[Any, str, Any]  # an owner, the name of one of its properties, and a value

# For each type of modifier, its viewport property and the render's.
_DETAIL = {
    "MULTIRES": ("levels", "render_levels"),
    "OCEAN": ("viewport_resolution", "resolution"),
    "SCREW": ("steps", "render_steps"),
    "SUBSURF": ("levels", "render_levels"),
}


class Stage(NamedTuple):
    scene: bpy.types.Scene
    made: list[bpy.types.ID]  # all that goes with it


@contextmanager
def new_stage() -> Iterator[Stage]:
    """A scene that lasts for one piece of work, and whose edits mark nothing as stale."""
    scene = bpy.data.scenes.new(STAGE_NAME)
    stage = Stage(scene, [scene])
    try:
        yield stage
    finally:
        bpy.data.batch_remove(stage.made)


def is_staged(depsgraph: bpy.types.Depsgraph) -> bool:
    """Whether it is of a scene or a view layer that was made for reading."""
    return depsgraph.scene.name.startswith(STAGE_NAME) or depsgraph.view_layer.name.startswith(STAGE_NAME)


@contextmanager
def as_rendered(scene: bpy.types.Scene, things: Collection[bpy.types.Object]) -> Iterator[bpy.types.Depsgraph]:
    with ExitStack() as afterwards:
        afterwards.callback(_select, view_layer_of(scene), list(view_layer_of(scene).objects.selected))
        for owner, name, value in _changes(scene, things):
            if (usual := getattr(owner, name)) != value:
                afterwards.callback(setattr, owner, name, usual)
                setattr(owner, name, value)
        stage = afterwards.enter_context(new_stage()).scene
        stage.camera = scene.camera
        stage.render.fps, stage.render.fps_base = scene.render.fps, scene.render.fps_base
        stage.render.use_simplify = scene.render.use_simplify
        stage.render.simplify_subdivision = scene.render.simplify_subdivision_render
        stage.frame_end, stage.frame_start = scene.frame_end, scene.frame_start
        for thing in things:
            stage.collection.objects.link(thing)
        stage.frame_set(scene.frame_start)
        yield stage.view_layers[0].depsgraph


def _select(view_layer: bpy.types.ViewLayer, things: list[bpy.types.Object]) -> None:
    """An object that was hidden for a moment has lost its selection."""
    for thing in set(things).difference(view_layer.objects.selected):
        thing.select_set(True, view_layer=view_layer)


def _changes(scene: bpy.types.Scene, things: Collection[bpy.types.Object]) -> Iterator[Change]:
    collections = _instanced_collections()
    for collection in collections:
        yield collection, "hide_viewport", _is_hidden(scene, collection)
    for thing in {thing for collection in collections for thing in collection.objects}.difference(things):
        yield thing, "hide_viewport", _is_hidden(scene, thing)
    for thing in things:
        yield thing, "hide_viewport", False
    read = set(things)
    # Any object may shape those that are read: as an instance, a cutter or a target.
    for thing in bpy.data.objects:
        if thing.type != "ARMATURE" and ("footfall_output" not in thing or thing in read):
            yield from _object_changes(thing)
    for tree in bpy.data.node_groups:
        # A muted node gives False.
        yield from ((node, "mute", True) for node in tree.nodes if node.bl_idname == "GeometryNodeIsViewport")


def _object_changes(thing: bpy.types.Object) -> Iterator[Change]:
    yield thing, "show_instancer_for_viewport", thing.show_instancer_for_render
    if thing.display_type == "BOUNDS":  # such an object's instances are not listed
        yield thing, "display_type", "WIRE"
    for modifier in thing.modifiers:
        yield modifier, "show_viewport", modifier.show_render
        if getattr(thing.data, "is_editmode", False):
            yield modifier, "show_in_editmode", modifier.show_render
        if modifier.type in _DETAIL:
            viewport, render = _DETAIL[modifier.type]
            yield modifier, viewport, getattr(modifier, render)
    for system in thing.particle_systems:
        if system.settings.render_type in ("OBJECT", "COLLECTION"):
            yield system.settings, "display_method", "RENDER"
            yield system.settings, "display_percentage", 100
            yield system.settings, "child_percent", system.settings.rendered_child_count
    if thing.type == "META":
        yield thing.data, "resolution", thing.data.render_resolution
    elif thing.type in ("CURVE", "SURFACE") and thing.data.render_resolution_u:
        yield from ((spline, "resolution_u", thing.data.render_resolution_u) for spline in thing.data.splines)


def _instanced_collections() -> set[bpy.types.Collection]:
    users = bpy.data.user_map(key_types={"COLLECTION"}, value_types={"OBJECT", "PARTICLE", "NODETREE"})
    return {inner for outer, using in users.items() if using for inner in (outer, *outer.children_recursive)}


def _is_hidden(scene: bpy.types.Scene, target: bpy.types.ID) -> bool:
    return target.hide_render and mark_of(scene, target) not in UNSEEN_MARKS
