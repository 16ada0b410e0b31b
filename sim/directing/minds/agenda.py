"""Which goals each of a crowd's people has, and how each stands."""

import numpy as np

from ...bcool.grounding import Grounded
from ...draws import uniform
from ...jit import Rows
from ...planning.choosing import satisfied
from ...planning.hindrances import hindrances
from ...planning.task import NONE, Aim, Verdict
from ...thoughts import NOTICEABLE, Event
from .diary import Diary

SHARE = 810  # what a draw is for, before the goal's key

STANDING = np.dtype(  # of one goal of one person, for the report
    [
        ("verdict", np.int8),  # for which it has been given up, or CONTENT
        ("cause", np.int32),  # a literal
        ("action", np.int32),  # that lacks the cause, or is ruled out
        ("step", np.int32),  # the sample on which it was last wanted or given up
        ("blamed", np.int32),  # an action for it whose behavior has failed, and has not succeeded since
    ]
)


class Agenda:
    """Its tables are (N, G), by people as their crowd numbers them."""

    def __init__(self, grounded: Grounded, seeds: np.ndarray, diary: Diary) -> None:
        self.task, self.diary, wishes = grounded.task, diary, grounded.wishes
        self.lacks = grounded.lacks
        self.is_sought, self.is_once = self.task.aims != Aim.AVOID, self.task.aims == Aim.REALIZE
        draws = uniform(seeds[:, None], SHARE, np.array([wish.key for wish in wishes], np.int64))
        has_it = draws < [wish.settings.share for wish in wishes]
        self.importances = (has_it * [wish.settings.importance for wish in wishes]).astype(np.float32)
        self.noted = np.zeros_like(self.importances)  # as the diary has them
        self.is_met, self.was_reached = np.zeros((2, *has_it.shape), bool)
        self.is_shelved = np.zeros(has_it.shape, bool)  # it has been given up, until there is news
        self.standings: Rows = np.zeros(has_it.shape, STANDING)
        self.standings["blamed"] = NONE

    def want(self, local: np.ndarray, goal: int, importances: np.ndarray) -> np.ndarray:
        """Gives whether that is worth a thought."""
        self.importances[local, goal] = importances
        return _differ(importances, self.noted[local, goal])

    def review(self, local: np.ndarray, beliefs: np.ndarray) -> np.ndarray:
        """Note what is newly wanted or reached. Gives for whom there is any such goal."""
        importances, noted, was_met = self.importances[local], self.noted[local], self.is_met[local]
        is_met = satisfied(self.task, beliefs) & self.is_sought & (importances > 0)
        is_idle = is_met & self.is_once & self.was_reached[local] & (noted == 0)  # asked for again, and still so
        importances[is_idle], is_met[is_idle] = 0, False
        is_wanted = _differ(importances, noted) | (was_met & ~is_met)
        is_reached, is_over = is_met & ~was_met, is_met & self.is_once
        if is_wanted.any():
            at, goals = is_wanted.nonzero()
            self.diary.note(Event.WANTED, local[at], goals, value=importances[at, goals])
            self.noted[local[at], goals] = importances[at, goals]
            self.standings["step"][local[at], goals] = self.diary.clock.sample
            self.standings["verdict"][local[at], goals] *= noted[at, goals] > 0
        if is_reached.any():
            at, goals = is_reached.nonzero()
            self.diary.note(Event.REACHED, local[at], goals)
            self.was_reached[local[at], goals] = True
            self.standings[local[at], goals] = Verdict.CONTENT, NONE, NONE, 0, NONE
            self.noted[local] *= ~is_over
        self.importances[local], self.is_met[local] = importances * ~is_over, is_met & ~is_over
        return (is_wanted | is_reached).any(axis=1)

    def open_ones(self, local: np.ndarray) -> np.ndarray:
        """Whether each goal asks for something, as far as was last seen."""
        return (self.importances[local] > 0) & self.is_sought & ~self.is_met[local] & ~self.is_shelved[local]

    def give_up(self, local: np.ndarray, choices: Rows, beliefs: np.ndarray, costs: np.ndarray) -> None:
        """It is recorded once, however often it is tried again in vain."""
        self.is_shelved[local, choices["goal"]] = True
        at = np.flatnonzero(self.standings["verdict"][local, choices["goal"]] == Verdict.CONTENT)
        local, choices, goals = local[at], choices[at], choices["goal"][at]
        is_unreachable, lacks = choices["verdict"] == Verdict.UNREACHABLE, self.lacks[goals]
        choices["cause"] = np.where(is_unreachable & (lacks != NONE), lacks, choices["cause"])
        if len(own := np.flatnonzero(is_unreachable & (choices["cause"] != NONE))):
            found = hindrances(self.task, beliefs[at[own]], costs[at[own]], choices["cause"][own])
            choices["action"][own], choices["cause"][own] = found.T
        fields = {name: choices[name] for name in ("verdict", "cause", "action")}
        for name, values in (fields | {"step": self.diary.clock.sample}).items():
            self.standings[name][local, goals] = values
        self.diary.note(Event.GAVE_UP, local, goals, **fields)


def _differ(importances: np.ndarray, noted: np.ndarray) -> np.ndarray:
    return (np.abs(importances - noted) >= NOTICEABLE) | ((importances > 0) != (noted > 0))
