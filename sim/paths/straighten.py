"""Pulls a corridor of portals into the shortest line that keeps a body's radius from the walls."""

import math
from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..jit import Row, Rows, helper, inlined
from .sight import SNUG, Spot, from_edge, norm

LEFT, RIGHT, NEITHER = 1.0, -1.0, 0.0
ARC = math.radians(20)  # a turn is drawn in chords of at most this angle, which cut 1.5% of the radius

POST = np.dtype(  # a wall's corner that the line may bend round, or one of the line's two ends
    [
        ("x", np.float64),
        ("y", np.float64),
        ("side", np.float64),  # LEFT or RIGHT of the line; NEITHER for its ends
        ("stage", np.int64),  # the number of portals before it
    ]
)


class Guide(NamedTuple):
    """A line through a path's first or last cell, which tells the sides of that cell's corners."""

    x: float
    y: float
    ahead_x: float
    ahead_y: float


class Corridor(NamedTuple):
    portals: np.ndarray
    home: int  # the cell before the first
    first: Guide
    last: Guide


class Stretch(NamedTuple):
    """The straight part of a line between two posts."""

    first: Row
    second: Row
    radius: float
    ahead_x: float  # its unit direction
    ahead_y: float


@helper
def set_post(post: Row, x: float, y: float, side: float, stage: int) -> None:
    post.x, post.y, post.side, post.stage = x, y, side, stage


@helper
def _left_of(origin: Row, x: float, y: float, other_x: float, other_y: float) -> float:
    """Above 0 when the second point is left of the line from the origin through the first."""
    return (x - origin.x) * (other_y - origin.y) - (y - origin.y) * (other_x - origin.x)


@helper
def funnel(edges: Rows, portals: np.ndarray, start: Spot, goal: Spot, bends: Rows) -> int:
    """Put the shortest line for a body without width in `bends`, ends included, and return their number."""
    set_post(bends[0], start.x, start.y, NEITHER, 0)
    count, stage = 1, 0
    left_x, left_y, right_x, right_y, left_stage, right_stage = start.x, start.y, start.x, start.y, 0, 0
    while stage <= len(portals):
        apex = bends[count - 1]
        ax, ay, bx, by = goal.x, goal.y, goal.x, goal.y
        if stage < len(portals):
            edge = edges[portals[stage]]
            ax, ay, bx, by = edge.ax, edge.ay, edge.bx, edge.by  # on the way out of a cell, b is on the left
        stage += 1
        if _left_of(apex, left_x, left_y, ax, ay) > 0:
            set_post(bends[count], left_x, left_y, LEFT, left_stage)
        elif _left_of(apex, right_x, right_y, bx, by) < 0:
            set_post(bends[count], right_x, right_y, RIGHT, right_stage)
        else:
            if _left_of(apex, right_x, right_y, ax, ay) >= 0:
                right_x, right_y, right_stage = ax, ay, stage
            if _left_of(apex, left_x, left_y, bx, by) <= 0:
                left_x, left_y, left_stage = bx, by, stage
            continue
        apex = bends[count]
        left_x, left_y, right_x, right_y, stage = apex.x, apex.y, apex.x, apex.y, apex.stage
        count += 1
    set_post(bends[count], goal.x, goal.y, NEITHER, len(portals))
    return count + 1


@inlined
def tangent(first: Row, second: Row, radius: float) -> tuple[float, float]:
    """The unit direction of the line that passes both posts at the radius, each on its side."""
    x, y = second.x - first.x, second.y - first.y
    distance = max(norm(x, y), 1e-12)
    sine = min(max((first.side - second.side) * radius / distance, -1.0), 1.0)
    cosine = math.sqrt(1 - sine * sine)
    return (x * cosine - y * sine) / distance, (x * sine + y * cosine) / distance


@helper
def beside(post: Row, ahead_x: float, ahead_y: float, radius: float) -> tuple[float, float]:
    """Where a body is when it passes a post in a given direction."""
    return post.x + post.side * radius * ahead_y, post.y - post.side * radius * ahead_x


@inlined
def _weigh(stretch: Stretch, x: float, y: float, side: float, stage: int, worst: Row, depth: float) -> float:
    """Make a corner the worst if it cuts deeper into the body's way than `depth`, and return the greater depth."""
    first, second, radius, ahead_x, ahead_y = stretch
    left = _aside(stretch, x, y)
    if abs(left) >= radius:
        return depth
    after_first = ahead_x * (x - first.x) + ahead_y * (y - first.y)
    before_second = ahead_x * (second.x - x) + ahead_y * (second.y - y)
    if min(after_first, before_second) <= SNUG or radius - side * left <= depth:
        return depth
    set_post(worst, x, y, side, min(max(stage, first.stage), second.stage))
    return radius - side * left


@inlined
def _worst_corner(subdivision: Subdivision, corridor: Corridor, stretch: Stretch, worst: Row) -> bool:
    """Find the corner that cuts deepest into a straight stretch, in the cells that it crosses or just beyond them."""
    edges, portals, depth = subdivision.edges, corridor.portals, 2 * SNUG
    for stage in range(max(stretch.first.stage - 1, 0), min(stretch.second.stage + 1, len(portals)) + 1):
        if 0 < stage < len(portals) and _clears(stretch, edges[portals[stage - 1]]) & _clears(
            stretch, edges[portals[stage]]
        ):
            continue
        cell = subdivision.cells[edges[portals[stage - 1]].beyond if stage else corridor.home]
        way_in = edges[portals[stage - 1]].twin if stage else NONE
        way_out = portals[stage] if stage < len(portals) else NONE
        # From the way out round to the way in, a cell's corners are on the left; the rest are on the right.
        chain = LEFT if way_in != NONE and way_out != NONE else NEITHER
        guide, index = corridor.last if stage else corridor.first, max(way_out, cell.first)
        for _ in range(cell.end - cell.first):
            index = index + 1 if index + 1 < cell.end else cell.first
            edge = edges[index]
            depth = _weigh(stretch, edge.ax, edge.ay, chain or _side_of(guide, edge.ax, edge.ay), stage, worst, depth)
            if index == way_in:
                chain = -chain
            elif edge.twin != NONE and index != way_out and _is_near(stretch, edge):
                beyond = subdivision.cells[edge.beyond]
                for other in edges[beyond.first : beyond.end]:
                    if abs(_aside(stretch, other.ax, other.ay)) >= stretch.radius:
                        continue
                    off_x, off_y = from_edge(edge, other.ax, other.ay)
                    if SNUG**2 < off_x * off_x + off_y * off_y < stretch.radius**2:
                        side = chain or _side_of(guide, other.ax - off_x, other.ay - off_y)
                        depth = _weigh(stretch, other.ax, other.ay, side, stage, worst, depth)
    return depth > 2 * SNUG


@inlined
def _aside(stretch: Stretch, x: float, y: float) -> float:
    """How far a point is to the left of the body's course."""
    first, _, radius, ahead_x, ahead_y = stretch
    return ahead_x * (y - first.y) - ahead_y * (x - first.x) + first.side * radius


@inlined
def _is_near(stretch: Stretch, edge: Row) -> bool:
    """Whether what is a radius beyond an edge may be in the way."""
    a, b = _aside(stretch, edge.ax, edge.ay), _aside(stretch, edge.bx, edge.by)
    return min(a, b) < 2 * stretch.radius and max(a, b) > -2 * stretch.radius


@inlined
def _clears(stretch: Stretch, portal: Row) -> bool:
    """Whether the course is far from both ends of a portal. Between two such, a convex cell has nothing near."""
    return min(-_aside(stretch, portal.ax, portal.ay), _aside(stretch, portal.bx, portal.by)) > 2 * stretch.radius


@helper
def _guide(end: Row, bend: Row, sense: float) -> Guide:
    """The line between one end of a path and the bend next to it, which is `sense` of the way ahead of it."""
    x, y = sense * (bend.x - end.x), sense * (bend.y - end.y)
    nudge = bend.side * 1e-6  # keeps the bend itself on its own side
    return Guide(end.x, end.y, x + sense * nudge * y, y - sense * nudge * x)


@inlined
def _side_of(guide: Guide, x: float, y: float) -> float:
    return LEFT if guide.ahead_x * (y - guide.y) > guide.ahead_y * (x - guide.x) else RIGHT


@helper
def turn_at(bends: Rows, index: int, radius: float) -> float:
    """The angle through which the line wraps a post; below 0 when the post no longer holds it."""
    post = bends[index]
    in_x, in_y = tangent(bends[index - 1], post, radius)
    out_x, out_y = tangent(post, bends[index + 1], radius)
    angle = post.side * math.atan2(in_x * out_y - in_y * out_x, in_x * out_x + in_y * out_y)
    return (
        angle + 2 * math.pi if angle < -math.pi / 2 else angle
    )  # round the end of a thin wall, it is over half a turn


@helper
def _copy(post: Row, source: Row) -> None:
    set_post(post, source.x, source.y, source.side, source.stage)


@helper
def widen(subdivision: Subdivision, portals: np.ndarray, home: int, bends: Rows, count: int, radius: float) -> int:
    """Give the line its radius: add the corners that then come in its way, and drop those that it leaves."""
    corridor = Corridor(
        portals, home, _guide(bends[0], bends[1], 1.0), _guide(bends[count - 1], bends[count - 2], -1.0)
    )
    worst, index = bends[len(bends) - 1], 0
    for _ in range(4 * len(bends)):
        if index == count - 1 or count == len(bends) - 1:
            break
        ahead_x, ahead_y = tangent(bends[index], bends[index + 1], radius)
        if _worst_corner(
            subdivision, corridor, Stretch(bends[index], bends[index + 1], radius, ahead_x, ahead_y), worst
        ):
            for slot in range(count, index + 1, -1):
                _copy(bends[slot], bends[slot - 1])
            _copy(bends[index + 1], worst)
            count += 1
        elif index > 0 and turn_at(bends, index, radius) < -1e-9:
            for slot in range(index, count - 1):
                _copy(bends[slot], bends[slot + 1])
            count, index = count - 1, index - 1
        else:
            index += 1
    return count
