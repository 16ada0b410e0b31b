"""Marks objects as informed, and gives them offers and slots."""

from collections.abc import Sequence

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..sim.behavior.syntax import Name
from ..sim.errors import FootfallError
from .jobs import Outcome
from .objects import add_object, cursor_of, select_only
from .properties.informed import set_offer
from .properties.values import copy_values
from .read.informed import is_slot
from .read.named import can_be_named, objects_in
from .read.roster import ancestors
from .read.sources import library
from .units import metres_per_unit

PLACE = "place"
NEAR = 3.0  # m from an object's bounds within which a slot is put at the 3D cursor
GAP = 0.6  # m in front of it at which one is put otherwise
SLOT_SIZE = 0.3  # m


def mark_as(things: Sequence[bpy.types.Object], kind: str) -> Outcome:
    things = wholes_of(things)
    for thing in things:
        thing.footfall_kind = kind
    return Outcome(f"{'Unmarked' if kind == 'NONE' else 'Marked'} {told(things)}")


def offerable() -> list[str]:
    """The machines that take a slot."""
    machines, names = library(), []
    for name, machine in machines.machines.items():
        try:
            names += [name] * (not machine.is_pattern and PLACE in machines.definition(Name(name)).parameters)
        except FootfallError:  # a broken one cannot be offered
            continue
    return names


def offer_at(things: Sequence[bpy.types.Object], machine: str) -> Outcome:
    if machine not in offerable():
        raise FootfallError(f'"{machine}" cannot be offered: pick a machine that has a parameter "{PLACE}"')
    if not (things := [thing for thing in wholes_of(things) if thing.footfall_kind != "NONE"]):
        raise FootfallError("Nothing that is selected is marked: pick a kind first")
    for thing in things:
        set_offer(thing, machine)
    return Outcome(f'Gave "{machine}" to {told(things)}')


def copy_marking(source: bpy.types.Object, things: Sequence[bpy.types.Object]) -> Outcome:
    if not (things := [thing for thing in wholes_of(things) if thing != source]):
        raise FootfallError(f'Only "{source.name}" is selected: select the others too, and it last')
    for thing in things:
        thing.footfall_kind, thing.footfall_slots = source.footfall_kind, source.footfall_slots
        set_offer(thing, source.footfall_offer.machine)
        copy_values(source.footfall_offer, thing.footfall_offer)
    return Outcome(f'Marked {told(things)} as "{source.name}" is')


def add_slot(context: bpy.types.Context, thing: bpy.types.Object) -> Outcome:
    """It faces the object, but on a seat as the object does."""
    context.view_layer.update()
    scene, scale = context.scene, metres_per_unit(context.scene)
    corners = np.array([thing.matrix_world @ Vector(corner) for corner in thing.bound_box]) * scale
    middle, spot = corners.mean(axis=0), cursor_of(scene)
    front = np.array((thing.matrix_world.to_3x3() @ Vector((0, -1, 0))).to_2d().normalized())
    is_seat = thing.footfall_kind == "SEAT"
    if np.linalg.norm(spot - np.clip(spot, corners.min(axis=0), corners.max(axis=0))) > NEAR:
        depth = 0 if is_seat else ((corners - middle)[:, :2] @ front).max() + GAP
        spot = np.r_[middle[:2] + depth * front, corners[:, 2].min()]
    way = front if is_seat else (middle - spot)[:2]
    slot = add_object(scene, f"{thing.name} Slot", None, spot)
    slot.empty_display_type, slot.empty_display_size = "ARROWS", SLOT_SIZE / scale
    slot.rotation_euler.z = np.arctan2(way[0], -way[1])
    slot.parent, slot.matrix_parent_inverse = thing, Matrix(thing.matrix_world).inverted_safe()
    select_only(context, slot)
    return Outcome(f'Added a slot to "{thing.name}": move it, and turn its -Y the way that people face')


def wholes_of(targets: Sequence[bpy.types.ID], keeps_slots: bool = False) -> list[bpy.types.Object]:
    """What is parented to one of them is a part of that, and a slot stands for its object."""
    things = [thing for target in targets for thing in objects_in(target)]
    chosen = {thing.parent if is_slot(thing) and not keeps_slots else thing for thing in things if can_be_named(thing)}
    wholes = sorted((thing for thing in chosen if chosen.isdisjoint(ancestors(thing))), key=lambda one: one.name_full)
    for thing in wholes:
        if thing.library or thing.override_library:
            raise FootfallError(f'"{thing.name}" is linked: mark it in its own file, or mark an instance of it')
    if not wholes:
        raise FootfallError("There is nothing to mark: pick a part of the set, and not what Footfall has baked")
    return wholes


def told(things: Sequence[bpy.types.Object]) -> str:
    return f'"{things[0].name}"' if len(things) == 1 else f"{len(things):,} objects"
