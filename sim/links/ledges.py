"""Places along the floor's ledges from which a link may start."""

from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.arrays import any_of, cycles, dot, least, most, owners_of, spans
from ..floor.cells import NONE, Subdivision
from ..floor.tree import Boxes, boxes_around, boxes_of, pair_batches, tree_of
from ..paths import Ends, select
from ..paths.sight import fit_bodies, new_probe, ray_casts

CORNER = np.cos(np.radians(40))  # a sharper turn starts another ledge
FACING = -np.cos(np.radians(50))  # of two outward directions, when a jump can join their walls
INSET = 0.002  # m from a wall to a point that is safely in its cell


class Walls(NamedTuple):
    """The floor's walls and ledges, in order round each of its outlines."""

    starts: np.ndarray  # (W, 3) m, at height 0
    runs: np.ndarray  # (W, 3) m, to the end
    outward: np.ndarray  # (W, 3) level unit vectors
    cells: np.ndarray
    ledges: np.ndarray  # (W,) the same number along a stretch with no corner
    boxes: Boxes


class Sites(NamedTuple):
    """Points on ledges, in order along each."""

    lips: Ends
    outward: np.ndarray  # (S, 3)
    ledges: np.ndarray
    numbers: np.ndarray  # (S,) one more for the next site along
    lengths: np.ndarray  # (S,) m of ledge that each stands for

    def take(self, which: np.ndarray | slice) -> "Sites":
        return Sites(select(self.lips, which), *(column[which] for column in self[1:]))


def ground_boxes(piece: Piece) -> Boxes:
    """A box round each of the atlas's triangles."""
    boxes, planes = boxes_of(piece.atlas.corners), piece.relief.planes[piece.atlas.patches]
    boxes.lows[:, 2], boxes.highs[:, 2] = planes["low"], planes["high"]
    return boxes


def walls_of(piece: Piece, ground: Boxes) -> Walls:
    cells, edges = piece.subdivision
    order, counts = cycles(_next_walls(piece.subdivision))
    walls, homes = edges[order], piece.subdivision.homes()[order].astype(np.int32)
    starts, ends = (np.c_[walls[f"{end}x"], walls[f"{end}y"], np.zeros(len(walls))] for end in "ab")
    outward = np.cross(ends - starts, (0, 0, 1)) / walls["width"][:, None]
    turns = (dot(outward, np.roll(outward, 1, axis=0)) < CORNER) | any_of(np.cumsum(counts) - counts, len(walls))
    boxes, under = boxes_around(starts, ends), ground.take(owners_of(np.diff(piece.atlas.bounds)))
    for side, extreme, heights in zip(boxes, (least, most), under, strict=True):
        uneven = extreme(piece.atlas.cells, heights[:, 2], len(cells))
        side[:, 2] = np.where(np.isnan(cells["level"]), uneven, cells["level"])[homes]
    return Walls(starts, ends - starts, outward, homes, np.cumsum(turns), boxes)


def _next_walls(subdivision: Subdivision) -> np.ndarray:
    """For each wall, the one that starts where it ends; NONE for a portal."""
    cells, edges = subdivision
    following = np.arange(1, len(edges) + 1)
    following[cells["end"] - 1] = cells["first"]
    twins = edges["twin"]
    found = np.where(twins == NONE, following, NONE)
    turning = np.flatnonzero(twins == NONE)
    while len(turning := turning[twins[found[turning]] != NONE]):
        found[turning] = following[twins[found[turning]]]
    return found


def beside_ground(walls: Walls, ground: Boxes, reach: float, lowest: float, highest: float) -> np.ndarray:
    """Whether each wall may have floor within reach, between two heights above it."""
    near = np.zeros(len(walls.cells), bool)
    for _, which, _ in pair_batches(tree_of(ground), walls.boxes.swept(reach, lowest, highest)):
        near[which] = True
    return near


def facing_walls(walls: Walls, reach: float, lowest: float, highest: float) -> np.ndarray:
    """Whether each wall may face another within reach, between two heights above it."""
    near = np.zeros(len(walls.cells), bool)
    for _, which, others in pair_batches(tree_of(walls.boxes), walls.boxes.swept(reach, lowest, highest)):
        near[which[dot(walls.outward[which], walls.outward[others]) < FACING]] = True
    return near


def sites_of(piece: Piece, walls: Walls, chosen: np.ndarray, pitch: float) -> Sites:
    """Sites at most a pitch apart on the chosen walls."""
    widths = np.hypot(walls.runs[:, 0], walls.runs[:, 1])
    counts = np.ceil(widths / pitch).astype(np.int64)
    firsts, used = np.cumsum(counts) - counts, counts * chosen
    homes, numbers = owners_of(used), spans(firsts, used)
    lips = lips_on(piece, walls, homes, (numbers - firsts[homes] + 0.5) / counts[homes])
    sites = Sites(lips, walls.outward[homes], walls.ledges[homes], numbers, widths[homes] / counts[homes])
    return sites.take(np.isfinite(lips.points[:, 2]))


def lips_on(piece: Piece, walls: Walls, which: np.ndarray, shares: np.ndarray) -> Ends:
    """The points that are a share of the way along walls. The height is NaN where no ground is found."""
    points = walls.starts[which] + shares[:, None] * walls.runs[which] - INSET * walls.outward[which]
    points[:, 2] = piece.heights_in(walls.cells[which], points)
    return Ends(walls.cells[which], points)


def stepped_back(piece: Piece, lips: Ends, outward: np.ndarray, radius: float) -> Ends:
    """Where a body stands at each lip."""
    points = lips.points - radius * outward
    shares, cells = ray_casts(piece.subdivision, lips.cells, lips.points, points)
    return fitted(piece, Ends(np.where(shares == 1, cells, NONE).astype(np.int32), points), radius)


def fitted(piece: Piece, ends: Ends, radius: float) -> Ends:
    """Bodies moved clear of walls, at the height of the floor there. The cell is NONE where one does not fit."""
    cells, points = ends.cells.copy(), ends.points.copy()
    fit_bodies(piece.subdivision, new_probe(piece.subdivision), cells, points, np.full(len(cells), float(radius)))
    fits = cells != NONE
    points[fits, 2] = piece.heights_in(cells[fits], points[fits])
    cells[np.isnan(points[:, 2])] = NONE
    return Ends(cells, points)
