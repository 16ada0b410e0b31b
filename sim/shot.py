"""Everything that a simulation needs, in metres with Z up, in world space."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from .crowd_settings import CrowdSettings
from .directions import WALK, Behavior, Source
from .entries import Camera, Entrance
from .frames import Frames
from .heroes import Hero
from .layout import Layout, Place
from .locks import Lock
from .minds import Lore, Mind
from .movers import Mover
from .party_settings import PartySettings
from .pastures import Herd, Pasture
from .placement import Placement
from .profiles import ADULT, Profile
from .reactions import DEFAULT_TABLE, Table
from .settings import SteeringSettings

BEAT = 0.5  # seconds: that of most behaviors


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
    flies: bool = False


@dataclass(frozen=True)
class Crowd:
    name: str
    key: int  # lasting identity: unique in the shot, and unchanged by renaming, reordering or removing crowds
    source: Place
    goal: Place
    settings: CrowdSettings = field(default_factory=CrowdSettings)
    reactions: Table = DEFAULT_TABLE
    profile: Profile = ADULT
    behaviors: tuple[Behavior, ...] = (WALK,)
    cast: tuple[Actor, ...] = ()  # if empty, the built-in one
    # Seconds of the longest clip that each cue may mean for its characters; for any other, of the built-in ones
    cues: Mapping[str, float] = field(default_factory=dict)
    parties: PartySettings = field(default_factory=PartySettings, kw_only=True)
    placement: Placement = field(default_factory=Placement, kw_only=True)
    entrance: Entrance = field(default_factory=Entrance, kw_only=True)
    mind: Mind | None = field(default=None, kw_only=True)  # if it has goals
    herd: Herd | None = field(default=None, kw_only=True)  # if it lives on the pasture

    @property
    def flies(self) -> bool:
        return any(actor.flies and actor.weight > 0 for actor in self.cast)


@dataclass(frozen=True)
class Shot:
    layout: Layout
    crowds: tuple[Crowd, ...]
    seconds: float  # from the first frame to the last
    steering: SteeringSettings = field(default_factory=SteeringSettings)
    sources: tuple[Source, ...] = ()  # the user's own machines
    offers: tuple[Behavior, ...] = ()  # of the informed objects, each once
    events: tuple[tuple[str, float], ...] = ()  # the timeline's markers: a name, and seconds from the first frame
    heroes: tuple[Hero, ...] = ()  # keyed objects and characters, which people steer round
    frames: Frames = field(default_factory=Frames)
    preroll: float = 0  # seconds that are simulated before the first frame
    camera: Camera | None = None  # if a crowd comes and goes out of its view
    locks: tuple[Lock, ...] = ()  # crowds that are not simulated again, and are not among `crowds`
    lore: Lore = field(default_factory=Lore)
    movers: tuple[Mover, ...] = ()  # they are no part of the layout
    pasture: Pasture | None = None

    @property
    def lead(self) -> int:
        """Steps of pre-roll. They make whole beats, so that those fall on the same frames with any pre-roll."""
        beat = round(BEAT * self.steering.rate)
        return beat * math.ceil(self.preroll * self.steering.rate / beat - 1e-3)

    @property
    def lead_seconds(self) -> float:
        return self.lead / self.steering.rate
