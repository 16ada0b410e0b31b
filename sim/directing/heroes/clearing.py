"""For each hero, those who are near it: out of its outline, as far as walls allow, and out of its way."""

import math
from typing import NamedTuple

import numpy as np

from ...floor.surface import ground_height
from ...heroes import BOX
from ...jit import Row, Rows, helper, kernel
from ...paths.sight import cast, make_room
from ...steering.grid import Grid, within_gap
from ...steering.routes import travel
from ...steering.state import BODY, NO_LINK, WALKING, Ground, People, spot_under
from .dodging import FORESIGHT, Sight, dodge, dot, sight_of

UNDERFOOT = 0.1  # m: what rises less above the feet is stepped over
WALKER = 1.6  # m/s at which people come toward a hero, for how far it looks for them
STRETCH = 8.0  # m of a hero's way for which the grid is asked at once
STILL = 0.2  # m/s
AT_HAND = 0.3  # m beyond the berth at which one has come to a goal that a hero stands on
ELBOW = 0.35  # m between two bodies within which one makes way for another who is making way
PASSED_ON, RINGS = 0.85, 3  # the share of a step aside that the next one takes; and through how many people

MOVER = np.dtype(  # a hero on one step
    [
        *BOX.descr,
        *((name, np.float64) for name in ("vx", "vy", "spin", "berth")),
        ("own", np.int64),  # the row of the person whom it stands for, or -1
        ("is_cut", np.bool_),  # the floor has its true outline, and deals with those who are inside this one
    ],
    align=True,
)
DODGE = np.dtype(
    [
        ("own", np.complex128),  # the wish that it had
        ("bent", np.complex128),  # and that it has for this step
        ("step", np.int64),  # the last on which it made way
        ("met", np.int64),  # counts the step and the hero that it last met
        ("ring", np.int64),  # 0 if it makes way for a hero, 1 if for one who does, and so on
        ("height", np.float64),
        ("rides", np.bool_),  # it is on something that moves, whose floor tells it of all that is in its way
    ],
    align=True,
)


class Scene(NamedTuple):
    ground: Ground
    people: People
    pool: Rows  # of routes
    is_held: np.ndarray
    is_fixed: np.ndarray  # those who sit or lie, and cannot make way
    dodges: Rows  # (N,) DODGE
    step: int


@kernel
def clear_ways(scene: Scene, heroes: Rows, grid: Grid, found: np.ndarray) -> np.ndarray:
    """Gives the rows of those who make way. Those of them who hold are not moved, and have yet to be let go."""
    rows, count, probe = np.empty(len(scene.dodges), np.int64), 0, np.zeros(1, BODY)[0]
    for number, hero in enumerate(heroes):
        run = complex(hero.vx, hero.vy) * FORESIGHT
        stretches, met = 1 + int(abs(run) / STRETCH), scene.step * len(heroes) + number
        reach = math.hypot(hero.along, hero.across) + hero.rounding + hero.berth + WALKER * FORESIGHT
        for stretch in range(stretches):
            middle = complex(hero.x, hero.y) + run * ((stretch + 0.5) / stretches)
            probe.x, probe.y, probe.z = middle.real, middle.imag, hero.low
            for row in found[: within_gap(grid, probe, reach + abs(run) / (2 * stretches), found)]:
                own = scene.dodges[row]
                if own.met != met and not scene.is_fixed[row] and row != hero.own:
                    was_clear, own.met, own.ring = own.step != scene.step, met, 0
                    _meet(scene, hero, row)
                    rows[count] = row
                    count += was_clear and own.step == scene.step
    return rows[: make_way(scene, rows, count)]


@helper
def make_way(scene: Scene, rows: np.ndarray, count: int) -> int:
    """Bend the wishes of the first so many rows, and of those whom they step into. Gives the new count."""
    first = 0
    for ring in range(1, RINGS + 1):
        first, count = count, _pass_on(scene, rows, first, count, ring)
    for row in rows[:count]:
        if not scene.is_held[row]:
            mind, bent = scene.people.minds[row], scene.dodges[row].bent
            mind.wish_x, mind.wish_y = bent.real, bent.imag
    return count


@kernel
def are_clear(heroes: Rows, points: np.ndarray, radii: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Whether bodies at some points would be outside every hero's berth."""
    found = np.ones(len(points), np.bool_)
    for hero in heroes:
        reach = hero.along + hero.across + hero.rounding + hero.berth
        for index, (x, y, z) in enumerate(points):
            if abs(x - hero.x) < reach + radii[index] and _is_level(hero, z, heights[index]):
                found[index] &= sight_of(hero, x, y, radii[index]).gap >= hero.berth
    return found


@helper
def _is_level(hero: Row, feet: float, height: float) -> bool:
    return hero.low < feet + height and hero.high > feet + UNDERFOOT


@helper
def _meet(scene: Scene, hero: Row, row: int) -> None:
    body, mind, own = scene.people.bodies[row], scene.people.minds[row], scene.dodges[row]
    if own.rides or not _is_level(hero, body.z, own.height):
        return
    sight, subdivision = sight_of(hero, body.x, body.y, body.radius), scene.ground.subdivision
    if hero.is_cut and sight.gap < -body.radius:
        return
    if sight.gap < 0 and not (scene.is_held[row] or hero.is_cut):
        _push_out(scene, hero, body, mind, sight)
        sight = sight_of(hero, body.x, body.y, body.radius)
    wish = own.bent if own.step == scene.step else complex(mind.wish_x, mind.wish_y)
    is_still = abs(sight.velocity) < STILL
    if is_still and (hero.is_cut or (body.status != WALKING and sight.gap >= 0)):
        return
    if is_still and _ends_short(hero, body, mind, scene.people.intents[row], sight):
        return
    bent = dodge(subdivision, hero, body, sight, wish, hero.berth)
    nearest = complex(body.x, body.y) - sight.away * max(sight.gap, 0.0)
    if bent != wish and cast(subdivision, spot_under(body), nearest.real, nearest.imag)[1] == 1:
        bend(own, mind, bent, scene.step)


@helper
def _ends_short(hero: Row, body: Row, mind: Row, intent: Row, sight: Sight) -> bool:
    """Whether a walk ends before it meets a hero who stands. A goal that the hero is on is reached beside it."""
    if not mind.sees_end or body.status != WALKING:
        return False
    is_taken = mind.link == NO_LINK and sight_of(hero, intent.x, intent.y, body.radius).gap < 0
    if is_taken and sight.gap < hero.berth + AT_HAND:
        intent.x, intent.y, intent.z, intent.cell, mind.end_x, mind.end_y = (
            body.x, body.y, body.z, body.cell, body.x, body.y
        )  # fmt: skip
    return is_taken or -dot(complex(mind.end_x - body.x, mind.end_y - body.y), sight.away) < sight.gap


@helper
def bend(own: Row, mind: Row, bent: complex, step: int) -> None:
    own.own, own.bent, own.step = complex(mind.wish_x, mind.wish_y), bent, step


@helper
def _push_out(scene: Scene, hero: Row, body: Row, mind: Row, sight: Sight) -> None:
    """One whom a hero runs into slips toward its flank, and is not carried along. Walls have the last word."""
    ground, start, push = scene.ground, complex(body.x, body.y), -sight.gap * sight.away
    if dot(sight.velocity, sight.away) > STILL:
        aside = 1j * sight.away
        push -= sight.gap * math.copysign(1.0, dot(sight.offset, aside) - dot(sight.velocity, aside)) * aside
    travel(ground.subdivision, scene.pool, body, mind, body.x + push.real, body.y + push.imag)
    if mind.room < body.radius:
        clear, fits = make_room(ground.subdivision, ground.probe, spot_under(body), body.radius)
        end = complex(clear.x, clear.y) if fits else start
        travel(ground.subdivision, scene.pool, body, mind, end.real, end.imag)
    height = ground_height(ground.surface, body.x, body.y, body.z, ground.step + ground.rise * abs(push))
    body.z = body.z if math.isnan(height) else height


@helper
def _pass_on(scene: Scene, rows: np.ndarray, first: int, end: int, ring: int) -> int:
    """Have those make way too into whom some are stepping. Each heeds the one who asks most. Gives the new count."""
    (bodies, _, minds, _), count = scene.people, end
    for row in rows[first:end]:
        body, change = bodies[row], scene.dodges[row].bent - scene.dodges[row].own
        for next_row in minds[row].close[: minds[row].close_count]:
            other, own, mind = bodies[next_row], scene.dodges[next_row], minds[next_row]
            way = complex(other.x - body.x, other.y - body.y)
            nearness = min(2 - (abs(way) - body.radius - other.radius) / ELBOW, 1.0)
            asked = PASSED_ON * nearness * dot(change, way) / max(abs(way), 1e-9)
            is_new = own.step != scene.step
            if nearness > 0 and asked > STILL / 2 and not scene.is_fixed[next_row] and (is_new or own.ring == ring):
                if is_new or asked > abs(own.bent - own.own):
                    bend(own, mind, complex(mind.wish_x, mind.wish_y) + asked * change / abs(change), scene.step)
                if is_new:
                    rows[count], count, own.ring = next_row, count + 1, ring
    return count
