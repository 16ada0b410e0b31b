"""Leads each arrow from the edge of one node to the edge of another, round the nodes that are in its way."""

import numpy as np

KEEP_RIGHT = 8  # pixels, so that arrows there and back pass each other
CLEARANCE, LANE, LANES = 12, 6, 3  # pixels from a node to the first lane round it, and from lane to lane
MOST_AVOIDED = 44  # nodes; the arrows of a larger graph are straight
MOST_BENDS, BEND_COST = 4, 40  # the cost is in pixels
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def routes_for(centers: np.ndarray, halves: np.ndarray, arrows: np.ndarray) -> list[np.ndarray]:
    """The (K, 2) points of each. The nodes are (N, 2) centers and half sizes, and `arrows` is (A, 2) nodes."""
    bends = [np.zeros((0, 2))] * len(arrows)
    if len(centers) <= MOST_AVOIDED and len(arrows):
        hits = _hits(centers[arrows[:, 0]], centers[arrows[:, 1]], centers, halves + KEEP_RIGHT)
        if len(blocked := np.flatnonzero(hits.sum(1) > 2)):
            detours = _Detours(centers, halves)
            for count, arrow in enumerate(blocked):
                bends[arrow] = detours.between(arrows[arrow, 0], arrows[arrow, 1], count % LANES)
    return [_route(centers[ends], halves[ends], points) for ends, points in zip(arrows, bends, strict=True)]


def _route(centers: np.ndarray, halves: np.ndarray, bends: np.ndarray) -> np.ndarray:
    first, last = bends[[0, -1]] if len(bends) else centers[::-1]
    side = 0 if len(bends) else KEEP_RIGHT
    return np.array([_edge(centers[0], halves[0], first, side), *bends, _edge(centers[1], halves[1], last, -side)])


def _edge(center: np.ndarray, half: np.ndarray, toward: np.ndarray, side: float) -> np.ndarray:
    way = (toward - center) / max(float(np.hypot(*(toward - center))), 1e-6)
    aside = np.array([way[1], -way[0]]) * side
    return center + aside + way * ((half - aside * np.sign(way)) / np.maximum(np.abs(way), 1e-6)).min()


def _hits(starts: np.ndarray, ends: np.ndarray, centers: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """(..., N): whether each line meets each box, which is when no axis of either separates them."""
    middle, reach = (starts + ends)[..., None, :] / 2, (ends - starts)[..., None, :] / 2
    (x, y), (dx, dy), (wide, high) = np.moveaxis(middle - centers, -1, 0), np.moveaxis(reach, -1, 0), halves.T
    is_near = (np.abs(x) < wide + np.abs(dx)) & (np.abs(y) < high + np.abs(dy))
    return is_near & (np.abs(x * dy - y * dx) <= wide * np.abs(dy) + high * np.abs(dx))


class _Detours:
    """Shortest ways by the nodes' corners."""

    def __init__(self, centers: np.ndarray, halves: np.ndarray) -> None:
        self.centers, self.walls = centers.astype(np.float32), (halves + CLEARANCE / 2).astype(np.float32)
        self.corners = (centers[:, None] + (halves[:, None] + CLEARANCE) * _CORNERS).reshape(-1, 2).astype(np.float32)
        is_blocked = _hits(self.corners[:, None], self.corners, self.centers, self.walls).any(2)
        lengths = np.linalg.norm(self.corners[:, None] - self.corners, axis=2)
        self.costs = np.where(is_blocked, np.inf, lengths + BEND_COST)
        np.fill_diagonal(self.costs, 0)

    def between(self, start: int, end: int, lane: int) -> np.ndarray:
        """The bends: none if there is no way."""
        costs, befores = self._from(start), []
        for _ in range(MOST_BENDS - 1):
            options = costs[:, None] + self.costs
            befores.append(options.argmin(0))
            costs = options.min(0)
        costs = costs + self._from(end)
        way = [int(costs.argmin())]
        for before in reversed(befores):
            way.append(int(before[way[-1]]))
        way = list(dict.fromkeys(reversed(way))) if np.isfinite(costs.min()) else []
        return self.corners[way] + _CORNERS[np.array(way, int) % len(_CORNERS)] * lane * LANE

    def _from(self, node: int) -> np.ndarray:
        """Its own corners are left out, as an arrow would only turn back there."""
        hits = _hits(self.centers[node], self.corners, self.centers, self.walls)
        is_own = np.arange(len(self.corners)) // len(_CORNERS) == node
        is_blocked = np.delete(hits, node, axis=1).any(1) | is_own
        return np.where(is_blocked, np.inf, np.linalg.norm(self.corners - self.centers[node], axis=1))
