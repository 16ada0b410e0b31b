"""Finds where agents are seen, and those that a click or a box points at."""

from typing import NamedTuple

import numpy as np

from ..acts import Deed
from ..recording import Recording, rows_of
from ..seating import HIPS

SEATED = 0.52  # of a person's height, from the seat to the top of the head
RISING, BEFORE_SEAT = 0.8, 0.2  # s that getting up or sitting down again takes; m from the edge to one who is up
BOXED = (0.5, 0.9)  # shares of a height, of which one must be in a box
NEAR_MISS = 0.75  # m from a body's side, within which a click that hits nobody still counts


class Bodies(NamedTuple):
    """Of the agents that are present."""

    rows: np.ndarray
    feet: np.ndarray  # (N, 3) the floor under each, in metres in world space
    headings: np.ndarray
    heights: np.ndarray  # m from there to the top of the head
    radii: np.ndarray


def bodies_at(recording: Recording, time: float) -> Bodies:
    bodies, present = _bodies(recording, time)
    return Bodies(*(part[present] for part in bodies))


def standing_at(recording: Recording, time: float) -> Bodies:
    """Of all agents: outside its life, each is at its first or last place."""
    return _bodies(recording, time)[0]


def _bodies(recording: Recording, time: float) -> tuple[Bodies, np.ndarray]:
    """And who is present. One who sits is on the seat, though the track stays where they stood."""
    feet, headings, _, present = (values[0] for values in recording.sample(np.array([time])))
    heights, seats = recording.agents["height"].astype(float), _seats(recording.acts, time)
    sitters = seats["agent"]
    feet[sitters], heights[sitters] = _seated(recording, seats, feet[sitters], _risen(recording.acts, sitters, time))
    headings[sitters] = seats["facing"]
    return Bodies(np.arange(len(feet)), feet, headings, heights, recording.agents["radius"]), present


def axis_of(recording: Recording, agent: int, time: float) -> np.ndarray:
    """(2, 3) the floor under a body and the top of its head, in metres in world space."""
    rows = np.array([agent])
    feet, heights = recording.sample(np.array([time]), rows).positions[0], recording.agents["height"][rows]
    if len(seats := _seats(acts := rows_of(recording.acts, agent), time)[:1]):
        feet, heights = _seated(recording, seats, feet, _risen(acts, rows, time))
    return feet + np.outer((0, heights[0]), (0, 0, 1))


def pointed_at(bodies: Bodies, eye: np.ndarray, direction: np.ndarray) -> int | None:
    """The first upright body that a ray hits, or else the one that it passes closest to. In metres, in world space."""
    rows, feet, _, tops, radii = bodies
    feet, ahead = feet - eye, direction / np.linalg.norm(direction)
    along = feet @ ahead
    heights = np.clip((along * ahead[2] - feet[:, 2]) / max(1 - ahead[2] ** 2, 1e-9), 0, tops)
    along += heights * ahead[2]
    nearest = feet + np.outer(heights, (0, 0, 1))  # on each body's axis
    misses = np.maximum(np.linalg.norm(nearest - np.outer(along, ahead), axis=1) - radii, 0)
    near = np.flatnonzero((along > 0) & (misses < NEAR_MISS))
    return int(rows[near[np.lexsort((along[near], misses[near]))[0]]]) if len(near) else None


def boxed(bodies: Bodies, projection: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The rows of those whose waist or head is seen between two corners (2, 2) of a picture that spans -1 to 1.

    `projection` (4, 4) leads from metres in world space to clip space.
    """
    points = bodies.feet + np.multiply.outer(np.outer(BOXED, bodies.heights), (0, 0, 1))
    clips = points @ projection[:, :3].T + projection[:, 3]
    seen, depths = clips[..., :2], clips[..., 3:]
    is_inside = (depths > 0) & (seen >= corners.min(axis=0) * depths) & (seen <= corners.max(axis=0) * depths)
    return bodies.rows[is_inside.all(axis=2).any(axis=0)]


def _seated(
    recording: Recording, seats: np.ndarray, stands: np.ndarray, risen: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    points, ways = seats["point"] + recording.origin, np.c_[np.cos(seats["facing"]), np.sin(seats["facing"])]
    upright, ahead = recording.agents["height"][seats["agent"]], risen * (BEFORE_SEAT + HIPS) - HIPS
    heights = points[:, 2] - stands[:, 2] + SEATED * upright
    return np.c_[points[:, :2] + ahead[:, None] * ways, stands[:, 2]], heights + risen * (upright - heights)


def _risen(acts: np.ndarray, sitters: np.ndarray, time: float) -> np.ndarray:
    """For each, from 0 on the seat to 1 on the feet before it."""
    rises = acts[(acts["deed"] == Deed.RISE) & (acts["start"] <= time) & (time < acts["end"])]
    shares = np.zeros(max(sitters.max(initial=0), rises["agent"].max(initial=0)) + 1)
    shares[rises["agent"]] = np.minimum(np.minimum(time - rises["start"], rises["end"] - time) / RISING, 1)
    return shares[sitters]


def _seats(acts: np.ndarray, time: float) -> np.ndarray:
    return acts[(acts["deed"] == Deed.SIT) & (acts["start"] <= time) & (time < acts["end"])]
