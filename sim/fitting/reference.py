"""The pose to fit a skeleton to. Some motion capture has a rest pose in which nobody could stand."""

import dataclasses

import numpy as np

from ..rigs.quaternions import IDENTITY, from_matrices, multiply, rotate, to_matrices
from ..rigs.rig import Rig, angle_between, length, unit
from ..rigs.skeleton import NO_BONE
from .detect import detect

LOPSIDED = 0.15  # of a leg's length: how far a standing body's feet and head may be off its middle
STOOPED = np.radians(50)


def reference_of(rig: Rig) -> tuple[Rig, np.ndarray]:
    """The rig at rest, or else in the mean pose of its Action, and each bone's whole turn (B, 4) from rest to that."""
    turns = np.tile(IDENTITY, (len(rig.names), 1))
    if not len(rig.frames) or _stands(rig):
        return rig, turns
    heads, turns = posed(rig, mean_turns(rig.frames))
    tails = heads + rotate(turns, rig.tails - rig.heads)
    return dataclasses.replace(rig, heads=heads, tails=tails, axes=to_matrices(turns) @ rig.axes), turns


def posed(rig: Rig, rotations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The joints (..., B, 3) and whole turns (..., B, 4) that rotations give, with the roots in place."""
    heads, turns = np.broadcast_to(rig.heads, (*rotations.shape[:-1], 3)).copy(), rotations.copy()
    for bone, parent in enumerate(rig.parents):
        if parent != NO_BONE:
            above = turns[..., parent, :]
            heads[..., bone, :] = heads[..., parent, :] + rotate(above, rig.heads[bone] - rig.heads[parent])
            turns[..., bone, :] = multiply(above, rotations[..., bone, :])
    return heads, turns


def mean_turns(turns: np.ndarray) -> np.ndarray:
    """Along the first axis. Of turns that go all the way round one axis, the mean keeps that axis."""
    left, _, right = np.linalg.svd(to_matrices(turns).mean(axis=0))
    left[..., 2] *= np.linalg.det(left @ right)[..., None]
    return from_matrices(left @ right)


def _stands(rig: Rig) -> bool:
    mapping = detect(rig)
    at = {part: rig.heads[rig.names.index(name)] for part, name in mapping.bones.items()}
    if not {"head", "chest", "foot_left", "foot_right"} <= at.keys():
        return False
    hips, feet = (at["thigh_left"] + at["thigh_right"]) / 2, (at["foot_left"] + at["foot_right"]) / 2
    across = unit(at["thigh_left"] - at["thigh_right"])
    is_even = max(abs((feet - hips) @ across), abs((at["head"] - hips) @ across)) < LOPSIDED * length(hips - feet)
    return is_even and (mapping.is_quadruped or angle_between(hips - feet, at["head"] - hips) < STOOPED)
