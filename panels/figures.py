"""The preview's figures, and where a copy of one is for each agent."""

import numpy as np

from ..sim.inspection.picking import Bodies, bodies_at
from ..sim.recording import Recording
from ..sim.survey.palette import crowd_color

_SIDES = 8
# From the feet up: height as a share of the person's, and half depth and half width as shares of the radius.
_RINGS = np.array(
    [
        (0.0, 0.3, 0.45),
        (0.5, 0.45, 0.7),
        (0.79, 0.5, 0.95),
        (0.84, 0.2, 0.25),
        (0.89, 0.42, 0.4),
        (0.96, 0.42, 0.4),
        (1.0, 0.0, 0.0),
    ]
)
_VISOR = np.array([(0.3, -0.36, 0.95), (0.3, 0.36, 0.95), (0.3, 0.0, 0.86), (1.0, 0.0, 0.93)])
_ARROW = np.array([(0.3, -0.7, 0.02), (1.8, 0.0, 0.02), (0.3, 0.7, 0.02)])
# A flier's left half, in the same measures: bill, brow, belly, breast, rump and tail; and its wing.
_BIRD = np.array([(0.6, 0, 0.75), (0.3, 0, 0.9), (0, 0, 0.1), (0.15, 0.2, 0.5), (-0.4, 0, 0.5), (-0.75, 0.18, 0.5)])
_WING = np.array([(0.25, 0, 0.6), (-0.2, 0, 0.6), (-0.1, 1, 0.6)])
# An animal's boxes, in the same measures: their back, front, right, left, bottom and top. The last is its muzzle.
_LEGS = [(x, x + 0.2, y, y + 0.2, 0, 0.42) for x in (-0.85, 0.6) for y in (-0.35, 0.15)]
_BEAST = np.array(
    [(-1, 1, -0.45, 0.45, 0.42, 0.92), *_LEGS, (0.9, 1.7, -0.17, 0.17, 0.72, 1), (1.7, 2, -0.13, 0.13, 0.72, 0.9)]
)
_BOX = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])  # its faces
_MARK = ((1.25, 0.02), (1.7, 0.02), (0.55, 1.2), (0, 1.04), (0, 1.2))  # circles: their radii and heights
_BEATS, _STROKE, _FOLDED = 4.0, 0.8, 0.45  # a second; radians; share of its width that one has who has landed
_SUNK = 0.8  # of a swimmer's height
_WADING = np.linspace(-0.4, 0.4, 9)  # s round the present, over which one goes into the water


def figure() -> tuple[np.ndarray, np.ndarray]:
    """(T, 3, 3) the triangles of a figure that faces +X, and (T,) which of them are the white signs of its facing."""
    angles = np.linspace(0, 2 * np.pi, _SIDES + 1)
    heights, depths, widths = _RINGS.T[..., None]
    grid = np.stack(np.broadcast_arrays(depths * np.cos(angles), widths * np.sin(angles), heights), axis=-1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    body = np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)[:-1]]).reshape(-1, 3, 3)
    triangles = np.concatenate([body, _VISOR[[(0, 3, 1), (0, 2, 3), (1, 3, 2)]], _ARROW[None]])
    return triangles.astype(np.float32), np.arange(len(triangles)) >= len(body)


def bird() -> tuple[np.ndarray, np.ndarray]:
    """The same for a flier, whose bill is white."""
    bill, brow, belly, breast, tail, fan = _BIRD
    half = [(brow, tail, breast), (breast, tail, belly), (brow, breast, belly), (tail, fan, fan * (1, 0, 1))]
    half += [tuple(_WING), (bill, brow, breast)]
    triangles = np.array([half, np.multiply(half, (1, -1, 1))[:, ::-1]], np.float32)
    return triangles.reshape(-1, 3, 3), np.tile(np.arange(len(half)) == len(half) - 1, 2)


def beast() -> tuple[np.ndarray, np.ndarray]:
    """The same for a sheep or a cow, whose muzzle is white."""
    corners = _BEAST[:, [(x, y, z) for x in (0, 1) for y in (2, 3) for z in (4, 5)]]
    boxes = corners[:, np.concatenate([_BOX[:, :3], _BOX[:, [0, 2, 3]]])].astype(np.float32)
    return boxes.reshape(-1, 3, 3), np.repeat(np.arange(len(boxes)) == len(boxes) - 1, boxes.shape[1])


def mark() -> tuple[np.ndarray, np.ndarray]:
    """The same for what highlights a person: a ring round the feet, and a pointer over the head."""
    angles = np.linspace(0, 2 * np.pi, 2 * _SIDES + 1)
    circle = np.c_[np.cos(angles), np.sin(angles), np.ones(len(angles))]
    inner, outer, rim, tip, top = (circle * (radius, radius, height) for radius, height in _MARK)
    fans = [(inner[:-1], outer[:-1], outer[1:]), (inner[:-1], outer[1:], inner[1:])]
    fans += [(tip[1:], rim[1:], rim[:-1]), (top[1:], rim[:-1], rim[1:])]
    triangles = np.concatenate([np.stack(fan, axis=1) for fan in fans])
    return triangles.astype(np.float32), np.zeros(len(triangles), bool)


def marks(bodies: Bodies, origin: np.ndarray, color: tuple[float, ...]) -> np.ndarray:
    """As `placements`."""
    rows = np.zeros((len(bodies.rows), 3, 4), np.float32)
    rows[:, 0, :3], rows[:, 1, :3] = bodies.feet - origin, color
    rows[:, 2, :3] = np.column_stack([bodies.radii, bodies.heights, bodies.radii])
    return rows


def placements(recording: Recording, time: float, flying: bool = False, bodies: Bodies | None = None) -> np.ndarray:
    """(N, 3, 4) for each walker who is present, or for each flier.

    They are x, y, z from the origin and heading; color; and radius, height, half width and the rise of a wing's tip.
    """
    bodies = bodies or bodies_at(recording, time)
    present, feet, headings, heights, _ = (part[recording.agents["flies"][bodies.rows] == flying] for part in bodies)
    agents = recording.agents[present]
    keys = sorted(recording.crowds)
    rows = np.zeros((len(agents), 3, 4), np.float32)
    rows[:, 0, :3], rows[:, 0, 3] = feet - recording.origin, headings
    rows[:, 1, :3] = np.array([crowd_color(key) for key in keys])[np.searchsorted(keys, agents["crowd"])]
    rows[:, 2, :3] = np.column_stack([agents["radius"], heights, agents["radius"]])
    if flying:
        trips, sample = recording.trips, time * recording.rate
        is_aloft = np.isin(present, trips["agent"][(trips["first"] <= sample) & (sample < trips["last"])])
        lifts = _STROKE * np.cos(2 * np.pi * (_BEATS * time + agents["look"] / 2**32))
        rows[:, 2, 2] *= np.where(is_aloft, np.cos(lifts), _FOLDED)
        rows[:, 2, 3] = is_aloft * agents["radius"] * np.sin(lifts)
    elif len(recording.trips):
        swimming = recording.swimming(time + _WADING)[:, present]
        rows[:, 0, 2] -= _SUNK * agents["height"] * np.maximum(2 * swimming.mean(axis=0) - 1, 0)
    return rows
