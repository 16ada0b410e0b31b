"""The built-in clips, on which a biped falls back where it has none of its own."""

import functools

from ..clips.clip import Clip
from . import deeds, gestures
from .gaits import GAITS
from .scores import perform
from .strides import stand_clip, travel_clip

SCORES = {
    "TALK": gestures.TALKS,
    "PHONE": gestures.PHONES,
    "WAVE": gestures.WAVES,
    "CLAP": gestures.CLAPS,
    "CHEER": gestures.CHEERS,
    "DRINK": gestures.DRINKS,
    "SMOKE": gestures.SMOKES,
    "READ": gestures.READS,
    "SIT": deeds.SITS,
    "PICK_UP": deeds.PICK_UPS,
    "HANDSHAKE": deeds.HANDSHAKES,
    "BLOW": deeds.BLOWS,
    "HIT": deeds.HITS,
    "FALL": deeds.FALLS,
}


@functools.cache
def human_clips(role: str) -> tuple[Clip, ...]:
    if role in SCORES:
        return tuple(perform(score, role) for score in SCORES[role])
    return tuple(clip for clip in _locomotion() if clip.role == role)


@functools.cache
def _locomotion() -> tuple[Clip, ...]:
    return (stand_clip(), *(travel_clip(figures) for figures in GAITS))
