"""Plays lives later, earlier, faster or slower. Steps are planned afresh from the new track, so no foot slides."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..acts import Deed
from ..recording import SLACK, Recording
from .changes import Retime
from .excerpts import NEVER, Excerpt

EASE = 0.3  # s on each side of the instant at which one who waits sets off, or one who is done stops
LASTING_DEEDS = (Deed.TAKE, Deed.PUT, Deed.FALL)  # they matter though they were over before the shot


class Clocks(NamedTuple):
    """Of each agent, in samples."""

    births: np.ndarray
    delays: np.ndarray
    speeds: np.ndarray
    waits: np.ndarray  # it was there from the first frame and is now late, so it stands there until its time
    stays: np.ndarray  # it was there to the last frame and is now early

    def new(self, samples: np.ndarray, columns: Any = slice(None)) -> np.ndarray:
        births = self.births[columns]
        return births + self.delays[columns] + (samples - births) / self.speeds[columns]


def retimed(excerpt: Excerpt, is_chosen: np.ndarray, retime: Retime) -> Excerpt:
    recording, end = excerpt.recording, len(excerpt.recording.offsets) - 1
    clocks, agents = _clocks(recording, is_chosen, retime), recording.agents.copy()
    firsts = np.where(clocks.waits, 0, np.maximum(np.ceil(clocks.new(agents["first"]) - SLACK), 0))
    lasts = np.where(clocks.stays, end, np.minimum(np.floor(clocks.new(agents["last"]) + SLACK), end))
    firsts[len(excerpt) :], lasts[len(excerpt) :] = 0, end  # a ghost can always be looked at
    agents["first"], agents["last"] = np.where(firsts <= lasts, [firsts, lasts], [[0], [NEVER]])
    agents["cadence"] *= clocks.speeds
    agents["in_step"] = clocks.new(agents["in_step"].T * recording.rate).T / recording.rate
    offsets, headings = _resampled(recording, clocks)
    is_absent = (np.arange(end + 1)[:, None] < agents["first"]) | (np.arange(end + 1)[:, None] > agents["last"])
    offsets[is_absent], headings[is_absent] = np.nan, np.nan
    tables = {
        "acts": _acts(recording, clocks, agents),
        "trips": _trips(recording, clocks, agents),
        "journal": replace(recording.journal, changes=_noted(recording.journal.changes, clocks, end)),
        "thoughts": recording.thoughts.each(lambda table: _noted(table, clocks, end)),
    }
    return excerpt.changed(agents=agents, offsets=offsets, headings=headings, **tables).parted()


def _noted(table: np.ndarray, clocks: Clocks, end: int) -> np.ndarray:
    """Rows that each hold from a step on."""
    table, steps = table.copy(), np.ceil(clocks.new(table["step"], table["agent"]) - SLACK)
    table["step"] = np.maximum(steps, 0) * ~(clocks.waits[table["agent"]] & (table["step"] <= 0))
    return table[table["step"] <= end]


def _clocks(recording: Recording, is_chosen: np.ndarray, retime: Retime) -> Clocks:
    """Nobody waits in the air."""
    agents, trips, end = recording.agents, recording.trips, len(recording.offsets) - 1
    delays, speeds = retime.delay * recording.rate * is_chosen, np.where(is_chosen, retime.speed, 1.0)
    waits = (agents["first"] == 0) & (delays > 0)
    stays = (agents["last"] == end) & (delays + (end - agents["first"]) * (1 / speeds - 1) < 0)
    waits[trips["agent"][trips["first"] <= 0]], stays[trips["agent"][trips["last"] > end]] = False, False
    return Clocks(agents["first"].astype(float), delays, speeds, waits, stays)


def _resampled(recording: Recording, clocks: Clocks) -> tuple[np.ndarray, np.ndarray]:
    first, last = recording.agents["first"], np.maximum(recording.agents["first"], recording.agents["last"])
    old = first + (np.arange(len(recording.offsets))[:, None] - first - clocks.delays) * clocks.speeds
    widths = EASE * recording.rate * clocks.speeds
    starting, stopping = np.clip(first - old[0], 0, widths), np.clip(old[-1] - last, 0, widths)
    old += _rounding(old - first, starting * clocks.waits) - _rounding(last - old, stopping * clocks.stays)
    old = np.clip(old, first, last)
    before, columns = old.astype(int), np.arange(len(first))
    after, shares = np.minimum(before + 1, last), (old - before).astype(np.float32)
    offsets, headings = recording.offsets[before, columns], recording.headings[before, columns]
    offsets += shares[..., None] * (recording.offsets[after, columns] - offsets)
    return offsets, headings + shares * (recording.headings[after, columns] - headings)


def _rounding(values: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """What to add to values so that they level off at 0, from `widths` above it."""
    inside = np.clip(widths - values, 0, 2 * widths)
    return inside**2 / np.maximum(4 * widths, SLACK)


def _acts(recording: Recording, clocks: Clocks, agents: np.ndarray) -> np.ndarray:
    acts, rate, old = recording.acts.copy(), recording.rate, recording.acts
    own = acts["agent"]
    for name in ("start", "end"):
        is_held = clocks.waits[own] & (old[name] <= 0)
        acts[name] = np.where(is_held, old[name], clocks.new(old[name] * float(rate), own) / rate)
    is_open = (old["end"] * rate > recording.agents["last"][own] - 0.5) & ~np.isin(old["deed"], (Deed.TAKE, Deed.PUT))
    acts["end"] = np.where(is_open, np.maximum(acts["end"], agents["last"][own] / rate), acts["end"])
    is_parted = np.abs(clocks.new(old["start"] * rate, old["partner"]) - clocks.new(old["start"] * rate, own)) > 0.5
    is_kept = (acts["start"] * rate <= agents["last"][own]) & ~(is_parted & (old["deed"] == Deed.PAIR))
    return acts[is_kept & ((acts["end"] > 0) | np.isin(old["deed"], LASTING_DEEDS))]


def _trips(recording: Recording, clocks: Clocks, agents: np.ndarray) -> np.ndarray:
    """As in a simulation, one that is under way when a life begins starts there."""
    trips = recording.trips.copy()
    lives, old = agents[trips["agent"]], recording.agents[trips["agent"]]
    firsts, lasts = (np.rint(clocks.new(trips[name], trips["agent"])) for name in ("first", "last"))
    firsts = np.where(trips["first"] <= old["first"], lives["first"], np.maximum(firsts, lives["first"]))
    is_kept = (lasts > lives["first"]) & (firsts <= lives["last"])
    lasts = np.maximum(lasts, np.where(trips["last"] > old["last"], lives["last"], firsts) + 1)
    trips["first"], trips["last"] = firsts, lasts
    return trips[is_kept]
