import numpy as np
import pytest
import shapely
from herded import FIELD, TROUGH, herd, pasture, patch, stocked
from scipy.spatial import cKDTree
from soups import block, plane

from footfall.sim.errors import FootfallError
from footfall.sim.grazing import NO_GRASS, REST, SITE, WATER
from footfall.sim.herd.land import land_of
from footfall.sim.herd.state import DRINKING
from footfall.sim.herd_settings import GrassSettings
from footfall.sim.pastures import Grass

ORIGIN = np.zeros(3)


def middles(land):
    return land.lattice.middles(np.arange(len(land.cells)))


def spots_of(life, purpose):
    bounds = life.world.herds["spots"][0]
    return life.world.spots[bounds[purpose] : bounds[purpose + 1]]


@pytest.mark.parametrize("cell", [0.5, 1, 3])
def test_cells_are_hexagons_and_a_point_is_in_the_nearest(cell):
    land = land_of(pasture(cell=cell), ORIGIN)
    tree, points = cKDTree(middles(land)), np.random.default_rng(0).uniform(-35, 35, (2000, 2))
    assert np.array_equal(land.cells_at(points), tree.query(points)[1])
    gaps = tree.query(middles(land)[np.isfinite(land.heights)], 8)[0]
    assert np.allclose(gaps[:, 1:7], cell)
    assert gaps[:, 7].min() > 1.7 * cell


@pytest.mark.parametrize("seed", range(5))
def test_cells_lie_on_any_triangles(seed):
    corners = np.random.default_rng(seed).uniform(-30, 30, (12, 3))
    corners[:, 2] = 0.2 * corners[:, 0] - 0.1 * corners[:, 1]
    land = land_of(pasture((corners, np.arange(12).reshape(4, 3)), (), ()), ORIGIN)
    x, y = middles(land).T
    is_on = shapely.contains_xy(shapely.union_all(shapely.polygons(corners.reshape(4, 3, 3)[..., :2])), x, y)
    assert np.array_equal(np.isfinite(land.heights), is_on)
    assert np.allclose(land.heights[is_on], (0.2 * x - 0.1 * y)[is_on])


def test_a_later_kind_of_grass_is_laid_over_an_earlier_where_it_is_painted():
    east = patch(FIELD, weights=lambda corners: (corners[..., 0] > 0).astype(float))
    north = patch(FIELD, weights=lambda corners: (corners[..., 1] > 0).astype(float))
    land = land_of(pasture(waters=(), grasses=(Grass("Rye"), Grass("Clover", GrassSettings(full=300), east))), ORIGIN)
    is_on, (x, y) = np.isfinite(land.heights), middles(land).T
    assert np.array_equal(land.cells["kind"][is_on], x[is_on] > 0)
    assert np.allclose(land.cells["full"][is_on] / land.lattice.cell_area, np.where(x[is_on] > 0, 300, 150))
    thin = land_of(pasture(waters=(), grasses=(Grass("Rye", patch=north),)), ORIGIN).cells
    assert (thin["kind"][y < -32] == NO_GRASS).all()
    assert np.allclose(thin["full"][is_on & (y > -30)] / land.lattice.cell_area, 150 * (y[is_on & (y > -30)] + 35) / 70)


def test_marks_cover_their_objects_and_a_small_one_marks_a_cell():
    land = land_of(pasture(sites=(plane(0.1, 0.1, 0.2, 0.2),)), ORIGIN)
    marks = land.cells["marks"]
    assert np.count_nonzero(marks & SITE) in (1, 2)
    assert np.count_nonzero(marks & REST) * land.lattice.cell_area == pytest.approx(225, rel=0.1)
    assert (marks & WATER).any()
    assert not land.cells["grass"][marks & WATER > 0].any()


def test_a_lake_is_water_only_where_it_is_over_the_ground_and_is_drunk_from_its_shore():
    vertices, triangles = FIELD
    slope = np.c_[vertices[:, :2], -0.1 * vertices[:, 0]], triangles
    life = stocked(herd(count=2), scenery=[slope], field=pasture(slope, (plane(-200, -200, 200, 200, -3),), ()))
    x, is_on = middles(life.land)[:, 0], np.isfinite(life.land.heights)
    assert np.array_equal((life.land.cells["marks"] & WATER > 0)[is_on], x[is_on] > 29.8)
    spots = spots_of(life, DRINKING)
    assert len(spots) > 30
    assert np.abs(spots["x"] - 29.8).max() < 1
    assert np.cos(spots["facing"]).min() > 0.5


def test_a_trough_has_spots_on_both_sides_that_face_it():
    spots = spots_of(stocked(herd(count=2)), DRINKING)
    sides = spots[np.abs(spots["y"]) < 3.5]
    assert min(np.count_nonzero(sides["x"] < 34), np.count_nonzero(sides["x"] > 35)) >= 6
    assert np.allclose(np.cos(sides["facing"]), np.sign(34.5 - sides["x"]), atol=0.05)
    assert np.allclose(np.abs(sides["x"] - 34.5), 0.88, atol=0.1)
    assert np.allclose(sides["level"], 0.5)


def test_water_behind_a_wall_is_not_drunk_through_it():
    pen = [block(32, -6, 32.2, 6, 0, 1), block(37, -6, 37.2, 6, 0, 1), block(32, -6, 37, -5.8, 0, 1)]
    assert not len(
        spots_of(stocked(herd(count=2), scenery=[FIELD, TROUGH, *pen, block(32, 5.8, 37, 6, 0, 1)]), DRINKING)
    )


def test_too_many_cells_are_refused():
    with pytest.raises(FootfallError, match=r"over the limit of 4,000,000: raise Cell Size"):
        land_of(pasture(plane(0, 0, 5000, 5000)), ORIGIN)
