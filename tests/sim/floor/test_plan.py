"""The geometry under the floor's stages, against brute force and shapely."""

import numpy as np
import pytest
import shapely
from soups import terrain

from footfall.sim.areas import cross
from footfall.sim.floor import tree
from footfall.sim.floor.arrays import bounds_of
from footfall.sim.floor.culling import culled
from footfall.sim.floor.rings import Rings, grown
from footfall.sim.floor.snapping import snapped
from footfall.sim.floor.tiles import Segments
from footfall.sim.floor.tolerances import UNIT


def shapes_of(rings):
    parts = np.split(rings.points, bounds_of(rings.counts)[1:-1])
    return [shapely.make_valid(shapely.Polygon(part)) if len(part) > 2 else shapely.LineString(part) for part in parts]


@pytest.mark.parametrize("count", [0, 1, 4, 5, 17, 700])
def test_the_tree_finds_the_pairs_that_brute_force_does(monkeypatch, count):
    monkeypatch.setattr(tree, "BATCH", 40)
    random = np.random.default_rng(count)
    items, boxes = (tree.boxes_around(*random.integers(0, 30, (2, size, 3))) for size in (count, 90))
    labels, skip = random.integers(0, 2, count), random.integers(-1, 2, 90)
    touch = ((boxes.lows[:, None] <= items.highs) & (boxes.highs[:, None] >= items.lows)).all(axis=2)
    batches = tree.pair_batches(tree.tree_of(items, labels), boxes, skip)
    found = [[box, item] for batch in batches for box, item in zip(batch.boxes, batch.items, strict=True)]
    assert sorted(found) == np.argwhere(touch & (skip[:, None] != labels)).tolist()


@pytest.mark.parametrize("size", [6, 40, 2**28])
def test_snapped_outlines_meet_only_at_their_ends_and_stay_close(size):
    for seed in range(15):
        points = np.random.default_rng(seed).integers(0, size, (30, 2))
        ring = Segments(points, np.roll(points, -1, axis=0), np.arange(30), np.zeros(30, int))
        starts, ends, sources, _ = snapped(ring.take((ring.starts != ring.ends).any(axis=1)))
        sides = np.sign([cross((ends - starts)[:, None], point - starts[:, None]) for point in (starts, ends)])
        parted = sides[0] * sides[1] < 0
        assert not (parted & parted.T).any()
        assert (np.roll(starts, -1, axis=0) == ends).all()
        lines = shapely.linestrings(np.stack(ring[:2], axis=1))
        assert shapely.distance(lines[sources], shapely.points(starts)).max() < 0.71


@pytest.mark.parametrize("count", [2, 3, 4, 9])
def test_a_grown_ring_holds_its_buffer_and_little_more(count):
    for seed in range(20):
        cloud = np.random.default_rng(seed).uniform(-1, 1, (count, 2)) * (1, 0.1 ** (seed % 4))
        hull = shapely.orient_polygons(shapely.MultiPoint(cloud).convex_hull)
        points = shapely.get_coordinates(hull)[: -1 if count > 2 else None]
        result = shapely.Polygon(grown(Rings(points, np.array([len(points)]), np.zeros(1, int)), 0.01).points * UNIT)
        assert result.covers(hull.buffer(0.0099))
        assert hull.buffer(0.0151).covers(result)


def test_culled_shadows_are_fewer_and_cover_the_same_ground():
    random = np.random.default_rng(0)
    vertices, triangles = terrain(4, 24, lambda x, y: 0 * x)
    triangles = triangles[np.argsort(triangles[:, 0], kind="stable")]
    kept = vertices[triangles[random.random(len(triangles)) < 0.95], :2]
    along = np.sort(random.uniform(0, 9, (60, 1, 1)), axis=0) + np.array([[0], [0.4]])
    points = np.concatenate([kept.reshape(-1, 2), (along * (0.6, 0.8)).reshape(-1, 2)])
    counts = np.r_[np.full(len(kept), 3), np.full(len(along), 2)]
    shadows = Rings(points, counts, np.zeros(len(counts), np.int64))
    fewer = culled(shadows)
    assert len(fewer.counts) < len(counts) / 4
    before, after = (shapely.union_all(shapely.buffer(shapes_of(rings), 0.001)) for rings in (shadows, fewer))
    assert before.symmetric_difference(after).area < 1e-5
