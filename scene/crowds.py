"""Adds crowds to a scene's list, with a start and a goal made for them when none is given."""

from itertools import count
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ..sim.errors import FootfallError
from ..sim.progress import Work, within
from ..sim.shot import Role, Scenery
from .floors import fresh_floor, keep_floor
from .jobs import Outcome, read
from .properties.crowd import can_be_place
from .read.places import plan_areas
from .units import metres_per_unit

if TYPE_CHECKING:
    from ..sim.navigation import Floor

ROOM_EACH = 1.2  # m² for a person in a start area that is made
LEAST_GROUND = 25.0  # m² facing up; a scene with less is given a ground
GROUND_SIZE = np.array([36.0, 24.0])  # m
_CANDIDATES = 2000
_REACH = 15.0  # m from the middle of the floor: a walk that a short shot shows most of
_LIFT = 0.02  # m, so that a start area shows above the ground


def place_named(scene: bpy.types.Scene, name: str) -> bpy.types.Object | None:
    if not name:
        return None
    thing = scene.objects.get(name)
    if thing is None:
        raise FootfallError(f"The scene has no object named '{name}': name a mesh for an area, or an empty for a spot")
    if not can_be_place(thing):
        raise FootfallError(f"'{name}' cannot be a source or goal: name a mesh for an area, or an empty for a spot")
    return thing


def selected_places(context: bpy.types.Context) -> tuple[str, str]:
    """The names of a source and a goal: two selected objects, of which the active one is the goal. Else none."""
    selected = [thing for thing in context.selected_objects if can_be_place(thing)]
    if len(selected) != 2:
        return "", ""
    source, goal = sorted(selected, key=lambda thing: thing == context.object)
    return source.name, goal.name


def add_crowd(scene: bpy.types.Scene, source_name: str, goal_name: str, people: int, seed: int) -> Work[Outcome]:
    source, goal = place_named(scene, source_name), place_named(scene, goal_name)
    made = []
    if source is None or goal is None:
        reading = yield from read(scene)
        side = np.sqrt(people * ROOM_EACH)
        if _ground_area(reading.scenery) < LEAST_GROUND:
            size = np.maximum(GROUND_SIZE, GROUND_SIZE * side / 12)
            middle = _underside(reading.scenery)
            made.append(_add_rectangle(scene, "Ground", middle, size))
            start, end = middle + np.outer([-0.3, 0.3], [size[0], 0, 0])
        else:
            built = yield from within(fresh_floor(scene, reading), 0.1, 1)
            keep_floor(scene, built)
            given = source or goal
            away_from = given and np.array(given.matrix_world.translation) * metres_per_unit(scene)
            start, end = _two_spots(built.floor, side / 2, away_from)
        if source is None:
            source = _add_start(scene, start, side)
            made.append(source)
        else:
            end = start
        if goal is None:
            goal = _add_goal(scene, end)
            made.append(goal)

    settings = scene.footfall
    name = next(name for number in count(1) if (name := f"Crowd {number}") not in settings.crowds)
    crowd = settings.crowds.add()
    crowd.name, crowd.key, crowd.source, crowd.goal = name, settings.next_key, source, goal
    crowd.count, crowd.seed = people, seed
    settings.next_key += 1
    settings.active_crowd = len(settings.crowds) - 1
    names = ", ".join(f"'{thing.name}'" for thing in made)
    return Outcome(f"'{name}' walks from '{source.name}' to '{goal.name}'" + (f". Made {names}" if made else ""))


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


def _two_spots(floor: "Floor", room: float, away_from: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Two open spots, far apart on one island: the largest, or the one nearest a given point. The first is farthest."""
    outline = floor.world.outline()
    corners, areas = outline.triangles + floor.world.origin, np.abs(plan_areas(outline.triangles))
    generator = np.random.default_rng(0)
    picks = generator.choice(len(areas), _CANDIDATES, p=areas / areas.sum())
    spots = np.einsum("nk,nkd->nd", generator.dirichlet(np.ones(3), _CANDIDATES), corners[picks])
    islands = outline.islands[picks]
    island = np.bincount(islands).argmax() if away_from is None else islands[_distances(spots, away_from).argmin()]
    spots = spots[islands == island]
    clearances = np.nan_to_num(floor.wall_distance(spots, room))
    spots = spots[clearances >= 0.7 * clearances.max()]
    middle = spots.mean(axis=0) if away_from is None else away_from
    distances = _distances(spots, middle)
    spots = spots[distances <= max(_REACH, np.quantile(distances, 0.01))]
    first = spots[_distances(spots, middle).argmax()]
    return first, spots[_distances(spots, first).argmax()]


def _distances(spots: np.ndarray, point: np.ndarray) -> np.ndarray:
    return np.linalg.norm(spots - point, axis=1)


def _add_rectangle(scene: bpy.types.Scene, name: str, middle: np.ndarray, size: np.ndarray) -> bpy.types.Object:
    x, y = size / 2 / metres_per_unit(scene)
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0)], [], [(0, 1, 2, 3)])
    return _add_object(scene, name, mesh, middle)


def _add_start(scene: bpy.types.Scene, middle: np.ndarray, side: float) -> bpy.types.Object:
    start = _add_rectangle(scene, "Start", middle + np.array([0, 0, _LIFT]), np.full(2, side))
    start.display_type, start.hide_render, start.show_name = "WIRE", True, True
    return start


def _add_goal(scene: bpy.types.Scene, spot: np.ndarray) -> bpy.types.Object:
    goal = _add_object(scene, "Goal", None, spot)
    goal.empty_display_type, goal.empty_display_size, goal.show_name = "SPHERE", 0.5 / metres_per_unit(scene), True
    return goal


def _add_object(scene: bpy.types.Scene, name: str, mesh: bpy.types.Mesh | None, spot: np.ndarray) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, mesh)
    thing.location = spot / metres_per_unit(scene)
    scene.collection.objects.link(thing)
    return thing
