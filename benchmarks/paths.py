"""Times the hierarchy against flat search, and how both grow with the scene. Times are CPU time, once compiled.

Each scene is built in a process of its own, whose peak memory is counted from the end of a small first build.
"""

import argparse
import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from footfall.benchmarks.floor import Mesh, buildings, city, joined, terrain, tower
from footfall.benchmarks.recast import BODY, random_pairs, read_level, timed
from footfall.sim import build_floor
from footfall.sim.paths import select
from footfall.sim.paths.search import Method

PAIRS = 1000
CROWD = 20_000  # who are bound for one goal

SCENES: dict[str, Callable[[], Mesh]] = {
    "city, 2,601 buildings": lambda: city(51),
    "city, 26,244 buildings": lambda: city(162),
    "terrain with 841 buildings": lambda: joined([terrain(710), *buildings(29, 24)]),
    "20 storeys": lambda: tower(20),
}


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def report(mesh: Mesh) -> list[str]:
    before = peak_megabytes()
    floor, cutting = timed(build_floor, *mesh)
    network, abstracting = timed(floor.planner.network, BODY.radius)
    memory, pairs = peak_megabytes() - before, random_pairs(floor, PAIRS)
    pairs = pairs[:, floor.reaches(*pairs)]
    starts, goals = (floor.standing(points, BODY.radius) for points in pairs)
    lines = [
        f"{len(mesh[1]):,} triangles, {len(network.roadmap.rates):,} cells, {network.tree.heights.max()} levels",
        f"floor {cutting:.2f} s, hierarchy {abstracting:.2f} s, peak memory {memory:.0f} MB",
    ]
    found = []
    for name, is_flat in (("flat", True), ("hierarchy", False)):
        routes, seconds = timed(network.search, starts, goals, BODY.radius, Method.A_STAR, is_flat)
        found.append(routes.rows)
        arcs, closed = (routes.rows[column].mean() for column in ("arcs", "closed"))
        lines.append(f"{name} A*: {arcs:,.0f} arcs, {closed:,.0f} nodes, {1e6 * seconds / len(routes.rows):.0f} us")
    flat, abstract = found
    searched = (flat["arcs"] > 0) & (abstract["arcs"] > 0)
    slope, offset = np.polyfit(np.log10(flat["arcs"][searched]), np.log10(abstract["arcs"][searched]), 1)
    lines.append(f"log10(hierarchy's arcs) = {slope:.2f} log10(flat arcs) {offset:+.2f}")
    lines.append(f"equal costs: {(flat['cost'] == abstract['cost']).mean():.1%}")
    lines.append(f"find_paths: {1e6 * timed(floor.find_paths, *pairs)[1] / len(flat):.0f} us a path")
    crowd = select(starts, np.arange(CROWD) % len(flat)), select(goals, np.zeros(CROWD, int))
    lines.append(
        f"one goal: {1e6 * timed(network.plan, *crowd, np.full(CROWD, BODY.radius))[1] / CROWD:.1f} us a route"
    )
    return lines


def measure(scene: str | Path) -> str:
    report(tower(2))
    name, mesh = (scene.name, read_level(scene)) if isinstance(scene, Path) else (scene, SCENES[scene]())
    return "\n  ".join([name, *report(mesh)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=Path, nargs="+", metavar="FILE", help=read_level.__doc__)
    for scene in parser.parse_args().level or SCENES:
        with ProcessPoolExecutor(1) as pool:
            print(pool.submit(measure, scene).result(), flush=True)


if __name__ == "__main__":
    main()
