"""Hand-made Thoughts: the second person of a Recording looks for a glass, and loses it to someone else."""

import dataclasses

import numpy as np

from footfall.sim.planning.task import FORMS, NONE, Aim, Form, Verdict
from footfall.sim.recording import AGENT, Recording
from footfall.sim.thoughts import BELIEF, THOUGHT, Event, Heard, Thoughts, Topics

FACTS = ("at(me, Hall)", "at(Glass, Kitchen)", "Glass.taken", "holds(me, Glass)", "Tap.shut", "Lamp.lit")
IN_HALL, THERE, TAKEN, HELD, SHUT, LIT = range(len(FACTS))
LOOK, TAKE, CLOSE = range(3)
DRINK, TIDY, DARK, OTHERS = range(4)


def literal(fact, form=Form.TRUE):
    return FORMS * fact + form


TOPICS = Topics(
    FACTS,
    ("action(Glass.look_for, me, Kitchen)", "action(Glass.take, me, me.right_hand)", "action(Tap.close, me)"),
    (
        ("Drink", Aim.REALIZE, "holds(me, Glass)"),
        ("Tidy", Aim.MAINTAIN, "Tap.shut"),
        ("Dark", Aim.AVOID, "Lamp.lit"),
        ("Others", Aim.REALIZE, "at(me, Hall)"),
    ),
    (1, 0.5, 0.5, 0, 1, 0),
    10.0,
    ((), (literal(THERE, Form.KNOWN), literal(THERE), literal(TAKEN, Form.FALSE)), (literal(SHUT, Form.FALSE),)),
    ((literal(HELD),), (literal(SHUT),), (literal(LIT),), (literal(IN_HALL),)),
    (IN_HALL, HELD),
)


def thought(step, event, goal, action=NONE, cause=NONE, verdict=Verdict.CONTENT, value=0, agent=1):
    return agent, step, event, verdict, goal, action, cause, value


def belief(step, fact, value, heard, is_watched=False, agent=1):
    return agent, step, fact, value, heard, is_watched


THOUGHTS = (
    thought(0, Event.WANTED, OTHERS, value=0.2, agent=0),
    thought(-5, Event.WANTED, DRINK, value=0.8),
    thought(-5, Event.WANTED, TIDY, value=0.4),
    thought(-5, Event.WANTED, DARK, value=0.9),
    thought(-5, Event.REACHED, TIDY),
    thought(10, Event.CHOSE, DRINK, LOOK, verdict=Verdict.SELECTED, value=0.75),
    thought(30, Event.SUCCEEDED, DRINK, LOOK),
    thought(30, Event.CHOSE, DRINK, TAKE, verdict=Verdict.PLANNED, value=3.5),
    thought(50, Event.FAILED, DRINK, TAKE, literal(TAKEN, Form.FALSE)),
    thought(50, Event.GAVE_UP, DRINK, cause=literal(TAKEN, Form.FALSE), verdict=Verdict.UNREACHABLE),
    thought(70, Event.CHOSE, TIDY, CLOSE, verdict=Verdict.SELECTED, value=0.4),
    thought(90, Event.SUCCEEDED, TIDY, CLOSE),
    thought(90, Event.REACHED, TIDY),
)
BELIEFS = (
    belief(3, LIT, 1, Heard.SEEN, agent=0),
    belief(-5, IN_HALL, 1, Heard.START, True),
    belief(20, IN_HALL, 0, Heard.DONE, True),
    belief(30, THERE, 1, Heard.SEEN),
    belief(30, TAKEN, 0, Heard.SEEN),
    belief(50, TAKEN, 1, Heard.DONE),
    belief(70, SHUT, 0.1, Heard.TOLD),
    belief(90, SHUT, 1, Heard.DONE, True),
)


def thoughts_of(thoughts=THOUGHTS, beliefs=BELIEFS, topics=TOPICS, key=0):
    return Thoughts({key: topics}, np.array(list(thoughts), THOUGHT), np.array(list(beliefs), BELIEF))


def pondering(recording=None, **parts):
    """By default, two who stand for a minute at ten samples a second."""
    if recording is None:
        agents = np.zeros(2, AGENT)
        agents["ordinal"], agents["last"], agents["height"], agents["radius"] = [0, 1], 600, 1.7, 0.25
        tracks = np.zeros((601, 2, 3), np.float32), np.zeros((601, 2), np.float32)
        recording = Recording(10, np.zeros(3), *tracks, agents, {0: "Guests"})
    return dataclasses.replace(recording, thoughts=thoughts_of(**parts))
