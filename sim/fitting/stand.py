"""Brings the legs and the trunk of a puppet to the neutral stand."""

import math

import numpy as np

from ..rigs.quaternions import ACROSS, UP, about, between, inverse, multiply
from ..rigs.rig import angle_between, length, square_to, unit
from ..rigs.skeleton import NO_BONE, Leg
from .flesh import measure_sole, sole_tilt
from .puppet import Puppet

POSED_KNEE = math.radians(25)  # a knee that is bent forward by more is posed so, and by less is built so
NEUTRAL_KNEE = math.radians(5)
HOCK = 0.3  # of the hip's height: an ankle above this belongs to a leg that stands on its toes
INSTEP = math.radians(25)  # the slope from ankle to ball in a flat foot
BARE_BALL = 0.022  # of a leg's length: how high the ball of a foot with no flesh is


def stand_biped(puppet: Puppet) -> None:
    for leg in puppet.anatomy.legs:
        _stand_leg(puppet, leg)
    _even_soles(puppet)


def stand_quadruped(puppet: Puppet) -> None:
    """Tip the trunk until both pairs of feet are on the ground."""
    legs = puppet.anatomy.legs
    soles = np.array([(puppet.joints[leg.foot, 0], ground_under(puppet, leg)) for leg in legs])
    run, rise = soles[2:].mean(axis=0) - soles[:2].mean(axis=0)
    puppet.turn(puppet.anatomy.pelvis, about(ACROSS, math.atan2(rise, abs(run))))
    for leg in legs:
        puppet.turn(leg.foot, inverse(puppet.turns[leg.foot]))
    _even_soles(puppet)


def straighten_trunk(puppet: Puppet) -> None:
    """Take the lean out of the mean pose of an Action, and the droop out of its feet. The head stays level."""
    anatomy = puppet.anatomy
    base = [anatomy.head, *anatomy.between(anatomy.chest, anatomy.head)[:1]][-1]
    hips = puppet.joints[[leg.thigh for leg in anatomy.legs]].mean(axis=0)
    lean = between(puppet.joints[base] - hips, UP)
    puppet.turn(anatomy.pelvis, lean)
    for bone in (anatomy.head, *(leg.thigh for leg in anatomy.legs)):
        puppet.turn(bone, inverse(lean))
    for leg in anatomy.legs:
        instep = _ball(puppet, leg) - puppet.joints[leg.foot]
        if angle_between(instep, -UP) < math.pi / 2 - INSTEP:
            puppet.aim(leg.foot, instep, unit(instep * (1, 1, 0)) - UP * math.tan(INSTEP))


def foot_points(puppet: Puppet, leg: Leg) -> np.ndarray:
    """The flesh of a foot with its shoe, and any of the shin's that is as low. A bare rig has none."""
    points = puppet.skin(puppet.owned(puppet.anatomy.below(leg.foot)))
    if len(points) > 3:
        return points
    points = puppet.skin(puppet.owned(puppet.anatomy.below(leg.shin)))
    heights = points[:, 2] - points[:, 2].min(initial=np.inf)
    return points[heights < 0.2 * length(puppet.way(leg.shin, leg.foot))]


def ground_under(puppet: Puppet, leg: Leg) -> float:
    if len(points := foot_points(puppet, leg)):
        return float(points[:, 2].min())
    reach = length(puppet.way(leg.thigh, leg.shin)) + length(puppet.way(leg.shin, leg.foot))
    return float(min(_ball(puppet, leg)[2], puppet.joints[leg.foot, 2]) - BARE_BALL * reach)


def _ball(puppet: Puppet, leg: Leg) -> np.ndarray:
    return puppet.ends[leg.foot] if leg.toe == NO_BONE else puppet.joints[leg.toe]


def _stand_leg(puppet: Puppet, leg: Leg) -> None:
    """Skin shows how the sole lies. A bare foot is taken to be splayed as its leg is."""
    is_bare = puppet.anatomy.rig.is_bare
    if is_bare:
        puppet.aim(leg.thigh, puppet.way(leg.thigh, leg.foot) * (0, 1, 1), -UP)
    puppet.turn(leg.thigh, about(UP, -_turnout(puppet, leg)))
    if len(points := foot_points(puppet, leg)):
        puppet.turn(leg.foot, about(ACROSS, sole_tilt(points[:, 0], points[:, 2])))
    flat, ground = puppet.turns[leg.foot].copy(), ground_under(puppet, leg)
    is_on_toes = puppet.joints[leg.foot, 2] - ground > HOCK * (puppet.joints[leg.thigh, 2] - ground)
    upper, lower = puppet.way(leg.thigh, leg.shin), puppet.way(leg.shin, leg.foot)
    bend, hinge = angle_between(upper, lower), unit(np.cross(upper, lower))
    if hinge @ ACROSS > 0.5 and not is_on_toes and bend > (NEUTRAL_KNEE if is_bare else POSED_KNEE):
        puppet.turn(leg.shin, about(hinge, NEUTRAL_KNEE - bend))
    span = puppet.way(leg.thigh, leg.foot)
    goal = np.array([span[0] if is_on_toes else 0, _clearance(puppet, leg), 0])
    puppet.aim(leg.thigh, span, goal - UP * math.sqrt(max(span @ span - goal @ goal, 0)))
    puppet.turn(leg.foot, multiply(flat, inverse(puppet.turns[leg.foot])))


def _turnout(puppet: Puppet, leg: Leg) -> float:
    """Radians to the left that a foot points: along its flesh if that is long, or else toward its toe."""
    points = foot_points(puppet, leg)[:, :2]
    way = (_ball(puppet, leg) - puppet.joints[leg.foot])[:2]
    if len(points) and leg.toe == NO_BONE:
        spreads, ways = np.linalg.eigh(np.cov(points.T))
        way = ways[:, 1] * np.sign(ways[0, 1]) * (spreads[1] > 2 * spreads[0])
    is_clear = (len(points) and leg.toe == NO_BONE) or length(way) > 0.05 * length(puppet.way(leg.thigh, leg.foot))
    return math.atan2(way[1], way[0]) if is_clear and way[0] > 0.5 * length(way) else 0.0


def _clearance(puppet: Puppet, leg: Leg) -> float:
    """How far out from under its hip an ankle must be, for big boots not to overlap."""
    points = foot_points(puppet, leg)
    out = puppet.joints[leg.thigh, 1] - np.mean([puppet.joints[each.thigh, 1] for each in puppet.anatomy.legs])
    return math.copysign(max(0.55 * measure_sole(points).width - abs(out), 0), out) if len(points) else 0.0


def _even_soles(puppet: Puppet) -> None:
    """Bend the longer legs until all soles are at one height."""
    legs = puppet.anatomy.legs
    grounds = [ground_under(puppet, leg) for leg in legs]
    for leg, ground in zip(legs, grounds, strict=True):
        upper, lower = puppet.way(leg.thigh, leg.shin), puppet.way(leg.shin, leg.foot)
        goal, flat = upper + lower + UP * (max(grounds) - ground), puppet.turns[leg.foot].copy()
        if max(grounds) - ground < 1e-5 * length(goal):
            continue
        bend = angle_between(upper, lower)
        hinge = unit(np.cross(upper, lower) if bend > NEUTRAL_KNEE / 2 else square_to(ACROSS, unit(upper)))
        cosine = (goal @ goal - upper @ upper - lower @ lower) / (2 * length(upper) * length(lower))
        now = math.atan2(np.cross(upper, lower) @ hinge, upper @ lower)
        puppet.turn(leg.shin, about(hinge, math.acos(np.clip(cosine, -1, 1)) - now))
        puppet.aim(leg.thigh, puppet.way(leg.thigh, leg.foot), goal)
        puppet.turn(leg.foot, multiply(flat, inverse(puppet.turns[leg.foot])))
