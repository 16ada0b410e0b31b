"""What the command line's commands do, with progress on the terminal."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import rich.table

from . import demos
from .scene import jobs, store, takes
from .scene.check.options import apply_options
from .scene.check.report import FORMATS, Report, measures_of, printable, write_report
from .scene.check.run import ends_to_try, read_with, report_steps
from .scene.export import floor_jobs
from .scene.export.floor_file import format_of
from .scene.export.hero_slices import leave_out_other_heroes
from .scene.jobs import Outcome
from .scene.measure import reports
from .scene.measure.results import measure_steps
from .scene.opening import logging_aside, missing_images, open_level, open_shot, reason_of, save_blend
from .scene.read.shot import enabled_crowds, shot_digest
from .scene.write.baked import BLUR_FRAMES
from .sim.crowd_settings import CrowdSettings
from .sim.delivery_settings import DeliverySettings
from .sim.errors import FootfallError
from .sim.files import make_folder
from .sim.progress import Progress, Work
from .sim.slices import WHOLE, Slice
from .terminal import console, drain, print_table, run, warn

MOST_CSV_AGENTS = 5000  # in a demo
BLURRED_SUFFIXES = (".blend", ".usd", ".usda", ".usdc", ".usdz")  # a slice of these has what an open shutter sees


def demo(name: str, folder: Path, seed: int, character: Path | None = None) -> None:
    CrowdSettings(seed=seed)  # checks its range
    make_folder(folder)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    options = {"character": _rig_from(character)} if character else {}
    scene = bpy.context.scene
    demos.build(name, scene, seed, **options)
    run(jobs.simulate(scene))
    if (simulation := store.simulation_of(scene)) and simulation.people <= MOST_CSV_AGENTS:
        run(jobs.export(scene, folder / "tracks.csv"))
    if scene.footfall.gauges:
        _measure(scene, folder / "measures", for_pedpy=True)
    if simulation and simulation.recording.grazing:
        run(reports.write_herd_reports(scene, folder / "reports"))
    run(jobs.bake(scene))
    run(_save(folder / f"{name}.blend"))
    run(_render(scene, folder / f"{name}.png"))


def _rig_from(path: Path) -> str:
    """The name of the largest armature in a file, which is left open."""
    rigs = [thing for thing in open_level(path, None, None).objects if thing.type == "ARMATURE"]
    if not rigs:
        raise FootfallError(f'"{path}" has no armature: give a file with a rigged animal in it')
    return max(rigs, key=lambda rig: len(rig.data.bones)).name


def bake(
    shot: Path,
    out: Path,
    scene_name: str | None,
    overwrite: bool,
    part: Slice = WHOLE,
    mode: str | None = None,
    take: str | None = None,
    **given: Any,
) -> None:
    """`given` are DeliverySettings that go over the scene's."""
    check_output(shot, out, overwrite and part == WHOLE, mode, given)
    scene = open_shot(shot, scene_name)
    with bpy.context.temp_override(scene=scene):
        frames = part.frames_of(range(scene.frame_start, scene.frame_end + 1))
        if not frames:
            print("The shot has fewer frames than shares, and none is in this one: nothing was written")
            return
        run(simulate_if_stale(scene, take))
        make_folder(out.parent)
        if out.suffix.lower() in BLURRED_SUFFIXES:
            part = replace(part, handles=BLUR_FRAMES)
        if out.suffix.lower() == ".blend":
            scene.footfall.bake.mode = mode or scene.footfall.bake.mode
            run(jobs.bake(scene, part))
            if part.frames is not None:
                scene.frame_start, scene.frame_end, scene.frame_current = frames[0], frames[-1], frames[0]
            if part.agents is not None:
                drain(leave_out_other_heroes(scene, part))
            run(_save(out))
            warn(missing_images())
        else:
            run(jobs.export(scene, out, part, **given))


def delivery_given(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, *_ in DeliverySettings.described() if (value := vars(options)[name]) is not None}


def check_output(shot: Path, out: Path, may_overwrite: bool, mode: str | None, given: dict[str, Any]) -> None:
    suffixes = (".blend", *jobs.EXPORT_SUFFIXES)
    if out.suffix.lower() not in suffixes:
        raise FootfallError(f'Cannot write "{out}": give --out a file name that ends in {" or ".join(suffixes)}')
    if mode and out.suffix.lower() != ".blend":
        raise FootfallError(f'"{out}" is an export, and only a bake has a form: leave out --mode')
    DeliverySettings().changed(**given)
    if given and out.suffix.lower() in (".blend", ".csv"):
        raise FootfallError(f'"{out}" is no engine\'s file: leave out --{next(iter(given)).replace("_", "-")}')
    if out.exists() and shot.exists() and out.samefile(shot) and not may_overwrite:
        raise FootfallError(
            f'"{out}" is the shot itself: choose another --out, or add --overwrite and bake all of the shot'
        )


def measure(shot: Path, folder: Path, scene_name: str | None, for_pedpy: bool, take: str | None = None) -> None:
    scene = open_shot(shot, scene_name)
    with bpy.context.temp_override(scene=scene):
        make_folder(folder)
        run(simulate_if_stale(scene, take))
        _measure(scene, folder, for_pedpy)


def _measure(scene: bpy.types.Scene, folder: Path, for_pedpy: bool) -> None:
    run(reports.write_measures(scene, folder))
    if for_pedpy:
        run(reports.write_pedpy(scene, folder / "pedpy"))
    for line in reports.summary_of(scene, drain(measure_steps(scene))[0])[1:]:
        console().print(printable(line))


def check(options: argparse.Namespace) -> bool:
    """Whether every route passes and no link is broken."""
    if options.report and options.report.suffix.lower() not in FORMATS:
        raise FootfallError(
            f'Cannot write "{options.report}": give --report a name that ends in {" or ".join(FORMATS)}'
        )
    with logging_aside(), bpy.context.temp_override(scene=open_level(options.file, options.scene, options.up)):
        scene = bpy.context.scene
        apply_options(scene, options)
        sources, goals = ends_to_try(scene, options.source, options.goal)
        reading = drain(read_with(scene, sources, goals))
        report, _ = drain(report_steps(scene, reading, sources, goals))
    _print_report(report)
    if options.report:
        make_folder(options.report.parent)
        write_report(options.report, report, str(options.file))
    return report.passed


def floor(options: argparse.Namespace) -> None:
    format_of(options.out)
    if options.out.exists() and options.file.exists() and options.out.samefile(options.file):
        raise FootfallError(f'"{options.out}" is the level itself: choose another --out')
    scene = open_level(options.file, options.scene, options.up)
    with bpy.context.temp_override(scene=scene):
        apply_options(scene, options)
        settings = floor_jobs.settings_from(scene, options)
        make_folder(options.out.parent)
        run(floor_jobs.export_floor(scene, options.out, settings))


def _print_report(report: Report) -> None:
    table = rich.table.Table("Result", "Profile", "Source", "Goal", "Route", box=None, pad_edge=False)
    for verdict in report.verdicts:
        result, route = ("pass", measures_of(verdict)) if verdict.passed else ("FAIL", verdict.reason)
        words = result, verdict.profile, verdict.source, verdict.goal, route
        table.add_row(*map(printable, words), style=None if verdict.passed else "red")
    print_table(table)
    for link in report.broken_links:
        console().print(printable(f"FAIL  {link.message} ({', '.join(link.profiles)})"), style="red")
    console().print(report.summary)
    warn(report.warnings)


def simulate_if_stale(scene: bpy.types.Scene, take: str | None = None) -> Work[Outcome]:
    """A simulation that the artist has approved is baked as it is. So is a take, stale or not."""
    if take is not None:
        takes.use_take(scene, take)
    try:
        simulation = store.simulation_of(scene)
    except FootfallError as error:
        raise FootfallError(f"{error}. The command line never replaces it: do that in Blender") from error
    holders = [one.name for one in scene.footfall.takes if one.simulation == scene.footfall.simulation]
    if simulation and holders:
        return Outcome(f'Using the simulation of the take "{printable(take or holders[0])}"', simulation.warnings)
    if not enabled_crowds(scene):
        raise FootfallError(f'The scene "{scene.name}" has no crowd: add one in Blender, or name another with --scene')
    if simulation and simulation.shot_digest == shot_digest(scene, (yield from jobs.read(scene)).digests):
        return Outcome("The saved simulation is up to date", simulation.warnings)
    return (yield from jobs.simulate(scene))


def _save(path: Path) -> Work[Outcome]:
    yield Progress(0, f"Saving {path}")
    save_blend(path)
    return Outcome(f"Saved {path}")


def _render(scene: bpy.types.Scene, path: Path) -> Work[Outcome]:
    yield Progress(0, f"Rendering {path}")
    scene.render.filepath = str(path.absolute())
    try:
        bpy.ops.render.render(write_still=True)
    except RuntimeError as error:
        raise FootfallError(f'Cannot render "{path}": {reason_of(error)}') from error
    return Outcome(f"Rendered {path}")
