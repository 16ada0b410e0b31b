"""Fitting a footprint to the ground: flat on a slope, and on a tread rather than across its edge."""

import math

import numpy as np

from ..jit import Row, helper
from .algebra import ease, swivel
from .ground import Ground, height_under

TOE_ROOM, HEEL_ROOM = 0.04, 0.02  # m kept between a shoe and a riser
TOE_EASE, HEEL_EASE = 0.08, 0.05  # and the room that lets it swing past at ease
ARCH, PAD = 0.45, 0.85  # of the way from ankle to ball: the part of the sole that must be borne
STEEPEST = 1.05  # rise over run; a steeper sole lies across an edge
ROUGH = 0.02  # m from the sole's plane at which ground counts in full as in the way, or as missing
BUMP = 0.09  # m: with no better place, a foot stands on anything lower that is in its way
EASY_RISE = 0.24  # m between the feet
# Costs. Moving a footprint by ALONG, by ASIDE, or RISE higher than is easy costs 1.
ALONG, ASIDE, RISE = 0.14, 0.06, 0.06
OVERHANG, CRAMPED, UNBORNE, BLOCKED = 0.18, 0.6, 12.0, 20.0
SHORT_STEP, LONG_STEP, STRETCH = 0.4, 0.75, 0.06  # m: drawing out a long step by STRETCH costs 1 more
GOOD_ENOUGH = 0.02

_moves = np.array([(along, aside) for along in np.arange(-14, 15) * 0.025 for aside in (0, -0.05, 0.05, -0.1, 0.1)])
_costs = ((_moves / (ALONG, ASIDE)) ** 2).sum(axis=1)
MOVES_ALONG, MOVES_ASIDE, MOVE_COSTS = np.vstack([_moves.T, _costs])[:, np.argsort(_costs, kind="stable")].copy()


@helper
def fit(ground: Ground, leg: Row, step: Row, other: Row, way: float, least: float) -> float:
    """Move a step's footprint to the best place nearby, and give it the ground's height and tilt.

    `way` is the direction of travel. Returns how far along it the footprint moved, which is `least` or more.
    """
    x, y, near = step.x, step.y, step.z
    way_x, way_y = swivel(1.0, 0.0, way)
    ahead = swivel(1.0, 0.0, step.yaw)
    best, moved, long = math.inf, 0.0, ease(math.hypot(x - other.x, y - other.y), SHORT_STEP, LONG_STEP)
    for move in range(len(MOVE_COSTS)):
        along, aside, cost = MOVES_ALONG[move], MOVES_ASIDE[move], MOVE_COSTS[move]
        if cost > best - GOOD_ENOUGH:
            break
        cost += long * (max(along, 0.0) / STRETCH) ** 2
        place_x, place_y = x + along * way_x - aside * way_y, y + along * way_y + aside * way_x
        if along < least or cost > best or (move and _treads_on(leg, place_x - other.x, place_y - other.y, ahead)):
            continue
        misfit, height, slope, bank = _lay(ground, leg, place_x, place_y, near, ahead)
        rise = max(abs(height - other.z) - EASY_RISE, 0.0) / RISE if abs(slope) < ROUGH else 0.0
        cost += misfit + min(rise * rise, UNBORNE * 0.75)
        if cost < best:
            best, moved = cost, along
            step.x, step.y, step.z, step.slope, step.bank = place_x, place_y, height, math.atan(slope), math.atan(bank)
    return moved


@helper
def _treads_on(leg: Row, x: float, y: float, ahead: tuple[float, float]) -> bool:
    """Whether a foot that is so far from the other overlaps it."""
    cosine, sine = ahead
    return abs(x * cosine + y * sine) < leg.tip - leg.heel and abs(y * cosine - x * sine) < leg.width + HEEL_ROOM


@helper
def _lay(
    ground: Ground, leg: Row, x: float, y: float, near: float, ahead: tuple[float, float]
) -> tuple[float, float, float, float]:
    """How badly a sole fits with its ankle over a place, its height there, and its rise forward and to the left."""
    arch, pad, half = ARCH * leg.ball, PAD * leg.ball, leg.width / 2
    middle = _probe(ground, x, y, near, ahead, arch, 0.0)
    left, right = _probe(ground, x, y, near, ahead, pad, half), _probe(ground, x, y, near, ahead, pad, -half)
    slope, bank = ((left + right) / 2 - middle) / (pad - arch), (left - right) / leg.width
    height, misfit, intrusion = middle - arch * slope, 0.0, 0.0
    if not slope * slope + bank * bank < STEEPEST * STEEPEST:  # or some of the ground is missing
        height, slope, bank, misfit = -math.inf, 0.0, 0.0, UNBORNE
        for found in (middle, left, right):
            height = found if found > height else height
        if height == -math.inf:
            return BLOCKED, near, 0.0, 0.0
    for along in (leg.heel - HEEL_ROOM, 0.0, leg.tip + TOE_ROOM):
        for aside in (half, -half):
            above = _probe(ground, x, y, near, ahead, along, aside) - (height + along * slope + aside * bank)
            if above > 0:
                intrusion = max(intrusion, above)
            else:
                misfit += OVERHANG * (-above / ROUGH if above > -ROUGH else 1.0)
    for along in (leg.heel - HEEL_EASE, leg.tip + TOE_EASE):
        if _probe(ground, x, y, near, ahead, along, 0.0) > height + along * slope + ROUGH:
            misfit += CRAMPED
    if misfit > 0 and intrusion > ROUGH / 4 and abs(slope) + abs(bank) > ROUGH:  # a low edge that passes for a slope
        misfit += 1.0
    if intrusion < BUMP:
        height += intrusion
    return misfit + BLOCKED * min(intrusion / ROUGH, 1.0) ** 2, height, slope, bank


@helper
def _probe(
    ground: Ground, x: float, y: float, near: float, ahead: tuple[float, float], along: float, aside: float
) -> float:
    cosine, sine = ahead
    return height_under(ground, x + along * cosine - aside * sine, y + along * sine + aside * cosine, near)
