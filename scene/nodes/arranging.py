"""Finds a place for each node that has none: the graph on a grid, and the rest in a column on its left."""

import numpy as np

from . import graph
from .faces import height_of
from .graph import GRAPH, Node, Tree, arrows_of, has_moved, nodes_of, place
from .grid import cells_for

GAPS = np.array([72.0, 56.0])  # pixels between the nodes of the grid, across and down
LEAST_GAP, COLUMN_GAP = 24, 6
CORNER = np.array([20.0, -20.0])  # of the grid, which keeps clear of the spot where new nodes appear
SEARCH_STEP, SEARCH_REACH = 40, 24  # pixels, and steps to either side


def arrange(tree: Tree, afresh: bool = False) -> None:
    nodes = nodes_of(tree, *GRAPH)
    is_new = np.array([afresh or _is_new(node) for node in nodes])
    if is_new.any():
        for node, corner, is_placed in zip(nodes, _corners(tree, nodes, is_new), is_new, strict=True):
            if is_placed:
                place(node, corner)
                node.position = "" if afresh and not node.is_inherited else node.position
    _stack(tree, nodes, afresh)


def boxes_of(nodes: list[Node]) -> tuple[np.ndarray, np.ndarray]:
    """(N, 2) top left corners, and (N, 2) sizes."""
    corners = np.array([node.location_absolute for node in nodes], float)
    return corners, np.array([(node.width, height_of(node)) for node in nodes], float)


def _is_new(node: Node) -> bool:
    return not node.position and not any(node.location_absolute)


def _corners(tree: Tree, nodes: list[Node], is_new: np.ndarray) -> np.ndarray:
    """A few new nodes go among their neighbors. Many are laid out together."""
    numbers = {node.name: number for number, node in enumerate(nodes)}
    arrows = np.array([(numbers[a.name], numbers[b.name]) for a, b in arrows_of(tree)], int).reshape(-1, 2)
    (corners, sizes), is_placed = boxes_of(nodes), ~is_new
    start = next((number for number, node in enumerate(nodes) if node.role.startswith("Initial")), 0)
    wishes = _on_grid(cells_for(len(nodes), arrows, start), sizes) if is_new.mean() > 0.5 else None
    for node in np.flatnonzero(is_new):
        if wishes is None:
            near = np.isin(np.arange(len(nodes)), arrows[(arrows == node).any(1)]) & is_placed
            wish = corners[near if near.any() else is_placed].mean(0)
        else:
            wish = wishes[node]
        corners[node] = _free_spot(wish, sizes[node], corners[is_placed], sizes[is_placed])
        is_placed[node] = True
    return corners


def _on_grid(cells: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each column and row is as large as its largest node."""
    corners = np.zeros_like(sizes)
    for axis, along in enumerate(cells.T):
        largest = np.zeros(along.max() + 1)
        np.maximum.at(largest, along, sizes[:, axis])
        corners[:, axis] = (np.cumsum(largest + GAPS[axis]) - GAPS[axis] - largest / 2)[along] - sizes[:, axis] / 2
    return CORNER + corners * (1, -1)


def _free_spot(wish: np.ndarray, size: np.ndarray, corners: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The nearest to `wish`, or else one under all the other nodes."""
    centers, reach = corners + sizes * (0.5, -0.5), (sizes + size) / 2 + LEAST_GAP
    for steps in (0, SEARCH_REACH):
        offsets = np.mgrid[-steps : steps + 1, -steps : steps + 1].reshape(2, -1).T * SEARCH_STEP
        apart = np.abs((wish + offsets + size * (0.5, -0.5))[:, None] - centers)
        if len(free := offsets[(apart >= reach).any(2).all(1)]):
            return wish + free[np.linalg.norm(free, axis=1).argmin()]
    return np.array([wish[0], (corners - sizes)[:, 1].min() - GAPS[1]])


def _stack(tree: Tree, others: list[Node], afresh: bool) -> None:
    """Under the Machine node, all that the user has not moved."""
    column = [node for node in nodes_of(tree) if node.bl_idname not in GRAPH]
    head, *rest = sorted(column, key=lambda node: graph.KINDS.index(node.bl_idname))
    if afresh or not has_moved(head):
        corners = boxes_of(others)[0] if others else CORNER[None]
        place(head, (corners[:, 0].min() - graph.COLUMN_WIDTH - GAPS[0], corners[:, 1].max()))
    x, y = head.location_absolute
    y -= height_of(head) + COLUMN_GAP
    for node in rest:
        if afresh or not has_moved(node):
            place(node, (x, y))
            y -= height_of(node) + COLUMN_GAP
