"""Grazing: the choice among the 15 cells in view, the bite, and the memory of good sites."""

import math

import numpy as np

from ..floor.cells import NONE
from ..grazing import HOUR, ROW_PITCH, SITE
from ..jit import Row, helper, inlined, kernel
from ..paths.sight import norm
from .hexes import VIEW_ASIDE, VIEW_CELLS, VIEW_ROW, cell_at, in_view, middle_of, view_index
from .moves import set_off, stay
from .places import has_room
from .state import Herds, about, between, roll

STUBBLE = 0.05  # share of a cell's full growth that is too short to bite
GOOD, THIN = 100.0, 30.0  # g/m² over the stubble: on good grass, and where an animal eats at half its greatest rate
LURE = 2.0  # by which a feeding site multiplies the worth of its grass
HOMING = 4.0  # by which one who has strayed favors cells toward the herd's middle
OFF_MIDDLE = 0.2  # cells by which an animal may stand off a cell's middle, along each axis
RECENT = 0.1  # the weight of the latest cell in the worth of what it has lately had
SITE_RADIUS = 12.0  # m within which two places are one site
HOPING = 0.03  # share by which a site regains its first worth in the memory, with each spell of grazing
WEARYING = 300.0  # m of walking that halve a site's worth
_TURNS = 0, 1, -1, 2, -2, 3  # sixths, tried in turn until there is grass in view


@inlined
def standing(world: Herds, cell: Row) -> float:
    """g/m² that can be bitten."""
    return max(cell.grass - STUBBLE * cell.full, 0.0) / (ROW_PITCH * world.lattice.pitch**2)


@inlined
def worth_of(world: Herds, animal: Row, cell: Row) -> float:
    """1 for good grass of a plain taste."""
    return standing(world, cell) / GOOD * animal.tastes[max(cell.kind, 0)] * (LURE if cell.marks & SITE else 1.0)


@helper
def look_ahead(world: Herds, animal: Row, direction: int, seen: np.ndarray) -> None:
    """Fill `seen` with the cells in view, or NONE for those that a wall or water cuts off."""
    here, footings = cell_at(world.lattice, animal.x, animal.y), world.footings[animal.herd]
    for index in range(VIEW_CELLS):
        row, aside = VIEW_ROW[index], VIEW_ASIDE[index]
        turn = np.sign(aside) if abs(aside) == row else 0
        before = seen[view_index(row - 1, aside - turn)] if row > 1 else here
        is_open = before != NONE and footings[before].opens >> (direction + turn + 6) % 6 & 1
        seen[index] = in_view(world.lattice, here, direction, index) if is_open else NONE


@helper
def weigh_view(world: Herds, animal: Row, seen: np.ndarray, odds: np.ndarray) -> None:
    """Fill `odds` for the cells that are seen. The odds of a side and a row are shared by their cells."""
    herd, home = world.herds[animal.herd], _home_of(world, animal)
    for index in range(VIEW_CELLS):
        odds[index] = 0.0
        if seen[index] != NONE and world.cells[seen[index]].holder == NONE:
            row, aside, worth = VIEW_ROW[index], VIEW_ASIDE[index], worth_of(world, animal, world.cells[seen[index]])
            ahead = 3 if row == 3 else 1
            side = herd.left if aside > 0 else herd.right
            way = herd.ahead / ahead if 2 * abs(aside) < row else side / (row - ahead // 2)
            depth = herd.first_row if row == 1 else herd.second_row if row == 2 else herd.third_row
            odds[index] = way * depth * worth**herd.choosiness if worth > 0 else 0.0
            x, y = middle_of(world.lattice, seen[index])
            if (x - animal.x) * home[0] + (y - animal.y) * home[1] > 0:
                odds[index] *= HOMING


@inlined
def _home_of(world: Herds, animal: Row) -> tuple[float, float]:
    """The way to the herd's middle or to its companion, or nothing while that is near."""
    herd = world.herds[animal.herd]
    x, y, near = herd.sum_x / herd.present, herd.sum_y / herd.present, herd.span
    if animal.companion != NONE:
        x, y, near = world.animals[animal.companion].x, world.animals[animal.companion].y, herd.herd_easy / 2
    return (x - animal.x, y - animal.y) if norm(x - animal.x, y - animal.y) > near else (0.0, 0.0)


@helper
def choose_cell(world: Herds, index: int, seen: np.ndarray, odds: np.ndarray) -> bool:
    """Set off with the head down, to a cell that is not too near another animal. False if there is none all round."""
    animal = world.animals[index]
    herd, side, off = world.herds[animal.herd], 1 if roll(animal) < 0.5 else -1, OFF_MIDDLE * world.lattice.pitch
    for turn in _TURNS:
        look_ahead(world, animal, (animal.direction + side * turn + 6) % 6, seen)
        weigh_view(world, animal, seen, odds)
        choice = drawn(animal, odds)
        while choice != NONE:
            x, y = middle_of(world.lattice, seen[choice])
            x, y = x + between(animal, -off, off), y + between(animal, -off, off)
            if has_room(world, index, x, y, herd.herd_near):
                set_off(world, animal, (x, y), between(animal, herd.slow_least, herd.slow_most), choice + 1)
                return True
            odds[choice] = 0.0
            choice = drawn(animal, odds)
    return False


@helper
def drawn(animal: Row, odds: np.ndarray) -> int:
    """An index by its odds, or NONE if all are 0."""
    total, last = 0.0, NONE
    for one in odds:
        total += one
    left = total * roll(animal)
    for index, one in enumerate(odds):
        if one > 0 and left >= 0:
            left, last = left - one, index
    return last


@helper
def bite(world: Herds, index: int, number: int, walked: float) -> float:
    """Take a cell and stay on it. Gives the grams eaten there, which count for the seconds walked to it as well."""
    animal, cell = world.animals[index], world.cells[number]
    herd, thickness, before = world.herds[animal.herd], standing(world, cell), float(cell.grass)
    seconds, worth = about(animal, herd.cell_time), worth_of(world, animal, cell)
    wanted = animal.intake * thickness / (thickness + THIN) * (seconds + walked) * (worth > 0)
    cell.grass -= min(wanted, max(before - STUBBLE * cell.full, 0.0))
    taken = before - cell.grass
    cell.eaten, cell.holder, animal.cell = cell.eaten + taken, index, number
    animal.hunger -= taken / animal.need
    animal.cud += taken / animal.need * herd.chewing * HOUR
    animal.worth += RECENT * (worth - animal.worth)
    stay(world, animal, seconds)
    return taken


@kernel
def appraise_sites(world: Herds) -> None:
    for animal in world.animals:
        for slot, site in enumerate(animal.sites):
            if site != NONE:
                animal.worths[slot] = animal.hopes[slot] = worth_of(world, animal, world.cells[site])


@helper
def remember(world: Herds, animal: Row) -> None:
    """After a spell of grazing: revise the site that it is at, or put that in the place of a worse one."""
    worst, is_known = NONE, False
    for slot in range(int(world.herds[animal.herd].memory)):
        if animal.sites[slot] != NONE and _way_to(world, animal, animal.sites[slot]) < SITE_RADIUS:
            animal.worths[slot], is_known = animal.worth, True
        animal.worths[slot] += HOPING * max(animal.hopes[slot] - animal.worths[slot], 0.0)
        if animal.worths[slot] < (animal.worth if worst == NONE else animal.worths[worst]):
            worst = slot
    here = cell_at(world.lattice, animal.x, animal.y)
    if worst != NONE and not is_known and world.footings[animal.herd, here].region == animal.region:
        animal.sites[worst], animal.worths[worst], animal.hopes[worst] = here, animal.worth, animal.worth


@helper
def best_site(world: Herds, animal: Row, beyond: float) -> tuple[int, float]:
    """The best cell in its memory that is further than some metres, and what it is worth from here; else NONE and 0."""
    best, most = NONE, 0.0
    for slot, site in enumerate(animal.sites):
        way = _way_to(world, animal, site) if site != NONE else math.nan
        if way > beyond and animal.worths[slot] / (1 + way / WEARYING) > most:
            best, most = site, animal.worths[slot] / (1 + way / WEARYING)
    return best, most


@inlined
def _way_to(world: Herds, animal: Row, cell: int) -> float:
    x, y = middle_of(world.lattice, cell)
    return norm(x - animal.x, y - animal.y)
