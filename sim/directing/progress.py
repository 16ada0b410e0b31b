"""The senses and actions by which a behavior knows who it is and how it is getting on."""

from ..behavior.runs import Call
from ..behavior.vocabulary import Target, Text, Truth, action, sense
from .targets import Sort, handles


@sense
def done(call: Call) -> Truth:
    """Whether all that this state began has ended, well or badly. What has no end of its own is not counted."""
    return call.world.pending[call.owner].take(call.rows) == 0


@sense
def failed(call: Call) -> Truth:
    """Whether something that this state began could not be done."""
    return call.world.failures[call.owner][call.rows]


@sense
def entering(call: Call) -> Truth:
    """True on the step on which the agent appears."""
    return call.world.entries[call.rows] == call.world.clock.step


@sense
def me(call: Call) -> Target:
    """The agent itself."""
    return handles(Sort.AGENT, call.rows)


@sense
def goal(call: Call) -> Target:
    """The agent's own spot in its crowd's goal."""
    return handles(Sort.GOAL, call.rows)


@sense
def home(call: Call) -> Target:
    """Where the agent appeared."""
    return handles(Sort.HOME, call.rows)


@sense
def stays(call: Call) -> Truth:
    """Whether the crowd's At the Goal is Stay."""
    return call.world.members["stays"][call.rows]


@action
def report(call: Call, cause: Text) -> None:
    """Count the agent in a line of the simulation's report: '3 people did not do "Sit", as' and then the cause."""
    call.world.reports.note(call.owner, call.rows, "NOT_DONE", cause)


@action
def withdraw(call: Call) -> None:
    """Take the agent out of this behavior's lines of the report: it has done it after all."""
    call.world.reports.clear(call.owner, call.rows)
