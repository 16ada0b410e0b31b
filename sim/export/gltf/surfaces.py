"""Meshes, materials and textures, each written once however many wear it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..delivery import Material, Mesh, Space, Texture, Worn
from ..kin import Kin, faces_by_slot
from ..spaces import normals_in, turned
from .document import INDICES, VERTICES, Document, text_of

SPACE = Space("Y", 1)  # glTF leaves no choice
SET = 4  # bones in one set of a vertex's weights
BRIGHT = "KHR_materials_emissive_strength"


class Surfaces:
    def __init__(self, document: Document, uri_of: Callable[[Texture], str] | None = None) -> None:
        """Without `uri_of`, images go into the buffer."""
        self._document, self._uri_of = document, uri_of
        self.mesh, self._attributes = cache(self._add_mesh), cache(self._add_attributes)
        self._material, self._texture = cache(self._add_material), cache(self._add_texture)
        self._uvs, self._weights, self._slots = cache(self._add_uvs), cache(self._add_weights), cache(self._add_slots)
        self._kin = Kin()

    def _add_mesh(self, worn: Worn) -> int:
        """Meshes that differ only in their materials have the same accessors, and builds all but two."""
        mesh, materials = worn
        eldest = self._kin.eldest(mesh)
        attributes = self._attributes(mesh) | self._weights(eldest)
        if mesh.uvs is not None or mesh.second_uvs is not None or any(material.maps for material in materials):
            attributes["TEXCOORD_0"] = self._uvs(eldest)
        opening = f'{{"attributes":{text_of(attributes)},"indices":'
        primitives = ",".join(
            f'{opening}{indices},"material":{self._material(materials[slot])}}}'
            for slot, indices in self._slots(eldest).items()
        )
        return self._document.add_text("meshes", f'{{"name":{text_of(mesh.name)},"primitives":[{primitives}]}}')

    def _add_attributes(self, mesh: Mesh) -> dict[str, int]:
        accessor = self._document.accessor
        attributes = {"POSITION": accessor(turned(SPACE, mesh.positions), VERTICES, is_bounded=True)}
        arrays = {"NORMAL": normals_in(SPACE, mesh)}
        if mesh.colors is not None:
            arrays["COLOR_0"] = mesh.colors.clip(0, 1)
        if mesh.second_uvs is not None:
            arrays["TEXCOORD_1"] = _from_top(mesh.second_uvs)
        return attributes | {name: accessor(array, VERTICES) for name, array in arrays.items()}

    def _add_weights(self, mesh: Mesh) -> dict[str, int]:
        return {name: self._document.accessor(array, VERTICES) for name, array in _weight_sets(mesh).items()}

    def _add_uvs(self, mesh: Mesh) -> int:
        uvs = np.zeros((len(mesh.positions), 2)) if mesh.uvs is None else mesh.uvs
        return self._document.accessor(_from_top(uvs), VERTICES)

    def _add_slots(self, mesh: Mesh) -> dict[int, int]:
        triangles = mesh.triangles.astype(np.uint16 if len(mesh.positions) < 2**16 else np.uint32)
        return {
            slot: self._document.accessor(triangles[faces.start : faces.stop].ravel(), INDICES)
            for slot, faces in faces_by_slot(mesh).items()
        }

    def _add_material(self, material: Material) -> int:
        maps = {kind: {"index": self._texture(texture)} for kind, texture in material.maps.items()}
        surface: dict[str, Any] = {
            "baseColorFactor": [_share(value) for value in material.color],
            "roughnessFactor": _share(material.roughness),
            "metallicFactor": _share(material.metallic),
        }
        names = {"color": "baseColorTexture", "finish": "metallicRoughnessTexture"}
        surface |= {name: maps[kind] for kind, name in names.items() if kind in maps}
        strength = float(max(1, *material.emission))
        if strength > 1:
            self._document.extensions.add(BRIGHT)
        return self._document.add(
            "materials",
            name=material.name,
            pbrMetallicRoughness=surface,
            normalTexture=maps.get("normal"),
            emissiveTexture=maps.get("emission"),
            emissiveFactor=[_share(value / strength) for value in material.emission]
            if any(material.emission)
            else None,
            extensions={BRIGHT: {"emissiveStrength": strength}} if strength > 1 else None,
            alphaMode="BLEND" if material.is_clear else None,
            doubleSided=True,
        )

    def _add_texture(self, texture: Texture) -> int:
        document, (name, _, ending) = self._document, texture.name.rpartition(".")
        source = {"uri": self._uri_of(texture)} if self._uri_of else {"bufferView": document.view(texture.data)}
        image = document.add("images", name=name, mimeType="image/png" if ending == "png" else "image/jpeg", **source)
        return document.add("textures", source=image)


def _from_top(uvs: np.ndarray) -> np.ndarray:
    return (uvs * (1, -1) + (0, 1)).astype(np.float32)


def _share(value: float) -> float:
    return min(max(float(value), 0), 1)


def _weight_sets(mesh: Mesh) -> dict[str, np.ndarray]:
    """A place that is not used names bone 0."""
    if not mesh.bones.shape[1]:
        return {}
    padding = (0, 0), (0, -mesh.bones.shape[1] % SET)
    weights = np.pad(mesh.weights / mesh.weights.sum(axis=1, keepdims=True, dtype=float), padding).astype(np.float32)
    bones = (np.pad(mesh.bones, padding) * (weights > 0)).astype(np.uint8 if mesh.bones.max() < 2**8 else np.uint16)
    return {
        f"{name}_{start // SET}": array[:, start : start + SET]
        for start in range(0, bones.shape[1], SET)
        for name, array in (("JOINTS", bones), ("WEIGHTS", weights))
    }
