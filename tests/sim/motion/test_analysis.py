import pytest

from footfall.sim.characters import reference_character
from footfall.sim.motion.analysis import analyze
from footfall.sim.people.gaits import GAITS
from footfall.sim.people.strides import travel_clip


@pytest.mark.parametrize("figures", GAITS, ids=lambda figures: figures.name)
def test_analysis_finds_the_figures_that_a_clip_was_drawn_from(figures):
    gait = analyze(travel_clip(figures), reference_character().legs).gait
    assert gait["stride"] == pytest.approx(figures.stride, rel=0.01)
    assert gait["duty"] == pytest.approx(figures.footwork.duty, abs=0.03)
    assert gait["width"] == pytest.approx(figures.footwork.width, abs=0.002)
