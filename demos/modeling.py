"""Plain solids, materials, lettering, light and a camera for the demos' sets."""

import math
from collections.abc import Iterable, Sequence

import bpy
import numpy as np
from mathutils import Vector

from ..scene.solids import Color as Color
from ..scene.solids import Solid, Span, around, box, mesh_of, mesh_of_parts, paint, prism, shader_tree


def sheet(corners: Sequence[Sequence[float]] | np.ndarray) -> Solid:
    return np.array(corners, float), [list(range(len(corners)))]


def grid(points: np.ndarray) -> Solid:
    """Quads between (rows, columns, 3) points."""
    numbers = np.arange(points[..., 0].size).reshape(points.shape[:2])
    quads = np.stack([numbers[:-1, :-1], numbers[1:, :-1], numbers[1:, 1:], numbers[:-1, 1:]], axis=-1)
    return points.reshape(-1, 3), quads.reshape(-1, 4).tolist()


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
    mesh = mesh_of(name, solids)
    mesh.materials.append(surface)
    return add_object(name, mesh)


def add_painted(name: str, parts: Sequence[tuple[Sequence[Solid], bpy.types.Material]]) -> bpy.types.Object:
    """One object of several materials."""
    return add_object(name, mesh_of_parts(name, parts))


def add_area(name: str, x: Span, y: Span, z: float = 0) -> str:
    """A rectangle for a source or a goal, which does not render."""
    return add_place(name, [sheet([(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)])])


def add_place(name: str, sheets: Iterable[Solid]) -> str:
    """A source or a goal of any shape, which does not render."""
    place = add_object(name, mesh_of(name, sheets))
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


def mottled(name: str, dark: tuple, light: tuple, scale: float) -> bpy.types.Material:
    material = paint(name, light, 0.95)
    tree = shader_tree(material)
    noise, shades = tree.nodes.new("ShaderNodeTexNoise"), tree.nodes.new("ShaderNodeValToRGB")
    for socket, value in (("Scale", scale), ("Detail", 8), ("Roughness", 0.72)):
        noise.inputs[socket].default_value = value
    for stop, position, color in zip(shades.color_ramp.elements, (0.38, 0.65), (dark, light), strict=True):
        stop.position, stop.color = position, (*color, 1)
    tree.links.new(tree.nodes.new("ShaderNodeNewGeometry").outputs["Position"], noise.inputs["Vector"])
    tree.links.new(noise.outputs["Fac"], shades.inputs["Fac"])
    tree.links.new(shades.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


def beam(start: Sequence[float], end: Sequence[float], size: float) -> Solid:
    """A square bar from one point to another."""
    run = np.subtract(end, start, dtype=float)
    turn = np.array(Vector(run).to_track_quat("Z", "Y").to_matrix())
    return prism(start + size / 2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ turn.T[:2], run)


def add_keys(
    thing: bpy.types.Object, path: str, axis: int, keys: Iterable[tuple[float, float]], ease: str = "BEZIER"
) -> None:
    """A key is a time in seconds from the first frame, and a value. The last is reached as `ease` says."""
    scene, values = bpy.context.scene, getattr(thing, path)
    at_rest = values[axis]
    for seconds, value in keys:
        values[axis] = value
        thing.keyframe_insert(path, index=axis, frame=scene.frame_start + round(seconds * scene.render.fps))
    values[axis] = at_rest
    curve = thing.animation_data.action.fcurve_ensure_for_datablock(thing, path, index=axis)
    curve.keyframe_points[-2].interpolation = ease
