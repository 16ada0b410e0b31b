"""A crowd as arrays, for the writers of engines' files.

Lengths are in metres, Z is up, a rig at rest faces -Y, and quaternions are w, x, y, z, continuous in sign over time.
Records that are the same object are written once, and their names are unique among their kind.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np


@dataclass(frozen=True, eq=False)
class Texture:
    name: str  # a file name that is safe anywhere, and ends in .png or .jpg
    data: bytes


@dataclass(frozen=True, eq=False)
class Material:
    """A map multiplies its value."""

    name: str
    color: tuple[float, ...]  # linear red, green, blue and alpha
    roughness: float = 0.5
    metallic: float = 0
    emission: tuple[float, ...] = (0, 0, 0)
    is_clear: bool = False  # its alpha, or that of its color map, is to be used
    # By "color", "normal" (OpenGL's), "emission" and "finish", which has roughness in green and metallic in blue.
    # FBX cannot read one channel, so it may be given gray maps of "roughness" and "metallic" in place of "finish"
    maps: Mapping[str, Texture] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Mesh:
    """At rest, in its rig's space or, for a prop, its own. Vertices are split where normals or UVs are."""

    name: str
    positions: np.ndarray  # (V, 3) float32
    normals: np.ndarray  # (V, 3) float32
    uvs: np.ndarray | None  # (V, 2) float32, from the bottom left
    triangles: np.ndarray  # (F, 3) int32, in order of slot
    slots: np.ndarray  # (F,) int32: an index into the materials that it is worn with
    bones: np.ndarray  # (V, K) int32, the weightiest first; K is 0 for a prop. A rigid part has one bone
    weights: np.ndarray  # (V, K) float32, which sum to 1
    colors: np.ndarray | None = None  # (V, 4) float32, linear: they multiply the colors of its materials
    second_uvs: np.ndarray | None = None  # (V, 2) float32, which only glTF is given


class Worn(NamedTuple):
    mesh: Mesh
    materials: tuple[Material, ...]


@dataclass(frozen=True, eq=False)
class Rig:
    """A character's skeleton at rest, at the character's own size. Bone 0 is the one root, on the ground."""

    name: str
    names: tuple[str, ...]
    parents: tuple[int, ...]  # each below its child's index; -1 for the root
    offsets: np.ndarray  # (B, 3) from the parent, in its axes
    turns: np.ndarray  # (B, 4) from the parent's axes


class Track(NamedTuple):
    """One node's transform in its parent, in float32. What does not change has one row, and all else one a frame."""

    offsets: np.ndarray  # (T or 1, 3)
    turns: np.ndarray  # (T or 1, 4)
    scales: np.ndarray  # (T or 1, 3)


class Motion(NamedTuple):
    """One person on each frame of their life."""

    node: Track  # that holds the rig, in the world: it has the person's size, and the travel unless the root has
    bones: tuple[Track, ...]


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    number: int  # as in the CSV and in a bake's `footfall_agent`
    rig: Rig
    worn: tuple[Worn, ...]
    first: int  # frame
    last: int
    motion: Callable[[], Motion]  # call it once, and keep no more people's than the format needs
    crowd: str = ""  # its name


@dataclass(frozen=True, eq=False)
class Item:
    """A prop, in the world. It holds still before its first frame and after its last."""

    name: str
    worn: tuple[Worn, ...]
    first: int  # frame
    track: Track
    is_shown: np.ndarray  # (T,) bool


class Space(NamedTuple):
    """What a file is written in, where its format leaves the choice. It is right-handed."""

    up: str = "Y"  # or "Z"
    unit: float = 1  # m


@dataclass(frozen=True)
class Delivery:
    """A frame's time is its number over the rate."""

    rate: float  # frames a second
    first: int  # frame
    last: int
    people: tuple[Person, ...]
    items: Callable[[], tuple[Item, ...]]  # call it after all the motions, with which props are posed
    space: Space = field(default_factory=Space)
