"""Animals with skins, at rest and at their meals on a hillside."""

import functools
import math

import numpy as np
from beasts import beast
from staged import Person, Take, acted, standing
from walks import strips

from footfall.sim.characters import Character
from footfall.sim.livestock.bones import size_of
from footfall.sim.livestock.cow import CATTLE
from footfall.sim.livestock.frame import skeleton_of
from footfall.sim.livestock.hide import skin_of
from footfall.sim.livestock.sheep import EWE

GRADE = math.tan(math.radians(15))
LEVEL, HILL = (strips((-100, 100, -100 * grade, 100 * grade)) for grade in (0, GRADE))
STANDS = {"level": (LEVEL, 0), "uphill": (HILL, 0), "downhill": (HILL, math.pi), "across": (HILL, math.pi / 2)}
STOCK = {"sheep": EWE, "cattle": CATTLE}


@functools.cache
def animal(name):
    """One of the STOCK, or of the breeds made by hand, which have no skin."""
    if name not in STOCK:
        return Person(beast(name), 1.4)
    skeleton = skeleton_of(STOCK[name])
    return Person(Character(name, skeleton), skeleton.height * size_of(STOCK[name]), skin_of(STOCK[name]))


def stood(who, *acts, stand="level", length=14, times=None, look=0):
    terrain, heading = STANDS[stand]
    return Take(who, acted(standing(who, length, heading=heading, terrain=terrain, look=look), *acts), times, terrain)


def heights_of(points, stand="level"):
    return points[..., 2] - STANDS[stand][0].height(points[..., 0], points[..., 1])


def mouths_of(take):
    return take.point(take.skeleton.head, take.skeleton.mouth)


def is_continuous(take):
    return np.einsum("tbq,tbq->tb", take.poses.rotations[1:], take.poses.rotations[:-1]).min() > 0.95
