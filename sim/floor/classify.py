"""Which triangles are floor, before anything over them is taken into account."""

import numpy as np

from ..layout import Role
from ..settings import FloorSettings
from .arrays import any_of, dot, most
from .rays import UP, cast
from .shells import Shells, boxes_by, joined_by_edges
from .soup import Soup, lengths_of
from .tolerances import ANCHOR_DROP, FLAT, FLUSH
from .tree import tree_of

SLOPE_SLACK = np.radians(0.5)  # 45-degree chamfers are common
STEEPEST_STRIP = np.radians(85)  # a steeper riser is so narrow in plan that it is bridged as a crack
SLIVER = 5  # times as long as wide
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
    floor[_strips(soup, shells, floor, upward & ~gentle, settings)] = True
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


def _strips(soup: Soup, shells: Shells, floor: np.ndarray, steep: np.ndarray, settings: FloorSettings) -> np.ndarray:
    """Bevels and slanted risers: steep faces that touch the floor and rise no more than a step from it."""
    steep, step = np.flatnonzero(steep), settings.step
    steep = steep[is_gentle(soup.normals[steep], STEEPEST_STRIP)]
    boxes, slopes = shells.boxes.take(steep), joined_by_edges(shells.edges[steep])
    touches = any_of(soup.triangles[floor], soup.triangles.max(initial=0) + 1)[soup.triangles[steep]]
    whole = boxes_by(slopes, boxes)
    low = ((whole.highs - whole.lows)[:, UP] <= step + FLAT) & any_of(slopes[touches.any(axis=1)], len(whole.lows))
    # A curb along a sloping street is tall as a whole, but each of its faces has floor at every corner.
    rises = np.minimum((boxes.highs - boxes.lows)[:, UP], _rises_across(soup.corners[steep], settings.slope))
    return steep[low[slopes] | (touches.all(axis=1) & (rises <= step + FLAT))]


def _rises_across(corners: np.ndarray, slope: float) -> np.ndarray:
    """How far each triangle's tip is over or under its longest edge; infinite where that edge is too steep to walk."""
    rows, sides = np.arange(len(corners)), np.roll(corners, -1, axis=1) - corners
    longest = (sides**2).sum(axis=2).argmax(axis=1)
    run, tip = sides[rows, longest], -sides[rows, longest - 1]
    rises = np.abs(tip[:, UP] - run[:, UP] * (dot(tip, run) / dot(run, run)).clip(0, 1))
    return np.where(np.abs(run[:, UP]) <= np.sin(slope) * lengths_of(run), rises, np.inf)


def bank_edges(soup: Soup, edges: np.ndarray, floor: np.ndarray) -> np.ndarray:
    """Whether ground that is too steep starts at each numbered edge. Floor that ends there borders no crack."""
    banks = np.flatnonzero((soup.normals[:, UP] > 0) & ~any_of(floor, len(edges)))
    banks = banks[is_gentle(soup.normals[banks], STEEPEST_STRIP)]
    sides = soup.corners[banks] - np.roll(soup.corners[banks], 1, axis=1)
    broad = dot(sides, sides).max(axis=1) < SLIVER * 2 * soup.normals[banks, UP]
    return any_of(edges[banks[broad]], edges.max(initial=0) + 1)
