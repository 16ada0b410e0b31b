"""Finds the agent that a click points at."""

import numpy as np

from ..recording import Recording

NEAR_MISS = 0.75  # m from a body's side, within which a click that hits nobody still counts


def pointed_at(recording: Recording, time: float, eye: np.ndarray, direction: np.ndarray) -> int | None:
    """The first upright body that a ray hits, or else the one that it passes closest to. In metres, in world space."""
    samples = recording.sample(np.array([time]))
    rows = np.flatnonzero(samples.present[0])
    feet, agents, ahead = (
        samples.positions[0, rows] - eye,
        recording.agents[rows],
        direction / np.linalg.norm(direction),
    )
    along = feet @ ahead
    heights = np.clip((along * ahead[2] - feet[:, 2]) / max(1 - ahead[2] ** 2, 1e-9), 0, agents["height"])
    along += heights * ahead[2]
    nearest = feet + np.outer(heights, (0, 0, 1))  # on each body's axis
    misses = np.maximum(np.linalg.norm(nearest - np.outer(along, ahead), axis=1) - agents["radius"], 0)
    near = np.flatnonzero((along > 0) & (misses < NEAR_MISS))
    return int(rows[near[np.lexsort((along[near], misses[near]))[0]]]) if len(near) else None
