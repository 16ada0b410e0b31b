"""A long body on a track: it turns slowly, its spine bends along the path, and its feet keep time with both ends."""

from typing import NamedTuple

import numpy as np

from ..jit import Rows
from ..motion.facing import ASKEW
from ..motion.ground import Ground, heights_under
from ..motion.moments import HEAD_ON, RATE
from ..motion.pacing import QUICKEST
from ..rigs.angles import shortest
from ..rigs.curves import blurred, held, ramp
from .trunk import Frame

ROUNDING, SETTLING, BENDING = 10, 12, 14  # moments: radii over which the path, the facing and the spine are smoothed
SWEEP, SWEEP_SHARE = 0.55, 0.4  # m/s at which a turn may carry each end sideways, and more by this share of the speed
SIDLING = 0.7  # m/s up to which it keeps its recorded heading, whichever way it goes
STRIDE_ASIDE, STRIDE_CLIMB = 0.34, 0.42  # m: the most that an end goes sideways in a stride, and up or down
FORESIGHT = 6  # moments before a climb in which strides shorten
CREEP = 1.2  # m/s: added to the speed, so that a turn on the spot bends the spine but does not coil it
MOST_BEND, MOST_LOOK = 0.55, 0.6  # radians
LOOK_AHEAD = 12  # moments by which the neck turns before the body
LEAN_BELOW, LEAN_ABOVE = 0.12, 0.28  # shares of a slope by which the lower end's legs lean with it, and the upper's
STEEPEST = 0.75  # radians


class Carriage(NamedTuple):
    """For the moments of a track: (M,), or (2, M) for the hind end and the fore end."""

    cadence: np.ndarray  # strides a second
    shrink: np.ndarray  # on a slope, the feet's places along the body are scaled by this in plan
    lead: np.ndarray  # (2, M) and each end's are moved ahead by so many m
    bend: np.ndarray  # radians that the chest is turned to the left of the pelvis
    look: np.ndarray  # and the head to the left of the chest
    sweep: np.ndarray  # (2, M) m sideways that each goes in a stride
    grounds: np.ndarray  # (2, M) m: the ground under each, with its treads smoothed away


def lengthen(track: Rows, frame: Frame, ground: Ground, phase: float) -> Carriage:
    """Fit a biped's track to a long body, and fill in its phase, which starts from a share of a stride."""
    track["x"], track["y"] = blurred(track["x"], ROUNDING), blurred(track["y"], ROUNDING)
    fastest = (SWEEP + SWEEP_SHARE * track["speed"]) / (frame.length / 2)
    facing = blurred(_no_faster(_facing(track), fastest / RATE), SETTLING)
    way, turning = np.exp(1j * facing), _rate(facing)
    velocity = (_rate(track["x"]) + 1j * _rate(track["y"])) * way.conj()
    sideways = np.abs(velocity.imag + frame.ends[:, None] * turning)
    hind, fore = grounds = _grounds(track, way, frame, ground)
    climb = held(np.maximum(np.abs(_rate(hind)), np.abs(_rate(fore))), FORESIGHT)
    needed = np.maximum(np.maximum(*sideways) / STRIDE_ASIDE, climb / STRIDE_CLIMB)
    cadence = blurred(np.maximum(_rate(track["clock"]), np.minimum(needed, QUICKEST)), ROUNDING)
    track["facing"], track["phase"] = facing, 1 + phase + np.cumsum(cadence) / RATE
    track["lean_ahead"] = 0  # the pitch comes from the footprints
    bend = blurred(turning * frame.length / np.hypot(velocity.real, CREEP), BENDING)
    look = np.concatenate([facing[LOOK_AHEAD:], np.full(LOOK_AHEAD, facing[-1])]) - facing
    bend, look = MOST_BEND * np.tanh(bend / MOST_BEND), MOST_LOOK * np.tanh(look / MOST_LOOK)
    slope = np.clip(np.arctan(blurred(fore - hind, ROUNDING) / frame.length), -STEEPEST, STEEPEST)
    leans = np.where(frame.ends[:, None] * slope > 0, LEAN_ABOVE, LEAN_BELOW) * slope
    lead = frame.height * leans + (frame.ends[0] + frame.length / 2) * (1 - np.cos(slope))
    return Carriage(cadence, np.cos(slope), lead, bend, look, sideways / cadence, grounds)


def _facing(track: Rows) -> np.ndarray:
    """A long body backs and sidles without turning. Only where it is carried off sideways does it face its way."""
    heading = np.unwrap(track["heading"])
    askew = shortest(track["facing"] - heading)
    return heading + askew * ramp(track["speed"], SIDLING, HEAD_ON) * ramp(np.abs(askew), ASKEW / 2, ASKEW)


def _rate(values: np.ndarray) -> np.ndarray:
    """Change in a second."""
    changes = (values[2:] - values[:-2]) * (RATE / 2)
    return np.concatenate([changes[:1], changes, changes[-1:]])


def _no_faster(values: np.ndarray, most: np.ndarray) -> np.ndarray:
    """The mean of the nearest curves above and below that change by `most` a moment or less."""
    cone, total = np.cumsum(most), np.zeros(len(values))
    for bound, sign in ((np.minimum, 1), (np.maximum, -1)):
        early = bound.accumulate(values - sign * cone) + sign * cone
        total += bound(early, bound.accumulate((values + sign * cone)[::-1])[::-1] - sign * cone)
    return total / 2


def _grounds(track: Rows, way: np.ndarray, frame: Frame, ground: Ground) -> np.ndarray:
    """(2, M) m under each end, with treads smoothed away. An end over no ground counts as level with the middle."""
    found = heights_under(ground, track["x"] + 1j * track["y"] + frame.ends[:, None] * way, track["floor"])
    return np.array([blurred(end, ROUNDING) for end in np.where(np.isnan(found), track["floor"], found)])
