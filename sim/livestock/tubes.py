"""From the few rings of a Tube to a smooth grid of points and weights."""

import numpy as np

from ..rigs.curves import sampled
from ..rigs.quaternions import ACROSS, AHEAD, normalized
from .species import Knot, Slice, Tube

SQUARENESS = 0.88  # the power of the sines of a slice: at 1 it is an ellipse, and below that it has shoulders


def grid_of(tube: Tube) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Points (R, S, 3), in the order that a Loft takes them, and their weights (R * S,) by bone."""
    angles = np.arange(tube.sides)[:, None] * 2 * np.pi / tube.sides
    if isinstance(tube.rings[0], Slice):
        rings = np.array([_slice(Slice._make(ring), angles) for ring in tube.rings])
    else:
        rings = _knots([Knot._make(ring) for ring in tube.rings], angles, tube.flat)
    rows = np.arange((len(rings) - 1) * tube.steps + 1) / tube.steps
    holders = [ring.bones.split() for ring in tube.rings]
    weights = {
        name: sampled(np.array([held.count(name) / len(held) for held in holders]), rows).repeat(tube.sides)
        for name in sorted(set().union(*holders))
    }
    return _spline(rings, rows), weights


def _slice(ring: Slice, angles: np.ndarray) -> np.ndarray:
    back, belly = (np.array([x, ring.y, z]) for x, z in (ring.back, ring.belly))
    up, out = np.cos(angles), np.sin(angles).round(9)
    aside = ring.width * np.sign(out) * np.abs(out) ** SQUARENESS * (1 - ring.pear * up)
    return (back + belly) / 2 + up * (back - belly) / 2 + aside * ACROSS


def _knots(knots: list[Knot], angles: np.ndarray, flat: float) -> np.ndarray:
    middles, radii = np.array([knot.middle for knot in knots]), np.array([knot.radius for knot in knots])
    along = normalized(np.gradient(middles, axis=0))
    one = normalized(np.cross(along, AHEAD))[:, None]
    other = np.cross(one, along[:, None])
    return middles[:, None] + radii[:, None, None] * (np.cos(angles) * one + flat * np.sin(angles) * other)


def _spline(rings: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A cubic through the rings, at fractional indices."""
    slopes, whole = np.gradient(rings, axis=0), np.minimum(rows.astype(int), len(rings) - 2)
    share, step = (rows - whole)[:, None, None], rings[whole + 1] - rings[whole]
    bulge = (1 - share) * (slopes[whole] - step) + share * (step - slopes[whole + 1])
    return rings[whole] + share * step + share * (1 - share) * bulge
