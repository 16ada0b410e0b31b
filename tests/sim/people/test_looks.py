import numpy as np
import pytest

from footfall.sim.people.looks import FIGURES, PARTS, colors_of, linear_color


def test_the_cast_has_the_height_and_speed_of_a_street_crowd():
    heights, speeds, weights = np.array([(figure.height, figure.speed, figure.weight) for figure in FIGURES]).T
    assert np.average(heights, weights=weights) == pytest.approx(1.7, abs=0.01)
    assert np.average(speeds, weights=weights) == pytest.approx(1.34, abs=0.01)
    assert 0 < weights[heights < 1.4].sum() < 0.04 * weights.sum()


@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: figure.name)
def test_few_looks_of_a_figure_are_alike_and_all_have_colors(figure):
    looks = {colors_of(figure, look) for look in range(200)}
    assert len(looks) > 180
    for part, names in zip(PARTS, zip(*looks, strict=True), strict=True):
        assert all(0 < share < 1 for name in set(names) for share in linear_color(part, name))


def test_a_suit_matches_and_the_old_are_gray():
    figures = {figure.name: figure for figure in FIGURES}
    for look in range(30):
        suit, old = (
            dict(zip(PARTS, colors_of(figures[name], look), strict=True)) for name in ("Businessman", "Old Man")
        )
        assert suit["top"] == suit["bottom"] != suit["trim"]
        assert np.ptp(linear_color("hair", old["hair"])) < 0.1 and min(linear_color("hair", old["hair"])) > 0.1
