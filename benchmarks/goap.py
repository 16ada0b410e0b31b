"""How fast GOAP plans: short plans across a crowd, and long ones against pyperplan. It fails if a target is missed."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pyperplan import grounding
from pyperplan.heuristics.relaxation import hMaxHeuristic
from pyperplan.pddl.parser import Parser
from pyperplan.search import astar_search

from footfall.sim.planning.goap import Planner
from footfall.sim.planning.task import Outlooks, Task, Verdict

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from classics import BLOCKS, ELEVATOR, GRIPPER, Puzzle, blocks, elevator, gripper
from domains import outlooks_of, pigeons, planned, task_of

Result = TypeVar("Result")

AGENTS = 2000
SHORT_PLAN, LONG_PLAN, SPEEDUP, GIVING_UP = 10e-6, 1.0, 20, 5.0  # the targets; times are in s
ROOMS, THINGS = ("hall", "kitchen", "bedroom", "study", "bath", "porch"), ("glass", "key", "book")

# The same domains for pyperplan. An action is its parameters, preconditions, and what it adds and deletes.
MOVE = "?r - robot ?a ?b - {}", "(stands ?r ?a)", "(stands ?r ?b)", "(stands ?r ?a)"
LIFTED, STACKED = "(clear ?a) (grounded ?a) (idle ?r)", "(on ?a ?b) (clear ?a) (idle ?r)"
GRIP = "?r - robot ?b - ball ?a - room ?g - gripper"
RIDE = "?r - robot ?p - rider ?a - floor"
DOMAINS: dict[str, tuple[Any, ...]] = {
    BLOCKS: (
        "(on ?a ?b - block) (grounded ?a - block) (clear ?a - block) (holding ?a - block) (idle ?r - robot)",
        ("?r - robot ?a - block", LIFTED, "(holding ?a)", LIFTED),
        ("?r - robot ?a - block", "(holding ?a)", LIFTED, "(holding ?a)"),
        ("?r - robot ?a ?b - block", STACKED, "(holding ?a) (clear ?b)", STACKED),
        ("?r - robot ?a ?b - block", "(holding ?a) (clear ?b)", STACKED, "(holding ?a) (clear ?b)"),
    ),
    GRIPPER: (
        "(stands ?r - robot ?a - room) (lies ?b - ball ?a - room) (spare ?g - gripper) "
        "(carries ?g - gripper ?b - ball)",
        tuple(part.format("room") for part in MOVE),
        (GRIP, "(lies ?b ?a) (stands ?r ?a) (spare ?g)", "(carries ?g ?b)", "(lies ?b ?a) (spare ?g)"),
        (GRIP, "(carries ?g ?b) (stands ?r ?a)", "(lies ?b ?a) (spare ?g)", "(carries ?g ?b)"),
    ),
    ELEVATOR: (
        "(stands ?r - robot ?a - floor) (waits ?p - rider ?a - floor) (wants ?p - rider ?a - floor) "
        "(aboard ?p - rider) (served ?p - rider)",
        tuple(part.format("floor") for part in MOVE),
        (RIDE, "(waits ?p ?a) (stands ?r ?a)", "(aboard ?p)", "(waits ?p ?a)"),
        (RIDE, "(wants ?p ?a) (aboard ?p) (stands ?r ?a)", "(served ?p)", "(aboard ?p)"),
    ),
}


def timed(work: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def peers_task(puzzle: Puzzle) -> Any:
    predicates, *actions = DOMAINS[puzzle.classes]
    domain = f"(define (domain d) (:types {' '.join(set(puzzle.kinds.values()))}) (:predicates {predicates})"
    for number, (parameters, needs, adds, deletes) in enumerate(actions):
        effects = adds + deletes.replace("(", "(not (").replace(")", "))")
        domain += f"(:action a{number} :parameters ({parameters}) :precondition (and {needs}) :effect (and {effects}))"
    objects = " ".join(f"{name} - {kind}" for name, kind in puzzle.kinds.items())
    start, goal = (" ".join(f"({' '.join(fact)})" for fact in facts) for facts in (puzzle.start, puzzle.goal))
    problem = f"(define (problem p) (:domain d) (:objects {objects}) (:init {start}) (:goal (and {goal})))"
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "domain.pddl"), Path(folder, "problem.pddl")
        paths[0].write_text(domain + ")")
        paths[1].write_text(problem)
        parser = Parser(*paths)
        return grounding.ground(parser.parse_problem(parser.parse_domain()))


def against_pyperplan(puzzle: Puzzle) -> bool:
    """Each side's search includes making its heuristic. The target leaves out reading and grounding, on both sides."""
    (task, reading), (theirs, their_reading) = timed(puzzle.task), timed(peers_task, puzzle)
    (_, plan), seconds = timed(planned, task)
    their_plan, their_seconds = timed(lambda: astar_search(theirs, hMaxHeuristic(theirs)))
    speedup, whole = their_seconds / seconds, (their_seconds + their_reading) / (seconds + reading)
    print(
        f"{puzzle.name}: {len(plan)} steps in {1000 * seconds:.1f} ms; pyperplan {len(their_plan)} in "
        f"{their_seconds:.2f} s; {speedup:.0f} times faster, or {whole:.0f} with reading and grounding"
    )
    return len(plan) == len(their_plan) and seconds < LONG_PLAN and (their_seconds < 1 or speedup >= SPEEDUP)


def alone(name: str, task: Task) -> bool:
    (choice, plan), seconds = timed(planned, task)
    print(f"{name}: {Verdict(choice['verdict']).name.lower()}, {len(plan)} steps, in {seconds:.3f} s")
    return seconds < GIVING_UP


def household() -> Task:
    """Sixty actions. With one hand for three things, nearly all of them bear on every goal."""
    actions = {
        "fill": ("has_glass kitchen !full", "full", 1),
        "read": ("has_book study", "wise", 1),
    }
    for room in ROOMS[1:]:
        actions |= {f"to_{room}": ("hall", f"!hall {room}", 1), f"from_{room}": (room, f"hall !{room}", 1)}
    for room in ROOMS:
        for thing in THINGS:
            actions[f"take_{thing}_{room}"] = (f"{thing}_{room} free {room}", f"has_{thing} !free !{thing}_{room}", 1)
            actions[f"put_{thing}_{room}"] = (f"has_{thing} {room}", f"!has_{thing} free {thing}_{room}", 1)
        actions |= {f"look_{thing}_{room}": (room, f"K({thing}_{room})", 1) for thing in THINGS[:2]}
    return task_of(actions, "full", "wise", "has_key", "book_bedroom", "has_glass | has_book", "porch free")


def people_in(task: Task, count: int) -> tuple[Outlooks, np.ndarray]:
    """Each is somewhere, may hold something, may not know where things are, and has costs and a goal of its own."""
    random, names = np.random.default_rng(0), [fact.name for fact in task.facts]
    beliefs = np.zeros((count, len(names)), np.float32)
    for own in beliefs:
        held = random.choice([*THINGS, "", "", ""])
        own[[names.index(random.choice(ROOMS)), names.index(f"has_{held}" if held else "free")]] = 1
        for thing in (thing for thing in THINGS if thing != held):
            is_lost = thing != "book" and random.random() < 0.3
            rooms = random.choice(ROOMS, 3 if is_lost else 1, replace=False)
            own[[names.index(f"{thing}_{room}") for room in rooms]] = 0.5 if is_lost else 1
    costs = random.uniform(1, 7, (count, len(task.steps))).astype(np.float32)  # the paper's range
    return outlooks_of(task, beliefs, costs), random.integers(len(task.aims), size=count, dtype=np.int32)


def crowd() -> bool:
    task = household()
    planner, (outlooks, goals) = Planner(task), people_in(task, 4 * AGENTS)
    lengths = np.diff(planner.plan(outlooks, goals).starts)

    def each(label: str, rows: np.ndarray) -> float:
        some = Outlooks(*(table[rows] for table in outlooks))
        seconds = float(np.median([timed(planner.plan, some, goals[rows])[1] for _ in range(5)])) / len(rows)
        print(f"{label}: {1e6 * seconds:.1f} microseconds a plan, over {len(rows):,}")
        return seconds

    print(f"Among {len(task.steps)} actions, with every agent different and no search shared:")
    groups = [np.flatnonzero(lengths == length)[: AGENTS // 4] for length in range(1, 5)]
    for length, rows in enumerate(groups, 1):
        each(f"  of length {length}", rows)
    seconds = each("  of lengths 1 to 4, evenly", np.concatenate(groups))
    each(f"  of lengths 5 to {lengths.max()}", np.flatnonzero(lengths > 4)[:AGENTS])
    each("  one agent by itself, with the cost of the call", groups[1][:1])
    return seconds < SHORT_PLAN


if __name__ == "__main__":
    planned(gripper(8).task())  # to compile
    results = [crowd()]
    puzzles = [gripper(count) for count in (4, 6, 7, 8)]
    puzzles += [make(count, seed) for make, count in ((blocks, 7), (elevator, 5)) for seed in range(4)]
    results += [against_pyperplan(puzzle) for puzzle in [*puzzles, elevator(6, 0)]]
    results += [alone(puzzle.name, puzzle.task()) for puzzle in (blocks(12, 0), gripper(12), elevator(12, 0))]
    results.append(alone("14 pigeons for 13 holes", pigeons(14)))
    sys.exit(not all(results))
