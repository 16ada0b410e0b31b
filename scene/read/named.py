"""The objects, clips and events that behaviors name."""

import contextlib
from collections.abc import Iterable

import bpy

from ...sim.behavior.parameters import sort_name
from ...sim.errors import FootfallError
from ..properties.lists import Entry
from ..properties.values import given_value, parameters_in_use
from .cameras import cameras_of
from .classes import class_machines, classed_in, classes, is_reasoned
from .informed import informed_in, offers_of
from .sources import needs_of, strings_in


def behaviors_in(scene: bpy.types.Scene) -> list[Entry]:
    """All of them, switched on or off, with one of each distinct offer."""
    return [entry for crowd in scene.footfall.crowds for entry in crowd.behaviors] + offers_of(informed_in(scene))[0]


def enabled(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.enabled]


def can_be_named(thing: bpy.types.Object) -> bool:
    return "footfall_output" not in thing


def objects_in(value: object) -> list[bpy.types.Object]:
    """Of a parameter's value. What is parented to an object of a collection is a part of that."""
    if not isinstance(value, bpy.types.Collection):
        return [value] if isinstance(value, bpy.types.Object) else []
    things = {thing for thing in value.all_objects if thing.type not in ("CAMERA", "LIGHT") and can_be_named(thing)}
    return sorted((thing for thing in things if thing.parent not in things), key=lambda thing: thing.name_full)


def objects_of(entry: Entry, sort: str = "") -> set[bpy.types.Object]:
    """Those of its parameters of one kind, or of all."""
    parameters = [parameter for parameter in parameters_in_use(entry) if sort in ("", sort_name(parameter))]
    return {thing for parameter in parameters for thing in objects_in(given_value(entry, parameter))}


def named_objects(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """With the cameras that a crowd keeps out of the view of, and all that people with goals may use."""
    named = {thing for entry in enabled(behaviors_in(scene)) for thing in objects_of(entry)} | cameras_of(scene)
    return named.union(classed_in(scene)) if is_reasoned(scene) else named


def props_of(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """What people may carry off."""
    named = {thing for entry in enabled(behaviors_in(scene)) for thing in objects_of(entry, "props")}
    return named.union(informed_in(scene, "PROP"))


def guides_and_zones(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """Those of a behavior that is switched off do not turn into obstacles."""
    return {thing for entry in behaviors_in(scene) for sort in ("guides", "zones") for thing in objects_of(entry, sort)}


def all_strings(scene: bpy.types.Scene) -> set[str]:
    """`strings_of` its behaviors, and of the actions that its goals may lead to."""
    return strings_of(behaviors_in(scene)) | (class_strings() if is_reasoned(scene) else set())


def class_strings() -> set[str]:
    actions = (action for kind in classes().kinds.values() for action in kind.actions.values())
    codes = (code for action in actions for code in (action.cost, action.context, action.arguments) if code)
    strings = strings_in("\n".join(code.text for code in codes))
    with contextlib.suppress(FootfallError):
        strings |= needs_of(class_machines()).strings
    return strings


def strings_of(entries: Iterable[Entry]) -> set[str]:
    """All that may be the name of a clip or of an event."""
    strings: set[str] = set()
    for entry in entries:
        with contextlib.suppress(FootfallError):
            strings |= needs_of([entry.machine]).strings
        values = (given_value(entry, parameter) for parameter in parameters_in_use(entry))
        strings.update(value for value in values if isinstance(value, str))
    return strings
