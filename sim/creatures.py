"""The built-in characters that are not people, by key. This does not import numba."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from .birds import pigeon
from .birds.feathers import pigeon_skin
from .draws import draw
from .livestock import COW, SHEEP
from .livestock.bones import size_of
from .livestock.cow import CATTLE
from .livestock.frame import skeleton_of
from .livestock.hide import extra_skin, skin_of
from .livestock.sheep import EWE
from .livestock.species import Species
from .people.loft import BODY, Skin
from .rigs.fliers import is_flier
from .rigs.measures import length_of, radius_of
from .rigs.skeleton import Skeleton
from .shot import Actor


class Piece(NamedTuple):
    """One mesh."""

    name: str
    skin: Callable[[], Skin]
    parts: tuple[str, ...]  # of its skin
    coats: tuple[str, ...] = ()  # that have it; with none, all do

    def goes_with(self, coat: str) -> bool:
        return not self.coats or coat in self.coats


@dataclass(frozen=True, eq=False)
class Creature:
    """Its skeleton and its skins are made when they are first asked for."""

    name: str
    skeleton: Callable[[], Skeleton]
    pieces: tuple[Piece, ...]  # its body is the first
    coats: dict[str, tuple[float, str]]  # how common each is, and the sRGB colors of its body's first parts
    plain: dict[str, str]  # the colors of the other parts
    speed: float  # m/s
    size: float = 1  # m in one of its skeleton's units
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
        return dict(zip(self.pieces[0].parts, self.coats[coat][1].split(), strict=False)) | self.plain


def _livestock(species: Species) -> Creature:
    body = Piece(BODY, partial(skin_of, species), species.parts)
    extras = (
        Piece(name, partial(extra_skin, species, tube), (tube.part,), coats) for name, tube, coats in species.extras
    )
    skeleton, size = partial(skeleton_of, species), size_of(species)
    return Creature(species.name, skeleton, (body, *extras), species.coats, species.plain, species.speed, size)


def _pigeon() -> Creature:
    pieces, colors = (Piece(BODY, pigeon_skin, pigeon.PARTS),), (pigeon.PLUMAGES, pigeon.PLAIN)
    return Creature(pigeon.NAME, pigeon.pigeon_skeleton, pieces, *colors, pigeon.SPEED, radius=pigeon.RADIUS)


CREATURES = {SHEEP: _livestock(EWE), COW: _livestock(CATTLE), pigeon.PIGEON: _pigeon()}


def creature_actor(key: int, weight: float = 1, height: float = 0) -> Actor:
    """A line of a cast, with the creature's own measures."""
    own = CREATURES[key]
    radius, length = own.radius or own.size * radius_of(own.skeleton()), own.size * length_of(own.skeleton())
    return Actor(key, weight, height, own.name, own.height, own.speed, radius, length, own.flies)
