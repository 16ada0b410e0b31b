"""Take out the vertices that shape neither a wall nor a border, and those that crowd a neighbor. No wall moves out."""

import numpy as np

from ..floor.cells import NONE
from ..floor.decimate import GOLDEN, collapse_onto, flip_any, gather
from ..floor.mesh import after, along, before, settle, turn
from ..jit import Row, helper, int64, kernel
from ..progress import Progress, Work
from .editing import Draft, is_fixed

ROUNDING = 1e-5  # m; a vertex this near the line between its neighbors is on it
SLIVER = 0.001  # m; a thinner corner of floor is dropped, and a border is straightened by this much
SPACING = 0.05  # m; vertices that are nearer are merged where that can be done
STAGES = ((ROUNDING / 100, 0.0), (ROUNDING, 0.0), (SLIVER, SLIVER), (SLIVER, SPACING))  # so that true corners stay
BATCH = 100_000  # vertices between two chances to pause


def simplify_steps(draft: Draft) -> Work[None]:
    vertices, fan = draft.mesh.vertices, np.empty(len(draft.mesh.edges), np.int64)
    order = np.argsort(np.arange(len(vertices)) * GOLDEN % 1, kind="stable")
    for stage, (sliver, spacing) in enumerate(STAGES):
        count = len(order) + 1
        while len(order) < count:
            count = len(order)
            for first in range(0, count, BATCH):
                yield Progress(stage / len(STAGES), "Simplifying")
                _remove_all(draft, order[first : first + BATCH], sliver, spacing, fan)
            order = order[vertices["edge"][order] != NONE]


@kernel
def _remove_all(draft: Draft, order: np.ndarray, sliver: float, spacing: float, fan: np.ndarray) -> None:
    for vertex in order:
        count = gather(draft.mesh, vertex, fan)
        while _is_stuck(draft, fan[:count], sliver, spacing) and flip_any(draft.mesh, fan, count):
            count = gather(draft.mesh, vertex, fan)
        settle(draft.mesh)


@helper
def _is_stuck(draft: Draft, spokes: np.ndarray, sliver: float, spacing: float) -> bool:
    """Move a vertex onto a neighbor if it may go. True when it may, but its own triangles are in the way."""
    edges, vertices, last = draft.mesh.edges, draft.mesh.vertices, before(spokes[len(spokes) - 1])
    here, on_wall = vertices[edges[spokes[0]].origin], edges[last].twin == NONE
    lines, ahead, behind = 0, int64(NONE), int64(NONE)  # the walls and borders that meet here
    for spoke in spokes:
        if is_fixed(draft, spoke):
            lines, behind = lines + 1, edges[after(spoke)].origin
            ahead = behind if ahead == NONE else ahead
    if on_wall:
        lines, behind = lines + 1, edges[last].origin
        if len(spokes) == 1 and edges[after(spokes[0])].twin == NONE:
            return False  # an island's last triangle
        if not _may_cut(vertices[behind], here, vertices[ahead], sliver, spacing):
            return False
    idle = lines == 0 or (lines == 2 and (on_wall or _is_straight(vertices[behind], here, vertices[ahead], sliver)))
    wanted = False
    for choice in range(len(spokes) + on_wall):
        target = edges[after(spokes[choice])].origin if choice < len(spokes) else behind
        follows = target in (ahead, behind) or (not on_wall and (lines == 0 or is_fixed(draft, spokes[choice])))
        if follows and (idle or along(here, vertices[target], vertices[target]) < spacing * spacing):
            wanted = True
            if collapse_onto(draft.mesh, spokes, len(spokes), target, 0.0):
                return False
    return wanted


@helper
def _may_cut(a: Row, tip: Row, b: Row, sliver: float, spacing: float) -> bool:
    """Whether a wall may go straight from a to b."""
    if turn(a, tip, b) <= 0:
        return along(tip, a, b) <= 0 and _is_straight(a, tip, b, min(sliver, ROUNDING))
    longest = max(along(a, b, b), along(tip, a, a), along(tip, b, b))
    return turn(a, tip, b) ** 2 < sliver * sliver * longest or min(along(tip, a, a), along(tip, b, b)) < spacing**2


@helper
def _is_straight(a: Row, tip: Row, b: Row, tolerance: float) -> bool:
    return turn(a, tip, b) ** 2 <= tolerance * tolerance * along(a, b, b)
