"""What a run of a sweep sends back. Workers pass it on, so this does not import Blender."""

from typing import NamedTuple

import numpy as np

from ..sim.recording import Recording

TILE = 400, 300  # pixels across and down, at most, for each run's picture
MOST_TRAILS, MOST_STEPS, MOST_DOTS = 200, 60, 3000


class Plan(NamedTuple):
    """From above, in metres."""

    walls: np.ndarray  # (W, 2, 2)
    trails: np.ndarray  # (S, A, 2); NaN while absent
    trail_crowds: np.ndarray  # (A,) keys
    dots: np.ndarray  # (D, 2): people at one time
    dot_crowds: np.ndarray  # (D,)


class Finding(NamedTuple):
    figures: dict[str, float]
    warnings: tuple[str, ...]
    picture: Plan | np.ndarray


def plan_of(recording: Recording, walls: np.ndarray, time: float) -> Plan:
    offsets, crowds, origin = recording.offsets[..., :2], recording.agents["crowd"], recording.origin[:2]
    steps = np.unique(np.linspace(0, len(offsets) - 1, MOST_STEPS).astype(int))
    trailed, dotted = (slice(None, None, len(crowds) // most + 1) for most in (MOST_TRAILS, MOST_DOTS))
    dots = offsets[np.clip(recording.step_at(time), 0, len(offsets) - 1), dotted]
    return Plan(walls[..., :2], offsets[steps, trailed] + origin, crowds[trailed], dots + origin, crowds[dotted])
