"""What the command line's commands do, with progress on the terminal."""

import importlib
import time
from contextlib import closing
from pathlib import Path

import bpy
import rich.progress
from rich.console import Console

from .scene import jobs, store
from .scene.jobs import Outcome
from .scene.read.shot import enabled_crowds, shot_digest
from .sim.errors import FootfallError
from .sim.progress import Progress, Work
from .sim.settings import CrowdSettings

MOST_CSV_AGENTS = 5000  # in a demo


def demo(name: str, folder: Path, seed: int) -> None:
    CrowdSettings(seed=seed)  # checks its range
    _make_folder(folder)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    importlib.import_module(f".demos.{name}", __package__).build(scene, seed)
    _run(jobs.simulate(scene))
    if sum(crowd.count for crowd in enabled_crowds(scene)) <= MOST_CSV_AGENTS:
        _run(jobs.export(scene, folder / "tracks.csv"))
    _run(jobs.bake(scene))
    _run(_save(folder / f"{name}.blend"))
    _run(_render(scene, folder / f"{name}.png"))


def bake(shot: Path, out: Path, scene_name: str | None, overwrite: bool) -> None:
    suffixes = (".blend", *jobs.EXPORT_SUFFIXES)
    if out.suffix.lower() not in suffixes:
        raise FootfallError(f'Cannot write "{out}": give --out a file name that ends in {" or ".join(suffixes)}')
    if not shot.is_file():
        raise FootfallError(f'There is no file "{shot}": check the path')
    if out.exists() and out.samefile(shot) and not overwrite:
        raise FootfallError(f'"{out}" is the shot itself: choose another --out, or add --overwrite')
    scene = _open(shot, scene_name)
    with bpy.context.temp_override(scene=scene):
        _run(_simulate_if_stale(scene))
        _make_folder(out.parent)
        if out.suffix.lower() == ".blend":
            _run(jobs.bake(scene))
            _run(_save(out))
        else:
            _run(jobs.export(scene, out))


def _open(shot: Path, scene_name: str | None) -> bpy.types.Scene:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(shot.absolute()), use_scripts=False)
    except RuntimeError as error:
        raise FootfallError(f'Cannot open "{shot}" in Blender {bpy.app.version_string}: {_reason(error)}') from error
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    if scene_name is not None and scene_name not in bpy.data.scenes:
        raise FootfallError(f'"{shot}" has no scene "{scene_name}": use one of {", ".join(bpy.data.scenes.keys())}')
    return bpy.context.scene if scene_name is None else bpy.data.scenes[scene_name]


def _simulate_if_stale(scene: bpy.types.Scene) -> Work[Outcome]:
    """A simulation that the artist has approved is baked as it is."""
    if not enabled_crowds(scene):
        raise FootfallError(f'The scene "{scene.name}" has no crowd: add one in Blender, or name another with --scene')
    try:
        simulation = store.simulation_of(scene)
    except FootfallError:
        simulation = None  # a damaged one is as good as none
    if simulation and simulation.shot_digest == shot_digest(scene, (yield from jobs.read(scene)).digests):
        return Outcome("The saved simulation is up to date", simulation.warnings)
    return (yield from jobs.simulate(scene))


def _save(path: Path) -> Work[Outcome]:
    yield Progress(0, f"Saving {path}")
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), compress=True)
    except RuntimeError as error:
        raise FootfallError(f'Cannot write "{path}" ({_reason(error)}): choose another folder or name') from error
    return Outcome(f"Saved {path}")


def _render(scene: bpy.types.Scene, path: Path) -> Work[Outcome]:
    yield Progress(0, f"Rendering {path}")
    scene.render.filepath = str(path.absolute())
    try:
        bpy.ops.render.render(write_still=True)
    except RuntimeError as error:
        raise FootfallError(f'Cannot render "{path}": {_reason(error)}') from error
    return Outcome(f"Rendered {path}")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FootfallError(f'Cannot make the folder "{folder}" ({error.strerror}): choose another') from error


def _reason(error: RuntimeError) -> str:
    return str(error).strip().removeprefix("Error: ")


def _run(work: Work[Outcome]) -> None:
    start, errors = (
        time.perf_counter(),
        Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True),
    )
    columns = rich.progress.TextColumn("{task.description}", markup=False), rich.progress.BarColumn()
    bar = rich.progress.Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)
    with closing(work), bar:
        task = bar.add_task("", total=1)
        try:
            while True:
                share, label = next(work)
                bar.update(task, completed=share, description=label)
        except StopIteration as end:
            outcome = end.value
    print(f"{outcome.summary} ({time.perf_counter() - start:.1f} s)", flush=True)
    for warning in outcome.warnings:
        errors.print(f"Warning: {warning}", style="yellow")
