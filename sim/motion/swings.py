"""Shaping each swing to the ground that it crosses, so that no toe meets a riser and no heel an edge."""

import math

import numpy as np

from ..jit import Row, Rows, helper, kernel
from ..rigs.algebra import ease, swivel
from ..rigs.legs import FOOT
from ..scalars import clamp
from .feet import added_pitch, gait_curve, pose_foot, rolled
from .ground import Ground, height_under, level_under
from .repertoire import SETTLE, SWING
from .stance import nimbleness
from .steps import HOP_KNOTS

CURB, STAIR = 0.04, 0.14  # m of rise that no slope explains, between which a step becomes one on a stair
UP_LEAVING, UP_LANDING, DOWN_LEAVING, DOWN_LANDING = np.radians([-36, -3, -44, -20])  # the foot's pitch on stairs
EARLY_HEEL, EARLY_RISE = np.radians(-13), 0.3  # the heel leaves sooner, by so much in a step that rises or falls so far
TRAILING, NEAR_TRAIL, FAR_TRAIL = np.radians(-62), 0.15, 0.65  # a foot left so many m behind leaves at least so steep
MOST_UPHILL, TIPTOE = np.radians(22), 1.6  # the steepest that a sole lies; the heel rises by so many times the excess
PLOWING, SLOWING = np.radians(-6), 0.05  # a foot that leaves so much steeper than a slower gait has it drags its toes
EVEN = 0.005  # m from the line between two footprints
EVEN_PROBES = 8
CLEARANCE = 0.03  # m under the sole in the middle of a swing over uneven ground, and more across a slope
MARGIN = 0.02  # m beyond the shoe
HIGHEST_HOP, FASTEST_HOP = 0.35, 1.6  # m; and m/s, in a high step, whose toes would rather brush the riser
NOSING, TOE_DIP = 0.015, 0.11  # m: how closely a tread's edge is found, and the drop that toes need to roll over it


@kernel
def shape_swings(steps: tuple[Rows, Rows], curves: Rows, legs: Rows, ground: Ground) -> None:
    foot, needs = np.empty(1, FOOT), np.empty(2 * HOP_KNOTS)
    for side in range(len(steps)):
        _shape(steps[side], curves, legs, side, ground, foot, needs)


@helper
def _shape(steps: Rows, curves: Rows, legs: Rows, side: int, ground: Ground, foot: Rows, needs: np.ndarray) -> None:
    for index in range(1, len(steps)):
        last, step, leg = steps[index - 1], steps[index], legs[side]
        rise = step.z - last.z - (_slope_rise(last, step) - _slope_rise(step, last)) / 2
        share = ease(min(abs(rise), abs(step.z - last.z)), CURB, STAIR)
        step.stair = share if step.z > last.z else -share
        nimble = nimbleness(leg)
        trailing = ease(step.trail - (1 - nimble) * leg.tip, NEAR_TRAIL, FAR_TRAIL)
        step.damping = share * (1 - nimble)
        leaving = (1 - step.damping) * gait_curve(curves, step.mix, SWING)[0]
        landing = (1 - step.damping) * gait_curve(curves, step.mix, SETTLE)[0]
        on_stair = share * (UP_LEAVING if step.stair > 0 else DOWN_LEAVING)
        step.leaving_pitch = min(min(nimble * on_stair, TRAILING * trailing) - leaving, 0.0)
        step.landing_pitch = share * (nimble * (UP_LANDING if step.stair > 0 else DOWN_LANDING) - landing)
        step.landing_pitch -= (1 - share) * clamp(step.slope, 0.0, max(landing, 0.0))  # uphill, it lands flatter
        steep = ease(abs(step.z - last.z), CURB, EARLY_RISE)
        step.early_pitch, step.strain = EARLY_HEEL * steep / math.sqrt(nimble), max(share, steep)
        step.overhang = _overhang(ground, step, leg)
        step.last_tiptoe, step.tiptoe = last.tiptoe, TIPTOE * min(MOST_UPHILL - step.slope, 0.0)
        step.from_x, step.from_y, step.from_z = rolled(last, leg, leaving + added_pitch(step, SWING))
        step.to_x, step.to_y, step.to_z = rolled(step, leg, landing + added_pitch(step, SETTLE))
        if (
            share > 0
            or max(step.slope, abs(step.bank)) > MOST_UPHILL
            or last.tiptoe < 0
            or (step.leaving_pitch < PLOWING and step.mix < max(last.mix - SLOWING, 1.0))
            or not _even(ground, last, step, leg)
        ):
            _hop(ground, last, step, curves, leg, foot[0], needs)


@helper
def _slope_rise(start: Row, end: Row) -> float:
    """How far the plane of one footprint rises on the way to another."""
    ahead, aside = swivel(end.x - start.x, end.y - start.y, -start.yaw)
    return ahead * math.tan(start.slope) / math.cos(start.bank) + aside * math.tan(start.bank)


@helper
def _overhang(ground: Ground, step: Row, leg: Row) -> float:
    """How far the ball is past the edge of a tread, where there is room for the toes to dip."""
    cosine, sine = swivel(1.0, 0.0, step.yaw)
    for back in range(int(leg.ball / NOSING) + 1):
        ahead = leg.ball - back * NOSING
        for aside in (-leg.width / 2, leg.width / 2):
            x, y = step.x + ahead * cosine - aside * sine, step.y + ahead * sine + aside * cosine
            if height_under(ground, x, y, step.z) > step.z + ahead * math.tan(step.slope) - TOE_DIP:
                return max(back - 1, 0) * NOSING
    return 0.0


@helper
def _even(ground: Ground, last: Row, step: Row, leg: Row) -> bool:
    """Whether the ground runs straight from one footprint to the next, with nothing for a shoe's side to brush."""
    radius = math.hypot(step.x - last.x, step.y - last.y) / 2 + leg.tip + leg.width
    if last.z == step.z == level_under(ground, (last.x + step.x) / 2, (last.y + step.y) / 2, step.z, radius):
        return True
    side_x, side_y = swivel(0.0, leg.width / 2 + MARGIN, step.yaw)
    tip_x, tip_y = swivel(leg.tip, 0.0, step.yaw)
    tilt, tip_z = leg.width * abs(step.bank), leg.tip * math.tan(step.slope)
    for probe in range(1, EVEN_PROBES + 1):
        share = probe / (EVEN_PROBES + 1)
        x, y = last.x + share * (step.x + tip_x - last.x), last.y + share * (step.y + tip_y - last.y)
        line = last.z + share * (step.z + tip_z - last.z)
        for side in (-1.0, 1.0):
            if abs(height_under(ground, x + side * side_x, y + side * side_y, line) - line) > EVEN + tilt:
                return False
    return True


@helper
def _hop(ground: Ground, last: Row, step: Row, curves: Rows, leg: Row, foot: Row, needs: np.ndarray) -> None:
    """Raise the swing by the least arch that keeps the sole over the ground, at its knots and between them."""
    hop, end = step.hop, HOP_KNOTS - 1
    for half in range(1, 2 * end):
        swing = half / (2 * end)
        pose_foot(last, step, curves, leg, SWING + swing, foot)
        needs[half] = _depth(ground, leg, foot) + CLEARANCE * (1 + abs(foot.bank)) * 4 * swing * (1 - swing)
    for knot in range(1, end):
        hop[knot] = clamp(max(needs[2 * knot], max(needs[2 * knot - 1], needs[2 * knot + 1])), 0.0, HIGHEST_HOP)
        if step.high > 0:
            hop[knot] = min(hop[knot], FASTEST_HOP * (step.settle - step.swing) * knot / end / step.high)
    start = 0
    while start < end:  # the upper hull
        corner = end
        for knot in range(start + 1, end):
            if (hop[knot] - hop[start]) * (corner - start) > (hop[corner] - hop[start]) * (knot - start):
                corner = knot
        for knot in range(start + 1, corner):
            hop[knot] = hop[start] + (hop[corner] - hop[start]) * (knot - start) / (corner - start)
        start = corner


@helper
def _depth(ground: Ground, leg: Row, foot: Row) -> float:
    """How far the heel, ball or tip is under the ground; below 0 when all are clear."""
    heel_ahead, heel_up = swivel(leg.heel, -leg.ankle_height, foot.pitch)
    ball_ahead, ball_up = swivel(leg.ball, leg.ball_height - leg.ankle_height, foot.pitch)
    tip_ahead, tip_up = swivel(leg.tip - leg.ball, -leg.ball_height, foot.pitch + foot.flex)
    cosine, sine = swivel(1.0, 0.0, foot.yaw)
    deepest = -math.inf
    for ahead, up in (
        (heel_ahead - MARGIN / 2, heel_up),
        (ball_ahead, ball_up - leg.ball_height),
        (ball_ahead + tip_ahead + MARGIN, ball_up + tip_up),
    ):
        for edge in (-leg.width / 2, leg.width / 2):
            aside, height = swivel(edge, up, foot.bank)
            x, y = foot.x + ahead * cosine - aside * sine, foot.y + ahead * sine + aside * cosine
            depth = height_under(ground, x, y, foot.ground) - foot.z - height
            deepest = depth if depth > deepest else deepest
    return deepest
