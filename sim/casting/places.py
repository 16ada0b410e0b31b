"""Endless, repeatable streams of places to stand in a source or a goal."""

import math

import numpy as np

from ..draws import uniform
from ..errors import FootfallError
from ..floor import Piece
from ..floor.cells import NONE
from ..paths import Ends
from ..paths.sight import fit_bodies, new_probe, ray_casts
from ..shot import Place

HOVER = 3.0  # m that a source or goal may be over or under the floor
SPOT_MISS = 0.6  # m that a spot may be beside the floor
SPOT_ROOM = 0.12  # square metres by which the disc round a spot grows with each place, at a radius of 0.25 m
UPRIGHT = 0.05  # a mesh whose plan is under this share of its surface is a doorway or a sign: people use its foot
GRID = 1e-4  # m; places are rounded to it, so that a scene far from the origin gets the same ones
PILOT = 4096  # places that tell what a source or goal covers


class Site:
    """A source or goal on the floor, for bodies of one radius."""

    def __init__(self, piece: Piece, place: Place, role: str, radius: float, keys: tuple[int, ...]) -> None:
        self.piece, self.name, self.role, self.radius, self.keys = piece, place.name, role, radius, keys
        if not (np.isfinite(place.point).all() and np.isfinite(place.triangles).all()):
            raise FootfallError(f"{self} has a position that is not a number: repair or replace it")
        self.corners, self.shares = _footprint(place.triangles - piece.origin)
        self.is_spot = len(self.corners) == 0
        if self.is_spot:
            self.middle = self._find_middle(place.point - piece.origin)
        elif (self._on_floor(np.arange(PILOT)).cells == NONE).all():
            raise self.off_floor()

    def __str__(self) -> str:
        return f'{self.role} "{self.name}"'

    def off_floor(self) -> FootfallError:
        return FootfallError(
            f"{self} is off the floor: move it onto the ground, or at most {HOVER:g} m over it "
            "(Build Floor shows where people can stand)"
        )

    def places(self, indices: np.ndarray, nudge: float) -> Ends:
        """Those of the numbered places where a body fits, moved clear of walls by at most `nudge`."""
        cells, points = self._on_floor(indices)
        dealt = points.copy()
        fit_bodies(
            self.piece.subdivision, new_probe(self.piece.subdivision), cells, points, np.full(len(cells), self.radius)
        )
        kept = (cells != NONE) & (np.linalg.norm(points - dealt, axis=1) <= nudge)
        cells, points = cells[kept], points[kept]
        points[:, 2] = np.where(np.isnan(heights := self.piece.locate(points)[1]), points[:, 2], heights)
        return Ends(cells, points)

    def _on_floor(self, indices: np.ndarray) -> Ends:
        if not self.is_spot:
            return self._dropped(self._in_area(indices))
        middle = np.repeat(self.middle.points, len(indices), axis=0)
        ends = self._dropped(middle + self._in_disc(indices, SPOT_ROOM * (4 * self.radius) ** 2))
        shares, reached = ray_casts(
            self.piece.subdivision, np.repeat(self.middle.cells, len(indices)), middle, ends.points
        )
        ends.cells[(shares != 1) | (reached != ends.cells)] = NONE
        return ends

    def _dropped(self, points: np.ndarray) -> Ends:
        points = np.round(points / GRID) * GRID
        cells, heights = self.piece.drop(points, HOVER, HOVER)
        return Ends(np.array(cells, np.int32), np.c_[points[:, :2], heights])

    def _find_middle(self, point: np.ndarray) -> Ends:
        tries = 64
        cells, points = self._dropped(point + self._in_disc(np.arange(tries), math.pi * SPOT_MISS**2 / tries))
        found = np.flatnonzero(cells != NONE)
        if len(found) == 0:
            raise self.off_floor()
        return Ends(cells[found[:1]], points[found[:1]])

    def _in_disc(self, indices: np.ndarray, room: float) -> np.ndarray:
        distances, angles = np.sqrt(indices * room / math.pi), 2 * math.pi * uniform(*self.keys, indices)
        return np.c_[distances * np.cos(angles), distances * np.sin(angles), np.zeros(len(indices))]

    def _in_area(self, indices: np.ndarray) -> np.ndarray:
        which, along, across = (uniform(*self.keys, indices, part)[:, None] for part in range(3))
        first, second, third = self.corners[np.searchsorted(self.shares, which[:, 0])].transpose(1, 0, 2)
        return first + np.sqrt(along) * (second - first + across * (third - second))


def _footprint(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The triangles that people stand in, and the running share of their area."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas, plans = np.linalg.norm(normals, axis=1), normals[:, 2]
    if areas.sum() < GRID**2:
        return corners[:0], areas[:0]
    if np.abs(plans).sum() < UPRIGHT * areas.sum():
        corners = corners.copy()
        corners[..., 2] = corners[..., 2].min()
    elif abs(plans.sum()) < UPRIGHT * np.abs(plans).sum():  # a solid: its underside, whichever way its normals point
        heights = corners[..., 2].mean(axis=1)
        areas = np.maximum(plans if plans @ heights < 0 else -plans, 0)
    else:
        areas = np.abs(plans)
    running = np.cumsum(areas)
    return corners, running / running[-1]
