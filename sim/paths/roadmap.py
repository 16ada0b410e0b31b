"""Waypoints on the gates, joined straight across each cell (Lamarche 2003, section 1.2.3.1).

The leaves are the cells, and then the links. Waypoint w is two doors, 2w and 2w + 1, one out of each leaf beside it.
"""

from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.arrays import owners_of, spans
from ..floor.cells import NONE, passable
from ..jit import Rows, helper
from .sight import new_probe, wall_distances
from .strips import without_strips

WAYPOINTS = 3  # on a wide portal
SPACING = 0.5  # m: the least between two waypoints of a portal
# Where costs differ, a detour to a waypoint can change which way is cheapest. So long portals have more of them.
FINE_SPACING = 1.5  # m, or as much more as keeps their number to SPARE
SPARE = 20_000
MOST_WAYPOINTS = 64
CRAMPED = 0.9  # radii: a waypoint that is nearer to a wall is a last resort
CRAMPED_TOLL = 1000.0  # m
PINCH_TOLL = 4.0  # m for a portal between the corners of areas that has no width, down to 0 for one as wide as the body

NO_STEP = -1  # leaving a link; a step of a route is a directed edge from 0 up, or a link from -2 down

DOOR = np.dtype(
    [
        ("x", np.float32),
        ("y", np.float32),
        ("z", np.float32),
        ("leaf", np.int32),  # that it leads out of
        ("step", np.int32),  # what going through it adds to a route
        ("clearance", np.float32),  # the widest body that passes
        ("toll", np.float32),  # m that going through it costs; infinite against a one-way link
    ]
)


class Roadmap(NamedTuple):
    doors: Rows  # (2 W,) DOOR
    rates: np.ndarray  # (C + L,) what a metre in each leaf costs; the rest of a link's cost is its doors' toll
    gates: np.ndarray  # (2, G) the leaves on both sides of each gate


@helper
def link_of(step: int) -> tuple[int, bool]:
    """The link that a step takes, and whether it does so from its end to its start."""
    return (-2 - step) >> 1, (-2 - step) & 1 == 1


def roadmap_of(piece: Piece, rates: np.ndarray, links: Rows, radius: float) -> Roadmap:
    """`rates` has the cost of a metre in each cell."""
    cells, edges = piece.subdivision
    if np.ptp(rates) > 0:
        rates = without_strips(piece.subdivision, rates, 2 * radius, np.arange(len(cells)))
    portals = np.flatnonzero((edges["twin"] > np.arange(len(edges))) & passable(edges, radius))
    on_portals, firsts = portal_doors(piece, portals, radius, np.ptp(rates) > 0)
    on_links = link_doors(links, np.arange(len(links)), len(cells))
    gates = np.r_[on_portals["leaf"][firsts], on_links["leaf"]].T
    return Roadmap(np.concatenate([on_portals, on_links]).ravel(), np.r_[rates, _link_rates(links)], gates)


def _link_rates(links: Rows) -> np.ndarray:
    """Under 1 only for a belt that is better than a walk."""
    lengths = np.linalg.norm(links["end"] - links["start"], axis=1)
    is_quick = (links["speed"] > 0) & (links["cost"] < lengths)
    return np.divide(links["cost"], lengths, out=np.ones(len(links)), where=is_quick)


def _usable(piece: Piece, portals: Rows, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """The stretch of each portal where waypoints may lie: a radius from its ends, and from those of its plain one."""
    plain, is_part = piece.plain.edges[portals["plain"]], portals["plain"] != NONE
    before = np.hypot(portals["ax"] - plain["ax"], portals["ay"] - plain["ay"])
    margin = np.minimum(radius, plain["width"] / 2 - 1e-9)
    low = np.where(is_part, np.maximum(margin - before, 0), 0)
    high = np.where(is_part, np.minimum(plain["width"] - margin - before, portals["width"]), portals["width"])
    inset = np.minimum(radius, portals["width"] / 2)
    fits = low <= high
    return np.where(fits, inset.clip(low, high), np.inf), (portals["width"] - inset).clip(low, high)


def _counts(lengths: np.ndarray, has_costs: bool) -> np.ndarray:
    """The number of waypoints on each usable stretch."""
    counts, spacing = (1 + lengths // SPACING).clip(1, WAYPOINTS), FINE_SPACING
    if has_costs:
        while (finer := (1 + np.ceil(lengths / spacing)).clip(0, MOST_WAYPOINTS) - WAYPOINTS).clip(0).sum() > SPARE:
            spacing *= 1.25
        counts += finer.clip(0)
    return counts.astype(np.int64)


def portal_doors(piece: Piece, portals: np.ndarray, radius: float, has_costs: bool) -> tuple[Rows, np.ndarray]:
    """(W, 2) doors on some portals, and the first waypoint of each that has any."""
    edges = piece.subdivision.edges
    low, high = _usable(piece, edges[portals], radius)
    portals, low, high = (column[low <= high] for column in (portals, low, high))
    counts = _counts(high - low, has_costs)
    owners, ordinals = owners_of(counts), spans(np.zeros_like(counts), counts)
    rows, doors = edges[portals[owners]], np.zeros((len(owners), 2), DOOR)
    along = low[owners] + (high - low)[owners] * _spread(ordinals, counts[owners])
    points = np.column_stack(
        [rows[f"a{axis}"] + (rows[f"b{axis}"] - rows[f"a{axis}"]) * along / rows["width"] for axis in "xyz"]
    )
    doors["x"], doors["y"], doors["z"] = points.T[:, :, None]
    doors["leaf"] = np.c_[edges["beyond"][rows["twin"]], rows["beyond"]]
    doors["step"], doors["clearance"] = np.c_[portals[owners], rows["twin"]], rows["clearance"][:, None]
    if piece.subdivision is not piece.plain and radius > 0:
        doors["toll"] = _tolls(piece, rows, points, radius)[:, None]
    return doors, np.flatnonzero(ordinals == 0)


def _spread(ordinals: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.where(counts == 1, 0.5, ordinals / np.maximum(counts - 1, 1))


def _tolls(piece: Piece, portals: Rows, points: np.ndarray, radius: float) -> np.ndarray:
    """The border of an area stops nobody, but a strip of one that is too narrow for the body is no way to go."""
    cells = np.where(portals["plain"] == NONE, portals["beyond"], NONE).astype(np.int32)
    room = wall_distances(piece.subdivision, new_probe(piece.subdivision), cells, points, float(radius))
    return CRAMPED_TOLL * (room < CRAMPED * radius) + PINCH_TOLL * np.maximum(1 - portals["width"] / (2 * radius), 0)


def link_doors(links: Rows, numbers: np.ndarray, first_leaf: int) -> Rows:
    """(2 L, 2) doors: at each link's start and then its end, onto it and off it."""
    doors = np.zeros((len(links), 2, 2), DOOR)
    doors["x"], doors["y"], doors["z"] = np.stack([links["start"], links["end"]]).T[..., None]
    doors["leaf"][..., 0] = np.c_[links["start_cell"], links["end_cell"]]
    doors["leaf"][..., 1] = first_leaf + numbers[:, None]
    doors["step"][..., 0], doors["step"][..., 1] = -2 - 2 * numbers[:, None] - np.arange(2), NO_STEP
    doors["toll"] = (links["cost"] - np.linalg.norm(links["end"] - links["start"], axis=1))[:, None, None].clip(0) / 2
    doors["toll"][~links["two_way"], 1, 0] = np.inf
    doors["clearance"] = np.inf
    return doors.reshape(-1, 2)
