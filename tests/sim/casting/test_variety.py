"""Characters and outfits follow their weights, and neighbors are not twins."""

import dataclasses

import numpy as np
import pytest
import shapely
from crowding import area_place, crowd, floor_of, play, spot_place

from footfall.sim.cast_settings import Team
from footfall.sim.casting.apart import NOBODY, find_neighbors
from footfall.sim.casting.crowds import deal_crowds
from footfall.sim.casting.outfits import deal_choices, deal_colors, in_team_colors
from footfall.sim.layout import Layout
from footfall.sim.people.looks import FIGURES, PARTS
from footfall.sim.profiles import CHILD
from footfall.sim.progress import finish
from footfall.sim.shot import Actor, Shot

HALL, START, EXIT = shapely.box(-30, -12, 30, 12), area_place(-28, -10, -8, 10), area_place(26, -10, 28, 10)


@pytest.fixture(scope="module")
def dealt():
    floor = floor_of(HALL)

    def deal(*weights, **settings):
        one = dataclasses.replace(crowd(START, EXIT, **settings), cast=tuple(map(Actor, range(12), weights)))
        return finish(deal_crowds({"Adult": floor}, Shot(Layout(floor.layout.scenery), (one,), 10))).members

    return deal


def twins(points, kinds):
    """The share of people whose nearest neighbor is of their kind, and that share under chance."""
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.diag(np.full(len(points), np.inf))
    is_same = (kinds[:, None] == kinds).reshape(len(kinds), len(kinds), -1).all(axis=2)
    return is_same[np.arange(len(kinds)), np.nan_to_num(gaps, nan=np.inf).argmin(axis=1)].mean(), is_same.mean()


def test_neighbors_are_the_nearest_earlier_people():
    points = np.random.default_rng(0).uniform(-8, 8, (400, 5)) * (1, 1, 0.2, 1, 0.1)
    found = find_neighbors(points[:, :3], points[:, 3], points[:, 4])
    for row, near in enumerate(found):
        gaps = np.linalg.norm(points[:row] - points[row], axis=1)
        assert near[near != NOBODY].tolist() == [other for other in gaps.argsort()[:8] if gaps[other] < 4]


@pytest.mark.parametrize("weights", [(1, 1, 1, 1), (90, 9, 1), (5, 0, 2)])
def test_characters_come_in_the_shares_of_their_weights(dealt, weights):
    counts = np.bincount(dealt(*weights, count=400)["character"], minlength=len(weights))
    assert counts == pytest.approx(400 * np.array(weights) / sum(weights), rel=0.05, abs=3)
    assert all((count == 0) == (weight == 0) for count, weight in zip(counts, weights, strict=True))


@pytest.mark.parametrize("settings", [{"count": 300}, {"count": 120, "entry": 40}])
def test_those_who_start_or_walk_side_by_side_are_seldom_one_figure(settings):
    source = spot_place(-25, 0) if "entry" in settings else START
    recording = play(HALL, crowd(source, EXIT, **settings), seconds=settings.get("entry", 3))
    rows = np.flatnonzero(recording.agents["last"] - recording.agents["first"] >= 30)
    shares = []
    for sample in range(0, len(recording.offsets), 10):
        young = rows[np.isin(sample - recording.agents["first"][rows], range(31))]
        if len(young) > 2:
            shares.append(twins(recording.positions[sample, young], recording.agents["character"][young])[0])
    chance = twins(np.zeros((len(rows), 1)), recording.agents["character"][rows])[1]
    assert np.mean(shares) < chance / 3


def test_outfits_differ_between_neighbors_and_keep_their_weights(dealt):
    members = dealt(1, count=300)
    choices = deal_choices([(1, 1), (1, 1), (3, 1)], members["seed"], members["neighbors"])
    assert choices.mean(axis=0) == pytest.approx((0.5, 0.5, 0.25), abs=0.02)
    tops = np.array(deal_colors(FIGURES[0], members["seed"], members["neighbors"]))[:, PARTS.index("top")]
    for kinds in (choices, tops):
        share, chance = twins(members["start"], kinds)
        assert share < chance / 3


def test_one_more_person_changes_nobody_else(dealt):
    few, more = dealt(count=150), dealt(count=151)
    for name in ("character", "height", "speed", "neighbors"):
        assert np.array_equal(few[name], more[name][:150])
    outfits = [deal_choices([(1, 1, 1), (2, 1)], members["seed"], members["neighbors"]) for members in (few, more)]
    assert np.array_equal(outfits[0], outfits[1][:150])


def test_each_has_its_figures_height_and_speed_and_the_taller_are_faster(dealt):
    members = dealt(count=400, speed_spread=0)
    own = np.array([(figure.height, figure.speed) for figure in FIGURES])[members["character"]]
    sizes, paces = members["height"] / own[:, 0], members["speed"] / own[:, 1]
    assert (sizes.mean(), sizes.std()) == pytest.approx((1, 0.045), abs=0.008)
    assert paces == pytest.approx(np.sqrt(sizes), 0.01)


def test_a_height_and_a_speed_set_the_means(dealt):
    members = dealt(count=400, height=1.5, speed=2, speed_spread=0.1)
    assert (members["height"].mean(), members["speed"].mean()) == pytest.approx((1.5, 2), 0.02)
    assert members["speed"].std() == pytest.approx(0.2, 0.15)
    assert dealt(count=20, speed=2, speed_spread=0)["speed"] == pytest.approx(2)


def test_the_child_profile_gives_children():
    recording = play(HALL, crowd(START, EXIT, count=20, profile=CHILD), seconds=1)
    assert max(FIGURES[key].height for key in recording.agents["character"]) < 1.5
    assert recording.problems == ()


def test_a_share_wears_team_colors_and_a_higher_one_only_adds_people():
    looks, top, trim = np.arange(2000), PARTS.index("top"), PARTS.index("trim")
    own = deal_colors(FIGURES[0], looks, np.zeros((len(looks), 0), int))
    few, more = (
        np.array(in_team_colors(own, looks, Team(share, 0.25, ((1, 0, 0), (0, 0, 1))))) for share in (0.3, 0.6)
    )
    wears, is_reversed = (few != own).any(axis=1), few[:, trim] == "FF0000"
    assert (wears.mean(), is_reversed.sum() / wears.sum()) == pytest.approx((0.3, 0.25), abs=0.04)
    assert (more[wears] == few[wears]).all() and (more != own).any(axis=1).mean() == pytest.approx(0.6, abs=0.04)
    assert set(np.flatnonzero((few != own).any(axis=0))) == {top, trim}
    assert all(name.startswith("0000") for name in few[is_reversed, top])
