"""The city's set: roads, raised pavements and zebra crossings with their areas; houses, squares, parks and trees."""

import bpy
import numpy as np

from .city_houses import add_houses, plot_houses
from .city_plan import (
    AVENUE,
    BEARINGS,
    CROSSING,
    MARKET,
    Block,
    area_of,
    crossings_of,
    inset,
    rounded,
    sides_of,
    square,
)
from .modeling import Solid, add_solids, paint, raised, sheet, slab, tiles, turned

CURB, CORNER = 0.12, 2.0  # m: a pavement's height, and the radius of its corners
PAINT = 0.01  # m that a crossing lies over the road
STRIPE = 0.5  # m
COSTS = {"Pavement": 1.0, "Crossing": 1.2, "Road": 12.0}
OPEN_EVERY = 14  # one block in so many is a square or a park
SMALLEST_BUILT = 250.0  # m²
TREE_GAP = 14.0  # m


def build_set(blocks: list[Block], size: float, buildings: int, random: np.random.Generator) -> None:
    for name, cost in COSTS.items():
        bpy.ops.footfall.add_area(name=name)
        bpy.context.scene.footfall.areas[name].cost = cost
    _streets(blocks, size)
    fronts = [block.front for block in blocks[1:] if area_of(block.front) > SMALLEST_BUILT]
    opened = [
        index for index in range(OPEN_EVERY // 2, len(fronts), OPEN_EVERY) if abs(fronts[index]).min() > 3 * MARKET
    ]
    add_houses(
        plot_houses([front for index, front in enumerate(fronts) if index not in opened], buildings, random), random
    )
    squares, parks = ([fronts[index] for index in opened[first::2]] for first in range(2))
    _fountains([0j, *(front.mean() for front in squares)])
    lawns = [lawn for front in parks for lawn in _lawns(front)]
    _add("Lawns", [slab(lawn, (0, CURB + 0.1)) for lawn in lawns], paint("Grass", (0.07, 0.16, 0.03), 0.9), "OBSTACLE")
    groves = [spot for lawn in lawns for spot in _along(inset(lawn, 3))]
    for front in (blocks[0].front, *squares):
        groves += list(0.15 * front.mean() + 0.85 * (front + sides_of(front) / 2))
    _trees([*groves, *_avenue_spots(blocks, 1)], random)
    _lamps(_avenue_spots(blocks, 0.5))


def _add(name: str, solids: list[Solid], surface: bpy.types.Material, mark: str = "AUTO", area: str = "") -> None:
    if solids:
        thing = add_solids(name, solids, surface)
        bpy.ops.footfall.mark(mark=mark, object=thing.name)
        bpy.ops.footfall.assign_area(area=area, object=thing.name)


def _streets(blocks: list[Block], size: float) -> None:
    asphalt, white = paint("Asphalt", (0.05, 0.05, 0.055), 0.8), paint("Road Paint", (0.75, 0.74, 0.7))
    curbs, crossings = [rounded(block.curb, CORNER) for block in blocks], crossings_of(blocks)
    _add("Roads", [slab(square(size), (-0.3, 0))], asphalt, area="Road")
    paving = tiles("Paving", (0.3, 0.26, 0.21), 0.9, 0.7)
    _add("Pavements", [slab(curb, (0, CURB)) for curb in curbs], paving, area="Pavement")
    edging = [stone for curb in curbs for stone in _band(curb, 0.25, CURB + 0.004)]
    _add("Curbstones", edging, paint("Granite", (0.48, 0.46, 0.43)), "IGNORE")
    zebras = [_strip(start, end, (-STRIPE, abs(end - start) + STRIPE), PAINT) for start, end in crossings]
    _add("Crossings", zebras, asphalt, area="Crossing")
    stripes = [
        _strip(start, end, (gone, gone + STRIPE), PAINT + 0.003)
        for start, end in crossings
        for gone in np.arange(STRIPE / 2, abs(end - start) - STRIPE, 2 * STRIPE)
    ]
    _add("Zebra Stripes", stripes, white, "IGNORE")


def _band(outline: np.ndarray, width: float, z: float) -> list[Solid]:
    """A strip inside each side of an outline."""
    ways = sides_of(outline) / abs(sides_of(outline))
    inner = outline + 1j * width * (ways + np.roll(ways, 1)) / (1 + (ways / np.roll(ways, 1)).real).clip(0.5)
    quads = np.column_stack([outline, np.roll(outline, -1), np.roll(inner, -1), inner])
    return [sheet(corners) for corners in raised(quads, z)]


def _strip(start: complex, end: complex, span: tuple[float, float], z: float) -> Solid:
    """The part of a crossing between two distances from its start."""
    corners = np.array(span)[[0, 1, 1, 0]] + 0.5j * CROSSING * np.array([-1, -1, 1, 1])
    return sheet(raised(start + corners * (end - start) / abs(end - start), z))


def _lawns(front: np.ndarray) -> list[np.ndarray]:
    """Between paths from a park's corners to its middle."""
    wedges = (
        np.array([corner, corner + side, front.mean()]) for corner, side in zip(front, sides_of(front), strict=True)
    )
    return [lawn for wedge in wedges if len(lawn := inset(wedge, 2))]


def _along(outline: np.ndarray) -> list[complex]:
    sides = zip(outline, sides_of(outline), strict=True)
    return [corner + side * share for corner, side in sides for share in np.arange(0, 1, TREE_GAP / abs(side))]


def _avenue_spots(blocks: list[Block], shift: float) -> list[complex]:
    """Near the avenues' curbs, and clear of the corners."""
    spots = []
    for block in blocks[1:]:
        for corner, side in zip(block.curb, sides_of(block.curb), strict=True):
            way = side / abs(side)
            if (
                (abs(abs((np.array([[corner], [corner + side]]) / BEARINGS).imag) - AVENUE.road / 2) < 1e-6)
                .all(0)
                .any()
            ):
                spots += list(corner + way * (np.arange(9 + shift * TREE_GAP, abs(side) - 9, TREE_GAP) + 0.7j))
    return spots


def _trees(spots: list[complex], random: np.random.Generator) -> None:
    trunks = [turned(spot, ((0.18, 0), (0.12, 4.5)), 5) for spot in spots]
    _add("Trunks", trunks, paint("Bark", (0.08, 0.05, 0.03), 0.9), "OBSTACLE")
    tuft, crowns = np.array([(0.4, -0.85), (0.95, -0.35), (0.95, 0.35), (0.4, 0.85)]), []
    for spot in spots:
        for x, y, z, radius in random.uniform((-1, -1, 4.2, 0.7), (1, 1, 6.2, 1.2), (7, 4)):
            crowns.append(turned(spot + complex(x, y), (tuft * radius + (0, z)).tolist(), 6, x))
    _add("Crowns", crowns, paint("Leaves", (0.08, 0.17, 0.025), 0.8), "IGNORE")


def _lamps(spots: list[complex]) -> None:
    post = ((0.1, 0), (0.05, 1), (0.04, 3.6), (0.2, 4.1), (0.02, 4.35))
    _add("Lamps", [turned(spot, post, 4) for spot in spots], paint("Iron", (0.02, 0.03, 0.03), 0.4), "OBSTACLE")


def _fountains(spots: list[complex]) -> None:
    basin = ((4, 0), (4, 0.75), (3.6, 0.75), (3.6, 0.4), (0.9, 0.4), (0.5, 2), (1.8, 2.5), (0.4, 2.6), (0.05, 7))
    stone, water = paint("Stone", (0.5, 0.45, 0.36)), paint("Water", (0.03, 0.2, 0.24), 0.1)
    for spot in spots:
        _add("Fountain", [turned(spot, basin, 12)], stone, "OBSTACLE")
        _add("Water", [turned(spot, ((3.7, 0.5), (3.7, 0.6)), 12)], water, "IGNORE")
