"""The outfits of those whom edits have dressed, recast or duplicated. Each depends on no other edited person."""

import functools

import bpy
import numpy as np

from ...sim.draws import bits
from ...sim.editing.edited import Edited
from .models import Model, Outfit
from .troupe import outfits_of

REDEAL = 311  # what a draw is for
TRIES = 16  # deals among which one is found that is unlike the person's own
_NO_NEIGHBORS = np.zeros((0, 0), np.int32)


def costumes_of(
    scene: bpy.types.Scene, model: Model, edited: Edited, key: int, dealt: dict[int, Outfit]
) -> dict[int, Outfit]:
    """By row, for those who are now of one character. `dealt` has the outfits of those who were simulated as it."""
    rows = np.sort(np.fromiter(edited.costumes, int))
    rows = rows[edited.appears[rows] & (edited.agents["character"][rows] == key)]
    agents, costumes = edited.agents[rows], [edited.costumes[row] for row in rows.tolist()]
    agents["is_single"] = model.keeps_shares  # so that each is dealt alone
    outfits = list(outfits_of(scene, model, agents, _NO_NEIGHBORS, key).values())
    for index, (costume, look) in enumerate(zip(costumes, agents["look"], strict=True)):
        if costume.source in dealt and edited.simulated.agents["look"][costume.source] == look:
            outfits[index] = dealt[costume.source]
    choices = _redealt(scene, model, agents, np.array([costume.deal for costume in costumes]), outfits)
    return {
        row: Outfit(outfit.build, functools.reduce(model.granted, costume.wishes, chosen))
        for row, outfit, costume, chosen in zip(rows.tolist(), outfits, costumes, choices, strict=True)
    }


def _redealt(scene: bpy.types.Scene, model: Model, agents: np.ndarray, deals: np.ndarray, own: list[Outfit]) -> list:
    """The choices of each: other than its own, unless its deal is 0."""
    choices, left = [outfit.choices for outfit in own], np.flatnonzero(deals)
    for attempt in range(TRIES):
        if len(left):
            others = agents[left]
            others["look"] = bits(others["look"], REDEAL, deals[left], attempt) >> np.uint64(32)
            for index, outfit in outfits_of(scene, model, others, _NO_NEIGHBORS, int(others["character"][0])).items():
                choices[left[index]] = outfit.choices
            left = left[[choices[index] == own[index].choices for index in left]]
    return choices
