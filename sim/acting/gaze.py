"""LOOK: the eyes go to a target at once, and the head, the neck and the spine follow, each within its limits."""

import math
from typing import NamedTuple

import numpy as np

from ..motion.walks import Body
from ..rigs.angles import shortest
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import ACROSS, AHEAD, UP, about, inverse, mixed, multiply, rotate, to_vectors
from ..rigs.skeleton import PELVIS, Skeleton
from .actor import Points
from .anatomy import anatomy_of, bend, carried
from .hands import keep_hand
from .layers import Layer, Stack, taken
from .stoops import window

SPINE_YAW, NECK_YAW, EYE_YAW = np.radians([30, 65, 32])  # the most that each turns aside; the neck's includes the head
TOUCHING = (0.18, 0.45)  # m from the mouth to a hand that goes with the head, and to one that does not
LINGERING = (0, 0.9)  # shares of the time round a frame that a hand is there, between which it comes to go along
HAMPERED_YAW = math.radians(45)  # the most that a head turns in all, with a hand at it
MOST_UP, MOST_DOWN, EYE_PITCH = np.radians([40, 50, 25])
BEHIND = np.radians([115, 165])  # from the chest's facing: between these a target is given up
UNTWISTED, SPINE_SHARE = 0.4, 0.45  # radians of a turn that the spine leaves to the neck, and its share of the rest
NECK_SHARE, LONG_NECK_SHARE = 0.45, 0.75  # of what is left for the neck and the head, in a biped and a quadruped
HEAD_SHARE = 0.85  # of the way to a target that a head with eyes goes; so a clip's nods still show
LID_SHARE = 0.5  # of a look down that the lids follow
FAR_SHIFT = math.radians(30)  # of the gaze, from which it comes with a blink
KNOT, KNOTS = 0.1, 9  # s between the times at which the head's aim is set, and how many of them it is smoothed over
TURNING, SACCADE = KNOT * (KNOTS + 1), 0.08  # s for the head, and for the eyes


class Sight(NamedTuple):
    start: float  # s
    end: float
    aim: Points
    most_down: float = MOST_DOWN  # radians that the head bows
    is_own: bool = False  # `aim` gives points of the neutral stand, which go with the chest


def add_gaze(stack: Stack, sights: list[Sight]) -> None:
    """Where sights overlap, the later in the list wins. One that follows another closely is turned to directly."""
    groups: list[list[int]] = []
    end = -math.inf
    for index in sorted(range(len(sights)), key=lambda index: sights[index].start):
        if sights[index].start >= end + KNOT:
            groups.append([])
        groups[-1].append(index)
        end = max(end, sights[index].end)
    for group in groups:
        stack.add(Gaze(stack, [sights[index] for index in sorted(group)]))


class Gaze(Layer):
    def __init__(self, stack: Stack, sights: list[Sight]) -> None:
        start, end = min(sight.start for sight in sights), max(sight.end for sight in sights)
        super().__init__(stack, start, max(end, start + TURNING + 2 * KNOT))
        self._sights, self._chest = sights, anatomy_of(self.skeleton).chest
        self._eye = anatomy_of(self.skeleton).eye
        self._spine = [] if self.skeleton.is_quadruped else list(self.skeleton.spine)

    def apply(self, body: Body, times: np.ndarray) -> Body:
        skeleton, head = self.skeleton, self.skeleton.head
        heeds, yaws, pitches, touches = self._smoothed(times)
        before = _, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
        frames = _frames(turns[:, self._chest])
        aimed = multiply(frames, multiply(about(UP, yaws), about(ACROSS, -pitches)))
        aimed = mixed(turns[:, head], aimed, heeds * (HEAD_SHARE if skeleton.eyes else 1))
        whole, ups = to_vectors(multiply(aimed, inverse(turns[:, head]))), rotate(frames, UP)
        asides = (whole * ups).sum(axis=1)
        twists = SPINE_SHARE * (asides - UNTWISTED * np.tanh(asides / UNTWISTED)) * bool(self._spine)
        twists = ups * _limited(twists, SPINE_YAW)[:, None]
        bend(skeleton, body.rotations, turns, self._spine, twists)
        share = LONG_NECK_SHARE if skeleton.is_quadruped else NECK_SHARE
        bend(skeleton, body.rotations, self._turns(body), list(skeleton.neck), share * (whole - twists))
        body.rotations[:, head] = multiply(inverse(self._turns(body)[:, skeleton.parents[head]]), aimed)
        for side, weights in enumerate(ramp(touches, *LINGERING)):
            keep_hand(skeleton, side, body, before, head, heeds * weights)
        if skeleton.eyes:
            self._turn_eyes(body, times)
        return body

    def _turns(self, body: Body) -> np.ndarray:
        return forward_kinematics(self.skeleton, body.rotations[:, : self.skeleton.head + 1], body.shifts)[1]

    def _smoothed(self, times: np.ndarray) -> tuple[np.ndarray, ...]:
        """The `_intents`, with plain angles, through a window over the knots round each time."""
        knots, near, shares = knot_window(times)
        heeds, yaws, pitches, *touches = (self._intents(knots)[:, near] * shares).sum(axis=2)
        return heeds, yaws / (heeds + 1e-9), pitches / (heeds + 1e-9), np.array(touches)

    def _intents(self, times: np.ndarray) -> np.ndarray:
        """(3 + hands, T): the heed; the yaw and pitch times the heed, which pass through 0 as a target passes behind;
        and how surely each hand is at the face."""
        body = self.below(times)
        joints, turns = forward_kinematics(self.skeleton, body.rotations, body.shifts)
        pivots = joints[:, self.skeleton.head] + rotate(turns[:, self._chest], self._eye_rise())
        frames, intents = inverse(_frames(turns[:, self._chest])), np.zeros((3, len(times)))
        chests = _angles(rotate(frames, rotate(turns[:, self._chest], AHEAD)))[0]
        most, spared = NECK_YAW + SPINE_YAW * bool(self._spine), EYE_PITCH / 2 * bool(self.skeleton.eyes)
        touches = touching(self.skeleton, joints, turns)
        most += np.max([0 * times, *touches], axis=0) * (HAMPERED_YAW - most)
        for sight in self._sights:
            first = sight.start + TURNING / 2
            last = max(min(sight.end + TURNING / 2 + KNOT, self.end - TURNING / 2), first + KNOT)
            if len(rows := np.flatnonzero((times >= first) & (times <= last))):
                points = self._points(sight, body, joints, turns, times, rows)
                yaws, pitches = _angles(rotate(frames[rows], points - pivots[rows]))
                yaws = shortest(yaws - chests[rows])
                heeds = 1 - ramp(np.abs(yaws), *BEHIND)
                nods = np.clip(pitches - spared * np.tanh(pitches / EYE_PITCH / 2), -sight.most_down, MOST_UP)
                intents[:, rows] = heeds * [np.ones(len(rows)), chests[rows] + _limited(yaws, most[rows]), nods]
        return np.vstack([intents, *touches])

    def _points(
        self, sight: Sight, body: Body, joints: np.ndarray, turns: np.ndarray, times: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        """What is looked at on some rows, in character space."""
        points = sight.aim(times[rows])
        if sight.is_own:
            return carried(self.skeleton, joints[rows], turns[rows], self._chest, points)
        return self.actor.to_body(taken(body, rows), points)

    def _eye_rise(self) -> np.ndarray:
        return (self._eye - self.skeleton.joints[self.skeleton.head]) * UP

    def _turn_eyes(self, body: Body, times: np.ndarray) -> None:
        skeleton, head = self.skeleton, self.skeleton.head
        joints, turns = forward_kinematics(skeleton, body.rotations, body.shifts)
        eyes, angles = carried(skeleton, joints, turns, head, self._eye), np.zeros((3, len(times)))
        for sight in self._sights:
            last = min(sight.end + KNOT + 2 * SACCADE, self.end - TURNING / 2)
            if len(rows := np.flatnonzero((times > sight.start) & (times < last))):
                shares = window(times[rows], (sight.start, sight.start + SACCADE, last - 2 * SACCADE, last))
                ways = self._points(sight, body, joints, turns, times, rows) - eyes[rows]
                yaws, pitches = _angles(rotate(inverse(turns[rows, head]), ways))
                heeds = 1 - ramp(np.abs(_angles(rotate(inverse(turns[rows, PELVIS]), ways))[0]), *BEHIND)
                heeds *= 1 - ramp(np.abs(yaws), *BEHIND)
                aims = [np.ones(len(rows)), np.clip(yaws, -EYE_YAW, EYE_YAW), np.clip(pitches, -EYE_PITCH, EYE_PITCH)]
                angles[:, rows] += shares * (heeds * aims - angles[:, rows])
        heeds, yaws, pitches = angles
        bones, lids = list(skeleton.eyes), list(skeleton.lids)
        own = mixed(body.rotations[:, bones], about(UP, 0), heeds[:, None])
        body.rotations[:, bones] = multiply(multiply(about(UP, yaws), about(ACROSS, -pitches))[:, None], own)
        droop = about(ACROSS, LID_SHARE * np.maximum(-pitches, 0))
        body.rotations[:, lids] = multiply(droop[:, None], body.rotations[:, lids])


def touching(skeleton: Skeleton, joints: np.ndarray, turns: np.ndarray) -> list[np.ndarray]:
    """For each hand, how surely it is at the face."""
    mouths = carried(skeleton, joints, turns, skeleton.head, skeleton.mouth)
    grips = (carried(skeleton, joints, turns, arm.hand, arm.grip) for arm in skeleton.arms)
    return [1 - ramp(np.linalg.norm(grip - mouths, axis=1), *TOUCHING) for grip in grips]


def knot_window(times: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The times of the knots round some times; and (T, KNOTS + 1) which are near each, and how much they count."""
    places = times / KNOT
    near = np.floor(places).astype(int)[:, None] + np.arange(-(KNOTS // 2), KNOTS // 2 + 2)
    knots, rows = np.unique(near, return_inverse=True)
    shares = np.cos(np.pi * (near - places[:, None]) / (KNOTS + 1)) ** 2 * 2 / (KNOTS + 1)
    return knots * KNOT, rows.reshape(near.shape), shares


def _frames(chests: np.ndarray) -> np.ndarray:
    """The chest's lean alone. Yaw and pitch are taken in this frame, so that its sway does not shake the gaze."""
    ups = rotate(chests, UP)
    return about(ACROSS, np.arctan2(ups[:, 0], ups[:, 2]))


def _angles(ways: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.arctan2(ways[:, 1], ways[:, 0]), np.arctan2(ways[:, 2], np.hypot(ways[:, 0], ways[:, 1]))


def _limited(angles: np.ndarray, most: np.ndarray | float) -> np.ndarray:
    return angles / (1 + (angles / most) ** 12) ** (1 / 12)
