"""The objects that are marked as seats, counters, exhibits, doors or props, and the behaviors that they offer."""

import json
from collections.abc import Iterable

import bpy

from ..animation import curves_under
from ..properties.fields import CROWD, NO_CROWD
from ..properties.lists import Entry

OFFER = "footfall_offer"


def informed_in(scene: bpy.types.Scene, kind: str = "") -> list[bpy.types.Object]:
    """Those of one kind, or of all."""
    things = [thing for thing in scene.objects if thing.footfall_kind != "NONE" and "footfall_output" not in thing]
    return sorted((thing for thing in things if kind in ("", thing.footfall_kind)), key=lambda thing: thing.name_full)


def is_slot(thing: bpy.types.Object) -> bool:
    """Whether it is a plain empty whose parent is marked. One that is a parent itself only holds parts together."""
    return thing.type == "EMPTY" and thing.instance_type == "NONE" and _has_marked_parent(thing)


def informed_object(thing: bpy.types.Object | None) -> bpy.types.Object | None:
    """An object, or that whose slot it is."""
    return thing.parent if thing and is_slot(thing) else thing


def slots_in(scene: bpy.types.Scene) -> dict[bpy.types.Object, list[bpy.types.Object]]:
    """The empties of each object whose slots are placed by hand."""
    found: dict[bpy.types.Object, list[bpy.types.Object]] = {}
    parents = {thing.parent for thing in scene.objects}
    for thing in scene.objects:
        if is_slot(thing) and thing not in parents:
            found.setdefault(thing.parent, []).append(thing)
    return found


def offers_of(things: Iterable[bpy.types.Object]) -> tuple[list[Entry], dict[bpy.types.Object, int]]:
    """The distinct offers of those of some objects that are marked, and each one's index among them."""
    offers: list[Entry] = []
    numbers: dict[object, int] = {}
    indices = {}
    for thing in sorted((thing for thing in things if thing.footfall_kind != "NONE"), key=lambda one: one.name_full):
        indices[thing] = numbers.setdefault(_essence(thing.footfall_offer), len(offers))
        if indices[thing] == len(offers):
            offers.append(thing.footfall_offer)
    return offers, indices


def _has_marked_parent(thing: bpy.types.Object) -> bool:
    is_plain = thing.footfall_kind == "NONE" and not thing.footfall_class
    return is_plain and thing.parent is not None and thing.parent.footfall_kind != "NONE"


def _essence(offer: Entry) -> object:
    """The same for offers that are alike. It parses nothing, as a set may have thousands of seats."""
    defaults = json.loads(offer.defaults or "{}")
    given = [
        (key, str(value))
        for key, value in offer.parameters.items()
        if value != defaults.get(key, NO_CROWD if key.endswith(CROWD) else None)
    ]
    return offer.machine, frozenset(given), offer.id_data if curves_under(offer.id_data, OFFER) else None
