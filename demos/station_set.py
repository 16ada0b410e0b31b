"""The station's set: a concourse with gates, and stairs and a ramp up to a platform. X is east and Y is north."""

import bpy
import numpy as np

from .modeling import add_lettering, add_solids, around, box, circle, column, paint, prism, railing, tiles

STEPS, RISER, TREAD = 20, 0.17, 0.3
DECK = STEPS * RISER  # m, the platform's height
LENGTH = (-30.0, 44.0)  # in X
SOUTH, DECK_EDGE, SHOP_FRONT, TRACK, NORTH = -18.0, 8.0, 11.5, 14.0, 18.0  # in Y
STAIRS = (-11.0, -5.0)  # in X
RAMP_SIDE = 5.0  # in Y
LANDING, RAMP_TOP, RAMP_FOOT = -1.0, 2.0, 24.0  # in X
GATE_LINE = 3.0  # in X
GATES = np.arange(-9.0, 2.0, 1.35)  # in Y, the cabinets
BENCH_BACK, BENCHES = 4.7, (-15.6, -12.9, 6.5, 9.3, 12.1)  # in Y; their middles in X


def build_set() -> None:
    stone, steel = paint("Stone", (0.5, 0.42, 0.32)), paint("Steel", (0.02, 0.09, 0.1), 0.35)
    white = paint("Lettering", (1.0, 0.95, 0.85), glow=1.0)
    concourse = tiles("Concourse", (0.3, 0.27, 0.24), 1.5, 0.25)
    add_solids("Concourse", [box(LENGTH, (SOUTH, NORTH), (-0.3, 0))], concourse)
    _platform(stone, steel)
    _stairs_and_ramp(stone, steel)
    _gates(steel)
    _shops(stone, steel, white)
    _benches(steel)
    _train()
    _back_wall(steel)
    _signs(steel, white)


def _platform(stone: bpy.types.Material, steel: bpy.types.Material) -> None:
    paving = tiles("Platform", (0.25, 0.25, 0.26), 1.0, 0.6)
    add_solids("Platform", [box(LENGTH, (DECK_EDGE, TRACK), (DECK - 0.35, DECK))], paving)
    line = box(LENGTH, (TRACK - 0.6, TRACK - 0.3), (DECK, DECK + 0.003))
    add_solids("Safety Line", [line], paint("Yellow", (0.9, 0.6, 0.03)))
    add_solids("Pillars", [column(x, DECK_EDGE + 0.6, (0, DECK - 0.35), 0.35) for x in range(-28, 44, 5)], stone)
    edges = ((LENGTH[0], STAIRS[0]), (STAIRS[1], LANDING), (RAMP_TOP, LENGTH[1]))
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


def _gates(steel: bpy.types.Material) -> None:
    cabinets = [box(around(GATE_LINE, 1.6), around(y, 0.28), (0, 1.0)) for y in GATES]
    add_solids("Gates", cabinets, paint("Gate", (0.45, 0.47, 0.5), 0.25))
    lamps = [box(around(GATE_LINE + end, 0.3), around(y, 0.2), (1.0, 1.03)) for y in GATES for end in (-0.55, 0.55)]
    add_solids("Gate Lamps", lamps, paint("Gate Lamp", (0.01, 0.6, 0.1), glow=0.6))
    runs = ((SOUTH, GATES[0]), (GATES[-1], RAMP_SIDE), (DECK_EDGE, SHOP_FRONT))
    add_solids("Fence", [solid for a, b in runs for solid in railing((GATE_LINE, a, 0), (GATE_LINE, b, 0))], steel)


def _shops(stone: bpy.types.Material, steel: bpy.types.Material, white: bpy.types.Material) -> None:
    add_solids("Shops", [box(LENGTH, (SHOP_FRONT, NORTH), (0, DECK - 0.35))], stone)
    front, bays = SHOP_FRONT - 0.03, np.arange(-25.5, 42, 5)
    windows = [box(around(x + shift, 1.2), (front, SHOP_FRONT), (0.4, 2.3)) for x in bays for shift in (-1.3, 0, 1.3)]
    add_solids("Shop Windows", windows, paint("Shop Window", (1.0, 0.5, 0.14), glow=1.2))
    add_solids("Fascia", [box((LENGTH[0], STAIRS[0]), (DECK_EDGE - 0.05, DECK_EDGE), (DECK - 0.7, DECK))], steel)
    for words, x in (("COFFEE", -20.5), ("TICKETS", -13.5)):
        add_lettering(words, (x, DECK_EDGE - 0.07, DECK - 0.35), 0.55, white)


def _benches(steel: bpy.types.Material) -> None:
    front = BENCH_BACK - 0.48
    seats = [
        box(around(x, 1.9), (front + y, front + y + 0.09), (0.42, 0.45)) for x in BENCHES for y in (0, 0.11, 0.22, 0.33)
    ]
    backs = [box(around(x, 1.9), (BENCH_BACK - 0.04, BENCH_BACK), (z, z + 0.12)) for x in BENCHES for z in (0.56, 0.72)]
    add_solids("Benches", seats + backs, paint("Oak", (0.32, 0.16, 0.06)))
    ends = [around(x + side, 0.05) for x in BENCHES for side in (-0.85, 0.85)]
    legs = [box(x, (front + 0.03, BENCH_BACK), (0, 0.42)) for x in ends]
    add_solids("Bench Frames", legs + [box(x, (BENCH_BACK, BENCH_BACK + 0.04), (0, 0.84)) for x in ends], steel)


def _train() -> None:
    side = TRACK + 0.1
    profile = ((0, -0.35), (2.9, -0.35), (2.9, 2.3), (2.6, 2.75), (2, 2.95), (0.9, 2.95), (0.3, 2.75), (0, 2.3))
    cars = np.arange(-27.0, 30, 16.5)
    bodies = [prism([(x, side + y, DECK + z) for y, z in profile], (16, 0, 0)) for x in cars]
    train = add_solids("Train", bodies, paint("Train", (0.42, 0.02, 0.015), 0.3))
    bpy.ops.footfall.mark(mark="OBSTACLE", object=train.name)
    doors = [x + shift for x in cars for shift in (3.2, 12.8)]
    leaves = [box(around(x, 1.5), (side - 0.02, side), (DECK, DECK + 2.15)) for x in doors]
    add_solids("Train Doors", leaves, paint("Train Door", (0.85, 0.82, 0.75), 0.3))
    panes = [around(x + shift, 1.5) for x in cars for shift in (1.25, 5.3, 7.1, 8.9, 10.7, 14.75)]
    panes += [around(x + shift, 0.45) for x in doors for shift in (-0.36, 0.36)]
    windows = [box(x, (side - 0.04, side), (DECK + 1, DECK + 1.95)) for x in panes]
    add_solids("Train Windows", windows, paint("Glass", (0.01, 0.025, 0.04), 0.1))


def _back_wall(steel: bpy.types.Material) -> None:
    add_solids("Wall", [box(LENGTH, (NORTH, NORTH + 0.5), (0, 18))], paint("Brick", (0.3, 0.14, 0.08), 0.9))
    arch = [(-1.6, DECK + 2), (1.6, DECK + 2), *(circle(1.6, 24)[:13] + np.array([0, DECK + 6]))]
    bays, front = range(-27, 44, 5), (NORTH - 0.1, NORTH)
    windows = [prism([(x + dx, NORTH, z) for dx, z in arch], (0, -0.05, 0)) for x in bays]
    add_solids("Wall Windows", windows, paint("Sky Glass", (0.16, 0.32, 0.55), 0.2, glow=0.4))
    bars = [box(around(x + dx, 0.07), front, (DECK + 2, DECK + 7.5)) for x in bays for dx in (-0.55, 0.55)]
    bars += [box(around(x, 3.2), (NORTH - 0.08, NORTH), around(DECK + z, 0.07)) for x in bays for z in (3.2, 4.6, 6)]
    add_solids("Glazing Bars", bars, steel)


def _signs(steel: bpy.types.Material, white: bpy.types.Material) -> None:
    middle = sum(STAIRS) / 2
    posts = [box(around(x, 0.14), around(DECK_EDGE, 0.14), (DECK, DECK + 3)) for x in STAIRS]
    board = box(around(middle, 6.4), around(DECK_EDGE, 0.2), (DECK + 2.6, DECK + 3.5))
    add_solids("Name Board", [*posts, board], steel)
    add_lettering("FOOTFALL CENTRAL", (middle, DECK_EDGE - 0.12, DECK + 3.05), 0.62, white)

    x, y, z = -5.0, -4.5, 3.7
    case = prism([(x + dx, y - 0.15, z + dz) for dx, dz in circle(0.62, 32)], (0, 0.3, 0))
    hands = [box(around(x, 0.05), (y - 0.2, y), (z, z + 0.45)), box((x - 0.3, x), (y - 0.2, y), around(z, 0.06))]
    add_solids("Clock", [column(x, y, (0, 0.9), 0.28), column(x, y, (0.9, z - 0.55), 0.09), case, *hands], steel)
    add_solids("Clock Face", [prism([(x + dx, y, z + dz) for dx, dz in circle(0.53, 32)], (0, -0.17, 0))], white)
