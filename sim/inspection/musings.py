"""What an agent with goals is after at one time, and what it believes."""

import bisect
from typing import NamedTuple

from .beliefs import Belief
from .pursuits import Attempt, Goal, Outcome, Status
from .story import Story


class Musing(NamedTuple):
    goals: tuple[Goal, ...]  # the most important first
    attempt: Attempt | None  # that is under way. Its `outcome` is still to come
    beliefs: tuple[Belief, ...]  # the relevant first, and then those that changed last
    unlisted: int  # how many more beliefs have the words
    past: int  # how many entries of the history have begun


def musing_of(story: Story, time: float, words: str = "", most: int | None = None) -> Musing | None:
    """With at most so many beliefs, which have all of some words. None if the agent's crowd has no goals."""
    if (pursuits := story.pursuits) is None:
        return None
    step = int(story.recording.step_at(time))
    beliefs, unlisted = pursuits.beliefs.listed(step, pursuits.relevant(step), words, most)
    past = bisect.bisect_right(pursuits.history, step, key=lambda entry: entry.step)
    return Musing(tuple(pursuits.goals(step)), pursuits.attempt(step), tuple(beliefs), unlisted, past)


def told(entry: Attempt | Goal, frame: int) -> str:
    """An entry of the history as a sentence. `frame` is that on which the goal was settled, or the action ended."""
    if isinstance(entry, Goal):
        verb = "Gave up" if entry.status is Status.GIVEN_UP else "Reached"
        text = f"{verb} “{entry.name}” on frame {frame}"
    elif entry.outcome is Outcome.UNDER_WAY:
        text = "Is still under way when the person's time in the shot ends"
    else:
        text = f"{entry.outcome.name.capitalize()} on frame {frame}"
    return f"{text}: {entry.why.reason}" if entry.why else text
