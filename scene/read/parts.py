"""The objects that make up a character, and which of them its copies wear."""

from collections.abc import Container, Iterator

import bpy

from ..properties.lists import Entry
from .placing import instanced_in, meshes_of, trimmings_of
from .roster import ancestors, has_shape, view_layer_of


def shown_parts(armature: bpy.types.Object, listed: Container[bpy.types.Object] = ()) -> list[bpy.types.Object]:
    """Those that render, and those that a wardrobe lists. If no mesh renders, it is hidden as a whole: all count."""
    meshes = meshes_of(armature)
    is_hidden = all(thing.hide_render for thing in meshes)
    parts = (*meshes, *trimmings_of(armature)) if meshes else ()
    return [thing for thing in parts if is_hidden or not thing.hide_render or thing in listed]


def surface_of(thing: bpy.types.Object) -> bpy.types.Object | None:
    """The mesh that hair grows on."""
    return thing.data.surface if thing.type == "CURVES" else None


def targets_of(thing: bpy.types.Object) -> Iterator[tuple[int, str, bpy.types.Object]]:
    """The objects that its modifiers point at: the modifier's index, the property, and the object."""
    for index, modifier in enumerate(thing.modifiers):
        for described in modifier.bl_rna.properties:
            if described.type == "POINTER" and not described.is_readonly:
                target = getattr(modifier, described.identifier)
                if isinstance(target, bpy.types.Object):
                    yield index, described.identifier, target


def node_inputs_of(thing: bpy.types.Object) -> Iterator[tuple[int, str, bpy.types.Object | None]]:
    """The same for the inputs of its Geometry Nodes, which Blender 4 keeps as custom properties."""
    for index, modifier in enumerate(thing.modifiers):
        items = modifier.node_group.interface.items_tree if modifier.type == "NODES" and modifier.node_group else ()
        for item in items:
            if item.item_type == "SOCKET" and (item.in_out, item.socket_type) == ("INPUT", "NodeSocketObject"):
                name, is_typed = item.identifier, hasattr(modifier, "properties")
                yield index, name, getattr(modifier.properties.inputs, name).value if is_typed else modifier.get(name)


def with_helpers(parts: list[bpy.types.Object], armature: bpy.types.Object) -> list[bpy.types.Object]:
    """The parts, and then the cages, lattices, empties and scalps that they need."""
    things = list(parts)
    for thing in things:
        needed = dict.fromkeys(filter(None, (surface_of(thing), *(target for _, _, target in targets_of(thing)))))
        things += [target for target in needed if target != armature and target not in things]
    return things


def objects_of(armature: bpy.types.Object) -> list[bpy.types.Object]:
    """All that make up a character: also what its parts need, and the empties that they hang from."""
    things = [armature, *with_helpers(meshes_of(armature) + trimmings_of(armature), armature)]
    holders = (above for thing in things for above in ancestors(thing) if not has_shape(above))
    return list(dict.fromkeys((*things, *holders)))


def on_show(scene: bpy.types.Scene) -> list[Entry]:
    """The characters whose own meshes are in the render, beside their copies."""
    shown = set(_rendered(view_layer_of(scene).layer_collection))
    shown |= {inner for thing in shown for inner in instanced_in(thing)}
    return [
        entry
        for entry in scene.footfall.characters
        if entry.armature and any(thing.type == "MESH" and thing in shown for thing in objects_of(entry.armature))
    ]


def _rendered(layer: bpy.types.LayerCollection) -> list[bpy.types.Object]:
    if layer.collection.hide_render:
        return []
    own = [] if layer.exclude else [thing for thing in layer.collection.objects if not thing.hide_render]
    return own + [thing for child in layer.children for thing in _rendered(child)]
