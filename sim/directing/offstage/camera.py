"""Whether the camera may see a body. It errs on the side of seeing."""

import math
from functools import cached_property

import numpy as np

from ...directions import frames_at
from ...floor.tree import boxes_of, tree_of
from ...jit import helper, kernel
from ...layout import Role
from ...paths.sight import norm
from ..driver import Driver, World
from ..senses.screens import Screens
from ..senses.sight import View, is_clear

REACH = 0.2  # share of its height by which a body's limbs reach beyond its radius
ACROSS, UPWARD = 7, 5  # rays over a body's outline, all of which the scenery must stop
ANKLE = 0.1  # m over the feet at which the lowest of them end


class Lens(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        crowds = world.shot.crowds if world.shot and world.shot.camera else ()
        self.margins, self.walls_hide = np.full(len(world.crowds), np.nan), np.zeros(len(world.crowds), bool)
        for crowd in (crowd for crowd in crowds if crowd.entrance.settings.out_of_view):
            is_own, settings = world.crowds == crowd.key, crowd.entrance.settings
            self.margins[is_own], self.walls_hide[is_own] = settings.margin, settings.walls_hide

    def is_shy(self, rows: np.ndarray) -> np.ndarray:
        """Whether each comes and goes out of view."""
        return np.isfinite(self.margins[rows])

    def sees(self, rows: np.ndarray, points: np.ndarray, more: float = 0) -> np.ndarray:
        """Whether agents at (N, 3) points are in view on the frames round this step, with `more` metres of margin."""
        world, is_seen = self.world, np.zeros(len(rows), bool)
        assert world.shot and world.shot.camera
        views, heights = world.shot.camera.views, world.members["height"][rows]
        long = world.members["length"][rows]
        widths = world.members["radius"][rows] + REACH * heights + long + self.margins[rows] + more
        place = frames_at(views, world.clock.share)
        for view in np.unique(views[max(math.ceil(place) - 1, 0) : math.floor(place) + 2], axis=0) - world.origin:
            is_inside = ~is_seen & _is_in_frame(view, points, widths, heights)
            if len(at := np.flatnonzero(is_inside & self.walls_hide[rows])):
                eyes = _eyes_for(view, points[at])
                is_inside[at] = _are_in_the_open(self._screens, eyes, points[at], widths[at], heights[at])
            is_seen |= is_inside
        return is_seen

    @property
    def _screens(self) -> View:
        assert self.world.shot and self.world.shot.camera
        return self.world.part(Screens).added_to(self._scenery, frozenset(self.world.shot.camera.clear))

    @cached_property
    def _scenery(self) -> View:
        world, solids = self.world, self.world.cast.floors[0].solids
        assert world.shot and world.shot.camera
        is_see_through = np.isin(solids.scenery.names, world.shot.camera.clear)
        hides = ~is_see_through[solids.scenery.owners[solids.scenery.roles != Role.MARKER]]
        if hides.all():
            return world.targets.view._replace(tree=solids.tree, corners=solids.corners)
        return world.targets.view._replace(tree=tree_of(boxes_of(solids.corners[hides])), corners=solids.corners[hides])


def _is_in_frame(view: np.ndarray, points: np.ndarray, widths: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """A body is out of it if a capsule round it is beyond one of the frame's sides, or behind the lens."""
    near, far = view
    sides = np.cross(far - near, np.roll(far, 1, axis=0) - far)
    normals = np.r_[sides, [np.cross(far[1] - far[0], far[2] - far[1])]]
    anchors = near[[0, 1, 2, 3, 0]]
    normals *= (np.sign(((far.mean(axis=0) - anchors) * normals).sum(axis=1)) / np.linalg.norm(normals, axis=1))[
        :, None
    ]
    depths = points @ normals.T - (anchors * normals).sum(axis=1) + np.outer(heights, np.maximum(normals[:, 2], 0))
    return (depths > -widths[:, None]).all(axis=1)


def _eyes_for(view: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Where the rays to some points start: at the lens, or for an orthographic camera straight across from each."""
    near, far = view
    if np.ptp(near, axis=0).max() == 0:
        return np.tile(near[0], (len(points), 1))
    axis = far[0] - near[0]
    return points - np.outer((points - near[0]) @ axis, axis)


@kernel
def _are_in_the_open(
    scenery: View, eyes: np.ndarray, points: np.ndarray, widths: np.ndarray, heights: np.ndarray
) -> np.ndarray:
    is_open = np.zeros(len(points), np.bool_)
    for index in range(len(points)):
        eye, point = eyes[index], points[index]
        way = point[0] - eye[0], point[1] - eye[1], point[2] + ANKLE - eye[2]
        is_open[index] = _is_in_the_open(scenery, (eye[0], eye[1], eye[2]), way, widths[index], heights[index])
    return is_open


@helper
def _is_in_the_open(scenery: View, eye: tuple, way: tuple, width: float, height: float) -> bool:
    """From the top down, as a head is the first to show. Rays end across the body, and on its far side."""
    level = norm(way[0], way[1])
    x, y = (way[0] / level, way[1] / level) if level > 0 else (1.0, 0.0)
    for line in range(UPWARD):
        rise = way[2] + (height + width / 2) * (1 - line / (UPWARD - 1))
        for column in range(ACROSS):
            aside = width * (2 * column / (ACROSS - 1) - 1)
            if is_clear(scenery, eye, (way[0] - aside * y, way[1] + aside * x, rise)):
                return True
        if is_clear(scenery, eye, (way[0] + width * x, way[1] + width * y, rise)):
            return True
    return False
