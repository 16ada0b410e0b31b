"""Makes a start area and a goal for a crowd that was given none, and a ground if the scene has none."""

import math
from typing import TYPE_CHECKING, NamedTuple

import bpy
import numpy as np

from ..sim.areas import plan_areas
from ..sim.layout import Role, Scenery
from ..sim.progress import Work, within
from ..sim.settings import BodySettings
from .floors import fresh_floor, keep_floor
from .herd_grounds import HomeRange, drape, home_range, nearest_spot
from .jobs import read
from .objects import add_draped_outline, add_outline, add_rectangle, add_spot, cursor_of
from .properties.lists import Entry
from .read.scenery import Reading
from .units import metres_per_unit

if TYPE_CHECKING:
    from ..sim.navigation import Floor

ROOM_EACH = 1.4  # m² for a person in a start area that is made
LEAST_ROOM_EACH = 0.6  # m²; with less, people enter one by one
LEAST_GROUND = 25.0  # m² facing up; a scene with less is given a ground
GROUND_SIZE = np.array([36.0, 24.0])  # m
_CANDIDATES = 2000
_LARGE = 0.25  # of the largest island's area
_TIGHTEST = 0.7  # of the room round the most open spot
_ENTRY_FLOW = 0.7  # people a second for each metre of a start's side
_WALK = 25.0  # m from start to goal
_GOAL_ROOM = 2.0  # m to the nearest wall
_GOAL_RADIUS = 0.5  # m, as it is drawn
_TRIED_GOALS = 100
_STEEPER = np.radians([35.0, 40.0, 45.0])  # the slopes that a herd is given in turn, until its floor has room


class Ends(NamedTuple):
    source: bpy.types.Object | None
    goal: bpy.types.Object | None
    made: tuple[bpy.types.Object, ...] = ()
    entry: float = 0  # s over which people must enter, because the start is too small for all at once
    warnings: tuple[str, ...] = ()


def make_ends(
    scene: bpy.types.Scene,
    source: bpy.types.Object | None,
    goal: bpy.types.Object | None,
    people: int,
    profile: Entry,
    is_aimless: bool,
    room: float = 0,
    is_profile_new: bool = False,
) -> Work[Ends]:
    """No goal is made for a crowd that `is_aimless`. `room` is the m² that each of a herd wants."""
    reading = yield from read(scene)
    bulk = people * max((profile.radius / BodySettings.radius) ** 2, room / ROOM_EACH, 1)  # adults who take that room
    crowds, made, side = scene.footfall.crowds, [], np.sqrt(bulk * ROOM_EACH)
    given = middle_of(scene, source or goal) if source or goal else _cursor(scene)
    if _ground_area(reading.scenery) < LEAST_GROUND:
        size, middle = np.maximum(GROUND_SIZE, side * np.array([3, 2])), _underside(reading.scenery)
        made.append(add_rectangle(scene, "Ground", middle, size))
        start, end = middle + np.outer([-0.3, 0.3], [size[0], 0, 0])
    elif room and not source:
        return (yield from within(_herd_ends(scene, reading, profile, side, given, is_profile_new), 0.1, 1))
    elif not (source and is_aimless):
        built = yield from within(fresh_floor(scene, reading, profile), 0.1, 1)
        keep_floor(scene, built)
        spots = _spots_on_one_island(built.floor, given)
        if source and given is not None:
            start = spots[_distances(spots, given).argmin()]
        else:
            taken = [middle_of(scene, thing) for thing in (goal, *(crowd.source for crowd in crowds)) if thing]
            start, side = _open_square(built.floor, spots, side, given, taken)
        end = _far_spot(built.floor, spots, start)

    entry = bulk / (_ENTRY_FLOW * side) if not (source or is_aimless) and side**2 < bulk * LEAST_ROOM_EACH else 0
    if source is None:
        made.append(source := add_outline(scene, "Start", start, side))
    if goal is None and not is_aimless:
        made.append(goal := add_spot(scene, "Goal", end, _GOAL_RADIUS))
    return Ends(source, goal, tuple(made), entry)


def _herd_ends(
    scene: bpy.types.Scene, reading: Reading, profile: Entry, side: float, near: np.ndarray | None, is_profile_new: bool
) -> Work[Ends]:
    """Where steep ground parts the floor into scraps, a profile that was made for the herd climbs more."""
    usual, tried = profile.slope, []
    for slope in (usual, *_STEEPER[(usual < _STEEPER) & is_profile_new]):
        profile.slope = slope
        built = yield from fresh_floor(scene, reading, profile)
        tried.append((slope, built, home := home_range(built.floor, side**2, near)))
        if home.area >= side**2:
            break
    profile.slope, built, home = tried[-1] if home.area > 2 * tried[0][2].area else tried[0]
    keep_floor(scene, built)
    warnings = []
    if profile.slope != usual:
        degrees = math.degrees(profile.slope)
        warnings.append(f'The ground is steep, so the Slope of the profile "{profile.name}" is now {degrees:.0f}°')
    if home.area < _LARGE * side**2:
        warnings.append(
            f"The herd has only about {home.area:.0f} m² of connected floor: "
            f'lower Count, or raise the Slope of the profile "{profile.name}"'
        )
    source = _add_herd_start(scene, built.floor, home, side, near)
    return Ends(source, None, (source,), warnings=tuple(warnings))


def _add_herd_start(
    scene: bpy.types.Scene, floor: "Floor", home: HomeRange, side: float, near: np.ndarray | None
) -> bpy.types.Object:
    """A herd cannot enter one by one, so its start keeps its area, and gives up its shape where it must."""
    taken = [middle_of(scene, crowd.source) for crowd in scene.footfall.crowds if crowd.source]
    middle = _open_square(floor, home.spots, side, None, taken)[0] if near is None else nearest_spot(floor, home, near)
    area = drape(floor, home.corners, middle, side)
    if area.is_flat_square:
        return add_outline(scene, "Start", middle, side)
    return add_draped_outline(scene, "Start", middle, area.vertices, area.faces)


def _ground_area(scenery: Scenery) -> float:
    corners = scenery.vertices[scenery.triangles]
    areas = plan_areas(corners)
    areas = np.where(scenery.roles == Role.FLOOR, np.abs(areas), np.maximum(areas, 0))
    return float(areas[scenery.roles != Role.OBSTACLE].sum())


def _underside(scenery: Scenery) -> np.ndarray:
    if not len(scenery.vertices):
        return np.zeros(3)
    low, high = scenery.vertices.min(axis=0), scenery.vertices.max(axis=0)
    return np.append((low + high)[:2] / 2, low[2])


def _spots_on_one_island(floor: "Floor", near: np.ndarray | None) -> np.ndarray:
    """(N, 3) spread evenly over the island nearest a point, or else the lowest of the large ones, which is no roof."""
    outline = floor.world.outline()
    corners, areas = outline.triangles + floor.world.origin, np.abs(plan_areas(outline.triangles))
    generator = np.random.default_rng(0)
    picks = generator.choice(len(areas), _CANDIDATES, p=areas / areas.sum())
    spots = np.einsum("nk,nkd->nd", generator.dirichlet(np.ones(3), _CANDIDATES), corners[picks])
    islands = floor.world.subdivision.cells["island"][outline.cells[picks]]
    if near is None:
        counts = np.bincount(islands)
        large = np.flatnonzero(counts >= _LARGE * counts.max())
        return spots[islands == large[(np.bincount(islands, spots[:, 2])[large] / counts[large]).argmin()]]
    return spots[islands == islands[_distances(spots, near).argmin()]]


def _open_square(
    floor: "Floor", spots: np.ndarray, side: float, near: np.ndarray | None, taken: list[np.ndarray]
) -> tuple[np.ndarray, float]:
    """The middle and the side of a square that is all on the floor."""
    clearances = np.nan_to_num(floor.wall_distance(spots, side / np.sqrt(2) / _TIGHTEST))
    clearance = _TIGHTEST * clearances.max()
    spots = spots[clearances >= clearance]
    middle = spots.mean(axis=0) if near is None else near
    spots = _within(spots, middle, _WALK / 2)
    apart = np.min([_distances(spots, point) for point in taken or [middle]], axis=0)
    return spots[apart.argmax()], clearance * np.sqrt(2)


def _far_spot(floor: "Floor", spots: np.ndarray, start: np.ndarray) -> np.ndarray:
    """A spot with some room round it, a good walk from the start."""
    clearances = np.nan_to_num(floor.wall_distance(spots, _GOAL_ROOM))
    spots = _within(spots[clearances >= _TIGHTEST * clearances.max()], start, _WALK)[:_TRIED_GOALS]
    paths = floor.find_paths(np.tile(start, (len(spots), 1)), spots, floor.profile.body.radius)
    return spots[np.argmin([abs(path.length - _WALK) if path else np.inf for path in paths])]


def _within(spots: np.ndarray, point: np.ndarray, reach: float) -> np.ndarray:
    """The spots within reach of a point, and at least the nearest few."""
    distances = _distances(spots, point)
    return spots[distances <= max(reach, np.quantile(distances, 0.01))]


def _cursor(scene: bpy.types.Scene) -> np.ndarray | None:
    """The 3D cursor in metres, if it has been placed."""
    return cursor_of(scene) if any(scene.cursor.location) else None


def middle_of(scene: bpy.types.Scene, thing: bpy.types.Object) -> np.ndarray:
    """In metres, in world space."""
    return (np.array(thing.matrix_world) @ [*np.mean(thing.bound_box, axis=0), 1])[:3] * metres_per_unit(scene)


def _distances(spots: np.ndarray, point: np.ndarray) -> np.ndarray:
    return np.linalg.norm(spots - point, axis=1)
