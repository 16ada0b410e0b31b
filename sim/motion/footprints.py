"""Fitting a footprint to the ground: flat on a slope, and on a tread rather than across its edge."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from ..jit import Row, helper
from ..rigs.algebra import ease, swivel
from .ground import Ground, height_under, level_under, usual_riser

SOLE_ROOM, TOE_ROOM = 0.015, 0.04  # m always kept between a shoe and a riser, and kept before the toes if it can be
TOE_EASE, HEEL_EASE = 0.08, 0.05  # and the room that lets it swing past at ease
ARCH, PAD = 0.45, 0.85  # of the way from ankle to ball: the part of the sole that must be borne
TILTED, STEEPEST = 0.2, 1.05  # rise over run; a steeper sole lies across an edge
ROUGH = 0.02  # m from the sole's plane at which ground counts in full as in the way, or as missing
EASY_RISE = 0.24  # m between the feet
# Costs. Moving a footprint by ALONG, by ASIDE, or RISE higher than is easy costs 1.
ALONG, ASIDE, RISE = 0.14, 0.06, 0.06
OVERHANG, CRAMPED, UNBORNE, BLOCKED = 0.18, 0.6, 12.0, 20.0
UNEVEN, HOLLOW = 0.3, 0.045  # the least for a sole that rests on bumps; m of air under its middle that cost 1 more
PERCHED = 1.6  # for each of arch and pad that is past the edge of a tread
SHORT_STEP, LONG_STEP, STRETCH = 0.4, 0.75, 0.06  # m: drawing out a long step by STRETCH costs 1 more
GOOD_ENOUGH = 0.02

_moves = np.array([(along, aside) for along in np.arange(-14, 15) * 0.025 for aside in (0, -0.05, 0.05, -0.1, 0.1)])
_costs = ((_moves / (ALONG, ASIDE)) ** 2).sum(axis=1)
MOVES_ALONG, MOVES_ASIDE, MOVE_COSTS = np.vstack([_moves.T, _costs])[:, np.argsort(_costs, kind="stable")].copy()

Place: TypeAlias = tuple[
    float, float, float, tuple[float, float]
]  # x, y, a height near the ground's; the way it points
Profile: TypeAlias = tuple[float, float, float, float, float]  # at the heel, ankle, arch, pad and tip
ANKLE, ARCH_AT, PAD_AT = 1, 2, 3


class Sole(NamedTuple):
    misfit: float  # a cost
    height: float  # m, under the ankle
    slope: float  # rise over run, forward
    bank: float  # and to the left


@helper
def fit(ground: Ground, leg: Row, step: Row, other: Row, way: float, least: float) -> float:
    """Move a step's footprint to the best place nearby, and give it the ground's height and tilt.

    `way` is the direction of travel. Returns how far along it the footprint moved, which is `least` or more.
    """
    x, y, near = step.x, step.y, step.z
    if ground.is_decked and math.isnan(height_under(ground, x, y, near)):
        step.slope = step.bank = 0.0
        return 0.0
    way_x, way_y = swivel(1.0, 0.0, way)
    ahead = swivel(1.0, 0.0, step.yaw)
    best, moved, long = math.inf, 0.0, ease(math.hypot(x - other.x, y - other.y), SHORT_STEP, LONG_STEP)
    for move in range(len(MOVE_COSTS)):
        along, aside, cost = MOVES_ALONG[move] / min(ground.size, 1.0), MOVES_ASIDE[move], MOVE_COSTS[move]
        if cost > best - GOOD_ENOUGH:
            break
        cost += long * (max(along, 0.0) / STRETCH) ** 2
        place_x, place_y = x + along * way_x - aside * way_y, y + along * way_y + aside * way_x
        if along < least or cost > best or (move and _treads_on(leg, place_x - other.x, place_y - other.y, ahead)):
            continue
        misfit, height, slope, bank = _lay(ground, leg, place_x, place_y, near, ahead)
        rise = max(abs(height - other.z) - max(EASY_RISE, usual_riser(ground)), 0.0) / RISE
        if step.highest > step.lowest:
            cost += UNBORNE / 2 * ease(max(height - step.highest, step.lowest - height), 0.0, RISE)
        cost += misfit + min(rise * rise, UNBORNE / 2 + rise)
        if cost < best:
            best, moved = cost, along
            step.x, step.y, step.z, step.bank = place_x, place_y, height, math.atan(bank)
            step.slope = math.atan(slope * math.cos(step.bank))
    return moved


@helper
def _treads_on(leg: Row, x: float, y: float, ahead: tuple[float, float]) -> bool:
    """Whether a foot that is so far from the other overlaps it."""
    cosine, sine = ahead
    return abs(x * cosine + y * sine) < leg.tip - leg.heel and abs(y * cosine - x * sine) < leg.width + SOLE_ROOM


@helper
def _lay(ground: Ground, leg: Row, x: float, y: float, near: float, ahead: tuple[float, float]) -> Sole:
    """The best way for a sole to lie with its ankle over a place. It is never in the ground."""
    flat = level_under(ground, x, y, near, max(leg.tip, -leg.heel) + TOE_EASE + leg.width)
    if not math.isnan(flat):
        return Sole(0.0, flat, 0.0, 0.0)
    place = (x, y, near, ahead)
    left, right = _profile(ground, leg, place, leg.width / 2), _profile(ground, leg, place, -leg.width / 2)
    stations = _stations(leg)
    sole = _rest(stations, left, right, leg.width)
    if abs(sole.slope) > TILTED:
        sole = _foreshortened(ground, leg, place, sole)
    if sole.misfit > GOOD_ENOUGH:
        level = _perch(left, right)
        sole = level if level.misfit < sole.misfit else sole
    if not sole.misfit < math.inf:
        return Sole(BLOCKED, near, 0.0, 0.0)
    misfit = sole.misfit
    for along, aside, cost in (
        (leg.heel - HEEL_EASE, 0.0, CRAMPED),
        (leg.tip + TOE_EASE, 0.0, CRAMPED),
        (leg.tip + TOE_ROOM, leg.width / 2, CRAMPED),
        (leg.tip + TOE_ROOM, -leg.width / 2, CRAMPED),
    ):
        misfit += cost / min(ground.size, 1.0) * ease(_above(ground, place, sole, along, aside), ROUGH, 3 * ROUGH)
    return Sole(misfit, sole.height, sole.slope, sole.bank)


@helper
def _stations(leg: Row) -> Profile:
    """How far ahead of the ankle the ground is felt."""
    return leg.heel - SOLE_ROOM, 0.0, ARCH * leg.ball, PAD * leg.ball, leg.tip + SOLE_ROOM


@helper
def _profile(ground: Ground, leg: Row, place: Place, aside: float) -> Profile:
    heel, ankle, arch, pad, tip = _stations(leg)
    return (
        _probe(ground, place, heel, aside),
        _probe(ground, place, ankle, aside),
        _probe(ground, place, arch, aside),
        _probe(ground, place, pad, aside),
        _probe(ground, place, tip, aside),
    )


@helper
def _rest(stations: Profile, left: Profile, right: Profile, width: float) -> Sole:
    """A stiff sole set down on a slope or on bumps: the lowest plane over them, under the middle of the foot."""
    bank = _median(left[ANKLE] - right[ANKLE], left[ARCH_AT] - right[ARCH_AT], left[PAD_AT] - right[PAD_AT]) / width
    lift, middle = bank * width / 2, (stations[ARCH_AT] + stations[PAD_AT]) / 2
    top, slope = -math.inf, 0.0
    for behind in range(PAD_AT):
        for before in range(PAD_AT, len(stations)):
            low = max(left[behind] - lift, right[behind] + lift)
            rise = (max(left[before] - lift, right[before] + lift) - low) / (stations[before] - stations[behind])
            if low + rise * (middle - stations[behind]) > top:
                top, slope = low + rise * (middle - stations[behind]), rise
    if not (slope * slope + bank * bank < STEEPEST * STEEPEST and top > -math.inf):
        return Sole(math.inf, 0.0, 0.0, 0.0)
    if abs(slope) > 2 * TILTED and _level_spans(left) + _level_spans(right) >= len(stations) - 1:
        return Sole(math.inf, 0.0, 0.0, 0.0)  # treads, along whose edges nobody lays a foot
    height, hollow, overhang = top - middle * slope, 0.0, 0.0
    for station in range(len(stations)):
        for found in (left[station] - lift, right[station] + lift):
            air = height + stations[station] * slope - found
            if station in (ARCH_AT, PAD_AT):
                hollow = max(hollow, air)
            else:
                hollow = max(hollow, min(air / 2, 2 * HOLLOW))
                overhang += OVERHANG * min(air / HOLLOW, 1.0)
    misfit = overhang + UNEVEN * min(hollow / ROUGH, 1.0) + (hollow / HOLLOW) ** 2
    return Sole(misfit, height, slope, bank)


@helper
def _level_spans(profile: Profile) -> int:
    count = 0
    for station in range(1, len(profile)):
        count += abs(profile[station] - profile[station - 1]) < ROUGH / 10
    return count


@helper
def _foreshortened(ground: Ground, leg: Row, place: Place, sole: Sole) -> Sole:
    """A tilted sole is shorter in plan, so its ends may meet an edge between the stations: raise it clear."""
    shrink, depth = 1 / math.sqrt(1 + sole.slope * sole.slope), 0.0
    for along in (shrink * leg.heel, shrink * (leg.ball + leg.tip) / 2, shrink * leg.tip):
        for aside in (leg.width / 2, -leg.width / 2):
            depth = max(depth, _above(ground, place, sole, along, aside))
    return Sole(sole.misfit + depth / ROUGH, sole.height + depth, sole.slope, sole.bank)


@helper
def _perch(left: Profile, right: Profile) -> Sole:
    """A level sole on the highest ground under it: on a tread, with as much over the edge as need be."""
    height, misfit = max(max(left), max(right)), 0.0
    if height == -math.inf:
        return Sole(math.inf, 0.0, 0.0, 0.0)
    borne = False
    for station in range(len(left)):
        vital = station in (ARCH_AT, PAD_AT)
        for found in (left[station], right[station]):
            misfit += (PERCHED / 2 if vital else OVERHANG) * min((height - found) / ROUGH, 1.0)
            borne |= found > height - ROUGH and ANKLE <= station <= PAD_AT
    return Sole(misfit if borne else misfit + UNBORNE / 2, height, 0.0, 0.0)


@helper
def _median(first: float, second: float, third: float) -> float:
    return max(min(first, second), min(max(first, second), third))


@helper
def _above(ground: Ground, place: Place, sole: Sole, along: float, aside: float) -> float:
    """How far the ground stands over a sole's plane."""
    return _probe(ground, place, along, aside) - (sole.height + along * sole.slope + aside * sole.bank)


@helper
def _probe(ground: Ground, place: Place, along: float, aside: float) -> float:
    """The height of the ground at a point of the sole; -inf where there is none."""
    x, y, near, (cosine, sine) = place
    found = height_under(ground, x + along * cosine - aside * sine, y + along * sine + aside * cosine, near)
    return -math.inf if math.isnan(found) else found
