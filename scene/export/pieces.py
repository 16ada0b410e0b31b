"""Evaluated objects as meshes, each with the materials that its triangles have."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.export.delivery import Mesh, Worn
from ..read.geometry import mesh_instances
from ..write.baked import PART
from .binding import Binding
from .materials import Key, Library, key_of
from .meshes import Surface, joined, mesh_of, moved

HAIRS = {"CURVES": "hair", "GREASEPENCIL": "strokes", "POINTCLOUD": "points"}  # by the type of object


class Piece(NamedTuple):
    mesh: Mesh
    materials: tuple[Key, ...]

    def worn(self, library: Library) -> Worn:
        return Worn(self.mesh, tuple(map(library.material, self.materials)))


def read_pieces(
    depsgraph: bpy.types.Depsgraph,
    names: Mapping[bpy.types.Object, str],
    library: Library,
    to_mesh: np.ndarray,
    binding: Binding | None = None,
) -> dict[bpy.types.Object, Piece]:
    """For each of the objects in `names` that has faces, all that it puts in the scene, as one mesh.

    `to_mesh` (4, 4) takes the world, or the armature of a `binding`, to the space that the meshes are wanted in.
    """
    surfaces: dict[bpy.types.Object, list[Surface]] = defaultdict(list)
    slots: dict[bpy.types.Object, dict[Key, int]] = defaultdict(dict)
    for owner, instance in mesh_instances(depsgraph, names):
        thing, mesh = instance.object, instance.object.data
        if not mesh.polygons or (thing.original != owner and thing.original.hide_render):
            continue
        keys = [key_of(slot.material) for slot in thing.material_slots] or [None]
        surface, place = library.surface_of(mesh, keys), np.array(instance.matrix_world)
        used, found = np.unique(surface.slots, return_inverse=True)
        numbers = np.array([slots[owner].setdefault(keys[slot], len(slots[owner])) for slot in used.tolist()])
        if binding:
            place = binding.to_armature @ place
            surface = surface._replace(weights=binding.weights(owner, mesh, place, not instance.is_instance))
        if not np.isfinite(surface.points).all():
            raise FootfallError(f'"{names[owner]}" has a vertex that is not a number: mend or delete it')
        surfaces[owner].append(moved(surface._replace(slots=numbers[found]), to_mesh @ place))
    for thing, name in names.items():
        _warn_of_losses(thing, name, library)
    return {
        owner: Piece(mesh_of(library.name("mesh", names[owner]), joined(surfaces[owner])), tuple(slots[owner]))
        for owner in names
        if owner in surfaces
    }


def _warn_of_losses(thing: bpy.types.Object, name: str, library: Library) -> None:
    part, modifiers = thing.get(PART, name), [modifier for modifier in thing.modifiers if modifier.show_render]
    systems = [modifier.particle_system for modifier in modifiers if modifier.type == "PARTICLE_SYSTEM"]
    if thing.type in HAIRS or any(system.settings.render_type == "PATH" for system in systems):
        library.warn(f'The export leaves out the {HAIRS.get(thing.type, "hair")} of "{part}": convert it to a mesh')
    if any(modifier.type == "ARMATURE" and modifier.use_deform_preserve_volume for modifier in modifiers):
        library.warn(f'"{part}" is exported without Preserve Volume, so its joints bend a little differently')
    keys = getattr(thing.data, "shape_keys", None)
    if keys and keys.animation_data and (keys.animation_data.action or keys.animation_data.drivers):
        library.warn(f'The shape keys of "{part}" are exported as they are on one frame, and do not move')
