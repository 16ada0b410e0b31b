"""Whether a crowd's costs matter, judged on the choices that its people face in a shot."""

import numpy as np

from .directing.minds.blackboard import Blackboard
from .errors import FootfallError
from .navigation import Floor
from .planning.costs import Comparison, compare
from .planning.task import Outlooks
from .progress import Progress, Work, within
from .run import Run, deal, plan
from .shot import Shot

MOST_SITUATIONS = 20_000
MOST_VALUES = 50_000_000  # beliefs and costs of all the situations: 200 MB


def audit(shot: Shot, floors: dict[str, Floor], crowd: int) -> Work[Comparison]:
    """A situation is a person's beliefs and costs on choosing an action. The shot is run until there are enough."""
    plans = plan(shot)
    run = Run((yield from within(deal(shot, floors), 0, 0.1)), plans, shot.seconds, shot.steering, shot)
    if (pursuers := run.director.part(Blackboard).crowds.get(crowd)) is None:
        raise FootfallError(f'Nobody of "{run.cast.crowds[crowd]}" is in the shot: see to its source and its count')
    task, count = pursuers.task, 0
    most = min(MOST_SITUATIONS, MOST_VALUES // (len(task.facts) + len(task.steps) + 1))
    empty = Outlooks(*(np.zeros((0, len(columns)), np.float32) for columns in (task.facts, task.aims, task.steps)))
    faced = pursuers.faced = [(empty, np.zeros(0, np.int32))]
    while not run.is_over and count < most:
        known = len(faced)
        yield from within(run.advance(), 0.1, 0.9)
        count += sum(len(goals) for _, goals in faced[known:])
    yield Progress(0.9, "Planning with both costs")
    outlooks, goals = zip(*faced, strict=True)
    tables = (np.concatenate(some)[:most] for some in zip(*outlooks, strict=True))
    return compare(task, Outlooks(*tables), np.concatenate(goals)[:most])
