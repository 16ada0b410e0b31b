"""Whether the costs matter: the plans made with them, against those made if all cost 1 (Prévost and others 2019)."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .. import draws
from ..errors import FootfallError
from ..mind_settings import GOAP
from .beliefs import apply, holds
from .choosing import Chooser
from .goals import any_in
from .task import Aim, Lists, Outlooks, Plans, Task, Verdict

LONGEST_WALK = 24  # random actions that lead to a situation
LITTLE = 0.1  # of the plans; the paper found a twentieth changed, and judged that of little account
TOLERANCE = 1e-5  # of a plan's cost
SHOWN = 8  # plans in the text

Pattern = tuple[str, ...]  # a plan's actions by name alone, as the paper counts them


@dataclass(frozen=True)
class Comparison:
    """All but the first two fields are of the situations that have a plan both ways."""

    situations: int
    failures: int  # situations that have no plan
    authored: Counter[Pattern]  # how often each plan is made
    unit: Counter[Pattern]
    changed: int  # situations in which unit costs give a plan that is dearer, by the authored costs
    excess: float  # how much dearer those plans are, as a share of what the best cost

    def lengths(self) -> list[tuple[int, int, int]]:
        """Each length of plan, and how often it comes under the authored costs and under unit costs."""
        authored, unit = (Counter(map(len, plans.elements())) for plans in (self.authored, self.unit))
        return [(length, authored[length], unit[length]) for length in sorted(authored | unit)]

    def text(self) -> str:
        planned = self.authored.total()
        lines = [self.finding(), f"Situations: {self.situations}, with a plan: {planned}, with none: {self.failures}."]
        if not planned:
            return "\n".join(lines)
        own = sum(count for plan, count in self.authored.items() if plan not in self.unit)
        lines += [
            f"Different plans: {len(self.authored)} with your costs, {len(self.unit)} with all at 1, "
            f"{len(self.authored & self.unit)} in common.",
            f"Plans that only your costs bring about are made {own / planned:.1%} of the time.",
            "",
            "Your costs  All at 1  Steps",
        ]

        def row(authored: int, unit: int, label: object) -> str:
            return f"{authored / planned:10.1%}{unit / planned:10.1%}  {label}"

        lines += [row(authored, unit, length) for length, authored, unit in self.lengths()]
        lines += ["", "Your costs  All at 1  Plan"]
        plans = (self.authored + self.unit).most_common()
        lines += [row(self.authored[plan], self.unit[plan], ", ".join(plan)) for plan, _ in plans[:SHOWN]]
        return "\n".join(lines + [f"{'':22}and {len(plans) - SHOWN} more"] * (len(plans) > SHOWN))

    def finding(self) -> str:
        planned = self.authored.total()
        if not planned:
            return "There is nothing to compare: in every situation the goal held already, or could not be reached."
        if not self.changed:
            return "The costs do not matter here: with all of them at 1, people would find plans that are as good."
        return (
            f"The costs matter{' little' * (self.changed < LITTLE * planned)}: with all of them at 1, people would "
            f"choose worse in {self.changed / planned:.1%} of their plans, and those would cost {self.excess:.0%} more."
        )


def compare(task: Task, outlooks: Outlooks, goals: np.ndarray) -> Comparison:
    """Plan each situation's goal both ways. What a context check or an avoid rules out stays ruled out."""
    chooser, ones = Chooser(task, GOAP), np.where(np.isfinite(outlooks.costs), np.float32(1), np.float32(np.inf))
    authored, unit = (
        chooser.plans(outlooks._replace(costs=costs), goals, np.zeros(len(goals))) for costs in (outlooks.costs, ones)
    )
    verdicts = np.stack([authored.choices["verdict"], unit.choices["verdict"]])
    is_planned = (verdicts == Verdict.PLANNED).all(axis=0)
    best, paid = _paid(authored, outlooks.costs), _paid(unit, outlooks.costs)
    is_changed = is_planned & (paid > best * (1 + TOLERANCE)) & (best > 0)
    return Comparison(
        len(goals),
        int((verdicts > Verdict.PLANNED).any(axis=0).sum()),
        _patterns(task, authored, is_planned),
        _patterns(task, unit, is_planned),
        int(is_changed.sum()),
        float(paid[is_changed].sum() / best[is_changed].sum() - 1) if is_changed.any() else 0.0,
    )


def _paid(plans: Plans, costs: np.ndarray) -> np.ndarray:
    doers = np.repeat(np.arange(len(plans.choices)), np.diff(plans.starts))
    return np.bincount(doers, costs[doers % len(costs), plans.actions], len(plans.choices))


def _patterns(task: Task, plans: Plans, is_counted: np.ndarray) -> Counter[Pattern]:
    names = [task.steps[action].name for action in plans.actions]
    spans = zip(pairwise(plans.starts), is_counted, strict=True)
    return Counter(tuple(names[first:end]) for (first, end), counts in spans if counts)


def situations(task: Task, count: int, seed: int = 0) -> tuple[Outlooks, np.ndarray]:
    """Worlds that random actions lead to from the start, each fully known, and a goal for each: one unmet, if any is.

    A walk stops short of meeting the last goal, since most worlds have no way back from that.
    """
    is_sought = task.aims != Aim.AVOID
    if not is_sought.any():
        raise FootfallError("There is no goal to plan for: add one to realize or to maintain")

    def unmet_in(beliefs: np.ndarray) -> np.ndarray:
        unmet = np.tile(is_sought, (len(beliefs), 1))
        rows, ways = np.nonzero(_all_hold(task.ways, beliefs))
        unmet[rows, task.goals[ways]] = False
        return unmet

    everyone, beliefs = np.arange(count), np.tile(task.initial.astype(np.float32), (count, 1))
    lengths = (draws.uniform(seed, everyone) * (LONGEST_WALK + 1)).astype(int)
    for step in range(LONGEST_WALK if task.steps else 0):
        possible, later = _all_hold(task.preconditions, beliefs), beliefs.copy()
        actions = _one_of(possible, draws.uniform(seed, everyone, step))
        for row in np.flatnonzero((step < lengths) & possible.any(axis=1)):
            apply(task.effects.of(actions[row]), later[row], later[row].copy())
        is_kept = (unmet_in(later).any(axis=1) | ~unmet_in(beliefs).any(axis=1)) & (later % 1 == 0).all(axis=1)
        beliefs[is_kept] = later[is_kept]
    unmet = unmet_in(beliefs)
    unmet[~unmet.any(axis=1)] = is_sought
    goals = _one_of(unmet, draws.uniform(seed, everyone, LONGEST_WALK)).astype(np.int32)
    return Outlooks(beliefs, np.eye(len(task.aims), dtype=np.float32)[goals], task.costs[None]), goals


def _all_hold(lists: Lists, beliefs: np.ndarray) -> np.ndarray:
    """(N, K) bool."""
    return ~any_in(~holds(beliefs, lists.literals), lists.starts)


def _one_of(options: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """A true column of each row, by a draw from 0 to below 1."""
    counts = options.cumsum(axis=1)
    return (counts > chances[:, None] * counts[:, -1:]).argmax(axis=1)
