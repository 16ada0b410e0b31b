"""A character's rig for an engine, and the meshes and materials that each of its people wears."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.casting.girth import girth_offsets
from ...sim.casting.outfits import BUILD_STEP
from ...sim.export.delivery import Material, Mesh, Worn
from ...sim.people.loft import Skin
from ...sim.progress import Progress, Work
from ...sim.rigs.rig import Weights
from ...sim.rigs.skeleton import Skeleton
from ..properties.cast import character_with
from ..read.rig import rig_of, size_of_rig
from ..read.stage import as_rendered
from ..write.company import scene_with
from ..write.copies import CopyModel
from ..write.figures import BuiltInModel, earlier_material, mesh_name
from ..write.models import Model, Outfit
from ..write.rig import TO_ARMATURE
from ..write.shades import Shade
from .binding import Binding
from .materials import Key, Library, key_of
from .meshes import fanned, ranked, smooth_normals
from .pieces import Piece, read_pieces
from .rigging import Rigging

UNSHARED_SCALES = ("NONE", "NONE_LEGACY")  # kinds of inheriting


class Dressed(NamedTuple):
    rigging: Rigging
    worn: list[tuple[Worn, ...]]  # for each outfit


def dress(scene: bpy.types.Scene, key: int, model: Model, outfits: list[Outfit], library: Library) -> Work[Dressed]:
    """The Staging of the model is paused whenever this is."""
    name, skeleton = library.name("rig", model.character.name), model.character.skeleton
    if isinstance(model, BuiltInModel):
        rigging = _built_in_rigging(name, skeleton, model.height / skeleton.height)
        return Dressed(rigging, _built_in(model, rigging, outfits, library))
    entry = character_with(scene, key)
    assert entry is not None and isinstance(model, CopyModel)
    armature = entry.armature
    rigging = Rigging(name, skeleton, size_of_rig(armature, skeleton), rig_of(armature), _held_scales(model))
    return Dressed(rigging, (yield from _copied(scene, model, rigging, outfits, library)))


def _built_in(model: BuiltInModel, rigging: Rigging, outfits: list[Outfit], library: Library) -> list[tuple[Worn, ...]]:
    @functools.cache
    def material(name: str, part: str, color: tuple[float, ...]) -> Material:
        earlier = earlier_material(name)
        return library.material(key_of(earlier)) if earlier else library.plain(name, part, color)

    @functools.cache
    def mesh(part: int, build: int) -> Mesh:
        name = mesh_name(rigging.rig.name, list(model.skins)[part])
        return dataclasses.replace(_bodies[key][part](build), name=library.name("mesh", _of_build(name, build)))

    def worn(part: int, outfit: Outfit) -> Worn:
        return Worn(mesh(part, outfit.build), tuple(material(*one) for one in model.colors(outfit.choices, part)))

    if (key := rigging.skeleton) not in _bodies:
        _bodies[key] = [_body(skin, rigging) for skin in model.skins.values()]
    return [tuple(worn(part, outfit) for part in model.worn(outfit.choices)) for outfit in outfits]


_built_in_rigging = functools.cache(Rigging)
_bodies: dict[Skeleton, list[Callable[[int], Mesh]]] = {}


def _body(skin: Skin, rigging: Rigging) -> Callable[[int], Mesh]:
    """Gives a built-in body of any build. They differ only in their positions and normals."""
    triangles, faces = fanned(skin.faces)
    order, (vertices, owners) = np.argsort(skin.parts[faces], kind="stable"), np.nonzero(skin.weights)
    triangles, slots = triangles[order], skin.parts[faces[order]].astype(np.int32)
    held = Weights(vertices, owners, skin.weights[vertices, owners])
    swell, indices = girth_offsets(rigging.skeleton, skin.vertices, held), np.array([*rigging.indices.values()])
    bones, weights = ranked(held._replace(bones=indices[owners]), len(skin.vertices))

    @functools.cache
    def of_build(build: int) -> Mesh:
        points = (rigging.size * (skin.vertices + build * BUILD_STEP * swell) @ TO_ARMATURE.T).astype(np.float32)
        return Mesh("", points, smooth_normals(points, triangles), None, triangles, slots, bones, weights)

    return of_build


def _copied(
    scene: bpy.types.Scene, model: CopyModel, rigging: Rigging, outfits: list[Outfit], library: Library
) -> Work[list[tuple[Worn, ...]]]:
    staging, name, scene_id = model.staging, rigging.rig.name, scene.session_uid
    pieces: dict[int, dict[int, Piece]] = {}
    for build in sorted({outfit.build for outfit in outfits}):
        yield from staging.paused(Progress(0, "Reading the meshes"))
        parts = {part for outfit in outfits if outfit.build == build for part in model.worn(outfit.choices)}
        scene = scene_with(scene_id)
        pieces[build] = _pieces(scene, model, rigging, _of_build(name, build), build, parts, library)
    worn: dict[tuple, tuple[Worn, ...]] = {}
    for build, choices in outfits:
        if (build, *choices) not in worn:
            count, changes = library.texture_count, _changes(model, choices)
            own = [(part, pieces[build][part]) for part in model.worn(choices) if part in pieces[build]]
            worn[build, *choices] = tuple(
                library.worn(mesh, [changes.get((part, key), (key, None)) for key in keys])
                for part, (mesh, keys) in own
            )
            if library.texture_count > count:
                yield from staging.paused(Progress(0.5, "Reading the materials"))
    return [worn[build, *choices] for build, choices in outfits]


def _pieces(
    scene: bpy.types.Scene,
    model: CopyModel,
    rigging: Rigging,
    name: str,
    build: int,
    parts: set[int],
    library: Library,
) -> dict[int, Piece]:
    """Some parts of one build, from a person who is made for this, at rest."""
    rig = model.add_rig(name)
    rig.data.pose_position = "REST"
    things = model.add_parts(rig, name, build, range(len(model.parts)))
    shown = {part: things[part] for part in sorted(parts) if not things[part].hide_render}
    names = {thing: f"{name} {model.parts[part].name}" for part, thing in shown.items()}
    with as_rendered(scene, {rig, *things.values()}) as depsgraph:
        pieces = read_pieces(depsgraph, names, library, rigging.to_rig, Binding(rig, depsgraph, rigging.indices))
    return {part: pieces[thing] for part, thing in shown.items() if thing in pieces}


def _changes(model: CopyModel, choices: Sequence[int]) -> dict[tuple[int, Key], tuple[Key, Shade | None]]:
    """By part and material, what a person has in its place."""
    changes: dict[tuple[int, Key], tuple[Key, Shade | None]] = {}
    for coloring, choice in model.picks(choices):
        own, other = key_of(model.staging.live[coloring.material]), coloring.choices[choice]
        if other is not None:
            change = (own, other) if isinstance(other, Shade) else (key_of(model.staging.live[other]), None)
            changes |= {(part, own): change for part, _ in coloring.slots}
    return changes


def _held_scales(model: Model) -> dict[int, np.ndarray]:
    """Each bone's scale in its parent. One that inherits none undoes that of those above it."""
    skeleton, bones = model.character.skeleton, model.staging.live[model.rig].pose.bones
    scales, wholes = {}, {-1: np.ones(3)}
    for index, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents, strict=True)):
        is_unshared = bones[name].bone.inherit_scale in UNSHARED_SCALES
        scales[index] = np.array(bones[name].scale) / (wholes[parent] if is_unshared else 1)
        wholes[index] = wholes[parent] * scales[index]
    return scales


def _of_build(name: str, build: int) -> str:
    return f"{name} {'Stout' if build > 0 else 'Slim'} {abs(build)}" if build else name
