"""Where a route crosses from one cost to another. It bends there as light does, so a road is crossed squarely."""

import math

import numpy as np

from ..floor.cells import NONE
from ..jit import Row, Rows, helper, int64
from .sight import Spot, norm
from .straighten import funnel

RETRIES = 60  # times that one pin may send the work back to those before it
SETTLED = 0.03  # m


@helper
def on_portal(edge: Row, share: float) -> Spot:
    return Spot(int64(edge.beyond), edge.ax + share * (edge.bx - edge.ax), edge.ay + share * (edge.by - edge.ay))


@helper
def next_pin(pins: np.ndarray, stage: int) -> int:
    """The first pinned portal from a given one on, or their number when there is none."""
    while stage < len(pins) and math.isnan(pins[stage]):
        stage += 1
    return stage


@helper
def refract(
    edges: Rows, rates: np.ndarray, portals: np.ndarray, pins: np.ndarray, ends: tuple, radius: float, bends: Rows
) -> None:
    """Slide each pin of a walk to where it costs least. A pin is a share of its portal; NaN is no pin."""
    stage, furthest, retries = next_pin(pins, int64(0)), int64(NONE), 0
    while stage < len(pins):
        if stage > furthest:
            furthest, retries = stage, 0
        previous, following, edge = stage - 1, next_pin(pins, stage + 1), edges[portals[stage]]
        while previous >= 0 and math.isnan(pins[previous]):
            previous -= 1
        here = on_portal(edge, pins[stage])
        behind = on_portal(edges[portals[previous]], pins[previous]) if previous >= 0 else ends[0]
        ahead = on_portal(edges[portals[following]], pins[following]) if following < len(pins) else ends[1]
        bend = bends[funnel(edges, portals[previous + 1 : stage], behind, here, bends) - 2]
        before = Spot(int64(NONE), bend.x, bend.y)
        funnel(edges, portals[stage + 1 : following], here, ahead, bends)
        after = Spot(int64(NONE), bends[1].x, bends[1].y)
        share = _cheapest(edge, before, after, rates[edges[edge.twin].beyond] / rates[edge.beyond], radius)
        goes_back = abs(share - pins[stage]) * edge.width > SETTLED and previous >= 0 and retries < RETRIES
        pins[stage], retries = share, retries + goes_back
        stage = previous if goes_back else following


@helper
def _cheapest(edge: Row, before: Spot, after: Spot, ratio: float, radius: float) -> float:
    """The share of a portal at which to go from one point to another, where a metre before it costs `ratio` after."""
    low = min(radius / edge.width, 0.5)
    high = 1 - low
    while (high - low) * edge.width > SETTLED / 2:
        middle = on_portal(edge, (low + high) / 2)
        is_past = ratio * _recession(edge, middle, before) + _recession(edge, middle, after) > 0
        low, high = low if is_past else (low + high) / 2, (low + high) / 2 if is_past else high
    return (low + high) / 2


@helper
def _recession(edge: Row, here: Spot, point: Spot) -> float:
    """How fast a point recedes from one that moves along an edge."""
    x, y = here.x - point.x, here.y - point.y
    return (x * (edge.bx - edge.ax) + y * (edge.by - edge.ay)) / max(norm(x, y), 1e-12)
