"""How large people get in the picture."""

from collections.abc import Sequence

import numpy as np

from ..recording import Recording

MARGIN = 1.0  # heights of a body by which it may be outside the picture, for its arms, its props and its shadow
NEAREST = 0.1  # m ahead of the lens


def largest_sizes(
    recording: Recording, rows: np.ndarray, times: np.ndarray, views: Sequence[tuple[np.ndarray, bool]], step: float
) -> np.ndarray:
    """(A,) shares of the picture's height, or 0 for one who is never in it. Nothing is taken to hide anyone.

    Each view has the corners (2, 4, 3) of the frame at the lens and a metre ahead, and says whether it sees all round.
    Whoever is present within `step` seconds of a time counts then.
    """
    agents, sizes = recording.agents[rows], np.zeros(len(rows))
    heights, firsts, lasts = agents["height"], agents["first"], agents["last"]
    for time, ((near, far), is_round) in zip(times, views, strict=True):
        sample = time * recording.rate
        is_present = np.abs(np.clip(sample, firsts, lasts) - sample) <= step * recording.rate
        middles = recording.offsets[np.clip(round(sample), firsts, lasts), rows] + (
            recording.origin - near.mean(axis=0)
        )
        middles[:, 2] += heights / 2
        up, across = far[0] - far[1], far[1] - far[2]
        axes = np.array(
            [across / np.linalg.norm(across), up / np.linalg.norm(up), far.mean(axis=0) - near.mean(axis=0)]
        )
        if is_round:  # half a turn fills its height
            shares = heights / (np.pi * np.maximum(np.linalg.norm(middles, axis=1), NEAREST))
        else:
            depths = middles @ np.cross(axes[1], axes[0])
            ahead = np.maximum(depths, NEAREST)[:, None]
            first, second = (np.abs((corners[0] - corners[2]) @ axes[:2].T) for corners in (near, far))
            extents, aside = first + ahead * (second - first), np.abs((middles - ahead * axes[2]) @ axes[:2].T)
            is_seen = (aside <= extents / 2 + MARGIN * heights[:, None]).all(axis=1) & (depths > -heights)
            shares = is_seen * heights / extents[:, 1]
        sizes = np.maximum(sizes, is_present * shares)
    return sizes
