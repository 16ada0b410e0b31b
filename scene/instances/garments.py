"""A character's parts in the sets that the same people wear in the same materials. Each set is instanced as one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix

from ...sim.instancing.sections import Section
from ...sim.instancing.skinning import Bound, joined
from ..write.models import Model
from .parts import MESHED, RestPart, read_rest, stand_in
from .tints import Tint, matted, tints_of
from .trees import FACES, bind
from .wiring import store

SELECTIONS = {".select_vert", ".select_edge", ".select_poly"}  # Blender lists each pose's attributes on every frame


class Garment(NamedTuple):
    collection: int  # its key in the Staging
    is_worn: np.ndarray  # (A,)
    influences: int  # the most bones on a vertex
    values: dict[Section, dict[str, np.ndarray]]  # for each section that it has faces in, what their materials read


class Flesh:
    """All of a character's parts, in character space."""

    def __init__(self, model: Model) -> None:
        self.model, self.lost = model, list[str]()
        with stand_in(model, 0) as (rig, things):
            for thing in things.values():
                for modifier in thing.modifiers:
                    modifier.show_viewport = modifier.show_render
            self.parts = read_rest(model, rig, things)
        for index, thing in things.items():
            if not thing.hide_render and (thing.type not in (*MESHED, "EMPTY", "LATTICE") or thing.particle_systems):
                self.lost.append(model.parts[index].name)
        self._topology = {index: self._settle(part) for index, part in self.parts.items()}

    def bound_of(self, section: Section) -> Bound:
        bounds = []
        for index, part in self.parts.items():
            corners, starts, _ = self._topology[index]
            is_in = np.repeat(self._faces(index, section), np.diff(starts, append=len(corners)))
            bounds.append(part.bound.only(np.unique(corners[is_in])))
        return joined(bounds)

    def garments(self, choices: Sequence[Sequence[Any]], sections: Sequence[Section], has_matte: bool) -> list[Garment]:
        """For some people."""
        tints, sets = tints_of(self.model, choices), dict[tuple, list[tuple[int, dict[int, int]]]]()
        is_worn = np.zeros((len(choices), len(self.model.parts)), bool)
        for row, own in zip(is_worn, choices, strict=True):
            row[self.model.worn(own)] = True
        for index, part in self.parts.items():
            slots = [slot for owner, slot in tints if owner == index]
            table = np.column_stack([is_worn[:, index], *(tints[index, slot].materials for slot in slots)])
            variants, which = np.unique(table, axis=0, return_inverse=True)
            layers = tuple(self.model.staging.live[part.mesh].uv_layers.keys())
            for number in np.flatnonzero(variants[:, 0]):
                materials = dict(zip(slots, variants[number, 1:].tolist(), strict=True))
                sets.setdefault(((which.ravel() == number).tobytes(), layers), []).append((index, materials))
        return [
            Garment(
                self._collect(members, sections, has_matte),
                np.frombuffer(wearers, bool),
                max(self.parts[index].bound.bones.shape[1] for index, _ in members),
                self._values([index for index, _ in members], sections, tints),
            )
            for (wearers, _), members in sets.items()
        ]

    def _settle(self, part: RestPart) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns the vertex of each corner, and each face's first corner and slot."""
        mesh = self.model.staging.live[part.mesh]
        mesh.transform(Matrix(part.place))
        if np.linalg.det(part.place) < 0:
            mesh.flip_normals()
        bind(mesh, part.bound)
        for name in SELECTIONS & set(mesh.attributes.keys()):
            mesh.attributes.remove(mesh.attributes[name])
        columns = (mesh.loops, "vertex_index"), (mesh.polygons, "loop_start"), (mesh.polygons, "material_index")
        corners, starts, slots = arrays = [np.empty(len(items), np.int32) for items, _ in columns]
        for (items, name), array in zip(columns, arrays, strict=True):
            items.foreach_get(name, array)
        return corners, starts, slots

    def _faces(self, index: int, section: Section) -> np.ndarray:
        return section.faces(self.parts[index].bound, *self._topology[index][:2])

    def _collect(self, members: list[tuple[int, dict[int, int]]], sections: Sequence[Section], has_matte: bool) -> int:
        staging, name = self.model.staging, f"Footfall {self.model.character.name[:20]}"
        collection = staging.store(staging.new("collections", f"{name} Parts"))
        for index, materials in members:
            label = f"{name} {self.model.parts[index].name[:20]}"
            mesh = staging.keep(staging.live[self.parts[index].mesh].copy(), label)
            for slot, own in enumerate(list(mesh.materials)):
                material = staging.live[materials[slot]] if materials.get(slot) else own
                mesh.materials[slot] = matted(staging, material) if has_matte else material
            for section in sections:
                store(mesh, faces_of(section), self._faces(index, section), "FACE")
            collection.objects.link(thing := staging.store(staging.new("objects", label, mesh)))
            thing.vertex_groups.clear()
        return collection.session_uid

    def _values(
        self, parts: list[int], sections: Sequence[Section], tints: dict[tuple[int, int], Tint]
    ) -> dict[Section, dict[str, np.ndarray]]:
        values: dict[Section, dict[str, np.ndarray]] = {}
        for section in sections:
            for index in parts:
                for slot in np.unique(self._topology[index][2][self._faces(index, section)]).tolist():
                    values.setdefault(section, {}).update(tints[index, slot].values if (index, slot) in tints else {})
        return values


def faces_of(section: Section) -> str:
    """The name of the attribute that marks them."""
    return FACES.format(section.name)
