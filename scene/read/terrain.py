"""The shapes of a pasture's objects, and the weights that are painted on its ground."""

from dataclasses import dataclass, field

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ..properties.pasture import grounds_of
from ..units import metres_per_unit
from .geometry import filled_outline, placed, read_parts, read_shape
from .placement import corner_weights
from .roster import Use, has_shape
from .things import matrix_of

DISC_SIDES = 32
_NO_CORNERS = np.zeros((0, 3, 3))


@dataclass(frozen=True)
class Terrain:
    """Corners are (T, 3, 3) in metres in world space, and objects are known by their session_uid."""

    ground: np.ndarray = field(default_factory=lambda: _NO_CORNERS)
    weights: dict[str, np.ndarray] = field(default_factory=dict)  # (T, 3) by the names that the ground has
    shapes: dict[int, np.ndarray] = field(default_factory=dict)  # of water and places
    contents: dict[int, list[np.ndarray]] = field(default_factory=dict)  # all that has been read of each object


def patch_objects(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """As far as they are in the scene."""
    things = {patch.object for patch in scene.footfall.pasture.patches}
    return things.intersection(scene.objects if things else ())


def pasture_objects(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    return patch_objects(scene).union(grounds_of(scene))


def painted_names(scene: bpy.types.Scene) -> list[str]:
    pasture = scene.footfall.pasture
    painted = *pasture.grasses, *(patch for patch in pasture.patches if patch.object is None)
    return sorted({entry.weights for entry in painted} - {""})


def read_terrain(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> Terrain:
    names = painted_names(scene)
    grounds = {thing: _ground(scene, depsgraph, thing, names) for thing in grounds_of(scene)}
    shapes = {thing.session_uid: _shape(scene, depsgraph, thing) for thing in patch_objects(scene)}
    contents = {uid: [corners] for uid, corners in shapes.items()}
    for thing, (corners, weights) in grounds.items():
        contents[thing.session_uid] = [corners, *(weights.get(name, np.zeros(1)) for name in names)]
    painted = {
        name: np.concatenate([own.get(name, np.zeros((len(corners), 3))) for corners, own in grounds.values()])
        for name in names
        if any(name in own for _, own in grounds.values())
    }
    ground = np.concatenate([_NO_CORNERS, *(corners for corners, _ in grounds.values())])
    return Terrain(ground, painted, shapes, contents)


def _ground(
    scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph, thing: bpy.types.Object, names: list[str]
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """What is scattered on a mesh is no part of it."""
    evaluated, matrix = thing.evaluated_get(depsgraph), matrix_of(thing, depsgraph, metres_per_unit(scene))
    if thing.type != "MESH" or not len(evaluated.data.polygons):
        return _shape(scene, depsgraph, thing), {}
    corners = _finite(thing, placed(read_shape(evaluated).corners, matrix))
    order = slice(None, None, -1 if np.linalg.det(matrix) < 0 else 1)  # a mirrored one faces up as it renders
    weights = {name: corner_weights(evaluated, name)[:, order] for name in names}
    return corners[:, order], {name: values for name, values in weights.items() if len(values)}


def _shape(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph, thing: bpy.types.Object) -> np.ndarray:
    scale = metres_per_unit(scene)
    if not has_shape(thing):
        return _finite(thing, _disc(thing, matrix_of(thing, depsgraph, scale)))
    faces = [part.shape.corners for part in read_parts(scene, depsgraph, {thing: Use(None)})]
    return _finite(thing, np.concatenate(faces) if faces else filled_outline(thing.evaluated_get(depsgraph)) * scale)


def _disc(empty: bpy.types.Object, matrix: np.ndarray) -> np.ndarray:
    """Level, however the empty is turned."""
    radius = empty.empty_display_size * np.linalg.norm(matrix[:3, :3], axis=0).max()
    angles = np.linspace(0, 2 * np.pi, DISC_SIDES + 1)
    rim = radius * np.c_[np.cos(angles), np.sin(angles), np.zeros(len(angles))]
    return np.stack([np.zeros_like(rim[1:]), rim[:-1], rim[1:]], axis=1) + matrix[:3, 3]


def _finite(thing: bpy.types.Object, corners: np.ndarray) -> np.ndarray:
    if not np.isfinite(corners).all():
        raise FootfallError(f'"{thing.name}" has a vertex or a transform that is not a number: repair or replace it')
    return corners
