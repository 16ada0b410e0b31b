"""Adds acts to a crowd's list, and orders and removes them."""

import bpy
import numpy as np
from mathutils import Vector

from ..sim.act_settings import KIND_DEFAULTS, KINDS
from ..sim.errors import FootfallError
from .jobs import Outcome
from .properties.act import OBJECTS, can_be_named, objects_of
from .properties.lists import Entry, free_name
from .read.roster import acted_on, ancestors, places_of
from .selection import rig_moving
from .units import metres_per_unit

LOOK_MARGIN = 6.0  # m by which the range of a new look goes beyond the way of its crowd
LABELS = {kind: label for kind, label, _ in KINDS}


def active_act(crowd: Entry | None) -> Entry | None:
    return crowd.acts[crowd.active_act] if crowd and crowd.active_act < len(crowd.acts) else None


def selected_for(context: bpy.types.Context, kind: str) -> list[bpy.types.Object]:
    """The objects for a new act: the selected ones, the active one last. With none, people look at the camera.

    What is still selected from an earlier step is left out: characters, and the seats or props of other kinds.
    """
    settings = context.scene.footfall
    rigs = {entry.armature for entry in settings.characters if entry.armature}
    taken = acted_on(context.scene, tuple({"CARRY", "SIT"} - {kind}))
    things = [thing for thing in context.selected_objects if can_be_named(thing) and rig_moving(thing) not in rigs]
    things = [thing for thing in things if taken.isdisjoint((thing, *ancestors(thing)))]
    if kind in ("CARRY", "SIT"):
        places = places_of(context.scene)
        things = [thing for thing in things if thing.type not in ("CAMERA", "LIGHT") and thing not in places]
    if kind == "LOOK" and not things and context.scene.camera:
        return [context.scene.camera]
    return sorted(things, key=lambda thing: thing == context.object)


def add_act(crowd: Entry, kind: str, things: list[bpy.types.Object], collection_name: str, cue: str) -> Outcome:
    """Several props or seats are gathered in a new collection, which no scene shows."""
    collection = bpy.data.collections.get(collection_name)
    if collection_name and collection is None:
        raise FootfallError(f'There is no collection named "{collection_name}": name one that holds props or seats')
    name, act = free_name(LABELS[kind], crowd.acts), crowd.acts.add()
    act.name, act.key, act.kind, act.cue, act.collection = name, crowd.next_act_key, kind, cue or act.cue, collection
    crowd.next_act_key, crowd.active_act = crowd.next_act_key + 1, len(crowd.acts) - 1
    for setting, value in KIND_DEFAULTS.get(kind, {}).items():
        setattr(act, setting, value)
    if kind not in OBJECTS:
        return Outcome(f'Added "{name}" to "{crowd.name}"')
    noun, takes_many = OBJECTS[kind]
    if takes_many and len(things) > 1:
        act.collection = bpy.data.collections.new(f"{noun.title()}s")
        for thing in things:
            act.collection.objects.link(thing)
    elif things:
        act.target = things[-1]
    if kind == "LOOK" and act.target and crowd.source and crowd.goal:
        act.within = max(act.within, round(_from_the_way(act.target, crowd) + LOOK_MARGIN))
    named = objects_of(act)
    which = f', with the {noun} "{named[0].name}"' if len(named) == 1 else f", with {len(named)} {noun}s"
    return Outcome(f'Added "{name}" to "{crowd.name}"' + (which if named else f": pick its {noun}"))


def _from_the_way(thing: bpy.types.Object, crowd: Entry) -> float:
    """m from an object to the straight line between a crowd's source and its goal."""
    bpy.context.view_layer.update()
    point, start, end = (
        one.matrix_world @ Vector(np.mean(one.bound_box, axis=0)) for one in (thing, crowd.source, crowd.goal)
    )
    share = (point - start).dot(end - start) / max((end - start).length_squared, 1e-12)
    return (point - start.lerp(end, min(max(share, 0), 1))).length * metres_per_unit(crowd.id_data)


def remove_act(crowd: Entry) -> None:
    crowd.acts.remove(crowd.active_act)
    crowd.active_act = min(crowd.active_act, len(crowd.acts) - 1)
    crowd.id_data.update_tag()


def move_act(crowd: Entry, step: int) -> None:
    place = min(max(crowd.active_act + step, 0), len(crowd.acts) - 1)
    crowd.acts.move(crowd.active_act, place)
    crowd.active_act = place
    crowd.id_data.update_tag()
