"""A hero rig as Blender evaluates it, with the animator's keys, constraints, meshes and materials."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.export.delivery import Item, Motion, Worn
from ...sim.export.tracks import decomposed, trimmed
from ...sim.rigs.skeleton import NO_BONE
from ..read.parts import with_helpers
from ..read.placing import is_skinned
from ..read.roster import ancestors
from ..read.stage import as_rendered
from ..write.company import Company
from .binding import Binding
from .jointing import Armature, Jointing, bones_of, inverted
from .materials import Library
from .pieces import read_pieces

SAME_REST = 2e-3  # by which the matrices of a bone that nobody has edited may differ: Blender keeps only its roll


class Hero(NamedTuple):
    jointing: Jointing
    worn: tuple[Worn, ...]
    first: int  # frame
    last: int
    motion: Motion


def read_hero(
    company: Company, name: str, others: Iterable[str], usual: Jointing, library: Library, root_motion: bool
) -> tuple[Hero | None, list[Item]]:
    """The hero, unless it shows on no frame, and its props: those of the `others` that the rig does not move.

    It shares the `usual` rig, unless its bones are no longer those.
    """
    scene, frames = company.scene, np.arange(company.span[0], company.span[1] + 1)
    rig, others = scene.objects[name], set(others)
    things = [thing for thing in scene.objects if rig in ancestors(thing) or is_skinned(thing, rig)]
    props = [thing for thing in scene.objects if thing.name in others and thing not in things]
    jointing = _jointing(rig, things, usual, library)
    with as_rendered(scene, {rig, *props, *with_helpers(things, rig)}) as depsgraph:
        places, posed, shows = _sampled(depsgraph, [rig, *props, *things], jointing.armature.names, frames)
        wears = shows[:, 1 + len(props) :]
        shown = np.flatnonzero(wears[:, [thing.type == "MESH" for thing in things]].any(axis=1))
        courses = zip(props, places.swapaxes(0, 1)[1:], shows.T[1:], strict=False)
        items = [item for course in courses if (item := _item(company, depsgraph, library, *course)).worn]
        if not len(shown):
            return None, items
        life, fullest = slice(shown[0], shown[-1] + 1), wears.sum(axis=1).argmax()
        names = {thing: thing.name for thing, is_worn in zip(things, wears[fullest], strict=True) if is_worn}
        with _at_rest(depsgraph, rig, int(frames[fullest])):
            binding = Binding(rig, depsgraph, jointing.indices)
            pieces = read_pieces(depsgraph, names, library, jointing.to_rig, binding)
    motion = jointing.motion_of(_in_metres(company, places[life, 0]), posed[life], root_motion)
    worn, (first, last) = tuple(piece.worn(library) for piece in pieces.values()), frames[shown[[0, -1]]].tolist()
    return Hero(jointing, worn, first, last, motion), items


def _item(
    company: Company,
    depsgraph: bpy.types.Depsgraph,
    library: Library,
    thing: bpy.types.Object,
    places: np.ndarray,
    is_shown: np.ndarray,
) -> Item:
    first, index = company.span[0], int(is_shown.argmax())
    _go_to(depsgraph, first + index)
    pieces = read_pieces(depsgraph, {thing: thing.name} if is_shown.any() else {}, library, inverted(places[index]))
    worn, track = (piece.worn(library) for piece in pieces.values()), decomposed(_in_metres(company, places))
    return Item(library.name("node", thing.name), tuple(worn), first, trimmed(*track), is_shown)


def _in_metres(company: Company, matrices: np.ndarray) -> np.ndarray:
    return np.diag([company.unit] * 3 + [1]) @ matrices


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
    depsgraph: bpy.types.Depsgraph, things: list[bpy.types.Object], names: tuple[str, ...], frames: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """On each frame: each object's matrix, those of the named bones of the first, and whether each object renders."""
    places, shows = np.empty((len(frames), len(things), 4, 4)), np.empty((len(frames), len(things)), bool)
    bones = things[0].pose.bones
    posed = np.empty((len(frames), len(bones), 4, 4), np.float32)
    for index, frame in enumerate(frames.tolist()):
        _go_to(depsgraph, frame)
        evaluated = [thing.evaluated_get(depsgraph) for thing in things]
        places[index] = [thing.matrix_world for thing in evaluated]
        shows[index] = [not thing.hide_render for thing in evaluated]
        evaluated[0].pose.bones.foreach_get("matrix", posed[index].ravel())
    return places, posed[:, list(map(bones.find, names))].swapaxes(2, 3).astype(float), shows


def _go_to(depsgraph: bpy.types.Depsgraph, frame: int) -> None:
    depsgraph.scene.frame_current = frame
    depsgraph.update()


@contextmanager
def _at_rest(depsgraph: bpy.types.Depsgraph, rig: bpy.types.Object, frame: int) -> Iterator[None]:
    position, rig.data.pose_position = rig.data.pose_position, "REST"
    try:
        _go_to(depsgraph, frame)
        yield
    finally:
        rig.data.pose_position = position
