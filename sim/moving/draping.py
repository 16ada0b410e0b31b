"""Paths laid on the decks that they cross. The planner draws them on the still ground, and on level cells only."""

import math

import numpy as np

from ..floor.cells import NONE
from ..floor.surface import Surface, ground_height
from ..jit import helper, kernel
from ..paths import Path
from ..paths.drape import PACE, SAG


def draped(path: Path, origin: np.ndarray, grounds: tuple[Surface, Surface], reach: float) -> Path:
    """`grounds` are the still one and that of the decks. `reach` is how far they may rise or fall in a pace."""
    points = path.points - origin
    runs = np.hypot(*np.diff(points[:, :2], axis=0).T)
    paces = np.where(path.links[1:] == NONE, np.ceil(runs / PACE), 0).astype(np.int64)
    laid, links = np.empty((len(points) + paces.sum(), 3)), np.full(len(points) + paces.sum(), NONE, np.int32)
    count = _drape(points, path.links, paces, grounds, reach, laid, links)
    return Path(laid[:count] + origin, links[:count]) if count else path


@kernel
def _drape(
    points: np.ndarray,
    links: np.ndarray,
    paces: np.ndarray,
    grounds: tuple[Surface, Surface],
    reach: float,
    laid: np.ndarray,
    laid_links: np.ndarray,
) -> int:
    """Counts the points that are laid; 0 where no deck is underfoot."""
    count, z, is_aboard = 1, points[0, 2], False
    laid[0] = points[0]
    for leg in range(len(paces)):
        (x, y, _), (end_x, end_y, end_z) = points[leg], points[leg + 1]
        last, least, most = 0, -math.inf, math.inf
        dx, dy = (end_x - x) / max(paces[leg], 1), (end_y - y) / max(paces[leg], 1)
        for pace in range(1, paces[leg] + 1):
            height, is_deck = _underfoot(grounds, x + pace * dx, y + pace * dy, z, reach)
            if not least <= (height - laid[count - 1, 2]) / (pace - last) <= most:
                last, least, most = pace - 1, -math.inf, math.inf
                laid[count], count = (x + last * dx, y + last * dy, z), count + 1
            z, is_aboard, rise = height, is_aboard or is_deck, height - laid[count - 1, 2]
            least, most = max(least, (rise - SAG) / (pace - last)), min(most, (rise + SAG) / (pace - last))
        z = z if links[leg + 1] == NONE else end_z
        laid[count], laid_links[count], count = (end_x, end_y, z), links[leg + 1], count + 1
    return count * is_aboard


@helper
def _underfoot(grounds: tuple[Surface, Surface], x: float, y: float, z: float, reach: float) -> tuple[float, bool]:
    """The higher ground, and whether that is a deck. Over a gap one keeps one's height."""
    still, deck = ground_height(grounds[0], x, y, z, reach), ground_height(grounds[1], x, y, z, reach)
    if not math.isnan(deck) and not still > deck:
        return deck, True
    return z if math.isnan(still) else still, False
