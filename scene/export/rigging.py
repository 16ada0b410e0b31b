"""A character's bones as an engine gets them, and poses as their tracks.

Poses are made on a Skeleton, which starts at the pelvis and joins its bones as a body is joined. An engine gets the
user's own armature under one root. Most bones are the same in both. The others are found from where they are in the
world, so a foot that hangs on the root keeps that parent, and still goes where the bake has it.
"""

import functools
from collections.abc import Mapping

import numpy as np

from ...sim.export.delivery import Motion, Track
from ...sim.export.spaces import matrices_of
from ...sim.export.tracks import UNSCALED, fill_turns
from ...sim.fitting.tree import line_from
from ...sim.poses import Poses
from ...sim.rigs import rig as armatures
from ...sim.rigs.kinematics import forward_kinematics
from ...sim.rigs.quaternions import UP, about, from_matrices, inverse, multiply, to_matrices
from ...sim.rigs.skeleton import NO_BONE, PELVIS, Skeleton
from ..write.rig import FRONT, TO_ARMATURE
from .jointing import Armature, Bone, Jointing, bones_of, free_name, is_underfoot, under

SAME = 1e-4  # by which the matrices of one place may differ


class Rigging(Jointing):
    """`own` is the user's armature. `scales` are those (3,) at which the Skeleton's bones are held."""

    def __init__(
        self,
        name: str,
        skeleton: Skeleton,
        size: float,
        own: armatures.Rig | None = None,
        scales: Mapping[int, np.ndarray] | None = None,
    ) -> None:
        armature = Armature(skeleton.names, skeleton.parents, _rests(skeleton))
        super().__init__(name, armature, _own_bones(skeleton, armature, own) if own else bones_of(armature), size)
        self.skeleton = skeleton
        self._holder = next(self.bones[bone.parent] for bone in self.bones if bone.source == PELVIS)
        self._plain = {index: bone.source for index, bone in enumerate(self.bones) if self._is_as_fitted(index)}
        self._prepare(scales or {})

    def motion(self, poses: Poses, root_motion: bool) -> Motion:
        fitted = self._fitted_tracks(poses)

        @functools.cache
        def posed(bone: int) -> np.ndarray:
            if bone == NO_BONE:
                return self._holder.rest[None]
            track = fitted[bone]
            return posed(self.skeleton.parents[bone]) @ matrices_of(track._replace(offsets=track.offsets / self.size))

        plain = {index: fitted[source] for index, source in self._plain.items()}
        turns, scales = about(UP, poses.facings - FRONT), np.full((1, 3), poses.size)
        return self._motion(Track(poses.places, turns, scales), self._tracks(posed, plain), root_motion)

    def _is_as_fitted(self, index: int) -> bool:
        bone = self.bones[index]
        if bone.source == NO_BONE or np.abs(self._fixes[index] - np.eye(4)).max() > SAME:
            return False
        if bone.source == PELVIS:
            return all(
                self.bones[above].source == NO_BONE
                for above in line_from(dict(enumerate(self.rig.parents)), bone.parent)
            )
        is_joined = self.bones[bone.parent].source == self.skeleton.parents[bone.source]
        return is_joined and bool(np.abs(self._fixes[bone.parent] - np.eye(4)).max() <= SAME)

    def _prepare(self, scales: Mapping[int, np.ndarray]) -> None:
        """A bone's turn in its parent is linear in its rotation's quaternion: `_bases` are the matrices (B, 4, 4)."""
        skeleton, parents = self.skeleton, list(self.skeleton.parents)
        above, starts = skeleton.axes[parents], skeleton.joints[parents]
        holder = TO_ARMATURE.T @ self._holder.rest[:3]
        above[PELVIS], starts[PELVIS] = holder[:, :3], holder[:, 3]
        before, after = inverse(from_matrices(above))[:, None], from_matrices(skeleton.axes)[:, None]
        self._bases = multiply(multiply(before, np.eye(4)), after).astype(float, order="C")
        self._offsets = list((self.size * (skeleton.joints - starts)[:, None] @ above).astype(np.float32))
        self._shifting = self.size * above[PELVIS]
        self._scales = [np.array([scales.get(bone, UNSCALED[0])], np.float32) for bone in range(len(parents))]

    def _fitted_tracks(self, poses: Poses) -> list[Track]:
        """Of the Skeleton's bones, each in its parent there."""
        (frames, bones, _), offsets = poses.rotations.shape, list(self._offsets)
        whole, counts = np.empty((bones, frames, 4), np.float32), np.empty(bones, np.int64)
        fill_turns(np.ascontiguousarray(poses.rotations, float), self._bases, whole, counts)
        turns = (whole[bone, :count] for bone, count in enumerate(counts.tolist()))
        offsets[PELVIS] = (offsets[PELVIS] + poses.shifts @ self._shifting).astype(np.float32)
        return list(map(Track, offsets, turns, self._scales))


def _matrices(axes: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """(B, 4, 4) in the bake's armature, from character space."""
    matrices = np.tile(np.eye(4), (len(heads), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = TO_ARMATURE @ axes, heads @ TO_ARMATURE.T
    return matrices


def _rests(skeleton: Skeleton) -> np.ndarray:
    joints, turns = forward_kinematics(skeleton, skeleton.rest[None], skeleton.rest_shift[None])
    return _matrices(to_matrices(turns[0]) @ skeleton.axes, joints[0])


def _own_bones(skeleton: Skeleton, armature: Armature, own: armatures.Rig) -> list[Bone]:
    """A control rig's bones are joined by constraints, so it gives the Skeleton's, under its topmost."""
    linear = skeleton.to_character[:3, :3] @ np.linalg.inv(own.stretch)
    places = _matrices(
        armatures.orthonormalized(linear @ own.axes), own.heads @ linear.T + skeleton.to_character[:3, 3]
    )
    above = list(line_from(dict(enumerate(own.parents)), own.names.index(skeleton.names[PELVIS])))[1:]
    if own.is_control.any():
        bones = bones_of(armature)
        tops = [top for top in above[-1:] if own.names[top] not in skeleton.names]
        return under(Bone(own.names[tops[0]], NO_BONE, places[tops[0]]), bones) if tops else bones
    idle = {own.names[bone] for bone in above if not own.is_used[bone]}
    sources = {name: bone for bone, name in enumerate(skeleton.names) if name not in idle}
    bones = list(map(Bone, own.names, own.parents, places, (sources.get(name, NO_BONE) for name in own.names)))
    if above[-1:] == [0] and bones[0].source != NO_BONE and is_underfoot(places[0]):
        # The root must stay on the ground, and the skin that is weighted to it goes with the hips.
        root, hips = bones[0], own.names.index(skeleton.names[PELVIS])
        holder = Bone(free_name(f"{root.name}_skin", bones), hips, armature.rests[root.source], root.source)
        return [root._replace(source=NO_BONE), *bones[1:], holder]
    return bones
