"""An engine's bones, and their tracks from where the bones of an armature are."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...sim.export.delivery import Motion, Rig, Track
from ...sim.export.spaces import matrices_of
from ...sim.export.tracks import UNSCALED, decomposed, trimmed, with_root
from ...sim.rigs.quaternions import from_matrices
from ...sim.rigs.skeleton import NO_BONE
from ..write.channels import FAR

ROOT = "root"
UNDERFOOT = np.array([1.0, 1, 0.15])  # the body's own m from amid its ankles, within which a bone can be the root


class Armature(NamedTuple):
    """As in a bake: it faces -Y, and is in the body's own metres."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # each below its child's index
    rests: np.ndarray  # (B, 4, 4)


class Bone(NamedTuple):
    name: str
    parent: int
    rest: np.ndarray  # (4, 4) in the Armature
    source: int = NO_BONE  # the Armature's bone that it moves with; with none, it stays with its parent


class Jointing:
    """`size` is metres in one of the body's own."""

    def __init__(self, name: str, armature: Armature, bones: Sequence[Bone], size: float) -> None:
        self.armature, self.size = armature, size
        self.bones = bones = _rooted(bones)
        self.indices = {armature.names[one.source]: index for index, one in enumerate(bones) if one.source != NO_BONE}
        rests, parents = np.array([bone.rest for bone in bones]), tuple(bone.parent for bone in bones)
        self._origin = rests[0, :3, 3]
        self.to_rig = np.diag([size, size, size, 1.0])  # from the Armature
        self.to_rig[:3, 3] = -size * self._origin
        self._fixes = np.linalg.inv(armature.rests[[bone.source for bone in bones]]) @ rests
        self._locals = np.linalg.inv(rests[np.maximum(parents, 0)]) @ rests
        self._locals[0, :3, :3] = rests[0, :3, :3]
        offsets, turns = size * self._locals[:, :3, 3], from_matrices(self._locals[:, :3, :3])
        self.rig = Rig(name, tuple(bone.name for bone in bones), parents, offsets, turns)
        singles = offsets[:, None].astype(np.float32), turns[:, None].astype(np.float32)
        self._at_rest = [Track(offset, turn, UNSCALED) for offset, turn in zip(*singles, strict=True)]

    def motion_of(self, places: np.ndarray, posed: np.ndarray, root_motion: bool) -> Motion:
        """From the Armature's matrices (T, 4, 4) in metres, and those of its bones (T, B, 4, 4) within it."""
        return self._motion(decomposed(places), self._tracks(lambda bone: posed[:, bone], {}), root_motion)

    def _motion(self, armature: Track, tracks: list[Track], root_motion: bool) -> Motion:
        """Far away a node moves in coarse steps, and a planted foot would shake by as much, so the root travels."""
        places = matrices_of(armature)[:, :3] @ (*self._origin, 1) if self._origin.any() else armature.offsets
        node = Track(places, armature.turns, armature.scales / self.size)
        if root_motion or np.abs(places[0]).max() > FAR:
            node, tracks[0] = with_root(node, self.rig.turns[0])
        return Motion(trimmed(*node), tuple(tracks))

    def _tracks(self, posed: Callable[[int], np.ndarray], known: Mapping[int, Track]) -> list[Track]:
        @functools.cache
        def placed(index: int) -> np.ndarray:
            bone = self.bones[index]
            if bone.source != NO_BONE:
                return posed(bone.source) @ self._fixes[index]
            return placed(bone.parent) @ self._locals[index] if index else bone.rest[None]

        def found(index: int, bone: Bone) -> Track:
            if bone.source == NO_BONE:
                return self._at_rest[index]
            offsets, turns, scales = decomposed(inverted(placed(bone.parent)) @ placed(index))
            return trimmed(offsets * self.size, turns, scales)

        return [known[index] if index in known else found(index, bone) for index, bone in enumerate(self.bones)]


def inverted(matrices: np.ndarray) -> np.ndarray:
    """A bone that is scaled to nothing is taken to be very small."""
    return np.linalg.inv(matrices + 1e-12 * np.eye(4))


def is_underfoot(rest: np.ndarray) -> bool:
    return bool((np.abs(rest[:3, 3]) < UNDERFOOT).all())


def bones_of(armature: Armature) -> list[Bone]:
    return list(map(Bone, *armature, range(len(armature.names))))


def under(root: Bone, bones: Sequence[Bone]) -> list[Bone]:
    return [root, *(bone._replace(parent=bone.parent + 1) for bone in bones)]


def _rooted(bones: Sequence[Bone]) -> Sequence[Bone]:
    """With a root added, unless they all hang on an idle bone that is on the ground under them."""
    is_alone = all(bone.parent != NO_BONE for bone in bones[1:])
    if is_alone and bones[0].source == NO_BONE and is_underfoot(bones[0].rest):
        return bones
    return under(Bone(free_name(ROOT, bones), NO_BONE, np.eye(4)), bones)


def free_name(name: str, bones: Sequence[Bone]) -> str:
    """Some engines do not tell names apart by case."""
    taken = {bone.name.lower() for bone in bones}
    while name.lower() in taken:
        name += "_"
    return name
