"""A pasture and its herds, as a Shot has them. Places are in metres, in world space."""

from dataclasses import dataclass, field

import numpy as np

from .herd_settings import GrassSettings, HerdSettings, PastureSettings


@dataclass(frozen=True)
class Patch:
    """A part of the pasture, as seen from above: an object's faces, or the ground's with weights painted on them."""

    name: str
    corners: np.ndarray  # (T, 3, 3)
    weights: np.ndarray | None = None  # (T, 3) from 0 to 1, where it is painted


@dataclass(frozen=True)
class Grass:
    name: str
    settings: GrassSettings = field(default_factory=GrassSettings)
    patch: Patch | None = None  # with none, it grows everywhere


@dataclass(frozen=True)
class Weather:
    """A daily table. Days between its rows are blended from them."""

    name: str
    days: np.ndarray  # (D,) of the year, from 1, in order
    temperatures: np.ndarray  # (D,) °C
    lights: np.ndarray  # (D,) MJ/m²


@dataclass(frozen=True)
class Pasture:
    ground: Patch
    settings: PastureSettings = field(default_factory=PastureSettings)
    grasses: tuple[Grass, ...] = (Grass("Grass"),)  # each is laid over those before it
    sites: tuple[Patch, ...] = ()  # for feeding
    waters: tuple[Patch, ...] = ()  # an object is water where it is not under the ground
    rests: tuple[Patch, ...] = ()
    weather: Weather | None = None


@dataclass(frozen=True)
class Herd:
    """What makes a crowd one that lives on the pasture."""

    settings: HerdSettings = field(default_factory=HerdSettings)
    mothers: int | None = None  # the key of the herd in which each has the one animal that it keeps near
