"""Which bones move each vertex of a person's part, as Blender has it."""

from collections.abc import Mapping

import bpy
import numpy as np
from mathutils.kdtree import KDTree

from ...sim.rigs.rig import Weights
from ..read.geometry import placed
from ..read.placing import carrier_of, is_skinned
from ..read.skin import coordinates
from ..read.weights import read_weights
from ..write.copies import ON_VERTICES
from .meshes import NO_WEIGHTS, ranked

LEAST_HOLD = 1e-4  # the sum of weights under which the Armature modifier leaves a vertex alone
CAGES = {"SURFACE_DEFORM": "target", "MESH_DEFORM": "object"}  # modifiers, and the property that names their cage


class Binding:
    """For the parts of an armature at rest in `depsgraph`. `bones` has an engine's bone for its bones, by name."""

    def __init__(self, rig: bpy.types.Object, depsgraph: bpy.types.Depsgraph, bones: Mapping[str, int]) -> None:
        lines = {bone: (bone, *bone.parent_recursive) for bone in rig.data.bones}
        self.rig, self.depsgraph = rig, depsgraph
        self.bones = {
            bone.name: next((bones[up.name] for up in line if up.name in bones), 0) for bone, line in lines.items()
        }
        self.deforming = {bone.name: self.bones[bone.name] for bone in rig.data.bones if bone.use_deform}
        self.to_armature = np.linalg.pinv(np.array(rig.evaluated_get(depsgraph).matrix_world))

    def weights(self, thing: bpy.types.Object, mesh: bpy.types.Mesh, place: np.ndarray, is_own: bool) -> Weights:
        """Of a mesh that `thing` has or instances, at `place` in the armature. Each vertex's sum to 1."""
        points = placed(coordinates(mesh.vertices), place)
        held = self._deformed(thing, mesh, points) if is_own else NO_WEIGHTS
        left = 1 - np.bincount(held.vertices, held.amounts, len(points))
        loose, (bones, shares) = np.flatnonzero(left > LEAST_HOLD), self._carriers(thing)
        rest = np.repeat(loose, len(bones)), np.tile(bones, len(loose)), np.outer(left[loose], shares).ravel()
        return _joined(held, Weights(*rest))

    def _deformed(self, thing: bpy.types.Object, mesh: bpy.types.Mesh, points: np.ndarray) -> Weights:
        modifiers = [modifier for modifier in thing.modifiers if modifier.show_render]
        for modifier in modifiers:
            if modifier.type == "ARMATURE" and modifier.object == self.rig:
                held = self._skinned(thing, mesh, points, modifier.use_vertex_groups, modifier.use_bone_envelopes)
                return held._replace(amounts=held.amounts * _mask(thing, mesh, modifier)[held.vertices])
        if thing.parent == self.rig and thing.parent_type == "ARMATURE":
            return self._skinned(thing, mesh, points, True, True)
        cages = (getattr(modifier, CAGES[modifier.type]) for modifier in modifiers if modifier.type in CAGES)
        cage = next((cage for cage in cages if cage and is_skinned(cage, self.rig)), None)
        return NO_WEIGHTS if cage is None else self._caged(cage, points)

    def _skinned(
        self, thing: bpy.types.Object, mesh: bpy.types.Mesh, points: np.ndarray, by_groups: bool, by_envelopes: bool
    ) -> Weights:
        """Envelopes hold the vertices that are in no bone's group."""
        held = read_weights(thing, mesh, self.deforming) if by_groups else NO_WEIGHTS
        loose = np.setdiff1d(np.arange(len(points)), held.vertices)
        for name, bone in self.deforming.items() if by_envelopes and len(loose) else ():
            amounts = _enveloped(self.rig.data.bones[name], points[loose])
            inside = np.flatnonzero(amounts)
            held = _joined(held, Weights(loose[inside], np.full(len(inside), bone), amounts[inside]))
        totals = np.bincount(held.vertices, held.amounts)[held.vertices]
        return held._replace(amounts=held.amounts / totals * (totals > LEAST_HOLD))

    def _carriers(self, thing: bpy.types.Object) -> tuple[np.ndarray, np.ndarray]:
        """The bones that move an object as a whole, and their shares."""
        parent = thing.parent
        if thing.parent_type in ON_VERTICES and parent and parent.type == "MESH":
            points, bones, weights = self._whole(parent)
            chosen = np.minimum(thing.parent_vertices[: 1 if thing.parent_type == "VERTEX" else 3], len(points) - 1)
            return bones[chosen].ravel(), weights[chosen].ravel() / len(chosen)
        if parent and parent != self.rig:
            return self._carriers(parent)
        return np.array([self.bones.get(carrier_of(thing, self.rig), 0)]), np.ones(1)

    def _caged(self, cage: bpy.types.Object, points: np.ndarray) -> Weights:
        """Each point moves as the nearest vertex of the cage does."""
        corners, bones, weights = self._whole(cage)
        tree = KDTree(len(corners))
        for index, corner in enumerate(corners.tolist()):
            tree.insert(corner, index)
        tree.balance()
        nearest = [tree.find(point)[1] for point in points.tolist()]
        return Weights(np.arange(len(points)).repeat(bones.shape[1]), bones[nearest].ravel(), weights[nearest].ravel())

    def _whole(self, thing: bpy.types.Object) -> tuple[np.ndarray, ...]:
        """A mesh object's vertices in the armature, their bones and their weights."""
        evaluated = thing.evaluated_get(self.depsgraph)
        mesh, place = evaluated.data, self.to_armature @ np.array(evaluated.matrix_world)
        held = self.weights(thing, mesh, place, True)
        return placed(coordinates(mesh.vertices), place), *ranked(held, len(mesh.vertices))


def _joined(*parts: Weights) -> Weights:
    return Weights(*map(np.concatenate, zip(*parts, strict=True)))


def _mask(thing: bpy.types.Object, mesh: bpy.types.Mesh, modifier: bpy.types.Modifier) -> np.ndarray:
    """(V,) how much an Armature modifier acts on each vertex."""
    if modifier.vertex_group not in thing.vertex_groups:
        return np.ones(len(mesh.vertices))
    vertices, _, amounts = read_weights(thing, mesh, {modifier.vertex_group: 0})
    shares = np.bincount(vertices, amounts, len(mesh.vertices))
    return 1 - shares if modifier.invert_vertex_group else shares


def _enveloped(bone: bpy.types.Bone, points: np.ndarray) -> np.ndarray:
    """(V,) a bone's hold: whole within its radius, and fading with the square of the way from there to its reach."""
    head, way = np.array(bone.head_local), np.array(bone.tail_local - bone.head_local)
    along = np.clip((points - head) @ way / (way @ way), 0, 1)
    radii = bone.head_radius + along * (bone.tail_radius - bone.head_radius)
    beyond = np.maximum(np.linalg.norm(points - head - along[:, None] * way, axis=1) - radii, 0)
    return bone.envelope_weight * np.maximum(1 - (beyond / max(bone.envelope_distance, 1e-9)) ** 2, 0)
