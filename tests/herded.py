"""Pastures and herds for tests that need no Blender."""

import dataclasses

import numpy as np
from crowding import area_place, crowd, play
from directed import behavior
from soups import block, plane
from soups import scenery as scenery_of

from footfall.sim.casting.crowds import deal_crowds
from footfall.sim.creatures import creature_actor
from footfall.sim.draws import bits
from footfall.sim.grazing import DAY, HOUR, NO_MOVE
from footfall.sim.herd.embodying import put_all
from footfall.sim.herd.grazed import new_life
from footfall.sim.herd_settings import MACHINES, PRESETS, PastureSettings
from footfall.sim.layout import Layout
from footfall.sim.livestock import COW, SHEEP
from footfall.sim.navigation import floor_steps
from footfall.sim.pastures import Herd, Pasture, Patch
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish
from footfall.sim.shot import Shot

FIELD = plane(-50, -35, 50, 35)
TROUGH = block(34, -4, 35, 4, 0, 0.5)
SHADE = plane(-45, 15, -30, 30, 0.01)


def patch(soup, name="Patch", weights=None):
    corners = np.asarray(soup[0], float)[soup[1]]
    return Patch(name, corners, None if weights is None else weights(corners))


def pasture(
    ground=FIELD, waters=(TROUGH,), rests=(SHADE,), sites=(), grasses=Pasture.grasses, weather=None, **settings
):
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


def stocked(*herds, field=None, scenery=(FIELD, TROUGH), **settings):
    """The Life of herds at their first midnight."""
    shot = Shot(Layout(scenery_of(*scenery)), herds, 1, pasture=field or pasture(**settings))
    floor = finish(floor_steps(shot.layout, ADULT))
    members = finish(deal_crowds({ADULT.name: floor}, shot)).members
    return new_life(shot, list(herds), members, [floor] * len(herds))


def posed(life, places, hour=12):
    """A copy in which the animals stand at places with no needs, facing +X, and only the first has events."""
    life = life.copy()
    animals = life.world.animals
    put_all(life.world, np.array(places, float))
    life.world.age["now"] = animals["felt"] = hour * HOUR + 1
    animals["due"] = animals["looks"] = np.inf
    animals["is_away"], animals["direction"] = np.arange(len(animals)) > 0, 0
    for need in ("hunger", "thirst", "cud", "fatigue"):
        animals[need] = 0
    return life


def tried(life, event, count=400, **state):
    """The first animal's rows, just after its "due" or "looks" has come with so many different draws."""
    rows = []
    for luck in bits(np.arange(count)):
        trial = life.copy()
        for name, value in {**state, "luck": luck, event: life.now}.items():
            trial.world.animals[name][0] = value
        trial.advance(life.now)
        rows.append(trial.world.animals[:1])
    return np.concatenate(rows)


def aims_of(animals):
    return np.c_[animals["to_x"], animals["to_y"]]
