"""Slimmer and stouter copies of a character's meshes. All people of one build share them."""

import bpy
import numpy as np

from ...sim.casting.girth import girth_offsets
from ...sim.casting.outfits import BUILD_STEP
from ...sim.rigs.skeleton import Skeleton
from .rig import TO_ARMATURE


def swell_of(thing: bpy.types.Object, skeleton: Skeleton, place: np.ndarray, bone: int | None) -> np.ndarray:
    """(V, 3) in the mesh's own space, for each share of girth. `place` takes that space to the armature's."""
    linear, shift = TO_ARMATURE.T @ place[:3, :3], TO_ARMATURE.T @ place[:3, 3]
    points = _read(thing.data.vertices) @ linear.T + shift
    return girth_offsets(skeleton, points, _weights(thing, skeleton, bone)) @ np.linalg.pinv(linear).T


def mesh_of_build(mesh: bpy.types.Mesh, swell: np.ndarray, build: int) -> bpy.types.Mesh:
    copy = mesh.copy()
    for points in (copy.vertices, *(key.data for key in (copy.shape_keys.key_blocks if copy.shape_keys else ()))):
        points.foreach_set("co", (_read(points) + build * BUILD_STEP * swell).astype(np.float32).ravel())
    copy.update()
    return copy


def _read(points: bpy.types.bpy_prop_collection) -> np.ndarray:
    places = np.empty(3 * len(points), np.float32)
    points.foreach_get("co", places)
    return places.reshape(-1, 3)


def _weights(thing: bpy.types.Object, skeleton: Skeleton, bone: int | None) -> np.ndarray:
    weights = np.zeros((len(thing.data.vertices), len(skeleton.names)), np.float32)
    bones = {
        group.index: skeleton.names.index(group.name) for group in thing.vertex_groups if group.name in skeleton.names
    }
    if bone is not None:
        weights[:, bone] = 1
        return weights
    for index, vertex in enumerate(thing.data.vertices):
        for held in vertex.groups:
            if held.group in bones:
                weights[index, bones[held.group]] = held.weight
    return weights
