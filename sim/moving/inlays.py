"""DyP's local rebuild: the cells that take the place of a knot's, with their own bottlenecks and areas (section 5)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..floor.arrays import least, matches, most
from ..floor.atlas import listed, touches_of
from ..floor.bottlenecks import bottleneck_steps
from ..floor.cells import CELL, EDGE, NONE, Subdivision
from ..floor.decimate import decimate_steps
from ..floor.merge import merged
from ..floor.mesh import Mesh, after, mesh_of
from ..floor.middles import middle_triangles
from ..floor.tolerances import FLAT, UNIT
from ..jit import Rows, kernel
from ..progress import finish
from .assembly import Assembly
from .bridges import bridges_of
from .cuts import Chart, Cut, cells_at, following_of, seams_of
from .fleet import Placing
from .knots import Knot
from .lifting import Joined, in_units, joined_floor
from .shading import Blockers, Shader, blockers_of
from .zoning import zoned_cut

ASTRAY = 4  # units by which rounding may bend a seam
NO_CELLS = Subdivision(np.zeros(0, CELL), np.zeros(0, EDGE))


@dataclass(frozen=True, eq=False)
class Inlay:
    knot: Knot
    plain: Cut
    zoned: Cut  # the very same where the floor has no areas
    chart: Chart
    blockers: Blockers

    @property
    def has_bridges(self) -> bool:
        return bool(len(self.chart.sheets) and self.chart.sheets[0] < 0)

    @cached_property
    def bridges(self) -> np.ndarray:
        """(B, 3, 3) the triangles that are left of them."""
        nodes = self.chart.nodes[self.chart.sheets < 0]
        return np.dstack([self.chart.corners[nodes["triangle"]], nodes["height"][:, None].repeat(3, axis=1)])

    def cells_at(self, sheets: np.ndarray, points: np.ndarray, step: float) -> np.ndarray:
        """The cell of `zoned` at each point of a cell of the knot, or for NONE of a bridge; else NONE."""
        layers = self.plain.subdivision, self.zoned.subdivision
        return cells_at(self.chart, *layers, sheets.astype(np.int64), np.ascontiguousarray(points), step)


def inlay_of(shader: Shader, knot: Knot, placing: Placing) -> Inlay:
    assembly, blockers = shader.assembly, blockers_of(shader.topology, knot.movers, placing)
    bridges = bridges_of(assembly, knot.cells, placing)
    shades, is_firm = shader.shades(knot, bridges, blockers, placing), ~placing.is_loose[blockers.movers]
    joined = joined_floor(assembly, knot.cells, bridges, shades, Blockers(*(column[is_firm] for column in blockers)))
    plain, chart = _plain_cut(assembly, knot, joined)
    is_zoned = assembly.subdivision is not assembly.plain
    return Inlay(knot, plain, zoned_cut(assembly, knot, plain, chart) if is_zoned else plain, chart, blockers)


def _plain_cut(assembly: Assembly, knot: Knot, joined: Joined) -> tuple[Cut, Chart]:
    floor, nodes = joined.floor, joined.nodes[joined.nodes["triangle"] != NONE]
    seams = seams_of(assembly.plain, np.unique(assembly.subdivision.cells["plain"][knot.cells]))
    nodes = nodes[np.argsort(nodes["cell"], kind="stable")]
    sheets = np.ascontiguousarray(nodes["cell"])
    if not len(nodes):
        chart = Chart(floor.corners, nodes, sheets, np.zeros(1, np.int64), sheets)
        return Cut(NO_CELLS, seams, np.full(len(seams), NONE)), chart
    mesh, portals = mesh_of(floor), assembly.plain.edges[seams]
    lines = np.stack([portals[name] for name in ("ax", "ay", "bx", "by")], axis=1).reshape(-1, 2, 2)
    homes = assembly.plain.edges["beyond"][portals["twin"]].astype(np.int64)
    ends = _seam_ends(mesh, nodes, assembly.subdivision.cells, homes, in_units(lines) * UNIT)
    is_sewn, is_kept = (ends != NONE).all(axis=1), np.zeros(len(mesh.vertices), bool)
    is_kept[ends[is_sewn]] = mesh.vertices["is_seam"][ends[is_sewn, 0]] = True
    mesh = finish(decimate_steps(mesh, is_kept))
    mesh.vertices["x"][ends[is_sewn]], mesh.vertices["y"][ends[is_sewn]] = lines[is_sewn].transpose(2, 0, 1)
    mesh.vertices["angle"][is_kept] = 2 * np.pi  # the floor beyond the seam may make a corner of it
    mesh = finish(bottleneck_steps(mesh))
    subdivision, sides = merged(mesh)
    origins, following = mesh.edges["origin"][sides], following_of(subdivision)
    seeds = mesh.vertices["seed"][origins]
    touches = touches_of(floor, subdivision, middle_triangles(floor, subdivision, seeds))
    tops = joined.nodes[floor.patches]
    _set_heights(assembly, subdivision, tops[seeds // 3], following)
    _set_levels(assembly, subdivision, touches.cells[touches.overlaps], tops[touches.triangles[touches.overlaps]])
    sides = matches((origins, origins[following]), (ends[:, 0], ends[:, 1]))
    return Cut(subdivision, seams, sides), Chart(floor.corners, nodes, sheets, *listed(touches, len(tops)))


def _set_heights(assembly: Assembly, subdivision: Subdivision, under: Rows, following: np.ndarray) -> None:
    edges, heights, at = subdivision.edges, under["height"].copy(), np.flatnonzero(under["cell"] >= 0)
    heights[at] = assembly.ground_of(under["cell"][at], np.column_stack([edges["ax"][at], edges["ay"][at]]))
    edges["az"], edges["bz"] = heights, heights[following]


def _set_levels(assembly: Assembly, subdivision: Subdivision, cells: np.ndarray, under: Rows) -> None:
    sheets = np.maximum(under["cell"], 0)
    lows, highs = (np.where(under["cell"] < 0, under["height"], side[sheets]) for side in assembly.extents)
    low, high = least(cells, lows, len(subdivision.cells)), most(cells, highs, len(subdivision.cells))
    subdivision.cells["level"] = np.where(np.abs(high - low) <= FLAT, high, np.nan)


@kernel
def _seam_ends(mesh: Mesh, nodes: Rows, cells: Rows, homes: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """(S, 2) the vertices at the ends of each seam of a plain cell; NONE where no wall of the mesh runs along it."""
    ends, edges, vertices = np.full((len(homes), 2), NONE), mesh.edges, mesh.vertices
    for node in nodes:
        for edge in range(3 * node.triangle, 3 * node.triangle + 3 * (node.cell >= 0)):
            start = vertices[edges[edge].origin]
            home = cells[node.cell].plain
            for seam in range(
                np.searchsorted(homes, home), np.searchsorted(homes, home + 1) * (edges[edge].twin == NONE)
            ):
                (x, y), (end_x, end_y) = lines[seam]
                if start.x != x or start.y != y:
                    continue
                vertex, length = edges[after(edge)].origin, np.hypot(end_x - x, end_y - y)
                for _ in range(len(vertices)):
                    dx, dy = vertices[vertex].x - x, vertices[vertex].y - y
                    if vertices[vertex].x == end_x and vertices[vertex].y == end_y:
                        ends[seam, 0], ends[seam, 1] = edges[edge].origin, vertex
                    if ends[seam, 0] != NONE or abs(dx * (end_y - y) - dy * (end_x - x)) > ASTRAY * UNIT * length:
                        break
                    vertex = vertices[vertex].following
    return ends
