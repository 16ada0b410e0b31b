"""Rough moorland, cut by a ravine that runs from south to north, with one stone bridge over it."""

import bpy
import numpy as np

from .modeling import Solid, add_painted, add_solids, box, grid, mottled, paint, prism, sheet, turned

HALF_SPAN, DEPTH = 9.0, 11.0  # m, of the ravine
HALF_DECK, PARAPET = 2.0, 0.35  # m
HILLS = (  # waves of the ground: m high, m long, and the bearing in radians
    (2.6, 150, 0.5),
    (1.3, 67, 2.2),
    (0.55, 29, 1.3),
    (0.2, 13, 2.9),
    (0.09, 7.3, 0.1),
)
ROCKS, TREES = 60, 260
STONE_SEED = 5  # the moor is the same whatever seed deals its people


def height_at(points: np.ndarray) -> np.ndarray:
    """Of the moor, at complex points. It is level round the bridge, and rises far from the ravine."""
    waves = sum(
        high * np.sin(2 * np.pi * (points * np.exp(-1j * turn)).real / long + long) for high, long, turn in HILLS
    )
    return (waves + (points.real / 70) ** 2) * np.clip((abs(points) - HALF_SPAN - 4) / 22, 0, 1)


def build_set(low: complex, high: complex, is_kept_clear: np.ndarray) -> None:
    """Between two corners. No tree stands near the complex points that are kept clear."""
    stone, random = mottled("Stone", (0.2, 0.18, 0.15), (0.42, 0.38, 0.31), 1.1), np.random.default_rng(STONE_SEED)
    grass = mottled("Moor", (0.075, 0.11, 0.025), (0.24, 0.2, 0.07), 0.09)
    banks = [_bank(end, low.imag, high.imag) for end in (low.real, high.real)]
    add_painted("Moor", [([top for top, _ in banks], grass), ([cliff for _, cliff in banks], stone)])
    river = [(x, y, 1.5 - DEPTH) for x, y in ((-12, low.imag), (12, low.imag), (12, high.imag), (-12, high.imag))]
    bpy.ops.footfall.mark(
        mark="IGNORE", object=add_solids("River", [sheet(river)], paint("Water", (0.02, 0.07, 0.08), 0.15)).name
    )
    add_solids("Bridge", _bridge(), stone)
    spots = random.uniform(low.real, high.real, 900) + 1j * random.uniform(low.imag, high.imag, 900)
    spots = spots[(abs(spots.real) > HALF_SPAN + 6) & (abs(spots[:, None] - is_kept_clear).min(axis=1) > 14)]
    add_solids("Rocks", [_rock(spot, random) for spot in (46 + 3j, *spots[:ROCKS])], stone)
    trees = [_tree(spot, random.uniform(0.7, 1.4)) for spot in spots[ROCKS : ROCKS + TREES]]
    bark, needles = paint("Bark", (0.08, 0.05, 0.03)), paint("Needles", (0.02, 0.06, 0.025), 0.9)
    add_painted("Pines", [([trunk for trunk, _ in trees], bark), ([crown for _, crown in trees], needles)])


def _bank(end: float, south: float, north: float) -> tuple[Solid, Solid]:
    """The ground from the ravine to an end, and the cliff under it."""
    side, ys = np.sign(end), np.arange(south, north + 1, 2.0)
    brink = side * HALF_SPAN + (2.2 * np.sin(ys / 17) + 0.7 * np.sin(ys / 3.1)) * np.clip(abs(ys) / 12 - 0.4, 0, 1)
    plan = np.linspace(brink, np.full(len(ys), end), int(abs(end) / 2)) + 1j * ys
    top = np.stack([plan.real, plan.imag, height_at(plan)], axis=-1)
    downs = np.linspace(1, 0, 5)[:, None]
    xs = brink - side * downs * (3 + 0.6 * np.sin(ys * 0.9 + 7 * downs))
    cliff = np.stack(np.broadcast_arrays(xs, ys, top[0, :, 2] * (1 - downs) - DEPTH * downs), axis=-1)
    return grid(top[:: int(side)]), grid(cliff[:: int(side)])


def _bridge() -> list[Solid]:
    """One arch, as slices from bank to bank, with a parapet on each side."""
    reach, outer = HALF_SPAN + 1, HALF_DECK + PARAPET
    xs = np.linspace(-reach, reach, 25)
    under = -7.5 + 6.5 * np.sqrt(np.maximum(1 - (xs / (HALF_SPAN - 1.5)) ** 2, 0))
    slices = [
        prism([(x, -outer, low), (to, -outer, next_low), (to, -outer, 0.02), (x, -outer, 0.02)], (0, 2 * outer, 0))
        for x, to, low, next_low in zip(xs, xs[1:], under, under[1:], strict=False)
    ]
    return slices + [box((-reach, reach), y, (0.02, 0.9)) for y in ((-outer, -HALF_DECK), (HALF_DECK, outer))]


def _rock(spot: complex, random: np.random.Generator) -> Solid:
    size, z = random.uniform(0.7, 1.3), float(height_at(np.array(spot)))
    points, faces = turned(spot, [(size, z - 0.6), (size, z + 0.7 * size), (0.45 * size, z + 1.3 * size)], 7)
    return points + random.uniform(-0.12, 0.12, points.shape), faces


def _tree(spot: complex, size: float) -> tuple[Solid, Solid]:
    z = float(height_at(np.array(spot)))
    tiers = ((2.2, 2), (1.1, 4), (1.7, 4), (0.7, 6), (1.2, 6), (0.02, 9))
    trunk = turned(spot, [(0.25, z - 0.5), (0.2, z + 3)], 6)
    return trunk, turned(spot, [(size * radius, z + 0.8 + size * height) for radius, height in tiers], 8)
