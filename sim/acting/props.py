"""Where props are, given the finished poses of whoever handles them."""

import functools
from typing import NamedTuple

import numpy as np

from ..motion.walks import Body
from ..people.hands import hand_axes
from ..people.props import prop_mesh
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import UP, about, continuous, from_matrices, multiply, rotate
from ..rigs.skeleton import LEFT, RIGHT
from .actor import Actor
from .anatomy import carried
from .carrying import Carrying
from .gestures import Gesturing

LET_GO = 0.25  # s into a fall at which a built-in prop is gone


class Carried(NamedTuple):
    """A prop at the same times as its carrier's poses, whether in hand or at rest."""

    prop: int | str  # an index into the Recording's props, or the name of a built-in one
    places: np.ndarray  # (T, 3) m, world space: the origin of the prop's own space
    turns: np.ndarray  # (T, 4): from its own space to the world's, continuous in sign
    size: float  # scales it
    is_shown: np.ndarray  # (T,) bool


def scene_props(actor: Actor, carryings: list[Carrying], body: Body, times: np.ndarray) -> list[Carried]:
    """One for each prop, though it may be taken again after it was put down."""
    tracks: dict[int, tuple[np.ndarray, np.ndarray]] = {}
    laps: dict[int, float] = {}
    for carrying in carryings:
        hold = carrying.hold
        places, yaws = carrying.prop_at(body, times)
        yaws += laps.get(hold.prop, 0)
        laps[hold.prop] = laps.get(hold.prop, 0) + carrying.last_yaw - hold.last_yaw
        if hold.prop in tracks:
            earlier = times < hold.take.keys[0]
            places[earlier], yaws[earlier] = (part[earlier] for part in tracks[hold.prop])
        tracks[hold.prop] = places, yaws
    return [
        Carried(prop, places + actor.piece.origin, about(UP, yaws), 1.0, np.ones(len(times), bool))
        for prop, (places, yaws) in tracks.items()
    ]


def built_in_props(actor: Actor, gestures: list[Gesturing], body: Body, times: np.ndarray) -> list[Carried]:
    """One for each name. It changes hands while it is not shown, or as the other hand's gesture begins."""
    shown: dict[tuple[str, int], np.ndarray] = {}
    for index, (timing, _, name, side) in enumerate(gestures):
        if name:
            others = (one.timing.start for one in gestures[index + 1 : index + 2] if one.timing.start >= timing.leave)
            end = min(timing.end, actor.fallen + LET_GO, *others)
            shown[name, side] = shown.get((name, side), False) | (times >= timing.start) & (times < end)
    if not shown:
        return []
    skeleton = actor.skeleton
    props: dict[str, Carried] = {}
    joints, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
    for (name, side), is_shown in shown.items():
        arm = skeleton.arms[side]
        places = actor.to_floor(body, carried(skeleton, joints, turns, arm.hand, arm.grip)) + actor.piece.origin
        hands = multiply(about(UP, body.facings), turns[:, arm.hand])
        if side == LEFT:
            turn, shift = _left_handed(name)
            places, hands = places + actor.size * rotate(hands, shift), multiply(hands, turn)
        if other := props.get(name):
            places[~is_shown], hands[~is_shown] = other.places[~is_shown], other.turns[~is_shown]
            hands, is_shown = continuous(hands), is_shown | other.is_shown
        props[name] = Carried(name, places, hands, actor.size, is_shown)
    return list(props.values())


@functools.cache
def _left_handed(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The turn and shift that stand for a mirror image: it is mirrored again, across its plane of best symmetry."""
    points = prop_mesh(name)[0] @ hand_axes(RIGHT).T
    middle = points.mean(axis=0)
    axis = np.abs(((points - middle) ** 3).mean(axis=0) / points.std(axis=0) ** 3).argmin()
    flips = 1 - 2 * np.eye(3)[axis]
    return from_matrices(hand_axes(LEFT).T * flips @ hand_axes(RIGHT)), (middle - flips * middle) @ hand_axes(LEFT)
