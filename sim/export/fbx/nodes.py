"""The nodes of an FBX scene and their keys."""

import functools
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..delivery import Track
from .binary import Long, Node, array, ending, leaf, leaves, properties
from .document import SCENE, Document, Take
from .eulers import Eulers, degrees_of, eulers_of

MOVE, TURN, SCALE, VISIBILITY = "Lcl Translation", "Lcl Rotation", "Lcl Scaling", "Visibility"
CURVE_NODES = {MOVE: "T", TURN: "R", SCALE: "S", VISIBILITY: VISIBILITY}
STEPPED, LINEAR = 0x6102, 0x6104  # a key's flags
GONE_SCALE = 1e-4  # of what is hidden, for readers that ignore visibility; at 0 its matrix would have no inverse
VANISHING = 0.05  # frames that it takes to shrink
SAME = 1e-6  # between two numbers of a transform

_MODEL_START = leaf("Version", 232)
_MODEL_END = leaves(MultiLayer=0, MultiTake=0, Shading=True, Culling="CullingOff")
_PLAIN = ("DefaultAttributeIndex", "int", "Integer", "", 0), ("InheritType", "enum", "", "", 1)
_DEFAULT, _KEY_VERSION = leaves(Default=0.0, KeyVer=4008)
_TANGENTS = leaf("KeyAttrDataFloat", array(np.array([0, 0, 0x0D050D05, 0], "<i4").view("<f4"), "<f4"))  # weights of 1/3


class Presence(NamedTuple):
    """Whether a node is shown on the take's first frame, and the frames on which that has changed."""

    is_shown: bool = True
    changes: tuple[int, ...] = ()

    @classmethod
    def of(cls, first: int, is_shown: np.ndarray) -> "Presence":
        return cls(bool(is_shown[0]), tuple((first + 1 + np.flatnonzero(is_shown[1:] != is_shown[:-1])).tolist()))

    def keys(self, take: Take) -> tuple[np.ndarray, np.ndarray]:
        """Frames, and 1 or 0 at each. A change comes between frames, clear of an open shutter."""
        frames: list[float] = [min([take.first, *(frame - 1 for frame in self.changes[:1])])]
        values = [float(self.is_shown)]
        for frame in self.changes:
            start = frame - 0.5 - (0 if values[-1] else VANISHING)
            frames += start, start + VANISHING
            values += values[-1], 1 - values[-1]
        return np.array([*frames, max(take.last, frames[-1] + 0.5)]), np.array([*values, values[-1]])


ALWAYS = Presence()


class Keys(NamedTuple):
    times: tuple[Node, Node]  # the ticks, and their number
    values: np.ndarray  # (K, 3), or (K, 1) of visibility


class Channels(NamedTuple):
    """A node's transform."""

    order: int  # of its Euler angles
    values: dict[str, list[float]]  # with no animation playing, by property
    keys: dict[str, Keys]


def keys_at(take: Take, frames: np.ndarray, values: np.ndarray) -> Keys:
    ticks = leaf("KeyTime", array(take.ticks(frames), "<i8", len(frames) > 16))
    return Keys((ticks, leaf("KeyAttrRefCount", array([len(frames)], "<i4"))), values)


def channels_of(take: Take, first: int, tracks: Sequence[Track], rests: Sequence[Track]) -> list[Channels]:
    """What is at rest throughout has no keys."""
    count = max(len(values) for track in tracks for values in track)
    frames = first + np.arange(count)
    each_frame, ends = keys_at(take, frames, frames), np.unique([take.first, take.last])
    turning = [at for at, track in enumerate(tracks) if len(track.turns) > 1]
    moving = dict(
        zip(turning, eulers_of(np.reshape([tracks[at].turns for at in turning], (-1, count, 4))), strict=True)
    )
    orders = np.array([moving[at].order if at in moving else 0 for at in range(len(tracks))])
    at_rest, at_first = np.split(
        degrees_of(np.array([each.turns[0] for each in (*rests, *tracks)]), np.tile(orders, 2)), 2
    )
    result = []
    for at, (track, rest) in enumerate(zip(tracks, rests, strict=True)):
        order, steps, degrees = moving.get(at) or Eulers(0, None, at_first[at, None])
        still = {MOVE: rest.offsets[0].tolist(), TURN: at_rest[at].tolist(), SCALE: rest.scales[0].tolist()}
        keys = {}
        for name, values in ((MOVE, track.offsets), (TURN, degrees), (SCALE, track.scales)):
            if name == TURN and steps is not None:
                keys[name] = keys_at(take, first + steps, values)
            elif len(values) > 1:
                keys[name] = Keys(each_frame.times, values)
            elif any(abs(one - other) > SAME for one, other in zip(values[0].tolist(), still[name], strict=True)):
                keys[name] = keys_at(take, ends, values.repeat(len(ends), axis=0))
        result.append(Channels(order, still, keys))
    return result


def start_of(track: Track) -> Track:
    return Track(*(values[:1] for values in track))


def add_model(document: Document, name: str, variety: str, channels: Channels, parent: Long, *extra: Any) -> Long:
    """`extra` are more rows of properties."""
    rows = [(key, key, "", "A+" if key in channels.keys else "A", *values) for key, values in channels.values.items()]
    if channels.order:
        rows += ("RotationOrder", "enum", "", "", channels.order), ("RotationActive", "bool", "", "", 1)
    listed = properties(shared=[_row(*row) for row in (*rows, *_PLAIN, *extra)])
    model = document.add("Model", name, variety, _MODEL_START, listed, *_MODEL_END)
    document.link(model, parent)
    if variety != "Mesh":
        document.link(document.add("NodeAttribute", name, variety, *_attribute(variety)), model)
    for key, keys in channels.keys.items():
        _add_curves(document, model, key, keys)
    return model


def add_holder(document: Document, name: str, first: int, track: Track, presence: Presence, *extra: Any) -> Long:
    """The node of a person or a prop."""
    take = document.take
    (channels,) = channels_of(take, first, [track], [start_of(track)])
    if presence != ALWAYS:
        frames, shown = presence.keys(take)
        steps = first + np.arange(len(track.scales))
        keyed = np.union1d(frames, steps) if len(steps) > 1 else frames
        scales = np.transpose([np.interp(keyed, steps, axis) for axis in track.scales.T])
        shares = np.interp(keyed, frames, np.maximum(shown, GONE_SCALE))
        channels.keys[SCALE] = keys_at(take, keyed, scales * shares[:, None])
    return add_model(document, name, "Null", channels, SCENE, *extra)


def add_mesh_model(document: Document, name: str, parent: Long, presence: Presence) -> Long:
    channels = Channels(0, {VISIBILITY: [1.0]}, {})
    if presence != ALWAYS:
        frames, shown = presence.keys(document.take)
        channels.keys[VISIBILITY] = keys_at(document.take, frames, shown[:, None])
    return add_model(document, name, "Mesh", channels, parent)


@functools.cache
def _attribute(variety: str) -> list[Node]:
    return [leaf("TypeFlags", "Null" if variety == "Null" else "Skeleton"), properties()]


@functools.cache
def _flags(flags: int) -> Node:
    return leaf("KeyAttrFlags", array([flags], "<i4"))


@functools.lru_cache(4096, typed=True)
def _row(*values: Any) -> Node:
    return leaf("P", *values)


@functools.lru_cache(16)
def _values(count: int) -> Node:
    return leaf("KeyValueFloat", array(np.zeros(count), "<f4"))


def _add_curves(document: Document, model: Long, name: str, keys: Keys) -> None:
    axes, flags = ([f"d|{name}"], STEPPED) if name == VISIBILITY else (["d|X", "d|Y", "d|Z"], LINEAR)
    starts, (ticks, count) = [struct.pack("<d", start) for start in keys.values[0].tolist()], keys.times
    rows = [ending(_row(axis, "Number", "", "A", 0.0), start) for axis, start in zip(axes, starts, strict=True)]
    group = document.add("AnimationCurveNode", CURVE_NODES[name], "", properties(shared=rows))
    document.link(group, document.layer)
    document.link(group, model, name)
    for axis, start, values in zip(axes, starts, keys.values.T.astype("<f4"), strict=True):
        parts = ending(_DEFAULT, start), _KEY_VERSION, ticks, ending(_values(len(values)), values.tobytes())
        document.link(document.add("AnimationCurve", "", "", *parts, _flags(flags), _TANGENTS, count), group, axis)
