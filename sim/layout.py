"""The set and what is said about it, in metres with Z up, in world space."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from .belts import Belt
from .settings import AreaSettings, BodySettings, LayoutSettings, LinkSettings

MOST_TRIANGLES = 10_000_000  # in the scenery


class Role(IntEnum):
    """What a triangle is to the floor."""

    AUTO = 0  # floor where it faces up; it blocks like any solid
    FLOOR = 1  # as AUTO, but floor whichever way its normal points, and kept when all of it is inside a solid
    OBSTACLE = 2  # it blocks, however low, and is never floor
    MARKER = 3  # a source or goal: it never blocks, and is floor only where no other floor lies under it


@dataclass(frozen=True)
class Volume:
    """A mesh that gives an area to the floor inside it. One that is not closed means the floor just under it."""

    name: str
    area: int  # an index into the Layout's areas
    corners: np.ndarray  # (T, 3, 3)


@dataclass(frozen=True)
class Scenery:
    """The scene's meshes as one triangle soup."""

    vertices: np.ndarray  # (V, 3) float64
    triangles: np.ndarray  # (T, 3) int32, counter-clockwise seen from the front, mirrored objects already corrected
    roles: np.ndarray  # (T,) uint8, a Role
    owners: np.ndarray  # (T,) int32, an index into names
    names: tuple[str, ...]  # of the objects
    # (K, 3) where sources and goals are: floor there is kept even inside a closed shell
    anchors: np.ndarray = field(default_factory=lambda: np.empty((0, 3)))
    areas: np.ndarray | None = None  # (T,) int32, an index into the Layout's areas or -1; None when no triangle has one
    volumes: tuple[Volume, ...] = ()  # each overrides the triangles' areas and the volumes before it


@dataclass(frozen=True)
class Area:
    name: str
    settings: AreaSettings = field(default_factory=AreaSettings)
    barred: frozenset[str] = frozenset()  # the names of the profiles for which it is not floor


@dataclass(frozen=True)
class Link:
    """A way between two places of the floor that is not a walk."""

    name: str
    start: np.ndarray  # (3,) on the floor or near it
    end: np.ndarray
    settings: LinkSettings = field(default_factory=LinkSettings)
    belt: Belt | None = None  # of an escalator or a moving walkway, for which the kind in the settings means nothing

    @property
    def ability(self) -> str:
        """The name of the body's setting that it needs, if any."""
        return "escalator" * self.belt.climbs if self.belt else self.settings.kind.lower()

    def suits(self, body: BodySettings) -> bool:
        return not self.ability or getattr(body, self.ability)


@dataclass(frozen=True)
class Pin:
    """It keeps or drops the island of floor under it."""

    name: str
    point: np.ndarray  # (3,)
    keeps: bool


@dataclass(frozen=True)
class Layout:
    """The set, and all that has been said about getting round it."""

    scenery: Scenery
    areas: tuple[Area, ...] = ()
    links: tuple[Link, ...] = ()
    pins: tuple[Pin, ...] = ()
    settings: LayoutSettings = field(default_factory=LayoutSettings)


@dataclass(frozen=True)
class Place:
    """A source or a goal: an area when it has triangles, else a spot."""

    name: str
    point: np.ndarray  # (3,) the spot, or the middle of the area
    triangles: np.ndarray = field(default_factory=lambda: np.empty((0, 3, 3)))  # (T, 3, 3) corners
