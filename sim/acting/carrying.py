"""A prop on its way from rest to the hands and back. The prop leads, upright, and the hands keep their grips on it."""

import functools
import math
from typing import NamedTuple

import numpy as np

from ..motion.walks import Body
from ..rigs.angles import shortest
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import UP, about, mixed, normalized
from .actor import FOREVER, swiveled, way_of
from .anatomy import SIGNS, anatomy_of, carried
from .hands import Grasp, approach, draw_elbow_back, easy_pitches, hand_turns, place_hand
from .holds import Hold
from .layers import Layer, Stack, taken
from .reaches import OPEN
from .seats import Seat
from .stoops import window

CLEARANCE, BAG_CLEARANCE = 0.035, 0.07  # m between a prop and the trunk, and a bag and the hip
TWO_HANDS, BAG = (0.42, 0.66), (0.12, 0.96)  # arm's lengths ahead of the shoulder, and below it
LIFT = 0.05  # m by which a prop is raised off what it rests on before it is moved along
HOISTING, OVERHEAD = (
    (0.15, 0.75),
    (0.6, 0.9),
)  # m from its place, and below it, between which a prop is no longer hoisted
HOIST = (0.2, 0, 1)  # the way that it goes then, clear of the chin
WIDE = 0.4  # m aside that a hand comes in, for each m that it is short of its grip
BOX_CLOSURE, BAG_CLOSURE = 0.12, 0.85
PIVOT = 0.8  # share of the easiest pitch that a hand takes, about its grip
GRAVITY, TOSS = 9.81, 0.55  # m/s^2; m to the side at which the prop of one who falls lands


class Journey(NamedTuple):
    """At T times, in character space."""

    centers: np.ndarray  # (T, 3) m: the middle of the grips
    rests: np.ndarray  # (T,) from 1 for a prop that is turned as it rests, to 0 for one that is turned as it is carried
    yaws: np.ndarray  # (T,) radians: ahead for the hands, as it rests
    away: np.ndarray  # (T,) from 0 at rest to 1 once it is clear of there


class Carrying(Layer):
    def __init__(self, stack: Stack, hold: Hold, seats: list[Seat]) -> None:
        super().__init__(stack, *hold.busy[:2])
        self.hold, self._walk, self._anatomy = hold, stack.walk, anatomy_of(self.skeleton)
        self._tables = [one for one in seats if one.table and one.keys[0] < self.end and one.keys[-1] > self.start]

    def apply(self, body: Body, times: np.ndarray) -> Body:
        skeleton, grip = self.skeleton, self.hold.grip
        joints, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
        centers, yaws, _ = self._course(body, joints, turns, times)
        closure = OPEN + self._closing(times) * ((BAG_CLOSURE if grip.is_bag else BOX_CLOSURE) - OPEN)
        for side in grip.sides:
            shoulders = joints[:, skeleton.arms[side].upper]
            weights, arcs = approach(self.hold.keys, times, centers - shoulders, self._anatomy.reach)
            spread = grip.spread + WIDE * np.linalg.norm(arcs, axis=1)
            grips = centers + swiveled(np.outer(SIGNS[side] * spread, (0, 1, 0)), yaws) + arcs
            pitches = easy_pitches(skeleton, grips - shoulders)
            pitches = PIVOT * (pitches if not grip.is_bag else np.minimum(pitches, -0.5) / PIVOT - 0.2)
            hands = hand_turns(side, np.tanh(yaws) if grip.is_bag else yaws, pitches)
            place_hand(skeleton, body, shoulders, Grasp(side, grips, hands, closure, weights))
            draw_elbow_back(skeleton, body, side, centers - shoulders, weights)
        return body

    def prop_at(self, body: Body, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The places (T, 3) in the floor's space and the turns (T, 4) of a scene's prop, given the finished body."""
        (_, take, put, _, (yaw, last_yaw), *_), fallen = self.hold, self.actor.fallen
        assert take
        places, turns = np.tile(take.point, (len(times), 1)), about(UP, np.full(len(times), yaw))
        end = put.keys[1] if put else FOREVER
        if put:
            places[times >= end], turns[times >= end] = put.point, about(UP, last_yaw + self.laps)
        if len(rows := np.flatnonzero((times > take.keys[2]) & (times < min(end, fallen)))):
            places[rows], turns[rows] = self.in_hand(taken(body, rows), times[rows])
        if take.keys[2] < fallen < end and len(rows := np.flatnonzero(times >= fallen)):
            places[rows], turns[rows] = self._dropped(times[rows])
        return places, turns

    @property
    def laps(self) -> float:
        """Radians: the whole turns that the prop makes on its way."""
        return self._laps[-1] - self._laps[0]

    def in_hand(self, body: Body, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """It goes with the hands where they could not get to their grips."""
        skeleton, grip = self.skeleton, self.hold.grip
        joints, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
        centers, yaws, shares = self._course(body, joints, turns, times)
        if grip.sides:
            arms = [skeleton.arms[side] for side in grip.sides]
            hands = np.mean([carried(skeleton, joints, turns, arm.hand, arm.grip) for arm in arms], axis=0)
            hands -= swiveled(np.array([0, grip.spread * np.mean([SIGNS[side] for side in grip.sides]), 0]), yaws)
            centers += shares[:, None] * (hands - centers)
        places = self.actor.to_floor(body, centers - swiveled(grip.center, yaws))
        return places, about(UP, body.facings + yaws + self._own_yaw)

    @property
    def _own_yaw(self) -> float:
        """Radians from what is ahead for the hands to the X of the prop's own space."""
        return self.hold.yaws[0] - self.hold.take.heading - self._laps[0] if self.hold.take else 0

    def _closing(self, times: np.ndarray) -> np.ndarray:
        _, there, leaves, _ = self.hold.keys
        return window(times, (there - 0.15, there + 0.2, leaves - 0.15, leaves + 0.1))

    def _dropped(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        actor, moment = self.actor, np.array([self.actor.fallen])
        body = self.apply(self.below(moment), moment)
        (start,), (turn,) = self.in_hand(body, moment)
        aside = way_of(actor.fall_facing + math.pi / 2)
        aside *= math.copysign(TOSS * actor.size + self.hold.grip.size[:2].max() / 2, aside @ (start - body.places[0]))
        end = np.append(start[:2] + aside[:2], body.places[0, 2])
        end[2] = actor.ground(end[None], 1.0)[0]
        shares = np.minimum((times - actor.fallen) / math.sqrt(2 * max(start[2] - end[2], 0.1) / GRAVITY), 1)[:, None]
        return start + (end - start) * shares ** np.array([1, 1, 2]), mixed(
            turn, normalized(turn * (1, 0, 0, 1)), shares[:, 0]
        )

    def _course(self, body: Body, joints: np.ndarray, turns: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, ...]:
        """In character space: the middle of the grips, the yaw of the hands, and how far the prop is from rest."""
        centers = carried(self.skeleton, joints, turns, self._anatomy.chest, self._carriage)
        centers, rests, yaws, away = self._journey(body, self._hoisted(body, centers), times)
        return centers, rests * yaws, away

    def _journey(self, body: Body, centers: np.ndarray, times: np.ndarray) -> Journey:
        """From rest to where the grips are carried, `centers` (T, 3) in character space, and to rest again."""
        rests, yaws, away = np.zeros(len(times)), np.zeros(len(times)), np.ones(len(times))
        for handling, laps in zip(self.hold.handlings, self._laps, strict=True):
            first, there, leaves, last = handling.keys
            shares = (
                (times - leaves) / (last - leaves) if handling is self.hold.take else (there - times) / (there - first)
            )
            if shares.min() < 1:
                resting = self.actor.to_body(body, self.hold.gripped(handling, self.actor.size))
                drop = ramp(resting[:, 2] - centers[:, 2], -0.25, 0)  # from a shelf it comes out first, and then down
                drop *= 1 - self._at_table(times)
                along = drop * ramp(shares, 0, 0.6) + (1 - drop) * ramp(shares, 0.1, 1)
                up = drop * ramp(shares, 0.35, 1) + (1 - drop) * ramp(shares, 0, 0.9)
                centers = resting + np.column_stack([along, along, up]) * (centers - resting)
                centers[:, 2] += LIFT * (1 - self._at_table(times) / 2) * window(shares, (0, 0.3, 0.4, 1))
                yaws = np.where(shares < 1, handling.heading + laps - body.facings, yaws)
                rests, away = np.maximum(rests, 1 - along), away * ramp(shares, 0, 0.4)
        return Journey(centers, rests, yaws, away)

    def _at_table(self, times: np.ndarray) -> np.ndarray:
        """(T,): how surely the hands are over a table."""
        return sum((ramp(seat.shares(times), 0, 0.45) for seat in self._tables), np.zeros(len(times)))

    def _hoisted(self, body: Body, centers: np.ndarray) -> np.ndarray:
        handlings = [one for one in self.hold.handlings if one.keys[-1] > self.actor.born]
        restings = [self.actor.to_body(body, self.hold.gripped(one, self.actor.size)) for one in handlings]
        return centers + np.outer(
            np.max([0 * body.facings, *(self._hoist(one - centers) for one in restings)], 0), HOIST
        )

    def _hoist(self, spans: np.ndarray) -> np.ndarray:
        """(T,) m by which it is carried higher near its place, `spans` (T, 3) off, to clear the edge of a counter."""
        gaps = np.hypot(spans[:, 0], spans[:, 1]) - self.hold.grip.size[:2].max()
        return np.maximum(spans[:, 2] + LIFT / 2, 0) * (1 - ramp(gaps, *HOISTING)) * (1 - ramp(spans[:, 2], *OVERHEAD))

    @functools.cached_property
    def _laps(self) -> list[float]:
        """The whole turns that bring the heading of each handling nearest to the body's facing."""
        handlings = self.hold.handlings
        facings = self._walk(np.array([one.contact for one in handlings])).facings if handlings else np.zeros(0)
        gaps = [facing - one.heading for facing, one in zip(facings, handlings, strict=True)]
        return [float(gap - shortest(gap)) for gap in gaps]

    @functools.cached_property
    def _carriage(self) -> np.ndarray:
        """(3,): the middle of the grips in the neutral stand, with the prop clear of the body."""
        skeleton, anatomy, grip = self.skeleton, self._anatomy, self.hold.grip
        clear = anatomy.front + CLEARANCE + grip.size[0] / 2 + grip.center[0]
        if not grip.sides:
            return np.array([clear, 0, skeleton.joints[anatomy.chest, 2]])
        shoulder = np.mean([skeleton.joints[skeleton.arms[side].upper] for side in grip.sides], axis=0)
        ahead, below = BAG if grip.is_bag else TWO_HANDS
        place = shoulder + anatomy.reach * np.array([ahead, 0, -below])
        if grip.is_bag:
            hip = skeleton.bulk[[*anatomy.trunk[:2], skeleton.legs[0].thigh], 1, 1].max()
            place[1] = SIGNS[grip.sides[0]] * (hip + BAG_CLEARANCE + grip.size[1] / 2)
            place[2] += (place[1] - shoulder[1]) ** 2 / (2 * anatomy.reach)
        else:
            place[0] = max(place[0], clear)
        return place
