"""Why a goal was given up or an action failed, for the inspector and the problem list alike."""

from collections.abc import Iterable
from typing import NamedTuple

from ..planning.task import FORMS, NONE, UNSURE, Aim, Form, Verdict
from ..thoughts import Topics
from .phrases import deed, statement


class Why(NamedTuple):
    reason: str  # a clause that follows a colon, whose subject is the person
    remedy: str = ""  # a sentence

    def __str__(self) -> str:
        return f"{self.reason}. {self.remedy}" if self.remedy else self.reason


def why_given_up(topics: Topics, verdict: int, cause: int, others: Iterable[int], belief: float | None = None) -> Why:
    """`others` are the goals that may have stood in the way, and `belief` is that in the cause's fact, if known."""
    if verdict == Verdict.TOO_HARD:
        return Why("found no plan before the search came to its limit", "Split it into smaller goals")
    if cause == NONE:
        return Why("knows of no action that brings it about", "Check that the objects that it needs have their classes")
    if verdict == Verdict.INHIBITED:
        return _inhibition(topics, cause, others)
    fact, form = divmod(cause, FORMS)
    if verdict == Verdict.CONFLICTED:
        reason = f"needs it to stay so that {_said(topics, cause)}, and every way on undoes that"
        return Why(reason, "Split it into goals that can be reached one after another")
    if form == Form.KNOWN or (form != Form.UNKNOWN and belief == UNSURE):
        reason = f"does not know whether {statement(topics.facts[fact])}, and has no way to find out"
        return Why(reason, "Put it in sight, or let the crowd know Everything")
    if form != Form.UNKNOWN and belief is not None and (belief > UNSURE) == (form == Form.TRUE):
        reason = f"cannot keep it so that {_said(topics, cause)} and have all else that it takes"
        return Why(reason, "Ask for less at once")
    lack = _said(topics, cause ^ 1) if form == Form.UNKNOWN else f"believes that {_said(topics, cause ^ 1)}"
    return Why(
        f"{lack}, and nothing it can do changes that", "Change how the scene starts, or add or free an object for it"
    )


def why_barred(topics: Topics, action: int) -> Why:
    """A goal was given up since the behavior of an action for it had failed."""
    reason = f"the behavior for “{deed(topics.actions[action])}” failed, and there is no other way"
    return Why(reason, "Check that people can get to its objects, and that those have room")


def why_failed(topics: Topics, cause: int) -> Why:
    if cause == NONE:
        return Why("the behavior that carries it out failed", "See the problem list, or the behavior on that frame")
    return Why(f"found that {_said(topics, cause ^ 1)}")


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
