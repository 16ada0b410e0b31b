"""The city's houses: wall to wall round the courtyard of each block, with pitched roofs, windows and shops."""

from collections import defaultdict
from typing import NamedTuple

import bpy
import numpy as np

from .city_plan import EDGE, MARKET, sides_of
from .modeling import Solid, add_solids, paint, raised, sheet, slab

PLASTERS = (
    (0.62, 0.42, 0.17), (0.66, 0.58, 0.44), (0.5, 0.2, 0.12), (0.3, 0.38, 0.4),
    (0.6, 0.36, 0.28), (0.7, 0.66, 0.58), (0.34, 0.38, 0.24), (0.42, 0.33, 0.24),
)  # fmt: skip
TILES = ((0.3, 0.08, 0.035), (0.2, 0.06, 0.035), (0.36, 0.13, 0.05), (0.06, 0.07, 0.085))
CANVASES = ((0.4, 0.03, 0.02), (0.02, 0.14, 0.08), (0.03, 0.08, 0.22), (0.7, 0.6, 0.4))
DEPTH, SHOP, STOREY, BAY = 11.0, 3.8, 3.0, 2.7  # m: of a house; its ground floor's height and the others'; of a window
BROADER = 4.0  # times as wide as at the market that a house is at the city's edge
SHOPPING = 220.0  # m from the market within which houses have awnings and window frames

Parts = dict[str, list[Solid]]  # by the name of a material


class Wing(NamedTuple):
    """A house has one, and another for each corner that it turns. Pairs run left to right, seen from the street."""

    street: np.ndarray  # (2,) complex
    yard: np.ndarray


def plot_houses(fronts: list[np.ndarray], count: int, random: np.random.Generator) -> list[list[Wing]]:
    """So many houses in all, round the blocks' outlines."""
    shares = [
        abs(sides_of(front)).sum() / np.interp(abs(front.mean()), (MARKET, EDGE), (1, BROADER)) for front in fronts
    ]
    counts = np.diff(np.round(np.cumsum([0, *shares]) * count / sum(shares))).astype(int)
    return [house for front, share in zip(fronts, counts, strict=True) for house in _round_block(front, share, random)]


def _round_block(front: np.ndarray, count: int, random: np.random.Generator) -> list[list[Wing]]:
    sides, middle = sides_of(front), front.mean()
    shrink = max(1 - DEPTH / np.median(((middle - front) * abs(sides) / sides).imag), 0.1)
    yard, corners = middle + shrink * (front - middle), np.cumsum([0, *abs(sides)])
    walls = (np.arange(count) + random.uniform(0.3, 0.7, count)) * corners[-1] / max(count, 1)
    stops = np.union1d(walls, corners)
    houses: list[list[Wing]] = [[] for _ in walls]
    for ends in np.column_stack([stops[:-1], stops[1:]]) if count else ():
        side = np.searchsorted(corners, ends.mean()) - 1
        along = (ends - corners[side]) / abs(sides[side])
        street = front[side] + along * sides[side]
        square = np.clip(((street - yard[side]) / (shrink * sides[side])).real, 0, 1)
        behind = np.where((along < 1e-9) | (along > 1 - 1e-9), along, 0.9 * square + 0.1 * along)
        houses[np.searchsorted(walls, ends.mean()) - 1].append(Wing(street, yard[side] + behind * shrink * sides[side]))
    return houses


def add_houses(houses: list[list[Wing]], random: np.random.Generator) -> None:
    solid: Parts = defaultdict(list)
    trim: Parts = defaultdict(list)
    for wings in houses:
        storeys, pitch = int(random.integers(2, 6)), random.uniform(3, 5.5)
        eaves = SHOP + STOREY * storeys + random.uniform(0, 0.9)
        plaster, tile, canvas = (random.integers(len(colors)) for colors in (PLASTERS, TILES, CANVASES))
        for wing in wings:
            solid[f"Plaster {plaster}"].append(_walls(wing, eaves, pitch))
            trim[f"Roof {tile}"] += _roof(wing, eaves, pitch)
            _dress(wing, storeys, trim, f"Awning {canvas}")
    colors = {"Glass": (0.015, 0.025, 0.04), "Frames": (0.75, 0.72, 0.65)}
    for name, palette in (("Plaster", PLASTERS), ("Roof", TILES), ("Awning", CANVASES)):
        colors |= {f"{name} {number}": color for number, color in enumerate(palette)}
    for parts, mark in ((solid, "OBSTACLE"), (trim, "IGNORE")):
        for name, solids in sorted(parts.items()):
            thing = add_solids(name, solids, paint(name, colors[name], 0.15 if name == "Glass" else 0.85))
            bpy.ops.footfall.mark(mark=mark, object=thing.name)


def _walls(wing: Wing, eaves: float, pitch: float) -> Solid:
    """A closed solid between two gables."""
    plan = np.column_stack([wing.street, wing.street, (wing.street + wing.yard) / 2, wing.yard, wing.yard])
    points = raised(plan, np.array([0, eaves, eaves + pitch, eaves, 0])).reshape(-1, 3)
    return points, [[0, 1, 2, 3, 4], [9, 8, 7, 6, 5], *([i, i + 5, (i + 1) % 5 + 5, (i + 1) % 5] for i in range(5))]


def _roof(wing: Wing, eaves: float, pitch: float) -> list[Solid]:
    """Two slopes that overhang the walls, and a chimney's four sides."""
    ridge, reach, top = (wing.street + wing.yard) / 2, 1.08, eaves + pitch + 0.15
    heights = top - pitch * reach * np.array([1, 1, 0, 0])
    slopes = [sheet(raised(np.r_[ridge + reach * (foot - ridge), ridge[::-1]], heights)) for foot in wing]
    stack = ridge[0] + 0.3 * (ridge[1] - ridge[0]) + np.array([0.5, 0.5j, -0.5, -0.5j])
    return [*slopes, slab(stack, (top - 1, top + 1.2))]


def _dress(wing: Wing, storeys: int, trim: Parts, awning: str) -> None:
    left, right = wing.street
    count, way = int(abs(right - left) / BAY), (right - left) / abs(right - left)
    bays = left + (right - left) * (np.arange(count) + 0.5) / max(count, 1)
    sills = SHOP + 0.7 + STOREY * np.arange(storeys)
    trim["Glass"] += [_panes(bays, way, sills, (1.0, 1.6), 0.04), _panes(bays, way, np.array([0.6]), (1.9, 2.2), 0.04)]
    if count and abs(left) < SHOPPING:
        trim["Frames"] += [
            _panes(bays, way, sills - 0.15, (1.3, 1.9), 0.02),
            _panes(bays, way, sills, (0.07, 1.6), 0.06),
            _panes(wing.street.mean(keepdims=True), way, np.array([SHOP - 0.1]), (abs(right - left), 0.25), 0.05),
        ]
        ends = np.array([left + 0.4 * way, right - 0.4 * way])
        trim[awning].append(sheet(raised(np.r_[ends - 1.2j * way, ends[::-1]], np.array([2.8, 2.8, 3.4, 3.4]))))


def _panes(middles: np.ndarray, way: complex, sills: np.ndarray, size: tuple[float, float], proud: float) -> Solid:
    """Upright rectangles of a width and a height, just off a wall: one at each middle and each sill."""
    plan = middles[:, None, None] + way * (size[0] / 2 * np.array([-1, 1, 1, -1]) - 1j * proud)
    points = raised(plan, sills[:, None] + size[1] * np.array([0, 0, 1, 1])).reshape(-1, 3)
    return points, np.arange(len(points)).reshape(-1, 4).tolist()
