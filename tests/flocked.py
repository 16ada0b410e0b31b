"""Flocks for tests that need no Blender, and measures of them."""

import dataclasses

import numpy as np
from crowding import area_place, crowd
from scipy.spatial import cKDTree

from footfall.sim.birds.pigeon import PIGEON
from footfall.sim.creatures import creature_actor
from footfall.sim.recording import FLIGHT


def birds(*behaviors, source=None, goal=None, count=40, **settings):
    source = source or area_place(-3, -3, 3, 3, 1)
    made = crowd(source, goal or source, count=count, **settings)
    return dataclasses.replace(made, behaviors=behaviors, cast=(creature_actor(PIGEON),))


def nearest_gaps(positions):
    """(S, N) from each to the nearest other."""
    return np.array([cKDTree(points).query(points, 2)[0][:, 1] for points in positions])


def spread(positions):
    """The mean distance from the flock's middle."""
    return np.linalg.norm(positions - positions.mean(axis=1, keepdims=True), axis=2).mean()


def disorder(positions):
    """The mean angle, in degrees, between one's way and that of the nearest other."""
    steps = np.diff(positions, axis=0)
    ways = steps / np.maximum(np.linalg.norm(steps, axis=2, keepdims=True), 1e-9)
    others = [own[cKDTree(points).query(points, 2)[1][:, 1]] for points, own in zip(positions, ways, strict=False)]
    return np.degrees(np.arccos(np.clip((ways * others).sum(axis=2), -1, 1))).mean()


def in_the_air(recording):
    """(S, N) by the Recording's flights."""
    flying = np.zeros(recording.headings.shape, bool)
    for agent, _, first, last in recording.trips[recording.trips["kind"] == FLIGHT].tolist():
        flying[max(first, 0) : last, agent] = True
    return flying
