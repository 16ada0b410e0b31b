"""Lays a graph out on a grid, with short arrows that seldom cross each other or pass behind a node."""

import math

import numpy as np

CELL = np.array([1.0, 0.7])  # its width and height, in widths
SPARE = 1.9  # cells to a node
ASPECT = 1.8  # of the grid's width to its height
MOST_TIDIED = 64  # nodes; a larger graph is laid out in rows, in the order of its arrows
MOST_RETRIED = 36  # nodes; a larger graph takes a second for one try
TRIES, ROUGH_SWEEPS, FINE_SWEEPS = 3, 24, 3
HOTTEST, COLDEST = 2.0, 0.08  # in the unit of cost, which is an arrow one width long
CROSSING, BEHIND, START_PULL = 2.0, 5.0, 0.4
CLEARANCE = 0.46  # of a cell, from a node's center


def cells_for(count: int, arrows: np.ndarray, start: int) -> np.ndarray:
    """(count, 2) columns and rows, from 0. `arrows` is (A, 2) nodes, and `start` goes near the top left."""
    columns = max(math.ceil(math.sqrt(count * SPARE * CELL[1] * ASPECT)), 2)
    rows = math.ceil(count * SPARE / columns)
    cells = np.array([(column, row) for row in range(rows) for column in range(columns)[:: -1 if row % 2 else 1]])
    chosen = np.argsort(_depth_first(count, arrows, start))
    if count <= MOST_TIDIED and len(arrows):
        graph = _Graph(cells.astype(np.float32), np.unique(np.sort(arrows), axis=0), start)
        tries = [
            graph.tidied(chosen, np.random.default_rng(seed)) for seed in range(TRIES if count <= MOST_RETRIED else 1)
        ]
        chosen = tries[graph.costs(np.array(tries), True).argmin()]
    return np.column_stack([np.unique(along, return_inverse=True)[1] for along in cells[chosen].T])


def _depth_first(count: int, arrows: np.ndarray, start: int) -> list[int]:
    following: list[list[int]] = [[] for _ in range(count)]
    for origin, target in arrows.tolist():
        following[origin].append(target)
    seen: dict[int, None] = {}
    waiting = [*reversed(range(count)), start]
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen[node] = None
            waiting += reversed(following[node])
    return list(seen)


class _Graph:
    """A layout is each node's index into the cells."""

    def __init__(self, cells: np.ndarray, edges: np.ndarray, start: int) -> None:
        self.edges, self.start = edges, start
        spans = cells[None] - cells[:, None]  # (C, C, 2), from the first to the second
        self.lengths = np.linalg.norm(spans * CELL, axis=2) ** 1.5
        # (C, C, C): of the line from the first to the second, which side the third is on, and whether it is in the way
        across = spans[:, :, None, 0] * spans[:, None, :, 1] - spans[:, :, None, 1] * spans[:, None, :, 0]
        along = np.einsum("abk,ack->abc", spans, spans)
        is_between = (along > 0) & (along < (spans**2).sum(2)[..., None])
        self.sides = np.sign(across).astype(np.int8)
        self.is_behind = is_between & (np.abs(across) < CLEARANCE * np.abs(spans).sum(2)[..., None])

    def tidied(self, layout: np.ndarray, draws: np.random.Generator) -> np.ndarray:
        """Anneals the arrows' lengths, which is cheap, and then untangles them."""
        for heat in (*np.geomspace(HOTTEST, COLDEST, ROUGH_SWEEPS), *[0] * FINE_SWEEPS):
            for node in range(len(layout)):
                options = self._moves(layout, node)
                noise = heat * draws.gumbel(size=len(options))
                layout = options[(self.costs(options, not heat) - noise).argmin()]
        return layout

    def costs(self, layouts: np.ndarray, is_fine: bool) -> np.ndarray:
        starts, ends = layouts[:, self.edges[:, 0]], layouts[:, self.edges[:, 1]]
        costs = self.lengths[starts, ends].sum(1) + START_PULL * self.lengths[0, layouts[:, self.start]]
        if is_fine:
            lines = starts[..., None], ends[..., None], layouts[:, None]
            sides = self.sides[lines]
            straddles = sides[..., self.edges[:, 0]] * sides[..., self.edges[:, 1]] < 0
            costs += CROSSING / 2 * (straddles & straddles.transpose(0, 2, 1)).sum((1, 2))
            costs += BEHIND * self.is_behind[lines].sum((1, 2))
        return costs

    def _moves(self, layout: np.ndarray, node: int) -> np.ndarray:
        """The node in each cell in turn, changing places with whatever is there."""
        cells = np.arange(len(self.lengths))
        options = np.where(layout == cells[:, None], layout[node], layout)
        options[:, node] = cells
        return options
