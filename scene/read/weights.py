"""A mesh's vertex weights. Blender gives them only one at a time, so their digest is kept until the mesh is edited."""

import zlib
from collections.abc import Iterable, Mapping

import bpy
import numpy as np

from ...sim.rigs.rig import Weights

_digests: dict[int, int] = {}  # by the mesh's session_uid


def read_weights(thing: bpy.types.Object, mesh: bpy.types.Mesh, bones: Mapping[str, int]) -> Weights:
    """Those above 0 in an object's groups that are named for `bones`. `mesh` is its own, or an evaluated one."""
    table, owners = _table(mesh), np.array([*(bones.get(group.name, -1) for group in thing.vertex_groups), -1])
    held = owners.take(table[:, 1].astype(int), mode="clip")
    kept = (held >= 0) & (table[:, 2] > 0)
    return Weights(table[kept, 0].astype(int), held[kept], table[kept, 2])


def weights_digest(mesh: bpy.types.Mesh) -> int:
    if mesh.session_uid not in _digests:
        _digests[mesh.session_uid] = zlib.crc32(_table(mesh).tobytes())
    return _digests[mesh.session_uid]


def forget_weights(edited: Iterable[int] | None = None) -> None:
    """Of the meshes with some session_uids, or of all."""
    for uid in list(_digests) if edited is None else edited:
        _digests.pop(uid, None)


def _table(mesh: bpy.types.Mesh) -> np.ndarray:
    """(N, 3): vertex, group and weight."""
    rows = ((index, item.group, item.weight) for index, vertex in enumerate(mesh.vertices) for item in vertex.groups)
    return np.fromiter(rows, (float, 3))
