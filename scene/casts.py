"""Edits a crowd's cast, finds a profile for a character, and puts the characters' own objects out of sight."""

import math
from dataclasses import replace

import bpy

from ..sim.cast_settings import BUILT_IN
from ..sim.casting.actors import HEADROOM_SLACK, SQUEEZE
from ..sim.errors import FootfallError
from ..sim.profiles import ADULT, HORSE
from ..sim.shot import Actor
from .characters import add_character
from .profiles import add_profile
from .properties.cast import castable, is_built_in
from .properties.lists import Entry
from .properties.profile import copy_body
from .read.cast import cast_characters, own_actor, profile_of
from .read.parts import objects_of, on_show
from .read.placing import instanced_in
from .read.roster import view_layer_of

STOREROOM = "Footfall Characters"
MUCH_SMALLER = 0.6  # a body under this share of a profile's headroom gets a profile of its own
CENTIMETRES = 100


def key_named(scene: bpy.types.Scene, name: str) -> int:
    """Of an armature, which becomes a character if it is none yet, or else of a character or a built-in figure."""
    keys = {own: key for key, own in reversed(castable(scene).items())}
    thing = bpy.data.objects.get(name)
    if name in keys and (thing is None or thing.type != "ARMATURE"):
        return keys[name]
    return add_character(scene, name).key


def add_actor(crowd: Entry, key: int) -> Entry:
    """The user's own characters keep their build until they are given a variation."""
    if any(line.key == key for line in crowd.cast):
        name = castable(crowd.id_data)[key]
        raise FootfallError(f'"{name}" is already in the cast of "{crowd.name}": raise its Weight to see more of it')
    line = crowd.cast.add()
    line.key, crowd.active_actor = key, len(crowd.cast) - 1
    if not is_built_in(key):
        line.build_spread = 0
    return line


def next_to_cast(crowd: Entry) -> int:
    """The first character that the cast lacks."""
    listed = {line.key for line in crowd.cast}
    return next((key for key in castable(crowd.id_data) if key not in listed), BUILT_IN)


def fit_profile(crowd: Entry) -> None:
    """Give a crowd of the user's characters alone a profile that suits them, unless it has one."""
    if crowd.cast and not any(is_built_in(line.key) for line in crowd.cast):
        actors = [own_actor(crowd.id_data, entry) for entry in cast_characters(crowd)]
        sizes = {name: max(getattr(actor, name) for actor in actors) for name in ("height", "radius", "length")}
        if not _suits(profile_of(crowd), largest := replace(max(actors, key=lambda actor: actor.radius), **sizes)):
            crowd.profile_key = profile_for(crowd.id_data, largest).key


def profile_for(scene: bpy.types.Scene, actor: Actor) -> Entry:
    """The first profile that suits a body, or else a new one of its size. One on four legs climbs no ladder."""
    if profile := next((profile for profile in scene.footfall.profiles if _suits(profile, actor)), None):
        return profile
    radius, height = (math.ceil(CENTIMETRES * length) / CENTIMETRES for length in (actor.radius, actor.height))
    like, profile = (HORSE if actor.length else ADULT).body, add_profile(scene, actor.name)
    copy_body(like, profile)
    profile.radius, profile.height = radius, HEADROOM_SLACK * height
    profile.step_up = profile.step_down = like.step_up * max(height / like.height, 1)
    return profile


def _suits(profile: Entry, actor: Actor) -> bool:
    is_tall_enough = MUCH_SMALLER * profile.height <= actor.height <= HEADROOM_SLACK * profile.height
    is_wide_enough = actor.radius <= SQUEEZE * profile.radius
    is_able = profile.step_up >= ADULT.body.step_up * actor.height / ADULT.body.height / 2
    return is_tall_enough and is_wide_enough and is_able and profile.ladder != bool(actor.length)


def put_away(scene: bpy.types.Scene) -> int:
    """Move the characters into a collection that the view layer excludes, and return how many were on show."""
    entries, top = on_show(scene), view_layer_of(scene).layer_collection
    things = {thing for entry in entries for thing in objects_of(entry.armature)}
    things |= {thing for thing in scene.objects if things.intersection(instanced_in(thing))}
    store = next((layer for layer in top.children if layer.name.startswith(STOREROOM)), None)
    if store is None:
        scene.collection.children.link(collection := bpy.data.collections.new(STOREROOM))
        store = top.children[collection.name]
    for layer in _layers(top):
        held = things.intersection(layer.collection.objects) if layer != store else set()
        if held and (layer.collection.library or layer.collection.override_library):
            layer.exclude = True
            continue
        for thing in held:
            if thing not in store.collection.objects.values():
                store.collection.objects.link(thing)
            layer.collection.objects.unlink(thing)
    store.exclude = True
    return len(entries)


def _layers(layer: bpy.types.LayerCollection) -> list[bpy.types.LayerCollection]:
    return [layer, *(inner for child in layer.children for inner in _layers(child))]
