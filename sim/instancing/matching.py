"""The people of one character as tracks of shared poses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..poses import Troop
from ..rigs.skeleton import Skeleton
from ..threads import share_out
from .dictionary import STRANGE, Dictionary, Samples, joined_samples
from .sections import Section, markers_of
from .shapes import bones_of, place_in_world, shapes_of
from .skinning import Bound
from .tolerance import Tolerance
from .tracks import HIDDEN, Track

LESSON_POSES, LESSON_PEOPLE = 4000, 6  # the least of each
THREAD_POSES = 500  # whose joints stay in the cache


class People(NamedTuple):
    """Those of a Troop."""

    rows: np.ndarray  # (A,) in the Recording
    ends: np.ndarray  # (A, 2): the first and last frame that each needs
    builds: np.ndarray  # (A,) steps
    is_edited: np.ndarray  # (A,): no dictionary has learned from them
    is_shown: np.ndarray  # (A, T)
    frames: np.ndarray  # (T,)
    origin: np.ndarray  # (3,) m, of the tracks


class Strange(NamedTuple):
    """Poses that are near no entry. A track names those of a frame by counting down from STRANGE."""

    frames: np.ndarray
    rows: np.ndarray  # of their people
    samples: Samples


class Matcher:
    def __init__(self, skeleton: Skeleton, bound_of: Callable[[Section], Bound], tolerance: Tolerance) -> None:
        self.skeleton, self._bound_of, self._tolerance = skeleton, bound_of, tolerance
        self.dictionaries: dict[Section, Dictionary] = {}
        self.tracks: dict[Section, Track] = defaultdict(Track)
        self._strange: dict[Section, list[Strange]] = defaultdict(list)
        self._counts: dict[Section, Counter[int]] = defaultdict(Counter)

    def shown(self, sections: tuple[Section, ...]) -> list[Section]:
        """Those that have flesh, each with a dictionary from now on."""
        for section in sections:
            if section not in self.dictionaries and len((bound := self._bound_of(section)).points):
                markers = markers_of(self.skeleton, section, bound, self._tolerance)
                self.dictionaries[section] = Dictionary(self.skeleton, markers, self._tolerance)
        return [section for section in sections if section in self.dictionaries]

    def learn(self, sections: tuple[Section, ...], samples: Samples) -> bool:
        """Whether there was much to learn."""
        bones = bones_of(self.skeleton, samples.rotations, np.zeros(3))
        dictionaries = [self.dictionaries[section] for section in self.shown(sections)]

        def teach(_: int, part: slice) -> int:
            return sum(one.learn(samples, shapes_of(one.markers, bones, samples.builds)) for one in dictionaries[part])

        return sum(share_out(teach, len(dictionaries), 1)) > self._tolerance.learned * len(samples.builds)

    def settle(self) -> None:
        dictionaries = list(self.dictionaries.values())
        share_out(lambda _, part: list(map(Dictionary.settle, dictionaries[part])), len(dictionaries), 1)

    def add(self, sections: tuple[Section, ...], people: People, troop: Troop) -> None:
        shape, shown = troop.facings.shape, self.shown(sections)
        found: dict[Section, tuple[np.ndarray, ...]] = {
            section: (np.empty((*shape, 3), np.float32), np.empty((*shape, 4), np.float32), np.empty(shape, np.int32))
            for section in shown
        }

        def match(_: int, part: slice) -> None:
            step = max(THREAD_POSES // shape[1], 1)
            for start in range(part.start, part.stop, step):
                self._match(found, people, troop, slice(start, min(start + step, part.stop)))

        share_out(match, shape[0], max(4 * THREAD_POSES // shape[1], 1))
        for section, (places, turns, entries) in found.items():
            entries[~people.is_shown] = HIDDEN
            self._set_apart(section, entries, people, troop)
            self.tracks[section].add(people.rows, people.ends, troop.sizes, people.frames[0], places, turns, entries)

    def strange(self, section: Section) -> Strange | None:
        """In order of frame."""
        if not self._strange[section]:
            return None
        frames, rows, samples = zip(*self._strange[section], strict=True)
        order = np.argsort(whole := np.concatenate(frames), kind="stable")
        return Strange(whole[order], np.concatenate(rows)[order], joined_samples(samples).only(order))

    def _match(self, found: dict[Section, tuple[np.ndarray, ...]], people: People, troop: Troop, part: slice) -> None:
        rotations, length = troop.rotations[part], len(people.frames)
        bones = bones_of(self.skeleton, rotations.reshape(-1, *rotations.shape[2:]), troop.shifts[part].reshape(-1, 3))
        builds, is_strict = np.repeat(people.builds[part], length), np.repeat(people.is_edited[part], length)
        for section, (places, turned, entries) in found.items():
            dictionary = self.dictionaries[section]
            shapes = shapes_of(dictionary.markers, bones, builds)
            entries[part] = dictionary.find(shapes, is_strict).reshape(-1, length)
            stands = troop.places[part] - people.origin, troop.facings[part], troop.sizes[part]
            place_in_world(shapes, *stands, places[part], turned[part])

    def _set_apart(self, section: Section, entries: np.ndarray, people: People, troop: Troop) -> None:
        members, moments = np.nonzero(entries == STRANGE)
        if len(members):
            frames, counts, ranks = people.frames[moments], self._counts[section], []
            for frame in frames.tolist():
                ranks.append(counts[frame])
                counts[frame] += 1
            entries[members, moments] = STRANGE - np.array(ranks)
            self._strange[section].append(
                Strange(
                    frames, people.rows[members], Samples(troop.rotations[members, moments], people.builds[members])
                )
            )


def lessons(doings: np.ndarray, looks: np.ndarray, lengths: np.ndarray) -> Iterator[Iterator[np.ndarray]]:
    """For each kind of doing, its people a few at a time in a random order."""
    order = np.lexsort((looks, doings))

    def of_kind(members: np.ndarray) -> Iterator[np.ndarray]:
        ends, start = np.cumsum(np.r_[0, lengths[members]]), 0
        while start < len(members):
            stop = max(int(np.searchsorted(ends, ends[start] + LESSON_POSES)), start + LESSON_PEOPLE)
            yield members[start:stop]
            start = stop

    return map(of_kind, np.split(order, np.flatnonzero(np.diff(doings[order])) + 1))
