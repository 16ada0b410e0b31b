"""Plays an Action on an armature, and reads the motion. Blender does the playing, on a copy in a scene of its own."""

import math

import bpy
import numpy as np

from ...sim.clips.clip import Motion
from ...sim.errors import FootfallError
from ...sim.rigs.quaternions import IDENTITY, continuous, from_matrices, inverse, multiply, rotate
from ...sim.rigs.rig import orthonormalized
from ...sim.rigs.skeleton import PELVIS, Skeleton
from .keys import bone_of, curves_in, fit_of, frames_of, renamed_path, slot_for
from .placing import meshes_of
from .rig import size_of_rig
from .stage import Stage

_AT_REST = {
    "location": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
    "scale": (1, 1, 1),
}
_MODES = {"rotation_quaternion": "QUATERNION", "rotation_euler": "XYZ", "rotation_axis_angle": "AXIS_ANGLE"}


def body_size(armature: bpy.types.Object, skeleton: Skeleton) -> float:
    """World metres in one of the body's own. An armature with no mesh counts as an adult, whatever its units."""
    return size_of_rig(armature, skeleton) if meshes_of(armature) else 1.0


def play(
    stage: Stage,
    armature: bpy.types.Object,
    action: bpy.types.Action,
    skeleton: Skeleton,
    slot: str,
    rate: float,
) -> Motion:
    """A motion whose rate is in samples for each of the Action's frames, of which there are `rate` in a second."""
    slot = slot or slot_for(action, armature)
    fit = fit_of(curves_in(action, slot), armature)
    if not fit.is_enough:
        raise FootfallError(fit.complaint(action, armature))
    rig = _stand_in(stage, armature)
    _assign(rig, _renamed(stage, action, slot, fit.names), slot)
    frames = frames_of(action, slot, rate)
    matrices = _sample(stage.scene, rig, frames)
    if not np.isfinite(matrices).all():
        frame = frames[np.isfinite(matrices).all(axis=(1, 2, 3)).argmin()]
        raise FootfallError(f'The Action "{action.name}" has a key that is no number near frame {frame:g}: fill it in')
    rotations, shifts = _poses(matrices, rig.pose.bones.keys(), skeleton)
    samples = (len(frames) - 1) / (frames[-1] - frames[0]) if len(frames) > 1 else 1.0
    return Motion(action.name, skeleton, float(samples), rotations, shifts, is_captured=not meshes_of(armature))


def _stand_in(stage: Stage, armature: bpy.types.Object) -> bpy.types.Object:
    """A copy at rest, with its constraints and drivers and none of its animation."""
    rig = armature.copy()
    rig.data = armature.data.copy()
    rig.data.pose_position, rig.hide_viewport = "POSE", False
    animation = rig.animation_data_create()
    stage.made.extend((rig, rig.data))
    for earlier in stage.scene.objects[:]:
        stage.scene.collection.objects.unlink(earlier)
    stage.scene.collection.objects.link(rig)
    animation.use_tweak_mode, animation.use_nla = False, False
    animation.action, animation.action_influence, animation.action_blend_type = None, 1, "REPLACE"
    animation.action_extrapolation = "HOLD"
    if animation.nla_tracks and all(track.mute for track in animation.nla_tracks):
        _hold_first_frame(rig, armature)
    else:
        for name, values in _AT_REST.items():
            rig.pose.bones.foreach_set(name, values * len(rig.pose.bones))
    return rig


def _hold_first_frame(rig: bpy.types.Object, armature: bpy.types.Object) -> None:
    """A glTF file's Actions come in muted tracks, and leave out what stays as the rig is posed, at rest or not."""
    action, slot = armature.animation_data.action, armature.animation_data.action_slot
    for curve in curves_in(action, slot.identifier) if action and slot else ():
        if (channel := curve.data_path.rpartition(".")[2]) in _AT_REST and bone_of(curve.data_path) in rig.pose.bones:
            values = getattr(rig.pose.bones[bone_of(curve.data_path)], channel)
            values[curve.array_index] = curve.evaluate(action.frame_range[0])


def _renamed(stage: Stage, action: bpy.types.Action, slot: str, names: dict[str, str]) -> bpy.types.Action:
    """The Action, or a copy with the rig's own name for each keyed bone."""
    if all(keyed == own for keyed, own in names.items()):
        return action
    stage.made.append(action := action.copy())
    for curve in curves_in(action, slot):
        curve.data_path = renamed_path(curve.data_path, names)
    return action


def _assign(rig: bpy.types.Object, action: bpy.types.Action, slot: str) -> None:
    rig.animation_data.action = action
    rig.animation_data.action_slot = action.slots[slot]
    keyed: dict[str, set[str]] = {}
    for path in {curve.data_path for curve in curves_in(action, slot)}:
        if (channel := path.rpartition(".")[2]) in _MODES and bone_of(path) in rig.pose.bones:
            keyed.setdefault(bone_of(path), set()).add(_MODES[channel])
    for name, modes in keyed.items():  # keys of another rotation mode than the bone's would do nothing
        bone = rig.pose.bones[name]
        if (bone.rotation_mode if bone.rotation_mode in _MODES.values() else "XYZ") not in modes:
            bone.rotation_mode = min(modes)


def _sample(scene: bpy.types.Scene, rig: bpy.types.Object, frames: np.ndarray) -> np.ndarray:
    """(F, P, 4, 4): each pose bone in the space that the armature has on the first frame."""
    bones, places = np.empty((len(frames), len(rig.pose.bones), 4, 4), np.float32), np.empty((len(frames), 4, 4))
    for index, frame in enumerate(frames.tolist()):
        scene.frame_set(math.floor(frame + 1e-4), subframe=max(frame - math.floor(frame + 1e-4), 0))
        posed = rig.evaluated_get(scene.view_layers[0].depsgraph)
        posed.pose.bones.foreach_get("matrix", bones[index].ravel())
        places[index] = posed.matrix_basis
    return (np.linalg.pinv(places[0]) @ places)[:, None] @ bones.swapaxes(2, 3)


def _poses(matrices: np.ndarray, names: list[str], skeleton: Skeleton) -> tuple[np.ndarray, np.ndarray]:
    """Rotations and shifts. A bone that the rig lacks keeps its rest."""
    rows = {name: row for row, name in enumerate(names)}
    real = [bone for bone, name in enumerate(skeleton.names) if name in rows]
    placed = skeleton.to_character @ matrices[:, [rows[skeleton.names[bone]] for bone in real]]
    turns = np.tile(IDENTITY, (len(matrices), len(skeleton.names), 1))
    axes, neutral = orthonormalized(placed[..., :3, :3]), orthonormalized(skeleton.axes[real])
    turns[:, real] = from_matrices(axes @ neutral.swapaxes(1, 2))
    if PELVIS in real:
        pelvis = placed[:, 0, :3, 3]
    else:
        turns[:, PELVIS], pelvis = _invented_pelvis(
            skeleton, turns, dict(zip(real, placed.swapaxes(0, 1), strict=True))
        )
    for bone in sorted(set(range(PELVIS + 1, len(skeleton.names))).difference(real)):
        turns[:, bone] = multiply(turns[:, skeleton.parents[bone]], skeleton.rest[bone])
    rotations = multiply(inverse(turns[:, skeleton.parents]), turns)
    rotations[:, PELVIS] = turns[:, PELVIS]
    return continuous(rotations), pelvis - skeleton.joints[PELVIS]


def _invented_pelvis(
    skeleton: Skeleton, turns: np.ndarray, placed: dict[int, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """It turns with the base of the spine, and lies where that puts it from the hip joints."""
    base, thighs = (*skeleton.spine, skeleton.head)[0], [leg.thigh for leg in skeleton.legs[:2]]
    offset = skeleton.joints[PELVIS] - skeleton.joints[thighs].mean(axis=0)
    return turns[:, base], np.mean([placed[thigh][:, :3, 3] for thigh in thighs], 0) + rotate(turns[:, base], offset)
