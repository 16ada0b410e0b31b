import numpy as np
import pytest
from herded import pasture

from footfall.sim.errors import FootfallError
from footfall.sim.grazing import DAY, HOUR
from footfall.sim.herd.growth import grow, weather_on
from footfall.sim.herd.land import CELL
from footfall.sim.pastures import Weather

TABLE = Weather("Table", np.array([148.0, 150]), np.array([0.0, 20]), np.array([2.0, 10]))


def grown(start=0, end=DAY, grass=1.0, **settings):
    cells = np.array([(grass, 1000, 0, -1, 0, 0)], CELL)
    for hour in np.arange(start, end, HOUR):
        grow(cells, pasture(**settings), hour, hour + HOUR)
    return float(cells["grass"][0])


@pytest.mark.parametrize(
    ("temperature", "light", "share"),
    [
        (4, 10, 0),
        (7, 10, 0.5),
        (10, 10, 1),
        (20, 10, 1),
        (30, 10, 0.5),
        (40, 10, 0),
        (15, 0, 0),
        (15, 5, 0.5),
        (15, 20, 1),
    ],
)
def test_short_grass_grows_at_a_rate_that_warmth_and_light_set(temperature, light, share):
    assert np.log(grown(temperature=temperature, light=light)) == pytest.approx(0.12 * share, abs=1e-3)


def test_grass_grows_by_day_and_never_past_its_full_growth():
    assert grown(0, 6 * HOUR) == grown(20 * HOUR, DAY) == 1
    assert 999 < grown(end=40 * DAY, grass=990) <= 1000


def test_each_day_has_its_row_of_the_table_or_a_blend_of_two():
    field = pasture(weather=TABLE, days=2, day=150)
    assert [weather_on(field, day * DAY + 5) for day in range(4)] == [(0, 2), (10, 6), (20, 10), (20, 10)]


def test_a_day_that_the_table_lacks_is_named():
    with pytest.raises(FootfallError, match='"Table" has days 148 to 150, and the pasture needs day 147'):
        weather_on(pasture(weather=TABLE, days=3), 0)
