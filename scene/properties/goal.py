"""A crowd's goals, the facts that its people start with, and how they reason."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from ...sim.mind_settings import GoalSettings, MindSettings
from ...sim.minds import PERSON
from ..read.classes import heirs_of
from ..read.mentions import note_mentions
from .generated import EDITABLE, properties_for
from .lists import Entry


def _facts_changed(entry: Entry, context: bpy.types.Context) -> None:
    note_mentions(entry)
    entry.id_data.update_tag()


def _people(mind: Entry, context: bpy.types.Context, typed: str) -> list[tuple[str, str]]:
    return [(kind.name, kind.description) for kind in heirs_of(PERSON)]


class FootfallMention(bpy.types.PropertyGroup):
    """An object that some facts call by this name, which it may have lost since."""

    __annotations__ = {"name": StringProperty(name="Name"), "object": PointerProperty(type=bpy.types.Object)}


def _facts(description: str) -> dict[str, object]:
    return {
        "facts": StringProperty(
            name="Facts", description=description, options={"TEXTEDIT_UPDATE"}, update=_facts_changed
        ),
        "mentions": CollectionProperty(type=FootfallMention, options={"HIDDEN"}),
    }


class FootfallGoal(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the goal in the list and in messages"),
        "key": IntProperty(name="Key", description="Lasting identity of the goal in its list", options={"HIDDEN"}),
        "enabled": BoolProperty(name="Enabled", description="People have this goal", default=True, **EDITABLE),
        **_facts("What is wanted, as in: holds(me, Glass), Glass.full. Or the name of a personality"),
        **properties_for(GoalSettings),
    }


class FootfallStart(bpy.types.PropertyGroup):
    __annotations__ = {
        **_facts("What is so of a person who appears, as in: me.has_ticket, !me.thirsty"),
        "share": FloatProperty(
            name="Share",
            description="Share of the crowd's people of whom it is so",
            default=1,
            min=0,
            max=1,
            subtype="FACTOR",
            **EDITABLE,
        ),
    }


class FootfallMind(bpy.types.PropertyGroup):
    __annotations__ = {
        "kind": StringProperty(
            name="Class",
            description="Class of the crowd's people: Person, or one of yours that inherits it",
            default=PERSON,
            search=_people,
            search_options={"SORT"},
            **EDITABLE,
        ),
        **properties_for(MindSettings),
        "starts": CollectionProperty(type=FootfallStart),
        "active_start": IntProperty(name="Active Starting Fact", min=0, options=set()),
    }


GOAL_CLASSES = (FootfallMention, FootfallGoal, FootfallStart, FootfallMind)
