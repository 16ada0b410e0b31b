"""For each person who is simulated, the locked ones nearby: out of their bodies, and out of their way."""

import cmath
import math

import numpy as np

from ...floor.surface import ground_height
from ...jit import Row, Rows, helper, kernel
from ...paths.sight import cast, make_room
from ...scalars import clamp
from ...steering.grid import Grid, within_gap
from ...steering.movement import RELAXATION
from ...steering.routes import travel
from ...steering.state import spot_under
from ..heroes.clearing import Scene, bend, make_way
from ..heroes.dodging import dot

MOMENTS = (0.0, 0.3, 0.7, 1.2, 2.0, 3.0, 4.0)  # seconds from now at which the places of locked people are known
WEIGHTS = (
    40.0,
    30.0,
    16.0,
    8.0,
    5.0,
    3.0,
)  # of a metre of overlap in each span between those, against 1 m/s of change squared
SIGHT = 4.0  # m between two bodies
BERTH = 0.12  # m between two bodies as they pass
DOUBT = 0.1  # m more for each second ahead, which keeps people out of gaps that are closing
CHANGES, WAYS = (0.25, 0.6, 1.1, 1.7), 12  # m/s by which a wish may be changed, and in how many directions
DASH = 1.9  # m/s at which one gets out of the way, at the most
FICKLE = 0.5  # how much it counts to differ from the last step's choice
RINGS, RING = 6, 0.05  # of places that are tried by one who is caught between bodies; and m from each to the next
GRAZE = 0.02  # m by which such a place may be too near a wall
SKIN = 1e-3  # m

GHOST = np.dtype(
    [
        ("is_locked", np.bool_),
        ("is_moving", np.bool_),
        ("course", np.complex128, len(MOMENTS)),  # in plan; NaN once it has left
    ],
    align=True,
)


@kernel
def make_room_for(scene: Scene, ghosts: Rows, present: np.ndarray, grid: Grid, found: np.ndarray) -> np.ndarray:
    """Gives the rows of those who make way, as `clear_ways` does."""
    rows, count, bodies = np.empty(len(scene.dodges), np.int64), 0, scene.people.bodies
    for row in present:
        if ghosts[row].is_locked or scene.is_fixed[row]:
            continue
        near = 0
        for index in range(within_gap(grid, bodies[row], SIGHT, found)):
            other = found[index]
            if ghosts[other].is_locked and abs(bodies[other].z - bodies[row].z) < scene.dodges[row].height:
                found[near], near = other, near + 1
        if near and not scene.is_held[row]:
            _push_out(scene, row, found[:near])
        mind, own = scene.people.minds[row], scene.dodges[row]
        wish = complex(mind.wish_x, mind.wish_y)
        chosen = _best(scene, ghosts, row, wish, found[: _threats(scene, ghosts, row, found[:near])])
        if chosen != wish:
            bend(own, mind, chosen, scene.step)
            own.ring, rows[count], count = 0, row, count + 1
    return rows[: make_way(scene, rows, count)]


@helper
def _threats(scene: Scene, ghosts: Rows, row: int, others: np.ndarray) -> int:
    """Put first those in sight whom one could meet. If all of them stand, one's own steering sees to them."""
    body, count, is_any_moving = scene.people.bodies[row], 0, False
    for other in others:
        there, is_near = scene.people.bodies[other], False
        for moment in range(1, len(MOMENTS)):
            way = abs(ghosts[other].course[moment] - complex(body.x, body.y))
            is_near |= way < body.radius + there.radius + DASH * MOMENTS[moment]
        if is_near and cast(scene.ground.subdivision, spot_under(body), there.x, there.y)[1] == 1:
            others[count], count = other, count + 1
            is_any_moving |= ghosts[other].is_moving
    return count if is_any_moving else 0


@helper
def _best(scene: Scene, ghosts: Rows, row: int, wish: complex, others: np.ndarray) -> complex:
    """The velocity that best keeps clear of where they will be, and is most like the wish."""
    body, own = scene.people.bodies[row], scene.dodges[row]
    best, least = wish, _overlap(scene, ghosts, row, wish, others, math.inf)
    if least == 0:
        return wish
    last = own.bent if own.step == scene.step - 1 else wish
    least += FICKLE * abs(wish - last) ** 2
    for change in CHANGES:
        for way in range(WAYS):
            tried = wish + cmath.rect(change, body.heading + 2 * math.pi * way / WAYS)
            cost = change * change + FICKLE * abs(tried - last) ** 2
            if cost < least and abs(tried) < max(DASH, abs(wish)):
                cost += _overlap(scene, ghosts, row, tried, others, least - cost)
                if cost < least and _is_open(scene, body, tried):
                    best, least = tried, cost
    return best


@helper
def _is_open(scene: Scene, body: Row, velocity: complex) -> bool:
    end = complex(body.x, body.y) + velocity * (MOMENTS[1] + body.radius / max(abs(velocity), SKIN))
    return cast(scene.ground.subdivision, spot_under(body), end.real, end.imag)[1] == 1


@helper
def _overlap(scene: Scene, ghosts: Rows, row: int, wish: complex, others: np.ndarray, most: float) -> float:
    """The weighted depths to which one who eases into a wish would come within their berths. It stops at `most`."""
    body, cost = scene.people.bodies[row], 0.0
    here = start = complex(body.x, body.y)
    lag = (complex(body.vx, body.vy) - wish) * RELAXATION
    for span in range(len(WEIGHTS)):
        seconds, berth = MOMENTS[span + 1], BERTH + DOUBT * MOMENTS[span]
        end = here + wish * seconds + lag * (1 - math.exp(-seconds / RELAXATION))
        for other in others:
            course, reach = ghosts[other].course, body.radius + scene.people.bodies[other].radius + berth
            offset, later = start - course[span], end - course[span + 1]
            run = later - offset
            share = clamp(-dot(offset, run) / max(dot(run, run), 1e-12), 0.5 * (span == 0), 1.0)
            square = dot(offset + share * run, offset + share * run)
            if square < reach * reach:
                cost += WEIGHTS[span] * (reach - math.sqrt(square))
        if cost > most:
            break
        start = end
    return cost


@helper
def _push_out(scene: Scene, row: int, others: np.ndarray) -> None:
    """A locked body gives no ground, so the other goes to the nearest place with room. Walls have the last word."""
    ground, body, mind = scene.ground, scene.people.bodies[row], scene.people.minds[row]
    start = best = complex(body.x, body.y)
    least, way = _depth(scene, body, start, others)
    if least <= 0:
        return
    first = least + SKIN
    for ring in range(RINGS):
        for turn in range(WAYS):
            angle = 2 * math.pi / WAYS * ((turn + 1) // 2) * (1 - 2 * (turn % 2))  # straight out first
            tried = start + way * cmath.rect(first + ring * RING, angle)
            depth = _depth(scene, body, tried, others)[0]
            if least > 0 and depth < least and _fits(scene, body, tried):
                best, least = tried, depth
        if least <= 0:
            break
    travel(ground.subdivision, scene.pool, body, mind, best.real, best.imag)
    height = ground_height(ground.surface, body.x, body.y, body.z, ground.step + ground.rise * abs(best - start))
    body.z = body.z if math.isnan(height) else height


@helper
def _depth(scene: Scene, body: Row, point: complex, others: np.ndarray) -> tuple[float, complex]:
    """Of the deepest overlap that a body would have at a point, with the unit direction out of it."""
    deepest, way = 0.0, 1 + 0j
    for other in others:
        there = scene.people.bodies[other]
        offset, reach = point - complex(there.x, there.y), body.radius + there.radius
        if dot(offset, offset) < (reach - deepest) ** 2:
            deepest, way = reach - abs(offset), offset / abs(offset) if abs(offset) > SKIN else way
    return deepest, way


@helper
def _fits(scene: Scene, body: Row, point: complex) -> bool:
    spot, share = cast(scene.ground.subdivision, spot_under(body), point.real, point.imag)
    if share < 1:
        return False
    clear, fits = make_room(scene.ground.subdivision, scene.ground.probe, spot, body.radius)
    return fits and abs(complex(clear.x, clear.y) - point) < GRAZE
