"""A table at a seat. One stands beside the seat, slides onto it from there, and keeps the hands over the top."""

from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.surface import ground_heights
from ..motion.walks import Body
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import UP, to_matrices
from .actor import Actor, swiveled, way_of
from .anatomy import SIGNS, anatomy_of, branch
from .hands import Grasp, hand_turns, move_hand, place_hand
from .stances import STEP_LIFT, ankles

OVER_SEAT, SPREAD = 0.33, 0.17  # m: a top is so far over the seat, give or take the second
PROBES, SPANNING = np.arange(-0.2, 0.7, 0.02), 10  # m ahead of the seat's edge; so many in a row are on a top
ROOM = 0.04  # m between the table and one who stands
STEPS = np.array([(0.12, 0.55), (0.6, 1)])  # shares of the way down in which the nearer foot steps in, and the other
HANDS_IN, HANDS_APART, PALM = 0.13, 0.17, 0.028  # m of a resting grip: past the edge, from the middle, over the top
FINGER, HOVER = 0.008, 0.03  # m that the flesh of a hand is kept over the top: at rest, and in a gesture
SPARSE = 5  # one point in so many of a hand is kept over the top
TABLE_FLARE = 0.8  # of an elbow, so that the forearm clears the edge
FARTHEST_REST = 1.1  # arm's lengths from the shoulder: a table that is farther is not rested on
TURNED_IN, COCKED, RELAXED = 0.55, 0.1, 0.2  # radians, of a resting hand: toward the other, and up; of a fist


class Table(NamedTuple):
    edge: np.ndarray  # (3,) m in the floor's space: on its top, straight ahead of the seat
    gap: float  # m from the seat's front edge


def find_table(actor: Actor, edge: np.ndarray, facing: float) -> Table | None:
    (tops,), (is_top,) = tables_at(actor.piece, edge[None], way_of(facing)[None])
    first = is_top.argmax()
    return (
        Table(np.append((edge + PROBES[first] * way_of(facing))[:2], tops[first]), PROBES[first])
        if is_top.any()
        else None
    )


def tables_at(piece: Piece, edges: np.ndarray, ways: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For seats (S, 3) and the ways that they face: the height at each of PROBES, and whether a top starts there."""
    points = edges[:, None] + PROBES[:, None] * ways[:, None] + OVER_SEAT * UP
    tops = ground_heights(piece.surface, points.reshape(-1, 3), SPREAD).reshape(len(edges), -1)
    counts = np.isfinite(np.c_[np.zeros(len(edges)), tops]).cumsum(axis=1)
    return tops, counts[:, SPANNING:] - counts[:, :-SPANNING] == SPANNING


def place_beside(
    actor: Actor, table: Table, edge: np.ndarray, facing: float, usual: np.ndarray, start: float
) -> np.ndarray:
    """Where to stand for a seat: the `usual` place ahead of it if the table leaves room, else where one has come to."""
    ahead, aside, _ = swiveled(actor.recorded(start)[0] - edge, -facing)
    most = table.gap - actor.size * anatomy_of(actor.skeleton).front - ROOM
    if most > np.linalg.norm(usual - edge):
        return usual
    return edge + swiveled(np.array([min(ahead, most), aside, 0]), facing)


def step_in(body: Body, moves: np.ndarray, shares: np.ndarray) -> None:
    """Take the feet by (T, 3) in character space, one after the other: ahead first, and so round the seat's leg."""
    firsts, lasts = (STEPS if moves[0, 1] > 0 else STEPS[::-1]).T
    steps = np.clip((shares[:, None] - firsts) / (lasts - firsts), 0, 1)
    feet = ankles(body.feet)
    feet[..., 0] += ramp(steps, 0.1, 0.7) * moves[:, :1]
    feet[..., 1] += ramp(steps, 0.2, 0.9) * moves[:, 1:2]
    feet[..., 2] += STEP_LIFT * np.sin(np.pi * steps) ** 2


def is_at_hand(actor: Actor, table: Table, hips: np.ndarray) -> bool:
    """Whether one whose hips are seated there can rest the hands on the table."""
    skeleton = actor.skeleton
    if not skeleton.arms:
        return False
    back = skeleton.joints[skeleton.arms[0].upper, 2] - skeleton.joints[skeleton.legs[0].thigh, 2]
    x, y, z = (table.edge - hips) / actor.size
    is_near = np.hypot(np.hypot(x, y) + HANDS_IN, back - z) < FARTHEST_REST * anatomy_of(skeleton).reach
    return bool(is_near and z < back)


def rest_hand(actor: Actor, body: Body, side: int, edges: np.ndarray, weights: np.ndarray) -> None:
    """Lay a hand on a top whose edge is at (T, 3) in character space. It comes down on it from above."""
    skeleton, zeros = actor.skeleton, np.zeros(len(weights))
    shoulders = forward_kinematics(skeleton, body.rotations, body.shifts)[0][:, skeleton.arms[side].upper]
    grips = edges + np.array([HANDS_IN, 0, PALM])
    grips[:, 1] = shoulders[:, 1] + SIGNS[side] * (HANDS_APART - skeleton.joints[skeleton.arms[0].upper, 1]) / 2
    turns = hand_turns(side, zeros - SIGNS[side] * TURNED_IN, zeros + COCKED, 0.85 * np.pi / 2)
    place_hand(skeleton, body, shoulders, Grasp(side, grips, turns, zeros + RELAXED, weights, TABLE_FLARE))


def clear_hand(actor: Actor, body: Body, side: int, edges: np.ndarray, weights: np.ndarray, rests: np.ndarray) -> None:
    """Lift a hand out of that top, as it comes near the edge. `rests` (T,) are 1 for one that lies on it."""
    skeleton, arm = actor.skeleton, actor.skeleton.arms[side]
    joints, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
    bones, wrists = branch(skeleton, arm.hand), joints[:, arm.hand]
    flesh = joints[:, bones, None] + anatomy_of(skeleton).flesh[bones, ::SPARSE] @ to_matrices(
        turns[:, bones]
    ).swapaxes(2, 3)
    margins = HOVER + rests * (FINGER - HOVER)
    depths, aheads = (
        edges[:, 2] + margins - flesh[..., 2].min(axis=(1, 2)),
        flesh[..., 0].max(axis=(1, 2)) - edges[:, 0],
    )
    lifts = weights * np.maximum(depths, 0) * ramp(aheads, -2 * HANDS_IN, -ROOM)
    if lifts.any():
        move_hand(skeleton, side, body, wrists + np.outer(lifts, UP), turns[:, arm.hand], ramp(lifts, 0, PALM / 2))
