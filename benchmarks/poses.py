"""Poses a second on one core, from a Recording to every bone's rotation: steps, blending, the ground and leg IK.

Times are CPU seconds. Exits with 1 when the target is missed.
"""

import dataclasses
import sys
import time
from itertools import pairwise
from typing import Any

import numpy as np

from footfall import sim
from footfall.sim.characters import Character
from footfall.sim.people.human import human_skeleton
from footfall.sim.poses import pose_agent
from footfall.sim.rigs.skeleton import Skeleton

PEOPLE, FRAMES, FRAME_RATE, REPEATS = 500, 250, 24, 5
TARGET = 500_000
PLAIN_BONES = 22
TREAD, RISER, TREADS, HALF_WIDTH = 0.3, 0.17, 12, 100


def plain_skeleton() -> Skeleton:
    """The built-in one without fingers, eyes or lids."""
    human = human_skeleton()
    hands = {bone for arm in human.arms for chain in (arm.thumb, *arm.fingers) for bone in chain}
    kept = [bone for bone in range(len(human.names)) if bone not in {*hands, *human.eyes, *human.lids}]
    new = {-1: -1} | {bone: index for index, bone in enumerate(kept)}

    def renumbered(limb: Any) -> Any:
        return limb._replace(**{part: new[getattr(limb, part)] for part in limb._fields[:4]})

    assert len(kept) == PLAIN_BONES
    return dataclasses.replace(
        human,
        **{name: getattr(human, name)[kept] for name in ("joints", "ends", "axes", "bulk", "rest")},
        names=tuple(human.names[bone] for bone in kept),
        parents=tuple(new[human.parents[bone]] for bone in kept),
        legs=tuple(renumbered(leg) for leg in human.legs),
        arms=tuple(renumbered(arm)._replace(thumb=(), fingers=()) for arm in human.arms),
        eyes=(),
        lids=(),
    )


def hall(treads: int) -> sim.Floor:
    """A wide hall along X, with a stair that rises from x = 0."""
    edges = [-20, *(TREAD * np.arange(treads)), 60]
    corners = [
        (x, y, RISER * level)
        for level, (west, east) in enumerate(pairwise(edges))
        for x, y in ((west, -HALF_WIDTH), (east, -HALF_WIDTH), (east, HALF_WIDTH), (west, HALF_WIDTH))
    ]
    triangles = 4 * np.arange(treads + 1)[:, None, None] + np.array([(0, 1, 2), (0, 2, 3)])
    return sim.build_floor(np.array(corners, float), triangles.reshape(-1, 3))


def crowd_in(floor: sim.Floor, treads: int) -> sim.Recording:
    """People of all paces, whose ways cross, and who are there throughout."""
    random, places = np.random.default_rng(0), np.arange(PEOPLE)
    starts = np.c_[-2 - 1.2 * (places % 4), 1.4 * (places // 4 - PEOPLE / 8), np.zeros(PEOPLE)]
    goals = np.c_[np.full(PEOPLE, 55), starts[:, 1] + random.uniform(-10, 10, PEOPLE), np.full(PEOPLE, RISER * treads)]
    return sim.walk(floor, starts, goals, random.normal(1.34, 0.2, PEOPLE), seconds=FRAMES / FRAME_RATE)


def poses_a_second(character: Character, recording: sim.Recording, floor: sim.Floor) -> float:
    times, seconds = np.arange(FRAMES) / FRAME_RATE, []
    for _ in range(REPEATS + 1):
        start = time.process_time()
        for row in range(PEOPLE):
            pose_agent(character, recording, floor.world, row, times)
        seconds.append(time.process_time() - start)
    return PEOPLE * FRAMES / float(np.median(seconds[1:]))


def main() -> int:
    print(f"{PEOPLE} people, {FRAMES} frames; the target is {TARGET:,} with {PLAIN_BONES} bones on the level")
    rates = []
    for ground, treads in (("On the level", 0), (f"With a stair of {TREADS} treads", TREADS)):
        floor = hall(treads)
        recording = crowd_in(floor, treads)
        for skeleton in (plain_skeleton(), human_skeleton()):
            rates.append(poses_a_second(Character("Human", skeleton), recording, floor))
            print(f"{ground}, {len(skeleton.names)} bones: {rates[-1]:,.0f} poses a second")
    return 0 if rates[0] >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
