"""A character's bones as an engine gets them, and poses as their tracks.

Poses are made on a Skeleton, which starts at the pelvis and joins its bones as a body is joined. An engine gets the
user's own armature under one root. Most bones are the same in both. The others are found from where they are in the
world, so a foot that hangs on the root keeps that parent, and still goes where the bake has it.
"""

import functools
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ...sim.export.delivery import Motion, Rig, Track
from ...sim.export.tracks import UNSCALED, composed, decomposed, is_moving, trimmed, with_root
from ...sim.fitting.tree import line_from
from ...sim.poses import Poses
from ...sim.rigs import rig as armatures
from ...sim.rigs.kinematics import forward_kinematics
from ...sim.rigs.quaternions import UP, about, from_matrices, inverse, multiply, to_matrices
from ...sim.rigs.skeleton import NO_BONE, PELVIS, Skeleton
from ..write.channels import FAR
from ..write.rig import FRONT, TO_ARMATURE

ROOT = "root"
UNDERFOOT = np.array([1.0, 1, 0.15])  # the body's own m from amid its ankles, within which a bone can be the root
SAME = 1e-4  # by which the matrices of one place may differ


class Bone(NamedTuple):
    name: str
    parent: int
    rest: np.ndarray  # (4, 4) in the bake's armature, in the body's own metres
    source: int = NO_BONE  # the Skeleton's bone that it moves with; with none, it stays with its parent


class Rigging:
    """`size` is metres in one of the body's own. `scales` are those (3,) at which the Skeleton's bones are held."""

    def __init__(
        self,
        name: str,
        skeleton: Skeleton,
        size: float,
        own: armatures.Rig | None = None,
        scales: Mapping[int, np.ndarray] | None = None,
    ) -> None:
        self.skeleton, self.size, rests = skeleton, size, _rests(skeleton)
        self.bones = bones = _rooted(_own_bones(skeleton, rests, own) if own else _fitted_bones(skeleton, rests))
        self.origin = bones[0].rest[:3, 3]
        self.to_rig = np.diag([size, size, size, 1.0])  # from the bake's armature
        self.to_rig[:3, 3] = -size * self.origin
        self._fixes = np.linalg.inv(rests[[bone.source for bone in bones]]) @ [bone.rest for bone in bones]
        self._locals = np.linalg.inv([bones[max(bone.parent, 0)].rest for bone in bones]) @ [one.rest for one in bones]
        self._locals[0, :3, :3] = bones[0].rest[:3, :3]
        offsets, turns = size * self._locals[:, :3, 3], from_matrices(self._locals[:, :3, :3])
        names, parents = tuple(bone.name for bone in bones), tuple(bone.parent for bone in bones)
        self.rig = Rig(name, names, parents, offsets, turns)
        self._at_rest = [trimmed(offsets[[index]], turns[[index]], UNSCALED) for index in range(len(bones))]
        self._holder = next(bones[bone.parent] for bone in bones if bone.source == PELVIS)
        self._is_plain = [self._is_as_fitted(index) for index in range(len(bones))]
        self._prepare(scales or {})

    def index_of(self) -> dict[str, int]:
        """For each bone of the bake's armature, the engine's bone that moves what it holds."""
        found, skeleton = {bone.source: index for index, bone in enumerate(self.bones)}, self.skeleton
        lines = (line_from(skeleton.parents, bone) for bone in range(len(skeleton.names)))
        nearest = (next(found[above] for above in line if above in found) for line in lines)
        return dict(zip(skeleton.names, nearest, strict=True))

    def motion(self, poses: Poses, root_motion: bool) -> Motion:
        fitted = self._fitted_tracks(poses)

        @functools.cache
        def posed(bone: int) -> np.ndarray:
            if bone == NO_BONE:
                return self._holder.rest[None]
            track = fitted[bone]
            return posed(self.skeleton.parents[bone]) @ composed(track._replace(offsets=track.offsets / self.size))

        plain = {index: fitted[bone.source] for index, bone in enumerate(self.bones) if self._is_plain[index]}
        turns, scales = about(UP, poses.facings - FRONT), np.full((1, 3), poses.size)
        return self._motion(Track(poses.places, turns, scales), self._tracks(posed, plain), root_motion)

    def motion_of(self, places: np.ndarray, posed: np.ndarray, root_motion: bool) -> Motion:
        """From the matrices of a bake's armature (T, 4, 4) in metres, and of its bones (T, B, 4, 4) within it."""
        return self._motion(decomposed(places), self._tracks(lambda bone: posed[:, bone], {}), root_motion)

    def _motion(self, armature: Track, tracks: list[Track], root_motion: bool) -> Motion:
        """Far away a node moves in coarse steps, and a planted foot would shake by as much, so the root travels."""
        places = composed(armature)[:, :3] @ (*self.origin, 1) if self.origin.any() else armature.offsets
        node = Track(places, armature.turns, armature.scales / self.size)
        if root_motion or np.abs(places[0]).max() > FAR:
            node, tracks[0] = with_root(node, self.rig.turns[0])
        return Motion(trimmed(*node), tuple(tracks))

    def _tracks(self, posed: Callable[[int], np.ndarray], plain: Mapping[int, Track]) -> list[Track]:
        @functools.cache
        def placed(index: int) -> np.ndarray:
            bone = self.bones[index]
            if bone.source != NO_BONE:
                return posed(bone.source) @ self._fixes[index]
            return placed(bone.parent) @ self._locals[index] if index else bone.rest[None]

        def found(index: int, bone: Bone) -> Track:
            if bone.source == NO_BONE:
                return self._at_rest[index]
            offsets, turns, scales = decomposed(np.linalg.pinv(placed(bone.parent)) @ placed(index))
            return trimmed(offsets * self.size, turns, scales)

        return [plain[index] if index in plain else found(index, bone) for index, bone in enumerate(self.bones)]

    def _is_as_fitted(self, index: int) -> bool:
        bone = self.bones[index]
        if bone.source == NO_BONE or np.abs(self._fixes[index] - np.eye(4)).max() > SAME:
            return False
        if bone.source == PELVIS:
            return all(self.bones[above].source == NO_BONE for above in line_from(self.rig.parents, bone.parent))
        is_joined = self.bones[bone.parent].source == self.skeleton.parents[bone.source]
        return is_joined and bool(np.abs(self._fixes[bone.parent] - np.eye(4)).max() <= SAME)

    def _prepare(self, scales: Mapping[int, np.ndarray]) -> None:
        """A bone's turn in its parent is linear in its rotation's quaternion: `_bases` are the matrices (B, 4, 4)."""
        skeleton, parents = self.skeleton, list(self.skeleton.parents)
        above, starts = skeleton.axes[parents], skeleton.joints[parents]
        holder = TO_ARMATURE.T @ self._holder.rest[:3]
        above[PELVIS], starts[PELVIS] = holder[:, :3], holder[:, 3]
        before, after = inverse(from_matrices(above))[:, None], from_matrices(skeleton.axes)[:, None]
        self._bases = multiply(multiply(before, np.eye(4)), after).astype(np.float32)
        self._offsets = (self.size * (skeleton.joints - starts)[:, None] @ above).astype(np.float32)
        self._shifting = self.size * above[PELVIS]
        self._scales = [np.array([scales.get(bone, UNSCALED[0])], np.float32) for bone in range(len(parents))]

    def _fitted_tracks(self, poses: Poses) -> list[Track]:
        """Of the Skeleton's bones, each in its parent there."""
        rotations = np.ascontiguousarray(poses.rotations.transpose(1, 0, 2), np.float32)
        moving = np.flatnonzero(is_moving(poses.rotations).any(axis=1))
        turns, offsets = list(rotations[:, :1] @ self._bases), list(self._offsets)
        for bone, turned in zip(moving.tolist(), rotations[moving] @ self._bases[moving], strict=True):
            turns[bone] = turned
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


def _fitted_bones(skeleton: Skeleton, rests: np.ndarray) -> list[Bone]:
    return list(map(Bone, skeleton.names, skeleton.parents, rests, range(len(rests))))


def _own_bones(skeleton: Skeleton, rests: np.ndarray, own: armatures.Rig) -> list[Bone]:
    """A control rig's bones are joined by constraints, so it gives the Skeleton's, under its topmost."""
    linear = skeleton.to_character[:3, :3] @ np.linalg.inv(own.stretch)
    places = _matrices(
        armatures.orthonormalized(linear @ own.axes), own.heads @ linear.T + skeleton.to_character[:3, 3]
    )
    above = list(line_from(own.parents, own.names.index(skeleton.names[PELVIS])))[1:]
    if own.is_control.any():
        bones = _fitted_bones(skeleton, rests)
        tops = [top for top in above[-1:] if own.names[top] not in skeleton.names]
        return _under(Bone(own.names[tops[0]], NO_BONE, places[tops[0]]), bones) if tops else bones
    idle = {own.names[bone] for bone in above if not own.is_used[bone]}
    sources = {name: bone for bone, name in enumerate(skeleton.names) if name not in idle}
    return list(map(Bone, own.names, own.parents, places, (sources.get(name, NO_BONE) for name in own.names)))


def _rooted(bones: list[Bone]) -> list[Bone]:
    """With a root added, unless they all hang on an idle bone that is on the ground under them."""
    is_alone = all(bone.parent != NO_BONE for bone in bones[1:])
    if is_alone and bones[0].source == NO_BONE and (np.abs(bones[0].rest[:3, 3]) < UNDERFOOT).all():
        return bones
    name, taken = ROOT, {bone.name.lower() for bone in bones}
    while name in taken:
        name += "_"
    return _under(Bone(name, NO_BONE, np.eye(4)), bones)


def _under(root: Bone, bones: list[Bone]) -> list[Bone]:
    return [root, *(bone._replace(parent=bone.parent + 1) for bone in bones)]
