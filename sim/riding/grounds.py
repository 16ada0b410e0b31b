"""The ground of the still space: of each support, what lies near its stretch of the course."""

from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.surface import Surface, surface_of
from ..jit import kernel
from ..moving.fleet import moved
from .decks import BUNDLE, facing_up
from .supports import WORLD
from .unrolling import Stretch, Unrolled

REACH = 1.3  # m from an adult's course within which ground is kept
SMALL = 0.5  # m: the radius up to which a triangle is not cut, where it could lie in another stretch's way
SPACING = 0.4  # m between the points of a course by which nearness is judged
HEADROOM = 0.5  # m. Two landings of a lift share the still space, so what is higher than a step must not hide ground
RISER = 0.3  # m: the same for one who has changed storeys, or the foot of one landing's stair would be on the other


class Grounds(NamedTuple):
    """It serves as a Piece. Points are in metres in the still space, less `origin`."""

    origin: np.ndarray
    surface: Surface
    parts: list[np.ndarray]  # (T, 3, 3) for each stretch


def grounds_of(unrolled: Unrolled, piece: Piece, origin: np.ndarray, size: float) -> Grounds:
    places, reach, parts = unrolled.places, REACH * max(size, 1), []
    gone = np.r_[0, np.linalg.norm(np.diff(places, axis=0), axis=1).cumsum()]
    is_kept = np.diff(gone // SPACING, prepend=-1) > 0
    is_kept[[stretch.samples.start for stretch in unrolled.stretches]] = True
    for stretch in unrolled.stretches:
        is_own = np.zeros(len(places), bool)
        is_own[stretch.samples] = True
        own, others = places[is_kept & is_own], places[is_kept & ~is_own]
        parts.append(_clipped(_triangles(unrolled, stretch, piece, own, reach), own, others, reach) - origin)
    corners = np.concatenate(parts)
    storeys = [stretch.to_own[2, 3] for stretch in unrolled.stretches if stretch.deck == WORLD]
    headroom = RISER if storeys and np.ptp(storeys) > HEADROOM else HEADROOM
    return Grounds(origin, surface_of(corners, headroom) if len(parts) > 1 else surface_of(corners), parts)


def _triangles(unrolled: Unrolled, stretch: Stretch, piece: Piece, course: np.ndarray, reach: float) -> np.ndarray:
    """(T, 3, 3) in the still space: a support's ground, without most of what is far from a course."""
    own, to_still = moved(stretch.to_own, course), np.linalg.inv(stretch.to_own)
    if stretch.deck == WORLD:
        low, high = own.min(axis=0) - piece.origin - reach, own.max(axis=0) - piece.origin + reach
        boxes = piece.surface.boxes.view(np.float32).reshape(-1, 2, 3)
        is_near = ((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(axis=1)
        return moved(to_still, piece.surface.corners[is_near] + piece.origin)
    shape = unrolled.decks.shape(stretch.deck)
    is_near = _gaps(shape.centers, own) < shape.radii + reach * np.linalg.norm(stretch.to_own[:3, :3], 2)
    return facing_up(moved(to_still, shape.corners[is_near.repeat(BUNDLE)[: len(shape.corners)]]))


def _clipped(corners: np.ndarray, own: np.ndarray, others: np.ndarray, reach: float) -> np.ndarray:
    """What is near one course. A triangle that leaves it for the others is halved until its parts are small."""
    kept = [corners[:0]]
    while len(corners):
        centers = corners.mean(axis=1)
        radii, gaps = np.linalg.norm(corners - centers[:, None], axis=2).max(axis=1), _gaps(centers, own)
        is_near = gaps < radii + reach
        is_cut = is_near & (radii > SMALL) & (gaps + radii > reach)
        is_cut[is_cut] = _gaps(centers[is_cut], others) < radii[is_cut] + reach
        kept.append(corners[is_near & ~is_cut])
        corners = _halved(corners[is_cut])
    return np.concatenate(kept)


def _halved(corners: np.ndarray) -> np.ndarray:
    """Each through the middle of its longest edge."""
    longest = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2).argmax(axis=1)
    first, second, third = (corners[np.arange(len(corners)), (longest + shift) % 3] for shift in range(3))
    middle = (first + second) / 2
    return np.concatenate([np.stack([first, middle, third], axis=1), np.stack([middle, second, third], axis=1)])


@kernel
def _gaps(points: np.ndarray, course: np.ndarray) -> np.ndarray:
    """(N,) m from each to the nearest point of a course."""
    squares = np.full(len(points), np.inf)
    for index in range(len(points)):
        for other in range(len(course)):
            square = 0.0
            for axis in range(3):
                square += (points[index, axis] - course[other, axis]) ** 2
            squares[index] = min(squares[index], square)
    return np.sqrt(squares)
