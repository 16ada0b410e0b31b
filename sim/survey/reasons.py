"""Why a spot on the scenery is floor for a profile, or is not, and which object is to blame."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np
import shapely

from ..errors import FootfallError
from ..floor.cells import NONE
from ..floor.classify import is_gentle
from ..floor.grid import members_at
from ..floor.outline import island_areas
from ..floor.pruning import kept_islands
from ..floor.rays import UP
from ..floor.surface import Surface, height_on
from ..floor.tolerances import CRACK, FLAT, FLUSH, RIM
from ..jit import kernel
from ..layout import Role
from ..navigation import Floor
from ..settings import LayoutSettings
from .sides import barred_at
from .standing import reason_on_floor
from .verdicts import Cause, Reason, metres, upright
from .vicinity import ON_FACE, Vicinity, around, solid_around

__all__ = ["Cause", "Reason", "reason_at"]

ARROW = 0.5  # m, the length of a mark that shows only a direction


class Click(NamedTuple):
    floor: Floor
    point: np.ndarray  # (3,) on the face, in world space
    near: Vicinity  # round the point
    face: int  # of the vicinity

    @property
    def name(self) -> str:
        return self.near.name(self.face)

    @property
    def normal(self) -> np.ndarray:
        return self.near.normals[self.face]


def reason_at(floor: Floor, point: np.ndarray, normal: np.ndarray | None = None) -> Reason:
    """For a point on the scenery, in world space. The clicked face's normal chooses among faces that meet there."""
    point = np.array(point, float)
    if point.shape != (3,) or not np.isfinite(point).all():
        raise FootfallError(f"The spot is {point.tolist()}: give three numbers")
    cell, height = floor.cell_at(point[None])[0], floor.height_at(point[None])[0]
    standing = None if cell == NONE else reason_on_floor(floor, cell, np.r_[point[:UP], height])
    if standing and (standing.is_floor or abs(height - point[UP]) < FLAT):
        return standing
    click = _click(floor, point, normal)
    if click is None:
        return standing or Reason(Cause.NOTHING, "There is no surface here. Click on a mesh that is not ignored.")
    if unfit := _unfit_face(click):
        return unfit
    if standing and height < click.point[UP] + FLUSH:
        return standing
    return _dropped(click) or _overhead(click) or _barred(click) or _hemmed_in(click)


def _click(floor: Floor, point: np.ndarray, normal: np.ndarray | None) -> Click | None:
    near = around(floor.layout.scenery, point, ON_FACE, ON_FACE)
    face = near.clicked(None if normal is None else np.asarray(normal, float))
    if face == NONE:
        return None
    body, facing = floor.profile.body, near.normals[face]
    point = point + facing * (near.corners[face, 0] @ facing)
    wider = around(floor.layout.scenery, point, 2 * body.radius + ON_FACE, body.height + 2 * body.radius)
    return Click(floor, point, wider, int(np.searchsorted(wider.faces, near.faces[face])))


def _unfit_face(click: Click) -> Reason | None:
    """What is wrong with the face itself."""
    floor, point, near, face = click
    name, slope, arrow = click.name, floor.profile.body.slope, np.array([(point, point + ARROW * click.normal)])
    if near.roles[face] == Role.OBSTACLE:
        message = f'"{name}" is marked as an obstacle, so it is never floor. Clear the mark to let people walk on it.'
        return Reason(Cause.OBSTACLE, message, name)
    gentle = is_gentle(click.normal[None], slope)[0]
    if gentle and click.normal[UP] > 0 and near.roles[face] != Role.MARKER:
        return None
    if _is_ground(floor.world.surface, point - floor.world.origin):
        return None
    if not gentle:
        angle = math.degrees(math.acos(min(abs(click.normal[UP]), 1.0)))
        message = (
            f'"{name}" slopes {angle:.1f}° here, and {floor.profile.name}\'s Slope is {math.degrees(slope):.3g}°. '
            + ("Flatten it, or raise Slope." if angle < 75 else "Add stairs or a link to get up it.")
        )
        downhill = np.cross(click.normal, np.cross(click.normal, (0, 0, 1)))
        downhill *= ARROW / np.linalg.norm(downhill)
        level = np.r_[click.normal[:UP] * ARROW / np.hypot(*click.normal[:UP]), 0] * math.copysign(1, click.normal[UP])
        return Reason(Cause.TOO_STEEP, message, name, np.array([(point, point - downhill), (point, point - level)]))
    if near.roles[face] == Role.MARKER:
        message = (
            f'"{name}" is a source, a goal or a zone, which is floor only where it has room and no other floor lies '
            "under it. Click on the ground itself."
        )
        return Reason(Cause.NOTHING, message, name)
    message = f'This face of "{name}" faces down. If it is meant to be walked on, flip its normals or mark it as floor.'
    return Reason(Cause.FACES_DOWN, message, name, arrow)


@kernel
def _is_ground(surface: Surface, point: np.ndarray) -> bool:
    """Whether a face that may be floor passes through a point, be it covered or not."""
    first, end = members_at(surface.grid, point[0], point[1])
    for member in range(first, end):
        if abs(height_on(surface.corners, surface.grid.members[member], point[0], point[1], RIM) - point[2]) < FLAT:
            return True
    return False


def _dropped(click: Click) -> Reason | None:
    whole, settings = click.floor.whole, click.floor.layout.settings
    cells, heights = whole.locate(click.point - whole.origin)
    if cells[0] == NONE or whole is click.floor.world or abs(heights[0] + whole.origin[UP] - click.point[UP]) > FLUSH:
        return None
    island = whole.subdivision.cells["island"][cells[0]]
    area = island_areas(whole.subdivision)[island]
    lead = f'This island of {area:,.2f} m² on "{click.name}" is dropped'
    for pin in click.floor.layout.pins:
        alone = dataclasses.replace(click.floor.layout, pins=(pin,), settings=LayoutSettings())
        if not pin.keeps and not kept_islands(whole, alone)[0][island]:
            message = f'{lead} by the pin "{pin.name}". Delete that pin to have it back.'
            return Reason(Cause.DROPPED, message, pin.name, np.array([(click.point, pin.point)]))
    why = "Drop the Rest is on" if settings.kept_only else f"Smallest Island is {settings.least_island:g} m²"
    return Reason(Cause.DROPPED, f"{lead}, because {why}. Change that, or keep the island with a pin.", click.name)


def _overhead(click: Click) -> Reason | None:
    """What lies on the spot, or over it within the body's height."""
    floor, point, near, _ = click
    body, step = floor.profile.body, floor.world.settings.step + FLAT
    faces, heights = near.along(UP, -FLUSH, body.height - FLAT)
    if len(obstacles := faces[(near.roles[faces] == Role.OBSTACLE) & (heights <= step)]):
        name = near.name(obstacles[-1])
        message = (
            f'"{name}" lies here and is marked as an obstacle, '
            "so it blocks however low it is. Move it, or clear the mark."
        )
        return Reason(Cause.OBSTACLE, message, name)
    over = np.flatnonzero(heights > step)
    if len(over):
        name, room = near.name(faces[over[0]]), heights[over[0]]
        if near.normals[faces[over[0]], UP] > 0 and (inside := _inside(click, room / 2)) and inside.blamed == name:
            return inside
        message = (
            f'"{name}" is {metres(room)} above this spot, and {floor.profile.name}\'s Headroom is '
            f"{metres(body.height)}. Raise it by {metres(body.height - room)}, or lower Headroom."
        )
        return Reason(Cause.TOO_LOW, message, name, upright(point, room))
    for face, rise in zip(faces[::-1], heights[::-1], strict=True):
        if rise > FLUSH and _is_ground(floor.world.surface, point + np.array([0, 0, rise]) - floor.world.origin):
            name = near.name(face)
            message = f'"{name}" lies {metres(rise)} above this spot and is the ground here. Click on its top instead.'
            return Reason(Cause.COVERED, message, name, upright(point, rise))
    return None


def _inside(click: Click, rise: float) -> Reason | None:
    solid = solid_around(click.floor.layout.scenery, click.point + np.array([0, 0, rise]))
    if solid is None:
        return None
    message = (
        f'This spot is inside "{solid[0]}", whose top is {metres(solid[1][0, 1, UP] - click.point[UP])} above it. '
        "If that is a room, put a source or a goal in it; if nothing is there, mark it as ignored."
    )
    return Reason(Cause.INSIDE, message, *solid)


def _barred(click: Click) -> Reason | None:
    barred, profile = barred_at(click.floor, click.near, click.point, 0.0), click.floor.profile.name
    if barred is None:
        return None
    area, name = barred
    message = (
        f'"{name}" puts this spot in the area "{area}", which is barred to {profile}. Allow {profile} in that area.'
    )
    return Reason(Cause.BARRED, message, name)


def _hemmed_in(click: Click) -> Reason:
    """Ground with nothing over it, which is still not floor: it is a crumb, or deep inside a solid."""
    profile, step = click.floor.profile, click.floor.world.settings.step
    chord, blamed = _widest_chord(click)
    width = float(np.linalg.norm(chord[1] - chord[0]))
    inside = _inside(click, (step + profile.body.height) / 2)
    if inside and (width > 2 * CRACK or inside.blamed == blamed != click.name):  # a crumb in a room is still a crumb
        return inside
    if width >= 2 * profile.body.radius:
        message = f'"{click.name}" is not floor here, for no reason that can be measured. Try marking it as floor.'
        return Reason(Cause.UNKNOWN, message, click.name)
    if not width:
        message = (
            f'This spot is right against "{blamed}", and {profile.name}\'s Radius is '
            f"{metres(profile.body.radius)}. Click farther from it."
        )
        return Reason(Cause.TOO_NARROW, message, blamed)
    beside = "" if blamed == click.name else f' beside "{blamed}"'
    message = (
        f'This bit of "{click.name}"{beside} is {metres(width)} wide, and {profile.name} needs '
        f"{metres(2 * profile.body.radius)}. Widen it if it is meant to be walked on."
    )
    return Reason(Cause.TOO_NARROW, message, blamed, chord[None])


def _widest_chord(click: Click) -> tuple[np.ndarray, str]:
    """The diameter of the largest disc on the free ground round the spot, and the nearest object that bounds it."""
    near, body, spot = click.near, click.floor.profile.body, shapely.Point(0, 0)
    normal, reach = click.normal if abs(click.normal[UP]) > FLAT else None, 2 * body.radius
    grounds, shapes = near.shadows(reach, -FLUSH, FLUSH, normal)
    ground = shapely.union_all(shapes[near.normals[grounds, UP] * click.normal[UP] > 0])
    for bottom in (FLUSH, click.floor.world.settings.step + FLAT):  # what is lower than a step may be stepped over
        blockers, shapes = near.shadows(reach, bottom, body.height - FLAT, normal)
        if not shapely.intersects(shapes, spot).any():
            break
    blamed = near.name(blockers[shapely.distance(shapes, spot).argmin()]) if len(blockers) else click.name
    parts = shapely.get_parts(ground.difference(shapely.union_all(shapes)))
    parts = parts[shapely.intersects(parts, spot)]
    if not len(parts):
        return np.array([click.point, click.point]), blamed
    middle, rim = shapely.get_coordinates(shapely.maximum_inscribed_circle(parts[0], FLAT))
    return click.point + np.c_[[rim, 2 * middle - rim], [0, 0]], blamed
