"""What the floor ends at."""

from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE
from ..floor.classify import is_gentle
from ..floor.rays import UP
from ..floor.tolerances import FLAT, FLUSH, SLACK
from ..floor.volumes import overridden, volumes_of
from ..layout import Role
from ..navigation import Floor
from .verdicts import metres
from .vicinity import Vicinity, around

PAST = 2 * SLACK  # m beyond a wall of the floor, which may have been straightened
TALLEST_LEDGE = 1.0  # m; no step is higher


class Side(NamedTuple):
    words: str
    name: str  # of the object
    remedy: str = ""


def side_at(floor: Floor, point: np.ndarray, toward: np.ndarray) -> Side:
    """For the wall that a level vector leads to from a point on the floor."""
    piece, body, step = floor.world, floor.profile.body, floor.world.settings.step + FLAT
    lip, outward = point + toward, toward / np.linalg.norm(toward)
    cells, heights = piece.drop(lip - FLAT * outward - piece.origin, body.radius, body.radius + step)
    if cells[0] != NONE:
        lip[UP] = heights[0] + piece.origin[UP]
    beyond, own = lip + PAST * outward, piece.sources[piece.owner_at(point - piece.origin)[0]]
    near = around(floor.layout.scenery, beyond, 2 * PAST, body.height)
    rise = piece.drop(beyond - piece.origin, TALLEST_LEDGE, TALLEST_LEDGE)[1][0] + piece.origin[UP] - lip[UP]
    if abs(rise) > step and near.nearest(2 * PAST, max(rise, 0) + step, body.height - FLAT) == NONE:
        top = beyond + np.array([0, 0, rise]) if rise > 0 else point
        name = piece.sources[piece.owner_at(top - piece.origin)[0]]
        return Side(f'a {metres(abs(rise))} ledge of "{name}"', name, "raise Step Up and Step Down")
    faces, heights = near.along(UP, -step, body.height - FLAT)
    if len(obstacles := faces[near.roles[faces] == Role.OBSTACLE]):
        return Side(f'the obstacle "{near.name(obstacles[0])}"', near.name(obstacles[0]))
    if (blocker := near.nearest(2 * PAST, step, body.height - FLAT)) != NONE:
        return Side(f'"{near.name(blocker)}"', near.name(blocker))
    if not len(faces):
        return Side(f'the edge of "{own}"', own)
    name = near.name(faces[-1])
    if not is_gentle(near.normals[faces[-1:]], body.slope)[0]:
        return Side(f'a steep part of "{name}"', name, "raise Slope")
    if barred := barred_at(floor, near, beyond, heights[-1]):
        return Side(f'the barred area "{barred[0]}"', barred[1])
    return Side(f'the edge of "{own}"', own)


def barred_at(floor: Floor, near: Vicinity, point: np.ndarray, rise: float) -> tuple[str, str] | None:
    """The barred area of the ground at a height over the middle of a vicinity, and the object that gives it."""
    scenery, origin, found = floor.layout.scenery, floor.world.origin, []
    if scenery.areas is not None:
        faces = near.along(UP, rise + FLUSH, rise - FLUSH)[0]
        found = [(int(scenery.areas[near.faces[face]]), near.name(face)) for face in faces]
    if scenery.volumes:
        volumes = volumes_of(scenery.volumes, origin, floor.world.settings.step)
        numbered, place = volumes._replace(areas=np.arange(len(scenery.volumes))), point - origin + (0, 0, rise)
        if (last := overridden(numbered, place[None], np.array([NONE]))[0]) != NONE:
            found = [(scenery.volumes[last].area, scenery.volumes[last].name)]
    barred = [(area, name) for area, name in found if area != NONE and floor.profile.name in floor.areas[area].barred]
    return (floor.areas[barred[0][0]].name, barred[0][1]) if barred else None
