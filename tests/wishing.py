"""Small tasks written as text, and what an agent does in them."""

import numpy as np

from footfall.sim.mind_settings import SELECT
from footfall.sim.planning.framing import frame_of
from footfall.sim.planning.goals import Picker
from footfall.sim.planning.rehearsing import rehearse
from footfall.sim.planning.selection import Selector
from footfall.sim.planning.task import FORMS, NONE, Aim, Fact, Outlooks, Step, Task, Verdict, lists_of

PREFIXES = ("", "!", "?", "!?")  # of each Form: "?a" is K(a)


def written(actions, goals, true=""):
    """Actions are {"name": "a !b > c ?d $cost"}, and goals such as "avoid a b | c"."""
    names = {}

    def literals(text):
        found = [(word.lstrip("!?"), word) for word in text.split()]
        return [FORMS * names.setdefault(name, len(names)) + PREFIXES.index(word[: -len(name)]) for name, word in found]

    bodies = [text.partition("$") for text in actions.values()]
    needs, effects = ([literals(body.split(">")[side]) for body, _, _ in bodies] for side in (0, 1))
    parts = [goal.partition(" ") for goal in goals]
    ways = [(goal, literals(way)) for goal, (_, _, text) in enumerate(parts) for way in text.split("|") if way]
    return Task(
        tuple(Fact(name, ()) for name in names),
        np.array([name in true.split() for name in names], bool),
        tuple(Step("me", name, (), "me") for name in actions),
        lists_of(needs),
        lists_of(effects),
        np.array([float(cost or 1) for _, _, cost in bodies], np.float32),
        np.array([Aim[aim.upper()] for aim, _, _ in parts], np.int8),
        lists_of([way for _, way in ways]),
        np.array([goal for goal, _ in ways], np.int32),
    )


def walks(*pairs):
    """Both ways between each two rooms, which are letters."""
    return {here + there: f"{here} > !{here} {there}" for pair in pairs for here, there in (pair, pair[::-1])}


def believing(task, **values):
    return np.array([values.get(fact.name, true) for fact, true in zip(task.facts, task.initial, strict=True)], "f4")


def word_for(task, literal):
    return PREFIXES[literal % FORMS] + task.facts[literal // FORMS].name


def told(task, choice):
    """An action's name, or a failure's verdict and cause."""
    if choice["action"] != NONE:
        return task.steps[choice["action"]].name
    cause = "" if choice["cause"] == NONE else " " + word_for(task, choice["cause"])
    return Verdict(choice["verdict"]).name + cause


def story(task, importances, planner=SELECT, **beliefs):
    return [told(task, choice) for choice in rehearse(task, importances, planner, believing(task, **beliefs))]


def select_alone(task, beliefs, importances):
    """One choice of the thesis's mechanism, with no foresight and no GOAP; and the Selector, with its last ranks."""
    frame = frame_of(task)
    outlooks = frame.widened(Outlooks(beliefs[None], np.array([importances]), task.costs[None]))
    picks = Picker(task).pick(outlooks.beliefs, outlooks.importances, np.array([NONE]), np.zeros(1))
    selector = Selector(frame)
    choices = selector.select(outlooks, picks, 0)
    frame.restore(choices)
    return choices[0], selector


def random_task(random, aims, forms=("", "!"), most_ways=2):
    names = "abcdefg"[: random.integers(3, 8)]

    def some(least, most):
        chosen = random.choice(list(names), random.integers(least, most + 1), replace=False)
        return " ".join(random.choice(forms) + name for name in chosen)

    actions = {f"do{n}": f"{some(0, 3)} > {some(1, 3)} ${random.integers(1, 4)}" for n in range(random.integers(4, 14))}
    goals = [f"{aim} " + "|".join(some(1, 3) for _ in range(random.integers(1, most_ways + 1))) for aim in aims]
    return written(actions, goals, " ".join(name for name in names if random.random() < 0.5))
