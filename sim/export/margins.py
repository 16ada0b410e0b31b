"""The floor too near a wall for a body's middle: a strip along each wall, and a wedge at each jutting corner."""

from typing import NamedTuple

import numpy as np

from ..floor.arrays import dot, owners_of, spans
from ..floor.cells import NONE, Subdivision
from ..floor.mesh import Mesh
from .shapes import Shapes, covered_cells, right_of, shapes_of

OVERLAP = 1e-4  # m that a strip reaches past its wall's ends and behind it
LEAST_TURN = 1e-5  # rad; the overlap covers a corner that turns less
WIDEST_CHORD = np.pi / 4 + 0.01  # rad; a corner that is nearly square takes two
BULGE = 0.022  # m; the most that the chords round a corner stand off its circle
GAP_SHARE = 1 / 3  # of the room that a passage has to spare, the most that each side's chords may take


class Corners(NamedTuple):
    points: np.ndarray  # (N, 2)
    cells: np.ndarray
    firsts: np.ndarray  # rad, the heading of the normal of the wall that leaves it
    turns: np.ndarray  # rad, counter-clockwise from there to the normal of the wall that arrives
    chords: np.ndarray  # how many equal angles the turn is divided into


def strips(subdivision: Subdivision, radius: float) -> Shapes:
    edges = subdivision.edges
    walls = np.flatnonzero(edges["twin"] == NONE)
    a, b = _ends(edges[walls])
    out = right_of(b - a)
    ahead = out[:, ::-1] * (-1, 1)
    normals = np.concatenate([-out, out, ahead, -ahead])
    points = np.concatenate([a - radius * out, a + OVERLAP * out, b + OVERLAP * ahead, a - OVERLAP * ahead])
    homes = subdivision.homes()[walls]
    return shapes_of(normals, points, np.tile(np.arange(len(walls)), 4), homes, np.c_[out, np.zeros(len(walls))])


def wedges(subdivision: Subdivision, mesh: Mesh, homes: np.ndarray, radius: float) -> Shapes:
    """`mesh` has the cells' triangles, and `homes` the cell of each. Every chord is a tangent to the body's circle."""
    corners = _corners(mesh, homes, radius)
    return _wedges(corners, radius, *_pinches(subdivision, corners, radius))


def _corners(mesh: Mesh, homes: np.ndarray, radius: float) -> Corners:
    vertices = mesh.vertices
    jutting = vertices[(vertices["following"] != NONE) & (vertices["angle"] > np.pi + LEAST_TURN)]
    following, turns = vertices[jutting["following"]], np.minimum(jutting["angle"] - np.pi, np.pi)
    firsts = np.arctan2(following["y"] - jutting["y"], following["x"] - jutting["x"]) + np.pi / 2
    widest = min(WIDEST_CHORD, 2 * np.arccos(radius / (radius + BULGE)))
    chords = np.ceil(turns / widest).astype(np.int64)
    return Corners(np.c_[jutting["x"], jutting["y"]], homes[jutting["edge"] // 3], firsts, turns, chords)


def _wedges(corners: Corners, radius: float, pinched: np.ndarray, headings: np.ndarray) -> Shapes:
    """With a further tangent at each of the `pinched` corners, which faces the given heading."""
    every, regular = np.arange(len(corners.cells)), owners_of(corners.chords + 1)
    shares = spans(np.zeros_like(every), corners.chords + 1) / corners.chords[regular]
    tangents = np.r_[corners.firsts[regular] + shares * corners.turns[regular], headings]
    angles = np.r_[tangents, corners.firsts - np.pi / 2, corners.firsts + corners.turns + np.pi / 2]
    normals, owners = np.c_[np.cos(angles), np.sin(angles)], np.r_[regular, pinched, every, every]
    reaches = np.r_[np.full(len(tangents), radius), np.zeros(2 * len(every))]
    # A slim wedge's two flanks, within rounding, run on far behind its tip. A side through the tip ends them.
    middles = corners.firsts + corners.turns / 2
    backs = -np.c_[np.cos(middles), np.sin(middles)]
    points = np.r_[corners.points[owners] + reaches[:, None] * normals, corners.points + OVERLAP * backs]
    sources = np.c_[corners.points, np.ones(len(every))]
    return shapes_of(np.r_[normals, backs], points, np.r_[owners, every], corners.cells, sources)


def _pinches(subdivision: Subdivision, corners: Corners, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """The corners whose even chords would choke a passage that the body fits, and the headings across those."""
    cells, edges = subdivision
    sought = _wedges(corners, 2 * radius + BULGE / GAP_SHARE, np.empty(0, np.int64), np.empty(0))
    which, near = covered_cells(subdivision, sought)
    counts = (cells["end"] - cells["first"])[near]
    which, facing = np.repeat(which, counts), spans(cells["first"][near], counts)
    which, facing = (array[edges["twin"][facing] == NONE] for array in (which, facing))
    a, b = (end - corners.points[which] for end in _ends(edges[facing]))
    across = a + (b - a) * np.clip(dot(a, a - b) / dot(b - a, b - a), 0, 1)[:, None]
    spare, headings = np.hypot(*across.T) - 2 * radius, np.arctan2(across[:, 1], across[:, 0])
    turned, chord = (headings - corners.firsts[which]) % (2 * np.pi), (corners.turns / corners.chords)[which]
    bulges = radius * (np.cos(turned % chord - chord / 2) / np.cos(chord / 2) - 1)
    chokes = (turned < corners.turns[which]) & (spare >= 0) & (bulges > GAP_SHARE * spare)
    return which[chokes], headings[chokes]


def _ends(edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.c_[edges["ax"], edges["ay"]], np.c_[edges["bx"], edges["by"]]
