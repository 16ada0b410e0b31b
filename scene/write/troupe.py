"""The models of the characters that some people are, and what each of those people wears."""

import functools

import bpy
import numpy as np

from ...sim.casting.apart import among
from ...sim.casting.outfits import apart_sets, deal_builds
from ...sim.characters import Character
from ...sim.clips.clip import Clip
from ...sim.creatures import CREATURES
from ...sim.errors import FootfallError
from ...sim.people.human import figure_skeleton
from ...sim.people.looks import FIGURES
from ..characters import read_character
from ..properties.cast import character_with, is_built_in
from ..read.cast import build_of, team_of
from ..read.clips import clips_for
from .copies import CopyModel
from .creatures import CreatureModel
from .figures import FigureModel
from .models import Model, Outfit
from .staging import Staging


def model_of(scene: bpy.types.Scene, staging: Staging, key: int) -> Model:
    if key in CREATURES:
        return CreatureModel(staging, CREATURES[key])
    if is_built_in(key):
        return FigureModel(staging, _figure_character(key, clips_for(scene, None)), FIGURES[key])
    if (entry := character_with(scene, key)) is None:
        raise FootfallError("A character of the simulation has been removed: simulate again")
    return CopyModel(staging, read_character(scene, entry), entry)


def outfits_of(
    scene: bpy.types.Scene, model: Model, agents: np.ndarray, neighbors: np.ndarray, key: int
) -> dict[int, Outfit]:
    """By row, for all the agents of one character, whether or not they are baked."""
    outfits: dict[int, Outfit] = {}
    for rows in apart_sets(agents, np.flatnonzero(agents["character"] == key)):
        rivals = among(neighbors, rows) if len(neighbors) else np.zeros((len(rows), 0), np.int32)
        looks = agents["look"][rows]
        steps = deal_builds(looks, *build_of(scene, int(agents["crowd"][rows[0]]), key))
        dealt = model.deal(looks, rivals)
        if team := team_of(scene, int(agents["crowd"][rows[0]])):
            dealt = model.in_team(dealt, looks, team)
        outfits.update(zip(rows.tolist(), map(Outfit, steps.tolist(), dealt), strict=True))
    return outfits


@functools.lru_cache(len(FIGURES))
def _figure_character(key: int, clips: tuple[Clip, ...]) -> Character:
    return Character(FIGURES[key].name, figure_skeleton(FIGURES[key]), clips)
