"""From Simulate to the first evaluated frame of a keyframe bake, and key writing beside Blender's own `nla.bake`.

Times are CPU seconds. Exits with 1 when a target is missed.
"""

import argparse
import sys
import time
from collections.abc import Callable

import bpy
import numpy as np

import footfall
from footfall.scene.write.baked import remove_bake
from footfall.scene.write.keyframes import add_curves

PEOPLE, FRAMES = 1000, 250
MOST_SECONDS, LEAST_SPEEDUP = 10, 20
COMPARED = 10  # people whom nla.bake bakes


def timed(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def add_quad(name: str, west: float, east: float, half_width: float) -> None:
    mesh = bpy.data.meshes.new(name)
    corners = [(west, -half_width, 0), (east, -half_width, 0), (east, half_width, 0), (west, half_width, 0)]
    mesh.from_pydata(corners, [], [(0, 1, 2, 3)])
    bpy.context.scene.collection.objects.link(bpy.data.objects.new(name, mesh))


def set_up(people: int) -> bpy.types.Scene:
    """A hall so long that nobody leaves it before the last frame."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 1, FRAMES
    add_quad("Hall", -50, 50, 25)
    add_quad("Start", -48, -8, 23)
    add_quad("Exit", 44, 48, 23)
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=people)
    return scene


def simulate_and_bake(scene: bpy.types.Scene) -> dict[str, float]:
    return {
        "simulate": timed(bpy.ops.footfall.simulate),
        "bake": timed(lambda: bpy.ops.footfall.bake(mode="KEYFRAMES")),
        "first frame": timed(lambda: scene.frame_set(1)),
    }


def rigs_of(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [thing for thing in scene.objects if "footfall_agent" in thing]


def stock_seconds(scene: bpy.types.Scene) -> float:
    """`nla.bake` for each person, at its best: all in one call, in a small scene, with no meshes to skin."""
    rigs = rigs_of(scene)
    bpy.data.batch_remove([child for rig in rigs for child in rig.children])
    bpy.context.view_layer.update()
    for rig in rigs:
        rig.select_set(True)
    bpy.context.view_layer.objects.active = rigs[0]
    options = {"only_selected": False, "bake_types": {"POSE", "OBJECT"}, "channel_types": {"LOCATION", "ROTATION"}}
    return timed(lambda: bpy.ops.nla.bake(frame_start=1, frame_end=FRAMES, **options)) / len(rigs)


def key_seconds(scene: bpy.types.Scene, repeats: int = 100) -> float:
    """One person's Action."""
    curves = rigs_of(scene)[0].animation_data.action.layers[0].strips[0].channelbags[0].fcurves
    keys = [np.array([key.co for key in curve.keyframe_points], np.float32) for curve in curves]
    paths = [(curve.data_path, curve.array_index, curve.group.name) for curve in curves]
    return sum(timed(lambda: add_curves(bpy.data.actions.new("Keys"), paths, keys)) for _ in range(repeats)) / repeats


def measure(people: int) -> bool:
    scene = set_up(COMPARED)
    simulate_and_bake(scene)  # compiles
    ours, stock = key_seconds(scene), stock_seconds(scene)
    scene = set_up(people)
    stages, baked = simulate_and_bake(scene), len(rigs_of(scene))
    remove_bake(scene)
    total, parts = sum(stages.values()), ", ".join(f"{name} {seconds:.2f}" for name, seconds in stages.items())
    print(f"Blender {bpy.app.version_string}, {baked:,} people, {FRAMES} frames")
    print(f"Simulate to first frame: {total:.2f} s ({parts}); the target for {PEOPLE:,} is {MOST_SECONDS}")
    print(f"Keys for a person: {1000 * ours:.2f} ms; nla.bake: {1000 * stock:.0f} ms")
    print(f"Key writing is {stock / ours:.0f} times as fast; the target is {LEAST_SPEEDUP}")
    print(f"The whole bake, posing included, is {stock * baked / stages['bake']:.0f} times as fast")
    return baked == people and total < MOST_SECONDS and stock / ours >= LEAST_SPEEDUP


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=PEOPLE)
    people = parser.parse_args().people
    bpy.ops.wm.read_factory_settings(use_empty=True)
    footfall.register()
    try:
        return 0 if measure(people) else 1
    finally:
        footfall.unregister()  # bpy 4.5 hangs at exit while an operator is registered


if __name__ == "__main__":
    sys.exit(main())
