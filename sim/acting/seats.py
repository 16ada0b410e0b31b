"""SIT: the hips go down on the seat over planted feet, or up onto it if it is high, and the SIT clip plays above."""

import functools
import math
from typing import NamedTuple

import numpy as np

from ..acts import NEAR, Deed
from ..clips.clip import Clip
from ..jit import Row
from ..motion.walks import Body
from ..rigs.angles import shortest
from ..rigs.curves import ramp
from ..rigs.inertia import SPAN
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import ACROSS, UP, about, multiply, rotate
from ..rigs.skeleton import PELVIS
from .actor import FOREVER, Actor, merged, way_of
from .anatomy import SIGNS, anatomy_of, blend, carried
from .gestures import Gesturing, loop_playback
from .hands import Grasp, hand_turns, keep_hand, place_hand
from .layers import Layer, Stack
from .marks import SHUFFLE, TURNING, Mark
from .rises import risen_at
from .stances import Playback, ankles, overreach
from .stoops import lean_over, window
from .tables import ROOM, Table, clear_hand, find_table, is_at_hand, place_beside, rest_hand, step_in

LOWERING, RISING, SETTLING = 1.4, 1.3, 0.25  # s
ATTENTIVE = 0.09  # radians that one leans toward a table
LIFTING = 0.55  # s: the least in which a hand leaves where it rests, or comes back
SLIDE = 0.15  # m from the usual place for the feet, from which they step there as one sits
SLIDING, TABLE_LEAN = 1.4, 0.4  # times as long that it takes from beside the seat; share of the lean left at a table
UPRIGHT, SITTING_UP = 0.15, 0.9  # radians of lean that leave the hands room over the lap; s in which one comes up to it
DEPTH, PERCH = 0.52, 0.25  # lengths of a thigh from the seat's edge to the hip joints: as a rule, and on a high seat
DEEPEST = 0.3  # m from the edge that the hips go back to make room for a table
STEEPEST, DANGLING = 0.33, 0.08  # sines of a thigh's slope down: the most with feet on the floor, and with none
FLOOR_AHEAD = 0.2  # m from a seat's edge to where its floor is found
SQUASH = 0.01  # m by which flesh gives
CALF_GAP, FEET_AHEAD = 0.05, 0.02  # m: from the back of one who stands to the edge; from the knees to the ankles
LEAN, LEAN_PER_DROP = 0.25, 0.95  # radians that the trunk leans on the way, and more for each m that it goes down
# Shares of the way over which the hips go back, and down or up. They come onto a seat from above.
DESCENDING, HOPPING = ((0.02, 0.78), (0.1, 0.85)), ((0.3, 1), (0.1, 0.65))
HOP, TUCK = 0.06, 0.03  # m that the hips rise over a high seat, and sink with the knees drawn right up
HANGING_PITCH = -0.3  # radians, of a foot that dangles
PUSHING, PALM, BESIDE = (0, 0.35, 0.75, 1), 0.03, 0.05  # shares of the way; m of a grip over the seat, and from the hip
ON_THIGH = (0.12, 0.22)  # m from a thigh to a grip that rests on it, and to one that does not
TAPER, KNEES_APART = 0.35, 0.12  # share of its girth that a thigh loses by the knee; radians that seated knees turn out


class Seat(NamedTuple):
    keys: tuple[float, ...]  # s: one starts down, is seated, starts up and stands
    hips: np.ndarray  # (3,) m in the floor's space: amid the hip joints
    edge: np.ndarray  # (3,) m in the floor's space: the middle of its front edge
    is_high: bool  # the feet dangle
    drop: float  # the body's m that the hips go down
    mark: Mark
    playback: Playback
    feet: np.ndarray | None  # (3,) m in the floor's space: where the feet step to, if the mark is beside the seat
    table: Table | None
    rises: np.ndarray  # (R, 2) s between which one stands up before it

    def shares(self, times: np.ndarray) -> np.ndarray:
        """From 0 standing to 1 seated."""
        first, down, up, last = self.keys
        shares = np.clip(np.minimum((times - first) / (down - first), (last - times) / (last - up)), 0, 1)
        return shares * (1 - risen_at(self.rises, times)) if len(self.rises) else shares


def plan_seat(actor: Actor, act: Row) -> Seat | None:
    if actor.skeleton.is_quadruped or not (clip := actor.clip(act, "SIT")):
        return None
    return seat_for(actor, act, clip)


def seat_for(actor: Actor, act: Row, clip: Clip) -> Seat:
    (start, end), edge, facing = actor.span(act), actor.point(act), float(act["facing"])
    place, heading = actor.recorded(start)
    floor = actor.ground(np.append((edge + FLOOR_AHEAD * way_of(facing))[:2], place[2])[None], NEAR)[0]
    depth, rise, gap, is_high = _fit(actor, (edge[2] - floor) / actor.size)
    if table := find_table(actor, edge, facing):
        back = max(
            min(anatomy_of(actor.skeleton).front + (ROOM - table.gap) / actor.size, DEEPEST / actor.size) - depth, 0
        )
        depth, gap = depth + back, gap - back / 2
    usual = edge + gap * actor.size * way_of(facing)
    spot = place_beside(actor, table, edge, facing, usual, start) if table else usual
    feet = usual if np.linalg.norm(spot - usual) > SLIDE else None
    share = min(1 if feet is None else SLIDING, (end - start) / (LOWERING + RISING + 2 * SETTLING))
    late = max(abs(float(shortest(facing - heading))) / TURNING, math.hypot(*(spot - place)[:2]) / SHUFFLE / 2)
    lowering, rising = (seconds * share * min(actor.second, 1) for seconds in (LOWERING, RISING))
    first = start + min(late + SETTLING, max(end - start - lowering - rising, 0) / 2)
    if start + lowering + SETTLING < actor.born:
        first = start
    hips = edge + actor.size * (rise * UP - depth * way_of(facing))
    drop = actor.skeleton.joints[actor.skeleton.legs[0].thigh, 2] - (hips[2] - floor) / actor.size
    mark = Mark(max(first - SETTLING, start), end, spot, facing)
    keys = (first, first + lowering, end - rising, end)
    rises = np.array([actor.span(rise) for rise in actor.acts(Deed.RISE)]).reshape(-1, 2)
    return Seat(keys, hips, edge, is_high, drop, mark, loop_playback(actor, clip, start), feet, table, rises)


def _fit(actor: Actor, height: float) -> tuple[float, float, float, bool]:
    """In the body's metres: the hips behind the edge and above it, the feet ahead of it, and whether they dangle."""
    skeleton, leg, anatomy = actor.skeleton, actor.character.legs[0], anatomy_of(actor.skeleton)
    hip, thigh = skeleton.joints[leg["thigh"]], float(leg["upper"])
    flesh = anatomy.flesh[leg["thigh"]]
    rise = float(max(-flesh[:, 0].min(), 0.04)) - SQUASH
    slope = (height + rise - leg["lower"] - leg["ankle_height"]) / thigh
    is_high = bool(slope > STEEPEST)
    slope = DANGLING if is_high else max(slope, -0.9)
    depth = thigh * (DEPTH + (PERCH - DEPTH) * float(ramp(np.array(slope), DANGLING, STEEPEST)))
    calf = hip[0] - skeleton.bulk[leg["shin"], 0, 0]
    depth = min(depth, max(thigh - calf - CALF_GAP / 2, 0.2 * thigh))
    rise += max(slope - 0.05, 0) * depth + min(slope, 0) * TUCK
    behind = hip[0] - skeleton.bulk[[PELVIS, leg["thigh"], leg["shin"]], 0, 0].min()
    gap = max(thigh * math.sqrt(1 - slope**2) - depth + FEET_AHEAD + max(-slope, 0) * 0.15, behind + CALF_GAP)
    return depth, rise, float(behind + CALF_GAP if is_high else gap), is_high


class Sitting(Layer):
    def __init__(self, stack: Stack, seat: Seat, engaged: list[tuple[float, float]]) -> None:
        """`engaged` are the spans in which the hands have something to do."""
        super().__init__(stack, seat.keys[0], seat.keys[-1])
        self._upright = np.array([(-FOREVER, -FOREVER), *merged(engaged, 2 * SITTING_UP)])
        self._seat, self._anatomy, self._legs = seat, anatomy_of(self.skeleton), self.actor.character.legs

    def apply(self, body: Body, times: np.ndarray) -> Body:
        seat, skeleton, shares = self._seat, self.skeleton, self._seat.shares(times)
        rotations = seat.playback.at(times)[0]
        rotations[:, PELVIS] = multiply(self._squaring, rotations[:, PELVIS])
        standing, slack = self._hips(body), overreach(self._legs, body)
        blend(skeleton, body.rotations, rotations, list(range(len(skeleton.names))), ramp(shares, 0, 1))
        lean = (LEAN + LEAN_PER_DROP * max(seat.drop, 0)) * (TABLE_LEAN if seat.table else 1)
        leans = lean * ramp(shares, 0, 0.5) * (1 - ramp(shares, 0.55, 1)) * self._uprightness
        leans -= max(self._slouch - UPRIGHT, 0) * ramp(shares, 0, 1) * self._sitting_up(times)
        leans += ATTENTIVE * ramp(shares, 0.5, 1) * bool(seat.table)
        lean_over(skeleton, body, leans)
        body.rotations[:, skeleton.head] = multiply(about(ACROSS, -leans / 2), body.rotations[:, skeleton.head])
        back, sunk = (ramp(shares, *part) for part in (HOPPING if seat.is_high else DESCENDING))
        wanted = standing + np.column_stack([back, back, sunk]) * (self.actor.to_body(body, seat.hips) - standing)
        wanted[:, 2] += seat.is_high * HOP * ramp(np.array(-seat.drop), -0.3, 0) * window(shares, (0.15, 0.55, 0.6, 1))
        body.shifts[:] += wanted - self._hips(body)
        body.feet["swivel"] -= KNEES_APART * ramp(shares, 0, 1)[:, None] * SIGNS
        if seat.is_high:
            self._dangle(body, wanted, shares)
        else:
            if seat.feet is not None:
                step_in(body, self.actor.to_body(body, seat.feet), shares)
            body.shifts[:, 2] -= np.maximum(overreach(self._legs, body) - slack, 0)
        return body

    def _sitting_up(self, times: np.ndarray) -> np.ndarray:
        """One who leans on the knees sits up at a table, and for what the hands do."""
        if self._seat.table:
            return np.ones(len(times))
        starts, ends = self._upright[np.searchsorted(self._upright[1:, 0] - SITTING_UP, times)].T
        return ramp(times - starts, -SITTING_UP / 2, SITTING_UP / 2) * ramp(
            ends - times, -SITTING_UP / 2, SITTING_UP / 2
        )

    def _hips(self, body: Body) -> np.ndarray:
        return self.skeleton.joints[PELVIS] + body.shifts + rotate(body.rotations[:, PELVIS], self._anatomy.hips)

    def _dangle(self, body: Body, hips: np.ndarray, shares: np.ndarray) -> None:
        """The feet stay down for as long as the legs reach, and then hang from the knees."""
        legs, feet = self._legs, ankles(body.feet)
        hanging = np.column_stack([legs["upper"] - 0.02, np.zeros(2), -DANGLING * legs["upper"] - legs["lower"]])
        hanging = hips[:, None] + hanging + feet * (0, 1, 0)
        hanging[..., 2] = np.maximum(hanging[..., 2], feet[..., 2])
        lifts = ramp(shares, 0.25, 0.8)
        room = hanging[..., 2] - feet[..., 2]
        feet += lifts[:, None, None] * (hanging - feet)
        feet[..., 2] += overreach(legs, body)[:, None] * window(shares, (0, 0.1, 1, 2))[:, None]
        body.feet["pitch"] += lifts[:, None] * np.maximum(HANGING_PITCH, -room / legs["tip"])

    @functools.cached_property
    def _squaring(self) -> np.ndarray:
        """The turn that makes the clip's pelvis face ahead on the whole."""
        across = rotate(self._seat.playback.clip.rotations[:, PELVIS], ACROSS).mean(axis=0)
        return about(UP, math.atan2(across[0], across[1]))

    @functools.cached_property
    def _slouch(self) -> float:
        """Radians by which the clip leans ahead on the whole, from the hips to the neck."""
        skeleton, clip = self.skeleton, self._seat.playback.clip
        joints = forward_kinematics(skeleton, *clip.at(np.linspace(0, clip.seconds, 8)))[0].mean(axis=0)
        backs = [one[skeleton.head] - one[PELVIS] for one in (joints, skeleton.joints)]
        backs[0] = rotate(self._squaring, backs[0])
        return math.atan2(backs[0][0], backs[0][2]) - math.atan2(backs[1][0], backs[1][2])

    @functools.cached_property
    def _uprightness(self) -> float:
        """Less lean is added to a clip that already leans ahead."""
        clip = self._seat.playback.clip
        turns = forward_kinematics(self.skeleton, clip.rotations[:1], clip.shifts[:1])[1]
        return float(np.clip(1 - rotate(turns[0, self._anatomy.chest], UP)[0], 0.4, 1))


class Resting(Layer):
    """Hands that the clip rests on the thighs stay on them, whatever their slope and however the trunk is turned.

    On the way up to a high seat, they push on its edge. At a table they lie on its top.
    """

    def __init__(self, stack: Stack, seat: Seat, gestures: list[Gesturing]) -> None:
        super().__init__(stack, seat.keys[0], seat.keys[-1])
        self._seat = seat
        self._gestures = [one for one in gestures if one.timing.start < self.end and one.timing.end > self.start]

    def apply(self, body: Body, times: np.ndarray) -> Body:
        skeleton, shares, table = self.skeleton, self._seat.shares(times), self._seat.table
        played = forward_kinematics(skeleton, *self._seat.playback.at(times))
        self.actor.character.solve_legs(body.feet, body.rotations, body.shifts)
        for side, leg in enumerate(skeleton.legs):
            free = self._freedom(side, times)
            if table and is_at_hand(self.actor, table, self._seat.hips):
                edges = self.actor.to_body(body, table.edge)
                rest_hand(self.actor, body, side, edges, free * ramp(shares, 0, 0.45))
                clear_hand(self.actor, body, side, edges, ramp(shares, 0, 0.2), free * ramp(shares, 0.6, 1))
                continue
            weights = free * ramp(shares, 0, 0.7) * self._press(side, *played)
            keep_hand(skeleton, side, body, played, leg.thigh, weights)
            if self._seat.is_high and (weights := free * window(shares, PUSHING)).any():
                self._push(body, side, weights)
        return body

    def _press(self, side: int, joints: np.ndarray, turns: np.ndarray) -> np.ndarray:
        """How surely the clip rests a hand on its thigh. The wrist in `joints` is moved to lay it on the flesh."""
        skeleton, arm, leg = self.skeleton, self.skeleton.arms[side], self.skeleton.legs[side]
        thighs = joints[:, leg.shin] - joints[:, leg.thigh]
        grips = carried(skeleton, joints, turns, arm.hand, arm.grip) - joints[:, leg.thigh]
        along = (grips * thighs).sum(axis=1) / (thighs * thighs).sum(axis=1)
        gaps = grips - along.clip(0, 1)[:, None] * thighs
        radii = -anatomy_of(skeleton).flesh[leg.thigh, :, 0].min() * (1 - TAPER * along.clip(0, 1))
        tops = np.sqrt(np.maximum(radii**2 - gaps[:, 1] ** 2, 0))
        is_over = (1 - ramp(along, 0.9, 1.05)) * ramp(tops / (radii + 1e-9), 0, 0.5) * (gaps[:, 2] > 0)
        joints[:, arm.hand, 2] += is_over * (tops - gaps[:, 2])
        return 1 - ramp(np.linalg.norm(gaps, axis=1) - radii, *ON_THIGH)

    def _freedom(self, side: int, times: np.ndarray) -> np.ndarray:
        taken = np.zeros(len(times))
        for (start, half_life, leave, end), sides, *_ in self._gestures:
            if side in sides and len(rows := np.flatnonzero((times > start) & (times < end))):
                taken[rows] += window(
                    times[rows], (start, start + max(SPAN * half_life / 2, LIFTING), min(leave, end - LIFTING), end)
                )
        return np.maximum(1 - taken, 0)

    def _push(self, body: Body, side: int, weights: np.ndarray) -> None:
        skeleton, zeros = self.skeleton, np.zeros(len(weights))
        shoulders = forward_kinematics(skeleton, body.rotations, body.shifts)[0][:, skeleton.arms[side].upper]
        aside = SIGNS[side] * (skeleton.bulk[[PELVIS, skeleton.legs[0].thigh], 1, 1].max() + BESIDE)
        grips = self.actor.to_body(body, self._seat.edge) + np.array([-PALM, aside, PALM / 2])
        turns = hand_turns(side, zeros + SIGNS[side] * 0.4, zeros - 0.7, np.pi / 2)
        place_hand(skeleton, body, shoulders, Grasp(side, grips, turns, zeros + 0.15, weights))
