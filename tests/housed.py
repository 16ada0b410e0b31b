"""A flat with classed objects, for tests that need no Blender."""

import dataclasses

import numpy as np
from directed import thing
from soups import block, plane, scenery

from footfall.sim.directions import Source, Thing
from footfall.sim.layout import Layout
from footfall.sim.minds import Classed, Lore
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish
from footfall.sim.shot import Shot


def room(name, west, south, east, north, z=0.0):
    return Classed(thing(name, plane(west, south, east, north, z)), "Place")


def round_place(name, x, y, z=0.0, size=1.0):
    return Classed(Thing(name, np.array([[x, y, z]], float), size=(size,) * 3), "Place")


def box(name, kind, x, y, z=0.0, size=0.08, **values):
    """It stands at its point."""
    return Classed(
        thing(name, block(x - size / 2, y - size / 2, x + size / 2, y + size / 2, z, z + size)), kind, values
    )


def door(name, x, south, north, z=0.0, **values):
    return Classed(thing(name, block(x - 0.02, south, x + 0.02, north, z, z + 2)), "Door", values)


def wall(x, *ends):
    """Along Y, between each two ends."""
    return [block(x - 0.05, south, x + 0.05, north) for south, north in zip(ends[::2], ends[1::2], strict=True)]


# Three rooms in a row. The doorways are at the north end, so that neither end room is seen from the other.
TABLE = block(-8, 0.4, -6.8, 1.2, 0, 0.75)
FLAT = [plane(-9, 0, 9, 6), *wall(-3, 0, 4.5, 5.7, 6), *wall(3, 0, 4.5, 5.7, 6), TABLE]
ROOMS = room("Kitchen", -9, 0, -3, 6), room("Hall", -3, 0, 3, 6), room("Bedroom", 3, 0, 9, 6)
GLASS = box("Cup", "Glass", -7.4, 1.05, 0.75)


def set_up(ground, *objects, crowds=(), links=(), text="", facts="", seconds=30):
    """A shot and its floor."""
    lore = Lore((Source("Classes", text),) * bool(text), objects, (Source("Facts", facts),) * bool(facts))
    shot = Shot(Layout(scenery(*ground), links=links), tuple(crowds), seconds, lore=lore)
    return shot, finish(floor_steps(shot.layout, ADULT))


def minded(crowd, mind):
    return dataclasses.replace(crowd, mind=mind)
