"""Tables that are added to, a few rows at a time."""

import numpy as np


def grown(table: np.ndarray, length: int) -> np.ndarray:
    """A copy with room for twice a length. It is made byte by byte, as numpy copies records field by field."""
    larger = np.zeros((2 * length, *table.shape[1:]), table.dtype)
    larger[: len(table)].view(np.uint8)[:] = table.view(np.uint8)
    return larger
