"""How a decision sees long bodies. Each neighbor becomes the disc that is as near and hides the same directions.

So the modules, which know only discs, pass a body along its whole length.
"""

import math
from typing import TypeAlias

from ...jit import Row, Rows, float64, helper, inlined
from ...paths.sight import norm
from ..following import unit
from .spines import Pair, between, length_of, pair_of

TOUCHING = 0.01  # m
LARGEST = 4.0  # times the circle round the two bodies: a flank that is touched would be a disc without end
FORESIGHT = 1.5  # of its lengths that a long body looks ahead, however slowly it goes
STEADINESS = 1.0  # what the avoidance's HABIT is for a long body, with speeds as shares of its pace
CRAWL = 0.05  # m/s

# The seconds that an agent looks ahead; and the velocity that it would keep, with the weight of that
Outlook: TypeAlias = tuple[float, tuple[float, float, float]]


@inlined
def outline(view: Row, spines: Rows | None, own: int) -> None:
    if spines is None:
        return
    for seat in range(view.count):
        spine, other = spines[own], spines[view.row[seat]]
        if spine.half + other.half > 0:
            pair, touch = pair_of(float64(view.x[seat]), float64(view.y[seat]), spine, other), float64(view.touch[seat])
            largest = LARGEST * (touch + spine.half + other.half)
            view.x[seat], view.y[seat], view.touch[seat] = _as_disc(pair, touch, largest)


@inlined
def outlook_of(body: Row, mind: Row, spines: Rows | None, row: int, usual: tuple[float, float]) -> Outlook:
    """`usual` has a disc's seconds and weight. A long body is slow to turn: it looks further, and keeps its heading."""
    if spines is not None:  # noqa: SIM102  numba drops the branch only where this test stands alone
        if spines[row].half:
            spine, pace = spines[row], max(mind.pace, CRAWL)
            seconds = max(usual[0], FORESIGHT * length_of(body, spine) / pace)
            return seconds, (pace * spine.way_x, pace * spine.way_y, STEADINESS / (pace * pace))
    return usual[0], (body.vx, body.vy, usual[1])


@helper
def _as_disc(pair: Pair, touch: float, largest: float) -> tuple[float, float, float]:
    """Its middle and radius. The places at which the bodies overlap are a parallelogram with round corners."""
    x, y = between(pair)
    gap = norm(x, y) - touch
    near_x, near_y = unit(x, y) if x or y else unit(pair.x, pair.y)
    if gap < TOUCHING:
        return near_x * (largest + gap), near_y * (largest + gap), largest
    left = right = 0.0  # the sines of its two edges, from the direction in which it is nearest
    for own in (-1.0, 1.0):
        for other in (-1.0, 1.0):
            x, y = pair.x + own * pair.own_x + other * pair.other_x, pair.y + own * pair.own_y + other * pair.other_y
            square, ahead, aside = x * x + y * y, x * near_x + y * near_y, y * near_x - x * near_y
            tangent = math.sqrt(max(square - touch * touch, 0.0))
            left = max(left, (aside * tangent + ahead * touch) / square)
            right = min(right, (aside * tangent - ahead * touch) / square)
    left_ahead, right_ahead = math.sqrt(max(1 - left * left, 0.0)), math.sqrt(max(1 - right * right, 0.0))
    ahead, aside = unit(left_ahead + right_ahead + 1e-9, left + right)
    sine = norm(left_ahead - right_ahead, left - right) / 2
    radius = min(gap * sine / max(1 - sine, 1e-9), largest)
    distance = radius + gap
    return distance * (ahead * near_x - aside * near_y), distance * (ahead * near_y + aside * near_x), radius
