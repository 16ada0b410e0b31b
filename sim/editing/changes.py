"""What an edit asks for, in metres in world space and seconds from the Recording's start. Each can be hashed."""

from dataclasses import dataclass
from typing import TypeAlias

Point: TypeAlias = tuple[float, float, float]


@dataclass(frozen=True)
class Hide:
    pass


@dataclass(frozen=True)
class Move:
    """Whole paths are turned, and then shifted."""

    shift: Point = (0, 0, 0)
    angle: float = 0  # radians, counter-clockwise from above
    pivot: Point | None = None  # with none, each turns about its own place at `time`
    time: float = 0


@dataclass(frozen=True)
class Duplicate:
    move: Move
    first: int  # how many duplicates are numbered before this edit's
    is_varied: bool = True  # they get looks of their own


@dataclass(frozen=True)
class Bend:
    shift: Point  # of the middle of the stretch
    start: float
    end: float
    ease: float = 1  # share of the stretch that is spent leaving the path and returning to it


@dataclass(frozen=True)
class Retime:
    delay: float = 0
    speed: float = 1


@dataclass(frozen=True)
class Gaze:
    start: float
    end: float
    track: bytes = b""  # float64 (S, 3), at each sample. A preview needs none


@dataclass(frozen=True)
class Recast:
    character: int  # its key
    height: float
    radius: float
    flies: bool = False


@dataclass(frozen=True)
class Deal:
    number: int


@dataclass(frozen=True)
class Dye:
    cloth: str  # of a built-in figure
    material: str  # of any other character
    color: Point  # in linear light


@dataclass(frozen=True)
class Wear:
    part: str
    is_worn: bool = True


Wish: TypeAlias = Dye | Wear
Change: TypeAlias = Hide | Move | Duplicate | Bend | Retime | Gaze | Recast | Deal | Wish


@dataclass(frozen=True)
class Edit:
    name: str
    people: str  # as `identities.to_text` writes them
    change: Change
