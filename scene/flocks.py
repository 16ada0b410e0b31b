"""Gives a crowd the behavior that suits its cast, while that is all its list has."""

from collections.abc import Sequence

import bpy

from ..sim.creatures import CREATURES
from ..sim.directions import WALK
from .properties.cast import character_with
from .properties.fields import title_of
from .properties.lists import Entry

FLY = "fly"


def are_fliers(scene: bpy.types.Scene, keys: Sequence[int]) -> bool:
    return bool(keys) and all(_is_flier(scene, key) for key in keys)


def _is_flier(scene: bpy.types.Scene, key: int) -> bool:
    entry = character_with(scene, key)
    return entry.body == "FLIER" if entry else key in CREATURES and CREATURES[key].flies


def flies(crowd: Entry) -> bool:
    return are_fliers(crowd.id_data, [line.key for line in crowd.cast if line.weight > 0])


def fit_behaviors(crowd: Entry) -> None:
    """Only once its cast has taken to the air or left it, so that fliers can still be given Walk."""
    if flies(crowd) != crowd.is_fitted_to_fly:
        crowd.is_fitted_to_fly = flies(crowd)
        old, new = (WALK.machine, FLY) if crowd.is_fitted_to_fly else (FLY, WALK.machine)
        if [entry.machine for entry in crowd.behaviors] == [old]:
            crowd.behaviors[0].machine, crowd.behaviors[0].name = new, title_of(new)
