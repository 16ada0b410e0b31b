"""Rush hour at a station: flows cross the concourse and its gates, and take the stairs and the ramp to the trains."""

import math

import bpy
from mathutils import Vector

from .modeling import add_area, add_object, shader_tree
from .station_set import DECK, build_set

LAST_FRAME = 360
PICTURE_FRAME = 150


def build(scene: bpy.types.Scene, seed: int) -> None:
    scene.frame_end, scene.frame_current = LAST_FRAME, PICTURE_FRAME
    build_set()
    _add_crowds(scene, seed)
    _add_daylight(scene)
    _add_camera(scene)


def _add_crowds(scene: bpy.types.Scene, seed: int) -> None:
    west_door, east_door = add_area("West Door", (-30, -29), (-13, -3)), add_area("East Door", (42, 44), (-9, 1))
    south_door = add_area("South Door", (-14, -2), (-18, -17))
    west_platform = add_area("West Platform", (-28, -14), (10, 13), DECK)
    east_platform = add_area("East Platform", (4, 24), (10.5, 13.2), DECK)
    crowds = (
        ("Eastbound", add_area("West Hall", (-29, 1), (-11, -1)), east_door, 80, "LEAVE"),
        ("Westbound", add_area("East Hall", (-2, 32), (-10, 1)), west_door, 90, "LEAVE"),
        ("Up the Stairs", add_area("South Hall", (-16, -1), (-13, 1.5)), west_platform, 50, "STAY"),
        ("Off the Train", add_area("Train Side", (-22, 14), (9.5, 13.3), DECK), south_door, 40, "LEAVE"),
        ("Up the Ramp", add_area("Ramp Way", (3, 32), (5.6, 7.4), 1.6), west_platform, 32, "STAY"),
        ("Waiting", east_platform, east_platform, 28, "STAY"),
    )
    for name, source, goal, count, arrival in crowds:
        bpy.ops.footfall.add_crowd(source=source, goal=goal, count=count, seed=seed)
        crowd = scene.footfall.crowds[-1]
        crowd.name, crowd.arrival = name, arrival


def _add_daylight(scene: bpy.types.Scene) -> None:
    scene.world = bpy.data.worlds.new("Sky")
    shader_tree(scene.world).nodes["Background"].inputs["Color"].default_value = (0.36, 0.46, 0.64, 1)
    light = bpy.data.lights.new("Sun", "SUN")
    light.energy, light.color, light.angle = 5.0, (1.0, 0.86, 0.68), math.radians(2)
    add_object("Sun", light).rotation_euler = (math.radians(50), 0, math.radians(66))


def _add_camera(scene: bpy.types.Scene) -> None:
    camera = scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.data.lens = (-15.5, -23, 10.5), 33
    camera.rotation_euler = (Vector((-3, 3, 2.1)) - camera.location).to_track_quat("-Z", "Y").to_euler()
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", 1280, 720
    scene.cycles.samples, scene.cycles.max_bounces = 12, 3
    scene.cycles.denoising_prefilter = "FAST"
    scene.cycles.caustics_reflective = scene.cycles.caustics_refractive = False
    scene.view_settings.look = "AgX - Medium High Contrast"
