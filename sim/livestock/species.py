"""How an animal is described: in metres, standing square, facing +X. What comes in pairs is given on the left."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .markings import Marking

Point: TypeAlias = tuple[float, float, float]


class Slice(NamedTuple):
    """A ring of flesh, which is a line when seen from the side. Those of a tube run ahead, or up."""

    back: tuple[float, float]  # X and Z of its top; in a tube that runs up, of its rear
    belly: tuple[float, float]  # and of the opposite point
    width: float  # from its middle to its side
    bones: str  # the names of those that share it evenly, between spaces
    y: float = 0  # of its middle
    pear: float = 0  # the share by which it is wider toward its belly


class Knot(NamedTuple):
    """A ring of flesh round a line that runs any way."""

    middle: Point
    radius: float
    bones: str


class Tube(NamedTuple):
    part: str
    rings: tuple[Slice, ...] | tuple[Knot, ...]
    sides: int = 8
    steps: int = 1  # rows of faces from one ring to the next
    flat: float = 1  # of knots: their radius along X, as a share of the other


class Swelling(NamedTuple):
    """Where a bone or a muscle shows under the hide."""

    middle: Point
    radius: float
    push: Point


class Extra(NamedTuple):
    """A mesh of its own, which only some have."""

    name: str
    tube: Tube
    coats: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Species:
    name: str
    speed: float  # m/s, of its walk
    chains: dict[str, tuple[Point, ...]]  # for each chain of `bones.py`: its joints, and the end of its last bone
    trunk: Tube
    limbs: tuple[Tube, ...]  # all else that grows from the trunk; one that is off the middle is mirrored
    hoof: float  # its length
    parts: tuple[str, ...]
    coats: dict[str, tuple[float, str]]  # how common each is, and the sRGB colors of its first parts
    plain: dict[str, str]  # the colors of the other parts
    swellings: tuple[Swelling, ...] = ()
    markings: tuple[Marking, ...] = ()
    extras: tuple[Extra, ...] = ()
