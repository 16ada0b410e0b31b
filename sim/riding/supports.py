"""What each sample of a life stands on. It follows from geometry alone, so a Recording need not say."""

from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.surface import ground_heights
from ..paths.links import Kind
from ..recording import Recording, rows_of
from .decks import STEP, Decks

WORLD, AIR = -1, -2  # in place of a deck: the unmoving floor, and nothing
OVER, OVER_TREAD = 0.05, 0.2  # m that a deck may be above one who is recorded on it; and a step of a belt
FLUSH = 0.002  # m under the unmoving floor up to which a deck still carries
LEFT_BEHIND = 1.0  # m/s by which one over a gap must outrun the last support more than the next, to go with the next
WALKED = (Kind.STEP, Kind.BELT)
REGULAR = 1e-12 * np.eye(3)  # lets a matrix that is scaled to nothing be inverted


class Supports(NamedTuple):
    near: np.ndarray  # (K,) the decks that one comes near
    decks: np.ndarray  # (S,) an index into the Decks' movers, or WORLD
    places: np.ndarray  # (S, 3) m, world space: as recorded, but on the top of a tread


def supports_of(decks: Decks, recording: Recording, piece: Piece, row: int) -> Supports | None:
    """Over an agent's life; None for one who never stands on a mover."""
    if not len(near := np.flatnonzero(decks.near(recording, np.array([row]))[0])):
        return None
    agent = recording.agents[row]
    samples = np.arange(agent["first"], agent["last"] + 1)
    places, times = recording.offsets[samples, row] + recording.origin, samples / recording.rate
    under, heights = underfoot(decks, near, piece, places, times)
    is_falling = np.zeros(len(samples), bool)
    for trip in (trip for trip in rows_of(recording.trips, row) if int(trip["kind"]) not in WALKED):
        falls = int(trip["kind"]) == Kind.FALL
        is_off = (samples > trip["first"] - falls) & (samples < trip["last"])
        under[is_off], is_falling[is_off] = AIR, falls
    if not (under >= 0).any():
        return None
    is_tread = np.isin(under, [deck for deck in near if decks.movers[deck].is_tread])
    places[is_tread, 2] = heights[is_tread]
    for first, end in np.flatnonzero(np.diff(under == AIR, prepend=False, append=False)).reshape(-1, 2).tolist():
        last = under[first - 1] if first and not is_falling[first:end].any() else AIR
        following = under[end] if end < len(under) else WORLD
        span = slice(max(first - 1, 0), end + 1)
        under[first:end] = _bridging(decks, last, following, places[span], times[span])
    return Supports(near, under, places)


def underfoot(
    decks: Decks, near: np.ndarray, piece: Piece, places: np.ndarray, times: np.ndarray, over: float = OVER
) -> tuple[np.ndarray, np.ndarray]:
    """The deck, WORLD or AIR under places (N, 3) of the world, and its height: the highest within a step."""
    heights = ground_heights(piece.surface, places - piece.origin, STEP) + piece.origin[2]
    under = np.where(np.isnan(heights), AIR, WORLD)
    bar = np.where(heights <= places[:, 2] + OVER_TREAD, heights - FLUSH, -np.inf)
    for deck in near.tolist():
        tops = decks.tops(deck, places, times, STEP, max(over, OVER_TREAD * decks.movers[deck].is_tread))
        is_higher = tops > bar
        under[is_higher], heights[is_higher], bar[is_higher] = deck, tops[is_higher], tops[is_higher] + FLUSH
    return under, heights


def matrices_of(decks: Decks, deck: int, times: np.ndarray) -> np.ndarray:
    """(T, 4, 4) from the own space of a deck, or of the WORLD, to the world."""
    return np.tile(np.eye(4), (len(times), 1, 1)) if deck == WORLD else decks.movers[deck].at(times)


def undone(matrices: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The points that `moved` takes to these."""
    return np.linalg.solve(matrices[..., :3, :3] + REGULAR, (points - matrices[..., :3, 3])[..., None])[..., 0]


def _bridging(decks: Decks, last: int, following: int, places: np.ndarray, times: np.ndarray) -> int:
    """What one goes with between two supports: the last, unless it makes off."""
    if last in (AIR, following):
        return following
    before, after = (
        np.linalg.norm(np.diff(undone(matrices_of(decks, deck, times), places), axis=0), axis=1).sum()
        for deck in (last, following)
    )
    return last if before <= after + LEFT_BEHIND * np.ptp(times) else following
