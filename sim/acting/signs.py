"""Signs of rotations that are continuous over time, and the same whatever times are asked for.

Each rotation is put on the side of one that its bone never gets half a turn from. Only a pelvis may, in a clip that
spins or tumbles, so its turns are counted through those.
"""

import numpy as np

from ..rigs.quaternions import continuous
from ..rigs.skeleton import PELVIS
from .actor import Actor, merged
from .anatomy import anatomy_of
from .layers import Below

RATE = 30  # times a second at which a spinning pelvis is followed


def settle_signs(
    actor: Actor, rotations: np.ndarray, times: np.ndarray, posed: Below, spins: list[tuple[float, float]]
) -> None:
    """Change rotations (T, B, 4) in place. `spins` are the spans of time in which the pelvis may spin."""
    rotations[np.einsum("tbq,bq->tb", rotations, anatomy_of(actor.skeleton).middles) < 0] *= -1
    for start, end in merged(spins, 3 / RATE):
        if start > times.max():
            break
        grid = np.arange(start, min(end, actor.gone + 1) + 2 / RATE, 1 / RATE)
        followed = continuous(posed(grid).rotations[:, PELVIS])
        during, after = np.flatnonzero((times > start) & (times <= grid[-1])), times > grid[-1]
        own = rotations[during, PELVIS] * np.where(rotations[during, PELVIS, :1] < 0, -1, 1)
        is_flipped = (own * followed[np.round((times[during] - start) * RATE).astype(int)]).sum(axis=1) < 0
        rotations[during[is_flipped], PELVIS] *= -1
        rotations[after, PELVIS] *= -1 if followed[-1, 0] < 0 else 1
