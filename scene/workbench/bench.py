"""All that the viewport needs of one floor, worked out beforehand. Importing this loads the compiler."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Self

import numpy as np

from ...sim.areas import plan_areas
from ...sim.floor.cells import NONE
from ...sim.moving.live import LiveFloor
from ...sim.moving.topology import Topology
from ...sim.navigation import Floor
from ...sim.paths.search import Method
from ...sim.progress import Progress, Work, within
from ...sim.survey import interactions, sketches, views
from ...sim.survey.chart import Chart, chart_of, draping_steps, wall_tables
from ...sim.survey.gaps import Gaps, gaps_of
from ...sim.survey.instants import Instant
from ...sim.survey.palette import RED, Color
from ...sim.survey.patches import chart_at
from ...sim.survey.picking import Picker
from ...sim.survey.probe import Finding, probe_path
from ...sim.survey.reasons import Reason, reason_at
from ...sim.survey.rehearsal import rehearsal_steps
from ...sim.survey.storeys import Storey, storeys_of
from ..floors import BuiltFloor

FEW_CELLS = 2000  # up to which a hierarchy is made for each instant that shows one

Point = tuple[float, ...]  # m, in world space


class Drawing:
    """A floor as it is drawn while the workbench is closed. Among moving things there is one for each instant."""

    is_bench = False

    def __init__(self, built: BuiltFloor, floor: Floor, chart: Chart, still: "Self | None" = None) -> None:
        """`still` is the drawing of the floor without them."""
        self.built, self.floor, self.chart, self.origin, self._still = built, floor, chart, floor.world.origin, still
        self.links: tuple[sketches.Sketch, ...] = (
            still.links if still else (sketches.own_links(floor), sketches.unused_links(floor))
        )
        self.pins: sketches.Sketch = still.pins if still else sketches.pins(floor)
        self.generated = sketches.generated_links(floor)

    @property
    def still(self) -> Self:
        return self._still or self

    @property
    def topology(self) -> Topology | None:
        return self.floor.live.topology if isinstance(self.floor, Instant) else None

    @cached_property
    def surfaces(self) -> views.View:
        return views.by_surface(self.floor, self.chart)

    @cached_property
    def stale(self) -> views.View:
        return views.View(np.broadcast_to(RED, (len(self.chart.areas), 3)), ())

    @cached_property
    def accessibility(self) -> interactions.Volumes | None:
        return interactions.accessibility_of(self.topology) if self.topology else None

    @cached_property
    def forbidden(self) -> interactions.Volumes | None:
        return interactions.forbidden_of(self.topology) if self.topology else None

    @cached_property
    def graph(self) -> sketches.Sketch | None:
        return interactions.graph_of(self.topology) if self.topology else None

    def among(self, live: LiveFloor) -> Self:
        """With the moving things where they were last placed. It is good until they are placed again."""
        floor = Instant(live)
        return type(self)(self.built, floor, chart_at(floor, self.chart), self)


class Bench(Drawing):
    """The same for the open workbench. The last answer to each question is kept, as every redraw asks again."""

    is_bench = True

    def __init__(self, built: BuiltFloor, floor: Floor, chart: Chart, still: "Self | None" = None) -> None:
        super().__init__(built, floor, chart, still)
        self.storeys: list[Storey] = still.storeys if still else storeys_of(_kept_triangles(floor, chart))
        self.wall_tables = partial(wall_tables, floor.world)
        self.levels: Callable[[float], views.View] = lru_cache(1)(partial(_levels, floor, chart, still))
        self.areas = lru_cache(1)(partial(_areas, floor))
        self.explored = lru_cache(1)(_explored)
        self.probe = lru_cache(1)(partial(_probe, floor))
        self.reason = lru_cache(1)(partial(_reason, floor))

    @cached_property
    def islands(self) -> views.View:
        return views.by_island(self.floor, self.chart)

    @cached_property
    def types(self) -> views.View:
        if isinstance(self.floor, Instant) and len(self.chart.areas) > FEW_CELLS:
            return views.patched(self.still.types, self.floor.living.cells)
        return views.by_type(self.floor, self.chart)

    @cached_property
    def gaps(self) -> Gaps:
        return gaps_of(self.floor.world, self.floor.planner.radius)

    @cached_property
    def picker(self) -> Picker:
        return Picker(self.floor.layout.scenery)


def drawing_steps(built: BuiltFloor) -> Work[Drawing]:
    yield from within(draping_steps(built.floor.whole), 0, 0.9)
    yield Progress(0.9, "Drawing the floor")
    return Drawing(built, built.floor, chart_of(built.floor))


def bench_steps(built: BuiltFloor) -> Work[Bench]:
    floor, planner = built.floor, built.floor.planner
    yield from within(planner.network_steps(planner.radius), 0, 0.3)
    yield from within(rehearsal_steps(), 0.3, 0.6)
    yield from within(draping_steps(floor.whole), 0.6, 0.85)
    yield Progress(0.85, "Finding storeys")
    bench = Bench(built, floor, chart_of(floor))
    for part in ("islands", "types", "gaps", "picker"):  # so that no redraw waits for them
        yield Progress(0.9, "Drawing the floor")
        getattr(bench, part)
    yield Progress(0.95, "Preparing the probe")
    triangles = _kept_triangles(floor, bench.chart)
    for middle in triangles[np.argsort(plan_areas(triangles))[-1:]].mean(axis=1):
        probe_path(floor, middle, middle)  # a floor with costs has kernels of its own
    return bench


def _kept_triangles(floor: Floor, chart: Chart) -> np.ndarray:
    return chart.outline.triangles[chart.numbers[chart.outline.cells] != NONE] + floor.world.origin


def _levels(floor: Floor, chart: Chart, still: Bench | None, share: float) -> views.View:
    if still and isinstance(floor, Instant) and len(chart.areas) > FEW_CELLS:
        return views.patched(still.levels(share), floor.living.cells)
    return views.by_level(floor, chart, share)


def _areas(floor: Floor, colors: tuple[Color, ...]) -> views.View:
    """The scene's list may have changed since the floor was built."""
    return views.by_area(floor, (colors + (views.PLAIN,) * len(floor.areas))[: len(floor.areas)])


def _explored(finding: Finding) -> views.View | None:
    return views.by_search(finding.exploration) if finding.exploration else None


def _probe(floor: Floor, start: Point, goal: Point, method: str, is_flat: bool) -> Finding:
    return probe_path(floor, np.array(start), np.array(goal), Method[method], is_flat)


def _reason(floor: Floor, point: Point, normal: Point) -> Reason:
    return reason_at(floor, np.array(point), np.array(normal))
