import dataclasses
import functools

import numpy as np
import pytest
from crowding import area_place
from directed import acting, acts_of, behavior, empty, staged
from herded import FIELD, TROUGH, grazed, herd
from soups import block

from footfall.sim.activity import Activities
from footfall.sim.acts import Deed
from footfall.sim.grazing import Activity

FENCE = block(0, -35, 0.2, 2, 0, 1.2), block(0, 5, 0.2, 35, 0, 1.2)
WEST = area_place(-24, -7, -10, 7)


def activities(recording):
    """(S, N) names."""
    found, (samples, agents) = Activities(recording), recording.headings.shape
    return np.array(found.names)[found.at(np.arange(samples)[:, None] / recording.rate, np.arange(agents)[None])]


def speeds(recording):
    return np.linalg.norm(np.diff(recording.positions, axis=0), axis=2) * recording.rate


def playing(recording, cue):
    return recording.acts[(recording.acts["deed"] == Deed.PLAY) & (recording.acts["cue"] == recording.cues.index(cue))]


@functools.cache
def watered():
    return grazed(herd(behavior("lead_off", delay=10), source=area_place(-5, -10, 15, 10)), seconds=110, hour=12)


def test_the_shot_finds_them_in_their_source_and_amid_what_they_do():
    recording = watered()
    assert (np.abs(recording.positions[0, :, :2] - (5, 0)) <= 10).all()
    assert {"graze", "ruminate"} <= set(activities(recording)[0])
    assert (acts_of(recording, Deed.LIE)["start"] < 0).any()
    assert (playing(recording, "EAT")["start"] < 0).any()
    assert recording.grazing.eaten.sum() > 20_000


def test_a_leader_takes_the_others_to_water_and_they_drink_facing_it():
    recording = watered()
    entries = recording.grazing.entries[recording.grazing.entries["time"] > 0]
    assert len(set(entries["animal"][entries["leads"]])) == 1
    assert entries["time"][entries["leads"]][0] == pytest.approx(10, abs=0.3)
    assert (recording.positions[-1, :, 0] > 22).all()
    drinks = playing(recording, "DRINK")
    assert len(set(drinks["agent"])) >= 12
    samples = np.minimum(drinks["start"] * 10 + 10, 1100).astype(int)
    headings = recording.headings[samples, drinks["agent"]]
    muzzles = recording.positions[samples, drinks["agent"], :2] + 0.6 * np.c_[np.cos(headings), np.sin(headings)]
    assert (np.abs(muzzles - (34.5, 0)) < (0.9, 4.4)).all()
    assert set(activities(recording)[samples, drinks["agent"]]) == {"drink"}
    assert not recording.problems


def test_grazers_step_slowly_and_lower_the_grass_where_they_stand():
    recording = grazed(herd(), seconds=60, hour=7.5)
    grazing, names = recording.grazing, activities(recording)
    assert np.mean(names == "graze") > 0.6
    assert np.percentile(speeds(recording)[(names == "graze")[1:]], 95) < 0.35
    bites = grazing.entries[(grazing.entries["time"] > 0) & (grazing.entries["bite"] > 0)]
    places = recording.positions[np.rint(bites["time"] * 10).astype(int), bites["animal"], :2]
    assert len(bites) > 40
    assert np.linalg.norm(places - grazing.lattice.middles(bites["cell"]), axis=1).max() < 1
    assert (grazing.grass - grazing.grass_at(100)).sum() == pytest.approx(bites["bite"].sum(), rel=1e-3)


def test_the_hour_sets_what_most_are_doing():
    night = activities(grazed(herd(), hour=1, seconds=1))
    assert np.isin(night, ("rest", "ruminate")).mean() > 0.7


@pytest.mark.parametrize("preset", ["SHEEP", "CATTLE"])
def test_where_the_day_leads_them_they_start_clear_of_each_other(preset):
    recording = grazed(herd(preset=preset, start="DAY"), hour=2, seconds=1)
    starts = recording.positions[0]
    gaps = np.linalg.norm(starts[:, None] - starts, axis=2) + 99 * np.eye(len(starts))
    assert gaps.min() > (1.1 if preset == "SHEEP" else 2.1)
    assert np.abs(starts[:, :2]).max() > 13


def test_a_herd_is_led_to_a_place():
    lead = behavior("lead_off", to="grass", place=empty("Knoll", (-30, -20, 0)))
    recording = grazed(herd(lead, count=12), seconds=80)
    assert np.linalg.norm(recording.positions - (-30, -20, 0), axis=2).min(axis=0).max() < 12


def test_a_lead_to_nowhere_and_a_crowd_that_is_no_herd_are_reported():
    (problem,) = grazed(herd(behavior("lead_off", to="rest")), rests=(), seconds=1).problems
    assert "nowhere" in problem.message
    (problem,) = staged(acting(behavior("graze"), count=3), seconds=1).problems
    assert "is no herd" in problem.message


@pytest.mark.parametrize("seed", range(3))
def test_a_dog_drives_a_herd_through_a_gate(seed):
    dog = empty("Dog", (-40, 0, 0), (-30, 0, 0), (-22, 3, 0), (-15, -3, 0), (-10, 2, 0), (-7, 0, 0), (-4, 3, 0))
    flock = herd(behavior("shy", threat=dog), source=WEST, seed=seed)
    recording = grazed(flock, scenery=(FIELD, TROUGH, *FENCE), seconds=60)
    assert (recording.positions[-1, :, 0] > 0.2).all()
    assert speeds(recording).max() < 3


def test_a_driven_herd_makes_for_its_pen():
    dog, pen = empty("Dog", (-35, 0, 0), (-20, -3, 0), (-15, 8, 0)), empty("Pen", (-10, 25, 0))
    recording = grazed(herd(behavior("shy", threat=dog, pen=pen), source=WEST), seconds=50)
    assert np.linalg.norm(recording.positions[-1].mean(axis=0) - (-10, 25, 0)) < 8


def test_a_rush_stampedes_the_whole_herd_as_one_and_it_eats_nothing_meanwhile():
    rider = empty("Rider", (-49, 0, 0), *[(-25, 0, 0)] * 12)
    recording = grazed(herd(behavior("shy", threat=rider, panic=6), source=WEST), seconds=50, hour=7.5)
    assert (speeds(recording).max(axis=0) > 2.5).all()
    places, names, entries = recording.positions[150], activities(recording), recording.grazing.entries
    assert np.linalg.norm(places - places.mean(axis=0), axis=1).max() < 15
    bites = entries[(entries["time"] > 0) & (entries["bite"] > 0)]
    assert "shy" not in names[np.rint(bites["time"] * 10).astype(int) - 2, bites["animal"]]
    assert (entries["activity"][entries["time"] > 25] == Activity.GRAZE).any()


def test_animals_that_enter_late_or_have_a_pre_roll_graze_too():
    late = herd(count=8)
    late = dataclasses.replace(late, settings=dataclasses.replace(late.settings, delay=5))
    recording = grazed(late, seconds=30, hour=7.5, shot={"preroll": 3})
    assert np.isnan(recording.positions[0]).all()
    assert "graze" in activities(recording)[-1]


def test_a_cue_that_comes_in_a_fright_is_kept_until_that_is_over():
    dog = empty("Dog", (-26, 0, 0), (-60, 0, 0), *[(-90, 0, 0)] * 4)
    flock = herd(behavior("shy", threat=dog, flight=30), behavior("lead_off", key=2, delay=1), source=WEST, count=8)
    recording = grazed(flock, seconds=50)
    assert recording.grazing.entries["leads"][recording.grazing.entries["time"] > 5].any()
    assert not recording.problems


def test_all_who_are_sent_to_water_that_is_near_drink():
    recording = grazed(
        herd(behavior("lead_off"), count=6, preset="CATTLE", source=area_place(18, -8, 30, 8)), seconds=90
    )
    assert len(set(playing(recording, "DRINK")["agent"])) >= 5


def test_a_leader_emerges_in_a_shot():
    thirsty = herd(count=12, source=area_place(-45, -30, -30, -15), drinks=24, boldness=0, chew_time=30, sleep_time=30)
    entries = grazed(thirsty, seconds=60, hour=1, days=0, sunrise=1.001).grazing.entries
    assert not entries["leads"][entries["time"] < 0].any()
    assert entries["leads"].any()


def test_a_herd_that_is_led_to_a_place_with_no_water_goes_on_there():
    recording = grazed(herd(behavior("lead_off", place=empty("Knoll", (15, 0, 0))), count=8), waters=(), seconds=60)
    assert "drink" not in activities(recording)


def test_those_who_enter_late_follow_the_one_leader():
    flock = herd(behavior("lead_off", to="grass", place=empty("Knoll", (-30, -20, 0))), count=10)
    recording = grazed(dataclasses.replace(flock, settings=dataclasses.replace(flock.settings, entry=20)), seconds=70)
    entries = recording.grazing.entries[recording.grazing.entries["time"] >= 0]
    assert len(set(entries["animal"][entries["leads"]])) == 1
    assert np.linalg.norm(recording.positions[-1] - (-30, -20, 0), axis=1).max() < 20


def test_those_who_wait_for_water_come_when_the_herd_is_sent_elsewhere():
    lines = behavior("lead_off"), behavior("lead_off", key=2, to="grass", place=empty("Knoll", (-20, 0, 0)), delay=35)
    recording = grazed(herd(*lines, count=40, source=area_place(10, -12, 28, 12)), seconds=130)
    assert np.mean(recording.positions[-1, :, 0] < 15) > 0.9


def test_a_drinker_has_its_muzzle_at_the_rim_and_backs_off():
    recording = watered()
    drinks = playing(recording, "DRINK")
    assert np.allclose(drinks["level"], 0.44)
    first = drinks[drinks["end"].argmin()]
    end = int(first["end"] * 10)
    before, after = recording.positions[[end, end + 20], first["agent"], :2] @ (1, 1j)
    assert ((after - before) * np.exp(-1j * recording.headings[end, first["agent"]])).real < -0.4
