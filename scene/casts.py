"""Edits a crowd's cast, and puts the characters' own objects out of sight."""

import bpy
import numpy as np
from mathutils import Vector

from ..sim.cast_settings import BUILT_IN
from ..sim.errors import FootfallError
from ..sim.progress import Work
from .characters import adding_character
from .objects import cursor_of
from .properties.cast import castable, is_built_in
from .properties.lists import Entry
from .read.parts import objects_of, on_show
from .read.placing import instanced_in, meshes_of
from .read.roster import view_layer_of
from .units import metres_per_unit

STOREROOM = "Footfall Characters"
ROW_ROOM = 1.5  # m between a line-up and a character's own objects


def key_named(scene: bpy.types.Scene, name: str) -> Work[int]:
    """Of an armature, which becomes a character if it is none yet, or else of a character or a built-in figure."""
    keys = {own: key for key, own in reversed(castable(scene).items())}
    thing = bpy.data.objects.get(name)
    if name in keys and (thing is None or thing.type != "ARMATURE"):
        return keys[name]
    return (yield from adding_character(scene, name)).key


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


def clear_of_characters(scene: bpy.types.Scene) -> np.ndarray:
    """In metres: the 3D cursor, or a spot before it from which a row along X passes the characters' own objects."""
    start = cursor_of(scene)
    things = (thing for entry in on_show(scene) for thing in meshes_of(entry.armature))
    boxes = [np.array([thing.matrix_world @ Vector(corner) for corner in thing.bound_box]) for thing in things]
    for box in sorted((box * metres_per_unit(scene) for box in boxes), key=lambda box: -box[:, 1].min()):
        low, high = box.min(axis=0) - ROW_ROOM, box.max(axis=0) + ROW_ROOM
        if start[0] < high[0] and low[1] < start[1] < high[1]:
            start[1] = low[1]
    return start


def on_show_text(scene: bpy.types.Scene) -> str:
    names = [f'"{entry.name}"' for entry in on_show(scene)]
    if len(names) > 1:
        return f"The originals of {len(names)} characters render too"
    return f"The original of {names[0]} renders too" if names else ""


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
