"""Routes drawn as paths: pulled straight, kept a radius from the walls and laid on the ground."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.cells import NONE, Subdivision
from ..jit import Rows, helper, int64, kernel
from .drape import PACE, PEN, Easel, draw, mark
from .ends import Ends, spot_of
from .links import along_link
from .network import Network
from .refraction import next_pin, on_portal
from .roadmap import link_of
from .routes import Routes, link_end, walk_end
from .search import NEVER
from .sight import Probe, Spot, make_room, near_walls, new_probe
from .straighten import POST, funnel, widen

USUAL_POINTS = 64  # in a path; when paths need more, they are drawn again with room for all
LINK_POINTS = 20
CORNER = 1e-3  # m: a bend this near a wall is the wall's own


@dataclass(frozen=True, slots=True)
class Path:
    points: np.ndarray  # (K, 3) m, in world space, on the ground or along a link
    links: np.ndarray  # (K,) the row in the floor's links by which each point is reached, or -1 on foot

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())


class Land(NamedTuple):
    """What paths are drawn over."""

    subdivision: Subdivision
    plain: Subdivision
    links: Rows
    has_costs: bool
    reach: float  # m that the ground may rise or fall in a pace
    radius: float


class Sheet(NamedTuple):
    easel: Easel
    links: np.ndarray  # (P,) int32, as in a Path
    bends: Rows  # POST; the rest is scratch space
    turns: Rows
    portals: np.ndarray
    probe: Probe


def rise_of(piece: Piece) -> float:
    """How far the floor can rise or fall in a metre, a ledge aside. Stairs may be steeper than any slope."""
    return max(math.tan(piece.settings.slope), 1.5)


def draw_paths(network: Network, routes: Routes, starts: Ends, goals: Ends, radius: float) -> list[Path | None]:
    piece, room = network.piece, USUAL_POINTS * len(routes.rows)
    reach = piece.settings.step + PACE * rise_of(piece)
    land = Land(piece.subdivision, piece.plain, network.links, network.has_costs, reach, radius)
    longest = (routes.rows["end"] - routes.rows["first"]).max(initial=0)
    while True:
        sheet = _new_sheet(piece, room, longest)
        limits = _draw_all(land, sheet, routes, starts, goals).tolist()
        if limits[-1] <= room:
            points, links = sheet.easel.points[: limits[-1]] + piece.origin, sheet.links[: limits[-1]].copy()
            return [Path(points[a:b], links[a:b]) if b > a else None for a, b in pairwise(limits)]
        room = limits[-1]


def _new_sheet(piece: Piece, points: int, steps: int) -> Sheet:
    return Sheet(
        easel=Easel(piece.subdivision, piece.surface, np.zeros(1, PEN), np.empty((points, 3))),
        links=np.full(points, NONE, np.int32),
        bends=np.empty(len(piece.plain.edges) + 2 * steps + 8, POST),
        turns=np.empty(steps + 2, POST),
        portals=np.empty(steps, np.int32),
        probe=new_probe(piece.subdivision),
    )


@kernel
def _draw_all(land: Land, sheet: Sheet, routes: Routes, starts: Ends, goals: Ends) -> np.ndarray:
    """Gives where each path begins, and where the last one ends."""
    limits, pen = np.zeros(len(routes.rows) + 1, np.int64), sheet.easel.pen[0]
    for index, route in enumerate(routes.rows):
        here, first = spot_of(starts, index), route.first
        if route.cost < NEVER:
            mark(sheet.easel, here.x, here.y, starts.points[index, 2])
        while first <= route.end and route.cost < NEVER:
            end = walk_end(routes.steps, first, route.end)
            there = spot_of(goals, index) if end == route.end else link_end(land.links, routes.steps[end], False)
            _draw_walk(land, sheet, routes.steps[first:end], routes.pins[first:end], here, there)
            if end < route.end:
                number, is_backward = link_of(routes.steps[end])
                _draw_link(sheet, land.links, number, is_backward)
                here = link_end(land.links, routes.steps[end], True)
            first = end + 1
        limits[index + 1] = pen.count
    return limits


@helper
def _draw_link(sheet: Sheet, links: Rows, number: int, is_backward: bool) -> None:
    for point in range(1, LINK_POINTS + 1):
        x, y, z = along_link(links[number], (LINK_POINTS - point if is_backward else point) / LINK_POINTS)
        if sheet.easel.pen[0].count < len(sheet.links):
            sheet.links[sheet.easel.pen[0].count] = number
        mark(sheet.easel, x, y, z)


@helper
def _draw_walk(land: Land, sheet: Sheet, portals: np.ndarray, pins: np.ndarray, start: Spot, goal: Spot) -> None:
    """Only walls push a body aside. So a walk is cut into legs where areas bend it, and each is drawn among walls."""
    edges, cells = land.subdivision.edges, land.subdivision.cells
    behind, first, here, done = start, int64(0), start, int64(0)
    while land.has_costs and first <= len(portals):
        end = next_pin(pins, first)
        ahead = on_portal(edges[portals[end]], pins[end]) if end < len(portals) else goal
        count = funnel(edges, portals[first:end], behind, ahead, sheet.turns)
        sheet.turns[count - 1].stage += 1
        for turn in sheet.turns[1 : count - (end == len(portals))]:
            stage = first + turn.stage
            spot = Spot(int64(edges[portals[stage - 1]].beyond), turn.x, turn.y)
            if near_walls(land.subdivision, sheet.probe, spot, CORNER) == 0:
                clear, fits = make_room(land.subdivision, sheet.probe, spot, land.radius)
                if fits and cells[clear.cell].plain == cells[spot.cell].plain:
                    _draw_leg(land, sheet, portals[done:stage], here, clear)
                    here, done = clear, stage
        behind, first = ahead, end + 1
    _draw_leg(land, sheet, portals[done:], here, goal)


@helper
def _draw_leg(land: Land, sheet: Sheet, portals: np.ndarray, start: Spot, goal: Spot) -> None:
    home, count = int64(land.subdivision.cells[start.cell].plain), 0
    for portal in portals:
        plain = land.subdivision.edges[portal].plain
        if count and plain != NONE and land.plain.edges[plain].twin == sheet.portals[count - 1]:
            count -= 1
        elif plain != NONE:
            sheet.portals[count], count = plain, count + 1
    corridor = sheet.portals[:count]
    bends = funnel(land.plain.edges, corridor, start, goal, sheet.bends)
    bends = widen(land.plain, corridor, home, sheet.bends, bends, land.radius)
    pen = sheet.easel.pen[0]
    pen.cell, pen.reach = start.cell, 0 if _is_level(land.plain, corridor, home) else land.reach
    draw(sheet.easel, sheet.bends[:bends], land.radius)


@helper
def _is_level(subdivision: Subdivision, portals: np.ndarray, home: int) -> bool:
    level = subdivision.cells[home].level
    for portal in portals:
        if subdivision.cells[subdivision.edges[portal].beyond].level != level:
            return False
    return not math.isnan(level)
