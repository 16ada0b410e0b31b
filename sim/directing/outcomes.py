"""How an order to the legs has turned out."""

import numpy as np

from ..floor.cells import NONE
from ..jit import kernel

UNDER_WAY, DONE, OUTRUN, FAILED = range(4)  # OUTRUN is done at something that moves, so a new state tries again


@kernel
def end_plain_walks(
    has_arrived: np.ndarray,
    is_plain: np.ndarray,
    stays: np.ndarray,
    owners: np.ndarray,
    outcomes: np.ndarray,
    pending: np.ndarray,
    bit: int,
) -> bool:
    """Complete the plain walks that have arrived, and say whether any other has."""
    has_others = False
    for row in range(len(has_arrived)):
        if has_arrived[row] and is_plain[row]:
            has_arrived[row], stays[row], outcomes[row] = False, True, DONE  # it stops, in case nothing follows
            if owners[row] != NONE:
                pending[owners[row], row] &= 0xFF ^ bit
        has_others |= has_arrived[row]
    return has_others
