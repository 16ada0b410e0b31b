"""The chart of an instant: the still floor's, less the cells that moving things have cut, and a patch for the rest."""

import numpy as np

from ..areas import plan_areas
from ..floor.arrays import owners_of, spans
from ..floor.cells import NONE, Subdivision, lines_of
from ..floor.clipping import PROBE, shadows
from ..floor.locate import Wish
from ..floor.outline import COARSEST, draped_steps, fans_of
from ..floor.patches import planes_of
from ..floor.soup import WIDEST
from ..floor.tree import boxes_of, pairs, tree_of
from ..moving.assembly import edges_of
from ..moving.fleet import moved
from ..moving.live import LiveFloor
from ..progress import finish
from .chart import GONE, Chart, Patch, outline_of
from .instants import Instant

REACH = 1.0  # m from a straight line within which the ground under it is looked for
SLIVER = 1e-9  # m² in plan, under which a triangle has no plane to speak of


def chart_at(floor: Instant, still: Chart) -> Chart:
    numbers, subdivision = floor.living.cell_numbers, floor.world.subdivision
    now = np.r_[np.where(numbers[: len(still.areas)] == NONE, GONE, numbers[: len(still.areas)]), NONE]
    first = np.count_nonzero(now >= 0)  # of the cells that are not the still floor's
    edges, homes, fresh = subdivision.edges, subdivision.homes(), np.arange(first, len(subdivision.cells))
    own = edges_of(subdivision, fresh)[0]
    old = floor.living.edges[: len(edges) - len(own)]
    shut = np.flatnonzero((edges["twin"][: len(old)] == NONE) & (floor.live.zoned.base.edges["twin"][old] != NONE))
    walls, wall_edges = _lines(floor, homes, np.r_[shut, own[edges["twin"][own] == NONE]])
    portals, portal_edges = _lines(floor, homes, own[(edges["twin"][own] != NONE) & (edges["twin"][own] < own)])
    wall_cells, portal_cells = now[still.wall_cells], now[still.portal_cells]
    is_wall, is_portal = wall_cells != GONE, (portal_cells != GONE).all(axis=1)
    outline = still.outline._replace(
        walls=np.concatenate([still.outline.walls[is_wall], walls]),
        portals=np.concatenate([still.outline.portals[is_portal], portals]),
    )
    strips = (edges["ax"][own] + edges["bx"][own]) * (edges["by"][own] - edges["ay"][own]) / 2
    return Chart(
        outline,
        now[still.numbers],
        np.r_[still.areas[now[:-1] >= 0], np.bincount(homes[own] - first, strips, len(fresh))],
        np.r_[wall_cells[is_wall], homes[wall_edges]],
        np.r_[portal_cells[is_portal], np.c_[homes[portal_edges], edges["beyond"][portal_edges]]],
        _patch(floor, still, fresh),
    )


def _lines(floor: Instant, homes: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some edges draped over the ground, and the edge that each line is a part of."""
    (cells, edges), assembly = floor.world.subdivision, floor.live.assembly
    wish, is_bent = Wish(-REACH, 0.0, REACH, REACH, 0.0), np.isnan(cells["level"][homes[chosen]])

    def heights(_: np.ndarray, points: np.ndarray) -> np.ndarray:
        return assembly.find(points, wish)[1].reshape(points.shape[:-1])

    straight, bent = chosen[~is_bent], chosen[is_bent]
    level = lines_of(edges[straight])
    level[..., 2] = cells["level"][homes[straight], None]
    draped, parents = finish(draped_steps(lines_of(edges[bent]), homes[bent], heights, COARSEST, 0))
    return np.concatenate([level, draped]), np.r_[straight, bent[parents]]


def _patch(floor: Instant, still: Chart, cells: np.ndarray) -> Patch:
    subdivision = floor.world.subdivision
    is_level = ~np.isnan(subdivision.cells["level"][cells])
    flat, uneven = _fans(subdivision, cells[is_level]), _fans(subdivision, cells[~is_level])
    return (
        Patch(*map(np.concatenate, zip(flat, _uneven(floor, still, uneven), strict=True)))
        if len(uneven.cells)
        else flat
    )


def _fans(subdivision: Subdivision, cells: np.ndarray) -> Patch:
    edges, counts = edges_of(subdivision, cells)
    triangles, rings = fans_of(lines_of(subdivision.edges[edges])[:, 0], owners_of(counts))
    triangles[..., 2] = np.nan_to_num(subdivision.cells["level"][cells[rings], None])
    return Patch(triangles, cells[rings])


def _uneven(floor: Instant, still: Chart, fans: Patch) -> Patch:
    """The parts of the uncut ground that lie in the triangles of cells which are not level."""
    (ground, sheets), live = _uncut(floor.live, still), floor.live
    is_real = np.abs(plan_areas(ground)) > SLIVER
    ground, sheets = ground[is_real], sheets[is_real]
    if not len(ground):
        return Patch(ground, sheets)
    probes, boxes = np.zeros(len(fans.cells), PROBE), boxes_of(fans.triangles)
    boxes.lows[:, 2], boxes.highs[:, 2] = ground[..., 2].min(), ground[..., 2].max()
    probes["low"], probes["high"], probes["triangle"] = *boxes, fans.triangles[..., :2]
    which, under = pairs(tree_of(boxes_of(ground)), boxes)
    plains, count = live.zoned.subdivision.cells["plain"][floor.living.cells[fans.cells]], len(live.plain.is_alive)
    is_own = np.isin(sheets[under].astype(np.int64) * count + plains[which], _bearers(live) @ (count, 1))
    which, under = which[is_own], under[is_own]
    rings, cast = shadows(probes, ground, (which, under), -WIDEST, WIDEST)
    homes = owners_of(rings.counts)
    planes = planes_of(ground[under[cast]], np.arange(len(cast)))[homes]
    heights = planes["z"] + planes["dx"] * rings.points[:, 0] + planes["dy"] * rings.points[:, 1]
    triangles, homes = fans_of(np.c_[rings.points, heights], homes)
    return Patch(triangles, fans.cells[which[cast][homes]])


def _bearers(live: LiveFloor) -> np.ndarray:
    """(N, 2) pairs of a cell of the assembly and a plain cell that lies on it, and not on another storey."""
    decks = np.arange(live.zoned.still, live.zoned.first_cell)
    found = [np.c_[decks, live.zoned.subdivision.cells["plain"][decks]]]
    for inlay, _, first, _ in live.laid.values():
        chart, triangles = inlay.chart, inlay.chart.nodes["triangle"]
        counts = np.diff(chart.bounds)[triangles]
        found.append(np.c_[chart.sheets.repeat(counts), first + chart.cells[spans(chart.bounds[triangles], counts)]])
    return np.concatenate(found)


def _uncut(live: LiveFloor, still: Chart) -> tuple[np.ndarray, np.ndarray]:
    """The triangles of the decks, and of the still cells that are gone; and the assembly's cell of each."""
    assembly, decks = live.assembly, outline_of(live.assembly.yard.piece)
    sheets, is_up = still.numbers[still.outline.cells], assembly.is_up[decks.cells]
    is_gone = (sheets != NONE) & ~live.zoned.is_alive[sheets]
    matrices = assembly.decks["outward"][assembly.yard.decks[decks.cells[is_up]]]
    triangles = np.concatenate([still.outline.triangles[is_gone], moved(matrices[:, None], decks.triangles[is_up])])
    return triangles, np.r_[sheets[is_gone], assembly.first_deck + decks.cells[is_up]]
