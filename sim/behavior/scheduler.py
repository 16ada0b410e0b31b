"""Elects, for each agent, the combination of states with the most weight (Lamarche 2003, section 3.2.2).

Machines are added one at a time, and of the combinations that look alike to the machines still to come, only the
best is kept. Between equal weights, the one that costs least wins: see `_cost`.
"""

import math
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, inlined, kernel
from .tables import Tables

NONE = -1
FIRST_ROOM, MOST_ROOM = 256, 2**18  # combinations that one agent's search may keep
GRAIN = 2.0**-24  # weights are multiples of it, so that their sums are exact and a tie is a tie
MOVE_COST, MACHINE_COST = 2**40, 2**20  # each is over any sum of the next

CHOICE = np.dtype(  # a machine's option, or a combination of options
    [
        ("held", np.uint64),
        ("inherited", np.uint64),
        ("weight", np.float64),
        ("cost", np.int64),  # settles ties
        ("proposal", np.int32),  # of the machine that was added last; NONE where it stays
        ("before", np.int32),  # the combination that it was added to
    ],
    align=True,
)
LAYER = np.dtype([("first", np.int64), ("end", np.int64), ("later", np.uint64)])  # options; what later layers touch
BUCKET = np.dtype([("stamp", np.int64), ("index", np.int64)])


class Proposals(NamedTuple):
    """Transitions whose conditions hold, in order of machine."""

    agents: np.ndarray  # (P,) int64
    machines: np.ndarray  # (P,) int64
    targets: np.ndarray  # (P,) int64: states
    weights: np.ndarray  # (P,) float64: preference times priority


class Desk(NamedTuple):
    options: Rows  # CHOICE
    layers: Rows  # LAYER
    combinations: Rows  # CHOICE, layer after layer
    buckets: Rows  # BUCKET: a hash table of the newest layer; its length is a power of two


def elect(tables: Tables, machines: np.ndarray, states: np.ndarray, proposals: Proposals) -> np.ndarray | None:
    """Which proposals are taken, or None if a search is past MOST_ROOM. `states` is (M, N), by machine and agent."""
    room, is_taken = FIRST_ROOM, np.zeros(len(proposals.agents), bool)
    while not _elect(tables, machines, states, proposals, is_taken, room):
        if (room := 4 * room) > MOST_ROOM:
            return None
    return is_taken


@kernel
def _elect(
    tables: Tables, machines: np.ndarray, states: np.ndarray, proposals: Proposals, is_taken: np.ndarray, room: int
) -> bool:
    agents, count = proposals.agents, len(proposals.agents)
    heads, nexts = np.full(states.shape[1], NONE, np.int32), np.empty(count, np.int32)
    for proposal in range(count - 1, -1, -1):
        nexts[proposal], heads[agents[proposal]] = heads[agents[proposal]], proposal
    options, layers = np.empty(count + len(machines), CHOICE), np.empty(len(machines), LAYER)
    desk = Desk(options, layers, np.empty(room, CHOICE), np.zeros(2 * room, BUCKET))
    for proposal in range(count):
        agent = agents[proposal]
        if proposals.weights[proposal] > 0 and heads[agent] != NONE:  # with no weight above 0, all stay
            depth = _lay_out(desk, tables, machines, states[:, agent], proposals, nexts, heads[agent])
            best, heads[agent] = search(desk, depth, agent * len(machines)), NONE
            if best == NONE:
                return False
            while best > 0:
                if desk.combinations[best].proposal != NONE:
                    is_taken[desk.combinations[best].proposal] = True
                best = desk.combinations[best].before
    return True


@inlined
def _lay_out(
    desk: Desk,
    tables: Tables,
    machines: np.ndarray,
    states: np.ndarray,
    proposals: Proposals,
    nexts: np.ndarray,
    proposal: int,
) -> int:
    """Fill a layer for each of an agent's machines that holds or proposes something. Gives their number."""
    depth = count = 0
    for machine in machines:
        if tables.held[machine, states[machine]] or (proposal != NONE and proposals.machines[proposal] == machine):
            desk.layers[depth].first, stay = count, desk.options[count]
            _fill(stay, tables, machine, states[machine], 0.0, NONE)
            stay.cost, count = 0, count + 1
            while proposal != NONE and proposals.machines[proposal] == machine:
                target, weight = proposals.targets[proposal], proposals.weights[proposal]
                _fill(desk.options[count], tables, machine, target, weight, proposal)
                desk.options[count].cost = _cost(machine, weight, count - desk.layers[depth].first)
                count, proposal = count + 1, nexts[proposal]
            desk.layers[depth].end, depth = count, depth + 1
    later = np.uint64(0)
    for layer in range(depth - 1, -1, -1):
        desk.layers[layer].later = later
        for option in range(desk.layers[layer].first, desk.layers[layer].end):
            later |= desk.options[option].held | desk.options[option].inherited
    return depth


@inlined
def _fill(option: Row, tables: Tables, machine: int, state: int, weight: float, proposal: int) -> None:
    option.held, option.inherited = tables.held[machine, state], tables.inherited[machine, state]
    option.weight, option.proposal = math.copysign(np.ceil(abs(weight) / GRAIN) * GRAIN, weight), proposal


@inlined
def _cost(machine: int, weight: float, place: int) -> int:
    """Few transitions are best; then that early machines gain and late ones give way; then those written first."""
    return MOVE_COST + MACHINE_COST * (machine if weight > 0 else -machine) + place


@helper
def search(desk: Desk, depth: int, stamp: int) -> int:
    """The first combination of the last layer, which is the best if it has no `later`; NONE if room runs out.

    The `depth` stamps after `stamp` must be new to the buckets.
    """
    found, start, end = desk.combinations, 0, 1
    found[0].held, found[0].inherited, found[0].weight, found[0].cost = 0, 0, 0, 0
    for level in range(depth):
        layer, count = desk.layers[level], end
        for before in range(start, end):
            for option in range(layer.first, layer.end):
                if is_compatible(found[before], desk.options[option]):
                    if count == len(found):
                        return NONE
                    _combine(found[count], found[before], desk.options[option], layer.later)
                    found[count].before = before
                    count += _keep(desk, count, stamp + level + 1)
        start, end = end, count
    return start


@inlined
def is_compatible(earlier: Row, option: Row) -> bool:
    """Equations 3.1 and 3.2: no resource is held twice, and one side needs nothing that the other holds."""
    if earlier.held & option.held:
        return False
    return not (option.held & earlier.inherited) or not (option.inherited & earlier.held)


@inlined
def _combine(new: Row, earlier: Row, option: Row, later: int) -> None:
    new.held, new.inherited = (earlier.held | option.held) & later, (earlier.inherited | option.inherited) & later
    new.weight, new.cost, new.proposal = earlier.weight + option.weight, earlier.cost + option.cost, option.proposal


@inlined
def _keep(desk: Desk, index: int, stamp: int) -> bool:
    """The thesis's filter. Whether a combination is the first of its kind; if not, the better is kept in that place."""
    new, mask = desk.combinations[index], len(desk.buckets) - 1
    mixed = (new.held * np.uint64(0x9E3779B97F4A7C15) + new.inherited) * np.uint64(0xBF58476D1CE4E5B9)
    place = np.int64(mixed >> np.uint64(40)) & mask
    while desk.buckets[place].stamp == stamp:
        old = desk.combinations[desk.buckets[place].index]
        if old.held == new.held and old.inherited == new.inherited:
            if new.weight > old.weight or (new.weight == old.weight and new.cost < old.cost):
                old.weight, old.cost, old.proposal, old.before = new.weight, new.cost, new.proposal, new.before
            return False
        place = (place + 1) & mask
    desk.buckets[place].stamp, desk.buckets[place].index = stamp, index
    return True
