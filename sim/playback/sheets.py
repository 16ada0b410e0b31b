"""Vertex animation textures: a column for each vertex and a row for each frame, as three 8-bit RGB pictures.

Every engine reads those exactly, and none does anything to a picture that has no alpha.
"""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..clips.clip import Clip
from ..errors import FootfallError
from ..export.delivery import Mesh, Rig, Space, Track
from ..export.spaces import matrices_of, points_in, rest_of, turned
from ..rigs.curves import sampled
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import from_matrices, rotate

WIDEST, TALLEST = 8192, 16384  # pixels
GRID = 512  # cells along each side of the second UV map, whose middles are exact in half precision
FINEST = 4000  # steps of a position in the character's size, at the most: finer ones would only be noise to compress
MORE_FRAMES = 1.15  # the ratio between the counts of frames that are tried
BATCH = 2**20  # vertices and frames that are skinned at once


class Sheet(NamedTuple):
    """Of a mesh, and of its other builds. Row 0 is the mesh at rest."""

    coarse: np.ndarray  # (H, W, 3) uint8: the high byte of each position's steps
    fine: np.ndarray  # and the low byte
    turns: np.ndarray  # each vertex's turn from rest, which its normal takes
    lowest: np.ndarray  # (3,) in the file's space
    step: float


def frames_for(clip: Clip, error: float) -> int:
    """The fewest even frames between which straight lines keep all bones' ends within so many of the body's m."""
    skeleton, whole = clip.skeleton, len(clip.shifts)
    joints, turns = forward_kinematics(skeleton, clip.rotations, clip.shifts)
    points = np.hstack([joints, joints + rotate(turns, np.broadcast_to(skeleton.ends - skeleton.joints, joints.shape))])
    count = 2
    while count < whole:
        kept = sampled(points, np.linspace(0, whole - 1, count))
        if np.linalg.norm(sampled(kept, np.linspace(0, count - 1, whole)) - points, axis=2).max() <= error:
            return count
        count = math.ceil(count * MORE_FRAMES)
    return max(whole, 2)


def moves_of(rig: Rig, bones: Sequence[Track], frames: int) -> np.ndarray:
    """(F, B, 4, 4): what each bone does to the skin at rest."""
    return np.broadcast_to(_in_rig(rig, bones) @ np.linalg.inv(_in_rig(rig, rest_of(rig))), (frames, len(bones), 4, 4))


def kind_of(mesh: Mesh) -> bytes:
    """The same for meshes that differ only in their build."""
    return mesh.triangles.tobytes() + mesh.bones.tobytes() + mesh.weights.tobytes()


def columns_of(mesh: Mesh) -> tuple[np.ndarray, np.ndarray]:
    """A vertex for each column, and each vertex's column. Those that are split only for shading share one."""
    _, firsts, columns = np.unique(np.c_[mesh.positions, mesh.bones, mesh.weights], True, True, axis=0)
    if len(firsts) > GRID**2:
        raise FootfallError(f'"{mesh.name}" has over {GRID**2:,} vertices, too many for a texture: use a lighter mesh')
    return np.sort(firsts), firsts.argsort().argsort()[columns.ravel()]


def with_columns(mesh: Mesh, name: str, columns: np.ndarray) -> Mesh:
    cells = np.column_stack([columns % GRID + 0.5, GRID - 0.5 - columns // GRID])
    return dataclasses.replace(mesh, name=name, second_uvs=(cells / GRID).astype(np.float32))


def sheet_of(mesh: Mesh, vertices: np.ndarray, moves: np.ndarray, size: float, space: Space) -> Sheet:
    """For the `moves` (F, B, 4, 4) of all frames, and a character of so many metres."""
    bands = math.ceil(len(vertices) / WIDEST)
    if bands * len(moves) > TALLEST:
        raise FootfallError(
            f'"{mesh.name}" has {len(vertices):,} vertices and {len(moves):,} frames of clips, too many for a texture: '
            "raise Clip Error, lower Walk Styles, or use a lighter mesh"
        )
    weights = np.zeros((len(vertices), moves.shape[1]), np.float32)
    np.add.at(weights, (np.arange(len(vertices))[:, None], mesh.bones[vertices]), mesh.weights[vertices])
    points = np.c_[mesh.positions[vertices], np.ones(len(vertices), np.float32)]
    places, turns = np.empty((len(moves), len(vertices), 3), np.float32), np.empty((len(moves), len(vertices), 3), "u1")
    spread = (weights[..., None] * points[:, None]).reshape(len(vertices), -1)
    for first in range(0, len(moves), count := max(BATCH // len(vertices), 1)):
        some = moves[first : first + count]
        skinned = spread @ some[:, :, :3].transpose(1, 3, 0, 2).reshape(spread.shape[1], -1).astype(np.float32)
        places[first : first + count] = points_in(space, skinned.reshape(len(vertices), -1, 3)).swapaxes(0, 1)
        turns[first : first + count] = _coded_turns(weights, some, space)
    lowest = np.array([places[..., axis].min() for axis in range(3)])
    places -= lowest
    step = max(float(places.max()) / (2**16 - 1), size / space.unit / FINEST)
    steps = np.rint(places / np.float32(step)).astype(np.uint16)
    coarse, fine, turns = (_banded(part.astype(np.uint8), bands) for part in (steps >> 8, steps & 255, turns))
    return Sheet(coarse, fine, turns, lowest.astype(float), step)


def _in_rig(rig: Rig, bones: Sequence[Track]) -> np.ndarray:
    wholes: list[np.ndarray] = []
    for parent, bone in zip(rig.parents, bones, strict=True):
        wholes.append(matrices_of(bone) if parent < 0 else wholes[parent] @ matrices_of(bone))
    return np.stack(np.broadcast_arrays(*wholes), axis=1)


def _coded_turns(weights: np.ndarray, moves: np.ndarray, space: Space) -> np.ndarray:
    """(F, V, 3): the mean turn of each vertex's bones, as x, y and z over 1 + w, from 0 for -1 to 254 for 1."""
    weights, kinds = np.unique(weights, return_inverse=True, axis=0)
    axes = moves[..., :3, :3]
    bones = from_matrices(axes / (np.linalg.norm(axes, axis=-2, keepdims=True) + 1e-12)).astype(np.float32)
    turns = np.empty((len(moves), len(weights), 4), np.float32)
    for leader in np.unique(leaders := weights.argmax(axis=1)).tolist():  # each is taken on the side of the weightiest
        sides = np.where((bones * bones[:, [leader]]).sum(axis=2, keepdims=True) < 0, -bones, bones)
        turns[:, leaders == leader] = weights[leaders == leader] @ sides
    lengths = np.copysign(np.sqrt(np.einsum("fvi,fvi->fv", turns, turns)), turns[..., 0])
    codes = turned(space, turns[..., 1:]) / (lengths + turns[..., 0])[..., None]
    return np.rint(127 * codes + 127).astype(np.uint8)[:, kinds.ravel()]


def _banded(pixels: np.ndarray, bands: int) -> np.ndarray:
    """Columns that do not fit go into further bands, below."""
    frames, width = len(pixels), math.ceil(pixels.shape[1] / bands)
    padded = np.pad(pixels, ((0, 0), (0, bands * width - pixels.shape[1]), (0, 0)))
    return padded.reshape(frames, bands, width, 3).swapaxes(0, 1).reshape(-1, width, 3)
