"""The mesh of a species, in the space of its skeleton."""

import functools

import numpy as np

from ..people.loft import Loft, Skin
from .bones import bones_of, in_character_space
from .species import Slice, Species, Tube
from .tubes import grid_of

# One of the two claws of a hoof from the sole up, in lengths of the hoof from its tip: height, rear, front, half width.
CLAW = ((0, -0.95, 0, 0.22), (0.25, -1, -0.12, 0.23), (0.55, -0.98, -0.3, 0.2))
CLEFT = 0.21  # from the middle of a hoof to that of a claw


@functools.cache
def skin_of(species: Species) -> Skin:
    loft = Loft(bones_of(species).names, species.parts)
    _add(loft, species, species.trunk)
    for tube in (*species.limbs, *_claws(species, "hind", "HindHoof"), *_claws(species, "fore", "ForeHoof")):
        _add(loft, species, tube)
    skin = loft.skin()
    return skin._replace(vertices=in_character_space(species, skin.vertices))


def _add(loft: Loft, species: Species, tube: Tube) -> None:
    points, weights = grid_of(tube)
    if tube is species.trunk:
        points = _swollen(species, points)
    for _ in loft.sides() if points[..., 1].mean() > 1e-3 else (1,):
        loft.solid(points, lambda _: dict(weights), tube.part)


def _claws(species: Species, chain: str, bone: str) -> list[Tube]:
    (x, y, _), size = species.chains[chain][-1], species.hoof

    def claw(aside: float) -> Tube:
        rings = (
            Slice((x + rear, z), (x + front, z), width, bone, y + aside)
            for z, rear, front, width in size * np.array(CLAW)
        )
        return Tube("hoof", tuple(rings), 6)

    return [claw(size * CLEFT), claw(-size * CLEFT)]


def _swollen(species: Species, points: np.ndarray) -> np.ndarray:
    sides = np.ones_like(points)
    sides[..., 1] = np.sign(points[..., 1].round(6))
    left = points * sides
    for middle, radius, push in species.swellings:
        points = points + sides * push * np.exp(-np.sum((left - middle) ** 2, axis=-1, keepdims=True) / radius**2)
    return points
