"""Makes a scene's pasture, and adds its kinds of grass, its water and its places."""

import math

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ..sim.areas import cross, plan_areas
from ..sim.errors import FootfallError
from ..sim.herd_settings import MOST_GRASSES
from ..sim.layout import Role, Scenery
from .objects import add_object, add_spot, cursor_of
from .placing import FEWEST_TO_PAINT, start_painting
from .properties.lists import Entry, free_name
from .properties.pasture import PATCH_KINDS, WATER, can_be_ground, can_be_patch, grounds_of
from .read.pasture import NO_GROUND
from .simulating import reading_of
from .solids import around, box, mesh_of_parts, paint
from .starter import LEAST_GROUND, middle_of
from .units import metres_per_unit

KIND_NAMES = {kind: name for kind, name, *_ in PATCH_KINDS}
PLACE_RADIUS = 4.0  # m
TROUGH_LENGTH, TROUGH_WIDTH, TROUGH_HEIGHT, TROUGH_WALL = 4.0, 0.6, 0.35, 0.06  # m
TROUGH_FOOT = 0.6  # m into the ground, so that it does not float on a slope
APART = 6.0  # m between a herd's source and a new trough or place, and between two of those
LEVEL = 0.01  # the sine of a slope that counts as none
_BEARINGS = 12  # that are tried round the source


def make_pasture(scene: bpy.types.Scene, ground: bpy.types.Object | None = None) -> bpy.types.Object:
    """With no ground, that which is under the first herd's source, or else under the 3D cursor. Gives the ground."""
    pasture, source = scene.footfall.pasture, _first_source(scene)
    if ground is None:
        scenery = reading_of(scene).scenery
        ground = scene.objects.get(_owner_under(scenery, middle_of(scene, source) if source else cursor_of(scene)))
    if ground is None or not can_be_ground(ground):
        raise FootfallError("The scene has no ground for a pasture: add a terrain, and pick it in the Pasture panel")
    pasture.ground = ground
    if not pasture.grasses:
        add_grass(scene)
    return ground


def _first_source(scene: bpy.types.Scene) -> bpy.types.Object | None:
    return next((crowd.source for crowd in scene.footfall.crowds if crowd.herd.is_on and crowd.source), None)


def _owner_under(scenery: Scenery, point: np.ndarray) -> str:
    """Of the objects that are large enough, that whose face is nearest above or below a point; or else the largest."""
    offsets = scenery.vertices[scenery.triangles] - point
    areas = np.abs(plan_areas(offsets)) * (scenery.roles != Role.OBSTACLE)
    totals, sides = np.bincount(scenery.owners, areas, len(scenery.names)), cross(offsets, np.roll(offsets, -1, axis=1))
    is_under = ((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)) & (areas > 0) & (scenery.roles != Role.MARKER)
    if len(rows := np.flatnonzero(is_under & (totals[scenery.owners] >= LEAST_GROUND))):
        heights = np.average(np.roll(offsets[rows, :, 2], 1, axis=1), axis=1, weights=sides[rows])
        return scenery.names[scenery.owners[rows[np.abs(heights).argmin()]]]
    return scenery.names[totals.argmax()] if totals.any() else ""


def add_grass(scene: bpy.types.Scene, name: str = "") -> Entry:
    pasture = scene.footfall.pasture
    if len(pasture.grasses) >= MOST_GRASSES:
        raise FootfallError(f"A pasture has {MOST_GRASSES} kinds of grass at the most: remove one first")
    pasture.active_grass = len(pasture.grasses)
    return _added(pasture.grasses, name or "Grass")


def add_patch(scene: bpy.types.Scene, kind: str, thing: bpy.types.Object | None) -> Entry:
    """With no object, it is to be painted."""
    pasture = scene.footfall.pasture
    if thing and not can_be_patch(thing):
        raise FootfallError(f'"{thing.name}" cannot be a part of the pasture: pick a mesh, a curve or an empty')
    pasture.active_patch = len(pasture.patches)
    patch = _added(pasture.patches, thing.name if thing else KIND_NAMES[kind])
    patch.kind, patch.object = kind, thing
    return patch


def _added(entries: bpy.types.bpy_prop_collection, name: str) -> Entry:
    name, entry = free_name(name, entries), entries.add()
    entry.name = name
    entry.id_data.update_tag()
    return entry


def new_patch_object(scene: bpy.types.Scene, kind: str) -> bpy.types.Object:
    """A trough or a disc on the ground: at the 3D cursor if that has been placed, and else near a herd."""
    spot, normal = _free_spot(scene)
    if kind != WATER:
        return add_spot(scene, KIND_NAMES[kind], spot, PLACE_RADIUS)
    trough = _add_trough(scene, spot)
    trough.rotation_euler.z = math.atan2(normal.x, -normal.y) if normal.xy.length > LEVEL else 0  # along a slope
    return trough


def _free_spot(scene: bpy.types.Scene) -> tuple[np.ndarray, Vector]:
    """With the normal of the ground there."""
    corners, settings = reading_of(scene).terrain.ground, scene.footfall
    if not len(corners):
        raise FootfallError(NO_GROUND)
    source = _first_source(scene)
    tried = [cursor_of(scene)] * (any(scene.cursor.location) or source is None)
    if source:
        reach = max(source.dimensions) * metres_per_unit(scene) / 2 + APART
        turns = np.exp(2j * np.pi * np.arange(_BEARINGS) / _BEARINGS)
        ring = np.outer((reach, reach / 2, reach / 4), turns).ravel()
        taken = [middle_of(scene, patch.object) for patch in settings.pasture.patches if patch.object]
        spots = middle_of(scene, source) + np.c_[ring.real, ring.imag, np.zeros(len(ring))]
        tried += [spot for spot in spots if all(np.hypot(*(spot - other)[:2]) > APART for other in taken)]
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    tree = BVHTree.FromPolygons(
        (corners - low).reshape(-1, 3).tolist(), np.arange(3 * len(corners)).reshape(-1, 3).tolist()
    )
    tried.append(corners[np.abs(plan_areas(corners)).argmax()].mean(axis=0))
    hits = (tree.ray_cast((*(spot - low)[:2], high[2] - low[2] + 1), (0, 0, -1)) for spot in tried)
    return next(((low + hit, normal) for hit, normal, *_ in hits if hit is not None), (tried[-1], Vector((0, 0, 1))))


def _add_trough(scene: bpy.types.Scene, spot: np.ndarray) -> bpy.types.Object:
    (x, y), z = (around(0, side) for side in (TROUGH_LENGTH, TROUGH_WIDTH)), (-TROUGH_FOOT, TROUGH_HEIGHT)
    sides = [box(around(0, TROUGH_LENGTH + TROUGH_WALL), around(side, TROUGH_WALL), z) for side in y]
    walls = sides + [box(around(end, TROUGH_WALL), around(0, TROUGH_WIDTH - TROUGH_WALL), z) for end in x]
    water = box(x, y, (z[0], z[1] - TROUGH_WALL / 2))
    surfaces = paint("Trough", (0.17, 0.16, 0.14), 0.9), paint("Trough Water", (0.04, 0.16, 0.24), 0.05)
    mesh = mesh_of_parts("Trough", list(zip((walls, [water]), surfaces, strict=True)))
    mesh.transform(np.diag([*[1 / metres_per_unit(scene)] * 3, 1]).tolist())
    return add_object(scene, "Trough", mesh, spot)


def ground_to_paint(context: bpy.types.Context) -> bpy.types.Object:
    """The active one of the ground's meshes, or else the first."""
    meshes = [one for one in grounds_of(context.scene) if one.type == "MESH" and one.data.is_editable]
    if not meshes:
        raise FootfallError("The pasture has no mesh of this file as its ground: pick one, with faces to paint")
    return context.object if context.object in meshes else meshes[0]


def paint_on_ground(context: bpy.types.Context, entry: Entry) -> tuple[str, ...]:
    """Go to painting a kind of grass or a patch. Gives the warnings."""
    ground = ground_to_paint(context)
    entry.weights = start_painting(context, ground, entry.weights, entry.name)
    coarse = f'"{ground.name}" has too few vertices to paint on: subdivide it in Edit Mode'
    return (coarse,) * (len(ground.data.vertices) < FEWEST_TO_PAINT)
