"""Each pose of a section as a rigid frame, and the shape that its markers have in that frame."""

from typing import NamedTuple

import numpy as np

from ..jit import inlined, kernel
from ..rigs.algebra import Turn, Vector, cosine_sine, get_turn, multiply, rotate, unit
from .sections import Markers


class Shapes(NamedTuple):
    places: np.ndarray  # (P, 3) m, in character space
    turns: np.ndarray  # (P, 4)
    points: np.ndarray  # (P, M, 3) m, each times its marker's gain


def shapes_of(markers: Markers, joints: np.ndarray, turns: np.ndarray, builds: np.ndarray) -> Shapes:
    """From forward kinematics, and each pose's build in steps."""
    count = len(joints)
    shapes = Shapes(*(np.zeros((count, *shape), np.float32) for shape in ((3,), (4,), (len(markers.gains), 3))))
    _fit(markers, joints, turns, builds.astype(np.float32), shapes)
    return shapes


@kernel
def _fit(markers: Markers, joints: np.ndarray, turns: np.ndarray, builds: np.ndarray, shapes: Shapes) -> None:
    points = shapes.points
    for pose in range(len(joints)):
        for influence in markers.influences:
            arm, swell, build = influence.arm, influence.swell, builds[pose]
            arms = (arm[0] + build * swell[0], arm[1] + build * swell[1], arm[2] + build * swell[2])
            reach = rotate(get_turn(turns, pose, influence.bone), arms)
            for axis in range(3):
                joint = influence.weight * joints[pose, influence.bone, axis]
                points[pose, influence.marker, axis] += joint + reach[axis]
        x, y, z = 0.0, 0.0, 0.0
        for marker, share in enumerate(markers.shares):
            x, y = x + share * points[pose, marker, 0], y + share * points[pose, marker, 1]
            z += share * points[pose, marker, 2]
        anchor = get_turn(turns, pose, markers.anchor)
        _move(points, pose, (x, y, z), anchor)
        lean = _lean(markers.levers, points, pose)
        _move(points, pose, (0.0, 0.0, 0.0), lean)
        for marker, gain in enumerate(markers.gains):
            for axis in range(3):
                points[pose, marker, axis] *= gain
        shapes.places[pose, 0], shapes.places[pose, 1], shapes.places[pose, 2] = x, y, z
        for axis, value in enumerate(multiply(anchor, lean)):
            shapes.turns[pose, axis] = value


@kernel
def place_in_world(
    shapes: Shapes, stands: np.ndarray, facings: np.ndarray, sizes: np.ndarray, places: np.ndarray, turns: np.ndarray
) -> None:
    """Fill in the frames (A, T) of people who stand at places, from the shapes of one person after another."""
    for person, size in enumerate(sizes):
        for moment, facing in enumerate(facings[person]):
            pose = person * facings.shape[1] + moment
            cosine, sine = cosine_sine(facing / 2)
            yaw, own, turn = (cosine, 0.0, 0.0, sine), shapes.places[pose], shapes.turns[pose]
            for axis, value in enumerate(rotate(yaw, (1.0 * own[0], 1.0 * own[1], 1.0 * own[2]))):
                places[person, moment, axis] = stands[person, moment, axis] + size * value
            whole = multiply(yaw, (1.0 * turn[0], 1.0 * turn[1], 1.0 * turn[2], 1.0 * turn[3]))
            for axis, value in enumerate(whole):
                turns[person, moment, axis] = value if whole[0] >= 0 else -value


@inlined
def _move(points: np.ndarray, pose: int, origin: Vector, turn: Turn) -> None:
    """Into a frame."""
    ahead, left, up = rotate(turn, (1.0, 0.0, 0.0)), rotate(turn, (0.0, 1.0, 0.0)), rotate(turn, (0.0, 0.0, 1.0))
    for marker in range(points.shape[1]):
        x, y = points[pose, marker, 0] - origin[0], points[pose, marker, 1] - origin[1]
        z = points[pose, marker, 2] - origin[2]
        points[pose, marker, 0] = ahead[0] * x + ahead[1] * y + ahead[2] * z
        points[pose, marker, 1] = left[0] * x + left[1] * y + left[2] * z
        points[pose, marker, 2] = up[0] * x + up[1] * y + up[2] * z


@inlined
def _lean(levers: np.ndarray, points: np.ndarray, pose: int) -> Turn:
    """One step of least squares. It need only be smooth, as the shape takes up what it leaves."""
    x, y, z = 0.0, 0.0, 0.0
    for marker in range(len(levers)):
        for axis in range(3):
            value = points[pose, marker, axis]
            x, y = x + levers[marker, 0, axis] * value, y + levers[marker, 1, axis] * value
            z += levers[marker, 2, axis] * value
    return unit(2.0, x, y, z)
