"""The cafe's tables and chairs, and what lies on them. Places in plan are complex numbers."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np

from .modeling import Solid, add_object, around, box, column, mesh_of_parts, paint, prism, turned

TOP, SEAT = 0.74, 0.45  # m over the ground
ROUND, LONG = 0.52, (0.62, 1.4)  # m: the radius of a round table; the depth and the width of one for two abreast
# From the middle of a seat's front edge, which looks along X: the table's edge, and what is laid there.
EDGE, PAGES, CUP, ASHTRAY = 0.02, 0.2, 0.31 - 0.24j, 0.33 + 0.23j
SAUCER, DISH = 0.008, 0.024  # m high
COVERS = ((0.35, 0.03, 0.03), (0.02, 0.1, 0.3), (0.65, 0.4, 0.04))


class Table(NamedTuple):
    middle: complex
    facing: float  # degrees from +X that its first guest looks along
    is_round: bool  # its guests face each other; at any other they sit abreast


class Laid(NamedTuple):
    """The names of the collections that behaviors use."""

    chairs: str
    cups: str
    cigarettes: str
    papers: str


def add_tables(tables: Sequence[Table], seed: int) -> Laid:
    """Each with two places, and at each a cup, a cigarette in an ashtray, and a newspaper or a book."""
    random, iron = np.random.default_rng(seed), paint("Iron", (0.015, 0.02, 0.02), 0.4)
    marble, china = paint("Marble", (0.42, 0.4, 0.37), 0.3), paint("China", (0.9, 0.9, 0.88), 0.15)
    tops = {is_round: _table(is_round, marble, iron) for is_round in {table.is_round for table in tables}}
    chair, cup, cigarette, pages = _chair(iron), _cup(china), _cigarette(), _pages()
    saucer = _smooth(mesh_of_parts("Saucer", [([turned(0, ((0.04, 0), (0.068, 0.012), (0.035, SAUCER)), 20)], china)]))
    dish = turned(0, ((0.04, 0), (0.05, DISH), (0.042, DISH), (0.036, 0.006)), 16)
    ashtray = mesh_of_parts("Ashtray", [([dish], paint("Ashtray", (0.02, 0.08, 0.25), 0.15))])
    groups = [bpy.data.collections.new(name.title()) for name in Laid._fields]
    for group in groups:
        bpy.context.collection.children.link(group)
    for middle, facing, is_round in tables:
        way = cmath.rect(1, math.radians(facing))
        _place(tops[is_round], middle, 0, way)
        abreast = [(middle - way * (LONG[0] / 2 + EDGE + side * LONG[1] / 4), way) for side in (1j, -1j)]
        for edge, ahead in [(middle - one * (ROUND + EDGE), one) for one in (way, -way)] if is_round else abreast:
            askew = ahead * np.exp(1j * random.uniform(-0.15, 0.15, 3))
            _place(chair, edge, 0, ahead, groups[0])
            _place(saucer, edge + ahead * CUP, TOP, ahead)
            _place(cup, edge + ahead * CUP, TOP + SAUCER, askew[0], groups[1])
            _place(ashtray, edge + ahead * ASHTRAY, TOP, ahead)
            _place(cigarette, edge + ahead * ASHTRAY - 0.035 * askew[1], TOP + DISH, askew[1], groups[2])
            _place(pages[random.integers(len(pages))], edge + ahead * PAGES, TOP, askew[2], groups[3])
    return Laid(*(group.name for group in groups))


def _place(
    mesh: bpy.types.Mesh, place: complex, height: float, way: complex, group: bpy.types.Collection | None = None
) -> None:
    thing = add_object(mesh.name, mesh, group)
    thing.location, thing.rotation_euler.z = (place.real, place.imag, height), cmath.phase(way)


def _smooth(mesh: bpy.types.Mesh) -> bpy.types.Mesh:
    mesh.shade_smooth()
    mesh.set_sharp_from_angle(angle=math.radians(50))
    return mesh


def _table(is_round: bool, marble: bpy.types.Material, iron: bpy.types.Material) -> bpy.types.Mesh:
    thickness, post = (TOP - 0.025, TOP), ((0.17, 0), (0.16, 0.015), (0.03, 0.05), (0.022, 0.65), (0.1, TOP - 0.025))
    disc = turned(0, [(ROUND, z) for z in thickness], 40)
    top = disc if is_round else box(around(0, LONG[0]), around(0, LONG[1]), thickness)
    return _smooth(mesh_of_parts("Table", [([top], marble), ([turned(0, post, 14)], iron)]))


def _chair(iron: bpy.types.Material) -> bpy.types.Mesh:
    depth, half = 0.42, 0.2
    cane = [box((-depth, 0), (-half, half), (SEAT - 0.025, SEAT))]
    cane += [box((-depth - 0.02, -depth), (-half, half), (z, z + 0.075)) for z in (0.6, 0.69, 0.78)]
    legs = [
        column(x, y, (0, top), 0.012)
        for x, top in ((-0.03, SEAT - 0.025), (-depth - 0.01, 0.87))
        for y in (0.01 - half, half - 0.01)
    ]
    return mesh_of_parts("Chair", [(cane, paint("Cane", (0.45, 0.22, 0.07))), (legs, iron)])


def _cup(china: bpy.types.Material) -> bpy.types.Mesh:
    wall = turned(0, ((0.025, 0), (0.034, 0.02), (0.041, 0.095), (0.038, 0.095), (0.035, 0.06)), 20)
    coffee = turned(0, ((0.035, 0.062), (0.0365, 0.076)), 20)
    return _smooth(mesh_of_parts("Cup", [([wall], china), ([coffee], paint("Coffee", (0.06, 0.025, 0.01), 0.1))]))


def _cigarette() -> bpy.types.Mesh:
    """Its filter is toward -X."""
    ring, radius = np.exp(1j * np.arange(8) * math.tau / 8), 0.0045

    def length(start: float, end: float) -> list[Solid]:
        return [prism([(start, radius * one.real, radius * (1 + one.imag)) for one in ring], (end - start, 0, 0))]

    parts = (
        (length(-0.045, -0.02), paint("Filter", (0.75, 0.38, 0.1))),
        (length(-0.02, 0.04), paint("Cigarette", (0.9, 0.9, 0.88))),
        (length(0.04, 0.045), paint("Ember", (0.9, 0.12, 0.01), glow=2)),
    )
    return mesh_of_parts("Cigarette", parts)


def _pages() -> list[bpy.types.Mesh]:
    """A folded newspaper, which is printed on both sides, and open books. The top of a page is toward +X."""
    paper, ink = paint("Paper", (0.82, 0.8, 0.72), 0.9), paint("Ink", (0.08, 0.08, 0.09), 0.9)

    def lines(top: float, columns: Sequence[float], width: float, z: tuple[float, float]) -> list[Solid]:
        return [box(around(x, 0.0025), around(y, width), z) for x in np.arange(-top, top, 0.009) for y in columns]

    through = (0, 0.0044)
    news = [*lines(0.085, (-0.068, 0, 0.068), 0.058, through), box((0.1, 0.122), around(0, 0.19), through)]
    folded = box((-0.1, 0.135), around(0, 0.22), (0.0002, 0.0042))
    meshes = [mesh_of_parts("Newspaper", [([folded], paper), (news, ink)])] * 2
    leaves = [box(around(0, 0.19), around(y, 0.122), (0.003, 0.012)) for y in (-0.062, 0.062)]
    for color in COVERS:
        cover = [box(around(0, 0.2), around(0, 0.256), (0, 0.003))], paint("Cover", color)
        words = lines(0.075, (-0.062, 0.062), 0.09, (0.012, 0.0122))
        meshes.append(mesh_of_parts("Book", [cover, (leaves, paper), (words, ink)]))
    return meshes
