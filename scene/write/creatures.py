"""The model of a built-in creature: its body and any extras, with a plain material for each color."""

import functools
from collections.abc import Sequence

import numpy as np

from ...sim.characters import Character
from ...sim.creatures import Creature
from ...sim.people.looks import linear
from .figures import BuiltInModel, Color
from .staging import Staging


class CreatureModel(BuiltInModel):
    def __init__(self, staging: Staging, creature: Creature) -> None:
        skins = {piece.name: piece.skin() for piece in creature.pieces}
        super().__init__(staging, _character(creature), skins, creature.height)
        self.creature = creature

    def deal(self, looks: np.ndarray, rivals: np.ndarray) -> Sequence[Sequence[str]]:
        return [(self.creature.coat_of(look),) for look in looks.tolist()]

    def worn(self, choices: Sequence[str]) -> Sequence[int]:
        return [index for index, piece in enumerate(self.creature.pieces) if piece.goes_with(choices[0])]

    def colors(self, choices: Sequence[str], part: int) -> Sequence[Color]:
        return _colors(self.creature, choices[0], self.creature.pieces[part].parts)


@functools.cache
def _character(creature: Creature) -> Character:
    return Character(creature.name, creature.skeleton())


@functools.cache
def _colors(creature: Creature, coat: str, parts: tuple[str, ...]) -> list[Color]:
    colors = creature.colors_of(coat)
    names = (f"Footfall {creature.name} {part.title()} {'Plain' if part in creature.plain else coat}" for part in parts)
    return [Color(name, part, linear(colors[part])) for name, part in zip(names, parts, strict=True)]
