"""The floor's mesh as glTF 2.0. Each area is a primitive, with a material of its name."""

import base64
import json
import struct
from typing import Any

import numpy as np

from .floor_mesh import PLAIN, FloorMesh, y_up

NODE = "Floor-navmesh"  # Godot acts on such endings, so no name of the user's goes here
FLOAT, UNSIGNED_INT, ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER = 5126, 5125, 34962, 34963


def glb_bytes(mesh: FloorMesh) -> bytes:
    document, buffer = _document(mesh)
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN") + buffer
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def gltf_bytes(mesh: FloorMesh) -> bytes:
    """One file, with its buffer inside."""
    document, buffer = _document(mesh)
    document["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()
    return json.dumps(document, indent=1).encode()


def _document(mesh: FloorMesh) -> tuple[dict[str, Any], bytes]:
    points, groups = y_up(mesh.vertices - mesh.pivot).astype("<f4"), mesh.by_area()
    arrays = [points, *(triangles.astype("<u4") for _, triangles in groups)]
    offsets = np.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    box = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
    accessors = [{"componentType": FLOAT, "type": "VEC3", "count": len(points), **box}]
    accessors += [{"componentType": UNSIGNED_INT, "type": "SCALAR", "count": array.size} for array in arrays[1:]]
    targets = [ARRAY_BUFFER] + [ELEMENT_ARRAY_BUFFER] * len(groups)
    primitives = [{"attributes": {"POSITION": 0}, "indices": 1 + at, "material": at} for at in range(len(groups))]
    extras = {"profile": mesh.floor.profile.name, "radius": mesh.radius}
    document = {
        "asset": {"version": "2.0", "generator": "Footfall"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": NODE, "mesh": 0, "translation": y_up(mesh.pivot).tolist(), "extras": extras}],
        "meshes": [{"name": "Floor", "primitives": primitives}],
        "materials": [
            {"name": PLAIN if name is None else name, "pbrMetallicRoughness": {"metallicFactor": 0}}
            for name, _ in groups
        ],
        "accessors": [{"bufferView": index, **accessor} for index, accessor in enumerate(accessors)],
        "bufferViews": [
            {"buffer": 0, "byteOffset": offset, "byteLength": array.nbytes, "target": target}
            for array, offset, target in zip(arrays, offsets, targets, strict=False)
        ],
        "buffers": [{"byteLength": offsets[-1]}],
    }
    return document, b"".join(array.tobytes() for array in arrays)
