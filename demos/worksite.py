"""A building site whose ways open and shut. The workers are given their goals, and find the ways themselves."""

import bpy

from ..scene.properties.lists import Entry
from .crowds import add_behavior, add_crowd
from .modeling import add_area, add_camera, add_daylight
from .worksite_machines import add_crane, add_hoist, add_stair
from .worksite_set import FIRST_FLOOR, ROOF, build_set
from .worksite_truck import add_truck

SECONDS, PICTURE = 60, 28.2  # s from the first frame, as are the times below
PLANK_LANDS, STAIR_ROLLS, STAIR_DOCKS, TRUCK_TIPS = 7, 9, 16, 25
HOIST_CALLS = ((ROOF, 0, 6), (0, 11, 26), (ROOF, 31, 37), (0, 42, 49), (ROOF, 54, 60))  # where, from when, to when
WORKERS = ("Worker",)


def build(scene: bpy.types.Scene, seed: int) -> None:
    scene.frame_end = SECONDS * scene.render.fps
    add_daylight(scene, 52, -62)
    add_camera(scene, (-3.5, -22, 11.5), (1.6, 2, 2.3), 30)
    build_set()
    hook = add_crane(PLANK_LANDS)
    add_stair(STAIR_ROLLS, STAIR_DOCKS)
    add_hoist(HOIST_CALLS)
    add_truck(scene, TRUCK_TIPS)
    _add_gangs(scene, hook, seed)
    scene.frame_current = round(PICTURE * scene.render.fps)


def _add_gangs(scene: bpy.types.Scene, hook: str, seed: int) -> None:
    yard, store = add_area("Yard", (-12, -4), (-1, 1.2)), add_area("Store", (25, 27), (-9, -7))
    first_floor = add_area("First Floor", (11, 17), (3, 7.5), FIRST_FLOOR)
    roof = add_area("Roof", (10, 17), (4.5, 8), ROOF)
    for name, goal, count in (("Bricklayers", first_floor, 8), ("Roofers", roof, 8)):
        crowd = _add_gang(scene, name, yard, goal, seed, count=count)
        crowd.arrival = "STAY"
        add_behavior(crowd, "wander", goal, pause=6)
        add_behavior(crowd, "glance", hook, within=14, pause=3)
    _add_gang(scene, "Off Shift", add_area("By the Hoist", (12, 15), (3, 5), ROOF), store, seed, count=4)
    crowd = _add_gang(scene, "Laborers", add_area("Gate", (-23, -21), (0.5, 2.5)), store, seed)
    crowd.entrance.mode, crowd.entrance.rate, crowd.entrance.out_of_view = "EMITTER", 0.35, True


def _add_gang(scene: bpy.types.Scene, name: str, source: str, goal: str, seed: int, **settings: int) -> Entry:
    return add_crowd(scene, name, WORKERS, source=source, goal=goal, seed=seed, **settings)
