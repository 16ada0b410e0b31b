"""Things that move, and floors with them."""

import dataclasses

import numpy as np
import soups
from crowding import crowd

from footfall.sim.layout import Layout
from footfall.sim.movers import Mover
from footfall.sim.moving.live import live_floor
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish

RATE = 24


def pose(x=0.0, y=0.0, z=0.0, yaw=0.0, pitch=0.0):
    (c, s), (cp, sp) = ((np.cos(angle), np.sin(angle)) for angle in (yaw, pitch))
    matrix = np.eye(4)
    matrix[:3, :3] = np.array([(c, -s, 0), (s, c, 0), (0, 0, 1)]) @ np.array([(cp, 0, sp), (0, 1, 0), (-sp, 0, cp)])
    matrix[:3, 3] = x, y, z
    return matrix


def mover(name, soup, *keys, shown=(-np.inf, np.inf), seconds=0, eased=True, **more):
    """A key is a time and then the arguments of `pose`."""
    keys = np.array([(*key, *[0] * (6 - len(key))) for key in keys or [(0,)]], float)
    times = np.arange(round(max(keys[-1, 0], seconds) * RATE) + 1) / RATE
    places = np.interp(times, keys[:, 0], np.arange(len(keys)))
    if eased:
        places = np.floor(places) + (places % 1) ** 2 * (3 - 2 * (places % 1))
    values = np.column_stack([np.interp(places, np.arange(len(keys)), column) for column in keys.T[1:]])
    vertices, triangles = soup
    shape = np.asarray(vertices, float), np.asarray(triangles, np.int32), np.zeros(len(triangles), np.uint8)
    is_shown = (times >= shown[0]) & (times < shown[1])
    return Mover(name, *shape, np.array([pose(*row) for row in values]), is_shown, RATE, **more)


def crate(width=1.0, depth=1.0, height=1.0):
    return soups.block(-width / 2, -depth / 2, width / 2, depth / 2, 0, height)


def deck(width, depth):
    """Its top is at its origin."""
    return soups.block(-width / 2, -depth / 2, width / 2, depth / 2, -0.2, 0)


def still_floor(*objects, profile=ADULT, **layout):
    return finish(floor_steps(Layout(soups.scenery(*objects), **layout), profile))


def floor_with(still, *movers, time=0.0):
    floor = live_floor(still, movers)
    floor.place(floor.fleet.at(time))
    return floor


def put(floor, *poses):
    """Each mover at a matrix, or for None away."""
    matrices = np.array([np.eye(4) if matrix is None else matrix for matrix in poses])
    return floor.place(floor.fleet.placed(matrices, np.array([matrix is not None for matrix in poses])))


def length(floor, start, goal):
    (path,) = floor.find_paths(np.array([start], float), np.array([goal], float))
    return path.length if path else None


def in_space_of(thing, recording):
    inward = np.linalg.inv(thing.at(np.arange(len(recording.positions)) / recording.rate))
    return np.einsum("sij,saj->sai", inward[:, :3, :3], recording.positions) + inward[:, None, :3, 3]


def kinds(recording):
    return [problem.kind for problem in recording.problems]


def standing(place, count):
    return dataclasses.replace(crowd(place, place, count=count, arrival="STAY"), behaviors=())
