"""A lobby with two rooms, a narrow door and a gallery, and something in it for every machine of the library."""

import dataclasses
import functools

import numpy as np
from crowding import area_place, crowd
from directed import behavior, chair, empty, guide, marked, placed, thing
from soups import block, plane, scenery, staircase
from tables import cup

from footfall.sim.directions import WALK, Behavior, Who
from footfall.sim.layout import Layout
from footfall.sim.navigation import floor_steps
from footfall.sim.progress import finish
from footfall.sim.run import simulate
from footfall.sim.settings import SteeringSettings
from footfall.sim.shot import Shot

UPSTAIRS = 2.72
SEATS = [placed(chair(1.8), x, y, angle) for x, y, angle in ((-8, 6, -np.pi / 2), (-11, 0, 0), (5, -6, np.pi / 2))]
COUNTER, TABLE, SHELF = block(-6, -7, -3, -6.4, 0, 1.05), block(-5, 2, -4, 2.8, 0, 0.75), block(3, 2, 4, 2.6, 0, 0.9)
STATUES = [block(-2.4, 4, -1.8, 4.6, 0, 1.9), block(8, -3, 8.6, -2.4, 0, 1.9), block(10, 3, 10.6, 3.6, UPSTAIRS, 4.5)]
WALLS = [block(0, -8, 0.2, -0.5), block(0, 0.5, 0.2, 8)]
GALLERY = [staircase(2, 6, 8, 16), block(6.8, 0, 14, 8, UPSTAIRS - 0.2, UPSTAIRS)]
GROUND = [plane(-14, -8, 14, 8), *SEATS, COUNTER, TABLE, SHELF, *STATUES, *WALLS, *GALLERY]
LAYOUT = Layout(scenery(*GROUND))
WEST, EAST = area_place(-13, -6, -6, 5), area_place(10, -7, 13, -1)

BENCHES = [thing(f"Bench {index}", one) for index, one in enumerate(SEATS)]
WORKS = [thing(f"Statue {index}", one) for index, one in enumerate(STATUES)]
CUPS = [cup(x, 2.14, 0.75) for x in (-4.8, -4.5, -4.2)]
DOG = empty("Dog", (-13, 7, 0), (-3, -2, 0), (-12, -5, 0), (-3, 6, 0))
SPOTS = [empty("Corner", (12, -6, 0)), empty("Gallery", (12, 6, UPSTAIRS))]

NEEDS = {  # what each machine cannot do without
    **{name: {} for name in ("glance", "apologize", "drink", "smoke", "read", "phone", "gesture")},
    **{name: {} for name in ("chat", "greet", "strike", "wander", "fall", "change_goal")},
    "use_prop": {"props": CUPS},
    "carry": {"props": CUPS, "put_on": thing("Shelf", SHELF)},
    "point_at": {"target": WORKS},
    "touch": {"objects": WORKS},
    "sit": {"objects": BENCHES},
    "watch": {"objects": WORKS},
    "visit": {"objects": WORKS},
    "queue": {"objects": thing("Counter", COUNTER)},
    "use_object": {"objects": [marked(BENCHES[2], "SEAT", offer=0), marked(WORKS[0], "EXHIBIT", offer=1)]},
    "open_doors": {"objects": marked(thing("Door", block(0.08, -0.5, 0.12, 0.5, 0, 2.1)), "DOOR", offer=2)},
    "go_to": {"place": empty("Balcony", (12, 6, UPSTAIRS))},
    "choose_goal": {"goals": SPOTS, "stay": True},
    "choose_exit": {"exits": SPOTS},
    "follow_route": {"objects": SPOTS},
    "follow_guide": {"guide": guide((-10, -3, 0), (-2, 0, 0), (3, 0, 0), (6, -4, 0))},
    "keep_to_gate": {},
    **{
        name: {"zone": thing("Zone", plane(-5, -3, -2, 0))}
        for name in ("attract", "keep_clear", "slow_down", "trigger")
    },
    "follow": {"leader": DOG},
    "flee": {"threat": DOG},
    "arrive_by": {"place": SPOTS[0], "frame": 700},
    "stadium_wave": {"wave_from": empty("West", (-14, 0, 0), facing=-np.pi / 2)},
    "spectate": {"target": DOG},
    "cheer": {},
    "dismay": {},
    "march": {},
    "halt": {},
    "fight": {"enemy": Who(1)},
    **{name: {} for name in ("keep_together", "troop", "stay_seated", "flock", "fly", "perch", "take_off")},
    "shy": {"threat": DOG},
    "panic": {"threat": DOG, "exits": SPOTS},
}
OFFERS = tuple(Behavior(name, name) for name in ("take_seat", "admire", "go_through"))


def lines(*machines, **values):
    return tuple(behavior(name, key=key, **NEEDS[name], **values) for key, name in enumerate(machines, 1))


def guests(behaviors, source=WEST, goal=EAST, **settings):
    return dataclasses.replace(crowd(source, goal, **settings), behaviors=(WALK, *behaviors))


@functools.cache
def floor_for(profile):
    return finish(floor_steps(LAYOUT, profile))


def in_lobby(*crowds, seconds=60, **steering):
    shot = Shot(LAYOUT, crowds, seconds, SteeringSettings(**steering), offers=OFFERS)
    return finish(simulate(shot, {one.profile.name: floor_for(one.profile) for one in crowds}))
