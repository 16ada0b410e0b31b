"""Take out every vertex that is not the corner of a wall. What is left is one triangulation over all storeys."""

from collections.abc import Iterator

import numpy as np

from ..areas import cross
from ..draws import GOLDEN
from ..jit import Row, Rows, helper, kernel
from ..progress import Progress, Work
from .arrays import cycles, owners_of
from .cells import NONE
from .mesh import HALF_EDGE, Mesh, after, along, before, flip, link, settle, turn
from .tolerances import BLOCKER_GROWTH, STRAIGHT

TOLERANCES = (STRAIGHT / 100, STRAIGHT / 10, STRAIGHT / 3, STRAIGHT)  # the straightest go first, so true corners stay
HAIRLINE = STRAIGHT / 2  # a dead end of floor that is narrower is dropped
PINHOLE = 5 * BLOCKER_GROWTH  # a perimeter
BATCH = 100_000  # vertices between two chances to pause


def decimate_steps(mesh: Mesh, is_kept: np.ndarray | None = None) -> Work[Mesh]:
    """`is_kept` flags vertices that stay whatever their walls do."""
    order = scattered(len(mesh.vertices))
    order = order if is_kept is None else order[~is_kept[order]]
    fan, pinholes = np.empty(len(mesh.edges), np.int64), _round_pinholes(mesh.vertices)
    for stage, tolerance in enumerate(TOLERANCES):
        if tolerance == STRAIGHT:
            mesh = _plugged(mesh, pinholes)
        for batch in batches(mesh, order):
            yield Progress(stage / len(TOLERANCES), "Simplifying")
            _remove_all(mesh, batch, tolerance, fan)
    return mesh


def scattered(count: int) -> np.ndarray:
    """An order for removing vertices. Neighbors removed one after another would pile their edges onto one vertex."""
    return np.argsort(np.arange(count) * GOLDEN % 1, kind="stable")


def batches(mesh: Mesh, order: np.ndarray) -> Iterator[np.ndarray]:
    """The vertices that are left, round after round, until the caller removes none in a whole round."""
    count = len(order) + 1
    while len(order := order[mesh.vertices["edge"][order] != NONE]) < count:
        count = len(order)
        yield from np.split(order, range(BATCH, count, BATCH))


def _round_pinholes(vertices: Rows) -> np.ndarray:
    """The vertices of the holes that are too small for any blocker to have made."""
    order, counts = cycles(vertices["following"])
    here, there = vertices[order], vertices[vertices["following"][order]]
    perimeters = np.bincount(owners_of(counts), np.hypot(there["x"] - here["x"], there["y"] - here["y"]))
    return order[np.repeat(perimeters < PINHOLE, counts)]


def _plugged(mesh: Mesh, pinholes: np.ndarray) -> Mesh:
    """Put a triangle in each pinhole that is down to three walls."""
    edges, vertices = mesh.edges, mesh.vertices
    rings = [pinholes[vertices["edge"][pinholes] != NONE]]
    for _ in range(3):
        walls = vertices["edge"][rings[-1]]
        rings.append(edges["origin"][walls + 1 - 3 * (walls % 3 == 2)])
    a, b, c, again = rings
    plugs = np.c_[a, c, b][(again == a) & (a < b) & (a < c)]
    plan = np.stack([vertices[axis][plugs] for axis in "xy"], axis=2)
    plugs = plugs[
        (cross(plan[:, 1] - plan[:, 0], plan[:, 2] - plan[:, 0]) > 0)
        & (vertices["angle"][plugs] < 2 * np.pi).all(axis=1)
    ]
    added = np.zeros(plugs.size, HALF_EDGE)
    added["origin"], added["twin"] = plugs.ravel(), vertices["edge"][plugs[:, [1, 2, 0]].ravel()]
    edges["twin"][added["twin"]] = len(edges) + np.arange(plugs.size)
    vertices["following"][plugs] = NONE
    return mesh._replace(edges=np.concatenate([edges, added]))


@kernel
def _remove_all(mesh: Mesh, order: np.ndarray, tolerance: float, fan: np.ndarray) -> None:
    for vertex in order:
        count = gather(mesh, vertex, fan)
        if mesh.vertices[vertex].following == NONE:
            _remove(mesh, vertex, fan, count)
        else:
            _straighten(mesh, vertex, fan, count, tolerance)
        settle(mesh)


@helper
def _straighten(mesh: Mesh, vertex: int, fan: np.ndarray, count: int, tolerance: float) -> None:
    vertices = mesh.vertices
    start, end = mesh.edges[before(fan[count - 1])].origin, mesh.edges[after(fan[0])].origin
    if mesh.edges[after(vertices[end].edge)].origin == start:
        return  # the wall is down to a triangle
    a, tip, b = vertices[start], vertices[vertex], vertices[end]
    is_spike = _is_spike(a, tip, b, min(tolerance, HAIRLINE))
    if not is_spike and not _is_straight(vertices, start, end, tolerance):
        return
    area = turn(a, tip, b)
    at_start, at_end = a.angle - np.arctan2(area, along(a, tip, b)), b.angle - np.arctan2(area, along(b, a, tip))
    # Past a full turn the floor would overlap itself, as when a spiral stair's thin post shrinks to a point.
    if max(at_start, at_end) < 2 * np.pi and _remove(mesh, vertex, fan, count):
        a.angle, b.angle = at_start, at_end
        if is_spike:
            _forget_far(vertices, start, end, tolerance)


@helper
def _remove(mesh: Mesh, vertex: int, fan: np.ndarray, count: int) -> bool:
    while not _collapse_any(mesh, fan, count, mesh.vertices[vertex].following != NONE):
        if not flip_any(mesh, fan, count):
            return False
        count = gather(mesh, vertex, fan)
    return True


@helper
def gather(mesh: Mesh, vertex: int, fan: np.ndarray) -> int:
    """List the edges that leave a vertex, counter-clockwise from its wall, and count them."""
    count, edge = 0, mesh.vertices[vertex].edge
    while True:
        fan[count] = edge
        count += 1
        edge = mesh.edges[before(edge)].twin
        if edge == NONE or edge == fan[0]:
            return count


@helper
def _is_spike(start: Row, tip: Row, end: Row, width: float) -> bool:
    """Whether a wall turns back on itself round a hairline of floor."""
    area, longer = turn(start, tip, end), max(along(tip, start, start), along(tip, end, end))
    return area > 0 and along(tip, start, end) > 0 and area * area < width * width * longer


@helper
def _is_near(a: Row, b: Row, point: Row, tolerance: float) -> bool:
    length, share, area = along(a, b, b), along(a, b, point), turn(a, b, point)
    beyond = share if share < 0 else share - length if share > length else 0.0
    return area * area + beyond * beyond < tolerance * tolerance * length


@helper
def _is_straight(vertices: Rows, start: int, end: int, tolerance: float) -> bool:
    """Whether all the original wall between two vertices is near the segment that joins them."""
    between = vertices[start].following
    while between != end and _is_near(vertices[start], vertices[end], vertices[between], tolerance):
        between = vertices[between].following
    return between == end


@helper
def _forget_far(vertices: Rows, start: int, end: int, tolerance: float) -> None:
    """Take a spike out of the original wall between two vertices, so that it does not hold them in place."""
    last = start
    while vertices[last].following != end:
        between = vertices[last].following
        if _is_near(vertices[start], vertices[end], vertices[between], tolerance):
            last = between
        else:
            vertices[last].following = vertices[between].following


@helper
def flip_any(mesh: Mesh, fan: np.ndarray, count: int) -> bool:
    spoke = 0
    while spoke < count and (mesh.edges[fan[spoke]].twin == NONE or not flip(mesh, fan[spoke])):
        spoke += 1
    return spoke < count


@helper
def _collapse_any(mesh: Mesh, fan: np.ndarray, count: int, on_wall: bool) -> bool:
    """Move a vertex onto a neighbor that sees its whole fan. A vertex on a wall moves along the wall."""
    for choice in range(2 if on_wall else count):
        target = mesh.edges[before(fan[count - 1]) if on_wall and choice else after(fan[choice])].origin
        if collapse_onto(mesh, fan, count, target, 0.0):
            return True
    return False


@helper
def collapse_onto(mesh: Mesh, fan: np.ndarray, count: int, target: int, least_turn: float) -> bool:
    edges, vertices = mesh.edges, mesh.vertices
    for spoke in range(count):
        a, b = edges[after(fan[spoke])].origin, edges[before(fan[spoke])].origin
        if target != a and target != b and turn(vertices[target], vertices[a], vertices[b]) <= least_turn:
            return False
    _collapse(mesh, fan, count, target)
    return True


@helper
def _collapse(mesh: Mesh, fan: np.ndarray, count: int, target: int) -> None:
    edges = mesh.edges
    mesh.vertices[edges[fan[0]].origin].edge = NONE
    for spoke in range(count):
        edge, rim = fan[spoke], after(fan[spoke])
        if target != edges[rim].origin and target != edges[before(edge)].origin:
            link(mesh, edge, target, edges[edge].twin)
            link(mesh, rim, edges[rim].origin, edges[rim].twin)
    for spoke in range(count):
        edge = fan[spoke]
        if edges[after(edge)].origin == target:
            inner = edges[before(edge)].twin
        elif edges[before(edge)].origin == target:
            inner = edges[edge].twin
        else:
            continue
        outer = edges[after(edge)].twin  # the triangle closes up, and its two other sides become one edge
        for side in (edge, after(edge), before(edge)):
            edges[side].origin = edges[side].twin = NONE
        if inner != NONE:
            link(mesh, inner, edges[inner].origin, outer)
        if outer != NONE:
            link(mesh, outer, edges[outer].origin, inner)
