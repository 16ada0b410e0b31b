"""Times the floor that changes: the interaction graph, a moved crate in the city, and a step of a simulation.

Times are medians of CPU time, once compiled. Recast rebuilds the tiles that the same crate leaves and enters.
Exits with 1 when a target is missed.
"""

import argparse
import ctypes
import math
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

import numpy as np

from footfall.benchmarks.floor import Mesh, box, joined
from footfall.benchmarks.recast import BODY, TILES, Y_UP, Options, compiled_driver
from footfall.sim import BodySettings, Floor, build_floor
from footfall.sim.layout import Layout, Role
from footfall.sim.movers import Mover
from footfall.sim.moving.fleet import Placing
from footfall.sim.moving.live import LiveFloor, live_floor
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT, Profile
from footfall.sim.progress import finish

MOST_GRAPH, MOST_CRATE, LEAST_SAVING = 2.0, 10.0, 50  # ms, ms, and times less than a rebuild
PAPER_SCENES = ((50, 0, 7.9), (50, 10, 22.0), (0, 20, 36.0))  # crates, stepladders, and the paper's ms in 2008
PAPER_BODY = Profile("Paper", BodySettings(height=1.0, step_up=0.3, step_down=0.3))
RATE, SECONDS, STEP = 24, 4, 0.1  # frames a second, and s
PLOT = 3.0  # m: the side of the ground that there is for each object
CRATE = box((-0.5, -0.5, -0.5), (1, 1, 1))
STEPLADDER = joined([box((0.25 * step - 1.9, -0.5, 0.2 * step - 0.35), (0.3, 1, 0.05)) for step in range(15)])
DECK = box((-2, -1.5, -0.2), (4, 3, 0.2))
TIMES = np.arange(RATE * SECONDS + 1) / RATE
PLACES, NUDGE = 40, (0.3, 0.2, 0)  # where the crate is tried in the city, and m by which it is moved there


def mover(mesh: Mesh, places: np.ndarray, yaws: np.ndarray | float = 0, rolls: np.ndarray | float = 0) -> Mover:
    matrices, turns = np.tile(np.eye(4), (2, len(places), 1, 1)), ((yaws, 0, 1), (rolls, 1, 2))
    for turn, (angles, one, other) in zip(matrices, turns, strict=True):
        turn[:, one, one] = turn[:, other, other] = np.cos(angles)
        turn[:, other, one], turn[:, one, other] = np.sin(angles), -np.sin(angles)
    matrices[0, :, :3, 3] = places
    shape = mesh[0], mesh[1].astype(np.int32), np.zeros(len(mesh[1]), np.uint8)
    return Mover("Thing", *shape, matrices[0] @ matrices[1], np.ones(len(places), bool), RATE)


def yard_of(meshes: list[Mesh], profile: Profile, roll: float = 0) -> LiveFloor:
    """Objects that all slide and turn, and roll by so many radians a second, on a square of ground."""
    random, side, movers = np.random.default_rng(0), PLOT * math.sqrt(len(meshes)), []
    for mesh in meshes:
        start, velocity = np.r_[random.uniform(0, side, 2), 0.5], np.r_[random.uniform(-0.5, 0.5, 2), 0]
        yaws = random.uniform(0, 2 * np.pi) + random.uniform(-0.5, 0.5) * TIMES
        movers.append(mover(mesh, start + np.outer(TIMES, velocity), yaws, roll * random.uniform(0.2, 1) * TIMES))
    return live_floor(build_floor(*box((-3, -3, -1), (side + 6, side + 6, 1)), profile), movers)


def ferry_of(start: float, speed: float) -> LiveFloor:
    """A deck that starts so far from a quay and runs along it."""
    places = np.array([2 + start, 5, 0]) + np.outer(TIMES, (0, speed, 0))
    return live_floor(build_floor(*box((-20, 0, -1), (20, 20, 1))), [mover(DECK, places)])


def milliseconds(work: Callable[..., object], inputs: Iterable[object]) -> float:
    times = []
    for one in inputs:
        start = time.process_time()
        work(one)
        times.append(time.process_time() - start)
    return 1000 * float(np.median(times))


def graph_time(floor: LiveFloor) -> float:
    def update(placing: Placing) -> None:
        floor.assembly.place(placing, is_changed)
        floor.topology.update(placing, is_changed)
        floor.topology.graph()

    is_changed = np.ones(len(floor.fleet), bool)
    return milliseconds(update, [floor.fleet.at(seconds) for seconds in TIMES])


def graphs() -> bool:
    print("The interaction graph, with every object moving\n  crates  stepladders    arcs      ms  the paper's")
    times = []
    for crates, ladders, theirs in PAPER_SCENES:
        floor = yard_of([CRATE] * crates + [STEPLADDER] * ladders, PAPER_BODY)
        times.append(graph_time(floor))
        print(f"{crates:8}{ladders:13}{len(floor.topology.graph().tails):8}{times[-1]:8.2f}{theirs:13.1f}", flush=True)
    return max(times) < MOST_GRAPH


STEPS: dict[str, Callable[[], LiveFloor]] = {
    "a ferry at rest": lambda: ferry_of(0.1, 0),
    "a ferry in open water": lambda: ferry_of(10, 1),
    "a ferry along its quay": lambda: ferry_of(0.1, 0.5),
    "50 tumbling crates": lambda: yard_of([CRATE] * 50, ADULT, 2),
    "500 tumbling crates": lambda: yard_of([CRATE] * 500, ADULT, 2),
}


def steps() -> None:
    print(f"\n{'A step of a simulation, ms':28}{'fleet.at':>10}{'place':>10}")
    for name, build in STEPS.items():
        floor, times = build(), np.arange(0, SECONDS - 2 * STEP, STEP)
        placing = milliseconds(floor.place, [floor.fleet.at(seconds) for seconds in times])
        print(f"  {name:26}{milliseconds(floor.fleet.at, times):10.2f}{placing:10.2f}", flush=True)


def city_layout() -> Layout:
    import bpy

    import footfall
    from footfall.demos import city
    from footfall.scene.read.layout import read_layout
    from footfall.scene.read.scenery import read_scenery

    bpy.ops.wm.read_factory_settings(use_empty=True)
    footfall.register()
    try:
        city.build(bpy.context.scene, 0)
        return read_layout(bpy.context.scene, read_scenery(bpy.context.scene))
    finally:
        footfall.unregister()  # bpy 4.5 hangs at exit while an operator is registered


def crate_places(still: Floor) -> np.ndarray:
    """(PLACES, 3) for its middle, spread evenly over the streets."""
    random, corners = np.random.default_rng(0), still.world.surface.corners + still.world.origin
    points = random.uniform(corners.min(axis=(0, 1)), corners.max(axis=(0, 1)), (50 * PLACES, 3)) * (1, 1, 0)
    points[:, 2] = still.height_at(points)
    points = points[np.isfinite(points[:, 2])]
    islands = still.world.subdivision.cells["island"][still.cell_at(points)]
    return points[islands == np.bincount(islands).argmax()][:PLACES] + np.array([0, 0, 0.5])


def crate_time(still: Floor, places: np.ndarray) -> float:
    """Until the floor is ready to answer a path again."""

    def move(place: np.ndarray) -> None:
        matrix = np.eye(4)
        matrix[:3, 3] = place
        floor.place(floor.fleet.placed(matrix[None], np.ones(1, bool)))
        floor.planner.network(BODY.radius)

    floor, times = live_floor(still, [mover(CRATE, places[:1])]), []
    for place in places:
        move(place)
        times.append(milliseconds(move, [place + NUDGE]))
    print(f"  a moved crate: {np.median(times):.2f} ms, and {np.percentile(times, 90):.2f} at the 90th percentile")
    return float(np.median(times))


def tile_time(driver: ctypes.CDLL, layout: Layout, places: np.ndarray, options: Options) -> float:
    scenery, times = layout.scenery, []
    for place in places:
        vertices, triangles = joined(
            [(scenery.vertices, scenery.triangles[scenery.roles != Role.MARKER]), (CRATE[0] + place + NUDGE, CRATE[1])]
        )
        swept = np.r_[CRATE[0] + place, CRATE[0] + place + NUDGE] @ Y_UP
        ends = np.array([swept.min(axis=0), swept.max(axis=0)], np.float32)
        mesh = (vertices @ Y_UP).astype(np.float32), len(vertices), triangles.astype(np.int32), len(triangles)
        times.append(driver.rebuild(options, *mesh, ends))
    return 1000 * float(np.median(times))


def city() -> bool:
    def rebuild(_: object) -> None:
        floors.append(finish(floor_steps(layout, ADULT)))
        floors[-1].planner.network(BODY.radius)

    layout, floors = city_layout(), list[Floor]()
    rebuild(None)  # which compiles
    whole, places = milliseconds(rebuild, [None]), crate_places(floors[-1])
    print(f"\nThe city, {len(floors[-1].world.subdivision.cells):,} cells\n  a rebuild: {whole:.0f} ms")
    crate = crate_time(floors[-1], places)
    print(f"  that is {whole / crate:.0f} times less\n  Recast's tiles: cm  tile      ms   ratio", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        driver = compiled_driver(Path(folder))
        for cell, tile in product((0.3, 0.1), TILES[:3]):
            options = Options(BODY.radius, BODY.height, BODY.floor.step, math.degrees(BODY.floor.slope), cell, tile, 1)
            theirs = tile_time(driver, layout, places, options)
            print(f"{100 * cell:20.0f}{tile:6}{theirs:8.2f}{theirs / crate:8.2f}", flush=True)
    return crate < MOST_CRATE and whole > LEAST_SAVING * crate


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    is_met = graphs()
    steps()
    return 0 if city() and is_met else 1


if __name__ == "__main__":
    sys.exit(main())
