"""A swim: in from one bank, strokes with the head at the recorded course, and out onto the other."""

import numpy as np

from ..characters import Character
from ..clips.clip import Clip
from ..people.library import bank_clips
from ..rigs.inertia import Change, Pose
from ..rigs.kinematics import forward_kinematics
from ..rigs.skeleton import PELVIS
from .crossing import Passage, dealt, looped, move_feet, take_feet
from .walks import Body

EARLY, LATE = (
    0.3,
    0.45,
)  # s before the course leaves the bank that getting in starts, and after it that getting out ends
HALF_LIFE, TURNING = 0.08, 0.2  # s: of the change from the walk, and of those to and from the stroke
HANDOVER = 0.2  # s in which the feet go over from the walk to the clip
HIPS_BEHIND = 0.1  # m behind the course


def _afloat(clip: Clip) -> Clip:
    """In place, with its head at the surface."""
    clip = looped(clip)
    joints = forward_kinematics(clip.skeleton, clip.rotations, clip.shifts)[0].mean(axis=0)
    clip.shifts[:] -= (joints[PELVIS, 0] + HIPS_BEHIND, joints[PELVIS, 1], joints[clip.skeleton.head, 2])
    return clip


class Swim:
    def __init__(self, character: Character, passage: Passage) -> None:
        clip = dealt(character, "SWIM", passage)
        self._character, self.passage = character, passage
        self._stroke = character.kept((Swim, clip), lambda: _afloat(clip))
        self._plunge, self._haul = (character.fitted(clip) for clip in bank_clips())
        self._began, self.over = passage.start - EARLY, passage.end + LATE
        self._length = float(np.linalg.norm(passage.path[-1, :2] - passage.path[0, :2]))
        # In narrow water, getting in is cut short, and getting out starts part of the way through.
        both = (self._plunge.seconds + self._haul.seconds) * passage.second
        shown = min((self.over - self._began) / both, 1) * passage.second
        self._afloat, ashore = self._began + shown * self._plunge.seconds, self.over - shown * self._haul.seconds
        strokes = [Change(self._afloat, self._swim, TURNING)] if ashore > self._afloat + TURNING else []
        self.changes = [Change(self._began, self._get_in, HALF_LIFE), *strokes, Change(ashore, self._get_out, TURNING)]

    def finish(self, body: Body, times: np.ndarray, floor: np.ndarray) -> None:
        move_feet(body.feet, floor)
        weights = self.passage.within(times - (LATE - EARLY) * (times > self._afloat), -EARLY, HANDOVER - EARLY)
        take_feet(self._character, body, weights)

    def _get_in(self, times: np.ndarray) -> Pose:
        return self._from_bank(self._plunge.at((times - self._began) / self.passage.second), times, 0)

    def _swim(self, times: np.ndarray) -> Pose:
        return self._stroke.at((times - self._afloat) / self.passage.second)

    def _get_out(self, times: np.ndarray) -> Pose:
        return self._from_bank(self._haul.at(self._haul.seconds + (times - self.over) / self.passage.second), times, 1)

    def _from_bank(self, pose: Pose, times: np.ndarray, bank: int) -> Pose:
        """A pose that is drawn from the first bank or the second, as seen from the course."""
        passage = self.passage
        gone = ((times - passage.start) / passage.seconds).clip(0, 1)
        return pose[0], pose[1] + np.outer(bank - gone, (self._length, 0, passage.path[-1, 2] - passage.path[0, 2]))
