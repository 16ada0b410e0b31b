"""One run of a sweep: simulate with some settings, save, measure and take a picture."""

import math
import tempfile
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np

from ..scene import jobs, store
from ..scene.measure.results import measure_steps
from ..scene.opening import open_shot, reason_of, save_blend
from ..scene.units import frame_rate
from ..scene.write.baked import remove_bake
from ..sim.errors import FootfallError
from ..sim.progress import finish
from ..sim.slices import Slice
from .findings import TILE, Finding, Plan, plan_of
from .knobs import set_knob

SAMPLES = 16  # of a picture through the camera


class Figures(NamedTuple):
    """The table's columns. NaN is for what never happens."""

    people: int
    problems: int  # people who could not do as asked, counted once for each reason
    arrived: float = math.nan
    mean_seconds: float = math.nan  # from setting off to arriving
    most_seconds: float = math.nan
    all_out_seconds: float = math.nan
    mean_metres: float = math.nan
    peak_density: float = math.nan  # people a square metre


def try_out(
    shot: Path, scene_name: str | None, values: dict[str, str], out: Path, frame: int, by_camera: bool
) -> Finding:
    scene = open_shot(shot, scene_name)
    with bpy.context.temp_override(scene=scene):
        for name, text in values.items():
            set_knob(scene, name, text)
        warnings = finish(jobs.simulate(scene)).warnings
        remove_bake(scene)  # it shows another simulation
        save_blend(out)
        figures, plan = _measured(scene, frame)
        return Finding(figures._asdict(), warnings, _photograph(scene, frame) if by_camera else plan)


def _measured(scene: bpy.types.Scene, frame: int) -> tuple[Figures, Plan]:
    simulation = store.simulation_of(scene)
    assert simulation
    recording, time = simulation.recording, (frame - simulation.first_frame) / frame_rate(scene)
    agents, counts = recording.agents, (simulation.people, sum(problem.count for problem in recording.problems))
    if not ((agents["first"] <= agents["last"]) & ~agents["flies"]).any():
        return Figures(*counts), plan_of(recording, np.zeros((0, 2, 3)), time)
    results, _ = finish(measure_steps(scene))
    study, journeys = results.study, results.study.journeys
    arrived = np.isfinite(journeys.seconds)
    seconds, metres = (
        each[arrived] if arrived.any() else [math.nan] for each in (journeys.seconds, journeys.distances)
    )
    times = np.mean(seconds), np.max(seconds), journeys.everyone(results.since(scene)).time_of(100)
    measures = map(float, (arrived.sum(), *times, np.mean(metres), study.density.peak.max(initial=0)))
    return Figures(*counts, *measures), plan_of(recording, study.ground.walls + study.recording.origin, time)


def _photograph(scene: bpy.types.Scene, frame: int) -> np.ndarray:
    """(H, W, 3) bytes that fit a tile. It is by Cycles, which needs no graphics card."""
    finish(jobs.bake(scene, Slice(range(frame, frame + 1), handles=1)))
    render, picture = scene.render, scene.render.image_settings
    size = np.array([render.resolution_x, render.resolution_y])
    render.resolution_x, render.resolution_y = np.maximum(size * (TILE / size).min(), 4).astype(int).tolist()
    render.engine, render.resolution_percentage, scene.cycles.samples = "CYCLES", 100, SAMPLES
    render.use_border = render.use_compositing = render.use_sequencer = render.use_multiview = False
    if hasattr(picture, "media_type"):  # since Blender 5
        picture.media_type = "IMAGE"
    picture.file_format, picture.color_depth, scene.cycles.use_denoising = "PNG", "8", False
    scene.frame_set(frame)
    with tempfile.TemporaryDirectory() as folder:
        render.filepath = str(Path(folder) / "run.png")
        try:
            bpy.ops.render.render(write_still=True, scene=scene.name)
        except RuntimeError as error:
            raise FootfallError(f"Cannot render: {reason_of(error)}") from error
        image = bpy.data.images.load(render.filepath)
        pixels = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], -1)
    return np.rint(255 * pixels[::-1, :, :3]).astype(np.uint8)
