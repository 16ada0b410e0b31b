"""An armature and its meshes in the rest pose, as plain arrays.

Rig space is the armature's own, but stretched and mirrored as its object is. Neither its unit nor its up is known.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .quaternions import normalized

SKINNED = -1
INFLUENCES = 4  # bones to a vertex


class Weights(NamedTuple):
    """How bones hold vertices, in no order."""

    vertices: np.ndarray  # (N,)
    bones: np.ndarray  # (N,)
    amounts: np.ndarray  # (N,) above 0


class Flesh(NamedTuple):
    points: np.ndarray  # (V, 3)
    bones: np.ndarray  # (V, INFLUENCES): the strongest first
    weights: np.ndarray  # (V, INFLUENCES): each row adds up to 1
    parts: np.ndarray  # (V,): which rigid part a vertex is in, or SKINNED

    @property
    def owners(self) -> np.ndarray:
        return self.bones[:, 0]

    def only(self, chosen: np.ndarray) -> "Flesh":
        return Flesh(*(array[chosen] for array in self))


NO_FLESH = Flesh(np.zeros((0, 3)), np.zeros((0, INFLUENCES), int), np.zeros((0, INFLUENCES)), np.zeros(0, int))


@dataclass(frozen=True, eq=False)
class Rig:
    name: str
    names: tuple[str, ...]
    parents: tuple[int, ...]  # each below its child's index, or NO_BONE
    heads: np.ndarray  # (B, 3)
    tails: np.ndarray  # (B, 3): importers make them up, so they count only where nothing else tells
    axes: np.ndarray  # (B, 3, 3): each bone's own X, Y and Z as columns
    is_control: np.ndarray  # (B,) bool: it only drives other bones
    is_used: np.ndarray  # (B,) bool: it moves skin or carries a part
    flesh: Flesh
    stretch: np.ndarray  # (3, 3): from the armature's space
    view: np.ndarray  # (3, 3): to the scene, in which a character mostly stands along +Z and faces -Y
    frames: np.ndarray  # (F, B, 4): rotations from rest, as in a Clip, spread over the Action of a rig with no flesh

    @property
    def is_bare(self) -> bool:
        return not len(self.flesh.points)


def orthonormalized(matrices: np.ndarray) -> np.ndarray:
    """Rotations that keep the Y axes of matrices (..., 3, 3), and their X as far as may be. None of them mirrors."""
    along = normalized(matrices[..., 1] + np.array([0, 1e-20, 0]))
    third = normalized(np.cross(matrices[..., 0], along) + np.array([0, 0, 1e-20]))
    return np.stack([np.cross(along, third), along, third], axis=-1)


def length(vector: np.ndarray) -> float:
    return float(np.sqrt(vector @ vector))


def unit(vector: np.ndarray) -> np.ndarray:
    """Zero stays zero."""
    return vector / (length(vector) or 1.0)


def square_to(vectors: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """What is left of vectors without their part along a unit axis."""
    return vectors - (vectors @ axis)[..., None] * axis


def angle_between(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.arctan2(length(np.cross(one, other)), one @ other))
