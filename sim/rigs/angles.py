"""Angles in a plane."""

import math

import numpy as np


def shortest(angles: np.ndarray | float) -> np.ndarray:
    """The same angles, from -pi to pi."""
    return (np.asarray(angles) + math.pi) % math.tau - math.pi
