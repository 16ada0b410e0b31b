"""Makes a scene's pasture, and adds its kinds of grass, its water and its places."""

import math

import bpy
import numpy as np

from ..sim.areas import cross, plan_areas
from ..sim.errors import FootfallError
from ..sim.herd_settings import MOST_GRASSES
from ..sim.layout import Role, Scenery
from ..sim.progress import finish
from .floors import fresh_floor
from .herd_grounds import level_spot, seen_from_above
from .objects import add_object, add_spot, cursor_of
from .placing import FEWEST_TO_PAINT, start_painting
from .properties.lists import Entry, free_name
from .properties.pasture import PATCH_KINDS, WATER, can_be_ground, can_be_patch, grounds_of
from .properties.profile import profile_with
from .read.pasture import NO_GROUND
from .read.scenery import Reading
from .simulating import reading_of
from .solids import around, box, mesh_of_parts, paint
from .starter import LEAST_GROUND, middle_of
from .units import metres_per_unit

KIND_NAMES = {kind: name for kind, name, *_ in PATCH_KINDS}
PLACE_RADIUS = 4.0  # m
TROUGH_LENGTH, TROUGH_WIDTH, TROUGH_HEIGHT, TROUGH_WALL = 4.0, 0.9, 0.35, 0.06  # m
TROUGH_FOOT = 0.6  # m into the ground, so that it does not float on a slope
APART = 6.0  # m between a herd's source and a new trough or place
SAME_SPOT = 0.01  # m
LEVEL = 0.01  # the sine of a slope that counts as none


def make_pasture(scene: bpy.types.Scene, ground: bpy.types.Object | None = None) -> bpy.types.Object:
    """With no ground, that which is under the first herd's source, or else under the 3D cursor. Gives the ground."""
    pasture, herd = scene.footfall.pasture, _first_herd(scene)
    if ground is None:
        scenery = reading_of(scene).scenery
        ground = scene.objects.get(_owner_under(scenery, middle_of(scene, herd.source) if herd else cursor_of(scene)))
    if ground is None or not can_be_ground(ground):
        raise FootfallError("The scene has no ground for a pasture: add a terrain, and pick it in the Pasture panel")
    pasture.ground = ground
    if not pasture.grasses:
        add_grass(scene)
    return ground


def _first_herd(scene: bpy.types.Scene) -> Entry | None:
    return next((crowd for crowd in scene.footfall.crowds if crowd.herd.is_on and crowd.source), None)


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
    reading, herd = reading_of(scene), _first_herd(scene)
    if not len(ground := reading.terrain.ground):
        raise FootfallError(NO_GROUND)
    spot, heading = _at_cursor(scene, ground, herd) or _by_herd(scene, reading, herd) or _anywhere(scene, ground, herd)
    if kind != WATER:
        return add_spot(scene, KIND_NAMES[kind], spot, PLACE_RADIUS)
    trough = _add_trough(scene, spot)
    trough.rotation_euler.z = heading
    return trough


def _at_cursor(scene: bpy.types.Scene, ground: np.ndarray, herd: Entry | None) -> tuple[np.ndarray, float] | None:
    """A cursor that is still where it put a herd's start has not been placed for this."""
    cursor, crowds = scene.cursor.location, scene.footfall.crowds
    gaps = [(crowd.source.location - cursor).xy.length for crowd in crowds if crowd.herd.is_on and crowd.source]
    if herd and (not any(cursor) or min(gaps) * metres_per_unit(scene) < SAME_SPOT):
        return None
    return _along_slope(ground, cursor_of(scene))


def _by_herd(scene: bpy.types.Scene, reading: Reading, herd: Entry | None) -> tuple[np.ndarray, float] | None:
    if herd is None or (source := reading.places.get(herd.source.session_uid)) is None:
        return None
    try:
        floor = finish(fresh_floor(scene, reading, profile_with(scene, herd.profile_key))).floor
    except FootfallError:  # Simulate says what is wrong with the floor
        return None
    reach = max(herd.source.dimensions) * metres_per_unit(scene) / 2 + APART
    taken = [middle_of(scene, patch.object)[:2] for patch in scene.footfall.pasture.patches if patch.object]
    size = TROUGH_LENGTH, TROUGH_WIDTH
    return level_spot(floor, reading.terrain.ground, source, reach, size, np.reshape(taken, (-1, 2)))


def _anywhere(scene: bpy.types.Scene, ground: np.ndarray, herd: Entry | None) -> tuple[np.ndarray, float]:
    """Under the herd's source, or else on the largest face."""
    largest = ground[np.abs(plan_areas(ground)).argmax()].mean(axis=0)
    under_herd = herd and _along_slope(ground, middle_of(scene, herd.source))
    return under_herd or _along_slope(ground, largest) or (largest, 0.0)


def _along_slope(ground: np.ndarray, point: np.ndarray) -> tuple[np.ndarray, float] | None:
    """The ground over or under a point, and the heading in which it is level there."""
    (spot,), ((x, y, _),) = seen_from_above(ground, point[None])
    return None if np.isnan(x) else (spot, math.atan2(x, -y) if math.hypot(x, y) > LEVEL else 0.0)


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
