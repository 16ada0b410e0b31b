"""One path, with all that a level designer asks about it."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ..casting.hindrance import NO_GAP, hindrances
from ..casting.places import HOVER, SUNK
from ..floor import Piece
from ..floor.cells import NONE, lines_of
from ..jit import kernel
from ..navigation import Floor
from ..paths import Ends, Path, select, stand
from ..paths.drawing import draw_paths
from ..paths.exploration import Exploration, exploration_of
from ..paths.search import TICKS, Method
from ..paths.sight import ray_casts
from ..settings import WALKING_SPEED
from ..steering.following import pace_at
from .instants import Instant
from .interactions import first_in_the_way
from .reasons import reason_at

WIDEST = 1000.0  # m


@dataclass(frozen=True, eq=False)
class Finding:
    """In world space. Where there is no path, `reason` says why and the numbers are NaN."""

    path: Path | None = None
    reason: str = ""
    length: float = math.nan  # m
    seconds: float = math.nan  # alone, at the usual speed, slower on slopes and stairs
    cost: float = math.nan  # m of plain floor, from waypoint to waypoint, as the search reckons it
    narrowest: float = math.nan  # m; infinite where the path passes between no two walls
    gap: np.ndarray = field(default_factory=lambda: NO_GAP)  # (0 or 1, 2, 3): that place, or what stops the body
    exploration: Exploration | None = None


def probe_path(
    floor: Floor, start: np.ndarray, goal: np.ndarray, method: Method = Method.A_STAR, is_flat: bool = False
) -> Finding:
    """The way of the floor's profile between the floor under two (3,) points."""
    points = floor.local(np.array([start, goal]))
    cells, places = floor.drop(points, SUNK, HOVER)
    ends = stand(floor.world, places, floor.planner.radius)
    for name, point, under, standing in zip(("start", "goal"), points, cells, ends.cells, strict=True):
        if under == NONE:
            return Finding(reason=f"The {name} is not over the floor of {floor.profile.name}{_why_not(floor, point)}")
        if standing == NONE:
            return Finding(reason=f"{floor.profile.name} has no room to stand at the {name}")
    here, there = select(ends, slice(1)), select(ends, slice(1, 2))
    return finding_of(floor, here, there, method, is_flat)


def finding_of(floor: Floor, start: Ends, goal: Ends, method: Method = Method.A_STAR, is_flat: bool = False) -> Finding:
    """The same for one start and one goal where the body fits."""
    radius = floor.planner.radius
    if not floor.planner.reach(radius).leads(start.cells, goal.cells)[0]:
        (hindrance,) = hindrances(floor, start, goal, np.array([radius]))
        cause = _blocker(floor, start, goal) or hindrance.cause
        return Finding(reason=f"{floor.profile.name} cannot reach the goal, as {cause}", gap=hindrance.gap)
    if not isinstance(floor, Instant):
        return _searched(floor, start, goal, method, is_flat)
    found = _searched(floor.live, floor.in_live(start), floor.in_live(goal), method, is_flat)  # it has a hierarchy
    if not (found.path and found.exploration):
        return found
    path, rooms = floor.over_decks(found.path), found.exploration.rooms[floor.living.cells]
    explored = found.exploration._replace(rooms=rooms)
    return replace(found, path=path, length=path.length, seconds=_seconds(floor.live, path), exploration=explored)


def _blocker(floor: Floor, start: Ends, goal: Ends) -> str:
    """A clause about the moving thing that stands on the way which there would be without any."""
    if not isinstance(floor, Instant):
        return ""
    (path,) = floor.live.still.find_paths(start.points + floor.world.origin, goal.points + floor.world.origin)
    name = path and first_in_the_way(floor.live.topology, path, floor.planner.radius)
    return f'"{name}" is in the way' if name else ""


def _searched(floor: Floor, start: Ends, goal: Ends, method: Method, is_flat: bool) -> Finding:
    radius, piece = floor.planner.radius, floor.world
    network = floor.planner.network(radius)
    routes = network.search(start, goal, radius, method, is_flat)
    (path,) = draw_paths(network, routes, start, goal, radius)
    if path is None:
        return Finding(reason="The way costs more than can be counted: lower the costs of its areas")
    plain = piece.subdivision.edges["plain"][routes.steps[routes.steps >= 0]]
    portals = piece.plain.edges[plain[plain != NONE]]
    gap = lines_of(portals[[portals["width"].argmin()]]) if len(portals) else _across(piece, path)
    return Finding(
        path,
        length=path.length,
        seconds=_seconds(floor, path),
        cost=routes.rows["cost"][0] / TICKS,
        narrowest=float(np.hypot(*(gap[:, 1] - gap[:, 0]).T[:2]).min(initial=np.inf)),
        gap=gap + piece.origin,
        exploration=exploration_of(network, start),
    )


def nearest_of(floor: Floor, start: np.ndarray, goals: np.ndarray) -> int:
    """The index of the (N, 3) goal that is the cheapest walk from a start, or NONE. Points are as for `probe_path`."""
    floor = floor.live if isinstance(floor, Instant) else floor
    points = floor.drop(floor.local(np.vstack([start, goals])), SUNK, HOVER).points + floor.world.origin
    return int(floor.find_nearest(points[:1], points[1:])[1][0])


def _why_not(floor: Floor, point: np.ndarray) -> str:
    x, y, z = point
    (ground,) = floor.solids.top_under(np.array([[x, y, z + SUNK]]), np.array([z - HOVER]))
    return why_off(floor, floor.world.origin + np.array([x, y, ground])) if np.isfinite(ground) else ""


def why_off(floor: Floor, point: np.ndarray) -> str:
    """Sentences to follow the statement that a point on the scenery is off the floor."""
    return f". {reason_at(floor, point).message.rstrip('.')}"


def _across(piece: Piece, path: Path) -> np.ndarray:
    """From wall to wall across a walk that passes no portal, or nothing."""
    start, then = path.points[:2] - piece.origin
    x, y, _ = then - start
    if (path.links != NONE).any() or not (x or y):
        return NO_GAP
    middle = (start + then) / 2
    sides = np.array([[-y, x, 0], [y, -x, 0]]) * WIDEST / np.hypot(x, y)
    cells, middles = piece.locate(middle)[0].repeat(2), np.array([middle, middle])
    shares, _ = ray_casts(piece.subdivision, cells, middles, middles + sides)
    return (middles + shares[:, None] * sides)[None] if (shares < 1).all() else NO_GAP


def _seconds(floor: Floor, path: Path) -> float:
    x, y, z = np.diff(path.points, axis=0)[path.links[1:] == NONE].T
    taken = path.links[1:][np.diff(path.links) != 0]
    walking = _level_metres(np.hypot(x, y), np.ascontiguousarray(z)) / WALKING_SPEED
    return walking + float(floor.links.rows["seconds"][taken[taken != NONE]].sum())


@kernel
def _level_metres(runs: np.ndarray, rises: np.ndarray) -> float:
    """The length of level ground that takes as long."""
    total = 0.0
    for index in range(len(runs)):
        total += runs[index] / pace_at(rises[index] / max(runs[index], 1e-9), 0.0)
    return total
