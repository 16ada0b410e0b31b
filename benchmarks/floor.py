"""Times the floor's build on generated scenes, and the queries on it. Times are CPU time, once compiled."""

import time
from collections.abc import Callable
from itertools import product

import numpy as np

from footfall.sim.floor import Piece, piece_steps
from footfall.sim.floor.surface import ground_heights
from footfall.sim.layout import Scenery
from footfall.sim.settings import FloorSettings

Mesh = tuple[np.ndarray, np.ndarray]

CUBE = np.array(list(product((0.0, 1.0), repeat=3)))
FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
QUERIES = 200_000


def box(corner: tuple[float, ...], size: tuple[float, ...], angle: float = 0) -> Mesh:
    cos, sin = np.cos(angle), np.sin(angle)
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    return (CUBE * size) @ turn + corner, np.r_[FACES[:, :3], FACES[:, [0, 2, 3]]]


def joined(meshes: list[Mesh]) -> Mesh:
    firsts = np.cumsum([0] + [len(vertices) for vertices, _ in meshes[:-1]])
    triangles = [faces + first for (_, faces), first in zip(meshes, firsts, strict=True)]
    return np.concatenate([vertices for vertices, _ in meshes]), np.concatenate(triangles)


def terrain(squares: int) -> Mesh:
    """Hills, in squares of 1 m."""
    y, x = np.indices((squares + 1, squares + 1), float).reshape(2, -1)
    low = np.flatnonzero((x < squares) & (y < squares))
    high = low + squares + 1
    heights = 3 * np.sin(x / 17) * np.cos(y / 23) + 0.3 * np.sin(x / 2 + y / 3)
    return np.c_[x, y, heights], np.r_[np.c_[low, low + 1, high + 1], np.c_[low, high + 1, high]]


def buildings(across: int, plot: float) -> list[Mesh]:
    random = np.random.default_rng(0)
    return [
        box((plot * (i + 0.5), plot * (j + 0.5), -4), tuple(random.uniform((6, 6, 10), (12, 12, 34))), random.random())
        for i, j in product(range(across), repeat=2)
    ]


def city(across: int) -> Mesh:
    return joined([box((0, 0, -1), (25 * across, 25 * across, 1)), *buildings(across, 25)])


def tower(storeys: int) -> Mesh:
    """Furnished decks of 40 by 30 m, joined by stairs."""
    random, meshes = np.random.default_rng(0), []
    for z in 3.06 * np.arange(storeys):
        meshes += [
            box((x, y, z - 0.2), (*size, 0.2)) for x, y, *size in ((0, 0, 40, 28), (0, 28, 2, 2), (7.4, 28, 32.6, 2))
        ]
        meshes += [box((2 + 0.3 * k, 28, z + 0.17 * k), (0.3, 2, 0.17)) for k in range(18)]
        for x, y, angle, *size in random.uniform((3, 3, 0, 0.4, 0.4, 0.5), (37, 25, 6, 2, 2, 2.8), (100, 6)):
            meshes.append(box((x, y, z), tuple(size), angle))
    return joined(meshes)


SCENES: dict[str, Callable[[], Mesh]] = {
    "city, 2,601 buildings": lambda: city(51),
    "city, 10,404 buildings": lambda: city(102),
    "terrain, 500 m": lambda: terrain(500),
    "terrain, 1 km": lambda: terrain(1000),
    "terrain with 400 buildings": lambda: joined([terrain(500), *buildings(20, 24)]),
    "20 storeys": lambda: tower(20),
    "80 storeys": lambda: tower(80),
}


def timed_build(mesh: Mesh) -> tuple[Piece, float, float]:
    """The floor, the time that it took, and the longest time between two chances to pause."""
    vertices, triangles = mesh
    zeros = np.zeros(len(triangles), np.int32)
    scenery = Scenery(vertices, triangles.astype(np.int32), zeros.astype(np.uint8), zeros, ("scene",))
    work, marks = piece_steps(scenery, FloorSettings()), [time.process_time()]
    while True:
        try:
            next(work)
        except StopIteration as end:
            marks.append(time.process_time())
            return end.value, marks[-1] - marks[0], float(np.diff(marks).max())
        marks.append(time.process_time())


def timed_queries(piece: Piece) -> tuple[float, float]:
    """Microseconds for a ground height and for a cell, at points scattered over the whole floor."""
    random, corners = np.random.default_rng(0), piece.surface.corners
    weights = random.dirichlet(np.ones(3), QUERIES)
    points = np.einsum("nk,nkd->nd", weights, corners[random.integers(len(corners), size=QUERIES)])
    start = time.process_time()
    ground_heights(piece.surface, points, piece.settings.step)
    middle = time.process_time()
    piece.locate(points)
    return 1e6 * (middle - start) / QUERIES, 1e6 * (time.process_time() - middle) / QUERIES


def main() -> None:
    timed_queries(timed_build(tower(2))[0])
    print(
        f"{'scene':28}{'triangles':>10}{'cells':>8}{'build s':>9}{'longest stage s':>17}{'height us':>11}{'cell us':>9}"
    )
    for name, make in SCENES.items():
        mesh = make()
        piece, seconds, longest = timed_build(mesh)
        height, cell = timed_queries(piece)
        cells = len(piece.subdivision.cells)
        print(f"{name:28}{len(mesh[1]):10}{cells:8}{seconds:9.2f}{longest:17.2f}{height:11.2f}{cell:9.2f}", flush=True)


if __name__ == "__main__":
    main()
