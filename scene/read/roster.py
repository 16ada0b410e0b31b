"""Which of a scene's objects are read, and as what."""

from collections.abc import Callable, Iterator, Set
from typing import NamedTuple, TypeVar

import bpy

from ...sim.layout import Role
from ...sim.minds import PLACE
from ..properties.marks import mark_of
from ..properties.pasture import WATER, grounds_of
from .areas import NO_AREA, AreaIndex
from .classes import classed_in, of_class
from .informed import informed_in
from .marked import seating_of
from .named import guides_and_zones, named_objects, props_of

Value = TypeVar("Value")


class Use(NamedTuple):
    """What an object is read as."""

    role: Role | None  # None for a volume, and for a source, a goal or a behavior's object that is not scenery
    area: int = NO_AREA
    is_volume: bool = False


Roster = dict[bpy.types.Object, Use]

SOLID_ROLES = (Role.AUTO, Role.FLOOR, Role.OBSTACLE)

_SHAPELESS = {"ARMATURE", "CAMERA", "GREASEPENCIL", "LATTICE", "LIGHT", "LIGHT_PROBE", "SPEAKER"}
_SOLID_MARKS = ("FLOOR", "OBSTACLE")
UNSEEN_MARKS = (*_SOLID_MARKS, "VOLUME")  # they count even on what does not render
_PRECEDENCE = ("AUTO", "IGNORE", "FLOOR", "OBSTACLE", "VOLUME")  # for an object in several collections


def view_layer_of(scene: bpy.types.Scene) -> bpy.types.ViewLayer:
    return bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]


def places_of(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """The sources and goals of all crowds: those of one that is switched off do not turn into obstacles."""
    return {place for crowd in scene.footfall.crowds for place in (crowd.source, crowd.goal) if place}


def enabled_links(scene: bpy.types.Scene) -> list[bpy.types.PropertyGroup]:
    return [link for link in scene.footfall.links if link.enabled]


def ends_of(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """The ends of the links that are switched on, as far as they are in the scene."""
    ends = {thing for link in enabled_links(scene) for thing in (link.start, link.end)}
    return ends.intersection(scene.objects if ends else ())


def roster_of(scene: bpy.types.Scene, places: Set[bpy.types.Object]) -> Roster:
    areas = AreaIndex(scene)
    inherited: dict[bpy.types.Object, tuple[str, int]] = {}
    rendered = set()
    top = view_layer_of(scene).layer_collection
    for collection, mark, area, renders in _layers(scene, areas, top, "AUTO", NO_AREA, True):
        for thing in collection.objects:
            other_mark, other_area = inherited.get(thing, (mark, area))
            inherited[thing] = max(mark, other_mark, key=_PRECEDENCE.index), max(area, other_area)
            if renders:
                rendered.add(thing)

    roster: Roster = {}
    classed = classed_in(scene)
    places = {*(places - seating_of(scene)), *of_class(classed, PLACE)}  # seats are furniture
    for thing, (from_collection, area) in inherited.items():
        own, own_area = mark_of(scene, thing), areas.of(thing)
        mark, area = from_collection if own == "AUTO" else own, area if own_area == NO_AREA else own_area
        if thing in places:
            role = _role_of_place(own, mark, thing in rendered and not thing.hide_render)
            roster[thing] = Use(role, area, mark == "VOLUME")
        elif mark == "IGNORE" or not has_shape(thing) or is_never_scenery(thing, own):
            continue
        elif mark == "VOLUME":
            roster[thing] = Use(None, area, is_volume=True)
        elif mark in _SOLID_MARKS or (thing in rendered and (not thing.hide_render or has_keyed_visibility(thing))):
            roster[thing] = Use(Role[mark], area)
    named = named_objects(scene).union(informed_in(scene), classed)
    props = props_of(scene).union(informed_in(scene, "DOOR"))
    for thing in inherited if named else ():
        line = {thing, *ancestors(thing)}
        if line & props or (line & named and thing not in roster):  # a prop is carried off, and a door opens
            roster[thing] = Use(None)
    for thing in guides_and_zones(scene).intersection(roster):
        if roster[thing].role == Role.AUTO:
            roster[thing] = Use(None)
    return roster | _uses_of_patches(scene, roster, {thing for thing, (mark, _) in inherited.items() if mark == "AUTO"})


def _uses_of_patches(scene: bpy.types.Scene, roster: Roster, unmarked: Set[bpy.types.Object]) -> Roster:
    """Unless they are marked, a pasture's water is an obstacle even if it does not render, and its places are nothing.

    `unmarked` are the objects that have no mark from a collection.
    """
    patches, uses = scene.footfall.pasture.patches, Roster()
    grounds = grounds_of(scene) if patches else []
    for patch in sorted(patches, key=lambda patch: patch.kind == WATER):
        thing = patch.object
        if thing in unmarked and thing not in grounds and mark_of(scene, thing) == "AUTO" and has_shape(thing):
            if patch.kind == WATER:
                uses[thing] = Use(Role.OBSTACLE)
            elif thing in roster:
                uses[thing] = Use(None)
    return uses


def showing_in(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The objects that render on some frame, and are not marked Ignore."""
    layers = _layers(scene, AreaIndex(scene), view_layer_of(scene).layer_collection, "AUTO", NO_AREA, True)
    marks = {thing: mark for collection, mark, _, renders in layers if renders for thing in collection.objects}
    return [
        thing
        for thing, mark in marks.items()
        if (own if (own := mark_of(scene, thing)) != "AUTO" else mark) != "IGNORE"
        and (not thing.hide_render or has_keyed_visibility(thing))
    ]


def marks_inside_instances(scene: bpy.types.Scene) -> dict[bpy.types.Object, str]:
    return inside_instances(lambda target: mark_of(scene, target), "AUTO")


def inside_instances(value_of: Callable[[bpy.types.ID], Value], none: Value) -> dict[bpy.types.Object, Value]:
    """The mark or area of every object in the file that has one: its own, or that of its nearest collection."""
    values: dict[bpy.types.Object, Value] = {}
    marked = [collection for collection in bpy.data.collections if value_of(collection) != none]
    for collection in sorted(marked, key=lambda collection: -len(collection.children_recursive)):
        values.update(dict.fromkeys(collection.all_objects, value_of(collection)))
    return values | {thing: value for thing in bpy.data.objects if (value := value_of(thing)) != none}


def has_shape(thing: bpy.types.Object) -> bool:
    if thing.type == "EMPTY":
        return thing.instance_type == "COLLECTION" or len(thing.modifiers) > 0
    return thing.type not in _SHAPELESS


def is_never_scenery(thing: bpy.types.Object, own_mark: str) -> bool:
    """Our own output, a skinned mesh, a saved cast, or an unmarked part that a rig carries."""
    if is_skinned(thing) or "footfall_output" in thing:
        return True
    if thing.instance_collection and thing.instance_collection.footfall.cast:
        return True
    return own_mark not in UNSEEN_MARKS and any(parent.type == "ARMATURE" for parent in ancestors(thing))


def is_skinned(thing: bpy.types.Object) -> bool:
    return thing.parent_type == "ARMATURE" or any(
        modifier.type == "ARMATURE" and modifier.object for modifier in thing.modifiers
    )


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
    return Role.MARKER if renders and mark not in ("IGNORE", "VOLUME") else None


def _layers(
    scene: bpy.types.Scene, areas: AreaIndex, layer: bpy.types.LayerCollection, mark: str, area: int, renders: bool
) -> Iterator[tuple[bpy.types.Collection, str, int, bool]]:
    """Each collection, its nearest mark and area, and whether it renders. An excluded one's child may be included."""
    collection = layer.collection
    own, own_area = mark_of(scene, collection), areas.of(collection)
    mark, area = mark if own == "AUTO" else own, area if own_area == NO_AREA else own_area
    renders = renders and not collection.hide_render
    yield collection, mark, area, renders and not layer.exclude
    for child in layer.children:
        yield from _layers(scene, areas, child, mark, area, renders)
