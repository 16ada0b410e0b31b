"""The stages that make a piece of floor from scenery, in order."""

import dataclasses
from typing import NamedTuple

import numpy as np

from ..errors import FootfallError
from ..layout import Role, Scenery
from ..progress import Progress, Work, within
from ..settings import FloorSettings
from .arrays import any_of
from .atlas import atlas_steps
from .barring import barring_steps
from .bottlenecks import bottleneck_steps
from .cells import NONE
from .classify import floor_triangles, is_gentle
from .decimate import decimate_steps
from .footprints import Solids, footprint_steps, probes_of, solids_of
from .gaps import filler_steps
from .islands import anchored, burial_steps, without_crumbs
from .ladders import rung_steps
from .lift import Lifted, lifted
from .markers import marker_steps
from .merge import merged
from .mesh import mesh_of
from .overlay import overlay_steps
from .parts import part_steps
from .patches import Patches, patch_steps
from .piece import Piece
from .relief import Relief, patch_heights
from .rings import Rings, grown, joined
from .shells import Shells, shell_steps
from .soup import lengths_of, normals_of, origin_of, weld_steps
from .surface import surface_of
from .tiles import tile_steps
from .tolerances import FLOOR_GROWTH
from .volumes import volumes_of
from .zones import zone_steps
from .zoning import zoning_of

HIGHEST_STEP = 0.75  # as a share of the headroom; layers of floor are told apart by the gap between the two


class Ground(NamedTuple):
    """What may be floor, and what may be in its way."""

    patches: Patches  # the scene's own, then the fillers, then the markers
    real: int  # how many of the patches' triangles come before the markers
    forced: np.ndarray  # the patches that are marked as floor
    yielded: Rings  # where markers give way to other floor
    solids: Solids
    shells: Shells


def piece_steps(scenery: Scenery, settings: FloorSettings, barred: frozenset[int] = frozenset()) -> Work[Piece]:
    """The floor of scenery that does not move, less the areas that are barred."""
    yield Progress(0.0, "Reading the scene")
    origin = origin_of(scenery)
    anchors = scenery.anchors[np.isfinite(scenery.anchors).all(axis=1)] - origin
    body = dataclasses.replace(settings, step=min(settings.step, HIGHEST_STEP * settings.height))
    ground = yield from within(_ground_steps(scenery, origin, anchors, body), 0.0, 0.25)
    patches = ground.patches
    if not len(patches.corners):
        raise _no_floor(
            scenery, "no face is level enough and faces up", "raise Slope, flip its normals or mark it as floor"
        )
    yield Progress(0.25, "Indexing the ground")
    relief = Relief(
        surface_of(patches.corners[: ground.real], body.height), patches.labels[: ground.real], patches.planes
    )
    parts = yield from within(_part_steps(ground, relief, body), 0.3, 0.6)
    floor = yield from within(_lift_steps(parts, ground, relief, anchors, body), 0.6, 0.8)
    if floor is None:
        raise _no_floor(scenery, "nowhere has room to stand", "check its size, lower Headroom or mark it as floor")
    relief, faces = _with_markers(relief, ground, floor, body)
    zoning = None
    if scenery.volumes or (patches.areas != NONE).any():
        yield Progress(0.8, "Finding the borders of areas")
        volumes = volumes_of(scenery.volumes, origin, body.step)
        zoning = zoning_of(relief, patches.areas[faces], volumes, patches, floor, body.step)
    if zoning and barred:
        floor = yield from within(barring_steps(floor, zoning, barred), 0.8, 0.85)
        if not len(floor.corners):
            raise _no_floor(scenery, "all of it is in barred areas", "choose an area that this profile may enter")
    yield Progress(0.85, "Simplifying")
    mesh = yield from within(decimate_steps(mesh_of(floor)), 0.85, 0.9)
    mesh = yield from within(bottleneck_steps(mesh), 0.9, 0.92)
    yield Progress(0.92, "Merging cells")
    plain, sides = merged(mesh)
    yield Progress(0.93, "Indexing the cells")
    seeds = mesh.vertices["seed"][mesh.edges["origin"][sides]]
    subdivision, atlas = plain, (yield from within(atlas_steps(floor, plain, seeds, relief), 0.93, 0.95))
    if zoning:
        subdivision, atlas = yield from within(zone_steps(plain, atlas, floor, zoning, barred), 0.95, 1.0)
    return Piece(origin, scenery.names, settings, subdivision, plain, relief, atlas, patches.owners[faces])


def _ground_steps(scenery: Scenery, origin: np.ndarray, anchors: np.ndarray, settings: FloorSettings) -> Work[Ground]:
    soup = yield from within(weld_steps(scenery, origin), 0.0, 0.15)
    yield Progress(0.15, "Orienting faces")
    gentle = is_gentle(soup.normals, settings.slope)
    shells = yield from within(shell_steps(soup, gentle, settings), 0.15, 0.4)
    yield Progress(0.4, "Choosing the floor")
    floor = floor_triangles(soup, shells, gentle, anchors, settings)
    yield Progress(0.45, "Grouping the floor")
    patches = yield from within(patch_steps(soup, shells.edges, floor), 0.45, 0.65)
    forced = np.unique(patches.labels[soup.roles[floor] == Role.FLOOR])
    patches = yield from within(filler_steps(patches, settings.step), 0.65, 0.8)
    yield Progress(0.8, "Indexing the scene")
    solids, real = solids_of(soup, shells, floor, patches, settings.step), len(patches.corners)
    patches, yielded = yield from within(marker_steps(scenery, origin, patches, solids, settings), 0.9, 1.0)
    return Ground(patches, real, forced, yielded, solids, shells)


def _part_steps(ground: Ground, relief: Relief, settings: FloorSettings) -> Work[Rings]:
    yield Progress(0.0, "Finding obstacles")
    patches, probes = ground.patches, probes_of(ground.patches)
    footprints = yield from within(footprint_steps(patches, probes, ground.solids, settings), 0.0, 0.3)
    outlines = grown(patches.borders, FLOOR_GROWTH)
    parts = yield from within(part_steps(outlines, joined([footprints, ground.yielded])), 0.3, 0.85)
    rungs = yield from within(rung_steps(parts, patches, probes, relief, settings), 0.85, 0.95)
    return (yield from within(part_steps(parts, rungs), 0.95, 1.0))


def _lift_steps(
    parts: Rings, ground: Ground, relief: Relief, anchors: np.ndarray, settings: FloorSettings
) -> Work[Lifted | None]:
    if not len(parts.counts):
        return None
    rise = (settings.step + settings.height) / 2  # parts that overlap are within a step, or have headroom between them
    tiling = yield from within(tile_steps(parts, relief.planes, rise), 0.0, 0.1)
    overlay = yield from within(overlay_steps(tiling), 0.1, 0.7)
    yield Progress(0.7, "Joining storeys")
    floor = lifted(overlay, relief, rise)
    yield Progress(0.85, "Clearing the insides of solids")
    floor = without_crumbs(floor)
    dropped = yield from within(burial_steps(floor, relief, ground.solids, ground.shells, settings), 0.85, 1.0)
    if dropped.any():
        islands = floor.islands()
        # A room's floor is spared by its mark. Ground that is also in the open is not: its buried parts are pillars.
        spared = islands[np.isin(floor.patches, np.setdiff1d(ground.forced, floor.patches[~dropped]))]
        if len(anchors):
            spared = np.r_[spared, islands[anchored(floor, relief, anchors, settings.step)]]
        floor = floor.take(~dropped | any_of(spared, islands.max() + 1)[islands])
    return floor if len(floor.corners) else None


def _with_markers(relief: Relief, ground: Ground, floor: Lifted, settings: FloorSettings) -> tuple[Relief, np.ndarray]:
    """Add to the surface what is left of the markers. Also gives the patches' triangle for each of its own."""
    patches, real = ground.patches, ground.real
    marked = np.flatnonzero(np.isin(floor.patches, patches.labels[real:]))
    if not len(marked):
        return relief, np.arange(real)
    plan, labels = floor.corners[marked], floor.patches[marked]
    corners = np.dstack([plan, patch_heights(relief, labels[:, None], plan)])
    surface = surface_of(np.concatenate([relief.surface.corners, corners]), settings.height)
    faces = np.r_[np.arange(real), real + labels - patches.labels[real]]
    return Relief(surface, np.r_[relief.labels, labels], relief.planes), faces


def _no_floor(scenery: Scenery, reason: str, remedy: str) -> FootfallError:
    areas = np.bincount(scenery.owners, lengths_of(normals_of(scenery.vertices[scenery.triangles])))
    name = scenery.names[areas.argmax()]
    return FootfallError(f'There is no floor, because {reason}: add a plane to walk on or, for "{name}", {remedy}')
