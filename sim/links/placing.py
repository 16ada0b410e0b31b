"""The user's links, with each end put where the profile's body stands."""

import numpy as np

from ..errors import FootfallError
from ..floor import Piece
from ..floor.cells import NONE
from ..floor.nearby import AROUND, HOVER, REACH, SUNK, UPRIGHT
from ..jit import Rows
from ..layout import Link
from ..paths import Ends, select
from ..paths.links import NO_LINKS, Kind, Links
from ..paths.sight import new_probe, ray_casts, wall_distances
from ..profiles import Profile
from .belts import belt_row
from .ledges import fitted
from .timing import rows_of

STOREY = 0.4  # m; floor this near in height to an end's nearest floor may serve in its place
NOOK = 0.08  # m from a wall; an end that is farther out is plainly on its side of that wall
SHORTEST = 0.05  # m between the ends


def placed(piece: Piece, links: tuple[Link, ...], profile: Profile) -> Links:
    rows, names, notes, broken = [NO_LINKS.rows], [], [], []
    for link in links:
        if link.suits(profile.body):
            try:
                rows.append(_row(piece, link, profile))
                names.append(link.name)
            except FootfallError as mistake:
                notes.append(f'The link "{link.name}" is left out for {profile.name}, because {mistake}')
                broken.append(link.name)
    return Links(np.concatenate(rows, dtype=NO_LINKS.rows.dtype), tuple(names), tuple(notes), tuple(broken))


def _row(piece: Piece, link: Link, profile: Profile) -> Rows:
    kind, radius = Kind[link.settings.kind], profile.body.radius
    if link.belt and link.belt.width < 2 * radius - SHORTEST:
        raise FootfallError(f"it is too narrow for a body {2 * radius:.2f} m wide: raise its Width, or lower Radius")
    points = {"start": link.start - piece.origin, "end": link.end - piece.origin}
    choices = {which: _choices(piece, point, which, radius) for which, point in points.items()}
    lower, upper = sorted(points, key=lambda which: points[which][2])
    ends = {upper: _best(*choices[upper])}
    feet, misses = choices[lower]
    if kind in (Kind.DROP, Kind.LADDER):
        misses = misses + 2 * REACH * _is_under(piece, feet.points, ends[upper].points[0], radius)
    ends[lower] = _best(feet, misses)
    if min(np.linalg.norm(link.end - link.start), np.linalg.norm(ends[upper].points - ends[lower].points)) < SHORTEST:
        raise FootfallError("both of its ends are at one place on the floor: move its end to where it should lead")
    if link.belt:
        return belt_row(link.belt, ends["start"], ends["end"], piece.origin)
    row = rows_of(kind, ends["start"], ends["end"], link.settings.duration)
    row["cost"] += link.settings.cost
    row["two_way"] = link.settings.two_way
    return row


def _choices(piece: Piece, point: np.ndarray, which: str, radius: float) -> tuple[Ends, np.ndarray]:
    """The places near an end where a body stands, and by how much each misses it."""
    if not np.isfinite(point).all():
        raise FootfallError(f"the position of its {which} is not a number: type in a new location")
    spots = point + AROUND
    cells, spots[:, 2] = piece.drop(spots, SUNK, HOVER)
    if (cells == NONE).all():
        raise FootfallError(
            f"its {which} is off the floor: move it to within {REACH:g} m of this profile's floor, "
            f"and at most {HOVER:g} m above it"
        )
    found = select(Ends(cells, spots), cells != NONE)
    nearest = _best(found, _misses(found.points, point))
    ends = fitted(piece, found, radius)
    usable = (ends.cells != NONE) & (np.abs(found.points[:, 2] - nearest.points[0, 2]) <= STOREY)
    if cells[0] == nearest.cells[0]:
        usable &= ~_is_walled_off(piece, nearest, found.points)
    if not usable.any():
        raise FootfallError(
            f"its {which} has no room for a body {2 * radius:.2f} m wide: move it to wider floor, or lower Radius"
        )
    return select(ends, usable), _misses(ends.points[usable], point)


def _misses(spots: np.ndarray, point: np.ndarray) -> np.ndarray:
    return np.linalg.norm((spots - point) * (1, 1, UPRIGHT), axis=1)


def _best(ends: Ends, misses: np.ndarray) -> Ends:
    return select(ends, misses.argmin(keepdims=True))


def _is_walled_off(piece: Piece, home: Ends, spots: np.ndarray) -> np.ndarray:
    """Whether each spot is level with a place that is plainly on the floor, and yet behind a wall from it."""
    subdivision, count = piece.subdivision, len(spots)
    if wall_distances(subdivision, new_probe(subdivision), *home, NOOK)[0] < NOOK:
        return np.zeros(count, bool)
    shares, _ = ray_casts(subdivision, home.cells.repeat(count), home.points.repeat(count, axis=0), spots)
    return (shares < 1) & (np.abs(spots[:, 2] - home.points[0, 2]) <= piece.settings.step)


def _is_under(piece: Piece, feet: np.ndarray, top: np.ndarray, radius: float) -> np.ndarray:
    """Whether a body that rises from each place would meet the floor that the top is on."""
    toward = (top - feet)[:, :2]
    toward *= np.minimum(0.9 * radius / np.maximum(np.hypot(*toward.T), SHORTEST), 1)[:, None]
    over = piece.locate(np.c_[feet[:, :2] + toward, np.full(len(feet), top[2])])[0] != NONE
    return over & (top[2] - feet[:, 2] > STOREY + piece.settings.step)
