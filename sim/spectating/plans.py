"""The acts of those who keep their seats, as the records that the kernels read. The draws are those of the layers."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ..acting.actor import EYE_LEVEL, HANDS, SEATED_EYE_LEVEL
from ..acting.gestures import SUSTAINED, own_phase, own_tempo, timings
from ..acting.masks import looped
from ..acts import NOTHING, Deed, Mask
from ..characters import Character
from ..clips.clip import Clip
from ..draws import draw, uniform
from ..jit import Rows
from ..recording import Recording
from .keepers import Keepers, acts_of, cue_of
from .postures import HEIGHT_STEP, PLAYING, SITTING, Played, Postures, Sat

FOOTING, IDLING = 470, 471  # what a draw is for
STAGGER, STRADDLE = 0.035, 0.025  # the body's m by which a foot may be ahead or behind, and farther out

SITTER = np.dtype(
    [
        ("tables", SITTING),
        ("look", np.int64),
        ("place", float, 3),  # m from the Recording's origin, of the origin of character space
        ("facing", float),
        ("size", float),
        ("lift", float),  # the body's m by which the seat is higher than that of the tables
        ("feet", float, (2, 2)),  # the body's m by which each foot is ahead, and to the left
        ("zero", float),  # s of the shot at which the seated loop starts
        ("idle_zero", float),
        ("second", float),  # s of the shot in one of the loops'
        *[(name, np.int64, 2) for name in ("rises", "plays", "looks")],  # its first of each, and one after its last
    ],
    align=True,
)

PLAY = np.dtype(
    [
        ("tables", PLAYING),
        *[(name, float) for name in ("zero", "second")],  # as in a Playback
        *[(name, float) for name in ("start", "half_life", "leave", "end")],  # as in a Timing
        ("over", float),  # s at which the act ends
    ],
    align=True,
)

LOOK = np.dtype(
    [
        *[(name, float) for name in ("start", "end", "lag")],  # s
        ("point", float, 3),  # m from the target, or else from the partner's feet, or else from the origin
        ("target", np.int64),  # or NOTHING
        ("partner", np.int64),
        ("first", np.int64),  # the samples between which either is there
        ("last", np.int64),
    ],
    align=True,
)


class Plans(NamedTuple):
    sitters: Rows  # SITTER
    rises: np.ndarray  # (R, 2) s: the start and end of each
    plays: Rows  # PLAY
    looks: Rows  # LOOK


def plans_of(character: Character, recording: Recording, postures: Postures, keepers: Keepers) -> Plans:
    sitters = _sitters(character, recording, postures, keepers)
    rises, plays, looks = (keepers.acts[keepers.acts["deed"] == deed] for deed in (Deed.RISE, Deed.PLAY, Deed.LOOK))
    for name, acts in (("rises", rises), ("plays", plays), ("looks", looks)):
        sitters[name] = np.searchsorted(acts["agent"], np.arange(len(sitters))[:, None] + (0, 1))
    gone = keepers.agents["last"][plays["agent"]] / recording.rate
    played = _plays(character, recording, postures, plays, sitters[plays["agent"]], gone)
    is_leap = np.isin(plays["agent"] + 1j * plays["start"], rises["agent"] + 1j * rises["start"])
    played["zero"][is_leap] = played["start"][is_leap]  # so that all spring up through the same few poses
    return Plans(sitters, np.c_[rises["start"], rises["end"]].astype(float), played, _looks(recording, looks))


def _sitters(character: Character, recording: Recording, postures: Postures, keepers: Keepers) -> Rows:
    sitters: Rows = np.zeros(len(keepers.at), SITTER)
    seats, looks = keepers.seats, keepers.agents["look"]
    sitters["look"], sitters["facing"] = looks, seats["facing"]
    sitters["size"] = sizes = keepers.agents["height"].astype(float) / character.skeleton.height
    heights = (seats["point"][:, 2] - keepers.floors) / sizes
    levels, clips = np.round(heights / HEIGHT_STEP).astype(int), _dealt(character, recording, seats, looks, "SIT")
    sitters["tables"] = _looked_up(postures.sitting, map(Sat, clips, levels.tolist()), SITTING)
    sitters["lift"] = heights - levels * HEIGHT_STEP
    ahead = sizes * sitters["tables"]["gap"] * np.exp(1j * sitters["facing"])
    sitters["place"] = np.c_[seats["point"][:, 0] + ahead.real, seats["point"][:, 1] + ahead.imag, keepers.floors]
    sitters["zero"], sitters["second"] = _loops(clips, looks, seats["start"], np.sqrt(sizes))
    sitters["idle_zero"] = -uniform(looks, IDLING) * sitters["tables"]["idle"]["seconds"]
    draws = uniform(looks[:, None], FOOTING, np.arange(4))
    sitters["feet"][..., 0], sitters["feet"][..., 1] = (
        STAGGER * (2 * draws[:, :2] - 1),
        STRADDLE * draws[:, 2:] * (1, -1),
    )
    return sitters


def _plays(
    character: Character, recording: Recording, postures: Postures, acts: Rows, sitters: Rows, gone: np.ndarray
) -> Rows:
    plays: Rows = np.zeros(len(acts), PLAY)
    clips, seconds = _dealt(character, recording, acts, sitters["look"], "TALK"), np.sqrt(sitters["size"])
    starts, ends = acts["start"].astype(float), acts["end"].astype(float)
    followings = np.where(np.diff(acts["agent"], append=NOTHING) == 0, np.roll(starts, -1), np.inf)
    facts = np.array([(clip.seconds, clip.is_loop, clip.role in SUSTAINED) for clip in clips]).reshape(-1, 3)
    lengths, is_loop, is_sustained = facts[:, 0] * seconds, facts[:, 1] > 0, facts[:, 2] > 0
    repeats, *timing = timings(starts, ends, lengths, is_loop, is_sustained, gone, followings)
    plays["start"], plays["over"], (plays["half_life"], plays["leave"], plays["end"]) = starts, ends, timing
    plays["zero"], plays["second"] = np.where(
        is_loop, _loops(clips, sitters["look"], starts, seconds), (starts, seconds)
    )
    wanted = zip(clips, repeats.tolist(), acts["mask"].tolist(), acts["side"].tolist(), strict=True)
    keys = (Played(looped(clip) if again else clip, Mask(mask), HANDS.get(side)) for clip, again, mask, side in wanted)
    plays["tables"] = _looked_up(postures.playing, keys, PLAYING)
    return plays


def _looks(recording: Recording, acts: Rows) -> Rows:
    looks: Rows = np.zeros(len(acts), LOOK)
    for name in ("start", "end", "lag", "point", "target", "partner"):
        looks[name] = acts[name]
    looks["point"][acts["target"] != NOTHING], looks["last"] = 0, recording.targets.shape[1] - 1
    if len(at := np.flatnonzero(acts["partner"] != NOTHING)):
        partners, (theirs, owners) = recording.agents[acts["partner"][at]], acts_of(recording, acts["partner"][at])
        looks["point"][at], looks["target"][at] = np.outer(partners["height"], (0, 0, EYE_LEVEL)), NOTHING
        looks["first"][at], looks["last"][at] = partners["first"], np.maximum(partners["first"], partners["last"])
        seats, seated = theirs[theirs["deed"] == Deed.SIT], owners[theirs["deed"] == Deed.SIT]
        looks["point"][at[seated]] = seats["point"] + np.outer(partners["height"][seated], (0, 0, SEATED_EYE_LEVEL))
        looks["partner"][at[seated]] = NOTHING
    return looks


def _dealt(character: Character, recording: Recording, acts: Rows, looks: np.ndarray, role: str) -> list[Any]:
    """The clip of each act. Those of one who keeps a seat all have one."""
    clips = np.empty(len(acts), object)
    for number in set(acts["cue"].tolist()):
        cue, at = cue_of(recording, number, role), np.flatnonzero(acts["cue"] == number)
        offered, shares = character.offered(cue), [draw(look, f"clip {cue}") for look in looks[at].tolist()]
        totals = np.cumsum([clip.weight for clip in offered])
        picks = np.searchsorted(totals, totals[-1] * np.array(shares))
        for pick in set(picks.tolist()):
            clips[at[picks == pick]] = character.fitted(offered[pick])
    return clips.tolist()


def _loops(clips: list[Clip], looks: np.ndarray, starts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """(2, N): the zero and the second of loops that are played at each one's own phase and tempo."""
    seconds = seconds * np.array(list(map(own_tempo, looks.tolist())))
    return np.array(
        [starts - seconds * np.array(list(map(own_phase, looks.tolist(), clips, starts.tolist()))), seconds]
    )


def _looked_up(table_of: Callable[[Any], tuple[Any, ...]], keys: Iterable[Hashable], kind: np.dtype) -> Rows:
    distinct: dict[Hashable, int] = {}
    numbers = [distinct.setdefault(key, len(distinct)) for key in keys]
    return np.array([table_of(key) for key in distinct], kind)[numbers]
