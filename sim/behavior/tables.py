"""What states hold and inherit, as bit sets (Lamarche 2003, section 3.2.1.1)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

MOST_RESOURCES = 64  # of a controller: the bits of a word


class Tables(NamedTuple):
    """Their last column is 0, for the state -1 of a machine that is not running."""

    held: np.ndarray  # (M, S + 1) uint64, by machine and state
    inherited: np.ndarray  # what it may go on to take before it has let go of everything


def inherited_by(held: Sequence[int], edges: Iterable[tuple[int, int]], awaited: Sequence[int] = ()) -> list[int]:
    """For each state, the union over those that it leads to through states that hold something.

    `awaited` is what the children that each state runs may take: its own resources wait for those too.
    """
    sources: list[set[int]] = [set() for _ in held]
    for origin, target in edges:
        if held[origin] and held[target]:
            sources[target].add(origin)
    inherited = [bits if own else 0 for own, bits in zip(held, awaited or [0] * len(held), strict=True)]
    waiting = list(range(len(held)))
    while waiting:
        state = waiting.pop()
        for origin in sources[state]:
            if (held[state] | inherited[state]) & ~inherited[origin]:
                inherited[origin] |= held[state] | inherited[state]
                waiting.append(origin)
    return inherited


def tables_of(held: Sequence[Sequence[int]], inherited: Sequence[Sequence[int]]) -> Tables:
    tables = Tables(*np.zeros((2, len(held), max(map(len, held), default=0) + 1), np.uint64))
    for table, machines in zip(tables, (held, inherited), strict=True):
        for row, bits in zip(table, machines, strict=True):
            row[: len(bits)] = np.array(bits, np.uint64)
    return tables
