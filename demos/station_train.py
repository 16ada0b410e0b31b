"""The station's train. Its cars are hollow, its doors slide, and all of it is parented to one keyed body."""

from itertools import pairwise
from typing import NamedTuple

import bpy
import numpy as np

from .modeling import Solid, Span, add_keys, add_painted, add_place, around, box, circle, paint, prism, sheet
from .station_set import BED, DECK, RAILS

CARS, CAR = np.arange(-27.0, 30, 16.5), 16.0  # their west ends in X, and their length in m
DOORS, DOOR, DOOR_HEIGHT = (3.2, 12.8), 1.6, 2.15  # m: their middles from a car's west end, and their size
WINDOWS, WINDOW, GLAZED = (1.25, 5.3, 7.1, 8.9, 10.7, 14.75), 1.5, (0.95, 1.95)  # m: the same, and their heights
WIDTH, SKIN, EAVES = 3.0, 0.1, 2.3  # m
SIDE = RAILS - WIDTH / 2  # the near side in Y
SLIDING, PAUSE = 1.25, 1.0  # s that a door takes, and from when it is shut to when the train starts
PULL, PULLING = 0.9, 20.0  # m/s² with which it leaves for the west, and for how many s
UNLOADING = ((-25, -13), (-9.5, 4.5), (7, 12))  # in X, where people stand who get off
BOARDING = ((10.5, 17.5), (24, 33))  # and where those go who get on


class Train(NamedTuple):
    """Names of areas that travel with it."""

    unloading: str
    boarding: str


def add_train(opens: float, shuts: float) -> Train:
    """Its doors begin to open and to shut at so many seconds."""
    far = around(SIDE + WIDTH - SKIN, 0.04)
    lining = [box((x + SKIN, x + CAR - SKIN), far, (DECK, DECK + EAVES)) for x in CARS]
    floors = [box((x, x + CAR), (SIDE, SIDE + WIDTH), (DECK - 0.35, DECK)) for x in CARS]
    lamps = [box((x + 1, x + CAR - 1), around(SIDE + 0.5, 0.3), (DECK + EAVES - 0.03, DECK + EAVES)) for x in CARS]
    bellows = [box((x + CAR, after), around(RAILS, 2.4), (DECK - 0.2, DECK + 2.5)) for x, after in pairwise(CARS)]
    wheels = [wheel for x in CARS for wheel in _wheels(x)]
    train = add_painted(
        "Train",
        [
            ([solid for x in CARS for solid in _car(x)], paint("Train", (0.42, 0.02, 0.015), 0.3)),
            (floors + bellows + wheels, paint("Train Floor", (0.08, 0.08, 0.09))),
            (lining, paint("Train Lining", (0.6, 0.5, 0.33), glow=0.3)),
            (lamps, paint("Train Lamp", (1.0, 0.9, 0.75), glow=14)),
        ],
    )
    leaves = shuts + SLIDING + PAUSE
    add_keys(train, "location", 0, ((leaves, 0), (leaves + PULLING, -PULL * PULLING**2 / 2)), "QUAD")
    _add_doors(train, opens, shuts)
    return Train(_add_inside(train, "In the Train", UNLOADING), _add_inside(train, "Aboard", BOARDING))


def _car(x: float) -> list[Solid]:
    roof = ((0, EAVES), (WIDTH, EAVES), (WIDTH - 0.3, 2.75), (WIDTH - 0.9, 2.95), (0.9, 2.95), (0.3, 2.75))
    near, far, height = (SIDE, SIDE + SKIN), (SIDE + WIDTH - SKIN, SIDE + WIDTH), (DECK, DECK + EAVES)
    doors, windows = [around(x + at, DOOR) for at in DOORS], [around(x + at, WINDOW) for at in WINDOWS]
    posts = np.sort(np.r_[x, np.ravel(doors + windows), x + CAR]).reshape(-1, 2)
    return [
        prism([(x, SIDE + y, DECK + z) for y, z in roof], (CAR, 0, 0)),
        box((x, x + CAR), far, height),
        *(box((end, end + SKIN), (near[1], far[0]), height) for end in (x, x + CAR - SKIN)),
        *(box(span, near, height) for span in posts),
        *(box(span, near, (DECK + DOOR_HEIGHT, DECK + EAVES)) for span in doors),
        *(box(span, near, (DECK, DECK + GLAZED[0])) for span in windows),
        *(box(span, near, (DECK + GLAZED[1], DECK + EAVES)) for span in windows),
    ]


def _wheels(x: float) -> list[Solid]:
    rim = circle(0.33, 12) + np.array([x, BED + 0.53])
    places = [(along, RAILS + side) for along in (1.5, 3.3, CAR - 3.3, CAR - 1.5) for side in (-0.77, 0.67)]
    return [prism([(along + dx, y, z) for dx, z in rim], (0, 0.1, 0)) for along, y in places]


def _add_doors(train: bpy.types.Object, opens: float, shuts: float) -> None:
    cream, glass = paint("Train Door", (0.85, 0.82, 0.75), 0.3), paint("Window", (0.01, 0.025, 0.04), 0.1)
    for name, side in (("West Leaves", -1), ("East Leaves", 1)):
        middles = [x + door + side * DOOR / 4 for x in CARS for door in DOORS]
        leaves = [box(around(x, DOOR / 2), (SIDE - 0.04, SIDE - 0.01), (DECK, DECK + DOOR_HEIGHT)) for x in middles]
        panes = [box(around(x, 0.45), (SIDE - 0.05, SIDE - 0.03), (DECK + 1, DECK + GLAZED[1])) for x in middles]
        doors, wide = add_painted(name, [(leaves, cream), (panes, glass)]), side * DOOR / 2
        doors.parent = train
        add_keys(doors, "location", 0, ((opens, 0), (opens + SLIDING, wide), (shuts, wide), (shuts + SLIDING, 0)))


def _add_inside(train: bpy.types.Object, name: str, spans: tuple[Span, ...]) -> str:
    south, north = SIDE + 0.6, SIDE + WIDTH - 0.5
    name = add_place(
        name, [sheet([(a, south, DECK), (b, south, DECK), (b, north, DECK), (a, north, DECK)]) for a, b in spans]
    )
    bpy.data.objects[name].parent = train
    return name
