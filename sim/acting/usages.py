"""How one hand holds each kind of prop, and where USE takes it.

Places and directions are (ahead, outward, up), so they serve either hand. A prop's own ahead and up are those that it
has as it lies before someone: a cigarette's ember and the top of a page are ahead, and a phone's glass is up.
"""

from enum import Enum
from typing import NamedTuple

from ..people.hands import Triple
from .hands import FLARE


class Shape(Enum):
    LUMP = 0  # it is taken from any side
    STICK = 1  # its length is ahead
    SLAB = 2  # its length is ahead, and its face up
    SHEET = 3  # its face is up
    BRICK = 4  # its length is across
    BAG = 5
    BOX = 6


class Landmark(Enum):
    MOUTH = 0
    EAR = 1
    EYES = 2
    CHEST = 3  # where the mouth would be if the head were straight; what is there does not tip with the chest


class Carriage(NamedTuple):
    """A prop and the hand on it."""

    place: Triple  # of the grip in arm's lengths from the shoulder, or of a Usage's `point` in m from its landmark
    ahead: Triple
    up: Triple
    palm: Triple
    fingers: Triple
    flare: float = FLARE  # of the elbow


class Usage(NamedTuple):
    prop: str  # the built-in one
    shape: Shape
    grip: Triple  # where the prop is held, in halves of its size from its middle
    offset: Triple  # m from the hand's own grip to there: toward the thumb, out of the palm and along the fingers
    curl: float  # of a fist; 0 closes the hand round a lump
    pronation: float  # radians by which the palm is turned down as it takes the prop
    hover: float  # m over a table at which the prop is held
    held: Carriage
    landmark: Landmark
    point: Triple  # that goes to the landmark, as `grip` is given
    stages: tuple[Carriage, ...]  # on getting there, and then a little later
    nod: float = 0  # radians by which the head tips back at the last of them
    longest: float = 0  # s after which the prop is lowered and raised again; 0 for never


# fmt: off
UPRIGHT = Carriage((0.52, 0.02, -0.5), (1, -0.3, 0), (0, 0, 1), (-0.3, -1, 0), (1, -0.3, 0.08))
DRINK = Usage(
    "cup", Shape.LUMP, (0, 0, 0), (0.016, 0, 0.012), 0, 0, 0.03, UPRIGHT, Landmark.MOUTH, (-1, 0, 1),
    (Carriage((0.002, 0, -0.004), (1, 0, 0.3), (-0.3, 0, 1), (-0.6, -0.75, -0.25), (0.65, -0.65, 0.45), 0.35),
     Carriage((0, 0, -0.004), (0.7, 0, 0.7), (-0.7, 0, 0.7), (-0.45, -0.75, -0.45), (0.45, -0.62, 0.65), 0.45)),
    nod=0.2, longest=3.6,
)
EAT = Usage(
    "roll", Shape.LUMP, (0, 0, -0.1), (0, 0, 0.012), 0, 0.3, 0.05, UPRIGHT, Landmark.MOUTH, (-0.4, 0, 1),
    (Carriage((0.002, 0, 0), (0.6, 0, 0.8), (-0.8, 0, 0.6), (-0.4, -0.75, -0.5), (0.35, -0.65, 0.68), 0.6),),
    nod=-0.06, longest=2.8,
)
SMOKE = Usage(
    "cigarette", Shape.STICK, (-0.35, 0, 0), (0.016, 0.004, 0.05), 0.2, 1.05, 0.17,
    Carriage((0.46, 0.04, -0.24), (0.35, 0.85, 0.4), (-0.5, -0.2, 0.85), (-0.2, -1, -0.25), (0.85, -0.2, 0.55), 0.25),
    Landmark.MOUTH, (-1, 0, 0),
    (Carriage((-0.003, 0.006, 0), (1, 0.22, -0.1), (0.1, 0, 1), (-1, -0.25, 0), (0.1, -0.5, 0.85), 0.45),),
    nod=0.04, longest=3.2,
)
READ = Usage(
    "book", Shape.SHEET, (-0.4, 0.9, -1), (0.012, 0, 0.02), 0.14, 0.9, 0.035,
    Carriage((0.48, 0.08, -0.48), (1, 0, 0.5), (-0.5, 0, 1), (-0.4, -0.65, 0.65), (0.75, -0.62, -0.02)),
    Landmark.CHEST, (0, 0, 1),
    (Carriage((0.27, 0.06, -0.2), (0.6, 0, 0.8), (-0.8, -0.12, 0.6), (-0.72, -0.55, 0.4), (0.6, -0.68, 0.42)),),
)
PHONE = Usage(
    "phone", Shape.SLAB, (0, 0, -1), (0, 0.003, 0.012), 0.2, 0.9, 0.06,
    Carriage((0.5, -0.06, -0.45), (1, -0.35, 0.35), (-0.4, -0.5, 0.8), (-0.4, -0.5, 0.8), (1, -0.35, 0.35)),
    Landmark.EAR, (0.8, 0, 1),
    (Carriage((0, 0, 0), (-0.6, 0.12, 0.8), (-0.2, -1, 0), (-0.2, -1, 0), (-0.55, 0.12, 0.85), 0.5),),
)
PHOTO = Usage(
    "camera", Shape.BRICK, (-0.5, 1, 0), (0, 0, 0), 0.45, 0.2, 0.04,
    Carriage((0.46, -0.1, -0.42), (1, -0.1, -0.3), (0.3, 0, 1), (-0.1, -1, 0), (1, -0.1, 0.35)),
    Landmark.EYES, (-1, 0, 0.5),
    (Carriage((0.02, 0.02, 0), (1, 0, 0), (0, 0, 1), (0, -1, 0), (0.5, 0, 0.87), 0.4),),
)
# fmt: on

# By role. A prop that has several uses is gripped as for the first of them here.
USAGES = {"PHONE": PHONE, "PHOTO": PHOTO, "SMOKE": SMOKE, "DRINK": DRINK, "EAT": EAT, "READ": READ}
PLAIN = {Shape.LUMP: DRINK, Shape.STICK: SMOKE, Shape.SLAB: PHONE, Shape.SHEET: READ}  # for one that has none
