"""The meshes that go with an armature, and where they are when it is at rest, whatever Blender has evaluated."""

from collections.abc import Iterable

import bpy
import numpy as np
from mathutils import Matrix

from .roster import ancestors, curves_of

TRIMMINGS = {"CURVE", "CURVES", "FONT", "GREASEPENCIL", "POINTCLOUD", "SURFACE"}  # types of object
SAME_SCALE = 1e-3  # share by which two scales may differ


def meshes_of(armature: bpy.types.Object) -> list[bpy.types.Object]:
    return _held_by(armature, (thing for thing in bpy.data.objects if thing.type == "MESH"))


def trimmings_of(armature: bpy.types.Object) -> list[bpy.types.Object]:
    """What else renders as a part of it: hair, curves, text, and instances of collections."""
    things = (thing for thing in bpy.data.objects if thing.type in TRIMMINGS or thing.instance_collection)
    return _held_by(armature, things)


def _held_by(armature: bpy.types.Object, things: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """Those that it deforms or that hang on it, by name. The shapes of its controls are not among them."""
    shapes = {bone.custom_shape for bone in armature.pose.bones} if armature.pose else set()
    held = [
        thing
        for thing in things
        if "footfall_output" not in thing and thing not in shapes
        if any(is_skinned(member, armature) or member.parent == armature for member in (thing, *ancestors(thing)))
        if thing.users_collection
    ]
    return sorted(held, key=lambda thing: thing.name_full)


def is_skinned(thing: bpy.types.Object, armature: bpy.types.Object) -> bool:
    if thing.parent == armature and thing.parent_type == "ARMATURE":
        return True
    return any(modifier.type == "ARMATURE" and modifier.object == armature for modifier in thing.modifiers)


def carrier_of(thing: bpy.types.Object, armature: bpy.types.Object) -> str:
    """The bone that an object hangs on, itself or through its parents, or "" if it hangs on none."""
    for member in (thing, *ancestors(thing)):
        if member.parent == armature and member.parent_type == "BONE" and member.parent_bone in armature.data.bones:
            return member.parent_bone
    return ""


def rest_matrix(thing: bpy.types.Object, within: bpy.types.Object | None = None) -> Matrix:
    """An object's matrix in the world or `within` an ancestor, when all armatures are at rest."""
    if thing == within:
        return Matrix.Identity(4)
    if not (parent := thing.parent):
        return thing.matrix_basis.copy()
    above = rest_matrix(parent, within)
    if thing.parent_type == "BONE" and (bone := parent.data.bones.get(thing.parent_bone)):
        at_tail = bone.matrix_local @ Matrix.Translation((0, bone.length, 0))
        above = above if bone.use_relative_parent else above @ at_tail
    return above @ thing.matrix_parent_inverse @ thing.matrix_basis


def in_armature(thing: bpy.types.Object, armature: bpy.types.Object) -> np.ndarray:
    """(4, 4): from an object's space to its armature's, at rest."""
    if armature in ancestors(thing):
        return np.array(rest_matrix(thing, armature))
    return np.linalg.pinv(np.array(rest_matrix(armature))) @ np.array(rest_matrix(thing))


def shown_matrix(armature: bpy.types.Object, scene: bpy.types.Scene) -> np.ndarray:
    """(3, 3): how the scene turns and scales an armature, which may be there only as an instance of a collection."""
    matrix, instancer = rest_matrix(armature), instancer_of(armature, scene)
    return np.array(rest_matrix(instancer) @ matrix if instancer else matrix)[:3, :3]


def instancer_of(armature: bpy.types.Object, scene: bpy.types.Scene) -> bpy.types.Object | None:
    """The first by name, if the armature itself is not in the scene."""
    if scene in armature.users_scene:
        return None
    instancers = (thing for thing in scene.objects if thing.instance_collection and armature in instanced_in(thing))
    return min(instancers, key=lambda thing: thing.name, default=None)


def held_scales(armature: bpy.types.Object) -> dict[str, np.ndarray]:
    """The scales (3,) at which bones are held. A rest pose has none, so importers put those of a bind in the pose."""
    curves = (curve for curve in curves_of(armature) if curve.data_path.endswith(".scale"))
    keyed = ((curve.data_path, [key.co.y for key in curve.keyframe_points]) for curve in curves)
    moving = {path for path, values in keyed if not values or np.ptp(values) > SAME_SCALE * max(map(abs, values))}
    bones = (
        bone for bone in (armature.pose.bones if armature.pose else ()) if bone.path_from_id("scale") not in moving
    )
    return {bone.name: scale for bone in bones if np.abs((scale := np.array(bone.scale)) - 1).max() > SAME_SCALE}


def instanced_in(thing: bpy.types.Object) -> list[bpy.types.Object]:
    collection = thing.instance_collection if thing.instance_type == "COLLECTION" else None
    return list(collection.all_objects) if collection else []
