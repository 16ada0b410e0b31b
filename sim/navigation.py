"""The Floor as scripts see it: questions about a scene's walkable ground, in world space."""

import dataclasses
import math
from typing import TypeAlias

import numpy as np

from .errors import FootfallError
from .floor import Piece, piece_steps, pruned
from .layout import Layout, Scenery
from .links import link_steps
from .links.courses import Solids
from .paths import Ends, Path, stand
from .paths.links import Links
from .paths.planner import Planner
from .paths.sight import new_probe, ray_casts, wall_distances
from .profiles import ADULT, Profile
from .progress import Work, finish, within
from .settings import FloorSettings

Pieces: TypeAlias = dict[tuple[FloorSettings, frozenset[int]], Piece]  # of one scenery, by body and barred areas


class Floor:
    """Where people can stand and walk. One Floor serves every body radius. Points are (N, 3), in metres with Z up."""

    def __init__(
        self, world: Piece, whole: Piece, layout: Layout, profile: Profile, links: Links, notes: tuple[str, ...]
    ) -> None:
        self.world = world  # the piece that does not move
        self.whole = whole  # the same before any island was dropped
        self.layout, self.areas, self.profile, self.links = layout, layout.areas, profile, links
        self.notes = notes + links.notes  # warnings
        self.solids = Solids(layout.scenery, world.origin)
        rates = np.array([*(area.settings.cost for area in self.areas), 1.0])[world.subdivision.cells["area"]]
        self.planner = Planner(world, rates, links.rows, float(profile.body.radius))

    def height_at(self, points: np.ndarray) -> np.ndarray:
        """The height of the floor nearest each point's z within a step, else NaN."""
        return self.world.locate(self.local(points))[1] + self.world.origin[2]

    def cell_at(self, points: np.ndarray) -> np.ndarray:
        """The convex cell under each point, else -1."""
        return self.world.locate(self.local(points))[0]

    def wall_distance(self, points: np.ndarray, reach: float = 10) -> np.ndarray:
        """The distance in plan to the nearest wall or ledge, at most `reach`; NaN off the floor."""
        places = self.local(points)
        return self.room_at(Ends(self.world.locate(places)[0], places), reach)

    def room_at(self, places: Ends, reach: float) -> np.ndarray:
        """The same, for places in piece space."""
        return wall_distances(self.world.subdivision, new_probe(self.world.subdivision), *places, float(reach))

    def sees(self, starts: Ends, ends: Ends) -> np.ndarray:
        """Whether a straight walk joins each pair of places in piece space."""
        shares, cells = ray_casts(self.world.subdivision, starts.cells.astype(np.int32), starts.points, ends.points)
        return (shares == 1) & (cells == ends.cells)

    def ray_cast(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The share of each straight walk that is done before a wall or ledge: 1 when clear, NaN off the floor."""
        starts, ends = self.local_pairs(starts, ends)
        return ray_casts(self.world.subdivision, self.world.locate(starts)[0], starts, ends)[0]

    def find_paths(self, starts: np.ndarray, goals: np.ndarray, radius: float | None = None) -> list[Path | None]:
        """A path for each start and goal, or None where the body cannot get there. The radius is the profile's."""
        radius = self._radius(radius)
        starts, goals = self.local_pairs(starts, goals)
        return self.planner.paths(stand(self.world, starts, radius), stand(self.world, goals, radius), radius)

    def find_nearest(
        self, starts: np.ndarray, goals: np.ndarray, radius: float | None = None
    ) -> tuple[list[Path | None], np.ndarray]:
        """For each start, the path to the nearest of the goals and that goal's index; else None and -1."""
        radius = self._radius(radius)
        return self.planner.nearest(self.standing(starts, radius), self.standing(goals, radius), radius)

    def reaches(self, starts: np.ndarray, goals: np.ndarray, radius: float | None = None) -> np.ndarray:
        """Whether the body gets from each start to its goal. It takes no search."""
        radius = self._radius(radius)
        cells = (stand(self.world, points, radius).cells for points in self.local_pairs(starts, goals))
        return self.planner.reach(radius).leads(*cells)

    def drop(self, points: np.ndarray, up: float, down: float) -> Ends:
        """As the piece's, in its space. Nothing falls through a deck that is no floor for this body."""
        cells, heights = self.world.drop(points, up, down)
        far = np.flatnonzero(points[:, 2] - heights > self.world.settings.height)
        decks = self.solids.top_under(points[far], heights[far] + self.world.settings.height)
        cells[far[np.isfinite(decks)]], heights[far[np.isfinite(decks)]] = -1, np.nan
        return Ends(cells, np.c_[points[:, :2], heights])

    def standing(self, points: np.ndarray, radius: float) -> Ends:
        return stand(self.world, self.local(points), radius)

    def _radius(self, radius: float | None) -> float:
        if radius is not None and not 0 <= radius < math.inf:
            raise FootfallError(f"The radius is {radius}: use 0 or more")
        return self.planner.radius if radius is None else float(radius)

    def local(self, points: np.ndarray) -> np.ndarray:
        """Points in the space of the world's piece."""
        points = np.asarray(points, float)
        if points.size and (points.ndim != 2 or points.shape[1] != 3):
            raise FootfallError(f"Points have the shape {points.shape}: give (N, 3)")
        return np.ascontiguousarray(points.reshape(-1, 3) - self.world.origin)

    def local_pairs(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if len(starts) != len(ends):
            raise FootfallError(f"There are {len(starts)} starts and {len(ends)} goals: give one goal for each start")
        return self.local(starts), self.local(ends)


def piece_key(layout: Layout, profile: Profile) -> tuple[FloorSettings, frozenset[int]]:
    """Profiles with the same key share a piece."""
    barred = frozenset(index for index, area in enumerate(layout.areas) if profile.name in area.barred)
    return profile.body.floor, barred


def floor_steps(layout: Layout, profile: Profile, pieces: Pieces | None = None) -> Work[Floor]:
    """A profile's floor. Give the same `pieces` again while the scenery is the same, and no cutting is done twice."""
    pieces = {} if pieces is None else pieces
    key = piece_key(layout, profile)
    if key not in pieces or len(pieces[key].sources) != len(layout.scenery.names):
        pieces[key] = yield from within(piece_steps(layout.scenery, *key), 0.0, 0.95)
    if pieces[key].sources != layout.scenery.names:
        pieces[key] = dataclasses.replace(pieces[key], sources=layout.scenery.names)
    world, notes = pruned(pieces[key], layout)
    links = yield from within(link_steps(world, layout, profile, pieces[key]), 0.95, 1.0)
    return Floor(world, pieces[key], layout, profile, links, notes)


def build_floor(vertices: np.ndarray, triangles: np.ndarray, profile: Profile = ADULT) -> Floor:
    """The floor of a triangle soup: (V, 3) floats and (T, 3) indices, counter-clockwise seen from the front."""
    vertices, triangles = np.asarray(vertices, float), np.asarray(triangles, np.int32)
    if any(array.ndim != 2 or array.shape[1] != 3 for array in (vertices, triangles)):
        raise FootfallError(f"The mesh has the shapes {vertices.shape} and {triangles.shape}: give (V, 3) and (T, 3)")
    if triangles.size and not 0 <= triangles.min() <= triangles.max() < len(vertices):
        raise FootfallError(f"A triangle names a vertex that is not there: use indices below {len(vertices)}")
    roles, owners = np.zeros(len(triangles), np.uint8), np.zeros(len(triangles), np.int32)
    return finish(floor_steps(Layout(Scenery(vertices, triangles, roles, owners, ("mesh",))), profile))
