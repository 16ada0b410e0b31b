"""Plain solids and materials, and meshes of them."""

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


def mesh_of_parts(name: str, parts: Sequence[tuple[Sequence[Solid], bpy.types.Material]]) -> bpy.types.Mesh:
    mesh = mesh_of(name, (solid for solids, _ in parts for solid in solids))
    surfaces = list(dict.fromkeys(surface for _, surface in parts))
    for surface in surfaces:
        mesh.materials.append(surface)
    slots = [surfaces.index(surface) for solids, surface in parts for _, faces in solids for _ in faces]
    mesh.polygons.foreach_set("material_index", slots)
    return mesh


def mesh_of(name: str, solids: Iterable[Solid]) -> bpy.types.Mesh:
    vertices: list[list[float]] = []
    faces = []
    for points, rings in solids:
        faces += [[len(vertices) + index for index in ring] for ring in rings]
        vertices += points.tolist()
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    return mesh


def paint(name: str, color: Color, roughness: float = 0.6, glow: float = 0) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*color, 1)
    inputs = shader_tree(material).nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = inputs["Emission Color"].default_value = (*color, 1)
    inputs["Roughness"].default_value, inputs["Emission Strength"].default_value = roughness, glow
    return material


def shader_tree(owner: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    if owner.node_tree is None:  # Blender 4 starts without one
        owner.use_nodes = True
    return owner.node_tree
