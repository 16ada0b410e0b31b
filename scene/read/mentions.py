"""Typed facts follow the objects that they name through renames."""

import re

import bpy

from ...sim.behavior.parsing import unquoted
from ...sim.behavior.writing import quoted
from ...sim.minds import ME
from ..properties.lists import Entry
from .classes import classes

# Of these, an instance is one that is neither a member nor a call
_NAME = re.compile(r"""(?P<member>\.\s*)?(?P<name>"(?:[^"\\]|\\.)*"|\w+)(?P<call>\s*\()?""")


def note_mentions(entry: Entry) -> None:
    """Of a goal or a starting fact. A class's name is left to mean the class, whatever an object is called."""
    things, names = entry.id_data.objects, dict.fromkeys(map(_instance_in, _NAME.finditer(entry.facts)))
    named = [(name, things[name]) for name in names if name in things and things[name].footfall_class]
    if named != [(mention.name, mention.object) for mention in entry.mentions]:
        entry.mentions.clear()
        for name, thing in named:
            mention = entry.mentions.add()
            mention.name, mention.object = name, thing


def facts_of(entry: Entry) -> str:
    """With the names that its objects have now."""
    renamed = {one.name: one.object.name for one in entry.mentions if one.object and one.object.name != one.name}

    def spelled(found: re.Match[str]) -> str:
        return called(new) if (new := renamed.get(_instance_in(found))) else found[0]

    return _NAME.sub(spelled, entry.facts) if renamed else entry.facts


def follow_renames(scene: bpy.types.Scene) -> None:
    for entry in (one for crowd in scene.footfall.crowds if crowd.goals for one in (*crowd.goals, *crowd.mind.starts)):
        if (facts := facts_of(entry)) != entry.facts:
            entry.facts = facts
        note_mentions(entry)


def called(name: str) -> str:
    """An object's name in facts."""
    return name if name.isidentifier() and name not in classes().kinds else quoted(name)


def _instance_in(found: re.Match[str]) -> str:
    word = found["name"]
    if found["member"] or found["call"] or word in (ME, *classes().kinds, *classes().personalities):
        return ""
    return unquoted(word) if word.startswith('"') else word
