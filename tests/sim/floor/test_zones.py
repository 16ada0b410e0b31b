"""Areas in the cells, against shapely."""

import numpy as np
import pytest
import shapely
from soups import block, flipped, joined, moved, paved, plane, prism, ramp, sheet, staircase, terrain

from footfall.sim.errors import FootfallError
from footfall.sim.floor.cells import NONE
from footfall.sim.layout import Role, Volume

SIZE = 20
FILLERS = 0.002  # m2; the tip of a notch between two slabs is bridged as a crack, and takes the area of one
ROAD, PAVEMENT, CROSSING = range(3)


def volume(area, soup):
    return Volume("Volume", area, soup[0][soup[1]])


def blob(random, reach):
    points = random.uniform(2, SIZE - 2, 2) + random.uniform(-reach, reach, (5, 2))
    return shapely.orient_polygons(shapely.MultiPoint(points).convex_hull)


def patchwork(seed):
    """A square with pillars, slabs and decals: its objects, their areas, its volumes, and each area's ground."""
    random, square = np.random.default_rng(seed), shapely.box(0, 0, SIZE, SIZE)
    objects, areas, volumes, layers = [plane(0, 0, SIZE, SIZE)], [NONE], [], [(NONE, square)]
    for top in (0, 0.001, 0.002, 0.05, 0.08, 0.12):
        shape, area = blob(random, 6) & square, int(random.integers(3))
        objects.append(paved(shape, top))
        areas.append(area)
        layers.append((area, shape))
    for kind in range(3):
        shape, area = blob(random, 5) - blob(random, 5) if kind else blob(random, 5), int(random.integers(4))
        pieces = shapely.get_parts(shapely.orient_polygons(shapely.constrained_delaunay_triangles(shape)))
        solid = joined(*[prism(piece.exterior.coords[:3], 0, 2) for piece in pieces])
        volumes.append(volume(area, paved(shape, 0.6) if kind == 2 else solid))
        layers.append((area, shape))
    pillars = [blob(random, 1.5) for _ in range(14)]
    objects += [prism(pillar.exterior.coords[:-1], -1, 30) for pillar in pillars]
    grounds, left = dict.fromkeys(range(NONE, 4), shapely.Polygon()), square - shapely.union_all(pillars)
    for area, shape in layers[::-1]:
        grounds[area], left = grounds[area] | (left & shape), left - shape
    return objects, areas + [NONE] * len(pillars), volumes, grounds


def low_cells(floor):
    """The polygon of each cell, and whether it is under the roofs."""
    polygons = shapely.polygons(shapely.linearrings(floor.starts + floor.piece.origin[:2], indices=floor.homes))
    return polygons, floor.edges["az"][floor.cells["first"]] + floor.piece.origin[2] < 2


def strays(shapes, ground, margin):
    """The area of the shapes that is farther than a margin from some ground."""
    return (shapely.union_all(shapes) - ground.buffer(margin)).area


def area_at(floor, *points):
    cells = floor.locate(*points)[0]
    assert NONE not in cells
    return floor.cells["area"][cells].tolist()


def test_a_floor_without_areas_has_only_its_plain_cells(build):
    piece = build(plane(0, 0, 5, 5), volumes=[volume(1, sheet((0, 0), (5, 5))), volume(0, block(7, 7, 8, 8))]).piece
    assert piece.subdivision is piece.plain


@pytest.mark.parametrize("seed", range(12))
def test_each_cell_lies_in_its_area_and_adds_corners_only_on_borders(build, seed):
    objects, areas, volumes, grounds = patchwork(seed)
    floor = build(*objects, areas=areas, volumes=volumes)
    polygons, low = low_cells(floor)
    for area, ground in grounds.items():
        assert strays(polygons[low & (floor.cells["area"] == area)], ground, 0.035) < FILLERS
    spots = np.random.default_rng(seed).uniform(0, SIZE, (500, 2))
    cells = floor.locate(*np.c_[spots, np.zeros(500)])[0]
    assert (cells != NONE).sum() > 400
    assert shapely.dwithin(polygons[cells], shapely.points(spots), 0.012)[cells != NONE].all()


@pytest.mark.parametrize("angle", [0, 0.3, np.pi / 4])
@pytest.mark.parametrize("decal", [0, 0.001])
def test_a_street_has_one_level_cell_for_each_stretch(build, angle, decal):
    street = plane(0, 0, 30, 12), block(0, 0, 30, 3, 0, 0.12), block(0, 9, 30, 12, 0, 0.12), plane(12, 3, 16, 9, decal)
    objects = [(moved(vertices, angle), triangles) for vertices, triangles in street]
    floor = build(*objects, areas=[ROAD, PAVEMENT, PAVEMENT, CROSSING])
    assert sorted(floor.cells["area"]) == [ROAD, ROAD, PAVEMENT, PAVEMENT, CROSSING]
    np.testing.assert_allclose(floor.cells["level"], np.array([0, 0.12, decal])[floor.cells["area"]], atol=0.0011)


def test_of_faces_that_repeat_the_smaller_object_with_an_area_counts(build):
    tiles = joined(plane(0, 0, 4, 4), plane(4, 0, 8, 4), plane(8, 0, 12, 4))
    floor = build(tiles, tiles, plane(4, 0, 8, 4), areas=[NONE, ROAD, CROSSING])
    assert area_at(floor, (2, 2, 0), (6, 2, 0), (10, 2, 0)) == [ROAD, CROSSING, ROAD]


def test_a_border_beside_a_wall_or_another_border_leaves_no_sliver(build):
    floor = build(plane(0, 0, 10, 10), plane(0.015, 0.01, 5, 9.99), plane(5.015, 0.01, 9.99, 10), areas=[0, 1, 2])
    assert sorted(floor.cells["area"]) == [1, 2]
    assert len(floor.edges) == 8


def test_a_path_painted_on_hills_has_its_own_cells(build):
    vertices, triangles = terrain(SIZE, 50, lambda x, y: np.sin(x / 3) * np.cos(y / 4))
    x, y, _ = vertices[triangles].mean(axis=1).T
    path = np.abs(y - 10 - 5 * np.sin(x / 2)) < 1.5
    floor = build((vertices, triangles[path]), (vertices, triangles[~path]), areas=[PAVEMENT, NONE])
    assert area_at(floor, *vertices[triangles].mean(axis=1)) == np.where(path, PAVEMENT, NONE).tolist()


def test_a_fine_curve_is_simplified(build):
    disc = shapely.Point(10, 10).buffer(6, 250)
    floor = build(plane(0, 0, SIZE, SIZE), paved(disc, 0.1), areas=[ROAD, PAVEMENT])
    island = shapely.union_all(low_cells(floor)[0][floor.cells["area"] == PAVEMENT])
    assert shapely.hausdorff_distance(island, disc) < 0.035
    assert len(island.exterior.coords) < 80


def test_a_slope_that_sinks_into_the_ground_has_its_area_only_where_it_shows(build):
    floor = build(plane(0, 0, 10, 6), ramp(1, 2, 9, 4, -0.3, 0.3), areas=[NONE, PAVEMENT])
    assert area_at(floor, (4.8, 3, 0), (5.2, 3, 0), (6, 1.9, 0)) == [NONE, PAVEMENT, NONE]


BRIDGE = plane(0, 0, 20, 10), staircase(1, 4, 6, 16), block(5.8, 4, 18, 6, 2.52, 2.72)


def test_storeys_keep_their_own_areas(build):
    floor = build(*BRIDGE, plane(10, 0, 14, 10), areas=[NONE, CROSSING, PAVEMENT, ROAD])
    spots = (12, 5, 0), (12, 5, 2.72), (9, 5, 0), (3, 5, 1.19)
    assert area_at(floor, *spots) == [ROAD, PAVEMENT, NONE, CROSSING]


@pytest.mark.parametrize(
    ("soup", "expected"),
    [
        (block(0, 0, 12, 10, 0, 2.72), [0, NONE, 0, 0, NONE]),
        (flipped(block(0, 0, 12, 10, 2.72, 4)), [NONE, 0, NONE, NONE, NONE]),
        (block(0, 0, 12, 10, -1, 1.1), [0, NONE, 0, NONE, NONE]),
        (joined(block(0, 0, 11, 10, -1, 5), block(2, 1, 12, 9, -2, 4)), [0, 0, 0, 0, NONE]),
        (plane(0, 0, 12, 10, -0.2), [0, NONE, NONE, NONE, NONE]),
        (flipped(plane(0, 0, 12, 10, 3.5)), [NONE, 0, NONE, NONE, NONE]),
    ],
)
def test_a_volume_holds_the_floor_inside_it_and_a_sheet_the_floor_near_it(build, soup, expected):
    floor = build(*BRIDGE, volumes=[volume(0, soup)])
    assert area_at(floor, (10, 5, 0), (10, 5, 2.72), (2.75, 5, 1.02), (2.85, 5, 1.19), (13, 5, 0)) == expected


def test_a_volume_that_is_not_a_number_is_named(build):
    with pytest.raises(FootfallError, match='"Lawn" has a vertex'):
        build(plane(0, 0, 5, 5), volumes=[Volume("Lawn", 0, np.full((1, 3, 3), np.nan))])


@pytest.mark.parametrize("seed", range(12))
def test_barred_areas_are_no_floor(build, seed):
    objects, areas, volumes, grounds = patchwork(seed)
    floor = build(*objects, areas=areas, volumes=volumes, barred={1, 3})
    polygons, low = low_cells(floor)
    allowed, union = shapely.union_all([grounds[area] for area in (NONE, 0, 2)]), shapely.union_all(polygons[low])
    assert strays(union, allowed, 0.013) < FILLERS
    spots = shapely.points(np.random.default_rng(seed).uniform(0, SIZE, (5000, 2)))
    inside = shapely.contains(allowed, spots) & ~shapely.dwithin(allowed.boundary, spots, 0.04)
    assert inside.sum() > 1000
    assert shapely.intersects(union, spots[inside]).all()
    assert not np.isin(floor.cells["area"], [1, 3]).any()


def test_the_gap_between_a_barred_decal_and_a_wall_is_a_bottleneck(build):
    lawn = paved(shapely.Polygon([(3, 0), (7, 0), (5, 3.3)]))
    floor = build(plane(0, 0, 10, 4), lawn, areas=[NONE, 0], barred={0})
    assert floor.widest((1, 1, 0), (9, 1, 0)) == pytest.approx(0.7, abs=0.004)


def test_no_filler_or_marker_bridges_barred_ground_but_a_later_volume_does(build):
    slabs = plane(0, 0, 3, 6), plane(3, 0, 7, 2.98), plane(3, 3.02, 7, 6), plane(7, 0, 10, 6)
    objects, areas = [*slabs, (Role.MARKER, plane(2, 1, 8, 2, 0.01))], [NONE, 0, 0, NONE, NONE]
    assert build(*objects, areas=areas, barred={0}).widest((1, 3, 0), (9, 3, 0)) == 0
    floor = build(*objects, areas=areas, volumes=[volume(1, block(2, 4, 8, 5))], barred={0})
    assert floor.widest((1, 3, 0), (9, 3, 0)) == pytest.approx(1, abs=0.004)


def test_barring_all_the_floor_is_an_error(build):
    with pytest.raises(FootfallError, match="barred"):
        build(plane(0, 0, 5, 5), areas=[0], barred={0})
