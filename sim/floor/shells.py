"""Which way each triangle really faces, whatever its normal says."""

from typing import NamedTuple

import numpy as np

from ..progress import Progress, Work
from ..settings import FloorSettings
from .arrays import any_of, components, least, most, weighted_picks
from .cells import NONE
from .rays import INSIDE, UP, cast
from .soup import Soup, edge_numbers, lengths_of, mates_of
from .tolerances import FLUSH
from .tree import Boxes, boxes_of, tree_of

WALL_VOTE = 0.1  # an upright face's say in which way a shell faces; modelers take less care over walls
SMALLEST_ROOM = 1.0  # m2
DEEPEST_TREAD = 0.6  # m
SAMPLES = 5


class Shells(NamedTuple):
    edges: np.ndarray  # (T, 3) numbered edges
    boxes: Boxes  # of each triangle
    bodies: np.ndarray  # (T,) triangles that share vertices share a body
    body_boxes: Boxes
    normals: np.ndarray  # (T, 3) put right, as long as the triangle's area


def shell_steps(soup: Soup, gentle: np.ndarray, settings: FloorSettings) -> Work[Shells]:
    """Orient each shell, which is a set of triangles joined two to an edge. `gentle` flags the walkable slopes."""
    edges, boxes = edge_numbers(soup.triangles), boxes_of(soup.corners)
    yield Progress(0.3, "Orienting faces")
    a, b, c = soup.triangles.T
    bodies = components(soup.triangles.max(initial=0) + 1, np.r_[a, a], np.r_[b, c])[a]
    shells, signs = _consistent(soup, mates_of(edges))
    normals = soup.normals * signs[:, None]
    yield Progress(0.7, "Orienting faces")
    rims = np.bincount(edges.ravel())[edges] == 1
    is_open = any_of(shells[np.nonzero(rims)[0]], shells.max(initial=0) + 1)
    turned = ~is_open & _inside_out(soup, normals, shells, boxes, settings)
    down = np.bincount(shells, -normals[:, UP] * gentle, len(is_open))
    sheets = is_open & (down > np.bincount(shells, np.abs(normals[:, UP]) * gentle, len(is_open)) / 2)
    if sheets.any():
        grounds = gentle & ((normals[:, UP] > 0) | sheets[shells])
        turned |= sheets & (_lowest(soup, grounds, shells, sheets) | _treads(soup, rims, shells, bodies))
    normals[turned[shells]] *= -1
    return Shells(edges, boxes, bodies, boxes_by(bodies, boxes), normals)


def boxes_by(labels: np.ndarray, boxes: Boxes) -> Boxes:
    """The box round the boxes with each label."""
    count = labels.max(initial=-1) + 1
    return Boxes(least(labels, boxes.lows, count), most(labels, boxes.highs, count))


def _consistent(soup: Soup, mates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each triangle's shell, and -1 where it disagrees with most of that shell."""
    count = len(soup.triangles)
    uses = np.flatnonzero(mates > np.arange(len(mates)))
    here, there = uses // 3, mates[uses] // 3
    clash = soup.triangles.ravel()[uses] == soup.triangles.ravel()[mates[uses]]
    shells = components(count, here, there)
    if not clash.any():
        return shells, np.ones(count)
    # Node 2t is the front of triangle t and 2t + 1 its back; a component is one side of a shell.
    sides = components(2 * count, np.r_[2 * here, 2 * here + 1], np.r_[2 * there + clash, 2 * there + ~clash])
    signs = np.where(sides[::2] > sides[1::2], -1.0, 1.0)
    votes = np.bincount(shells, signs * (np.abs(soup.normals[:, UP]) + WALL_VOTE * lengths_of(soup.normals)))
    return shells, np.where(votes[shells] < 0, -signs, signs)


def _inside_out(
    soup: Soup, normals: np.ndarray, shells: np.ndarray, boxes: Boxes, settings: FloorSettings
) -> np.ndarray:
    """Whether each shell, if closed, faces inward but is too small to be a room."""
    count = shells.max(initial=0) + 1
    bottoms, tops = least(shells, boxes.lows[:, UP], count), most(shells, boxes.highs[:, UP], count)
    heights = (soup.corners[:, 0, UP] + soup.corners[:, 1, UP] + soup.corners[:, 2, UP]) / 3 - bottoms[shells]
    room = -np.bincount(shells, heights * normals[:, UP], count)
    return (room > FLUSH**3) & ((tops - bottoms < settings.height) | (room < SMALLEST_ROOM * (tops - bottoms)))


def _lowest(soup: Soup, grounds: np.ndarray, shells: np.ndarray, sheets: np.ndarray) -> np.ndarray:
    """Whether most of each sheet has no other ground under it, so that it is the ceiling of nothing."""
    picks = weighted_picks(shells, np.abs(soup.normals[:, UP]) * (grounds & sheets[shells]), SAMPLES)
    corners, starts = soup.corners[grounds], INSIDE @ soup.corners[picks] + np.array([0, 0, FLUSH])
    hits = cast(corners, tree_of(boxes_of(corners)), starts, UP, corners[:, :, UP].min() - 1)
    over = any_of(hits.rays[shells[grounds][hits.triangles] != shells[picks][hits.rays]], len(picks))
    return np.bincount(shells[picks], over, len(sheets)) < SAMPLES / 2


def _treads(soup: Soup, rims: np.ndarray, shells: np.ndarray, bodies: np.ndarray) -> np.ndarray:
    """Whether each shell is a narrow strip that touches no other, as the loose tread of a stair is."""
    triangles, sides = np.nonzero(rims)
    lengths = lengths_of(soup.corners[triangles, sides] - soup.corners[triangles, (sides + 1) % 3])
    sizes = np.bincount(shells)
    alone = any_of(shells[sizes[shells] == np.bincount(bodies)[bodies]], len(sizes))
    perimeters = np.bincount(shells[triangles], lengths, len(sizes))
    return alone & (2 * np.bincount(shells, lengths_of(soup.normals)) < DEEPEST_TREAD * perimeters)


def joined_by_edges(edges: np.ndarray) -> np.ndarray:
    """Number the sets of triangles that (T, 3) numbered edges join, two to an edge."""
    mates = mates_of(edges)
    uses = np.flatnonzero(mates != NONE)
    return components(len(edges), uses // 3, mates[uses] // 3)
