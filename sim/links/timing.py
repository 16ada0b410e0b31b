"""How long a link takes, and what it costs."""

import numpy as np

from ..jit import Rows
from ..paths import Ends
from ..paths.links import BRINK, LEAP, LINK, Kind

GRAVITY = 9.81  # m/s2
WALK = 1.34  # m/s
RUN = 3.0  # m/s; a drop is crossed no faster
STAIRS = 0.5  # m/s, up or down
CLIMB = 0.4  # m/s, on a ladder
RIDE = 1.0  # m/s, in a lift
DOORS = 3.0  # s that a ride takes besides
SWIM = 0.7  # m/s
RELUCTANCE = {Kind.JUMP: 3.0, Kind.DROP: 2.0, Kind.LADDER: 3.0, Kind.LIFT: 3.0, Kind.SWIM: 10.0}  # m


def seconds_of(kind: Kind, across: np.ndarray, up: np.ndarray) -> np.ndarray:
    """The time for ends that are these distances apart in plan and in height."""
    match kind:
        case Kind.JUMP:
            return np.sqrt(2 * (up + 4 * LEAP * across) / GRAVITY)
        case Kind.DROP:
            return np.maximum(np.sqrt(2 * (up + LEAP * across) / GRAVITY) / (1 - BRINK), across / RUN)
        case Kind.LADDER:
            return up / CLIMB + across / WALK
        case Kind.LIFT:
            return np.hypot(across, up) / RIDE + DOORS
        case Kind.SWIM:
            return np.hypot(across, up) / SWIM
        case _:
            return np.hypot(across / WALK, up / STAIRS)


def rows_of(kind: Kind, starts: Ends, ends: Ends, duration: float = 0.0) -> Rows:
    """One-way links of one kind. A duration of 0 leaves the time to their kind and length."""
    rows: Rows = np.zeros(len(starts.cells), LINK)
    rows["start_cell"], rows["start"] = starts
    rows["end_cell"], rows["end"] = ends
    x, y, z = (ends.points - starts.points).T
    rows["seconds"] = duration or seconds_of(kind, np.hypot(x, y), np.abs(z))
    rows["cost"] = np.maximum(rows["seconds"] * WALK + RELUCTANCE.get(kind, 0.0), np.sqrt(x * x + y * y + z * z))
    rows["kind"], rows["single"] = kind, kind in (Kind.LADDER, Kind.LIFT)
    return rows
