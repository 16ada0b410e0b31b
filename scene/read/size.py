"""Notices a scene that is plainly the wrong size for people."""

import numpy as np

from ...sim.errors import FootfallError
from .geometry import Part

SMALLEST_SCENE = 1.0  # m across
HUGE_SCENE = 500.0  # m across
HUGE_OBJECT = 50.0  # m across: a real set of any size has something smaller
_REMEDY = "scale it, or set Unit Scale under Scene Properties > Units"


def size_notes(parts: list[Part], spots: list[np.ndarray]) -> tuple[str, ...]:
    """Refuse a scene that nobody fits in, and warn of one in which everything is huge."""
    if not parts:
        return ()
    lows = np.array([part.shape.vertices.min(axis=0) for part in parts])
    highs = np.array([part.shape.vertices.max(axis=0) for part in parts])
    if not np.isfinite([lows, highs]).all():
        return ()  # the floor names the object
    across, sizes = (highs.max(axis=0) - lows.min(axis=0)).max(), (highs - lows).max(axis=1)
    largest = parts[sizes.argmax()].owner.name
    if across < SMALLEST_SCENE:
        raise FootfallError(f'The scene, with "{largest}", is only {across:.2g} m across: {_REMEDY}')
    spread = np.ptp(spots, axis=0).max() if len(spots) > 1 else np.inf
    if across > HUGE_SCENE and min(sizes.min(), spread) > HUGE_OBJECT:
        return (
            f'"{largest}" is {sizes.max():,.0f} m across, and nothing in the scene is under {sizes.min():,.0f} m. '
            f"If that is the wrong size, {_REMEDY}",
        )
    return ()
