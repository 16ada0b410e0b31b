"""Installs a built zip into a Blender that has nothing else, and bakes and exports a crowd with it.

Run it with the development Python of the Blender to try: it makes a scratch environment with that one's bpy and numpy.
"""

import argparse
import importlib.metadata
import importlib.util
import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

MODULE = "bl_ext.user_default.footfall"
PEOPLE = 10
TIMEOUT = 900  # s


def require(holds: object, what: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {what}", flush=True)
    if not holds:
        sys.exit(1)


def try_instances_and_exports() -> None:
    import bpy

    bpy.ops.footfall.bake(mode="INSTANCES")
    instances = sum(one.is_instance for one in bpy.context.evaluated_depsgraph_get().object_instances)
    require(instances >= PEOPLE, "it bakes them as instances")
    for path in (Path.cwd() / f"crowd{suffix}" for suffix in (".glb", ".fbx", ".usdc", ".json")):
        bpy.ops.footfall.export(filepath=str(path))
        require(path.stat().st_size, f"it exports {path.name}")
    require(any(Path.cwd().glob("crowd_files/*.gdshader")), "Godot's player is among the files")


def install_and_bake(archive: Path) -> None:
    import bpy

    require(not any(map(importlib.util.find_spec, ("footfall", "numba", "shapely"))), "Blender has nothing else")
    bpy.ops.extensions.package_install_files(filepath=str(archive), repo="user_default", enable_on_install=True)
    require(MODULE in bpy.context.preferences.addons, f"the zip installs into Blender {bpy.app.version_string}")
    try:
        require("numba" not in sys.modules, "enabling it does not import numba")
        start = time.perf_counter()
        bpy.ops.footfall.add_crowd(count=PEOPLE)  # in the startup scene
        bpy.ops.footfall.simulate()
        bpy.ops.footfall.bake(mode="KEYFRAMES")
        rigs = [thing for thing in bpy.context.scene.objects if "footfall_agent" in thing]
        require(len(rigs) == PEOPLE, f"it bakes {PEOPLE} people, in {time.perf_counter() - start:.0f} s on first use")
        starts = [rig.location.copy() for rig in rigs]
        bpy.context.scene.frame_set(120)
        require(all((rig.location - at).length > 2 for rig, at in zip(rigs, starts, strict=True)), "they walk")
        try_instances_and_exports()
        kernels = Path(bpy.utils.extension_path_user(MODULE)).rglob("*.nbi")
        require(any(kernels), "kernels are kept in the extension's user folder")
    finally:
        bpy.ops.preferences.addon_disable(module=MODULE)  # bpy 4.5 hangs at exit while an operator is registered


def try_in_bare_blender(archive: Path) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        venv.create(Path(scratch, "python"), symlinks=os.name != "nt")
        python = Path(scratch, "python", "Scripts" if os.name == "nt" else "bin", "python")
        blender = [f"{name}=={importlib.metadata.version(name)}" for name in ("bpy", "numpy")]
        subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "--quiet", *blender], check=True)
        Path(scratch, "user").mkdir()
        environment = os.environ | {"BLENDER_USER_RESOURCES": str(Path(scratch, "user"))}
        command: list[str | Path] = [python, "-I", Path(__file__).resolve(), "--inside", archive.resolve()]
        return subprocess.run(command, cwd=scratch, env=environment, timeout=TIMEOUT, check=False).returncode


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", type=Path)
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        install_and_bake(options.zip)
    else:
        sys.exit(try_in_bare_blender(options.zip))
