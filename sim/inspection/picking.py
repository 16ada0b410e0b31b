"""Finds where agents are seen, and the one that a click points at."""

import numpy as np

from ..acts import Deed
from ..recording import Recording, rows_of

SEATED = 0.52  # of a person's height, from the seat to the top of the head
NEAR_MISS = 0.75  # m from a body's side, within which a click that hits nobody still counts


def axis_of(recording: Recording, agent: int, time: float, is_posed: bool) -> np.ndarray:
    """(2, 3) the floor under a body and the top of its head, in metres in world space.

    A posed body is on its seat, though its track stays where it stood.
    """
    floor = recording.sample(np.array([time]), np.array([agent])).positions[0, 0]
    height = float(recording.agents["height"][agent])
    for seat in _seats(rows_of(recording.acts, agent), time) if is_posed else ():
        point = seat["point"] + recording.origin
        floor[:2], height = point[:2], point[2] - floor[2] + SEATED * height
    return floor + np.outer((0, height), (0, 0, 1))


def pointed_at(recording: Recording, time: float, is_posed: bool, eye: np.ndarray, direction: np.ndarray) -> int | None:
    """The first upright body that a ray hits, or else the one that it passes closest to. In metres, in world space."""
    samples = recording.sample(np.array([time]))
    if is_posed:
        seats = _seats(recording.acts, time)
        samples.positions[0, seats["agent"], :2] = seats["point"][:, :2] + recording.origin[:2]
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


def _seats(acts: np.ndarray, time: float) -> np.ndarray:
    return acts[(acts["deed"] == Deed.SIT) & (acts["start"] <= time) & (time < acts["end"])]
