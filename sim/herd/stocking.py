"""Puts the herds of a cast on a pasture, as they are at the first midnight."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..draws import bell, bits, uniform
from ..floor.cells import NONE
from ..grazing import DAY, ENTRY, HOUR
from ..jit import Rows
from ..navigation import Floor
from ..pastures import Herd, Pasture
from .embodying import put_all
from .foraging import GOOD, THIN, appraise_sites
from .land import Land
from .places import new_squares
from .ranges import Range, feeding_spots, footings_of, resting_spots, some_of
from .state import AGE, ANIMAL, HERD, RULES, SHORT_REST, Herds
from .waters import drinking_spots

METABOLIC, MOUTH, THIRST = 0.75, 0.36, 0.25  # powers of an animal's weight that its need, its bite and its thirst go by
PACKING = 1.1  # the radius of a herd that is close is this, times the least distance and the root of its number
HALVINGS = 1.5  # of a liking, for each standard deviation of an animal's own taste at its greatest
FIRST_NEEDS = {"hunger": 0.15, "thirst": 0.6, "fatigue": 3 * HOUR}  # the most at the first midnight
FIRST_CUD = 0.3  # share of a day's chewing, likewise
LEAST_ENTRIES = 1 << 16
LUCK, RANK, TASTE, MEMORY, NEED, WAY, LOOK, SIDE = range(700, 708)  # what a draw is for


def stocked(pasture: Pasture, land: Land, herds: Mapping[int, Herd], members: Rows, floors: Sequence[Floor]) -> Herds:
    """`herds` are by their crowds' keys, `floors` has each one's, and `members` are theirs, herd by herd."""
    table, animals = np.zeros(len(herds), HERD), np.zeros(len(members), ANIMAL)
    footings, spots = [], list[Rows]()
    for number, (key, herd) in enumerate(herds.items()):
        rows, row = np.flatnonzero(members["crowd"] == key), table[number]
        own, beasts = members[rows], animals[rows[0] : rows[-1] + 1]
        bodies, beasts["region"] = _range_of(floors[number], own, land)
        footings.append(footings_of(land, bodies))
        found = [
            feeding_spots(land, footings[-1], pasture.grasses),
            drinking_spots(land, pasture.waters, bodies),
            resting_spots(land, footings[-1], max(herd.settings.herd_near, bodies.length)),
        ]
        row["spots"] = sum(map(len, spots)) + np.cumsum([0, *map(len, found)])
        spots += [np.sort(some, order=("x", "y")) for some in found]
        row["first"], row["end"], beasts["herd"] = rows[0], rows[-1] + 1, number
        _set_rules(row, herd, len(own))
        _rear(beasts, own, herd, pasture)
        _teach(beasts, own["seed"], found[0], land, herd.settings.memory)
        beasts["companion"] = _companions(rows, herd, members)
    age = np.zeros(1, AGE)
    age["sunrise"], age["sunset"] = pasture.settings.sunrise * HOUR, pasture.settings.sunset * HOUR
    entries = np.zeros(max(LEAST_ENTRIES, 16 * len(animals)), ENTRY)
    places = land.lattice, land.cells, np.array(footings), np.concatenate(spots)
    world = Herds(*places, table, animals, new_squares(land.lattice), entries, age)
    put_all(world, members["start"].copy())
    appraise_sites(world)
    return world


def _range_of(floor: Floor, members: Rows, land: Land) -> tuple[Range, np.ndarray]:
    """With each one's region. One who starts on something that moves counts as being where most of the grass is."""
    radius, length = float(members["radius"].max()), float(members["length"].max())
    reach, cells = floor.planner.reach(radius), floor.world.locate(members["start"])[0]
    if (cells == NONE).any():
        under = floor.world.locate(land.points(some_of(np.flatnonzero(land.cells["full"]))))[0]
        if len(under := under[under != NONE]):
            cells[cells == NONE] = under[np.bincount(reach.regions[under])[reach.regions[under]].argmax()]
    regions, own = np.where(reach.beyond(cells), reach.regions, NONE), reach.regions[cells]
    return Range(floor, radius, max(length, 2 * radius), regions), own


def _set_rules(row: Rows, herd: Herd, count: int) -> None:
    settings = herd.settings
    for name, _ in RULES:
        row[name] = getattr(settings, name)
    row["few"] = 1 if settings.measure == "NEAREST" else settings.few
    radius = PACKING * settings.herd_near * math.sqrt(count)
    row["slack"], row["span"] = max(radius - settings.leader_easy, 0), max(1.6 * radius, settings.herd_easy)
    row["leader"] = NONE


def _rear(animals: Rows, members: Rows, herd: Herd, pasture: Pasture) -> None:
    """A heavier animal needs more, and its mouth is not as much larger, so it grazes for longer."""
    settings, seeds = herd.settings, members["seed"]
    bulks = (members["height"] / members["height"].mean()) ** 3
    need = settings.appetite * settings.weight**METABOLIC
    animals["need"], animals["dryness"] = need * bulks**METABOLIC, settings.drinks / DAY * bulks**THIRST
    animals["intake"] = need / (settings.grazing * HOUR) * (GOOD + THIN) / GOOD * bulks**MOUTH
    animals["length"] = np.maximum(members["length"], 2 * members["radius"])
    animals["luck"], animals["rank"] = bits(seeds, LUCK), uniform(seeds, RANK)
    animals["side"] = 2 * uniform(seeds, SIDE) - 1
    for kind, grass in enumerate(pasture.grasses):
        animals["tastes"][:, kind] = grass.settings.liking * 2 ** (HALVINGS * settings.taste * bell(seeds, TASTE, kind))
    for number, (name, most) in enumerate({**FIRST_NEEDS, "cud": FIRST_CUD * settings.chewing * HOUR}.items()):
        animals[name] = most * uniform(seeds, NEED, number)
    animals["thirst"] *= settings.drinks > 0
    animals["direction"], animals["looks"] = 6 * uniform(seeds, WAY), settings.herd_period * uniform(seeds, LOOK)
    animals["activity"], animals["worth"] = SHORT_REST, animals["tastes"][:, 0]
    animals["square"] = animals["cell"] = animals["spot"] = animals["sites"] = NONE


def _teach(animals: Rows, seeds: np.ndarray, spots: Rows, land: Land, memory: int) -> None:
    """Each knows some of the feeding spots that it gets to from the start."""
    for region in np.intersect1d(animals["region"], spots["region"]):
        own, rows = spots[spots["region"] == region], np.flatnonzero(animals["region"] == region)
        picks = bits(seeds[rows, None], MEMORY, np.arange(memory)) % np.uint64(len(own))
        animals["sites"][rows, :memory] = land.cells_at(np.c_[own["x"], own["y"]])[picks]


def _companions(rows: np.ndarray, herd: Herd, members: Rows) -> np.ndarray:
    """Each has the mother of its own number, going round. The particular animal itself has no companion."""
    if herd.settings.measure != "ONE":
        return np.full(len(rows), NONE)
    if herd.mothers is not None:
        mothers = np.flatnonzero(members["crowd"] == herd.mothers)
        return mothers[members["ordinal"][rows] % len(mothers)]
    chosen = rows[members["ordinal"][rows] == herd.settings.particular]
    return np.where(rows == chosen[0], NONE, chosen[0])
