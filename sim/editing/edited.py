"""A Recording with its edits: in parts, for the viewport, and as one Recording, for bakes and exports."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..draws import bits
from ..inspection.picking import Bodies, bodies_at
from ..recording import Recording
from .changes import Deal, Duplicate, Dye, Edit, Wear, Wish
from .excerpts import NEVER, ROLE, Excerpt, nobody
from .merging import merged


class Report(NamedTuple):
    edit: Edit
    gone: int  # of its people, how many are no longer in the simulation
    sources: np.ndarray  # the rows of those that it found
    rows: np.ndarray  # the same, or those of their duplicates
    notes: tuple[str, ...] = ()
    before: Excerpt | None = None  # its people as it found them, if it changes more than their outfits
    after: Excerpt | None = None


class Costume(NamedTuple):
    source: int  # the row, in the simulation, of the person that this is or is a duplicate of
    deal: int = 0  # with 0, its own
    wishes: tuple[Wish, ...] = ()


@dataclass(frozen=True, eq=False)
class Troupe:
    """Some of those who are shown. Any others of its Recording never appear."""

    recording: Recording
    rows: np.ndarray  # of its first agents, in the edited Recording
    _latest: dict[float, Bodies] = field(default_factory=dict)

    def bodies_at(self, time: float) -> Bodies:
        if time not in self._latest:
            self._latest.clear()
            self._latest[time] = bodies_at(self.recording, time)
        return self._latest[time]


@dataclass(frozen=True, eq=False)
class Edited:
    simulated: Recording
    is_plain: np.ndarray  # (simulated,) nothing has changed but its outfit
    latest: Sequence[Excerpt]  # of all others who are not hidden
    troupes: Sequence[Troupe]  # the plain, and then those
    identities: np.ndarray  # (rows,) codes. The duplicates follow the simulated, with gaps where there were others
    appears: np.ndarray  # (rows,)
    reports: Sequence[Report]  # for each edit

    def bodies_at(self, time: float) -> Bodies:
        parts = [(troupe.rows, troupe.bodies_at(time)) for troupe in self.troupes]
        return Bodies(
            *map(np.concatenate, zip(*(one._replace(rows=rows[one.rows]) for rows, one in parts), strict=True))
        )

    def home_of(self, row: int) -> tuple[Recording, int]:
        """A Recording that has a simulated person as edited, and their row in it."""
        for one in self.latest:
            if len(slots := np.flatnonzero(one.roles["row"] == row)):
                return one.recording, int(slots[0])
        return self.simulated, row

    @cached_property
    def roles(self) -> np.ndarray:
        """Of those who are not plain."""
        return np.concatenate([np.zeros(0, ROLE), *(one.roles for one in self.latest)])

    @cached_property
    def agents(self) -> np.ndarray:
        """Those of `shown`, without the cost of its tracks."""
        agents = np.r_[self.simulated.agents, nobody(self.simulated).repeat(len(self.appears) - len(self.is_plain))]
        for one in self.latest:
            agents[one.roles["row"]] = one.recording.agents[: len(one)]
        agents["first"][~self.appears], agents["last"][~self.appears] = 0, NEVER
        return agents

    @cached_property
    def roll(self) -> Recording:
        """For counting lives: it has the edited agents, but not their tracks."""
        return replace(self.simulated, agents=self.agents)

    @cached_property
    def posed(self) -> Recording:
        """What poses are made from. After the people come the ghosts, who must not be delivered."""
        if self.is_plain.all() and len(self.appears) == len(self.is_plain):
            return self.simulated
        return merged(self.simulated, self.is_plain, self.latest, len(self.appears))

    @cached_property
    def shown(self) -> Recording:
        """The same with no ghosts, for all that needs no partners."""
        posed, count = self.posed, len(self.appears)
        if len(posed.agents) <= count:
            return posed
        tracks = {"offsets": posed.offsets[:, :count], "headings": posed.headings[:, :count]}
        acts, trips = (table[table["agent"] < count] for table in (posed.acts, posed.trips))
        return replace(posed, agents=posed.agents[:count], acts=acts, trips=trips, **tracks)  # type: ignore[arg-type]

    @cached_property
    def signatures(self) -> np.ndarray:
        """(rows,) uint64: 0, or a hash of all the edits that have a bearing on each."""
        signatures = np.zeros(len(self.appears), np.uint64)
        for edit, _, sources, rows, *_ in self.reports:
            digest = hashlib.blake2b(repr((edit.people, edit.change)).encode(), digest_size=7).digest()
            signatures[rows] = bits(signatures[sources].view(np.int64), int.from_bytes(digest))
        return signatures

    @cached_property
    def costumes(self) -> dict[int, Costume]:
        """By row, for all whose outfits may not be as they were dealt."""
        rows, count = self.roles["row"], len(self.is_plain)
        rows = rows[rows < count]
        recast = rows[self.agents["character"][rows] != self.simulated.agents["character"][rows]]
        costumes = {row: Costume(row) for row in recast.tolist()}
        for report in self.reports:
            if isinstance(change := report.edit.change, Duplicate | Deal | Dye | Wear):
                for source, row in zip(report.sources.tolist(), report.rows.tolist(), strict=True):
                    costumes[row] = _dressed(costumes.get(source, Costume(source)), change)
        return costumes


def _dressed(costume: Costume, change: Duplicate | Deal | Wish) -> Costume:
    if isinstance(change, Deal):
        return Costume(costume.source, change.number)
    return costume if isinstance(change, Duplicate) else costume._replace(wishes=(*costume.wishes, change))
