"""The link from what people choose to what their bodies do (Lamarche 2003, section 5.1.2). See docs/blackboard.md."""

import dataclasses

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import NOBODY
from ...minds import ME
from ...recording import Recording
from ...thoughts import THOUGHT
from ..driver import Driver, World
from ..targets import Sort, handles
from .bindings import ONESELF, Bindings
from .deeds import Repertoire
from .knowing import Knowledge
from .phrases import Phrases
from .pursuers import Pursuers
from .shortfalls import shortfalls


class Blackboard(Driver):
    """Of two crowds whose people succeed on one step, the one with the lower key goes first."""

    rank = 100  # people think once all the others have noted what has come to pass

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.knowledge, self.crowds = world.part(Knowledge), dict[int, Pursuers]()
        self.phrases: dict[int, Phrases] = {}
        minds = {crowd.key: crowd.mind for crowd in world.shot.crowds if crowd.mind} if world.shot else {}
        for key, premises in sorted(self.knowledge.premises.items()):
            grounded = premises.grounded
            company, knowers = world.controller.companies[key], self.knowledge.crowds[key]
            assert isinstance(company.plan, Repertoire)
            bindings = Bindings(company.runs[company.plan.pursuit], company.plan, grounded, self.target_of)
            self.crowds[key] = Pursuers(grounded, knowers, bindings)
            self.phrases[key] = Phrases(premises.world, minds[key], grounded, knowers, self.target_of)

    def target_of(self, instance: str) -> float:
        if instance == ME or instance.startswith(f"{ME}."):
            return ONESELF
        thing = self.knowledge.thing(instance)
        return handles(Sort.THING, self.world.targets.number_of(thing)) if thing else NOBODY

    def observe(self) -> None:
        for pursuers in self.crowds.values():
            pursuers.think()

    def commit(self) -> None:
        for pursuers in self.crowds.values():
            pursuers.settle()

    def finish(self, recording: Recording, columns: np.ndarray) -> Recording:
        logs, problems, is_passing = [np.zeros(0, THOUGHT)], list(recording.problems), self.world.reports.is_passing()
        for key, pursuers in self.crowds.items():
            agents, topics = columns[pursuers.rows], recording.thoughts.topics[key]
            logs.append(pursuers.diary.rows.copy())
            logs[-1]["agent"] = agents[logs[-1]["agent"]]
            is_shown = recording.agents["last"][agents] >= 0
            problems += shortfalls(pursuers, topics, recording.crowds[key], agents, is_shown, is_passing[pursuers.rows])
        rows = np.concatenate(logs)
        thoughts = dataclasses.replace(recording.thoughts, thoughts=rows.take(np.argsort(rows["agent"], kind="stable")))
        return dataclasses.replace(recording, thoughts=thoughts, problems=tuple(problems))


def pursuers_of(call: Call) -> Pursuers | None:
    """Those of a Call's crowd, if it has goals."""
    if not isinstance(call.run.company.plan, Repertoire):
        return None
    return call.world.part(Blackboard).crowds.get(int(call.world.crowds[call.rows[0]]))
