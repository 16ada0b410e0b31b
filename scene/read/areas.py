"""Areas as the Scenery holds them: by their place in the scene's list."""

import bpy
import numpy as np

from ..properties.marks import area_of

NO_AREA = -1


class AreaIndex:
    """The areas of objects, collections and materials in one scene, as it is now."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self._scene = scene
        self._indices = {area.name: index for index, area in enumerate(scene.footfall.areas)}
        materials = bpy.data.materials if self._indices else ()
        # By session_uid, for the materials that have an area.
        self.materials = {item.session_uid: index for item in materials if (index := self.of(item)) != NO_AREA}

    def of(self, target: bpy.types.ID) -> int:
        return self._indices.get(area_of(self._scene, target), NO_AREA) if self._indices else NO_AREA

    def of_slots(self, thing: bpy.types.Object) -> tuple[int, ...]:
        """The area of each material slot; empty when none has one."""
        if not self.materials:
            return ()
        uids = (slot.material and slot.material.original.session_uid for slot in thing.material_slots)
        areas = tuple(self.materials.get(uid, NO_AREA) for uid in uids)
        return areas if set(areas) - {NO_AREA} else ()


def material_areas(evaluated: bpy.types.Object, slots: tuple[int, ...]) -> np.ndarray:
    """(T,) int32 the area of each triangle's material, given those of the slots."""
    mesh = evaluated.to_mesh()
    indices, faces = np.zeros(len(mesh.polygons), np.int32), np.zeros(len(mesh.loop_triangles), np.int32)
    attribute = mesh.attributes.get("material_index")
    if len(set(slots)) > 1 and attribute and (attribute.domain, attribute.data_type) == ("FACE", "INT"):
        attribute.data.foreach_get("value", indices)
        mesh.loop_triangle_polygons.foreach_get("value", faces)
    evaluated.to_mesh_clear()
    return np.array(slots, np.int32).take(indices[faces], mode="clip")


def unknown_area_notes(scene: bpy.types.Scene) -> tuple[str, ...]:
    """Warn of areas that are in no scene's list, as when an object has come from another file."""
    known = {"", *(area.name for other in bpy.data.scenes for area in other.footfall.areas)}
    targets = (*bpy.data.objects, *bpy.data.collections, *bpy.data.materials)
    holders = {name: target for target in targets if (name := area_of(scene, target)) not in known and target.users}
    return tuple(
        f'"{target.name}" has the area "{name}", which is not in the list: add it under Areas, or clear it'
        for name, target in holders.items()
    )
