"""Asks each kind of question once on a small floor, so that no later click or drag waits for the compiler."""

import numpy as np

from ..layout import Layout, Scenery
from ..navigation import Floor, floor_steps
from ..paths.search import Method
from ..profiles import ADULT
from ..progress import Progress, Work, within
from .probe import probe_path
from .reasons import reason_at
from .vicinity import solid_around

_SLABS = (
    (0, 0, 0),
    (4, 0, 0),
    (4, 0, 1),
    (8, 3.7, 0),
    (12, 3.7, 0),
    (0, 9, 0),
    (0, 15, 0),
)  # the corner of each, in metres
_SQUARE = np.array([(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0)], float)
_CLIFF = 8.0  # m that the last slab rises
_START = np.array([1.0, 1.0, 0.0])
_SPOTS = ((3, 3, 0), (0.1, 2, 0), (6, 2, 0), (6, 2, 1), (10, 5, 0), (14, 5, 0), (2, 11, 0), (2, 17, 4))

_done: list[bool] = []


def rehearsal_steps() -> Work[None]:
    if _done:
        return
    layout = _layout()
    floor = yield from within(floor_steps(layout, ADULT), 0, 0.2)
    yield from within(floor.planner.network_steps(floor.planner.radius), 0.2, 0.3)
    yield from within(_path_steps(floor), 0.3, 0.7)
    for done, spot in enumerate(np.array(_SPOTS, float)):
        yield Progress(0.7 + 0.3 * done / len(_SPOTS), "Preparing the tools")
        probe_path(floor, _START, spot)
        reason_at(floor, spot)
    solid_around(layout.scenery, _START)
    _done.append(True)


def _path_steps(floor: Floor) -> Work[None]:
    """The probe's largest kernels, each in a step of its own."""
    radius = floor.planner.radius
    yield Progress(0, "Preparing to stand")
    ends = floor.standing(_START[None], radius)
    yield Progress(0.15, "Preparing to search")
    floor.planner.network(radius).search(ends, ends, radius, Method.A_STAR, False)
    yield Progress(0.45, "Preparing to draw paths")
    floor.planner.paths(ends, ends, radius)
    yield Progress(0.8, "Preparing to search")
    floor.planner.nearest(ends, ends, radius)


def _layout() -> Layout:
    slabs = np.arange(len(_SLABS), dtype=np.int32)
    vertices = (np.array(_SLABS)[:, None] + _SQUARE).reshape(-1, 3)
    vertices[-2:, 2] += _CLIFF
    triangles = (4 * slabs[:, None] + (0, 1, 2, 0, 2, 3)).reshape(-1, 3).astype(np.int32)
    roles, owners = np.zeros(len(triangles), np.uint8), slabs.repeat(2)
    return Layout(Scenery(vertices, triangles, roles, owners, tuple(map(str, slabs))))
