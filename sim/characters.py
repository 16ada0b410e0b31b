"""A character: a skeleton, and the clips that it may play."""

import bisect
import functools
import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np

from .clips.clip import Clip
from .clips.feeding import feeding_clip
from .clips.four_legs import plain_clips
from .clips.retarget import retarget
from .jit import Rows
from .people.human import human_skeleton
from .people.library import human_clips
from .rigs.bending import bend_limbs
from .rigs.legs import measure_legs, solve_legs
from .rigs.paws import Limbs, measure_limbs, measure_paws
from .rigs.skeleton import Skeleton
from .roles import FEEDING_ROLES, GAIT_ROLES, ROLES

FIRST_OWN_KEY = 100  # of the user's characters; the built-in ones have keys from 0

Made = TypeVar("Made")


class Character:
    """Its `clips` may be of any skeleton with as many legs. Each is retargeted when it is first asked for."""

    def __init__(self, name: str, skeleton: Skeleton, clips: Sequence[Clip] = ()) -> None:
        self.name, self.skeleton, self.clips = name, skeleton, tuple(clips)
        self._kept: dict[Hashable, Any] = {}

    @functools.cached_property
    def legs(self) -> Any:
        return measure_paws(self.skeleton) if self.skeleton.is_quadruped else measure_legs(self.skeleton)

    @functools.cached_property
    def limbs(self) -> Limbs:
        """Of a quadruped. Its gaits show which way each joint folds."""
        gaits = [self.fitted(clip) for clip in self.clips if clip.role in GAIT_ROLES]
        return measure_limbs(self.skeleton, [clip.rotations for clip in gaits])

    def solve_legs(self, feet: Rows, rotations: np.ndarray, shifts: np.ndarray) -> None:
        """Put the feet of poses at (T, L) FOOT. A biped's legs are made anew, and a quadruped's are corrected."""
        if self.skeleton.is_quadruped:
            bend_limbs(self.limbs, feet, rotations, shifts)
        else:
            solve_legs(self.legs, feet, rotations, shifts)

    def kept(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """What is worked out once for all agents of this character."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def offered(self, cue: str) -> tuple[Clip, ...]:
        """The clips of a role or a name, not yet retargeted. A role that has none takes the built-in ones."""
        if not self.skeleton.legs:  # a flier has its loops, and nothing else
            return self.clips[:1]
        is_role = any(cue == role for role, _, _ in ROLES)
        own = tuple(clip for clip in self.clips if cue == (clip.role if is_role else clip.name))
        if own or not is_role:
            return own
        if self.skeleton.is_quadruped and cue in FEEDING_ROLES:
            grazing = next((self.fitted(clip) for clip in self.clips if clip.role == "EAT"), None)
            return self.kept((feeding_clip, cue), lambda: (feeding_clip(self.skeleton, cue, grazing),))
        if self.skeleton.is_quadruped:
            return self.kept((plain_clips, cue), lambda: plain_clips(self.skeleton, cue))
        return human_clips(cue)

    def fitted(self, clip: Clip) -> Clip:
        return self.kept(clip, lambda: retarget(clip, self.skeleton)) if self.skeleton.legs else clip

    def dealt(self, cue: str, share: float) -> Clip | None:
        """The clip of a role or a name that an even draw from 0 to 1 deals, on this skeleton."""
        clips = self.offered(cue)
        return self.fitted(by_weight(clips, share)) if clips else None


def by_weight(clips: Sequence[Clip], share: float) -> Clip:
    totals = list(itertools.accumulate(clip.weight for clip in clips))
    return clips[bisect.bisect_left(totals, share * totals[-1])]


@functools.cache
def reference_character() -> Character:
    """The skeleton on which the built-in clips are drawn."""
    return Character("Human", human_skeleton())
