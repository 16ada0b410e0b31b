"""Meshes as seen from above. Corners are (T, 3, 3)."""

import numpy as np

CLOSED = 0.05  # a solid faces up and down alike, within this share of its area in plan


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def plan_areas(corners: np.ndarray) -> np.ndarray:
    """(T,) negative for triangles that face down."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def is_solid(corners: np.ndarray) -> bool:
    areas = plan_areas(corners)
    return bool(abs(areas.sum()) < CLOSED * np.abs(areas).sum())


def top_of(corners: np.ndarray) -> np.ndarray:
    """The upper side of a solid, whichever way its normals point; all of an open surface."""
    if not is_solid(corners):
        return corners
    areas = plan_areas(corners)
    return corners[areas * np.copysign(1, areas @ corners[..., 2].mean(axis=1)) > 0]
