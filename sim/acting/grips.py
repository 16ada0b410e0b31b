"""Where hands hold a prop, by its shape and by what it is used for."""

import math
from typing import NamedTuple

import numpy as np

from ..acts import Prop
from ..people.hands import Triple
from ..people.human import HEIGHT
from ..rigs.quaternions import ACROSS, IDENTITY, about, rotate
from .actor import swiveled
from .anatomy import SIGNS
from .usages import Shape, Usage

# In an adult's metres.
ONE_HAND, BAG = 0.16, (0.22, 0.2, 0.5)  # the widest for one hand; a bag's most thickness, and its heights
STICK, SLAB, SHEET = (
    (0.022, 0.022, 0.25),
    (0.02, 0.1, 0.2),
    (0.045, 0.27, 0.35),
)  # the most of each side, shortest first
SLENDER = 0.34  # the most that a stick's width is of its length, and a slab's or a sheet's thickness of its width
# In the body's metres.
PALM, FINGERS = 0.03, 0.1  # from the grip to the palm, and from it to where a box's side ends
LOW_GRIP, BELOW_TOP = 0.035, 0.25  # the lowest that a grip is, and the farthest below a prop's top
SNUG = 0.018  # from the grip to the side of a lump
FIST_RADIUS, FLATTEST = 0.062, 0.12  # a hand is flat round something so thick; share of a fist that it closes at least
ON_END = about(ACROSS, -math.pi / 2)  # what is ahead goes up, and a face comes to the holder


class Grip(NamedTuple):
    """In the body's own metres, with X ahead for the hands."""

    sides: tuple[int, ...]
    size: np.ndarray  # (3,) of the prop, as it is held
    center: np.ndarray  # (3,) amid the hands, from the middle of the prop's underside as it rests
    spread: float = 0  # from there to each hand's own grip, toward its side or away from its palm
    is_bag: bool = False  # it hangs by its top, beside the leg
    usage: Usage | None = None  # of what one hand holds, and may turn over
    tip: np.ndarray = IDENTITY  # (4,): from how that would lie to how it rests
    rim: np.ndarray | None = None  # (3,): the x and y of the middle of a lump's top, and its radius

    def spot(self, shares: Triple) -> np.ndarray:
        """(3,) from the prop's middle, for halves of its size ahead, outward and up. A lump is as wide as its rim."""
        halves = np.array(shares) * (1, SIGNS[self.sides[0]], 1)
        if self.rim is None:
            return halves * self.size / 2
        return np.append(self.rim[:2] + halves[:2] * self.rim[2], halves[2] * self.size[2] / 2)

    @property
    def middle(self) -> np.ndarray:
        """(3,) from the middle of the prop's underside, as it rests."""
        return np.array([0, 0, abs(rotate(self.tip, self.size)[2]) / 2])

    @property
    def closure(self) -> float:
        assert self.usage
        return self.usage.curl or max(1 - self.size[:2].min() / 2 / FIST_RADIUS, FLATTEST)


def shape_of(prop: Prop, height: float) -> Shape:
    """For a person of some height."""
    size = np.array(prop.size) * HEIGHT / height
    thin, wide, long = sides = np.sort(size)
    if (sides < STICK).all() and wide < SLENDER * long:
        return Shape.STICK
    if (sides < SHEET).all() and thin < SLENDER * wide:
        return Shape.SLAB if (sides < SLAB).all() else Shape.SHEET
    if size[:2].max() < ONE_HAND:
        return Shape.LUMP
    return Shape.BAG if size[:2].min() < BAG[0] and BAG[1] < size[2] < BAG[2] else Shape.BOX


def square_on(prop: Prop, yaw: float, approach: float, along: int | None) -> tuple[np.ndarray, float]:
    """The prop's size with X ahead, and the heading nearest to the approach that is along a side of it, or any side."""
    quarters = (approach - yaw - prop.yaw) / (math.pi / 2)
    turns = round(quarters) if along is None else along + 2 * round((quarters - along) / 2)
    return np.array(prop.size)[[1, 0, 2] if turns % 2 else [0, 1, 2]], yaw + prop.yaw + turns * math.pi / 2


def large_grip(
    prop: Prop, scale: float, yaw: float, approach: float, sides: tuple[int, ...], shape: Shape
) -> tuple[Grip, float]:
    """And the heading of the hands. `scale` is the body's, and `yaw` is how far the prop has been turned."""
    size, heading = square_on(prop, yaw, approach, int(prop.size[1] > prop.size[0]) if shape == Shape.BAG else None)
    size = size / scale
    if shape == Shape.BAG:
        return Grip(sides, size, np.array([0, 0, size[2]]), is_bag=True), heading
    center = np.array([min(FINGERS - size[0] / 2, 0), 0, max(size[2] / 2, size[2] - BELOW_TOP, LOW_GRIP)])
    return Grip(sides, size, center, size[1] / 2 - PALM / 2), heading


def small_grip(prop: Prop, scale: float, yaw: float, approach: float, side: int, usage: Usage) -> tuple[Grip, float]:
    """The same, for one hand. A stick or a sheet that stands on end is held as if it had lain."""
    shape, longer = usage.shape, int(prop.size[1] > prop.size[0])
    if shape == Shape.LUMP:
        size, radius = np.array(prop.size) / scale, min(prop.size[:2]) / 2
        rim = np.array(prop.rim or (0, 0, radius))
        rim = np.append(swiveled(rim, yaw - approach)[:2], rim[2]) / scale
        grip, heading = Grip((side,), size, np.zeros(3), max(radius / scale - SNUG, 0), False, usage, rim=rim), approach
    else:
        is_on_end = shape != Shape.BRICK and prop.size[2] > (max if shape == Shape.STICK else min)(prop.size[:2])
        along = 1 - longer if is_on_end or shape == Shape.BRICK else None if shape == Shape.SHEET else longer
        size, heading = square_on(prop, yaw, approach, along)
        size, tip = (size[::-1], ON_END) if is_on_end else (size, IDENTITY)
        grip = Grip((side,), size / scale, np.zeros(3), usage=usage, tip=tip)
    return grip._replace(center=grip.middle + rotate(grip.tip, grip.spot(usage.grip))), heading
