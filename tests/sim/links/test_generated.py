import dataclasses

import numpy as np
import pytest
from soups import block, moved, plane, ramp, scenery, sheet, staircase

from footfall.sim.layout import Area, Layout, Link, Role
from footfall.sim.links.courses import courses_of
from footfall.sim.navigation import floor_steps
from footfall.sim.paths.links import Kind
from footfall.sim.profiles import ADULT, CHILD, WHEELCHAIR, Profile
from footfall.sim.progress import finish
from footfall.sim.settings import BodySettings, LayoutSettings

BOTH = LayoutSettings(drops=True, jumps=True)
CLIMBER = Profile("Climber", BodySettings(step_up=0.3, step_down=0.1))
DESCENDER = Profile("Descender", BodySettings(step_up=0.1, step_down=0.3))


def links_in(*objects, profile=ADULT, settings=BOTH, **more):
    """In world space."""
    floor = finish(floor_steps(Layout(scenery(*objects), settings=settings, **more), profile))
    rows = floor.links.rows.copy()
    for side in ("start", "end"):
        rows[side] += floor.world.origin
        assert (floor.wall_distance(rows[side]) > profile.body.radius - 0.001).all()
        assert floor.height_at(rows[side]) == pytest.approx(rows[side][:, 2])
    return rows


def terrace(height=1.0):
    return plane(0, 0, 10, 6), block(0, 0, 4, 6, 0, height)


def banks(gap=1.0, far=0.0):
    return block(0, 0, 4, 6, -5, 0), block(4 + gap, 0, 10, 6, -5, far)


def test_drops_lead_down_one_way_and_evenly_spaced():
    rows = links_in(*terrace())
    assert (rows["kind"] == Kind.DROP).all()
    assert not rows["two_way"].any()
    assert (rows["start"][:, 2], rows["end"][:, 2]) == (pytest.approx([1] * 4), pytest.approx([0] * 4))
    assert np.diff(np.sort(rows["start"][:, 1])) == pytest.approx([1.5] * 3, abs=0.26)
    assert len(links_in(*terrace(), settings=dataclasses.replace(BOTH, link_spacing=3))) == 2


def test_the_feet_do_not_pass_through_the_ledge():
    x, _, z = courses_of(links_in(*terrace(1.5)), 200).T
    assert (z[x < 4] >= 1.5 - 1e-6).all()


def test_each_side_of_a_crate_has_a_drop():
    assert len(links_in(plane(0, 0, 10, 6), block(4, 2, 4.8, 2.8, 0, 1))) == 4


@pytest.mark.parametrize(
    ("objects", "more"),
    [
        (terrace(1.6), {}),
        (terrace(0.3), {}),
        (terrace(), {"profile": CHILD}),
        (terrace(), {"profile": WHEELCHAIR}),
        (terrace(), {"settings": LayoutSettings(jumps=True)}),
        (banks(), {"settings": LayoutSettings(drops=True)}),
        (banks(1.3), {}),
        (banks(far=-1.6), {}),
    ],
)
def test_none_beyond_the_ability_or_unasked(objects, more):
    assert not len(links_in(*objects, **more))


@pytest.mark.parametrize(
    "barrier",
    [
        sheet((4, 0), (4, 6), 1, 2),  # glass
        block(3.95, 0, 4, 6, 1.9, 1.95),  # a handrail
        block(4.1, 0, 6, 6, 2.3, 5),  # a low ceiling beyond
        (Role.OBSTACLE, block(3.9, 0, 4, 6, 1, 1.05)),
        (Role.OBSTACLE, plane(3.85, -1, 4, 7, 1)),
    ],
)
def test_no_drop_through_a_barrier(barrier):
    assert not len(links_in(*terrace(), barrier))


def test_a_drop_finds_the_opening_in_a_railing_and_a_marker_does_not_block_it():
    rails = sheet((4, 0), (4, 4.1), 1, 2), sheet((4, 4.9), (4, 6), 1, 2)
    (row,) = links_in(*terrace(), *rails, (Role.MARKER, sheet((4, 0), (4, 6))))
    assert 4.34 < row["start"][1] < 4.66


@pytest.mark.parametrize("angle", [0, 0.7])
@pytest.mark.parametrize("far", [0, 0.3])
def test_a_gap_has_two_way_jumps_and_no_twins(angle, far):
    rows = links_in(*[(moved(points, angle), faces) for points, faces in banks(1.2, far)])
    assert (rows["kind"] == Kind.JUMP).all()
    assert rows["two_way"].tolist() == [True] * 4


def test_a_jump_to_much_lower_floor_is_one_way():
    rows = links_in(*banks(far=-1))
    assert rows["two_way"].tolist() == [False] * 4
    assert rows["end"][:, 2] == pytest.approx([-1] * 4)


@pytest.mark.parametrize(
    "barrier",
    [
        sheet((4.5, 0), (4.5, 6), -1, 0.5),
        block(0, 0, 10, 6, 1.9, 9),
        (Role.OBSTACLE, plane(4, 0, 5, 6)),
        (Role.OBSTACLE, block(4.4, 0, 4.5, 6, -5, 0.05)),
    ],
)
def test_no_jump_through_a_barrier(barrier):
    assert not len(links_in(*banks(), barrier))


def test_no_jump_beside_a_bridge():
    rows = links_in(*banks(), block(4, 0, 5, 1, -0.2, 0))
    assert len(rows)
    assert rows["start"][:, 1].min() > 2.5


def test_a_placed_link_has_no_generated_twin():
    own = Link("Own", np.array([3.7, 2.25, 0]), np.array([5.3, 2.25, 0]))
    rows = links_in(*banks(), links=(own,))
    assert np.abs(rows["start"][1:, 1] - 2.25).min() > 0.8


@pytest.mark.parametrize(("profile", "rise"), [(CLIMBER, 0.2), (DESCENDER, -0.2)])
def test_a_curb_between_the_two_steps_is_walked_one_way(profile, rise):
    rows = links_in(*terrace(0.2), profile=profile, settings=LayoutSettings())
    assert (rows["kind"] == Kind.STEP).all()
    assert not rows["two_way"].any()
    assert (rows["end"] - rows["start"])[:, 2] == pytest.approx([rise] * 8)
    assert not len(links_in(*terrace(0.32), profile=profile, settings=LayoutSettings()))
    assert not len(links_in(*terrace(0.2), sheet((4, 0), (4, 6)), profile=profile, settings=LayoutSettings()))


@pytest.mark.parametrize(("profile", "rise"), [(CLIMBER, 1.87), (DESCENDER, -1.87)])
def test_one_link_spans_a_flight(profile, rise):
    flight = plane(0, 0, 3, 2), staircase(3, 0, 2, 10), block(6, 0, 9, 2, 0, 1.87)
    rows = links_in(*flight, profile=profile, settings=LayoutSettings())
    assert (rows["end"] - rows["start"])[:, 2] == pytest.approx([rise] * 3)
    assert not len(links_in(*flight, sheet((4.6, 0), (4.6, 2)), profile=profile, settings=LayoutSettings()))


def test_a_flight_is_walked_when_its_treads_are_dropped_as_small_islands():
    flight = plane(0, 0, 3, 2), staircase(3, 0, 2, 10), block(6, 0, 9, 2, 0, 1.87)
    assert len(links_in(*flight, profile=CLIMBER, settings=LayoutSettings(least_island=2))) == 3


def test_a_slanted_riser_is_stepped_up_and_a_gap_is_not():
    floors = plane(0, 0, 4, 6), plane(4.15, 0, 8, 6, 0.25)
    assert len(links_in(*floors, ramp(4, 0, 4.15, 6, 0, 0.25), profile=CLIMBER, settings=LayoutSettings())) == 8
    assert not len(links_in(*floors, profile=CLIMBER, settings=LayoutSettings()))


@pytest.mark.parametrize(
    ("objects", "profile"),
    [
        ((plane(4, 0, 5, 6), *banks()), ADULT),
        ((plane(3.8, 0, 4, 6, 1.002), *terrace()), ADULT),
        ((plane(3.85, 0, 4, 6, 0.202), *terrace(0.2)), DESCENDER),
    ],
)
def test_no_link_leads_over_barred_ground(objects, profile):
    setting = scenery(*objects)
    setting = dataclasses.replace(setting, areas=np.where(setting.owners == 0, 0, -1).astype(np.int32))
    layout = Layout(setting, (Area("Lawn", barred=frozenset([profile.name])),), settings=BOTH)
    assert not len(finish(floor_steps(layout, profile)).links.rows)
