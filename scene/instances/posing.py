"""The instanced people of one character, posed in batches and matched to what their dictionaries have learned."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...sim.casting.outfits import deal_builds
from ...sim.characters import Character
from ...sim.instancing.dictionary import Samples, joined_samples
from ...sim.instancing.kinds import Kinds, kinds_of
from ...sim.instancing.matching import Matcher, People, lessons
from ...sim.instancing.sections import Section, cut
from ...sim.instancing.tolerance import Tolerance
from ...sim.instancing.tracks import HIDDEN, Track, batches
from ...sim.poses import Carried, Troop, pose_agents
from ...sim.recording import Recording
from ..read.cast import build_of
from ..write.baked import BLUR_FRAMES, Lives, lives_in
from ..write.company import Company

SIZES = 1, 1.3  # of a body, between which the error is as set. Beyond them it is in proportion


class Handed(NamedTuple):
    """A prop that one person has, and that others may have at other times."""

    row: int
    carried: Carried  # on the frames of the person's life


class Posing:
    """Dictionaries learn from the whole shot as it was simulated, so no edit or slice changes them."""

    def __init__(self, company: Company) -> None:
        self.company, self.simulated = company, company.edited.simulated if company.edited else company.recording
        self.learners = lives_in(company.scene, self.simulated, company.first_frame)
        self.learner_kinds = kinds_of(self.simulated)
        self.kinds = self.learner_kinds if company.recording is self.simulated else kinds_of(company.recording)
        self.is_edited = np.full(len(company.recording.agents), company.edited is not None)
        if company.edited:
            self.is_edited[: len(self.simulated.agents)] = ~company.edited.is_plain
        self.props: dict[tuple[bool, str], Track] = defaultdict(Track)  # by whether it is built in, and its name
        self.handed: list[Handed] = []

    def tolerance_of(self, character: Character, key: int, error: float) -> Tolerance:
        heights = self.simulated.agents["height"][self.simulated.agents["character"] == key]
        size = np.clip(heights.max(initial=0) / character.skeleton.height, *SIZES)
        return Tolerance(error / float(size), len(heights))

    def teach(self, matcher: Matcher, character: Character, key: int) -> Iterator[None]:
        agents, kinds = self.simulated.agents, self.learner_kinds
        rows, firsts, lasts = (one[agents["character"][self.learners.rows] == key] for one in self.learners)
        crowds, which = np.unique(agents["crowd"][rows], return_inverse=True)
        ranges = np.reshape([build_of(self.company.scene, crowd, key) for crowd in crowds.tolist()], (-1, 2))
        builds, groups = deal_builds(agents["look"][rows], *ranges[which].T), self._groups(self.simulated, kinds, rows)
        for course in lessons(kinds.doings[rows], agents["look"][rows], lasts - firsts + 1):
            for lesson in course:
                parts = []
                for members, frames in batches(firsts[lesson], lasts[lesson], groups[lesson]):
                    members = lesson[members]
                    troop = self._pose(character, self.simulated, rows[members], frames)
                    is_in = (frames >= firsts[members, None]) & (frames <= lasts[members, None])
                    parts.append(Samples(troop.rotations[is_in], np.repeat(builds[members], is_in.sum(axis=1))))
                yield
                if not matcher.learn(_cut(character, kinds, rows[lesson[0]]), joined_samples(parts)):
                    break
        matcher.settle()

    def match(self, matcher: Matcher, character: Character, lives: Lives, builds: np.ndarray) -> Iterator[int]:
        """Yields the number of people in each batch."""
        company, recording = self.company, self.company.recording
        firsts, lasts = lives.firsts - BLUR_FRAMES, lives.lasts + BLUR_FRAMES
        comes, goes = lives.firsts > company.span[0], lives.lasts < company.span[1]
        for members, frames in batches(firsts, lasts, self._groups(recording, self.kinds, lives.rows)):
            rows, ends = lives.rows[members], np.c_[firsts[members], lasts[members]]
            is_shown = (frames >= ends[:, :1] + comes[members, None]) & (frames <= ends[:, 1:] - goes[members, None])
            people = People(rows, ends, builds[members], self.is_edited[rows], is_shown, frames, recording.origin)
            troop = self._pose(character, recording, rows, frames)
            matcher.add(_cut(character, self.kinds, rows[0]), people, troop)
            self._add_props(people, troop)
            yield len(rows)

    def _groups(self, recording: Recording, kinds: Kinds, rows: np.ndarray) -> np.ndarray:
        """Equal for those who are cut alike and have one floor."""
        floors = list(self.company.floors.values())
        crowds, which = np.unique(recording.agents["crowd"][rows], return_inverse=True)
        numbers = np.array([floors.index(self.company.floors[crowd]) for crowd in crowds.tolist()], int)
        return kinds.cuts[rows] * len(floors) + numbers[which]

    def _pose(self, character: Character, recording: Recording, rows: np.ndarray, frames: np.ndarray) -> Troop:
        floor = self.company.floors[int(recording.agents["crowd"][rows[0]])]
        return pose_agents(character, recording, floor.world, rows, self.company.times(frames), self.company.movers)

    def _add_props(self, people: People, troop: Troop) -> None:
        carriers: dict[tuple[bool, str], list[tuple[int, Carried]]] = defaultdict(list)
        for member, props in enumerate(troop.props):
            for carried in props:
                if isinstance(carried.prop, str):
                    carriers[True, carried.prop].append((member, carried))
                elif carried.prop in self.company.recording.personal_props:
                    carriers[False, self.company.recording.props[carried.prop].name].append((member, carried))
                else:
                    first, last = people.ends[member] - people.frames[0]
                    own = (one[first : last + 1] if isinstance(one, np.ndarray) else one for one in carried)
                    self.handed.append(Handed(int(people.rows[member]), Carried._make(own)))
        for kind, found in carriers.items():
            members = [member for member, _ in found]
            _, places, turns, sizes, is_shown, _ = zip(*(carried for _, carried in found), strict=True)
            columns = (
                np.array(places) - people.origin,
                np.array(turns),
                np.where(is_shown & people.is_shown[members], 0, HIDDEN),
            )
            self.props[kind].add(
                people.rows[members], people.ends[members], np.array(sizes), people.frames[0], *columns
            )


def _cut(character: Character, kinds: Kinds, row: int) -> tuple[Section, ...]:
    return character.kept(
        (cut, kinds.cuts[row]), lambda: cut(character.skeleton, *(bool(one[row]) for one in kinds[:3]))
    )
