"""The values of keyed and driven properties on each frame, and what those depend on."""

from collections.abc import Sequence

import bpy
import numpy as np

from ..animation import curves_under, settings_of, strips_of
from .cameras import shot_cuts
from .stage import STAGE_NAME, new_stage

_TRANSFORMS = ("location", "rotation_euler", "rotation_quaternion", "scale")


def read_tracks(scene: bpy.types.Scene, owner: bpy.types.ID, paths: Sequence[str]) -> np.ndarray:
    """(paths, frames). A copy of their owner is played, which leaves the playhead and unkeyed changes alone."""
    with new_stage() as stage:
        stage.made.append(twin := owner.copy())
        player = twin if owner == scene else stage.scene
        if owner == scene:
            _empty(twin)
        else:
            player.render.fps, player.render.fps_base = scene.render.fps, scene.render.fps_base
            player.collection.objects.link(twin)
            twin.hide_viewport = False
        player.frame_set(scene.frame_start)
        depsgraph, rows = player.view_layers[0].depsgraph, []
        for frame in range(scene.frame_start, scene.frame_end + 1):
            player.frame_current = frame
            depsgraph.update()
            rows.append([twin.evaluated_get(depsgraph).path_resolve(path) for path in paths])
    return np.array(rows, float).T


def is_dead(driver: bpy.types.Driver) -> bool:
    """Whether it is broken, or needs Python in a file that may run none."""
    needs_python = driver.type == "SCRIPTED" and not driver.is_simple_expression
    return not driver.is_valid or (needs_python and bpy.app.autoexec_fail)


def track_digest(owner: bpy.types.ID, path: str, seen: frozenset[tuple[int, str]] = frozenset()) -> list:
    """The same on every frame. It is empty if nothing animates the paths that begin so."""
    if not hasattr(owner, "animation_data") or (place := (owner.session_uid, path)) in seen:
        return []
    curves = curves_under(owner, path)
    found: list = [_curve_digest(curve, seen | {place}) for curve in curves]
    if curves and strips_of(owner):
        found += [track.mute for track in owner.animation_data.nla_tracks]
        found += [settings_of(strip) | {"strip_time": 0, "influence": 0} for strip in strips_of(owner)]
    return found


def cameras_digest(scene: bpy.types.Scene) -> list:
    """Of where the shot's cameras are and how much they see, on every frame."""
    lenses = ("lens", "ortho_scale", "sensor_width")
    return [
        [frame, transform_digest(camera), [property_digest(camera.data, name) for name in lenses if camera.data]]
        for frame, camera in shot_cuts(scene)
    ]


def _empty(twin: bpy.types.Scene) -> None:
    twin.name = STAGE_NAME
    for held in (twin.collection.children, twin.collection.objects):
        for member in list(held):
            held.unlink(member)


def _curve_digest(curve: bpy.types.FCurve, seen: frozenset[tuple[int, str]]) -> list:
    keys = [
        (key.co[:], key.handle_left[:], key.handle_right[:], key.interpolation, key.easing)
        for key in curve.keyframe_points
    ]
    found = [keys, curve.mute, curve.extrapolation, [settings_of(modifier) for modifier in curve.modifiers]]
    if driver := curve.driver:
        found += [driver.type, driver.expression]
        for variable in driver.variables:
            found += [variable.name, variable.type]
            found += [_target_digest(variable, target, seen) for target in variable.targets if target.id]
    return found


def _target_digest(
    variable: bpy.types.DriverVariable, target: bpy.types.DriverTarget, seen: frozenset[tuple[int, str]]
) -> list:
    if variable.type == "SINGLE_PROP":
        return property_digest(target.id, target.data_path, seen)
    found = transform_digest(target.id, target.bone_target, seen)
    return [target.transform_type, target.transform_space, target.bone_target, *found]


def transform_digest(thing: bpy.types.ID, bone: str = "", seen: frozenset[tuple[int, str]] = frozenset()) -> list:
    """Of an object and its parents, and a bone of theirs. It is the same on every frame."""
    found = []
    while isinstance(thing, bpy.types.Object):
        bones = [thing.pose.bones[bone]] if thing.pose and bone in thing.pose.bones else []
        paths = [mover.path_from_id(name) for mover in (thing, *bones) for name in _TRANSFORMS]
        found += [property_digest(thing, path, seen) for path in paths]
        thing = thing.parent
    return found


def property_digest(owner: bpy.types.ID, path: str, seen: frozenset[tuple[int, str]] = frozenset()) -> list:
    whole = path.rstrip("]0123456789").removesuffix("[") if path[-2:-1].isdecimal() else path  # without its index
    if track := track_digest(owner, whole, seen):
        return track
    try:
        return [] if path.startswith("frame_") else np.ravel(np.array(owner.path_resolve(path), float)).tolist()
    except (ValueError, TypeError):  # the driver is broken too
        return []
