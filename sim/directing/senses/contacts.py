"""Finds who walks into whom."""

import numpy as np

from ...floor.cells import NONE
from ...jit import Rows, inlined, int64, kernel
from ...paths.sight import norm
from ...steering.state import WALKING, People, is_present

GRAZE = 0.02  # m between two bodies that touch
IMPACT = 0.5  # m/s at which one makes for the other, and closes on it
AFRESH = 2.0  # seconds without a knock, after which the next is a new bump

BUMP = np.dtype(  # an agent's last, given and taken; times are in seconds
    [
        ("other", np.int64),
        ("time", np.float64),
        ("knocked", np.float64),  # when it last knocked anyone
        ("culprit", np.int64),
        ("suffered", np.float64),
        ("vx", np.float64),  # its velocity at the last check, before the contact took some of it
        ("vy", np.float64),
    ]
)


@kernel
def find_bumps(people: People, is_held: np.ndarray, bumps: Rows, time: float) -> None:
    for row in range(len(bumps)):
        bump, rank = bumps[row], people.minds[row].rank
        hit = _knocked(people, bumps, row) if people.bodies[row].status == WALKING and not is_held[row] else NONE
        if hit != NONE:
            if time - bump.knocked > AFRESH:
                bump.other, bump.time, struck = hit, time, bumps[hit]
                if struck.suffered < time or rank > people.minds[struck.culprit].rank:
                    struck.culprit, struck.suffered = row, time
            bump.knocked = time
    for row in range(len(bumps)):
        bumps[row].vx, bumps[row].vy = people.bodies[row].vx, people.bodies[row].vy


@inlined
def _knocked(people: People, bumps: Rows, row: int) -> int:
    """Whom a body touches and came at the hardest, of its own will; else NONE."""
    body, mind, hit, hardest = people.bodies[row], people.minds[row], NONE, IMPACT
    for index in range(mind.close_count):
        near = int64(mind.close[index])
        other = people.bodies[near]
        x, y = other.x - body.x, other.y - body.y
        if x * x + y * y < (body.radius + other.radius + GRAZE) ** 2 and is_present(other):
            own = min(mind.drive_x * x + mind.drive_y * y, bumps[row].vx * x + bumps[row].vy * y)
            impact = (own - max(bumps[near].vx * x + bumps[near].vy * y, 0.0)) / norm(x, y)
            if impact > hardest:
                hit, hardest = near, impact
    return hit
