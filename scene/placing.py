"""Makes what placements need: weights to paint, and empties for people who are placed one by one."""

import math

import bpy
import numpy as np

from ..sim.errors import FootfallError
from ..sim.placement import FRONT
from .objects import add_curve, add_outline, add_spot, cursor_of, select_only
from .properties.lists import Entry
from .read.marked import MOST_NUMBER, NUMBER, singles_of
from .units import metres_per_unit

_NEXT = "footfall_next_person"  # the custom property in which a collection keeps the number of its next person
_ARROW = 0.5  # m, as it is drawn
_GROUP = "Crowd Density"
SOURCES = {"AREA": "Area", "DENSITY": "Area", "PAINT": "Grid to Paint", "CURVE": "Curve", "RANKS": "Spot"}  # to make
_SIDE, _PAINTED_SIDE, _PAINTED_CUTS = 8.0, 20.0, 40  # m, m and faces
_LINE = np.array([(-8.0, 0, 0), (0, 0, 0), (8, 0, 0)])  # m
FEWEST_TO_PAINT = 25  # vertices


def needs_source(crowd: Entry) -> bool:
    """Whether it has none that suits its placement, and one can be made."""
    source, mode = crowd.source, crowd.placement.mode
    if source is None or mode not in SOURCES:
        return mode in SOURCES
    if mode == "PAINT":
        return source.type != "MESH" or (len(source.data.vertices) < FEWEST_TO_PAINT and not source.modifiers)
    return (mode == "CURVE" and source.type != "CURVE") or (mode == "DENSITY" and source.type == "EMPTY")


def add_source(crowd: Entry) -> bpy.types.Object:
    """At the 3D cursor, in place of the one that the crowd has, which stays in the scene."""
    scene, mode, name = crowd.id_data, crowd.placement.mode, f"{crowd.name} Start"
    if mode not in SOURCES:
        raise FootfallError(f'No source can be made for the placement of "{crowd.name}": pick an object of your own')
    if mode == "CURVE":
        crowd.source = add_curve(scene, name, cursor_of(scene) + _LINE)
    elif mode == "RANKS":
        crowd.source = add_spot(scene, name, cursor_of(scene), _ARROW)
        crowd.source.empty_display_type = "ARROWS"
    elif mode == "PAINT":
        crowd.source = add_outline(scene, name, cursor_of(scene), _PAINTED_SIDE, _PAINTED_CUTS)
    else:
        crowd.source = add_outline(scene, name, cursor_of(scene), _SIDE)
    return crowd.source


def add_person(crowd: Entry, point: np.ndarray, facing: float) -> bpy.types.Object:
    """At a point in scene units. A crowd that was placed in another way is placed one by one from now on."""
    scene, placement = crowd.id_data, crowd.placement
    if placement.people is None:
        placement.people = bpy.data.collections.new(f"{crowd.name} People")
    people = placement.people
    if not people.is_editable:
        raise FootfallError(f'The collection "{people.name}" is linked: pick another as the People of "{crowd.name}"')
    if people not in (scene.collection, *scene.collection.children_recursive):
        scene.collection.children.link(people)
    placement.mode = "SINGLES"
    number = max([people.get(_NEXT, 0), *(used + 1 for used in singles_of(crowd).values() if used < MOST_NUMBER)])
    thing = bpy.data.objects.new(f"{crowd.name} Person {number + 1}", None)
    thing[NUMBER], people[_NEXT], thing.location = number, number + 1, point
    thing.empty_display_type, thing.empty_display_size = "ARROWS", _ARROW / metres_per_unit(scene)
    turn_person(thing, facing)
    people.objects.link(thing)
    return thing


def turn_person(thing: bpy.types.Object, facing: float) -> None:
    """Radians from +X toward +Y."""
    thing.rotation_euler.z = math.remainder(facing - FRONT, math.tau)


def paint_weights(context: bpy.types.Context, crowd: Entry) -> str:
    """Go to painting the crowd's weights, which are made if its source has none of their name. Gives that name."""
    source, placement = crowd.source, crowd.placement
    if source is None or source.type != "MESH" or not (source.is_editable and source.data.is_editable):
        raise FootfallError(f'"{crowd.name}" has no mesh of this file as its source: pick one, with faces to paint')
    placement.weights, placement.mode = start_painting(context, source, placement.weights, _GROUP), "PAINT"
    return placement.weights


def start_painting(context: bpy.types.Context, thing: bpy.types.Object, name: str, otherwise: str) -> str:
    """On a mesh's color attribute or vertex group. Gives its name, which is `otherwise` if `name` will not do."""
    if thing.name not in context.view_layer.objects or not thing.visible_get():
        raise FootfallError(f'"{thing.name}" is hidden: show it, to paint on it')
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    select_only(context, thing)
    if name in (colors := thing.data.color_attributes):
        colors.active_color = colors[name]
        bpy.ops.object.mode_set(mode="VERTEX_PAINT")
        return name
    name = otherwise if name in ("", *thing.data.attributes.keys()) else name
    group = thing.vertex_groups.active = thing.vertex_groups.get(name) or thing.vertex_groups.new(name=name)
    bpy.ops.object.mode_set(mode="WEIGHT_PAINT")
    return group.name
