"""Plays a scene once, for where some objects are on each frame and whether they render."""

import math
from collections.abc import Iterator, Set
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.shot import BEAT
from ..units import frame_rate, metres_per_unit
from .motion import is_dynamic, is_in_physics, is_physical, leaders_of
from .roster import view_layer_of
from .stage import STAGE_NAME, as_rendered

FORESEEN, GLIMPSE = 120.0, 0.5  # s after the shot for which keys are read, and between two readings
_WORLD = "Scene Properties > Rigid Body World"


class Track(NamedTuple):
    thing: bpy.types.Object
    bone: str = ""


class Film(NamedTuple):
    frames: range  # the shot's, its pre-roll's, and one more at each end for motion blur
    shot: slice  # of those
    matrices: dict[Track, np.ndarray]  # (F, 4, 4) to metres in the world
    is_hidden: dict[bpy.types.Object, np.ndarray]  # (F,) bool
    physical: set[bpy.types.Object]  # those that physics has moved
    notes: tuple[str, ...]
    later: "Film | None" = None  # what is keyed, from the last of those frames on


def play(scene: bpy.types.Scene, tracks: Set[Track], blinking: Set[bpy.types.Object], foreseen: Set[Track]) -> Film:
    """No frame handler is called, and no skin is deformed. The `foreseen` tracks are also played after the shot."""
    preroll, world = scene.footfall.preroll, scene.rigidbody_world
    lead = 1 + (math.ceil((preroll + 2 * BEAT) * frame_rate(scene)) if preroll else 0)  # it is rounded up to beats
    frames = range(scene.frame_start - lead, scene.frame_end + 2)
    bodies = {track for track in tracks if is_physical(track.thing)}
    simulated = bodies if world and world.enabled else set()
    physical = {track.thing for track in simulated}
    last = min(frames[-1] + round(FORESEEN * frame_rate(scene)), scene.bl_rna.properties["frame_current"].hard_max)
    later = Film(range(frames[-1], last + 1, math.ceil(GLIMPSE * frame_rate(scene))), slice(0), {}, {}, set(), ())
    film = Film(frames, slice(lead, -1), {}, {}, physical, _physics_notes(scene, bodies), later)
    if (keyed := tracks - simulated) or blinking:
        with as_rendered(scene, {track.thing for track in keyed}.union(blinking)) as depsgraph:
            _record(film, depsgraph, list(keyed), list(blinking), frames.start)
            if ahead := [track for track in keyed & foreseen if _has_moved(film, track)]:
                _record(later, depsgraph, ahead, list(blinking), later.frames.start)
    if simulated:
        with _with_physics(scene, physical) as depsgraph:
            _record(film, depsgraph, list(simulated), [], min(frames.start, world.point_cache.frame_start))
    for matrices in (*film.matrices.values(), *later.matrices.values()):
        matrices[:, :3] *= metres_per_unit(scene)
    return film


def turn_to(depsgraph: bpy.types.Depsgraph, frame: float) -> None:
    """A preference keeps the playhead from going below 0, other than by `frame_set`, which calls frame handlers."""
    preferences = bpy.context.preferences
    with ExitStack() as afterwards:
        if frame < 0 and not preferences.edit.use_negative_frames:
            afterwards.callback(setattr, preferences, "is_dirty", preferences.is_dirty)
            afterwards.callback(setattr, preferences.edit, "use_negative_frames", False)
            preferences.edit.use_negative_frames = True
        depsgraph.scene.frame_float = frame
    depsgraph.update()


def _has_moved(film: Film, track: Track) -> bool:
    return bool(np.ptp(film.matrices[track], axis=0).any())


def _record(
    film: Film, depsgraph: bpy.types.Depsgraph, tracks: list[Track], blinking: list[bpy.types.Object], first: int
) -> None:
    for frame in range(first, film.frames.start):
        turn_to(depsgraph, frame)
    matrices = np.zeros((len(tracks), len(film.frames), 4, 4))
    is_hidden = np.zeros((len(blinking), len(film.frames)), bool)
    for index, frame in enumerate(film.frames):
        turn_to(depsgraph, frame)
        for row, (original, bone) in enumerate(tracks):
            thing = original.evaluated_get(depsgraph)
            matrices[row, index] = thing.matrix_world @ thing.pose.bones[bone].matrix if bone else thing.matrix_world
        is_hidden[:, index] = [thing.evaluated_get(depsgraph).hide_render for thing in blinking]
    film.matrices.update(zip(tracks, matrices, strict=True))
    film.is_hidden.update(zip(blinking, is_hidden, strict=True))


@contextmanager
def _with_physics(scene: bpy.types.Scene, things: set[bpy.types.Object]) -> Iterator[bpy.types.Depsgraph]:
    """A view layer of the scene itself, as no other scene has its rigid bodies' cache."""
    with ExitStack() as afterwards:
        afterwards.callback(view_layer_of(scene).update)
        for thing in things:
            if thing.hide_viewport and not thing.rigid_body:
                afterwards.callback(setattr, thing, "hide_viewport", True)
                thing.hide_viewport = False
        layer = scene.view_layers.new(STAGE_NAME)
        afterwards.callback(scene.view_layers.remove, layer)
        forces = filter(is_in_physics, view_layer_of(scene).objects)
        _keep_only(layer.layer_collection, things.union(forces))
        layer.update()
        afterwards.callback(turn_to, layer.depsgraph, scene.frame_float)
        yield layer.depsgraph


def _keep_only(layer: bpy.types.LayerCollection, things: set[bpy.types.Object]) -> None:
    """So that a baked crowd is not played."""
    for child in layer.children:
        if child.exclude != (is_spare := things.isdisjoint(child.collection.objects)):
            child.exclude = is_spare
        _keep_only(child, things)


def _physics_notes(scene: bpy.types.Scene, tracks: set[Track]) -> tuple[str, ...]:
    names = sorted({one.name for track in tracks for one in leaders_of(track.thing) if is_dynamic(one)})
    if not names:
        return ()
    world = scene.rigidbody_world
    who = f'"{names[0]}"' + (f" and {len(names) - 1} more" if len(names) > 1 else "")
    if world is None or not world.enabled:
        remedy = f"{'tick' if world else 'add one under'} {_WORLD}"
        return (f"Physics does not move {who}, as the scene has no Rigid Body World that is on: {remedy}",)
    if strays := sorted(set(names).difference(world.collection.all_objects.keys() if world.collection else ())):
        return (f'Physics does not move "{strays[0]}": add it to the Collection under {_WORLD} > Settings',)
    if (end := world.point_cache.frame_end) < scene.frame_end:
        remedy = f"{'delete the bake and ' * world.point_cache.is_baked}set End to {scene.frame_end}"
        return (f"Physics stops moving {who} on frame {end}, where its cache ends: {remedy} under {_WORLD} > Cache",)
    return ()
