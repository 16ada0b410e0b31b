import numpy as np
import pytest
from soups import block, plane, scenery, sheet

from footfall.sim.layout import Layout, Link
from footfall.sim.navigation import floor_steps
from footfall.sim.paths.links import Kind
from footfall.sim.profiles import ADULT, HORSE, WHEELCHAIR
from footfall.sim.progress import finish
from footfall.sim.settings import LinkSettings

TERRACE = scenery(plane(0, 0, 10, 6), block(0, 0, 4, 6, 0, 0.9))


def link(start, end, kind="JUMP", **more):
    return Link("Way", np.array(start, float), np.array(end, float), LinkSettings(kind, **more))


def floor_with(setting, *links, profile=ADULT):
    return finish(floor_steps(Layout(setting, links=links), profile))


def ends_of(floor):
    return [floor.links.rows[side] + floor.world.origin for side in ("start", "end")]


def test_lifts_at_one_spot_on_three_storeys_all_work():
    storeys = scenery(*[plane(0, 0, 6, 6, z) for z in (0, 3, 6, 9)])
    floor = floor_with(storeys, *[link((3, 3, z + 0.2), (3, 3, z + 2.9), "LIFT") for z in (0, 3, 6)])
    starts, ends = ends_of(floor)
    assert starts == pytest.approx(np.array([(3, 3, 0), (3, 3, 3), (3, 3, 6)]))
    assert ends == pytest.approx(np.array([(3, 3, 3), (3, 3, 6), (3, 3, 9)]))
    assert (floor.links.rows["end_cell"] == floor.cell_at(ends)).all()
    assert floor.links.rows["single"].all()


@pytest.mark.parametrize("kind", ["DROP", "LADDER"])
@pytest.mark.parametrize(("top", "foot"), [((4.15, 0.9), (3.9, 0)), ((4, 1.3), (4, 0.1)), ((3.9, 0.7), (4.1, -0.2))])
def test_ends_that_are_placed_roughly_find_their_own_floor(kind, top, foot):
    floor = floor_with(TERRACE, link((top[0], 3, top[1]), (foot[0], 3, foot[1]), kind))
    starts, ends = ends_of(floor)
    assert np.r_[starts, ends] == pytest.approx(np.array([(3.75, 3, 0.9), (4.25, 3, 0)]), abs=0.06)
    assert (floor.wall_distance(np.r_[starts, ends]) > 0.249).all()


def test_a_drop_from_a_balcony_lands_clear_of_it():
    balcony = scenery(plane(0, 0, 10, 6), block(0, 0, 4, 6, 2.8, 3))
    _, ends = ends_of(floor_with(balcony, link((3.9, 3, 3), (3.9, 3, 0), "DROP")))
    assert 4.2 < ends[0, 0] < 4.6


def test_a_kind_that_the_profile_cannot_take_is_left_out_in_silence():
    floor = floor_with(TERRACE, link((3, 3, 0.9), (50, 3, 0), "LADDER"), profile=WHEELCHAIR)
    assert (len(floor.links.rows), floor.notes) == (0, ())


@pytest.mark.parametrize(
    ("start", "end", "words"),
    [
        ((3, 3, 0.9), (12, 3, 0), "its end is off the floor: move it"),
        ((7, 3, 2.5), (3, 3, 0.9), "its start is off the floor"),
        ((np.nan, 3, 0), (3, 3, 0.9), "its start is not a number"),
        ((7, 3, 0), (7, 3, np.inf), "its end is not a number"),
        ((7, 3, 0), (7, 3, 0), "one place"),
        ((7, 3, 0), (7, 3, 0.5), "one place"),
    ],
)
def test_a_mistake_is_named_and_spares_the_other_links(start, end, words):
    floor = floor_with(TERRACE, link(start, end), link((3, 3, 0.9), (5, 3, 0)))
    (note,) = floor.notes
    assert all(part in note for part in ('"Way"', "Adult", words))
    assert len(floor.links.rows) == len(floor.links.names) == 1


def test_an_end_with_no_room_is_not_moved_through_a_wall():
    alley = scenery(plane(0, 0, 10, 6), sheet((0, 0.7), (10, 0.7)))
    way = link((5, 3, 0), (5, 0.45, 0))
    assert len(floor_with(alley, way).links.rows) == 1
    assert "its end has no room for a body 1.00 m wide" in floor_with(alley, way, profile=HORSE).notes[0]


def test_times_and_costs():
    tower = scenery(plane(0, 0, 40, 6), block(0, 0, 4, 6, 0, 4))
    rows = floor_with(
        tower,
        link((4.3, 3, 0), (3.7, 3, 4), "LADDER"),
        link((6, 3, 0), (8, 3, 0), two_way=False),
        link((6, 3, 0), (8, 3, 0), cost=7),
        link((6, 3, 0), (36, 3, 0), duration=0.5),
    ).links.rows
    assert rows["kind"].tolist() == [Kind.LADDER, Kind.JUMP, Kind.JUMP, Kind.JUMP]
    assert rows["two_way"].tolist() == [True, False, True, True]
    assert 8 < rows["seconds"][0] < 13
    assert rows["seconds"][1] == pytest.approx(2 * np.sqrt(2 * 0.4 / 9.81))  # up 0.4 m and down again
    assert rows["cost"][2] - rows["cost"][1] == pytest.approx(7)
    assert (rows["seconds"][3], rows["cost"][3]) == pytest.approx((0.5, 30))
