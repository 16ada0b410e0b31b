"""The stadium demo, built, simulated and baked as instances through the operators.

Times are by the clock, in a process of its own, after another has compiled the kernels on a few people. Peak memory
includes Blender and the set. Exits with 1 when a limit is passed.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

MOST_SECONDS, MOST_GIGABYTES = 60, 4
WARMING = 0.002  # share of the people with whom the kernels are compiled


class Result(NamedTuple):
    people: int
    building: float  # s
    simulating: float
    baking: float
    gigabytes: float


def measure(share: float) -> Result:
    import bpy

    import footfall
    from footfall.demos import stadium
    from footfall.scene import store

    bpy.ops.wm.read_factory_settings(use_empty=True)
    footfall.register()
    try:
        scene, seconds = bpy.context.scene, []
        for step in (lambda: stadium.build(scene, 0, share=share), bpy.ops.footfall.simulate, bpy.ops.footfall.bake):
            began = time.perf_counter()
            step()
            seconds.append(time.perf_counter() - began)
        simulation, (building, simulating, baking) = store.simulation_of(scene), seconds
        assert simulation
        gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        return Result(simulation.people, building, simulating, baking, gigabytes)
    finally:
        footfall.unregister()  # bpy 4.5 hangs at exit while an operator is registered


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the demo's people")
    for share in (WARMING, parser.parse_args().share):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            result = pool.submit(measure, share).result()
    total = result.building + result.simulating + result.baking
    print(
        f"{result.people:,} people: {result.building:.1f} s to build, {result.simulating:.1f} s to simulate and "
        f"{result.baking:.1f} s to bake, which is {total:.1f} s of {MOST_SECONDS}; "
        f"{result.gigabytes:.2f} GB of {MOST_GIGABYTES}"
    )
    return 0 if total < MOST_SECONDS and result.gigabytes < MOST_GIGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
