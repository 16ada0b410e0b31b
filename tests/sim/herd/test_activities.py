import numpy as np
import pytest
from herded import aims_of, herd, pasture, posed, stocked, tried
from soups import plane

from footfall.sim.grazing import DAY, HOUR, LONG_MOVE, Activity
from footfall.sim.herd.activities import SETTLING

FAR, NEAR = (-10, 0), (25, 0)  # from the trough


def share(animals, activity):
    return np.mean(animals["activity"] == activity)


def one_at(place, hour=12, field=None, **rules):
    return posed(stocked(herd(count=2, **rules), field=field), [place, np.add(place, (0, 3))], hour)


def test_one_with_no_needs_takes_a_short_rest_on_its_feet():
    rested = tried(one_at(NEAR), "due")
    assert share(rested, Activity.SHORT_REST) == 1
    assert not rested["lies"].any()


@pytest.mark.parametrize(
    ("need", "unit", "activity"), [("cud", 3 * HOUR, Activity.RUMINATE), ("fatigue", 3 * HOUR, Activity.LONG_REST)]
)
@pytest.mark.parametrize("level", [0.25, 0.5, 1])
def test_odds_go_by_the_square_of_a_need(need, unit, activity, level):
    chosen = tried(one_at(NEAR, boldness=0), "due", 800, **{need: level * unit})
    assert share(chosen, activity) == pytest.approx(level**2 / (level**2 + 0.3), abs=0.05)
    assert chosen["lies"][chosen["activity"] == activity].mean() == pytest.approx(0.8, abs=0.1)


def test_it_grazes_most_after_sunrise_and_before_sunset_and_sleeps_at_night():
    lives = {hour: one_at(NEAR, hour, boldness=0) for hour in (2, 7.5, 13, 18.5)}
    grazing = [share(tried(life, "due", hunger=0.2), Activity.GRAZE) for life in lives.values()]
    assert grazing == pytest.approx([0.02, 0.93, 0.52, 0.93], abs=0.06)
    night, noon = (share(tried(lives[hour], "due", fatigue=HOUR), Activity.LONG_REST) for hour in (2, 13))
    assert night > 2.5 * noon


@pytest.mark.parametrize(
    ("place", "hour", "thirst", "activity"),
    [
        (NEAR, 12, 0.29, None),
        (NEAR, 12, 0.31, Activity.DRINK),
        (FAR, 12, 0.99, None),
        (FAR, 12, 1.01, Activity.LEAD),
        ((-40, 0), 2, 1.99, None),
        ((-40, 0), 2, 2.01, Activity.LEAD),
    ],
)
def test_it_drinks_at_water_that_is_near_and_leads_to_water_when_thirstier(place, hour, thirst, activity):
    chosen = tried(one_at(place, hour), "due", 60, thirst=thirst)
    going = chosen[chosen["activity"] != Activity.SHORT_REST]
    assert set(going["activity"]) == ({activity} if activity else set())
    assert (going["choice"] == LONG_MOVE).all()
    assert np.allclose(going["to_x"], 33.4, atol=0.3)


@pytest.mark.parametrize(("since", "leads"), [(SETTLING - 1, False), (SETTLING + 1, True)])
def test_nobody_leads_until_the_herd_has_settled(since, leads):
    life = one_at((-40, 0))
    life.world.herds["settled"] = life.now - since
    assert (share(tried(life, "due", 30, thirst=1.5), Activity.LEAD) > 0) == leads


@pytest.mark.parametrize("boldness", [0, 0.5, 1])
def test_a_tired_one_leads_to_the_resting_place_by_its_boldness(boldness):
    chosen = tried(one_at(NEAR, boldness=boldness), "due", fatigue=6 * HOUR)
    leading = chosen[chosen["activity"] == Activity.LEAD]
    assert len(leading) / np.count_nonzero(chosen["activity"] != Activity.SHORT_REST) == pytest.approx(
        boldness, abs=0.07
    )
    assert (np.abs(aims_of(leading) - (-37.5, 22.5)) < 8).all()


@pytest.mark.parametrize(("worth", "leads"), [(0.5, True), (5, False)])
def test_a_hungry_one_leads_to_a_site_that_it_remembers_as_better(worth, leads):
    life = one_at(NEAR, field=pasture(sites=(plane(-45, -30, -35, -20),)), boldness=1, taste=0)
    life.world.herds["settled"] = life.now - SETTLING
    chosen = tried(life, "due", 40, hunger=0.7, worth=worth)
    leading = chosen[chosen["activity"] == Activity.LEAD]
    assert (len(leading) > 20) if leads else not len(leading)
    assert (np.abs(aims_of(leading) - (-40, -25)) < 6).all()


def test_a_heavier_animal_needs_more_and_takes_longer_to_eat_it():
    light, heavy = (stocked(herd(weight=weight)).world.animals for weight in (60, 960))
    assert heavy["need"] / light["need"] == pytest.approx(8)
    order = np.argsort(light["need"])
    assert (np.diff((light["need"] / light["intake"])[order]) > 0).all()
    assert (np.diff(light["dryness"][order]) > 0).all()


def test_heat_makes_it_thirsty_sooner():
    thirsts = []
    for temperature in (15, 35):
        life = one_at(FAR, field=pasture(temperature=temperature))
        thirsts.append(tried(life, "due", 1, felt=life.now - DAY / 10)["thirst"][0])
    assert thirsts[1] / thirsts[0] == pytest.approx(1.8)
