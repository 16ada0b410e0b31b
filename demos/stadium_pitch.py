"""A football pitch with its lines and goals, and a ball that is keyed into the east goal."""

import itertools
import math

import numpy as np

from .modeling import Solid, add_painted, add_solids, around, box, paint, raised, sheet, turned
from .stadium_bowl import CORE, FRONT, ignore

CORNER = 52.5 + 34j  # m
LINE, STRIPES = 0.14, 22
HALF_GOAL, BAR, NET, MESH = 3.66, 2.44, 2.0, 0.3  # m
BALL = 0.16  # m: its radius, larger than life so that it shows
PLAY = (  # seconds before the goal, where the ball is kicked, and the m that it then rises
    (-6.0, 8 - 14j, 0.3),
    (-4.6, 19 + 3j, 3.5),
    (-2.8, 38 + 24j, 0),
    (-2.2, 42 + 23j, 4),
    (-0.6, 43.5 - 1j, 0.9),
    (0.1, 54.1 + 2.6j, 0.3),
    (0.7, 53.6 + 2.9j, 0),
)


def build_pitch() -> None:
    edges, width = np.linspace(-1, 1, STRIPES + 1) * (CORE.real + FRONT + 1), CORE.imag + FRONT + 1
    stripes = [
        sheet([(a, -width, 0), (b, -width, 0), (b, width, 0), (a, width, 0)]) for a, b in itertools.pairwise(edges)
    ]
    grass = [paint("Grass", color, 0.9) for color in ((0.035, 0.15, 0.02), (0.055, 0.2, 0.03))]
    add_painted("Pitch", [(stripes[::2], grass[0]), (stripes[1::2], grass[1])])
    white, turns = paint("Chalk", (0.85, 0.85, 0.85)), np.exp(1j * np.linspace(-math.pi / 2, math.pi / 2, 25))
    half = [_bracket(0, CORNER), _bracket(CORNER.real, 36 + 20.16j), _bracket(CORNER.real, 47 + 9.16j), 9.15 * turns]
    half += [np.array([0, 1j * CORNER.imag]), 41.5 - 9.15 * turns[5:-5]]
    lines = [_line(*ends) for path in half for side in (1, -1) for ends in itertools.pairwise(side * path)]
    ignore(add_solids("Lines", lines, white))
    ignore(add_solids("Goals", [*_goal(1), *_goal(-1)], white))


def add_ball(goal_frame: int, rate: float) -> str:
    angles = np.linspace(0.2, math.pi - 0.2, 7)
    shape = turned(0, list(zip(BALL * np.sin(angles), -BALL * np.cos(angles), strict=True)))
    ball = add_solids("Ball", [shape], paint("Ball", (0.9, 0.9, 0.85), 0.3))
    for (start, place, rise), (end, to, _) in itertools.pairwise(PLAY):
        for share in np.linspace(0, 1, 7):
            plan = place + share * (to - place)
            ball.location = plan.real, plan.imag, BALL + 4 * rise * share * (1 - share)
            ball.keyframe_insert("location", frame=goal_frame + round(rate * (start + share * (end - start))))
    ignore(ball)
    return ball.name


def _bracket(base: float, corner: complex) -> np.ndarray:
    """Three sides of a box about the X axis, which is open at an x."""
    return np.array([complex(base, corner.imag), corner, corner.conjugate(), complex(base, -corner.imag)])


def _line(start: complex, end: complex) -> Solid:
    aside = 0.5j * LINE * (end - start) / abs(end - start)
    return sheet(
        raised(
            np.array([start - aside, end - aside, end + aside, start + aside]), 0.004 + 0.001 * abs(aside.real) / LINE
        )
    )


def _goal(side: int) -> list[Solid]:
    mouth, back, width = side * CORNER.real, side * (CORNER.real + NET), (-HALF_GOAL, HALF_GOAL)
    depth, cord = (min(mouth, back), max(mouth, back)), 0.015
    solids = [box(around(mouth, 0.12), around(y, 0.12), (0, BAR)) for y in width]
    solids.append(box(around(mouth, 0.12), width, around(BAR, 0.12)))
    for y in np.arange(*width, MESH):
        solids += [box(around(back, cord), around(y, cord), (0, BAR)), box(depth, around(y, cord), around(BAR, cord))]
    for z in np.arange(BAR, 0, -MESH):
        solids += [box(depth, around(y, cord), around(z, cord)) for y in width]
        solids.append(box(around(back, cord), width, around(z, cord)))
    return solids
