"""The links of escalators and moving walkways."""

import numpy as np

from ..belts import Belt
from ..jit import Rows
from ..paths import Ends
from ..paths.links import ON_TREADS, Kind
from .timing import WALK, rows_of

CLIMBING = 4.0  # s that a metre of stairs is worth to people: half of it time, and half effort


def belt_row(belt: Belt, start: Ends, end: Ends, origin: np.ndarray) -> Rows:
    """Paths weigh stairs by their length alone. So a belt costs its length, times its time over that of a walk."""
    way, run = (end.points - start.points)[0], float(np.hypot(*(belt.exit - belt.entry)[:2]))
    across, stride = float(np.hypot(*way[:2])), belt.is_walked * WALK * (ON_TREADS if belt.climbs else 1)
    seconds = run / (belt.speed + stride) + max(across - run, 0) / WALK
    row = rows_of(Kind.BELT, start, end, seconds)
    row["cost"] = np.linalg.norm(way) * seconds / (across / WALK + abs(way[2]) * CLIMBING)
    row["entry"], row["exit"] = belt.entry - origin, belt.exit - origin
    row["speed"], row["phase"], row["is_walked"] = belt.speed, belt.phase, belt.is_walked
    return row
