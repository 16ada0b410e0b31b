"""The objects, collection or material that a mark or an area is meant for."""

import bpy

from ..sim.errors import FootfallError


def targets_of(context: bpy.types.Context, thing: str, collection: str, material: str = "") -> list[bpy.types.ID]:
    """Those that are named, or else the selected objects."""
    active = context.object
    named = [
        _named(name, shown, everything)
        for name, shown, everything in (
            (thing, active, bpy.data.objects),
            (collection, context.collection, bpy.data.collections),
            (material, active and active.active_material, bpy.data.materials),
        )
        if name
    ]
    if not (named or context.selected_objects or active):
        raise FootfallError("Select an object first")
    return named or context.selected_objects or [active]


def _named(name: str, active: bpy.types.ID | None, everything: bpy.types.bpy_prop_collection) -> bpy.types.ID:
    """Linked data may share a name with local data, and then the active one is meant."""
    target = active if active and active.name == name else everything.get(name)
    if target is None:
        raise FootfallError(f'Nothing is named "{name}": check the name')
    return target
