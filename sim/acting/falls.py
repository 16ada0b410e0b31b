"""FALL: the clip that goes down nearest to the wished way, turned the rest of it and laid on the real ground."""

import functools

import numpy as np

from ..acts import Deed
from ..characters import Character
from ..clips.clip import Clip
from ..draws import draw
from ..motion.walks import Body
from ..people.library import human_clips
from ..rigs.angles import shortest
from ..rigs.curves import ramp, sampled
from ..rigs.inertia import MOMENT
from ..rigs.kinematics import forward_kinematics
from ..rigs.lineage import branch
from ..rigs.quaternions import UP, continuous, normalized
from ..rigs.skeleton import PELVIS
from .actor import FOREVER, Actor, heading_of, swiveled
from .draping import Drape
from .gestures import BRISK
from .layers import Below, Playing, Stack, Timing, eased, offset_between, taken
from .marks import Mark
from .masks import may_spin
from .stances import ankles, feet_at, footwork_of, overreach

RATE = 30  # frames a second of the fall as it is fitted
WHIM = 0.4  # radians that a draw adds to how far off a clip falls, so that like clips are all dealt
SINKING, DOWN = 0.06, 0.93  # shares of the pelvis's way down at which a fall has begun, and has landed
MOST_TURN = 1.75  # radians
PIVOTING = (0.3, 1.3)  # radians of that turn over which the feet come round with it
STAGGER = 0.25  # s before a fall by which one has turned to it
YIELDING, LOWERING = (
    0.15,
    0.28,
)  # s: the half-life of whatever the body was doing, and its arms, which may have far to go
TURNED = 0.8  # share of the way down by which the body has turned
UNLOADING = (0.25, 0.9)  # shares of it over which the weight comes off the feet
LEAD_IN, LYING_ON = 0.8, 1.5  # s of a long take that are played before the first, and after the second
HOLD = 0.3  # s of stillness at the end, over which smoothing runs out


def _study(character: Character, clip: Clip) -> tuple[float, np.ndarray]:
    """The heading in which a clip falls, and how far down it is in each frame, from 0 to 1."""

    def make() -> tuple[float, np.ndarray]:
        joints = forward_kinematics(clip.skeleton, clip.rotations, clip.shifts)[0]
        heights = joints[:, [PELVIS, clip.skeleton.head], 2].sum(axis=1)
        downs = np.maximum.accumulate((heights[0] - heights) / max(heights[0] - heights.min(), 1e-6))
        return heading_of(joints[heights.argmin(), clip.skeleton.head] - joints[0, PELVIS]), downs

    return character.kept((_study, clip), make)


def _between(body: Body, frames: np.ndarray) -> Body:
    frames = np.clip(frames, 0, len(body.shifts) - 1)
    places, facings, rotations, shifts = (sampled(part, frames) for part in body[:4])
    return Body(places, facings, normalized(rotations).astype(np.float32), shifts, feet_at(body.feet, frames))


def _choose(actor: Actor, clips: tuple[Clip, ...], facing: float) -> tuple[Clip, float]:
    """The clip, and the turn that it needs. A biped borrows a built-in one sooner than spin round as it falls."""
    choices = []
    for offered in (clips, () if actor.skeleton.is_quadruped else human_clips("FALL")):
        for clip in map(actor.character.fitted, offered):
            turn = float(shortest(actor.fall_facing - facing - _study(actor.character, clip)[0]))
            whim = WHIM * draw(actor.look, clip.name) ** (1 / (clip.weight + 1e-9))
            choices.append((abs(turn) - whim, clip, turn))
        _, clip, turn = min(choices, key=lambda choice: choice[0])
        if abs(turn) < MOST_TURN:
            break
    return clip, turn


def played_fall(actor: Actor, clips: tuple[Clip, ...], facing: float) -> tuple[Clip, float, float, float]:
    """The clip, the turn that it needs, and the first and last of its seconds that are played."""
    clip, turn = _choose(actor, clips, facing)
    downs = _study(actor.character, clip)[1]
    first = max(int(np.searchsorted(downs, SINKING)) / clip.rate - LEAD_IN, 0)
    return clip, turn, first, min(int(np.searchsorted(downs, DOWN)) / clip.rate + LYING_ON, clip.seconds)


def fall_mark(actor: Actor, clips: tuple[Clip, ...]) -> Mark | None:
    """One turns with steps before a fall, and not on the soles during it. One who is struck has no time to."""
    if any(act["end"] > actor.fallen - STAGGER for act in actor.acts(Deed.PAIR, Deed.SIT)):
        return None
    place, heading = actor.recorded(actor.fallen)
    turn = _choose(actor, clips, heading)[1]
    return Mark(actor.fallen - STAGGER, FOREVER, place, heading + turn) if abs(turn) > PIVOTING[0] else None


class Falling(Playing):
    """It lies over leg IK, and `unsolved` is the body beneath that."""

    def __init__(self, stack: Stack, unsolved: Below, clips: tuple[Clip, ...]) -> None:
        super().__init__(stack, Timing(stack.actor.fallen, BRISK, FOREVER, 2 * FOREVER))
        self._clips, self._unsolved = clips, unsolved
        if any(may_spin(clip) for clip in clips):
            self.spin = self.start, self.start + self.actor.second * max(clip.seconds for clip in clips) + HOLD

    def played(self, body: Body, times: np.ndarray) -> Body:
        return _between(self._fall, (times - self.start) * RATE)

    @functools.cached_property
    def _fall(self) -> Body:
        actor, character = self.actor, self.actor.character
        before = self._unsolved(self.start + MOMENT)
        standing = taken(before, np.array([0]))
        clip, turn, first, last = played_fall(actor, self._clips, float(standing.facings[0]))
        downs = _study(character, clip)[1]
        elapsed = np.arange(((last - first) * actor.second + HOLD) * RATE) / RATE
        own = np.minimum(first + elapsed / actor.second, last)
        downs = ramp(sampled(downs, own * clip.rate), SINKING, DOWN)
        turns = turn * ramp(own, first, own[np.argmax(downs > TURNED)] + 1 / RATE)
        body = self._on_feet(standing, clip, own, turns, downs)
        offset = offset_between(before, _between(body, MOMENT * RATE))
        arms = [bone for arm in actor.skeleton.arms for bone in branch(actor.skeleton, arm.upper)]
        lowering = eased(body, offset, elapsed, LOWERING).rotations[:, arms]
        body = eased(body, offset, elapsed, YIELDING)
        body.rotations[:, arms] = lowering
        character.solve_legs(body.feet, body.rotations, body.shifts)
        Drape(actor, body, downs).lay()
        return body._replace(rotations=continuous(body.rotations.astype(float)))

    def _on_feet(self, standing: Body, clip: Clip, own: np.ndarray, turns: np.ndarray, downs: np.ndarray) -> Body:
        """Feet stay where they stood, and on the ground there, until the weight is off them."""
        actor, legs = self.actor, self.actor.character.legs
        rotations, shifts = clip.at(own)
        feet = feet_at(footwork_of(actor.character, clip).feet, own * clip.rate)
        middle = (ankles(feet)[0].mean(axis=0) - ankles(standing.feet)[0].mean(axis=0)) * (1, 1, 0)
        points, held = ankles(feet), ((1 - ramp(downs, *UNLOADING)) * (1 - ramp(np.abs(turns), *PIVOTING)))[:, None]
        stood = ankles(standing.feet) - UP * legs["ankle_height"][:, None]
        offsets = swiveled(stood, -turns[:, None]) - points[0] * (1, 1, 0) + middle
        points += held[..., None] * offsets - middle
        feet["yaw"] += held * (standing.feet["yaw"] - turns[:, None] - feet["yaw"][0])
        feet["pitch"] += held * standing.feet["pitch"]
        places = np.repeat(standing.places, len(own), axis=0)
        body = Body(places, standing.facings + turns, rotations.astype(np.float32), shifts - middle, feet)
        if not actor.skeleton.is_quadruped:
            body.shifts[:, 2] -= held[:, 0] * overreach(legs, body)
        return body
