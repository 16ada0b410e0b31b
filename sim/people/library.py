"""The built-in clips, on which a biped falls back where it has none of its own."""

import functools

from ..clips.clip import Clip
from .gaits import GAITS
from .strides import stand_clip, travel_clip


@functools.cache
def human_clips(role: str) -> tuple[Clip, ...]:
    return tuple(clip for clip in _locomotion() if clip.role == role)


@functools.cache
def _locomotion() -> tuple[Clip, ...]:
    return (stand_clip(), *(travel_clip(figures) for figures in GAITS))
