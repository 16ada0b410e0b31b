"""Where props are, given the finished poses of whoever handles them."""

import functools
from typing import NamedTuple

import numpy as np

from ..motion.walks import Body
from ..people.hands import hand_axes
from ..people.props import laid_down, prop_mesh
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import UP, about, continuous, from_matrices, multiply, rotate
from ..rigs.skeleton import LEFT, RIGHT
from .actor import Actor
from .anatomy import carried
from .carrying import Carrying
from .gestures import Gesturing
from .layers import taken

LET_GO = 0.25  # s into a fall at which a built-in prop is gone
UNSEEN = 0.25  # s before and after it is shown for which it is in the hand, so that an open shutter sees no streak


class Carried(NamedTuple):
    """A prop at the same times as its carrier's poses, whether in hand or at rest."""

    prop: int | str  # an index into the Recording's props, or the name of a built-in one
    places: np.ndarray  # (T, 3) m, world space: the origin of the prop's own space
    turns: np.ndarray  # (T, 4): from its own space to the world's, continuous in sign
    size: float  # scales it
    is_shown: np.ndarray  # (T,) bool
    is_handled: np.ndarray | None = None  # (T,) bool, of a scene's prop: at other times, someone else may have moved it


def scene_props(actor: Actor, carryings: list[Carrying], body: Body, times: np.ndarray) -> list[Carried]:
    """One for each prop, though it may be taken again after it was put down."""
    trips: dict[int, list[Carrying]] = {}
    for carrying in carryings:
        if isinstance(carrying.hold.prop, int):
            trips.setdefault(carrying.hold.prop, []).append(carrying)
    return [_scene_prop(actor, prop, own, body, times) for prop, own in trips.items()]


def _scene_prop(actor: Actor, prop: int, trips: list[Carrying], body: Body, times: np.ndarray) -> Carried:
    places, turns, is_handled = np.empty((len(times), 3)), np.empty((len(times), 4)), np.zeros(len(times), bool)
    latest, laps = np.searchsorted([trip.start for trip in trips[1:]], times, side="right"), 0.0
    for index, trip in enumerate(trips):
        if len(rows := np.flatnonzero(latest == index)):
            places[rows], own = trip.prop_at(taken(body, rows), times[rows])
            turns[rows] = multiply(about(UP, laps), own)
            is_handled[rows] = (times[rows] >= trip.hold.keys[1]) & (times[rows] <= trip.hold.keys[2])
        laps += trip.laps
    return Carried(prop, places + actor.piece.origin, turns, 1.0, np.ones(len(times), bool), is_handled)


def used_props(actor: Actor, carryings: list[Carrying], body: Body, times: np.ndarray) -> list[Carried]:
    """The built-in props of empty hands that use them: one for each name and hand."""
    props: dict[tuple[str, tuple[int, ...]], Carried] = {}
    for carrying in carryings:
        if isinstance(name := carrying.hold.prop, str):
            if (key := (name, carrying.hold.grip.sides)) not in props:
                unseen = body.places + actor.piece.origin, about(UP, body.facings)
                props[key] = Carried(name, *unseen, actor.size, np.zeros(len(times), bool))
            if len(rows := np.flatnonzero(carrying.covers(times, UNSEEN))):
                (_, turn, shift), prop = laid_down(name), props[key]
                places, turns = carrying.in_hand(taken(body, rows), times[rows])
                prop.places[rows] = places + actor.size * rotate(turns, shift) + actor.piece.origin
                prop.turns[rows] = multiply(turns, turn)
                prop.is_shown[rows] |= carrying.covers(times[rows]) & (times[rows] < actor.fallen + LET_GO)
    return list(props.values())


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
