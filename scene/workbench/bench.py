"""All that the viewport needs of one floor, worked out beforehand. Importing this loads the compiler."""

from functools import lru_cache, partial

import numpy as np

from ...sim.areas import plan_areas
from ...sim.floor.cells import NONE
from ...sim.navigation import Floor
from ...sim.paths.search import Method
from ...sim.progress import Progress, Work, within
from ...sim.survey import sketches, views
from ...sim.survey.chart import Chart, chart_of, draping_steps, wall_tables
from ...sim.survey.gaps import gaps_of
from ...sim.survey.palette import RED, Color
from ...sim.survey.picking import Picker
from ...sim.survey.probe import Finding, probe_path
from ...sim.survey.reasons import Reason, reason_at
from ...sim.survey.rehearsal import rehearsal_steps
from ...sim.survey.storeys import Storey, storeys_of
from ..floors import BuiltFloor

Point = tuple[float, ...]  # m, in world space


class Drawing:
    """A floor as it is drawn while the workbench is closed."""

    is_bench = False

    def __init__(self, built: BuiltFloor, chart: Chart) -> None:
        self.built, self.floor, self.origin = built, built.floor, built.floor.world.origin
        self.chart = chart
        self.surfaces = views.by_surface(built.floor, self.chart)
        self.stale = views.View(np.broadcast_to(RED, self.surfaces.colors.shape), ())
        self.links = sketches.own_links(built.floor), sketches.unused_links(built.floor)
        self.generated, self.pins = sketches.generated_links(built.floor), sketches.pins(built.floor)


class Bench(Drawing):
    """The same for the open workbench. The last answer to each question is kept, as every redraw asks again."""

    is_bench = True

    def __init__(self, built: BuiltFloor, chart: Chart, storeys: list[Storey]) -> None:
        super().__init__(built, chart)
        floor, self.storeys = built.floor, storeys
        self.islands, self.types = views.by_island(floor, self.chart), views.by_type(floor, self.chart)
        self.gaps = gaps_of(floor.world, floor.planner.radius)
        self.wall_tables = partial(wall_tables, floor.whole)
        self.picker = Picker(floor.layout.scenery)
        self.levels = lru_cache(1)(partial(views.by_level, floor, self.chart))
        self.areas = lru_cache(1)(partial(_areas, floor))
        self.explored = lru_cache(1)(_explored)
        self.probe = lru_cache(1)(partial(_probe, floor))
        self.reason = lru_cache(1)(partial(_reason, floor))


def drawing_steps(built: BuiltFloor) -> Work[Drawing]:
    yield from within(draping_steps(built.floor.whole), 0, 0.9)
    yield Progress(0.9, "Drawing the floor")
    return Drawing(built, chart_of(built.floor))


def bench_steps(built: BuiltFloor) -> Work[Bench]:
    planner = built.floor.planner
    yield from within(planner.network_steps(planner.radius), 0, 0.3)
    yield from within(rehearsal_steps(), 0.3, 0.6)
    yield from within(draping_steps(built.floor.whole), 0.6, 0.85)
    chart = chart_of(built.floor)
    triangles = chart.outline.triangles[chart.numbers[chart.outline.cells] != NONE] + built.floor.world.origin
    yield Progress(0.85, "Finding storeys")
    storeys = storeys_of(triangles)
    yield Progress(0.9, "Drawing the floor")
    bench = Bench(built, chart, storeys)
    yield Progress(0.95, "Preparing the probe")
    for middle in triangles[np.argsort(plan_areas(triangles))[-1:]].mean(axis=1):
        probe_path(built.floor, middle, middle)  # a floor with costs has kernels of its own
    return bench


def _areas(floor: Floor, colors: tuple[Color, ...]) -> views.View:
    """The scene's list may have changed since the floor was built."""
    return views.by_area(floor, (colors + (views.PLAIN,) * len(floor.areas))[: len(floor.areas)])


def _explored(finding: Finding) -> views.View | None:
    return views.by_search(finding.exploration) if finding.exploration else None


def _probe(floor: Floor, start: Point, goal: Point, method: str, is_flat: bool) -> Finding:
    return probe_path(floor, np.array(start), np.array(goal), Method[method], is_flat)


def _reason(floor: Floor, point: Point, normal: Point) -> Reason:
    return reason_at(floor, np.array(point), np.array(normal))
