"""glTF, FBX and USD through the Export operator, posing included, beside Blender's own exporters at their best.

Those export a keyframe bake of the same people, whose time is not counted against them. Neither side is charged for
building the cast and fitting its clips, which the first bake or export in a process does, and which is timed apart.
A time is by the clock or in CPU seconds, whichever is less, so that neither threads nor other programs add to it.
Exits with 1 when a target is missed.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bpy
from bake import FRAMES, rigs_of, set_up

import footfall

COMPARED, COUNTS = 200, (10, 50, 200, 1000)  # people
LEAST_SPEEDUPS = {"glb": 50, "usdc": 20, "fbx": 10}
MOST_TIME_GROWTH, MOST_SIZE_GROWTH = 1.5, 1.1  # of a person's share, from any crowd to the largest
REPEATS = 5  # of ours, whose median counts; the stock exporters run for long enough to be timed once

# The fastest settings found that still give every person's skin and motion.
STOCK = {
    "glb": partial(  # reads the keys as they are, where sampling steps through the scene
        bpy.ops.export_scene.gltf,
        export_animation_mode="ACTIVE_ACTIONS",
        export_force_sampling=False,
        export_anim_single_armature=False,
        export_optimize_animation_size=False,
        export_reset_pose_bones=False,
        export_morph=False,
        export_vertex_color="NONE",
    ),
    "usdc": partial(
        bpy.ops.wm.usd_export,
        export_animation=True,
        evaluation_mode="VIEWPORT",
        export_shapekeys=False,
        export_custom_properties=False,
        convert_world_material=False,
    ),
    "fbx": partial(  # by default it plays every action on every rig
        bpy.ops.export_scene.fbx,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_use_all_bones=False,
        bake_anim_force_startend_keying=False,
        add_leaf_bones=False,
        use_mesh_modifiers=False,
    ),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def timed(job: Callable[[], set[str]]) -> float:
    clock, processor = time.perf_counter(), time.process_time()
    assert job() == {"FINISHED"}
    return min(time.perf_counter() - clock, time.process_time() - processor)


def cost_of(export: Callable[..., set[str]], suffix: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        seconds = timed(lambda: export(filepath=f"{folder}/crowd.{suffix}"))
        return Cost(seconds, sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file()) / 1e6)


def simulated(people: int) -> bpy.types.Scene:
    scene = set_up(people)
    bpy.ops.footfall.simulate()
    return scene


def our_costs(people: int) -> dict[str, Cost]:
    simulated(people)
    return {
        suffix: sorted(cost_of(bpy.ops.footfall.export, suffix) for _ in range(REPEATS))[REPEATS // 2]
        for suffix in STOCK
    }


def stock_costs(people: int) -> tuple[float, dict[str, Cost]]:
    """With the seconds of the bake. The set is deleted, and no skin is deformed as the frames are stepped through."""
    scene = simulated(people)
    scene.footfall.bake.reduction = 0  # the glTF exporter falls back on sampling where a bone's curves differ in keys
    baking, rigs = timed(lambda: bpy.ops.footfall.bake(mode="KEYFRAMES")), rigs_of(scene)
    assert len(rigs) == people
    bpy.data.batch_remove([thing for thing in scene.objects if thing.type != "ARMATURE" and not thing.parent])
    for thing in scene.objects:
        for modifier in thing.modifiers:
            modifier.show_viewport = False
    scene.frame_set(1)
    return baking, {suffix: cost_of(export, suffix) for suffix, export in STOCK.items()}


def compare(people: int) -> bool:
    ours, (baking, stock) = our_costs(people), stock_costs(people)
    print(f"\nBlender {bpy.app.version_string}, {people:,} people, {FRAMES} frames")
    print(f"The bake that the stock exporters need took {baking:.2f} s, which is not counted")
    print(f"{'':5}{'stock s':>9}{'MB':>8}{'ours s':>9}{'MB':>8}{'times as fast':>15}{'target':>8}")
    speedups = {suffix: stock[suffix].seconds / ours[suffix].seconds for suffix in STOCK}
    for suffix, speedup in speedups.items():
        print(f"{suffix:5}{cells(stock[suffix])}{cells(ours[suffix])}{speedup:15.1f}{LEAST_SPEEDUPS[suffix]:8}")
    return all(speedup >= LEAST_SPEEDUPS[suffix] for suffix, speedup in speedups.items())


def grow(counts: list[int]) -> bool:
    costs = {people: our_costs(people) for people in counts}
    print(f"\n{'people':>6}" + "".join(f"{suffix + ' s':>9}{'MB':>8}" for suffix in STOCK))
    for people, row in costs.items():
        print(f"{people:6,}" + "".join(map(cells, row.values())))
    is_linear = True
    for suffix in STOCK:
        shares = [[value / people for value in row[suffix]] for people, row in costs.items()]
        seconds, size = (column[-1] / min(column[:-1]) for column in zip(*shares, strict=True))
        print(
            f"{suffix}: a person in the largest crowd takes up to {seconds:.2f} times the time and {size:.2f} times"
            f" the size of one in a smaller; the limits are {MOST_TIME_GROWTH} and {MOST_SIZE_GROWTH}"
        )
        is_linear &= seconds <= MOST_TIME_GROWTH and size <= MOST_SIZE_GROWTH
    return is_linear


def cells(cost: Cost) -> str:
    return f"{cost.seconds:9.2f}{cost.megabytes:8.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=COMPARED, help="in the comparison")
    parser.add_argument("--counts", type=int, nargs="+", default=COUNTS, help="two or more crowds, for the growth")
    options = parser.parse_args()
    if len(set(options.counts)) < 2:
        parser.error("--counts needs two or more numbers")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    footfall.register()
    try:
        simulated(options.people)
        first = cost_of(bpy.ops.footfall.export, "glb").seconds
        print(f"The first export in this process took {first:.2f} s, with any compiling")
        stock_costs(2)  # loads the stock exporters
        return 0 if all([compare(options.people), grow(sorted(options.counts))]) else 1
    finally:
        footfall.unregister()  # bpy 4.5 hangs at exit while an operator is registered


if __name__ == "__main__":
    status = main()
    sys.stdout.flush()
    os._exit(status)  # after the stock exporters have run, bpy 4.5 can hang as Python shuts down
