"""A bowl of two tiers round a pitch. It is cut into sections by spokes, and a stair runs up each spoke."""

import itertools
import math
from typing import NamedTuple

import bpy
import numpy as np

from .modeling import Color, Solid, add_object, add_painted, add_place, add_solids, box, paint, prism, raised, sheet

CORE, FRONT = 46 + 28j, 13.0  # m: the corner of the rectangle that rows go round, and from there to the first
TREAD, SEAT_PITCH, AISLE, WALKWAY = 0.9, 0.55, 1.5, 2.4  # m
BASE, PARAPET = 1.2, 0.9  # m: of the front walkway over the pitch, and of its wall
SEAT_BACK = 0.26  # m from the back of a row to the middle of its seats


class Tier(NamedTuple):
    rows: int
    rise: float  # m from one to the next
    steps: int  # of a stair in that


class Row(NamedTuple):
    near: float  # m out from the core
    far: float
    height: float  # m
    tier: Tier | None  # none for a walkway


class Spoke(NamedTuple):
    foot: complex  # on the core
    way: complex  # outward

    def at(self, out: float, aside: float = 0) -> complex:
        """Aside is counterclockwise."""
        return self.foot + self.way * (out + 1j * aside)


Section = tuple[Spoke, Spoke]
TIERS = (Tier(18, 0.36, 2), Tier(21, 0.51, 3))


def rows_of(tiers: tuple[Tier, ...]) -> list[Row]:
    """From the pitch outward, with a walkway before, between and behind the tiers."""
    rows = [Row(FRONT, FRONT + WALKWAY, BASE, None)]
    for tier in tiers:
        for _ in range(tier.rows):
            rows.append(Row(rows[-1].far, rows[-1].far + TREAD, rows[-1].height + tier.rise, tier))
        rows.append(Row(rows[-1].far, rows[-1].far + WALKWAY, rows[-1].height, None))
    return rows


def sections() -> list[Section]:
    """Counterclockwise, from the south end of the east stand."""
    corners, spokes = [CORE.conjugate(), CORE, -CORE.conjugate(), -CORE], []
    for side, count in enumerate((4, 7, 4, 7)):
        start, end, way = corners[side], corners[(side + 1) % 4], 1j**side
        spokes += [Spoke(foot, way) for foot in np.linspace(start, end, count + 1)]
        spokes += [Spoke(end, way * np.exp(1j * math.radians(turn))) for turn in (30, 60)]
    return list(itertools.pairwise([*spokes, spokes[0]]))


def build_bowl(rows: list[Row]) -> None:
    """Only the stairs and the walkways are floor: those on seats need none."""
    concrete, steps = paint("Concrete", (0.3, 0.3, 0.29), 0.9), paint("Steps", (0.62, 0.5, 0.16), 0.8)
    walks = [_strip(one, row.near, row.far, row.height) for one in sections() for row in rows if not row.tier]
    stairs = [step for spoke, _ in sections() for row in rows for step in _steps(spoke, row)]
    add_painted("Stairs and Walkways", [(walks, concrete), (stairs, steps)])
    terraces = [
        _strip(one, row.near, row.far, row.height, AISLE / 2, row.tier.rise + 0.1)
        for one in sections()
        for row in rows
        if row.tier
    ]
    ignore(add_solids("Terraces", terraces, concrete))
    _add_shell(rows[-1])


def ignore(thing: bpy.types.Object) -> None:
    bpy.ops.footfall.mark(mark="IGNORE", object=thing.name)


def add_seats(name: str, some: list[Section], rows: list[Row], color: Color) -> str:
    """A mesh with one small face for each seat, on which a chair is instanced."""
    faces = []
    for (one, other), row in itertools.product(some, (row for row in rows if row.tier)):
        start, end = one.at(row.far - SEAT_BACK, AISLE / 2 + 0.15), other.at(row.far - SEAT_BACK, -AISLE / 2 - 0.15)
        count, along = int(abs(end - start) / SEAT_PITCH), (end - start) / abs(end - start)
        middles = (start + end) / 2 + along * SEAT_PITCH * (np.arange(count) - (count - 1) / 2)
        faces.append(raised(middles[:, None] + 0.1 * along * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]), row.height))
    corners, mesh = np.concatenate(faces).reshape(-1, 3), bpy.data.meshes.new(name)
    mesh.from_pydata(corners.tolist(), [], np.arange(len(corners)).reshape(-1, 4).tolist())
    seats = add_object(name, mesh)
    seats.instance_type, seats.show_instancer_for_render = "FACES", False
    parts = [box((-0.22, 0.22), (-0.19, 0.17), (0.39, 0.44)), box((-0.22, 0.22), (0.17, 0.21), (0.39, 0.8))]
    chair = add_solids(f"Chair of {name}", [*parts, box((-0.03, 0.03), (0, 0.2), (0, 0.39))], paint(name, color, 0.4))
    chair.parent = seats
    return seats.name


def add_aisles(name: str, some: list[Section], rows: list[Row]) -> str:
    """An area over the stairs."""
    ramps = []
    for (spoke, _), tier in itertools.product(some, dict.fromkeys(row.tier for row in rows)):
        if tier:
            first, *_, last = (row for row in rows if row.tier == tier)
            ends = (first.near, 1), (first.near, -1), (last.far, -1), (last.far, 1)
            plan = np.array([spoke.at(out, side * AISLE / 2) for out, side in ends])
            ramps.append(sheet(raised(plan, np.repeat([first.height - tier.rise, last.height], 2))))
    return add_place(name, ramps)


def add_walkway(name: str, some: list[Section], row: Row) -> str:
    return add_place(name, [sheet(raised(_outline(one, row.near, row.far), row.height)) for one in some])


def _outline(section: Section, near: float, far: float, inset: float = 0) -> np.ndarray:
    one, other = section
    return np.array([one.at(near, inset), one.at(far, inset), other.at(far, -inset), other.at(near, -inset)])


def _strip(section: Section, near: float, far: float, top: float, inset: float = 0, depth: float = 0.3) -> Solid:
    return prism(raised(_outline(section, near, far, inset), top), (0, 0, -depth))


def _steps(spoke: Spoke, row: Row) -> list[Solid]:
    if not row.tier:
        return []
    outs, rise = np.linspace(row.near, row.far, row.tier.steps + 1), row.tier.rise / row.tier.steps
    tops = row.height - rise * np.arange(row.tier.steps)[::-1]
    plans = (
        np.array([spoke.at(out, side * AISLE / 2) for out, side in ((a, -1), (b, -1), (b, 1), (a, 1))])
        for a, b in itertools.pairwise(outs)
    )
    return [prism(raised(plan, top), (0, 0, -0.6)) for plan, top in zip(plans, tops, strict=True)]


def _add_shell(top: Row) -> None:
    """The boards round the pitch, the back wall, and a roof on ribs with a band of lamps."""
    white, dark = paint("Roof", (0.75, 0.76, 0.78), 0.5), paint("Wall", (0.05, 0.06, 0.08), 0.7)
    eaves, lip, height = top.far + 0.4, top.far - 17, top.height + 5
    boards = [_strip(one, FRONT - 0.2, FRONT, BASE + PARAPET / 2, 0, BASE + PARAPET / 2) for one in sections()]
    walls = [_strip(one, top.far, eaves, top.height + 2.6, 0, top.height + 2.6) for one in sections()]
    slope = np.array([height + 3, height, height, height + 3])
    roofs = [prism(raised(_outline(one, lip, eaves), slope), (0, 0, 0.2)) for one in sections()]
    profile = (
        (lip, height + 3),
        (top.far - 0.5, height - 1.2),
        (top.far, top.height),
        (eaves, top.height),
        (eaves, height),
    )
    ribs = [
        prism(
            np.array([raised(np.array(spoke.at(out, -0.2)), z) for out, z in profile]),
            raised(np.array(0.4j * spoke.way), 0),
        )
        for spoke, _ in sections()
    ]
    lamps = [_strip(one, lip, lip + 0.4, height + 3, 1.5, 0.45) for one in sections()]
    parts = [(boards[::2], paint("Boards", (0.02, 0.03, 0.06), 0.4)), (boards[1::2], white), (walls, dark)]
    ignore(
        add_painted("Roof and Walls", [*parts, (roofs + ribs, white), (lamps, paint("Lamps", (1, 0.97, 0.9), glow=3))])
    )
