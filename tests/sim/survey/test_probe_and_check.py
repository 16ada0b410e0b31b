import numpy as np
import pytest
from crowding import area_place, floor_of, spot_place, two_rooms
from soups import block, joined, paved, plane, scenery, staircase

from footfall import sim
from footfall.sim.layout import Layout, Link
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT, HORSE
from footfall.sim.progress import finish
from footfall.sim.settings import LinkSettings
from footfall.sim.survey.check import check_steps
from footfall.sim.survey.probe import probe_path


def test_the_probe_reads_length_time_and_the_narrowest_gap():
    found = probe_path(floor_of(two_rooms(0.9, 0.2)), (-5, 0, 1), (5, 0, 0))
    assert (found.length, found.seconds, found.narrowest) == pytest.approx((10, 10 / 1.34, 0.9), abs=0.01)
    assert np.abs(found.gap[0, :, 1]) == pytest.approx([0.45, 0.45], abs=0.01)
    assert found.exploration.arcs > 0


def test_the_probes_time_on_stairs_is_that_of_someone_who_walks_them():
    floor = sim.build_floor(*joined(plane(-5, -1, 0, 1), staircase(0, -1, 1, 20), block(6, -1, 11, 1, 0, 3.4)))
    start, goal = (-4, 0, 0), (10, 0, 3.4)
    walked = sim.walk(floor, [start], [goal]).agents["last"][0] / 10
    assert probe_path(floor, start, goal).seconds == pytest.approx(walked, rel=0.1)


def test_the_probe_counts_a_links_time():
    lift = Link("Lift", np.zeros(3), np.array([0, 0, 4.0]), LinkSettings("LIFT", duration=20))
    floor = finish(floor_steps(Layout(scenery(plane(-9, -9, 9, 9), plane(-9, -9, 9, 9, 4)), links=(lift,)), ADULT))
    found = probe_path(floor, (-6.7, 0, 0), (6.7, 0, 4))
    assert (found.length, found.seconds) == pytest.approx((17.4, 30), abs=0.05)


def test_the_probe_shows_the_gap_that_stops_a_body():
    found = probe_path(sim.build_floor(*paved(two_rooms(0.9, 0.2)), HORSE), (-5, 0, 0), (5, 3, 0))
    assert found.path is None
    assert "narrows to 0.90 m" in found.reason
    assert np.abs(found.gap[0, :, 1]) == pytest.approx([0.45, 0.45], abs=0.01)


def test_the_check_tries_every_pair_and_says_why_one_fails():
    floor = sim.build_floor(*joined(plane(-10, -5, 10, 5), block(3, -5, 3.2, 5)))
    sources = area_place(-9, -1, -7, 1, name="Hall"), area_place(1, -1, 5, 1, name="Astride")
    goals = spot_place(-2, 0, name="Near"), spot_place(8, 0, name="Sealed"), spot_place(80, 0, name="Lost")
    verdicts = finish(check_steps(floor, sources, goals))
    assert [verdict.passed for verdict in verdicts] == [True] + [False] * 5
    assert verdicts[0].length == pytest.approx(6, abs=0.1)
    assert "no floor joins" in verdicts[1].reason
    assert '"Lost" is off the floor' in verdicts[2].reason
    assert "% of the source" in verdicts[3].reason


def test_the_check_does_not_make_do_with_floor_near_a_goal():
    floor = sim.build_floor(*joined(plane(-10, -5, 10, 5), block(4, -0.5, 5, 0.5, 0, 2.5)))
    goals = spot_place(4.5, 0, 2.5, "On top"), spot_place(10.8, 0, name="Outside"), spot_place(10.1, 0, name="Door")
    assert [verdict.passed for verdict in finish(check_steps(floor, [spot_place(0, 0)], goals))] == [False, False, True]


def test_a_walk_within_one_corridor_has_its_width():
    found = probe_path(sim.build_floor(*plane(0, 0, 20, 0.8)), (1, 0.4, 0), (19, 0.4, 0))
    assert found.narrowest == pytest.approx(0.8, abs=0.01)
