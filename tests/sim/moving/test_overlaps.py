import numpy as np
import pytest

from footfall.sim.floor.snapping import snapped
from footfall.sim.floor.tiles import Segments
from footfall.sim.floor.tree import Boxes
from footfall.sim.moving.overlaps import overlaps
from footfall.sim.moving.rounding import rounded


@pytest.mark.parametrize(("count", "size"), [(0, 1), (1, 0), (200, 0), (200, 3), (200, 40)])
def test_overlaps_are_those_of_every_box_with_every_other(count, size):
    random = np.random.default_rng(count + size)
    lows = [random.integers(0, 20, (number, 3)).astype(float) for number in (150, count)]
    asked, boxes = (Boxes(low, low + random.integers(0, size + 1, low.shape)) for low in lows)
    touch = ((asked.lows[:, None] <= boxes.highs) & (asked.highs[:, None] >= boxes.lows)).all(axis=2)
    assert sorted(zip(*overlaps(asked, boxes), strict=True)) == list(zip(*touch.nonzero(), strict=True))


@pytest.mark.parametrize("side", [6, 40, 10**6])
@pytest.mark.parametrize("seed", range(3))
def test_outlines_are_rounded_as_those_of_the_still_floor_are(seed, side):
    rings = np.random.default_rng(seed).integers(0, side, (12, 3, 2))
    lines, patches = np.stack([rings, np.roll(rings, -1, axis=1)], axis=2).reshape(-1, 2, 2), np.arange(36) // 3
    true = snapped(Segments(lines[:, 0], lines[:, 1], patches, 0 * patches))
    assert all(np.array_equal(*pair) for pair in zip(rounded(lines, patches), true, strict=True))
