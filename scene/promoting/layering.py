"""Lets an animator key over a hero rig's motion, and leaves that as it is."""

from collections.abc import Iterator

import bpy
from bpy_extras.anim_utils import action_get_channelbag_for_slot

from ...sim.errors import FootfallError
from ..write.baked import KEPT, OUTPUT
from ..write.keyframes import assign

_TURNS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def add_layer(rig: bpy.types.Object) -> bpy.types.Action:
    """Push the Action down onto an NLA track, and start an empty one that combines with it."""
    animation = rig.animation_data_create()
    if animation.use_tweak_mode:
        raise FootfallError(f'A strip of "{rig.name}" is being tweaked: leave Tweak Mode in the NLA editor first')
    bag = action_get_channelbag_for_slot(animation.action, animation.action_slot)
    if bag is None or not bag.fcurves:
        raise FootfallError(f'"{rig.name}" has no keys on its top layer yet: key that one')
    if not animation.nla_tracks:
        _key_the_still(rig, bag)
    _push_down(animation)
    layer = bpy.data.actions.new(f"{rig.name} Layer {len(animation.nla_tracks)}")
    layer[OUTPUT] = layer[KEPT] = layer.use_fake_user = True
    assign(rig, layer, layer.slots.new("OBJECT", "Rig"))
    animation.action_blend_type, animation.action_influence = "COMBINE", 1
    return layer


def _push_down(animation: bpy.types.AnimData) -> None:
    action, track = animation.action, animation.nla_tracks.new()
    strip = track.strips.new(action.name, int(action.frame_range[0]), action)
    track.name, strip.action_slot, strip.frame_start_ui = action.name, animation.action_slot, action.frame_range[0]
    strip.blend_type, strip.extrapolation, strip.use_sync_length = animation.action_blend_type, "HOLD", True
    if animation.action_influence != 1:
        strip.use_animated_influence, strip.influence = True, animation.action_influence
        strip.keyframe_insert("influence", frame=strip.frame_start)


def _key_the_still(rig: bpy.types.Object, bag: bpy.types.ActionChannelbag) -> None:
    """Under a layer, Blender takes a channel with no keys to be at rest, and not where it was left."""
    frame = bag.fcurves[0].range()[0]
    for owner, name in _channels(rig):
        path, rest = owner.path_from_id(name), owner.bl_rna.properties[name].default_array
        for index, value in enumerate(getattr(owner, name)):
            if value != rest[index] and not bag.fcurves.find(path, index=index):
                curve, group = bag.fcurves.new(path, index=index), "Object Transforms" if owner == rig else owner.name
                curve.group = bag.groups.get(group) or bag.groups.new(group)
                curve.keyframe_points.insert(frame, value)


def _channels(rig: bpy.types.Object) -> Iterator[tuple[bpy.types.bpy_struct, str]]:
    for owner in (rig, *rig.pose.bones):
        for name in ("location", _TURNS.get(owner.rotation_mode, "rotation_euler"), "scale"):
            yield owner, name
