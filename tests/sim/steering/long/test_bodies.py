"""Long bodies under plain orders."""

import numpy as np
import pytest
import shapely
from capsules import COW, PERSON, SHEEP, Drove, bunch, gated

from footfall import sim
from footfall.sim.resuming.copying import Copier
from footfall.sim.steering import stepping
from footfall.sim.steering.state import SETTLED

BRUSH = 0.05  # m


def misses(drove, goals):
    assert (drove.bodies["status"] == SETTLED).all()
    return np.linalg.norm(drove.places - goals, axis=1)


def test_a_run_of_discs_has_no_spines():
    assert Drove([PERSON, (0.5, 0.25)], [(0, 0), (2, 0)]).run.steering.spines is None


@pytest.mark.parametrize("rate", [5, 10, 30])
@pytest.mark.parametrize("size", [SHEEP, COW])
def test_a_goal_behind_is_reached_by_an_arc(size, rate):
    drove = Drove(size, [(0, 0)], seconds=20, rate=rate).send((-9, 0), 1.2)
    tracks = drove.tracks()
    assert misses(drove, (-9, 0)) < 0.3
    assert 0.5 < np.median(tracks.arcs()) < 0.8
    assert tracks.slips(0.3).max() < 20
    assert np.ptp(tracks.places.imag) > size[0]


def test_a_very_near_goal_behind_is_reached_by_a_slow_pivot_about_the_haunches():
    drove = Drove(COW, [(0, 0)], seconds=15).send((-1.2, 0.3), 1.0)
    tracks = drove.tracks()
    assert misses(drove, (-1.2, 0.3)) < 0.5
    assert np.abs(tracks.turning).max() < 0.7
    assert tracks.arcs().min() > 0.2


@pytest.mark.parametrize("speed", [0.1, 0.4])
@pytest.mark.parametrize("size", [SHEEP, COW])
def test_the_short_slow_walks_of_grazing_arrive_on_time_without_dithering(size, speed):
    ways = np.outer([0.5, 1.2, 3], np.exp(1j * np.radians([0, 30, -60]))).ravel()
    starts, offsets = bunch((8,), 9, (0, 0)), np.c_[ways.real, ways.imag]
    drove = Drove(size, starts, seconds=1.3 * 3 / speed + 3).send(starts + offsets, speed)
    tracks = drove.tracks()
    assert misses(drove, starts + offsets).max() < 0.15
    assert (np.abs(tracks.velocities).sum(axis=0) / tracks.rate < 1.15 * np.abs(ways)).all()
    assert tracks.velocities.real.min() > -0.001
    assert tracks.shakes() == 0
    assert (np.abs(tracks.headings[-1] - np.angle(ways)) < 0.6).all()  # an arc ends askew of its chord


@pytest.mark.parametrize(("size", "speed"), [(COW, 1.2), (COW, 0.25), (SHEEP, 0.15), (PERSON, 1.3)])
def test_one_who_holds_is_walked_round_along_its_whole_length(size, speed):
    drove = Drove([COW, size], [(0, 0), (-3, 0)], [np.pi / 2, 0]).hold([0]).go_on(1).send((3, 0), speed, [1])
    tracks = drove.tracks()
    assert misses(drove, [(0, 0), (3, 0)]).max() < 0.3
    assert np.ptp(tracks.places[:, 0]) == np.ptp(tracks.headings[:, 0]) == 0
    assert tracks.deepest() < 0.01


@pytest.mark.parametrize("holds", [True, False])
@pytest.mark.parametrize("speed", [0.1, 1.2])
def test_one_whose_goal_is_covered_settles_near_it_and_shoves_nobody(speed, holds):
    drove = Drove(COW, [(0, 0), (-3, 0.2)], [np.pi / 2, 0], seconds=25).hold([0] * holds).send((0, 0.4), speed, [1])
    tracks = drove.tracks()
    assert misses(drove, (0, 0.4))[1] < COW[0]
    assert np.abs(tracks.places[:, 0]).max() < 0.01
    assert tracks.deepest() < 0.01


def test_a_person_does_not_stop_on_the_end_of_one_who_holds():
    drove = Drove([COW, PERSON], [(0, 0), (4, 0)], seconds=15).hold([0]).go_on(1)
    spot = drove.spots([1], (1.1, 0))
    drove.run.orders.dock(drove.rows[1:], spot, np.zeros(1), np.ones(1))
    assert drove.tracks().deepest() < 0.1
    assert drove.run.steering.is_held.all()


def test_a_dock_ends_near_its_spot_facing_its_way():
    drove = Drove(COW, [(-6, 0)], seconds=15)
    drove.run.orders.dock(drove.rows, drove.spots([0], (0, 0)), np.full(1, 0.5), np.ones(1))
    assert drove.tracks().headings[-1] == pytest.approx(0.5, abs=0.06)
    assert misses(drove, (0, 0)) < 0.5
    assert drove.run.steering.is_held.all()


def test_a_turn_to_face_goes_as_far_as_there_is_room():
    drove = Drove(COW, [(0, 0), (0, 1), (0, -1), (0, 9)], seconds=10).hold().go_on(1).hold([0, 3], np.full(2, 2.5))
    tracks = drove.tracks()
    assert tracks.headings[-1, 0] < 0.5
    assert tracks.headings[-1, 3] == pytest.approx(2.5, abs=0.06)
    assert drove.run.steering.is_held.all()
    assert tracks.deepest() < 0.01


def test_cows_sheep_and_people_cross_and_meet_head_on():
    counts = [16, 9, 9, 9]
    ways = np.repeat([(1, 0), (-1, 0), (0, 1), (0, -1)], counts, axis=0)
    starts = np.concatenate([bunch(COW, count, (0, 0), count) for count in counts]) - 12 * ways
    sizes = np.repeat([SHEEP, COW, COW, PERSON], counts, axis=0)
    drove = Drove(sizes, starts, np.arctan2(ways[:, 1], ways[:, 0]), seconds=70).send(starts + 30 * ways, 1.1)
    tracks = drove.tracks()
    assert np.percentile(misses(drove, starts + 30 * ways), 90) < 0.5
    assert tracks.deepest() < BRUSH
    assert np.median(tracks.slips()) < 3
    assert tracks.shakes() < 0.002


@pytest.mark.parametrize(
    ("size", "count", "width", "length", "speed", "seconds"),
    [
        (COW, 30, 4.6, 0.2, 1.2, 60),
        (SHEEP, 40, 1.5, 0.2, 1.2, 80),
        (SHEEP, 40, 2.4, 0.2, 7, 45),
        (COW, 9, 1.1, 8, 1.1, 100),
    ],
    ids=["cows", "sheep", "stampede", "race"],
)
def test_a_herd_flows_through_a_gate(size, count, width, length, speed, seconds):
    area = gated(width, length)
    drove = Drove(size, bunch(size, count, (-12, 0)), area=area, seconds=seconds)
    tracks = drove.send(bunch(size, count, (40, 0), spacing=1.6), speed).tracks()
    assert (drove.places[:, 0] > length).all()
    assert tracks.deepest() < BRUSH
    assert tracks.deepest_in_walls(area) < BRUSH
    assert tracks.shakes() < 0.005


def test_those_in_flight_do_not_run_into_others_who_stop():
    starts = bunch(SHEEP, 36, (-30, 0))
    drove = Drove(SHEEP, starts, np.arange(36.0), seconds=15).send(starts * (1, 0.5) + (100, 0), 7.0)
    tracks = drove.go_on(7).hold(slice(0, None, 3)).tracks()
    assert np.abs(tracks.velocities).max() > 6.5
    assert tracks.deepest() < BRUSH


def test_those_who_are_led_round_in_a_close_flock_face_their_way():
    drove = Drove(SHEEP, bunch(SHEEP, 25, (0, 0)), np.arange(25.0), seconds=25)
    for turn in np.arange(240) / 60:
        gathering = 0.12 * (drove.places.mean(axis=0) - drove.places)
        drove.run.orders.lead(drove.rows, 1.2 * np.array([np.cos(turn), np.sin(turn)]) + gathering)
        drove.go_on(0.1)
    tracks = drove.tracks()
    assert tracks.deepest() < BRUSH
    assert np.percentile(tracks.slips(), 90) < 12


def test_a_herd_that_is_sent_to_one_spot_comes_to_rest_round_it():
    drove = Drove(COW, bunch(COW, 16, (-12, 0)), seconds=60).send((0, 0), 1.1)
    tracks = drove.tracks()
    assert misses(drove, (0, 0)).max() < 7
    assert np.abs(tracks.velocities[-50:]).max() == np.abs(tracks.turning[-50:]).max() == 0
    assert tracks.deepest() < BRUSH


def test_those_who_stand_make_room_for_one_whom_they_hem_in():
    starts = bunch(SHEEP, 25, (0, 0), spacing=0.7)
    drove = Drove(SHEEP, starts, np.arange(25.0)).send((12, 0), 1.0, [12])
    assert drove.tracks().deepest() < BRUSH
    assert misses(drove, (12, 0))[12] < 0.3


def test_one_backs_out_of_a_blind_race_and_stops_with_its_nose_at_a_wall():
    area = shapely.box(-12, -8, 0, 8) | shapely.box(-1, -0.55, 9, 0.55)
    drove = Drove(COW, [(6, 0), (-6, -5)], area=area, seconds=45).send([(-6, 0), (-0.45, -5)], 1.0)
    tracks = drove.tracks()
    assert (misses(drove, [(-6, 0), (-0.45, -5)]) < (0.3, 1)).all()
    assert tracks.headings[-1, 1] == pytest.approx(0, abs=0.1)
    assert tracks.deepest_in_walls(area) < 0.01


def test_a_bend_that_is_too_tight_stops_nobody_for_good():
    area = shapely.box(-8, -0.5, 0.5, 0.5) | shapely.box(-0.5, 0, 0.5, 8)
    drove = Drove(COW, [(-6, 0)], area=area).send((0, 6), 1.0).go_on()
    assert misses(drove, (0, 6)) < 0.3


def test_neither_the_number_of_threads_nor_a_copy_changes_the_result(monkeypatch):
    def crush():
        drove = Drove(np.tile([SHEEP, COW, PERSON], (12, 1)), bunch(COW, 36, (-8, 0), spacing=0.7), 0, gated(3), 15)
        return drove.send((10, 0), 1.5).go_on(8)

    first = crush()
    first.run = Copier({})(run := first.run)
    copied, first.run = first.tracks(), run
    whole = first.tracks()
    for name in ("HEAVY", "LIGHT"):
        monkeypatch.setattr(stepping, name, 3)
    sim.set_threads(4)
    for other in (copied, crush().tracks()):
        np.testing.assert_array_equal(whole.places, other.places)
        np.testing.assert_array_equal(whole.headings, other.headings)
