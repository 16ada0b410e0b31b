"""People taken out of an instanced bake."""

from collections.abc import Collection

import bmesh
import bpy
import numpy as np

from ..write.baked import AGENT, COUNT, instance_roots


def leave_out(scene: bpy.types.Scene, rows: Collection[int]) -> None:
    """By their numbers in the bake. Their tracks stay, unread."""
    for root in instance_roots(scene):
        gone: set[int] = set()
        for mesh in (child.data for child in root.children if child.type == "MESH" and AGENT in child.data.attributes):
            agents = np.empty(len(mesh.vertices), np.int32)
            mesh.attributes[AGENT].data.foreach_get("value", agents)
            if len(slots := np.flatnonzero(np.isin(agents, list(rows)))):
                gone.update(agents[slots].tolist())
                _delete(mesh, slots.tolist())
        root[COUNT] -= len(gone)


def _delete(mesh: bpy.types.Mesh, vertices: list[int]) -> None:
    edited = bmesh.new()
    edited.from_mesh(mesh)
    edited.verts.ensure_lookup_table()
    bmesh.ops.delete(edited, geom=[edited.verts[vertex] for vertex in vertices])
    edited.to_mesh(mesh)
    mesh.update()
