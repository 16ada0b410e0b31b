"""Exports floors, imports them with Godot 4's editor, and compares its paths with Footfall's on random pairs.

The Godot project has default settings. Exit status: 1 when Godot prints a warning or disagrees on what is reachable.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from footfall.benchmarks.floor import city, tower
from footfall.benchmarks.recast import read_level
from footfall.scene.export.floor_file import write_floor
from footfall.sim import FloorMesh, build_floor, floor_mesh
from footfall.sim.areas import plan_areas
from footfall.sim.export.floor_mesh import y_up

ARRIVED = 0.2  # m from the goal: more than Godot's rounding on a long triangle, and less than lies between islands


def random_pairs(mesh: FloorMesh, count: int) -> np.ndarray:
    """(2, N, 3). Half of the points are spread by area, and half by triangle, which favors the cramped places."""
    random, corners = np.random.default_rng(0), mesh.vertices[mesh.triangles]
    areas = plan_areas(corners)
    chosen = random.choice(len(corners), (2, count), p=(areas / areas.sum() + 1 / len(areas)) / 2)
    return np.einsum("snk,snkd->snd", random.dirichlet(np.full(3, 2), (2, count)), corners[chosen])


def ask_godot(godot: list[str], mesh: FloorMesh, pairs: np.ndarray) -> tuple[dict, list[str]]:
    """Its answers, and its warnings and errors."""
    with tempfile.TemporaryDirectory() as name:
        folder, printed = Path(name), ""
        write_floor(mesh, folder / "floor.glb")
        (folder / "project.godot").write_text("config_version=5\n")
        (folder / "pairs.json").write_text(json.dumps(y_up(pairs).transpose(1, 0, 2).tolist()))
        shutil.copy(Path(__file__).with_suffix(".gd"), folder / "ask.gd")
        for arguments in (["--import"], ["--script", "ask.gd"]):
            command = [*godot, "--headless", *arguments]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, check=False)
            printed += done.stdout + done.stderr
        if not (folder / "answers.json").exists():
            raise SystemExit(printed)
        complaints = [line for line in printed.splitlines() if "WARNING" in line or "ERROR" in line]
        return json.loads((folder / "answers.json").read_text()), complaints


def compare(godot: list[str], name: str, mesh: FloorMesh, count: int) -> bool:
    pairs = random_pairs(mesh, count)
    answers, complaints = ask_godot(godot, mesh, pairs)
    paths = mesh.floor.find_paths(pairs[0], pairs[1], mesh.radius)
    ours = np.array([np.hypot(*np.diff(path.points[:, :2], axis=0).T).sum() if path else np.nan for path in paths])
    misses, lengths = np.array(answers["unlimited"]).T
    arrived, found = misses < ARRIVED, np.isfinite(ours)
    ratios = (lengths / ours)[arrived & found]
    cut_short = arrived & (np.array(answers["usual"])[:, 0] >= ARRIVED)
    print(f"{name}: a {answers['class']} of {answers['polygons']:,} polygons, from {len(mesh.triangles):,} triangles")
    print(f"  {found.sum()} of {count} pairs have a path, and Godot differs on {(arrived != found).sum()}")
    print(f"  length in plan over Footfall's: median {np.median(ratios):.3f}, {ratios.min():.3f} to {ratios.max():.3f}")
    print(
        f"  {cut_short.sum()} paths stop short at its default limit on the polygons searched", *complaints, sep="\n  "
    )
    return not complaints and bool((arrived == found).all())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", type=Path, nargs="*", help="an .obj, a .glb or an .npz; default: a tower and a city")
    parser.add_argument("--godot", type=shlex.split, default="godot", metavar="COMMAND")
    parser.add_argument("--pairs", type=int, default=500)
    options = parser.parse_args()
    levels = {path.name: read_level(path) for path in options.level} or {"tower": tower(5), "city": city(51)}
    meshes = {name: floor_mesh(build_floor(*level)) for name, level in levels.items()}
    return sum(not compare(options.godot, name, mesh, options.pairs) for name, mesh in meshes.items()) > 0


if __name__ == "__main__":
    sys.exit(main())
