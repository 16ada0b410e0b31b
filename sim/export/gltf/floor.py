"""The floor's mesh as glTF. Each area is a primitive, with a material of its name."""

import base64
from io import BytesIO

import numpy as np

from ..floor_mesh import PLAIN, FloorMesh, y_up
from .document import INDICES, VERTICES, Document

NODE = "Floor-navmesh"  # Godot acts on such endings, so no name of the user's goes here


def glb_bytes(mesh: FloorMesh) -> bytes:
    file = BytesIO()
    _document(mesh, BytesIO()).write_binary(file)
    return file.getvalue()


def gltf_bytes(mesh: FloorMesh) -> bytes:
    """One file, with its buffer inside."""
    file, buffer = BytesIO(), BytesIO()
    document = _document(mesh, buffer)
    document.write_text(file, "data:application/octet-stream;base64," + base64.b64encode(buffer.getvalue()).decode())
    return file.getvalue()


def _document(mesh: FloorMesh, buffer: BytesIO) -> Document:
    document = Document(buffer)
    points = document.accessor(y_up(mesh.vertices - mesh.pivot).astype(np.float32), VERTICES, is_bounded=True)
    primitives = [
        {
            "attributes": {"POSITION": points},
            "indices": document.accessor(triangles.astype(np.uint32).ravel(), INDICES),
            "material": document.add(
                "materials", name=PLAIN if name is None else name, pbrMetallicRoughness={"metallicFactor": 0}
            ),
        }
        for name, triangles in mesh.by_area()
    ]
    shape = document.add("meshes", name="Floor", primitives=primitives)
    extras = {"profile": mesh.floor.profile.name, "radius": mesh.radius}
    document.roots.append(
        document.add("nodes", name=NODE, mesh=shape, translation=y_up(mesh.pivot).tolist(), extras=extras)
    )
    return document
