"""What stands in the apartment's rooms. Places in plan are complex numbers."""

import math
from typing import NamedTuple

import bpy
import numpy as np

from .apartment_set import EAST, NORTH, WALL
from .modeling import Color, Solid, Span, add_painted, add_solids, around, box, column, paint, prism, turned

BACK, SIDE = NORTH - WALL / 2, EAST - WALL / 2  # the faces of the far walls, in Y and in X
UNITS, WORKTOP, TABLE = SIDE - 0.6, 0.9, 0.74  # the front of the kitchen's units in X; and m over the floor
SINK = 2.2  # in Y
SPOUT = UNITS + 0.2, SINK, WORKTOP + 0.24  # where the water comes out
GLASS_AT, GLASS_HEIGHT = complex(2.3, BACK - 0.48), 0.13  # on the desk, where it is not seen from the hall
SPINES = ((0.4, 0.05, 0.04), (0.04, 0.12, 0.3), (0.7, 0.5, 0.1), (0.75, 0.72, 0.62), (0.05, 0.2, 0.12))


class Furniture(NamedTuple):
    """Names of objects."""

    glass: str
    sink: str
    worktop: str
    sofa: str


class Finishes(NamedTuple):
    oak: bpy.types.Material
    walnut: bpy.types.Material
    white: bpy.types.Material
    black: bpy.types.Material


def furnish(seed: int) -> Furniture:
    finishes = Finishes(
        paint("Oak", (0.55, 0.36, 0.17), 0.45),
        paint("Walnut", (0.12, 0.055, 0.025), 0.4),
        paint("White", (0.82, 0.82, 0.8), 0.35),
        paint("Black", (0.015, 0.015, 0.018), 0.25),
    )
    sofa = _living_room(finishes)
    sink, worktop = _kitchen(finishes)
    _bedroom(finishes)
    _study(finishes, np.random.default_rng(seed))
    _rug((-0.45, 0.75), (4.7, 7.5), (0.3, 0.05, 0.04), (0.55, 0.35, 0.15))
    for place in (-5.0 + 3.7j, 0.45 + 0.5j, 1.15 + 7.5j, 5.0 + 4.7j):
        _plant(place)
    return Furniture(_glass(), sink, worktop, sofa)


def _living_room(finishes: Finishes) -> str:
    cloth, (west, east), back = paint("Sofa", (0.03, 0.17, 0.2), 0.95), (-4.2, -1.9), 4.05
    frame = [box((west, east), (back - 0.85, back), (0.06, 0.3)), box((west, east), (back - 0.3, back), (0.3, 0.88))]
    frame += [box(x, (back - 0.85, back), (0.06, 0.62)) for x in ((west - 0.2, west), (east, east + 0.2))]
    sofa = add_solids("Sofa", [*frame, box((west, east), (back - 0.87, back - 0.3), (0.3, 0.45))], cloth)
    _rug((-4.6, -1.5), (0.9, 3.0), (0.6, 0.55, 0.45), (0.5, 0.2, 0.07))
    add_solids("Coffee Table", _table((-3.6, -2.5), (1.45, 2.0), 0.4), finishes.walnut)
    add_solids("Magazine", [box((-3.4, -3.1), (1.6, 1.82), (0.4, 0.415))], paint("Magazine", SPINES[2]))
    add_solids("Sideboard", [box((-4.1, -2.0), (0.1, 0.5), (0, 0.45))], finishes.oak)
    _lamp(-1.4 + 3.85j, 0, 1.6, finishes)
    return sofa.name


def _kitchen(finishes: Finishes) -> tuple[str, str]:
    """Returns the names of the sink and of the worktop beside it."""
    doors, steel = paint("Units", (0.05, 0.1, 0.16), 0.4), paint("Steel", (0.6, 0.62, 0.65), 0.2)
    deep, top = (UNITS, SIDE), (WORKTOP - 0.04, WORKTOP)

    def unit(y: Span, height: float) -> list[tuple[list[Solid], bpy.types.Material]]:
        leaves = np.linspace(*y, round((y[1] - y[0]) / 0.5) + 1)
        middles, width = (leaves[1:] + leaves[:-1]) / 2, leaves[1] - leaves[0]
        fronts = [box((UNITS + 0.02, UNITS + 0.04), around(at, width - 0.015), (0.1, top[0])) for at in middles]
        handles = [box((UNITS, UNITS + 0.02), around(at, 0.2), (0.76, 0.775)) for at in middles]
        return [([box((UNITS + 0.04, SIDE), y, (0, height)), *fronts], doors), (handles, steel)]

    span, bowl = around(SINK, 1.0), ((UNITS + 0.06, SIDE - 0.14), around(SINK, 0.56))
    rim = [box(deep, y, top) for y in ((span[0], bowl[1][0]), (bowl[1][1], span[1]))]
    rim += [box(x, bowl[1], top) for x in ((UNITS, bowl[0][0]), (bowl[0][1], SIDE))]
    basin = box(*bowl, (0.78, 0.8))
    sink = add_painted("Sink", [*unit(span, 0.78), (rim, finishes.white), ([basin, *_tap()], steel)])
    south, north = (0.1, span[0]), (span[1], 3.4)
    worktop = add_painted("Worktop", [*unit(south, top[0]), ([box(deep, south, top)], finishes.white)])
    rings = [column(UNITS + x, north[0] + y, (WORKTOP, WORKTOP + 0.01), 0.09) for x in (0.17, 0.43) for y in (0.2, 0.5)]
    add_painted("Cooker", [*unit(north, top[0]), ([box(deep, north, top)], steel), (rings, finishes.black)])
    fridge = [box((UNITS - 0.03, SIDE), (3.42, 4.1), z) for z in ((0, 0.7), (0.715, 1.8))]
    add_solids("Fridge", fridge, finishes.white)
    add_solids("Cupboard", [box((SIDE - 0.33, SIDE), (0.1, 1.3), (1.6, 2.25))], doors)
    add_solids("Kitchen Table", _table((1.65, 2.85), (0.1, 0.8), TABLE), finishes.oak)
    stools = [
        turned(place, ((0.16, 0), (0.03, 0.04), (0.03, 0.42), (0.17, 0.46)), 14)
        for place in (1.38 + 0.45j, 3.15 + 0.45j)
    ]
    add_solids("Stools", stools, paint("Stool", (0.6, 0.12, 0.04), 0.4))
    return sink.name, worktop.name


def _tap() -> list[Solid]:
    x, y, z = SPOUT
    stem = column(SIDE - 0.08, y, (WORKTOP, z + 0.07), 0.018)
    arm = box((x, SIDE - 0.08), around(y, 0.028), (z + 0.04, z + 0.07))
    return [stem, arm, column(x, y, (z, z + 0.07), 0.016)]


def _bedroom(finishes: Finishes) -> None:
    x = (-4.35, -2.7)
    frame = [box(x, (BACK - 2.05, BACK), (0, 0.28)), box(x, (BACK - 0.06, BACK), (0.28, 1.05))]
    linen = [box((x[0] + 0.04, x[1] - 0.04), (BACK - 2.0, BACK - 0.06), (0.28, 0.48))]
    linen += [box(around(at, 0.62), (BACK - 0.52, BACK - 0.12), (0.48, 0.6)) for at in (x[0] + 0.44, x[1] - 0.44)]
    quilt = box((x[0] + 0.01, x[1] - 0.01), (BACK - 2.03, BACK - 0.7), (0.3, 0.53))
    parts = [(frame, finishes.oak), (linen, finishes.white), ([quilt], paint("Quilt", (0.6, 0.33, 0.05), 0.95))]
    bpy.ops.footfall.mark(mark="OBSTACLE", object=add_painted("Bed", parts).name)
    for at in (x[0] - 0.35, x[1] + 0.35):
        add_solids("Nightstand", [box(around(at, 0.45), (BACK - 0.4, BACK), (0, 0.5))], finishes.walnut)
        _lamp(complex(at, BACK - 0.2), 0.5, 0.98, finishes)


def _study(finishes: Finishes, random: np.random.Generator) -> None:
    add_solids("Desk", _table((1.8, 3.9), (BACK - 0.65, BACK), TABLE), finishes.oak)
    lid = prism(
        [(3.15, BACK - 0.3, TABLE), (3.15, BACK - 0.29, TABLE), (3.15, BACK - 0.21, TABLE + 0.25)], (0.36, 0, 0)
    )
    add_solids("Laptop", [box((3.15, 3.51), (BACK - 0.54, BACK - 0.3), (TABLE, TABLE + 0.015)), lid], finishes.black)
    chair = [*_table((3.1, 3.55), (6.75, 7.2), 0.45), box((3.1, 3.55), (6.72, 6.75), (0.4, 0.88))]
    add_solids("Desk Chair", chair, finishes.walnut)
    deep, span, levels = (SIDE - 0.32, SIDE), (5.3, 7.6), np.arange(0.05, 2.1, 0.4)
    boards = [box(deep, span, around(z, 0.03)) for z in levels]
    boards += [box(deep, around(y, 0.03), (0, levels[-1])) for y in np.linspace(*span, 4)]
    books = [
        box((SIDE - random.uniform(0.22, 0.29), SIDE), (y, y + 0.055), (z, z + random.uniform(0.22, 0.33)))
        for z in levels[:-1]
        for y in np.arange(span[0] + 0.03, span[1] - 0.06, 0.06)
        if random.random() < 0.8
    ]
    colors = random.integers(len(SPINES), size=len(books))
    spines = [([books[at] for at in np.flatnonzero(colors == one)], paint("Book", SPINES[one])) for one in set(colors)]
    add_painted("Bookcase", [(boards, finishes.walnut), *spines])
    _rug((2.5, 4.6), (4.9, 6.4), (0.08, 0.12, 0.25), (0.6, 0.55, 0.45))


def _glass() -> str:
    profile = ((0.028, 0), (0.038, GLASS_HEIGHT), (0.035, GLASS_HEIGHT), (0.027, 0.015))
    glass = add_solids("Glass", [turned(0, profile, 20)], paint("Glass", (0.05, 0.7, 0.9), 0.08, glow=0.35))
    glass.location = GLASS_AT.real, GLASS_AT.imag, TABLE
    glass.data.shade_smooth()
    glass.data.set_sharp_from_angle(angle=math.radians(50))
    return glass.name


def _table(x: Span, y: Span, height: float) -> list[Solid]:
    corners = [(one, other) for one in (x[0] + 0.05, x[1] - 0.05) for other in (y[0] + 0.05, y[1] - 0.05)]
    return [box(x, y, (height - 0.04, height)), *(column(*corner, (0, height - 0.04), 0.022) for corner in corners)]


def _rug(x: Span, y: Span, color: Color, border: Color) -> None:
    inner = box((x[0] + 0.12, x[1] - 0.12), (y[0] + 0.12, y[1] - 0.12), (0, 0.005))
    rug = add_painted("Rug", [([box(x, y, (0, 0.004))], paint("Border", border, 1)), ([inner], paint("Rug", color, 1))])
    bpy.ops.footfall.mark(mark="IGNORE", object=rug.name)


def _lamp(place: complex, foot: float, top: float, finishes: Finishes) -> None:
    stem = turned(place, ((0.1, foot), (0.1, foot + 0.02), (0.012, foot + 0.03), (0.012, top - 0.24)), 12)
    shade = turned(place, ((0.17, top - 0.24), (0.11, top)), 16)
    add_painted("Lamp", [([stem], finishes.black), ([shade], paint("Shade", (1.0, 0.7, 0.35), glow=1.5))])


def _plant(place: complex) -> None:
    pot = turned(place, ((0.13, 0), (0.18, 0.36)), 14)
    turns = np.arange(11)
    leaves = [
        turned(
            place + 0.13 * np.exp(2.4j * turn),
            ((0.01, 0.3), (0.07, 0.55 + 0.03 * turn), (0.005, 0.8 + 0.045 * turn)),
            5,
        )
        for turn in turns
    ]
    add_painted("Plant", [([pot], paint("Pot", (0.45, 0.17, 0.08), 0.9)), (leaves, paint("Leaf", (0.04, 0.2, 0.04)))])
