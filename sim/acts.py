"""What people do besides walking, as a Recording keeps it. Places are in metres from the Recording's origin."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

NOTHING = -1  # for a cue, partner, target or prop
NEAR = 0.6  # m: one who stops for an act is recorded this near to the place for it, and the pose makes up the rest
PAIR_GAP = 0.9  # m between two adults who face each other for a paired clip
ARM_GAP = 0.45  # m in plan from where an adult stands to what they take or put down
SEAT_GAP = 0.25  # m from where an adult stands to the edge of their seat
LYING_DOWN, STANDING_UP = 3.6, 3.0  # s that an animal takes, at the start and the end of a LIE
YAWS = np.radians(np.arange(-45, 45))  # at which a box round a prop is tried
SQUARE_ON = 0.97  # share of the area of a box on the world's axes that a turned one must be under
RIM = 0.06  # share of a prop's height that is its top


class Deed(IntEnum):
    """For all but the first three and USE, the agent is recorded as still from the act's start to its end."""

    PLAY = 0  # the cue on the mask, over and over or once; the whole body plays it only while the agent stands
    LOOK = 1  # at the partner's head, the target or the point
    REACH = 2  # a hand goes to the target or the point, stays there and comes back
    TAKE = 3  # the prop, which rests at the point; it is carried until a PUT, or to the end of the life
    PUT = 4  # the prop, down at the point
    SIT = 5  # on a seat whose front edge has its middle at the point, and which looks along `facing`
    PAIR = 6  # the cue, face to face with the partner, who has a PAIR over the same time
    FALL = 7  # toward `facing`, and lie there; the act lasts to the end of the life
    USE = 8  # the prop that a hand carries goes where the cue has it: to the mouth, the ear or before the eyes
    RISE = 9  # during a SIT: up on the feet before the seat, and down on it again
    LIE = 10  # an animal goes down on its chest where it stands, and is up again by the end


class Side(IntEnum):
    """The hand that does an act."""

    EITHER = 0  # the nearer free one, or the one that the clip uses
    LEFT = 1
    RIGHT = 2


class Mask(IntEnum):
    """The part of a body that a clip moves."""

    AUTO = 0  # the whole body while it stands; what the clip itself moves above the hips while it walks or sits
    UPPER = 1
    ARMS = 2
    LEFT_ARM = 3
    RIGHT_ARM = 4
    HEAD = 5


ACT = np.dtype(
    [
        ("agent", np.int32),
        ("deed", np.int32),  # a Deed
        ("start", np.float32),  # s; easing in and out falls within these. A TAKE that ends by 0 is a prop held at once
        ("end", np.float32),
        ("cue", np.int32),  # an index into the Recording's cues; with none, a clip of the deed's own role
        ("mask", np.int32),  # a Mask
        ("side", np.int32),  # a Side
        ("partner", np.int32),  # an agent
        ("target", np.int32),  # an index into the Recording's targets, which move
        ("prop", np.int32),  # an index into the Recording's props
        ("point", np.float32, 3),  # for a prop, the middle of its underside
        ("facing", np.float32),  # radians from +X toward +Y
        ("lag", np.float32),  # s by which a LOOK trails a target or a partner
        ("level", np.float32),  # m over its feet of what an animal's PLAY has its mouth in; at 0, the ground
    ]
)


@dataclass(frozen=True)
class Prop:
    """One thing that can be carried. Its own space has the world's axes as it rests, and starts amid its underside."""

    name: str  # of the scene's object that it looks like
    size: list[float]  # m along the sides of the box round it
    is_copy: bool = False  # it is in hand from the start, and the object stays where it is
    yaw: float = 0  # radians from +X to that box's first side
    rim: list[float] | None = None  # m: the x and y of the middle of its top, and the radius there


def measured_prop(name: str, points: np.ndarray, is_copy: bool = False) -> Prop:
    """From the points (N, 3) of its surface as it rests."""
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    plan, height = points[:, 0] + 1j * points[:, 1], float(np.ptp(points[:, 2]))
    turned = (plan * np.exp(-1j * yaw) for yaw in YAWS)
    sides = np.array([(np.ptp(one.real), np.ptp(one.imag)) for one in turned])
    best = int(np.argmin(sides.prod(axis=1) * np.where(YAWS == 0, SQUARE_ON, 1)))
    top = plan[points[:, 2] >= (0.5 - RIM) * height]
    middle = complex(top.real.min() + top.real.max(), top.imag.min() + top.imag.max()) / 2
    rim = [middle.real, middle.imag, float(min(np.ptp(top.real), np.ptp(top.imag))) / 2]
    return Prop(name, [*sides[best].tolist(), height], is_copy, float(YAWS[best]), rim)
