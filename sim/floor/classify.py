"""Which triangles are floor, before anything over them is taken into account."""

import numpy as np

from ..settings import FloorSettings
from ..shot import Role
from .arrays import any_of, most
from .rays import UP, cast
from .shells import Shells, boxes_by, joined_by_edges
from .soup import Soup, lengths_of
from .tolerances import ANCHOR_DROP, FLAT, FLUSH
from .tree import tree_of

SLOPE_SLACK = np.radians(0.5)  # 45-degree chamfers are common
STEEPEST_STRIP = np.radians(85)  # a steeper riser is so narrow in plan that it is bridged as a crack
SMALLEST = 1e-10  # m2 in plan; the slope of a smaller triangle is noise


def is_gentle(normals: np.ndarray, slope: float) -> np.ndarray:
    """Whether each triangle is within a slope of level, whichever way it faces."""
    return np.abs(normals[:, UP]) > np.maximum(np.cos(slope + SLOPE_SLACK) * lengths_of(normals), SMALLEST)


def floor_triangles(
    soup: Soup, shells: Shells, gentle: np.ndarray, anchors: np.ndarray, settings: FloorSettings
) -> np.ndarray:
    """The indices of the floor triangles. Orienting a shell can add to them, and never takes one away."""
    allowed = soup.roles != Role.OBSTACLE
    upward = allowed & ((soup.normals[:, UP] > 0) | (shells.normals[:, UP] > 0) | (soup.roles == Role.FLOOR))
    floor = gentle & upward
    if len(anchors) and (gentle & allowed & ~floor).any():
        floor |= _under_anchors(soup, shells, np.flatnonzero(gentle & allowed), floor, anchors, settings.step)
    floor[_strips(soup, shells, floor, upward & ~gentle, settings.step)] = True
    return np.flatnonzero(floor)


def _under_anchors(
    soup: Soup, shells: Shells, candidates: np.ndarray, floor: np.ndarray, anchors: np.ndarray, step: float
) -> np.ndarray:
    """The downward faces that an anchor stands on, such as the bottom of a cube that serves as a room."""
    tree = tree_of(shells.boxes.take(candidates))
    knees = anchors + np.array([0, 0, step])
    rays, hit, heights = cast(soup.corners[candidates], tree, knees, UP, anchors[:, UP] - ANCHOR_DROP)
    hit = candidates[hit]
    highest = most(rays, heights, len(anchors))
    standing = floor[hit] & (heights > np.minimum(highest - FLUSH, anchors[:, UP] - step)[rays])
    seeds = hit[(heights == highest[rays]) & ~any_of(rays[standing], len(anchors))[rays]]
    downward = candidates[~floor[candidates]]
    regions = joined_by_edges(shells.edges[downward])
    return any_of(downward[np.isin(regions, regions[np.searchsorted(downward, seeds)])], len(floor))


def _strips(soup: Soup, shells: Shells, floor: np.ndarray, steep: np.ndarray, step: float) -> np.ndarray:
    """Bevels and slanted risers: steep faces that touch the floor and rise no more than a step from it."""
    steep = np.flatnonzero(steep)
    steep = steep[is_gentle(soup.normals[steep], STEEPEST_STRIP)]
    boxes, slopes = shells.boxes.take(steep), joined_by_edges(shells.edges[steep])
    touches = any_of(soup.triangles[floor], soup.triangles.max(initial=0) + 1)[soup.triangles[steep]]
    whole = boxes_by(slopes, boxes)
    low = ((whole.highs - whole.lows)[:, UP] <= step + FLAT) & any_of(slopes[touches.any(axis=1)], len(whole.lows))
    # A curb along a sloping street is tall as a whole, but each of its faces has floor at every corner.
    between = touches.all(axis=1) & ((boxes.highs - boxes.lows)[:, UP] <= step + FLAT)
    return steep[low[slopes] | between]
