"""The hierarchy of a floor that changes: that of the still floor, with only the branches over touched cells undone.

Those branches' other children keep their stored crossings, and join the inlays' cells and the decks' under one new
root. So a plan has two levels, on the one search engine, and costs exactly what a flat search would.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..floor import Piece
from ..floor.arrays import bounds_of, spans
from ..floor.cells import NONE, passable
from ..jit import Rows, kernel
from ..paths.crossings import KIN, Lineage, cross_leaves
from ..paths.network import Network
from ..paths.roadmap import DOOR, link_doors, portal_doors
from ..paths.search import META, NEVER, Graph
from ..paths.strips import without_strips
from .assembly import edges_of
from .layers import Layer

ROOM = 4096  # doors that a graph first has to spare, and a sixteenth of the crossings


class Branches:
    """One way's graph. Its leaves are the layer's cells, its links, and a last one for doors that lead nowhere."""

    def __init__(self, old: tuple[Graph, Lineage], still: Network, layer: Layer, room: int, crossings: int) -> None:
        (graph, lineage), self.layer, cells = old, layer, len(layer.is_alive)
        self.nowhere = cells + len(layer.links)
        numbers, leaves = np.arange(len(graph.metas)), layer.still + len(still.links)
        numbers += (numbers >= layer.still) * (cells - layer.still)
        numbers[leaves:] += len(layer.links) - len(still.links) + 1
        metas: Rows = np.zeros(self.nowhere + 1 + len(graph.metas) - leaves + 1, META)
        metas["parent"], metas[numbers] = NONE, graph.metas
        metas["parent"][numbers] = np.r_[numbers, NONE][graph.metas["parent"]]
        self.sizes = len(graph.doors), len(graph.slots), len(graph.crossings), len(lineage.children)
        doors, slots = np.r_[graph.doors, np.zeros(room, DOOR)], np.r_[graph.slots, np.zeros(room, np.int32)]
        doors["leaf"][: self.sizes[0]], doors["clearance"][self.sizes[0] :] = numbers[graph.doors["leaf"]], np.inf
        places, costs = np.pad(graph.places, ((0, 0), (0, room))), np.r_[graph.crossings, np.zeros(crossings, np.int32)]
        self.graph, kin = Graph(metas, slots, places, costs, doors), np.r_[lineage.kin, np.full(room, NONE, KIN)]
        children = np.r_[numbers[lineage.children], np.zeros(len(metas), np.int64)].astype(np.int32)
        self.lineage = Lineage(children, kin, lineage.trails)
        self._was: tuple[np.ndarray, Rows, np.ndarray, Rows] = numbers[:0], metas[:0], numbers[:0], doors[:0]

    def graft(self, fresh: Rows, rates: np.ndarray, leaves: np.ndarray) -> tuple[int, int] | None:
        """Give the graph some new leaves, and doors between them. If it has no room, gives the room that it needs."""
        graph, layer, (metas, old_metas, doors, old_doors) = self.graph, self.layer, self._was
        graph.metas[metas], graph.doors[doors] = old_metas, old_doors
        graph.doors["clearance"][self.sizes[0] :] = np.inf
        gone = np.flatnonzero(~layer.is_alive[: layer.still])
        theirs = graph.slots[spans(graph.metas["first"][gone], graph.metas["count"][gone])]
        beyond = graph.doors["leaf"][theirs ^ 1]
        seams = theirs[(beyond >= layer.still) | layer.is_alive[np.minimum(beyond, layer.still)]]
        opened, kept = _open(graph.metas, self.lineage.children, gone)
        leaves = np.r_[leaves, self.nowhere]
        metas = np.r_[gone, opened, kept, leaves, len(graph.metas) - 1]
        self._was = metas, graph.metas[metas], seams, graph.doors[seams]
        self._sew(seams)
        owners = np.r_[graph.doors["leaf"][seams], fresh["leaf"]]
        counts = np.bincount(np.searchsorted(leaves, owners), minlength=len(leaves))
        if len(owners) > len(graph.doors) - self.sizes[0] or (counts**2).sum() > len(graph.crossings) - self.sizes[2]:
            return 2 * len(owners), 2 * int((counts**2).sum())
        graph.doors[self.sizes[0] : self.sizes[0] + len(fresh)] = fresh
        slots = np.r_[seams, self.sizes[0] + np.arange(len(fresh))][np.argsort(owners, kind="stable")]
        span = slice(self.sizes[1], self.sizes[1] + len(slots))
        graph.slots[span], graph.places[:, span] = slots, [graph.doors[axis][slots] for axis in "xyz"]
        self._hang(gone, opened, np.r_[kept, leaves])
        graph.metas["first"][leaves], graph.metas["count"][leaves] = span.start + bounds_of(counts)[:-1], counts
        graph.metas["crossings"][leaves] = self.sizes[2] + bounds_of(counts**2)[:-1]
        cross_leaves(graph, rates, leaves[:-1])
        graph.crossings[graph.metas["crossings"][self.nowhere] :][: counts[-1] ** 2] = NEVER
        return None

    def _sew(self, seams: np.ndarray) -> None:
        """Doors out of cells that are gone now lead out of those that have their portals, or their links' ends."""
        doors, layer = self.graph.doors, self.layer
        steps = doors["step"][seams]
        portals, ends = seams[steps >= 0], -2 - steps[steps < 0]
        facing = layer.subdivision.edges[doors["step"][portals ^ 1]]
        doors["leaf"][portals], doors["step"][portals] = facing["beyond"], np.maximum(facing["twin"], 0)
        links = layer.links[ends >> 1]
        doors["leaf"][seams[steps < 0]] = np.where(ends & 1, links["end_cell"], links["start_cell"])
        doors["leaf"][seams[doors["leaf"][seams] == NONE]] = self.nowhere

    def _hang(self, gone: np.ndarray, opened: np.ndarray, children: np.ndarray) -> None:
        metas, root, first = self.graph.metas, len(self.graph.metas) - 1, self.sizes[3]
        metas["parent"][gone], metas["count"][gone], metas["parent"][children] = NONE, 0, root
        metas["child_end"][opened] = metas["child_first"][opened]
        metas["child_first"][root], metas["child_end"][root] = first, first + len(children)
        self.lineage.children[first : first + len(children)] = children


@kernel
def _open(metas: Rows, children: np.ndarray, gone: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The meta-cells over some leaves, and those of their children that are over none."""
    opened, kept, is_open = [np.int64(0)][:0], [np.int64(0)][:0], np.zeros(len(metas), np.bool_)
    for leaf in gone:
        is_open[leaf], meta = True, np.int64(metas[leaf].parent)
        while meta != NONE and not is_open[meta]:
            opened.append(meta)
            is_open[meta], meta = True, np.int64(metas[meta].parent)
    for meta in opened:
        for child in children[metas[meta].child_first : metas[meta].child_end]:
            if not is_open[child]:
                kept.append(np.int64(child))
    return np.array(opened), np.array(kept)


@dataclass(frozen=True, eq=False)
class LiveNetwork(Network):
    """Good until its layer changes. It has no tree of its own."""

    grafter: Any = field(default=None, repr=False)

    @cached_property
    def has_costs(self) -> bool:
        return self.grafter.has_costs

    @cached_property
    def _cheapest(self) -> float:
        return self.grafter.cheapest

    @property
    def _is_large(self) -> bool:
        return self.grafter.still._is_large

    @cached_property
    def backward(self) -> tuple[Graph, Lineage]:
        if self.grafter.still.links["two_way"].all() and np.isfinite(self.grafter.fresh["toll"]).all():
            return self.graph, self.lineage
        branches = self.grafter.grafted(True)
        return branches.graph, branches.lineage


class Grafter:
    """Keeps one size of body's hierarchy up with a layer."""

    def __init__(self, still: Network, layer: Layer, piece: Piece, costs: np.ndarray, takes_links: bool) -> None:
        """`piece` has the layer's cells, and `costs` a rate for each area and then for none."""
        self.still, self.layer, self.piece, self.costs, self.takes_links = still, layer, piece, costs, takes_links
        self.rates = np.ones(len(layer.is_alive) + len(layer.links) + 1)
        self.rates[: layer.still] = still.roadmap.rates[: layer.still]
        self.rates[len(layer.is_alive) :][: len(still.links)] = still.roadmap.rates[layer.still :]
        self.cheapest, self.has_costs = float(self.rates.min()), bool(np.ptp(self.rates[: layer.still + 1]) > 0)
        self.fresh, self._leaves = np.zeros(0, DOOR), np.zeros(0, np.int64)
        self._branches: dict[bool, Branches] = {}  # by whether it is backward
        self._network: LiveNetwork | None = None
        self._room, self._version = (ROOM, 16 * ROOM), -1

    def network(self, ledges: np.ndarray) -> Network:
        """`ledges` are the layer's links that inlays have added."""
        if self._network is None or self._version != self.layer.version:
            self._find_doors(ledges[: len(ledges) * self.takes_links])
            branches, old = self.grafted(False), self._network
            roadmap = self.still.roadmap._replace(doors=branches.graph.doors, rates=self.rates)
            own = {"piece": self.piece, "links": self.layer.links, "graph": branches.graph, "lineage": branches.lineage}
            self._network = LiveNetwork(
                **own, radius=self.still.radius, roadmap=roadmap, tree=self.still.tree, grafter=self
            )
            if old and old.graph is branches.graph:
                self._network._desks.update(old._desks)
            self._version = self.layer.version
        return self._network

    def grafted(self, is_backward: bool) -> Branches:
        fresh = self.fresh.copy()
        fresh["toll"] = fresh["toll"][np.arange(len(fresh)) ^ is_backward]
        while True:
            if is_backward not in self._branches:
                old = self.still.backward if is_backward else (self.still.graph, self.still.lineage)
                self._branches[is_backward] = Branches(old, self.still, self.layer, *self._room)
            if not (needed := self._branches[is_backward].graft(fresh, self.rates, self._leaves)):
                return self._branches[is_backward]
            self._room, self._branches = (max(needed[0], self._room[0]), max(needed[1], self._room[1])), {}

    def _find_doors(self, ledges: np.ndarray) -> None:
        layer, radius, cells = self.layer, self.still.radius, self.layer.moving
        self.rates[cells] = self.costs[layer.subdivision.cells["area"][cells]]
        if self.has_costs:
            self.rates[cells] = without_strips(layer.subdivision, self.rates, 2 * radius, cells)
        numbers = edges_of(layer.subdivision, cells)[0]
        edges = layer.subdivision.edges[numbers]
        portals = numbers[(edges["twin"] > numbers) & passable(edges, radius)]
        on_links = link_doors(layer.links[ledges], ledges, len(layer.is_alive))
        self.fresh = np.concatenate([portal_doors(self.piece, portals, radius, self.has_costs)[0], on_links]).ravel()
        self._leaves = np.r_[cells, len(layer.is_alive) + ledges]
