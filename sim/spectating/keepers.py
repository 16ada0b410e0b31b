"""Who can be posed from tables: bipeds who keep one plain seat for life, and only look, rise and play clips there."""

import bisect
from typing import NamedTuple

import numpy as np

from ..acting.actor import AFTERLIFE, SHORTEST
from ..acting.seats import FLOOR_AHEAD, LOWERING, SETTLING
from ..acting.tables import tables_at
from ..acts import NEAR, NOTHING, Deed
from ..characters import Character
from ..floor import Piece
from ..floor.arrays import any_of, owners_of, spans
from ..floor.surface import ground_heights
from ..jit import Rows
from ..recording import Recording

DEEDS = (Deed.SIT, Deed.LOOK, Deed.PLAY, Deed.RISE)
SOLES = np.array([0.1, FLOOR_AHEAD, 0.3])  # m ahead of a seat's edge at which the floor is tried
LEVEL = 0.01  # m by which it may differ there


class Keepers(NamedTuple):
    at: np.ndarray  # (K,) which they are, of the rows that were asked about
    agents: Rows  # (K,) AGENT
    seats: Rows  # (K,) ACT: their SIT
    floors: np.ndarray  # (K,) m over the Recording's origin
    acts: Rows  # ACT: all of theirs, in order, where `agent` counts among the keepers


def keepers_of(character: Character, recording: Recording, piece: Piece, rows: np.ndarray) -> Keepers | None:
    """Those among some agents of one character. It depends on nobody else in `rows`."""
    if len(character.skeleton.legs) != 2 or not len(recording.acts):
        return None
    acts, owners = acts_of(recording, rows)
    if not (is_kept := keeps_seat(recording, rows, acts, owners)).any():
        return None
    is_kept &= ~any_of(owners[_is_hard(character, recording, acts)], len(rows))
    at, seats = np.flatnonzero(is_kept), acts[is_kept[owners] & (acts["deed"] == Deed.SIT)]
    floors = _floors(recording, piece, rows[at], seats)
    is_kept[at] = is_plain = np.isfinite(floors)
    if not is_plain.any():
        return None
    acts, agents = acts[is_kept[owners]], recording.agents[rows[is_kept]]
    acts["agent"] = (np.cumsum(is_kept) - 1)[owners[is_kept[owners]]]
    gone = agents["last"][acts["agent"]] / recording.rate
    ends = np.maximum(acts["end"], acts["start"] + SHORTEST)
    acts["end"] = np.where(ends > gone - 0.5 / recording.rate, gone + AFTERLIFE, ends)
    return Keepers(at[is_plain], agents, seats[is_plain], floors[is_plain], acts)


def acts_of(recording: Recording, rows: np.ndarray) -> tuple[Rows, np.ndarray]:
    """A copy of some agents' acts, and for each its index in `rows`."""
    keys = recording.acts["agent"]  # numpy's own search would first copy the whole column
    firsts, ends = (
        np.array([bisect.bisect_left(keys, row) for row in edge.tolist()], int) for edge in (rows, rows + 1)
    )
    return recording.acts[spans(firsts, ends - firsts)], owners_of(ends - firsts)


def keeps_seat(recording: Recording, rows: np.ndarray, acts: Rows, owners: np.ndarray) -> np.ndarray:
    """Whether each is seated before it appears and until it is gone. The last two are from `acts_of`."""
    born, gone = (recording.agents[edge][rows][owners] / recording.rate for edge in ("first", "last"))
    is_seat = acts["deed"] == Deed.SIT
    lasts = (acts["start"] + LOWERING + SETTLING < born) & (acts["end"] > gone - 0.5 / recording.rate)
    is_other = (is_seat & ~lasts) | (acts["deed"] == Deed.FALL)
    return (np.bincount(owners[is_seat], minlength=len(rows)) == 1) & ~any_of(owners[is_other], len(rows))


def cue_of(recording: Recording, cue: int, role: str) -> str:
    return role if cue == NOTHING else recording.cues[cue]


def _is_hard(character: Character, recording: Recording, acts: Rows) -> np.ndarray:
    """Whether each takes the layers: it has a prop, lacks a clip, or looks at one who sits down, gets up or falls."""
    is_hard = ~(acts["deed"][:, None] == DEEDS).any(axis=1)
    for deed, role in ((Deed.PLAY, "TALK"), (Deed.SIT, "SIT")):
        for cue in set(acts["cue"][acts["deed"] == deed].tolist()):
            clips = character.offered(cue_of(recording, cue, role))
            if not clips or any(clip.prop for clip in clips):
                is_hard |= (acts["deed"] == deed) & (acts["cue"] == cue)
    if len(looks := np.flatnonzero(acts["partner"] != NOTHING)):
        theirs, owners = acts_of(recording, partners := acts["partner"][looks])
        sinks = any_of(owners[(theirs["deed"] == Deed.SIT) | (theirs["deed"] == Deed.FALL)], len(looks))
        is_hard[looks] |= sinks & ~keeps_seat(recording, partners, theirs, owners)
    return is_hard


def _floors(recording: Recording, piece: Piece, rows: np.ndarray, seats: Rows) -> np.ndarray:
    """The height of the floor before each seat; NaN where it is not level, or there is a table."""
    floors = recording.offsets[recording.agents["first"][rows], rows, 2].astype(float)
    if len(at := np.flatnonzero(~recording.agents["is_stranded"][rows])):
        offset, facings = recording.origin - piece.origin, seats["facing"][at].astype(float)
        edges, ways = seats["point"][at] + offset, np.c_[np.cos(facings), np.sin(facings), np.zeros(len(at))]
        points = edges[:, None] + SOLES[:, None] * ways[:, None]
        points[..., 2] = floors[at, None] + offset[2]
        heights = ground_heights(piece.surface, points.reshape(-1, 3), NEAR).reshape(len(at), -1)
        heights = np.where(np.isnan(heights), points[..., 2], heights)
        is_plain = (np.ptp(heights, axis=1) < LEVEL) & ~tables_at(piece, edges, ways)[1].any(axis=1)
        floors[at] = np.where(is_plain, heights[:, 1] - offset[2], np.nan)
    return floors
