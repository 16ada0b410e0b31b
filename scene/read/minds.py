"""Goals and classed objects as the simulation takes them, and all that they depend on."""

from collections import Counter
from collections.abc import Mapping

import bpy

from ...sim.behavior.syntax import BehaviorError
from ...sim.directions import Source, Thing
from ...sim.errors import FootfallError
from ...sim.mind_settings import GoalSettings, MindSettings
from ...sim.minds import Classed, Lore, Mind, Wish
from ..properties.generated import read_settings
from ..properties.lists import Entry
from .classes import class_machines, class_mistake, classed_in, classes, has_goals, signatures
from .digests import Digests
from .mentions import called, facts_of
from .named import class_strings, enabled
from .sources import CLASS_SUFFIX, WORLD_SUFFIX, needs_of, read_sources

RELATIONS = "the relations of "  # before an object's name, that of the Source that holds them


def read_mind(crowd: Entry) -> Mind | None:
    if not has_goals(crowd):
        return None
    wishes = tuple(
        Wish(goal.name, goal.key, facts_of(goal), read_settings(GoalSettings, goal)) for goal in enabled(crowd.goals)
    )
    starts = tuple((facts_of(start), start.share) for start in crowd.mind.starts if start.facts.strip())
    return Mind(wishes, crowd.mind.kind, starts, read_settings(MindSettings, crowd.mind))


def read_lore(scene: bpy.types.Scene, things: Mapping[int, Thing]) -> Lore:
    """`things` are those of a reading."""
    if mistake := class_mistake():
        raise BehaviorError(mistake.where, mistake.cause)
    classed = classed_in(scene)
    among = set(classed)
    for name, count in Counter(thing.name for thing in classed).items():
        if count > 1:
            raise FootfallError(f'{count} objects with a class are named "{name}", from different files: rename one')
    for thing in classed:
        for flaw in flaws_of(thing, among):
            raise FootfallError(flaw)
    objects = tuple(
        Classed(things[thing.session_uid], thing.footfall_class, values_of(thing), parent_of(thing))
        for thing in classed
    )
    relations = [Source(RELATIONS + thing.name, text) for thing in classed if (text := _relations_text(thing))]
    return Lore(read_sources(CLASS_SUFFIX), objects, (*relations, *read_sources(WORLD_SUFFIX)))


def values_of(thing: bpy.types.Object) -> dict[str, bool]:
    """Those that differ from its class's. What is left from another class is passed over."""
    defaults = kind.properties if (kind := classes().kinds.get(thing.footfall_class)) else {}
    return {one.name: one.value for one in thing.footfall_values if defaults.get(one.name, one.value) != one.value}


def parent_of(thing: bpy.types.Object) -> str:
    return thing.parent.name if thing.parent and thing.parent.footfall_class else ""


def flaws_of(thing: bpy.types.Object, classed: set[bpy.types.Object]) -> list[str]:
    """Of its class and its relations. `classed` are the scene's objects that have a class."""
    if thing.footfall_class not in classes().kinds:
        remedy = "pick another, or add the text that does"
        return [f'"{thing.name}" has the class "{thing.footfall_class}", which no text defines: {remedy}']
    return [
        f'The relation "{relation.name}" of "{thing.name}" {flaw}'
        for relation in thing.footfall_relations
        if (flaw := _flaw_in(relation, classed))
    ]


def lore_digest(scene: bpy.types.Scene, digests: Digests) -> list:
    """A Recording knows the objects by their names."""
    try:
        machines = needs_of(class_machines()).digest
    except FootfallError:
        machines = ""
    objects = [
        (thing.name, thing.footfall_class, values_of(thing), parent_of(thing), _relations_text(thing))
        for thing in classed_in(scene)
    ]
    shapes = [digests.places.get(thing.session_uid) for thing in classed_in(scene)]
    strings = class_strings()
    markers = sorted((one.name, one.frame) for one in scene.timeline_markers if one.name in strings)
    texts = [source.text for suffix in (CLASS_SUFFIX, WORLD_SUFFIX) for source in read_sources(suffix)]
    return [objects, shapes, texts, machines, markers]


def _flaw_in(relation: Entry, classed: set[bpy.types.Object]) -> str:
    others, known = [other.object for other in relation.others], classes()
    for other in others:
        if other is None:
            return "lacks an object: pick one, or remove the relation"
        if other.footfall_class not in known.kinds:
            return f'names "{other.name}", which has no class: give it one, or pick another'
        if other not in classed:
            return f'names "{other.name}", which is not in the scene: pick another'
    given = [thing.footfall_class for thing in (relation.id_data, *others)]
    taken = [kinds for name, kinds in signatures() if name == relation.name and len(kinds) == len(given)]
    if any(all(map(known.is_a, given, kinds)) for kinds in taken):
        return ""
    if not taken:
        return "is in no class text: remove it"
    return f"is between {' and '.join(taken[0])}, not {' and '.join(given)}: pick another object, or remove it"


def _relations_text(thing: bpy.types.Object) -> str:
    def arguments(relation: Entry) -> str:
        return ", ".join(called(one.name) for one in (thing, *(other.object for other in relation.others)) if one)

    return "".join(f"{relation.name}({arguments(relation)});\n" for relation in thing.footfall_relations)
