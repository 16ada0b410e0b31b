"""A small house in BCOOL, and short ways to read and ground texts."""

from pathlib import Path

from footfall.sim.bcool.classes import read_classes
from footfall.sim.bcool.grounding import ground
from footfall.sim.bcool.worlds import World
from footfall.sim.directions import Source
from footfall.sim.minds import Wish

FOLDER = Path(__file__).parent / "sim" / "bcool"
CLASSES, WORLD = ((FOLDER / name).read_text("utf-8") for name in ("house.bcool", "house.world"))


def classes_of(text):
    return read_classes([Source("classes", text)], built_in=False)


def world_of(classes=CLASSES, text=WORLD):
    world = World(classes_of(classes))
    world.read(Source("world", text))
    return world


def grounded(goal, classes=CLASSES, text=WORLD, **options):
    return ground(world_of(classes, text), [Wish("goal", 0, goal)], **options)


def steps_of(*arguments, **options):
    return [str(step)[len("action(") : -1] for step in grounded(*arguments, **options).task.steps]


def texts_of(task, lists):
    return [[task.text_of(literal) for literal in lists.of(index)] for index in range(len(lists.starts) - 1)]
