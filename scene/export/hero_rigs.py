"""A hero rig as Blender evaluates it, with the animator's keys, constraints, meshes and materials."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.export.delivery import Motion, Worn
from ...sim.rigs.skeleton import NO_BONE
from ..read.parts import with_helpers
from ..read.placing import is_skinned
from ..read.roster import ancestors
from ..read.stage import as_rendered
from ..write.company import Company
from .binding import Binding
from .jointing import Armature, Jointing, bones_of
from .materials import Library
from .pieces import read_pieces

SAME_REST = 2e-3  # by which the matrices of a bone that nobody has edited may differ: Blender keeps only its roll


class Hero(NamedTuple):
    jointing: Jointing
    worn: tuple[Worn, ...]
    first: int  # frame
    last: int
    motion: Motion


def read_hero(company: Company, name: str, usual: Jointing, library: Library, root_motion: bool) -> Hero | None:
    """None if it shows on no frame. It shares the `usual` rig, unless its bones are no longer those."""
    scene, frames = company.scene, np.arange(company.span[0], company.span[1] + 1)
    rig = scene.objects[name]
    things = [thing for thing in scene.objects if rig in ancestors(thing) or is_skinned(thing, rig)]
    jointing = _jointing(rig, things, usual, library)
    with as_rendered(scene, {rig, *with_helpers(things, rig)}) as depsgraph:
        places, posed, shows = _sampled(depsgraph, rig, jointing.armature.names, things, frames)
        shown = np.flatnonzero(shows[:, [thing.type == "MESH" for thing in things]].any(axis=1))
        if not len(shown):
            return None
        life, fullest = slice(shown[0], shown[-1] + 1), shows.sum(axis=1).argmax()
        names = {thing: thing.name for thing, is_shown in zip(things, shows[fullest], strict=True) if is_shown}
        with _at_rest(depsgraph, rig, int(frames[fullest])):
            binding = Binding(rig, depsgraph, jointing.indices)
            pieces = read_pieces(depsgraph, names, library, jointing.to_rig, binding)
    places[:, :3] *= company.unit
    motion = jointing.motion_of(places[life], posed[life], root_motion)
    worn = tuple(piece.worn(library) for piece in pieces.values())
    return Hero(jointing, worn, *frames[shown[[0, -1]]].tolist(), motion)


def _jointing(rig: bpy.types.Object, things: list[bpy.types.Object], usual: Jointing, library: Library) -> Jointing:
    """Bones that the animator has added count if they hold something."""
    bones, (names, _, rests) = rig.data.bones, usual.armature
    holders = {name for thing in things for name in (thing.parent_bone, *thing.vertex_groups.keys()) if name in bones}
    found = [bones[name].matrix_local for name in names if name in bones]
    if len(found) == len(names) and holders.issubset(names) and np.abs(np.array(found) - rests).max() < SAME_REST:
        return usual
    order = sorted(bones, key=lambda bone: len(bone.parent_recursive))
    parents = tuple(order.index(bone.parent) if bone.parent else NO_BONE for bone in order)
    own = Armature(tuple(bone.name for bone in order), parents, np.array([bone.matrix_local for bone in order]))
    return Jointing(library.name("rig", rig.name), own, bones_of(own), usual.size)


def _sampled(
    depsgraph: bpy.types.Depsgraph,
    rig: bpy.types.Object,
    names: tuple[str, ...],
    things: list[bpy.types.Object],
    frames: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """On each frame: the armature's matrix, those of the named bones, and whether each of `things` renders."""
    places, shows = np.empty((len(frames), 4, 4)), np.empty((len(frames), len(things)), bool)
    posed = np.empty((len(frames), len(rig.pose.bones), 4, 4), np.float32)
    for index, frame in enumerate(frames.tolist()):
        depsgraph.scene.frame_current = frame
        depsgraph.update()
        evaluated = rig.evaluated_get(depsgraph)
        places[index] = evaluated.matrix_world
        evaluated.pose.bones.foreach_get("matrix", posed[index].ravel())
        shows[index] = [not thing.evaluated_get(depsgraph).hide_render for thing in things]
    return places, posed[:, list(map(rig.pose.bones.find, names))].swapaxes(2, 3).astype(float), shows


@contextmanager
def _at_rest(depsgraph: bpy.types.Depsgraph, rig: bpy.types.Object, frame: int) -> Iterator[None]:
    position, rig.data.pose_position = rig.data.pose_position, "REST"
    try:
        depsgraph.scene.frame_current = frame
        depsgraph.update()
        yield
    finally:
        rig.data.pose_position = position
