"""The built-in clips, on which a biped falls back where it has none of its own."""

import functools

from ..clips.clip import Clip
from . import crossings, deeds, gestures, idles, remarks, stands
from .gaits import RUNS, STYLES, WALKS, styled
from .scores import perform
from .strides import travel_clip

SCORES = {
    "IDLE": idles.IDLES,
    "TALK": gestures.TALKS,
    "PHONE": gestures.PHONES,
    "WAVE": gestures.WAVES,
    "CLAP": gestures.CLAPS,
    "CHEER": gestures.CHEERS,
    "DISMAY": stands.DISMAYS,
    "HANDS_UP": stands.HANDS_UP,
    "DRINK": gestures.DRINKS,
    "SMOKE": gestures.SMOKES,
    "READ": gestures.READS,
    "EAT": gestures.EATS,
    "PHOTO": remarks.PHOTOS,
    "POINT": remarks.POINTS,
    "SORRY": remarks.SORRIES,
    "SCOLD": remarks.SCOLDS,
    "SIT": deeds.SITS,
    "PICK_UP": deeds.PICK_UPS,
    "HANDSHAKE": deeds.HANDSHAKES,
    "GUARD": deeds.GUARDS,
    "BLOW": deeds.BLOWS,
    "HIT": deeds.HITS,
    "FALL": deeds.FALLS,
    "CLIMB": crossings.CLIMBS,
    "JUMP": crossings.JUMPS,
    "SWIM": crossings.SWIMS,
}


@functools.cache
def human_clips(role: str) -> tuple[Clip, ...]:
    if role == "WALK":
        return tuple(travel_clip(styled(figures, style)) for style in STYLES for figures in WALKS)
    if role == "RUN":
        return tuple(travel_clip(figures) for figures in RUNS)
    return tuple(perform(score, role) for score in SCORES.get(role, ()))


@functools.cache
def bank_clips() -> tuple[Clip, Clip]:
    """Getting into water from the origin, and out of it to the origin."""
    return perform(crossings.PLUNGE, "OTHER"), perform(crossings.HAUL, "OTHER")
