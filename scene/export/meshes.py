"""Meshes as an engine takes them: from evaluated objects, or straight from the arrays of what is built in."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.export.delivery import Mesh
from ...sim.rigs.rig import Weights
from ..read.geometry import placed
from ..read.skin import strongest

SAME_STEPS = 2**14  # in 1: corners whose normals, UVs and colors round alike are one vertex
LEAST_SHARE = 1e-5  # of a vertex's weight
NO_WEIGHTS = Weights(np.zeros(0, int), np.zeros(0, int), np.zeros(0))


class Surface(NamedTuple):
    """Triangles, with values at their corners."""

    points: np.ndarray  # (V, 3)
    triangles: np.ndarray  # (F, 3)
    slots: np.ndarray  # (F,)
    normals: np.ndarray  # (F, 3, 3), of any length
    uvs: np.ndarray | None = None  # (F, 3, 2)
    colors: np.ndarray | None = None  # (F, 3, 4)
    weights: Weights = NO_WEIGHTS


def read_surface(mesh: bpy.types.Mesh, uv_name: str, color_name: str | None) -> Surface:
    """An empty name stands for the layer that renders, and None for no colors."""
    corners = _read(mesh.loop_triangles, "loops", 3, np.int32)
    triangles = _read(mesh.attributes[".corner_vert"].data, "value", 1, np.int32)[corners, 0]
    layer = mesh.uv_layers.get(uv_name) or next((layer for layer in mesh.uv_layers if layer.active_render), None)
    paint = None if color_name is None else mesh.color_attributes.get(color_name or _painted(mesh))
    return Surface(
        _read(mesh.attributes["position"].data, "vector", 3).astype(float),
        triangles,
        _read(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0],
        _read(mesh.corner_normals, "vector", 3)[corners],
        np.nan_to_num(_read(layer.uv, "vector", 2)[corners]) if layer else None,
        _read(paint.data, "color", 4)[corners if paint.domain == "CORNER" else triangles] if paint else None,
    )


def moved(surface: Surface, matrix: np.ndarray) -> Surface:
    """A mirror turns its triangles over, so that they still face outward."""
    order = slice(None, None, -1 if np.linalg.det(matrix[:3, :3]) < 0 else 1)
    normals = surface.normals @ np.linalg.pinv(matrix[:3, :3])
    uvs, colors = (None if values is None else values[:, order] for values in (surface.uvs, surface.colors))
    points, triangles = placed(surface.points, matrix), surface.triangles[:, order]
    return surface._replace(points=points, triangles=triangles, normals=normals[:, order], uvs=uvs, colors=colors)


def joined(surfaces: Sequence[Surface]) -> Surface:
    def filled(name: str, width: int, blank: float) -> np.ndarray | None:
        if all(getattr(surface, name) is None for surface in surfaces):
            return None
        given = ((getattr(surface, name), len(surface.slots)) for surface in surfaces)
        return np.concatenate([np.full((count, 3, width), blank) if own is None else own for own, count in given])

    starts = itertools.accumulate((len(surface.points) for surface in surfaces), initial=0)
    columns = (
        (one.points, one.triangles + start, one.slots, one.normals, one.weights.vertices + start, *one.weights[1:])
        for one, start in zip(surfaces, starts, strict=False)
    )
    points, triangles, slots, normals, *weights = map(np.concatenate, zip(*columns, strict=True))
    return Surface(points, triangles, slots, normals, filled("uvs", 2, 0), filled("colors", 4, 1), Weights(*weights))


def mesh_of(name: str, surface: Surface) -> Mesh:
    """With a vertex for each set of corners that are alike."""
    order = np.argsort(surface.slots, kind="stable")
    vertices, normals = surface.triangles[order].ravel(), _unit(surface.normals[order].reshape(-1, 3))
    uvs, colors = (
        None if values is None else values[order].reshape(len(vertices), -1).astype(np.float32)
        for values in (surface.uvs, surface.colors)
    )
    steps = (np.rint(values * SAME_STEPS) for values in (normals, uvs, colors) if values is not None)
    slots = surface.slots[order].repeat(3) * (colors is not None)  # each may be painted over alone
    keys = np.column_stack([vertices, slots, *steps]).astype(">i8")  # whose bytes sort as the vertices do
    _, firsts, found = np.unique(keys.view(f"V{keys[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    bones, weights = ranked(surface.weights, len(surface.points))
    kept = vertices[firsts]
    return Mesh(
        name,
        surface.points[kept].astype(np.float32),
        normals[firsts],
        None if uvs is None else uvs[firsts],
        found.reshape(-1, 3).astype(np.int32),
        surface.slots[order].astype(np.int32),
        bones[kept],
        weights[kept],
        None if colors is None else colors[firsts].clip(0, 1),
    )


def ranked(held: Weights, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The bones and weights (count, K) of each vertex, with no bone twice."""
    if not len(held.bones):
        return np.zeros((count, 0), np.int32), np.zeros((count, 0), np.float32)
    pairs, found = np.unique(held.vertices * (width := held.bones.max() + 1) + held.bones, return_inverse=True)
    (vertices, owners), amounts = np.divmod(pairs, width), np.bincount(found, held.amounts)
    kept = amounts > LEAST_SHARE * np.bincount(vertices, amounts)[vertices]
    held = Weights(vertices[kept], owners[kept], amounts[kept])
    bones, weights = strongest(held, count, np.bincount(held.vertices).max())
    return bones.astype(np.int32), (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def fanned(faces: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """Triangles (F, 3), and the face that each is of."""
    sizes, corners = np.fromiter(map(len, faces), int), np.fromiter(itertools.chain.from_iterable(faces), np.int32)
    owners = np.repeat(np.arange(len(sizes)), sizes - 2)
    seconds = np.arange(len(owners)) + 2 * owners + 1
    return corners[np.column_stack([(np.cumsum(sizes) - sizes)[owners], seconds, seconds + 1])], owners


def face_normals(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    first, second, third = points[triangles.T]
    return _unit(np.cross(second - first, third - first))


def smooth_normals(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """(V, 3). Each triangle counts by its angle at the vertex, as in Blender."""
    corners = points[triangles.T]
    sides = _unit(corners[[1, 2, 0]] - corners)
    angles = np.arccos(np.clip(-np.einsum("cfi,cfi->cf", sides, sides[[2, 0, 1]]), -1, 1))
    vertices, normals = triangles.T.ravel(), face_normals(points, triangles).T
    return _unit(np.column_stack([np.bincount(vertices, (angles * axis).ravel(), len(points)) for axis in normals]))


def _unit(vectors: np.ndarray) -> np.ndarray:
    """One of no length points up."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    units = (vectors / np.maximum(lengths, 1e-20)).astype(np.float32)
    units[~(lengths[..., 0] > 1e-20)] = 0, 0, 1
    return units


def _painted(mesh: bpy.types.Mesh) -> str:
    return mesh.color_attributes.default_color_name


def _read(items: bpy.types.bpy_prop_collection, name: str, width: int, kind: type = np.float32) -> np.ndarray:
    values: np.ndarray = np.empty((len(items), width), kind)
    items.foreach_get(name, values.ravel())
    return values
