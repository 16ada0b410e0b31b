import numpy as np
import pytest
from herded import FIELD, TROUGH, aims_of, herd, pasture, patch, posed, stocked, tried
from soups import block, plane

from footfall.sim.grazing import Activity
from footfall.sim.herd_settings import GrassSettings
from footfall.sim.pastures import Grass

GRAZING = {"activity": Activity.GRAZE, "ends": np.inf}
ROWS, ASIDES = np.array([(row, aside) for row in (1, 2, 3) for aside in range(-row, row + 1)]).T
NORTH = patch(plane(-50, 0.5, 50, 35), weights=lambda corners: np.ones(corners.shape[:2]))


def alone(*others, rules=(), **more):
    """On the middle of the cell at the origin, which is given too."""
    life = stocked(herd(count=1 + len(others), **dict(rules)), **more)
    here = life.land.lattice.middles(life.land.cells_at(np.zeros((1, 2))))[0]
    return posed(life, here + np.array([(0, 0), *others])), here


@pytest.mark.parametrize("direction", range(6))
def test_the_view_has_15_cells_in_three_rows_within_60_degrees(direction):
    life, here = alone(rules={"first_row": 0.2, "second_row": 0.3, "third_row": 0.5})
    chosen = tried(life, "due", **GRAZING, direction=direction)
    ways = (life.land.lattice.middles(life.land.cells_at(aims_of(chosen))) - here) @ (1, 1j)
    rows, asides = ROWS[chosen["choice"] - 1], ASIDES[chosen["choice"] - 1]
    expected = rows - np.abs(asides) + np.abs(asides) * np.exp(1j * np.pi / 3 * np.sign(asides))
    assert set(chosen["choice"]) == set(range(1, 16))
    assert np.allclose(ways, expected * np.exp(1j * np.pi / 3 * direction))


def test_on_even_grass_sides_and_rows_are_chosen_at_their_odds():
    life, _ = alone(rules={"ahead": 0.5, "left": 0.4, "right": 0.1})
    choices = tried(life, "due", 3000, **GRAZING)["choice"] - 1
    sides = np.sign(ASIDES) * (2 * np.abs(ASIDES) >= ROWS)
    assert np.bincount(sides[choices] + 1) / 3000 == pytest.approx([0.1, 0.5, 0.4], abs=0.03)
    assert np.bincount(ROWS[choices] - 1) / 3000 == pytest.approx([0.75, 0.2, 0.05], abs=0.03)


@pytest.mark.parametrize(
    ("north", "choosiness", "ratio"),
    [({"full": 300}, 2, 4), ({"full": 300}, 0, 1), ({"liking": 0.5}, 1, 0.5), ({"liking": 0}, 0, 0)],
)
def test_thicker_and_better_liked_grass_draws_by_the_choosiness(north, choosiness, ratio):
    field = pasture(grasses=(Grass("Rye"), Grass("Other", GrassSettings(**north), NORTH)))
    life, _ = alone(rules={"choosiness": choosiness, "taste": 0}, field=field)
    choices = tried(life, "due", 2500, **GRAZING)["choice"]
    assert np.count_nonzero(choices == 3) / np.count_nonzero(choices == 1) == pytest.approx(ratio, rel=0.25)


def test_animals_have_tastes_of_their_own():
    field = pasture(grasses=(Grass("Rye"), Grass("Clover", patch=NORTH)))
    tastes = [stocked(herd(taste=taste), field=field).world.animals["tastes"] for taste in (0, 0.3)]
    assert (tastes[0][:, :2] == 1).all()
    assert 5 < np.count_nonzero(tastes[1][:, 0] > tastes[1][:, 1]) < 25


def test_no_cell_is_chosen_through_a_fence_or_beside_another_animal():
    life, here = alone((-1.5, 1.5), scenery=[FIELD, TROUGH, block(1, -30, 1.05, 30, 0, 1)])
    aims = aims_of(tried(life, "due", **GRAZING))
    assert aims[:, 0].max() < 1
    assert np.linalg.norm(aims - here - (-1.5, 1.5), axis=1).min() >= 1.3


@pytest.mark.parametrize("is_taken", [False, True])
def test_one_who_finds_its_cell_taken_chooses_again_and_eats_nothing(is_taken):
    life, here = alone((20, 0))
    cell = life.land.cells_at(here[None] + (1, 0))[0]
    life.world.cells["holder"][cell] = 1 if is_taken else -1
    move = {"is_moving": True, "to_x": here[0] + 1, "to_y": here[1], "choice": 2, "speed": 0.2, "due": life.now}
    for name, value in {**GRAZING, **move}.items():
        life.world.animals[name][0] = value
    life.advance(life.now)
    (entry,), animal = life.entries, life.world.animals[0]
    assert (entry["cell"], entry["choice"], entry["collides"]) == (cell, 2, is_taken)
    assert (animal["is_moving"], entry["bite"] > 0, life.world.cells["holder"][cell]) == (
        is_taken,
        not is_taken,
        is_taken,
    )


def test_it_goes_slowly_with_its_head_down_and_faster_with_it_up():
    life, _ = alone((30, 0))
    down, up = tried(life, "due", **GRAZING), tried(life, "due", thirst=3, due=0)
    up = up[up["activity"] != Activity.SHORT_REST]
    assert (down["speed"].min(), down["speed"].max()) == pytest.approx((0.15, 0.3), abs=0.005)
    assert (up["speed"].min(), up["speed"].max()) == pytest.approx((0.7, 1.0), abs=0.01)
    ways = np.linalg.norm(aims_of(down) - np.c_[down["x"], down["y"]], axis=1)
    assert np.allclose(down["due"] - life.now, ways / down["speed"])


@pytest.mark.parametrize(("memory", "worth", "is_kept"), [(6, 9, True), (6, 0.1, False), (0, 9, False)])
def test_a_site_that_is_better_than_the_worst_in_the_memory_takes_its_place(memory, worth, is_kept):
    life, here = alone(rules={"memory": memory}, field=pasture(sites=(plane(-45, -30, -35, -20),)))
    (after,) = tried(life, "due", 1, activity=Activity.GRAZE, ends=0, worth=worth)
    assert (life.land.cells_at(here[None])[0] in after["sites"]) == is_kept
    assert np.count_nonzero(after["sites"] >= 0) == memory
