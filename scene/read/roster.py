"""Which of a scene's objects are read, and as what."""

from collections.abc import Iterator

import bpy

from ...sim.shot import Role
from ..properties.marks import mark_of

# For each object that is read, its role; None for a source or goal that is no part of the scenery.
Roster = dict[bpy.types.Object, Role | None]

_SHAPELESS = {"ARMATURE", "CAMERA", "GREASEPENCIL", "LATTICE", "LIGHT", "LIGHT_PROBE", "SPEAKER"}
_SOLID_MARKS = ("FLOOR", "OBSTACLE")
_PRECEDENCE = ("AUTO", "IGNORE", "FLOOR", "OBSTACLE")  # for an object in several collections


def view_layer_of(scene: bpy.types.Scene) -> bpy.types.ViewLayer:
    return bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]


def places_of(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """The sources and goals of all crowds: those of one that is switched off do not turn into obstacles."""
    return {place for crowd in scene.footfall.crowds for place in (crowd.source, crowd.goal) if place}


def roster_of(scene: bpy.types.Scene) -> Roster:
    places = places_of(scene)
    inherited: dict[bpy.types.Object, str] = {}
    rendered = set()
    for collection, mark, renders in _layers(scene, view_layer_of(scene).layer_collection, "AUTO", True):
        for thing in collection.objects:
            inherited[thing] = max(mark, inherited.get(thing, mark), key=_PRECEDENCE.index)
            if renders:
                rendered.add(thing)

    roster: Roster = {}
    for thing, from_collection in inherited.items():
        own = mark_of(scene, thing)
        mark = from_collection if own == "AUTO" else own
        if thing in places:
            roster[thing] = _role_of_place(own, mark, thing in rendered and not thing.hide_render)
        elif mark == "IGNORE" or not has_shape(thing) or is_never_scenery(thing, own):
            continue
        elif mark in _SOLID_MARKS or (thing in rendered and (not thing.hide_render or has_keyed_visibility(thing))):
            roster[thing] = Role[mark]
    return roster


def marks_inside_instances(scene: bpy.types.Scene) -> dict[bpy.types.Object, str]:
    """Every marked object in the file, by its own mark or by that of its nearest marked collection."""
    marks: dict[bpy.types.Object, str] = {}
    marked = [collection for collection in bpy.data.collections if mark_of(scene, collection) != "AUTO"]
    for collection in sorted(marked, key=lambda collection: -len(collection.children_recursive)):
        marks.update(dict.fromkeys(collection.all_objects, mark_of(scene, collection)))
    return marks | {thing: mark for thing in bpy.data.objects if (mark := mark_of(scene, thing)) != "AUTO"}


def has_shape(thing: bpy.types.Object) -> bool:
    if thing.type == "EMPTY":
        return thing.instance_type == "COLLECTION" or len(thing.modifiers) > 0
    return thing.type not in _SHAPELESS


def is_never_scenery(thing: bpy.types.Object, own_mark: str) -> bool:
    """Our own output, a skinned mesh, or an unmarked part that a rig carries."""
    is_skinned = thing.parent_type == "ARMATURE" or any(
        modifier.type == "ARMATURE" and modifier.object for modifier in thing.modifiers
    )
    if is_skinned or "footfall_output" in thing:
        return True
    return own_mark not in _SOLID_MARKS and any(parent.type == "ARMATURE" for parent in ancestors(thing))


def has_keyed_visibility(thing: bpy.types.Object) -> bool:
    return any(curve.data_path == "hide_render" for curve in curves_of(thing))


def ancestors(thing: bpy.types.Object) -> Iterator[bpy.types.Object]:
    while thing := thing.parent:
        yield thing


def curves_of(thing: bpy.types.Object) -> Iterator[bpy.types.FCurve]:
    """An object's drivers, and the curves of its action."""
    if animation := thing.animation_data:
        yield from animation.drivers
        for layer in animation.action.layers if animation.action and animation.action_slot else ():
            for strip in layer.strips:
                if bag := strip.channelbag(animation.action_slot):
                    yield from bag.fcurves


def _role_of_place(own: str, mark: str, renders: bool) -> Role | None:
    """A collection's Obstacle mark does not wall off a source or goal in it, and one that is unseen bridges nothing."""
    if mark == "FLOOR" or own == "OBSTACLE":
        return Role[mark]
    return Role.MARKER if renders and mark != "IGNORE" else None


def _layers(
    scene: bpy.types.Scene, layer: bpy.types.LayerCollection, mark: str, renders: bool
) -> Iterator[tuple[bpy.types.Collection, str, bool]]:
    """Each collection, with its nearest mark and whether it renders. A child of an excluded one may be included."""
    collection = layer.collection
    own = mark_of(scene, collection)
    mark, renders = mark if own == "AUTO" else own, renders and not collection.hide_render
    yield collection, mark, renders and not layer.exclude
    for child in layer.children:
        yield from _layers(scene, child, mark, renders)
