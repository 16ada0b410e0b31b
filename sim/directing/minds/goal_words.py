"""The senses and actions by which behaviors carry actions out, and read and steer minds."""

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, Text, Truth, action, sense
from ..targets import each_value
from .blackboard import Blackboard, pursuers_of
from .carriers import FAILURE, SUCCESS
from .phrases import Phrases


@action
def succeed(call: Call) -> None:
    """Say that the action which this machine carries out has had its effects. The machine may go on."""
    if pursuers := pursuers_of(call):
        pursuers.carriers.hear(call, SUCCESS)


@action
def fail(call: Call) -> None:
    """Say that the action which this machine carries out cannot be done. It is then ruled out for a while."""
    if pursuers := pursuers_of(call):
        pursuers.carriers.hear(call, FAILURE)


@sense
def has_plans(call: Call) -> Truth:
    """Whether the agent is carrying out an action, or has a goal to realize that it has not given up."""
    pursuers = pursuers_of(call)
    return pursuers.has_plans(call.local) if pursuers else np.False_


@sense
def wants(call: Call, name: Text) -> Truth:
    """Whether the agent has a goal of a name that does not hold, even one that it has given up for now."""
    if not (pursuers := pursuers_of(call)):
        return np.False_
    at, agenda = np.ix_(call.local, np.array([*_phrases(call).goals_named(name)], int)), pursuers.agenda
    return ((agenda.importances[at] > 0) & agenda.is_sought[at[1]] & ~agenda.is_met[at]).any(axis=1)


@action
def want(call: Call, name: Text, importance: Number = 0.5) -> None:
    """Give the agent one of its crowd's goals, at an importance from 0 to 1. At 0 it drops the goal."""
    pursuers = pursuers_of(call)
    if not (pursuers and (goals := _phrases(call).goals_named(name))):
        call.do("report", f'their crowd has no goal "{name}": add it under Goals, or correct the name')
        return
    for goal, share in goals.items():
        pursuers.want(call.local, goal, share * np.clip(importance, 0, 1))


@sense
def believes(call: Call, facts: Text) -> Truth:
    """Whether the agent leans to believing all of some facts, which are written as in a goal but name no class."""
    return _phrases(call).are_believed(call, facts) if pursuers_of(call) else np.False_


@action
def make_true(call: Call, facts: Text) -> None:
    """Bring some facts about in the true world, as an action's effects would, and let the agent know."""
    if pursuers_of(call):
        _phrases(call).make_true(call, facts)


@sense
def travel(call: Call, start: Target, end: Target) -> Number:
    """Metres of walking between two objects that have classes, in a crowd with goals; else in a straight line."""
    targets = call.world.targets
    metres = np.linalg.norm(targets.places(start, call.rows) - targets.places(end, call.rows), axis=1)
    for one, at in each_value(start) if pursuers_of(call) else ():
        for other, own in each_value(end[at]):
            if (walk := _phrases(call).travel(one, other)) is not None:
                metres[np.arange(len(call))[at][own]] = walk
    return np.where(np.isnan(metres), np.inf, metres)


def _phrases(call: Call) -> Phrases:
    return call.world.part(Blackboard).phrases[int(call.world.crowds[call.rows[0]])]
