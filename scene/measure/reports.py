"""The jobs that measure a scene's simulation, and show or write what they find."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from ...sim.errors import FootfallError
from ...sim.files import make_folder, whole_file
from ...sim.measure_settings import CAUTION
from ...sim.progress import Progress, Work, within
from ...sim.recording import Recording
from ..check.report import printable
from ..jobs import STALE, Outcome, simulation_in_use
from ..status import refresh
from ..write.grassed import grazing_of
from .results import Results, gauged_now, measure_steps

if TYPE_CHECKING:
    from ...sim.measure.flow import Flow
    from ...sim.measure.plotting import Plot
    from ...sim.measure.regions import Occupancy
    from ...sim.measure.tables import Table

HERD_PLOTS = "activities", "grazing"  # which need nothing measured


def measure(scene: bpy.types.Scene) -> Work[Outcome]:
    results, warnings = yield from measure_steps(scene)
    return Outcome(f"Measured: {results.study.journeys.everyone(results.since(scene)).summary}", warnings)


def show_plot(scene: bpy.types.Scene, name: str) -> Work[Outcome]:
    measuring = within(measure_steps(scene), 0, 0.9)
    results, warnings = (None, _staleness(scene)) if name in HERD_PLOTS else (yield from measuring)
    yield Progress(0.9, "Plotting")
    from ...sim.measure import herd_plots
    from .pictures import image_of, show_image

    image = image_of(_plot_named(scene, results, name) if results else herd_plots(_grazed(scene))[name]())
    if not bpy.app.background:
        show_image(image)
    return Outcome(f'The plot is in the image "{image.name}"', warnings)


def write_measures(scene: bpy.types.Scene, folder: Path) -> Work[Outcome]:
    """Every plot and table, and a summary."""
    make_folder(folder)
    results, warnings = yield from within(measure_steps(scene), 0, 0.5)
    from ...sim.measure import plots_of, tables_of

    given = results.study, _gauges(scene, results), results.since(scene)
    plots, tables = plots_of(*given), tables_of(*given)
    yield from within(_write(folder, plots, tables), 0.5, 1)
    with whole_file(folder / "summary.txt") as file:
        file.write("".join(f"{printable(line)}\n" for line in (*summary_of(scene, results), *warnings)).encode())
    return Outcome(f"Wrote {len(plots)} plots and {len(tables)} tables to {folder}. {CAUTION}", warnings)


def write_herd_reports(scene: bpy.types.Scene, folder: Path) -> Work[Outcome]:
    recording = _grazed(scene)
    make_folder(folder)
    from ...sim.measure import herd_plots, herd_tables

    plots, tables = herd_plots(recording), herd_tables(recording)
    yield from _write(folder, plots, tables)
    return Outcome(f"Wrote {len(plots)} plots and {len(tables)} tables to {folder}", _staleness(scene))


def _staleness(scene: bpy.types.Scene) -> tuple[str, ...]:
    return (STALE,) * refresh(scene).simulation_is_stale


def _grazed(scene: bpy.types.Scene) -> Recording:
    grazing_of(simulation := simulation_in_use(scene))  # raises if it has no herd
    return simulation.recording


def _write(
    folder: Path, plots: dict[str, Callable[[], "Plot"]], tables: dict[str, Callable[[], list["Table"]]]
) -> Work[None]:
    from ...sim.measure import write_csv
    from .pictures import save_plot

    for index, (name, plot) in enumerate(plots.items()):
        yield Progress(0.5 * index / len(plots), "Plotting")
        save_plot(plot(), folder / f"{name}.png")
    for index, (name, table) in enumerate(tables.items()):
        start = 0.5 + 0.5 * index / len(tables)
        yield from within(write_csv(folder / f"{name}.csv", table()), start, start + 0.5 / len(tables))


def write_pedpy(scene: bpy.types.Scene, folder: Path) -> Work[Outcome]:
    make_folder(folder)
    results, warnings = yield from within(measure_steps(scene), 0, 0.3)
    from ...sim.measure import write_for_pedpy

    paths = yield from within(write_for_pedpy(folder, results.study), 0.3, 1)
    return Outcome(f"Wrote {len(paths)} files for PedPy to {folder}", warnings)


def summary_of(scene: bpy.types.Scene, results: Results) -> list[str]:
    study, journeys, since = results.study, results.study.journeys, results.since(scene)
    curves = journeys.everyone(since), *journeys.by_crowd(since), *journeys.by_exit(since)
    named = [f"{each.name}: {each.summary}" for each in curves]
    named += [f"{each.name}: {each.summary}" for each in (*_gauges(scene, results), *study.bottlenecks)]
    start = f"Times to get out count from {since:.1f} s into the shot"
    return [CAUTION, start, *named, journeys.summary, study.groups.summary]


def _gauges(scene: bpy.types.Scene, results: Results) -> list["Flow | Occupancy"]:
    return [each for each in gauged_now(scene, results) if not isinstance(each, str)]


def _plot_named(scene: bpy.types.Scene, results: Results, name: str) -> "Plot":
    """Three names follow what the panel shows."""
    from ...sim.measure import plots

    study, settings, active = results.study, scene.footfall.measure, scene.footfall.active_gauge
    if name == "density":
        return plots.density_plot(study, settings.density, results.time_of(scene))
    if name == "trails":
        return plots.trail_plot(study, settings.trail_color)
    if name == "gauge":
        gauged = next(iter(gauged_now(scene, results)[active:]), "There is no line or area to plot: add one")
        if isinstance(gauged, str):
            raise FootfallError(gauged)
        return plots.gauge_plot(study, gauged)
    others = plots.plots_of(study, _gauges(scene, results), results.since(scene))
    if name not in others:
        raise FootfallError(f'There is no plot named "{name}": use one of density, gauge, {", ".join(others)}')
    return others[name]()
