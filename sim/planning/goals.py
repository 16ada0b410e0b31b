"""Which goals hold, and which of the rest to pursue (Lamarche 2003, section 4.3.4)."""

from typing import NamedTuple

import numpy as np

from .beliefs import holds
from .framing import each, learnable
from .layering import SLIGHT
from .task import FORMS, NONE, UNSURE, Aim, Form, Task


class Picks(NamedTuple):
    goals: np.ndarray  # (N,) int32, or NONE
    strengths: np.ndarray  # (N,) float32: the goal's importance, less that of any goal that forbids its one literal


def satisfied(task: Task, beliefs: np.ndarray) -> np.ndarray:
    """(N, G) bool: the goal's facts hold, whatever its aim. Not by mere ignorance, where an action could tell."""
    facts, forms = np.divmod(task.ways.literals, FORMS)
    is_checked = (forms < Form.KNOWN) & learnable(task)[facts]
    is_unmet = ~holds(beliefs, task.ways.literals) | (is_checked & (beliefs[:, facts] == UNSURE))
    return any_in(~any_in(is_unmet, task.ways.starts), np.searchsorted(task.goals, np.arange(len(task.aims) + 1)))


def any_in(flags: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """In each run of columns, which may be empty."""
    counts = np.zeros((len(flags), flags.shape[1] + 1), np.int32)
    np.cumsum(flags, axis=1, out=counts[:, 1:])
    return counts[:, starts[1:]] > counts[:, starts[:-1]]


class Picker:
    def __init__(self, task: Task) -> None:
        self.task, self.is_sought = task, task.aims != Aim.AVOID
        counts = np.bincount(task.goals, minlength=len(task.aims))
        singles = [(goal, way[0]) for goal, way in zip(task.goals, each(task.ways), strict=True) if len(way) == 1]
        atoms = [(goal, literal) for goal, literal in singles if counts[goal] == 1 and self.is_sought[goal]]
        forbidden = [(goal, literal) for goal, literal in singles if task.aims[goal] == Aim.AVOID]
        forbidden += [(goal, literal ^ 1) for goal, literal in atoms if task.aims[goal] == Aim.MAINTAIN]
        self.rivals = [(goal, rival) for goal, literal in atoms for rival, other in forbidden if other == literal]

    def pick(self, beliefs: np.ndarray, importances: np.ndarray, pursued: np.ndarray, draws: np.ndarray) -> Picks:
        """The strongest, even if it is out of reach, so that its failure is heard of before a lesser one is begun."""
        if not len(self.task.aims):
            return Picks(np.full(len(beliefs), NONE, np.int32), np.zeros(len(beliefs), np.float32))
        strengths = importances.copy()
        for goal, rival in self.rivals:
            strengths[:, goal] = np.minimum(strengths[:, goal], importances[:, goal] - importances[:, rival])
        is_wanted = (importances > SLIGHT) & self.is_sought & ~satisfied(self.task, beliefs)
        strengths = np.where(strengths > SLIGHT, strengths, importances) * is_wanted
        most = strengths.max(axis=1)
        is_tied = is_wanted & (strengths >= most[:, None] - SLIGHT)
        counts = is_tied.cumsum(axis=1)
        drawn = np.argmax(counts > (draws * counts[:, -1])[:, None], axis=1)
        goals = np.where((pursued != NONE) & is_tied[np.arange(len(most)), pursued], pursued, drawn)
        return Picks(np.where(most > 0, goals, NONE).astype(np.int32), most)
