"""What to say of a spot that is on the floor: whether the body fits, and whether a ledge cuts it off."""

import numpy as np

from ..floor import Piece
from ..floor.arrays import dot
from ..floor.cells import NONE, Subdivision
from ..floor.outline import island_areas
from ..floor.tolerances import CRACK, FLAT
from ..jit import kernel
from ..navigation import Floor
from ..paths.sight import SNUG, Probe, Spot, near_walls, new_probe
from .sides import side_at
from .verdicts import Cause, Reason, metres, upright

FARTHEST = 10.0  # m; a clearance is measured up to this
OPPOSITE = -0.5  # the cosine between the ways from a spot to two walls that it is between
MOST_LEDGES = 2000  # the nearest walls of an island that are looked over
BESIDE = (CRACK, 0.3)  # m beyond a wall at which other floor is looked for
# Other floor cuts an island off when it is this many times as large, if it is lower and if it is higher.
BELOW, ABOVE = 0.2, 4.0


def reason_on_floor(floor: Floor, cell: int, point: np.ndarray) -> Reason:
    """For a point in world space, at the height of its cell."""
    piece, radius = floor.world, floor.profile.body.radius
    walls = _walls_near(piece, cell, point - piece.origin, 2 * radius)
    if len(walls) and np.linalg.norm(walls[0]) < radius - SNUG:
        return _cramped(floor, point, walls)
    return _cut_off(floor, cell, point) or _open(floor, cell, point)


def _walls_near(piece: Piece, cell: int, point: np.ndarray, reach: float) -> np.ndarray:
    """(W, 3) the level vectors to the walls within reach, the shortest first."""
    probe, home = new_probe(piece.plain), int(piece.subdivision.cells["plain"][cell])
    walls = probe.walls[: _find_walls(piece.plain, probe, Spot(home, point[0], point[1]), float(reach))]
    walls = np.sort(walls, order="distance")
    return -np.maximum(walls["distance"], SNUG)[:, None] * np.c_[walls["away_x"], walls["away_y"], np.zeros(len(walls))]


@kernel
def _find_walls(plain: Subdivision, probe: Probe, spot: Spot, reach: float) -> int:
    return near_walls(plain, probe, spot, reach)


def _open(floor: Floor, cell: int, point: np.ndarray) -> Reason:
    piece, row = floor.world, floor.world.subdivision.cells[cell]
    clearance = float(floor.wall_distance(point[None], FARTHEST)[0])
    walls = _walls_near(piece, cell, point - piece.origin, clearance + FLAT)[:1]
    area = "" if row["area"] == NONE else f' in the area "{floor.areas[row["area"]].name}"'
    message = (
        f"This is floor for {floor.profile.name}{area}, on an island of "
        f"{island_areas(piece.subdivision)[row['island']]:,.1f} m². The nearest wall or ledge is "
        f"{'' if len(walls) else 'over '}{metres(clearance)} away, and Radius is {metres(floor.profile.body.radius)}."
    )
    return Reason(Cause.FLOOR, message, "", point + np.stack([0 * walls, walls], axis=1))


def _cramped(floor: Floor, point: np.ndarray, walls: np.ndarray) -> Reason:
    profile, near, lengths = floor.profile, walls[0], np.linalg.norm(walls, axis=1)
    radius, side = profile.body.radius, side_at(floor, point, near)
    gaps = np.where(dot(walls, near) < OPPOSITE * lengths * lengths[0], np.linalg.norm(walls - near, axis=1), np.inf)
    if gaps.min() >= 2 * radius:
        message = (
            f"This is {metres(lengths[0])} from {side.words}, and {profile.name}'s Radius is {metres(radius)}. "
            f"The body must stand {metres(radius - lengths[0])} farther off, unless you lower Radius."
        )
        return Reason(Cause.TOO_NARROW, message, side.name, np.array([(point, point + near)]))
    far = walls[gaps.argmin()]
    other = side_at(floor, point, far)
    between = f"with {side.words} on both sides" if other == side else f"between {side.words} and {other.words}"
    remedies = " or ".join(dict.fromkeys(filter(None, ("lower Radius", side.remedy, other.remedy))))
    message = (
        f"The floor is {metres(gaps.min())} wide here, {between}, and {profile.name} needs {metres(2 * radius)}. "
        f"Widen it, or {remedies}."
    )
    return Reason(Cause.TOO_NARROW, message, side.name or other.name, point + np.array([(near, far)]))


def _cut_off(floor: Floor, cell: int, point: np.ndarray) -> Reason | None:
    """Unless a link leads onto the spot's island, the least ledge between it and a floor that is large beside it."""
    piece, body, links = floor.world, floor.profile.body, floor.links.rows
    islands = piece.subdivision.cells["island"]
    island, starts, ends = islands[cell], islands[links["start_cell"]], islands[links["end_cell"]]
    if ((starts != ends) & ((ends == island) | ((starts == island) & links["two_way"]))).any():
        return None
    lips, beyond = _rim(piece, island, point - piece.origin)
    cells, beyond[:, 2] = piece.drop(beyond, body.height, np.inf)
    areas, rises = island_areas(piece.subdivision), lips[:, 2] - beyond[:, 2]
    large = areas[islands[cells]] >= np.where(rises > 0, BELOW, ABOVE) * areas[island]
    large &= areas[island] < areas.max()
    cut = (cells != NONE) & (islands[cells] != island) & large & (np.abs(rises) > piece.settings.step)
    if not cut.any():
        return None
    least = np.where(cut, np.abs(rises).round(2), np.inf).argmin()
    rise, (top, foot) = rises[least], sorted((lips[least], beyond[least]), key=lambda end: -end[2])
    name = piece.sources[piece.owner_at(top)[0]]
    setting, step = ("Step Up", body.step_up) if rise > 0 else ("Step Down", body.step_down)
    message = (
        f'This is floor, but a ledge of "{name}" puts it {metres(abs(rise))} {"above" if rise > 0 else "below"} '
        f"the floor beside it, and {floor.profile.name}'s {setting} is {metres(step)}. "
        f"Add a ramp, stairs or a link{f', or raise {setting}' if step < abs(rise) <= 1 else ''}."
    )
    return Reason(Cause.TOO_HIGH, message, name, upright(top + piece.origin, foot[2] - top[2]))


def _rim(piece: Piece, island: int, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points on an island's walls, those nearest a point first, and a point just beyond each."""
    cells, edges = piece.subdivision
    homes = piece.subdivision.homes()
    own = (edges["twin"] == NONE) & (cells["island"][homes] == island)
    walls, homes = edges[own], homes[own]
    starts, ends = (np.c_[walls[f"{end}x"], walls[f"{end}y"], np.zeros(len(walls))] for end in "ab")
    runs = ends - starts
    lips = starts + (dot(point - starts, runs) / dot(runs, runs)).clip(0.1, 0.9)[:, None] * runs
    near = np.argsort(dot(lips - point, lips - point))[:MOST_LEDGES]
    outward = np.cross(runs[near], (0, 0, 1)) / walls["width"][near, None]
    lips = lips[near] - FLAT * outward
    lips[:, 2] = piece.heights_in(homes[near], lips)
    beyond = lips[:, None] + np.array(BESIDE)[:, None] * outward[:, None]
    return lips.repeat(len(BESIDE), axis=0), beyond.reshape(-1, 3)
