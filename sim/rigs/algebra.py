"""Scalars, vectors and quaternions for kernels. Tuples live in registers, where small arrays would be allocated."""

import math
from typing import TypeAlias

import numpy as np

from ..jit import helper, inlined
from ..scalars import clamp

Vector: TypeAlias = tuple[float, float, float]
Turn: TypeAlias = tuple[float, float, float, float]  # w, x, y, z

RESTART = 256  # values after which running sums are taken afresh, lest rounding build up


@inlined
def ease(value: float, start: float, end: float) -> float:
    """A smooth step from 0 at `start` to 1 at `end`."""
    share = clamp((value - start) * (1 / (end - start)), 0.0, 1.0)
    return share * share * (3 - 2 * share)


@inlined
def read(values: np.ndarray, index: float) -> float:
    """The value at a fractional index, held beyond the ends."""
    index = clamp(index, 0.0, len(values) - 1.000001)
    whole = int(index)
    return values[whole] + (index - whole) * (values[whole + 1] - values[whole])


@helper
def blur(values: np.ndarray, radius: int, scratch: np.ndarray) -> None:
    """Smooth in place with a tent that falls to 0 at `radius`. Near the ends it narrows, so a line stays a line."""
    count = len(values)
    for index in range(count):
        scratch[index] = values[index]
    index, scale = 0, 1 / (radius * radius)
    while index < count:
        reach = min(radius, index + 1, count - index)
        total, ahead, behind = reach * scratch[index], 0.0, scratch[index]  # the tent, and the plain sums on its sides
        for away in range(1, reach):
            total += (reach - away) * (scratch[index - away] + scratch[index + away])
            ahead, behind = ahead + scratch[index + away], behind + scratch[index - away]
        values[index] = total / (reach * reach)
        end = min(index + RESTART, count - radius + 1) if reach == radius else index + 1
        for later in range(index + 1, end):
            ahead += scratch[later + radius - 1]
            total += ahead - behind
            ahead, behind = ahead - scratch[later], behind + (scratch[later] - scratch[later - radius])
            values[later] = total * scale
        index = end


@inlined
def cosine_sine(angle: float) -> tuple[float, float]:
    """Within 3e-8, by series about the nearest quarter turn. The library's would be a third of a pose's cost."""
    quarters = math.floor(angle * (2 / math.pi) + 0.5)
    angle -= quarters * (math.pi / 2)
    square = angle * angle
    cosine = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720 - square * (1 / 40320))))
    sine = angle * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040 - square * (1 / 362880)))))
    if quarters & 1:
        cosine, sine = -sine, cosine
    return (-cosine, -sine) if quarters & 2 else (cosine, sine)


@inlined
def swivel(x: float, y: float, angle: float) -> tuple[float, float]:
    """Turn a point of a plane from its first axis toward its second."""
    cosine, sine = cosine_sine(angle)
    return cosine * x - sine * y, sine * x + cosine * y


@inlined
def multiply(first: Turn, second: Turn) -> Turn:
    """The turn `second`, then the turn `first`."""
    aw, ax, ay, az = first
    bw, bx, by, bz = second
    return (
        aw * bw - ax * bx - ay * by - az * bz,
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
    )


@inlined
def rotate(turn: Turn, vector: Vector) -> Vector:
    w, x, y, z = turn
    vx, vy, vz = vector
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    return vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx


@inlined
def unit(w: float, x: float, y: float, z: float) -> Turn:
    scale = 1 / math.sqrt(w * w + x * x + y * y + z * z)
    return w * scale, x * scale, y * scale, z * scale


@inlined
def get_turn(rotations: np.ndarray, frame: int, bone: int) -> Turn:
    w, x, y, z = (
        rotations[frame, bone, 0],
        rotations[frame, bone, 1],
        rotations[frame, bone, 2],
        rotations[frame, bone, 3],
    )
    return 1.0 * w, 1.0 * x, 1.0 * y, 1.0 * z  # in double precision


@inlined
def set_turn(rotations: np.ndarray, frame: int, bone: int, turn: Turn) -> None:
    rotations[frame, bone, 0], rotations[frame, bone, 1], rotations[frame, bone, 2], rotations[frame, bone, 3] = turn
