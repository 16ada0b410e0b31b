"""Drops from ledges and jumps over gaps."""

from typing import NamedTuple

import numpy as np

from ..areas import cross
from ..floor import Piece
from ..floor.arrays import distinct, dot
from ..floor.cells import NONE
from ..floor.tolerances import FLAT
from ..floor.tree import Tree, boxes_around, pairs
from ..jit import Rows
from ..paths import Ends, select
from ..paths.links import Kind
from ..settings import BodySettings
from .courses import GRAZE, Solids, Sweeps, courses_of
from .ledges import FACING, Sites, Walls, fitted, lips_on, stepped_back
from .timing import rows_of
from .walks import has_short_walk

LANDINGS = (0.15, 0.4)  # m between a ledge and the back of a body that has dropped from it, in order of choice
BEYOND = 0.08  # m past a lip, where the ground must have ended
TUCK = 0.1  # m that the feet are drawn up in the air
SEGMENTS = 6  # of a jump's course
IN_GAP = np.linspace(0.1, 0.9, 5)  # the shares of a gap at which ground is looked for; one may have some
COLUMN = ((0.92, 0.38), (0.7, 0.7), (0.38, 0.92))  # boxes that fill a disc: half the length and width, in radii


class Setting(NamedTuple):
    """A body and what it moves in."""

    piece: Piece
    solids: Solids
    body: BodySettings


class Found(NamedTuple):
    """Links that a body gets through, at most one from each site, in the sites' order."""

    sites: np.ndarray
    rows: Rows


def drops_from(setting: Setting, sites: Sites) -> Found:
    piece, _, body = setting
    starts = stepped_back(piece, sites.lips, sites.outward, body.radius)
    waiting, found = np.flatnonzero(starts.cells != NONE), []
    for landing in LANDINGS:
        lips, outward = sites.lips.points[waiting], sites.outward[waiting]
        ends = _landings(piece, lips + (body.radius + landing) * outward, body)
        depths = lips[:, 2] - ends.points[:, 2]
        good = (ends.cells != NONE) & (depths > body.step_down + FLAT) & (depths <= body.deepest_drop + FLAT)
        good &= dot(ends.points - lips, outward) >= body.radius
        rows = rows_of(Kind.DROP, select(starts, waiting[good]), select(ends, good))
        drops = _needed(setting, Found(waiting[good], rows))
        found.append(_kept(drops, _can_fall(setting, sites.take(drops.sites), drops.rows)))
        waiting = np.setdiff1d(waiting, found[-1].sites)
    return _firsts(Found(*(np.concatenate(column, dtype=column[0].dtype) for column in zip(*found, strict=True))))


def _landings(piece: Piece, spots: np.ndarray, body: BodySettings) -> Ends:
    cells, _ = piece.drop(spots, 0.0, body.deepest_drop + FLAT)
    return fitted(piece, Ends(cells, spots), body.radius)


def _can_fall(setting: Setting, sites: Sites, rows: Rows) -> np.ndarray:
    """Whether the ground really ends at each lip, and the way out over it and down from there is clear."""
    piece, solids, body = setting
    starts, ends, links, lips = rows["start"], rows["end"], np.arange(len(rows)), sites.lips.points
    tops, step = np.maximum(starts[:, 2], lips[:, 2]), piece.settings.step
    heads = tops + body.height
    blocked = solids.has_ground(lips + BEYOND * sites.outward, lips[:, 2] - step, lips[:, 2] + step, body.slope)
    blocked |= solids.blocks(Sweeps(links, starts, ends, body.radius, tops, tops + TUCK, heads), len(rows))
    knees = ends[:, 2] + max(step, body.radius * np.tan(body.slope))
    for length, width in body.radius * np.array(COLUMN):
        half = (length - GRAZE) * sites.outward
        blocked |= solids.blocks(Sweeps(links, ends - half, ends + half, width, knees, knees, heads), len(rows))
    return ~blocked


def jump_rise(body: BodySettings) -> float:
    """How much higher than its near side the far side of a jump may be."""
    return min(max(body.step_up, body.height / 4), body.widest_gap)


def jumps_from(setting: Setting, walls: Walls, tree: Tree, sites: Sites) -> Found:
    """`tree` holds the walls' boxes."""
    piece, _, body = setting
    starts = stepped_back(piece, sites.lips, sites.outward, body.radius)
    which, others, shares = _far_sides(walls, tree, sites, np.flatnonzero(starts.cells != NONE), body)
    near, far = sites.lips.points[which], lips_on(piece, walls, others, shares)
    rises = far.points[:, 2] - near[:, 2]
    good = (rises <= jump_rise(body) + FLAT) & (-rises <= max(body.deepest_drop, jump_rise(body)) + FLAT)
    ends = stepped_back(piece, far, walls.outward[others], body.radius)
    good &= ends.cells != NONE
    good[good] = _is_gap(setting, near[good], far.points[good])
    rows = rows_of(Kind.JUMP, select(starts, which[good]), select(ends, good))
    rows["two_way"] = -rises[good] <= jump_rise(body) + FLAT
    jumps = _needed(setting, Found(which[good], rows))
    return _firsts(_kept(jumps, _can_fly(setting, jumps.rows)))


def _far_sides(
    walls: Walls, tree: Tree, sites: Sites, chosen: np.ndarray, body: BodySettings
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sites, the walls that face them straight ahead, and the shares along those walls; the nearest come first."""
    lips, outward, reach = sites.lips.points[chosen], sites.outward[chosen], body.widest_gap + GRAZE
    rise = jump_rise(body) + FLAT
    boxes = boxes_around(lips, lips + reach * outward).swept(0.0, -max(body.deepest_drop + FLAT, rise), rise)
    which, others = pairs(tree, boxes)
    facing = dot(outward[which], walls.outward[others]) < FACING
    which, others = which[facing], others[facing]
    offsets, turns = walls.starts[others] - lips[which], cross(outward[which], walls.runs[others])
    gaps, shares = cross(offsets, walls.runs[others]) / turns, cross(offsets, outward[which]) / turns
    met = np.flatnonzero((gaps > 2 * GRAZE) & (gaps <= reach) & (shares >= 0) & (shares <= 1))
    met = met[np.argsort(gaps[met], kind="stable")]
    return chosen[which[met]], others[met], shares[met]


def _is_gap(setting: Setting, near: np.ndarray, far: np.ndarray) -> np.ndarray:
    """Whether there is no ground between two lips that a body would be walking on, were it allowed to."""
    points = (near[:, None] + IN_GAP[:, None] * (far - near)[:, None]).reshape(-1, 3)
    lows, highs = boxes_around(near, far).grown(setting.piece.settings.step)
    heights = (side[:, 2].repeat(len(IN_GAP)) for side in (lows, highs))
    ground = setting.solids.has_ground(points, next(heights), next(heights), setting.body.slope)
    return ground.reshape(-1, len(IN_GAP)).sum(axis=1) <= 1


def _can_fly(setting: Setting, rows: Rows) -> np.ndarray:
    body, points = setting.body, courses_of(rows, SEGMENTS + 1)
    starts, ends = points[:, :-1].reshape(-1, 3), points[:, 1:].reshape(-1, 3)
    links, (lows, highs) = np.arange(len(rows)).repeat(SEGMENTS), boxes_around(starts, ends)
    feet = np.minimum(lows[:, 2], np.maximum(rows["start"], rows["end"])[links, 2])  # railings are not hurdled
    sweeps = Sweeps(links, starts, ends, body.radius, feet, feet + TUCK, highs[:, 2] + body.height)
    return ~setting.solids.blocks(sweeps, len(rows))


def _needed(setting: Setting, found: Found) -> Found:
    piece, rows = setting.piece, found.rows
    starts, ends = (piece.subdivision.cells["plain"][rows[side]] for side in ("start_cell", "end_cell"))
    return _kept(found, ~has_short_walk(piece.plain, starts, ends, rows, setting.body.radius))


def _kept(found: Found, which: np.ndarray) -> Found:
    return Found(found.sites[which], found.rows[which])


def _firsts(found: Found) -> Found:
    firsts = distinct(found.sites)[1]
    return _kept(found, firsts[np.argsort(found.sites[firsts])])
