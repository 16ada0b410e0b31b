"""Where on a crowd's floor one stands to be at a point, beside an object, or in an area."""

from typing import NamedTuple

import numpy as np
import shapely

from ...areas import plan_areas, top_of
from ...casting.places import EDGE_NUDGE, HOVER, PILOT, SUNK, Site
from ...directions import Thing
from ...errors import FootfallError
from ...floor.cells import NONE
from ...layout import Place
from ...paths import Ends, select
from ..dealing import nearest_of, party_of
from ..footing import Footing, along, heading, is_blocked, lengths_of
from ..ways import nearest_by_floor

DEPTH = 30.0  # m under a point at which its floor may be
RINGS = 0.35, 0.8, 1.5, 2.5, 4.0  # m, and a body's radius, from what one cannot stand on; the last is the furthest
ROUND = along(np.arange(16) * np.pi / 8)
PITCH, MOST_SIDES = 0.5, 256  # m from one place to the next round an object, and how many there are at most
LEAST_AREA = 1.0  # square metres of floor under a mesh that make it an area
ELBOW_ROOM = 0.5  # m that people in an area like to have between them
CHEST, SIGHT_WIDTH = 1.3, 0.04  # m: the height and the width of the way that must be free to what one stands by
OWN_SIDE = 0.05  # of the way to a place counts against it, so that one stops on the near side


class Venue(NamedTuple):
    spots: Ends  # that the crowd can get to
    is_area: bool  # they are spaced out, to be dealt in turn; otherwise each takes the nearest


def venue_of(thing: Thing, footing: Footing, count: int, keys: tuple[int, ...]) -> Venue:
    """For a mesh that does not move, and so many people."""
    spots = _in_area(thing, footing, count, keys)
    return Venue(spots, True) if spots else Venue(_beside(thing, footing), False)


def nearest_floor(footing: Footing, points: np.ndarray, askers: Ends) -> Ends:
    """The floor under each point, or else about the nearest to it that its asker can get to; cell NONE if none."""
    spots = dropped(footing, points)
    spots.cells[~footing.leads(askers.cells, spots.cells)] = NONE
    for distance in RINGS:
        if len(rows := np.flatnonzero((spots.cells == NONE) & np.isfinite(points[:, 0]))) == 0:
            break
        each = np.repeat(rows, len(ROUND))
        tried = dropped(footing, (points[rows, None] + (footing.radius + distance) * ROUND).reshape(-1, 3))
        costs = lengths_of(tried.points - points[each])
        costs += OWN_SIDE * lengths_of(tried.points - askers.points[each])
        costs[~footing.leads(askers.cells[each], tried.cells)] = np.inf
        best = costs.reshape(len(rows), -1).argmin(axis=1) + len(ROUND) * np.arange(len(rows))
        is_found = np.isfinite(costs[best])
        spots.cells[rows[is_found]], spots.points[rows[is_found]] = select(tried, best[is_found])
    return spots


def nearest_among(places: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For each point, an index into some places."""
    askers, offers = (
        party_of(np.zeros(len(own), np.int64), own, np.zeros(len(own)), np.full(len(own), np.inf))
        for own in (points, places)
    )
    return nearest_of(askers, offers)[0]


def nearest_point(footing: Footing, here: Ends, chosen: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For each asker an index into a few points: the nearest by the floor, given the nearest in a straight line."""
    return nearest_by_floor(
        footing,
        here,
        chosen,
        lambda _, places: nearest_among(points, places),
        lambda at, some: nearest_floor(footing, points[some], select(here, at)),
    )


def dropped(footing: Footing, points: np.ndarray) -> Ends:
    """Where a body stands on the floor under each point."""
    cells, places = floor_under(footing, points)
    return footing.fitted(places, cells, places[:, 2])


def floor_under(footing: Footing, points: np.ndarray) -> Ends:
    """Cell NONE, and a height of 0, where there is none."""
    is_there = np.isfinite(points[:, :1])
    cells, places = footing.floor.drop(np.where(is_there, points, 0) + np.array([0, 0, SUNK]), HOVER, DEPTH)
    cells[~is_there[:, 0]] = NONE
    places[cells == NONE, 2] = 0
    return Ends(cells, places)


def _in_area(thing: Thing, footing: Footing, count: int, keys: tuple[int, ...]) -> Ends | None:
    corners = np.concatenate(thing.shapes)
    area = np.abs(plan_areas(top_of(corners))).sum()
    if area < LEAST_AREA:
        return None
    try:
        site = Site(footing.floor, Place(thing.name, thing.track[0], corners), "Area", ELBOW_ROOM, keys, footing.radius)
    except FootfallError:  # no floor is under it
        return None
    if area * footing.is_reached[site.places(np.arange(PILOT), EDGE_NUDGE).cells].sum() < LEAST_AREA * PILOT / 2:
        return None
    return site.spread(lambda places: footing.is_reached[places.cells], count, np.zeros((0, 3)), np.zeros(0))


def _beside(thing: Thing, footing: Footing) -> Ends:
    """The nearest ring of places round an object from which it is in sight; else the nearest ring."""
    points = thing.points - footing.piece.origin
    outline, rings = shapely.multipoints(points[:, :2]).convex_hull, []
    for distance in RINGS:
        ring = outline.buffer(footing.radius + distance).exterior
        count = min(max(int(ring.length / PITCH), len(ROUND)), MOST_SIDES)
        stands = shapely.line_interpolate_point(ring, np.arange(count) / count, normalized=True)
        lines = shapely.get_coordinates(shapely.shortest_line(stands, outline)).reshape(-1, 2, 2)
        spots = dropped(footing, np.c_[lines[:, 0], np.full(count, points[:, 2].min())])
        is_reached = footing.is_reached[spots.cells]
        rings.append(spots := select(spots, is_reached))
        eyes, sides = spots.points + np.array([0, 0, CHEST]), np.c_[lines[is_reached, 1], spots.points[:, 2]]
        ends = sides - 2 * SIGHT_WIDTH * along(heading(sides - eyes))
        if len(eyes) and (is_seen := ~is_blocked(footing.floor.solids, eyes, ends, SIGHT_WIDTH, SIGHT_WIDTH)).any():
            return select(spots, is_seen)
    return next((spots for spots in rings if len(spots.cells)), rings[0])
