"""Actions and clip files for tests, made from motions whose facts are known."""

from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from footfall.scene.read.rig import size_of_rig, skeleton_of
from footfall.sim.clips.retarget import retarget
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import AHEAD, to_matrices


def new_action(name, channels, frames, slot="Rig"):
    """`channels` has values (F, N) by data path."""
    action = bpy.data.actions.new(name)
    add_slot(action, slot, channels, frames)
    return action


def add_slot(action, name, channels, frames):
    strip = action.layers[0].strips[0] if action.layers else action.layers.new("Layer").strips.new(type="KEYFRAME")
    bag = strip.channelbags.new(action.slots.new("OBJECT", name))
    for path, values in channels.items():
        for index, column in enumerate(np.transpose(values)):
            keys = bag.fcurves.new(path, index=index).keyframe_points
            keys.add(len(frames))
            keys.foreach_set("co", np.column_stack([frames, column]).ravel())
            keys.foreach_set("interpolation", [1] * len(frames))
    for curve in bag.fcurves:
        curve.update()


def curves(action):
    return action.layers[0].strips[0].channelbags[0].fcurves


def show(armature, action):
    armature.animation_data_create().action = action
    armature.animation_data.action_slot = action.slots[0]


def keyed(armature, clip, name, count=25, laps=1, travels=False, first=1):
    """An Action of `count` frames for each lap of a clip, and the metres that the ground passes in one of them."""
    skeleton, bones = skeleton_of(armature), armature.data.bones
    clip, frames = retarget(replace(clip), skeleton), np.arange((count - 1) * laps + 1)
    times = frames * clip.seconds / (count - 1)
    rotations, shifts = clip.at(times)
    joints, turns = forward_kinematics(skeleton, rotations, shifts + travels * np.outer(times * clip.speed, AHEAD))
    back = np.linalg.inv(skeleton.to_character)
    matrices = np.tile(np.eye(4), (*joints.shape[:2], 1, 1))
    matrices[..., :3, :3] = back[:3, :3] / np.cbrt(np.linalg.det(back[:3, :3])) @ to_matrices(turns) @ skeleton.axes
    matrices[..., :3, 3] = joints @ back[:3, :3].T + back[:3, 3]
    poses, channels = dict(zip(skeleton.names, matrices.swapaxes(0, 1), strict=True)), {}
    for bone in (bone for bone in bones if bone.name in poses):
        above = np.array(bone.parent.matrix_local if bone.parent else np.eye(4))
        parent = poses.get(bone.parent.name, above) if bone.parent else above
        own = np.linalg.inv(parent @ np.linalg.inv(above) @ np.array(bone.matrix_local)) @ poses[bone.name]
        quaternions = np.array([Matrix(each).to_quaternion() for each in own])
        channels[f'pose.bones["{bone.name}"].rotation_quaternion'] = quaternions
        if bone.name == skeleton.names[0]:
            channels[f'pose.bones["{bone.name}"].location'] = own[:, :3, 3]
    pace = clip.speed * times[1] * size_of_rig(armature, skeleton)
    return new_action(name, channels, frames + first, armature.name), pace


def census():
    """All data in the file, and the settings that an importer or a reader might change."""
    scene, kinds = bpy.context.scene, (kind for kind in bpy.data.bl_rna.properties if kind.type == "COLLECTION")
    data = {kind.identifier: sorted(getattr(bpy.data, kind.identifier).keys()) for kind in kinds}
    data.pop("all_ids", None)
    frames = scene.frame_start, scene.frame_end, scene.frame_current, scene.render.fps, scene.render.fps_base
    chosen = [thing.name for thing in bpy.context.selected_objects], getattr(bpy.context.object, "name", "")
    return data | {"settings": (scene.name, frames, chosen, scene.objects.keys(), bpy.context.mode)}
