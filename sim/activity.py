"""Names the behaviors that hold a resource, for any agent and time: "sit+read+drink"."""

import numpy as np

from .journal import Journal, Mode, Outline
from .minds import PURSUE
from .recording import Recording


class Activities:
    """`names` has each combination that occurs, and the first is empty."""

    def __init__(self, recording: Recording) -> None:
        self._recording, journal = recording, recording.journal
        shifts = _shifts(journal)
        changes, shifts = journal.changes[shifts != 0], shifts[shifts != 0]
        crowds = recording.agents["crowd"][changes["agent"]]
        self.names, numbers = [""], np.zeros(len(changes), np.int64)
        for crowd in recording.crowds:
            if len(own := np.flatnonzero(crowds == crowd)):
                names, found = _combinations(journal.outlines, crowd, changes[own], shifts[own])
                numbers[own] = len(self.names) + found
                self.names += names
        self._agents, self._numbers = np.r_[-1, changes["agent"]], np.r_[0, numbers]
        self._keys = np.r_[-1, self._key(changes["agent"], changes["step"])]

    def at(self, times: np.ndarray, agents: np.ndarray) -> np.ndarray:
        """Indices into `names`, for seconds and agents that broadcast together."""
        lives = self._recording.agents[agents]
        # What is decided on an agent's last sample is never acted on: one who leaves is walking to the end.
        steps = np.minimum(self._recording.step_at(times), np.maximum(lives["last"] - 1, lives["first"]))
        latest = np.searchsorted(self._keys, self._key(agents, steps), "right") - 1
        return np.where(self._agents[latest] == agents, self._numbers[latest], 0)

    def _key(self, agents: np.ndarray, steps: np.ndarray) -> np.ndarray:
        return agents.astype(np.int64) * len(self._recording.offsets) + steps


def _shifts(journal: Journal) -> np.ndarray:
    """For each change, 1 if its machine begins to hold something, -1 if it ceases to, and else 0."""
    changes, outlines = journal.changes, journal.outlines
    firsts = np.cumsum([0, *(len(outline.states) for outline in outlines)])
    is_holding = np.array([bool(state.held) for outline in outlines for state in outline.states], bool)
    holds = is_holding[firsts[changes["machine"]] + changes["state"]] & (changes["mode"] == Mode.RUNNING)
    order = np.argsort(changes["machine"].astype(np.min_scalar_type(len(outlines))), kind="stable")
    is_same = (np.diff(changes["machine"][order]) == 0) & (np.diff(changes["agent"][order]) == 0)
    shifts = holds.astype(np.int8)
    shifts[order[1:]] -= holds[order[:-1]] & is_same
    return shifts


def _combinations(
    outlines: tuple[Outline, ...], crowd: int, changes: np.ndarray, shifts: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """Names, and for each of a crowd's changes the one that holds after it. A machine is added in each round."""
    is_first = np.r_[True, np.diff(changes["agent"]) != 0]
    firsts = np.flatnonzero(is_first)[np.cumsum(is_first) - 1]  # of each change's agent
    lists, numbers = [list[str]()], np.zeros(len(changes), np.int64)
    for number, outline in enumerate(outlines):
        is_deed = outline.parent >= 0 and outlines[outline.parent].machine == PURSUE
        if outline.crowd == crowd and (is_deed or not outline.is_pattern):
            totals = np.r_[0, np.cumsum(shifts * _family(outlines, number)[changes["machine"]])]
            pairs = 2 * numbers + (totals[1:] > totals[firsts])
            is_met = np.bincount(pairs) > 0
            lists = [lists[pair // 2] + [outline.activity.lower()] * (pair % 2) for pair in np.flatnonzero(is_met)]
            numbers = (np.cumsum(is_met) - 1)[pairs]
    return ["+".join(dict.fromkeys(names)) for names in lists], numbers


def _family(outlines: tuple[Outline, ...], number: int) -> np.ndarray:
    """Which outlines are one or its descendants."""
    members = {number}
    for later in range(number + 1, len(outlines)):
        if outlines[later].parent in members:
            members.add(later)
    return np.isin(np.arange(len(outlines)), list(members))
