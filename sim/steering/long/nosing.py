"""A long body aims from its front end, so that it turns into a gate nose first and does not come to lie across it."""

from typing import NamedTuple

from ...jit import Row, Rows, helper, inlined
from ...paths.sight import inset
from ..following import aim


class Nose(NamedTuple):
    """What `aim` reads of a body."""

    x: float
    y: float
    radius: float


@inlined
def lead_of(edges: Rows, pool: Rows, body: Row, mind: Row, spines: Rows | None, row: int) -> tuple[float, float]:
    """As `aim`, for any body."""
    x, y = aim(edges, pool, body, mind)
    if spines is None:
        return x, y
    spine = spines[row]
    if spine.half == 0 or mind.cursor == mind.route_end:
        return x, y
    nose = Nose(body.x + spine.half * spine.way_x, body.y + spine.half * spine.way_y, body.radius)
    cursor, sees_end = mind.cursor, mind.sees_end
    if _pass_portals(edges, pool, body, mind, nose):
        from_nose = aim(edges, pool, nose, mind)
        if not (sees_end and mind.sees_end):  # it is the middle that is to come to the end
            x, y = from_nose
    mind.cursor, mind.sees_end = cursor, sees_end
    return x, y


@helper
def _pass_portals(edges: Rows, pool: Rows, body: Row, mind: Row, nose: Nose) -> bool:
    """Move the cursor past those that the spine goes through. Says whether the nose is then before the next, if any."""
    x, y = nose.x - body.x, nose.y - body.y
    while mind.cursor < mind.route_end:
        edge = edges[pool[mind.cursor].portal]
        if inset(edge, nose.x, nose.y) > 0:
            break
        if (x * (edge.ay - body.y) - y * (edge.ax - body.x)) * (x * (edge.by - body.y) - y * (edge.bx - body.x)) > 0:
            return False
        mind.cursor += 1
    return True
