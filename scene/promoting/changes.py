"""Tells which people of a bake an animator has changed, by a digest of their keys. It imports no numba."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import bpy
import numpy as np

from ..write.baked import AGENT, CROWD_KEY, KEPT, LEDGER, ORDINAL

PROP, HANDLERS = "footfall_prop", "footfall_handlers"  # on a prop: the object that it stands in for, and who has it
_PLACING = [
    kind + name for kind in ("", "delta_") for name in ("location", "rotation_euler", "rotation_quaternion", "scale")
]

Person: TypeAlias = tuple[int, int]  # a crowd's key and an ordinal
Known: TypeAlias = Mapping[int, Mapping[tuple[str, int], int]]  # each `curve_digest`, by Action's id, path and index


class Baked(NamedTuple):
    """One person of a bake."""

    number: str  # the rig's key in the ledger
    rig: bpy.types.Object  # an armature; or the empty of a skinned person, or of all instances
    bodies: dict[str, bpy.types.Object]  # by their keys in the ledger: meshes, and props


def seal(scene: bpy.types.Scene, ledger: str, people: Sequence[Sequence[bpy.types.Object]], known: Known) -> None:
    """Note whose each object of a new bake is, and how it was made. Each person is an armature and then the rest."""
    owners = [number for number, person in enumerate(people) for _ in person[1:]]
    digests = np.array([_digest(thing, None, known) for person in people for thing in person[:1]], np.uint32)
    others = np.array([_digest(thing, person[0], known) for person in people for thing in person[1:]], np.uint32)
    scene[ledger]["seals"] = {
        "owners": np.array(owners, np.int32).tobytes(),
        "rigs": digests.tobytes(),
        "bodies": others.tobytes(),
    }


def baked_people(scene: bpy.types.Scene, ledger: str = LEDGER) -> list[Baked]:
    """Those who have not been deleted. A prop of the scene's is listed with all who handle it."""
    if ledger not in scene or "seals" not in scene[ledger]:
        return []
    owners = _sealed(scene, ledger, "owners").tolist()
    owned, handled = defaultdict[int, dict](dict), defaultdict[int | None, dict](dict)
    for key, thing in scene[ledger]["bodies"].items():
        if thing and int(key) < len(owners):
            for row in thing.get(HANDLERS, ()):
                handled[row][key] = thing
            owned[owners[int(key)]] |= {} if HANDLERS in thing and not _is_changed(scene, ledger, key) else {key: thing}
    rigs = ((key, rig) for key, rig in scene[ledger]["rigs"].items() if rig and rig.users > 1)
    return [Baked(key, rig, owned[int(key)] | handled[rig.get(AGENT)]) for key, rig in rigs if KEPT not in rig]


def individuals(people: Sequence[Baked]) -> dict[Person, Baked]:
    """Those with objects of their own, which leaves out the holders of instances and of props."""
    return {(person.rig[CROWD_KEY], person.rig[ORDINAL]): person for person in people if ORDINAL in person.rig}


def has_bones(rig: bpy.types.Object) -> bool:
    return rig.type == "ARMATURE"


def changed_people(scene: bpy.types.Scene) -> list[Baked]:
    """Those whose keys, drivers, NLA tracks, constraints or offsets are not as the bake made them."""
    if not (people := baked_people(scene)):
        return []
    rigs, bodies, owners = (_sealed(scene, LEDGER, kind) for kind in ("rigs", "bodies", "owners"))
    return [
        person
        for person in people
        if _digest(person.rig) != rigs[int(person.number)]
        or any(
            owners[int(key)] == int(person.number) and _digest(thing, person.rig) != bodies[int(key)]
            for key, thing in person.bodies.items()
        )
    ]


def _is_changed(scene: bpy.types.Scene, ledger: str, key: str) -> bool:
    return _digest(scene[ledger]["bodies"][key]) != _sealed(scene, ledger, "bodies")[int(key)]


def _sealed(scene: bpy.types.Scene, ledger: str, kind: str) -> np.ndarray:
    return np.frombuffer(scene[ledger]["seals"][kind], np.uint32)


def _digest(thing: bpy.types.Object, rig: bpy.types.Object | None = None, known: Known | None = None) -> int:
    """Names and selections play no part. An Action that a mesh shares with its `rig` is read with that."""
    animation, bones = thing.animation_data, thing.pose.bones if thing.pose else ()
    counts = [len(thing.constraints), sum(len(bone.constraints) for bone in bones)]
    counts += [len(animation.nla_tracks), len(animation.drivers)] if animation else [0, 0]
    action = animation and animation.action
    is_own = action and not (rig and rig.animation_data and rig.animation_data.action == action)
    curves = curves_in(action) if is_own else []
    own = known.get(action.session_uid, {}) if known and is_own else {}
    for curve in curves:
        counts.append(own.get((curve.data_path, curve.array_index)) or _read_digest(curve))
        counts.append(curve.mute + 2 * len(curve.modifiers))
    is_driven = animation and (animation.nla_tracks or animation.drivers)
    digest = 0 if is_driven else zlib.crc32(_unkeyed_placing(thing, curves).data)
    return zlib.crc32(np.array(counts, np.uint32).data, digest)


def curve_digest(points: np.ndarray, interpolations: np.ndarray) -> int:
    """Of keys (K, 2). Reading them back from Blender would take a third of a bake's time."""
    return zlib.crc32(interpolations.astype(np.uint8).data, zlib.crc32(np.ascontiguousarray(points, np.float32).data))


def _read_digest(curve: bpy.types.FCurve) -> int:
    keys = curve.keyframe_points
    points, kinds = np.empty(2 * len(keys), np.float32), np.empty(len(keys), np.int32)
    keys.foreach_get("co", points)
    keys.foreach_get("interpolation", kinds)
    return curve_digest(points, kinds)


def _unkeyed_placing(thing: bpy.types.Object, curves: list[bpy.types.FCurve]) -> np.ndarray:
    """A bake keys only what varies, so one who sits stays where they are dragged to."""
    keyed = {(path, curve.array_index) for curve in curves if (path := curve.data_path) in _PLACING}
    channels = ((name, *channel) for name in _PLACING for channel in enumerate(getattr(thing, name)))
    return np.array([value for name, index, value in channels if (name, index) not in keyed], np.float32)


def curves_in(action: bpy.types.Action) -> list[bpy.types.FCurve]:
    strips = (strip for layer in action.layers for strip in layer.strips)
    return [curve for strip in strips for bag in strip.channelbags for curve in bag.fcurves]
