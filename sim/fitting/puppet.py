"""A body that can be posed bone by bone, on its way from a rig's pose to the neutral stand."""

from collections.abc import Iterable

import numpy as np

from ..rigs.quaternions import IDENTITY, between, multiply, rotate
from ..rigs.rig import SKINNED, length
from .anatomy import Anatomy


class Puppet:
    """It stands along the axes of character space, but has the rig's unit. Bones are numbered as in the anatomy."""

    def __init__(self, anatomy: Anatomy, frame: np.ndarray) -> None:
        """`frame` (3, 3) turns rig space into character space."""
        self.anatomy, self.frame = anatomy, frame
        bones = range(len(anatomy.names))
        self.bound = np.array([anatomy.joints[bone] for bone in bones]) @ frame.T
        self.joints = self.bound.copy()
        self.ends = np.array([anatomy.ends.get(bone, anatomy.joints[bone]) for bone in bones]) @ frame.T
        self.turns = np.tile(IDENTITY, (len(bones), 1))
        self.flesh = anatomy.rig.flesh._replace(points=anatomy.rig.flesh.points @ frame.T)

    def turn(self, bone: int, turn: np.ndarray) -> None:
        """Turn a bone about its joint, with all that hangs on it."""
        moved, pivot = self.anatomy.below(bone), self.joints[bone].copy()
        self.joints[moved] = pivot + rotate(turn, self.joints[moved] - pivot)
        self.ends[moved] = pivot + rotate(turn, self.ends[moved] - pivot)
        self.turns[moved] = multiply(turn, self.turns[moved])

    def aim(self, bone: int, way: np.ndarray, goal: np.ndarray) -> None:
        """Turn a bone by the least that takes one direction to another."""
        if length(way) and length(goal):
            self.turn(bone, between(way, goal))

    def way(self, start: int, end: int) -> np.ndarray:
        return self.joints[end] - self.joints[start]

    def skin(self, chosen: np.ndarray) -> np.ndarray:
        """Where the chosen vertices are now."""
        points, bones, weights, _ = self.flesh.only(chosen)
        moved = self.joints[bones] + rotate(self.turns[bones], points[:, None] - self.bound[bones])
        return np.einsum("vi,vik->vk", weights, moved)

    def owned(self, bones: Iterable[int]) -> np.ndarray:
        return np.isin(self.flesh.owners, list(bones))

    def bodily(self, bones: Iterable[int]) -> np.ndarray:
        """Which vertices are the bones' skin, or if they have none, their rigid parts."""
        owned = self.owned(bones)
        skin = owned & (self.flesh.parts == SKINNED)
        return skin if skin.any() else owned
