"""The state of links: the queues at their ends, and who is on them.

A terminal is a link as entered from one end. Link n has terminals 2n and 2n + 1, and a route's step over it is -2 less
that number.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..floor.arrays import bounds_of, components, ranks_of
from ..floor.cells import NONE
from ..floor.tree import Boxes, pairs, tree_of
from ..jit import Row, Rows, inlined
from ..navigation import Floor
from ..paths.links import Kind
from ..settings import WALKING_SPEED
from .state import BODY

SHAFT = 0.6  # m between the ends of links that meet
NEARBY = 6.0  # m between the ends of links of which either will do
MOST_RIVALS = 8
HEADWAY = 0.8  # m from one body's middle to the next one's, in file
CHANGEOVER = 0.8  # seconds from one person's landing until a link is free

TERMINAL = np.dtype(
    [
        ("x", np.float64),
        ("y", np.float64),
        ("z", np.float64),
        ("cell", np.int64),
        ("queue", np.int64),  # the terminal that keeps its queue: the same one on the first floor that has the link
        ("lane", np.int64),
        ("needs_room", np.bool_),  # people come off here too, or set off slowly, so those who wait stand back
        ("service", np.float64),  # seconds from one person's setting off to the next one's
        ("rival_first", np.int64),  # in `rivals`
        ("rival_end", np.int64),
        # Of a queue
        ("head", np.int64),  # the row of the one who is nearest, or NONE
        ("left", np.float64),  # m that it has to go
        ("count", np.int64),  # of those who are near
        ("total", np.float64),  # m that they have to go
        ("since", np.float64),  # the time at which the queue last moved, or was empty
        ("blocked", np.float64),  # seconds for which the far end has had someone on it
    ],
    align=True,
)
LANE = np.dtype(  # links that are used by one queue at a time
    [
        ("last", np.int64),  # the queue from which someone last set off, or NONE
        ("follow_at", np.float64),  # the time from which the next of that queue may
        ("free_at", np.float64),  # and from which any other may
        ("called", np.int64),  # the queue whose turn it is, or NONE
        ("called_at", np.float64),
        ("bidder", np.int64),  # scratch: the queue with the best claim to the turn
        ("bid", np.float64),
        ("queues", np.int64),  # that have someone at their front
        # Of the last rider on a belt
        ("aboard", np.float64),  # the time at which it is on the treads
        ("speed", np.float64),  # m/s from then on; 0 while there has been none
        ("radius", np.float64),
        ("cleared", np.float64),  # the time by which it has walked clear of the far end
    ]
)
RIDE = np.dtype(
    [
        ("row", np.int64),
        ("first", np.int64),  # the step at which it set off
        ("steps", np.int64),  # that it takes
        ("kind", np.int64),
        ("miss_x", np.float64),  # from the link's end to where it set off
        ("miss_y", np.float64),
        ("miss_z", np.float64),
        # On a belt
        ("way", np.float64),  # m from the entry at which it set off, below 0
        ("push", np.float64),  # m/s at which it did
        ("drift", np.float64),  # m/s to the left
        ("aboard", np.float64),  # seconds from then until its speed is even
        ("speed", np.float64),
        ("leaving", np.float64),  # seconds until it begins to walk off
        ("pace", np.float64),  # m/s at which it lands
    ]
)


class Traffic(NamedTuple):
    links: Rows  # (L,) LINK
    terminals: Rows  # (2 L,) TERMINAL
    rivals: np.ndarray  # terminals nearby that lead to about the same place
    lanes: Rows  # LANE
    rides: Rows  # (N,) RIDE: each agent's last
    ghost: Rows  # (1,) BODY, scratch
    found: np.ndarray  # (N + 1,) uint32, scratch
    seconds: float  # of a step


@inlined
def terminal_of(mind: Row) -> int:
    return -2 - mind.link


def new_traffic(floors: Sequence[Floor], links: Rows, count: int, seconds: float) -> Traffic:
    """`links` has those of all the floors in turn."""
    terminals: Rows = np.zeros((len(links), 2), TERMINAL)
    points, namesakes = np.stack([links["start"], links["end"]], axis=1), _namesakes(floors, len(links))
    terminals["x"], terminals["y"], terminals["z"] = points.transpose(2, 0, 1)
    terminals["cell"], terminals["head"] = np.c_[links["start_cell"], links["end_cell"]], NONE
    terminals["queue"], terminals["service"] = 2 * namesakes[:, None] + np.arange(2), _service(links)[:, None]
    terminals["needs_room"], terminals["lane"] = (links["two_way"] | links["single"])[:, None], namesakes[:, None]
    terminals["needs_room"] |= (links["kind"] == Kind.BELT)[:, None]
    terminals, points, rivals = terminals.ravel(), points.reshape(-1, 3), np.zeros(0, np.int64)
    if len(links):
        _join_shafts(terminals, points, links, namesakes)
        rivals = _find_rivals(terminals, points, links, floors)
    lanes = np.zeros(len(links), LANE)
    lanes["last"] = lanes["called"] = NONE
    scratch = np.zeros(count, RIDE), np.zeros(1, BODY), np.zeros(count + 1, np.uint32)
    return Traffic(links, terminals, rivals, lanes, *scratch, seconds)


def wind_back(traffic: Traffic, steps: int) -> None:
    """Put the belts' treads where they are at the start of a pre-roll."""
    traffic.links["phase"] -= traffic.links["speed"] * steps * traffic.seconds


def put_links(traffic: Traffic, numbers: np.ndarray, links: Rows) -> None:
    """Links of a floor that changes, in the places of others. Their queues go on."""
    traffic.links[numbers], terminals = links, traffic.terminals.reshape(-1, 2)
    points = np.stack([links["start"], links["end"]], axis=1)
    terminals["x"][numbers], terminals["y"][numbers], terminals["z"][numbers] = points.transpose(2, 0, 1)
    terminals["cell"][numbers], terminals["service"][numbers] = (
        np.c_[links["start_cell"], links["end_cell"]],
        _service(links)[:, None],
    )


def with_links(traffic: Traffic, links: Rows) -> Traffic:
    """With more at the end, for which nobody queues."""
    more = {"links": len(links), "terminals": 2 * len(links), "lanes": len(links)}
    grown = {
        name: np.concatenate([(old := getattr(traffic, name)), np.zeros(count, old.dtype)], dtype=old.dtype)
        for name, count in more.items()
    }
    put_links(traffic := traffic._replace(**grown), len(traffic.links) - len(links) + np.arange(len(links)), links)
    return traffic


def _namesakes(floors: Sequence[Floor], count: int) -> np.ndarray:
    """For each link, the first that is the same link of the user's."""
    namesakes, named, first = np.arange(count), dict[tuple[str, int], int](), 0
    for floor in floors:
        counts = Counter[str]()
        for row, name in enumerate(floor.links.names, first):
            counts[name] += 1
            namesakes[row] = named.setdefault((name, counts[name]), row)
        first += len(floor.links.rows)
    return namesakes


def _service(links: Rows) -> np.ndarray:
    speeds = np.minimum(np.linalg.norm(links["end"] - links["start"], axis=1) / links["seconds"], WALKING_SPEED)
    in_file = np.isin(links["kind"], (Kind.SWIM, Kind.STEP, Kind.BELT))
    return np.where(
        in_file, np.minimum(HEADWAY / speeds, links["seconds"]), links["seconds"] + CHANGEOVER * links["single"]
    )


def _near_pairs(points: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    return pairs(tree_of(Boxes(points, points)), Boxes(points, points).grown(reach))


def _join_shafts(terminals: Rows, points: np.ndarray, links: Rows, namesakes: np.ndarray) -> None:
    """Lifts and ladders that meet end to end are one lane."""
    single = np.flatnonzero(np.repeat(links["single"], 2))
    if len(single):
        one, other = (single[side] for side in _near_pairs(points[single], SHAFT))
        lanes = components(len(links), np.r_[np.arange(len(links)), one // 2], np.r_[namesakes, other // 2])
        terminals["lane"] = np.repeat(lanes, 2)


def _find_rivals(terminals: Rows, points: np.ndarray, links: Rows, floors: Sequence[Floor]) -> np.ndarray:
    regions, homes = [], np.repeat(np.arange(len(floors)), [2 * len(floor.links.rows) for floor in floors])
    for floor in floors:
        rows = floor.links.rows
        regions.append(floor.planner.reach(floor.planner.radius).regions[np.c_[rows["start_cell"], rows["end_cell"]]])
    places = np.concatenate(regions).ravel() * len(floors) + homes
    usable = np.flatnonzero(np.c_[np.ones(len(links), bool), links["two_way"]])
    one, other = (usable[side] for side in _near_pairs(points[usable], NEARBY))
    apart = np.linalg.norm(points[one ^ 1] - points[other ^ 1], axis=1)
    alike = (places[one] == places[other]) & (places[one ^ 1] == places[other ^ 1]) & (apart < NEARBY)
    alike &= terminals["lane"][one] != terminals["lane"][other]
    order = np.flatnonzero(alike)[np.lexsort((apart[alike], one[alike]))]
    order = order[ranks_of(one[order]) < MOST_RIVALS]
    bounds = bounds_of(np.bincount(one[order], minlength=len(terminals)))
    terminals["rival_first"], terminals["rival_end"] = bounds[:-1], bounds[1:]
    return other[order]
