"""Plain solids, materials, lettering, light and a camera for the demos' sets."""

import math
from collections.abc import Iterable, Sequence

import bpy
import numpy as np
from mathutils import Vector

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


def sheet(corners: Sequence[Sequence[float]] | np.ndarray) -> Solid:
    return np.array(corners, float), [list(range(len(corners)))]


def raised(plan: np.ndarray, z: np.ndarray | float) -> np.ndarray:
    """Points in space, from complex numbers in plan and heights."""
    return np.stack(np.broadcast_arrays(plan.real, plan.imag, z), axis=-1)


def slab(outline: np.ndarray, z: Span) -> Solid:
    return prism(raised(outline, z[0]), (0, 0, z[1] - z[0]))


def turned(middle: complex, profile: Sequence[Span], sides: int = 10, turn: float = 0) -> Solid:
    """A solid of revolution, from radii and heights that go upward."""
    radii, heights = np.array(profile).T[..., None]
    points = raised(middle + radii * np.exp(1j * (turn + np.arange(sides) * math.tau / sides)), heights).reshape(-1, 3)
    pairs = [(ring + i, ring + (i + 1) % sides) for ring in range(0, len(points) - sides, sides) for i in range(sides)]
    caps = [list(range(sides))[::-1], list(range(len(points) - sides, len(points)))]
    return points, [[a, b, b + sides, a + sides] for a, b in pairs] + caps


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
    mesh = _mesh_of(name, solids)
    mesh.materials.append(surface)
    return add_object(name, mesh)


def add_painted(name: str, parts: Sequence[tuple[Sequence[Solid], bpy.types.Material]]) -> bpy.types.Object:
    """One object of several materials."""
    return add_object(name, mesh_of_parts(name, parts))


def mesh_of_parts(name: str, parts: Sequence[tuple[Sequence[Solid], bpy.types.Material]]) -> bpy.types.Mesh:
    mesh = _mesh_of(name, (solid for solids, _ in parts for solid in solids))
    surfaces = list(dict.fromkeys(surface for _, surface in parts))
    for surface in surfaces:
        mesh.materials.append(surface)
    slots = [surfaces.index(surface) for solids, surface in parts for _, faces in solids for _ in faces]
    mesh.polygons.foreach_set("material_index", slots)
    return mesh


def _mesh_of(name: str, solids: Iterable[Solid]) -> bpy.types.Mesh:
    vertices: list[list[float]] = []
    faces = []
    for points, rings in solids:
        faces += [[len(vertices) + index for index in ring] for ring in rings]
        vertices += points.tolist()
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    return mesh


def add_area(name: str, x: Span, y: Span, z: float = 0) -> str:
    """A rectangle for a source or a goal, which does not render."""
    return add_place(name, [sheet([(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)])])


def add_place(name: str, sheets: Iterable[Solid]) -> str:
    """A source or a goal of any shape, which does not render."""
    place = add_object(name, _mesh_of(name, sheets))
    place.display_type, place.hide_render = "WIRE", True
    return place.name


def add_lettering(words: str, place: Sequence[float], size: float, surface: bpy.types.Material) -> None:
    """Upright text that faces -Y."""
    text = bpy.data.curves.new(words, "FONT")
    text.body, text.size, text.align_x, text.align_y, text.offset = words, size, "CENTER", "CENTER", size / 80
    text.materials.append(surface)
    sign = add_object(words, text)
    sign.location, sign.rotation_euler.x = place, math.pi / 2
    bpy.ops.footfall.mark(mark="IGNORE", object=sign.name)


def add_object(name: str, data: bpy.types.ID | None, group: bpy.types.Collection | None = None) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, data)
    (group or bpy.context.collection).objects.link(thing)
    return thing


def add_daylight(scene: bpy.types.Scene, tilt: float, turn: float) -> None:
    """A sky, and a sun that is so many degrees from overhead, and from the south toward the east."""
    scene.world = bpy.data.worlds.new("Sky")
    shader_tree(scene.world).nodes["Background"].inputs["Color"].default_value = (0.36, 0.46, 0.64, 1)
    light = bpy.data.lights.new("Sun", "SUN")
    light.energy, light.color, light.angle = 5.0, (1.0, 0.86, 0.68), math.radians(2)
    add_object("Sun", light).rotation_euler = (math.radians(tilt), 0, math.radians(turn))


def add_camera(scene: bpy.types.Scene, place: Sequence[float], target: Sequence[float], lens: float) -> None:
    """The scene's camera, and settings for a quick render."""
    camera = scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.data.lens, camera.data.clip_end = place, lens, 3000
    camera.rotation_euler = (Vector(target) - camera.location).to_track_quat("-Z", "Y").to_euler()
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", 1280, 720
    scene.cycles.samples, scene.cycles.max_bounces = 12, 3
    scene.cycles.denoising_prefilter = "FAST"
    scene.cycles.caustics_reflective = scene.cycles.caustics_refractive = False
    scene.view_settings.look = "AgX - Medium High Contrast"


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
