"""The model of the built-in bird: one mesh, with a plain material for each color."""

from collections.abc import Sequence

import numpy as np

from ...sim.birds.feathers import pigeon_skin
from ...sim.birds.pigeon import HEIGHT, NAME, PARTS, PLAIN, colors_of, pigeon_skeleton, plumage_of
from ...sim.characters import Character
from ...sim.people.looks import linear
from .figures import BuiltInModel, Color
from .staging import Staging


class PigeonModel(BuiltInModel):
    def __init__(self, staging: Staging) -> None:
        super().__init__(staging, Character(NAME, pigeon_skeleton()), pigeon_skin(), HEIGHT)

    def deal(self, looks: np.ndarray, rivals: np.ndarray) -> Sequence[Sequence[str]]:
        return [(plumage_of(look),) for look in looks.tolist()]

    def colors(self, choices: Sequence[str]) -> Sequence[Color]:
        colors = colors_of(plumage := choices[0])
        names = (f"Footfall {NAME} {part.title()} {'Plain' if part in PLAIN else plumage}" for part in PARTS)
        return [Color(name, part, linear(colors[part])) for name, part in zip(names, PARTS, strict=True)]
