"""The ways to color a floor's cells, each with its legend."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..floor.arrays import any_of
from ..floor.cells import NONE
from ..navigation import Floor
from ..paths.exploration import Exploration
from ..paths.topology import Tree
from .chart import Chart, standing_cells
from .palette import AMBER, BLUE, GRAY, GREEN, VIOLET, Color, Key, distinct_colors

LISTED = 5  # islands in a legend
PLAIN = (0.72, 0.78, 0.84)
_TYPES = (  # in the order of CellType
    Key(VIOLET, "Closed, no way out"),
    Key(AMBER, "Dead end, one way out"),
    Key(GREEN, "Passage, two ways"),
    Key(BLUE, "Crossroads, three or more"),
)


@dataclass(frozen=True, eq=False)
class View:
    colors: np.ndarray  # (C, 3)
    legend: tuple[Key, ...]
    groups: np.ndarray | None = None  # (C,) a border is drawn between cells whose groups differ


def by_surface(floor: Floor, chart: Chart) -> View:
    """Islands for a body of no width."""
    islands = floor.world.subdivision.cells["island"]
    return View(distinct_colors(_ranks(np.bincount(islands, chart.areas))[islands]), ())


def by_island(floor: Floor, chart: Chart) -> View:
    """One color for all that the body goes both ways between."""
    regions = floor.planner.reach(floor.planner.radius).regions[:-1]
    holds = any_of(regions[standing_cells(floor.world.subdivision, floor.planner.radius)], regions.max() + 1)
    areas = np.bincount(regions, chart.areas) * holds
    colors = np.where(holds[:, None], distinct_colors(_ranks(areas)), GRAY)
    order = np.argsort(-areas, kind="stable")[: holds.sum()]
    legend = [Key(tuple(colors[region]), _square_metres(areas[region])) for region in order[:LISTED]]
    if len(rest := order[LISTED:]):
        legend.append(Key(None, f"and {len(rest):,} more, {_square_metres(areas[rest].sum())} in all"))
    if not holds.all():
        legend.append(Key(GRAY, "Too narrow to enter"))
    return View(colors[regions], tuple(legend))


def by_type(floor: Floor, chart: Chart) -> View:
    types = _tree(floor).types[: len(chart.areas)]
    counts = np.bincount(types, minlength=len(_TYPES))
    legend = tuple(Key(key.color, f"{key.text}: {count:,}") for key, count in zip(_TYPES, counts, strict=True))
    return View(np.array([key.color for key in _TYPES])[types], legend, np.arange(len(types)))


def by_level(floor: Floor, chart: Chart, share: float) -> View:
    """The meta-cells at a share of the way up the hierarchy."""
    tree = _tree(floor)
    level = level_at(tree, share)
    metas = tree.at_level(level)[: len(chart.areas)]
    shown = np.unique(metas)
    closed, ends, passages, crossroads = np.bincount(tree.types[shown], minlength=len(_TYPES))
    legend = (
        Key(BLUE, f"Level {level} of {tree.heights.max()}: {len(shown):,} meta-cells, a color for each"),
        Key(None, f"Crossroads {crossroads:,}, passages {passages:,}, dead ends {ends:,}, closed {closed:,}"),
        Key(GRAY, "A closed cell, which joins no other"),
    )
    is_alone = tree.arities[: len(metas)] == 0
    return View(np.where(is_alone[:, None], GRAY, distinct_colors(metas)), legend, metas)


def level_at(tree: Tree, share: float) -> int:
    """Most unions are made low in the tree, so equal shares divide those still to be made by equal factors."""
    has_parent = tree.parents != NONE
    counts = np.bincount(tree.heights) - np.bincount(tree.heights[tree.parents[has_parent]], minlength=1)
    left = np.log(np.cumsum(counts) - counts.sum() + 1)
    return int(np.abs(left - (1 - share) * left[0]).argmin())


def patched(view: View, olds: np.ndarray) -> View:
    """A view of the still floor's hierarchy, for an instant. `olds` has the live floor's number of each cell."""
    olds, count = np.minimum(olds, len(view.colors)), len(view.colors)
    groups = (
        None if view.groups is None else np.where(olds < count, np.r_[view.groups, 0][olds], -1 - np.arange(len(olds)))
    )
    legend = (*view.legend, Key(PLAIN, "On or round moving objects"))
    return View(np.r_[view.colors, [PLAIN]][olds], legend, groups)


def by_area(floor: Floor, colors: Sequence[Color]) -> View:
    """`colors` has one for each of the floor's areas."""
    areas, name = floor.world.subdivision.cells["area"], floor.profile.name
    legend = [
        Key(None, f"{area.name}: barred to {name}")
        if name in area.barred
        else Key(color, f"{area.name}: cost {area.settings.cost:.3g}")
        for area, color in zip(floor.areas, colors, strict=True)
    ]
    return View(np.array([*colors, PLAIN])[areas], (*legend, Key(PLAIN, "No area: cost 1")), areas)


def by_search(exploration: Exploration) -> View:
    """The cells and meta-cells that a search entered."""
    rooms = exploration.rooms
    colors = np.where(rooms[:, None] == NONE, GRAY, 0.7 * distinct_colors(np.maximum(rooms, 0)))
    entered = np.count_nonzero(np.bincount(rooms[rooms != NONE]))
    legend = (
        Key(BLUE, f"Cells and meta-cells entered, a color for each: {entered:,}"),
        Key(GRAY, "Not entered"),
        Key(AMBER, f"The best ways found, white to amber by cost. Arcs weighed: {exploration.arcs:,}", True),
    )
    return View(colors, legend)


def _tree(floor: Floor) -> Tree:
    return floor.planner.network(floor.planner.radius).tree


def _ranks(areas: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-areas, kind="stable"))


def _square_metres(area: float) -> str:
    return f"{area:,.{0 if area >= 10 else 1}f} m²"
