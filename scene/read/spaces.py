"""Takes scale and mirroring out of objects' matrices."""

import numpy as np


def filled(matrices: np.ndarray) -> np.ndarray:
    """(F, 4, 4) with an axis that is always 0, as a flattened plane's may be, made square to the other two."""
    lost = np.flatnonzero(~matrices[:, :3, :3].any(axis=(0, 1)))
    if len(lost) != 1:
        return matrices
    axis, matrices = lost[0], matrices.copy()
    normals = np.cross(matrices[:, :3, (axis + 1) % 3], matrices[:, :3, (axis + 2) % 3])
    matrices[:, :3, axis] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    return matrices


def sizes_of(matrices: np.ndarray) -> np.ndarray:
    """(F, 3) the thickness of a unit cube across each pair of its faces."""
    axes = matrices[:, :3, :3].transpose(0, 2, 1)
    faces = np.cross(axes[:, [1, 2, 0]], axes[:, [2, 0, 1]])
    return np.abs((faces * axes).sum(axis=2)) / np.maximum(np.linalg.norm(faces, axis=2), 1e-30)


def rigid_part(matrix: np.ndarray) -> np.ndarray:
    """(4, 4) with the same origin and the nearest square axes of length 1."""
    left, _, right = np.linalg.svd(matrix[:3, :3])
    rigid = matrix.copy()
    rigid[:3, :3] = left @ right
    return unmirrored(rigid[None], np.eye(4))[0]


def unmirrored(matrices: np.ndarray, like: np.ndarray) -> np.ndarray:
    """(F, 4, 4). Of each one that mirrors, the axis that is least `like` another matrix's is reversed."""
    rows, matrices = np.flatnonzero(np.linalg.det(matrices[:, :3, :3]) < 0), matrices.copy()
    matrices[rows, :3, (matrices[rows, :3, :3] * like[:3, :3]).sum(axis=1).argmin(axis=1)] *= -1
    return matrices
