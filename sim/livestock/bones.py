"""The skeleton of a species. All have the same bones."""

import functools
from typing import NamedTuple

import numpy as np

from ..rigs.skeleton import HIP_HEIGHT, NO_BONE
from .species import Species

CHAINS = {  # the bone that each hangs from, and its own
    "back": ("", ("Pelvis", "Spine1", "Spine2", "Chest")),
    "neck": ("Chest", ("Neck1", "Neck2", "Neck3", "Head")),
    "jaw": ("Head", ("Jaw",)),
    "tail": ("Pelvis", ("Tail1", "Tail2", "Tail3", "Tail4")),
    "ear": ("Head", ("Ear",)),
    "hind": ("Pelvis", ("Thigh", "Shin", "HindCannon", "HindHoof")),
    "fore": ("Chest", ("Shoulder", "UpperArm", "Forearm", "ForeCannon", "ForeHoof")),
}
SIDES = {".L": 1, ".R": -1}


class Bones(NamedTuple):
    """In the metres of the species."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    joints: np.ndarray  # (B, 3)
    ends: np.ndarray  # (B, 3)


@functools.cache
def bones_of(species: Species) -> Bones:
    names, parents, spans = list[str](), list[int](), []
    for chain, (root, own) in CHAINS.items():
        points = np.array(species.chains[chain], float)
        for side, sign in SIDES.items() if points[0, 1] else (("", 1),):
            parents += [names.index(root) if root else NO_BONE, *range(len(names), len(names) + len(own) - 1)]
            names += [name + side for name in own]
            spans.append(np.stack([points[:-1], points[1:]]) * (1, sign, 1))
    return Bones(tuple(names), tuple(parents), *np.concatenate(spans, axis=1))


def in_character_space(species: Species, points: np.ndarray) -> np.ndarray:
    hind, fore = species.chains["hind"], species.chains["fore"]
    ankles = (hind[-3][0] + fore[-3][0]) / 2
    return (points - (ankles, 0, 0)) / size_of(species)


def size_of(species: Species) -> float:
    """Metres in one of its skeleton's units."""
    return species.chains["hind"][0][2] / HIP_HEIGHT
