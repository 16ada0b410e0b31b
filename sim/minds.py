"""What a Shot says of goals: the world that people reason about, and each crowd's mind."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .directions import Source, Thing
from .mind_settings import GoalSettings, MindSettings

# The names in the built-in classes that the simulation itself fills in, from the floor
PERSON, PLACE, THING, DOOR = "Person", "Place", "Thing", "Door"
AT, CONNECTED, JOINS = "at", "connected", "joins"  # at(Person or Thing, Place), (Place, Place), (Door, Place, Place)
# Those that it keeps right when any behavior takes a thing or puts it down: t.taken, h.empty, holds(p, t), grips(h, t)
# and took(p, t, l)
TAKEN, EMPTY, HOLDS, GRIPS, TOOK = "taken", "empty", "holds", "grips", "took"
GO_THROUGH, LOCKED = "go_through", "locked"  # the action and the property of a Door
HANDS = "left_hand", "right_hand"  # a Person's members
ME = "me"  # in a goal: whoever has it
EVERYWHERE = "Everywhere"  # the one place of a scene that has none
PURSUE = "pursue"  # the machine whose children carry out a person's actions


@dataclass(frozen=True)
class Classed:
    """An object that has a class. A Place's Thing is a zone: a flat mesh, a closed one, or an empty's size."""

    thing: Thing
    kind: str  # its class
    values: Mapping[str, bool] = field(default_factory=dict)  # of the properties that are not at their defaults
    parent: str = ""  # the name of the classed object that it is parented to, whose member it may be


@dataclass(frozen=True)
class Lore:
    sources: tuple[Source, ...] = ()  # the user's own classes and personalities, which go with the built-in ones
    objects: tuple[Classed, ...] = ()
    facts: tuple[Source, ...] = ()  # in the language of worlds: relations among them, and instances with no object


@dataclass(frozen=True)
class Wish:
    """One line of a crowd's goals."""

    name: str
    key: int  # lasting identity in its crowd, for its draws
    facts: str  # as in a precondition, with ME; or the name of a personality, which stands for its goals
    settings: GoalSettings = field(default_factory=GoalSettings)


@dataclass(frozen=True)
class Mind:
    wishes: tuple[Wish, ...]
    kind: str = PERSON  # the class of the crowd's people
    # Facts about ME that hold when one appears, as in a precondition, each with the share of people for whom they do
    starts: tuple[tuple[str, float], ...] = ()
    settings: MindSettings = field(default_factory=MindSettings)
