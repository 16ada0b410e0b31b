"""The state that the rules of herds share. Places are in piece space, and times count from the first midnight."""

from typing import NamedTuple

import numpy as np

from .. import grazing
from ..grazing import Activity, Lattice
from ..herd_settings import MOST_GRASSES, MOST_MEMORIES, HerdSettings
from ..jit import Row, Rows, helper, inlined, int64

# A helper is compiled again for each plain integer that it is given, and for each width; so these are all int64.
GRAZE, DRINK, RUMINATE, SHORT_REST, LONG_REST, JOIN, FOLLOW, LEAD = map(int64, Activity)
NO_MOVE, FOR_LEADER, FOR_HERD, LONG_MOVE = map(
    int64, (grazing.NO_MOVE, grazing.FOR_LEADER, grazing.FOR_HERD, grazing.LONG_MOVE)
)
TRAIL_POINTS = 256

ANIMAL = np.dtype(
    [
        ("x", np.float64),  # before the shot, one who moves is where it last was seen to
        ("y", np.float64),
        ("herd", np.int64),
        ("next", np.int64),  # in its square
        ("square", np.int64),  # NONE while it is not there
        ("region", np.int64),  # of its floor: it gets to all cells and spots of that, and to no others
        ("direction", np.int64),
        ("heading", np.float64),  # radians, of its body in the shot
        ("companion", np.int64),  # the one animal that it keeps near, or NONE
        # Events
        ("due", np.float64),  # when its move or its stay ends
        ("looks", np.float64),  # when it next looks at the herd or the leader
        ("ends", np.float64),  # when its spell of grazing does
        ("activity", np.int64),
        ("lies", np.bool_),
        ("follows", np.bool_),  # it heeds a leader, and not the herd
        ("is_away", np.bool_),  # something else has its legs, and it has no events
        ("is_moving", np.bool_),
        ("orders", np.int64),  # counts the times that it has set off or stopped
        ("choice", np.int64),  # of its move, as in an ENTRY
        ("to_x", np.float64),
        ("to_y", np.float64),
        ("speed", np.float64),
        ("left", np.float64),  # when it was last at `x` and `y`
        ("cell", np.int64),  # that it grazes, or NONE
        ("spot", np.int64),  # that it has claimed, or NONE
        # Needs, as they were when they were last `felt`
        ("felt", np.float64),
        ("hunger", np.float64),  # days of food that it lacks
        ("thirst", np.float64),  # 1 when it must drink
        ("cud", np.float64),  # s of ruminating that it owes
        ("fatigue", np.float64),  # s of long rest that it owes
        ("worth", np.float64),  # of the grass that it has lately had
        # Character
        ("luck", np.uint64),  # the state of its draws
        ("need", np.float64),  # g a day
        ("intake", np.float64),  # g a second, on the thickest grass
        ("dryness", np.float64),  # thirst a second, in mild weather
        ("length", np.float64),  # m
        ("rank", np.float64),  # 0 to 1: how far behind a leader it likes to be
        ("side", np.float64),  # -1 to 1: how far to its left, in a large herd
        ("tastes", np.float32, MOST_GRASSES),
        ("sites", np.int64, MOST_MEMORIES),  # cells that it remembers, or NONE
        ("worths", np.float32, MOST_MEMORIES),  # of those, as it thinks now
        ("hopes", np.float32, MOST_MEMORIES),  # and as it first found them
    ],
    align=True,
)

RULES = [(name, np.float64) for name, _, about in HerdSettings.described() if not about.choices]
HERD = np.dtype(  # it begins with its settings
    [
        *RULES,
        ("first", np.int64),  # its animals are consecutive
        ("end", np.int64),
        ("spots", np.int64, 4),  # where those of each purpose begin, and where the last end
        ("slack", np.float64),  # m that so many animals need beyond the distances to a leader
        ("span", np.float64),  # m from its middle beyond which they graze back toward that
        ("sum_x", np.float64),  # of the places of those who are there
        ("sum_y", np.float64),
        ("present", np.int64),
        ("leader", np.int64),  # NONE unless one is on its way
        ("purpose", np.int64),  # the activity that the last one set off for
        ("settled", np.float64),  # when it arrived
        ("lead_x", np.float64),  # where it is, or ended
        ("lead_y", np.float64),
        ("lead_vx", np.float64),
        ("lead_vy", np.float64),
        ("course", np.float64),  # radians from where it set off to where it is going
        ("way", np.float64),  # m of its trail; NaN until that is planned
        ("trail", np.float64, (TRAIL_POINTS, 2)),  # evenly along its path, before the shot
    ],
    align=True,
)

FOOTING = np.dtype(  # a cell, for the bodies of one herd
    [
        ("region", np.int32),  # NONE where they cannot stand
        ("opens", np.uint8),  # a bit for each direction in which they can step
    ]
)

FEEDING, DRINKING, RESTING = map(int64, range(3))  # the purposes of spots
SPOT = np.dtype(  # where one animal drinks or rests, or a place that has grass
    [
        ("x", np.float64),
        ("y", np.float64),
        ("z", np.float64),
        ("facing", np.float64),  # radians toward the water; else NaN
        ("level", np.float64),  # m that the water, or the rim round it, is over the floor
        ("region", np.int32),
        ("holder", np.int64),  # or NONE
    ]
)

AGE = np.dtype(
    [
        ("now", np.float64),
        ("zero", np.float64),  # the shot's first frame
        ("sunrise", np.float64),  # s from midnight
        ("sunset", np.float64),
        ("heat", np.float64),  # by which the day's temperature multiplies thirst
        ("is_shot", np.bool_),  # bodies make the moves, and tell when they are over
        ("noted", np.int64),  # entries in use
    ],
    align=True,
)


class Herds(NamedTuple):
    lattice: Lattice
    cells: Rows  # (C,) CELL
    footings: Rows  # (H, C) FOOTING
    spots: Rows  # SPOT: by herd, by purpose, and then from the west
    herds: Rows  # (H,) HERD
    animals: Rows  # (A,) ANIMAL
    squares: np.ndarray  # (rows, columns) int64: the first animal in each, or NONE
    entries: Rows  # ENTRY: the latest
    age: Rows  # (1,) AGE


@inlined
def roll(animal: Row) -> float:
    """The animal's next even draw from 0 to below 1, by a permuted congruential generator."""
    state = animal.luck = animal.luck * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    mixed = (state ^ (state >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return (mixed >> np.uint64(11)) * 2.0**-53


@inlined
def between(animal: Row, low: float, high: float) -> float:
    return low + (high - low) * roll(animal)


@inlined
def about(animal: Row, mean: float) -> float:
    """A length of time that varies by a half."""
    return mean * (0.5 + roll(animal))


@helper
def note(world: Herds, index: int, cell: int, choice: int) -> Row:
    """Add an entry for an animal, and give it."""
    age, animal = world.age[0], world.animals[index]
    entry = world.entries[age.noted]
    age.noted += 1
    entry.time, entry.animal, entry.cell, entry.choice = age.now - age.zero, index, cell, choice
    entry.direction, entry.activity, entry.leads = animal.direction, animal.activity, animal.activity == LEAD
    entry.bite, entry.collides = 0, False
    return entry
