"""What people and props refer to. A look refers to a skeleton and meshes, which are each written once."""

from functools import cache

import numpy as np

from ..delivery import Mesh, Rig, Space, Worn
from ..kin import Kin, faces_by_slot
from ..spaces import binds_in, bones_in, matrices_of, normals_in, points_in, rest_of, stacked
from .crate import Spec
from .materials import COLORS, UVS, Materials
from .specs import (
    CLASS,
    Group,
    Names,
    add_prim,
    put,
    put_by_vertex,
    put_uniform,
    refer,
    relate,
)
from .values import (
    BOOL,
    COLOR,
    FLOAT,
    FLOAT3,
    INT,
    MATRIX,
    NORMAL,
    POINT,
    TOKEN,
    UV,
)

SKINNED, BOUND = "SkelBindingAPI", "MaterialBindingAPI"
SKELETON = "Skeleton"
JOINT_DIGITS = 5  # Blender 4.5 crashes as it imports joints that are all but in one place


class Looks:
    def __init__(self, root: Spec, space: Space, materials: Materials) -> None:
        library = Group(root, "Library", CLASS).prim
        self._skeletons, self._meshes, self._looks = (Group(library, name) for name in ("Skeletons", "Meshes", "Looks"))
        self._space, self._materials, self._kin = space, materials, Kin()
        self._skeleton, self._mesh, self._slots = cache(self._add_skeleton), cache(self._add_mesh), cache(faces_by_slot)
        self.rests = cache(lambda rig: stacked(bones_in(space, rest_of(rig))))
        self.joints, self.prim_of = cache(_joints_of), cache(self._add_look)

    def _add_look(self, rig: Rig | None, worn: tuple[Worn, ...]) -> Spec:
        look, names = self._looks.add(rig.name, "SkelRoot") if rig else self._looks.add("Prop", "Xform"), Names()
        if rig:
            skeleton = add_prim(look, names.of(SKELETON), SKELETON)
            refer(skeleton, self._skeleton(rig))
        for part in worn:
            prim = add_prim(look, names.of(part.mesh.name), "Mesh", BOUND)
            refer(prim, self._mesh(part.mesh))
            self._dress(prim, part)
            if rig:
                relate(prim, "skel:skeleton", skeleton)
        return look

    def _dress(self, prim: Spec, worn: Worn) -> None:
        """USD cannot multiply by the colors of vertices, so a painted mesh is given the products."""
        mesh, materials = worn
        slots, is_painted = self._slots(self._kin.eldest(mesh)), mesh.colors is not None
        for slot in slots:
            holder = add_prim(prim, _subset(slot), "GeomSubset", BOUND) if len(slots) > 1 else prim
            material = self._materials.prim_of(materials[slot], is_painted and "color" not in materials[slot].maps)
            relate(holder, "material:binding", material)
        if mesh.colors is not None:
            factors = np.ones((len(mesh.colors), 3), np.float32)
            factors[mesh.triangles] = np.array([material.color[:3] for material in materials])[mesh.slots, None]
            put_by_vertex(prim, f"primvars:{COLORS}", COLOR, mesh.colors[:, :3] * factors)

    def _add_skeleton(self, rig: Rig) -> Spec:
        prim = self._skeletons.add(rig.name, SKELETON, SKINNED)
        put_uniform(prim, "joints", TOKEN.array, self.joints(rig))
        put_uniform(prim, "jointNames", TOKEN.array, rig.names)
        rests = matrices_of(self.rests(rig))
        binds = binds_in(self._space, rig)
        binds[:, :3, 3] = binds[:, :3, 3].round(JOINT_DIGITS)
        for name, matrices in (("restTransforms", rests), ("bindTransforms", binds)):
            put_uniform(prim, name, MATRIX.array, matrices.transpose(0, 2, 1))
        return prim

    def _add_mesh(self, mesh: Mesh) -> Spec:
        """A build refers to the first of its kind for all but its shape."""
        points, eldest = points_in(self._space, mesh.positions), self._kin.eldest(mesh)
        prim = self._meshes.add(mesh.name, "Mesh", *[SKINNED] * (mesh.bones.size > 0))
        put(prim, "points", POINT.array, points)
        columns = points.T.copy()  # numpy is slow along a short last axis
        put(prim, "extent", FLOAT3.array, np.array([columns.min(axis=1), columns.max(axis=1)]))
        put_by_vertex(prim, "normals", NORMAL, normals_in(self._space, mesh))
        if eldest is mesh:
            _add_faces(prim, mesh)
            _add_weights(prim, mesh)
        else:
            refer(prim, self._mesh(eldest))
        return prim


def _add_faces(prim: Spec, mesh: Mesh) -> None:
    put(prim, "faceVertexCounts", INT.array, np.full(len(mesh.triangles), 3, np.int32))
    put(prim, "faceVertexIndices", INT.array, mesh.triangles.ravel())
    put_uniform(prim, "subdivisionScheme", TOKEN, "none")
    put_uniform(prim, "doubleSided", BOOL, True)
    if mesh.uvs is not None:
        put_by_vertex(prim, f"primvars:{UVS}", UV, mesh.uvs)
    if len(slots := faces_by_slot(mesh)) > 1:
        _add_subsets(prim, slots)


def _add_weights(prim: Spec, mesh: Mesh) -> None:
    if mesh.bones.size:
        each = mesh.bones.shape[1]
        put_by_vertex(prim, "primvars:skel:jointIndices", INT, mesh.bones.ravel(), each)
        put_by_vertex(prim, "primvars:skel:jointWeights", FLOAT, mesh.weights.ravel(), each)
        put(prim, "primvars:skel:geomBindTransform", MATRIX, np.eye(4))


def _subset(slot: int) -> str:
    return f"Slot{slot}"


def _add_subsets(prim: Spec, slots: dict[int, range]) -> None:
    put_uniform(prim, "subsetFamily:materialBind:familyType", TOKEN, "partition")
    for slot, faces in slots.items():
        subset = add_prim(prim, _subset(slot), "GeomSubset")
        put_uniform(subset, "elementType", TOKEN, "face")
        put_uniform(subset, "familyName", TOKEN, "materialBind")
        put(subset, "indices", INT.array, np.arange(faces.start, faces.stop, dtype=np.int32))


def _joints_of(rig: Rig) -> list[str]:
    names, paths = Names(), list[str]()
    for name, parent in zip(rig.names, rig.parents, strict=True):
        paths.append(names.of(name) if parent < 0 else f"{paths[parent]}/{names.of(name)}")
    return paths
