"""The parts of a set that move, appear or vanish, in rigid groups."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import bpy
import numpy as np

from ...sim.layout import Role
from ...sim.movers import Mover
from ..units import frame_rate, metres_per_unit
from .carriers import Group, is_tread
from .digests import hash_mover, hash_part
from .geometry import Part, joined, placed, read_parts
from .playing import Film, Track, turn_to
from .roster import SOLID_ROLES, Roster, ancestors
from .spaces import filled, rigid_part, sizes_of, unmirrored
from .stage import as_rendered
from .things import matrix_of

if TYPE_CHECKING:
    from .scenery import Reading

STILL = 1e-3  # m within which a thing has not moved
VANISHED = 1e-3  # share of its full size, along any axis, under which a thing is not there
FULL = 0.999  # share of its greatest volume at which its shape is read

Groups = dict[Group, list[bpy.types.Object]]


class Tether(NamedTuple):
    """Ties a Mover to its objects, by their session_uid."""

    carrier: int
    blinker: int | None  # whose keys show and hide it
    correction: np.ndarray  # (4, 4) from the Mover's own space to the carrier's
    is_flat: bool  # one of the carrier's axes is always 0


class Found(NamedTuple):
    mover: Mover
    tether: Tether
    group: Group
    owners: set[bpy.types.Object]


class Sight(NamedTuple):
    """A group on one frame."""

    parts: list[Part]
    matrix: np.ndarray  # (4, 4) its carrier's, to metres in the world


def sights_of(groups: Groups, parts: list[Part], matrices: Mapping[bpy.types.Object, np.ndarray]) -> dict[Group, Sight]:
    sights = {group: Sight([], matrices[group.carrier]) for group in groups}
    of_owner = {owner: sights[group] for group, owners in groups.items() for owner in owners}
    for part in parts if groups else ():
        if part.owner in of_owner and part.use.role in SOLID_ROLES:
            of_owner[part.owner].parts.append(part)
    return sights


def carrier_matrices(
    scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph, groups: Iterable[Group]
) -> dict[bpy.types.Object, np.ndarray]:
    return {group.carrier: matrix_of(group.carrier, depsgraph, metres_per_unit(scene)) for group in groups}


def read_later(
    scene: bpy.types.Scene, roster: Roster, groups: Groups, film: Film, sift: Callable[[list[Part]], list[Part]]
) -> dict[Group, Sight]:
    """The groups that are hidden or shrunk on the first frame, each on a frame that shows all of it."""
    by_frame = defaultdict[int, Groups](dict)
    for group, owners in groups.items():
        matrices, is_shown = _course(group, roster, film)
        volumes = np.abs(np.linalg.det(matrices[:, :3, :3])) * is_shown
        if not (is_full := volumes >= FULL * volumes.max())[film.shot.start]:
            by_frame[film.frames[int(is_full.argmax())]][group] = owners
    if not by_frame:
        return {}
    sights: dict[Group, Sight] = {}
    with as_rendered(scene, [one for due in by_frame.values() for own in due.values() for one in own]) as depsgraph:
        for frame, due in sorted(by_frame.items()):
            turn_to(depsgraph, frame)
            parts = sift(read_parts(scene, depsgraph, {one: roster[one] for own in due.values() for one in own}))
            sights |= sights_of(due, parts, carrier_matrices(scene, depsgraph, due))
    return sights


def read_movers(
    scene: bpy.types.Scene,
    roster: Roster,
    sights: Mapping[Group, Sight],
    film: Film,
    heroes: Mapping[bpy.types.Object, str],
) -> list[Found]:
    """In an order that does not depend on names. `heroes` has the name of the Hero that an object is a part of."""
    found = (_found(scene, group, sight, roster, film, heroes) for group, sight in sights.items() if sight.parts)
    return sorted(filter(None, found), key=lambda one: hash_mover(one.mover))


def riders_among(things: Set[bpy.types.Object], found: list[Found]) -> set[bpy.types.Object]:
    """Those that are parented to a mover."""
    carriers = {one.group.carrier for one in found}
    return {thing for thing in things if not carriers.isdisjoint((thing, *ancestors(thing)))}


def poses_now(scene: bpy.types.Scene, reading: "Reading") -> tuple[np.ndarray, np.ndarray]:
    """(M, 4, 4) and (M,) as a Mover's `matrices` and `is_shown`, as the viewport has them. It evaluates nothing."""
    poses = np.array([mover.at(0.0) for mover in reading.movers]).reshape(-1, 4, 4)
    is_shown, scale = np.zeros(len(poses), bool), metres_per_unit(scene)
    things = {thing.session_uid: thing for thing in scene.objects} if len(poses) else {}
    if any(tether.carrier not in things for tether in reading.tethers):  # a parent need not be in the scene
        things |= {thing.parent.session_uid: thing.parent for thing in things.values() if thing.parent}
    for row, tether in enumerate(reading.tethers):
        if tether.carrier in things:
            matrix = np.diag([scale, scale, scale, 1]) @ np.array(things[tether.carrier].matrix_world)
            pose = (filled(matrix[None]) if tether.is_flat else matrix[None]) @ tether.correction
            if np.isfinite(pose).all() and sizes_of(pose).min() > VANISHED:
                blinker = things.get(tether.blinker)
                poses[row] = unmirrored(pose, poses[row])[0]
                is_shown[row] = tether.blinker is None or (blinker is not None and not blinker.hide_render)
    return poses, is_shown


def _course(group: Group, roster: Roster, film: Film) -> tuple[np.ndarray, np.ndarray]:
    """(F, 4, 4) its carrier's matrices, and (F,) whether it is there."""
    if Track(group.carrier) not in film.matrices:
        return np.tile(np.eye(4), (len(film.frames), 1, 1)), np.ones(len(film.frames), bool)
    matrices = film.matrices[Track(group.carrier)]
    if not np.isfinite(matrices).all():  # it stays in the set
        return np.zeros_like(matrices), np.zeros(len(matrices), bool)
    sizes = sizes_of(matrices := filled(matrices))
    is_shown = (sizes > VANISHED * sizes.max(axis=0)).all(axis=1)
    return matrices, is_shown & ~film.is_hidden[group.blinker] if _blinks(group, roster, film) else is_shown


def _blinks(group: Group, roster: Roster, film: Film) -> bool:
    """What is marked as Floor or Obstacle counts even if it never renders."""
    return bool(group.blinker) and (roster[group.blinker].role == Role.AUTO or not film.is_hidden[group.blinker].all())


def _found(
    scene: bpy.types.Scene,
    group: Group,
    sight: Sight,
    roster: Roster,
    film: Film,
    heroes: Mapping[bpy.types.Object, str],
) -> Found | None:
    base, (matrices, is_shown) = filled(sight.matrix[None])[0], _course(group, roster, film)
    if not (is_shown.any() and np.isfinite(base).all() and np.linalg.det(base)):
        return None
    space, rate = rigid_part(base), frame_rate(scene)
    correction = np.linalg.inv(base) @ space
    is_played = Track(group.carrier) in film.matrices
    matrices = unmirrored(matrices @ correction, space)[_nearest(is_shown)] if is_played else space[None]
    parts = sorted(sight.parts, key=hash_part)
    vertices, triangles = joined([part.shape for part in parts])
    if not np.isfinite(vertices).all():  # the floor names the object
        return None
    vertices = placed(vertices, np.linalg.inv(space))
    if is_shown.all() and not _strays(vertices, matrices, space) and not group.is_loose:
        return None
    is_still = is_shown.all() and not _strays(vertices, matrices, matrices[0])
    owners = {part.owner for part in parts}
    hero = next((heroes[part.owner] for part in parts if part.owner in heroes), None)
    is_left = group.blinker is None and group.carrier in film.is_hidden  # by a parent that vanishes without it
    mover = Mover(
        hero or (parts[0].owner if is_left else group.carrier).name,
        vertices,
        triangles,
        np.repeat(np.array([part.use.role for part in parts], np.uint8), [len(part.shape.triangles) for part in parts]),
        matrices[:1] if is_still else matrices,
        is_shown[:1] if is_still else is_shown,
        rate,
        0 if is_still else -film.shot.start / rate,
        is_physical=group.carrier in film.physical,
        is_hero=hero is not None,
        is_tread=is_tread(group.carrier) or any(map(is_tread, owners)),
    )
    if not is_still and film.later and Track(group.carrier) in film.later.matrices:
        mover = replace(
            mover, later=_later(mover, _course(group, roster, film.later), correction, film.later.frames.step)
        )
    blinker = group.carrier.session_uid if _blinks(group, roster, film) else None
    is_flat = not np.array_equal(base, sight.matrix)
    return Found(mover, Tether(group.carrier.session_uid, blinker, correction, is_flat), group, owners)


def _later(mover: Mover, course: tuple[np.ndarray, np.ndarray], correction: np.ndarray, step: int) -> Mover | None:
    """As far as it goes on changing."""
    matrices, is_shown = course[0] @ correction, course[1]
    changes = np.flatnonzero(np.diff(matrices, axis=0).any(axis=(1, 2)) | np.diff(is_shown))
    if not (len(changes) and is_shown.any()):
        return None
    matrices, end = unmirrored(matrices, mover.matrices[-1])[_nearest(is_shown)], changes[-1] + 2
    start = mover.start + (len(mover.matrices) - 1) / mover.rate
    return replace(mover, matrices=matrices[:end], is_shown=is_shown[:end], rate=mover.rate / step, start=start)


def _strays(vertices: np.ndarray, matrices: np.ndarray, home: np.ndarray) -> bool:
    """Whether any corner of its bounds leaves the place that one matrix gives it."""
    bounds = np.stack([vertices.min(axis=0), vertices.max(axis=0)], axis=1)
    corners = np.stack(np.meshgrid(*bounds), axis=-1).reshape(-1, 3)
    return bool(np.abs(placed(corners, matrices - home)).max() > STILL)


def _nearest(is_shown: np.ndarray) -> np.ndarray:
    """(F,) the nearest frame that shows it. Blender need not place what is hidden, and a scale of 0 has no inverse."""
    shown = np.flatnonzero(is_shown)
    return shown[np.searchsorted((shown[:-1] + shown[1:]) / 2, np.arange(len(is_shown)))]
