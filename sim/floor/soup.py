"""The scenery checked, centered and welded."""

from typing import NamedTuple

import numpy as np

from ..errors import FootfallError
from ..layout import MOST_TRIANGLES, Role, Scenery
from ..progress import Progress, Work
from .arrays import distinct
from .cells import NONE

WIDEST = 200_000.0  # m
WELD = 0.0001  # m; vertices in one cube of this size are the same


class Soup(NamedTuple):
    """The triangles that can block, in piece space."""

    triangles: np.ndarray  # (T, 3) welded vertices
    corners: np.ndarray  # (T, 3, 3)
    normals: np.ndarray  # (T, 3), as long as the triangle's area
    roles: np.ndarray  # (T,)
    owners: np.ndarray  # (T,)
    areas: np.ndarray  # (T,)


def origin_of(scenery: Scenery) -> np.ndarray:
    """The middle of the scenery, in whole metres. Refuses scenery that no floor can be made from."""
    if not len(scenery.triangles):
        raise FootfallError("There is no floor, because the scene has no faces: add a mesh to walk on, such as a plane")
    if len(scenery.triangles) > MOST_TRIANGLES:
        counts = np.bincount(scenery.owners)
        raise FootfallError(
            f"The scene has {counts.sum():,} triangles and the limit is {MOST_TRIANGLES:,}: mark "
            f'"{scenery.names[counts.argmax()]}", which has {counts.max():,}, as ignored, or use a simpler stand-in'
        )
    used = np.zeros(len(scenery.vertices), bool)
    used[scenery.triangles] = True
    points = scenery.vertices[used]
    if not np.isfinite(points).all():
        name = _owner_name(scenery, ~np.isfinite(scenery.vertices).all(axis=1))
        raise FootfallError(
            f'"{name}" has a vertex whose position is not a number: delete that vertex, or mark the object as ignored'
        )
    low, high = np.array([[axis.min(), axis.max()] for axis in points.T], float).T
    if (high / 2 - low / 2).max() > WIDEST / 2:
        distances = np.where(used, np.abs(scenery.vertices - np.median(points, axis=0)).max(axis=1), 0)
        name = _owner_name(scenery, distances == distances.max())
        raise FootfallError(
            f'The scene is more than {WIDEST / 1000:g} km across, out to "{name}": '
            "move or scale that object, or mark it as ignored"
        )
    return np.round(low / 2 + high / 2)


def weld_steps(scenery: Scenery, origin: np.ndarray) -> Work[Soup]:
    """All but the markers, without repeated or collapsed triangles. A face and its reverse are both kept."""
    yield Progress(0.0, "Welding")
    solid = np.flatnonzero(scenery.roles != Role.MARKER)
    if scenery.areas is not None:  # of faces that repeat, the first is kept: the smallest object's that has an area
        sizes = np.bincount(scenery.owners, lengths_of(normals_of(scenery.vertices[scenery.triangles])))
        solid = solid[np.argsort(np.where(scenery.areas == NONE, np.inf, sizes[scenery.owners])[solid], kind="stable")]
    points = np.nan_to_num(scenery.vertices - origin).clip(-WIDEST, WIDEST)  # unused vertices may be anything
    numbers, firsts = distinct(*np.round(points / WELD).T)
    a, b, c = numbers[scenery.triangles[solid]].T
    for _ in range(2):  # start each triangle at its lowest vertex
        turn = (b < a) | (c < a)
        a, b, c = np.where(turn, b, a), np.where(turn, c, b), np.where(turn, a, c)
    yield Progress(0.3, "Welding")
    kept = distinct(a, b, c, scenery.roles[solid])[1]
    kept = kept[((a != b) & (b != c) & (c != a))[kept]]
    yield Progress(0.6, "Welding")
    triangles = np.c_[a[kept], b[kept], c[kept]]
    corners = points[firsts].take(triangles, axis=0)
    kept = solid[kept]
    return Soup(
        triangles, corners, normals_of(corners), scenery.roles[kept], scenery.owners[kept], areas_of(scenery, kept)
    )


def areas_of(scenery: Scenery, triangles: np.ndarray) -> np.ndarray:
    return np.full(len(triangles), NONE, np.int32) if scenery.areas is None else scenery.areas[triangles]


def welded(corners: np.ndarray) -> np.ndarray:
    """(T, 3) the same number for the corners of (T, 3, 3) triangles that are in one place."""
    return distinct(*np.round(corners.reshape(-1, 3) / WELD).T)[0].reshape(-1, 3)


def normals_of(corners: np.ndarray) -> np.ndarray:
    """The normals of (T, 3, 3) triangles, as long as their areas."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def lengths_of(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def edge_numbers(triangles: np.ndarray) -> np.ndarray:
    """(T, 3) the same number for edges between the same vertices. Edge k runs from corner k to the next."""
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    return distinct(np.minimum(starts, ends) << 32 | np.maximum(starts, ends))[0].reshape(-1, 3)


def mates_of(edges: np.ndarray) -> np.ndarray:
    """(3 T,) for each of (T, 3) numbered edges, the other use of it where there is just one, else NONE."""
    edges, uses = edges.ravel(), np.arange(edges.size)
    others = np.bincount(edges, uses)[edges].astype(np.int64) - uses
    return np.where(np.bincount(edges)[edges] == 2, others, NONE)


def _owner_name(scenery: Scenery, vertices: np.ndarray) -> str:
    """The name of the first object that uses any of the flagged vertices."""
    return scenery.names[scenery.owners[vertices[scenery.triangles].any(axis=1).argmax()]]
