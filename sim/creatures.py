"""The built-in characters that are not people, by key. This does not import numba."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from .birds import pigeon
from .birds.feathers import pigeon_skin
from .draws import draw
from .livestock import COW, SHEEP
from .livestock.bones import size_of
from .livestock.cow import CATTLE
from .livestock.frame import skeleton_of
from .livestock.hide import skin_of
from .livestock.sheep import EWE
from .livestock.species import Species
from .people.loft import Skin
from .rigs.fliers import is_flier
from .rigs.measures import length_of, radius_of
from .rigs.skeleton import Skeleton
from .shot import Actor


@dataclass(frozen=True, eq=False)
class Creature:
    """Its skeleton and its skin are made when they are first asked for."""

    name: str
    skeleton: Callable[[], Skeleton]
    skin: Callable[[], Skin]
    size: float  # m in one of its skeleton's units
    speed: float  # m/s
    parts: tuple[str, ...]  # of its skin
    coats: dict[str, tuple[float, str]]  # how common each is, and the sRGB colors of its first parts
    plain: dict[str, str]  # the colors of the other parts
    radius: float = 0  # m; at 0, that of its body

    @property
    def height(self) -> float:
        return self.size * self.skeleton().height

    @property
    def flies(self) -> bool:
        return is_flier(self.skeleton())

    def coat_of(self, look: int) -> str:
        totals = np.cumsum([weight for weight, _ in self.coats.values()])
        return list(self.coats)[totals.searchsorted(draw(look, "coat", 0, totals[-1]))]

    def colors_of(self, coat: str) -> dict[str, str]:
        """In sRGB, by part."""
        return dict(zip(self.parts, self.coats[coat][1].split(), strict=False)) | self.plain


def _livestock(species: Species) -> Creature:
    body = partial(skeleton_of, species), partial(skin_of, species), size_of(species)
    return Creature(species.name, *body, species.speed, species.parts, species.coats, species.plain)


CREATURES = {
    SHEEP: _livestock(EWE),
    COW: _livestock(CATTLE),
    pigeon.PIGEON: Creature(
        pigeon.NAME,
        pigeon.pigeon_skeleton,
        pigeon_skin,
        1,
        pigeon.SPEED,
        pigeon.PARTS,
        pigeon.PLUMAGES,
        pigeon.PLAIN,
        pigeon.RADIUS,
    ),
}


def creature_actor(key: int, weight: float = 1, height: float = 0) -> Actor:
    """A line of a cast, with the creature's own measures."""
    own = CREATURES[key]
    radius, length = own.radius or own.size * radius_of(own.skeleton()), own.size * length_of(own.skeleton())
    return Actor(key, weight, height, own.name, own.height, own.speed, radius, length, own.flies)
