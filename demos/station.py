"""Rush hour at a station: flows cross the concourse and its gates, and take the stairs and the ramp to the trains."""

import bpy

from .modeling import add_area, add_camera, add_daylight
from .station_set import DECK, build_set

LAST_FRAME = 360
PICTURE_FRAME = 150


def build(scene: bpy.types.Scene, seed: int) -> None:
    scene.frame_end, scene.frame_current = LAST_FRAME, PICTURE_FRAME
    build_set()
    _add_crowds(scene, seed)
    _add_behaviors(scene)
    add_daylight(scene, 50, 66)
    add_camera(scene, (-15.5, -23, 10.5), (-3, 3, 2.1), 33)


def _add_crowds(scene: bpy.types.Scene, seed: int) -> None:
    west_door, east_door = add_area("West Door", (-30, -29), (-13, -3)), add_area("East Door", (42, 44), (-9, 1))
    south_door = add_area("South Door", (-14, -2), (-18, -17))
    west_platform = add_area("West Platform", (-28, -14), (10, 13), DECK)
    east_platform = add_area("East Platform", (4, 24), (10.5, 13.2), DECK)
    by_the_benches = add_area("By the Benches", (-17, -11.5), (2, 3.8))
    crowds = (
        ("Eastbound", add_area("West Hall", (-29, 1), (-11, -1)), east_door, 75, "LEAVE"),
        ("Westbound", add_area("East Hall", (-2, 32), (-10, 1)), west_door, 84, "LEAVE"),
        ("Up the Stairs", add_area("South Hall", (-16, -1), (-13, 1.5)), west_platform, 50, "STAY"),
        ("Off the Train", add_area("Train Side", (-22, 14), (9.5, 13.3), DECK), south_door, 40, "LEAVE"),
        ("Up the Ramp", add_area("Ramp Way", (3, 32), (5.6, 7.4), 1.6), west_platform, 32, "STAY"),
        ("Waiting", east_platform, east_platform, 28, "STAY"),
        ("Resting", by_the_benches, by_the_benches, 11, "STAY"),
    )
    for name, source, goal, count, arrival in crowds:
        bpy.ops.footfall.add_crowd(source=source, goal=goal, count=count, seed=seed)
        crowd = scene.footfall.crowds[-1]
        crowd.name, crowd.arrival = name, arrival


def _add_behaviors(scene: bpy.types.Scene) -> None:
    at_once, throughout = {"from_the_start": True}, {"from_the_start": True, "to_the_end": True}
    for crowd, machine, target, share, values in (
        ("Eastbound", "phone", "", 0.1, at_once),
        ("Eastbound", "glance", "Clock Face", 0.3, {"within": 10, "spread": 6}),
        ("Westbound", "drink", "", 0.06, at_once),
        ("Up the Stairs", "glance", "Name Board", 0.4, {"within": 14}),
        ("Waiting", "chat", "", 0.3, {"duration": 30}),
        ("Waiting", "phone", "", 0.2, at_once),
        ("Resting", "sit", "Benches", 1, throughout),
        ("Resting", "read", "", 0.4, at_once),
    ):
        bpy.ops.footfall.add_behavior(machine=machine, crowd=crowd, target=target)
        behavior = scene.footfall.crowds[crowd].behaviors[-1]
        behavior.share = share
        behavior.set(**values)
