"""Fills a character's wardrobe: the parts that are alternatives, and the materials that vary."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import bpy
import numpy as np

from ..sim.errors import FootfallError
from ..sim.rigs.skeleton import Skeleton
from .properties.cast import highlighted
from .properties.lists import Entry, free_name
from .read.parts import shown_parts
from .read.placing import carrier_of, in_armature, is_skinned, meshes_of
from .read.rig import skeleton_of
from .read.roster import ancestors
from .read.skin import coordinates

EMPTY_HANDED = 0.25  # the chance of holding none of a hand's things
ALONE_BARE = 0.5  # the chance of none in a new group of one part
SAME_PLACE = 0.6  # share of their two boxes that two worn things have in common, if only one can be worn
FLESH = 1.5  # on a rigid hand, parts up to this much larger than the smallest are the hand itself
PALETTE = ((0.38, 0.03, 0.03), (0.04, 0.12, 0.35), (0.04, 0.14, 0.05), (0.6, 0.35, 0.04), (0.6, 0.6, 0.56))  # linear


class Rigid(NamedTuple):
    thing: bpy.types.Object
    low: np.ndarray  # (3,) the corners of its box, along its bone's axes
    high: np.ndarray


def find_alternatives(entry: Entry) -> int:
    """Group the rigid parts that cannot be worn together and are in no group yet. Returns the number of new groups."""
    armature, groups = _armature(entry), entry.wardrobe.groups
    parts, listed = [thing for thing in shown_parts(armature) if thing.type == "MESH"], _listed(entry)
    by_bone, before = defaultdict(list), len(groups)
    for thing in parts:
        is_free = thing not in listed and not is_skinned(thing, armature) and set(parts).isdisjoint(ancestors(thing))
        if is_free and thing.data.vertices and (bone := armature.data.bones.get(carrier_of(thing, armature))):
            by_bone[bone].append(_boxed(thing, armature, bone))
    fleshed = {group.name for thing in parts if is_skinned(thing, armature) for group in thing.vertex_groups}
    for bone, rigids in by_bone.items():
        if len(rigids) > 1:
            is_held = _holds(skeleton_of(armature, entry), bone)
            for things in _rivals(_accessories(rigids, bone, is_held, fleshed), is_held):
                group = add_group(entry, bone.name, things)
                if is_held:
                    group.bare = EMPTY_HANDED
                    _leave_out_what_drags(entry, group, bone.name)
    return len(groups) - before


def add_item(entry: Entry, kind: str, selected: Sequence[bpy.types.Object]) -> None:
    """A "GROUP" of the selected meshes, a "PART" in the highlighted group, a "COLOR", or a "SWATCH" in that."""
    meshes = meshes_of(_armature(entry))
    chosen, listed = [thing for thing in meshes if thing in selected], _listed(entry)
    if kind == "GROUP":
        add_group(entry, "Group", chosen).bare = ALONE_BARE * (len(chosen) == 1)
    elif kind == "COLOR":
        add_color(entry)
    elif kind == "PART":
        _list_of(entry, kind).add().part = next((thing for thing in chosen if thing not in listed), None)
    else:
        swatches = _list_of(entry, kind)
        swatches.add().color = PALETTE[(len(swatches) - 1) % len(PALETTE)]


def remove_item(entry: Entry, kind: str, index: int) -> None:
    items, wardrobe = _list_of(entry, kind), entry.wardrobe
    if index >= len(items):
        raise FootfallError(f'The wardrobe of "{entry.name}" has no such {kind.lower()}: pick one in the list')
    items.remove(index)
    wardrobe.active_group = min(wardrobe.active_group, len(wardrobe.groups) - 1)
    wardrobe.active_color = min(wardrobe.active_color, len(wardrobe.colors) - 1)
    entry.id_data.update_tag()


def _list_of(entry: Entry, kind: str) -> bpy.types.bpy_prop_collection:
    wardrobe, holder = entry.wardrobe, "group" if kind in ("GROUP", "PART") else "color"
    outer = getattr(wardrobe, f"{holder}s")
    if kind.lower() == holder:
        return outer
    if (owner := highlighted(outer, getattr(wardrobe, f"active_{holder}"))) is None:
        raise FootfallError(f'The wardrobe of "{entry.name}" has no {holder} for a {kind.lower()}: add one first')
    return owner.parts if kind == "PART" else owner.swatches


def _armature(entry: Entry) -> bpy.types.Object:
    if entry.armature is None:
        raise FootfallError(f'The character "{entry.name}" has no armature: pick one under Characters')
    return entry.armature


def _listed(entry: Entry) -> set[bpy.types.Object]:
    return {item.part for group in entry.wardrobe.groups for item in group.parts}


def add_group(entry: Entry, name: str, things: list[bpy.types.Object]) -> Entry:
    wardrobe = entry.wardrobe
    name, group = free_name(name, wardrobe.groups), wardrobe.groups.add()
    group.name, wardrobe.active_group = name, len(wardrobe.groups) - 1
    for thing in things:
        group.parts.add().part = thing
    return group


def add_color(entry: Entry) -> Entry:
    """A rule for the first of the character's materials that has none, or else for its first."""
    wardrobe = entry.wardrobe
    materials = [slot.material for thing in meshes_of(entry.armature) for slot in thing.material_slots if slot.material]
    if not materials:
        raise FootfallError(f'"{entry.name}" has no material to vary: give one of its meshes a material')
    varied = {rule.material for rule in wardrobe.colors}
    rule, wardrobe.active_color = wardrobe.colors.add(), len(wardrobe.colors) - 1
    rule.material = next((material for material in materials if material not in varied), materials[0])
    for color in PALETTE:
        rule.swatches.add().color = color
    return rule


def _leave_out_what_drags(entry: Entry, group: Entry, bone: str) -> None:
    """A crossbow that is made for aiming would plow the ground in a walk."""
    from ..sim.casting.dragging import drags  # imports numba
    from ..sim.characters import Character
    from .read.clips import clips_for

    skeleton = skeleton_of(entry.armature, entry)
    character = Character(entry.name, skeleton, clips_for(entry.id_data, entry))
    for item in group.parts:
        points = _points(item.part, skeleton.to_character @ in_armature(item.part, entry.armature))
        item.weight = 0 if drags(character, skeleton.names.index(bone), points) else 1


def _points(thing: bpy.types.Object, place: np.ndarray) -> np.ndarray:
    return coordinates(thing.data.vertices) @ place[:3, :3].T + place[:3, 3]


def _boxed(thing: bpy.types.Object, armature: bpy.types.Object, bone: bpy.types.Bone) -> Rigid:
    points = _points(thing, np.linalg.inv(bone.matrix_local) @ in_armature(thing, armature))
    return Rigid(thing, points.min(axis=0), points.max(axis=0))


def _holds(skeleton: Skeleton, bone: bpy.types.Bone) -> bool:
    """Whether it is a hand, or hangs from one and is no finger."""
    hands = {skeleton.names[arm.hand] for arm in skeleton.arms}
    digits = {skeleton.names[joint] for arm in skeleton.arms for digit in (arm.thumb, *arm.fingers) for joint in digit}
    return bone.name not in digits and not hands.isdisjoint(above.name for above in (bone, *bone.parent_recursive))


def _accessories(rigids: list[Rigid], bone: bpy.types.Bone, is_held: bool, fleshed: set[str]) -> list[Rigid]:
    """Where no skin covers a limb, its rigid parts are the body itself."""
    if bone.name in fleshed or (is_held and bone.parent.name in fleshed):
        return rigids
    sizes = np.array([np.linalg.norm(rigid.high - rigid.low) for rigid in rigids])
    return [rigid for rigid, size in zip(rigids, sizes, strict=True) if is_held and size > FLESH * sizes.min()]


def _rivals(rigids: list[Rigid], is_held: bool) -> list[list[bpy.types.Object]]:
    """Held things are rivals if they touch. Worn ones must take the same place, or hair would rival eyes."""
    labels = list(range(len(rigids)))
    for first, second in combinations(range(len(rigids)), 2):
        if _common_share(rigids[first], rigids[second]) > (0 if is_held else SAME_PLACE):
            labels = [labels[first] if label == labels[second] else label for label in labels]
    sets = ([rigid.thing for rigid, own in zip(rigids, labels, strict=True) if own == label] for label in set(labels))
    return [things for things in sets if len(things) > 1]


def _common_share(first: Rigid, second: Rigid) -> float:
    common = np.maximum(np.minimum(first.high, second.high) - np.maximum(first.low, second.low), 0).prod()
    return common and common / (sum((rigid.high - rigid.low).prod() for rigid in (first, second)) - common)
