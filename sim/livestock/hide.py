"""The meshes of a species, in the space of its skeleton."""

import functools

import numpy as np

from ..draws import uniform
from ..people.loft import Loft, Skin
from ..rigs.quaternions import normalized
from .bones import bones_of, in_character_space
from .markings import mark
from .species import Slice, Species, Tube
from .tubes import grid_of

# One of the two claws of a hoof from the sole up, in lengths of the hoof from its tip: height, rear, front, half width.
CLAW = np.array([(0, -0.95, 0, 0.22), (0.25, -1, -0.12, 0.23), (0.55, -0.98, -0.3, 0.2)])
CLEFT = 0.21  # from the middle of a hoof to that of a claw
FLEECE, LOCK, LOCK_DEPTH = "fleece", 0.07, 0.022  # the part that is lumpy; m between its locks, and of their height
MIDLINE = 1e-3  # m: a tube whose middle is farther out has a twin


@functools.cache
def skin_of(species: Species) -> Skin:
    loft = Loft(bones_of(species).names, species.parts)
    points, weights = grid_of(species.trunk)
    _add(loft, species.trunk.part, _swollen(species, points), weights)
    for tube in (*species.limbs, *_claws(species, "hind", "HindHoof"), *_claws(species, "fore", "ForeHoof")):
        _add(loft, tube.part, *grid_of(tube))
    for marking in species.markings:
        mark(loft, marking)
    return _finished(species, loft)


@functools.cache
def extra_skin(species: Species, tube: Tube) -> Skin:
    loft = Loft(bones_of(species).names, (tube.part,))
    _add(loft, tube.part, *grid_of(tube))
    return _finished(species, loft)


def _finished(species: Species, loft: Loft) -> Skin:
    skin = loft.skin()
    return skin._replace(vertices=in_character_space(species, skin.vertices))


def _add(loft: Loft, part: str, points: np.ndarray, weights: dict[str, np.ndarray]) -> None:
    is_paired, points = points[..., 1].mean() > MIDLINE, _in_locks(points) if part == FLEECE else points
    for _ in loft.sides() if is_paired else (1,):
        loft.solid(points, lambda _: dict(weights), part)


def _claws(species: Species, chain: str, bone: str) -> list[Tube]:
    (x, y, _), rows = species.chains[chain][-1], (species.hoof * CLAW).tolist()

    def claw(aside: float) -> Tube:
        rings = (Slice((x + rear, z), (x + front, z), width, bone, y + aside) for z, rear, front, width in rows)
        return Tube("hoof", tuple(rings), 6)

    return [claw(species.hoof * CLEFT), claw(-species.hoof * CLEFT)]


def _swollen(species: Species, points: np.ndarray) -> np.ndarray:
    sides = np.ones_like(points)
    sides[..., 1] = np.sign(points[..., 1])
    left = points * sides
    for middle, radius, push in species.swellings:
        points = points + sides * push * np.exp(-np.sum((left - middle) ** 2, axis=-1, keepdims=True) / radius**2)
    return points


def _in_locks(points: np.ndarray) -> np.ndarray:
    """A grid with a dome round each of some points that are spread evenly over it, and creases between."""
    flat = points.reshape(-1, 3)
    nearest = np.full(len(flat), np.inf)
    for index in np.argsort(uniform(np.arange(len(flat)))):
        if nearest[index] > LOCK:
            nearest = np.minimum(nearest, np.linalg.norm(flat - flat[index], axis=1))
    around = np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1)
    outward = normalized(np.cross(np.gradient(points, axis=0), around))
    heights = LOCK_DEPTH * (0.5 - np.minimum(1.4 * nearest / LOCK, 1) ** 2)
    return points + outward * heights.reshape(*points.shape[:2], 1)
