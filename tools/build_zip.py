"""Builds the extension's zips, one for each platform, with Blender's own builder, and validates them."""

import argparse
import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = ("__init__.py", "LICENSE", "demos", "operators", "panels", "scene", "sim")
BLENDER_HAS = {"numpy"}
PYTHONS = ("3.11", "3.13")  # of Blender 4.5 and 5.2
# Blender's name for each platform, and pip's for the newest wheels that run wherever Blender does.
PLATFORMS = {
    "linux-x64": [f"manylinux_2_{minor}_x86_64" for minor in range(28, 16, -1)],
    "windows-x64": ["win_amd64"],
    "macos-arm64": ["macosx_12_0_arm64"],
}


def requirements() -> list[str]:
    """All that the add-on imports and Blender lacks, at the locked versions."""
    packages = {package["name"]: package for package in tomllib.loads((ROOT / "uv.lock").read_text())["package"]}
    needed: set[str] = set()
    waiting = ["footfall"]
    while waiting:
        names = {dependency["name"] for dependency in packages[waiting.pop()].get("dependencies", ())}
        waiting += names - needed - BLENDER_HAS
        needed |= names - BLENDER_HAS
    return [f"{name}=={packages[name]['version']}" for name in sorted(needed)]


def fetch_wheels(folder: Path, platform: str, python: str) -> None:
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    tags = [f"--platform={tag}" for tag in PLATFORMS[platform]]
    subprocess.run([*download, f"--python-version={python}", *tags, f"--dest={folder}", *requirements()], check=True)


def copy_sources(folder: Path) -> None:
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)


def write_manifest(folder: Path, platforms: list[str]) -> None:
    wheels = sorted(f"./wheels/{wheel.name}" for wheel in folder.glob("wheels/*.whl"))
    added = f"platforms = {json.dumps(platforms)}\nwheels = {json.dumps(wheels, indent=2)}\n"
    (folder / "blender_manifest.toml").write_text(added + (ROOT / "blender_manifest.toml").read_text())


def run_builder(*arguments: str | Path) -> None:
    bpy = importlib.util.find_spec("bpy")
    if bpy is None or bpy.origin is None:
        sys.exit('Blender\'s builder comes with bpy: pip install ".[blender]"')
    builder = next(Path(bpy.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
    subprocess.run([sys.executable, builder, *arguments], check=True)


def build(out: Path, platforms: list[str], pythons: list[str]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        source.mkdir()
        built.mkdir()
        copy_sources(source)
        for platform in platforms:
            for python in pythons:
                fetch_wheels(source / "wheels", platform, python)
        write_manifest(source, platforms)
        run_builder("build", "--split-platforms", "--source-dir", source, "--output-dir", built)
        for archive in sorted(built.iterdir()):
            run_builder("validate", archive)
            print(f"{out / archive.name}: {archive.stat().st_size / 1e6:.0f} MB")
            shutil.move(archive, out / archive.name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    parser.add_argument("--platforms", nargs="+", choices=PLATFORMS, default=list(PLATFORMS))
    parser.add_argument("--pythons", nargs="+", default=list(PYTHONS), help="default: %(default)s")
    options = parser.parse_args()
    build(options.out, options.platforms, options.pythons)
