"""Adds goals and starting facts to a crowd, and offers those that suit the scene."""

import re
from typing import NamedTuple

import bpy

from ..sim.mind_settings import AVOID, REALIZE
from ..sim.minds import AT, ME, PLACE
from .properties.fields import title_of
from .properties.lists import Entry, free_name
from .read.classes import classed_in, classes, of_class
from .read.mentions import called


class Ready(NamedTuple):
    """A goal that needs no typing."""

    name: str
    facts: str
    about: str
    aim: str = REALIZE


# With the built-in class that the scene must have
_READY = (
    ("Glass", Ready("Have a Full Glass", "holds(me, Glass), Glass.full", "Find a glass, and fill it at a tap")),
    ("Glass", Ready("Drink", "!me.thirsty", "Find a glass, fill it at a tap, and drink")),
    ("TicketCounter", Ready("Have a Ticket", "me.has_ticket", "Line up for a ticket")),
    ("Counter", Ready("Be Served", "me.served", "Line up at a counter")),
    ("Seat", Ready("Sit", "!me.tired", "Find a seat, and rest on it")),
)


def active_goal(crowd: Entry | None) -> Entry | None:
    return crowd.goals[crowd.active_goal] if crowd and crowd.active_goal < len(crowd.goals) else None


def add_goal(crowd: Entry, name: str, facts: str) -> Entry:
    name = name or (title_of(facts) if facts in classes().personalities else facts) or "Goal"
    name, entry = free_name(name, crowd.goals), crowd.goals.add()
    entry.name, entry.key, entry.facts = name, crowd.next_goal_key, facts
    crowd.next_goal_key, crowd.active_goal = crowd.next_goal_key + 1, len(crowd.goals) - 1
    return entry


def add_start(crowd: Entry, facts: str, share: float) -> None:
    entry = crowd.mind.starts.add()
    entry.facts, entry.share, crowd.mind.active_start = facts, share, len(crowd.mind.starts) - 1


def ready_goals(scene: bpy.types.Scene) -> dict[str, list[Ready]]:
    """By topic."""
    things = classed_in(scene)
    carried = sorted({thing.footfall_class for thing in of_class(things, "Carriable")})
    places = [(thing.name, f"{AT}({ME}, {called(thing.name)})") for thing in of_class(things, PLACE)]
    return {
        "Things": [ready for kind, ready in _READY if of_class(things, kind)]
        + [Ready(f"Have {_one(kind)}", f"holds(me, {kind})", "Find one, and take it") for kind in carried],
        "Places": [Ready(f"Be in {name}", facts, "Go there once") for name, facts in places]
        + [
            Ready(f"Keep out of {name}", facts, "Go there only for a more important goal", AVOID)
            for name, facts in places
        ],
        "Personalities": [
            Ready(title_of(name), name, one.description) for name, one in classes().personalities.items()
        ],
    }


def ready_starts(crowd: Entry) -> dict[str, str]:
    """By its label, the opposite of each default of the crowd's class."""
    properties = kind.properties if (kind := classes().kinds.get(crowd.mind.kind)) else {}
    return {f"{'Not ' * is_so}{title_of(name)}": f"{'!' * is_so}{ME}.{name}" for name, is_so in properties.items()}


def _one(kind: str) -> str:
    return f"{'an' if kind[0] in 'AEIOU' else 'a'} {re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', kind)}"
