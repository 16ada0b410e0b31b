"""Endless, repeatable streams of places to stand in a source or a goal."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..areas import is_solid, plan_areas, top_of
from ..draws import uniform
from ..errors import FootfallError
from ..floor import Piece
from ..floor.cells import NONE
from ..layout import Place
from ..navigation import Floor
from ..paths import Ends, select
from ..paths.sight import fit_bodies, new_probe, ray_casts
from ..threads import share_out
from .scatter import pick_spaced

HOVER = 3.0  # m that a source or goal may be over or under the floor
SUNK = 0.5  # m, and a step, that it may be sunk into a floor and still mean that one and not the storey below
SPOT_MISS = 1.2  # m that a spot may be beside the floor
SPOT_TRIES = 256
SPOT_ROOM = 0.35  # of the square of people's spacing: the area by which the disc round a spot grows with each place
UPRIGHT = 0.05  # a mesh whose plan is under this share of its surface is a doorway or a sign
THRESHOLD = 0.3  # m to each side of one that people use, since it is often set a little into its wall
GRID = 1e-4  # m; places are rounded to it, so that a scene far from the origin gets the same ones
PILOT = 4096  # places that tell what a source or goal covers
GRAIN = 1024  # places that are worth a thread
PATIENCE = 1500  # places refused in a row before an area counts as full
MOST_PLACES = 200  # tried for each person
EDGE_NUDGE = 0.05  # m by which a place may move clear of a wall; with more, people would line the walls

Test: TypeAlias = Callable[[Ends], np.ndarray]  # which of some places will do


class OffFloorError(FootfallError):
    """A source or goal is over ground that is no floor. Those who can tell why add that to the message."""

    def __init__(self, what: str, floor: Floor, point: np.ndarray) -> None:
        super().__init__(f"{what} is off the floor of {floor.profile.name}")
        self.floor, self.point = floor, point


class Site:
    """A source or goal on the floor, for the people of one crowd."""

    def __init__(
        self, floor: Floor, place: Place, role: str, space: float, keys: tuple[int, ...], radius: float = 0
    ) -> None:
        """At a `radius` of 0, the people have that of the floor's profile."""
        self.floor, self.name, self.role, self.keys = floor, place.name, role, keys
        self.piece, self.radius, self.space = floor.world, radius or floor.planner.radius, space
        self.bulk = self.radius  # that of the disc which each takes from others; more for a long body
        self._batches: dict[int, tuple[np.ndarray, Ends]] = {}  # the places that `spread` has tried, by first number
        if not (np.isfinite(place.point).all() and np.isfinite(place.triangles).all()):
            raise FootfallError(f"{self} has a position that is not a number: repair or replace it")
        self.point, corners = place.point - self.piece.origin, place.triangles - self.piece.origin
        areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
        self.is_spot, self.blur, self.depth, self.area = areas.sum() < GRID**2, 0.0, 0.0, 0.0
        if self.is_spot:
            found = self.middle = select(self.around(), slice(1))
        else:
            self._lay_flat(corners, areas)
            found = self._on_floor(np.arange(PILOT))
        if (found.cells == NONE).all():
            raise self.off_floor()

    def __str__(self) -> str:
        return f'{self.role} "{self.name}"'

    def off_floor(self) -> FootfallError:
        points = self.point[None] if self.is_spot else self._in_area(np.arange(SPOT_TRIES))
        points = points + np.array([0, 0, SUNK])
        points[:, 2] = self.floor.solids.top_under(points, points[:, 2] - HOVER - SUNK - self.depth)
        if len(points := points[np.isfinite(points[:, 2])]):
            return OffFloorError(str(self), self.floor, points[0] + self.piece.origin)
        return FootfallError(
            f"{self} is off the floor: move it onto the ground, or at most {HOVER:g} m over it "
            "(Build Floor shows where people can stand)"
        )

    def places(self, indices: np.ndarray, nudge: float) -> Ends:
        """Those of the numbered places where a body fits, moved clear of walls by at most `nudge`."""
        return self.numbered(indices, nudge)[1]

    def numbered(self, indices: np.ndarray, nudge: float) -> tuple[np.ndarray, Ends]:
        """The same, with their numbers."""
        parts = share_out(
            lambda _, part: fitted(self.piece, self._on_floor(indices[part]), self.radius, nudge), len(indices), GRAIN
        )
        places = Ends(*map(np.concatenate, zip(*parts, strict=True)))
        return indices[places.cells != NONE], select(places, places.cells != NONE)

    def around(self) -> Ends:
        """Floor near the spot or the middle of the area, nearest first, on either side of any wall."""
        places = self._dropped(self.point + self._in_disc(np.arange(SPOT_TRIES), math.pi * SPOT_MISS**2 / SPOT_TRIES))
        return select(places, places.cells != NONE)

    def spread(self, usable: Test, count: int, taken: np.ndarray, taken_radii: np.ndarray) -> Ends:
        """Up to `count` places that overlap neither each other nor the bodies at the points that are taken."""
        return self.spread_numbered(usable, count, taken, taken_radii)[1]

    def spread_numbered(
        self, usable: Test, count: int, taken: np.ndarray, taken_radii: np.ndarray
    ) -> tuple[np.ndarray, Ends]:
        """The same, with their numbers."""
        numbers, places, tried = np.zeros(0, int), Ends(np.zeros(0, np.int32), np.zeros((0, 3))), 0
        while True:
            first, tried = tried, max(2 * tried, PILOT)
            if first not in self._batches:
                self._batches[first] = self.numbered(np.arange(first, tried), EDGE_NUDGE)
            indices, more = self._batches[first]
            indices, more = indices[is_usable := usable(more)], select(more, is_usable)
            if len(numbers := np.r_[numbers, indices]) == 0:
                return numbers, places
            places = Ends(np.r_[places.cells, more.cells], np.r_[places.points, more.points])
            points = np.ascontiguousarray(np.r_[taken, places.points])
            radii = np.r_[taken_radii, np.full(len(places.cells), self.bulk)]
            comfort = max(float(self.space) - 2 * (self.bulk - self.radius), 0.0)
            picked, full = pick_spaced(points, radii, len(taken), count, comfort, PATIENCE)
            if full or len(picked) == count or len(more.cells) == 0 or tried > MOST_PLACES * max(len(picked), PILOT):
                return numbers[picked - len(taken)], select(places, picked - len(taken))

    def _lay_flat(self, corners: np.ndarray, areas: np.ndarray) -> None:
        """Keep the triangles that people stand in. A solid or a doorway means the floor under its middle."""
        heights = corners[..., 2]
        is_upright = np.abs(plan_areas(corners)).sum() < UPRIGHT * areas.sum()
        self.corners = corners if is_upright else top_of(corners)
        if is_upright or is_solid(corners):
            self.blur, self.depth = THRESHOLD * is_upright, np.ptp(heights) / 2
            self.corners[..., 2] = heights.min() + max(self.depth - SUNK, 0)
        self._cover(self.corners, areas if is_upright else np.abs(plan_areas(self.corners)))

    def _cover(self, corners: np.ndarray, areas: np.ndarray) -> None:
        running = np.cumsum(areas)
        self.corners, self.shares, self.area = corners, running / running[-1], float(running[-1])

    def _on_floor(self, indices: np.ndarray) -> Ends:
        if not self.is_spot:
            return self._dropped(self._in_area(indices))
        cells, middles = (np.repeat(column, len(indices), axis=0) for column in self.middle)
        spacing = 2 * self.radius + self.space
        ends = self._dropped(middles + self._in_disc(indices, SPOT_ROOM * spacing**2))
        shares, reached = ray_casts(self.piece.subdivision, cells, middles, ends.points)
        ends.cells[(shares != 1) | (reached != ends.cells)] = NONE
        return ends

    def _dropped(self, points: np.ndarray) -> Ends:
        return dropped(self.floor, points, HOVER, self.depth)

    def _in_disc(self, indices: np.ndarray, room: float) -> np.ndarray:
        return in_ring(np.sqrt(indices * room / math.pi), uniform(*self.keys, indices))

    def _in_area(self, indices: np.ndarray) -> np.ndarray:
        points = self._blended(self.corners, indices)
        return points + in_ring(self.blur, uniform(*self.keys, indices, 3)) if self.blur else points

    def _blended(self, values: np.ndarray, indices: np.ndarray) -> np.ndarray:
        """(N, K) at numbered places, from (T, 3, K) values at the triangles' corners."""
        which, along, across = (uniform(*self.keys, indices, part) for part in range(3))
        first, second, third = values[np.searchsorted(self.shares, which)].transpose(1, 0, 2)
        return first + np.sqrt(along)[:, None] * (second - first + across[:, None] * (third - second))


def dropped(floor: Floor, points: np.ndarray, hover: float = HOVER, depth: float = 0) -> Ends:
    """On the floor that each is at most `hover` over or under, or `depth` further over."""
    return floor.drop(np.round(points / GRID) * GRID + [0, 0, SUNK], hover - SUNK, hover + SUNK + depth)


def fitted(piece: Piece, places: Ends, radius: float, nudge: float) -> Ends:
    """Moved clear of walls by at most `nudge`. The cell is NONE where a body does not fit."""
    cells, points, subdivision = places.cells.copy(), places.points.copy(), piece.subdivision
    fit_bodies(subdivision, new_probe(subdivision), cells, points, np.full(len(cells), radius))
    moves = np.linalg.norm(points - places.points, axis=1)
    cells[~(moves <= nudge)] = NONE
    at = np.flatnonzero(cells != NONE)
    points[at, 2] = np.where(np.isnan(heights := piece.locate(points[at])[1]), points[at, 2], heights)
    return Ends(cells, np.nan_to_num(points))


def in_ring(distances: np.ndarray | float, turns: np.ndarray) -> np.ndarray:
    """(N, 3) level offsets, in directions given as shares of a turn."""
    return np.c_[distances * np.cos(2 * math.pi * turns), distances * np.sin(2 * math.pi * turns), 0 * turns]
