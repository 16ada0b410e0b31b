"""Moves arms out of the flesh and out of the ground, frame by frame, keeping the lengths of their bones."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from ..jit import helper, kernel

Point: TypeAlias = tuple[float, float, float]

SHOULDER, ELBOW, WRIST, GRIP = range(4)  # the points of an arm
SAMPLES = np.array([0.7, 1, 1.5, 2, 3, 3.6])  # where an arm is tried, as indices into those points
GIRTHS = np.array([0, 0.5, 0.7, 0.6, 0.5, 0.25])  # of its flesh there, in the forearm's radius: some of it gives
SQUARENESS = 2.6  # the power of the rounded box that stands for a part's flesh; 2 is an ellipsoid
FAR = 1.25  # of a part's radius: beyond it, nothing is measured
ROUNDS = 24
CLEAR = 0.001  # m
NIL = (0.0, 0.0, 0.0)


class Flesh(NamedTuple):
    """Boxes that move with the head, the bones of the trunk and the thighs, in that order."""

    middles: np.ndarray  # (F, N, 3) m
    axes: np.ndarray  # (F, N, 3, 3): each box's own axes, as rows
    halves: np.ndarray  # (N, 3) m
    forearm: float  # m, its radius


class Touches(NamedTuple):
    grips: np.ndarray  # (F, 2, 3) m: where each hand is to be
    holds: np.ndarray  # (F, 2): 1 where it touches something there, and 0 where it is free


@kernel
def nearness(flesh: Flesh, arms: np.ndarray) -> np.ndarray:
    """(F, 2, K): each sample of the arms (F, 2, 4, 3) from the middle of the flesh, in its radii, and 1 if outside."""
    radii = np.ones((len(arms), 2, len(SAMPLES)))
    for frame in range(len(arms)):
        for side in range(2):
            for sample in range(len(SAMPLES)):
                point = _sample(arms[frame, side], sample)
                for part in range(len(flesh.halves)):
                    radius = _inside(flesh, frame, part, point, GIRTHS[sample] * flesh.forearm)[0]
                    radii[frame, side, sample] = min(radii[frame, side, sample], radius)
    return radii


@kernel
def cleared(
    flesh: Flesh, arms: np.ndarray, touches: Touches, allowed: np.ndarray, frames: np.ndarray, fade: float
) -> np.ndarray:
    """The arms at their grips, then out of the flesh until their `nearness` is as `allowed`.

    The `frames` are taken in turn. Each starts from `fade` times what moved the one before, so that an arm keeps to
    one side of what it meets. A free arm swings away from its shoulder; one that holds its place bends first.
    """
    result, reached = arms.copy(), np.empty((4, 3))
    for side in range(2):
        elbow = wrist = NIL
        for frame in frames:
            arm, hold = result[frame, side], touches.holds[frame, side]
            _copy(arms[frame, side], arm)
            _reach(arm, _plus(_at(arm, WRIST), _minus(_at(touches.grips[frame], side), _at(arm, GRIP)), 1.0), NIL)
            _copy(arm, reached)
            _reach(arm, _plus(_at(arm, WRIST), wrist, fade), NIL)
            _reach(arm, _at(arm, WRIST), _minus(_plus(_at(reached, ELBOW), elbow, fade), _at(arm, ELBOW)))
            for _ in range(ROUNDS):
                above, below = _pushes(flesh, frame, arm, allowed[frame, side])
                if max(_length(above), _length(below)) < CLEAR:
                    break
                _give_way(arm, above, below, hold)
            elbow, wrist = _minus(_at(arm, ELBOW), _at(reached, ELBOW)), _minus(_at(arm, WRIST), _at(reached, WRIST))
    return result


@helper
def _copy(arm: np.ndarray, other: np.ndarray) -> None:
    for point in range(4):
        other[point, 0], other[point, 1], other[point, 2] = _at(arm, point)


@helper
def _pushes(flesh: Flesh, frame: int, arm: np.ndarray, allowed: np.ndarray) -> tuple[Point, Point]:
    """The strongest on the elbow's half of the arm, and on the hand's."""
    above = below = NIL
    x, y, _ = _minus(_at(arm, SHOULDER), _at(flesh.middles[frame], len(flesh.halves) - 3))
    outward = _unit((x, y, 0.0))  # from the chest: a long arm that meets the ground splays, where folding would flip it
    for sample in range(len(SAMPLES)):
        point, girth = _sample(arm, sample), GIRTHS[sample] * flesh.forearm
        sunk = max(girth - point[2], 0.0)
        push = _plus((0.0, 0.0, sunk), outward, sunk)
        for part in range(len(flesh.halves)):
            radius, way = _inside(flesh, frame, part, point, girth)
            depth = max(allowed[sample] - radius, 0.0) * (flesh.halves[part, 0] + flesh.halves[part, 1]) / 2
            if depth > _length(push):
                push = _plus(NIL, way, depth / _length(way))
        if SAMPLES[sample] < WRIST and _length(push) > _length(above):
            above = push
        if SAMPLES[sample] > ELBOW and _length(push) > _length(below):
            below = push
    return above, below


@helper
def _inside(flesh: Flesh, frame: int, part: int, point: Point, girth: float) -> tuple[float, Point]:
    """How far a point is from a part's middle, where 1 is touching, and its way out.

    The head is rounded every way. The other parts join end to end, so an arm leaves them sideways.
    """
    offset, axes, halves = _minus(point, _at(flesh.middles[frame], part)), flesh.axes[frame, part], flesh.halves[part]
    x, y, z = _dot(offset, _at(axes, 0)), _dot(offset, _at(axes, 1)), _dot(offset, _at(axes, 2))
    deep, wide, tall = abs(x) / (halves[0] + girth), abs(y) / (halves[1] + girth), abs(z) / (halves[2] + girth)
    if max(deep, wide, tall) >= FAR:
        return FAR, offset
    radius = (deep**SQUARENESS + wide**SQUARENESS + tall ** (8.0 if part else SQUARENESS)) ** (1 / SQUARENESS)
    return radius, _plus(offset, _at(axes, 2), -z if part else 0.0)


@helper
def _give_way(arm: np.ndarray, above: Point, below: Point, hold: float) -> None:
    shoulder, wrist = _at(arm, SHOULDER), _at(arm, WRIST)
    span, long = _length(_minus(wrist, shoulder)), _length(_minus(_at(arm, ELBOW), shoulder))
    swing = (1 - hold) * min(span / long, 1.5)
    goal = _plus(wrist, above, 0.6 * swing) if swing * _length(above) > _length(below) else _plus(wrist, below, 0.6)
    straightness = min(max((span / (long + _length(_minus(wrist, _at(arm, ELBOW)))) - 0.8) / 0.15, 0.0), 1.0)
    reach = _minus(goal, shoulder)  # a free arm that is nearly straight stays so
    goal = _plus(goal, reach, (1 - hold) * straightness * (span / _length(reach) - 1))
    _reach(arm, goal, _plus(NIL, above, hold))


@helper
def _reach(arm: np.ndarray, goal: Point, nudge: Point) -> None:
    """Take the wrist to a goal. The elbow stays on the side of the arm that it was, but for a nudge."""
    shoulder, elbow, wrist = _at(arm, SHOULDER), _at(arm, ELBOW), _at(arm, WRIST)
    long, short = _length(_minus(elbow, shoulder)), _length(_minus(wrist, elbow))
    old, way = _unit(_minus(wrist, shoulder)), _unit(_minus(goal, shoulder))
    span = min(max(_length(_minus(goal, shoulder)), abs(long - short) + 0.2 * long), long + short)
    side = _minus(_plus(elbow, nudge, 1.0), shoulder)
    side = _plus(side, old, -_dot(side, old))
    side = _unit(_plus(side, _plus(old, way, 1.0), -_dot(side, way) / (1.000001 + _dot(old, way))))
    along = (long * long - short * short + span * span) / (2 * span)
    elbow = _plus(_plus(shoulder, way, along), side, math.sqrt(max(long * long - along * along, 0.0)))
    goal = _plus(shoulder, way, span)
    for axis in range(3):
        arm[GRIP, axis] += goal[axis] - wrist[axis]
        arm[ELBOW, axis], arm[WRIST, axis] = elbow[axis], goal[axis]


@helper
def _sample(arm: np.ndarray, sample: int) -> Point:
    first = min(int(SAMPLES[sample]), WRIST)
    return _plus(_at(arm, first), _minus(_at(arm, first + 1), _at(arm, first)), SAMPLES[sample] - first)


@helper
def _at(points: np.ndarray, index: int) -> Point:
    return points[index, 0], points[index, 1], points[index, 2]


@helper
def _plus(point: Point, way: Point, times: float) -> Point:
    return point[0] + times * way[0], point[1] + times * way[1], point[2] + times * way[2]


@helper
def _minus(point: Point, other: Point) -> Point:
    return _plus(point, other, -1.0)


@helper
def _dot(first: Point, second: Point) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


@helper
def _length(vector: Point) -> float:
    return math.sqrt(_dot(vector, vector)) + 1e-12


@helper
def _unit(vector: Point) -> Point:
    return _plus(NIL, vector, 1 / _length(vector))
