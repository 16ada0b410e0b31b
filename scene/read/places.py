"""Sources and goals as the simulation sees them."""

import numpy as np

from ...sim.areas import cross, plan_areas, top_of
from ...sim.errors import FootfallError
from ...sim.layout import Place
from .geometry import Shape

_PROBED_TRIANGLES = 4
# Barycentric: the middle of a triangle, and a point toward each corner.
_PROBES = np.vstack([np.full(3, 1 / 3), np.eye(3) * 0.85 + 0.05])
_LIFT = 0.05  # m: a probe starts above the ground that its area lies on


def make_place(name: str, origin: np.ndarray, pieces: list[np.ndarray], is_floor: bool) -> Place:
    """An area of (T, 3, 3) pieces, or if they are empty the spot at the object's origin."""
    corners = np.concatenate(pieces)
    if not (np.isfinite(corners).all() and np.isfinite(origin).all()):
        raise FootfallError(f'"{name}" has a vertex or a transform that is not a number: repair or replace it')
    if not len(corners):
        return Place(name, origin)
    if is_floor:
        corners = top_of(corners)
    return Place(name, (corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2, corners)


def probes_on(corners: np.ndarray, most_triangles: int) -> np.ndarray:
    """(K, 3) a few points spread over the largest of some triangles."""
    largest = np.argsort(-np.abs(plan_areas(corners)), kind="stable")[:most_triangles]
    return (_PROBES[:, :, None] * corners[largest][:, None]).sum(axis=2).reshape(-1, 3)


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
    weights = cross(offsets[:, [1, 2, 0]], offsets[:, [2, 0, 1]])
    facing = np.sign(weights.sum(axis=1))
    over = (weights * facing[:, None] >= 0).all(axis=1)
    above = (weights * (offsets[..., 2] - _LIFT)).sum(axis=1) * facing > 0
    return int(facing[over & above].sum())
