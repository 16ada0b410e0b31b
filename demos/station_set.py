"""The station's set: a concourse with gates, and stairs, an escalator and a ramp to a platform. Y is north."""

from typing import NamedTuple

import bpy
import numpy as np

from ..scene.devices.belts import PLATE
from ..sim.belts import run_of
from .modeling import add_lettering, add_painted, add_solids, around, box, circle, column, paint, prism, railing, tiles

STEPS, RISER, TREAD = 20, 0.17, 0.3
DECK = STEPS * RISER  # m, the platform's height
LENGTH = (-30.0, 44.0)  # in X
SOUTH, DECK_EDGE, SHOP_FRONT, TRACK, NORTH = -18.0, 8.0, 11.5, 14.0, 18.0  # in Y
STAIRS = (-11.0, -5.0)  # in X
RAMP_SIDE = 5.0  # in Y
ESCALATOR = (-4.95, -3.55)  # in X
NEWEL = 0.4  # m from the escalator's upper comb to the platform
RAILS, BED = TRACK + 1.6, DECK - 1.1  # the track's middle in Y, and the height of its bed
LANDING, RAMP_TOP, RAMP_FOOT = -1.0, 2.0, 24.0  # in X
GATE_LINE = 3.0  # in X
GATES = np.arange(-9.0, 2.0, 1.35)  # in Y, the cabinets
BENCHES = ((-15.2, -1.0), (-12.8, -1.0), (6.5, 4.7), (9.3, 4.7), (12.1, 4.7), (14.9, 4.7))  # the middles of their backs
DESKS, DESK_FRONT, CLERKS = (-15.6, -14.1, -12.6), 6.2, 7.25  # the places at the counter in X; and in Y


class Furniture(NamedTuple):
    """Names of objects."""

    desks: str
    benches: str
    name_board: str


def build_set() -> Furniture:
    stone, steel = paint("Stone", (0.5, 0.42, 0.32)), paint("Steel", (0.02, 0.09, 0.1), 0.35)
    white = paint("Lettering", (1.0, 0.95, 0.85), glow=1.0)
    concourse = tiles("Concourse", (0.3, 0.27, 0.24), 1.5, 0.25)
    add_solids("Concourse", [box(LENGTH, (SOUTH, NORTH), (-0.3, 0))], concourse)
    _platform(stone, steel)
    _stairs_and_ramp(stone, steel)
    _escalator()
    _track()
    _gates(steel)
    _shops(stone, steel, white)
    _back_wall(steel)
    _clock(steel, white)
    return Furniture(_desks(steel), _benches(steel), _name_board(steel, white))


def _platform(stone: bpy.types.Material, steel: bpy.types.Material) -> None:
    paving = tiles("Platform", (0.25, 0.25, 0.26), 1.0, 0.6)
    add_solids("Platform", [box(LENGTH, (DECK_EDGE, TRACK), (DECK - 0.35, DECK))], paving)
    line = box(LENGTH, (TRACK - 0.6, TRACK - 0.3), (DECK, DECK + 0.003))
    add_solids("Safety Line", [line], paint("Yellow", (0.9, 0.6, 0.03)))
    add_solids("Pillars", [column(x, DECK_EDGE + 0.6, (0, DECK - 0.35), 0.35) for x in range(-28, 44, 5)], stone)
    edges = ((LENGTH[0], STAIRS[0]), (ESCALATOR[1], LANDING), (RAMP_TOP, LENGTH[1]))
    rails = [solid for a, b in edges for solid in railing((a, DECK_EDGE + 0.05, DECK), (b, DECK_EDGE + 0.05, DECK))]
    add_solids("Platform Railing", rails, steel)


def _stairs_and_ramp(stone: bpy.types.Material, steel: bpy.types.Material) -> None:
    foot = DECK_EDGE - STEPS * TREAD
    steps = [box(STAIRS, (foot + i * TREAD, foot + (i + 1) * TREAD), (0, (i + 1) * RISER)) for i in range(STEPS)]
    add_solids("Stairs", steps, stone)
    outline = ((LANDING, 0), (RAMP_FOOT, 0), (RAMP_TOP, DECK), (LANDING, DECK))
    add_solids("Ramp", [prism([(x, RAMP_SIDE, z) for x, z in outline], (0, DECK_EDGE - RAMP_SIDE, 0))], stone)
    near, far, west = RAMP_SIDE + 0.05, DECK_EDGE - 0.05, LANDING + 0.05
    runs = [((x, foot + 0.05, RISER), (x, DECK_EDGE, DECK + 0.05)) for x in (STAIRS[0] + 0.05, STAIRS[1] - 0.05)]
    runs += [((RAMP_FOOT, y, 0), (RAMP_TOP, y, DECK)) for y in (near, far)]
    runs += [((RAMP_TOP - 0.06, near, DECK), (west, near, DECK)), ((west, near + 0.06, DECK), (west, DECK_EDGE, DECK))]
    add_solids("Handrails", [solid for start, end in runs for solid in railing(start, end)], steel)


def _escalator() -> None:
    """Its upper plate reaches onto the platform."""
    foot = DECK_EDGE - NEWEL - run_of(DECK) - PLATE
    bpy.ops.footfall.add_device(kind="ESCALATOR", location=(sum(ESCALATOR) / 2, foot, 0), rise=DECK, speed=0.75)
    bpy.context.view_layer.objects.active.select_set(False)


def _track() -> None:
    sleepers = [box(around(x, 0.25), around(RAILS, 2.4), (BED, BED + 0.05)) for x in np.arange(*LENGTH, 0.7)]
    rails = [box(LENGTH, around(RAILS + side, 0.07), (BED + 0.05, BED + 0.2)) for side in (-0.72, 0.72)]
    parts = [([box(LENGTH, (TRACK, NORTH), (0, BED)), *sleepers], paint("Ballast", (0.07, 0.06, 0.055), 1.0))]
    track = add_painted("Track", [*parts, (rails, paint("Rail", (0.4, 0.4, 0.42), 0.25))])
    bpy.ops.footfall.mark(mark="OBSTACLE", object=track.name)


def _gates(steel: bpy.types.Material) -> None:
    cabinets = [box(around(GATE_LINE, 1.6), around(y, 0.28), (0, 1.0)) for y in GATES]
    add_solids("Gates", cabinets, paint("Gate", (0.45, 0.47, 0.5), 0.25))
    lamps = [box(around(GATE_LINE + end, 0.3), around(y, 0.2), (1.0, 1.03)) for y in GATES for end in (-0.55, 0.55)]
    add_solids("Gate Lamps", lamps, paint("Gate Lamp", (0.01, 0.6, 0.1), glow=0.6))
    runs = ((SOUTH, GATES[0]), (GATES[-1], RAMP_SIDE), (DECK_EDGE, SHOP_FRONT))
    add_solids("Fence", [solid for a, b in runs for solid in railing((GATE_LINE, a, 0), (GATE_LINE, b, 0))], steel)


def _shops(stone: bpy.types.Material, steel: bpy.types.Material, white: bpy.types.Material) -> None:
    add_solids("Shops", [box(LENGTH, (SHOP_FRONT, TRACK), (0, DECK - 0.35))], stone)
    front, bays = SHOP_FRONT - 0.03, np.arange(-25.5, 42, 5)
    windows = [box(around(x + shift, 1.2), (front, SHOP_FRONT), (0.4, 2.3)) for x in bays for shift in (-1.3, 0, 1.3)]
    add_solids("Shop Windows", windows, paint("Shop Window", (1.0, 0.5, 0.14), glow=1.2))
    add_solids("Fascia", [box((LENGTH[0], STAIRS[0]), (DECK_EDGE - 0.05, DECK_EDGE), (DECK - 0.7, DECK))], steel)
    for words, x in (("COFFEE", -20.5), ("TICKETS", -13.5)):
        add_lettering(words, (x, DECK_EDGE - 0.07, DECK - 0.35), 0.55, white)


def _desks(steel: bpy.types.Material) -> str:
    span, back = (DESKS[0] - 0.75, DESKS[-1] + 0.75), DESK_FRONT + 0.6
    body, top = box(span, (DESK_FRONT + 0.05, back), (0, 1.0)), box(span, (DESK_FRONT, back), (1.0, 1.05))
    return add_painted("Ticket Desks", [([body], steel), ([top], paint("Desk Top", (0.7, 0.62, 0.5), 0.3))]).name


def _benches(steel: bpy.types.Material) -> str:
    slats, frames = [], []
    for x, back in BENCHES:
        front, span = back - 0.48, around(x, 1.9)
        slats += [box(span, (front + y, front + y + 0.09), (0.42, 0.45)) for y in (0, 0.11, 0.22, 0.33)]
        slats += [box(span, (back - 0.04, back), (z, z + 0.12)) for z in (0.56, 0.72)]
        for end in (around(x + side, 0.05) for side in (-0.85, 0.85)):
            frames += [box(end, (front + 0.03, back), (0, 0.42)), box(end, (back, back + 0.04), (0, 0.84))]
    add_solids("Bench Frames", frames, steel)
    return add_solids("Benches", slats, paint("Oak", (0.32, 0.16, 0.06))).name


def _back_wall(steel: bpy.types.Material) -> None:
    add_solids("Wall", [box(LENGTH, (NORTH, NORTH + 0.5), (0, 18))], paint("Brick", (0.3, 0.14, 0.08), 0.9))
    arch = [(-1.6, DECK + 2), (1.6, DECK + 2), *(circle(1.6, 24)[:13] + np.array([0, DECK + 6]))]
    bays, front = range(-27, 44, 5), (NORTH - 0.1, NORTH)
    windows = [prism([(x + dx, NORTH, z) for dx, z in arch], (0, -0.05, 0)) for x in bays]
    add_solids("Wall Windows", windows, paint("Sky Glass", (0.16, 0.32, 0.55), 0.2, glow=0.4))
    bars = [box(around(x + dx, 0.07), front, (DECK + 2, DECK + 7.5)) for x in bays for dx in (-0.55, 0.55)]
    bars += [box(around(x, 3.2), (NORTH - 0.08, NORTH), around(DECK + z, 0.07)) for x in bays for z in (3.2, 4.6, 6)]
    add_solids("Glazing Bars", bars, steel)


def _name_board(steel: bpy.types.Material, white: bpy.types.Material) -> str:
    middle = sum(STAIRS) / 2
    posts = [box(around(x, 0.14), around(DECK_EDGE, 0.14), (DECK, DECK + 3)) for x in STAIRS]
    board = box(around(middle, 6.4), around(DECK_EDGE, 0.2), (DECK + 2.6, DECK + 3.5))
    add_lettering("FOOTFALL CENTRAL", (middle, DECK_EDGE - 0.12, DECK + 3.05), 0.62, white)
    return add_solids("Name Board", [*posts, board], steel).name


def _clock(steel: bpy.types.Material, white: bpy.types.Material) -> None:
    x, y, z = -1.5, -5.5, 3.7
    case = prism([(x + dx, y - 0.15, z + dz) for dx, dz in circle(0.62, 32)], (0, 0.3, 0))
    hands = [box(around(x, 0.05), (y - 0.2, y), (z, z + 0.45)), box((x - 0.3, x), (y - 0.2, y), around(z, 0.06))]
    add_solids("Clock", [column(x, y, (0, 0.9), 0.28), column(x, y, (0.9, z - 0.55), 0.09), case, *hands], steel)
    add_solids("Clock Face", [prism([(x + dx, y, z + dz) for dx, dz in circle(0.53, 32)], (0, -0.17, 0))], white)
