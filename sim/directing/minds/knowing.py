"""The driver that keeps the true world, and what each agent with a mind believes of it. See docs/beliefs.md."""

import dataclasses

import numpy as np

from ...directions import Thing
from ...floor.cells import NONE
from ...recording import Recording
from ...steering.state import ABSENT
from ...thoughts import BELIEF, Topics
from ..driver import Driver, World
from ..pairs.pairs import MET, Pairs
from ..senses.nearby import Nearby
from .knowers import Knowers
from .moving import Movables
from .seeing import GLANCE
from .telling import talk
from .truth import Truth
from .worlds import premises_of


class Knowledge(Driver):
    """Its tables are by the keys of the crowds that have goals."""

    rank = 1  # after the props have been carried along

    def __init__(self, world: World) -> None:
        super().__init__(world)
        assert world.shot, "a bare walk has no minds"
        crowds = sorted((one for one in world.shot.crowds if self._has_people(one.key)), key=lambda one: one.key)
        minds = {one.key: one.mind for one in crowds if one.mind}
        footings = [(one, world.footing_of(one.key)) for one in crowds if one.mind]
        every = premises_of(world.shot, [(crowd, one.floor, one.radius) for crowd, one in footings])
        self.premises = every
        self.has_news = np.zeros(len(world.members), bool)
        self.truth, self._people = Truth(every.values()), np.full(len(world.members), NONE)
        self._things = {name: thing for premises in every.values() for name, thing in premises.things.items()}
        for thing in self._things.values():  # now, as the tables of props and slots do not grow
            world.targets.number_of(thing)
        self.crowds: dict[int, Knowers] = {}
        for key, premises in every.items():
            rows = np.flatnonzero(world.crowds == key)
            self.crowds[key] = Knowers(world, rows, minds[key], premises, self.truth, self.has_news)
            self._people[rows] = np.arange(len(rows))
        self._turns = (world.seeds & 0xFFFFFF) % world.clock.steps(GLANCE)
        self._gossips = np.isin(world.crowds, [key for key in every if minds[key].settings.gossip])
        self._speakers = np.full(len(world.members), NONE)  # of those who have asked another to talk
        self._movables: Movables | None = None
        if self.truth.names:
            first = next(iter(every.values()))
            numbers = np.array([world.targets.number_of(self._things[name]) for name in self.truth.names])
            numbers = np.where(np.isin(self.truth.names, first.geography.places), NONE, numbers)
            land = first.geography.locator, first.geography.places
            self._movables = Movables(world, self.truth, numbers, self.crowds, land)

    def thing(self, instance: str) -> Thing | None:
        """A member with no object of its own has its owner's, and a place with none has an empty at its spot."""
        return self._things.get(instance)

    def observe(self) -> None:
        world, step, marks = self.world, self.world.clock.step, None
        if self._movables:
            self._movables.follow_hands()
            marks = self._movables.marks()
            if world.clock.is_on_beat(GLANCE):
                self._movables.follow_keys(marks)
        is_there, is_new = world.people.bodies["status"] != ABSENT, world.entries == step
        is_due = is_new | (is_there & (self._turns == step % world.clock.steps(GLANCE)))
        for knowers in self.crowds.values():
            if len(people := is_new[knowers.rows].nonzero()[0]):
                knowers.begin(people)
            if len(people := is_due[knowers.rows].nonzero()[0]):
                knowers.follow(people)
                if len(knowers.sights.things):
                    knowers.look(people, world.part(Nearby).view, marks)
            if len(people := ((knowers.beliefs.wakes <= step) & is_there[knowers.rows]).nonzero()[0]):
                knowers.doubt(people)
        if self.truth.varies.any() and self._gossips.any():
            self._listen()

    def finish(self, recording: Recording, columns: np.ndarray) -> Recording:
        logs = [np.zeros(0, BELIEF)]
        for knowers in self.crowds.values():
            logs.append(knowers.beliefs.log.copy())
            logs[-1]["agent"] = columns[knowers.rows[logs[-1]["agent"]]]
        beliefs = np.concatenate(logs)
        beliefs = beliefs.take(np.argsort(beliefs["agent"], kind="stable"))
        topics = recording.thoughts.topics | {key: self._topics(key) for key in self.crowds}
        thoughts = dataclasses.replace(recording.thoughts, topics=topics, beliefs=beliefs)
        return dataclasses.replace(recording, thoughts=thoughts)

    def _topics(self, crowd: int) -> Topics:
        knowers, task = self.crowds[crowd], self.crowds[crowd].task
        goals = zip(self.premises[crowd].grounded.wishes, task.aims.tolist(), strict=True)
        wants: list[dict[int, None]] = [{} for _ in task.aims]
        for way, goal in enumerate(task.goals.tolist()):
            wants[goal] |= dict.fromkeys(task.ways.of(way).tolist())
        return Topics(
            tuple(map(str, knowers.facts)),
            tuple(map(str, task.steps)),
            tuple((wish.name, aim, wish.facts) for wish, aim in goals),
            tuple(knowers.beliefs.usual.tolist()),
            float(knowers.settings.memory),
            tuple(tuple(task.preconditions.of(action).tolist()) for action in range(len(task.steps))),
            tuple(map(tuple, wants)),
            tuple(np.flatnonzero(~knowers.beliefs.fades).tolist()),
        )

    def _listen(self) -> None:
        """News passes whenever the word does, so not in a fight or a blow."""
        pairs, speakers = self.world.part(Pairs), self._speakers
        leads = pairs.leads[(pairs.phases[pairs.leads] == MET) & ~pairs.is_close[pairs.leads]]
        befores, speakers[:] = speakers[leads], NONE
        speakers[leads] = np.where(pairs.has_word[leads], leads, pairs.partners[leads])
        leads = leads[(befores != speakers[leads]) & (befores != NONE)]
        if len(leads := leads[self._gossips[leads] & self._gossips[pairs.partners[leads]]]):
            both = np.stack([leads, pairs.partners[leads]])
            talk(self.crowds, self.world.crowds[both], self._people[both])

    def _has_people(self, crowd: int) -> bool:
        return bool(((self.world.crowds == crowd) & (self.world.members["start_cell"] != NONE)).any())
