"""What moves on the worksite by keys: a crane with a plank, a wheeled stair and a hoist. Times are in seconds."""

import math
from collections.abc import Sequence
from itertools import pairwise

import bpy
import numpy as np

from .modeling import Solid, Span, add_keys, add_painted, add_solids, around, beam, box, circle, paint, prism, railing
from .worksite_set import FIRST_FLOOR, HOIST_GAP, HOUSE_X, HOUSE_Y, ROOF, STAIR_GAP, TRENCH

PLANK = (4.2, 1.4, 0.08)  # m: its size
CRANE, JIB, SLINGS = (2.6, 10.5), 9.5, 2.4  # where its mast is; and m: the height of its jib, and of a hook over a load
CARRIED, SLEW = 3.0, math.radians(22)  # the plank's height on the first frame, and the jib's turn from the trench
STEPS, TREAD, LANDING, PARKED = 16, 0.27, 1.0, 4.6  # of the stair; and m, the last from where it is needed
CASTER = 0.2  # m: the radius of its wheels
CAGE, CAGE_FLOOR = 2.4, 0.1  # m: the hoist's depth, and the thickness of its floor
CLEARANCE = 0.06  # m between the building and what docks at it


def add_crane(lands: float) -> str:
    """It swings a plank over the trench, and sets it down. Gives the name of its slings."""
    yellow, steel = paint("Crane", (0.8, 0.42, 0.01), 0.4), paint("Cable", (0.03, 0.03, 0.035), 0.4)
    to_trench = complex(sum(TRENCH) / 2 - CRANE[0], -CRANE[1])
    reach, bearing = abs(to_trench), float(np.angle(to_trench))
    foot = box(around(CRANE[0], 1.6), around(CRANE[1], 1.6), (0, 0.6))
    add_solids("Crane Mast", [foot, *_lattice((*CRANE, 0.6), (*CRANE, JIB), 0.8)], yellow)
    weights = [box((-3.4, -2.2), around(0, 0.9), (-0.6, 0.7)), box(around(reach, 0.7), around(0, 0.6), (-0.2, 0))]
    jib = add_painted("Jib", [(_lattice((-3.2, 0, 0.3), (reach + 1, 0, 0.3), 0.6), yellow), (weights, steel)])
    jib.location = *CRANE, JIB
    swung, freed = lands - 2, lands + 0.4
    turns = ((-2, bearing - SLEW), (swung, bearing), (freed + 3, bearing), (freed + 12, bearing - 2 * SLEW))
    add_keys(jib, "rotation_euler", 2, turns)

    length, width, thickness = PLANK
    boards = [box(around(0, length), around(y, width / 4), (0, thickness)) for y in width / 8 * np.arange(-3, 4, 2)]
    plank = add_painted("Plank", [(boards[::2], _wood(1.0)), (boards[1::2], _wood(0.8))])
    seconds = np.linspace(-2, swung, 13)  # it is keyed in the world, since it stays when the jib goes
    shares = np.linspace(0, 1, len(seconds))
    asides = -SLEW * (1 - shares**2 * (3 - 2 * shares))
    places = complex(*CRANE) + to_trench * np.exp(1j * asides)
    for path, axis, values in (
        ("location", 0, places.real),
        ("location", 1, places.imag),
        ("rotation_euler", 2, asides),
    ):
        add_keys(plank, path, axis, zip(seconds, values, strict=True))
    heights = [(swung - 2, CARRIED), (lands, 0.0)]
    add_keys(plank, "location", 2, heights)
    return _add_tackle(jib, reach, -bearing, [*heights, (freed, 0), (freed + 3, JIB - SLINGS - 2)], steel)


def _add_tackle(
    jib: bpy.types.Object, reach: float, turn: float, heights: Sequence[Span], steel: bpy.types.Material
) -> str:
    """A cable of unit length that is stretched, and the slings at its end."""
    ends = [(x * (PLANK[0] / 2 - 0.7), y * PLANK[1] / 2, PLANK[2]) for x in (-1, 1) for y in (-1, 1)]
    block = box(around(0, 0.25), around(0, 0.25), (SLINGS - 0.1, SLINGS + 0.35))
    slings = add_solids("Slings", [block, *(beam(end, (0, 0, SLINGS), 0.03) for end in ends)], steel)
    cable = add_solids("Cable", [beam((0, 0, 0), (0, 0, -1), 0.04)], steel)
    for thing in (slings, cable):
        thing.parent, thing.location.x, thing.rotation_euler.z = jib, reach, turn
    add_keys(slings, "location", 2, [(time, height - JIB) for time, height in heights])
    add_keys(cable, "scale", 2, [(time, JIB - height - SLINGS) for time, height in heights])
    for thing in (jib, slings, cable):
        bpy.ops.footfall.mark(mark="IGNORE", object=thing.name)
    return slings.name


def add_stair(starts: float, docks: float) -> None:
    """It rolls along the building's west side, to the gap in the first floor's guardrail."""
    riser, top, width = FIRST_FLOOR / STEPS, -LANDING, STAIR_GAP[1] - STAIR_GAP[0]
    foot, across, sides = top - (STEPS - 1) * TREAD, around(0, width), around(0, width - 0.05)
    spans = pairwise([*np.linspace(foot, top, STEPS), 0])
    treads = [box(span, across, (step * riser + 0.02, (step + 1) * riser)) for step, span in enumerate(spans)]
    frame, under, axle = [], FIRST_FLOOR - riser, 2 * CASTER + 0.05
    for y in sides:
        frame += railing((foot + 0.05, y, riser), (top, y, FIRST_FLOOR))
        frame += railing((top + 0.05, y, FIRST_FLOOR), (-0.05, y, FIRST_FLOOR))
        corner, low = (-0.15, y, axle), (foot + 4 * TREAD, y, axle)
        bars = ((corner, (-0.15, y, under)), (corner, low), (corner, (top - 4 * TREAD, y, under - 4 * riser)))
        frame += [beam(start, end, 0.09) for start, end in (*bars, ((foot + TREAD, y, 0.1), (top, y, under - 0.05)))]
    blue, rubber = paint("Stair Frame", (0.02, 0.14, 0.5), 0.4), paint("Caster", (0.02, 0.02, 0.02))
    stair = add_painted("Wheeled Stair", [(treads, paint("Tread", (0.4, 0.42, 0.45), 0.4)), (frame, blue)])
    stair.location.x, middle = HOUSE_X[0] - CLEARANCE, sum(STAIR_GAP) / 2
    add_keys(stair, "location", 1, ((starts, middle + PARKED), (docks, middle)))
    tires = [
        prism([(x - 0.06, y + dy, CASTER + dz) for dy, dz in circle(CASTER, 14)], (0.12, 0, 0))
        for x in (-0.15, foot + 5 * TREAD)
        for y in sides
    ]
    add_solids("Casters", tires, rubber).parent = stair


def add_hoist(calls: Sequence[tuple[float, float, float]]) -> None:
    """A cage that is open to the south and the north. A call is a height, and when it comes there and leaves."""
    red, steel = paint("Cage", (0.6, 0.04, 0.02), 0.4), paint("Mast", (0.3, 0.31, 0.33), 0.4)
    (west, east), north = HOIST_GAP, HOUSE_Y[0] - CLEARANCE
    south, sides = north - CAGE, (west + 0.03, east - 0.03)
    bars = [solid for x in sides for solid in railing((x, south + 0.03, 0), (x, north - 0.03, 0))]
    corners = [(x, y) for x, ys in zip(sides, (1, -1), strict=True) for y in (south + 0.04, north - 0.04)[::ys]]
    bars += [beam((*corner, 0), (*corner, 2.3), 0.08) for corner in corners]
    bars += [beam((*one, 2.3), (*other, 2.3), 0.08) for one, other in pairwise([*corners, corners[0]])]
    bars += [box((east, east + 0.15), around(north - CAGE / 2, 0.7), (0.3, 2.3))]
    cage = add_painted("Hoist", [([box(HOIST_GAP, (south, north), (-CAGE_FLOOR, 0))], steel), (bars, red)])
    add_keys(cage, "location", 2, [(time, max(z, CAGE_FLOOR)) for z, *times in calls for time in times])
    mast = east + 0.5, north - CAGE / 2
    fence = [solid for x in (west - 0.2, east + 1) for solid in railing((x, south, 0), (x, north, 0))]
    add_solids("Hoist Mast", [*_lattice((*mast, 0), (*mast, ROOF + 3), 0.55), *fence], steel)


def _lattice(start: Sequence[float], end: Sequence[float], size: float) -> list[Solid]:
    """Four chords, with a zigzag of braces between each two."""
    corners, bays = beam(start, end, size)[0].reshape(2, 4, 3), round(math.dist(start, end) / size)
    joints = np.linspace(corners[0], corners[1], bays + 1)
    braces = [
        beam(joints[bay, (side + bay % 2) % 4], joints[bay + 1, (side + 1 - bay % 2) % 4], size / 16)
        for bay in range(bays)
        for side in range(4)
    ]
    return [beam(one, other, size / 9) for one, other in zip(*corners, strict=True)] + braces


def _wood(shade: float) -> bpy.types.Material:
    return paint("Plank", (0.62 * shade, 0.42 * shade, 0.18 * shade), 0.8)
