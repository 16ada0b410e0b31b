"""Which points some volumes hold."""

import numpy as np

from ...floor.tree import FAN, Tree
from ...jit import helper, kernel


@kernel
def hold_posts(
    tree: Tree, corners: np.ndarray, owners: np.ndarray, is_oriented: np.ndarray, feet: np.ndarray, rise: float
) -> np.ndarray:
    """Whether any of a post that rises from each of (N, 3) feet is in a volume. `owners` are the triangles'."""
    is_held, top = np.zeros(len(feet), np.bool_), len(tree.levels) - 1
    windings, met = np.zeros(len(is_oriented), np.int64), np.empty(len(corners), np.int64)
    lows, highs = tree.boxes.lows, tree.boxes.highs
    for index in range(len(feet)):
        x, y, z = feet[index, 0], feet[index, 1], feet[index, 2]
        level, place, count = top, 0, 0
        while level <= top:
            node = tree.levels[level] + place
            if lows[node, 0] <= x <= highs[node, 0] and lows[node, 1] <= y <= highs[node, 1] and z <= highs[node, 2]:
                if level:
                    level, place = level - 1, place * FAN
                    continue
                side, height = _crossing(corners[tree.items[place]], x, y)
                if side and height >= z:
                    met[count] = owners[tree.items[place]]
                    windings[met[count]] += side
                    is_held[index] |= height <= z + rise
                    count += 1
            place += 1
            while place % FAN == 0:
                level, place = level + 1, place // FAN
        for owner in met[:count]:
            is_held[index] |= (windings[owner] if is_oriented[owner] else windings[owner] % 2) != 0
            windings[owner] = 0
    return is_held


@helper
def _crossing(corners: np.ndarray, x: float, y: float) -> tuple[int, float]:
    """1 or -1 where a triangle that faces up or down lies over a point in plan, else 0; and its height there."""
    ups, downs, total, height = 0, 0, 0.0, 0.0
    for corner in range(3):
        one, other = (corner + 1) % 3, (corner + 2) % 3
        weight = (corners[one, 0] - x) * (corners[other, 1] - y) - (corners[one, 1] - y) * (corners[other, 0] - x)
        ups, downs = ups + (weight > 0), downs + (weight < 0)
        total, height = total + weight, height + weight * corners[corner, 2]
    return (ups == 3) - (downs == 3), height / total
