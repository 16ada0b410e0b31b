"""What went wrong during a run, as its last step shows it."""

import numpy as np

from .casting.cast import Cast
from .recording import Problem
from .steering.state import WALKING, People
from .words import people

GRACE = 1.0  # seconds that someone who is due may wait for a free start
JAM_SECONDS = 90.0


def shut_out(cast: Cast, waiting: np.ndarray, seconds: float) -> tuple[Problem, ...]:
    """Those who should have appeared in the shot, and never found their start free."""
    keys, counts = np.unique(waiting["crowd"][waiting["due"] < seconds - GRACE], return_counts=True)
    remedy = "enlarge the source, or lengthen Enter Over"
    return tuple(
        Problem(cast.crowds[key], "NO_ROOM", count, f"{people(count)} never found room to enter: {remedy}")
        for key, count in zip(keys.tolist(), counts.tolist(), strict=True)
    )


def jammed(cast: Cast, members: np.ndarray, state: People) -> tuple[Problem, ...]:
    """Those who are still on their way, and have long been held up."""
    stuck, problems = (state.bodies["status"] == WALKING) & (state.minds["stuck"] > JAM_SECONDS), []
    for key in np.unique(members["crowd"][stuck]).tolist():
        rows = np.flatnonzero(stuck & (members["crowd"] == key))
        body = state.bodies[rows[state.minds["stuck"][rows].argmax()]]
        x, y, z = cast.floors[0].world.origin + np.array([body["x"], body["y"], body["z"]])
        cause = f"{people(len(rows))} had been held up for over {JAM_SECONDS:.0f} s at the end"
        message = f"{cause}, near ({x:z.1f}, {y:z.1f}, {z:z.1f}) m: widen the way there, or send fewer people"
        problems.append(Problem(cast.crowds[key], "STUCK", len(rows), message))
    return tuple(problems)
