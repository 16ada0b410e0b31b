"""Finds where people stand to look at an object, or to stop at an empty or in an area."""

import numpy as np
import shapely

from ...directions import Thing
from ...draws import uniform
from ...floor.cells import NONE
from ...jit import Rows
from ...paths import Ends
from ..footing import Footing, along, clear_of, heading, is_blocked
from ..room import is_in_doorway
from ..slots import new_slots

ROOM = 0.42  # m round each spot
PITCH = 1.1  # m from one spot to the next
VIEWING = 1.1, 4.0  # m: the least and the most from which an object is seen best; between them, as far as it is large
ROWS = 0, 1.0, 2.0  # m further back
CLOSE, CLOSE_PENALTY = 0.7, 2.0  # m from the object of one who has no room to stand back, and what that costs
BACK_PENALTY, ASIDE_PENALTY = 2.5, 3.0  # m for each metre further back, and for each radian off a picture's normal
SCATTER, WHIM = 0.14, 1.2  # m by which a spot strays, and by which its penalty does
THIN = 0.25  # a picture is no deeper than this share of its width
WIDEST_VIEW = np.radians(52)  # off its normal
GROUNDED = 0.4  # m over the floor up to which an empty or a flat mesh is a place, and nothing to look at
FLAT = 0.15  # m
HIGHEST = 12.0  # m over the floor up to which something is looked at
EYES = 1.55  # m
CHEST = 1.2  # m: a line of sight runs level, at the object's middle or this high
SIGHT, SHORT = 0.024, 0.008  # m: its width, and how far short of the object it ends
STOP_RADIUS = 3.0  # m round an empty within which people stop
MOST_SPOTS = 2000  # in an area
SHIFT = 0.2  # m by which a spot may be moved off a wall
DETAILS = np.array([(0, 0), (-0.6, 0.5), (0.6, 0.3), (-0.4, -0.4), (0.5, -0.5), (0.1, 0.7)])  # across and up, in halves


def exhibit_slots(thing: Thing, footing: Footing) -> Rows:
    """The best first."""
    points = thing.points - footing.piece.origin
    is_place = is_a_place(thing, footing)
    slots = _stops(thing, points, footing) if is_place else _views(points, footing)
    slots = slots[np.argsort(slots["penalty"], kind="stable")]
    slots = slots[clear_of(slots["spot"], ROOM, slots["spot"][:0], 0)]
    if len(slots):
        is_open = ~is_in_doorway(footing, Ends(slots["cell"], slots["spot"]), along(slots["facing"]))
        is_open[0] |= is_place or not is_open.any()  # the very spot that was asked for, or the only way to see it
        slots = slots[is_open]
        slots["penalty"] -= slots["penalty"][0]
    slots["claim"] = slots["spot"]
    return slots


def is_a_place(thing: Thing, footing: Footing) -> bool:
    """Whether it is an empty or a flat mesh that lies on the floor."""
    points = thing.points - footing.piece.origin
    probes = np.r_[points[:: len(points) // 16 + 1], points.mean(axis=0)[None]]
    return np.ptp(points[:, 2]) < FLAT and bool((footing.under(probes, -GROUNDED, GROUNDED).cells != NONE).any())


def details_of(thing: Thing) -> np.ndarray:
    """(K, 3) points over an object's face, in the world."""
    points = thing.points
    middle, across, _ = axes_of(points)
    low, high = points[:, 2].min(), points[:, 2].max()
    return np.c_[middle + DETAILS[:, :1] * across, (low + high + DETAILS[:, 1] * (high - low)) / 2]


def hull_of(points: np.ndarray) -> shapely.Geometry:
    """In plan. One line through the points is far quicker to make than a geometry for each."""
    return shapely.linestrings(np.r_[points[:1, :2], points[:, :2]]).convex_hull


def axes_of(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In plan, the middle of the least rectangle round some points, and half of its long and of its short side."""
    hull = hull_of(points).buffer(1e-4, cap_style="square", join_style="mitre")
    corners = shapely.get_coordinates(hull.oriented_envelope)
    short, long = sorted(np.diff(corners[:3], axis=0) / 2, key=lambda side: float(np.hypot(*side)))
    return corners[:4].mean(axis=0), long, short


def _views(points: np.ndarray, footing: Footing) -> Rows:
    hull, (middle, long, short) = hull_of(points), axes_of(points)
    low, high, width = points[:, 2].min(), points[:, 2].max(), 2 * np.hypot(*long)
    best = np.clip(max(high - low, min(width, 2 * (high - low))), *VIEWING)
    rows = [(best + back, BACK_PENALTY * back) for back in ROWS] + [(CLOSE, CLOSE_PENALTY + BACK_PENALTY * ROWS[1])]
    rings = [_ring(hull, distance) for distance, _ in rows]
    wanted = _scattered(np.concatenate(rings))
    penalties = np.repeat([row[1] for row in rows], [len(ring) for ring in rings]) + WHIM * uniform(
        np.arange(len(wanted))
    )
    nearest = shapely.get_coordinates(shapely.shortest_line(shapely.points(wanted), hull))[1::2]
    aims = nearest + (middle - nearest) * np.minimum(1, best / (np.hypot(*(middle - nearest).T) + 1e-9))[:, None]
    slots = new_slots(np.c_[aims, np.full(len(aims), (low + high) / 2)], heading(aims - wanted), ROOM)
    slots["cell"], slots["spot"] = footing.under(np.c_[wanted, np.full(len(wanted), low)], -1.0, HIGHEST)
    is_good = (slots["cell"] != NONE) & (np.hypot(*(slots["spot"][:, :2] - wanted).T) < SHIFT)
    if np.hypot(*short) < THIN * np.hypot(*long):
        aside = np.arccos(np.minimum(np.abs(np.sin(slots["facing"] - heading(long))), 1))
        is_good, penalties = is_good & (aside < WIDEST_VIEW), penalties + ASIDE_PENALTY * aside
    slots["penalty"] = penalties
    slots, nearest = slots[is_good], nearest[is_good]
    eyes = np.c_[slots["spot"][:, :2], np.maximum(slots["point"][:, 2], slots["spot"][:, 2] + CHEST)]
    ends = np.c_[nearest, eyes[:, 2]] - SHORT * along(heading(nearest - eyes[:, :2]))
    return slots[~is_blocked(footing.floor.solids, eyes, ends, SIGHT, SIGHT)] if len(slots) else slots


def _ring(hull: shapely.Geometry, distance: float) -> np.ndarray:
    """Closer together than people stand, so that the best are kept."""
    ring = hull.buffer(distance).exterior
    count = int(3 * ring.length / PITCH)
    return shapely.get_coordinates(shapely.line_interpolate_point(ring, np.arange(count) / count, normalized=True))


def _scattered(points: np.ndarray) -> np.ndarray:
    """(N, 2) points out of their rank and file."""
    return points + SCATTER * (2 * uniform(np.arange(len(points))[:, None], np.arange(2)) - 1)


def _stops(thing: Thing, points: np.ndarray, footing: Footing) -> Rows:
    """Round an empty, facing as it does, or all over an area, facing its middle."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    disc = shapely.Point(middle[:2]).buffer(STOP_RADIUS)
    area = (
        shapely.union_all(shapely.convex_hull(shapely.multipoints(points.reshape(-1, 3, 3)))) if thing.shapes else disc
    )
    wanted = _lattice(area, middle)
    places = footing.under(wanted, -GROUNDED, GROUNDED)
    gaps = np.hypot(*(wanted - middle)[:, :2].T)
    is_good = (places.cells != NONE) & ((np.hypot(*(places.points - wanted)[:, :2].T) < SHIFT) | (gaps < PITCH / 2))
    facings = heading(middle - wanted) if thing.shapes else np.full(len(wanted), thing.facing)
    if not thing.shapes:
        is_good &= footing.free_share(places, footing.standing(middle[None]).points.repeat(len(wanted), 0)) == 1
    slots = new_slots(places.points + 3 * along(facings) + [0, 0, EYES], facings, ROOM)
    slots["cell"], slots["spot"] = places
    slots["penalty"] = gaps * (1 if thing.shapes else BACK_PENALTY)
    return slots[is_good]


def _lattice(area: shapely.Geometry, middle: np.ndarray) -> np.ndarray:
    """(N, 3) points evenly over an area, and one point that is in it however small it is."""
    west, south, east, north = area.bounds
    pitch = max(PITCH, np.sqrt((east - west) * (north - south) / MOST_SPOTS))
    columns, lines = (np.arange(-half, half + 1) for half in (int((east - west) / pitch), int((north - south) / pitch)))
    xs, ys = middle[0] + pitch * (columns + lines[:, None] % 2 / 2), middle[1] + pitch * 0.87 * lines[:, None]
    xs, ys = (values.ravel() for values in np.broadcast_arrays(xs, ys))
    points = np.r_[middle[None, :2], _scattered(np.c_[xs, ys])]
    inside = np.r_[points[shapely.contains_xy(area, *points.T)], shapely.get_coordinates(area.point_on_surface())]
    return np.c_[inside, np.full(len(inside), middle[2])]
