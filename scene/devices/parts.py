"""A device's parts as they are described, in metres in its root's space, and the objects that are made of them."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..read.carriers import TREAD
from ..solids import Solid, mesh_of, paint
from ..write.keyframes import add_curves, assign
from .roots import PART, parts_of

PLATE_TOP = 0.025  # m over the ground, so that it shows on an uncut floor and a wheelchair gets onto it
_OURS = "footfall_device_keys"  # the custom property of an Action that was made for a part
_GLASS_ALPHA = 0.18


class Finish(Enum):
    """A color, a roughness, and how metallic it is."""

    STEEL = (0.55, 0.56, 0.58), 0.4, 0.6
    CLADDING = (0.7, 0.7, 0.68), 0.6, 0.0
    TREAD = (0.09, 0.095, 0.1), 0.5, 0.3
    RUBBER = (0.012, 0.012, 0.014), 0.55, 0.0
    WARNING = (0.85, 0.6, 0.03), 0.6, 0.0
    GLASS = (0.5, 0.68, 0.72), 0.08, 0.0


Shape = dict[Finish, list[Solid]]


class Part(NamedTuple):
    name: str
    shape: Shape  # parts that have the very same one share a mesh
    mark: str = "AUTO"
    on: str = ""  # the earlier part that carries it; else the root does
    height: float = 0
    keys: tuple[int, np.ndarray] | None = None  # an axis, and (K, 2) frames and metres, which are eased and repeat
    drivers: tuple[
        tuple[int, str], ...
    ] = ()  # of a tread: axes, and expressions in metres of `frame`, `fps` and `base`


def make_parts(root: bpy.types.Object, parts: Sequence[Part], unit: float) -> None:
    """Those that the root has already stay the same objects, with their materials and modifiers."""
    old, made, meshes = parts_of(root), {"": root}, dict[int, bpy.types.Mesh]()
    spare = {thing.data for thing in old.values()}
    for part in parts:
        name, thing = f"{root.name} {part.name}", old.pop(part.name, None)
        if id(part.shape) not in meshes:
            meshes[id(part.shape)] = _mesh(name, part.shape, unit, thing.data.materials if thing else ())
        thing = made[part.name] = thing or _new_part(name, part, meshes[id(part.shape)], made[part.on])
        thing.data, thing.location = meshes[id(part.shape)], (0, 0, part.height / unit)
        if part.keys:
            _repeat(key_location(thing, part.keys[0], part.keys[1] / (1, unit)))
        for axis, expression in part.drivers:
            _drive(thing, axis, f"({expression})*{1 / unit:.8g}")
    for thing in old.values():
        clear_keys(thing)
    bpy.data.batch_remove(old.values())
    bpy.data.batch_remove([mesh for mesh in spare if not mesh.users])


def key_location(thing: bpy.types.Object, axis: int, keys: np.ndarray) -> bpy.types.FCurve:
    """Give a part linear keys (K, 2), in place of those that it has."""
    clear_keys(thing)
    action = bpy.data.actions.new(thing.name)
    action[_OURS] = True
    add_curves(action, [("location", axis, "Object Transforms")], [keys.astype(np.float32)])
    assign(thing, action, action.slots[0])
    return action.layers[0].strips[0].channelbags[0].fcurves[0]


def clear_keys(thing: bpy.types.Object) -> None:
    if action := thing.animation_data and thing.animation_data.action:
        thing.animation_data.action = None
        if _OURS in action and not action.users:
            bpy.data.actions.remove(action)


def _new_part(name: str, part: Part, mesh: bpy.types.Mesh, parent: bpy.types.Object) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, mesh)
    thing[PART], thing.parent, thing.footfall_mark = part.name, parent, part.mark
    thing.lock_location = thing.lock_rotation = thing.lock_scale = (True, True, True)
    if part.drivers:
        thing[TREAD] = True
    for collection in parent.users_collection:
        collection.objects.link(thing)
    return thing


def _mesh(name: str, shape: Shape, unit: float, kept: Sequence[bpy.types.Material]) -> bpy.types.Mesh:
    mesh = mesh_of(name, (solid for solids in shape.values() for solid in solids))
    mesh.transform(Matrix.Scale(1 / unit, 4))
    for slot, finish in enumerate(shape):
        mesh.materials.append(kept[slot] if slot < len(kept) else _material(finish))
    slots = [slot for slot, solids in enumerate(shape.values()) for _, faces in solids for _ in faces]
    mesh.polygons.foreach_set("material_index", slots)
    return mesh


def _material(finish: Finish) -> bpy.types.Material:
    """All devices share it."""
    name, (color, roughness, metallic) = f"Device {finish.name.title()}", finish.value
    if material := bpy.data.materials.get((name, None)):
        return material
    material = paint(name, color, roughness)
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Metallic"].default_value = metallic
    if finish is Finish.GLASS:
        inputs["Alpha"].default_value = material.diffuse_color[3] = _GLASS_ALPHA
        material.surface_render_method = "BLENDED"
    return material


def _repeat(curve: bpy.types.FCurve) -> None:
    for key in curve.keyframe_points:
        key.interpolation, key.easing = "SINE", "EASE_IN_OUT"
    curve.modifiers.new("CYCLES")
    curve.update()


def _drive(thing: bpy.types.Object, axis: int, expression: str) -> None:
    curve = thing.driver_add("location", axis)
    curve.keyframe_points.clear()  # a curve through them would round the driver's value near each
    for name, path in (("fps", "render.fps"), ("base", "render.fps_base")):
        if name not in curve.driver.variables:
            variable = curve.driver.variables.new()
            variable.name, variable.type = name, "CONTEXT_PROP"
            variable.targets[0].context_property, variable.targets[0].data_path = "ACTIVE_SCENE", path
    curve.driver.expression = expression
