"""What people who talk tell each other."""

from collections.abc import Mapping

import numpy as np

from ...floor.cells import NONE
from ...planning.beliefs import certainty
from ...planning.task import UNSURE
from ...thoughts import FORGOTTEN, Heard
from ..targets import each_value
from .knowers import Knowers

TRUST = 0.8  # share of the teller's confidence that the listener has
WORTH_SAYING = 0.1  # confidence that one must gain in what one believes already


def talk(crowds: Mapping[int, Knowers], keys: np.ndarray, people: np.ndarray) -> None:
    """Each of some pairs takes what the other is surer of. Both are (2, N): their crowds, and their numbers there."""
    told = []
    for tellers, listeners in ((0, 1), (1, 0)):
        for pair, at in each_value(keys[tellers] + 1j * keys[listeners]):
            one, other = crowds[int(pair.real)], crowds[int(pair.imag)]
            told.append((other, _news(one, people[tellers, at], other, people[listeners, at])))
    for knowers, (hearers, facts, values) in told:  # only now, so that it does not matter who spoke first
        knowers.learn(hearers, facts, values, Heard.TOLD)


def _news(one: Knowers, tellers: np.ndarray, other: Knowers, listeners: np.ndarray) -> tuple[np.ndarray, ...]:
    """Who takes which of their facts to have which values."""
    numbers = np.full(len(one.truth.facts), NONE)
    numbers[one.shared[one.varies]] = np.flatnonzero(one.varies)
    facts = np.flatnonzero(other.varies)
    facts = facts[numbers[other.shared[facts]] != NONE]
    said = UNSURE + TRUST * (one.beliefs.now((tellers[:, None], numbers[other.shared[facts]])) - UNSURE)
    held = other.beliefs.now((listeners[:, None], facts))
    bars = certainty(held) + WORTH_SAYING * (np.sign(said - UNSURE) == np.sign(held - UNSURE))
    which, at = ((certainty(said) > bars) & (certainty(said) >= FORGOTTEN)).nonzero()
    return listeners[which], facts[at], said[which, at]
