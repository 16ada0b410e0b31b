"""Random draws that depend on what they are for and on nothing else: not on order, count, thread or process."""

import hashlib

import numpy as np

GOLDEN = (5**0.5 - 1) / 2


def bits(*keys: int | np.ndarray) -> np.ndarray:
    """64 well-mixed bits for each combination of keys, by the SplitMix64 finalizer."""
    state = np.zeros(1, np.uint64)
    for key in keys:
        state = state + np.asarray(key, np.int64).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state = state ^ (state >> np.uint64(31))
    return state


def uniform(*keys: int | np.ndarray) -> np.ndarray:
    """From 0 to below 1."""
    return (bits(*keys) >> np.uint64(11)) / 2.0**53


def draw(look: int, trait: str, low: float = 0, high: float = 1) -> float:
    """One even draw, which depends on an agent's look and the trait's name alone."""
    digest = hashlib.blake2b(f"{look} {trait}".encode(), digest_size=4).digest()
    return low + (high - low) * int.from_bytes(digest) / 2**32


def bell(*keys: int | np.ndarray) -> np.ndarray:
    """Mean 0 and standard deviation 1, close to normal but never beyond 3."""
    return 2 * sum((uniform(*keys, part) for part in range(3)), np.zeros(1)) - 3
