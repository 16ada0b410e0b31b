"""Slots are dealt as a search of everything would deal them."""

import numpy as np
import pytest

from footfall.sim.directing.dealing import couple, nearest_of, pair_off, party_of


@pytest.mark.parametrize("seed", range(30))
def test_the_cheapest_pair_of_all_is_made_first(seed):
    random = np.random.default_rng(seed)
    people, count = random.integers(1, 60, 2)
    here, there = random.normal(size=(people, 3)) * 4, random.normal(size=(count, 3)) * 4 + (seed % 3 * 10, 0, 0)
    own, theirs = random.integers(0, 3, people), random.integers(0, 3, count)
    reaches, penalties = random.uniform(5, 40, people), random.uniform(0, 3, count)
    ways = np.linalg.norm((here[:, None] - there) * (1, 1, 4), axis=2)
    costs = np.where((own[:, None] == theirs) & (ways <= reaches[:, None]), ways + penalties, np.inf)
    askers = party_of(own, here, np.zeros(people), reaches)
    slots = party_of(theirs, there, penalties, np.full(count, np.inf))
    assert (
        nearest_of(askers, slots)[0].tolist() == np.where(costs.min(axis=1) < np.inf, costs.argmin(axis=1), -1).tolist()
    )
    expected = np.full(people, -1)
    while costs.min() < np.inf:
        asker, slot = np.unravel_index(costs.argmin(), costs.shape)
        expected[asker], costs[asker], costs[:, slot] = slot, np.inf, np.inf
    assert pair_off(askers, slots, np.arange(count + 1), np.arange(count)).tolist() == expected.tolist()


def test_those_on_both_sides_are_coupled_once_and_never_with_themselves():
    points = np.array([[0.0, 0, 0], [5, 0, 0], [1, 0, 0], [9, 0, 0], [20, 0, 0]])
    askers, others = (party_of(np.zeros(5), points, np.zeros(5), np.full(5, np.inf)) for _ in range(2))
    assert couple(askers, np.argsort(askers.names), others, np.arange(5)).tolist() == [2, 3, -1, -1, -1]
