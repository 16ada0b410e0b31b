"""What a piece of floor answers."""

import numpy as np
import pytest
from soups import block, joined, plane, prism, ramp, scenery, staircase, terrain

from footfall.sim.floor import piece_steps
from footfall.sim.floor.cells import NONE
from footfall.sim.settings import FloorSettings

HALL = plane(-6, -4, 6, 4)


def hills(x, y):
    return np.sin(x / 2) * np.cos(y / 3)


def test_points_on_portals_and_on_a_curved_ledge_are_found(build):
    turns = np.arange(300) * 2 * np.pi / 300
    rim = np.c_[5 * np.cos(turns), 5 * np.sin(turns)]
    floor = build(prism(rim, -1, 0), (block(0, 0, 1, 1)))
    assert (floor.locate(*np.c_[rim, np.zeros(len(rim))])[0] != NONE).all()
    assert (floor.locate(*np.c_[rim * 1.004, np.zeros(len(rim))])[0] == NONE).all()
    portals = floor.edges["twin"] != NONE
    middles = np.c_[(floor.starts + floor.ends) / 2, floor.edges["az"]][portals]
    cells, _ = floor.piece.locate(middles)
    assert ((cells == floor.homes[portals]) | (cells == floor.edges["beyond"][portals])).all()


def test_points_that_are_nowhere_are_not_found(build):
    piece = build(HALL).piece
    points = np.array([(np.nan, 0, 0), (0, 0, np.nan), (np.inf, 0, 0), (0, 0, -np.inf), (1e30, 0, 0)])
    for cells, heights in (piece.locate(points), piece.drop(points, 1, 1)):
        assert cells.dtype == np.int32
        assert (cells == NONE).all()
        assert np.isnan(heights).all()
    assert (piece.owner_at(points) == -1).all()
    assert len(piece.locate(np.zeros((0, 3)))[0]) == 0


def test_a_cell_that_climbs_over_the_ground_it_starts_on_is_told_from_it(build):
    floor = build(plane(-20, -1, 20, 1), ramp(-10, -1, 0, 1, 0, 4), plane(0, -1, 15, 1, 4))
    (start, over, under), heights = floor.locate((-15, 0, 0), (5, 0, 4), (5, 0, 0))
    np.testing.assert_allclose(heights, [0, 4, 0], atol=1e-6)
    assert start == over != under


def test_heights_on_hills_are_the_modeled_ones(build):
    vertices, triangles = terrain(20, 50, hills)
    floor = build((vertices, triangles))
    points = vertices[triangles].mean(axis=1)
    np.testing.assert_allclose(floor.locate(*(points + np.array([0, 0, 0.2])))[1], points[:, 2], atol=1e-6)


@pytest.mark.parametrize(
    ("z", "up", "down", "height"),
    [
        (2.7, 0, 9, 3),
        (2.5, 9, 9, 0),
        (2.5, 9, 1, 3),
        (2.5, 0.2, 1, np.nan),
        (9, 0, 9, 6),
        (-2, 9, 9, 0),
        (9, 9, 2, np.nan),
    ],
)
def test_a_point_drops_to_the_floor_under_it_before_it_rises(build, z, up, down, height):
    piece = build(*[plane(0, 0, 4, 4, deck) for deck in (0, 3, 6)]).piece
    found = piece.drop(np.array([[1, 2, z]]) - piece.origin, up, down)[1] + piece.origin[2]
    np.testing.assert_allclose(found, [height])


def test_the_owner_is_the_object_underfoot(build):
    piece = build(HALL, block(0, 0, 1, 1, 0, 0.2), plane(6.03, -4, 9, 4, 0.1)).piece
    points = np.array([(-3, 0, 0), (0.5, 0.5, 0), (6.015, 0, 0), (8, 0, 0), (20, 0, 0)]) - piece.origin
    assert piece.owner_at(points).tolist() == [0, 1, 0, 2, -1]
    assert piece.sources == ("Object 0", "Object 1", "Object 2")


def test_a_cell_is_level_only_where_its_ground_is(build):
    floor = build(HALL, block(0, -4, 0.2, 0), block(0, 1, 0.2, 4), block(3, 0, 3.1, 0.1, 0, 0.01))
    flat, bumpy = floor.locate((-4, 0, 0), (3.05, 0.05, 0))[0]
    assert floor.cells["level"][flat] + floor.piece.origin[2] == 0
    assert np.isnan(floor.cells["level"][bumpy])


@pytest.mark.parametrize(
    "soup", [HALL, joined(HALL, staircase(0, 0, 2, 8)), joined(terrain(12, 24, hills), block(3, 3, 5, 5, -2, 4))]
)
def test_the_outline_covers_the_cells_and_lies_on_the_ground(build, soup):
    floor = build(soup)
    triangles, homes, walls, portals, *sources = floor.piece.outline()
    areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2] / 2
    assert areas.sum() == pytest.approx(floor.piece.area, rel=0.002)
    middles = triangles[areas > 0.01].mean(axis=1)
    cells, heights = floor.piece.locate(middles)
    np.testing.assert_allclose(heights, middles[:, 2], atol=0.03)
    np.testing.assert_array_equal(cells, homes[areas > 0.01])
    kinds = floor.edges["twin"] == NONE, floor.edges["twin"] > np.arange(len(floor.edges))
    for lines, edges, chosen in zip((walls, portals), sources, kinds, strict=True):
        lengths = np.hypot(*(lines[:, 1] - lines[:, 0])[:, :2].T)
        np.testing.assert_allclose(np.bincount(edges, lengths, len(chosen)), floor.edges["width"] * chosen)
        middles = lines[lengths > 0.1].mean(axis=1)
        np.testing.assert_allclose(floor.piece.locate(middles)[1], middles[:, 2], atol=0.03)


def test_progress_stays_in_order_and_the_same_scene_gives_the_same_floor(build):
    soup = joined(HALL, staircase(0, 0, 2, 8), block(-3, -3, -2, -1))
    shares = [progress.share for progress in piece_steps(scenery(soup), FloorSettings())]
    assert len(shares) > 15
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1
    assert build(soup).edges.tolist() == build(soup).edges.tolist()
