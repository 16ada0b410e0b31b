"""`footfall plan`, which needs no Blender. Only the actions go to the standard output, and only if all goes well."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .sim.bcool.classes import Classes, read_classes
from .sim.bcool.folding import check_names, is_folded
from .sim.bcool.grounding import Grounded, ground, literals_in
from .sim.bcool.worlds import World
from .sim.behavior.definitions import unknown
from .sim.behavior.syntax import BehaviorError, Where
from .sim.behavior.vocabulary import WORDS
from .sim.directions import Source
from .sim.errors import FootfallError
from .sim.mind_settings import AVOID, MAINTAIN, REALIZE, GoalSettings
from .sim.minds import ME, Wish
from .sim.planning.task import FORMS, NONE, UNSURE, Aim, Form, Task, Verdict

BINDING = 1.0  # the importance of what is avoided or maintained, which the goal never outweighs
TOO_HARD = "split it, use fewer instances, or try the other --planner"
SITUATIONS = 1000  # in which costs are compared
CAUSES = {  # with a literal to blame, and without
    Verdict.UNREACHABLE: ("no actions that can be done bring about {}", "no order of the actions brings it about"),
    Verdict.INHIBITED: (
        "every way to it brings about {}, against --avoid or --maintain",
        "--avoid or --maintain bars it",
    ),
    Verdict.CONFLICTED: ("{} cannot hold together with all else that it takes", "the actions go round in a circle"),
}


def plan(options: argparse.Namespace) -> None:
    classes = read_classes([_source_of(options.classes)], options.built_in)
    _check_senses(classes, str(options.classes))
    world = World(classes)
    world.read(_source_of(options.world))
    _check_options(options, world)
    if options.me:
        world.names[ME] = world.names[options.me]
    wishes = [
        Wish("--goal", 0, options.goal, GoalSettings(REALIZE)),
        *(Wish("--maintain", 0, facts, GoalSettings(MAINTAIN, BINDING)) for facts in options.maintain),
        *(Wish("--avoid", 0, facts, GoalSettings(AVOID, BINDING)) for facts in options.avoid),
    ]
    doubted = {fact for text in options.unknown for fact, _ in literals_in(world, text, source="--unknown", every=True)}
    grounded = ground(world, wishes, doubted=doubted)
    for use in world.unstated():
        print(f'footfall: {use.where}: nothing declares or states "{use.name}", so it is false', file=sys.stderr)
    _check_obstacles(grounded)
    if options.compare_costs:
        print(_cost_report(grounded))
        return
    beliefs = np.where([fact in doubted for fact in grounded.task.facts], UNSURE, grounded.task.initial)
    for line in list(_lines(grounded, options.planner.upper(), beliefs.astype(np.float32), options.ranks)):
        print(line)


def _check_options(options: argparse.Namespace, world: World) -> None:
    if options.me and options.me not in world.names:
        raise unknown(options.me, Where("--me"), "instance", world.names)
    for facts in (*options.maintain, *options.avoid):
        if facts.strip() in world.classes.personalities:
            raise FootfallError(f'"{facts}" is a personality, whose goals have their own aims: give it to --goal')


def _source_of(path: Path) -> Source:
    try:
        return Source(str(path), path.read_text("utf-8"))
    except OSError as error:
        raise FootfallError(f'Cannot read "{path}" ({error.strerror}): check its name') from error
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].split(b"\n")
        where = Where(str(path), len(lines), len(lines[-1].decode()) + 1)
        raise BehaviorError(where, "this is not UTF-8: save the file in that encoding") from error


def _check_senses(classes: Classes, source: str) -> None:
    """Without a scene they are never asked, so a misspelled name would pass for a cost of 1."""
    for kind in classes.kinds.values():
        for schema in (one for one in kind.actions.values() if one.kind == kind.name and one.where.source == source):
            if not all(is_folded(code) for code in (schema.cost, schema.context) if code):
                from .sim.directing import plans  # noqa: F401  (it fills the vocabulary, and is slow to import)

                check_names(schema, WORDS, kind.members)


def _check_obstacles(grounded: Grounded) -> None:
    for wish, obstacle in zip(grounded.wishes, grounded.obstacles, strict=True):
        if obstacle and wish.settings.aim != AVOID:
            raise _failure(wish, obstacle)


def _importances(grounded: Grounded) -> np.ndarray:
    return np.array([wish.settings.importance for wish in grounded.wishes], np.float32)


def _cost_report(grounded: Grounded) -> str:
    from .sim.planning.costs import compare, situations  # imports numba

    outlooks, goals = situations(grounded.task, SITUATIONS)
    importances = np.tile(_importances(grounded), (SITUATIONS, 1))
    return compare(grounded.task, outlooks._replace(importances=importances), goals).text()


def _lines(grounded: Grounded, planner: str, beliefs: np.ndarray, has_ranks: bool) -> Iterator[str]:
    task, wanted = grounded.task, np.flatnonzero(grounded.task.aims != Aim.AVOID)
    if all(_surely_holds(task, goal, beliefs) for goal in wanted):
        return
    from .sim.planning.rehearsing import rehearse  # the answers above do not wait for numba

    for choice in rehearse(task, _importances(grounded), planner, beliefs):
        wish, cause = grounded.wishes[choice["goal"]], choice["cause"]
        if choice["verdict"] == Verdict.TOO_HARD:
            raise FootfallError(f'No plan for "{wish.facts.strip()}" was found within the limit: {TOO_HARD}')
        if choice["action"] == NONE:
            blaming, plain = CAUSES[Verdict(choice["verdict"])]
            raise _failure(wish, plain if cause == NONE else blaming.format(task.text_of(cause)))
        line = f"{task.steps[choice['action']]}" + f"  // rank {choice['rank']:g}" * has_ranks
        yield line if cause == NONE else f"// {line} fails, and shows that {task.text_of(cause ^ 1)}"


def _surely_holds(task: Task, goal: int, beliefs: np.ndarray) -> bool:
    for way in np.flatnonzero(task.goals == goal):
        facts, forms = np.divmod(task.ways.of(way), FORMS)
        if np.all((forms <= Form.FALSE) & (beliefs[facts] == (forms == Form.TRUE))):
            return True
    return False


def _failure(wish: Wish, cause: str) -> FootfallError:
    return FootfallError(f'The goal "{wish.facts.strip()}" cannot be reached: {cause}')
