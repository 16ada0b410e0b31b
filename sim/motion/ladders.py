"""A ladder: the clip goes by height, and IK holds hands and feet on the rungs, so they are still at any speed."""

import math
from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..clips.clip import Clip
from ..people.crossings import RUNG, RUNG_AHEAD
from ..rigs.arms import reach
from ..rigs.curves import ramp
from ..rigs.inertia import Change, Pose
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import ACROSS, AHEAD, UP, about, between, inverse, mixed, multiply, rotate
from ..rigs.skeleton import PELVIS, Skeleton
from .crossing import Passage, dealt, looped, move_feet
from .walks import Body

SIGNS, LAGS = np.array([1, -1]), np.array([0, 1])  # of each side's y; rungs by which each foot's turn is shifted
REACHING = 0.85  # share of the time for one rung in which a limb moves
HANGING = (-0.15, 0, -0.1)  # m: the mean shift of the hips
FOOT_ASIDE, SPLAY, DANGLE = 0.11, 0.3, 0.25  # m; radians that toes point out, and down between rungs
FOOT_CLEAR, HAND_CLEAR = 0.11, 0.07  # m that they draw back between rungs
FLARE = 0.6  # how much farther out than in the clip the elbows point, so that they never flip
HEADROOM, MOST_SETBACK = 0.18, 0.25  # m ahead of which a big head or belly holds the hips back; by at most so many
LONG_ARM, WIDER = 0.75, 0.6  # m; share of any more by which an arm holds on wider, or it would have to fold right up
RAILS = 1.1  # m: the highest hold over a ladder's top
MOUNTING = 0.65  # s before the climb at which the clip starts
TAKING_HOLD = (-0.25, 0.3)  # s from either end of the climb, between which the hands go to their rungs
HALF_LIFE = 0.18  # s
FIRST_STEP = (-0.25, 0.15)  # s from the foot of the climb, between which a foot goes to the first rung
ROUNDS, SETTLING = 3, 0.5  # of IK, as a hand that turns with its forearm moves its grip; the share that each one takes
SAMPLES = 64  # of a clip, in which its steps are counted


class Rhythm(NamedTuple):
    clip: Clip  # in place, about HANGING
    seconds: float  # for two rungs
    left_high: float  # s: when the left foot is farthest above the right


def _rhythm_of(clip: Clip) -> Rhythm:
    clip = looped(clip)
    skeleton = clip.skeleton
    front = skeleton.bulk[[PELVIS, *skeleton.spine, skeleton.head], 1, 0].max()
    clip.shifts[:] += HANGING - AHEAD * np.clip(front - HEADROOM, 0, MOST_SETBACK) - clip.shifts.mean(axis=0)
    joints, _ = forward_kinematics(skeleton, *clip.at(np.arange(SAMPLES) * clip.seconds / SAMPLES))
    left, right = (joints[:, leg.foot, 2] for leg in skeleton.legs)
    waves = np.fft.rfft(left - right)[1:]
    strongest = int(np.abs(waves).argmax())
    seconds = clip.seconds / (strongest + 1)
    return Rhythm(clip, seconds, float(-np.angle(waves[strongest]) / math.tau * seconds))


class Climb:
    def __init__(self, character: Character, passage: Passage) -> None:
        clip = dealt(character, "CLIMB", passage)
        self._character, self.passage = character, passage
        self._rhythm = character.kept((Rhythm, clip), lambda: _rhythm_of(clip))
        self._foot = passage.path[passage.path[:, 2].argmin()]
        rise = max(float(np.ptp(passage.path[:, 2])), RUNG)
        self._count = max(round(rise / RUNG), 2)
        self._rung = rise / self._count
        self.changes = [Change(passage.start - MOUNTING, self._play, HALF_LIFE)]
        self.over = passage.end

    def finish(self, body: Body, times: np.ndarray, floor: np.ndarray) -> None:
        """A hand moves with the opposite foot."""
        climbed = (body.places[:, 2:] / self.passage.size - self._foot[2]) / self._rung
        pairs, turn = np.divmod(climbed + LAGS, 2)
        moved = ramp(turn, 1 - REACHING, 1)
        self._step(body, times, floor, pairs, moved)
        for side in range(len(self._character.skeleton.arms)):
            self._hold(body, times, side, pairs[:, 1 - side], moved[:, 1 - side])

    def _play(self, times: np.ndarray) -> Pose:
        clip, seconds, left_high = self._rhythm
        climbed = (self.passage.at(times)[:, 2] - self._foot[2]) / self._rung
        return clip.at(left_high + (climbed - 1) / 2 * seconds)

    def _step(self, body: Body, times: np.ndarray, floor: np.ndarray, pairs: np.ndarray, moved: np.ndarray) -> None:
        """Below the first rung and above the last, a foot is where the walk has it."""
        passage, legs, feet = self.passage, self._character.legs, body.feet
        is_up = passage.path[-1, 2] > passage.path[0, 2]
        mounted = ramp(times - passage.start if is_up else passage.end - times, *FIRST_STEP)[:, None]
        rungs, drawn = _stepped(2 * pairs - LAGS, moved, self._count)
        rungs, drawn = rungs * mounted, drawn + 2 * mounted * (1 - mounted) * LAGS
        weights = (
            ramp(np.minimum(rungs, self._count - rungs), 0, 1)
            * passage.within(times, -MOUNTING, FIRST_STEP[0])[:, None]
        )
        holds = self._on_ladder(body, RUNG_AHEAD - legs["ball"] - FOOT_CLEAR * drawn, SIGNS * FOOT_ASIDE, rungs)
        move_feet(feet, floor * (1, 1, 0))
        yaw = SIGNS * SPLAY + (passage.facing - body.facings[:, None] + math.pi) % math.tau - math.pi
        wanted = {"x": holds[..., 0], "y": holds[..., 1], "z": legs["ankle_height"], "yaw": yaw}
        for name, values in (wanted | {"pitch": -DANGLE * drawn, "bank": 0, "flex": 0}).items():
            feet[name] += weights * (values - feet[name])
        feet["z"] += holds[..., 2] * passage.within(times, -MOUNTING, FIRST_STEP[0])[:, None]

    def _hold(self, body: Body, times: np.ndarray, side: int, pairs: np.ndarray, moved: np.ndarray) -> None:
        passage, skeleton = self.passage, self._character.skeleton
        _, aside, shoulder = joint = skeleton.joints[skeleton.arms[side].upper]
        aside += SIGNS[side] * WIDER * max(float(np.linalg.norm(skeleton.arms[side].grip - joint)) - LONG_ARM, 0)
        above = round(shoulder / self._rung)
        rungs, drawn = _stepped(2 * pairs - LAGS[1 - side] + above, moved, self._count + RAILS // self._rung)
        square = body._replace(facings=np.full(len(times), passage.facing))  # hands go round with one who turns
        holds = self._on_ladder(square, RUNG_AHEAD - HAND_CLEAR * drawn[:, None], aside, rungs[:, None])[:, 0]
        weights = passage.within(times, *TAKING_HOLD)
        body.rotations[:] = mixed(body.rotations, _gripping(skeleton, side, body, holds), weights[:, None])

    def _on_ladder(self, body: Body, ahead: np.ndarray, aside: np.ndarray | float, rungs: np.ndarray) -> np.ndarray:
        """(T, N, 3) in character space."""
        points = np.stack(np.broadcast_arrays(ahead, aside, rungs * self._rung), axis=-1)
        points = self._foot + rotate(about(UP, self.passage.facing), points) - body.places[:, None] / self.passage.size
        return rotate(about(UP, -body.facings)[:, None], points)


def _stepped(left: np.ndarray, moved: np.ndarray, top: float) -> tuple[np.ndarray, np.ndarray]:
    """The height in rungs of a limb that goes two on from the rung that it left, and how far it is drawn back."""
    low, high = left.clip(0, top), (left + 2).clip(0, top)
    return low + (high - low) * moved, 2 * moved * (1 - moved) * (high - low)


def _gripping(skeleton: Skeleton, side: int, body: Body, grips: np.ndarray) -> np.ndarray:
    """The body's rotations with a grip at `grips` (T, 3), and that wrist bent and twisted as it was."""
    arm, rotations = skeleton.arms[side], body.rotations.copy()
    joints, turns = forward_kinematics(skeleton, rotations, body.shifts)
    elbows, hands = rotate(turns[:, arm.upper], -AHEAD), turns[:, arm.hand]

    def straight(wrists: np.ndarray) -> np.ndarray:
        reach(skeleton, side, rotations, body.shifts, wrists, None, elbows)
        return forward_kinematics(skeleton, rotations, body.shifts)[1][:, arm.hand]

    wrist, to_grip = multiply(inverse(straight(joints[:, arm.hand])), hands), arm.grip - skeleton.joints[arm.hand]
    swings = between(joints[:, arm.hand] + rotate(hands, to_grip) - joints[:, arm.upper], grips - joints[:, arm.upper])
    elbows, hands = rotate(swings, elbows + FLARE * SIGNS[side] * ACROSS), multiply(swings, hands)
    for _ in range(ROUNDS):
        hands = mixed(hands, multiply(straight(grips - rotate(hands, to_grip)), wrist), SETTLING)
    reach(skeleton, side, rotations, body.shifts, grips - rotate(hands, to_grip), hands, elbows)
    return rotations
