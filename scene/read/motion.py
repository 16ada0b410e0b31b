"""What may move an object, as far as that is known without playing the scene."""

from collections.abc import Callable, Iterable, Iterator

import bpy
import numpy as np

from ..animation import curves_under, settings_of, strips_of
from .curves import read_curves
from .keys import keys_digest, played_by
from .roster import ancestors
from .tracks import track_digest

_OWN_TRANSFORMS = ("location", "rotation_euler", "rotation_quaternion", "scale")
_TRANSFORMS = (*_OWN_TRANSFORMS, *(f"delta_{path}" for path in _OWN_TRANSFORMS), "rotation_axis_angle")
_PLACING = (*_TRANSFORMS, "constraints", "modifiers", "pose", '["')  # keys that may move it
_TIMED_TIES = ("ACTION", "CAMERA_SOLVER", "FOLLOW_TRACK", "OBJECT_SOLVER", "TRANSFORM_CACHE")
_SHOWN_ONLY = ("name", "mute", "influence", "strip_time")  # of a strip
_OWN_PARENTINGS = ("BONE", "VERTEX", "VERTEX_3")


def is_animated(thing: bpy.types.Object) -> bool:
    """Whether it may do more than follow its parent."""
    return bool(thing.animation_data or thing.constraints or _is_on_path(thing) or is_dynamic(thing))


def is_hung(thing: bpy.types.Object) -> bool:
    """Whether it follows a bone or vertices, and not the whole of its parent."""
    return thing.parent is not None and thing.parent_type in _OWN_PARENTINGS


def is_dynamic(thing: bpy.types.Object) -> bool:
    """Whether it is a rigid body that physics moves on some frame."""
    body = thing.rigid_body
    if body is None or body.type != "ACTIVE":
        return False
    return not body.kinematic or bool(curves_under(thing, "rigid_body.kinematic"))


def is_physical(thing: bpy.types.Object) -> bool:
    """Whether it is such a body, or follows one."""
    return any(map(is_dynamic, leaders_of(thing)))


def is_timed(thing: bpy.types.Object) -> bool:
    """Whether where it is may depend on the frame."""
    return any(map(_is_timed_itself, leaders_of(thing)))


def leaders_of(thing: bpy.types.Object) -> list[bpy.types.Object]:
    """An object, its parent, the targets of its constraints and drivers, and then theirs."""
    found = [thing]
    for one in found:
        found += [leader for leader in dict.fromkeys(_followed_by(one)) if leader and leader not in found]
    return found


def unkeyed_transforms(thing: bpy.types.Object) -> list[float | None]:
    values: dict[str, list[float | None]] = {path: [*getattr(thing, path)[:]] for path in _TRANSFORMS}
    for curve in curves_under(thing):
        if curve.array_index < len(values.get(curve.data_path, ())):
            values[curve.data_path][curve.array_index] = None
    return [value for channels in values.values() for value in channels]


def motion_states(scene: bpy.types.Scene, things: Iterable[bpy.types.Object]) -> dict[bpy.types.Object, int]:
    """For each, a number that changes with what moves it, and is the same on all frames."""
    known: dict[bpy.types.Object, int] = {}

    def state_of(thing: bpy.types.Object) -> int:
        if thing not in known:
            known[thing] = hash(str(_motion_of(thing)))
        return known[thing]

    lines = {thing: leaders_of(thing) for thing in things}
    physical = {thing for thing, line in lines.items() if any(map(is_dynamic, line))}
    world = _world_state(scene, state_of) if physical else 0
    return {thing: hash((*map(state_of, line), world * (thing in physical))) for thing, line in lines.items()}


def is_in_physics(thing: bpy.types.Object) -> bool:
    """Whether it may push or hold a rigid body."""
    return bool(thing.rigid_body or thing.rigid_body_constraint or (thing.field and thing.field.type != "NONE"))


def _followed_by(thing: bpy.types.Object) -> Iterator[bpy.types.Object | None]:
    yield thing.parent
    for tie in thing.constraints:
        yield from (getattr(holder, "target", None) for holder in (tie, *getattr(tie, "targets", ())))
    for curve in _own_drivers(thing):
        targets = (target.id for variable in curve.driver.variables for target in variable.targets)
        yield from (target for target in targets if isinstance(target, bpy.types.Object))


def _own_drivers(thing: bpy.types.Object) -> list[bpy.types.FCurve]:
    """Without those of bones, of which a character may have hundreds."""
    drivers = thing.animation_data.drivers if thing.animation_data else ()
    return [curve for curve in drivers if not curve.data_path.startswith("pose")]


def _is_on_path(thing: bpy.types.Object) -> bool:
    return bool(thing.parent and thing.parent.type == "CURVE" and thing.parent.data.animation_data)


def _is_timed_itself(thing: bpy.types.Object) -> bool:
    is_keyed = any(curve.data_path.startswith(_PLACING) for curve in curves_under(thing))
    is_path = thing.type == "CURVE" and thing.data.use_path and bool(curves_under(thing.data, "eval_time"))
    is_tied = any(tie.type in _TIMED_TIES for tie in thing.constraints)
    return is_keyed or is_path or is_tied or is_dynamic(thing)


def _motion_of(thing: bpy.types.Object) -> list:
    players = [thing, thing.data] if thing.type == "CURVE" else [thing]
    actions = sorted((action for one in players for action in played_by(one)), key=lambda action: action.session_uid)
    found: list = [keys_digest(action, slot.identifier) for action in actions for slot in action.slots]
    curves = [] if thing.type == "ARMATURE" else [curve for one in players for curve in curves_under(one)]
    found += [(curve.extrapolation, [settings_of(modifier) for modifier in curve.modifiers]) for curve in curves]
    found += [track_digest(thing, curve.data_path) for curve in _own_drivers(thing)]
    for strip in strips_of(thing):
        found.append({name: value for name, value in settings_of(strip).items() if name not in _SHOWN_ONLY})
    found += _unkeyed(thing, *thing.constraints, thing.rigid_body, thing.rigid_body_constraint, thing.field)
    found += [[one and one.session_uid for one in _followed_by(thing)], thing.parent_bone]
    found += [unkeyed_transforms(thing), [row[:] for row in thing.matrix_parent_inverse]]
    return found + [curve.tolist() for curve in read_curves(thing, np.eye(4))]


def _unkeyed(owner: bpy.types.ID, *items: bpy.types.bpy_struct | None) -> list[dict[str, object]]:
    """The settings of some parts of a datablock, but for names and for those that keys change."""
    present = [item for item in items if item and getattr(item, "type", "") != "NONE"]
    keyed = {curve.data_path.rpartition(".")[2] for curve in curves_under(owner)} if present else set()
    left_out = keyed | {"name"}
    return [{name: value for name, value in settings_of(item).items() if name not in left_out} for item in present]


def _world_state(scene: bpy.types.Scene, state_of: Callable[[bpy.types.Object], int]) -> int:
    if (world := scene.rigidbody_world) is None:
        return 0
    cache, gravity = world.point_cache, track_digest(scene, "gravity") or scene.gravity[:]
    said = _unkeyed(scene, world, world.effector_weights), track_digest(scene, "rigidbody_world")
    members = {*(world.collection.all_objects if world.collection else ()), *filter(is_in_physics, scene.objects)}
    bodies = frozenset(state_of(one) for member in members for one in (member, *ancestors(member)))
    return hash((str((said, cache.frame_start, cache.frame_end, scene.use_gravity, gravity)), bodies))
