import runpy
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOOL = runpy.run_path(str(ROOT / "tools" / "build_zip.py"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_the_zip_has_every_dependency_that_blender_lacks():
    names = {requirement.split("==")[0] for requirement in TOOL["requirements"]()}
    direct = {dependency.split(">=")[0] for dependency in PROJECT["project"]["dependencies"]}
    assert names == direct - {"numpy"} | {"llvmlite"}


def test_the_zip_has_every_package_but_the_farm_and_a_manifest_that_blender_accepts(tmp_path):
    TOOL["copy_sources"](tmp_path)
    TOOL["write_manifest"](tmp_path, list(TOOL["PLATFORMS"]))
    TOOL["run_builder"]("validate", tmp_path)
    packages = {".".join(("footfall", *path.parent.relative_to(tmp_path).parts)) for path in tmp_path.rglob("*.py")}
    assert packages | {"footfall.farm"} == set(PROJECT["tool"]["setuptools"]["packages"]) > packages
    assert tomllib.loads((tmp_path / "blender_manifest.toml").read_text())["version"] == PROJECT["project"]["version"]


def test_the_zip_and_the_wheel_have_the_same_files_that_are_not_python(tmp_path):
    TOOL["copy_sources"](tmp_path)
    listed = {
        path.relative_to(ROOT)
        for package, patterns in PROJECT["tool"]["setuptools"]["package-data"].items()
        for pattern in patterns
        for path in ROOT.joinpath(*package.split(".")[1:]).glob(pattern)
    }
    assert listed == {path.relative_to(tmp_path) for path in tmp_path.rglob("*.*") if path.suffix != ".py"}
    assert Path("sim/playback/godot/crowd_player.gdshader") in listed
