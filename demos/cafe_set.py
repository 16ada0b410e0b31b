"""The cafe's street: a front with an awning, a terrace, a hatch to order at, and a pavement. X is east, Y is north."""

import bpy
import numpy as np

from .modeling import add_lettering, add_solids, around, box, column, paint, prism, tiles, turned

STREET = (-22.0, 22.0)  # in X
KERB, TERRACE_EDGE, FRONT = -5.2, -1.5, 6.0  # in Y
CAFE, HATCH = (-6.6, 10.2), 8.4  # in X: its front, and the middle of its counter
STOREY, FASCIA = 3.1, (3.25, 3.95)  # m


def build_set() -> str:
    """Returns the counter's name."""
    add_solids("Pavement", [box(STREET, (KERB, TERRACE_EDGE), (-0.2, 0))], tiles("Flags", (0.3, 0.29, 0.27), 0.9, 0.8))
    add_solids("Terrace", [box(STREET, (TERRACE_EDGE, FRONT), (-0.2, 0))], tiles("Setts", (0.3, 0.2, 0.14), 0.35, 0.7))
    road = add_solids("Road", [box(STREET, (-16, KERB), (-0.3, -0.13))], paint("Asphalt", (0.05, 0.05, 0.055), 0.9))
    bpy.ops.footfall.mark(mark="IGNORE", object=road.name)
    green, glass = paint("Cafe Green", (0.01, 0.07, 0.045), 0.35), paint("Window", (0.02, 0.035, 0.05), 0.08)
    _houses(glass)
    _front(green)
    _awning()
    _plants(green)
    counter = box(around(HATCH, 1.5), (FRONT - 0.6, FRONT), (0, 1.05))
    return add_solids("Counter", [counter], paint("Zinc", (0.35, 0.36, 0.38), 0.3)).name


def _houses(glass: bpy.types.Material) -> None:
    spans = ((STREET[0], CAFE[0]), CAFE, (CAFE[1], STREET[1]))
    for span, color in zip(spans, ((0.45, 0.25, 0.17), (0.62, 0.52, 0.38), (0.36, 0.4, 0.42)), strict=True):
        add_solids("House", [box(span, (FRONT, FRONT + 6), (0, 12))], paint("Plaster", color, 0.9))
    bays = [(x, FASCIA[1] + 0.6 + storey * STOREY) for x in np.arange(-20.25, 21, 2.1) for storey in range(2)]
    bays += [(x, 0.9) for x, _ in bays[::2] if not CAFE[0] - 1 < x < CAFE[1] + 1]
    add_solids("Windows", [box(around(x, 0.95), (FRONT - 0.03, FRONT), (z, z + 1.8)) for x, z in bays], glass)
    trim = [box(around(x, 1.15), (FRONT - 0.08, FRONT), around(z + up, 0.08)) for x, z in bays for up in (0, 1.8)]
    trim += [
        box(around(x + side, 0.06), (FRONT - 0.05, FRONT), (z, z + 1.8)) for x, z in bays for side in (-0.5, 0, 0.5)
    ]
    add_solids("Window Frames", trim, paint("Frame", (0.8, 0.78, 0.72)))


def _front(green: bpy.types.Material) -> None:
    posts = np.linspace(*CAFE, 15)
    frame = [box(around(x, 0.14), (FRONT - 0.1, FRONT), (0, FASCIA[0])) for x in posts]
    frame += [box(CAFE, (FRONT - 0.08, FRONT), z) for z in ((0, 0.75), (2.3, 2.38))]
    add_solids("Cafe Front", [*frame, box(CAFE, (FRONT - 0.16, FRONT), FASCIA)], green)
    lit = paint("Lit Window", (0.09, 0.045, 0.02), 0.06, glow=0.5)
    add_solids("Cafe Windows", [box(CAFE, (FRONT - 0.03, FRONT), (0.75, FASCIA[0]))], lit)
    gold = paint("Gold", (0.95, 0.7, 0.3), glow=0.6)
    for words, x, size in (("CAFE DES PAS PERDUS", 0, 0.6), ("TO GO", HATCH, 0.45)):
        add_lettering(words, (x, FRONT - 0.18, sum(FASCIA) / 2), size, gold)


def _awning() -> None:
    back, out, high, low = FRONT - 0.1, FRONT - 1.5, FASCIA[0], 2.75
    profile = (
        (back, high),
        (out, low),
        (out, low - 0.2),
        (out + 0.01, low - 0.2),
        (out + 0.01, low - 0.01),
        (back, high - 0.01),
    )
    edges = np.linspace(*CAFE, 50)
    stripes = [prism([(x, y, z) for y, z in profile], (edges[1] - edges[0], 0, 0)) for x in edges[:-1]]
    for first, color in enumerate(((0.45, 0.03, 0.025), (0.85, 0.8, 0.68))):
        awning = add_solids("Awning", stripes[first::2], paint("Canvas", color, 0.9))
        bpy.ops.footfall.mark(mark="IGNORE", object=awning.name)


def _plants(green: bpy.types.Material) -> None:
    places = [complex(x, y) for x in (CAFE[0], 6.5) for y in (-0.9, 1.2, 3.3, 5.3)]
    pots = [turned(place, ((0.2, 0), (0.28, 0.45), (0.31, 0.45), (0.31, 0.52)), 14) for place in places]
    add_solids("Pots", pots, paint("Terracotta", (0.42, 0.14, 0.06), 0.9))
    ball = [(0.36 * np.sin(angle), 0.85 - 0.38 * np.cos(angle)) for angle in np.linspace(0.3, 2.95, 7)]
    add_solids("Box Trees", [turned(place, ball, 9) for place in places], paint("Leaves", (0.04, 0.14, 0.025), 0.9))
    add_solids("Bollards", [column(x, KERB + 0.25, (0, 0.85), 0.05) for x in np.arange(-21, 22, 3.0)], green)
