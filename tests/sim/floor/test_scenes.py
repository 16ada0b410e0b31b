"""Awkward scenes, each turned and shifted at random and stored in single precision, as Blender would."""

from itertools import pairwise

import numpy as np
import pytest
from soups import block, flipped, joined, moved, plane, polygon, prism, ramp, sheet, staircase, terrain

from footfall.sim.floor.cells import NONE

HALL = plane(-6, -4, 6, 4)
WEST, EAST = (-4, 0.3, 0), (4, 0.3, 0)


def doorway(width):
    return joined(HALL, block(0, -5, 0.15, 0), block(0, width, 0.15, 5))


def helix(turns, inner, outer=2.0, rise=2.6, steps=24):
    """A welded ramp that winds up round the origin from the +x axis."""
    vertices, triangles = [], []
    for k in range(int(turns * steps) + 1):
        angle = 2 * np.pi * k / steps
        vertices += [(r * np.cos(angle), r * np.sin(angle), rise * k / steps) for r in (inner, outer)]
        triangles += [(2 * k - 2, 2 * k - 1, 2 * k + 1), (2 * k - 2, 2 * k + 1, 2 * k)] if k else []
    return np.array(vertices), np.array(triangles)


def winders(count):
    """Wedge-shaped treads that all meet at one point, twelve to a turn."""
    rim = [(2 * np.cos(k * np.pi / 6), 2 * np.sin(k * np.pi / 6)) for k in range(count + 1)]
    return joined(*[prism([(0, 0), rim[k], rim[k + 1]], 0.25 * k - 0.05, 0.25 * k) for k in range(count)])


def paving(gap):
    return joined(*[plane(x, y, x + 1 - gap, y + 1 - gap) for x in range(-5, 5) for y in range(-2, 2)])


def hexagons(gap):
    corners = (1 - gap / 3**0.5) * np.exp(1j * np.pi * np.arange(6) / 3)
    middles = [1.5 * i + 3**0.5 * (j + i % 2 / 2) * 1j for i in range(-3, 4) for j in range(-2, 2)]
    return joined(*[polygon(*[(p.real, p.imag, 0) for p in middle + corners]) for middle in middles])


def trimmed(*trims):
    """A platform 0.9 m high with trims of given (depth, height) round it."""
    return joined(HALL, block(2, -2, 5, 2, 0, 0.9), *[block(2 - d, -2 - d, 5 + d, 2 + d, 0, z) for d, z in trims])


def slanted_stairs():
    faces = [ramp(0.4 * k, 0, 0.4 * k + 0.1, 1, 0.2 * k, 0.2 * k + 0.2) for k in range(6)]
    return joined(
        plane(-5, -3, 0, 3), *faces, *[plane(0.4 * k + 0.1, 0, 0.4 * k + 0.4, 1, 0.2 * k + 0.2) for k in range(6)]
    )


def street(width, rise):
    """A road and a pavement that climb 2 m together, with a slanted curb between them."""
    profile = [(0, 0), (3, 0), (3 + width, rise), (6, rise)]
    return joined(
        *[polygon((0, a, y), (20, a, y + 2), (20, b, z + 2), (0, b, z)) for (a, y), (b, z) in pairwise(profile)]
    )


def cliff():
    """A steep face in rows that are each lower than a step."""
    rows = [ramp(0.1 * k, 0, 0.1 * k + 0.1, 1, 0.25 * k, 0.25 * k + 0.25) for k in range(3)]
    return joined(plane(-5, 0, 0, 1), *rows, plane(0.3, 0, 5, 1, 0.75))


def switchback():
    up = staircase(0, 0, 1.2, 9)
    back = moved(up[0], np.pi, (2.7, 0, 1.53)), up[1]
    return joined(HALL, up, block(2.7, -1.2, 4.5, 1.2, 1.4, 1.53), back, block(-3, -1.2, 0, 1.2, 2.9, 3.06))


# The scene, a start, a goal, and the widest body that gets from one to the other.
WAYS = {
    "a door": (doorway(0.7), WEST, EAST, 0.7),
    "a corner that faces a wall": (joined(HALL, sheet((0, -5), (1, 3.4))), WEST, EAST, 0.6),
    "pillars that share a corner": (joined(HALL, block(-1, -5, 0, 0), block(0, 0, 1, 5)), WEST, EAST, 0),
    "a beam at head height": (joined(HALL, block(0, -5, 0.1, 5, 1.75, 2)), WEST, EAST, 0),
    "a beam over head height": (joined(doorway(1), block(0, -5, 0.1, 5, 1.8, 2)), WEST, EAST, 1),
    "a curb under a beam": (joined(HALL, block(-1, -5, 1, 5, 0, 0.3), block(0, -5, 0.1, 5, 2, 2.2)), WEST, EAST, 0),
    "a ledge of one step": (joined(plane(-5, -3, 0, 1), plane(0, 0, 5, 4, 0.35)), WEST, (4, 0.3, 0.35), 1),
    "a ledge over a step": (joined(plane(-5, 0, 0, 1), plane(0, 0, 5, 1, 0.36)), WEST, (4, 0.3, 0.36), 0),
    "a crack": (joined(plane(-5, -3, 0, 1), plane(0.045, 0, 5, 4, 0.1)), WEST, (4, 0.3, 0.1), 1),
    "a gap": (joined(plane(-5, 0, 0, 1), plane(0.06, 0, 5, 1)), WEST, EAST, 0),
    "a wall in a crack": (
        joined(plane(-5, 0, 0, 1), plane(0.03, 0, 5, 1), sheet((0.01, -1), (0.01, 2))),
        WEST,
        EAST,
        0,
    ),
    "a wall on a floor's edge": (joined(plane(-5, 0, 0, 1), plane(0, 0, 5, 1), sheet((0, 0), (0, 1))), WEST, EAST, 0),
    "trims": (trimmed((0.02, 0.3), (0.01, 0.6)), WEST, (4, 0, 0.9), 0),
    "deep trims": (trimmed((0.08, 0.3), (0.04, 0.6)), WEST, (4, 0, 0.9), 0),
    "real steps": (joined(trimmed(), block(1.4, 0, 2, 1, 0, 0.3), block(1.7, 0, 2, 1, 0, 0.6)), WEST, (4, 0, 0.9), 1),
    "slanted risers": (slanted_stairs(), WEST, (2.25, 0.5, 1.2), 1),
    "a cliff in low rows": (cliff(), WEST, (4, 0.5, 0.75), 0),
    "a high bank along a sloping street": (street(0.2, 0.5), (10, 1, 1), (10, 5, 1.5), 0),
    "a switchback": (switchback(), WEST, (-2, 0, 3.06), 1.2),
    "a ramp of three turns": (helix(3, 0.8), (1.4, 0.05, 0.012), (1.4, -0.05, 7.788), 1.2),
    "a ramp of one turn": (helix(1, 0.8), (1.4, 0.05, 0.012), (1.4, -0.05, 2.588), 1.2),
}


def placed(build, soup, seed):
    random = np.random.default_rng(seed)
    angle, shift = (random.uniform(0, 7), random.uniform(-80, 80, 3)) if seed else (0, np.zeros(3))
    floor = build((moved(soup[0], angle, shift).astype(np.float32).astype(float), soup[1]))
    return floor, lambda *points: moved(points, angle, shift)


@pytest.mark.parametrize("name", WAYS)
def test_the_widest_body_that_passes_is_the_true_one(build, name):
    soup, start, goal, width = WAYS[name]
    for seed in range(6):
        floor, place = placed(build, soup, seed)
        assert floor.widest(*place(start, goal)) == pytest.approx(width, abs=0.025 if width else 0.005), seed


def sliver_hall():
    xs = np.linspace(-20, 20, 400)
    return joined(*[plane(west, -15, east, 15) for west, east in pairwise(xs)])


CRACKED = {
    "T-junctions": joined(plane(0, 0, 4, 4), *[plane(4, y, 8, y + 0.5) for y in np.arange(8) / 2]),
    "1 mm gaps": paving(0.001),
    "2 mm gaps": paving(0.002),
    "4 cm gaps": paving(0.04),
    "overlaps": paving(-0.1),
    "a duplicate face": joined(HALL, HALL, flipped(HALL), plane(-1, -1, 1, 1, 0.002)),
    "a face with no area": joined(
        HALL, polygon((0, 0, 0), (1, 1, 0), (2, 2, 0)), polygon((1, 0, 1), (1, 0, 1), (1, 0, 1))
    ),
    "a bevel along a sloping street": street(0.1, 0.2),
    "a hairline bevel along a sloping street": street(0.005, 0.02),
    "slivers": sliver_hall(),
    "hills": terrain(30, 40, lambda x, y: np.sin(x / 3) * np.cos(y / 4)),
    "a rug and a dais": joined(HALL, block(-2, -2, 0, 0, 0, 0.01), block(-1, -1, 3, 3, 0, 0.2)),
}


@pytest.mark.parametrize("name", CRACKED)
def test_open_ground_is_one_cell(build, name):
    for seed in range(4):
        floor, _ = placed(build, CRACKED[name], seed)
        assert (len(floor.cells), len(floor.edges)) == (1, 4), seed


@pytest.mark.parametrize("gap", [0.001, 0.003, 0.02, 0.045])
def test_no_hole_is_left_where_three_cracks_meet(build, gap):
    for seed in range(4):
        floor, _ = placed(build, hexagons(gap), seed)
        assert (floor.islands, floor.holes()) == (1, 0), seed


def test_a_pinhole_is_plugged(build):
    """The squares round a point rise by a step or less, so that only two of them are a ledge apart, at their tips."""
    squares = plane(0, 0, 3, 3), plane(-3, 0, 0, 3, 0.3), plane(-3, -3, 0, 0, 0.6), plane(0, -3, 3, 0, 0.3)
    for seed in range(6):
        assert len(placed(build, joined(*squares), seed)[0].cells) == 1, seed


def test_a_thin_pole_stays(build):
    assert build(HALL, block(0, 0, 0.004, 0.004)).holes() == 1


@pytest.mark.parametrize("bottom", [-0.2, 0.0, 0.1])
def test_a_closed_box_has_no_floor_inside(build, bottom):
    floor = build(HALL, block(-2, -2, 2, 2, bottom, 3))
    assert np.isnan(floor.height(0, 0, 0))
    assert floor.has(0, 0, 3)
    assert floor.has(3, 0, 0)


def test_overlapping_and_stacked_boxes_have_no_floor_inside(build):
    floor = build(HALL, block(-2, -2, 1, 1), block(-1, -1, 2, 2, 0, 4), block(-2, -2, 1, 1, 3, 9))
    assert np.isnan(floor.locate((-1.5, -1.5, 0), (0, 0, 0), (1.5, 1.5, 0), (-1.5, -1.5, 3), (0, 0, 4))[1]).all()


def test_a_box_with_a_door_keeps_its_floor(build):
    walls = [sheet((-2, -2), (2, -2)), sheet((2, -2), (2, 2)), sheet((2, 2), (-2, 2)), sheet((-2, 2), (-2, -1))]
    assert build(plane(-2.2, -2, 2, 2), *walls, plane(-2, -2, 2, 2, 3), block(9, 9, 10, 10)).has(0, 0, 0)


def test_a_sky_box_round_the_whole_scene_hides_nothing(build):
    assert build(HALL, block(0, 0, 1, 1), block(-50, -50, 50, 50, -10, 40)).has(*WEST)


@pytest.mark.parametrize("distance", [10_000, 100_000])
def test_a_far_room_has_the_same_cells(build, distance):
    vertices, triangles = doorway(0.7)
    near, far = build((vertices, triangles)), build((vertices + np.array([distance, -distance, 50]), triangles))
    np.testing.assert_allclose(far.starts, near.starts, atol=1e-4)
    np.testing.assert_array_equal(far.edges["twin"], near.edges["twin"])


def test_a_ground_plane_out_to_the_horizon_keeps_a_door_exact(build):
    room = joined(sheet((0, 0.7), (0, 5)), sheet((0, 5), (5, 5)), sheet((5, 5), (5, 0)), sheet((5, 0), (0, 0)))
    floor = build(plane(-90_000, -90_000, 90_000, 90_000), room)
    assert floor.widest(WEST, (3, 3, 0)) == pytest.approx(0.7, abs=0.01)


def test_decks_over_each_other_are_apart(build):
    floor = build(HALL, plane(-6, -4, 6, 4, 3))
    cells, heights = floor.locate((0, 0, 0.2), (0, 0, 2.8), (0, 0, 1.5))
    np.testing.assert_allclose(heights, [0, 3, np.nan])
    assert sorted(cells) == [NONE, 0, 1]
    assert floor.widest((0, 0, 0), (0, 0, 3)) == 0


def test_each_turn_of_a_stair_without_a_post_has_its_own_cells(build):
    for seed in range(6):
        floor, place = placed(build, winders(36), seed)
        angles = (np.arange(36) + 0.5) * np.pi / 6
        points = place(*np.c_[np.cos(angles), np.sin(angles), 0.25 * np.arange(36)])
        cells, heights = floor.locate(*points)
        np.testing.assert_allclose(heights, points[:, 2], atol=0.002)
        assert all(np.ptp(np.flatnonzero(cells == cell)) < 7 for cell in cells), seed


def test_the_settings_decide_what_is_floor(build):
    soup = joined(plane(-5, 0, 0, 1), plane(0, 0, 2, 1, 0.2), ramp(2, 0, 3, 1, 0.2, 0.7), block(-3, 0, -2, 1, 2, 2.1))
    top = (2.9, 0.5, 0.65)
    assert build(soup).widest(WEST, top) > 0.9
    assert build(soup, step=0.1).widest(WEST, top) == 0
    assert build(soup, height=2.2).widest(WEST, top) == 0
    assert np.isnan(build(soup, slope=np.radians(20)).height(*top))
    assert build(soup, step=1, height=0.4).widest(WEST, top) > 0.9
