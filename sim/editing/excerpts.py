"""Some people as a Recording of their own, with a ghost of each partner, so that they depend on nobody outside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..acts import NOTHING, Deed
from ..journal import Journal
from ..recording import Recording
from ..thoughts import Thoughts

SEEN_DEEDS = (Deed.SIT, Deed.FALL)  # those that say where a partner's head is
NEVER = -1  # in place of a sample

ROLE = np.dtype(
    [
        ("row", np.int64),  # in the edited Recording
        ("has_own_props", np.bool_),  # it no longer handles props when and where others expect it to
        ("is_unchecked", np.bool_),  # it has been moved while its floor was not built
        ("no_floor", np.int32),  # the first sample at which it has none, or NEVER
        ("in_wall", np.int32),  # the first at which it is inside something, or NEVER
    ]
)


@dataclass(frozen=True, eq=False)
class Excerpt:
    recording: Recording  # the people, and then the ghosts, who keep the identities of those that they stand for
    roles: np.ndarray  # (people,) ROLE

    def __len__(self) -> int:
        return len(self.roles)

    def changed(self, **fields: object) -> "Excerpt":
        return Excerpt(replace(self.recording, **fields), self.roles)  # type: ignore[arg-type]

    def parted(self) -> "Excerpt":
        roles = self.roles.copy()
        roles["has_own_props"] = True
        return Excerpt(self.recording, roles)


def whole(recording: Recording) -> Excerpt:
    roles = np.zeros(len(recording.agents), ROLE)
    roles["row"], roles["no_floor"], roles["in_wall"] = np.arange(len(roles)), NEVER, NEVER
    return Excerpt(recording, roles)


def taken(source: Excerpt, slots: np.ndarray) -> Excerpt:
    """Some of its people. It takes time by their number, and not by the source's."""
    recording = source.recording
    acts = part_of(recording.acts, slots)
    has_partner, has_target = acts["partner"] != NOTHING, acts["target"] != NOTHING
    partners, ghosts = np.unique(acts["partner"][has_partner], return_inverse=True)
    targets, acts["target"][has_target] = np.unique(acts["target"][has_target], return_inverse=True)
    acts["partner"][has_partner] = len(slots) + ghosts
    columns = np.r_[slots, partners]
    own = replace(
        recording,
        offsets=recording.offsets.take(columns, axis=1),
        headings=recording.headings.take(columns, axis=1),
        agents=recording.agents[columns],
        trips=part_of(recording.trips, columns),
        acts=np.concatenate([acts, ghost_acts(recording, partners, len(slots), SEEN_DEEDS)]),
        targets=recording.targets[targets].reshape(len(targets), len(recording.offsets), 3),
        neighbors=np.zeros((0, 0), np.int32),
        journal=Journal(recording.journal.outlines, part_of(recording.journal.changes, slots)),
        thoughts=recording.thoughts.each(lambda table: part_of(table, slots)),
    )
    return Excerpt(own, source.roles[slots])


def joined(excerpts: Sequence[Excerpt]) -> Excerpt:
    """The people of all, in order, and then all their ghosts."""
    if len(excerpts) == 1:
        return excerpts[0]
    counts = np.array([(len(one), len(one.recording.agents) - len(one)) for one in excerpts])
    firsts = (np.cumsum(counts.T) - counts.T.ravel()).reshape(2, -1).T
    columns = [
        np.r_[first + np.arange(count), ghost + np.arange(ghosts)]
        for (first, ghost), (count, ghosts) in zip(firsts, counts, strict=True)
    ]
    recording = assembled([one.recording for one in excerpts], columns, int(counts.sum()))
    return Excerpt(recording, np.concatenate([one.roles for one in excerpts]))


def assembled(parts: Sequence[Recording], columns: Sequence[np.ndarray | slice], count: int) -> Recording:
    """Each part's agents in given columns, over those of earlier parts. Columns that none fills never appear."""
    first, samples = parts[0], len(parts[0].offsets)
    offsets, headings = np.empty((samples, count, 3), np.float32), np.empty((samples, count), np.float32)
    agents, is_filled, numbers = np.zeros(count, first.agents.dtype), np.zeros(count, bool), np.arange(count)
    acts, trips, changes, thoughts, beliefs, targets = [], [], [], [], [], 0
    for part, own in zip(parts, columns, strict=True):
        offsets[:, own], headings[:, own], agents[own], is_filled[own] = part.offsets, part.headings, part.agents, True
        acts.append(_renumbered(part.acts, numbers[own]))
        trips.append(_renumbered(part.trips, numbers[own]))
        changes.append(_renumbered(part.journal.changes, numbers[own]))
        thoughts.append(_renumbered(part.thoughts.thoughts, numbers[own]))
        beliefs.append(_renumbered(part.thoughts.beliefs, numbers[own]))
        has_partner = part.acts["partner"] != NOTHING
        acts[-1]["partner"][has_partner] = numbers[own][part.acts["partner"][has_partner]]
        acts[-1]["target"][part.acts["target"] != NOTHING] += targets
        targets += len(part.targets)
    offsets[:, ~is_filled], headings[:, ~is_filled], agents[~is_filled] = np.nan, np.nan, nobody(first)
    return replace(
        first,
        offsets=offsets,
        headings=headings,
        agents=agents,
        trips=by_agent(trips),
        acts=by_agent(acts),
        targets=np.concatenate([part.targets.reshape(-1, samples, 3) for part in parts]),
        neighbors=np.zeros((0, 0), np.int32),
        journal=Journal(first.journal.outlines, by_agent(changes)),
        thoughts=Thoughts(first.thoughts.topics, by_agent(thoughts), by_agent(beliefs)),
    )


def nobody(recording: Recording) -> np.ndarray:
    """An agent for a row that is not used. Its crowd and character are real, and its identity is not."""
    agent = recording.agents[:1].copy()
    agent["ordinal"], agent["first"], agent["last"] = NOTHING, 0, NEVER
    return agent


def part_of(table: np.ndarray, agents: np.ndarray) -> np.ndarray:
    """A copy of some agents' acts, trips, changes or thoughts, with the agents numbered from 0."""
    keys = np.ascontiguousarray(table["agent"])
    starts = np.searchsorted(keys, agents.astype(keys.dtype))
    counts = np.searchsorted(keys, agents.astype(keys.dtype), "right") - starts
    part = table[np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())]
    part["agent"] = np.repeat(np.arange(len(agents)), counts)
    return part


def ghost_acts(recording: Recording, agents: np.ndarray, first: int, deeds: Sequence[Deed]) -> np.ndarray:
    """For ghosts of some agents, who are numbered from `first`."""
    acts = part_of(recording.acts, agents)
    acts = acts[np.isin(acts["deed"], deeds)]
    acts["agent"] += first
    acts["partner"] = acts["target"] = NOTHING
    return acts


def by_agent(tables: Sequence[np.ndarray]) -> np.ndarray:
    table = np.concatenate(tables)
    return table[np.argsort(table["agent"], kind="stable")]


def samples_at(recording: Recording, columns: np.ndarray, times: np.ndarray | float) -> np.ndarray:
    """The nearest within each one's life."""
    first, last = recording.agents["first"][columns], recording.agents["last"][columns]
    return np.clip(np.rint(np.multiply(times, recording.rate)), first, np.maximum(first, last)).astype(int)


def covered(shape: tuple[int, ...], columns: np.ndarray, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """(S, N) whether a sample is in one of some spans, which include both their ends."""
    edges = np.zeros((shape[0] + 1, shape[1]), np.int16)
    np.add.at(edges, (np.clip(firsts, 0, shape[0]).astype(int), columns), 1)
    np.add.at(edges, (np.clip(lasts + 1, 0, shape[0]).astype(int), columns), -1)
    return np.cumsum(edges[:-1], axis=0, dtype=np.int16) > 0


def _renumbered(table: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    table = table.copy()
    table["agent"] = numbers[table["agent"]]
    return table
