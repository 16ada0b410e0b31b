"""Crowds of a user's character, and ways to look at their bake."""

import bpy
import numpy as np
from sets import add_object, add_quad, simulated

operators = bpy.ops.footfall


def add_street(character="", count=2, frames=12, **more):
    """A crowd that walks along a street, well clear of the character's own objects."""
    scene = bpy.context.scene
    scene.frame_end = frames
    if "Street" not in scene.objects:
        add_quad("Street", -20, 4, 20, 20)
        add_quad("Start", -18, 5, -6, 19)
        add_object("Exit", location=(18, 12, 0))
    operators.add_crowd(source="Start", goal="Exit", count=count, character=character, **more)
    return scene.footfall.crowds[-1]


def rigs_of(scene):
    return sorted(
        (thing for thing in scene.objects if "footfall_agent" in thing), key=lambda rig: rig["footfall_agent"]
    )


def baked():
    simulated()
    assert operators.bake() == {"FINISHED"}
    return rigs_of(bpy.context.scene)


def parts_of(rig):
    """The meshes of a baked person that render, by the name of their source."""
    things = (thing for thing in rig.children_recursive if thing.type == "MESH" and not thing.hide_render)
    return {thing["footfall_part"]: thing for thing in things}


def outfit_of(rig):
    """What a person wears, and in which materials."""
    worn = sorted(parts_of(rig).items())
    return tuple(
        (name, *(slot.material and slot.material.name for slot in thing.material_slots)) for name, thing in worn
    )


def points_of(things):
    """(V, 3) in the world, as Blender evaluates them."""
    graph, parts = bpy.context.evaluated_depsgraph_get(), []
    for thing in (thing.evaluated_get(graph) for thing in things):
        points, matrix = np.empty(3 * len(thing.data.vertices), np.float32), np.array(thing.matrix_world, float)
        thing.data.vertices.foreach_get("co", points)
        parts.append(points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
    return np.vstack(parts)


def unlikeness(first, second):
    """The most that points are apart once the second are moved, turned and evenly scaled onto the first."""
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    second = second * np.linalg.norm(first) / np.linalg.norm(second)
    left, _, right = np.linalg.svd(second.T @ first)
    left[:, 2] *= np.linalg.det(left @ right)  # no mirror
    return np.abs(second @ left @ right - first).max()


def add_material(name, color, *things):
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    shader_of(material).inputs["Base Color"].default_value = material.diffuse_color = (*color, 1)
    for thing in things:
        thing.data.materials.append(material)
    return material


def shader_of(material):
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
