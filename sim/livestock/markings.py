"""Patches of color with smooth outlines. They are cut into the faces, so they need no texture in any export."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..draws import uniform
from ..people.loft import Loft
from ..rigs.quaternions import normalized

WAVES = 9  # that add up to blotches
MARGIN = 0.15  # the least share of an edge between a cut and a corner, as slivers shade badly


class Marking(NamedTuple):
    field: Callable[[np.ndarray], np.ndarray]  # of points (V, 3): above 0 where it lies
    parts: dict[str, str]  # what each part becomes there. It lists all parts that share an edge with one of them


def blotches(points: np.ndarray, seed: int, size: float) -> np.ndarray:
    """A smooth field about 0 with a spread of 1, whose patches are about `size` across."""
    *way, length, phase = (uniform(seed, np.arange(WAVES), trait) for trait in range(5))
    waves = normalized(np.transpose(way) - 0.5) * (0.6 + length[:, None]) * np.pi / size
    return np.sin(points @ waves.T + 2 * np.pi * phase).sum(axis=1) * np.sqrt(2 / WAVES)


def mark(loft: Loft, marking: Marking) -> None:
    values, first = marking.field(loft.vertices), len(loft.vertices)
    becomes = {loft.palette.index(old): loft.palette.index(new) for old, new in marking.parts.items()}
    cuts: dict[tuple[int, int], int] = {}

    def cut(one: int, other: int) -> int:
        return cuts.setdefault((min(one, other), max(one, other)), first + len(cuts))

    whole, loft.faces, loft.parts = zip(loft.faces, loft.parts, strict=True), [], []
    for face, part in whole:
        rest, marked = _split(face, values, cut) if part in becomes else (face, [])
        loft.faces += [rest] * bool(rest) + marked
        loft.parts += [part] * bool(rest) + [becomes[part] for _ in marked]
    one, other = np.array(list(cuts)).T
    share = np.clip(values[one] / (values[one] - values[other]), MARGIN, 1 - MARGIN)[:, None]
    loft.add_weighed(*(rows[one] + share * (rows[other] - rows[one]) for rows in (loft.vertices, loft.weights)))


def _split(face: list[int], values: np.ndarray, cut: Callable[[int, int], int]) -> tuple[list[int], list[list[int]]]:
    """What is left of a face, and a face for each run of its corners that is marked."""
    start = next((place for place, corner in enumerate(face) if values[corner] <= 0), None)
    if start is None:
        return [], [face]
    corners, rest, marked = face[start:] + face[:start], list[int](), list[list[int]]()
    for corner, following in zip(corners, [*corners[1:], corners[0]], strict=True):
        is_marked = values[corner] > 0
        (marked[-1] if is_marked else rest).append(corner)
        if is_marked != (values[following] > 0):
            rest.append(cut(corner, following))
            if not is_marked:
                marked.append([])
            marked[-1].append(rest[-1])
    return rest, marked
