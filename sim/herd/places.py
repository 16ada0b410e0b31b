"""Where the animals are: who is near whom, how far a straight walk goes, and where there is room."""

import math

import numpy as np

from ..floor.cells import NONE
from ..grazing import ROW_PITCH, Lattice
from ..jit import Row, helper, inlined
from ..paths.sight import norm
from ..scalars import clamp
from .hexes import cell_at, direction_of, middle_of
from .state import Herds, roll

SQUARE = 4.0  # m
MOST_RINGS = 6  # of squares round an animal, beyond which it is quicker to ask its whole herd
STRIDE = 0.45  # cells from one look at the ground to the next, along a straight walk
ROUND_THE_WATER = 1.5  # times as far as it is, that a spot on the water's other side counts
GOLDEN_ANGLE = 2.399963


def new_squares(lattice: Lattice) -> np.ndarray:
    sides = lattice.rows * ROW_PITCH, lattice.columns
    return np.full([math.ceil(side * lattice.pitch / SQUARE) for side in sides], NONE, np.int64)


@inlined
def _square_at(world: Herds, x: float, y: float) -> tuple[int, int]:
    """The row and the column. Those at the border have all that is beyond it."""
    rows, columns = world.squares.shape
    row, column = (y - world.lattice.y) / SQUARE, (x - world.lattice.x) / SQUARE
    return int(min(max(row, 0.0), rows - 1.0)), int(min(max(column, 0.0), columns - 1.0))


@helper
def take_away(world: Herds, index: int) -> None:
    animal, columns = world.animals[index], world.squares.shape[1]
    if animal.square != NONE:
        herd, (row, column) = world.herds[animal.herd], divmod(animal.square, columns)
        herd.sum_x, herd.sum_y, herd.present = herd.sum_x - animal.x, herd.sum_y - animal.y, herd.present - 1
        before = world.squares[row, column]
        if before == index:
            world.squares[row, column] = animal.next
        else:
            while world.animals[before].next != index:
                before = world.animals[before].next
            world.animals[before].next = animal.next
        animal.square = NONE


@helper
def put(world: Herds, index: int, x: float, y: float) -> None:
    take_away(world, index)
    animal, (row, column) = world.animals[index], _square_at(world, x, y)
    herd = world.herds[animal.herd]
    herd.sum_x, herd.sum_y, herd.present = herd.sum_x + x, herd.sum_y + y, herd.present + 1
    animal.x, animal.y, animal.square = x, y, row * world.squares.shape[1] + column
    animal.next, world.squares[row, column] = world.squares[row, column], index


@helper
def has_room(world: Herds, index: int, x: float, y: float, gap: float) -> bool:
    """Whether no other animal of any herd is within a gap of a point."""
    (south, west), (north, east) = _square_at(world, x - gap, y - gap), _square_at(world, x + gap, y + gap)
    for row in range(south, north + 1):
        for column in range(west, east + 1):
            other = world.squares[row, column]
            while other != NONE:
                animal = world.animals[other]
                if (animal.x - x) ** 2 + (animal.y - y) ** 2 < gap * gap and other != index:
                    return False
                other = animal.next
    return True


@helper
def find_nearest(world: Herds, index: int, gaps: np.ndarray, others: np.ndarray) -> int:
    """Fill `others` with the nearest of an animal's herd, and `gaps` with their distances. Gives how many there are."""
    animal, (rows, columns) = world.animals[index], world.squares.shape
    herd, (own_row, own_column) = world.herds[animal.herd], _square_at(world, animal.x, animal.y)
    wanted, count = min(len(gaps), herd.present - 1), 0
    for ring in range(MOST_RINGS):
        for row in range(max(own_row - ring, 0), min(own_row + ring + 1, rows)):
            for column in range(
                own_column - ring, own_column + ring + 1, 1 if abs(row - own_row) == ring else 2 * ring
            ):
                is_near = count < len(gaps) or _gap_to_square(world, animal, row, column) < gaps[count - 1]
                other = world.squares[row, column] if is_near and 0 <= column < columns else NONE
                while other != NONE:
                    if other != index:
                        count = _ranked(animal, world.animals[other], other, gaps, others, count)
                    other = world.animals[other].next
        if count >= wanted and (count == 0 or gaps[count - 1] <= ring * SQUARE):
            return count
    count = 0
    for mate in range(herd.first, herd.end):
        if mate != index:
            count = _ranked(animal, world.animals[mate], mate, gaps, others, count)
    return count


@inlined
def _gap_to_square(world: Herds, animal: Row, row: int, column: int) -> float:
    """No more than the true one, for an animal beyond the border too."""
    rows, columns = world.squares.shape
    along = clamp((animal.x - world.lattice.x) / SQUARE, 0.0, float(columns))
    up = clamp((animal.y - world.lattice.y) / SQUARE, 0.0, float(rows))
    return SQUARE * norm(max(abs(along - column - 0.5) - 0.5, 0.0), max(abs(up - row - 0.5) - 0.5, 0.0))


@inlined
def _ranked(animal: Row, other: Row, number: int, gaps: np.ndarray, others: np.ndarray, count: int) -> int:
    if other.herd != animal.herd or other.square == NONE or other.region != animal.region:
        return count
    gap, place = norm(other.x - animal.x, other.y - animal.y), min(count, len(gaps) - 1)
    if count == len(gaps) and gap >= gaps[place]:
        return count
    while place > 0 and gaps[place - 1] > gap:
        gaps[place], others[place] = gaps[place - 1], others[place - 1]
        place -= 1
    gaps[place], others[place] = gap, number
    return min(count + 1, len(gaps))


@helper
def clear_share(world: Herds, herd: int, start: tuple[float, float], end: tuple[float, float]) -> float:
    """Of a straight walk, before a cell that the herd's bodies cannot step to."""
    lattice, x, y = world.lattice, end[0] - start[0], end[1] - start[1]
    cell, strides = cell_at(lattice, *start), int(norm(x, y) / (STRIDE * lattice.pitch)) + 1
    for stride in range(1, strides + 1):
        following = cell_at(lattice, start[0] + x * stride / strides, start[1] + y * stride / strides)
        opens = world.footings[herd, cell].opens
        if following != cell and opens != 0b111111:
            (from_x, from_y), (to_x, to_y) = middle_of(lattice, cell), middle_of(lattice, following)
            if not opens >> direction_of(to_x - from_x, to_y - from_y) & 1:
                return (stride - 1) / strides
        cell = following
    return 1.0


@helper
def room_near(world: Herds, index: int, x: float, y: float, gap: float, tries: int) -> tuple[float, float]:
    """The first place on a spiral round a point that an animal gets to and has room on; else NaN."""
    animal = world.animals[index]
    turn, pitch = 2 * math.pi * roll(animal), 0.4 * max(gap, world.lattice.pitch)
    for number in range(tries):
        reach, angle = pitch * math.sqrt(number), turn + GOLDEN_ANGLE * number
        to_x, to_y = x + reach * math.cos(angle), y + reach * math.sin(angle)
        is_own = world.footings[animal.herd, cell_at(world.lattice, to_x, to_y)].region == animal.region
        if is_own and has_room(world, index, to_x, to_y, gap):
            return to_x, to_y
    return math.nan, math.nan


@inlined
def _is_clear(world: Herds, index: int, spot: Row, gap: float) -> bool:
    """At the water the way in must be too, for the last who drank there backs out along it."""
    for back in range(1 if math.isnan(spot.facing) else 3):
        x, y = (math.cos(spot.facing), math.sin(spot.facing)) if back else (0.0, 0.0)
        if not has_room(world, index, spot.x - 1.5 * back * gap * x, spot.y - 1.5 * back * gap * y, gap):
            return False
    return True


@inlined
def _faces(spot: Row, animal: Row) -> bool:
    return (animal.x - spot.x) * math.cos(spot.facing) + (animal.y - spot.y) * math.sin(spot.facing) > animal.length


@helper
def nearest_spot(world: Herds, index: int, purpose: int, within: float, gap: float) -> tuple[int, float]:
    """Of those within some metres that an animal gets to, with its distance; else NONE and infinity.

    With a gap above 0 it must be free, and nobody be within that of it.
    """
    animal, best, least = world.animals[index], NONE, within
    bounds = world.herds[animal.herd].spots
    low, high = bounds[purpose], bounds[purpose + 1]
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if world.spots[middle].x < animal.x else (low, middle)
    for number, step in ((low, 1), (low - 1, -1)):
        while bounds[purpose] <= number < bounds[purpose + 1] and abs(world.spots[number].x - animal.x) < least:
            spot = world.spots[number]
            is_open = (
                abs(spot.y - animal.y) < least and spot.region == animal.region and (gap == 0 or spot.holder == NONE)
            )
            way = norm(spot.x - animal.x, spot.y - animal.y) if is_open else math.inf
            way *= ROUND_THE_WATER if way < least and _faces(spot, animal) else 1.0
            if way < least and (gap == 0 or _is_clear(world, index, spot, gap)):
                best, least = number, way
            number += step
    return best, least if best != NONE else math.inf
