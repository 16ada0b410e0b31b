"""Whether the scenery lets a body through on its course."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..floor.arrays import any_of, dot, most
from ..floor.classify import is_gentle
from ..floor.clipping import PROBE, shadows
from ..floor.rays import UP, cast
from ..floor.soup import normals_of
from ..floor.tree import Boxes, Tree, boxes_around, boxes_of, pair_batches, tree_of
from ..jit import Rows, kernel
from ..layout import Role, Scenery
from ..paths.links import along_link

GRAZE = 0.01  # m that a body may overlap what it passes; walls are straightened by as much


class Sweeps(NamedTuple):
    """Upright boxes that bodies pass through."""

    links: np.ndarray  # (B,) which link each is a part of
    starts: np.ndarray  # (B, 3) m, the middles of its back and its front; heights play no part
    ends: np.ndarray
    half_width: float  # m
    feet: np.ndarray  # (B,) the height from which an Obstacle blocks
    knees: np.ndarray  # (B,) the height from which anything blocks
    heads: np.ndarray


class Solids:
    """The scenery without its markers, in piece space. It is indexed when it is first asked about."""

    def __init__(self, scenery: Scenery, origin: np.ndarray) -> None:
        self.scenery, self.origin = scenery, origin

    @cached_property
    def corners(self) -> np.ndarray:
        return (self.scenery.vertices - self.origin)[self.scenery.triangles[self.scenery.roles != Role.MARKER]]

    @cached_property
    def obstacles(self) -> np.ndarray:
        return self.scenery.roles[self.scenery.roles != Role.MARKER] == Role.OBSTACLE

    @cached_property
    def tree(self) -> Tree:
        return tree_of(boxes_of(self.corners))

    def has_ground(self, points: np.ndarray, lows: np.ndarray, highs: np.ndarray, slope: float) -> np.ndarray:
        """Whether a face that is level enough to walk on lies between two heights at each point in plan."""
        if not len(points):
            return np.zeros(0, bool)
        rays, triangles, _ = cast(self.corners, self.tree, np.c_[points[:, :2], lows], UP, highs)
        return any_of(rays[is_gentle(normals_of(self.corners[triangles]), slope)], len(points))

    def top_under(self, points: np.ndarray, lows: np.ndarray) -> np.ndarray:
        """The height of the first face that faces up, from each point down to a height; else minus infinity."""
        if not len(points):
            return np.zeros(0)
        rays, triangles, heights = cast(self.corners, self.tree, points, UP, lows)
        up = normals_of(self.corners[triangles])[:, UP] > 0
        return most(rays[up], heights[up], len(points))

    def blocks(self, sweeps: Sweeps, count: int) -> np.ndarray:
        """Whether anything is in a box of each of `count` links."""
        blocked = np.zeros(count, bool)
        if not len(sweeps.links):
            return blocked
        runs = (sweeps.ends - sweeps.starts)[:, :2]
        turns, half_width = np.arctan2(runs[:, 1], runs[:, 0]), sweeps.half_width - GRAZE
        ahead, left = np.c_[np.cos(turns), np.sin(turns)], np.c_[-np.sin(turns), np.cos(turns)]
        probes = np.zeros(len(runs), PROBE)  # each in its own frame, with X ahead
        probes["low"][:, 1], probes["high"][:, 1], probes["margin"] = -half_width, half_width, np.inf
        probes["high"][:, 0] = dot(runs, ahead)
        plan, sides = boxes_around(sweeps.starts[:, :2], sweeps.ends[:, :2]), np.abs(left) * half_width
        boxes = Boxes(np.c_[plan.lows - sides, sweeps.feet + GRAZE], np.c_[plan.highs + sides, sweeps.heads - GRAZE])
        for _, which, triangles in pair_batches(self.tree, boxes):
            undecided = ~blocked[sweeps.links[which]]
            which, triangles = which[undecided], triangles[undecided]
            corners = self.corners[triangles]
            offsets = corners - sweeps.starts[which, None]
            corners[..., 0], corners[..., 1] = dot(offsets, ahead[which, None]), dot(offsets, left[which, None])
            bottoms = np.where(self.obstacles[triangles], sweeps.feet[which], sweeps.knees[which]) + GRAZE
            _, hits = shadows(probes, corners, (which, np.arange(len(which))), bottoms, boxes.highs[which, UP])
            blocked[sweeps.links[which[hits]]] = True
        return blocked


def solids_of(corners: np.ndarray) -> Solids:
    """Some (T, 3, 3) triangles, to be asked about as scenery is."""
    triangles, zeros = np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3), np.zeros(len(corners), np.uint8)
    return Solids(Scenery(corners.reshape(-1, 3), triangles, zeros, zeros, ("",)), np.zeros(3))


@kernel
def courses_of(rows: Rows, count: int) -> np.ndarray:
    """(L, count, 3) where the feet are at even times along each link."""
    points = np.empty((len(rows), count, 3))
    for link in range(len(rows)):
        for index in range(count):
            x, y, z = along_link(rows[link], index / (count - 1))
            points[link, index, 0], points[link, index, 1], points[link, index, 2] = x, y, z
    return points
