"""Times the floor's build and its paths beside Recast and Detour, in one run. Times are CPU time, once compiled.

Both get the same triangles, body and pairs of points. The pairs lie on the largest island of Footfall's floor, clear of
walls. Query times and lengths are for the pairs that both solve. Lengths are in plan, as Detour does not drape a path.
"""

import argparse
import ctypes
import math
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from footfall.benchmarks.floor import Mesh, city, joined, tower
from footfall.sim import BodySettings, Floor, build_floor

BODY = BodySettings()
TILES = (32, 64, 128, 256)  # cells across
MOST_CELLS = 50e6  # in plan; a level that would have more at 10 cm is built at 30 cm only
CLEARANCE = 0.6  # m from a point to any wall, so that a mesh of 30 cm cells can hold it
Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])

T = TypeVar("T")


class Options(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_float) for name in ("radius", "height", "step", "slope", "cell")),
        *((name, ctypes.c_int) for name in ("tile", "monotone")),
    )


class Trial(NamedTuple):
    """A scene, and how Footfall did on it."""

    mesh: Mesh
    pairs: np.ndarray  # (2, N, 3) m, starts and goals
    floor: Floor
    seconds: float  # to build
    lengths: np.ndarray  # (N,) m in plan, NaN where there is no path


def compiled_driver(folder: Path) -> ctypes.CDLL:
    source, library = Path(__file__).with_suffix(".cpp"), folder / "recast.so"
    flags = ["-O2", "-shared", "-fPIC", "-I/usr/include/recastnavigation", "-lRecast", "-lDetour"]
    try:
        subprocess.run(["g++", str(source), "-o", str(library), *flags], check=True)
    except (OSError, subprocess.CalledProcessError):
        raise SystemExit("This needs Recast. On Debian or Ubuntu: sudo apt-get install g++ librecast-dev") from None
    driver, number, handle = ctypes.CDLL(str(library)), ctypes.c_int, ctypes.c_void_p
    floats, indices, doubles = (np.ctypeslib.ndpointer(kind, flags="C") for kind in (np.float32, np.int32, np.float64))
    driver.build.argtypes, driver.build.restype = (ctypes.POINTER(Options), floats, number, indices, number), handle
    driver.find_paths.argtypes = (handle, floats, floats, number, doubles)
    driver.rebuild.argtypes, driver.rebuild.restype = (*driver.build.argtypes, floats), ctypes.c_double
    driver.release.argtypes = (handle,)
    return driver


def read_level(path: Path) -> Mesh:
    """An .npz holds vertices `v` with Z up and triangles `t`. An .obj or a .glb has Y up."""
    if path.suffix == ".npz":
        return np.load(path)["v"], np.load(path)["t"]
    import bpy

    from footfall.scene.read.geometry import mesh_instances, read_shape

    bpy.ops.wm.read_factory_settings(use_empty=True)
    (bpy.ops.wm.obj_import if path.suffix == ".obj" else bpy.ops.import_scene.gltf)(filepath=str(path))
    meshes = []
    for _, instance in mesh_instances(bpy.context.evaluated_depsgraph_get(), bpy.data.objects):
        shape, matrix = read_shape(instance.object), np.array(instance.matrix_world)
        meshes.append((shape.vertices @ matrix[:3, :3].T + matrix[:3, 3], shape.triangles))
    return joined(meshes)


def timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def random_pairs(floor: Floor, count: int) -> np.ndarray:
    random, corners = np.random.default_rng(0), floor.world.surface.corners + floor.world.origin
    areas = np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2])
    chosen = random.choice(len(corners), 100 * count, p=areas / areas.sum())
    points = np.einsum("nk,nkd->nd", random.dirichlet(np.ones(3), len(chosen)), corners[chosen])
    points = points[floor.wall_distance(points, 2 * CLEARANCE) > CLEARANCE]
    islands = floor.world.subdivision.cells["island"][floor.cell_at(points)]
    return random.choice(points[islands == np.bincount(islands).argmax()], (2, count))


def footfall_trial(mesh: Mesh, count: int) -> Trial:
    mesh = mesh[0] - mesh[0].min(axis=0), mesh[1]  # Recast has single precision
    floor, building = timed(build_floor, *mesh)
    pairs = random_pairs(floor, count)
    _, preparing = timed(floor.find_paths, *pairs[:, :1], BODY.radius)  # the first query builds the hierarchy
    paths = floor.find_paths(pairs[0], pairs[1], BODY.radius)
    lengths = [np.hypot(*np.diff(path.points[:, :2], axis=0).T).sum() if path else math.nan for path in paths]
    return Trial(mesh, pairs, floor, building + preparing, np.array(lengths))


def recast_row(driver: ctypes.CDLL, trial: Trial, cell: float, tile: int, monotone: bool) -> tuple[float, str]:
    """Recast's time to build, and its row of the table."""
    label = f"{100 * cell:4.0f}{tile:6} {'monotone' if monotone else 'watershed':10}"
    options = Options(BODY.radius, BODY.height, BODY.floor.step, math.degrees(BODY.floor.slope), cell, tile)
    options.monotone = monotone
    vertices, pairs = ((points @ Y_UP).astype(np.float32) for points in (trial.mesh[0], trial.pairs))
    triangles = np.ascontiguousarray(trial.mesh[1], np.int32)
    query, building = timed(driver.build, options, vertices, len(vertices), triangles, len(triangles))
    if not query:
        return math.inf, f"{label} does not build"
    lengths = np.empty(len(trial.lengths))
    driver.find_paths(query, *pairs, len(lengths), lengths)
    both = np.isfinite(lengths + trial.lengths)
    row = f"{label}{building:9.3f}{building / trial.seconds:8.2f}{np.isfinite(lengths).mean():8.1%}"
    if count := int(both.sum()):
        _, theirs = timed(driver.find_paths, query, *np.ascontiguousarray(pairs[:, both]), count, np.empty(count))
        _, ours = timed(trial.floor.find_paths, *trial.pairs[:, both], BODY.radius)
        row += f"{1e6 * theirs / count:11.1f}{1e6 * ours / count:13.1f}{theirs / ours:8.2f}"
        row += f"{lengths[both].sum() / trial.lengths[both].sum():8.3f}"
    driver.release(query)
    return building, row


def compare(driver: ctypes.CDLL, name: str, mesh: Mesh, count: int) -> None:
    trial = footfall_trial(mesh, count)
    print(f"\n{name}: {len(mesh[1]):,} triangles, {count} pairs")
    print(f"Footfall builds in {trial.seconds:.3f} s and solves {np.isfinite(trial.lengths).mean():.1%}")
    print("  cm  tile regions     build s   ratio  solved  Detour us  Footfall us   ratio  length", flush=True)
    fine = np.ptp(mesh[0][:, :2], axis=0).prod() / 0.1**2 <= MOST_CELLS
    for cell in (0.3, 0.1) if fine else (0.3,):
        rows = [recast_row(driver, trial, cell, tile, monotone) for monotone, tile in product((False, True), TILES)]
        for row in rows:
            print(row[1] + ("  quickest build" if row is min(rows) else ""), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=Path, nargs="+", default=[], metavar="FILE", help=read_level.__doc__)
    parser.add_argument("--pairs", type=int, default=500)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        driver = compiled_driver(Path(folder))
        footfall_trial(tower(2), 10)
        print("Ratios and lengths are Recast's or Detour's over Footfall's: above 1, Footfall is quicker or shorter.")
        for path in arguments.level:
            compare(driver, path.name, read_level(path), arguments.pairs)
        if not arguments.level:
            compare(driver, "city, 2,601 buildings", city(51), arguments.pairs)


if __name__ == "__main__":
    main()
