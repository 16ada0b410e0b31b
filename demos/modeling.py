"""Plain solids, materials and lettering for the demos' sets."""

import math
from collections.abc import Iterable, Sequence

import bpy
import numpy as np

Color = tuple[float, float, float]
Span = tuple[float, float]
Solid = tuple[np.ndarray, list[list[int]]]  # vertices and faces


def prism(base: Sequence[Sequence[float]] | np.ndarray, shift: Sequence[float] | np.ndarray) -> Solid:
    """A flat outline, swept along a vector."""
    ring = np.array(base, float)
    if np.cross(ring, np.roll(ring, -1, axis=0)).sum(axis=0) @ shift < 0:
        ring = ring[::-1]
    count = len(ring)
    sides = [[i, (i + 1) % count, (i + 1) % count + count, i + count] for i in range(count)]
    return np.vstack([ring, ring + shift]), [list(range(count))[::-1], list(range(count, 2 * count)), *sides]


def box(x: Span, y: Span, z: Span) -> Solid:
    return prism([(x[i], y[j], z[0]) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))], (0, 0, z[1] - z[0]))


def around(middle: float, size: float) -> Span:
    return middle - size / 2, middle + size / 2


def column(x: float, y: float, z: Span, radius: float) -> Solid:
    return prism([(x + dx, y + dy, z[0]) for dx, dy in circle(radius)], (0, 0, z[1] - z[0]))


def circle(radius: float, sides: int = 20) -> np.ndarray:
    angles = np.arange(sides) * 2 * math.pi / sides
    return radius * np.c_[np.cos(angles), np.sin(angles)]


def railing(start: Sequence[float], end: Sequence[float]) -> list[Solid]:
    """Posts and rails from one point on the ground to another."""
    foot, run = np.array(start, float), np.subtract(end, start)
    across = np.cross(run, (0, 0, 1)) / np.hypot(*run[:2])
    section = np.array([side * across + (0, 0, up) for side, up in ((-1, -1), (1, -1), (1, 1), (-1, 1))])
    rails = [
        prism(foot + (0, 0, height) + section * half, run)
        for height, half in ((1.05, 0.035), (0.7, 0.012), (0.4, 0.012))
    ]
    posts = np.linspace(start, end, round(np.linalg.norm(run) / 1.4) + 1)
    return rails + [box(around(x, 0.05), around(y, 0.05), (z - 0.1, z + 1.05)) for x, y, z in posts]


def add_solids(name: str, solids: Iterable[Solid], surface: bpy.types.Material) -> bpy.types.Object:
    vertices: list[list[float]] = []
    faces = []
    for points, rings in solids:
        faces += [[len(vertices) + index for index in ring] for ring in rings]
        vertices += points.tolist()
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    mesh.materials.append(surface)
    return add_object(name, mesh)


def add_area(name: str, x: Span, y: Span, z: float = 0) -> str:
    """A rectangle for a source or a goal, which does not render."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)], [], [(0, 1, 2, 3)])
    area = add_object(name, mesh)
    area.display_type, area.hide_render = "WIRE", True
    return area.name


def add_lettering(words: str, place: Sequence[float], size: float, surface: bpy.types.Material) -> None:
    """Upright text that faces -Y."""
    text = bpy.data.curves.new(words, "FONT")
    text.body, text.size, text.align_x, text.align_y, text.offset = words, size, "CENTER", "CENTER", size / 80
    text.materials.append(surface)
    sign = add_object(words, text)
    sign.location, sign.rotation_euler.x = place, math.pi / 2
    bpy.ops.footfall.mark(mark="IGNORE", object=sign.name)


def add_object(name: str, data: bpy.types.ID) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(thing)
    return thing


def paint(name: str, color: Color, roughness: float = 0.6, glow: float = 0) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*color, 1)
    inputs = shader_tree(material).nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = inputs["Emission Color"].default_value = (*color, 1)
    inputs["Roughness"].default_value, inputs["Emission Strength"].default_value = roughness, glow
    return material


def tiles(name: str, color: Color, size: float, roughness: float) -> bpy.types.Material:
    material = paint(name, color, roughness)
    tree = material.node_tree
    bricks = tree.nodes.new("ShaderNodeTexBrick")
    bricks.offset = 0
    for socket, shade in (("Color1", 1.0), ("Color2", 0.86), ("Mortar", 0.55)):
        bricks.inputs[socket].default_value = (*(shade * channel for channel in color), 1)
    for socket, value in (("Scale", 1), ("Brick Width", size), ("Row Height", size), ("Mortar Size", 0.012)):
        bricks.inputs[socket].default_value = value
    tree.links.new(tree.nodes.new("ShaderNodeNewGeometry").outputs["Position"], bricks.inputs["Vector"])
    tree.links.new(bricks.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


def shader_tree(owner: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    if owner.node_tree is None:  # Blender 4 starts without one
        owner.use_nodes = True
    return owner.node_tree
