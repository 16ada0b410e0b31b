"""Add and remove areas, and give them to objects, collections, materials and volumes."""

import bpy

from ..scene import areas
from ..scene.jobs import Outcome
from ..scene.objects import select_only
from ..scene.properties.lists import active_in, named_in
from ..scene.properties.marks import set_area
from ..sim.errors import FootfallError
from .edit import EditOperator, name_property
from .targets import targets_of


class FOOTFALL_OT_add_area(EditOperator, bpy.types.Operator):
    """Add a kind of ground, such as a road, that people avoid or prefer, or that only some may walk on"""

    bl_idname = "footfall.add_area"
    bl_label = "Add Area"
    __annotations__ = {"name": name_property("Name", "Name of the new area")}

    def edit(self, context: bpy.types.Context) -> None:
        areas.add_area(context.scene, self.properties.name)


class FOOTFALL_OT_remove_area(EditOperator, bpy.types.Operator):
    """Remove the active area from the list, and from the objects, collections and materials that have it"""

    bl_idname = "footfall.remove_area"
    bl_label = "Remove Area"
    needs = "area"

    def edit(self, context: bpy.types.Context) -> Outcome:
        return areas.remove_area(context.scene)


class FOOTFALL_OT_assign_area(EditOperator, bpy.types.Operator):
    """Give an area to the selected objects, or to a named object, collection or material"""

    bl_idname = "footfall.assign_area"
    bl_label = "Assign Area"
    __annotations__ = {
        "area": name_property("Area", "Area to give; if empty, the present one is cleared"),
        "object": name_property("Object", "Give it to this object"),
        "collection": name_property("Collection", "Give it to this collection"),
        "material": name_property("Material", "Give it to this material"),
    }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        name = properties.object or properties.collection or properties.material
        target = f'"{name}"' if name else "the selected objects"
        return f'Give the area "{properties.area}" to {target}' if properties.area else f"Clear the area of {target}"

    def edit(self, context: bpy.types.Context) -> None:
        name = self.area and named_in(context.scene, "area", self.area).name
        for target in targets_of(context, self.object, self.collection, self.material):
            set_area(context.scene, target, name)


class FOOTFALL_OT_add_volume(EditOperator, bpy.types.Operator):
    """Add a wire box at the 3D cursor, which gives the active area to the floor inside it"""

    bl_idname = "footfall.add_volume"
    bl_label = "Add Volume"
    __annotations__ = {"area": name_property("Area", "Area of the volume; if empty, the active one")}

    def edit(self, context: bpy.types.Context) -> None:
        area = named_in(context.scene, "area", self.area) if self.area else active_in(context.scene, "area")
        if area is None:
            raise FootfallError("A volume needs an area: add one, or pick one in the list")
        select_only(context, areas.add_volume(context.scene, area.name))
