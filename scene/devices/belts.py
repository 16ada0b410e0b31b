"""The model of an escalator or a moving walkway. It begins at its root, and runs along +Y."""

import math
from typing import NamedTuple

import numpy as np

from ...sim.belts import BEND, FLAT, TREAD, risen, run_of
from ...sim.device_settings import EscalatorSettings, WalkwaySettings
from ..solids import Solid, Span, around, box, prism
from .parts import PLATE_TOP, Finish, Part, Shape

PLATE = 1.5  # m: the length of a landing plate
TREAD_TOP = 0.015  # m over the ground
SIDE = 0.2  # m: the width of the deck under a balustrade
_BED = 0.005  # m over the ground: the top of the body, under the treads
_TRUSS, _PAN = 0.9, 0.1  # m: the depth of an escalator's body, and of a walkway's
_DECK, _RAIL, _RAIL_THICKNESS = 0.16, 1.0, 0.05  # m over the treads, and the handrail's own height
_NEWEL = 0.42  # m by which a balustrade's round end stands out from the comb
_COMB, _EDGING = 0.08, 0.03  # m: the depth of the yellow strip on a plate, and on a tread
_CLEATS = 0.05  # m from one to the next, across a tread
_EARLIEST = 10_000_000  # treads that may pass before frame 0: `fmod` wraps only what is above zero


class Course(NamedTuple):
    run: float  # m in plan between the combs
    rise: float
    width: float
    velocity: float  # m/s along Y. On frame 0 the middle of a tread is at the first comb

    def height(self, way: float) -> float:
        """Over the root's ground, some way from the first comb."""
        return self.rise * risen(way, self.run)


def course_of(settings: EscalatorSettings | WalkwaySettings) -> Course:
    if isinstance(settings, WalkwaySettings):
        return Course(settings.length, 0.0, settings.width, settings.speed)
    sense = 1 if settings.direction == "UP" else -1
    return Course(run_of(settings.rise), settings.rise, settings.width, sense * settings.speed)


def belt_parts(settings: EscalatorSettings | WalkwaySettings) -> list[Part]:
    course = course_of(settings)
    tread, count = _tread(course), math.ceil(course.run / TREAD) + 2
    treads = [
        Part(f"Tread {number + 1:03}", tread, height=TREAD_TOP, drivers=_drivers(course, number, count))
        for number in range(count)
    ]
    return [Part("Body", _body(course), "OBSTACLE"), Part("Plates", _plates(course)), *treads]


def _drivers(course: Course, number: int, count: int) -> tuple[tuple[int, str], ...]:
    """A tread goes from one tread's depth before the first comb to beyond the second. This spells out `risen`."""
    treads = f"fmod(frame*base/fps*{course.velocity / TREAD:.8g}+{number + _EARLIEST // count * count},{count})"
    along = 1, f"{treads}*{TREAD}+{PLATE - TREAD:.6g}"
    if not course.rise:
        return (along,)
    first, bend, incline = (FLAT - BEND / 2) / TREAD + 1, BEND / TREAD, (course.run - 2 * FLAT) / TREAD
    lower, upper = (f"pow(clamp({treads}-{start:.6g},0,{bend:g}),2)" for start in (first, first + incline))
    straight = f"clamp({treads}-{first + bend:.6g},0,{incline:.6g})"
    return along, (2, f"(({lower}-{upper})/{2 * bend:g}+{straight})*{course.rise / incline:.6g}+{TREAD_TOP}")


def _tread(course: Course) -> Shape:
    """Its origin is the middle of its top."""
    across, half, low = around(0, course.width), TREAD / 2 - 0.002, -0.003
    cleats = np.linspace(*across, round(course.width / _CLEATS) + 1)[1:-1]
    return {
        Finish.TREAD: [box(across, (-half, half), (-0.3 if course.rise else -0.05, low))],
        Finish.STEEL: [box(around(x, 0.012), (_EDGING - half, half), (low, 0)) for x in cleats],
        Finish.WARNING: [box(across, (-half, _EDGING - half), (low, 0))],
    }


def _plates(course: Course) -> Shape:
    across, far = around(0, course.width + 2 * SIDE), PLATE + course.run
    lower, upper = ((level + _BED, level + PLATE_TOP) for level in (0, course.rise))
    return {
        Finish.STEEL: [box(across, (0, PLATE - _COMB), lower), box(across, (far + _COMB, far + PLATE), upper)],
        Finish.WARNING: [box(across, (PLATE - _COMB, PLATE), lower), box(across, (far, far + _COMB), upper)],
    }


def _body(course: Course) -> Shape:
    """The bed lies under the lowest tread that is ever over it."""
    half, depth = course.width / 2, _TRUSS if course.rise else _PAN
    bed, truss = _line(course, 0, _BED, TREAD / 2), _line(course, PLATE, -depth, TREAD / 2)
    pits = _line(course, PLATE, -0.01, TREAD / 2)
    shape: Shape = {finish: [] for finish in (Finish.CLADDING, Finish.STEEL, Finish.GLASS, Finish.RUBBER)}
    shape[Finish.CLADDING] += [_wall(np.r_[bed, bed[::-1] - (0, 0.02)], around(0, course.width))]
    shape[Finish.CLADDING] += [_wall(np.r_[pits, truss[::-1]], around(0, course.width + 2 * SIDE - 0.01))]
    deck = np.r_[_line(course, _NEWEL, _DECK), _line(course, _NEWEL, -0.02, TREAD / 2)[::-1]]
    pane, rail = _balustrade(course, _RAIL_THICKNESS), _balustrade(course, 0)
    for middle in (-half - SIDE / 2, half + SIDE / 2):
        shape[Finish.STEEL] += [_wall(deck, around(middle, SIDE))]
        shape[Finish.GLASS] += [_wall(np.r_[pane, _line(course, 0, _DECK)[-2:0:-1]], around(middle, 0.015))]
        shape[Finish.RUBBER] += [_wall(np.r_[rail, pane[::-1]], around(middle, 0.08))]
    return shape


def _line(course: Course, beyond: float, lift: float, lag: float = 0) -> np.ndarray:
    """(N, 2) Y and Z along the treads, and some way beyond both combs. It climbs `lag` later than they do."""
    bends = np.add.outer([FLAT, course.run - FLAT], np.linspace(-BEND / 2, BEND / 2, 6)).ravel() + lag
    ways = [-beyond, *(bends if course.rise else ()), course.run + beyond]
    return np.array([(PLATE + way, course.height(way - lag) + lift) for way in ways])


def _balustrade(course: Course, inset: float) -> np.ndarray:
    """The outline of a handrail, from the deck round one end, along the top and round the other."""
    turns, middle = np.linspace(-math.pi / 2, math.pi / 2, 11)[:-1], (_DECK + _RAIL) / 2
    out, up = (_NEWEL - inset) * np.cos(turns), middle + (_RAIL - middle - inset) * np.sin(turns)
    far = np.c_[PLATE + course.run + out, course.rise + up]
    return np.r_[np.c_[PLATE - out, up], _line(course, 0, _RAIL - inset), far[::-1]]


def _wall(outline: np.ndarray, across: Span) -> Solid:
    return prism(np.c_[np.full(len(outline), across[0]), outline], (across[1] - across[0], 0, 0))
