"""A Delivery's transforms in a file's axes and unit. Every bone keeps its own axes."""

import numpy as np

from ..jit import float32, kernel
from ..rigs.quaternions import multiply, to_matrices
from .delivery import Mesh, Rig, Space, Track

SAME = 1e-6  # a bone that is held this near to its rest needs no keys
_NO_LENGTH = 1e-6
_Y_UP = np.array([0.5**0.5, -(0.5**0.5), 0, 0], np.float32)  # turns Z into Y


def turned(space: Space, vectors: np.ndarray) -> np.ndarray:
    if space.up != "Y":
        return vectors
    result = np.empty_like(vectors, order="C")
    result[..., 0], result[..., 1], result[..., 2] = vectors[..., 0], vectors[..., 2], -vectors[..., 1]
    return result


def points_in(space: Space, points: np.ndarray) -> np.ndarray:
    return turned(space, points) / np.float32(space.unit)


def holder_in(space: Space, track: Track) -> Track:
    """Of a node in the world, whose contents are in the file's axes too."""
    turns = np.hstack([track.turns[:, :1], turned(space, track.turns[:, 1:])])
    return Track(
        points_in(space, track.offsets), turns, track.scales[:, [0, 2, 1]] if space.up == "Y" else track.scales
    )


def bones_in(space: Space, bones: tuple[Track, ...]) -> list[Track]:
    root, *others = bones
    root = Track(
        points_in(space, root.offsets), multiply(_Y_UP, root.turns) if space.up == "Y" else root.turns, root.scales
    )
    if space.unit == 1:
        return [root, *others]
    return [root, *(Track(bone.offsets / space.unit, bone.turns, bone.scales) for bone in others)]


def rest_of(rig: Rig) -> tuple[Track, ...]:
    rows = zip(rig.offsets.astype(np.float32), rig.turns.astype(np.float32), strict=True)
    return tuple(Track(offset[None], turn[None], np.ones((1, 3), np.float32)) for offset, turn in rows)


def matrices_of(track: Track) -> np.ndarray:
    """(T or 1, 4, 4)"""
    matrices = np.tile(np.eye(4), (max(map(len, track)), 1, 1))
    matrices[:, :3, :3] = to_matrices(track.turns.astype(float)) * track.scales[:, None]
    matrices[:, :3, 3] = track.offsets
    return matrices


def binds_in(space: Space, rig: Rig) -> np.ndarray:
    """(B, 4, 4): each bone at rest, in the rig's space."""
    binds = matrices_of(stacked(bones_in(space, rest_of(rig))))
    for bone, parent in enumerate(rig.parents[1:], 1):
        binds[bone] = binds[parent] @ binds[bone]
    return binds


def stacked(tracks: list[Track]) -> Track:
    """Of tracks with one row each."""
    return Track(*map(np.concatenate, zip(*tracks, strict=True)))


def to_xyzw(turns: np.ndarray) -> np.ndarray:
    """Of unit length, in single precision."""
    result = np.array(turns, np.float32, order="C")
    _roll(result.reshape(-1))
    return result


@kernel
def _roll(turns: np.ndarray) -> None:
    """Quaternions in one flat row, a form that the compiler vectorizes."""
    for index in range(len(turns) // 4):
        w, x, y, z = turns[4 * index], turns[4 * index + 1], turns[4 * index + 2], turns[4 * index + 3]
        scale = float32(1) / np.sqrt(w * w + x * x + y * y + z * z)
        turns[4 * index], turns[4 * index + 1] = x * scale, y * scale
        turns[4 * index + 2], turns[4 * index + 3] = z * scale, w * scale


def normals_in(space: Space, mesh: Mesh) -> np.ndarray:
    """Of unit length. One that has no length, as on a face of no area, points up."""
    lengths = np.sqrt(np.einsum("vi,vi->v", mesh.normals, mesh.normals))
    normals = mesh.normals / np.maximum(lengths, _NO_LENGTH)[:, None]
    normals[lengths < _NO_LENGTH] = 0, 0, 1
    return turned(space, normals)
