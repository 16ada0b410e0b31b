"""The instanced and skinned bakes: how near they are to keyframes, and how long a frame takes.

Times are by the clock, with Blender's own threads. Exits with 1 when a target is missed.
"""

import argparse
import sys
import time
from pathlib import Path

import bpy
import numpy as np

import footfall
from footfall import demos
from footfall.demos import city, crowds
from footfall.scene import jobs
from footfall.sim.progress import finish
from footfall.sim.slices import Slice

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from instanced import errors, seen

PEOPLE, LENGTHS = 100_002, (48, 240)  # a sixth go to each gate; frames
MOST_MILLISECONDS = 20
LIMITS, LEAST_SHARE = {"INSTANCES": 0.05, "SKINNED": 0.001}, 0.99  # m
COMPARED, COMPARED_FRAMES = 500, 12  # people and frames, evenly spread


def new_scene() -> bpy.types.Scene:
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


def frame_milliseconds(scene: bpy.types.Scene) -> float:
    """The median, of frames in any order."""
    times = []
    for frame in np.random.default_rng(0).integers(scene.frame_start, scene.frame_end + 1, 40).tolist():
        began = time.perf_counter()
        scene.frame_set(frame)
        times.append(time.perf_counter() - began)
    return 1000 * float(np.median(times))


def errors_of(scene: bpy.types.Scene, modes: tuple[str, ...]) -> tuple[dict[str, np.ndarray], dict[str, float]]:
    """Each form's distances from keyframes, and its time for a frame. A slice is exactly that part of the whole."""
    scene.footfall.bake.reduction = 0
    rows = finish(jobs.gather(scene)).company.lives.rows
    wanted = rows[:: max(len(rows) // COMPARED, 1)].tolist()
    frames = np.linspace(scene.frame_start, scene.frame_end, COMPARED_FRAMES).round().tolist()
    few, shown, costs = Slice(agents=tuple(range(row, row + 1) for row in wanted)), {}, {}
    for mode in ("KEYFRAMES", *modes):
        finish(jobs.bake(scene, few, mode))
        shown[mode], costs[mode] = {frame: seen(frame, set(wanted)) for frame in frames}, frame_milliseconds(scene)
    return {mode: errors(shown[mode], shown["KEYFRAMES"]) for mode in modes}, costs


def are_near(instanced: np.ndarray) -> bool:
    share = float(np.mean(instanced < LIMITS["INSTANCES"]))
    print(
        f"  {share:.2%} of {len(instanced):,} instanced poses within 5 cm at every vertex (median "
        f"{100 * np.median(instanced):.1f} cm, worst {100 * instanced.max():.1f})",
        flush=True,
    )
    return share >= LEAST_SHARE


def is_near(name: str, scene: bpy.types.Scene) -> bool:
    bpy.ops.footfall.simulate()
    found, costs = errors_of(scene, tuple(LIMITS))
    print(
        f"{name}: skinned within {1000 * found['SKINNED'].max():.2f} mm. A frame of those compared: "
        + ", ".join(f"{cost:.1f} ms as {mode.lower()}" for mode, cost in costs.items())
    )
    return are_near(found["INSTANCES"]) and found["SKINNED"].max() < LIMITS["SKINNED"]


def is_quick(people: int, frames: int, is_glancing: bool) -> bool:
    city.build(scene := new_scene(), 0, people=people)
    for crowd in scene.footfall.crowds if is_glancing else ():
        crowds.add_behavior(crowd, "glance")
    scene.frame_end = frames
    bpy.ops.footfall.simulate()
    began = time.perf_counter()
    bpy.ops.footfall.bake(mode="INSTANCES")
    baking, cost = time.perf_counter() - began, frame_milliseconds(scene)
    who = f"{people:,} people{' who glance' * is_glancing}"
    print(f"{who}, {frames} frames: {cost:.1f} ms a frame, of {MOST_MILLISECONDS}; baked in {baking:.0f} s", flush=True)
    return are_near(errors_of(scene, ("INSTANCES",))[0]["INSTANCES"]) and cost < MOST_MILLISECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=PEOPLE, help="in the city; at 0, it is not timed")
    parser.add_argument("--glancing", action="store_true", help="have them all glance, which takes long to pose")
    parser.add_argument("--demos", nargs="*", default=["station", "evacuation", "city", "stadium"])
    options, results = parser.parse_args(), []
    bpy.ops.wm.read_factory_settings(use_empty=True)
    footfall.register()
    try:
        for name in options.demos:
            demos.build(name, scene := new_scene(), 0)
            results.append(is_near(name, scene))
        results += [is_quick(options.people, frames, options.glancing) for frames in LENGTHS if options.people]
    finally:
        footfall.unregister()  # bpy 4.5 hangs at exit while an operator is registered
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
