"""The objects that may be heroes, by what carries them: a rig, or the nearest of their line that is animated."""

import math
from collections import defaultdict
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.heroes import HeroSettings
from ...sim.layout import Role
from ..animation import settings_of, strips_of
from ..write.baked import KEPT
from .curves import read_curves
from .keys import keys_digest, played_by
from .roster import Roster, ancestors, has_shape, places_of, showing_in
from .stand_ins import DOOR, WIRE, ZONE, purposes_in

_SHOWN_ONLY = ("name", "mute", "influence", "offset", "offset_factor", "eval_time", "strip_time")  # mostly keyed


class Carrier(NamedTuple):
    thing: bpy.types.Object
    is_character: bool  # a rig, or an instance of one
    is_forced: bool
    berth: float


def carriers_in(scene: bpy.types.Scene, roster: Roster) -> dict[Carrier, list[bpy.types.Object]]:
    """Each with the objects that give it its shape."""
    settings, found = scene.footfall, defaultdict[Carrier, list[bpy.types.Object]](list)
    cast = {entry.armature for entry in (*settings.characters, *settings.clips)}
    spared = places_of(scene) | {thing for thing, uses in purposes_in(scene).items() if uses & {DOOR, WIRE, ZONE}}
    for thing in filter(has_shape, showing_in(scene)):
        rig = _rig_of(thing)
        line = [thing, *ancestors(thing), *([rig, *ancestors(rig)] if rig else [])]
        said = next((one for one in line if one.footfall_hero.avoid != "AUTO"), None)
        is_forced = bool(said and said.footfall_hero.avoid == "ALWAYS")
        mover = rig or next((one for one in line if _is_animated(one) or one == said), None)
        is_ours = any("footfall_output" in one for one in line) and not (
            is_forced and said == rig and KEPT in (rig or ())
        )
        if mover is None or (said and not is_forced) or is_ours:
            continue
        is_own = rig and not cast.isdisjoint(rig.instance_collection.all_objects if rig == thing else [rig])
        is_set = any(one.footfall_kind != "NONE" for one in line) or thing in spared
        is_free = rig or (thing in roster and roster[thing].role == Role.AUTO)
        if is_forced or (is_free and not is_own and not is_set):
            found[Carrier(mover, bool(rig), is_forced, _berth_of(line))].append(thing)
    return found


def carriers_state(scene: bpy.types.Scene, roster: Roster) -> frozenset[tuple[int, str]]:
    """Changes with what moves them, as far as that is known without playing the scene. It is the same on all frames."""
    carriers = carriers_in(scene, roster)
    said = {(carrier.thing.session_uid, str(carrier[1:])) for carrier in carriers}
    movers = {one for carrier in carriers for one in (carrier.thing, *ancestors(carrier.thing))}
    targets = {getattr(tie, "target", None) for one in movers for tie in one.constraints} - {None}
    movers |= {one for target in targets for one in (target, *ancestors(target))}
    return frozenset(said | {(one.session_uid, str(_motion_of(one))) for one in movers})


def _rig_of(thing: bpy.types.Object) -> bpy.types.Object | None:
    """The armature that deforms or carries an object; or the object, if it is an instance of a character."""
    held = thing.instance_collection
    if held and not held.footfall.cast and any(one.type == "ARMATURE" for one in held.all_objects):
        return thing
    rigs = [modifier.object for modifier in thing.modifiers if modifier.type == "ARMATURE" and modifier.object]
    return next((one for one in (*rigs, *ancestors(thing)) if one.type == "ARMATURE"), None)


def _is_animated(thing: bpy.types.Object) -> bool:
    is_on_path = thing.parent and thing.parent.type == "CURVE" and thing.parent.data.animation_data
    return bool(thing.animation_data or thing.constraints or is_on_path)


def _berth_of(line: list[bpy.types.Object]) -> float:
    """The first that the artist has set."""
    berths = (one.footfall_hero.berth for one in line)
    return next((one for one in berths if not math.isclose(one, HeroSettings.berth, abs_tol=1e-6)), HeroSettings.berth)


def _motion_of(thing: bpy.types.Object) -> list:
    players = [thing, thing.data] if thing.type == "CURVE" else [thing]
    actions = sorted((action for one in players for action in played_by(one)), key=lambda action: action.session_uid)
    found: list = [keys_digest(action, slot.identifier) for action in actions for slot in action.slots]
    for item in (*thing.constraints, *strips_of(thing)):
        found.append({name: value for name, value in settings_of(item).items() if name not in _SHOWN_ONLY})
    found += [getattr(getattr(tie, "target", None), "session_uid", 0) for tie in thing.constraints]
    if not thing.animation_data:
        found.append([row[:] for row in thing.matrix_basis])
    return found + [curve.tolist() for curve in read_curves(thing, np.eye(4))]
