"""Bends a stretch of each path aside. It goes by distance, so those who wait stay still. Seats and links stay put."""

import numpy as np

from ..recording import Recording
from .changes import Bend
from .excerpts import Excerpt, covered, samples_at
from .moving import PLACED_DEEDS

SHORTEST_EASE = 0.5  # m of path over which the whole shift is reached, so that one who shuffles is not flung aside


def bent(excerpt: Excerpt, is_chosen: np.ndarray, bend: Bend) -> tuple[Excerpt, np.ndarray]:
    """With (S, N) the samples that have moved. Their heights are yet to meet the floor."""
    recording = excerpt.recording
    gone, is_free = _distances(recording, bend.start, bend.end), _free(recording, bend) & is_chosen
    lengths = np.maximum(gone[-1] * np.float32(bend.ease / 2), np.float32(SHORTEST_EASE))
    behind = np.maximum.accumulate(np.where(is_free, 0, gone), axis=0)
    ahead = np.minimum.accumulate(np.where(is_free, gone[-1], gone)[::-1], axis=0)[::-1]
    (rising, rise), (falling, fall) = _eased((gone - behind) / lengths), _eased((ahead - gone) / lengths)
    weights, slopes = rising * falling, (rise * falling - rising * fall) / lengths
    shift = np.array(bend.shift, np.float32)
    offsets = recording.offsets + weights[..., None] * shift
    headings = np.nan_to_num(recording.headings)
    cosines, sines = np.cos(headings), np.sin(headings)
    along, aside = shift[0] * cosines + shift[1] * sines, shift[1] * cosines - shift[0] * sines
    turns = np.unwrap(np.arctan2(slopes * aside, 1 + slopes * along), axis=0).astype(np.float32)
    return excerpt.changed(offsets=offsets, headings=recording.headings + turns), weights > 0


def middles(recording: Recording, start: float, end: float) -> np.ndarray:
    """(N, 3) in world space: where each is halfway along its stretch."""
    gone, columns = _distances(recording, start, end), np.arange(len(recording.agents))
    samples = np.maximum((gone >= gone[-1] / 2).argmax(axis=0), samples_at(recording, columns, start))
    return recording.offsets[samples, columns] + recording.origin


def _distances(recording: Recording, start: float, end: float) -> np.ndarray:
    """(S, N) metres covered in plan since the start, which stop growing at the end."""
    places, gone = recording.offsets, np.zeros(recording.headings.shape, np.float32)
    first, last = _samples(recording, start, end)
    steps = np.diff(places[first : last + 1, :, :2], axis=0)
    gone[first + 1 : last + 1] = np.nan_to_num(np.hypot(steps[..., 0], steps[..., 1]))
    return np.cumsum(gone, axis=0)


def _samples(recording: Recording, start: float, end: float) -> list[int]:
    """The first and the last within a range."""
    first, last = np.ceil(start * recording.rate), np.floor(end * recording.rate)
    return np.clip([first, max(first, last)], 0, len(recording.offsets) - 1).astype(int).tolist()


def _free(recording: Recording, bend: Bend) -> np.ndarray:
    """(S, N). A walker is held by its links, and a flier by its perches."""
    shape, trips, rate = recording.headings.shape, recording.trips, recording.rate
    acts = recording.acts[np.isin(recording.acts["deed"], PLACED_DEEDS)]
    is_acting = covered(shape, acts["agent"], np.floor(acts["start"] * rate), np.ceil(acts["end"] * rate))
    is_on_trip = covered(shape, trips["agent"], trips["first"], trips["last"])
    return (is_on_trip == recording.agents["flies"]) & ~is_acting


def _eased(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From 0 to 1 with level ends, and its slope."""
    shares = np.clip(shares, 0, 1)
    return shares * shares * (3 - 2 * shares), 6 * shares * (1 - shares)
