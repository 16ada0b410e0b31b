"""The floor's mesh as an object of the scene, one for each profile. The scene keeps a ledger of pointers to them."""

import hashlib
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ..units import metres_per_unit
from ..write.baked import OUTPUT

if TYPE_CHECKING:
    from ...sim.export.floor_mesh import FloorMesh

LEDGER = "footfall_floor_meshes"
DIGEST = "footfall_digest"  # of an object as it was made
AREA = "footfall_area_name"  # on a material
PLAIN_COLOR = (0.1, 0.45, 0.8)
_SHAPE = (("position", "vector", np.float32, 3), (".corner_vert", "value", np.int32, 1))


def place_floor(scene: bpy.types.Scene, mesh: "FloorMesh", key: int) -> tuple[bpy.types.Object, tuple[str, ...]]:
    """The object of the profile with this key, and any warnings. One that the user has edited is left as it is."""
    entries, name = scene.get(LEDGER, {}), f"{mesh.floor.profile.name} Floor"
    thing, warnings = entries.get(str(key)), []
    if thing and thing.users == 1 and not thing.users_collection and thing.is_editable:  # deleted but for the ledger
        data = thing.data
        bpy.data.objects.remove(thing)
        _remove_unused(data)
    elif thing and thing in scene.objects.values():
        if thing.is_editable and len(thing.users_scene) == 1 and thing.get(DIGEST) == _digest(thing):
            return _fill(scene, thing, mesh), ()
        warnings.append(f'"{thing.name}" has been edited or is used elsewhere, so it is kept beside the new floor mesh')
    thing = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    thing[OUTPUT] = thing.data[OUTPUT] = thing.hide_render = thing.show_all_edges = True
    thing.display_type = "WIRE"  # its faces would flicker against the ground
    scene.collection.objects.link(thing)
    if LEDGER not in scene:
        scene[LEDGER] = {}
    scene[LEDGER][str(key)] = thing
    return _fill(scene, thing, mesh), tuple(warnings)


def _fill(scene: bpy.types.Scene, thing: bpy.types.Object, mesh: "FloorMesh") -> bpy.types.Object:
    earlier, scale, groups = thing.data, metres_per_unit(scene), mesh.by_area()
    data = bpy.data.meshes.new(earlier.name)
    data[OUTPUT] = True
    data.from_pydata((mesh.vertices - mesh.pivot) / scale, (), mesh.triangles.tolist())
    for name, _ in groups:
        data.materials.append(_material(scene, name))
    data.polygons.foreach_set("material_index", np.repeat(np.arange(len(groups)), [len(faces) for _, faces in groups]))
    thing.data, thing.location = data, mesh.pivot / scale
    _remove_unused(earlier)
    data.name = thing.name
    thing[DIGEST] = _digest(thing)
    return thing


def _material(scene: bpy.types.Scene, area: str | None) -> bpy.types.Material:
    """An area's material is made once, so what the user does to it lasts."""
    for material in bpy.data.materials:
        if material.get(AREA) == (area or "") and material.is_editable:
            return material
    material = bpy.data.materials.new(area or "Floor")
    material[OUTPUT], material[AREA] = True, area or ""
    material.diffuse_color[:3] = next((it.color[:3] for it in scene.footfall.areas if it.name == area), PLAIN_COLOR)
    return material


def _remove_unused(data: bpy.types.Mesh) -> None:
    if not data.users and OUTPUT in data:
        bpy.data.meshes.remove(data)


def _digest(thing: bpy.types.Object) -> str:
    """Of all that would be lost with its mesh and its location."""
    data, digest = thing.data, hashlib.sha256()
    for name, field, kind, width in _SHAPE:
        if attribute := data.attributes.get(name):
            values = np.empty(width * len(attribute.data), kind)
            attribute.data.foreach_get(field, values)
            digest.update(values.tobytes())
    slots = np.empty(len(data.polygons), np.int32)
    data.polygons.foreach_get("material_index", slots)
    layers = sorted(name for name in data.attributes.keys() if not name.startswith(".") and name != "material_index")  # noqa: SIM118
    materials = [material and material.get(AREA) for material in data.materials]
    rest = layers, materials, len(thing.vertex_groups), data.shape_keys is None, thing.location[:]
    digest.update(slots.tobytes() + ascii(rest).encode())
    return digest.hexdigest()
