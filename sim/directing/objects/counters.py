"""Finds the heads of lines: where people are served at a counter, and where they open a door."""

import numpy as np
import shapely

from ...areas import plan_areas
from ...directions import Thing
from ...floor.cells import NONE
from ...jit import Rows
from ...paths import Ends
from ..footing import Footing, along, clear_of, heading
from ..slots import new_slots
from .exhibits import axes_of, hull_of

GAP = 0.42  # m from a counter to one who is served
DOOR_GAP = 0.55  # m from a door to one who opens it
PITCH, LEAST_PITCH = 1.5, 0.8  # m between service places: as they come, and when more are asked for
OUTLINE = 0.08  # m within which a side counts as straight
MOST_FACES = 2000  # that make up an outline
DEPTH = 3.0  # m of open floor that make a side as good as any
DEPTH_WORTH, LENGTH_WORTH, HOME_WORTH = 4.0, 2.0, 0.7  # what makes a side the front
FLOOR = -0.5, 2.0  # m under an object's lowest point between which people stand
SHIFT = 0.25  # m by which a place may be moved off a wall
HANDLE = 1.05  # m over the floor
PAST = 1.7  # m beyond a door at which one is through it


def service_slots(thing: Thing, footing: Footing) -> Rows:
    """Along its front: the long side with open floor that faces the crowd. If more are asked for, along others."""
    points = thing.points - footing.piece.origin
    if not thing.shapes:
        return standing_slots(points, np.array([thing.facing]), footing)
    wanted, found = thing.info.count if thing.info else 0, new_slots(points[:0], points[:0, 0], 0)
    for start, end in _sides(points, footing):
        length = np.linalg.norm(end - start)
        count = min(wanted - len(found), int(length / LEAST_PITCH)) if wanted else int(length / PITCH)
        more = _along_side(start, end, (np.arange(max(count, 1)) + 0.5) / max(count, 1), footing)
        found = np.concatenate([found, more[clear_of(more["spot"], 0.35, found["spot"], 0.35)]])
        if len(found) >= max(wanted, 1):
            break
    found["point"][:, 2] = np.minimum(points[:, 2].max(), found["spot"][:, 2] + HANDLE + 0.15)
    return found


def door_slots(thing: Thing, footing: Footing) -> Rows:
    """One on each side of a shut door, or of an empty that points through a doorway."""
    points = thing.points - footing.piece.origin
    middle, long, short = axes_of(points)
    facings = (heading(long) + np.pi / 2 if thing.shapes else thing.facing) + np.array([0, np.pi])
    faces = np.r_[middle, points[:, 2].min()] - np.hypot(*short) * along(facings)
    slots = standing_slots(faces - DOOR_GAP * along(facings), facings, footing)
    slots["point"] = slots["spot"] + DOOR_GAP * along(slots["facing"]) + [0, 0, HANDLE]
    return slots


def past_doors(slots: Rows, footing: Footing) -> Rows:
    """Where those who open doors have gone through them. It is their own spot where there is no way through."""
    past = slots.copy()
    past["cell"], past["spot"] = footing.toward(
        Ends(slots["cell"], slots["spot"]), (DOOR_GAP + PAST) * along(slots["facing"])
    )
    return past


def standing_slots(spots: np.ndarray, facings: np.ndarray, footing: Footing) -> Rows:
    """On the floor under some points, for those at which there is room to stand."""
    slots = new_slots(spots, facings, 0)
    slots["cell"], slots["spot"] = footing.under(spots, *FLOOR)
    slots["claim"], slots["point"] = slots["spot"], slots["spot"] + GAP * along(facings) + [0, 0, HANDLE]
    return slots[(slots["cell"] != NONE) & (np.hypot(*(slots["spot"] - spots)[:, :2].T) < SHIFT + footing.radius)]


def _along_side(start: np.ndarray, end: np.ndarray, shares: np.ndarray, footing: Footing) -> Rows:
    facings = np.full(len(shares), heading(end - start) + np.pi / 2)
    gap = max(GAP, footing.radius + 0.1)
    return standing_slots(start + shares[:, None] * (end - start) - gap * along(facings), facings, footing)


def _sides(points: np.ndarray, footing: Footing) -> np.ndarray:
    """(S, 2, 3) the ends of the sides of an outline, counter-clockwise, with the likeliest front first."""
    corners = points.reshape(-1, 3, 3)
    areas = np.abs(plan_areas(corners))
    largest = np.argsort(-areas, kind="stable")[:MOST_FACES]
    whole = shapely.union_all(shapely.polygons(corners[largest[areas[largest] > 1e-6], :, :2]), grid_size=1e-4)
    if whole.geom_type != "Polygon" or whole.is_empty:  # a sheet, or several parts
        whole = hull_of(points).buffer(0.01, cap_style="square", join_style="mitre")
    ring = np.array(shapely.geometry.polygon.orient(whole.simplify(OUTLINE)).exterior.coords)
    ring = np.c_[ring, np.full(len(ring), points[:, 2].min())]
    ways, middles = np.diff(ring, axis=0), (ring[1:] + ring[:-1]) / 2
    lengths, outward = np.linalg.norm(ways, axis=1), along(heading(ways) - np.pi / 2)
    places = footing.under(middles + GAP * outward, *FLOOR)
    depths = np.nan_to_num(footing.free_share(places, places.points + DEPTH * outward)) * (places.cells != NONE)
    homeward = (along(heading(footing.home - middles)) * outward).sum(axis=1)
    worths = DEPTH_WORTH * depths + LENGTH_WORTH * lengths / lengths.max() + HOME_WORTH * homeward
    return np.stack([ring[:-1], ring[1:]], axis=1)[np.argsort(-worths.round(3), kind="stable")]
