"""Sources and goals as the simulation sees them."""

import numpy as np

from ...sim.errors import FootfallError
from ...sim.shot import Place
from .geometry import Shape

_PROBED_TRIANGLES = 4
# Barycentric: the middle of a triangle, and a point toward each corner.
_PROBES = np.vstack([np.full(3, 1 / 3), np.eye(3) * 0.85 + 0.05])
_CLOSED = 0.05  # a solid faces up and down alike, within this share of its area in plan
_LIFT = 0.05  # m: a probe starts above the ground that its area lies on


def make_place(name: str, origin: np.ndarray, shapes: list[Shape], is_floor: bool) -> Place:
    """An area, or for an object with no faces the spot at its origin."""
    corners = np.concatenate([np.empty((0, 3, 3)), *(shape.vertices[shape.triangles] for shape in shapes)])
    if not (np.isfinite(corners).all() and np.isfinite(origin).all()):
        raise FootfallError(f'"{name}" has a vertex or a transform that is not a number: repair or replace it')
    if not len(corners):
        return Place(name, origin)
    if is_floor:
        corners = _top_of(corners)
    return Place(name, (corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2, corners)


def _top_of(corners: np.ndarray) -> np.ndarray:
    """The upper side of a solid, whichever way its normals point; all of an open surface."""
    areas = plan_areas(corners)
    if abs(areas.sum()) >= _CLOSED * np.abs(areas).sum():
        return corners
    return corners[areas * np.copysign(1, areas @ corners[..., 2].mean(axis=1)) > 0]


def plan_areas(corners: np.ndarray) -> np.ndarray:
    """(T,) the area of (T, 3, 3) triangles seen from above: negative for those that face down."""
    return _cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def probes_on(corners: np.ndarray, most_triangles: int) -> np.ndarray:
    """(K, 3) a few points spread over the largest of some triangles."""
    largest = np.argsort(-np.abs(plan_areas(corners)), kind="stable")[:most_triangles]
    return (_PROBES @ corners[largest]).reshape(-1, 3)


def anchor_of(place: Place, solids: Shape) -> np.ndarray:
    """The point of a place that is inside the fewest solids.

    An anchor keeps the floor inside a closed shell. That is right for a room round the whole area, and wrong for a
    crate that stands in the middle of it.
    """
    if not len(place.triangles):
        return place.point
    probes = probes_on(place.triangles, _PROBED_TRIANGLES)
    low, high = probes.min(axis=0), probes.max(axis=0)
    x, y, z = solids.vertices.T
    # Bit by bit, the sides of the probes' box that each vertex is beyond.
    sides = np.packbits([x < low[0], x > high[0], y < low[1], y > high[1], z <= low[2]], axis=0)[0]
    corners = solids.vertices[solids.triangles[np.bitwise_and.reduce(sides[solids.triangles.T]) == 0]]
    return min(probes, key=lambda probe: max(_depth(probe, corners), 0))


def _depth(point: np.ndarray, corners: np.ndarray) -> int:
    """Solids left, less solids entered, on the way straight up from a point."""
    offsets = corners - point
    weights = _cross(offsets[:, [1, 2, 0]], offsets[:, [2, 0, 1]])
    facing = np.sign(weights.sum(axis=1))
    over = (weights * facing[:, None] >= 0).all(axis=1)
    above = (weights * (offsets[..., 2] - _LIFT)).sum(axis=1) * facing > 0
    return int(facing[over & above].sum())


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
