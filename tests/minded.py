"""Shots whose people have goals, for tests that need no Blender. tests/housed.py has a flat and objects for them."""

import dataclasses

from crowding import crowd, spot_place
from housed import FLAT, ROOMS, set_up

from footfall.sim.directions import WALK, Source
from footfall.sim.mind_settings import REALIZE, GoalSettings, MindSettings
from footfall.sim.minds import PERSON, Mind, Wish
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish
from footfall.sim.run import simulate
from footfall.sim.thoughts import Event

HALL = spot_place(0, 2)


def wish(facts, importance=0.5, aim=REALIZE, name="", share=1.0):
    """Unless it has a name, it is called by its facts."""
    return Wish(name or facts, 0, facts, GoalSettings(aim=aim, importance=importance, share=share))


def mind(*wishes, kind=PERSON, starts=(), **settings):
    """A wish may be only its facts. Each is keyed by its place."""
    whole = [wish(one) if isinstance(one, str) else one for one in wishes]
    keyed = tuple(dataclasses.replace(one, key=key) for key, one in enumerate(whole))
    return Mind(keyed, kind, tuple(starts), MindSettings(**settings))


def people(mind, *behaviors, source=HALL, goal=None, count=1, arrival="STAY", **settings):
    """A crowd that has Walk. Its goal is its source, unless one is given."""
    made = crowd(source, goal or source, count=count, arrival=arrival, **settings)
    return dataclasses.replace(made, behaviors=(WALK, *behaviors), mind=mind)


def shot_of(*crowds, objects=ROOMS, ground=FLAT, classes="", facts="", machines="", seconds=30, **fields):
    """A Shot and its floors. `classes`, `facts` and `machines` are texts, and `fields` are more of the Shot's."""
    shot, floor = set_up(ground, *objects, crowds=crowds, text=classes, facts=facts, seconds=seconds)
    return dataclasses.replace(shot, sources=(Source("Machines", machines),), **fields), {ADULT.name: floor}


def pursued(*crowds, **given):
    """The Recording of what `shot_of` makes."""
    return finish(simulate(*shot_of(*crowds, **given)))


def thoughts_of(recording, event, agent=0):
    """For each of an agent's thoughts of one Event: seconds, and its action's text, or else its goal's name."""
    rows, topics = recording.thoughts.thoughts, recording.thoughts.topics[int(recording.agents["crowd"][agent])]
    return [
        (
            row["step"] / recording.rate,
            topics.actions[row["action"]] if row["action"] >= 0 else topics.goals[row["goal"]][0],
        )
        for row in rows[(rows["agent"] == agent) & (rows["event"] == event)]
    ]


def actions_of(recording, event=Event.SUCCEEDED, agent=0):
    """Their names, in order."""
    return [text.split(",")[0].rstrip(")").rpartition(".")[2] for _, text in thoughts_of(recording, event, agent)]


def reachers(recording):
    """The agents who have reached a goal."""
    rows = recording.thoughts.thoughts
    return sorted(set(rows["agent"][rows["event"] == Event.REACHED].tolist()))
