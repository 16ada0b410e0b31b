"""Each object's own floor, for each way up that it has in the shot. All are cut at once, side by side in a yard."""

from typing import NamedTuple

import numpy as np

from ..floor import Piece, piece_steps
from ..floor.cells import NONE
from ..layout import Role, Scenery
from ..movers import Mover
from ..progress import Work
from ..settings import FloorSettings
from .fleet import Fleet, Placing, inverted, moved

TILT, RESTING_TILT = 0.2, 0.03  # radians, or shares of its size, by which an object may differ from one of its decks
TUMBLING, AT_REST = 1.0, 0.01  # of those in a second: it gets no deck for a moment over the first
MOST_DECKS = 24  # of one object
SMALLEST = 0.2  # m: an object that is narrower in plan has no floor
FINEST_HERO = 5000  # triangles: a hero with more, such as a car, has no floor unless it is marked as that
AISLE = 2.0  # m between two objects in the yard
TOKEN = np.array([(-2 * AISLE, 0, 0), (-AISLE, 0, 0), (-2 * AISLE, AISLE, 0)])  # so that the yard has some floor


class Yard(NamedTuple):
    """A deck is the floor of one object, one way up."""

    piece: Piece
    movers: np.ndarray  # (D,) of each deck, in order
    outward: np.ndarray  # (D, 4, 4) from the yard's piece to the mover's own space
    decks: np.ndarray  # (C,) of each of the piece's cells, or NONE


def yard_steps(fleet: Fleet, settings: FloorSettings, anchors: np.ndarray, also: Placing | None = None) -> Work[Yard]:
    """`anchors` are those of the scenery. The objects also get decks for how they lie in `also`."""
    shapes, movers, inward, held, edge = [TOKEN[None]], [], [], [np.zeros((0, 3))], 0.0
    for index, mover in enumerate(fleet.movers):
        aboard = _anchors_in(mover, anchors)
        for turn in _ways_up(mover, also.matrices[index, :3, :3] if also and also.is_shown[index] else None):
            points = mover.vertices @ turn.T
            low, size = points.min(axis=0), np.ptp(points, axis=0)
            if size[:2].min() >= SMALLEST:
                matrix = np.eye(4)
                matrix[:3, :3], matrix[:3, 3] = turn, (edge, 0, 0) - low
                shapes.append((points + matrix[:3, 3])[mover.triangles])
                held.append(moved(matrix, aboard))
                movers.append(index)
                inward.append(matrix)
                edge += size[0] + AISLE
    counts, corners = [len(shape) for shape in shapes], np.concatenate(shapes)
    roles = np.concatenate([[Role.FLOOR], *(fleet.movers[index].roles for index in movers)]).astype(np.uint8)
    scenery = Scenery(
        corners.reshape(-1, 3),
        np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3),
        roles,
        np.repeat(np.arange(len(counts), dtype=np.int32), counts),
        ("", *(fleet.movers[index].name for index in movers)),
        np.concatenate(held),
    )
    piece = yield from piece_steps(scenery, settings)
    matrices, starts = np.array(inward).reshape(-1, 4, 4), [shape[..., 0].min() - AISLE / 2 for shape in shapes[1:]]
    matrices[:, :3, 3] -= piece.origin
    cells, edges = piece.subdivision
    decks = np.searchsorted(starts, edges["ax"][cells["first"]] + piece.origin[0]) + NONE
    return Yard(piece, np.array(movers, np.int64), inverted(matrices), decks)


def _anchors_in(mover: Mover, anchors: np.ndarray) -> np.ndarray:
    """Those that are within its bounds on the first frame, in its own space."""
    own = moved(np.linalg.pinv(mover.at(0.0)), anchors)
    return own[((own >= mover.vertices.min(axis=0)) & (own <= mover.vertices.max(axis=0))).all(axis=1)]


def _ways_up(mover: Mover, also: np.ndarray | None) -> list[np.ndarray]:
    """(3, 3) for each: first those in which it rests, exactly, and then as many as cover its slower moments."""
    if mover.is_hero and len(mover.triangles) > FINEST_HERO and not (mover.roles == Role.FLOOR).any():
        return []
    turns = mover.matrices[:, :3, :3] if also is None else np.r_[[also, also], mover.matrices[:, :3, :3]]
    is_shown = np.r_[np.ones(len(turns) - len(mover.is_shown), bool), mover.is_shown]
    sizes = np.maximum(np.linalg.norm(turns, axis=1), 1e-9)
    traits = np.c_[turns[:, 2] / sizes, np.log(sizes)]
    steps = np.linalg.norm(np.diff(traits, axis=0), axis=1) * mover.rate
    speeds = np.minimum(np.r_[steps, np.inf], np.r_[np.inf, steps]) if len(steps) else np.zeros(1)
    misses, found = np.full(len(turns), np.inf), list[np.ndarray]()
    for fastest, tolerance in ((AT_REST, RESTING_TILT), (TUMBLING, TILT)):
        while len(found) < MOST_DECKS and (is_new := is_shown & (speeds < fastest) & (misses > tolerance)).any():
            frame = np.flatnonzero(is_new)[speeds[is_new].argmin()]
            found.append(turns[frame])
            misses = np.minimum(misses, np.linalg.norm(traits - traits[frame], axis=1))
    return found
