"""How far places are by the floor, which a wall or a storey can make much further than they look."""

from collections.abc import Callable

import numpy as np

from ..floor.cells import NONE
from ..paths import Ends, select
from ..paths.search import TICKS
from .footing import Footing, along, lengths_of

DETOUR, SLACK = 1.3, 2.0  # times the straight line, and m more, from which one looks for something nearer
FURTHEST = 60.0  # m
LOOKOUTS = np.concatenate([share * along(np.arange(8) * np.pi / 4) for share in (0.3, 0.7)])  # shares of the detour


def route_lengths(footing: Footing, starts: Ends, ends: Ends) -> np.ndarray:
    """As the planner counts them; infinite where there is no route."""
    lengths, is_led = lengths_of(ends.points - starts.points), footing.leads(starts.cells, ends.cells)
    is_hidden = (footing.free_share(starts, ends.points) != 1) | (np.abs(ends.points - starts.points)[:, 2] > 1)
    if len(at := np.flatnonzero(is_led & is_hidden)):
        network = footing.floor.planner.network(footing.radius)
        routes = network.plan(select(starts, at), select(ends, at), np.full(len(at), footing.radius))
        lengths[at] = routes.rows["cost"] / TICKS
    return np.where(is_led, lengths, np.inf)


def nearest_by_floor(
    footing: Footing,
    here: Ends,
    choices: np.ndarray,
    nearest: Callable[[np.ndarray, np.ndarray], np.ndarray],
    spots: Callable[[np.ndarray, np.ndarray], Ends],
) -> np.ndarray:
    """Better choices than the nearest in a straight line, for those who would have to go a long way round.

    They weigh what is nearest to a few places round them. Given indices into `here`, `nearest` tells what is nearest
    to some points, or NONE; and `spots` tells where one stands for some choices.
    """
    ends, choices = spots(np.arange(len(choices)), choices), choices.copy()
    lengths = route_lengths(footing, here, ends)
    far = np.flatnonzero(lengths > DETOUR * lengths_of(ends.points - here.points) + SLACK)
    if len(far):
        each = np.repeat(far, len(LOOKOUTS))
        offsets = (np.minimum(lengths[far], FURTHEST)[:, None, None] * LOOKOUTS).reshape(-1, 3)
        tried = np.unique(np.c_[each, nearest(each, here.points[each] + offsets)], axis=0)
        each, others = tried[(tried[:, 1] != NONE) & (tried[:, 1] != choices[tried[:, 0]])].T
        if len(each):
            ways = route_lengths(footing, select(here, each), spots(each, others))
            order = np.argsort(ways, kind="stable")
            best = order[np.unique(each[order], return_index=True)[1]]
            best = best[ways[best] < lengths[each[best]] - SLACK]
            choices[each[best]] = others[best]
    return choices
