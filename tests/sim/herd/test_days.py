import functools

import numpy as np
import pytest
from crowding import area_place
from herded import FIELD, TROUGH, grazed, herd, hours_by_activity, pasture, places_at, stocked
from scipy.spatial import cKDTree
from soups import block, plane

from footfall.sim.errors import FootfallError
from footfall.sim.grazing import DAY, HOUR, LONG_MOVE, NO_MOVE, Activity
from footfall.sim.herd_settings import PRESETS, GrassSettings, HerdSettings
from footfall.sim.pastures import Grass
from footfall.sim.progress import finish
from footfall.sim.recording import Recording

DAYS = [("SHEEP", 0), ("SHEEP", 1), ("CATTLE", 2), ("HORSES", 3)]


@functools.cache
def day_of(preset, seed):
    return grazed(herd(preset=preset, seed=seed, count=25, start="DAY"), days=1, hour=24).grazing


@pytest.mark.parametrize(("preset", "seed"), DAYS)
def test_over_a_day_the_herd_holds_together(preset, seed):
    grazing, rules = day_of(preset, seed), PRESETS[preset]
    places = [places_at(grazing, time) for time in np.arange(-20 * HOUR, 0, 120)]
    gaps = np.array([cKDTree(one).query(one, rules.few + 1)[0][:, 1:] for one in places])
    assert np.mean(gaps.mean(axis=2) <= rules.herd_far) > 0.995
    assert np.mean(gaps.mean(axis=2) <= rules.herd_easy) > 0.9
    assert np.mean(gaps[..., 0] >= rules.herd_near - 0.6) > 0.9  # as they are noted by their cells
    assert np.median([np.linalg.norm(one - one.mean(axis=0), axis=1).max() for one in places]) < 1.5 * rules.herd_far


@pytest.mark.parametrize(("preset", "seed"), DAYS)
def test_over_a_day_all_drink_and_leadership_changes_hands(preset, seed):
    grazing = day_of(preset, seed)
    entries = grazing.entries
    arrivals = entries[(entries["activity"] == Activity.DRINK) & (entries["choice"] == LONG_MOVE)]
    assert len(set(arrivals["animal"])) == 25
    assert (np.abs(grazing.lattice.middles(arrivals["cell"]) - (34.5, 0)) < (2.5, 6)).all()
    assert len(set(entries["animal"][entries["leads"]])) >= 5


@pytest.mark.parametrize(("preset", "seed"), DAYS)
def test_a_day_is_spent_as_the_settings_say(preset, seed):
    grazing, rules = day_of(preset, seed), PRESETS[preset]
    hours = hours_by_activity(grazing).mean(axis=0)
    assert hours[Activity.GRAZE] == pytest.approx(rules.grazing, rel=0.2)
    assert hours[Activity.RUMINATE] == pytest.approx(rules.chewing, rel=0.2)
    assert grazing.entries["bite"].sum() / 25 == pytest.approx(rules.appetite * rules.weight**0.75, rel=0.2)


def test_no_two_graze_one_cell():
    entries = grazed(herd(count=60, herd_near=0.1, herd_easy=2, herd_far=4), days=0, hour=24).grazing.entries
    assert entries["collides"].sum() > 100
    life, seen = stocked(herd(count=60, herd_near=0.1, herd_easy=2, herd_far=4)), 0
    for time in np.arange(7 * HOUR, 8 * HOUR, 3):
        life.advance(time)
        animals = life.world.animals
        eating = animals[(animals["activity"] == Activity.GRAZE) & ~animals["is_moving"]]
        cells, seen = life.land.cells_at(np.c_[eating["x"], eating["y"]]), seen + len(eating)
        assert len(set(cells)) == len(cells)
    assert seen > 10_000


def test_the_grass_eaten_is_the_grass_removed():
    life = stocked(herd(), field=pasture(grasses=(Grass("Rye", GrassSettings(regrowth=0)),), days=0, hour=24))
    before = life.world.cells["grass"].astype(float)
    finish(life.live_until(DAY))
    removed, entries = before - life.world.cells["grass"], life.entries
    assert removed.sum() > 30_000
    assert np.allclose(np.bincount(entries["cell"], entries["bite"], len(removed)), removed, atol=1e-3)
    assert np.allclose(life.world.cells["eaten"], removed, atol=1e-3)


def test_an_overgrazed_pasture_keeps_its_stubble_and_grows_back():
    thin = (Grass("Rye", GrassSettings(full=3, regrowth=0.5)),)
    life = stocked(herd(), field=pasture(grasses=thin, light=10))
    finish(life.live_until(3 * DAY))
    cells, is_grazed = life.world.cells, life.world.cells["eaten"] > 0
    assert (cells["grass"] >= 0.0499 * cells["full"]).all()
    low = cells["grass"][is_grazed].sum()
    life.world.animals["is_away"] = True
    finish(life.live_until(20 * DAY))
    assert low < 0.9 * cells["grass"][is_grazed].sum()


def test_a_day_repeats_and_is_saved_whole():
    one, other = (grazed(herd(seed=5), hour=7, days=0) for _ in range(2))
    again = Recording.from_bytes(other.to_bytes()).grazing
    assert one.grazing.header() == again.header()
    assert all(
        np.array_equal(array, again.arrays()[name], array.dtype.kind == "f")
        for name, array in one.grazing.arrays().items()
    )


def test_lambs_keep_by_their_own_mothers_all_day_and_drink():
    lambs = herd(count=6, key=1, measure="ONE", mothers=0, herd_near=0.8, herd_easy=3, herd_far=6)
    grazing = grazed(herd(count=20), lambs, hour=24).grazing
    places = np.array([places_at(grazing, time) for time in np.arange(-20 * HOUR, 0, 120)])
    assert np.mean(np.linalg.norm(places[:, 20:] - places[:, :6], axis=2) < 7) > 0.97
    own = grazing.entries[grazing.entries["animal"] >= 20]
    assert not own["leads"].any()
    assert len(set(own["animal"][(own["activity"] == Activity.DRINK) & (own["choice"] != NO_MOVE)])) == 6


def test_nobody_gets_past_a_fence_and_water_beyond_it_is_a_problem():
    recording = grazed(herd(start="DAY"), scenery=(FIELD, TROUGH, block(20, -35, 20.1, 35, 0, 1.2)))
    assert recording.grazing.lattice.middles(recording.grazing.entries["cell"])[:, 0].max() < 20
    assert [problem.message[:52] for problem in recording.problems] == [
        '30 animals of "Crowd 0" have no water in reach: add '
    ]


def test_grass_that_nobody_likes_and_water_in_the_air_are_none():
    field = pasture(waters=(block(34, -4, 35, 4, 3, 3.5),), grasses=(Grass("Rush", GrassSettings(liking=0)),))
    grass, water = grazed(herd(), field=field, scenery=[FIELD]).problems
    assert "no grass in reach" in grass.message
    assert "no water in reach" in water.message


def test_one_who_needs_no_water_lacks_none():
    assert not grazed(herd(drinks=0), waters=()).problems


def test_a_herd_that_starts_off_the_pasture_walks_onto_it():
    field = pasture(plane(10, -35, 50, 35), rests=(), days=0, hour=12)
    recording = grazed(herd(source=area_place(-45, -8, -30, 8), start="DAY"), field=field)
    assert (recording.positions[0, :, 0] > 8).all()


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"herd_near": 7}, '"Too Near" is 7, "At Ease" is 7, "Too Far" is 15, which is out of order'),
        ({"leader_far": 5}, '"Too Far from Leader" is 5, which is out of order'),
        ({"slow_least": 1}, '"Head Down, Least" is 1'),
    ],
)
def test_distances_out_of_order_are_named(rules, words):
    with pytest.raises(FootfallError, match=words):
        HerdSettings(**rules)


@pytest.mark.parametrize(
    ("rules", "more", "words"),
    [
        ({}, {"shot": {"pasture": None}}, "there is no pasture"),
        ({"count": 400}, {"days": 100}, "over the limit of 20,000 days"),
        ({"measure": "ONE", "particular": 30}, {}, "has no animal 30"),
        ({"measure": "ONE", "mothers": 7}, {}, "Mothers"),
    ],
)
def test_what_cannot_be_simulated_is_refused(rules, more, words):
    with pytest.raises(FootfallError, match=words):
        grazed(herd(source=area_place(-30, -30, 30, 30), **rules), **more)
