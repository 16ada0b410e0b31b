"""Setting off and stopping. Before the shot a move only takes time; in it, a body makes the move."""

import math

from ..floor.cells import NONE
from ..jit import Row, helper, inlined
from ..paths.sight import norm
from .hexes import cell_at, direction_of
from .needs import feel
from .places import clear_share, put
from .state import NO_MOVE, Herds, between, note

BRIEF = 0.5  # s: no event follows another of the same animal sooner


@helper
def begin(world: Herds, index: int, activity: int) -> None:
    """End all that an animal was doing, and have it stand until it is told more."""
    animal = world.animals[index]
    feel(animal, world.age[0])
    leave_cell(world, animal)
    leave_spot(world, animal)
    if activity != animal.activity:
        animal.activity = activity
        note(world, index, cell_at(world.lattice, animal.x, animal.y), NO_MOVE)
    animal.lies, animal.is_moving, animal.due = False, False, math.inf
    animal.orders += 1


@inlined
def leave_cell(world: Herds, animal: Row) -> None:
    if animal.cell != NONE:
        world.cells[animal.cell].holder, animal.cell = NONE, NONE


@inlined
def leave_spot(world: Herds, animal: Row) -> None:
    if animal.spot != NONE:
        world.spots[animal.spot].holder, animal.spot = NONE, NONE


@inlined
def stay(world: Herds, animal: Row, seconds: float) -> None:
    animal.due = world.age[0].now + max(seconds, BRIEF)


@inlined
def head_up(animal: Row, herd: Row) -> float:
    """A speed."""
    return between(animal, herd.fast_least, herd.fast_most)


@helper
def set_off(world: Herds, animal: Row, place: tuple[float, float], speed: float, choice: int) -> None:
    age = world.age[0]
    feel(animal, age)
    leave_cell(world, animal)
    (animal.to_x, animal.to_y), animal.speed, animal.choice = place, speed, choice
    animal.is_moving, animal.left = True, age.now
    animal.orders += 1
    stay(world, animal, math.inf if age.is_shot else norm(place[0] - animal.x, place[1] - animal.y) / speed)


@helper
def move_to(world: Herds, index: int, x: float, y: float) -> None:
    """Unless it has a body, which has moved it already."""
    animal, age = world.animals[index], world.age[0]
    if not age.is_shot:
        if x != animal.x or y != animal.y:
            animal.direction = direction_of(x - animal.x, y - animal.y)
        put(world, index, x, y)
    animal.left = age.now


@helper
def catch_up(world: Herds, index: int) -> bool:
    """Put one who moves where it has got to. That is not known, and False is given, if it has to go round something."""
    animal, age = world.animals[index], world.age[0]
    x, y = animal.to_x - animal.x, animal.to_y - animal.y
    share = min((age.now - animal.left) * animal.speed / (norm(x, y) + 1e-9), 1.0)
    place = animal.x + share * x, animal.y + share * y
    if not age.is_shot and clear_share(world, animal.herd, (animal.x, animal.y), place) < 1:
        return False
    move_to(world, index, *place)
    note(world, index, cell_at(world.lattice, animal.x, animal.y), animal.choice)
    return True
