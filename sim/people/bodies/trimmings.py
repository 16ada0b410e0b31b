"""What makes a garment read as itself: collars, fronts, pockets and belts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..figures import Figure
from ..loft import Loft
from .limbs import arm_points, leg_points
from .patches import Ground, add_button, add_patch
from .physique import trunk_points
from .shapes import X, Y, Z, around, ball, points_of, tube
from .trunk import ANGLES, BELT_EASE, HIPS, YOKE, dipped, top_ease
from .weights import on_arm, on_leg, on_trunk

NECKLINE = 1.475  # m: the top of what is laid on the chest


class Dressed(NamedTuple):
    """A figure in plain garments, and the surfaces that take trimmings."""

    loft: Loft
    figure: Figure
    front: Ground  # of the top
    back: Ground
    above: Ground
    seat: Ground | None  # of the trousers, from behind


def add_neckband(on: Dressed) -> None:
    heights = dipped(on.figure, YOKE[0] + np.array([0.004, 0.005, -0.006, -0.009]), ANGLES)
    ease = top_ease(on.figure, YOKE[0]) + np.array([-0.008, 0.001, 0.003, -0.001])[:, None]
    on.loft.sheet(trunk_points(on.figure.build, ANGLES, heights, ease), on_trunk, "trim")


def add_collar(on: Dressed, part: str = "trim", gap: float = 9, ease: float = 0) -> None:
    """It stands `ease` further off the neck than a shirt's, and is open for `gap` degrees on each side of the front."""
    build, turns = on.figure.build, np.radians(np.linspace(gap, 360 - gap, 17))
    ahead = np.maximum(np.cos(turns), 0)
    stand = trunk_points(build, turns, 1.51, 0.004 + ease)
    stand[:, Z] = 1.513 - 0.8 * ease - 0.04 * ahead**2 + 0.006 * np.maximum(-np.cos(turns), 0)
    spread = turns + 0.3 * ahead**4 * np.sign(np.pi - turns)
    outline = trunk_points(build, spread, 1.51, 0.019 + 1.6 * ease + 0.024 * ahead**5)
    edge = on.above.points_under(outline[:, [Y, X]]) + points_of(0.012 * ahead**2, 0, 0.005)
    inside = stand * (0.85, 0.85, 1) - (0, 0, 0.025)
    fold = stand * (1.08, 1.08, 1) + points_of(0.02 * ahead**3, 0, -0.002 - 0.005 * ahead**3)
    on.loft.sheet(np.array([inside, stand, fold, edge]), on_trunk, part, wrap=False)
    on.loft.sheet(np.array([edge, inside - (0, 0, 0.015)]), on_trunk, part, wrap=False)


def add_suit_front(on: Dressed) -> None:
    """A shirt with its collar and cuffs, a tie, and the jacket's buttons."""
    loft, cuff = on.loft, on.figure.top.cuff
    add_patch(loft, on.front, _centered((NECKLINE, 0.052), (1.38, 0.05), (1.14, 0.004)), "white")
    add_collar(on, "white")
    add_patch(loft, on.front, _centered((1.43, 0.007), (1.36, 0.017), (1.24, 0.023), (1.15, 0.006)), "trim", 0.007)
    add_patch(loft, on.front, _centered((1.468, 0.011), (1.445, 0.013), (1.426, 0.007)), "trim", 0.012)
    add_patch(loft, on.front, _centered((1.14, 0.001), (0.99, 0.001), (on.figure.top.hem, 0.012)), "dark")
    for height in (1.11, 1.02):
        add_button(loft, on.front, -0.012, height, 0.006)
    for _ in loft.sides():
        rings = arm_points(on.figure, cuff + np.array([0.006, -0.012, -0.012]), [[0.007], [0.007], [-0.002]])
        loft.sheet(rings, on_arm, "white")


def add_lapels(on: Dressed) -> None:
    rows = ((1.468, 0.05, 0.082), (1.42, 0.05, 0.094), (1.405, 0.049, 0.078), (1.395, 0.048, 0.104),
            (1.28, 0.028, 0.072), (1.135, 0, 0.005))  # fmt: skip
    add_collar(on, "top", 60, 0.013)
    for _ in on.loft.sides():
        add_patch(on.loft, on.front, rows, "top", 0.011)


def add_flaps(on: Dressed) -> None:
    for _ in on.loft.sides():
        add_patch(on.loft, on.front, ((0.99, 0.07, 0.145), (0.955, 0.072, 0.148)), "top", 0.006)


def add_coat_front(on: Dressed) -> None:
    add_patch(on.loft, on.front, _centered((NECKLINE, 0.05), (1.38, 0.05), (1.14, 0.004)), "trim")
    _add_band(on, 1.115, 1.075, "top", top_ease(on.figure, 1.1) + 0.005, on.figure.top.drape)
    add_patch(on.loft, on.front, _centered((1.114, 0.016), (1.076, 0.016)), "dark", 0.009)
    for _ in on.loft.sides():
        for height in (1.16, 1.03, 0.94):
            add_button(on.loft, on.front, 0.042, height, 0.004, 0.009)


def add_scarf(on: Dressed) -> None:
    angles = around(16)
    path = points_of(0.058 * np.cos(angles) - 0.008, 0.054 * np.sin(angles), 1.488 - 0.018 * np.cos(angles))
    _add_loop(on.loft, path, np.tile((0.025, 0.017), (len(path), 1)), "trim")


def add_cardigan_front(on: Dressed) -> None:
    hem = on.figure.top.hem
    add_patch(on.loft, on.front, _centered((NECKLINE, 0.056), (1.4, 0.05), (1.25, 0.003)), "trim")
    add_patch(on.loft, on.front, _centered((1.255, 0.012), (hem + 0.004, 0.012)), "top", 0.006)
    for height in np.linspace(1.23, hem + 0.03, 5):
        add_button(on.loft, on.front, 0, height, 0.008, 0.006)
    for _ in on.loft.sides():
        add_patch(on.loft, on.front, ((NECKLINE, 0.054, 0.074), (1.4, 0.048, 0.068), (1.245, 0, 0.016)), "top", 0.008)
        add_patch(on.loft, on.front, ((1.08, 0.055, 0.125), (1.0, 0.055, 0.128)), "top", 0.005)


def add_open_front(on: Dressed) -> None:
    """A jacket that hangs open over a shirt."""
    hem = on.figure.top.hem
    add_patch(on.loft, on.front, _centered((NECKLINE, 0.046), (1.3, 0.036), (hem, 0.048)), "trim")
    add_collar(on, "top", 48, 0.01)
    for _ in on.loft.sides():
        edge = ((NECKLINE, 0.045, 0.062), (1.3, 0.034, 0.052), (hem, 0.046, 0.064))
        add_patch(on.loft, on.front, edge, "top", 0.008)
        add_patch(on.loft, on.front, ((1.35, 0.068, 0.122), (1.322, 0.068, 0.122)), "top", 0.005)


def add_hood(on: Dressed) -> None:
    """It lies on the back, and its strings hang in front."""
    angles = around(16)
    behind = (1 - np.cos(angles)) / 2
    path = points_of(0.088 * np.cos(angles) - 0.016, 0.078 * np.sin(angles), 1.448 + 0.058 * behind**0.5)
    _add_loop(on.loft, path, np.column_stack([0.012 + 0.022 * behind**0.5, 0.01 + 0.014 * behind**0.5]), "top")
    on.loft.solid(ball((-0.115, 0, 1.432), (0.04, 0.098, 0.082), 10), on_trunk, "top")
    for _ in on.loft.sides():
        add_patch(on.loft, on.front, ((1.44, 0.02, 0.026), (1.3, 0.027, 0.033)), "white", 0.004)


def add_pouch(on: Dressed) -> None:
    add_patch(on.loft, on.front, _centered((1.13, 0.062), (1.04, 0.108), (0.985, 0.108)), "top", 0.007)


def add_reflectors(on: Dressed) -> None:
    add_patch(on.loft, on.front, _centered((NECKLINE, 0.056), (1.4, 0.048), (1.28, 0.003)), "trim")
    add_patch(on.loft, on.front, _centered((1.28, 0.003), (on.figure.top.hem, 0.003)), "dark", 0.006)
    for high, low in ((1.165, 1.12), (1.075, 1.03)):
        _add_band(on, high, low, "white", top_ease(on.figure, low) + 0.002, on.figure.top.drape)
    for _ in on.loft.sides():
        add_patch(on.loft, on.above, [(x, 0.08, 0.113) for x in (0.082, 0.06, 0.03, 0, -0.03, -0.06, -0.095)], "white")
        for ground in (on.front, on.back):
            add_patch(on.loft, ground, ((1.43, 0.08, 0.113), (1.165, 0.07, 0.108)), "white")


def add_sash(on: Dressed) -> None:
    hem = on.figure.top.hem
    _add_band(on, hem + 0.028, hem - 0.006, "trim", top_ease(on.figure, hem) + 0.003)


def add_belt(on: Dressed) -> None:
    _add_band(on, 1.022, 0.994, "dark", BELT_EASE + 0.004)


def add_back_pockets(on: Dressed) -> None:
    top = min(on.figure.top.hem - 0.012, 0.96)
    for _ in on.loft.sides():
        if on.seat:
            add_patch(on.loft, on.seat, ((top, 0.04, 0.125), (HIPS + 0.004, 0.045, 0.122)), "bottom", 0.0045)


def add_socks(on: Dressed) -> None:
    for _ in on.loft.sides():
        rings = leg_points(on.figure, (0.162, 0.16, 0.12, 0.07), [[-0.001], [0.003], [0.002], [0.001]])
        on.loft.sheet(rings, on_leg, "white")


def _centered(*rows: tuple[float, float]) -> list[tuple[float, float, float]]:
    """A patch's rows, from heights and half widths."""
    return [(height, -half, half) for height, half in rows]


def _add_band(on: Dressed, high: float, low: float, part: str, ease: ArrayLike, drape: float = 0) -> None:
    heights, eases = np.array([[high + 0.001], [high], [low], [low - 0.001]]), np.array([[-0.005], [0], [0], [-0.005]])
    on.loft.sheet(trunk_points(on.figure.build, ANGLES, heights, eases + ease, drape), on_trunk, part)


def _add_loop(loft: Loft, path: np.ndarray, radii: np.ndarray, part: str) -> None:
    """A roll of cloth round the neck."""
    order = np.arange(-1, len(path) + 1) % len(path)
    rings = loft.add(tube(path[order], radii[order], 8, (0, 0, 1))[1:-1], on_trunk)
    loft.join([*rings, rings[0]], part)
