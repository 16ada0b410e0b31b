"""Gives objects classes, properties and relations, and makes places."""

from collections.abc import Iterable, Sequence

import bpy
import numpy as np

from ..sim.bcool.classes import Kind
from ..sim.behavior.definitions import unknown
from ..sim.behavior.syntax import Where
from ..sim.errors import FootfallError
from ..sim.minds import AT, CONNECTED, JOINS, PERSON, PLACE
from .informing import told, wholes_of
from .jobs import Outcome
from .objects import add_outline, add_spot, add_wire_box, cursor_of
from .properties.generated import copy_list
from .properties.marks import mark_of
from .read.classes import classes, heirs_of, signatures
from .units import metres_per_unit

SHAPES = (
    ("AREA", "Area", "A flat mesh: the floor under it is the place"),
    ("BOX", "Box", "A closed mesh: the floor inside it is the place"),
    ("SPOT", "Circle", "An empty: the floor within its size is the place"),
)
PLACE_SIZE = (4.0, 4.0, 2.0)  # m
FLAT = 0.1  # m of height under which a mesh may be the ground itself


def givable() -> list[Kind]:
    """People are a crowd's, and so are their hands."""
    people = heirs_of(PERSON)
    parts = {part for person in people for part in person.members.values()}
    return [kind for kind in classes().kinds.values() if kind not in people and kind.name not in parts]


def kind_named(name: str, among: Iterable[Kind]) -> Kind:
    kinds = {kind.name: kind for kind in among}
    if name not in kinds:
        raise FootfallError(unknown(name, Where(), "class", kinds).cause.replace("there", "There", 1))
    return kinds[name]


def give_class(scene: bpy.types.Scene, targets: Sequence[bpy.types.ID], name: str) -> Outcome:
    if any(kind.name == name for kind in heirs_of(PERSON)):
        raise FootfallError(f'"{name}" is a class of people: give it to a crowd, under Goals > People')
    kind, things = kind_named(name, classes().kinds.values()), wholes_of(targets, keeps_slots=True)
    for thing in things:
        thing.footfall_class = name
    outcome = f"Gave the class {name} to {told(things)}"
    if boxes := [thing for thing in things if PLACE in kind.ancestors and _is_bare_box(scene, thing)]:
        for box in boxes:
            box.display_type, box.hide_render, box.show_name = "WIRE", True, True
        outcome += f", and took {told(boxes)} out of renders"
    return Outcome(outcome)


def clear_class(targets: Sequence[bpy.types.ID]) -> Outcome:
    things = wholes_of(targets, keeps_slots=True)
    for thing in things:
        thing.footfall_class = ""
        thing.footfall_values.clear()
        thing.footfall_relations.clear()
    return Outcome(f"Cleared the class of {told(things)}")


def copy_class(scene: bpy.types.Scene, source: bpy.types.Object, targets: Sequence[bpy.types.ID]) -> Outcome:
    if not (others := [thing for thing in targets if thing != source]):
        raise FootfallError(f'Only "{source.name}" is selected: select the others too, and it last')
    outcome = give_class(scene, others, source.footfall_class)
    for thing in wholes_of(others, keeps_slots=True):
        copy_list(source.footfall_relations, thing.footfall_relations)
        copy_list(source.footfall_values, thing.footfall_values)
    return outcome


def set_property(targets: Sequence[bpy.types.ID], name: str, value: bool) -> None:
    """Of those whose class has it."""
    things, kinds = wholes_of(targets, keeps_slots=True), classes().kinds
    having = [one for one in things if one.footfall_class in kinds and name in kinds[one.footfall_class].properties]
    if not having:
        raise FootfallError(f'No class of {told(things)} has the property "{name}": name one that Classes lists')
    for thing in having:
        entry = thing.footfall_values.get(name) or thing.footfall_values.add()
        entry.name, entry.value = name, value


def relations_for(kind: Kind) -> dict[str, tuple[str, ...]]:
    """The classes of the other objects of each relation that an object can begin, and that is not the floor's."""
    objects = {one.name for one in givable()}
    return {
        name: kinds[1:]
        for name, kinds in signatures()
        if name not in (AT, CONNECTED, JOINS) and kinds and kinds[0] in kind.ancestors and objects.issuperset(kinds)
    }


def add_relation(thing: bpy.types.Object, name: str, others: Sequence[bpy.types.Object]) -> Outcome:
    """Those of `others` that are missing are left to be picked."""
    wholes_of([thing], keeps_slots=True)  # refuses a linked one
    relations = relations_for(kind) if (kind := classes().kinds.get(thing.footfall_class)) else {}
    if name not in relations:
        remedy = f"use one of {', '.join(relations)}" if relations else "give it a class that has one, such as CutKey"
        raise FootfallError(f'"{thing.name}" can begin no relation "{name}": {remedy}')
    relation = thing.footfall_relations.add()
    relation.name = name
    for index in range(len(relations[name])):
        relation.others.add().object = others[index] if index < len(others) else None
    thing.update_tag()
    return Outcome(f'Gave "{thing.name}" the relation {name}')


def add_place(scene: bpy.types.Scene, name: str, shape: str) -> bpy.types.Object:
    """At the 3D cursor. It does not render."""
    name, cursor = name or "Room", cursor_of(scene)
    if shape == "AREA":
        place = add_outline(scene, name, cursor, PLACE_SIZE[0])
    elif shape == "BOX":
        place = add_wire_box(scene, name, cursor + np.array([0, 0, PLACE_SIZE[2] / 2 - FLAT]), PLACE_SIZE)
    else:
        place = add_spot(scene, name, cursor, PLACE_SIZE[0] / 2)
    place.footfall_class = PLACE
    return place


def _is_bare_box(scene: bpy.types.Scene, thing: bpy.types.Object) -> bool:
    """Whether it was made only to mark a place, and would be a surprise in a render."""
    if thing.type != "MESH" or thing.hide_render or mark_of(scene, thing) in ("FLOOR", "OBSTACLE"):
        return False
    heights = (np.array(thing.bound_box) @ np.array(thing.matrix_world)[2, :3]) * metres_per_unit(scene)
    return bool(np.ptp(heights) > FLAT) and not any(slot.material for slot in thing.material_slots)
