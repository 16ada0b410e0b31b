"""Pastures and herds for tests that need no Blender."""

import dataclasses

import numpy as np
from crowding import area_place, crowd, play
from directed import behavior
from soups import block, plane

from footfall.sim.creatures import creature_actor
from footfall.sim.grazing import DAY, NO_MOVE
from footfall.sim.herd_settings import MACHINES, PRESETS, PastureSettings
from footfall.sim.livestock import COW, SHEEP
from footfall.sim.pastures import Herd, Pasture, Patch

FIELD = plane(-50, -35, 50, 35)
TROUGH = block(34, -4, 35, 4, 0, 0.5)
SHADE = plane(-45, 15, -30, 30, 0.01)


def patch(soup, name="Patch", weights=None):
    corners = np.asarray(soup[0], float)[soup[1]]
    return Patch(name, corners, None if weights is None else weights(corners))


def pasture(ground=FIELD, waters=(TROUGH,), rests=(SHADE,), sites=(), grasses=Pasture.grasses, weather=None, **settings):
    marks = (tuple(map(patch, soups)) for soups in (sites, waters, rests))
    return Pasture(patch(ground, "Field"), PastureSettings(**settings), grasses, *marks, weather)


def herd(*behaviors, count=30, preset="SHEEP", source=None, key=0, seed=0, mothers=None, **rules):
    source = source or area_place(-12, -12, 12, 12)
    lines = [behavior(machine, key=10 + number) for number, machine in enumerate(MACHINES)]
    return dataclasses.replace(
        crowd(source, source, key=key, count=count, seed=seed),
        behaviors=(*lines, *behaviors),
        cast=(creature_actor(SHEEP if preset == "SHEEP" else COW),),
        herd=Herd(dataclasses.replace(PRESETS[preset], **rules), mothers),
    )


def grazed(*herds, field=None, scenery=(FIELD, TROUGH), seconds=0.1, shot=(), **settings):
    shot = {"pasture": field or pasture(**settings), **dict(shot)}
    return play(list(scenery), *herds, seconds=seconds, shot=shot)


def hours_by_activity(grazing):
    """(A, 8) over the day before the first frame."""
    hours = np.zeros((len(grazing.animals), 8))
    begun = grazing.entries[(grazing.entries["choice"] == NO_MOVE) & (grazing.entries["time"] < 0)]
    for animal, own in enumerate(hours):
        spells = begun[begun["animal"] == animal]
        np.add.at(own, spells["activity"], np.diff(np.r_[spells["time"], 0]) / DAY * 24)
    return hours


def places_at(grazing, time):
    """(A, 2) the middles of the cells at which the animals were last noted."""
    entries = grazing.entries[: grazing.entries["time"].searchsorted(time)]
    cells = np.zeros(len(grazing.animals), np.int64)
    cells[entries["animal"]] = entries["cell"]
    return grazing.lattice.middles(cells)
