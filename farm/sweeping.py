"""`footfall sweep`: a run for each combination of some seeds and settings, in a table and on a contact sheet."""

import argparse
import itertools
import math
from pathlib import Path

import bpy
import rich.table

from ..scene.check.report import printable
from ..scene.measure.pictures import png_of_canvas
from ..scene.opening import open_shot
from ..sim.errors import FootfallError
from ..sim.files import whole_file
from ..sim.measure.tables import write_csv
from ..terminal import drain, print_table
from . import trials
from .cluster import check_dask, remove_drafts, site_at, spread
from .errands import Answer, Errand
from .knobs import knobs_of, set_knob, shown
from .sheets import Tile, sheet_of

MOST_RUNS = 400
TABLE, SHEET = "sweep.csv", "sweep.png"

Run = dict[str, str]  # values by their settings' names


def sweep(options: argparse.Namespace) -> None:
    scene = open_shot(options.shot, options.scene)
    if not scene.footfall.crowds:
        raise FootfallError(f'The scene "{scene.name}" has no crowd: add one in Blender, or name another with --scene')
    if options.list:
        print("\n".join(printable(f"{name} = {shown(knobs)}") for name, knobs in knobs_of(scene).items()))
        return
    check_dask()
    with bpy.context.temp_override(scene=scene):
        choices, frame = _choices(scene, options), _frame(scene, options)
    runs = [dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())]
    outs = _outs(options, len(runs))
    with site_at(options.shot, options.out) as site:
        given = [(site.shot, options.scene, *run, frame, options.camera) for run in zip(runs, outs, strict=True)]
        errands = [Errand(trials.__name__, trials.try_out.__name__, arguments) for arguments in given]
        try:
            answers = drain(spread(errands, site, options.scheduler, options.workers))
        finally:
            remove_drafts(outs)
    _write_table(options.out / TABLE, runs, answers)
    title, row_length = f"{options.shot.name}, frame {frame}", len([*choices.values()][-1])
    with whole_file(options.out / SHEET) as file:
        file.write(png_of_canvas(sheet_of(title, [*map(_tile, itertools.count(1), runs, answers)], row_length)))
    print(f"Wrote {TABLE} and {SHEET} to {options.out}. To adopt a run, open its file there, such as {outs[0].name}")
    if failed := sum(bool(answer.failure) for answer in answers):
        raise FootfallError(f"{failed} of {len(runs)} runs failed: the table says why")


def _choices(scene: bpy.types.Scene, options: argparse.Namespace) -> dict[str, list[str]]:
    """The values of each setting, all of which have been tried on the scene. Seeds come last."""
    seeds = options.seeds or ()
    count = max(sum(map(len, seeds)), 1) * math.prod(len(values) for _, values in options.set)
    if count > MOST_RUNS:
        raise FootfallError(f"That makes {count:,} runs: ask for at most {MOST_RUNS}")
    listed = [*options.set, *([("seed", [str(seed) for run in seeds for seed in run])] if seeds else [])]
    if not listed:
        raise FootfallError("There is nothing to vary: give --seeds or --set")
    if len(dict(listed)) < len(listed):
        raise FootfallError("A setting is given twice: list all its values at once, with commas between them")
    for name, values in listed:
        for text in values:
            set_knob(scene, name, text)
    return dict(listed)


def _frame(scene: bpy.types.Scene, options: argparse.Namespace) -> int:
    frame = (scene.frame_start + scene.frame_end) // 2 if options.frame is None else options.frame
    if not scene.frame_start <= frame <= scene.frame_end:
        raise FootfallError(f"Frame {frame} is not in the shot: use one of {scene.frame_start} to {scene.frame_end}")
    if options.camera and scene.camera is None:
        raise FootfallError(f'The scene "{scene.name}" has no camera: give it one, or leave out --camera')
    return frame


def _outs(options: argparse.Namespace, count: int) -> list[Path]:
    """An artist may have adopted an earlier run, and worked on in its file."""
    if options.out is None:
        raise FootfallError("Give --out, the folder for the results")
    outs = [options.out.absolute() / f"run_{number:03}.blend" for number in range(1, count + 1)]
    for out in filter(Path.exists, outs):
        if not options.overwrite or out.samefile(options.shot):
            remedy = "" if out.samefile(options.shot) else ", or add --overwrite"
            raise FootfallError(f'"{out}" is from an earlier sweep: choose another --out{remedy}')
    return outs


def _write_table(path: Path, runs: list[Run], answers: list[Answer]) -> None:
    """And print it."""
    blank, rows = dict.fromkeys(trials.Figures._fields, math.nan), []
    for number, (run, answer) in enumerate(zip(runs, answers, strict=True), 1):
        figures = blank if answer.failure else answer.value.figures
        figures = {name: int(value) if name == "arrived" and value >= 0 else value for name, value in figures.items()}
        notes = {"warnings": "" if answer.failure else " ".join(answer.value.warnings), "failure": answer.failure}
        rows.append({"run": number} | run | figures | notes)
    headings = [name for name in rows[0] if name != "warnings" and any(row[name] != "" for row in rows)]
    table = rich.table.Table(*(printable(name) for name in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(_cell(row[name]) for name in headings), style="red" if row["failure"] else None)
    print_table(table)
    drain(write_csv(path, rows))


def _cell(value: object) -> str:
    return ("-" if math.isnan(value) else f"{value:.2f}") if isinstance(value, float) else printable(str(value))


def _tile(number: int, run: Run, answer: Answer) -> Tile:
    settings = [f"{name} = {text}" for name, text in run.items()]
    labels = [f"Run {number}: {settings[-1]}", *settings[:-1]]
    if answer.failure:
        return Tile([*labels, "Failed"], answer.failure)
    figures = trials.Figures(**answer.value.figures)
    arrivals = f"{figures.arrived:,.0f} of {figures.people:,} arrive" if figures.arrived >= 0 else "Nobody is on foot"
    density = f", peak {figures.peak_density:.1f} a m²" * (figures.peak_density >= 0)
    return Tile([*labels, f"{arrivals}{density}, problems: {figures.problems:,}"], answer.value.picture)
