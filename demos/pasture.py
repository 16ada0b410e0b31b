"""Ewes and lambs graze a hillside, ruminate and rest. One sets off for the trough, and others follow."""

from typing import Any

import bpy
import numpy as np

from ..scene.casts import key_named
from ..scene.properties.cast import character_with
from ..scene.properties.lists import Entry
from ..scene.read.cast import own_actor
from ..scene.write.sward import grass_material
from ..sim.progress import finish
from .crowds import add_behavior
from .modeling import add_camera, add_daylight, add_object, add_place, raised
from .pasture_set import TREES, build_set, draped, height_at

EWES, LAMBS, LARGE_ANIMALS = 40, 8, 18
LAMB_HEIGHT, LARGE_HEIGHT = 0.55, 1.2  # m: a user's animal that is taller than the second lives as cattle do
FULL, LARGE_FULL = 300, 1100  # g of grass on a m², which a day of either herd leaves green
LAST_FRAME, PICTURE_FRAME = 1440, 720
HOUR, SETTING_OFF = 15.0, 3.0  # of the day, and s into the shot
START, LARGE_START = ((-14, 6), (-2, 12)), ((-17, 5), (-7, 11))  # spans in X and Y
TROUGH = 5 - 3.5j
SHADE = 4.5  # m round a tree
CLOVER = ((-1 + 1j, 5.0), (12 + 7j, 6.5), (-14 - 8j, 4.0))  # the middles and radii of its drifts
CAMERA, CAMERA_HEIGHT, AIM, LENS = 8 - 12.5j, 4.6, -1.2 + 2j, 30
# Short spells, so that a minute shows all that a day has.
SPELLS = {"graze_time": 60, "chew_time": 50, "pause_time": 25, "sleep_time": 60, "drink_time": 10}


def build(scene: bpy.types.Scene, seed: int, character: str = "") -> None:
    """`character` names the armature of a quadruped, which takes the place of the sheep."""
    scene.frame_end, scene.frame_current = LAST_FRAME, PICTURE_FRAME
    is_large = bool(character) and _height_of(scene, character) > LARGE_HEIGHT
    _add_pasture(scene, build_set(grass_material("Turf")), LARGE_FULL if is_large else FULL)
    xs, ys = LARGE_START if is_large else START
    start = add_place("Start", [draped(np.arange(*xs), np.arange(*ys), 0.05)])
    preset, count = ("CATTLE", LARGE_ANIMALS) if is_large else ("SHEEP", EWES)
    herd = _add_herd(
        scene, "Herd" if character else "Ewes", preset=preset, source=start, count=count, character=character, seed=seed
    )
    add_behavior(herd, "lead_off", delay=SETTING_OFF)
    if character:
        bpy.ops.footfall.put_away_characters()
    else:
        lambs = _add_herd(scene, "Lambs", source=start, count=LAMBS, seed=seed)
        lambs.height, lambs.herd.weight, lambs.herd.measure, lambs.herd.mothers = LAMB_HEIGHT, 20, "ONE", "Ewes"
        lambs.herd.herd_near, lambs.herd.herd_easy, lambs.herd.herd_far, lambs.herd.herd_period = 0.7, 2, 4, 5
    add_daylight(scene, 48, 75)
    add_camera(scene, _over(CAMERA, CAMERA_HEIGHT), _over(AIM), LENS)


def _over(spot: complex, height: float = 0) -> list[float]:
    return raised(np.array(spot), height_at(spot) + height).tolist()


def _add_pasture(scene: bpy.types.Scene, ground: bpy.types.Object, full: float) -> None:
    bpy.ops.footfall.make_pasture(ground=ground.name)
    bpy.ops.footfall.add_grass(name="Clover")
    pasture = scene.footfall.pasture
    meadow, clover = pasture.grasses
    pasture.hour, meadow.name, meadow.full, meadow.start = HOUR, "Meadow Grass", full, 1
    clover.weights, clover.liking, clover.full, clover.start = _paint_clover(ground), 1.3, 1.2 * full, 1
    scene.cursor.location = _over(TROUGH)
    bpy.ops.footfall.add_patch(kind="WATER")
    for spot, size in TREES:
        shade = add_object("Shade", None)
        shade.location, shade.empty_display_type, shade.empty_display_size = _over(spot), "SPHERE", size * SHADE
        bpy.ops.footfall.add_patch(kind="REST", object=shade.name)
    bpy.ops.footfall.grass_to_ground()
    bpy.ops.footfall.add_blades()


def _paint_clover(ground: bpy.types.Object) -> str:
    group = ground.vertex_groups.new(name="Clover")
    for vertex in ground.data.vertices:
        spot = complex(*vertex.co[:2])
        reach = min(abs(spot - middle) / radius for middle, radius in CLOVER) + 0.15 * np.sin(
            spot.real + 1.3 * spot.imag
        )
        group.add([vertex.index], float(np.clip(2.5 - 2 * reach, 0, 1)), "REPLACE")
    return group.name


def _height_of(scene: bpy.types.Scene, character: str) -> float:
    entry = character_with(scene, finish(key_named(scene, character)))
    return own_actor(scene, entry).height if entry else 0


def _add_herd(scene: bpy.types.Scene, name: str, **settings: Any) -> Entry:
    """The entry is good until the next herd is added."""
    bpy.ops.footfall.add_herd(**settings)
    crowd = scene.footfall.crowds[-1]
    crowd.name = name
    for setting, seconds in SPELLS.items():
        setattr(crowd.herd, setting, seconds)
    return crowd
