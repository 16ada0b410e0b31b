"""Runs a shot in which everyone asks some senses on every step, and keeps the answers."""

import dataclasses
from typing import NamedTuple

import numpy as np
from crowding import play
from directed import HALL, behavior

from footfall.sim.behavior.calls import HUGE
from footfall.sim.behavior.vocabulary import WORDS, Number, Target, Text, action
from footfall.sim.directing.targets import Sort, parts_of
from footfall.sim.directions import Source


class Probed(NamedTuple):
    recording: object
    answers: dict  # by name: (steps, agents), in the Recording's order

    def __getitem__(self, name):
        return self.answers[name]

    @property
    def is_there(self):
        return np.isfinite(self.recording.positions[..., 0])


def probe(*crowds, numbers=(), targets=(), given=(), hooks="", text="", ground=(HALL,), seconds=4, **more):
    """`numbers` and `targets` are expressions by name, over the parameters that are `given`.

    An answer that is a person is their agent in the Recording, an object is its name, and None is None.
    """
    numbers, targets, given, notes = dict(numbers), dict(targets), dict(given), []

    def note_number(call, name: Text, number: Number) -> None:
        notes.append((name, call.world.clock.step, _identities(call.world, call.rows), number))

    def note_target(call, name: Text, target: Target) -> None:
        notes.append((name, call.world.clock.step, _identities(call.world, call.rows), _named(call.world, target)))

    lines = [f'note_number("{name}", {code})' for name, code in numbers.items()]
    lines += [f'note_target("{name}", {code})' for name, code in targets.items()]
    parameters = "".join(f"parameter {name} : target = None\n" for name in given)
    text += f"\nmachine probe {{ {parameters} {hooks} after step {{ {'; '.join(lines)} }}"
    text += " state on {} transition never : on -> on { condition { False } } }"
    asking = behavior("probe", key=99, **given)
    crowds = [dataclasses.replace(one, behaviors=(*one.behaviors, asking)) for one in crowds]
    shot = {"sources": (Source("Test", text),), **more.pop("shot", {})}
    action(note_number), action(note_target)
    try:
        recording = play(list(ground), *crowds, seconds=seconds, shot=shot, **{"rate": 30} | more)
    finally:
        del WORDS["note_number"], WORDS["note_target"]
    agents = {pair: agent for agent, pair in enumerate(recording.agents[["crowd", "ordinal"]].tolist())}
    answers = {name: np.full(recording.headings.shape, np.nan) for name in numbers}
    answers |= {name: np.full(recording.headings.shape, None) for name in targets}
    for name, step, askers, values in notes:
        answers[name][step, [agents[one] for one in askers]] = (
            [agents.get(one, one) if isinstance(one, tuple) else one for one in values] if name in targets else values
        )
    for name in numbers:
        answers[name][answers[name] >= HUGE] = np.inf
    return Probed(recording, answers)


def _identities(world, rows):
    return world.members[["crowd", "ordinal"]][rows].tolist()


def _named(world, targets):
    names = {
        Sort.NOBODY: lambda index: None,
        Sort.AGENT: lambda index: _identities(world, [index])[0],
        Sort.THING: lambda index: world.targets.things[index].name,
    }
    return [names[sort](index) for sort, index in zip(*parts_of(targets), strict=True)]


def gaps(recording, step):
    """(agents, agents) m between feet; infinite to oneself and to those who are away."""
    points = recording.positions[step].astype(float)
    found = np.nan_to_num(np.linalg.norm(points[:, None] - points, axis=2), nan=np.inf)
    return found + np.diag(np.full(len(points), np.inf))
