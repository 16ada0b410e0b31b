"""Each pose of a section as a rigid frame, and the shape that its markers have in that frame."""

from typing import NamedTuple

import numpy as np

from ..jit import Rows, float32, inlined, kernel
from ..rigs import quaternions
from ..rigs.algebra import cosine_sine, get_turn, multiply, rotate, unit
from ..rigs.kinematics import forward_kinematics
from ..rigs.skeleton import Skeleton
from .sections import Markers


class Shapes(NamedTuple):
    places: np.ndarray  # (P, 3) m, in character space
    turns: np.ndarray  # (P, 4)
    points: np.ndarray  # (P, M, 3) m, each times its marker's gain


class Bones(NamedTuple):
    """Forward kinematics with the poses last, so that the processor works on several at once."""

    matrices: np.ndarray  # (B, 3, 4, P) float32: each bone's turn, and its joint
    turns: np.ndarray  # (P, B, 4)


def bones_of(skeleton: Skeleton, rotations: np.ndarray, shifts: np.ndarray) -> Bones:
    joints, turns = forward_kinematics(skeleton, rotations, shifts)
    return Bones(_matrices(joints, turns), turns)


def shapes_of(markers: Markers, bones: Bones, builds: np.ndarray) -> Shapes:
    """`builds` has each pose's, in steps."""
    points = _placed(markers.influences, len(markers.gains), bones.matrices, builds.astype(np.float32))
    places = _centered(points, markers.shares)
    _turn_back(points, bones.matrices[markers.anchor])
    leans = _leans(points, markers.levers)
    _turn_back(points, _matrices(np.zeros((len(leans), 1, 3)), leans[:, None])[0])
    points *= markers.gains[:, None, None]
    return Shapes(
        places.T.copy(), quaternions.multiply(bones.turns[:, markers.anchor], leans), points.transpose(2, 0, 1).copy()
    )


@kernel
def _matrices(joints: np.ndarray, turns: np.ndarray) -> np.ndarray:
    matrices = np.empty((turns.shape[1], 3, 4, len(turns)), np.float32)
    for bone in range(turns.shape[1]):
        own = matrices[bone]
        for pose in range(len(turns)):
            w, x, y, z = get_turn(turns, pose, bone)
            own[0, 0, pose], own[0, 1, pose], own[0, 2, pose] = (
                1 - 2 * (y * y + z * z),
                2 * (x * y - w * z),
                2 * (x * z + w * y),
            )
            own[1, 0, pose], own[1, 1, pose], own[1, 2, pose] = (
                2 * (x * y + w * z),
                1 - 2 * (x * x + z * z),
                2 * (y * z - w * x),
            )
            own[2, 0, pose], own[2, 1, pose], own[2, 2, pose] = (
                2 * (x * z - w * y),
                2 * (y * z + w * x),
                1 - 2 * (x * x + y * y),
            )
            for axis in range(3):
                own[axis, 3, pose] = joints[pose, bone, axis]
    return matrices


@kernel
def _placed(influences: Rows, count: int, matrices: np.ndarray, builds: np.ndarray) -> np.ndarray:
    """(M, 3, P)"""
    points = np.zeros((count, 3, len(builds)), np.float32)
    for influence in influences:
        (x, y, z), (more_x, more_y, more_z), weight = influence.arm, influence.swell, influence.weight
        for axis in range(3):
            row, sums = matrices[influence.bone, axis], points[influence.marker, axis]
            first, second, third, joint = row[0], row[1], row[2], row[3]
            for pose in range(len(builds)):
                build = builds[pose]
                sums[pose] += (
                    first[pose] * (x + build * more_x)
                    + second[pose] * (y + build * more_y)
                    + third[pose] * (z + build * more_z)
                    + joint[pose] * weight
                )
    return points


@kernel
def _centered(points: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Take their middle (3, P) from them, and return it."""
    middles = np.zeros(points.shape[1:], np.float32)
    for axis in range(3):
        for marker in range(len(shares)):
            _add(middles[axis], points[marker, axis], shares[marker])
        for marker in range(len(points)):
            _add(points[marker, axis], middles[axis], float32(-1))
    return middles


@kernel
def _leans(points: np.ndarray, levers: np.ndarray) -> np.ndarray:
    """(P, 4) by one step of least squares. It need only be smooth, as the shape takes up what it leaves."""
    vectors, leans = np.zeros(points.shape[1:], np.float32), np.empty((points.shape[2], 4))
    for marker in range(len(levers)):
        for about in range(3):
            for axis in range(3):
                _add(vectors[about], points[marker, axis], levers[marker, about, axis])
    for pose in range(len(leans)):
        lean = unit(2.0, 1.0 * vectors[0, pose], 1.0 * vectors[1, pose], 1.0 * vectors[2, pose])
        leans[pose, 0], leans[pose, 1], leans[pose, 2], leans[pose, 3] = lean
    return leans


@kernel
def _turn_back(points: np.ndarray, matrices: np.ndarray) -> None:
    turned = np.empty(points.shape[1:], np.float32)
    for marker in range(len(points)):
        x, y, z = points[marker, 0], points[marker, 1], points[marker, 2]
        for axis in range(3):
            first, second, third, own = matrices[0, axis], matrices[1, axis], matrices[2, axis], turned[axis]
            for pose in range(len(x)):
                own[pose] = first[pose] * x[pose] + second[pose] * y[pose] + third[pose] * z[pose]
        for axis in range(3):
            kept, own = points[marker, axis], turned[axis]
            for pose in range(len(x)):
                kept[pose] = own[pose]


@inlined
def _add(sums: np.ndarray, values: np.ndarray, factor: float) -> None:
    for index in range(len(sums)):
        sums[index] += factor * values[index]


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
