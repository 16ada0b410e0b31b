"""People with goals in a hall of many rooms, under each planner. It fails unless they are faster than real time.

All want to be in the last room, most a ticket first, and some a drink, from glasses that they must find.
Times are by the clock, of all of `simulate`, once the kernels are compiled and the floor is built.
"""

import argparse
import math
import sys
import time
from pathlib import Path

import numpy as np

from footfall.sim.mind_settings import FIXTURES, GOAP, SELECT
from footfall.sim.progress import finish
from footfall.sim.run import simulate
from footfall.sim.thoughts import Event

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from crowding import area_place
from housed import box, room, wall
from minded import mind, people, shot_of, wish
from soups import block, plane

PEOPLE, SECONDS = 2000, 60
ROOMS, GLASSES, TAPS, COUNTERS = 4, 4, 2, 6  # the last three are in each room
GOALS = wish("!me.thirsty", 0.8, share=0.3), wish("me.has_ticket", 0.6, share=0.6), wish("at(me, Room3)", 0.4), "tidy"
DENSITY = 0.2  # people per m²


def shot_for(count: int, planner: str, seconds: float) -> tuple:
    side = math.sqrt(count / DENSITY / ROOMS)
    ground, objects = [plane(0, 0, ROOMS * side, side)], []
    for number in range(ROOMS):
        west, spots = number * side, np.linspace(0.1, 0.9, GLASSES + TAPS + COUNTERS) * side
        ground += wall(west, 0, 0.4 * side, 0.6 * side, side) if number else []
        objects.append(room(f"Room{number}", west, 0, west + side, side))
        kinds = ["Glass"] * GLASSES + ["Tap"] * TAPS + ["TicketCounter"] * COUNTERS
        for index, (kind, x) in enumerate(zip(kinds, west + spots, strict=True)):
            ground.append(block(x - 0.4, 0, x + 0.4, 0.8, 0, 0.8))
            place = {"y": 0.7, "z": 0.8} if kind == "Glass" else {"y": 0.4, "z": 0.2, "size": 0.8}
            objects.append(box(f"{kind}{number}_{index}", kind, x, **place))
    goals = mind(*GOALS, planner=planner, knowledge=FIXTURES)
    crowd = people(goals, source=area_place(1, 5, ROOMS * side - 1, side - 1), count=count)
    return shot_of(crowd, objects=objects, ground=ground, seconds=seconds)


def is_quick(count: int, planner: str) -> bool:
    shot, began = shot_for(count, planner, SECONDS), time.perf_counter()
    recording = finish(simulate(*shot))
    seconds, events = (
        time.perf_counter() - began,
        np.bincount(recording.thoughts.thoughts["event"], minlength=len(Event)),
    )
    topics = next(iter(recording.thoughts.topics.values()))
    print(
        f"{count:,} people, {planner}, {len(topics.actions):,} actions: {seconds:.1f} s for {SECONDS} s; "
        + ", ".join(f"{events[event]:,} {event.name.lower()}" for event in Event),
        flush=True,
    )
    return seconds < SECONDS


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[PEOPLE])
    counts = parser.parse_args().people
    for planner in (SELECT, GOAP):
        finish(simulate(*shot_for(100, planner, SECONDS)))  # to compile
    results = [is_quick(count, planner) for count in counts for planner in (SELECT, GOAP)]
    sys.exit(not all(results))
