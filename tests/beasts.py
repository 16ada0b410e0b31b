"""Quadrupeds made by hand, with a box of flesh on each bone, and measures of their skin on the ground."""

import functools
import itertools
from typing import NamedTuple

import numpy as np
from walks import TOUCH, in_world

from footfall.sim.characters import Character
from footfall.sim.poses import pose_agent
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import IDENTITY, rotate
from footfall.sim.rigs.skeleton import NO_BONE, Leg, Skeleton

FPS = 24


class Breed(NamedTuple):
    """Joints as (ahead, up) from under the top of the leg. The last is the paw's."""

    hind: tuple
    fore: tuple
    length: float
    sole: tuple[float, float]  # heel and tip
    spine: int


BREEDS = {
    "cow": Breed(
        ((0, 0.915), (0.12, 0.66), (-0.09, 0.42), (-0.06, 0.12), (-0.03, 0.05)),
        ((0, 1.05), (0.13, 0.82), (0, 0.65), (0.01, 0.36), (0, 0.12), (0.03, 0.05)),
        1.15, (-0.04, 0.07), 3,
    ),
    "dog": Breed(
        ((0, 0.915), (0.17, 0.58), (-0.13, 0.28), (-0.08, 0.05)),
        ((0, 0.88), (-0.12, 0.56), (-0.08, 0.17), (-0.05, 0.05)),
        1.05, (-0.04, 0.12), 2,
    ),
    # Straight posts of two bones, and a trunk with no spine.
    "toy": Breed(((0, 0.915), (0, 0.5), (0, 0.1)), ((0, 0.915), (0, 0.5), (0, 0.1)), 0.9, (-0.06, 0.1), 0),
    "camel": Breed(((0, 0.915), (-0.14, 0.48), (0, 0.08)), ((0, 0.95), (-0.1, 0.5), (0, 0.08)), 1.3, (-0.05, 0.1), 1),
}  # fmt: skip
WIDTH, SOLE_WIDTH = 0.15, 0.09


@functools.cache
def beast(name):
    """A character with no clips."""
    breed, bones = BREEDS[name], []

    def chain(parent, points, thickness):
        for start, end in itertools.pairwise(points):
            bones.append((parent, start, end, thickness))
            parent = len(bones) - 1
        return list(range(len(bones) - len(points) + 1, len(bones)))

    half = breed.length / 2
    trunk = chain(NO_BONE, [(x, 0, 0.95) for x in np.linspace(-half, half, breed.spine + 2)], 0.16)
    *neck, head = chain(
        trunk[-1], [(half, 0, 1), (half + 0.2, 0, 1.15), (half + 0.35, 0, 1.3), (half + 0.7, 0, 1.15)], 0.08
    )
    chain(trunk[0], [(-half - 0.1 - 0.2 * k, 0, 1) for k in range(4)], 0.02)
    legs = []
    for parent, x, joints in ((trunk[0], -half, breed.hind), (trunk[-1], half, breed.fore)):
        for y in (WIDTH, -WIDTH):
            points = [(x + ahead, y, up) for ahead, up in joints]
            tip = (points[-1][0] + breed.sole[1], y, 0)
            own = chain(parent, [*points, tip, np.add(tip, (0.01, 0, 0))], 0.035)
            legs.append(Leg(own[0], own[1], own[-2], own[-1], *breed.sole, SOLE_WIDTH))
    parents, joints, ends, thickness = (np.array(part) for part in zip(*bones, strict=True))
    bulk = np.stack([np.minimum(joints, ends) - thickness[:, None], np.maximum(joints, ends) + thickness[:, None]], 1)
    for leg in legs:
        x, y, z = joints[leg.foot]
        bulk[leg.foot] = (x + leg.heel, y - leg.width / 2, 0), (x + leg.tip, y + leg.width / 2, z)
        bulk[leg.toe] = joints[leg.toe]
        bulk[leg.foot - 1, 0, 2] = z
    count = len(bones)
    skeleton = Skeleton(
        tuple(f"bone {bone}" for bone in range(count)), tuple(parents.tolist()), joints, ends,
        np.tile(np.eye(3), (count, 1, 1)), tuple(legs), (), tuple(trunk[1:]), tuple(neck), head, (), (), ends[head],
        1.4, bulk, np.tile(IDENTITY, (count, 1)), np.zeros(3), np.eye(4),
    )  # fmt: skip
    return Character(name, skeleton)


def frames(seconds, start=0):
    return start + np.arange(round(seconds * FPS)) / FPS


def roam(character, recording, terrain, times):
    return pose_agent(character, recording, terrain.floor(recording.origin).world, 0, times)


def joints_of(character, poses):
    return in_world(poses, forward_kinematics(character.skeleton, poses.rotations, poses.shifts)[0])


def hide_of(character, poses):
    """(T, V, 3) in the world: the corners of each sole's box, and then every joint and every bone's end."""
    skeleton = character.skeleton
    joints, turns = forward_kinematics(skeleton, poses.rotations, poses.shifts)
    paws, bits = [leg.foot for leg in skeleton.legs], np.arange(8)[:, None] >> np.arange(3) & 1
    corners = np.concatenate([skeleton.bulk[paw][bits, np.arange(3)] for paw in paws])
    bones = np.concatenate([np.repeat(paws, 8), np.arange(len(skeleton.names))])
    points = np.concatenate([corners, skeleton.ends]) - skeleton.joints[bones]
    keep = ~np.isin(np.arange(len(bones)) - len(corners), [leg.toe for leg in skeleton.legs])
    return in_world(poses, (joints[:, bones] + rotate(turns[:, bones], points))[:, keep])


class Verdict(NamedTuple):
    slide: float  # m/s, of the slowest vertex on the ground
    scraping: float  # shares of the frames
    floating: float
    depth: float  # m
    pop: float  # m per frame squared


def judge(points, terrain):
    """Of vertices (T, V, 3) at consecutive frames."""
    x, y, z = np.moveaxis(points, -1, 0)
    grounds = [terrain.height(x + by, y) for by in (-0.02, 0.02)]
    low, high = z - np.minimum(*grounds), z - np.maximum(*grounds)
    touching = np.minimum(np.abs(low), np.abs(high)) < TOUCH
    held, speed = touching[1:] & touching[:-1], np.linalg.norm(np.diff(points, axis=0)[..., :2], axis=2) * FPS
    slowest = np.where(held, speed, np.inf).min(axis=1)
    scraping = held & (np.maximum(high[1:], high[:-1]) < 0.005) & (speed > 1)
    pop = np.linalg.norm(np.diff(points, 2, axis=0), axis=2).max()
    return Verdict(
        slowest[np.isfinite(slowest)].mean(), scraping.any(1).mean(), 1 - held.any(1).mean(), -low.min(), pop
    )
