"""The settings that a sweep can vary, by name. A name is only ever looked up in a table, and a value is only parsed."""

import difflib
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from ..scene.animation import curves_under
from ..scene.properties.lists import Entry
from ..scene.properties.values import parameters_of, path_of, set_value
from ..sim.behavior.parameters import sort_of
from ..sim.behavior.syntax import Parameter
from ..sim.behavior.vocabulary import Kind
from ..sim.entry_settings import PrerollSettings
from ..sim.errors import FootfallError

TRUTHS = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}
_UNSET = ("rna_type", "name", "profile_key", "machine", "parameters", "behaviors")  # they are no settings
_SLACK = 1e-6  # Blender keeps limits in single precision


class Field(NamedTuple):
    """A property, or one number of it."""

    group: Entry
    about: bpy.types.Property
    place: int | None = None

    @property
    def value(self) -> Any:
        value = getattr(self.group, self.about.identifier)
        value = value if self.place is None else value[self.place]
        return math.degrees(value) if self.about.unit == "ROTATION" else value

    def set(self, text: str) -> None:
        name, value = self.about.identifier, self._parsed(text)
        if self.place is not None:
            getattr(self.group, name)[self.place] = value
            return
        try:
            setattr(self.group, name, value)
        except TypeError as error:  # only Blender knows the items of a menu that is made on demand
            raise FootfallError(f"use one of {str(error).rpartition(' in ')[2].strip('()')}") from error

    def _parsed(self, text: str) -> Any:
        about = self.about
        if about.type == "BOOLEAN":
            return _truth(text)
        if about.type == "POINTER":
            return _named(text, bpy.data.objects if about.fixed_type.identifier == "Object" else bpy.data.collections)
        if about.type == "ENUM":
            return text.upper() if text.upper() in about.enum_items else text
        if about.type == "STRING":
            return text
        is_open, scale = about.hard_min <= -(2**31), math.radians(1) if about.unit == "ROTATION" else 1
        low, high = (about.soft_min, about.soft_max) if is_open else (about.hard_min, about.hard_max)
        number = _number(text) * scale
        if about.type == "INT" and not number.is_integer():
            raise FootfallError("use a whole number")
        slack = 0 if about.type == "INT" else _SLACK
        if not low - abs(low) * slack <= number <= high + abs(high) * slack:
            raise FootfallError(f"use a value from {low / scale:.7g} to {high / scale:.7g}")
        return int(number) if about.type == "INT" else number


class Argument(NamedTuple):
    """A parameter of a behavior."""

    behavior: Entry
    parameter: Parameter

    @property
    def value(self) -> Any:
        return self.behavior.value(self.parameter.name)

    def set(self, text: str) -> None:
        scene, kind = self.behavior.id_data, sort_of(self.parameter).kind
        if curves_under(scene, path_of(self.behavior, self.parameter)):
            raise FootfallError("it has keys or a driver, which would win: remove them")
        if kind is Kind.TARGET:
            value = _named(text, scene.objects, bpy.data.collections, scene.footfall.crowds)
        else:
            value = _number(text) if kind is Kind.NUMBER else _truth(text) if kind is Kind.TRUTH else text
        set_value(self.behavior, self.parameter.name, value)


def knobs_of(scene: bpy.types.Scene) -> dict[str, list[Field | Argument]]:
    """With no crowd's name before it, a crowd's setting stands for that of every crowd that has it."""
    settings = scene.footfall
    found: list[tuple[str, Field | Argument]] = [*_fields(settings.steering, "steering.")]
    found += [(name, Field(settings, settings.bl_rna.properties[name])) for name, *_ in PrerollSettings.described()]
    for crowd in settings.crowds:
        own: list[tuple[str, Field | Argument]] = [*_fields(crowd, "")]
        for behavior in crowd.behaviors:
            own += _fields(behavior, f"{behavior.name}.")
            own += [(f"{behavior.name}.{each.name}", Argument(behavior, each)) for each in parameters_of(behavior)]
        found += [*own, *((f"{crowd.name}.{name}", knob) for name, knob in own)]
    knobs: dict[str, list[Field | Argument]] = {}
    for name, knob in found:
        knobs.setdefault(name, []).append(knob)
    return knobs


def set_knob(scene: bpy.types.Scene, name: str, text: str) -> None:
    knobs = knobs_of(scene)
    if name not in knobs:
        like = "".join(f'"{other}" is like it, and ' for other in difflib.get_close_matches(name, knobs, 1))
        raise FootfallError(f'The shot has no setting "{name}": {like}--list shows them all')
    for knob in knobs[name]:
        try:
            knob.set(text)
        except FootfallError as error:
            raise FootfallError(f'Cannot set "{name}" to "{text}": {error}') from error


def shown(knobs: list[Field | Argument]) -> str:
    values = (knob.value for knob in knobs)
    texts = (f"{value:.6g}" if isinstance(value, float) else str(getattr(value, "name", value)) for value in values)
    return ", ".join(dict.fromkeys(texts))


def _fields(group: Entry, prefix: str) -> Iterator[tuple[str, Field]]:
    for about in group.bl_rna.properties:
        name = about.identifier
        if about.is_hidden or name in _UNSET or name.startswith("active_") or name.endswith("_in_scene_units"):
            continue
        value = getattr(group, name)
        if about.type == "COLLECTION":
            for number, entry in enumerate(value, 1):
                yield from _fields(entry, f"{prefix}{name}.{number}.")
        elif isinstance(value, bpy.types.PropertyGroup):
            yield from _fields(value, f"{prefix}{name}.")
        elif length := getattr(about, "array_length", 0):
            yield from ((f"{prefix}{name}.{place + 1}", Field(group, about, place)) for place in range(length))
        elif not about.is_readonly and (
            about.type != "POINTER" or about.fixed_type.identifier in ("Object", "Collection")
        ):
            yield prefix + name, Field(group, about)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError as error:
        raise FootfallError("use a number") from error


def _truth(text: str) -> bool:
    if text.lower() not in TRUTHS:
        raise FootfallError("use on or off")
    return TRUTHS[text.lower()]


def _named(name: str, *lists: Any) -> Any:
    for each in lists:
        if name in each:
            return each[name]
    raise FootfallError("nothing that it takes has that name")
