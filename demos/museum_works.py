"""The museum's pictures and statuettes. Each is made round its own origin, and faces -Y."""

import bpy
import numpy as np

from .modeling import Color, Solid, add_painted, around, box, circle, paint, sheet, turned

FRAME, DEPTH = 0.09, 0.06  # m
COAT = 0.001  # m from one coat of paint to the next
PALETTES: tuple[tuple[Color, ...], ...] = (  # a ground, an accent, and three more from far to near
    ((0.85, 0.42, 0.16), (1.0, 0.85, 0.4), (0.4, 0.12, 0.14), (0.14, 0.05, 0.13), (0.03, 0.02, 0.07)),
    ((0.75, 0.7, 0.58), (0.65, 0.04, 0.02), (0.02, 0.08, 0.4), (0.85, 0.55, 0.03), (0.02, 0.02, 0.02)),
    ((0.3, 0.55, 0.8), (1.0, 0.95, 0.75), (0.25, 0.42, 0.3), (0.5, 0.5, 0.08), (0.05, 0.2, 0.05)),
    ((0.02, 0.04, 0.16), (0.95, 0.8, 0.3), (0.04, 0.16, 0.36), (0.08, 0.36, 0.5), (0.5, 0.7, 0.72)),
    ((0.8, 0.62, 0.5), (0.8, 0.16, 0.1), (0.1, 0.36, 0.36), (0.9, 0.45, 0.12), (0.12, 0.08, 0.2)),
)
FORMS = (  # radii and heights, in metres: an idol, an urn, a bird on its tail and a pawn
    ((0.06, 0), (0.06, 0.03), (0.025, 0.05), (0.05, 0.14), (0.025, 0.21), (0.06, 0.28), (0.015, 0.31),
     (0.035, 0.35), (0.01, 0.4)),
    ((0.05, 0), (0.02, 0.04), (0.07, 0.13), (0.09, 0.21), (0.03, 0.28), (0.025, 0.33), (0.055, 0.36)),
    ((0.06, 0), (0.06, 0.05), (0.012, 0.06), (0.02, 0.14), (0.05, 0.27), (0.035, 0.36), (0.004, 0.44)),
    ((0.075, 0), (0.06, 0.04), (0.022, 0.2), (0.055, 0.22), (0.02, 0.24), (0.05, 0.28), (0.05, 0.31), (0.015, 0.35)),
)  # fmt: skip


class Studio:
    def __init__(self) -> None:
        self.gilt = paint("Gilt", (0.75, 0.48, 0.12), 0.35)
        self.stuffs = self.gilt, paint("Jade", (0.04, 0.4, 0.24), 0.25), paint("Terracotta", (0.55, 0.14, 0.05))
        self.palettes = [[paint("Oil", color, 0.8) for color in colors] for colors in PALETTES]

    def add_picture(self, number: int, width: float, height: float) -> bpy.types.Object:
        """Its back is at Y = 0."""
        x, z, half = around(0, width), around(0, height), np.array([width, height]) / 2
        bars = [box(around(side, FRAME), (-DEPTH, 0), around(0, height + FRAME)) for side in x]
        bars += [box(around(0, width - FRAME), (-DEPTH, 0), around(side, FRAME)) for side in z]
        oils, compose = self.palettes[number % len(PALETTES)], (_hills, _blocks, _hills, _waves, _rings)[number % 5]
        shapes = [(0, _rectangle(-1, -1, 1, 1)), *compose(np.random.default_rng(number), width / height)]
        coats = [([_coat(outline * half, layer)], oils[oil]) for layer, (oil, outline) in enumerate(shapes)]
        return add_painted(f"Picture {number + 1:02}", [(bars, self.gilt), *coats])

    def add_statuette(self, number: int) -> bpy.types.Object:
        form, stuff = turned(0, FORMS[number % len(FORMS)], 14), self.stuffs[number % len(self.stuffs)]
        return add_painted(f"Statuette {number + 1}", [([form], stuff)])


Shapes = list[tuple[int, np.ndarray]]  # from back to front: a color of the palette, and an outline within -1 to 1


def _hills(random: np.random.Generator, aspect: float, turns: float = 2.5, swell: float = 0.16) -> Shapes:
    x, sun = np.linspace(1, -1, 40), random.uniform((-0.6, 0.35), (0.6, 0.55)) + circle(0.24) / (aspect, 1)
    ridges = [
        level + swell * np.sin(turns * random.uniform(0.8, 1.5) * x + random.uniform(0, 6))
        for level in (0.1, -0.25, -0.6)
    ]
    return [(1, sun)] + [(oil, np.r_[[(-1, -1), (1, -1)], np.c_[x, ridge]]) for oil, ridge in enumerate(ridges, 2)]


def _waves(random: np.random.Generator, aspect: float) -> Shapes:
    return _hills(random, aspect, turns=9, swell=0.07)


def _blocks(random: np.random.Generator, aspect: float) -> Shapes:
    (x, z), (other_x, other_z) = random.uniform(-0.5, -0.1, 2), random.uniform(0.3, 0.6, 2)
    fields = [(1, _rectangle(-1, z, x, 1)), (2, _rectangle(other_x, -1, 1, z)), (3, _rectangle(x, other_z, other_x, 1))]
    lines = [_rectangle(at - 0.03 / aspect, -1, at + 0.03 / aspect, 1) for at in (x, other_x)]
    lines += [_rectangle(-1, z - 0.03, 1, z + 0.03), _rectangle(x, other_z - 0.03, 1, other_z + 0.03)]
    return fields + [(4, line) for line in lines]


def _rings(random: np.random.Generator, aspect: float) -> Shapes:
    middles, scale = random.uniform(-0.12, 0.12, (4, 2)), min(aspect, 1) / np.array([aspect, 1])
    return [(4 - ring, (middle + circle(0.8 - 0.2 * ring, 32)) * scale) for ring, middle in enumerate(middles)]


def _rectangle(left: float, bottom: float, right: float, top: float) -> np.ndarray:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


def _coat(outline: np.ndarray, layer: int) -> Solid:
    return sheet(np.c_[outline[:, 0], np.full(len(outline), -DEPTH / 2 - COAT * layer), outline[:, 1]])
