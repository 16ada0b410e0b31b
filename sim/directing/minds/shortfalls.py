"""The report's lines for goals that were given up, or not reached by the shot's end."""

from collections.abc import Iterator

import numpy as np

from ...planning.task import NONE, Task, Verdict
from ...recording import Problem, cases_of
from ...words import people
from .pursuers import Pursuers

MOST_LINES = 3  # for one goal: the commonest causes, and then all the rest
CAUSES = {
    Verdict.UNREACHABLE: (
        "nothing that they know of brings about {}: "
        "add an object whose class does, let them get to it, or change the goal"
    ),
    Verdict.INHIBITED: "every way to it needs {}, against another goal: make it more important than that one",
    Verdict.CONFLICTED: "they would have to undo {} on the way: change the order of its facts, or the goal",
    Verdict.TOO_HARD: "no plan for {} was found within the search's limit: split the goal, or use fewer objects",
}
BLAMED = "the behavior for {} failed: check that they can get to its objects, and that those have room"
LATE = "they left, or the shot ended, first: lengthen the shot, or raise its Importance"
MIXED = "other things went wrong: see the inspector"


def shortfalls(
    pursuers: Pursuers, names: list[str], crowd: str, agents: np.ndarray, is_shown: np.ndarray, is_passing: np.ndarray
) -> Iterator[Problem]:
    """`names` are the goals'. The arrays have a value for each of the crowd's people."""
    agenda = pursuers.agenda
    for goal in np.flatnonzero(agenda.is_sought).tolist():
        standings, was_reached = agenda.standings[:, goal], agenda.was_reached[:, goal]
        is_open = is_shown & (agenda.noted[:, goal] > 0) & ~agenda.is_met[:, goal]
        is_late = (standings["verdict"] == Verdict.CONTENT) & (standings["blamed"] == NONE)
        is_excused = (is_passing & was_reached.any()) | (was_reached & ~agenda.is_once[goal])
        local = np.flatnonzero(is_open & ~(is_late & is_excused))
        kinds, which = np.unique(standings[["verdict", "cause", "blamed"]][local], return_inverse=True)
        causes = np.array([_cause(pursuers.task, *kind) for kind in kinds.tolist()], str)[which]
        texts, counts = np.unique(causes, return_counts=True)
        texts = texts[np.argsort(-counts, kind="stable")]
        groups = [(str(text), causes == text) for text in texts[:MOST_LINES]]
        if len(texts) > MOST_LINES:
            groups[-1] = MIXED, np.isin(causes, texts[MOST_LINES - 1 :])
        for cause, is_own in groups:
            own, verb = local[is_own], "did not reach" if cause in (LATE, MIXED) else "gave up"
            message = f'{people(len(own))} of "{crowd}" {verb} the goal "{names[goal]}", as {cause}'
            cases = cases_of(agents[own], np.maximum(standings["step"][own], 0))
            yield Problem(crowd, "NOT_DONE", len(own), message, cases)


def _cause(task: Task, verdict: int, literal: int, blamed: int) -> str:
    if blamed != NONE:
        step = task.steps[blamed]
        return BLAMED.format(f"{step.owner}.{step.name}({', '.join(step.arguments)})")
    if verdict == Verdict.CONTENT:
        return LATE
    return CAUSES[Verdict(verdict)].format("its facts" if literal == NONE else task.text_of(literal))
