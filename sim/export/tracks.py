"""Tracks to and from matrices, and a node's travel handed to its root bone."""

import numpy as np

from ..jit import kernel
from ..rigs.quaternions import continuous, from_matrices, inverse, multiply, rotate, to_matrices
from ..rigs.rig import orthonormalized
from .delivery import Track

STILL = 2e-5  # a value that varies by less is constant
UNSCALED = np.ones((1, 3), np.float32)


@kernel
def fill_turns(rotations: np.ndarray, bases: np.ndarray, turns: np.ndarray, counts: np.ndarray) -> None:
    """`turns` (B, T, 4) are `rotations` (T, B, 4) times `bases` (B, 4, 4). One that does not move has a count of 1."""
    for bone in range(len(bases)):
        sway = 0.0
        for frame in range(len(rotations)):
            for axis in range(4):
                sway = max(sway, abs(rotations[frame, bone, axis] - rotations[0, bone, axis]))
        counts[bone] = len(rotations) if sway > STILL else 1
        for frame in range(counts[bone]):
            for axis in range(4):
                total = 0.0
                for part in range(4):
                    total += rotations[frame, bone, part] * bases[bone, part, axis]
                turns[bone, frame, axis] = total


def trimmed(*parts: np.ndarray) -> Track:
    """In single precision, with one row for what does not change."""
    return Track(*((part if np.abs(part - part[0]).max() > STILL else part[:1]).astype(np.float32) for part in parts))


def decomposed(matrices: np.ndarray) -> Track:
    """Of matrices (T, 4, 4), in their precision. A shear is lost, and a mirror is a scale below 0 along Z."""
    axes = orthonormalized(matrices[:, :3, :3])
    return Track(matrices[:, :3, 3], continuous(from_matrices(axes)), (axes * matrices[:, :3, :3]).sum(axis=1))


def with_root(node: Track, rest: np.ndarray) -> tuple[Track, Track]:
    """A node that stays where it starts, and the track of a root bone, turned by `rest`, that travels for it."""
    start = Track(node.offsets[:1].astype(np.float32).astype(float), node.turns[:1], node.scales[:1])
    back = inverse(start.turns)
    offsets = rotate(back, node.offsets - start.offsets) / start.scales
    scales = (node.scales / start.scales) @ to_matrices(rest) ** 2  # along the root's own axes
    return start, trimmed(offsets, multiply(multiply(back, node.turns), rest), scales)
