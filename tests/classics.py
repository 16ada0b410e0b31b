"""Blocks, gripper and elevator problems in BCOOL, for the planner's tests and its benchmark."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from footfall.sim.bcool.classes import read_classes
from footfall.sim.bcool.grounding import ground
from footfall.sim.bcool.worlds import World
from footfall.sim.directions import Source
from footfall.sim.minds import Wish
from footfall.sim.planning.task import Fact

BLOCKS = """
relation on(Block a, Block b);
relation grounded(Block a);
relation clear(Block a);
relation holding(Block a);
relation idle(Robot r);
object Block {}
object Robot {
    action lift(Block a) {
        precondition clear(a), grounded(a), idle(this);
        effect holding(a), !clear(a), !grounded(a), !idle(this);
        target this;
    }
    action lower(Block a) {
        precondition holding(a);
        effect !holding(a), clear(a), grounded(a), idle(this);
        target this;
    }
    action unstack(Block a, Block b) {
        constraint a != b;
        precondition on(a, b), clear(a), idle(this);
        effect holding(a), clear(b), !on(a, b), !clear(a), !idle(this);
        target this;
    }
    action stack(Block a, Block b) {
        constraint a != b;
        precondition holding(a), clear(b);
        effect !holding(a), !clear(b), on(a, b), clear(a), idle(this);
        target this;
    }
}
"""
GRIPPER = """
relation stands(Robot r, Room a);
relation lies(Ball b, Room a);
relation spare(Gripper g);
relation carries(Gripper g, Ball b);
object Room {}
object Ball {}
object Gripper {}
object Robot {
    action move(Room a, Room b) {
        constraint a != b;
        precondition stands(this, a);
        effect !stands(this, a), stands(this, b);
        target this;
    }
    action pick(Ball b, Room a, Gripper g) {
        precondition lies(b, a), stands(this, a), spare(g);
        effect carries(g, b), !lies(b, a), !spare(g);
        target this;
    }
    action drop(Ball b, Room a, Gripper g) {
        precondition carries(g, b), stands(this, a);
        effect !carries(g, b), lies(b, a), spare(g);
        target this;
    }
}
"""
ELEVATOR = """
relation stands(Robot r, Floor a);
relation waits(Rider p, Floor a);
relation wants(Rider p, Floor a);
relation aboard(Rider p);
relation served(Rider p);
object Floor {}
object Rider {}
object Robot {
    action move(Floor a, Floor b) {
        constraint a != b;
        precondition stands(this, a);
        effect !stands(this, a), stands(this, b);
        target this;
    }
    action board(Rider p, Floor a) {
        precondition waits(p, a), stands(this, a);
        effect aboard(p), !waits(p, a);
        target this;
    }
    action leave(Rider p, Floor a) {
        precondition wants(p, a), aboard(p), stands(this, a);
        effect served(p), !aboard(p);
        target this;
    }
}
"""


class Puzzle(NamedTuple):
    name: str
    classes: str
    kinds: dict  # of each instance
    start: list  # facts, each a relation and its arguments
    goal: list

    def task(self):
        world = World(read_classes([Source(self.name, self.classes)], built_in=False))
        for name, kind in self.kinds.items():
            world.add(name, kind)
        for relation, *arguments in self.start:
            world.state(Fact(relation, tuple(arguments)))
        goal = ", ".join(str(Fact(relation, tuple(arguments))) for relation, *arguments in self.goal)
        return ground(world, [Wish(self.name, 0, goal)]).task


def _named(kind, count):
    return {f"{kind.lower()}{number}": kind for number in range(count)}


def blocks(count, seed):
    """From random piles to one tower."""
    random, kinds = np.random.default_rng(seed), _named("Block", count)
    piled, tower = (random.permutation(list(kinds)).tolist() for _ in range(2))
    start = [("idle", "robot"), ("clear", piled[0]), ("grounded", piled[-1])]
    for upper, lower in pairwise(piled):
        start += [("on", upper, lower)] if random.random() < 0.7 else [("grounded", upper), ("clear", lower)]
    goal = [("on", *pair) for pair in pairwise(tower)]
    return Puzzle(f"blocks {count}, seed {seed}", BLOCKS, kinds | {"robot": "Robot"}, start, goal)


def gripper(count):
    balls = _named("Ball", count)
    start = [("stands", "robot", "room0"), ("spare", "gripper0"), ("spare", "gripper1")]
    kinds = balls | _named("Room", 2) | _named("Gripper", 2) | {"robot": "Robot"}
    start += [("lies", ball, "room0") for ball in balls]
    return Puzzle(f"gripper {count}", GRIPPER, kinds, start, [("lies", ball, "room1") for ball in balls])


def elevator(count, seed):
    random, riders, floors = np.random.default_rng(seed), _named("Rider", count), _named("Floor", 2 * count)
    start = [("stands", "robot", "floor0")]
    for rider in riders:
        origin, end = random.choice(list(floors), 2, replace=False).tolist()
        start += [("waits", rider, origin), ("wants", rider, end)]
    goal = [("served", rider) for rider in riders]
    return Puzzle(f"elevator {count}, seed {seed}", ELEVATOR, riders | floors | {"robot": "Robot"}, start, goal)
