"""Finds where a herd's start and its trough fit on ground that is not flat. Points are in metres, in world space."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from mathutils.bvhtree import BVHTree

from ..sim.areas import plan_areas
from ..sim.layout import Place
from .read.places import probes_on

if TYPE_CHECKING:
    from ..sim.navigation import Floor

TILE = 0.75  # m; the side of a face of a draped start
FLAT = 0.25  # m of rise and fall over which a start is one flat face
_MOST_CUTS = 64  # along a start's side
_SPREAD = 4  # times its side that a start may stretch, to find enough floor
_SAMPLES = 4000
_MOST_RANGES = 64  # that are measured
_SOURCE_TRIANGLES = 16
_SEARCH = 40.0  # m beyond the wished distance that level ground is looked for
_SHORTLIST = 400
_GOLDEN_TURN = np.pi * (3 - np.sqrt(5))
_HEADINGS = np.arange(12) * np.pi / 12
_APRON = 1.5  # m round a trough for those who drink or pass
_DETOUR = 100.0  # m off the wished distance that are as bad as a metre of unevenness
_CRAMPED = 1.0  # m of unevenness that are as bad as no apron
_TILT = 0.1  # share of the apron's rise and fall that counts as unevenness
_BURIED = 10.0  # m of unevenness that are as bad as no floor under it


class Drape(NamedTuple):
    middle: np.ndarray  # (3,)
    vertices: np.ndarray  # (V, 3) from the middle
    faces: np.ndarray  # (F, 4)
    is_flat_square: bool


class HomeRange(NamedTuple):
    spots: np.ndarray  # (N, 3) spread evenly over it
    corners: np.ndarray  # (T, 3, 3) of the islands that it is on
    area: float  # m²


def seen_from_above(corners: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(N, 3) the highest points of (T, 3, 3) triangles over or under some points, and their normals; else NaN."""
    low, top = corners.min(axis=(0, 1)), np.ptp(corners[..., 2]) + 1
    tree = BVHTree.FromPolygons(
        (corners - low).reshape(-1, 3).tolist(), np.arange(3 * len(corners)).reshape(-1, 3).tolist()
    )
    hits, normals = np.full((2, len(points), 3), np.nan)
    for index, (x, y) in enumerate((points[:, :2] - low[:2]).tolist()):
        hit, normal, *_ = tree.ray_cast((x, y, top), (0, 0, -1))
        if hit is not None:
            hits[index], normals[index] = low + hit, normal
    return hits, normals


def _joined(floor: "Floor", point: np.ndarray, spots: np.ndarray) -> np.ndarray:
    """Whether the body gets from a point to each spot, and back. A spot may be NaN."""
    is_joined = np.isfinite(spots).all(axis=1)
    there, here = spots[is_joined], np.tile(point, (is_joined.sum(), 1))
    is_joined[is_joined] = floor.reaches(here, there) & floor.reaches(there, here)
    return is_joined


def home_range(floor: "Floor", area: float, near: np.ndarray | None) -> HomeRange:
    """The largest floor that is connected for the body, or the nearest to a point that has the area."""
    outline, generator = floor.world.outline(), np.random.default_rng(0)
    corners, areas = outline.triangles + floor.world.origin, np.abs(plan_areas(outline.triangles))
    picks = generator.choice(len(areas), _SAMPLES, p=areas / areas.sum())
    spots = np.einsum("nk,nkd->nd", generator.dirichlet(np.ones(3), _SAMPLES), corners[picks])
    ranges, left = list[np.ndarray](), np.argsort(-np.nan_to_num(floor.wall_distance(spots, _APRON)), kind="stable")
    while len(left) and len(ranges) < _MOST_RANGES:
        is_joined = _joined(floor, spots[left[0]], spots[left])
        is_joined[0] = True
        ranges.append(left[is_joined])
        left = left[~is_joined]
    rows = max(ranges, key=len)
    if near is not None:
        roomy = [one for one in ranges if len(one) >= min(len(rows), _SAMPLES * area / areas.sum())]
        rows = min(roomy, key=lambda one: np.linalg.norm(spots[one] - near, axis=1).min())
    islands = floor.world.subdivision.cells["island"][outline.cells]
    return HomeRange(spots[rows], corners[np.isin(islands, islands[picks[rows]])], areas.sum() * len(rows) / _SAMPLES)


def nearest_spot(floor: "Floor", home: HomeRange, point: np.ndarray) -> np.ndarray:
    """The floor right over or under a point, if it is of the range, and else the nearest spot that is."""
    spots, under = home.spots, seen_from_above(home.corners, point[None])[0]
    return under[0] if _joined(floor, spots[0], under)[0] else spots[np.linalg.norm(spots - point, axis=1).argmin()]


def drape(floor: "Floor", corners: np.ndarray, middle: np.ndarray, side: float) -> Drape:
    """The tiles of floor that are nearest the middle and joined to it, as many as make a square of that side."""
    cuts = min(2 * int(np.ceil(side / TILE / 2)), _MOST_CUTS)
    count = _SPREAD * cuts + 1
    steps = (np.arange(count) - count // 2) * side / cuts
    plan = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    points = seen_from_above(corners, middle[:2] + plan)[0]
    firsts = np.arange(count**2).reshape(count, count)[:-1, :-1].ravel()
    faces = firsts[:, None] + (0, 1, count + 1, count)
    faces = faces[np.argsort(np.abs(plan[faces].mean(axis=1)).max(axis=1), kind="stable")]
    is_floor = _joined(floor, middle, points)[faces].all(axis=1)
    used, numbers = np.unique(faces[is_floor][: cuts**2], return_inverse=True)
    vertices = np.c_[plan[used], points[used, 2] - middle[2]]
    is_flat_square = not len(used) or (is_floor[: cuts**2].all() and np.ptp(vertices[:, 2]) < FLAT)
    return Drape(middle, vertices, numbers.reshape(-1, 4), bool(is_flat_square))


def level_spot(
    floor: "Floor", ground: np.ndarray, source: Place, reach: float, size: tuple[float, float], taken: np.ndarray
) -> tuple[np.ndarray, float] | None:
    """The middle and the heading of a rectangle on the ground: level, with room round it, and a walk from a source.

    It is about `reach` from the source's middle, and clear of the (K, 2) points that are taken.
    """
    if (home := _foothold(floor, source)) is None:
        return None
    numbers = np.arange(_SAMPLES)
    disc = (reach + _SEARCH) * numbers / _SAMPLES * np.exp(1j * _GOLDEN_TURN * numbers)  # denser near the source
    spots, normals = seen_from_above(ground, source.point[:2] + np.c_[disc.real, disc.imag])
    is_free = (np.linalg.norm(spots[:, None, :2] - taken, axis=2) > size[0] + _APRON).all(axis=1)
    if not len(rows := np.flatnonzero(is_free & _joined(floor, home, spots))):
        return None
    spots, detours = spots[rows], np.abs(np.abs(disc[rows]) - reach) / _DETOUR
    cramps = 1 - np.nan_to_num(floor.wall_distance(spots, _APRON)) / _APRON
    best = np.argsort(detours + np.linalg.norm(normals[rows, :2], axis=1) + _CRAMPED * cramps)[:_SHORTLIST]
    costs, lifts = _unfitness(floor, spots[best], size)
    row, heading = np.unravel_index((costs + detours[best, None]).argmin(), costs.shape)
    return spots[best[row]] + (0, 0, lifts[row, heading]), float(_HEADINGS[heading])


def _foothold(floor: "Floor", source: Place) -> np.ndarray | None:
    """A spot of the floor under a source, where most of it is."""
    from ..sim.casting.places import dropped  # numba takes a second to import

    probes = probes_on(source.triangles, _SOURCE_TRIANGLES) if len(source.triangles) else source.point[None]
    spots = dropped(floor, floor.local(probes)).points + floor.world.origin
    return max(spots[np.isfinite(spots[:, 2])], key=lambda spot: _joined(floor, spot, spots).sum(), default=None)


def _unfitness(floor: "Floor", spots: np.ndarray, size: tuple[float, float]) -> tuple[np.ndarray, np.ndarray]:
    """(N, headings) the metres of rise and fall under a rectangle, with more for the floor that it lacks.

    Also how far over each spot the height is that lies halfway between the highest and the lowest under it.
    """
    along, across = np.linspace(-0.5, 0.5, 5) * size[0], np.array([-0.5j, 0.5j]) * size[1]
    base = np.add.outer(along, across).ravel()
    apron = np.r_[base + 1j * _APRON * np.sign(base.imag), along[0] - _APRON, along[-1] + _APRON]
    offsets = np.outer(np.exp(1j * _HEADINGS), np.r_[base, apron])
    points = spots[:, None, None] + np.stack([offsets.real, offsets.imag, 0 * offsets.real], axis=-1)
    local = floor.local(points.reshape(-1, 3))
    rises = (floor.world.drop(local, _APRON, _APRON)[1] - local[:, 2]).reshape(points.shape[:-1])
    under, around = np.split(rises, [len(base)], axis=2)
    low, high = np.nan_to_num(under).min(axis=2), np.nan_to_num(under).max(axis=2)
    uneven = high - low + _TILT * np.ptp(np.nan_to_num(around), axis=2)
    lacking = _BURIED * np.isnan(under).mean(axis=2) + _CRAMPED * np.isnan(around).mean(axis=2)
    return uneven + lacking, (low + high) / 2
