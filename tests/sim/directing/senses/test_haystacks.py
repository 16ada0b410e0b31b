"""The squares and the tree, against a look at everyone."""

import numpy as np
import pytest

from footfall.sim.directing.senses.haystacks import Haystack
from footfall.sim.directing.senses.marks import mark_people
from footfall.sim.directing.senses.search import BLIND, Queries
from footfall.sim.directing.senses.sight import view_of
from footfall.sim.floor.cells import CELL, EDGE, Subdivision
from footfall.sim.steering.state import ABSENT, BODY, WALKING

COUNT = 900
SPREADS = {
    "even": lambda random: random.uniform(-30, 30, (COUNT, 3)) * [1, 1, 0],
    "clumps": lambda random: (random.normal(0, 2, (COUNT, 3)) + random.integers(0, 3, (COUNT, 3)) * 700) * [1, 1, 0],
    "a line": lambda random: random.uniform(-400, 400, (COUNT, 3)) * [0, 1, 0],
    "storeys": lambda random: np.c_[random.uniform(0, 9, (COUNT, 2)), 3 * random.integers(0, 12, COUNT)],
    "ties": lambda random: random.integers(-12, 12, (COUNT, 3)) * [1.0, 1, 0],
}


@pytest.mark.parametrize("spread", SPREADS)
@pytest.mark.parametrize("size", [0, 1, 40, COUNT])
def test_the_nearest_and_the_count_are_those_of_a_look_at_everyone(spread, size):
    random, bodies = np.random.default_rng(size), np.zeros(COUNT, BODY)
    bodies["x"], bodies["y"], bodies["z"] = (points := SPREADS[spread](random)).T
    bodies["status"] = np.where(random.random(COUNT) < 0.1, ABSENT, WALKING)
    ground = Subdivision(np.zeros(0, CELL), np.zeros(0, EDGE))
    view, members = view_of(bodies, np.full(COUNT, 1.7), ground), np.arange(size)
    haystack = Haystack(members, lambda marks: mark_people(marks, bodies, view.heights, members), False)
    queries = Queries(np.arange(COUNT), random.choice([-1, 0, 1, 5, 40, np.inf], COUNT), np.full(COUNT, BLIND))

    ways = np.c_[np.linalg.norm(points[:, None] - points[:size], axis=2), np.full(COUNT, np.inf)]
    ways[members, members] = ways[:, members[bodies["status"][:size] == ABSENT]] = np.inf
    is_near = (ways <= queries.ranges[:, None]) & np.isfinite(ways)
    assert haystack.search(view, queries, 0, is_counting=True).tolist() == is_near.sum(axis=1).tolist()
    assert haystack.search(view, queries, 0).tolist() == np.where(is_near.any(axis=1), ways.argmin(axis=1), -1).tolist()
