"""Why a goal cannot be reached: the atom at the bottom of what it lacks."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from .problems import GOAL, Problem


def cause_of(problem: Problem, start: np.ndarray, costs: np.ndarray, singles: np.ndarray, pairs: np.ndarray) -> int:
    """From the least costs of each atom and, unless that table is empty, of each two. GOAL if there is no way at all.

    It follows what is lacking until nothing adds an atom, or all that adds it needs it first. That is the first
    strong component that Tarjan's search closes.
    """
    if singles[GOAL] < np.inf:  # only the search has shown it, so no one atom is to blame
        way = problem.preconditions.of(problem.achievers.of(GOAL)[0])
        return int(way[start[way].argmin()])
    is_lacking = (singles == np.inf).tolist()

    def lacks(atom: int) -> Iterator[int]:
        """The first precondition that is lacking, of each of the actions that come nearest to adding an atom."""
        options = [problem.preconditions.of(one).tolist() for one in problem.achievers.of(atom) if costs[one] < np.inf]
        missing = [[need for need in needs if is_lacking[need]] or _clash(needs, start, pairs) for needs in options]
        fewest = min(map(len, missing), default=0)
        return (needs[0] for needs in missing if len(needs) == fewest and needs)

    numbers, path = {GOAL: 0}, [(GOAL, lacks(GOAL))]
    lowest = dict(numbers)
    while True:
        atom, needs = path[-1]
        need = next(needs, None)
        if need is None:
            if lowest[atom] == numbers[atom]:
                return atom
            path.pop()
            lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[atom])
        elif not is_lacking[need]:
            return need
        elif need in numbers:
            lowest[atom] = min(lowest[atom], numbers[need])
        else:
            numbers[need] = lowest[need] = len(numbers)
            path.append((need, lacks(need)))


def _clash(needs: list[int], start: np.ndarray, pairs: np.ndarray) -> list[int]:
    """Of the first two that cannot hold at once, the later, unless it holds already."""
    for first, second in combinations(needs, 2) if len(pairs) else ():
        if pairs[first, second] == np.inf:
            return [first if start[second] else second]
    return []
