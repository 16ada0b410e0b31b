"""Small tasks written as text, and what an agent does in them."""

import re
from dataclasses import replace

import numpy as np
from domains import beliefs_of, task_of

from footfall.sim.mind_settings import SELECT
from footfall.sim.planning.framing import frame_of
from footfall.sim.planning.goals import Picker
from footfall.sim.planning.rehearsing import rehearse
from footfall.sim.planning.selection import Selector
from footfall.sim.planning.task import NONE, Aim, Outlooks, Verdict

WITH_K = ("{}", "!{}", "{}", "!{}", "K({})")


def written(actions, goals, true=""):
    """Actions are {"name": "a !b > c K(d) $cost"}, and goals such as "avoid a b|c"."""
    table = {name: re.split("[>$]", f"{text} $1")[:3] for name, text in actions.items()}
    parts = [goal.split(" ", 1) for goal in goals]
    task = task_of(table, *(text for _, text in parts), true=true)
    return replace(task, aims=np.array([Aim[aim.upper()] for aim, _ in parts], np.int8))


def walks(*pairs):
    """Both ways between each two rooms, which are letters."""
    return {here + there: f"{here} > !{here} {there}" for pair in pairs for here, there in (pair, pair[::-1])}


def word_for(task, literal):
    return task.text_of(literal).replace("()", "")


def told(task, choice):
    """An action's name, or a failure's verdict and cause."""
    if choice["action"] != NONE:
        return task.steps[choice["action"]].name
    cause = "" if choice["cause"] == NONE else " " + word_for(task, choice["cause"])
    return Verdict(choice["verdict"]).name + cause


def story(task, importances, planner=SELECT, **beliefs):
    return [told(task, choice) for choice in rehearse(task, importances, planner, beliefs_of(task, **beliefs))]


def select_alone(task, beliefs, importances):
    """One choice of the thesis's mechanism, with no foresight and no GOAP; and the Selector, with its last ranks."""
    frame = frame_of(task)
    outlooks = frame.widened(Outlooks(beliefs[None], np.array([importances]), task.costs[None]))
    picks = Picker(task).pick(outlooks.beliefs, outlooks.importances, np.array([NONE]), np.zeros(1))
    selector = Selector(frame)
    choices = selector.select(outlooks, picks, 0)
    frame.restore(choices)
    return choices[0], selector


def random_wishes(random, aims, forms=("{}", "!{}"), most_ways=2):
    names = "abcdefg"[: random.integers(3, 8)]

    def some(least, most):
        chosen = random.choice(list(names), random.integers(least, most + 1), replace=False)
        return " ".join(random.choice(forms).format(name) for name in chosen)

    actions = {f"do{n}": f"{some(0, 3)} > {some(1, 3)} ${random.integers(1, 4)}" for n in range(random.integers(4, 14))}
    goals = [f"{aim} " + "|".join(some(1, 3) for _ in range(random.integers(1, most_ways + 1))) for aim in aims]
    return written(actions, goals, " ".join(name for name in names if random.random() < 0.5))
