import dataclasses

import numpy as np
import pytest
from soups import block, flipped, moved, plane, ramp, scenery, sheet, staircase

from footfall.sim.errors import FootfallError
from footfall.sim.layout import Area, Layout, Link, Pin, Role, Volume
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT, HORSE, WHEELCHAIR
from footfall.sim.progress import finish
from footfall.sim.settings import LayoutSettings
from footfall.sim.survey.reasons import Cause, reason_at

SHIFT = np.array([300.0, -200.0, 40.0])
GROUND = plane(0, 0, 20, 10)
STAFF = (Area("Staff", barred=frozenset(["Adult"])),)


def set_of(*objects):
    """On the ground, which is "Object 0", and far from the origin."""
    setting = scenery(GROUND, *objects)
    return dataclasses.replace(setting, vertices=setting.vertices + SHIFT)


def ask(layout, point, profile=ADULT, normal=None):
    return reason_at(finish(floor_steps(layout, profile)), np.add(point, SHIFT), normal)


CASES = [
    ([], (5, 2, 0), Cause.FLOOR, "", ["200.0 m²", "2.00 m away"], 2),
    ([ramp(4, 0, 5, 9, 0, 3**0.5)], (4.5, 5, 3**0.5 / 2), Cause.TOO_STEEP, "Object 1", ["60.0°", "45°"], 0.5),
    ([block(4, 0, 5, 9, 1.5, 1.7)], (4.5, 5, 0), Cause.TOO_LOW, "Object 1", ["1.50 m", "1.80 m", "0.30 m"], 1.5),
    ([block(1, 1, 4, 9), block(4.4, 1, 8, 9)], (4.1, 5, 0), Cause.TOO_NARROW, "Object 1", ["0.40 m", "Object 2"], 0.4),
    ([sheet((4, 1), (4, 9))], (4.15, 5, 0), Cause.TOO_NARROW, "Object 1", ["0.15 m from", "0.25 m"], 0.15),
    ([], (0.12, 5, 0), Cause.TOO_NARROW, "Object 0", ["0.12 m from the edge"], 0.12),
    ([block(4, 4, 4.04, 4.04, 0, 1)], (4.02, 4.02, 1), Cause.TOO_NARROW, "Object 1", ["This bit", "cm wide"], 0.04),
    ([block(4, 2, 8, 8, 0, 0.6)], (6, 5, 0.6), Cause.TOO_HIGH, "Object 1", ["0.60 m above", "0.35 m"], 0.6),
    ([block(4, 2, 8, 8, -1, 5)], (6, 5, 0), Cause.INSIDE, "Object 1", ["5.00 m"], None),
    ([block(4, 2, 8, 8, 0, 1)], (6, 5, 0), Cause.INSIDE, "Object 1", ["1.00 m"], None),
    ([flipped(plane(4, 2, 8, 8, 3))], (6, 5, 3), Cause.FACES_DOWN, "Object 1", ["flip"], 0.5),
    ([(Role.OBSTACLE, block(4, 2, 8, 8))], (6, 5, 3), Cause.OBSTACLE, "Object 1", ["obstacle"], None),
    ([(Role.OBSTACLE, plane(4, 2, 8, 8, 0.1))], (6, 5, 0), Cause.OBSTACLE, "Object 1", ["obstacle"], None),
    ([plane(4, 2, 8, 8, 0.2), sheet((6, 0), (6, 9))], (6.1, 5, 0), Cause.COVERED, "Object 1", ["0.20 m"], 0.2),
    ([], (6, 5, 3), Cause.NOTHING, "", ["no surface"], None),
]


@pytest.mark.parametrize(("objects", "point", "kind", "blamed", "words", "measure"), CASES)
def test_the_cause_the_object_and_the_measure(objects, point, kind, blamed, words, measure):
    reason = ask(Layout(set_of(*objects)), point)
    assert (reason.kind, reason.blamed) == (kind, blamed)
    assert all(word in reason.message for word in words), reason.message
    if measure:
        assert np.linalg.norm(reason.marks[0, 1] - reason.marks[0, 0]) == pytest.approx(measure, abs=0.005)
        assert np.linalg.norm(reason.marks[0] - SHIFT - point, axis=1).min() < 3


def test_a_beam_is_too_low_for_the_horse_and_a_curb_too_high_for_the_wheelchair():
    layout = Layout(set_of(block(4, 0, 5, 10, 2.1, 2.4), block(14, 0, 20, 10, 0, 0.12)))
    assert [ask(layout, (4.5, 5, 0), profile).kind for profile in (ADULT, HORSE)] == [Cause.FLOOR, Cause.TOO_LOW]
    assert [ask(layout, (17, 5, 0.12), body).kind for body in (ADULT, WHEELCHAIR)] == [Cause.FLOOR, Cause.TOO_HIGH]


def test_a_tread_is_explained_by_its_ledges():
    reason = ask(Layout(set_of(staircase(4, 2, 8, 5))), (4.4, 5, 0.34), WHEELCHAIR)
    assert all(word in reason.message for word in ("0.30 m wide", "0.17 m ledge", "Step Up"))


def test_an_island_that_a_link_leads_to_is_not_too_high():
    link = Link("Up", SHIFT + np.array([3, 5, 0]), SHIFT + np.array([5, 5, 0.6]))
    assert ask(Layout(set_of(block(4, 2, 8, 8, 0, 0.6)), links=(link,)), (6, 5, 0.6)).kind == Cause.FLOOR


def test_the_normal_chooses_between_faces_at_an_edge():
    layout = Layout(set_of(block(4, 2, 8, 8, 3, 4)))
    kinds = [ask(layout, (4, 5, 3), normal=normal).kind for normal in ((0, 0, -1), (-1, 0, 0))]
    assert kinds == [Cause.FACES_DOWN, Cause.TOO_STEEP]


def test_a_barred_area_by_object_and_by_volume():
    setting = set_of(plane(4, 2, 8, 8))
    vertices, triangles = block(10, 2, 14, 8, -1, 2)
    volume = Volume("Kitchen", 0, vertices[triangles] + SHIFT)
    layout = Layout(dataclasses.replace(setting, areas=setting.owners - 1, volumes=(volume,)), STAFF)
    for point, blamed in (((6, 5, 0), "Object 1"), ((12, 5, 0), "Kitchen")):
        reason = ask(layout, point)
        assert (reason.kind, reason.blamed) == (Cause.BARRED, blamed)
        assert 'in the area "Staff"' in ask(layout, point, HORSE).message
    assert 'from the barred area "Staff"' in ask(layout, (9.9, 5, 0)).message


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"settings": LayoutSettings(least_island=30)}, "Smallest Island is 30 m²"),
        ({"pins": (Pin("Roof", SHIFT + np.array([5, 5, 3]), False),)}, 'the pin "Roof"'),
    ],
)
def test_a_dropped_island_says_what_dropped_it(more, words):
    reason = ask(Layout(set_of(block(4, 2, 8, 8)), **more), (6, 5, 3))
    assert reason.kind == Cause.DROPPED
    assert words in reason.message


def test_a_spot_that_is_not_a_number_is_refused():
    with pytest.raises(FootfallError, match="three numbers"):
        ask(Layout(set_of()), (np.nan, 0, 0))


def test_it_agrees_with_the_floor_among_random_blocks():
    random, blocks = np.random.default_rng(0), []
    for _ in range(40):
        (x, y, height), bottom = random.uniform(0.05, 2.5, 3), random.choice([0, 0, 1, 2])
        points, faces = block(0, 0, x, y, bottom, bottom + height)
        blocks.append((moved(points, random.uniform(0, 6), (*random.uniform(1, 9, 2), 0)), faces))
    layout = Layout(set_of(*blocks))
    floor, corners = finish(floor_steps(layout, ADULT)), layout.scenery.vertices[layout.scenery.triangles]
    faces = np.r_[random.integers(len(corners), size=300), random.integers(2, size=300)]
    points = (corners[faces] * random.dirichlet([1, 1, 1], len(faces))[..., None]).sum(axis=1)
    reasons = [reason_at(floor, point) for point in points]
    assert [reason.is_floor for reason in reasons] == (floor.wall_distance(points) >= 0.25).tolist()
    assert not {Cause.UNKNOWN, Cause.NOTHING} & {reason.kind for reason in reasons}
