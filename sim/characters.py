"""A character: a skeleton, and the clips that it may play."""

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np

from .clips.clip import Clip
from .clips.retarget import retarget
from .people.human import human_skeleton
from .people.library import human_clips
from .rigs.legs import measure_legs
from .rigs.skeleton import Skeleton
from .roles import ROLES

FIRST_OWN_KEY = 100  # of the user's characters; the built-in ones have keys from 0

Made = TypeVar("Made")


class Character:
    """Its `clips` may be of any skeleton with as many legs. Each is retargeted when it is first asked for."""

    def __init__(self, name: str, skeleton: Skeleton, clips: Sequence[Clip] = ()) -> None:
        self.name, self.skeleton, self.clips = name, skeleton, tuple(clips)
        self.legs = measure_legs(skeleton)
        self._kept: dict[Hashable, Any] = {}

    def kept(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """What is worked out once for all agents of this character."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def offered(self, cue: str) -> tuple[Clip, ...]:
        """The clips of a role or a name, not yet retargeted. A biped that has none borrows the built-in ones."""
        is_role = any(cue == role for role, _, _ in ROLES)
        own = tuple(clip for clip in self.clips if cue == (clip.role if is_role else clip.name))
        return own or (human_clips(cue) if is_role and not self.skeleton.is_quadruped else ())

    def fitted(self, clip: Clip) -> Clip:
        return self.kept(clip, lambda: retarget(clip, self.skeleton))

    def dealt(self, cue: str, share: float) -> Clip | None:
        """The clip of a role or a name that an even draw from 0 to 1 deals, on this skeleton."""
        clips = self.offered(cue)
        return self.fitted(by_weight(clips, share)) if clips else None


def by_weight(clips: Sequence[Clip], share: float) -> Clip:
    totals = np.cumsum([clip.weight for clip in clips])
    return clips[int(np.searchsorted(totals, share * totals[-1]))]


@functools.cache
def reference_character() -> Character:
    """The skeleton on which the built-in clips are drawn."""
    return Character("Human", human_skeleton())
