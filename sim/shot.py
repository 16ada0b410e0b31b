"""Everything that a simulation needs, in metres with Z up, in world space."""

from dataclasses import dataclass, field

from .crowd_settings import CrowdSettings
from .directions import Direction
from .layout import Layout, Place
from .profiles import ADULT, Profile
from .reactions import DEFAULT_TABLE, Table
from .settings import SteeringSettings


@dataclass(frozen=True)
class Actor:
    """A line of a crowd's cast. The built-in figures need no name and no measures."""

    key: int  # of a character, or BUILT_IN
    weight: float = 1
    wished_height: float = 0  # m; at 0, its own
    name: str = field(default="", compare=False, repr=False)
    height: float = 0  # m
    speed: float = 0  # m/s
    radius: float = 0  # m; at 0, the profile's
    length: float = 0  # m, from nose to tail, of a body on four legs


@dataclass(frozen=True)
class Crowd:
    name: str
    key: int  # lasting identity: unique in the shot, and unchanged by renaming, reordering or removing crowds
    source: Place
    goal: Place
    settings: CrowdSettings = field(default_factory=CrowdSettings)
    reactions: Table = DEFAULT_TABLE
    profile: Profile = ADULT
    acts: tuple[Direction, ...] = ()
    cast: tuple[Actor, ...] = ()  # if empty, the built-in one


@dataclass(frozen=True)
class Shot:
    layout: Layout
    crowds: tuple[Crowd, ...]
    seconds: float  # from the first frame to the last
    steering: SteeringSettings = field(default_factory=SteeringSettings)
