"""The log's table of acts, and the compiled steps that open and close them."""

from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, kernel

NONE = -1


class Ledger(NamedTuple):
    acts: Rows  # (K,) ACT, with room to spare
    closed_on: np.ndarray  # (K,) the step on which each was closed, or NONE
    before: np.ndarray  # (K,) the act of its agent that was closed before it on that step, or NONE
    latest: np.ndarray  # (N,) the last that each agent closed, or NONE
    steps: np.ndarray  # (N,) and the step on which it did


@kernel
def open_acts(ledger: Ledger, first: int, numbers: np.ndarray, step: int) -> int:
    """New acts lie from `first` on, one for each of `numbers`, which this fills. Gives where they then end.

    One whose like was closed on this step is dropped, and that one is opened again.
    """
    acts, end = ledger.acts, first
    for index in range(len(numbers)):
        agent, later = acts[first + index].agent, NONE
        old = ledger.latest[agent] if ledger.steps[agent] == step else NONE
        while old != NONE and not _is_alike(acts[old], acts[first + index]):
            later, old = old, ledger.before[old]
        if old == NONE:
            acts[end], old, end = acts[first + index], end, end + 1
        elif later == NONE:
            ledger.latest[agent] = ledger.before[old]
        else:
            ledger.before[later] = ledger.before[old]
        numbers[index], acts[old].end, ledger.closed_on[old] = old, np.inf, NONE
    return end


@kernel
def close_acts(ledger: Ledger, numbers: np.ndarray, end: float, step: int) -> None:
    """NONE is passed over."""
    for number in numbers:
        if number != NONE:
            agent, ledger.acts[number].end = ledger.acts[number].agent, end
            if ledger.closed_on[number] != step:
                ledger.before[number] = ledger.latest[agent] if ledger.steps[agent] == step else NONE
                ledger.latest[agent], ledger.steps[agent], ledger.closed_on[number] = number, step, step


@helper
def _is_alike(one: Row, other: Row) -> bool:
    does = one.deed == other.deed and one.cue == other.cue and one.mask == other.mask and one.side == other.side
    aims = one.partner == other.partner and one.target == other.target and one.prop == other.prop
    lies = one.point[0] == other.point[0] and one.point[1] == other.point[1] and one.point[2] == other.point[2]
    return does and aims and lies and one.facing == other.facing and one.level == other.level
