"""A prop in one hand, which may turn it over: from rest to an easy hold, to where each USE has it, and back."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..motion.walks import Body
from ..people.hands import aimed_hands, hand_axes
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import (
    AHEAD,
    IDENTITY,
    UP,
    about,
    from_matrices,
    inverse,
    mixed,
    multiply,
    normalized,
    rotate,
)  # fmt: skip
from .anatomy import SIGNS, carried
from .carrying import CLEARANCE, PIVOT, WIDE, Carrying
from .hands import FLARE, Grasp, approach, draw_elbow_back, easy_pitches, hand_turns, oppose_thumb, place_hand
from .holds import Hold
from .layers import Stack
from .reaches import OPEN, Reach
from .seats import Seat
from .stoops import window
from .tables import TABLE_FLARE
from .usages import USAGES, Carriage, Landmark, Shape
from .uses import Use, place_of

LOW_HAND, OVER_TABLE = 0.046, 0.065  # m: the least from a grip down to what a prop rests on, and to a table in a hold
TABLE_PITCH = -0.08  # radians, of a hand that takes from a table
DIP = 0.4  # radians by which the fingers point lower, for each by which the palm is turned down
TURNED_IN = 0.2  # radians from the line of the arm to the fingers of a hand that takes
SKIM, TAKING_OVER = (
    0.05,
    0.35,
)  # m that a hand rises as it crosses a table; share of that way in which the arm goes over
BOW = 0.05  # m by which the way to the face bows out, round the chin
PROPPED = (0.06, 0.2)  # m over a table between which a hand comes to be held over its elbow
SOFT = 0.01  # m over which a table takes over the height of a hold


class Bearing(NamedTuple):
    """The prop and the hand at T times, in character space."""

    centers: np.ndarray  # (T, 3) m: where the prop is held
    props: np.ndarray  # (T, 4), from how it would lie with its X ahead
    hands: np.ndarray  # (T, 4)
    flares: np.ndarray  # (T,)


class Wielding(Carrying):
    def __init__(self, stack: Stack, hold: Hold, seats: list[Seat]) -> None:
        super().__init__(stack, hold, seats)
        grip = hold.grip
        assert grip.usage
        self._side, self._usage, self._spot = grip.sides[0], grip.usage, grip.spot(grip.usage.grip)
        self._arm = self.skeleton.arms[self._side]
        self._offset = np.add(grip.usage.offset, (0, grip.spread, 0)) @ hand_axes(self._side)

    def apply(self, body: Body, times: np.ndarray) -> Body:
        skeleton, side, keys = self.skeleton, self._side, self.hold.keys
        joints, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
        bearing, grips, _ = self._bearing(body, joints, turns, times)
        shoulders, hands, closure = joints[:, self._arm.upper], bearing.hands, self.hold.grip.closure
        spans, weights = grips - shoulders, window(times, keys)
        if self.hold.take:
            closure, at_table = OPEN + self._closing(times) * (closure - OPEN), self._at_table(times)
            gone = at_table * (1 - weights)  # over a table, the hand goes straight from where it lies
            weights, arcs = approach(keys, times, spans, self._anatomy.reach)
            arcs[:, 1] += SIGNS[side] * WIDE * np.linalg.norm(arcs, axis=1)
            lying = carried(skeleton, joints, turns, self._arm.hand, self._arm.grip)
            grips = grips + (1 - at_table[:, None]) * arcs + gone[:, None] * (lying - grips)
            grips[:, 2] += SKIM * 4 * gone * (at_table - gone)
            hands = mixed(hands, turns[:, self._arm.hand], gone)
            weights += at_table * (window(times, _hurried(keys)) - weights)
        place_hand(skeleton, body, shoulders, Grasp(side, grips, hands, closure + 0 * times, weights, bearing.flares))
        if self._usage.shape == Shape.LUMP:
            oppose_thumb(skeleton, side, body, weights)
        if self.hold.take:
            draw_elbow_back(skeleton, body, side, spans, np.maximum(weights, np.sign(at_table)))
        return body

    def in_hand(self, body: Body, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """It goes with the hand where that could not get to its grip, or plays a clip."""
        grip, hand = self.hold.grip, self._arm.hand
        joints, turns = forward_kinematics(self.skeleton, body.rotations, body.shifts)
        (centers, props, hands, _), grips, away = self._bearing(body, joints, turns, times)
        slips = mixed(IDENTITY, multiply(turns[:, hand], inverse(hands)), away)
        moves = carried(self.skeleton, joints, turns, hand, self._arm.grip) - grips
        centers = grips + away[:, None] * moves + rotate(slips, centers - grips)
        as_resting = multiply(multiply(slips, props), inverse(grip.tip))
        places = self.actor.to_floor(body, centers - rotate(as_resting, grip.center))
        return places, multiply(multiply(about(UP, body.facings), as_resting), about(UP, self._own_yaw))

    def _bearing(
        self, body: Body, joints: np.ndarray, turns: np.ndarray, times: np.ndarray
    ) -> tuple[Bearing, np.ndarray, np.ndarray]:
        """And the hand's own grips (T, 3), and how far the prop is from rest."""
        bearing = self._held(body, joints, turns, times)
        for use in self.hold.uses:
            if use.role in USAGES and len(rows := np.flatnonzero((times > use.start) & (times < use.end))):
                used = self._used(Bearing(*(one[rows] for one in bearing)), use, joints[rows], turns[rows], times[rows])
                for whole, part in zip(bearing, used, strict=True):
                    whole[rows] = part
        for reach in self.hold.reaches:
            self._hold_out(body, bearing.centers, reach, times)
        self._keep_over_tables(body, bearing.centers, np.maximum(self._depths(bearing.props), LOW_HAND), times)
        centers, rests, yaws, away = self._journey(body, bearing.centers, times)
        shoulders = carried(self.skeleton, joints, turns, self._anatomy.chest, self.skeleton.joints[self._arm.upper])
        spans, grip = centers - shoulders, self.hold.grip  # with no shrug, so that the finished body gives the same
        pitches = PIVOT * easy_pitches(self.skeleton, spans)
        pitches += self._at_table(times) * (TABLE_PITCH - pitches)
        pitches -= DIP * self._usage.pronation * ramp(pitches, -1, 0)
        ways = np.arctan2(spans[:, 1], np.abs(spans[:, 0]) + 0.1) - SIGNS[self._side] * TURNED_IN
        hands = mixed(bearing.hands, hand_turns(self._side, ways, pitches, self._usage.pronation), rests)
        props = normalized(bearing.props + rests[:, None] * (multiply(about(UP, yaws), grip.tip) - bearing.props))
        centers[:, 2] += rests * np.maximum(self._depths(props) - self._depths(grip.tip), 0) * (1 - away)
        grips = centers - rotate(hands, self._offset)
        grips[:, 2] += (1 - away) * np.maximum(LOW_HAND - grip.center[2] + centers[:, 2] - grips[:, 2], 0)
        return Bearing(centers, props, hands, bearing.flares), grips, away

    def _held(self, body: Body, joints: np.ndarray, turns: np.ndarray, times: np.ndarray) -> Bearing:
        """Before the waist, or just over a table."""
        prop, hand = _turns_of(self._usage.held, self._side)
        centers = self._hoisted(body, carried(self.skeleton, joints, turns, self._anatomy.chest, self._carriage))
        self._keep_over_tables(body, centers, max(self._depths(prop) + self._usage.hover, OVER_TABLE), times)
        is_low = 1 - ramp(self._usage.hover, *PROPPED)
        flares = self._usage.held.flare + self._at_table(times) * is_low * (TABLE_FLARE - FLARE)
        return Bearing(centers, np.tile(prop, (len(times), 1)), np.tile(hand, (len(times), 1)), flares)

    def _used(self, bearing: Bearing, use: Use, joints: np.ndarray, turns: np.ndarray, times: np.ndarray) -> Bearing:
        """The prop's point leads, so a rim stays on the lips as the cup tips."""
        skeleton, usage = self.skeleton, USAGES[use.role]
        lever, is_at_face = self.hold.grip.spot(usage.point) - self._spot, usage.landmark != Landmark.CHEST
        bone = skeleton.head if is_at_face else self._anatomy.chest
        frames = turns[:, bone] if is_at_face else IDENTITY
        centers, props, hands, flares = bearing
        over_table = 0 if is_at_face else self._at_table(times) * (TABLE_FLARE - FLARE)
        points = centers + rotate(props, lever)
        for stage, carriage in enumerate(usage.stages):
            shares, (prop, hand) = use.shares(times, stage), _turns_of(carriage, self._side)
            places = carried(skeleton, joints, turns, bone, place_of(skeleton, use.role, self._side, stage))
            points += shares[:, None] * (places - points)
            if is_at_face and stage == 0:
                points += np.outer(BOW * 4 * shares**2 * (1 - shares), AHEAD)
            props, hands = mixed(props, multiply(frames, prop), shares), mixed(hands, multiply(frames, hand), shares)
            flares = flares + shares * (carriage.flare + over_table - flares)
        return Bearing(points - rotate(props, lever), props, hands, flares)

    def _hold_out(self, body: Body, centers: np.ndarray, reach: Reach, times: np.ndarray) -> None:
        """The prop's top goes to the aim. It rises before it goes out, to clear the edge of a worktop."""
        shares, spans = window(times, reach.keys), self.actor.to_body(body, reach.aim(times)) - centers
        spans[:, 2] -= self.hold.grip.size[2] / 2 - self._spot[2]
        rises = np.where(spans[:, 2] > 0, 1 - (1 - shares) ** 2, shares)
        centers += np.column_stack([shares, shares, rises]) * spans

    def _keep_over_tables(self, body: Body, centers: np.ndarray, height: ArrayLike, times: np.ndarray) -> None:
        for seat in self._tables:
            assert seat.table
            depths = self.actor.to_body(body, seat.table.edge)[:, 2] + height - centers[:, 2]
            centers[:, 2] += ramp(seat.shares(times), 0, 0.25) * SOFT * np.logaddexp(depths / SOFT, 0)

    def _depths(self, props: np.ndarray) -> np.ndarray:
        """Metres by which the lowest corner of the prop is under where it is held, for turns (..., 4)."""
        ups = rotate(inverse(props), UP)
        return np.abs(ups) @ self.hold.grip.size / 2 + ups @ self._spot

    @functools.cached_property
    def _carriage(self) -> np.ndarray:
        anatomy, place = self._anatomy, np.array(self._usage.held.place) * (1, SIGNS[self._side], 1)
        place = self.skeleton.joints[self._arm.upper] + anatomy.reach * place
        place[0] = max(place[0], anatomy.front + CLEARANCE + self.hold.grip.size[0] / 2 + self._spot[0])
        return place


@functools.cache
def _turns_of(carriage: Carriage, side: int) -> tuple[np.ndarray, np.ndarray]:
    """Of the prop and of the hand."""
    ahead, up, palm, fingers = np.array(carriage[1:5], float) * (1, SIGNS[side], 1)
    ahead, across = normalized(ahead), normalized(np.cross(up, ahead))
    prop = from_matrices(np.column_stack([ahead, across, np.cross(ahead, across)]))
    return prop * np.copysign(1, prop[0]), aimed_hands(side, palm, fingers)


def _hurried(keys: tuple[float, ...]) -> tuple[float, ...]:
    out, there, leaves, back = keys
    return out, out + TAKING_OVER * (there - out), back - TAKING_OVER * (back - leaves), back
