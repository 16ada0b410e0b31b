"""A prop on its way from rest to the hands and back. The prop leads, upright, and the hands keep their grips on it."""

import functools
import math

import numpy as np

from ..motion.walks import Body
from ..rigs.angles import shortest
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from .actor import FOREVER, swiveled, way_of
from .anatomy import SIGNS, anatomy_of, carried
from .hands import Grasp, approach, draw_elbow_back, easy_pitches, hand_turns, place_hand
from .holds import Hold
from .layers import Layer, Stack
from .reaches import OPEN
from .stoops import window

CLEARANCE, BAG_CLEARANCE = 0.035, 0.07  # m between a prop and the trunk, and a bag and the hip
ONE_HAND, TWO_HANDS, BAG = (0.53, 0.56), (0.42, 0.66), (0.12, 0.96)  # arm's lengths ahead of the shoulder, and below it
LIFT = 0.05  # m by which a prop is raised off what it rests on before it is moved along
HOISTING, OVERHEAD = (
    (0.15, 0.75),
    (0.6, 0.9),
)  # m from its place, and below it, between which a prop is no longer hoisted
HOIST = (0.2, 0, 1)  # the way that it goes then, clear of the chin
WIDE = 0.4  # m aside that a hand comes in, for each m that it is short of its grip
FIST_RADIUS = 0.062  # m: a hand is flat round something so thick, and a fist round nothing
BOX_CLOSURE, BAG_CLOSURE = 0.12, 0.85
PIVOT = 0.8  # share of the easiest pitch that a hand takes, about its grip
GRAVITY, TOSS = 9.81, 0.55  # m/s^2; m to the side at which the prop of one who falls lands


class Carrying(Layer):
    def __init__(self, stack: Stack, hold: Hold) -> None:
        super().__init__(stack, *hold.busy[:2])
        self.hold, self._walk, self._anatomy = hold, stack.walk, anatomy_of(self.skeleton)

    def apply(self, body: Body, times: np.ndarray) -> Body:
        skeleton, (_, take, put, grip, _) = self.skeleton, self.hold
        joints, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
        centers, yaws, _ = self._course(body, joints, turns, times)
        last = put.keys[2:] if put else (FOREVER, 2 * FOREVER)
        closing = window(times, (take.keys[1] - 0.15, take.keys[2], last[0] - 0.15, last[0] + 0.1))
        closure = BAG_CLOSURE if grip.is_bag else max(1 - grip.size[:2].min() / 2 / FIST_RADIUS, BOX_CLOSURE)
        for side in grip.sides:
            shoulders = joints[:, skeleton.arms[side].upper]
            weights, arcs = approach((*take.keys[:2], *last), times, centers - shoulders, self._anatomy.reach)
            spread = grip.spread + WIDE * np.linalg.norm(arcs, axis=1)
            grips = centers + swiveled(np.outer(SIGNS[side] * spread, (0, 1, 0)), yaws) + arcs
            pitches = easy_pitches(skeleton, grips - shoulders)
            pitches = PIVOT * (pitches if not grip.is_bag else np.minimum(pitches, -0.5) / PIVOT - 0.2)
            ways = np.tanh(yaws) if grip.is_bag else yaws
            hands = hand_turns(side, ways, pitches), OPEN + closing * (closure - OPEN)
            place_hand(skeleton, body, shoulders, Grasp(side, grips, *hands, weights))
            draw_elbow_back(skeleton, body, side, centers - shoulders, weights)
        return body

    def prop_at(self, body: Body, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its places (T, 3) in the floor's space and its yaws (T,), given the finished body."""
        hold, fallen = self.hold, self.actor.fallen
        places, yaws = np.tile(hold.take.point, (len(times), 1)), np.full(len(times), hold.yaw)
        end = hold.put.keys[1] if hold.put else FOREVER
        if hold.put:
            places[times >= end], yaws[times >= end] = hold.put.point, self.last_yaw
        if len(rows := np.flatnonzero((times > hold.take.keys[2]) & (times < min(end, fallen)))):
            places[rows], yaws[rows] = self._in_hand(Body(*(part[rows] for part in body)), times[rows])
        if hold.take.keys[2] < fallen < end and len(rows := np.flatnonzero(times >= fallen)):
            places[rows], yaws[rows] = self._dropped(times[rows])
        return places, yaws

    @property
    def last_yaw(self) -> float:
        return self.hold.last_yaw + self._laps[-1] - self._laps[0]

    def _in_hand(self, body: Body, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """It goes with the hands where they could not get to their grips."""
        skeleton, hold, grip = self.skeleton, self.hold, self.hold.grip
        joints, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
        centers, yaws, shares = self._course(body, joints, turns, times)
        if grip.sides:
            arms = [skeleton.arms[side] for side in grip.sides]
            hands = np.mean([carried(skeleton, joints, turns, arm.hand, arm.grip) for arm in arms], axis=0)
            hands -= swiveled(np.array([0, grip.spread * np.mean([SIGNS[side] for side in grip.sides]), 0]), yaws)
            centers += shares[:, None] * (hands - centers)
        places = self.actor.to_floor(body, centers - swiveled(grip.center, yaws))
        return places, hold.yaw + body.facings + yaws - hold.take.heading - self._laps[0]

    def _dropped(self, times: np.ndarray) -> tuple[np.ndarray, float]:
        actor, moment = self.actor, np.array([self.actor.fallen])
        body = self.apply(self.below(moment), moment)
        (start,), (yaw,) = self._in_hand(body, moment)
        aside = way_of(actor.fall_facing + math.pi / 2)
        aside *= math.copysign(TOSS * actor.size + self.hold.grip.size[:2].max() / 2, aside @ (start - body.places[0]))
        end = np.append(start[:2] + aside[:2], body.places[0, 2])
        end[2] = actor.ground(end[None], 1.0)[0]
        shares = np.minimum((times - actor.fallen) / math.sqrt(2 * max(start[2] - end[2], 0.1) / GRAVITY), 1)[:, None]
        return start + (end - start) * shares ** np.array([1, 1, 2]), yaw

    def _course(self, body: Body, joints: np.ndarray, turns: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, ...]:
        """In character space: the middle of the grips, the yaw of the hands, and how far the prop is from rest."""
        take, put = self.hold.take, self.hold.put
        centers = carried(self.skeleton, joints, turns, self._anatomy.chest, self._carriage)
        yaws, away = np.zeros(len(times)), np.ones(len(times))
        phases = [(take, (times - take.keys[2]) / (take.keys[3] - take.keys[2]))]
        phases += [(put, (put.keys[1] - times) / (put.keys[1] - put.keys[0]))] if put else []
        restings = [self.actor.to_body(body, self.hold.gripped(handling, self.actor.size)) for handling, _ in phases]
        centers += np.outer(np.max([self._hoist(resting - centers) for resting in restings], axis=0), HOIST)
        for index, ((handling, shares), resting) in enumerate(zip(phases, restings, strict=True)):
            if shares.min() < 1:
                drop = ramp(resting[:, 2] - centers[:, 2], -0.25, 0)  # from a shelf it comes out first, and then down
                along = drop * ramp(shares, 0, 0.6) + (1 - drop) * ramp(shares, 0.2, 1)
                up = drop * ramp(shares, 0.35, 1) + (1 - drop) * ramp(shares, 0, 1)
                centers = resting + np.column_stack([along, along, up]) * (centers - resting)
                centers[:, 2] += LIFT * ramp(shares, 0, 0.3) * (1 - ramp(shares, 0.4, 1))
                yaws += (1 - along) * (handling.heading + self._laps[index] - body.facings)
                away *= ramp(shares, 0, 0.4)
        return centers, yaws, away

    def _hoist(self, spans: np.ndarray) -> np.ndarray:
        """(T,) m by which it is carried higher near its place, `spans` (T, 3) off, to clear the edge of a counter."""
        gaps = np.hypot(spans[:, 0], spans[:, 1]) - self.hold.grip.size[:2].max()
        return np.maximum(spans[:, 2] + LIFT / 2, 0) * (1 - ramp(gaps, *HOISTING)) * (1 - ramp(spans[:, 2], *OVERHEAD))

    @functools.cached_property
    def _laps(self) -> list[float]:
        """The whole turns that bring the heading of each handling nearest to the body's facing."""
        handlings = [one for one in (self.hold.take, self.hold.put) if one]
        gaps = [self._walk(np.array([one.contact])).facings[0] - one.heading for one in handlings]
        return [float(gap - shortest(gap)) for gap in gaps]

    @functools.cached_property
    def _carriage(self) -> np.ndarray:
        """(3,): the middle of the grips in the neutral stand, with the prop clear of the body."""
        skeleton, anatomy, grip = self.skeleton, self._anatomy, self.hold.grip
        clear = anatomy.front + CLEARANCE + grip.size[0] / 2 + grip.center[0]
        if not grip.sides:
            return np.array([clear, 0, skeleton.joints[anatomy.chest, 2]])
        shoulder = np.mean([skeleton.joints[skeleton.arms[side].upper] for side in grip.sides], axis=0)
        ahead, below = BAG if grip.is_bag else ONE_HAND if len(grip.sides) == 1 else TWO_HANDS
        place = shoulder + anatomy.reach * np.array([ahead, 0, -below])
        if grip.is_bag:
            hip = skeleton.bulk[[*anatomy.trunk[:2], skeleton.legs[0].thigh], 1, 1].max()
            place[1] = SIGNS[grip.sides[0]] * (hip + BAG_CLEARANCE + grip.size[1] / 2)
            place[2] += (place[1] - shoulder[1]) ** 2 / (2 * anatomy.reach)
        else:
            place[0] = max(place[0], clear)
        return place
