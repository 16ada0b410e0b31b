"""The people of one crowd with a mind: what is true of each, and all the ways in which they learn."""

import math
from typing import Any

import numpy as np

from ...draws import uniform
from ...floor.arrays import bounds_of, owners_of, spans
from ...floor.cells import NONE
from ...jit import Rows
from ...mind_settings import FIXTURES
from ...minds import AT, ME, Mind
from ...planning.task import FORMS, UNSURE, Fact, Form, Lists
from ...points import points_of
from ...thoughts import Heard
from ...threads import share_out
from ..driver import World
from ..senses.nearby import FIELD
from ..senses.sight import View
from .beliefs import Beliefs
from .changes import is_location
from .seeing import FRESH, LOST, WATCHED, Memories, Sights, look
from .truth import Truth
from .whereabouts import Whereabouts
from .worlds import Premises

STARTS = 800  # what a draw is for
GRAIN = 20_000  # pairs of a person and a thing that are worth a thread


class Knowers:
    """People are numbered by their order in `rows`.

    Facts are those of the Task, and then those that matter only to other crowds, which these people may pass on.
    """

    def __init__(
        self, world: World, rows: np.ndarray, mind: Mind, premises: Premises, truth: Truth, news: np.ndarray
    ) -> None:
        self.world, self.rows, self.truth, self.has_news = world, rows, truth, news
        self.settings, self.task, self.starts = mind.settings, premises.grounded.task, premises.starts
        own = set(self.task.facts)
        hearsay = [fact for fact, varies in zip(truth.facts, truth.varies, strict=True) if varies and fact not in own]
        self.facts = (*self.task.facts, *hearsay * self.settings.gossip)
        self.numbers = {fact: number for number, fact in enumerate(self.facts)}
        self.shared = np.array([truth.numbers.get(fact, NONE) for fact in self.facts], np.int64)  # in the true world
        self.varies = np.r_[truth.varies, False][self.shared]
        self.subjects = np.r_[truth.subjects, NONE][self.shared]
        self.families = np.r_[truth.families, NONE][self.shared]

        initial = np.r_[self.task.initial, np.zeros(len(self.facts) - len(own), bool)]
        self.private = np.tile(initial, (len(rows), 1))  # (N, F) the truth, where a fact is not shared
        usual = np.where(self.shared == NONE, initial, self._shared_truths()).astype(np.float32)
        if self.settings.knowledge == FIXTURES:
            is_property = np.array([fact.is_property for fact in self.facts], bool)
            usual[(self.varies & (self.families != NONE)) | (is_property & (self.subjects != NONE))] = UNSURE
        fades = np.r_[truth.changes, False][self.shared] & (self.subjects != NONE)
        self.beliefs = Beliefs(len(rows), usual, fades, self.settings.memory, world.clock)

        places, things = premises.geography.places, {name: number for number, name in enumerate(truth.names)}
        self.whereabouts = Whereabouts(premises.geography.locator, len(rows))
        self._ats = np.array([self.numbers.get(Fact(AT, (ME, place)), NONE) for place in places])  # by place
        self.places = np.full(len(self.facts), NONE)  # by fact
        self.places[self._ats[self._ats != NONE]] = np.flatnonzero(self._ats != NONE)
        numbers = {place: number for number, place in enumerate(places)}
        sites = [numbers.get(fact.arguments[1], NONE) if is_location(fact) else NONE for fact in self.facts]
        self._sites = np.where(self.shared == NONE, NONE, sites)  # by fact: the place in which it has a thing be
        self._rooms = np.array([*(things.get(place, NONE) for place in places), NONE])  # each place as a thing
        self.sights = self._new_sights()

    def truths(self, people: np.ndarray, facts: np.ndarray) -> np.ndarray:
        return np.where(self.shared[facts] == NONE, self.private[people, facts], self._shared_truths()[facts])

    def learn(self, people: np.ndarray, facts: np.ndarray, values: Any, heard: Heard, is_watched: Any = False) -> None:
        if len(people):
            news = self.beliefs.learn(people, facts, values, heard, is_watched)
            self.has_news[self.rows[people[news[facts[news] < len(self.task.facts)]]]] = True

    def state(self, people: np.ndarray, facts: np.ndarray, value: bool, heard: Heard) -> None:
        """Facts about themselves, which they know at once. Those that are NONE are passed over."""
        people, facts = people[facts != NONE], facts[facts != NONE]
        self.private[people, facts] = value
        self.learn(people, facts, value, heard)

    def begin(self, people: np.ndarray) -> None:
        """They have just appeared. What a start says of the rest of the world, they only believe."""
        self.beliefs.begin(people)
        places = self.whereabouts.begin(people, self._feet(people), self.world.time)
        for place in np.flatnonzero((self._ats != NONE) & self.private[people[0], self._ats]):  # as the Task has it
            elsewhere = people[places != place]
            self.state(elsewhere, np.full(len(elsewhere), self._ats[place]), False, Heard.START)
        self._move(people, places, Heard.START)
        for start in self.starts:
            some = people[uniform(self.world.seeds[self.rows[people]], STARTS, start.key) < start.share]
            for fact, form in start.literals:
                if fact in self.numbers and len(some):
                    self._start(some, np.full(len(some), self.numbers[fact]), form)

    def follow(self, people: np.ndarray) -> None:
        if len(self._ats) > 1:
            self._move(*self.whereabouts.follow(people, self._feet(people), self.world.time), Heard.SEEN)

    def look(self, people: np.ndarray, view: View, marks: Rows) -> None:
        clock, beliefs, truths = self.world.clock, self.beliefs, self._shared_truths().astype(np.float32)
        fresh = clock.steps(FRESH * self.settings.memory)
        memories = Memories(beliefs.values, beliefs.stamps, beliefs.is_held, beliefs.fades, truths, clock.step, fresh)

        def look_part(_: int, part: slice) -> np.ndarray:
            return look(view, marks, self.sights, memories, self.rows[people[part]], people[part])

        changes = np.concatenate(share_out(look_part, len(people), GRAIN // len(self.sights.things) + 1))
        if changes.any():
            at, facts = changes.nonzero()
            values = np.where(changes[at, facts] == LOST, beliefs.values[people[at], facts], truths[facts])
            self.learn(people[at], facts, values, Heard.SEEN, changes[at, facts] == WATCHED)

    def doubt(self, people: np.ndarray) -> None:
        self.has_news[self.rows[people]] |= self.beliefs.doubts(people)[:, : len(self.task.facts)].any(axis=1)

    def unmet(self, people: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """The first of each action's preconditions that is false in the true world, which is then known, or NONE."""
        which, facts, forms = _literals(self.task.preconditions, actions)
        truths = self.truths(people[which], facts)
        wrong = np.flatnonzero((forms <= Form.FALSE) & (truths != (forms == Form.TRUE)))
        wrong = wrong[np.unique(which[wrong], return_index=True)[1]]
        self._find_out(people[which[wrong]], facts[wrong], truths[wrong])
        literals = np.full(len(people), NONE, np.int32)
        literals[which[wrong]] = FORMS * facts[wrong] + forms[wrong]
        return literals

    def apply(self, people: np.ndarray, actions: np.ndarray) -> None:
        """Effects go to the true world and to the doer's beliefs. One that makes a fact known senses the truth."""
        self.bring_about(people, self.task.effects, actions)

    def bring_about(self, people: np.ndarray, effects: Lists, lists: np.ndarray) -> None:
        """Each has one of the lists of effects."""
        which, facts, forms = self._with_all_there(*_literals(effects, lists))
        doers, is_shared, is_true = people[which], self.shared[facts] != NONE, forms == Form.TRUE
        writes = is_shared & (forms <= Form.FALSE)
        self.truth.write(self.shared[facts[writes]], is_true[writes])
        for value, form in ((False, Form.FALSE), (True, Form.TRUE)):
            self.private[doers[~is_shared & (forms == form)], facts[~is_shared & (forms == form)]] = value
        if len(at := np.flatnonzero(is_true & (self.places[facts] != NONE))):
            self._move(doers[at], self.places[facts[at]], Heard.DONE)
            self.whereabouts.assume(doers[at], self._feet(doers[at]))

        learns = np.zeros((len(people), len(self.facts)), bool)
        learns[which, facts] = True
        located = (self.families[facts] != NONE) & (forms != Form.UNKNOWN) & self.truths(doers, facts)
        np.logical_or.at(learns, which[located], self.families == self.families[facts[located], None])
        if len(found := np.flatnonzero(located & (forms == Form.KNOWN) & (self.subjects[facts] != NONE))):
            np.logical_or.at(learns, which[found], self.subjects == self.subjects[facts[found], None])
        values = self.truths(people[:, None], np.arange(len(self.facts))).astype(np.float32)
        values[which[forms == Form.UNKNOWN], facts[forms == Form.UNKNOWN]] = UNSURE
        at, facts = learns.nonzero()
        self._find_out(people[at], facts, values[at, facts])

    def _with_all_there(self, which: np.ndarray, facts: np.ndarray, forms: np.ndarray) -> tuple[np.ndarray, ...]:
        """One who looks for a thing in a place looks for every other there too."""
        looks = np.flatnonzero((forms == Form.KNOWN) & (self._sites[facts] != NONE))
        at, others = (self._sites[facts[looks], None] == self._sites).nonzero()
        return np.r_[which, which[looks[at]]], np.r_[facts, others], np.r_[forms, forms[looks[at]]]

    def _find_out(self, people: np.ndarray, facts: np.ndarray, values: np.ndarray) -> None:
        self.learn(people, facts, values, Heard.DONE, self.beliefs.is_held[people, facts])

    def _start(self, people: np.ndarray, facts: np.ndarray, form: Form) -> None:
        if form <= Form.FALSE and self.shared[facts[0]] == NONE:
            self.state(people, facts, form == Form.TRUE, Heard.START)
        else:
            values = (1.0, 0.0, self.truths(people, facts), UNSURE)[form]
            self.learn(people, facts, values, Heard.START)

    def _move(self, people: np.ndarray, places: np.ndarray, heard: Heard) -> None:
        if len(people):
            ats, olds = np.r_[self._ats, NONE], self.whereabouts.places[people]
            self.state(people, np.where(olds == places, NONE, ats[olds]), False, heard)
            self.state(people, ats[places], True, heard)
            self.whereabouts.places[people], self.sights.within[people] = places, self._rooms[places]

    def _feet(self, people: np.ndarray) -> np.ndarray:
        return points_of(self.world.people.bodies, self.rows[people])

    def _shared_truths(self) -> np.ndarray:
        """(F,), of no meaning for private facts."""
        return self.truth.values[self.shared] if len(self.truth.values) else np.zeros(len(self.shared), bool)

    def _new_sights(self) -> Sights:
        facts = np.flatnonzero(self.subjects != NONE)
        things, counts = np.unique(self.subjects[facts], return_counts=True)
        facts, count = facts[np.argsort(self.subjects[facts], kind="stable")], len(self.rows)
        since, cosine = np.full((count, len(things)), NONE, np.int32), math.cos(math.radians(FIELD / 2))
        return Sights(things, bounds_of(counts), facts, since, np.full(count, NONE), float(self.settings.sight), cosine)


def _literals(lists: Lists, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Those of some actions, in order: for each, its action's index among them, its fact and its Form."""
    firsts, counts = lists.starts[actions], lists.starts[actions + 1] - lists.starts[actions]
    facts, forms = np.divmod(lists.literals[spans(firsts, counts)], FORMS)
    return owners_of(counts), facts, forms
