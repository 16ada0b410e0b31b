"""The model of a lift, and its timetable. Its root is at the foot of its doors, and its shaft is toward +Y."""

import math

import numpy as np

from ...sim.device_settings import LiftSettings
from ..solids import around, box
from .parts import PLATE_TOP, Finish, Part, Shape

SLIDING = 1.5  # seconds in which the doors open or shut
GAP = 0.03  # m between the car and a sill
_FRONT, _SILL = 0.16, 0.3  # m: the thickness of the front wall, and how far a sill stands out from it
_MARGIN, _POST = 0.25, 0.12  # m from the inside of the car to the outside of the shaft; the side of a corner post
_DOORWAY, _WIDEST_DOOR = 2.15, 1.6  # m
_CABIN, _TOP = 2.3, 2.65  # m over a landing: the car's ceiling, and the top of the shaft
_PANEL = 0.04  # m: the thickness of the car's walls and of the leaves


def lift_parts(lift: LiftSettings, rate: float) -> list[Part]:
    """`rate` is the scene's frames a second."""
    door, levels = min(lift.width / 2 + _MARGIN - 0.05, _WIDEST_DOOR), lift.storey * np.arange(lift.stops)
    calls, arrivals = _timetable(lift)
    stay = lift.wait + 2 * SLIDING

    def keys(times: np.ndarray, values: np.ndarray) -> np.ndarray:
        """On frame 1 the doors have just opened at the lowest stop."""
        return np.c_[1 + (np.r_[times.ravel(), arrivals[-1]] - SLIDING) * rate, np.r_[values.ravel(), 0]]

    inside, across = (_FRONT + GAP, _FRONT + GAP + lift.depth), around(0, lift.width + 2 * _PANEL)
    floor = {Finish.TREAD: [box(across, (inside[0], inside[1] + _PANEL), (PLATE_TOP - 0.12, PLATE_TOP))]}
    sills = [box(around(0, door), (-_SILL, _FRONT), (level - 0.1, level + PLATE_TOP)) for level in levels]
    parts = [
        Part("Shaft", _shaft(lift, door, levels), "OBSTACLE"),
        Part("Sills", {Finish.STEEL: sills}),
        Part("Car", floor, keys=(2, keys(np.add.outer(arrivals[:-1], (0, stay)), levels[calls].repeat(2)))),
        Part("Cabin", _cabin(lift, inside), "OBSTACLE", on="Car"),
    ]
    moments = np.add.outer(arrivals[:-1], (0, SLIDING, SLIDING + lift.wait, stay))
    for side, sense in (("Left", -1), ("Right", 1)):
        span = around(sense * (door / 4 + 0.002), door / 2)
        leaf = {Finish.STEEL: [box(span, around(_FRONT / 2, _PANEL), (PLATE_TOP, _DOORWAY))]}
        for stop, level in enumerate(levels):
            slides = keys(moments, np.outer(calls == stop, (0, 1, 1, 0)) * sense * door / 2)
            parts.append(Part(f"Door {stop + 1} {side}", leaf, "OBSTACLE", height=level, keys=(0, slides)))
    return parts


def _timetable(lift: LiftSettings) -> tuple[np.ndarray, np.ndarray]:
    """The stops of one round trip, and the seconds at which the car comes to each, and to the first again."""
    calls = np.r_[np.arange(lift.stops), np.arange(lift.stops - 2, 0, -1)]
    travel = math.pi / 2 * lift.storey / lift.speed  # it eases along a sine
    return calls, np.arange(len(calls) + 1) * (lift.wait + 2 * SLIDING + travel)


def _shaft(lift: LiftSettings, door: float, levels: np.ndarray) -> Shape:
    half, back, top = lift.width / 2 + _MARGIN, _FRONT + GAP + lift.depth + _MARGIN, levels[-1] + _TOP
    front, tall = (0.0, _FRONT), (0.0, top)
    walls = [box((-half, -door / 2), front, tall), box((door / 2, half), front, tall)]
    lintels = zip(levels + _DOORWAY, [*(levels[1:] - 0.1), top], strict=True)
    walls += [box(around(0, door), front, span) for span in lintels]
    walls += [box((-half, half), (0, back), (top, top + 0.1))]
    sides, rear = [around(sense * (half - _POST / 2), _POST) for sense in (-1, 1)], (back - _POST, back)
    frame = [box(side, rear, tall) for side in sides]
    for level in levels:
        frame += [box(side, (_FRONT, rear[0]), around(level, 0.3)) for side in sides]
        frame += [box((sides[0][1], sides[1][0]), rear, around(level, 0.3))]
    panes = [box(around(sum(side) / 2, 0.02), (_FRONT, rear[0]), tall) for side in sides]
    panes += [box((sides[0][1], sides[1][0]), around(sum(rear) / 2, 0.02), tall)]
    return {Finish.CLADDING: walls, Finish.STEEL: frame, Finish.GLASS: panes}


def _cabin(lift: LiftSettings, inside: tuple[float, float]) -> Shape:
    """It is open at the front."""
    plans = [(around(sense * (lift.width + _PANEL) / 2, _PANEL), inside) for sense in (-1, 1)]
    plans += [(across := around(0, lift.width + 2 * _PANEL), (inside[1], inside[1] + _PANEL))]
    roof = box(across, (inside[0], inside[1] + _PANEL), (_CABIN, _CABIN + 0.12))
    return {
        Finish.STEEL: [roof, *(box(*plan, span) for plan in plans for span in ((PLATE_TOP, 0.25), (0.92, 0.98)))],
        Finish.GLASS: [box(*plan, span) for plan in plans for span in ((0.25, 0.92), (0.98, _CABIN))],
    }
