"""Gives the locked crowds of a new Recording all that they had in their own: tracks, acts, journal and thoughts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .acting.actor import head_track
from .acts import NOTHING
from .grazing import Grazing
from .jit import Rows
from .journal import Journal
from .locks import Lock
from .recording import Problem, Recording
from .thoughts import Thoughts


def with_locked(recording: Recording, locks: Sequence[Lock]) -> Recording:
    """The result starts when the locked crowds do and has their origin, so that none of their numbers changes."""
    if not locks:
        return recording
    skipped, keys = locks[0].skipped, [lock.key for lock in locks]
    samples = max(skipped + len(recording.offsets), *(len(lock.recording.offsets) for lock in locks))
    names = [recording.crowds[key] for key in keys]
    problems = tuple(problem for problem in recording.problems if problem.crowd not in names)
    recording = _delayed(replace(recording, agents=recording.agents.copy(), problems=problems), skipped, samples)
    recording = _from_origin(recording, locks[0].recording.origin)
    for lock in locks:
        recording = _with(recording, lock)
    parties, is_free = recording.agents["party"], ~np.isin(recording.agents["crowd"], keys)
    parties[is_free & (parties > 0)] += parties[~is_free].max(initial=0)
    journal = recording.journal
    journal = replace(journal, changes=_by_agent(journal.changes), refusals=_by_agent(journal.refusals))
    acts, trips, thoughts = _by_agent(recording.acts), _by_agent(recording.trips), recording.thoughts.each(_by_agent)
    return replace(recording, acts=acts, trips=trips, journal=journal, thoughts=thoughts)


def _by_agent(table: Rows) -> Rows:
    return table[np.argsort(table["agent"], kind="stable")]


def _delayed(recording: Recording, skipped: int, samples: int) -> Recording:
    """With so many samples before its first, and so many in all."""
    if samples == len(recording.offsets):
        return recording
    spare, seconds = (skipped, samples - skipped - len(recording.offsets)), skipped / recording.rate
    agents, journal = recording.agents, recording.journal
    for edge in ("first", "last"):
        agents[edge][agents["last"] >= 0] += skipped
    agents["in_step"] += seconds
    unweighed = round(skipped / journal.stride), spare[1] // journal.stride + 1
    priorities = {number: _padded(track, unweighed) for number, track in journal.priorities.items()}
    changes, refusals = _later(journal.changes, skipped, "step"), _later(journal.refusals, skipped, "first", "last")
    return replace(
        recording,
        offsets=_padded(recording.offsets, spare),
        headings=_padded(recording.headings, spare),
        trips=_later(recording.trips, skipped, "first", "last"),
        acts=_later(recording.acts, seconds, "start", "end"),
        targets=_held(recording.targets, skipped, samples),
        problems=tuple(
            replace(problem, cases=tuple((agent, sample + skipped) for agent, sample in problem.cases))
            for problem in recording.problems
        ),
        journal=replace(journal, changes=changes, refusals=refusals, priorities=priorities),
        thoughts=recording.thoughts.each(lambda table: _later(table, skipped, "step")),
        grazing=(grazing := recording.grazing)
        and replace(grazing, start=grazing.start - seconds, entries=_later(grazing.entries, seconds, "time")),
    )


def _later(table: Rows, shift: float, *names: str) -> Rows:
    table = table.copy()
    for name in names:
        table[name] += shift
    return table


def _padded(track: np.ndarray, spare: tuple[int, int]) -> np.ndarray:
    return np.pad(track, (spare, *[(0, 0)] * (track.ndim - 1)), constant_values=np.nan)


def _held(targets: np.ndarray, skipped: int, samples: int) -> np.ndarray:
    """(K, samples, 3) with each at rest before and after its track."""
    if len(targets) == 0:
        return np.zeros((0, samples, 3), np.float32)
    return targets[:, np.clip(np.arange(samples) - skipped, 0, targets.shape[1] - 1)]


def _from_origin(recording: Recording, origin: np.ndarray) -> Recording:
    if not (shift := (recording.origin - origin).astype(np.float32)).any():
        return recording
    acts = recording.acts.copy()
    acts["point"] += shift
    offsets, targets = recording.offsets + shift, recording.targets + shift
    return replace(recording, origin=origin, offsets=offsets, acts=acts, targets=targets)


def _with(recording: Recording, lock: Lock) -> Recording:
    """Its columns are filled in place. The tables are left out of order."""
    old, rows = _from_origin(lock.recording, recording.origin), lock.rows
    moved = np.full(len(old.agents) + 1, NOTHING, np.int32)  # each old row's new one; the last is for NOTHING
    for key in (lock.key, *lock.fellows):
        moved[:-1][old.agents["crowd"] == key] = np.flatnonzero(recording.agents["crowd"] == key)
    own = moved[rows]
    if len(own) == 0:
        return recording
    columns, sources = slice(own[0], own[-1] + 1), slice(rows[0], rows[-1] + 1)
    for track, source in ((recording.offsets, old.offsets), (recording.headings, old.headings)):
        track[: len(source), columns], track[len(source) :, columns] = source[:, sources], np.nan
    recording.agents[own] = old.agents[rows]
    if len(old.neighbors):
        recording.neighbors[own] = moved[old.neighbors[rows]]
    problems = (_moved(one, lock, moved) for one in old.problems if one.crowd == old.crowds[lock.key])
    return replace(
        _with_acts(recording, old, _own(old.acts, old, lock.key, moved), moved),
        trips=np.concatenate([recording.trips, _own(old.trips, old, lock.key, moved)]),
        problems=(*recording.problems, *problems),
        journal=_with_journal(recording.journal, old, lock.key, moved),
        thoughts=_with_thoughts(recording.thoughts, old, lock.key, moved),
        grazing=_with_grazing(recording.grazing, old.grazing, lock.key),
    )


def _own(table: Rows, old: Recording, key: int, moved: np.ndarray) -> Rows:
    """A crowd's part of a table, for its new rows."""
    part = table[old.agents["crowd"][table["agent"]] == key]
    part["agent"] = moved[part["agent"]]
    return part


def _moved(problem: Problem, lock: Lock, moved: np.ndarray) -> Problem:
    cases = tuple((int(moved[agent]), sample) for agent, sample in problem.cases if moved[agent] != NOTHING)
    return replace(problem, crowd=lock.name, cases=cases)


def _with_acts(recording: Recording, old: Recording, acts: Rows, moved: np.ndarray) -> Recording:
    """One who looked at someone who is now simulated anew goes on looking where that head was."""
    cues, props = list(recording.cues), list(recording.props)
    cues += [cue for cue in (old.cues[index] for index in _named(acts, "cue")) if cue not in cues]
    _renumber(acts, "cue", [cues.index(old.cues[index]) for index in _named(acts, "cue")])
    shared, numbers = {prop.name: index for index, prop in enumerate(props) if not prop.is_copy}, []
    for prop in (old.props[index] for index in _named(acts, "prop")):
        numbers.append(len(props) if prop.is_copy else shared.get(prop.name, len(props)))
        props += [prop] * (numbers[-1] == len(props))
    _renumber(acts, "prop", numbers)
    tracks = [recording.targets, old.targets[_named(acts, "target")]]
    _renumber(acts, "target", len(tracks[0]) + np.arange(len(tracks[1])))
    is_left = (acts["partner"] != NOTHING) & (moved[acts["partner"]] == NOTHING)
    watched, which = np.unique(acts["partner"][is_left], return_inverse=True)
    acts["target"][is_left], acts["partner"] = sum(map(len, tracks)) + which, moved[acts["partner"]]
    tracks.append(np.array([head_track(old, row, np.arange(len(old.offsets))) for row in watched.tolist()]))
    targets = np.concatenate([_held(track, 0, len(recording.offsets)) for track in tracks])
    acts = np.concatenate([recording.acts, acts])
    return replace(recording, acts=acts, cues=tuple(cues), props=tuple(props), targets=targets)


def _named(acts: Rows, field: str) -> list[int]:
    """The indices that some acts have in a field, in order."""
    return np.unique(acts[field][acts[field] != NOTHING]).tolist()


def _renumber(acts: Rows, field: str, numbers: Sequence[int] | np.ndarray) -> None:
    """`numbers` take the places of `_named`."""
    is_set = acts[field] != NOTHING
    acts[field][is_set] = np.array(numbers, int)[np.searchsorted(_named(acts, field), acts[field][is_set])]


def _with_journal(journal: Journal, old: Recording, key: int, moved: np.ndarray) -> Journal:
    numbers = [number for number, outline in enumerate(old.journal.outlines) if outline.crowd == key]
    if not numbers:
        return journal
    shift = len(journal.outlines) - numbers[0]
    outlines = (
        replace(one, **{name: index + shift for name in ("parent", "controller") if (index := getattr(one, name)) >= 0})
        for one in old.journal.outlines[numbers[0] : numbers[-1] + 1]
    )
    changes, refusals = (
        np.concatenate([new, _later(_own(table, old, key, moved), shift, "machine")])
        for new, table in ((journal.changes, old.journal.changes), (journal.refusals, old.journal.refusals))
    )
    priorities = {
        number + shift: track[np.arange(0, len(track) * old.journal.stride, journal.stride) // old.journal.stride]
        for number, track in old.journal.priorities.items()
        if number in numbers
    }
    return Journal((*journal.outlines, *outlines), changes, refusals, journal.stride, journal.priorities | priorities)


def _with_grazing(grazing: Grazing | None, old: Grazing | None, key: int) -> Grazing | None:
    """The grass of the first frame is that of the herds that were simulated anew, if there are any."""
    if old is None or not (is_own := old.animals["crowd"] == key).any():
        return grazing
    grazing = grazing or replace(old, animals=old.animals[:0], entries=old.entries[:0])
    if grazing.lattice != old.lattice:
        return grazing
    own = old.entries[is_own[old.entries["animal"]]]
    own["animal"] = len(grazing.animals) + (np.cumsum(is_own) - 1)[own["animal"]]
    entries, animals = np.concatenate([grazing.entries, own]), np.concatenate([grazing.animals, old.animals[is_own]])
    return replace(grazing, animals=animals, entries=entries[np.argsort(entries["time"], kind="stable")])


def _with_thoughts(thoughts: Thoughts, old: Recording, key: int, moved: np.ndarray) -> Thoughts:
    if key not in old.thoughts.topics:
        return thoughts
    own = old.thoughts.each(lambda table: _own(table, old, key, moved))
    tables = np.concatenate([thoughts.thoughts, own.thoughts]), np.concatenate([thoughts.beliefs, own.beliefs])
    return Thoughts(thoughts.topics | {key: own.topics[key]}, *tables)
