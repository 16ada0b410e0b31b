"""Each crowd's slots at each object. They are found when they are first asked for."""

import dataclasses

import numpy as np

from ...directions import Purpose, Thing
from ...floor.arrays import owners_of, spans
from ...floor.cells import NONE
from ...recording import Problem, Recording
from ..driver import Driver, World
from ..handles import prop_claims
from ..slots import Slots
from ..targets import Sort, parts_of
from .finding import LINED, NOUNS, REMEDIES, find_slots, purposes_of
from .queues import Queues

ANY = len(Purpose)  # in place of a Purpose: whatever each object is


class Shelf:
    """One crowd's slots, by Purpose and thing. Of a line, only the head is listed."""

    def __init__(self, things: int) -> None:
        self.firsts = np.zeros((ANY, things), np.int64)  # in `numbers`
        self.counts = np.full((ANY, things), NONE)  # NONE until they are found
        self.purposes = np.full(things, NONE)  # for ANY
        self.numbers = np.zeros(0, np.int64)


class Catalog(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._shelves: dict[int, Shelf] = {}
        self._last: dict[tuple[int, int, float], tuple[np.ndarray, np.ndarray]] = {}
        self._moved: dict[int, Thing] = {}
        self.widest = 0.0  # m, of the props that have been handled so far

    def relocate(self, number: int, thing: Thing) -> None:
        """A prop has been put somewhere new, so its slots are found again."""
        self._moved[number] = thing
        self._last = {key: found for key, found in self._last.items() if key[1] not in (Purpose.PROP, ANY)}
        for shelf in self._shelves.values():
            shelf.counts[Purpose.PROP, number] = NONE

    def slots_at(self, crowd: int, purpose: int, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The slots of some distinct targets, and for each slot the index of its target."""
        if len(targets) > 1:
            return self._slots_at(crowd, purpose, targets)
        if (key := (crowd, purpose, float(targets[0]))) not in self._last:
            self._last[key] = self._slots_at(crowd, purpose, targets)
        return self._last[key]

    def things_of(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The things in some targets, and for each the index of its target."""
        sorts, indices = parts_of(targets)
        single, several = np.flatnonzero(sorts == Sort.THING), np.flatnonzero(sorts == Sort.GROUP)
        groups = [self.world.targets.groups[index] for index in indices[several]]
        labels = np.r_[single, np.repeat(several, [len(group) for group in groups])]
        return np.concatenate([indices[single], *groups]), labels

    def finish(self, recording: Recording, columns: np.ndarray) -> Recording:
        problems = [
            self._problem(crowd, purpose, things)
            for crowd, shelf in sorted(self._shelves.items())
            for purpose in Purpose
            if len(things := np.flatnonzero(shelf.counts[purpose] == 0))
        ]
        return dataclasses.replace(recording, problems=(*recording.problems, *problems))

    def _problem(self, crowd: int, purpose: Purpose, things: np.ndarray) -> Problem:
        name, others = self.world.cast.crowds[crowd], len(things) - 1
        who = f'"{self.world.targets.things[things[0]].name}" {f"and {others:,} more have" if others else "has"}'
        message = f'{who} no {NOUNS[purpose]} that people of "{name}" can get to: {REMEDIES[purpose]}'
        place = tuple(self.world.targets.things[things[0]].track[0].tolist())
        return Problem(name, "NO_WAY", len(things), message, place=place)

    def _slots_at(self, crowd: int, purpose: int, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        things, labels = self.things_of(targets)
        if crowd not in self._shelves:
            self._shelves[crowd] = Shelf(len(self.world.targets.things))
        shelf, footing = self._shelves[crowd], self.world.footing_of(crowd)
        if purpose == ANY and len(new := np.unique(things[shelf.purposes[things] == NONE])):
            shelf.purposes[new] = purposes_of([self.world.targets.things[thing] for thing in new], footing.at_first)
        purposes = shelf.purposes[things] if purpose == ANY else np.full(len(things), purpose)
        is_new = shelf.counts[purposes, things] == NONE
        for one in sorted(set(purposes[is_new].tolist())):
            self._find(crowd, Purpose(one), np.unique(things[is_new & (purposes == one)]))
        counts = shelf.counts[purposes, things]
        return shelf.numbers[spans(shelf.firsts[purposes, things], counts)], labels[owners_of(counts)]

    def _find(self, crowd: int, purpose: Purpose, things: np.ndarray) -> None:
        shelf, now, slots = self._shelves[crowd], self.world.footing_of(crowd), self.world.part(Slots)
        is_put = purpose is Purpose.PROP and not self._moved.keys().isdisjoint(things.tolist())
        footing, known_slots = now if is_put else now.at_first, len(slots.rows)
        if purpose in LINED:
            numbers = self.world.part(Queues).heads_at(things, purpose, footing)
        else:
            known, moved = self.world.targets.things, self._moved if purpose is Purpose.PROP else {}
            rows = find_slots([moved.get(thing, known[thing]) for thing in things], purpose, footing, self.widest)
            rows["thing"] = things[rows["unit"]]
            if purpose is Purpose.PROP:
                rows["claim"] = prop_claims(rows["thing"])
            numbers = slots.add(rows)
        if footing is not now:
            slots.carry(np.arange(known_slots, len(slots.rows)), now.moves_of(slots.rows["cell"][known_slots:]))
        firsts, ends = (np.searchsorted(slots.rows["thing"][numbers], things, side) for side in ("left", "right"))
        shelf.firsts[purpose, things], shelf.counts[purpose, things] = len(shelf.numbers) + firsts, ends - firsts
        shelf.numbers = np.r_[shelf.numbers, numbers]
