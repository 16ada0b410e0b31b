"""What an Action's keys say: which bones they are for, whose they are, and which frames they span."""

import functools
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import bpy
import numpy as np
from bpy.utils import escape_identifier, unescape_identifier

FASTEST = 120  # samples a second
BEZIER = 2  # a key's interpolation
LEAST_FIT = 0.5  # share of the keyed bones that a rig must have
_BONE_PATH = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')
_PREFIX = re.compile(r"^(.*[:|]|mixamorig\d*_?)", re.IGNORECASE)

Fact = TypeVar("Fact")
Notes = dict[int, dict[tuple[str, str], Any]]  # by an Action's session_uid, and then by the fact and the slot
_trusted: list[Notes] = []


@contextmanager
def trusting(notes: Notes) -> Iterator[None]:
    """Keys that are in the notes are not read again. This is for one who drops the notes of each edited Action."""
    _trusted.append(notes)
    try:
        yield
    finally:
        _trusted.pop()


def _noted(read: Callable[[bpy.types.Action, str], Fact]) -> Callable[[bpy.types.Action, str], Fact]:
    @functools.wraps(read)
    def noted(action: bpy.types.Action, slot: str) -> Fact:
        facts = _trusted[-1].setdefault(action.session_uid, {}) if _trusted else {}
        if (read.__name__, slot) not in facts:
            facts[read.__name__, slot] = read(action, slot)
        return facts[read.__name__, slot]

    return noted


class Fit(NamedTuple):
    names: dict[str, str]  # the rig's name for each keyed bone that it has
    missing: tuple[str, ...]  # the keyed bones that it lacks
    bone_count: int  # of the rig

    @property
    def share(self) -> float:
        """A rig with fewer bones than the Action, say with no fingers, fits if the Action keys those that it has."""
        return len(self.names) / max(min(len(self.names) + len(self.missing), self.bone_count), 1)

    @property
    def is_enough(self) -> bool:
        return self.share >= LEAST_FIT

    @property
    def gap(self) -> str:
        more = f" and {len(self.missing) - 3} more" if len(self.missing) > 3 else ""
        return ", ".join(f'"{name}"' for name in self.missing[:3]) + more

    def complaint(self, action: bpy.types.Action, armature: bpy.types.Object) -> str:
        if not self.names and not self.missing:
            return f'The Action "{action.name}" has no keys on bones: pick one that animates an armature'
        return (
            f'The Action "{action.name}" is for bones that "{armature.name}" lacks ({self.gap}): '
            "set the clip's Armature to the rig that it was made on, or import its file with Import Clips"
        )


def curves_in(action: bpy.types.Action, slot: str) -> list[bpy.types.FCurve]:
    if slot not in action.slots:
        return []
    bags = (strip.channelbag(action.slots[slot]) for layer in action.layers for strip in layer.strips)
    return [curve for bag in bags if bag for curve in bag.fcurves]


def bone_of(path: str) -> str:
    match = _BONE_PATH.match(path)
    return unescape_identifier(match[1]) if match else ""


def renamed_path(path: str, names: dict[str, str]) -> str:
    name = names.get(bone_of(path))
    return _BONE_PATH.sub(lambda _: f'pose.bones["{escape_identifier(name)}"]', path, count=1) if name else path


def fit_of(curves: list[bpy.types.FCurve], armature: bpy.types.Object) -> Fit:
    """A bone is matched by its name, or else by its name without a prefix."""
    own = set(armature.data.bones.keys())
    keyed = dict.fromkeys(filter(None, map(bone_of, dict.fromkeys(curve.data_path for curve in curves))))
    spare = {_plain(name): name for name in sorted(own.difference(keyed))} if keyed.keys() - own else {}
    names = {name: match for name in keyed if (match := name if name in own else spare.get(_plain(name)))}
    return Fit(names, tuple(name for name in keyed if name not in names), len(own))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", _PREFIX.sub("", name)).casefold()


def slot_for(action: bpy.types.Action, armature: bpy.types.Object) -> str:
    """The identifier of the slot that fits best: between equals, the one that the armature plays or is named for."""
    if len(action.slots) < 2:
        return action.slots[0].identifier if action.slots else ""

    def merit(slot: bpy.types.ActionSlot) -> tuple[float, bool, bool]:
        share = fit_of(curves_in(action, slot.identifier), armature).share
        return share, armature in slot.users(), slot.name_display == armature.name

    return max(action.slots, key=merit).identifier


@_noted
def span_of(action: bpy.types.Action, slot: str) -> tuple[float, float]:
    """The first and last frame: those set by hand, or those of the slot's keys."""
    spans = [curve.range()[:] for curve in curves_in(action, slot) if len(curve.keyframe_points) != 1]
    if action.use_frame_range or not spans:
        return action.frame_range[0], action.frame_range[1]
    return min(low for low, _ in spans), max(high for _, high in spans)


def frames_of(action: bpy.types.Action, slot: str, rate: float) -> np.ndarray:
    """Even frames over the whole span. Baked keys are sampled where they are, even between the scene's frames."""
    first, last = span_of(action, slot)
    keys = _points(max(curves_in(action, slot), key=lambda curve: len(curve.keyframe_points)), "co")[::2]
    step = float(np.median(np.diff(keys))) if len(keys) > 4 else 1.0
    step = max(step / np.ceil(step - 0.01), np.floor(rate / FASTEST + 0.01) or rate / FASTEST)
    return np.linspace(first, last, round((last - first) / step) + 1)


@_noted
def keys_digest(action: bpy.types.Action, slot: str) -> int:
    """Changes with all that the Action does to a rig."""
    digest = zlib.crc32(repr((action.use_frame_range, action.frame_start, action.frame_end)).encode())
    for curve in curves_in(action, slot):
        shapes = [0] * len(keys := curve.keyframe_points)
        keys.foreach_get("interpolation", shapes)
        said = curve.data_path, curve.array_index, curve.mute, [(part.type, part.mute) for part in curve.modifiers]
        digest = zlib.crc32(bytes(shapes), zlib.crc32(repr(said).encode(), digest))
        for name in ("co", "handle_left", "handle_right") if BEZIER in shapes else ("co",):
            digest = zlib.crc32(_points(curve, name).data, digest)
    return digest


def _points(curve: bpy.types.FCurve, name: str) -> np.ndarray:
    values = np.empty(2 * len(curve.keyframe_points), np.float32)
    curve.keyframe_points.foreach_get(name, values)
    return values


def played_by(thing: bpy.types.Object) -> set[bpy.types.Action]:
    """An object's own Action and those in its NLA tracks."""
    animation = thing.animation_data
    if animation is None:
        return set()
    return {animation.action, *(strip.action for track in animation.nla_tracks for strip in track.strips)} - {None}


def clip_digest(clip: bpy.types.PropertyGroup) -> list[object]:
    """All of a library's entry that a bake depends on. Of the many clips with no role, the keys are left unread."""
    if not clip.is_used or not clip.action or not clip.armature:
        return []
    names = ("role", "start", "end", "is_loop", "pace", "weight", "frame_rate", "peak", "is_shared", "given_to", "slot")
    slots = clip.action.slots.keys() if clip.role != "OTHER" else []
    contacts = [(contact.leg, contact.start, contact.end) for contact in clip.contacts]
    return [*(getattr(clip, name) for name in names), contacts, [keys_digest(clip.action, slot) for slot in slots]]
