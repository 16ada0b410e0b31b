"""Why a goal was given up or an action failed, for the inspector and the problem list alike."""

from collections.abc import Iterable
from typing import NamedTuple

from ..minds import TAKEN
from ..planning.task import FORMS, NONE, UNSURE, Aim, Form, Verdict, names_in
from ..thoughts import Topics
from .phrases import deed, located_in, statement


class Why(NamedTuple):
    reason: str  # a clause that follows a colon, whose subject is the person
    remedy: str = ""  # a sentence

    def __str__(self) -> str:
        return f"{self.reason}. {self.remedy}" if self.remedy else self.reason


def why_given_up(
    topics: Topics, verdict: int, cause: int, action: int, others: Iterable[int], belief: float | None = None
) -> Why:
    """`others` are the goals that may have stood in the way, and `belief` is that in the cause's fact, if known."""
    if verdict == Verdict.TOO_HARD:
        return Why("found no plan before the search came to its limit", "Split it into smaller goals")
    if cause == NONE and action != NONE:
        reason = f"cannot “{deed(topics.actions[action])}” for now, as its context check or its cost rules that out"
        return Why(reason, "For a seat or a counter, that is a lack of room: add more")
    if cause == NONE:
        return Why("knows of no action that brings it about", "Check that the objects that it needs have their classes")
    if verdict == Verdict.INHIBITED:
        return _inhibition(topics, cause, others)
    fact, form = divmod(cause, FORMS)
    if verdict == Verdict.CONFLICTED:
        reason = f"cannot have it so that {_said(topics, cause)} together with all else that it takes"
        return Why(reason, "Ask for less at once, or add an object that helps, such as a Surface to put things on")
    if thing := _lost(topics.facts[fact], form, action):
        return Why(f"has found {thing} in no place that it can get to", "Someone may have it: add another")
    if form == Form.KNOWN or (form != Form.UNKNOWN and belief == UNSURE):
        reason = f"does not know whether {statement(topics.facts[fact])}, and has no way to find out"
        return Why(reason, "Put it in sight, or let the crowd know Everything")
    lack = _said(topics, cause ^ 1) if form == Form.UNKNOWN else f"believes that {_said(topics, cause ^ 1)}"
    lead = "" if action == NONE else f"cannot “{deed(topics.actions[action])}”: "
    remedy = "Change how the scene starts, or add or free an object for it"
    return Why(f"{lead}{lack}, and nothing it can do changes that", remedy)


def why_barred(topics: Topics, action: int) -> Why:
    """A goal was given up since the behavior of an action for it had failed."""
    reason = f"“{deed(topics.actions[action])}” came to nothing, and there is no other way"
    return Why(reason, "Check that people can get to its objects, and that others do not keep or fill those")


def why_failed(topics: Topics, cause: int) -> Why:
    if cause == NONE:
        return Why("the behavior that carries it out failed", "See the problem list, or the behavior on that frame")
    return Why(f"found that {_said(topics, cause ^ 1)}")


def _lost(fact: str, form: int, action: int) -> str:
    """The thing that has been searched for in vain, if the cause says that."""
    if form == Form.KNOWN and fact.endswith(f".{TAKEN}"):
        return names_in(fact.removesuffix(f".{TAKEN}"))[0]
    return located_in(fact) if form == Form.TRUE and action != NONE else ""


def _inhibition(topics: Topics, cause: int, others: Iterable[int]) -> Why:
    against = {Aim.AVOID: cause, Aim.MAINTAIN: cause ^ 1, Aim.REALIZE: NONE}
    names = [f"“{topics.goals[one][0]}”" for one in others if against[Aim(topics.goals[one][1])] in topics.wants[one]]
    rival = " and ".join(names) or "another goal"
    reason = f"could get there only if {_said(topics, cause)}, which goes against {rival}"
    return Why(reason, "Make this goal the more important, or give it another way")


def _said(topics: Topics, literal: int) -> str:
    fact, form = divmod(literal, FORMS)
    if form >= Form.KNOWN:
        return (
            f"the person {'knows' if form == Form.KNOWN else 'does not know'} whether {statement(topics.facts[fact])}"
        )
    return statement(topics.facts[fact], form == Form.TRUE)
