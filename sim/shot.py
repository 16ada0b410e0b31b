"""Everything that a simulation needs, in metres with Z up, in world space."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from .reactions import DEFAULT_TABLE, Table
from .settings import CrowdSettings, FloorSettings, SteeringSettings

MOST_TRIANGLES = 10_000_000  # in the scenery


class Role(IntEnum):
    """What a triangle is to the floor."""

    AUTO = 0  # floor where it faces up; it blocks like any solid
    FLOOR = 1  # as AUTO, but floor whichever way its normal points, and kept when all of it is inside a solid
    OBSTACLE = 2  # it blocks, however low, and is never floor
    MARKER = 3  # a source or goal: it never blocks, and is floor only where no other floor lies under it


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


@dataclass(frozen=True)
class Place:
    """A source or a goal: an area when it has triangles, else a spot."""

    name: str
    point: np.ndarray  # (3,) the spot, or the middle of the area
    triangles: np.ndarray = field(default_factory=lambda: np.empty((0, 3, 3)))  # (T, 3, 3) corners


@dataclass(frozen=True)
class Crowd:
    name: str
    key: int  # lasting identity: unique in the shot, and unchanged by renaming, reordering or removing crowds
    source: Place
    goal: Place
    settings: CrowdSettings = field(default_factory=CrowdSettings)
    reactions: Table = DEFAULT_TABLE


@dataclass(frozen=True)
class Shot:
    scenery: Scenery
    crowds: tuple[Crowd, ...]
    seconds: float  # from the first frame to the last
    floor: FloorSettings = field(default_factory=FloorSettings)
    steering: SteeringSettings = field(default_factory=SteeringSettings)
