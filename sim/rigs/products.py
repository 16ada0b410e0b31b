"""The products of `quaternions`, compiled: on a few hundred values, numpy takes ten times as long."""

import numpy as np

from ..jit import broadcasting, inlined
from . import algebra


@inlined
def _turn(values: np.ndarray) -> algebra.Turn:
    return values[0], values[1], values[2], values[3]


@broadcasting("(n),(n)->(n)")
def cross(first: np.ndarray, second: np.ndarray, result: np.ndarray) -> None:
    for axis in range(3):
        result[axis] = first[axis - 2] * second[axis - 1] - first[axis - 1] * second[axis - 2]


@broadcasting("(n),(n)->(n)")
def multiply(first: np.ndarray, second: np.ndarray, result: np.ndarray) -> None:
    result[0], result[1], result[2], result[3] = algebra.multiply(_turn(first), _turn(second))


@broadcasting("(n),(m)->(m)")
def rotate(turn: np.ndarray, vector: np.ndarray, result: np.ndarray) -> None:
    result[0], result[1], result[2] = algebra.rotate(_turn(turn), (vector[0], vector[1], vector[2]))
