import numpy as np
import pytest

from footfall.sim.planning.beliefs import apply, holds, truth_of
from footfall.sim.planning.task import FORMS, Form


@pytest.mark.parametrize(
    ("value", "truths", "held"),
    [
        (0.0, [0, 1, 1, 0], [0, 1, 1, 0]),
        (0.2, [0.2, 0.8, 0.6, 0.4], [0, 1, 1, 0]),
        (0.4, [0.4, 0.6, 0.2, 0.8], [0, 1, 0, 1]),
        (0.5, [0.5, 0.5, 0, 1], [1, 1, 0, 1]),
        (0.7, [0.7, 0.3, 0.4, 0.6], [1, 0, 0, 1]),
        (1.0, [1, 0, 1, 0], [1, 0, 1, 0]),
    ],
)
def test_one_value_gives_a_fact_its_negation_and_the_knowledge_of_them(value, truths, held):
    beliefs = np.array([value], np.float32)
    assert truth_of(beliefs, np.arange(FORMS)) == pytest.approx(truths)
    assert holds(beliefs, np.arange(FORMS)).tolist() == held


def test_effects_change_the_world_and_sensing_only_the_beliefs():
    beliefs, world = np.full(5, 0.3, np.float32), np.array([False, True, True, True, True])
    apply(FORMS * np.arange(4) + list(Form), beliefs, world)
    assert world.tolist() == [True, False, True, True, True]
    assert beliefs == pytest.approx([1, 0, 1, 0.5, 0.3])
