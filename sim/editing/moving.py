"""Moves and turns whole paths, with the seats and props on them."""

import numpy as np

from ..acts import Deed
from ..recording import Recording
from .changes import Move
from .excerpts import Excerpt, samples_at

PLACED_DEEDS = (Deed.REACH, Deed.TAKE, Deed.PUT, Deed.SIT, Deed.PAIR, Deed.FALL)  # what is looked at stays put
IN_REACH = 0.05  # m by which a partner may be out of place, and still be met


def moved(excerpt: Excerpt, is_chosen: np.ndarray, move: Move) -> Excerpt:
    """`is_chosen` is true of all its people, and of the ghosts of those people. Heights are yet to meet the floor."""
    recording, columns = excerpt.recording, np.arange(len(is_chosen))
    if move.pivot is None:
        pivots = plan_of(recording.offsets[samples_at(recording, columns, move.time), columns])
    else:
        pivots = plan_of(np.array([move.pivot]) - recording.origin)
    angles = move.angle * is_chosen
    turns = np.exp(1j * angles)
    shifts, rises = pivots * (1 - turns) + complex(*move.shift[:2]) * is_chosen, move.shift[2] * is_chosen
    acts = recording.acts.copy()
    placed = np.flatnonzero(np.isin(acts["deed"], PLACED_DEEDS))
    own = acts["agent"][placed]
    acts["point"][placed] = _carried(acts["point"][placed], turns[own], shifts[own], rises[own])
    acts["facing"][placed] += angles[own]
    offsets = _carried(recording.offsets, turns, shifts, rises)
    after = excerpt.changed(offsets=offsets, headings=recording.headings + angles.astype(np.float32), acts=acts)
    is_parted = acts["deed"] == Deed.PAIR
    pairs = acts[is_parted]
    is_parted[is_parted] = ~(np.abs(_partners(after.recording, pairs) - _partners(recording, pairs)) < IN_REACH)
    return after.changed(acts=acts[~is_parted]).parted()


def plan_of(points: np.ndarray) -> np.ndarray:
    """Points (..., 3) from above, as x + y * 1j."""
    return points[..., 0] + 1j * points[..., 1]


def _carried(points: np.ndarray, turns: np.ndarray, shifts: np.ndarray, rises: np.ndarray) -> np.ndarray:
    """Points (..., N, 3), each of the N in its own way."""
    cosines, sines, east, north, up = np.array([turns.real, turns.imag, shifts.real, shifts.imag, rises], np.float32)
    x, y, carried = points[..., 0], points[..., 1], np.empty_like(points)
    carried[..., 0], carried[..., 1] = cosines * x - sines * y + east, sines * x + cosines * y + north
    carried[..., 2] = points[..., 2] + up
    return carried


def _partners(recording: Recording, pairs: np.ndarray) -> np.ndarray:
    """Where the partner in each paired act is, as its agent sees it."""
    own, other, times = pairs["agent"], pairs["partner"], (pairs["start"] + pairs["end"]) / 2
    samples = samples_at(recording, own, times)
    spans = recording.offsets[samples_at(recording, other, times), other] - recording.offsets[samples, own]
    return plan_of(spans) * np.exp(-1j * recording.headings[samples, own])
