import numpy as np
import pytest
from domains import beliefs_of
from wishing import word_for, written

from footfall.sim.planning.hindrances import hindrances
from footfall.sim.planning.task import NONE

ACTIONS = {"go": "near open > out", "approach": "> near", "fly": "wings wind > out", "unlock": "out > open"}


@pytest.mark.parametrize(
    ("beliefs", "ruled_out", "expected"),
    [({}, "", ("go", "open")), ({"open": 1}, "go", ("go", "")), ({"open": 1}, "", ("", "out"))],
)
def test_the_action_that_comes_nearest_is_named_with_what_it_cannot_get(beliefs, ruled_out, expected):
    task = written(ACTIONS, ["realize out"])
    costs = np.array([[np.inf if step.name == ruled_out else 1 for step in task.steps]])
    ((action, literal),) = hindrances(task, beliefs_of(task, **beliefs)[None], costs, task.ways.literals)
    assert (
        "" if action == NONE else task.steps[action].name,
        "" if literal == NONE else word_for(task, literal),
    ) == expected
