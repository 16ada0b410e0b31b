"""The report's lines for goals that were given up, or not reached by the shot's end."""

from collections.abc import Iterator

import numpy as np

from ...inspection.failures import why_barred, why_given_up
from ...planning.task import NONE, Verdict
from ...recording import Problem, cases_of
from ...thoughts import Topics
from ...words import people
from .pursuers import Pursuers

MOST_LINES = 3  # for one goal: the commonest causes, and then all the rest
LATE = "they left, or the shot ended, first. Lengthen the shot, or raise its Importance"
MIXED = "other things went wrong. See the inspector"


def shortfalls(
    pursuers: Pursuers, topics: Topics, crowd: str, agents: np.ndarray, is_shown: np.ndarray, is_passing: np.ndarray
) -> Iterator[Problem]:
    """The arrays have a value for each of the crowd's people."""
    agenda = pursuers.agenda
    for goal in np.flatnonzero(agenda.is_sought).tolist():
        standings, was_reached = agenda.standings[:, goal], agenda.was_reached[:, goal]
        is_open = is_shown & (agenda.noted[:, goal] > 0) & ~agenda.is_met[:, goal]
        is_late = (standings["verdict"] == Verdict.CONTENT) & (standings["blamed"] == NONE)
        is_excused = (is_passing & was_reached.any()) | (was_reached & ~agenda.is_once[goal])
        local = np.flatnonzero(is_open & ~(is_late & is_excused))
        kinds, which = np.unique(standings[["verdict", "cause", "action", "blamed"]][local], return_inverse=True)
        causes = np.array([_cause(topics, goal, *kind) for kind in kinds.tolist()], str)[which]
        texts, counts = np.unique(causes, return_counts=True)
        texts = texts[np.argsort(-counts, kind="stable")]
        groups = [(str(text), causes == text) for text in texts[:MOST_LINES]]
        if len(texts) > MOST_LINES:
            groups[-1] = MIXED, np.isin(causes, texts[MOST_LINES - 1 :])
        for cause, is_own in groups:
            own, verb = local[is_own], "did not reach" if cause in (LATE, MIXED) else "gave up"
            message = f'{people(len(own))} of "{crowd}" {verb} the goal "{topics.goals[goal][0]}": {cause}'
            cases = cases_of(agents[own], np.maximum(standings["step"][own], 0))
            yield Problem(crowd, "NOT_DONE", len(own), message, cases)


def _cause(topics: Topics, goal: int, verdict: int, literal: int, action: int, blamed: int) -> str:
    if blamed != NONE:
        return str(why_barred(topics, blamed))
    others = [other for other in range(len(topics.goals)) if other != goal]
    return LATE if verdict == Verdict.CONTENT else str(why_given_up(topics, verdict, literal, action, others))
