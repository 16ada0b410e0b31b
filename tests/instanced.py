"""Where a bake of any form puts each vertex of each person, as a renderer finds it."""

import functools

import bpy
import numpy as np
from scipy.spatial import cKDTree

from footfall.sim.people.body import human_skin
from footfall.sim.people.looks import FIGURES

NUMBER = "number"


def number_vertices(things):
    """Mark a character's meshes, so that a vertex is known however they are cut and joined."""
    start = 0
    for mesh in dict.fromkeys(thing.data for thing in things if thing.type == "MESH"):
        numbers = np.arange(start, start := start + len(mesh.vertices), dtype=np.int32)
        mesh.attributes.new(NUMBER, "INT", "POINT").data.foreach_set("value", numbers)


def column(mesh, name, width=1):
    values = np.empty((len(mesh.vertices), width), np.float32 if width == 3 else np.int32)
    mesh.attributes[name].data.foreach_get("vector" if width == 3 else "value", values.ravel())
    return values if width == 3 else values[:, 0]


def go_to(frame):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)


def seen(frame, wanted=None):
    """By person: for their body, under "", the numbers and places of vertices; and each prop's places, by its name."""
    go_to(frame)
    found, meshes = {}, {}
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        thing = instance.object
        owner = (instance.parent if instance.is_instance else thing).original
        if thing.type != "MESH" or "footfall_part" not in owner or owner.hide_render or not thing.data.polygons:
            continue
        agent = _agent_of(instance, owner)
        if wanted is not None and agent not in wanted:
            continue
        if (key := thing.data.as_pointer()) not in meshes:
            meshes[key] = _numbers(thing, owner), column(thing.data, "position", 3)
        (numbers, points), matrix = meshes[key], np.array(instance.matrix_world, float)
        kind = "" if numbers is not None else owner["footfall_part"].removeprefix("Footfall ")
        numbers = np.arange(len(points)) if numbers is None else numbers
        found.setdefault(agent, {}).setdefault(kind, []).append((numbers, points @ matrix[:3, :3].T + matrix[:3, 3]))
    return {
        agent: {kind: tuple(map(np.concatenate, zip(*parts, strict=True))) for kind, parts in kinds.items()}
        for agent, kinds in found.items()
    }


def farthest(one, true):
    """The most that a person's vertices are from where they are in a keyframe bake. None may be missing."""
    (numbers, points), (true_numbers, true_points) = one[""], true[""]
    table = np.full((true_numbers.max() + 1, 3), np.nan)
    table[true_numbers] = true_points
    assert len(set(numbers.tolist())) > 0.9 * len(true_numbers)  # of vertices at one spot, a figure's are one number
    return np.linalg.norm(points - table[numbers], axis=1).max()


def errors(shown, true):
    """For each person on each frame, from `seen` of two bakes by frame."""
    assert {frame: set(people) for frame, people in shown.items()} == {frame: set(one) for frame, one in true.items()}
    return np.array([farthest(one, true[frame][agent]) for frame in true for agent, one in shown[frame].items()])


def _agent_of(instance, owner):
    if "footfall_people" not in (owner.parent or {}):
        return next((thing["footfall_agent"] for thing in _line(owner) if "footfall_agent" in thing), -1)
    if not instance.is_instance:
        return -1
    number = [one for one in instance.persistent_id if one != 2**31 - 1][-1]
    return max(number, -1 - number)


def _line(thing):
    return [thing, *_line(thing.parent)] if thing else []


def _numbers(thing, owner):
    mesh = thing.data
    if NUMBER in mesh.attributes:
        return column(mesh, NUMBER)
    if owner["footfall_part"] == "Body":
        return np.arange(len(mesh.vertices))
    if "footfall_rest" not in mesh.attributes:
        return None
    figure = max((one for one in FIGURES if owner.name.startswith(one.name)), key=lambda one: len(one.name))
    return _tree(figure.name).query(column(mesh, "footfall_rest", 3))[1]


@functools.cache
def _tree(name):
    return cKDTree(human_skin(next(figure for figure in FIGURES if figure.name == name)).vertices)
