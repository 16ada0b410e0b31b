"""Slimmer and stouter copies of a character's meshes. All people of one build share them."""

import bpy
import numpy as np

from ...sim.casting.girth import girth_offsets
from ...sim.casting.outfits import BUILD_STEP
from ...sim.rigs.rig import Weights
from ...sim.rigs.skeleton import Skeleton
from ..read.skin import coordinates
from ..read.weights import read_weights
from .rig import TO_ARMATURE


def swell_of(thing: bpy.types.Object, skeleton: Skeleton, place: np.ndarray, bone: int | None) -> np.ndarray:
    """(V, 3) in the mesh's own space, for each share of girth. `place` takes that space to the armature's."""
    linear, shift = TO_ARMATURE.T @ place[:3, :3], TO_ARMATURE.T @ place[:3, 3]
    points = coordinates(thing.data.vertices) @ linear.T + shift
    return girth_offsets(skeleton, points, weights_of(thing, skeleton, bone)) @ np.linalg.pinv(linear).T


def mesh_of_build(mesh: bpy.types.Mesh, swell: np.ndarray, build: int) -> bpy.types.Mesh:
    copy = mesh.copy()
    for points in (copy.vertices, *(key.data for key in (copy.shape_keys.key_blocks if copy.shape_keys else ()))):
        points.foreach_set("co", (coordinates(points) + build * BUILD_STEP * swell).astype(np.float32).ravel())
    copy.update()
    return copy


def weights_of(thing: bpy.types.Object, skeleton: Skeleton, bone: int | None) -> Weights:
    if bone is None:
        return read_weights(thing, thing.data, {name: index for index, name in enumerate(skeleton.names)})
    count = len(thing.data.vertices)
    return Weights(np.arange(count), np.full(count, bone), np.ones(count))
