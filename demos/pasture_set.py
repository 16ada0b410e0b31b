"""A paddock on a hillside: a dry-stone wall with a gate, a clump of shade trees, and the hills beyond."""

from itertools import pairwise

import bpy
import numpy as np

from .modeling import Solid, add_painted, add_solids, beam, grid, mottled, paint, raised, turned

LOW, HIGH = -22 - 15j, 22 + 17j  # the paddock's corners
STEP = 0.5  # m between the vertices of its ground
GRADE = 0.17
WAVES = ((0.45, 37, 0.4), (0.2, 17, 2.1), (0.05, 6.5, 1.2))  # m high, m long, and the bearing in radians
FAR_WAVES = ((9, 310, 0.9), (3.5, 120, 2.4))
BROW, FAR = 45.0, 500.0  # m to where the slope eases, and to the end of the land
GATE = -3.0, 0.6  # from and to, along the upper wall
GATE_BARS = 0.2, 0.42, 0.64, 0.88, 1.15  # m
STONE, COURSES = 0.55, 4  # m long, and how many lie on each other
TREES = ((-9.5 + 8j, 1.0), (-13.5 + 4.5j, 0.85))  # where they stand, and their size
FAR_TREES = 70
SET_SEED = 3  # the set is the same whatever seed deals its animals


def height_at(points: np.ndarray | complex) -> np.ndarray:
    points = np.asarray(points)
    near, far = (
        sum(high * np.sin(2 * np.pi * (points * np.exp(-1j * turn)).real / long + long) for high, long, turn in waves)
        for waves in (WAVES, FAR_WAVES)
    )
    away = np.clip((abs(points) - BROW) / (3 * BROW), 0, 1)
    return GRADE * BROW * np.tanh(points.imag / BROW) + near * (1 - away) + far * away


def draped(xs: np.ndarray, ys: np.ndarray, lift: float = 0) -> Solid:
    plan = xs[:, None] + 1j * ys
    return grid(raised(plan, height_at(plan) + lift))


def build_set(turf: bpy.types.Material) -> bpy.types.Object:
    """Gives the paddock's ground."""
    random = np.random.default_rng(SET_SEED)
    xs, ys = (np.arange(low, high + STEP / 2, STEP) for low, high in ((LOW.real, HIGH.real), (LOW.imag, HIGH.imag)))
    ground = add_solids("Paddock", [draped(xs, ys)], turf)
    spread = FAR * np.sinh(np.linspace(-4, 4, 121)) / np.sinh(4)
    hills = add_solids(
        "Hills", [draped(spread, spread, -0.08)], mottled("Hills", (0.07, 0.13, 0.025), (0.17, 0.2, 0.05), 0.08)
    )
    for land in (ground, hills):
        land.data.shade_smooth()
    add_solids("Wall", _wall(random), mottled("Stone", (0.16, 0.15, 0.13), (0.4, 0.37, 0.31), 2.5))
    add_solids("Gate", _gate(), paint("Timber", (0.3, 0.2, 0.11), 0.8))
    spots = random.uniform(45, 260, FAR_TREES) * np.exp(1j * random.uniform(0, np.pi, FAR_TREES))
    surfaces = paint("Bark", (0.08, 0.055, 0.035), 0.9), mottled("Leaves", (0.015, 0.05, 0.01), (0.07, 0.14, 0.025), 2)
    _add_trees("Shade Trees", TREES, surfaces, random)
    woods = _add_trees("Woods", tuple((spot, random.uniform(1, 1.7)) for spot in spots), surfaces, random)
    for thing in (hills, woods):
        bpy.ops.footfall.mark(mark="IGNORE", object=thing.name)
    return ground


def _wall(random: np.random.Generator) -> list[Solid]:
    upper_left, lower_right = complex(LOW.real, HIGH.imag), complex(HIGH.real, LOW.imag)
    corners = [complex(GATE[0], HIGH.imag), upper_left, LOW, lower_right, HIGH, complex(GATE[1], HIGH.imag)]
    stones = []
    for start, end in pairwise(corners):
        for course in range(COURSES):
            count = round(abs(end - start) / STONE) + course
            joints = (
                start
                + (end - start) * np.r_[0, (np.arange(1, count) + random.uniform(-0.3, 0.3, count - 1)) / count, 1]
            )
            ends = raised(joints, height_at(joints) + 0.1 + 0.27 * course)
            for one, other in pairwise(ends):
                points, faces = beam(one, other, 0.42 - 0.04 * course)
                stones.append((points + random.uniform(-0.04, 0.04, points.shape), faces))
    return stones


def _gate() -> list[Solid]:
    posts = np.array(GATE) + 1j * HIGH.imag
    (left, right), up = raised(posts, height_at(posts)), np.array([0, 0, 1.0])
    bars = [beam(left + height * up, right + height * up, 0.08) for height in GATE_BARS]
    brace = beam(left + GATE_BARS[0] * up, right + GATE_BARS[-1] * up, 0.07)
    return [*bars, brace, *(beam(post - 0.3 * up, post + 1.5 * up, 0.22) for post in (left, right))]


def _add_trees(
    name: str,
    trees: tuple[tuple[complex, float], ...],
    surfaces: tuple[bpy.types.Material, bpy.types.Material],
    random: np.random.Generator,
) -> bpy.types.Object:
    """Each crown is a heap of rough balls, clear of the animals' heads."""
    trunks, crowns, angles = [], [], np.linspace(0.25, np.pi - 0.25, 6)
    for spot, size in trees:
        z = float(height_at(spot))
        trunks.append(turned(spot, [(0.45 * size, z - 0.4), (0.27 * size, z + 0.6), (0.2 * size, z + 5 * size)], 8))
        for out, turn, radius in random.uniform((0, 0, 0.9), (1, 2 * np.pi, 1.5), (16, 3)):
            middle, level = spot + 2.6 * size * out**0.5 * np.exp(1j * turn), z + size * (6.6 - 2 * out)
            profile = np.c_[np.sin(angles), -0.8 * np.cos(angles)] * radius * size + (0, level)
            points, faces = turned(middle, profile.tolist(), 8, turn)
            crowns.append((points + random.uniform(-0.16, 0.16, points.shape), faces))
    return add_painted(name, list(zip((trunks, crowns), surfaces, strict=True)))
