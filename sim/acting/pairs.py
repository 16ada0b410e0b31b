"""PAIR: two people lined up face to face. Each is posed alone, so all that they agree on comes from the Recording:
the instant, and the point at which their hands meet or a blow lands. Each then stands where its own clip gets there."""

import math
from typing import NamedTuple

import numpy as np

from ..acts import NEAR, PAIR_GAP
from ..clips.clip import Clip
from ..jit import Row
from ..motion.walks import Body
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import UP, rotate
from ..rigs.skeleton import RIGHT
from .actor import Actor, heading_of, swiveled, way_of
from .anatomy import SIGNS, anatomy_of, carried
from .gestures import BRISK, QUICKEST_EXIT, TOUCHING_ROLES
from .hands import Grasp, easy_pitches, hand_turns, place_hand
from .layers import Layer, Stack, Timing
from .marks import Mark
from .masks import leading_side, mirrored
from .stances import Playback, at_peak
from .stoops import window

ADULT = 1.72  # m: the height of those for whom PAIR_GAP holds
PEAK, LATEST_PEAK = 0.38, 1.8  # share of the act at which the two meet; s after its start at the latest
CLASP, FACE, CHEST = 0.61, 0.89, 0.73  # shares of a height
TALLER = 1.25  # times the shorter one's height: the most from which the height of a clasp is taken
FRONT = 0.75  # share of the way from the middle to the one who is struck, at which a blow lands
LONGEST_STEP = 1.5 * NEAR  # m from the recorded place
OFFERING, LONGEST_SHAKE = 0.7, 2.0  # s
PUMP, PUMPS = 0.03, 2.4  # m up and down, and how often a second
PALMS, CLASPED = 0.009, 0.38  # m by which each grip passes the other; of a fist
STRIKE = (-0.22, 0, 0.04, 0.35)  # s from the peak: a fist is steered from the first, lands, leaves, and is free
KNUCKLES = 0.045  # m from a fist's grip to its front
EXTENDED = 0.5  # arm's lengths ahead of its shoulder at which a hand strikes; short of that, the clip is a kick
NEAREST, FARTHEST = 0.55, 0.8  # arm's lengths ahead of the shoulder between which hands meet
HIGHEST = 0.55  # arm's lengths above its shoulder up to which a fist goes for the face
BAND = 0.08  # m above and below a blow in which flesh stops it


class Touch(NamedTuple):
    """A hand at the agreed point."""

    keys: tuple[float, ...]  # s: it sets out, is there, leaves and is free
    point: np.ndarray  # (3,) m in the floor's space
    side: int
    is_clasp: bool


class Meeting(NamedTuple):
    mark: Mark
    playback: Playback | None = None  # for the clips that touch; the others are played as gestures
    timing: Timing | None = None
    touch: Touch | None = None


def plan_meeting(actor: Actor, act: Row, taken: frozenset[int]) -> Meeting:
    """`taken` are the hands that carry something."""
    start, end, partner = float(act["start"]), float(act["end"]), int(act["partner"])
    peak, height = start + min(PEAK * (end - start), LATEST_PEAK), float(actor.recording.agents["height"][partner])
    here, there = (actor.place_of(row, np.array([peak]))[0] for row in (actor.row, partner))
    heading = heading_of(there - here) if (there != here).any() else math.pi * (partner > actor.row)
    middle, half = (here + there) / 2, way_of(heading) * PAIR_GAP * (actor.height + height) / (4 * ADULT)
    mark = Mark(start + (peak - start) / 4, actor.span(act)[1], middle - half, heading)
    clip = actor.clip(act, "HANDSHAKE")
    if not clip or clip.role not in TOUCHING_ROLES or actor.skeleton.is_quadruped:
        return Meeting(mark)
    clip, side = _with_free_hand(clip, taken)
    playback = Playback(clip, peak - clip.peak * actor.second, actor.second)
    timing = _timing(playback, start, peak, end)
    pose = at_peak(actor.character, playback, timing.start)
    if clip.role == "HANDSHAKE":
        rise = CLASP * min((actor.height + height) / 2, TALLER * min(actor.height, height))
        touch = Touch((max(peak - OFFERING, start), peak, timing.leave, timing.end), middle + rise * UP, side, True)
    else:
        point = middle + FRONT * half * (1 if clip.role == "BLOW" else -1)
        rise = _blow_height(actor, pose[0][0], height, side) if clip.role == "BLOW" else _aim(height, actor.height)
        touch = Touch(tuple(peak + key for key in STRIKE), point + rise * UP, side, False)
    offset, touches = _standing_off(actor, clip, pose, touch, (touch.point[2] - here[2]) / actor.size)
    step = touch.point - actor.size * swiveled(np.append(offset, 0), heading) - here
    mark = mark._replace(place=here + step * min(1, LONGEST_STEP / (math.hypot(*step[:2]) + 1e-9)))
    return Meeting(mark, playback, timing, touch if touches and side not in taken else None)


def _timing(playback: Playback, start: float, peak: float, end: float) -> Timing:
    """A handshake lasts as long for both, whatever their clips."""
    first, over = max(playback.zero, start), playback.zero + playback.clip.seconds * playback.second
    if playback.clip.role == "HANDSHAKE":
        leave = max(min(end - OFFERING, peak + LONGEST_SHAKE), peak)
    else:
        leave = min(over, end - QUICKEST_EXIT) if over < end + QUICKEST_EXIT else max(end - OFFERING, peak + BRISK)
    return Timing(
        first, min(2 * BRISK, max(peak - first, 2 * BRISK) / 3), leave, max(min(end, leave + OFFERING), leave + BRISK)
    )


def _aim(striker: float, struck: float) -> float:
    """How high a blow lands between people of these heights: in the face, or else on the chest."""
    return FACE * struck if FACE * struck < striker else min(CHEST * struck, FACE * striker)


def _blow_height(actor: Actor, joints: np.ndarray, struck: float, side: int) -> float:
    """One who crouches, or whose arms are short, strikes the body under the agreed point."""
    rise, arms = _aim(actor.height, struck), actor.skeleton.arms
    shoulder = actor.size * float(joints[arms[side].upper, 2]) if arms else rise
    is_reached = rise <= shoulder + HIGHEST * actor.size * anatomy_of(actor.skeleton).reach
    return rise if is_reached else min(CHEST * struck, max(shoulder, CLASP * struck))


def _with_free_hand(clip: Clip, taken: frozenset[int]) -> tuple[Clip, int]:
    """The clip, mirrored if need be, and the hand that leads in it. Hands are shaken with the right."""
    if not clip.skeleton.arms or clip.role == "HIT":
        return clip, RIGHT
    side = leading_side(clip)
    wanted = RIGHT if clip.role == "HANDSHAKE" else side
    wanted = 1 - wanted if wanted in taken else wanted
    return clip if wanted == side else mirrored(clip), wanted


def _standing_off(actor: Actor, clip: Clip, pose: tuple, touch: Touch, rise: float) -> tuple[np.ndarray, bool]:
    """Where the point is to be in plan, in character space, and whether a hand goes to it. `pose` is at the peak."""
    skeleton, anatomy, (joints, turns) = actor.skeleton, anatomy_of(actor.skeleton), pose
    bones = [*anatomy.trunk, *skeleton.neck, skeleton.head]
    flesh = (joints[0, bones, None] + rotate(turns[0, bones, None], anatomy.flesh[bones])).reshape(-1, 3)
    if clip.role == "HIT":
        gaps = np.abs(flesh[:, 2] - rise)
        near = flesh[gaps <= gaps.min() + BAND]
        return np.array([near[:, 0].max(), near[:, 1].mean()]), False
    if not skeleton.arms:
        return np.array([flesh[:, 0].max() + KNUCKLES, 0]), False
    arm = skeleton.arms[touch.side]
    shoulder, grip = joints[0, arm.upper], carried(skeleton, joints, turns, arm.hand, arm.grip)[0]
    if not touch.is_clasp and grip[0] - shoulder[0] < EXTENDED * anatomy.reach:
        return np.array([joints[0, :, 0].max(), 0]), False
    level = math.sqrt(max((0.92 * anatomy.reach) ** 2 - (rise - shoulder[2]) ** 2 - shoulder[1] ** 2, 0.02))
    if touch.is_clasp:
        ahead = shoulder[0] + min(np.clip(grip[0] - shoulder[0], *np.array([NEAREST, FARTHEST]) * anatomy.reach), level)
        return np.array([max(ahead, flesh[:, 0].max() + 0.1), 0]), True
    return np.array(
        [max(shoulder[0] + level + KNUCKLES, flesh[:, 0].max() - KNUCKLES), np.clip(grip[1], -0.1, 0.1)]
    ), True


class Touching(Layer):
    def __init__(self, stack: Stack, touch: Touch) -> None:
        super().__init__(stack, touch.keys[0], touch.keys[-1])
        self._touch = touch

    def apply(self, body: Body, times: np.ndarray) -> Body:
        (keys, point, side, is_clasp), skeleton, size = self._touch, self.skeleton, self.actor.size
        shoulders = forward_kinematics(skeleton, body.rotations, body.shifts)[0][:, skeleton.arms[side].upper]
        grips, weights = self.actor.to_body(body, point), window(times, keys)
        if is_clasp:
            shaking = window(times, (keys[1], keys[1] + 0.3, keys[2] - 0.35, keys[2] - 0.05))
            pumps = PUMP * shaking * np.sin(math.tau * PUMPS * (times - keys[1]))
            grips += np.outer(pumps / size, UP) + np.array([0, SIGNS[side] * -PALMS / size, 0])
            grips[:, 0] -= 0.15 * (1 - weights)
            clasping = window(times, (keys[1] - 0.1, keys[1] + 0.15, keys[2] - 0.15, keys[2] + 0.1))
            turns = hand_turns(
                side,
                np.full(len(times), -SIGNS[side] * 0.2),
                0.4 * easy_pitches(skeleton, grips - shoulders) + 3 * pumps,
            )
            closure = CLASPED * clasping
        else:
            spans = grips - shoulders
            turns = hand_turns(side, np.arctan2(spans[:, 1], spans[:, 0]), easy_pitches(skeleton, spans), 1.3)
            grips[:, 0] -= KNUCKLES + 0.1 * ramp(times, keys[2], keys[3])
            closure = np.ones(len(times))
        place_hand(skeleton, body, shoulders, Grasp(side, grips, turns, closure, weights))
        return body
