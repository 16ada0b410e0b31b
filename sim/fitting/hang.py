"""Brings the arms and hands of a puppet to the neutral stand."""

import math
from itertools import pairwise

import numpy as np

from ..rigs.quaternions import AHEAD, about
from ..rigs.rig import SKINNED, angle_between, length, square_to, unit
from ..rigs.skeleton import ARM_SPREAD, Arm
from .puppet import Puppet

BENT_ELBOW = math.radians(10), math.radians(25)  # between these, a bend starts to show which way the elbow hinges
BENT_WRIST = math.radians(12)  # a hand that is less far out of line is built so
OPPOSED = math.radians(45)  # a thumb at ease lies up to this far round toward the palm
GRIP = 0.48, 0.17  # of a hand's length: along it, and out from its palm
BARE_HAND = 0.68  # of the forearm's length


def hang_arm(puppet: Puppet, arm: Arm, side: int) -> None:
    down = _down(side)
    puppet.aim(arm.upper, puppet.way(arm.upper, arm.fore), down)
    fore = puppet.way(arm.fore, arm.hand)
    sureness = np.interp(angle_between(down, fore), BENT_ELBOW, (0, 1))
    if abs(roll := _roll_ahead(fore, down)) < 0.75 * math.pi:
        puppet.turn(arm.upper, about(down, sureness * roll))
    puppet.aim(arm.fore, puppet.way(arm.fore, arm.hand), down)
    hand = _knuckles(puppet, arm) - puppet.joints[arm.hand]
    if angle_between(hand, down) > BENT_WRIST:
        puppet.aim(arm.hand, hand, down)
    roll = _palm_roll(puppet, arm, down)
    for bone in (arm.fore, arm.hand):
        puppet.turn(bone, about(down, roll / 2))
    for finger in arm.fingers:
        _straighten(puppet, finger, down)


def grip_of(puppet: Puppet, arm: Arm, side: int) -> np.ndarray:
    """Where a bone holds a prop, or else in front of the palm."""
    bones, wrist, down = puppet.anatomy.below(arm.hand), puppet.joints[arm.hand], _down(side)
    flesh = puppet.bodily(bones)
    digits = {arm.hand, *arm.thumb, *(bone for finger in arm.fingers for bone in finger)}
    if (puppet.flesh.parts[flesh] == SKINNED).any():
        holders = set(puppet.flesh.owners[puppet.owned(bones)]) - set(puppet.flesh.owners[flesh]) - digits
        if holders:
            return puppet.joints[min(holders)]
    forearm = length(puppet.way(arm.fore, arm.hand))
    reach = min(((puppet.skin(flesh) - wrist) @ down).max(), 1.2 * forearm) if flesh.any() else BARE_HAND * forearm
    return wrist + reach * (GRIP[0] * down + GRIP[1] * (1 - 2 * side) * np.cross(down, AHEAD))


def _down(side: int) -> np.ndarray:
    return np.array([0, (1 - 2 * side) * math.sin(ARM_SPREAD), -math.cos(ARM_SPREAD)])


def _roll_ahead(way: np.ndarray, axis: np.ndarray) -> float:
    """The turn about an axis that brings a direction to the front."""
    way = square_to(way, axis)
    return math.atan2(np.cross(way, AHEAD) @ axis, way @ AHEAD)


def _knuckles(puppet: Puppet, arm: Arm) -> np.ndarray:
    """A point along the hand."""
    if arm.fingers:
        return puppet.joints[[finger[0] for finger in arm.fingers]].mean(axis=0)
    flesh = puppet.bodily(puppet.anatomy.below(arm.hand))
    if (puppet.flesh.parts[flesh] == SKINNED).any():
        return puppet.skin(flesh).mean(axis=0)
    return puppet.ends[arm.hand] if puppet.anatomy.rig.is_bare else puppet.joints[arm.hand]


def _palm_roll(puppet: Puppet, arm: Arm, down: np.ndarray) -> float:
    """The row of knuckles runs ahead. Without one, the thumb shows roughly where ahead is."""
    if len(arm.fingers) > 1:
        row = puppet.way(arm.fingers[-1][0], arm.fingers[0][0])
        if length(square_to(row, down)) > 0.1 * length(_knuckles(puppet, arm) - puppet.joints[arm.hand]):
            return _roll_ahead(row if arm.thumb or row @ AHEAD > 0 else -row, down)
    if not arm.thumb:
        return 0.0
    roll = _roll_ahead(puppet.ends[arm.thumb[-1]] - puppet.joints[arm.hand], down)
    return roll if abs(roll) > OPPOSED else 0.0


def _straighten(puppet: Puppet, finger: tuple[int, ...], down: np.ndarray) -> None:
    """Take out the curl, and half of the spread."""
    ways = [puppet.way(*pair) for pair in pairwise(finger)] or [puppet.ends[finger[0]] - puppet.joints[finger[0]]]
    goal = down + AHEAD * (unit(ways[0]) @ AHEAD) / 2
    for bone, onward in pairwise(finger):
        puppet.aim(bone, puppet.way(bone, onward), goal)
    last = puppet.ends[finger[-1]] - puppet.joints[finger[-1]]
    if angle_between(last, goal) > 2 * BENT_WRIST:
        puppet.aim(finger[-1], last, goal)
