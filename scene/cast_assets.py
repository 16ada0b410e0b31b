"""A crowd's cast as a collection asset. Blender brings all that the collection points at into another file."""

import bpy

from ..sim.errors import FootfallError
from .characters import armature_of, new_key
from .crowd_profiles import drop_spare_profiles, fit_profile
from .properties.generated import copy_list, copy_stored
from .properties.lists import Entry
from .properties.saved_cast import CAST_SETTINGS
from .read.cast import cast_characters, is_played
from .read.parts import objects_of

ASSET_TAG = "Footfall Cast"
UNSEEN = "footfall_unseen"  # on the collection in a cast that holds what its characters and clips need
IN_USE = "footfall_casts"  # on the scene: Blender drops a collection that nothing points at when it saves


def saved_casts() -> list[bpy.types.Collection]:
    return [collection for collection in bpy.data.collections if collection.footfall.cast]


def cast_named(name: str, active: bpy.types.Object | None) -> bpy.types.Collection:
    """With no name, the cast that the active object instances, or else the file's only one."""
    casts = saved_casts()
    if name:
        found = [cast for cast in casts if cast.name_full == name] or [cast for cast in casts if cast.name == name]
    else:
        found = [cast for cast in casts if active and active.instance_collection == cast] or casts
    if not casts:
        raise FootfallError("This file has no saved cast: append or link one, or drag it in from the Asset Browser")
    if len(found) != 1:
        cause = f'There is no saved cast named "{name}"' if name else "This file has several saved casts"
        raise FootfallError(f"{cause}: name one of {', '.join(cast.name_full for cast in casts)}")
    return found[0]


def save_cast(crowd: Entry, name: str) -> bpy.types.Collection:
    """A local cast of that name is saved over. The characters' objects stay in their own collections too."""
    scene, name, characters = crowd.id_data, name or f"{crowd.name} Cast", cast_characters(crowd)
    things = dict.fromkeys(thing for entry in characters for thing in objects_of(armature_of(entry)))
    earlier = (cast for cast in saved_casts() if cast.name == name and cast.library is None)
    collection = next(earlier, None) or bpy.data.collections.new(name)
    for thing in set(collection.objects).difference(things):
        collection.objects.unlink(thing)
    for thing in things.keys() - set(collection.objects):
        collection.objects.link(thing)
    saved = collection.footfall
    _copy_cast(crowd, saved)
    if not saved.cast:
        saved.cast.add()  # the built-in one
    copy_list(characters, saved.characters)
    copy_list([clip for clip in scene.footfall.clips if is_played(clip, characters)], saved.clips)
    _hold_unseen(collection)
    collection.asset_mark()
    if ASSET_TAG not in collection.asset_data.tags:
        collection.asset_data.tags.new(ASSET_TAG)
    collection.asset_data.description = "A Footfall cast: bring it into a file, then pick it under Use Cast"
    if things and not bpy.app.background:
        collection.asset_generate_preview()
    return collection


def _hold_unseen(cast: bpy.types.Collection) -> None:
    """Blender puts objects that come along in no collection into the scene: here, clips' rigs and bones' shapes."""
    rigs = {entry.armature for entry in (*cast.footfall.characters, *cast.footfall.clips) if entry.armature}
    shapes = {bone.custom_shape for rig in rigs if rig.pose for bone in rig.pose.bones}
    bpy.data.batch_remove([child for child in cast.children if UNSEEN in child])
    if things := (rigs | shapes) - {None, *cast.objects}:
        cast.children.link(holder := bpy.data.collections.new(f"{cast.name} Helpers"))
        holder[UNSEEN] = holder.hide_viewport = holder.hide_render = True
        for thing in things:
            holder.objects.link(thing)


def use_cast(crowd: Entry, collection: bpy.types.Collection) -> None:
    """Characters and clips that the scene lists already take the saved settings."""
    scene, saved = crowd.id_data, collection.footfall
    if lost := next((entry.name for entry in saved.characters if not entry.armature), None):
        raise FootfallError(f'The armature of "{lost}" is missing from the cast "{collection.name}": save it again')
    keys = {entry.key: _use_character(scene, entry) for entry in saved.characters}
    for clip in saved.clips:
        _use_clip(scene, clip, keys)
    _copy_cast(saved, crowd)
    for line in crowd.cast:
        line.key = keys.get(line.key, line.key)
    crowd.active_actor = 0
    used = dict.fromkeys((*scene.get(IN_USE, {}).values(), collection))
    scene[IN_USE] = {str(index): cast for index, cast in enumerate(used) if cast}
    fit_profile(crowd)
    drop_spare_profiles(scene)


def _copy_cast(source: Entry, target: Entry) -> None:
    copy_list(source.cast, target.cast)
    for name in CAST_SETTINGS:
        setattr(target, name, getattr(source, name))


def _use_character(scene: bpy.types.Scene, saved: Entry) -> int:
    """Returns its key in the scene."""
    entries = scene.footfall.characters
    entry = next((entry for entry in entries if entry.armature == saved.armature), None)
    key, entry = (entry.key, entry) if entry else (new_key(scene), entries.add())
    copy_stored(saved, entry)
    entry.key = key
    return key


def _use_clip(scene: bpy.types.Scene, saved: Entry, keys: dict[int, int]) -> None:
    clips, identity = scene.footfall.clips, (saved.name, saved.action, saved.armature)
    same = (index for index, clip in enumerate(clips) if (clip.name, clip.action, clip.armature) == identity)
    index = next(same, None)
    clip = clips.add() if index is None else clips[index]
    given, clip.digest = clip.character_keys, ""  # with no digest, a change is not taken for the user's edit
    copy_stored(saved, clip)
    clip.character_keys = given | {keys[key] for key in saved.character_keys if key in keys}
