"""Marks, anchors, flipped faces and refusals."""

import numpy as np
import pytest
from soups import block, flipped, joined, plane, ramp, scenery, sheet, staircase

from footfall.sim.errors import FootfallError
from footfall.sim.floor import piece_steps, soup
from footfall.sim.layout import Role
from footfall.sim.progress import finish
from footfall.sim.settings import FloorSettings

HALL = plane(-6, -4, 6, 4)
WEST, EAST = (-4, 0, 0), (4, 0, 0)


@pytest.mark.parametrize("obstacle", [block(0, -5, 1, 5, 0, 0.02), plane(0, -5, 1, 5), sheet((0, -5), (0, 5), 0, 0.1)])
def test_an_obstacle_blocks_however_low(build, obstacle):
    assert build(HALL, obstacle).widest(WEST, EAST) > 7
    assert build(HALL, (Role.OBSTACLE, obstacle)).widest(WEST, EAST) == 0


def test_an_obstacle_is_never_floor_and_spares_the_deck_on_it(build):
    floor = build(HALL, (Role.OBSTACLE, block(0, -1, 2, 1)), plane(-6, -4, 1, 4, 3))
    assert floor.has(0.5, 0, 3)
    assert np.isnan(floor.locate((1.5, 0, 3), (1, 0, 0))[1]).all()


def test_marked_floor_is_floor_face_down_and_inside_a_solid(build):
    deck = flipped(plane(-2, -2, 2, 2, 3))
    assert np.isnan(build(HALL, deck).height(0, 0, 3))
    assert build(HALL, (Role.FLOOR, deck)).has(0, 0, 3)
    assert build(HALL, block(-3, -3, 3, 3, 0, 4), (Role.FLOOR, plane(-2, -2, 2, 2, 1))).has(0, 0, 1)


def test_ground_that_is_marked_as_floor_has_none_inside_a_pillar(build):
    assert not build((Role.FLOOR, HALL), block(-2, -2, 2, 2)).has(0, 0, 0)


@pytest.mark.parametrize("z", [-1.5, -0.2, 0, 0.003, 0.2, 1, 5])
def test_a_marker_changes_nothing_over_or_just_under_floor(build, z):
    floor = build(joined(plane(-6, -4, 0.001, 4), plane(0, -4, 6, 4, 0.0001)), (Role.MARKER, plane(-1, -1, 1, 1, z)))
    assert len(floor.cells) == 1
    assert floor.has(0.5, 0.2, 0)
    assert floor.piece.owner_at(np.array([[0.5, 0.2, 0]]) - floor.piece.origin) == [0]


def test_a_marker_is_floor_where_it_hangs_over_the_edge(build):
    floor = build(plane(-6, -1, 0, 1), (Role.MARKER, flipped(plane(-1, -1, 5, 1, 0.1))))
    np.testing.assert_allclose(floor.locate((-0.5, 0, 0.1), (0.5, 0, 0))[1], [0, 0.1], atol=1e-6)
    assert floor.widest(WEST, EAST) > 1.9
    assert floor.piece.owner_at(np.array([EAST]) - floor.piece.origin) == [1]


def test_a_high_marker_is_no_ramp_from_the_floor_under_it(build):
    floor = build(plane(-6, -1, 0, 1), (Role.MARKER, plane(-1, -1, 5, 1, 0.6)))
    assert floor.widest(WEST, (4, 0, 0.6)) == 0
    assert floor.has(-0.5, 0, 0)


def test_markers_alone_are_floor_and_the_lower_wins(build):
    floor = build((Role.MARKER, block(-1, -1, 1, 1, 0, 2)))
    assert floor.has(0, 0.3, 0)
    assert floor.piece.area == pytest.approx(4, abs=0.02)


def test_a_marker_far_under_a_deck_is_floor(build):
    assert build(plane(-6, -4, 6, 4, 3), (Role.MARKER, plane(-1, -1, 1, 1))).has(0, 0, 0)


@pytest.mark.parametrize("z", [-0.1, 0, 2.5])
def test_an_anchor_keeps_the_floor_in_a_closed_room(build, z):
    floor = build(HALL, block(-5, -2, -1, 2), block(1, -2, 5, 2), anchors=[(-3, 0, z)])
    assert floor.has(-3, 0, 0)
    assert np.isnan(floor.height(3, 0, 0))


def test_an_anchor_on_a_roof_does_not_keep_the_inside(build):
    assert np.isnan(build(HALL, block(-2, -2, 2, 2, 0, 2.5), anchors=[(0, 0, 2.5)]).height(0, 0, 0))


def test_an_anchor_makes_a_room_of_a_lone_cube(build):
    assert np.isnan(build(block(-3, -3, 3, 3)).height(1, 2, 0))
    assert build(block(-3, -3, 3, 3), anchors=[(0, 0, 1)]).has(1, 2, 0)


def test_a_ground_plane_that_faces_down_is_floor(build):
    floor = build(flipped(HALL), block(0, 0, 1, 1, -0.5, 1), flipped(plane(-6, -4, 6, 4, 4)))
    assert floor.has(*WEST)
    assert np.isnan(floor.height(-4, 0, 4))


@pytest.mark.parametrize("seed", range(5))
def test_stairs_with_flipped_faces_are_climbed(build, seed):
    vertices, triangles = staircase(0, 0, 1, 14)
    wrong = np.random.default_rng(seed).random(len(triangles)) < 0.25
    floor = build(HALL, (vertices, np.where(wrong[:, None], triangles[:, ::-1], triangles)))
    assert floor.widest(WEST, (4.05, 0.5, 2.38)) == pytest.approx(1, abs=0.02)


def test_stairs_that_are_inside_out_are_climbed(build):
    assert build(HALL, flipped(staircase(0, 0, 1, 14))).widest(WEST, (4.05, 0.5, 2.38)) == pytest.approx(1, abs=0.02)


def test_loose_treads_that_face_down_are_climbed(build):
    treads = [plane(0.3 * k, 0, 0.3 * k + 0.3, 1, 0.17 * k + 0.17) for k in range(14)]
    floor = build(HALL, *treads[::2], *map(flipped, treads[1::2]))
    assert floor.widest(WEST, (4.05, 0.5, 2.38)) == pytest.approx(1, abs=0.02)


def test_a_room_that_faces_inward_has_a_floor_and_no_roof(build):
    floor = build(flipped(block(-3, -3, 3, 3)))
    assert floor.has(0, 0, 0)
    assert floor.islands == 1


def refusal(*objects):
    with pytest.raises(FootfallError) as error:
        finish(piece_steps(scenery(*objects), FloorSettings()))
    return str(error.value)


@pytest.mark.parametrize(
    "lone",
    [
        sheet((0, 0), (5, 0)),
        ramp(0, 0, 1, 5, 0, 5),
        plane(0, 0, 0.01, 0.01),
        (Role.OBSTACLE, HALL),
        (Role.MARKER, sheet((0, 0), (5, 0))),
        (np.zeros((3, 3)), np.array([[0, 1, 2]])),
    ],
)
def test_a_scene_without_floor_is_refused(lone):
    message = refusal(lone)
    assert "no floor" in message
    assert '"Object 0"' in message


def test_a_floor_that_is_blocked_all_over_is_refused():
    assert "Headroom" in refusal(HALL, (Role.OBSTACLE, plane(-7, -5, 7, 5, 1)))


def test_an_empty_scene_is_refused():
    assert "add a mesh" in refusal((np.zeros((0, 3)), np.zeros((0, 3), int)))


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_a_vertex_that_is_no_number_names_its_object(value):
    vertices, triangles = block(0, 0, 1, 1)
    vertices[5, 1] = value
    assert '"Object 1" has a vertex' in refusal(HALL, (vertices, triangles), block(2, 2, 3, 3))


def test_a_loose_vertex_that_is_no_number_does_no_harm(build):
    assert build((np.r_[HALL[0], [[np.nan, np.inf, 1e300]]], HALL[1])).has(*WEST)


def test_a_scene_that_is_too_wide_names_the_far_object():
    message = refusal(HALL, block(0, 0, 1, 1), plane(3e5, 0, 3e5 + 1, 1))
    assert "200 km" in message
    assert '"Object 2"' in message


def test_a_scene_with_too_many_triangles_names_the_heaviest_object(monkeypatch):
    monkeypatch.setattr(soup, "MOST_TRIANGLES", 13)
    assert '"Object 1", which has 12' in refusal(HALL, block(0, 0, 1, 1))
