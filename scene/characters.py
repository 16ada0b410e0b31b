"""Adds characters to a scene's list, corrects them, and reads them."""

import bpy

from ..sim.characters import FIRST_OWN_KEY, Character
from ..sim.errors import FootfallError
from ..sim.rigs.measures import Measures, measure
from ..sim.rigs.skeleton import Skeleton
from .clips import list_actions
from .properties.character import set_mapping
from .properties.lists import Entry, add_to
from .read.clips import clips_for
from .read.placing import instanced_in
from .read.rig import detected, size_of_rig, skeleton_of
from .read.roster import ancestors
from .units import length_text
from .wardrobe import find_alternatives

HEIGHTS = 0.05, 12  # m: the least and the most that a character can be meant to measure


def add_character(scene: bpy.types.Scene, armature_name: str) -> Entry:
    """The entry of an armature, or of that of a mesh, parent or instance. One that is listed already is reused."""
    thing = scene.objects.get(armature_name) or bpy.data.objects.get(armature_name)
    if thing is None:
        raise FootfallError(f'There is no object named "{armature_name}": name an armature, or a mesh that it moves')
    armature, settings = armature_for(thing), scene.footfall
    for index, entry in enumerate(settings.characters):
        if entry.armature == armature:
            settings.active_character = index
            return entry
    mapping = detected(armature)
    entry = add_to(scene, "character", armature.name)
    entry.key, entry.armature = new_key(scene), armature
    set_mapping(entry, mapping)
    list_actions(scene, armature)
    find_alternatives(entry)
    return entry


def new_key(scene: bpy.types.Scene) -> int:
    scene.footfall.characters_added += 1
    return FIRST_OWN_KEY + scene.footfall.characters_added - 1


def armature_for(thing: bpy.types.Object) -> bpy.types.Object:
    """The object itself, the armature that moves it, or the largest that it holds."""
    if "footfall_output" in thing:
        raise FootfallError(f'"{thing.name}" is part of a bake: pick the armature that it was made from')
    movers = [modifier.object for modifier in thing.modifiers if modifier.type == "ARMATURE" and modifier.object]
    held = [*thing.children_recursive, *instanced_in(thing)]
    held.sort(key=lambda other: -len(other.data.bones) if other.type == "ARMATURE" else 0)
    for other in (thing, *movers, *ancestors(thing), *held):
        if other.type == "ARMATURE":
            return other
    raise FootfallError(f'"{thing.name}" has no armature: rig it, or pick a character that is skinned to an armature')


def armature_of(entry: Entry) -> bpy.types.Object:
    """An armature that was deleted in the viewport lives on in its entry, but in no collection."""
    if not entry.armature or not entry.armature.users_collection:
        raise FootfallError(
            f'The armature of the character "{entry.name}" was deleted: pick another under Characters, or remove it'
        )
    return entry.armature


def read_character(scene: bpy.types.Scene, entry: Entry) -> Character:
    skeleton = skeleton_of(armature_of(entry), entry)
    _check_size(scene, entry, skeleton)
    return Character(entry.name, skeleton, clips_for(scene, entry))


def measures_of(scene: bpy.types.Scene, entry: Entry) -> Measures:
    """As its armature is scaled now, and with the speed and radius that the user has set."""
    character = read_character(scene, entry)
    walks, runs = (
        [clip.speed for clip in character.clips if clip.role == role and clip.speed > 0] for role in ("WALK", "RUN")
    )
    found = measure(character.skeleton, size_of_rig(entry.armature, character.skeleton), walks, runs)
    return found._replace(speed=entry.speed or found.speed, radius=entry.radius or found.radius)


def _check_size(scene: bpy.types.Scene, entry: Entry, skeleton: Skeleton) -> None:
    height = skeleton.height * size_of_rig(entry.armature, skeleton)
    if not HEIGHTS[0] <= height <= HEIGHTS[1]:
        raise FootfallError(
            f'The character "{entry.name}" is {length_text(scene, height)} tall: '
            f'scale its armature "{entry.armature.name}" to the size that it should have'
        )
