"""Take out the vertices that shape neither a wall nor a border, and those that crowd a neighbor. No wall moves out."""

import numpy as np

from ..areas import plan_areas
from ..floor.cells import NONE
from ..floor.decimate import batches, collapse_onto, flip_any, gather, scattered
from ..floor.mesh import after, along, before, make_delaunay, settle, turn
from ..jit import Row, helper, int64, kernel
from ..progress import Progress, Work
from .editing import Draft, is_fixed

ROUNDING = 1e-5  # m; a vertex this near the line between its neighbors is on it
SLIVER = 0.0004  # m; a thinner corner of floor is dropped, and a border is straightened by this much
SPACING = 0.05  # m; vertices that are nearer are merged where that can be done
STAGES = ((ROUNDING / 100, 0.0), (ROUNDING, 0.0), (SLIVER, SLIVER), (SLIVER, SPACING))  # so that true corners stay
SLIVER_PASSES = 3


def simplify_steps(draft: Draft) -> Work[None]:
    order, fan = scattered(len(draft.mesh.vertices)), np.empty(len(draft.mesh.edges), np.int64)
    for stage, (sliver, spacing) in enumerate(STAGES):
        for batch in batches(draft.mesh, order):
            yield Progress(stage / len(STAGES), "Simplifying")
            _remove_all(draft, batch, sliver, spacing, fan)


def drop_slivers(draft: Draft) -> None:
    """Rid the mesh of triangles that lie flat along a wall or a border, which rounding might turn over."""
    edges, labels = draft.mesh.edges, draft.mesh.labels
    for _ in range(SLIVER_PASSES):
        bases = _sliver_bases(draft)
        inner = bases[edges["twin"][bases] != NONE]
        labels[inner // 3] = labels[edges["twin"][inner] // 3]  # so that its base can be flipped
        _settle_all(draft)
        bases = _sliver_bases(draft)
        sides = (bases[edges["twin"][bases] == NONE] // 3 * 3)[:, None] + np.arange(3)
        twins = edges["twin"][sides]
        edges["twin"][twins[twins != NONE]] = edges["twin"][sides] = edges["origin"][sides] = NONE


def _sliver_bases(draft: Draft) -> np.ndarray:
    """The longest edge of each sliver."""
    alive = np.flatnonzero(draft.triangles[:, 0] != NONE)
    corners = draft.points[draft.triangles[alive]]
    lengths = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2)
    return (3 * alive + lengths.argmax(axis=1))[2 * plan_areas(corners) < SLIVER * lengths.max(axis=1)]


@kernel
def _settle_all(draft: Draft) -> None:
    make_delaunay(draft.mesh)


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
