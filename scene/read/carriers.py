"""The objects that may be heroes or movers, by what carries them: a rig, or the nearest animated one of their line."""

import math
from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

import bpy

from ...sim.heroes import HeroSettings
from ...sim.layout import Role
from ..write.baked import KEPT
from .motion import is_animated, is_hung, is_timed
from .roster import SOLID_ROLES, Roster, ancestors, has_keyed_visibility, has_shape, is_skinned, places_of, showing_in
from .stand_ins import DOOR, WIRE, ZONE, purposes_in

TREAD = "footfall_tread"  # the custom property of an escalator's step


class Carrier(NamedTuple):
    thing: bpy.types.Object
    is_character: bool  # a rig, or an instance of one
    is_forced: bool
    berth: float


class Group(NamedTuple):
    """Of objects that move as one, and show on the same frames."""

    carrier: bpy.types.Object
    blinker: bpy.types.Object | None  # the carrier, if its visibility is keyed. Its children do not vanish with it
    is_played: bool  # it may differ from frame to frame
    is_loose: bool  # it is a mover even if it does not


def groups_in(
    scene: bpy.types.Scene, roster: Roster, loose: Set[bpy.types.Object] = frozenset()
) -> dict[Group, list[bpy.types.Object]]:
    """Those that may be movers, each with the objects that give it its shape."""
    cast = {entry.armature for entry in (*scene.footfall.characters, *scene.footfall.clips)}
    found, timed = defaultdict[Group, list[bpy.types.Object]](list), dict[bpy.types.Object, bool]()
    for thing in (thing for thing, use in roster.items() if use.role in SOLID_ROLES):
        line = [thing, *ancestors(thing)]
        carrier = next((one for one in line if is_animated(one) or is_hung(one) or one in loose), None)
        if carrier is None or any(one in cast or "footfall_output" in one for one in line):
            continue
        if carrier not in timed:
            timed[carrier] = is_timed(carrier) or any(one.parent_type.startswith("VERTEX") for one in line)
        avoid = next((said for one in line if (said := one.footfall_hero.avoid) != "AUTO"), "AUTO")
        blinker = thing if avoid == "AUTO" and has_keyed_visibility(thing) else None
        is_played, is_loose = avoid == "AUTO" and (timed[carrier] or bool(blinker)), not loose.isdisjoint(line)
        if avoid != "ALWAYS" and (is_played or is_loose):
            found[Group(carrier, blinker, is_played, is_loose)].append(thing)
    return found


def is_tread(thing: bpy.types.Object) -> bool:
    return TREAD in thing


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
        mover = rig or next((one for one in line if is_animated(one) or one == said), None)
        is_ours = any("footfall_output" in one for one in line) and not (
            is_forced and said == rig and KEPT in (rig or ())
        )
        if mover is None or (said and not is_forced) or is_ours or any(map(is_tread, line)):
            continue
        is_own = rig and not cast.isdisjoint(rig.instance_collection.all_objects if rig == thing else [rig])
        is_set = any(one.footfall_kind != "NONE" for one in line) or thing in spared
        role = roster[thing].role if thing in roster else None
        is_free = role == Role.AUTO or (rig and (role not in SOLID_ROLES or is_skinned(thing)))
        if is_forced or (is_free and not is_own and not is_set):
            found[Carrier(mover, bool(rig), is_forced, _berth_of(line))].append(thing)
    return found


def _rig_of(thing: bpy.types.Object) -> bpy.types.Object | None:
    """The armature that deforms or carries an object; or the object, if it is an instance of a character."""
    held = thing.instance_collection
    if held and not held.footfall.cast and any(one.type == "ARMATURE" for one in held.all_objects):
        return thing
    rigs = [modifier.object for modifier in thing.modifiers if modifier.type == "ARMATURE" and modifier.object]
    return next((one for one in (*rigs, *ancestors(thing)) if one.type == "ARMATURE"), None)


def _berth_of(line: list[bpy.types.Object]) -> float:
    """The first that the artist has set."""
    berths = (one.footfall_hero.berth for one in line)
    return next((one for one in berths if not math.isclose(one, HeroSettings.berth, abs_tol=1e-6)), HeroSettings.berth)
