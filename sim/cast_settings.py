"""The settings of a line of a crowd's cast, of its team colors, and of a character's wardrobe."""

from dataclasses import dataclass
from typing import NamedTuple

from .settings import Settings, setting

BUILT_IN = -1  # in place of a character's key: all the built-in figures
MOST_WEIGHT = 1000
MOST_BUILD = 0.3

COLOR_MODES = (
    ("SHIFT", "Shift", "Turn the hue, and change saturation and value, within ranges"),
    ("PALETTE", "Palette", "Take a color from a list; a texture keeps its light and dark"),
    ("MATERIALS", "Materials", "Wear another material from a list"),
)


@dataclass(frozen=True)
class ActorSettings(Settings):
    weight: float = setting(1.0, "Weight", "How often it is dealt, beside the rest of the cast", 0, MOST_WEIGHT)
    height: float = setting(0.0, "Height", "Its mean height in this crowd; at 0, its own", 0, 20, "m")
    build: float = setting(0.0, "Build", "Mean girth that is added, as a share of its own", -MOST_BUILD, MOST_BUILD)
    build_spread: float = setting(0.05, "Build Variation", "Standard deviation of girth, as a share of it", 0, 0.15)


@dataclass(frozen=True)
class TeamSettings(Settings):
    share: float = setting(0.0, "Worn By", "Share of the crowd's built-in figures who wear its team colors")
    reversed: float = setting(0.2, "Reversed", "Share of those whose top has the second color, and trim the first")


class Team(NamedTuple):
    share: float  # these two are the settings
    reversed: float
    colors: tuple[tuple[float, ...], ...]  # the first and the second, in linear light


@dataclass(frozen=True)
class ColorSettings(Settings):
    mode: str = setting("SHIFT", "Vary By", "How the material differs between people", choices=COLOR_MODES)
    shades: int = setting(8, "Shades", "Number of shifted copies of the material that people share", 2, 32)
    hue: float = setting(0.5, "Hue", "Share of the color wheel over which the shades spread", 0, 1)
    saturation: float = setting(0.2, "Saturation", "Most by which a shade is duller or richer, as a share", 0, 1)
    value: float = setting(0.3, "Value", "Most by which a shade is darker or lighter, as a share", 0, 1)
    keep_skin: bool = setting(True, "Keep Skin Tones", "Leave the tans and browns of a texture as they are")
