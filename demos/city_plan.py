"""The city's plan: avenues that meet at a market square, streets between them, and crossings. It needs no Blender.

An outline is convex and counter-clockwise, and its corners are complex numbers: east + north * 1j, in metres.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np


class Street(NamedTuple):
    road: float  # m between the curbs
    pavement: float  # m on each side


class Block(NamedTuple):
    curb: np.ndarray  # an outline
    front: np.ndarray  # the outline inside the pavement


AVENUE, HIGH_STREET, STREET, LANE = Street(10, 5), Street(8, 3.5), Street(6, 2.6), Street(4, 2)
RING = Street(7, 5)  # round the market
BEARINGS = np.exp(1j * np.radians([4, 66, 118, 183, 247, 301]))  # of the avenues
MARKET = 27.0  # m from the middle to the road round it
OLD_BLOCK, NEW_BLOCK = 2600, 16000  # m², the largest at the market and at the edge of a full-size city
EDGE = 650.0  # m from the market to that edge
SKEW = 0.2  # radians that a street may be off square
CROSSING, SETBACK = 4.0, 2.2  # m: its width, and its distance from the corner
NEAREST_CROSSINGS = 9.0  # m between two on one street


def cross(first: np.ndarray | complex, second: np.ndarray | complex) -> np.ndarray:
    return (np.conj(first) * second).imag


def sides_of(outline: np.ndarray) -> np.ndarray:
    return np.roll(outline, -1) - outline


def area_of(outline: np.ndarray) -> float:
    return float(cross(outline, sides_of(outline)).sum() / 2)


def square(size: float) -> np.ndarray:
    return size / 2 * np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])


def left_of(outline: np.ndarray, point: complex, way: complex, gap: float) -> np.ndarray:
    """The part of an outline that is more than `gap` to the left of a line. `way` is of unit length."""
    depths, corners = cross(way, outline - point) - gap, []
    for corner, side, depth, following in zip(outline, sides_of(outline), depths, np.roll(depths, -1), strict=True):
        if depth > 0:
            corners.append(corner)
        if (depth > 0) != (following > 0):
            corners.append(corner + side * depth / (depth - following))
    return np.array(corners, complex)


def inset(outline: np.ndarray, gap: float) -> np.ndarray:
    for corner, side in zip(outline, sides_of(outline), strict=True):
        outline = left_of(outline, corner, side / abs(side), gap)
    return outline


def rounded(outline: np.ndarray, radius: float) -> np.ndarray:
    """Each corner as three points of a curve that leaves the sides about `radius` from it."""
    sides = sides_of(outline)
    after = sides * np.minimum(radius / abs(sides), 0.4)
    before = np.roll(after, 1)
    return np.column_stack([outline - before, outline + (after - before) / 4, outline + after]).ravel()


def lay_out(size: float, random: np.random.Generator) -> list[Block]:
    """The blocks of a square city. The first is the market."""
    whole = Block(square(size), square(size - 2 * STREET.pavement))
    market, blocks = whole, list[Block]()
    for first, second in zip(BEARINGS, np.roll(BEARINGS, -1), strict=True):
        outward = (first + second) / abs(first + second)
        market = _beside(market, MARKET * outward, 1j * outward, RING)
        quarter = _beside(_beside(whole, 0, first, AVENUE), 0, -second, AVENUE)
        blocks += _divided(_beside(quarter, MARKET * outward, -1j * outward, RING), random)
    return [market, *blocks]


def _beside(block: Block, point: complex, way: complex, street: Street) -> Block:
    gap = street.road / 2
    return Block(left_of(block.curb, point, way, gap), left_of(block.front, point, way, gap + street.pavement))


def _divided(block: Block, random: np.random.Generator) -> Iterator[Block]:
    """Cut across a block's length until the parts are small. The larger the block, the wider the street."""
    area, middle = area_of(block.front), block.front.mean()
    if area < np.interp(abs(middle), (MARKET, EDGE), (OLD_BLOCK, NEW_BLOCK)):
        yield block
        return
    ways = sides_of(block.front) / abs(sides_of(block.front))
    spans = block.front[None] / ways[:, None]
    side = np.argmin(np.ptp(spans.imag, axis=1) * np.ptp(spans.real, axis=1))  # of the tightest rectangle round it
    along = ways[side] * (1 if np.ptp(spans[side].real) > np.ptp(spans[side].imag) else 1j)
    point = middle + along * np.sqrt(area) * random.uniform(-0.12, 0.12)
    way = 1j * along * np.exp(1j * random.uniform(-SKEW, SKEW))
    street = HIGH_STREET if area > 60_000 else STREET if area > 12_000 else LANE
    for sense in (1, -1):
        yield from _divided(_beside(block, point, sense * way, street), random)


def crossings_of(blocks: list[Block]) -> list[tuple[complex, complex]]:
    """From curb to curb, beside each corner that has a pavement opposite."""
    starts = np.concatenate([block.curb for block in blocks])
    sides = np.concatenate([sides_of(block.curb) for block in blocks])
    lengths, margin = abs(sides), SETBACK + CROSSING / 2
    ways = sides / lengths
    found: list[tuple[complex, complex]] = []
    middles = np.empty(0, complex)
    for start, way, length in zip(starts, ways, lengths, strict=True):
        for point in start + way * np.array([margin, length - margin] if length > 2 * margin else []):
            seen = (point - starts) / ways  # from each side: along it, and into its block
            faces = (abs(ways + way) < 1e-6) & (seen.imag < 0) & (seen.imag > -AVENUE.road - 1)
            for width in -seen.imag[faces & (abs(seen.real - lengths / 2) < lengths / 2 - CROSSING / 2 - 1)]:
                middle = point - 0.5j * way * width
                others = (middles - middle) / way
                if not ((abs(others.real) < NEAREST_CROSSINGS) & (abs(others.imag) < 1)).any():
                    found.append((point, point - 1j * way * width))
                    middles = np.append(middles, middle)
    return found
