"""LIE: a quadruped goes down on the slope that it stands on, and gets up again."""

import functools
import math
from typing import NamedTuple

import numpy as np

from ..acts import LYING_DOWN, STANDING_UP, Deed
from ..beasts.kneeling import kneel
from ..beasts.roaming import frame_of
from ..draws import draw
from ..motion.walks import Body
from ..rigs.quaternions import UP, between, inverse, multiply, rotate
from ..rigs.skeleton import PELVIS
from .actor import Actor
from .layers import Layer, Stack

ALONG, ASIDE = np.linspace(-0.2, 1.2, 6), (-0.25, 0, 0.25)  # where the ground is felt: from hips to shoulders, and m
REACH = 0.8  # m above or below the feet within which it is looked for
SIDELONG = 0.05  # the slope across the body from which the legs lie downhill


class Rest(NamedTuple):
    """In seconds of the shot."""

    start: float
    down: float
    rise: float
    end: float


class Bed(NamedTuple):
    """The plane of the ground under a body, in character space."""

    tilt: np.ndarray  # (4,) from level
    origin: np.ndarray  # (3,) m
    side: int  # 1 where the hind legs lie to the left, and -1 to the right


def rests_of(actor: Actor) -> list[Rest]:
    """One that an edit has left too short is hurried. An animal is up before it falls."""
    rests = []
    for act in actor.acts(Deed.LIE) if actor.skeleton.is_quadruped else ():
        start, end = actor.span(act)
        end = min(end, actor.fallen)
        haste = min((end - start) / (LYING_DOWN + STANDING_UP), 1)
        rests.append(Rest(start, start + haste * LYING_DOWN, end - haste * STANDING_UP, end))
    return rests


def side_of(look: int) -> int:
    """The one that an animal prefers."""
    return 1 if draw(look, "lying side") < 0.5 else -1


class Lying(Layer):
    """It lies over leg IK. The neck and the head keep what the layers below give them."""

    def __init__(self, stack: Stack, rest: Rest) -> None:
        super().__init__(stack, rest.start, rest.end)
        self._rest, self._walk = rest, stack.walk

    def apply(self, body: Body, times: np.ndarray) -> Body:
        (start, down, rise, end), (tilt, origin, side) = self._rest, self._bed
        progress = np.minimum((times - start) / (down - start), (end - times) / (end - rise)).clip(0, 1)
        pelvis = self.skeleton.joints[PELVIS]
        body.rotations[:, PELVIS] = multiply(inverse(tilt), body.rotations[:, PELVIS])
        shifts = rotate(inverse(tilt), pelvis + body.shifts - origin) - pelvis
        rotations, shifts = kneel(self.actor.character, side, body.rotations, shifts, progress)
        rotations[:, PELVIS] = multiply(tilt, rotations[:, PELVIS])
        body.rotations[:], body.shifts[:] = rotations, rotate(tilt, pelvis + shifts) + origin - pelvis
        return body

    @functools.cached_property
    def _bed(self) -> Bed:
        actor, frame = self.actor, frame_of(self.actor.character)
        body = self._walk(np.array([max(self._rest.down, actor.born)]))
        plan = np.array([(frame.ends[0] + frame.length * share, across, 0) for share in ALONG for across in ASIDE])
        heights = actor.ground(actor.to_floor(body, plan[:, None]), REACH * actor.size)[:, 0]
        ahead, left, height = np.linalg.lstsq(plan + UP, (heights - body.places[0, 2]) / actor.size, rcond=None)[0]
        side = side_of(actor.look) if abs(left) < SIDELONG else -int(math.copysign(1, left))
        return Bed(between(UP, np.array([-ahead, -left, 1])), height * UP, side)
