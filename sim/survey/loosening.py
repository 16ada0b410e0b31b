"""Takes objects out of a still scenery as movers, so that the floor can follow them while they are dragged."""

import dataclasses
from collections.abc import Collection

import numpy as np

from ..layout import Layout, Role, Scenery
from ..movers import Mover

LONGEST = 12.0  # m; what is longer is ground or a building
MOST_TRIANGLES = 5000
NEAR = 0.3  # m from an object within which a link's end or a pin may rest on it


def can_loosen(layout: Layout, name: str) -> bool:
    """Whether an object of the scenery would be the same to the floor as a mover, which has no areas, links or pins."""
    scenery = layout.scenery
    if name not in scenery.names:
        return False
    own = np.flatnonzero(scenery.owners == scenery.names.index(name))
    if not 0 < len(own) <= MOST_TRIANGLES or (scenery.roles[own] == Role.MARKER).any():
        return False
    if scenery.areas is not None and (scenery.areas[own] >= 0).any():
        return False
    corners = scenery.vertices[scenery.triangles[own]].reshape(-1, 3)
    low, high = corners.min(axis=0), corners.max(axis=0)
    points = [*(pin.point for pin in layout.pins), *(end for link in layout.links for end in (link.start, link.end))]
    is_held = any((low - NEAR <= point).all() and (point <= high + NEAR).all() for point in points)
    return (high - low).max() <= LONGEST and not is_held


def mover_of(scenery: Scenery, name: str) -> Mover:
    """Its own space is the world's, moved to the middle of the object."""
    own = scenery.owners == scenery.names.index(name)
    vertices, triangles = _part(scenery, own)
    matrix = np.eye(4)
    matrix[:3, 3] = vertices.mean(axis=0)
    return Mover(name, vertices - matrix[:3, 3], triangles, scenery.roles[own], matrix[None], np.ones(1, bool), 1.0)


def without(scenery: Scenery, names: Collection[str]) -> Scenery:
    is_left = np.array([name not in names for name in scenery.names])
    kept = is_left[scenery.owners]
    vertices, triangles = _part(scenery, kept)
    return dataclasses.replace(
        scenery,
        vertices=vertices,
        triangles=triangles,
        roles=scenery.roles[kept],
        owners=(np.cumsum(is_left, dtype=np.int32) - 1)[scenery.owners[kept]],
        names=tuple(name for name in scenery.names if name not in names),
        areas=None if scenery.areas is None else scenery.areas[kept],
    )


def _part(scenery: Scenery, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    triangles, is_used = scenery.triangles[chosen], np.zeros(len(scenery.vertices), bool)
    is_used[triangles] = True
    return scenery.vertices[is_used], (np.cumsum(is_used, dtype=np.int32) - 1)[triangles]
