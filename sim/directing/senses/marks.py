"""Marks: people, spots and objects in the one form that the senses measure. All is in metres, in piece space."""

import math

import numpy as np

from ...floor.cells import NONE
from ...jit import Row, Rows, helper, kernel
from ...steering.state import ABSENT

EYES = 0.93  # share of a body's height
TURNS = np.radians(np.arange(90.0))  # those that are tried for an object's bounds
MOST_POINTS = 2000  # of an object, on which they are tried

MARK = np.dtype(  # an upright box
    [
        ("x", np.float64),  # its middle; the feet of a person
        ("y", np.float64),
        ("z", np.float64),
        ("length", np.float64),  # half its size along its axis, across it, and upward
        ("width", np.float64),
        ("rise", np.float64),
        ("axis_x", np.float64),  # a unit vector
        ("axis_y", np.float64),
        ("eyes", np.float64),  # over the feet of a person, or of one who would stand on a spot; 0 for an object
        ("range", np.float64),  # beyond which no search finds it
        ("row", np.int32),  # a person's, else NONE
        ("is_there", np.bool_),
    ],
    align=True,
)


def bounds_of(points: np.ndarray, facing: float) -> tuple:
    """The MARK round (V, 3) points, turned to be small in plan."""
    if len(points) == 1:
        return *points[0], 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, math.inf, NONE, True
    turns, few = facing + TURNS, points[:: len(points) // MOST_POINTS + 1]
    x, y, cosines, sines = few[:, :1], few[:, 1:2], np.cos(turns), np.sin(turns)
    areas = np.ptp(x * cosines + y * sines, axis=0) * np.ptp(y * cosines - x * sines, axis=0)
    cosine, sine = (values[areas.round(6).argmin()] for values in (cosines, sines))
    frame = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    own = points @ frame
    low, high = own.min(axis=0), own.max(axis=0)
    return *(frame @ (low + high) / 2), *((high - low) / 2), cosine, sine, 0.0, math.inf, NONE, True


@kernel
def mark_people(marks: Rows, bodies: Rows, heights: np.ndarray, rows: np.ndarray) -> None:
    for index, row in enumerate(rows):
        mark, body = marks[index], bodies[row]
        mark.x, mark.y, mark.z, mark.axis_x, mark.eyes = body.x, body.y, body.z, 1.0, EYES * heights[row]
        mark.range, mark.row, mark.is_there = math.inf, row, body.status != ABSENT


@helper
def square_to(mark: Row, body: Row, height: float) -> float:
    """The square of the distance: between feet, or from anywhere up a body to an object's bounds."""
    x, y, z = body.x - mark.x, body.y - mark.y, body.z - mark.z
    along = max(abs(x * mark.axis_x + y * mark.axis_y) - mark.length, 0.0)
    across = max(abs(y * mark.axis_x - x * mark.axis_y) - mark.width, 0.0)
    up = max(z - mark.rise, -z - mark.rise - (0.0 if mark.eyes else height), 0.0)
    return along * along + across * across + up * up


@kernel
def distances_to(marks: Rows, bodies: Rows, heights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """From each row to its mark."""
    distances = np.full(len(rows), math.inf)
    for index, row in enumerate(rows):
        if marks[index].is_there:
            distances[index] = math.sqrt(square_to(marks[index], bodies[row], heights[row]))
    return distances
