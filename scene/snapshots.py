"""The settings that a simulation was made with, as plain data: how today's differ from them, and putting them back."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from ..sim.errors import FootfallError
from .animation import remove_entry
from .properties.fields import title_of
from .properties.generated import stored_names
from .properties.lists import Entry

_OF_THE_SCENE = ("frame_start", "frame_end")
_LEFT_OUT = ("locked_in", "locked_looks", "texts", "fitted_for", "mentions")
_KINDS = {"OBJECT": "objects", "COLLECTION": "collections", "TEXT": "texts", "MATERIAL": "materials"}
_NAMED = "named"  # the key of a dictionary that stands for a datablock


class Difference(NamedTuple):
    label: str
    then: str
    now: str


def settings_text(scene: bpy.types.Scene) -> str:
    settings = scene.footfall
    timing = {name: getattr(scene, name) for name in _OF_THE_SCENE}
    crowds = [_values(crowd) for crowd in settings.crowds if crowd.enabled]
    return json.dumps([timing, settings.preroll, _values(settings.steering), crowds, _values(settings.pasture)])


def _values(group: Entry) -> dict[str, Any]:
    """A group with no properties of its own holds custom ones."""
    names = [name for name in stored_names(group) if name not in _LEFT_OUT and not name.startswith("active_")]
    pairs = [(name, getattr(group, name)) for name in names] if names else group.items()
    return {name: _plain(value) for name, value in pairs}


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return {_NAMED: [value.id_type, value.name]}
    if isinstance(value, bpy.types.PropertyGroup):
        return _values(value)
    return value if isinstance(value, str | float | int | None) else [_plain(item) for item in value]


def _read(text: bpy.types.Text) -> list:
    try:
        timing, preroll, steering, crowds, *pasture = json.loads(text["settings"])  # older files have no pasture
        return [dict(timing), float(preroll), dict(steering), {crowd["key"]: crowd for crowd in crowds}, dict(*pasture)]
    except (KeyError, TypeError, ValueError) as error:
        raise FootfallError("The settings that were saved with this simulation are damaged") from error


def differences(scene: bpy.types.Scene, text: bpy.types.Text) -> list[Difference]:
    timing, preroll, steering, crowds, pasture = _read(text)
    found = [*_differing(scene, timing, ""), *_differing(scene.footfall, {"preroll": preroll}, "")]
    found += _differing(scene.footfall.steering, steering, "")
    found += _differing(scene.footfall.pasture, pasture, "Pasture: ")
    for crowd in scene.footfall.crowds:
        if crowd.key in crowds:
            found += _differing(crowd, crowds.pop(crowd.key), f"{crowd.name}: ")
        elif crowd.enabled:
            found.append(Difference(crowd.name, "Absent", "On"))
    return found + [Difference(crowd["name"], "On", "Removed") for crowd in crowds.values()]


def _differing(group: Entry, values: dict[str, Any], heading: str) -> Iterator[Difference]:
    for name, then in values.items():
        field = group.bl_rna.properties.get(name) if _is_declared(group) else None
        now = getattr(group, name) if field else group.get(name)
        label = heading + (field.name if field and field.name != name else title_of(name))
        if (field and field.is_hidden) or name in ("name", "defaults") or _plain(now) == then:
            continue
        if isinstance(now, bpy.types.PropertyGroup):
            yield from _differing(now, then, heading)
        elif not isinstance(now, bpy.types.bpy_prop_collection):
            yield Difference(label, _shown(then), _shown(_plain(now)))
        elif len(now) != len(then):
            yield Difference(label, f"{len(then)} listed", f"{len(now)} listed")
        else:
            for entry, own in zip(now, then, strict=True):
                yield from _differing(entry, own, f"{heading}{entry.name} " if entry.name else heading)


def _is_declared(group: Entry) -> bool:
    return isinstance(group, bpy.types.ID) or bool(stored_names(group))


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return value[_NAMED][1] if isinstance(value, dict) else ", ".join(map(_shown, value))
    if isinstance(value, bool):
        return "On" if value else "Off"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def restore(scene: bpy.types.Scene, text: bpy.types.Text) -> None:
    """Crowds that have been added since are switched off. Those that are locked are left as they are."""
    (timing, preroll, steering, crowds, pasture), settings = _read(text), scene.footfall
    for name in _OF_THE_SCENE:
        setattr(scene, name, timing[name])
    settings.preroll = preroll
    _put(settings.steering, steering)
    _put(settings.pasture, pasture)
    for key in crowds.keys() - {crowd.key for crowd in settings.crowds}:
        settings.crowds.add().key = key
    for crowd in settings.crowds:
        if not crowd.locked_in:
            _put(crowd, crowds.get(crowd.key, {"enabled": False}))


def _put(group: Entry, values: dict[str, Any]) -> None:
    for name, value in values.items():
        is_declared = _is_declared(group)
        if is_declared and name not in stored_names(group):
            continue
        now = getattr(group, name) if is_declared else group.get(name)
        if isinstance(now, bpy.types.PropertyGroup):
            _put(now, value)
        elif isinstance(now, bpy.types.bpy_prop_collection):
            _put_list(now, value)
        elif _plain(now) != value:
            with contextlib.suppress(KeyError):  # what is no longer in the file stays among the differences
                (group.__setattr__ if is_declared else group.__setitem__)(name, _live(value))


def _put_list(entries: bpy.types.bpy_prop_collection, values: list[dict[str, Any]]) -> None:
    while len(entries) > len(values):
        remove_entry(entries, len(entries) - 1)
    for index, own in enumerate(values):
        _put(entries[index] if index < len(entries) else entries.add(), own)


def _live(value: Any) -> Any:
    return getattr(bpy.data, _KINDS[value[_NAMED][0]])[value[_NAMED][1]] if isinstance(value, dict) else value
